"""The demosaic command on what cameras write: packed and padded rows, SER and Bayer video."""

import random
import struct
from pathlib import Path

import media
from support import PROGRAM, WITHOUT_FFMPEG, ProgramTest, Result, decode_y4m

WIDTH, HEIGHT = 22, 6
SIZE = ("--size", f"{WIDTH}x{HEIGHT}")
GRBG = ("--pattern", "grbg")
Rows = list[list[int]]


def scene(bits: int, frames: int = 1) -> Rows:
    """A ramp with a little noise."""
    source = random.Random(bits)
    return [[((x + 2) << bits - 5) + source.getrandbits(bits // 2) for x in range(WIDTH)]
            for _ in range(HEIGHT * frames)]


def words(rows: Rows, order: str = "<", shift: int = 0, padding: int = 0) -> bytes:
    return b"".join(struct.pack(f"{order}{WIDTH}H", *(v << shift for v in row)) + b"\xff" * padding for row in rows)


def mipi(rows: Rows, bits: int, stride: int = 0) -> bytes:
    low = bits - 8
    size = 8 // low

    def group(values: list[int]) -> bytes:
        uppers = bytes(value >> low for value in values).ljust(size, b"\0")
        return uppers + bytes([sum(value % (1 << low) << i * low for i, value in enumerate(values))])

    return b"".join(b"".join(group(row[x : x + size]) for x in range(0, WIDTH, size)).ljust(stride, b"\xff")
                    for row in rows)


def ser(body: bytes, bits: int, frames: int = 1, colour: int = 9, flag: int = 0) -> bytes:
    return struct.pack("<14s7I136x", b"LUCAM-RECORDER", 0, colour, flag, WIDTH, HEIGHT, bits, frames) + body


class CameraTest(ProgramTest):
    def demosaic(self, name: str, data: bytes, *arguments: str, status: int = 0) -> Result:
        Path(name).write_bytes(data)
        return self.run_program("demosaic", name, "-", "--backend", "cpu", "--output-format", "ppm", *arguments,
                                status=status, program=PROGRAM if name.endswith(".nut") else WITHOUT_FFMPEG)

    def expected(self, rows: Rows, bits: int) -> bytes:
        data = words(rows) if bits > 8 else b"".join(map(bytes, rows))
        result = self.demosaic("plain.raw", data, *SIZE, *GRBG, "--depth", str(bits))
        self.assertNotIn("warning", result.messages)
        return result.out


class RawFrames(CameraTest):
    def raw(self, data: bytes, *arguments: str, status: int = 0) -> Result:
        return self.demosaic("in.raw", data, *SIZE, *arguments, status=status)

    def test_a_pixel_format_states_the_pattern(self) -> None:
        for name, bits, data in (("bayer_grbg8", 8, b"".join(map(bytes, scene(8)))),
                                 ("bayer_grbg16le", 16, words(scene(16))),
                                 ("bayer_grbg16be", 16, words(scene(16), ">")),
                                 ("SGRBG12", 12, words(scene(12))), ("SGRBG10P", 10, mipi(scene(10), 10)),
                                 ("SGRBG12_CSI2P", 12, mipi(scene(12), 12))):
            self.assertEqual(self.raw(data, "--pixel-format", name).out, self.expected(scene(bits), bits), name)

    def test_other_commands_refuse_a_mosaic(self) -> None:
        Path("in.raw").write_bytes(words(scene(16)))
        result = self.command("denoise", "in.raw", "-", *SIZE, "--pixel-format", "bayer_rggb16le", status=2)
        self.assertIn("with demosaic first", result.messages)

    def test_padded_rows(self) -> None:
        rows = scene(10, 2)
        expected, packed = self.expected(rows, 10), (*GRBG, "--depth", "10", "--packing", "mipi")
        found = self.raw(mipi(rows, 10, 32), *packed)
        self.assertEqual(found.out, expected)
        self.assertIn("padded to 32 bytes", found.messages)
        self.assertEqual(self.raw(mipi(rows, 10, 37)[:-7], *packed, "--stride", "37").out, expected)
        self.assertEqual(self.raw(words(rows, padding=4), *GRBG, "--depth", "10").out, expected)
        piped = self.command("demosaic", "-", "-", "--output-format", "ppm", *SIZE, *packed, "--stride", "400",
                             stdin=mipi(rows, 10, 400))
        self.assertEqual(piped.out, expected)

    def test_a_length_that_fits_two_strides_is_not_guessed_at(self) -> None:
        messages = self.raw(mipi(scene(10, 15), 10, 32), "--pixel-format", "SGRBG10P", status=2).messages
        self.assertIn("fits rows of 30 bytes and of 32", messages)

    def test_samples_above_the_depth_are_explained_and_the_advice_helps(self) -> None:
        rows = scene(12, 2)
        for data, depth, cause, advice in ((words(rows, shift=4), "12", "top of 16 bits", "--packing high"),
                                           (words(rows, ">"), "12", "swapped", "--swap-bytes"),
                                           (words(rows), "10", "deeper", "--depth 12")):
            messages = self.raw(data, *GRBG, "--depth", depth).messages
            self.assertRegex(messages, f"warning: frame 0 .* above the {depth} bits .*{cause}.*: try {advice}\n")
            self.assertEqual(messages.count("warning"), 1)
            mended = self.raw(data, *GRBG, "--depth", depth, *advice.split())
            self.assertEqual(mended.out, self.expected(rows, 12))
            self.assertNotIn("warning", mended.messages)

    def test_a_stated_depth_gives_way_only_with_a_packing(self) -> None:
        data = f"P5 {WIDTH} {HEIGHT} 65535\n".encode() + words(scene(12), ">")
        self.assertIn("add --packing", self.demosaic("in.pgm", data, *GRBG, "--depth", "12").messages)
        self.assertEqual(self.demosaic("in.pgm", data, *GRBG, "--depth", "12", "--packing", "low").out,
                         self.expected(scene(12), 12))

    def test_wrong_usage_says_what_to_give(self) -> None:
        cases = {
            ("--packing", "mipi"): "needs --depth 10 or 12",
            ("--stride", "21"): "takes 22 bytes",
            ("--swap-bytes",): "samples of two bytes",
            ("--matrix", "1,0,0"): "nine numbers",
            ("--matrix", "9,0,0,0,1,0,0,0,1"): "less than 8",
        }
        for options, advice in cases.items():
            self.assertIn(advice, self.raw(bytes(WIDTH * HEIGHT), *GRBG, *options, status=2).messages)
        self.assertIn("has a header", self.demosaic("in.ser", ser(words(scene(12)), 12), "--stride", "64",
                                                    status=2).messages)

    def test_matrix_and_curve(self) -> None:
        data = bytes((46, 128, 255)[x % 2 + y % 2] for y in range(HEIGHT) for x in range(WIDTH))
        result = self.raw(data, "--pattern", "rggb", "--matrix", "[[0, 1, 0], [0, 0, 1], [1, 0, 0]]", "--curve", "srgb")
        self.assertEqual(result.out.split(b"\n", 3)[3], bytes([188, 255, 118]) * (WIDTH * HEIGHT))


class Ser(CameraTest):
    def test_pattern_and_depth_are_stated_and_the_samples_tell_their_byte_order(self) -> None:
        for bits in 12, 16:
            rows = scene(bits, 2)
            expected = self.expected(rows, bits)
            for order, flag in ("<", 0), ("<", 1), (">", 0), (">", 1):
                data = ser(words(rows, order) + bytes(16), bits, 2, flag=flag)
                self.assertEqual(self.demosaic("in.ser", data).out, expected, (bits, order, flag))

    def test_eight_bits_at_the_top_of_sixteen_are_little_endian(self) -> None:
        rows = [[value << 8 for value in row] for row in scene(8)]
        self.assertEqual(self.demosaic("in.ser", ser(words(rows), 16, flag=1)).out, self.expected(rows, 16))

    def test_options_override(self) -> None:
        expected = self.expected(scene(12), 12)
        self.assertEqual(self.demosaic("in.ser", ser(words(scene(12)), 12, colour=0), *GRBG).out, expected)
        self.assertEqual(self.demosaic("in.ser", ser(words(scene(12)), 16, colour=11), *GRBG, "--depth", "12").out,
                         expected)

    def test_the_times_give_the_rate(self) -> None:
        times = struct.pack("<3Q", 7 * 10**17, 7 * 10**17 + 90_000, 7 * 10**17 + 200_000)
        result = self.demosaic("in.ser", ser(bytes(3 * WIDTH * HEIGHT) + times, 8, 3), "--output-format", "y4m")
        clip = decode_y4m(result.out)
        self.assertEqual((clip.tag("F"), len(clip.frames)), ("100:1", 3))

    def test_unfit_files_are_named(self) -> None:
        body = words(scene(12))
        for data, cause in ((ser(body, 12, 2), "cut off in frame 1"), (ser(body, 12)[:100], "SER header"),
                            (ser(body, 8, colour=100), "in colour"), (ser(body, 12, colour=16), "filter 16")):
            self.assertIn(cause, self.demosaic("in.ser", data, status=1).messages)


class BayerVideo(CameraTest, media.MediaTest):
    def test_the_pattern_is_stated(self) -> None:
        for name, bits, data in (("bayer_grbg8", 8, b"".join(map(bytes, scene(8, 2)))),
                                 ("bayer_grbg16le", 16, words(scene(16, 2))),
                                 ("bayer_grbg16be", 16, words(scene(16, 2), ">"))):
            Path("in.raw").write_bytes(data)
            media.ffmpeg(f"-f rawvideo -pix_fmt {name} -s {WIDTH}x{HEIGHT} -i in.raw -c:v copy made.nut")
            self.assertEqual(self.demosaic("in.nut", Path("made.nut").read_bytes()).out,
                             self.expected(scene(bits, 2), bits), name)
