"""Containers that are cut off or garbled, and encoders that do not start."""

import re
import struct
import zlib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from media import PICTURE, TWICE, MediaTest, ffmpeg, peak_megabytes, probe
from support import BLEND, noise, noise_clip

FILM = "-f lavfi -i testsrc2=64x48:25:d=2 -f lavfi -i sine=d=2"


class CutOff(MediaTest):
    def test_what_is_there_is_kept_with_a_message(self) -> None:
        for name, options in [("in.avi", ""), ("in.avi", "-c:v mjpeg -an"), ("in.flv", ""), ("in.wmv", ""),
                              ("in.mkv", ""), ("in.mp4", "-movflags faststart")]:
            ffmpeg(f"{FILM} {options} {name}")
            data = Path(name).read_bytes()
            self.interpolate(name, "-", *TWICE)
            starts = [int(packet["pos"]) for packet in probe(name, "-show_packets")["packets"] if "pos" in packet]
            between = starts[len(starts) * 3 // 4] - 8 * name.endswith("avi")
            for length, source in ((len(data) * 7 // 10, name), (between, name), (between, "-")):
                with self.subTest(name=name, options=options, length=length, source=source):
                    Path(name).write_bytes(data[:length])
                    result = self.interpolate(source, "-", *TWICE, stdin=data[:length], status=1)
                    self.assertRegex(result.messages, r"damaged or cut off near frame [1-4]\d")
                    self.assertGreater(result.out.count(b"FRAME\n"), 20)

    def test_a_stream_of_unknown_length_is_whole(self) -> None:
        for kind in ("avi", "flv", "asf"):
            Path("in").write_bytes(ffmpeg(f"{FILM} -f {kind} -"))
            self.assertAlmostEqual(len(self.frames_from("in", "--fps", "25", *BLEND)), 50, delta=1)

    def test_a_file_behind_another_is_read_or_named(self) -> None:
        for name, options in [("in.mp4", ""), ("in.mp4", "-movflags faststart"), ("in.mov", ""), ("in.flv", ""),
                              ("in.wmv", ""), ("in.avi", ""), ("in.mkv", "")]:
            with self.subTest(name=name, options=options):
                ffmpeg(f"{FILM} {options} {name}")
                self.assertNotIn("another file", self.interpolate(name, "-", *TWICE).messages)
                Path(name).write_bytes(Path(name).read_bytes() * 2)
                result = self.interpolate(name, "-", *TWICE)
                self.assertEqual("another file" in result.messages, result.out.count(b"FRAME\n") < 200)

    def test_half_an_image_ends_a_sequence(self) -> None:
        for kind in ("jpg", "png"):
            ffmpeg(f"{PICTURE} -frames:v 3 %d.{kind}")
            data = Path(f"3.{kind}").read_bytes()
            Path(f"3.{kind}").write_bytes(data[: len(data) * 2 // 3])
            result = self.interpolate(f"%d.{kind}", "-", *TWICE, status=1)
            self.assertIn(f"3.{kind}", result.messages)
            self.assertEqual(result.out.count(b"FRAME\n"), 4)

    def test_a_huge_size_without_its_bytes_takes_no_memory(self) -> None:
        png = bytearray(ffmpeg(f"{PICTURE} -frames:v 1 -pix_fmt rgba64be -c:v png -f image2pipe -"))
        struct.pack_into(">II", png, 16, 16000, 16000)
        struct.pack_into(">I", png, 29, zlib.crc32(png[12:29]))
        jpeg = bytearray(ffmpeg(f"{PICTURE} -frames:v 1 -f mjpeg -"))
        struct.pack_into(">HH", jpeg, jpeg.index(b"\xff\xc0") + 5, 16000, 16000)
        avi = bytearray(ffmpeg(f"{PICTURE} -frames:v 2 -c:v huffyuv -f avi -"))
        struct.pack_into("<II", avi, avi.index(b"strf") + 12, 16000, 16000)
        gif = bytearray(ffmpeg(f"{PICTURE} -frames:v 2 -f gif -"))
        struct.pack_into("<HH", gif, 6, 16000, 16000)
        for name, data in (("in.png", png), ("in.jpg", jpeg), ("in.avi", avi), ("in.gif", gif)):
            with self.subTest(name):
                Path(name).write_bytes(data)
                self.assertLess(peak_megabytes("interpolate", name, "out.mkv", "--factor", "2", status=1), 400)
                self.assertIn("cut off", self.interpolate(name, "out.mkv", *TWICE, status=1).messages)


class Garbled(MediaTest):
    def test_concealed_errors_are_reported_however_the_threads_run(self) -> None:
        data = bytearray(ffmpeg("-f lavfi -i testsrc2=320x240:25:d=2 -g 12 -c:v libx264 -threads 1 -f mpegts -"))
        Path("in.ts").write_bytes(data)
        packets = probe("in.ts", "-show_packets")["packets"]
        at = int(max(packets[13:24], key=lambda packet: int(packet["size"]))["pos"]) + 3 * 188
        data[at + 20 : at + 120] = b"\xff" * 50 + noise(50, 8, 0)
        Path("in.ts").write_bytes(data)
        with ThreadPoolExecutor(8) as pool:
            results = pool.map(lambda _: self.interpolate("in.ts", "-", *TWICE, status=1).messages, range(24))
            self.assertEqual(len({re.search(r"damaged .* frame \d+", messages)[0] for messages in results}), 1)

    def test_a_broken_packet_of_sound_does_not_cost_the_film(self) -> None:
        data = bytearray(ffmpeg(f"{FILM} -c:v libx264 -c:a aac -f mpegts -"))
        data[data.index(b"\xff\xf1", data.index(b"\0\0\1\xc0"))] = 0
        Path("in.ts").write_bytes(data)
        for target in ("out.mp4", "out.mkv"):
            self.interpolate("in.ts", target, *TWICE)
            self.assertGreater(len(ffmpeg(f"-i {target} -vn -ar 1000 -f u8 -")), 1900)


class Ranges(MediaTest):
    def test_only_the_range_with_the_damage_fails(self) -> None:
        ffmpeg("-f lavfi -i testsrc2=64x48:25:d=4 -g 10 -cluster_time_limit 400 -c:v libx264 in.mkv")
        data = bytearray(Path("in.mkv").read_bytes())
        at = int(probe("in.mkv", "-show_packets")["packets"][73]["pos"]) - 3
        data[at : at + 400] = bytes(8) + noise(392, 8, 0)
        Path("in.mkv").write_bytes(data)
        self.interpolate("in.mkv", "-", *TWICE, "--range", "100:20")
        self.assertIn("damaged", self.interpolate("in.mkv", "-", *TWICE, "--range", "130:40", status=1).messages)


class Encoders(MediaTest):
    def test_one_that_cannot_start_is_named_and_leaves_nothing(self) -> None:
        for options, status, words in [
            ("out.mp4 --fps 60 --encoder-options preset=Fastest", 1, "libx264 cannot start"),
            ("out.mpg --fps 48", 1, "mpeg1video cannot start"),
            ("out.mov --fps 60 --encoder dvvideo", 1, "dvvideo cannot start"),
            ("out.mp4 --fps 60 --encoder-options pix_fmt=cuda", 2, "pix_fmt 'cuda'"),
            ("out%d.png --fps 60 --encoder-options pix_fmt=yuv420p", 1, "png cannot start"),
            ("out.webm --fps 60 --encoder libx264", 1, "cannot write out.webm"),
            ("out.mp3 --fps 60", 1, "no video encoder"),
            ("out.mkv --fps 60 --encoder ffv1 --encoder-options video_size=2x2", 2, "size"),
            ("out.mkv --fps 60 --encoder ffv1 --encoder-options pixel_format=gray", 2, "pix_fmt"),
        ]:
            with self.subTest(options):
                result = self.interpolate("-", *options.split(), stdin=noise_clip().encode(), status=status)
                self.assertIn(words, result.messages)
                self.assert_files()
