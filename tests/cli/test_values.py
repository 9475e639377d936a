"""Values as people type them, their limits, and names that are hard to print."""

import json
from pathlib import Path

from media import TWICE, MediaTest, probe
from support import BLEND, ProgramTest, noise_clip


class Spellings(ProgramTest):
    def made(self, *options: str) -> bytes:
        return self.interpolate("-", "-", *BLEND, *options, stdin=noise_clip(4).encode()).out

    def test_each_means_what_its_plain_form_means(self) -> None:
        for option, plain, spellings in [
            ("--factor", "2", ["2x", "2X", "x2", "2\u00d7", " 2 x ", "2.0", "4/2"]),
            ("--factor", "0.5", [".5", "0,5", ",5", "0,500", "1/2x"]),
            ("--slow", "2.5", ["2,5x"]),
            ("--fps", "60", ["60fps", "60 FPS", "60p"]),
            ("--fps", "59.94", ["59,94"]),
        ]:
            expected = self.made(option, plain)
            for typed in spellings:
                self.assertEqual(self.made(option, typed), expected, typed)
        self.assertEqual(self.made("--fps", "50", "--preset", "FAST", "--output-format", "Y4M"),
                         self.made("--fps", "50", "--preset", "fast"))

    def test_a_factor_is_never_taken_for_an_ntsc_rate(self) -> None:
        self.assertIn(b" F2997:4 ", self.made("--factor", "29.97"))

    def test_sizes_and_layouts(self) -> None:
        for size in ("3X2", "3 x 2", "3*2", "3\u00d72"):
            result = self.interpolate("-", "-", "--size", size, "--pixel-format", "GRAY", "--output-format", ".pgm",
                                      "--factor", "1", stdin=b"abcdef")
            self.assertEqual(result.out, b"P5\n3 2\n255\nabcdef")

    def test_what_has_no_single_meaning_is_refused(self) -> None:
        for typed, words in [("1,000", "thousands"), ("2,500x", "thousands"), ("2y", "above 0"), ("x", "above 0"),
                             ("pal", "above 0"), ("0x", "above 0"), ("1/0", "above 0"), ("1e3", "above 0")]:
            self.assertIn(words, self.interpolate("a", "b", "--factor", typed, status=2).messages)

    def test_decimal_comma_in_other_numbers(self) -> None:
        self.run_program("bench", "--list", "--backend", "cpu", "--seconds", "0,5")
        self.assertIn("thousands", self.run_program("bench", "--seconds", "1,000", status=2).messages)


class ContainerNames(MediaTest):
    def test_an_extension_names_its_format(self) -> None:
        for typed, found in [("mkv", "matroska"), ("MKV", "matroska"), (".mp4", "mp4"), ("ts", "mpegts"),
                             ("Matroska", "matroska")]:
            self.interpolate("-", "out", "-y", *TWICE, "--output-format", typed, "--encoder", "MPEG4",
                             stdin=noise_clip().encode())
            self.assertIn(found, probe("out")["format"]["format_name"])


class Limits(ProgramTest):
    def test_rates_and_factors_beyond_the_limit(self) -> None:
        for rate, options, words in [
            ("25:1", "--fps 100001", "rate is 100000"),
            ("25:1", "--set fps=1000000000", "rate is 100000"),
            ("25:1", "--factor 10001", "factor is 10000"),
            ("25:1", "--slow 10001", "factor is 10000"),
            ("25:1", "--factor 4001", "rate is 100000"),
            ("1:100000", "--fps 60", "factor is 10000"),
            ("25:1", "--fps 60 --input-rate 0.001", "factor is 10000"),
        ]:
            data = noise_clip().encode().replace(b"F25:1", f"F{rate}".encode())
            self.assertIn(words, self.interpolate("-", "out.y4m", *options.split(), stdin=data, status=2).messages)
        self.assert_files()

    def test_the_limits_themselves_work(self) -> None:
        for options in (("--fps", "100000"), ("--slow", "10000")):
            self.assertEqual(len(self.convert(noise_clip().encode(), *options, "--range", "0:3").frames), 3)


class ControlCharacters(ProgramTest):
    NAME = "\u00e9\x1b[2J\n\x07\u009b\x7f.y4m"
    SHOWN = "\u00e9\\x1b[2J\\x0a\\x07\\x9b\\x7f.y4m"

    def test_messages_spell_them_out(self) -> None:
        self.assertIn(self.SHOWN, self.interpolate(self.NAME, "-", *TWICE, status=1).messages)
        Path(self.NAME).write_bytes(noise_clip().encode()[:-1])
        self.assertIn(self.SHOWN, self.interpolate(self.NAME, "-", *TWICE, status=1).messages)
        tagged = self.interpolate("-", "-", *TWICE, stdin=b"YUV4MPEG2 W2 H2 C\x1b]0;x\x07\n", status=1)
        self.assertIn("C\\x1b]0;x\\x07", tagged.messages)

    def test_results_spell_them_out(self) -> None:
        Path(self.NAME).write_bytes(noise_clip(2).encode())
        bench = ("bench", self.NAME, "--backend", "cpu", "--filter", "demosaic/bilinea[r]", "--runs", "1")
        self.assertIn(self.SHOWN, self.run_program(*bench[:5], "none", status=2).out.decode())
        report = self.run_program(*bench, "--seconds", "0.001", "--json").out.decode()
        self.assertEqual(json.loads(report)["source"], self.NAME)
        self.assertNotRegex(report, "[\x1b\x07\x7f\x9b]")
