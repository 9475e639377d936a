"""How the adm command brings a rendition to the reference."""

import array
import struct
from pathlib import Path
from typing import Any

from media import MediaTest, ffmpeg
from support import PROGRAM, WITHOUT_FFMPEG, ProgramTest, Y4m, noise
from test_adm import strict_json

SIDE = 36
LIMITED = [16 + value * 219 // 255 for value in noise(SIDE * SIDE, 8, 1)]
FULL = [round((value - 16) * 255 / 219) for value in LIMITED]
PERFECT = 60


def packed(samples: list[int], depth: int = 8) -> bytes:
    return array.array("B" if depth == 8 else "H", samples).tobytes()


def write_yuv(name: str, luma: list[int], *tags: str, depth: int = 8, side: int = SIDE) -> None:
    frame = packed(luma + [1 << (depth - 1)] * (2 * len(luma)), depth)
    colour = "C444" if depth == 8 else f"C444p{depth}"
    Path(name).write_bytes(Y4m([f"W{side}", f"H{side}", "F25:1", colour, *tags], [frame]).encode())


class ConformingTest(ProgramTest):
    program = PROGRAM

    def score(self, *arguments: str) -> tuple[Any, str]:
        """The first frame's metrics, and the messages."""
        result = self.run_program("adm", *arguments, "--json", "--backend", "cpu", program=self.program)
        report = strict_json(result)
        for key, name in (("conversion", "file"), ("reference_conversion", "reference")):
            self.assertEqual(f"{report[name]} is converted {report[key]}." in result.messages, bool(report[key]))
        return report["frames"][0]["metrics"], result.messages

    def assert_brought_back(self, arguments: str, words: str, decibels: float = PERFECT) -> None:
        metrics, messages = self.score(*arguments.split())
        self.assertGreaterEqual(metrics["psnr_y"], decibels, arguments)
        self.assertIn(words, messages)


class PlainFiles(ConformingTest):
    program = WITHOUT_FFMPEG

    def setUp(self) -> None:
        super().setUp()
        write_yuv("ref.y4m", LIMITED)

    def test_range_and_depth(self) -> None:
        write_yuv("full.y4m", FULL, "XCOLORRANGE=FULL")
        write_yuv("deep.y4m", [4 * value for value in LIMITED], depth=10)
        write_yuv("both.y4m", [257 * value for value in FULL], "XCOLORRANGE=FULL", depth=16)
        self.assert_brought_back("ref.y4m full.y4m", "from full to limited range")
        self.assert_brought_back("full.y4m ref.y4m", "from limited to full range")
        self.assert_brought_back("ref.y4m deep.y4m", "from 10 to 8 bits")
        self.assert_brought_back("deep.y4m ref.y4m", "from 8 to 10 bits", 72)
        self.assert_brought_back("ref.y4m both.y4m", "from full to limited range, from 16 to 8 bits")
        self.assert_brought_back("both.y4m full.y4m", "from 8 to 16 bits", 108)
        self.assertEqual(self.score("ref.y4m", "full.y4m")[0], self.score("ref.y4m", "ref.y4m")[0])

    def test_a_wrong_tag_can_be_ignored(self) -> None:
        write_yuv("dis.y4m", LIMITED, "XCOLORRANGE=FULL")
        self.assertLess(self.score("ref.y4m", "dis.y4m")[0]["psnr_y"], 35)
        self.assertEqual(self.score("ref.y4m", "dis.y4m", "--ignore-tags"), self.score("ref.y4m", "ref.y4m"))

    def test_raw_and_grey_files_take_the_range_of_the_other(self) -> None:
        write_yuv("full.y4m", FULL, "XCOLORRANGE=FULL")
        Path("raw.yuv").write_bytes(packed(FULL) + bytes(SIDE * SIDE // 2))
        Path("luma.y4m").write_bytes(Y4m(["W36", "H36", "Cmono"], [packed(LIMITED)]).encode())
        for names in ("raw.yuv full.y4m", "full.y4m raw.yuv"):
            self.assert_brought_back(f"{names} --size 36x36", "raw.yuv states no range, and is taken for full")
        self.assert_brought_back("ref.y4m luma.y4m", "only luma is compared")

    def test_other_ways_to_store_samples(self) -> None:
        write_yuv("deep.y4m", [4 * value for value in LIMITED], depth=10)
        Path("high.yuv").write_bytes(packed([256 * value for value in LIMITED] + [0] * (SIDE * SIDE // 2), 16))
        for names in ("high.yuv high.yuv", "high.yuv deep.y4m", "deep.y4m high.yuv"):
            metrics, _ = self.score(*names.split(), "--size", "36x36", "--pixel-format", "p010le")
            self.assertEqual(metrics, self.score("deep.y4m", "deep.y4m")[0])
        write_yuv("bright.y4m", [4 * value for value in FULL], depth=10)
        Path("bright.yuv").write_bytes(packed([256 * value + 7 for value in FULL] + [0] * (SIDE * SIDE // 2), 16))
        self.assertEqual(self.score("high.yuv", "bright.yuv", "--size", "36x36", "--pixel-format", "p010le"),
                         self.score("deep.y4m", "bright.y4m"))
        Path("odd.pgm").write_bytes(b"P2 36 36 1000\n" + " ".join(str(round(v * 1000 / 255)) for v in FULL).encode())
        self.assert_brought_back("ref.y4m odd.pgm", "from a white of 1000 to 255")

    def test_rgb_on_either_side(self) -> None:
        colours = noise(3 * SIDE * SIDE, 8, 2)
        Path("rgb.ppm").write_bytes(b"P6 36 36 255\n" + colours)
        luma = [0.299 * r + 0.587 * g + 0.114 * b for r, g, b in struct.iter_unpack("3B", colours)]
        write_yuv("limited.y4m", [round(16 + value * 219 / 255) for value in luma])
        write_yuv("full.y4m", [round(value) for value in luma], "XCOLORRANGE=FULL")
        for names, levels in (("limited.y4m rgb.ppm", "limited"), ("rgb.ppm limited.y4m", "limited"),
                              ("full.y4m rgb.ppm", "full"), ("rgb.ppm full.y4m", "full"),
                              ("rgb.ppm rgb.ppm", "limited")):
            self.assert_brought_back(names, f"rgb.ppm is converted from RGB to BT.601 luma in {levels} range")

    def test_without_ffmpeg_scaling_is_bilinear_and_has_a_limit(self) -> None:
        def write_slope(name: str, side: int) -> None:
            write_yuv(name, [round(40 + 144 * (x + 0.5) / side) for _ in range(side) for x in range(side)], side=side)

        write_slope("ref.y4m", SIDE)
        for side in (18, 72):
            write_slope("dis.y4m", side)
            metrics, messages = self.score("ref.y4m", "dis.y4m")
            self.assertGreater(metrics["psnr_y"], 50)
            self.assertIn(f"from {side}x{side} to 36x36 by the built-in bilinear scaler", messages)
        write_slope("dis.y4m", 73)
        result = self.run_program("adm", "ref.y4m", "dis.y4m", status=1, program=WITHOUT_FFMPEG)
        self.assertIn("cannot shrink it as far as 36x36", result.messages)


class Containers(ConformingTest, MediaTest):
    SOURCE = "-f lavfi -i testsrc2=96x64,format=rgb24,gblur=sigma=2"

    def test_scaling_equals_that_of_ffmpeg_with_the_flags_of_the_note(self) -> None:
        for layout, size in (("yuv420p", "50x34"), ("yuv420p10le", "300x200")):
            each = f"-frames:v 1 -pix_fmt {layout} -strict -1"
            ffmpeg(f"{self.SOURCE} {each} ref.y4m {each} -s {size} dis.y4m")
            metrics, messages = self.score("ref.y4m", "dis.y4m")
            self.assertEqual(messages, f"dis.y4m is converted from {size} to 96x64 by libswscale's "
                                       "bicubic+accurate_rnd+bitexact.\n")
            ffmpeg("-i dis.y4m -vf scale=96:64:flags=bicubic+accurate_rnd+bitexact -strict -1 scaled.y4m")
            self.assertEqual(self.score("ref.y4m", "scaled.y4m"), (metrics, ""))

    def test_matrices(self) -> None:
        outputs = [f"-frames:v 1 -vf scale=out_color_matrix={matrix}:flags=accurate_rnd -pix_fmt yuv420p "
                   f"-colorspace {tag} -c:v ffv1 {name}.mkv"
                   for matrix, tag, name in (("bt709", "bt709", "709"), ("bt601", "bt470bg", "601"),
                                             ("bt2020", "bt2020nc", "2020"), ("bt709", "unknown", "untagged"),
                                             ("bt709", "ictcp", "ictcp"))]
        ffmpeg(f"{self.SOURCE} -frames:v 1 -pix_fmt rgb24 rgb.png {' '.join(outputs)}")
        self.assert_brought_back("709.mkv 601.mkv", "from the matrix BT.601 to BT.709", 48)
        self.assert_brought_back("601.mkv 2020.mkv", "from the matrix BT.2020 to BT.601", 48)
        self.assert_brought_back("2020.mkv rgb.png", "from RGB to BT.2020 luma", 55)
        self.assert_brought_back("rgb.png 709.mkv", "from RGB to BT.709 luma", 55)
        self.assertLess(self.score("709.mkv", "601.mkv", "--ignore-tags")[0]["psnr_y"], 30)
        alike, _ = self.score("ictcp.mkv", "ictcp.mkv")
        self.assertEqual(self.score("untagged.mkv", "709.mkv"),
                         (alike, "untagged.mkv states no matrix, and is taken to have that of 709.mkv.\n"))
        self.assertIn("matrix 14", self.run_program("adm", "709.mkv", "ictcp.mkv", status=1).messages)

    def test_what_cannot_be_brought_back_is_warned_of(self) -> None:
        each = "-frames:v 1 -pix_fmt yuv420p -c:v ffv1"
        ffmpeg(f"{self.SOURCE} {each} -color_trc smpte2084 ref.mkv {each} -color_trc bt709 -vf crop=96:40 dis.mkv "
               f"{each} -vf scale=48:64 squeezed.mkv")
        messages = self.score("ref.mkv", "dis.mkv")[1]
        self.assertIn("warning: dis.mkv has the shape 2.40:1 and ref.mkv has 1.50:1", messages)
        self.assertIn("warning: dis.mkv is SDR and ref.mkv is PQ", messages)
        self.assertNotIn("warning", self.score("ref.mkv", "squeezed.mkv")[1])
