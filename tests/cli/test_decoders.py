"""NVDEC and NVENC as fake_video_engines.c plays them, and the ways around them."""

import os
import re
import unittest
from pathlib import Path
from unittest import mock

import both_decoders
from both_decoders import TWICE, X264
from media import ffmpeg, frames_of


class Emulated(both_decoders.BothDecoders):
    program = str(Path(os.environ["MOTIONINTERP_WITH_FAKE_ENGINES"]).resolve())
    width, height = 64, 40

    @classmethod
    def setUpClass(cls):
        if b"cuda" not in ffmpeg("-hwaccels"):
            raise unittest.SkipTest("this FFmpeg has no CUDA")

    def test_software_can_be_chosen(self):
        messages = self.compare("enhance", self.make("in.mp4"), "-", says="", chosen=("--decoder", "software"))
        self.assertNotIn("decoded", messages)

    def test_the_cpu_backend_says_nothing_and_refuses_nvdec(self):
        self.assertNotIn("decoded", self.command("enhance", self.make("in.mp4"), "-").messages)
        refused = self.command("enhance", "in.mp4", "-", "--decoder", "nvdec", status=1)
        self.assertIn("needs the CUDA backend", refused.messages)

    def test_a_codec_without_nvdec(self):
        self.compare("enhance", self.make("in.mkv", "-c:v ffv1"), "-", says="FFmpeg's decoder ffv1 has no NVDEC")

    def test_images_say_nothing(self):
        self.assertNotIn("decoded", self.compare("enhance", self.make("%d.jpg", "", 2), "-", says=""))

    @mock.patch.dict(os.environ, WITHOUT_VIDEO_ENGINES="1")
    def test_a_driver_that_ffmpeg_cannot_use(self):
        self.compare("enhance", self.make("in.mp4"), "-", says="libraries cannot use the GPU (Cannot load")

    def test_discarded_frames_are_counted_and_their_cuts_found(self):
        self.make("in.mp4", f"-vf drawbox=c=white:t=fill:enable=gte(n\\,3) {X264}", 6)
        arguments = "interpolate", "in.mp4", "/dev/null", "--factor", "2", "--preset", "fast", "--write-cuts"
        self.assertIn("6 frames in, 12 out; cuts: 1", self.on_gpu(*arguments, "gpu.txt").messages)
        self.command(*arguments, "cpu.txt")
        self.assertEqual(Path("gpu.txt").read_text(), Path("cpu.txt").read_text())

    def test_nvenc_gets_the_frames_from_the_device_or_else_through_the_host(self):
        clip = self.make("in.mp4")
        for more, options, way in (((), "qp=0", "on the GPU"), (("--compare",), "qp=0", None),
                                   ((), "qp=0:pix_fmt=yuv444p", "through the host")):
            with self.subTest(way):
                arguments = "interpolate", clip, *TWICE, *more, "--encoder-options", options, "-y"
                messages = self.on_gpu(*arguments, "gpu.mkv", "--encoder", "h264_nvenc").messages
                self.assertEqual(re.findall("gets its frames ([^:.]*)", messages), [way] if way else [])
                self.command(*arguments, "cpu.mkv", "--encoder", "libx264")
                self.assertEqual(len(frames_of("cpu.mkv")), 10)
                self.assertEqual(frames_of("gpu.mkv"), frames_of("cpu.mkv"))
