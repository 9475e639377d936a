"""The demosaic command on DNG files."""

import random
import struct
from functools import partial
from pathlib import Path

import dng as tags
from dng import BYTE, LONG, SHORT, SIGNED_RATIO, Fields, Rows, dng, lossless_jpeg
from support import WITHOUT_FFMPEG, ProgramTest, Result, decode_y4m

Picture = list[list[tuple[int, ...]]]
# It makes linear sRGB of XYZ, so a camera with this matrix sees as sRGB does.
SRGB = [3.2406, -1.5372, -0.4986, -0.9689, 1.8758, 0.0415, 0.0557, -0.2040, 1.0570]


def noise(bits: int, width: int = 11, height: int = 6) -> Rows:
    source = random.Random(bits)
    return [[source.getrandbits(bits) for _ in range(width)] for _ in range(height)]


def flat(red: int, green: int, blue: int) -> Rows:
    return [[(red, green, blue)[x % 2 + y % 2] for x in range(4)] for y in range(4)]


def pgm(rows: Rows) -> bytes:
    header = f"P5 {len(rows[0])} {len(rows)} 65535\n".encode()
    return header + b"".join(struct.pack(f">{len(row)}H", *row) for row in rows)


def pixels(ppm: bytes) -> Picture:
    _, size, maximum, body = ppm.split(b"\n", 3)
    width = int(size.split()[0])
    every = list(struct.iter_unpack(">3H" if int(maximum) > 255 else "3B", body))
    return [every[i : i + width] for i in range(0, len(every), width)]


class Dng(ProgramTest):
    def demosaic(self, data: bytes, *arguments: str, status: int = 0) -> Result:
        Path("in").write_bytes(data)
        return self.run_program("demosaic", "in", "-", "--backend", "cpu", "--method", "bilinear", *arguments,
                                status=status, program=WITHOUT_FFMPEG)

    def picture(self, data: bytes, *arguments: str) -> Picture:
        return pixels(self.demosaic(data, *arguments).out)

    def of_samples(self, rows: Rows, *arguments: str) -> Picture:
        return self.picture(pgm(rows), "--pattern", "rggb", *arguments)

    def colour(self, data: bytes, *arguments: str) -> tuple[int, ...]:
        return self.picture(data, "--output-depth", "8", *arguments)[1][1]

    def test_plain_and_packed_samples(self) -> None:
        for bits in 8, 10, 12, 14, 16:
            rows = noise(bits)
            expected = self.of_samples(rows, "--white-level", str((1 << bits) - 1))
            self.assertEqual(self.picture(dng(rows, bits=bits, strip=4)), expected, bits)
            self.assertEqual(self.picture(dng(rows, bits=bits, order=">", tile=(4, 4), thumbnail=True)), expected, bits)

    def test_lossless_jpeg(self) -> None:
        rows = noise(16)
        rows[0][0] = 0  # the one difference that has 16 bits
        expected = self.of_samples(rows)
        coders = [partial(lossless_jpeg, predictor=predictor) for predictor in range(1, 8)]
        coders += [partial(lossless_jpeg, components=4, predictor=6, restart_rows=2)]
        for coder in coders:
            self.assertEqual(self.picture(dng(rows, tile=(8, 4), coder=coder, thumbnail=True)), expected, coder)
        two_rows_in_one = dng(rows, coder=lambda part: lossless_jpeg(
            [upper + lower for upper, lower in zip(part[::2], part[1::2], strict=True)], 1, predictor=6))
        self.assertEqual(self.picture(two_rows_in_one), expected)

    def test_from_a_pipe(self) -> None:
        result = self.command("demosaic", "-", "-", "--method", "bilinear", stdin=dng(noise(16)))
        self.assertEqual(pixels(result.out), self.of_samples(noise(16)))

    def test_the_pattern_starts_in_the_active_area_and_follows_the_crop(self) -> None:
        rows = noise(16, 12, 10)
        fields: Fields = {tags.PATTERN: (BYTE, [1, 0, 2, 1]), tags.ACTIVE_AREA: (SHORT, [1, 3, 9, 12]),
                          tags.CROP_ORIGIN: (SIGNED_RATIO, [1, 2]), tags.CROP_SIZE: (LONG, [7, 5])}
        self.assertEqual(self.picture(dng(rows, fields)), self.of_samples([row[4:11] for row in rows[3:8]]))

    def test_every_orientation(self) -> None:
        stored = self.of_samples(noise(16))
        turned = [list(column) for column in zip(*stored, strict=True)]
        for number, (across, down) in enumerate([(1, 1), (-1, 1), (-1, -1), (1, -1)] * 2, 1):
            expected = [row[::across] for row in (turned if number > 4 else stored)[::down]]
            self.assertEqual(self.picture(dng(noise(16), {tags.ORIENTATION: (SHORT, [number])})), expected, number)

    def test_every_sample_has_its_own_black_level(self) -> None:
        light, blacks, columns, lines = noise(8, 4, 4), [60, 64, 70, 62], [0, 3, -2, 1], [5, 0, -4, 1]
        rows = [[light[y][x] + blacks[y % 2 * 2 + x % 2] + columns[x] + lines[y] for x in range(4)] for y in range(4)]
        greatest = 64 + 3 + 5
        fields: Fields = {tags.BLACK_SIZE: (SHORT, [2, 2]), tags.BLACK: (SIGNED_RATIO, blacks),
                          tags.BLACK_BY_COLUMN: (SIGNED_RATIO, columns), tags.BLACK_BY_ROW: (SIGNED_RATIO, lines),
                          tags.WHITE: (SHORT, [greatest + 300])}
        self.assertEqual(self.picture(dng(rows, fields)), self.of_samples(light, "--white-level", "300"))

    def test_a_table_makes_the_samples_linear(self) -> None:
        table = [n * n for n in range(200)]
        linear = [[table[min(value, 199)] for value in row] for row in noise(8)]
        self.assertEqual(self.picture(dng(noise(8), {tags.TABLE: (SHORT, table)}, bits=8)),
                         self.of_samples(linear, "--white-level", str(table[-1])))

    def test_white_balance_matrix_and_curve_unless_options_replace_them(self) -> None:
        # The camera's red is half of sRGB's red and half of its green. The other matrix is for tungsten.
        mixed = [(SRGB[i] + SRGB[3 + i]) / 2 for i in range(3)] + SRGB[3:]
        fields: Fields = {tags.BLACK: (SHORT, [100]), tags.WHITE: (SHORT, [100 + 2550]),
                          tags.NEUTRAL: (SIGNED_RATIO, [0.25, 0.5, 0.4]), tags.MATRIX_1: (SIGNED_RATIO, mixed),
                          tags.LIGHT_1: (SHORT, [21]), tags.MATRIX_2: (SIGNED_RATIO, SRGB), tags.LIGHT_2: (SHORT, [17])}
        data = dng(flat(100 + 435, 100 + 460, 100 + 1024), fields, thumbnail=True)
        self.assertIn("pattern rggb, levels 100 to 2650, gains 2,1,1.25", self.demosaic(data).messages)
        self.assertEqual(self.colour(data), (188, 118, 188))
        linear = ("--curve", "linear")
        self.assertEqual(self.colour(data, *linear), (128, 46, 128))
        self.assertEqual(self.colour(data, *linear, "--matrix", "none"), (87, 46, 128))
        self.assertEqual(self.colour(data, *linear, "--matrix", "none", "--gains", "1,1,1", "--black-level", "0",
                                     "--white-level", "1275", "--pattern", "bggr"), (225, 112, 107))

    def test_the_white_may_be_a_chromaticity(self) -> None:
        fields: Fields = {tags.MATRIX_1: (SIGNED_RATIO, SRGB), tags.WHITE_XY: (SIGNED_RATIO, [0.3457, 0.3585])}
        self.assertIn("gains 1,1.21,1.63", self.demosaic(dng(flat(0, 0, 0), fields)).messages)

    def test_each_frame_of_a_sequence_has_its_own_levels(self) -> None:
        for number, black in enumerate((0, 500)):
            fields: Fields = {tags.BLACK: (SHORT, [black]), tags.WHITE: (SHORT, [black + 255]),
                              tags.FRAME_RATE: (SIGNED_RATIO, [23.976])}
            Path(f"{number}.dng").write_bytes(dng(flat(black + 10, black + 20, black + 30), fields))
        sequence = ("demosaic", "%d.dng", "-", "--output-depth", "8", "--output-format")
        self.assertEqual(self.command(*sequence, "raw").out, bytes([10, 20, 30]) * 32)
        self.assertEqual(decode_y4m(self.command(*sequence, "y4m").out).tag("F"), "24000:1001")
        Path("2.dng").write_bytes(dng(flat(0, 0, 0), {tags.PATTERN: (BYTE, [2, 1, 1, 0])}))
        self.assertIn("2.dng does not have the Bayer pattern", self.command(*sequence, "raw", status=1).messages)

    def test_corrections_that_are_left_out_are_named(self) -> None:
        one_step = [0, 0, 0, 1] + [0] * 16
        self.assertIn("not made", self.demosaic(dng(noise(8), {tags.OPCODES: (BYTE, one_step)})).messages)
        self.assertNotIn("warning", self.demosaic(dng(noise(8), {tags.OPCODES: (BYTE, [0] * 4)})).messages)

    def test_what_cannot_be_read_is_named(self) -> None:
        cases: dict[str, Fields] = {
            "linear DNG": {tags.PHOTOMETRIC: (SHORT, [34892])},
            "no raw image": {tags.PHOTOMETRIC: (SHORT, [2])},
            "JPEG XL": {tags.COMPRESSION: (SHORT, [52546])},
            "floating-point": {tags.SAMPLE_FORMAT: (SHORT, [3])},
            "X-Trans": {tags.PATTERN_SIZE: (SHORT, [6, 6])},
            "no Bayer pattern": {tags.PATTERN: (BYTE, [0, 2, 1, 1])},
            "red, green and blue": {tags.PLANE_COLOURS: (BYTE, [3, 4, 5])},
            "does not hold a picture of 16000x6": {tags.WIDTH: (LONG, [16000])},
            "is cut off": {tags.WIDTH: (LONG, [200])},
            "not of the lossless kind": {tags.COMPRESSION: (SHORT, [7])},
            "black level 300 is not below": {tags.BLACK: (SHORT, [300]), tags.WHITE: (SHORT, [300])},
        }
        for words, fields in cases.items():
            self.assertIn(words, self.demosaic(dng(noise(16), fields), status=1).messages)
        self.assertIn("cut off", self.demosaic(dng(noise(16))[:100], status=1).messages)
        half_a_jpeg = dng(noise(16), coder=lambda part: lossless_jpeg(part, components=1)[:150])
        self.assertIn("damaged", self.demosaic(half_a_jpeg, status=1).messages)
