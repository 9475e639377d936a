"""The demosaic command: its files, options and messages. tests/demosaic checks the arithmetic."""

import random
from pathlib import Path

from support import ProgramTest, Result, Y4m

WIDTH, HEIGHT = 7, 5
SIZE = ("--size", f"{WIDTH}x{HEIGHT}")
RGGB = ("--pattern", "rggb")
BILINEAR = (*RGGB, "--method", "bilinear")


def mosaic(maximum: int, seed: int = 0) -> list[int]:
    source = random.Random(seed)
    return [source.randint(0, maximum) for _ in range(WIDTH * HEIGHT)]


def flat_mosaic(red: int, green: int, blue: int) -> list[int]:
    return [(red, green, blue)[x % 2 + y % 2] for y in range(HEIGHT) for x in range(WIDTH)]


def bilinear(samples: list[int], pattern: str = "rggb") -> list[int]:
    """Each missing colour is the mean of its samples in the 3x3."""

    def mirror(position: int, size: int) -> int:
        return min(abs(position), 2 * (size - 1) - position)

    def component(x: int, y: int, colour: str) -> int:
        if pattern[y % 2 * 2 + x % 2] == colour:
            return samples[y * WIDTH + x]
        near = [samples[mirror(v, HEIGHT) * WIDTH + mirror(u, WIDTH)]
                for v in (y - 1, y, y + 1) for u in (x - 1, x, x + 1) if pattern[v % 2 * 2 + u % 2] == colour]
        return (sum(near) + len(near) // 2) // len(near)

    return [component(x, y, colour) for y in range(HEIGHT) for x in range(WIDTH) for colour in "rgb"]


def raw(samples: list[int], maximum: int) -> bytes:
    return b"".join(sample.to_bytes(1 + (maximum > 255), "little") for sample in samples)


def pnm(samples: list[int], maximum: int, comment: str = "") -> bytes:
    kind = "P5" if len(samples) == WIDTH * HEIGHT else "P6"
    header = f"{kind}\n{comment}{WIDTH} {HEIGHT}\n{comment}{maximum}\n".encode()
    return header + b"".join(sample.to_bytes(1 + (maximum > 255), "big") for sample in samples)


class Demosaic(ProgramTest):
    def demosaic(self, *arguments: str, status: int = 0, stdin: bytes = b"") -> Result:
        return self.run_program("demosaic", "--backend", "cpu", "--threads", "2", *arguments, status=status,
                                stdin=stdin)

    def piped(self, data: bytes, *arguments: str) -> bytes:
        return self.demosaic("-", "-", *arguments, stdin=data).out

    def test_every_pattern(self) -> None:
        Path("in.pgm").write_bytes(pnm(mosaic(255), 255))
        for pattern in ("rggb", "grbg", "gbrg", "bggr"):
            self.demosaic("in.pgm", f"{pattern}.ppm", "--pattern", pattern, "--method", "bilinear")
            self.assertEqual(Path(f"{pattern}.ppm").read_bytes(), pnm(bilinear(mosaic(255), pattern), 255))

    def test_the_methods_differ_and_hq_is_the_default(self) -> None:
        data = pnm(mosaic(255), 255)
        results = {method: self.piped(data, *RGGB, "--method", method) for method in ("bilinear", "mhc", "hq")}
        self.assertEqual(len(set(results.values())), 3)
        self.assertEqual(self.piped(data, *RGGB), results["hq"])

    def test_a_stream_of_pgm_frames_keeps_any_maximum(self) -> None:
        for maximum in (63, 255, 256, 1000, 4095, 65535):
            frames = [mosaic(maximum, seed) for seed in range(12)]
            data = b"".join(pnm(frame, maximum, "# 12 34\n") for frame in frames)
            self.assertEqual(self.piped(data, *BILINEAR), b"".join(pnm(bilinear(frame), maximum) for frame in frames))

    def test_overshoot_stays_within_an_odd_maximum(self) -> None:
        body = self.piped(pnm([100 * sample for sample in mosaic(1)], 100), *RGGB, "--method", "mhc")
        self.assertEqual(max(body[-3 * WIDTH * HEIGHT :]), 100)

    def test_another_depth_maps_the_maximum_to_full_scale(self) -> None:
        result = self.piped(pnm(flat_mosaic(1000, 200, 0), 1000), *RGGB, "--output-depth", "8")
        self.assertEqual(result, pnm([255, 51, 0] * (WIDTH * HEIGHT), 255))

    def test_mono_y4m(self) -> None:
        for colour, maximum in (("mono", 255), ("mono12", 4095)):
            frames = [mosaic(maximum, seed) for seed in range(2)]
            clip = Y4m([f"W{WIDTH}", f"H{HEIGHT}", "F25:1", f"C{colour}"], [raw(frame, maximum) for frame in frames])
            self.assertEqual(self.piped(clip.encode(), *BILINEAR),
                             b"".join(pnm(bilinear(frame), maximum) for frame in frames))

    def test_raw_frames_in_every_layout(self) -> None:
        Path("in.raw").write_bytes(raw(mosaic(1023), 1023) * 2)
        rgb = bilinear(mosaic(1023))
        pixels = list(zip(rgb[0::3], rgb[1::3], rgb[2::3]))
        bgra = [value for r, g, b in pixels for value in (b, g, r, 1023)]
        cases = {
            ("out.raw",): rgb,
            ("out.rgba",): [value for pixel in pixels for value in (*pixel, 1023)],
            ("out.bgra",): bgra,
            ("other.raw", "--layout", "bgra"): bgra,
            ("planes.raw", "--layout", "planar"): rgb[0::3] + rgb[1::3] + rgb[2::3],
        }
        for arguments, expected in cases.items():
            self.demosaic("in.raw", *arguments, *BILINEAR, *SIZE, "--depth", "10")
            self.assertEqual(Path(arguments[0]).read_bytes(), raw(expected, 1023) * 2, arguments)

    def test_levels_and_gains(self) -> None:
        levels = ("--black-level", "64", "--white-level", "405", "--gains", "2,1,1.5")
        result = self.piped(pnm(flat_mosaic(64 + 10, 64 + 100, 64 + 300), 1023), *RGGB, *levels)
        self.assertEqual(result, pnm([60, 300, 1023] * (WIDTH * HEIGHT), 1023))

    def test_wrong_usage_says_what_to_give(self) -> None:
        Path("in.pgm").write_bytes(pnm(mosaic(255), 255))
        Path("in.raw").write_bytes(raw(mosaic(255), 255))
        cases = {
            ("in.pgm",): "give --pattern rggb, grbg, gbrg or bggr",
            ("in.pgm", "--pattern", "rgbg"): "bggr",
            ("in.raw", *RGGB): "give --size WxH",
            ("in.pgm", *RGGB, "--gains", "2,1"): "three numbers",
            ("in.pgm", *RGGB, "--gains", "2,0,1"): "three numbers",
            ("in.pgm", *RGGB, "--gains", "nan,1,1"): "three numbers",
            ("in.pgm", *RGGB, "--black-level", "256"): "black level 256 is not below the white level 255",
            ("in.pgm", *RGGB, "--white-level", "300"): "white level 300 is above 255",
        }
        for (source, *options), words in cases.items():
            self.assertIn(words, self.demosaic(source, "out.ppm", *options, status=2).messages)
        self.assert_files("in.pgm", "in.raw")

    def test_unfit_input_is_named_and_leaves_no_output(self) -> None:
        cases = {
            "short.raw": (bytes(WIDTH * HEIGHT + 1), "is --size, --pixel-format or --depth wrong"),
            "empty.raw": (b"", "no frames"),
            "colour.ppm": (pnm(bilinear(mosaic(255)), 255), "give a PGM"),
            "line.pgm": (b"P5 4 1 255\nabcd", "at least 2x2"),
            "cut.pgm": (pnm(mosaic(255), 255)[:-1], "cut off in frame 0"),
        }
        for name, (data, words) in cases.items():
            Path(name).write_bytes(data)
            size = SIZE if name.endswith(".raw") else ()
            self.assertIn(words, self.demosaic(name, "out.ppm", *RGGB, *size, status=1).messages)
        self.assert_files(*cases)

    def test_frames_before_a_break_are_kept(self) -> None:
        data = (pnm(mosaic(255), 255) * 3)[:-1]
        messages = self.demosaic("-", "out.ppm", *BILINEAR, stdin=data, status=1).messages
        self.assertIn("cut off in frame 2", messages)
        self.assertEqual(Path("out.ppm").read_bytes(), pnm(bilinear(mosaic(255)), 255) * 2)

    def test_cuda_gives_the_same_file(self) -> None:
        data = b"".join(pnm(mosaic(4095, seed), 4095) for seed in range(12))
        result = self.run_program("demosaic", "-", "-", *RGGB, stdin=data)
        if "cuda backend" not in result.messages:
            self.skipTest("this build has no CUDA kernels")
        self.assertEqual(result.out, self.piped(data, *RGGB))
