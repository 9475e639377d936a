"""Numbered images of every kind, their numbers, and floating point."""

import struct
from pathlib import Path

from media import PICTURE, TWICE, MediaTest, ffmpeg
from support import BLEND, ProgramTest, doubled, noise, noise_clip

SAME = ("--factor", "1", *BLEND)


def rgba(path: str) -> bytes:
    return ffmpeg(f"-i {path} -pix_fmt rgba -f rawvideo -")


class Kinds(MediaTest):
    def test_lossless_kinds_are_written_and_read(self) -> None:
        frames = [noise(16 * 8 * 3, 8, seed) for seed in range(2)]
        for kind in ("bmp", "dpx", "jls", "pam", "pcx", "pix", "qoi", "ras", "sgi", "tga", "TIFF", "xwd"):
            with self.subTest(kind):
                self.interpolate("-", f"%d.{kind}", "--size", "16x8", "--pixel-format", "rgb24", *SAME,
                                 stdin=b"".join(frames))
                result = self.interpolate(f"%d.{kind}", "-", "--output-format", "ppm", *TWICE)
                self.assertEqual(result.out.split(b"P6\n16 8\n255\n")[1:], doubled(frames))

    def test_other_kinds_are_written_and_read(self) -> None:
        ffmpeg(f"{PICTURE} -frames:v 2 in.y4m")
        encoders = ffmpeg("-encoders")
        for kind, encoder in [("webp", b"libwebp"), ("avif", b"libaom"), ("jxl", b"libjxl"), ("jp2", b""), ("gif", b""),
                              ("pgmyuv", b""), ("pfm", b"")]:
            if encoder in encoders:
                with self.subTest(kind):
                    self.interpolate("in.y4m", f"%d.{kind}", *SAME)
                    self.assertEqual(len(list(Path().glob(f"[12].{kind}"))), 2)
                    found, expected = (self.interpolate(source, "-", "--output-format", "ppm", *SAME).out
                                       for source in (f"%d.{kind}", "in.y4m"))
                    if kind != "pfm":
                        self.assertLess(sum(abs(a - b) for a, b in zip(found, expected, strict=True)) / len(found), 9)

    def test_the_first_file_does_not_limit_the_others(self) -> None:
        for kind, layouts in [("png", ("gray", "rgb24", "rgba", "monob")), ("png", ("rgb24", "pal8", "rgba")),
                              ("tif", ("gray", "gray", "rgb24")), ("pnm", ("gray", "rgb24"))]:
            with self.subTest(layouts):
                for old in Path().iterdir():
                    old.unlink()
                for number, layout in enumerate(layouts, 1):
                    Path("in").write_bytes(noise(16 * 8 * 4, 8, number))
                    codec = "" if kind != "pnm" else f"-c:v {'pgm' if layout == 'gray' else 'ppm'} -f image2"
                    ffmpeg(f"-f rawvideo -s 16x8 -pix_fmt rgba -i in -pix_fmt {layout} {codec} {number}.{kind}")
                self.assertNotIn("warning", self.interpolate(f"%d.{kind}", "out%d.png", *SAME).messages)
                for number in range(1, len(layouts) + 1):
                    self.assertEqual(rgba(f"out{number}.png"), rgba(f"{number}.{kind}"))

    def test_a_grey_jpeg_among_coloured_ones(self) -> None:
        ffmpeg(f"{PICTURE} -frames:v 2 -start_number 2 %d.jpg")
        flat = b"\xff\xd8\xff\xdb\0\x43\0" + b"\1" * 64 + b"\xff\xc0\0\x0b\x08\0\x30\0\x40\1\1\x11\0"
        one_code = b"\1" + bytes(16)
        tables = b"".join(b"\xff\xc4\0\x14" + table + one_code for table in (b"\0", b"\x10"))
        Path("1.jpg").write_bytes(flat + tables + b"\xff\xda\0\x08\1\1\0\0\x3f\0" + bytes(12) + b"\xff\xd9")
        self.assertEqual(self.frames_from("%d.jpg", *SAME), [b"\x80" * (64 * 72), *self.frames_from("2.jpg", *SAME),
                                                            *self.frames_from("3.jpg", *SAME)])


class FloatingPoint(MediaTest):
    def write(self, *values: float, options: str = "") -> None:
        Path("in").write_bytes(b"".join(struct.pack("<f", value) * 3 * 64 for value in values))
        ffmpeg(f"-f rawvideo -s 8x8 -pix_fmt gbrpf32le -i in {options} %d.exr")

    def test_nothing_is_clipped_in_silence(self) -> None:
        for value, options in ((8, ""), (1.5, "-format half"), (-0.25, "")):
            self.write(0.5, value, options=options)
            messages = self.interpolate("%d.exr", "out%d.png", "-y", *TWICE, status=1).messages
            self.assertIn("2.exr has floating-point samples outside 0 to 1", messages)

    def test_nothing_is_rounded_on_its_way_back_to_floating_point(self) -> None:
        self.write(0.5)
        self.assertIn("floating-point", self.interpolate("%d.exr", "out%d.exr", *TWICE, status=1).messages)
        self.assert_files("in", "1.exr")

    def test_the_range_from_0_to_1_becomes_16_bits(self) -> None:
        self.write(0, 1)
        result = self.interpolate("%d.exr", "-", "--output-format", "raw", *TWICE)
        for found, expected in zip(struct.unpack("<768H", result.out)[::192], (0, 32768, 65535, 65535), strict=True):
            self.assertAlmostEqual(found, expected, delta=8)


class Numbers(ProgramTest):
    def write(self, *options: str, status: int = 0) -> str:
        return self.interpolate("-", "%03d.pgm", "-y", *options, *BLEND, stdin=noise_clip().encode(),
                                status=status).messages

    def test_start_number_of_the_output(self) -> None:
        for part in ("0:2", "2:"):
            self.assertNotIn("warning", self.write("--factor", "1", "--start-number", "1001", "--range", part))
        self.assert_files("1001.pgm", "1002.pgm", "1003.pgm")

    def test_start_number_of_the_input(self) -> None:
        self.write("--factor", "1", "--start-number", "0")
        result = self.interpolate("%03d.pgm", "-", *SAME, "--start-number", "1")
        self.assertEqual(result.out, Path("001.pgm").read_bytes() + Path("002.pgm").read_bytes())
        self.assertIn("numbered", self.interpolate("001.pgm", "-", *SAME, "--start-number", "1", status=2).messages)

    def test_older_files_are_named(self) -> None:
        self.write("--factor", "3")
        self.assertRegex(self.write("--factor", "2"), "warning: older files such as 007.pgm")
        self.assertRegex(self.write("--factor", "3", "--start-number", "2"), "warning: older files such as 001.pgm")
        self.assertNotIn("warning", self.write("--factor", "4"))
        self.assertNotIn("warning", self.write("--factor", "4", "--range", "3:2"))

    def test_nothing_is_written_before_the_input_would_be_reached(self) -> None:
        self.write("--factor", "1", "--start-number", "4")
        self.assertIn("004.pgm is the input", self.interpolate("%03d.pgm", "%03d.pgm", "-y", *TWICE, status=1).messages)
        self.assert_files("004.pgm", "005.pgm", "006.pgm")
