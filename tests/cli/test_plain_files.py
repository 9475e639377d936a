"""Raw frames, PNM and numbered images."""

import os
from pathlib import Path

from support import BLEND, ProgramTest, decode_y4m, doubled, noise, noise_clip

TWICE = ("--factor", "2", *BLEND)


class Raw(ProgramTest):
    def test_layouts_come_back_as_they_went_in(self) -> None:
        for name, samples, depth in [("yuv420p", 36, 8), ("yuv422p10le", 48, 10), ("nv12", 36, 8), ("p016", 36, 16),
                                     ("gray12", 24, 12), ("gbrp", 72, 8), ("rgb24", 72, 8), ("bgra", 96, 8)]:
            with self.subTest(name):
                frames = [noise(samples, depth, seed) for seed in range(3)]
                result = self.interpolate("-", "-", "--size", "6x4", "--pixel-format", name, *TWICE,
                                          stdin=b"".join(frames))
                self.assertEqual(result.out, b"".join(doubled(frames, depth)))

    def test_p010_becomes_planar_in_y4m(self) -> None:
        def stored(values: list[int], shift: int) -> bytes:
            return b"".join((value << shift).to_bytes(2, "little") for value in values)

        Path("in.yuv").write_bytes(stored([*range(1016, 1024), 1, 2, 3, 4], 6))
        self.interpolate("in.yuv", "out.y4m", "--size", "4x2", "--pixel-format", "p010le", "--input-rate", "25",
                         "--fps", "25")
        result = decode_y4m(Path("out.y4m").read_bytes())
        self.assertEqual((result.tag("C"), result.frames), ("420p10", [stored([*range(1016, 1024), 1, 3, 2, 4], 0)]))

    def test_wrong_length_suggests_size_or_format(self) -> None:
        Path("in.yuv").write_bytes(bytes(100))
        for source in ("in.yuv", "-"):
            result = self.interpolate(source, "-", "--size", "6x4", *TWICE, stdin=bytes(100), status=1)
            self.assertIn("--size, --pixel-format", result.messages)

    def test_missing_size_is_asked_for(self) -> None:
        Path("in.yuv").write_bytes(bytes(36))
        self.assertIn("--size", self.interpolate("in.yuv", "-", *TWICE, status=2).messages)


class Pnm(ProgramTest):
    def test_comments_and_odd_maximum(self) -> None:
        first = b"P5 # one\n2 #two\n1\n1000\n" + bytes([0, 10, 3, 232])
        second = b"\nP2\n2 1 1000 20\n#three\n500"
        frames = [[0, 10, 3, 232], [0, 15, 2, 238], [0, 20, 1, 244], [0, 20, 1, 244]]
        self.assertEqual(self.interpolate("-", "-", *TWICE, stdin=first + second).out,
                         b"".join(b"P5\n2 1\n1000\n" + bytes(frame) for frame in frames))

    def test_change_of_size_keeps_the_frames_before(self) -> None:
        result = self.interpolate("-", "-", *TWICE, stdin=b"P6 1 1 255 abcP6 2 1 255 abcdef", status=1)
        self.assertIn("frame 1 ", result.messages)
        self.assertEqual(result.out, b"P6\n1 1\n255\nabc" * 2)

    def test_colours_survive_yuv(self) -> None:
        colours = bytes([255, 0, 0, 0, 255, 0, 0, 0, 255, 255, 255, 255])
        self.interpolate("-", "out.y4m", "--factor", "1", stdin=b"P6 4 1 255\n" + colours)
        self.assertEqual(decode_y4m(Path("out.y4m").read_bytes()).frames,
                         [bytes([81, 145, 41, 235, 90, 54, 240, 128, 240, 34, 110, 128])])
        self.interpolate("out.y4m", "back.ppm", "--factor", "1")
        for got, expected in zip(Path("back.ppm").read_bytes()[-12:], colours):
            self.assertAlmostEqual(got, expected, delta=1)


class Sequences(ProgramTest):
    def write_images(self, numbers: range) -> list[bytes]:
        frames = [noise(12, 8, number) for number in numbers]
        for number, frame in zip(numbers, frames):
            Path(f"in{number:03}.pgm").write_bytes(b"P5\n4 3\n255\n" + frame)
        return frames

    def test_ranges_fill_one_folder(self) -> None:
        frames = self.write_images(range(7, 19))
        os.mkdir("out")
        for part in ("20:", "0:20"):
            self.interpolate("in%03d.pgm", "out/%d.pgm", *TWICE, "--range", part)
        self.assertEqual([Path(f"out/{n}.pgm").read_bytes()[-12:] for n in range(1, 25)], doubled(frames))
        self.assertEqual(len(os.listdir("out")), 24)

    def test_gap_is_reported(self) -> None:
        self.write_images(range(3))
        self.write_images(range(4, 6))
        self.assertIn("in003.pgm is missing", self.interpolate("in%03d.pgm", "out.y4m", *TWICE).messages)

    def test_inputs_are_never_replaced(self) -> None:
        frames = self.write_images(range(2, 5))
        self.assertIn("is the input", self.interpolate("in%03d.pgm", "in%03d.pgm", "-y", *TWICE, status=1).messages)
        self.assertEqual([Path(f"in{n:03}.pgm").read_bytes()[-12:] for n in range(2, 5)], frames)

    def test_percent_sign_in_a_video_name_is_no_pattern(self) -> None:
        self.interpolate("-", "100%done.y4m", *TWICE, stdin=noise_clip().encode())
        self.assert_files("100%done.y4m")
