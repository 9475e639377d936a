"""Every job against the program, on real footage. tests/bindings/run says what $CLIP and $MOTIONINTERP are."""

import json
import os
import subprocess
import unittest
from pathlib import Path

import numpy as np

import motioninterp
from scenes import assert_same


def program(*arguments, feed=None):
    command = [os.environ["MOTIONINTERP"], *map(str, arguments), "--quiet"]
    return subprocess.run(command, input=feed, stdout=subprocess.PIPE, check=True).stdout


def decode(y4m):
    """Frames of 4:2:0 at 8 bits."""
    header, body = y4m.split(b"\n", 1)
    width, height = (int(tag[1:]) for tag in header.split()[1:3])
    frames = np.frombuffer(body, np.uint8).reshape(-1, len(b"FRAME\n") + width * height * 3 // 2)[:, len(b"FRAME\n") :]
    return [
        (frame[: width * height].reshape(height, width), *frame[width * height :].reshape(2, height // 2, width // 2))
        for frame in frames
    ]


def encode(frames, rate="24:1", interlacing="p"):
    height, width = frames[0][0].shape
    header = f"YUV4MPEG2 W{width} H{height} F{rate} I{interlacing} C420mpeg2\n".encode()
    return header + b"".join(b"FRAME\n" + b"".join(plane.tobytes() for plane in frame) for frame in frames)


def convert(command, y4m, *arguments):
    return decode(program(command, "-", "-", *arguments, feed=y4m))


def convert_raw(command, batch, pixel_format, *arguments):
    size = f"{batch.shape[2]}x{batch.shape[1]}"
    raw = "--size", size, "--pixel-format", pixel_format, "--input-rate", 24, "--output-format", "raw"
    return program(command, "-", "-", *raw, *arguments, feed=batch.tobytes())


def joined(frames):
    return b"".join(frame.tobytes() for frame in frames)


CLIP = decode(Path(os.environ["CLIP"]).read_bytes())
SHORT = [(y[80:144, 96:192], u[40:72, 48:96], v[40:72, 48:96]) for y, u, v in CLIP[:8]]
LUMA = np.stack([y for y, _, _ in SHORT])


class WholeClip(unittest.TestCase):
    def test_interpolate(self):
        expected = decode(program("interpolate", os.environ["CLIP"], "-", "--fps", 60))
        self.assertEqual(len(expected), 90)
        assert_same(list(motioninterp.interpolate(CLIP, input_rate=24, fps=60)), expected)


class Filters(unittest.TestCase):
    def test_options_of_the_interpolator(self):
        found = motioninterp.interpolate(SHORT, 23.976, "59.94", preset="fast", vsbmc=False, mb_size=4, shutter=90.5)
        arguments = "--fps", "60000/1001", "--set", "preset=fast:vsbmc=0:mb_size=4:shutter=90.5"
        assert_same(list(found), convert("interpolate", encode(SHORT, "24000:1001"), *arguments))

    def test_packed_colour(self):
        batch = np.stack([LUMA, LUMA[:, ::-1], 255 - LUMA], axis=-1)
        for channels, pixel_format, frames in (
            ("rgb", "rgb24", batch),
            ("bgr", "bgra", np.concatenate([batch, LUMA[..., None]], axis=-1)),
            ("rgb", "rgb48le", batch.astype(np.uint16) * 257),
        ):
            with self.subTest(pixel_format):
                found = joined(motioninterp.interpolate(frames, 24, 48, channels=channels))
                self.assertEqual(found, convert_raw("interpolate", frames, pixel_format, "--fps", 48))

    def test_ten_bits(self):
        frames = LUMA.astype(np.uint16) * 4
        found = joined(motioninterp.interpolate(frames, 24, 48, depth=10))
        self.assertEqual(found, convert_raw("interpolate", frames, "gray10le", "--fps", 48))

    def test_denoise(self):
        found = motioninterp.denoise(SHORT, sigma=4.5, preset="fast")
        assert_same(list(found), convert("denoise", encode(SHORT), "--sigma", 4.5, "--preset", "fast"))

    def test_enhance(self):
        found = motioninterp.enhance(SHORT, contrast=1.2, hue=-30, saturation=0.5, auto_contrast=True)
        arguments = "--contrast", 1.2, "--hue", -30, "--saturation", 0.5, "--auto-contrast"
        assert_same(list(found), convert("enhance", encode(SHORT), *arguments))

    def test_deinterlace(self):
        found = motioninterp.deinterlace(SHORT, order="bottom", preset="fast")
        assert_same(list(found), convert("deinterlace", encode(SHORT, interlacing="b"), "--preset", "fast"))


class SingleCalls(unittest.TestCase):
    def test_adm(self):
        a, b = SHORT[:2]
        Path("reference.y4m").write_bytes(encode([a]))
        self.addCleanup(Path("reference.y4m").unlink)
        weights = {"noise_weight": 0, "detail_weight": 0.25, "gain_limit": 2, "view_distance": 4, "adm3_floor": 0.125}
        for options in {}, {"model": "v1"}, {"model": "v1", "csf_mode": 0, "display_height": 2160}, weights:
            arguments = [f"--{name.replace('_', '-').removesuffix('ance')}={value}" for name, value in options.items()]
            report = program("adm", "reference.y4m", "-", "--json", *arguments, feed=encode([b]))
            scores = motioninterp.adm(a, b, aim=True, **options)
            with self.subTest(**options):
                metrics = json.loads(report)["frames"][0]["metrics"]
                names = "adm2", *(f"adm_scale{scale}" for scale in range(4)), "aim", "adm3"
                expected = [metrics[f"integer_{name}"] for name in names]
                self.assertEqual([scores.adm2, *scores.scales, scores.aim, scores.adm3], expected)

    def test_search(self):
        earlier, later = ((y[:54, :86], u[:27, :43], v[:27, :43]) for y, u, v in SHORT[:2])
        arguments = "--block", 8, "--range", "6x0", "--precision", "half", "--metric", "haar", "--penalty", "low"
        lines = program("vectors", "-", "--csv", *arguments, feed=encode([earlier, later])).splitlines()
        motion = motioninterp.search(
            later, earlier, block_size=8, range=(6, 0), precision="half", metric="haar", penalty="low"
        )
        self.assertEqual(motion.costs.shape, (7, 11))
        found = np.dstack([motion.vectors, motion.distortions]).reshape(-1, 3)
        self.assertEqual(found.tolist(), [[int(value) for value in line.split(b",")[3:]] for line in lines[1:]])

    def test_demosaic(self):
        mosaic = LUMA[0].astype(np.uint16) * 16
        common = (
            "--pattern",
            "gbrg",
            "--method",
            "mhc",
            "--black-level",
            64,
            "--white-level",
            4000,
            "--gains",
            "2,1,1.5",
        )
        levels = {"depth": 12, "method": "mhc", "black_level": 64, "white_level": 4000, "gains": (2, 1, 1.5)}
        for options, arguments, shape in (
            ({}, (), (64, 96, 3)),
            ({"channels": "bgra", "output_depth": 8}, ("--layout", "bgra", "--output-depth", 8), (64, 96, 4)),
            ({"channels_first": True}, ("--layout", "planar"), (3, 64, 96)),
        ):
            with self.subTest(**options):
                found = motioninterp.demosaic(mosaic, "GBRG", **levels, **options)
                self.assertEqual(found.shape, shape)
                self.assertEqual(
                    found.tobytes(), convert_raw("demosaic", mosaic[None], "gray12le", *common, *arguments)
                )
