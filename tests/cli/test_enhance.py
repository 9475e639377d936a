"""`enhance`: its values as people type them, and the tags of what it converts."""

from pathlib import Path

from media import MediaTest, ffmpeg, frames_of, probe
from scenes import LUMA, clip_of, interlaced, pan
from support import ProgramTest, Y4m

FRAMES = pan([0, 4])
RED_601, RED_709 = bytes([81, 90, 240]), bytes([63, 102, 240])


class Enhance(ProgramTest):
    def pixel(self, source: bytes, *options: str) -> list[int]:
        return list(self.piped("enhance", Y4m(["W1", "H1", "F25:1", "C444"], [source]), *options)[0].frames[0])

    def test_neutral_settings_return_the_input(self) -> None:
        neutral = "--brightness 0 --contrast 1 --saturation 100% --hue 0 --gamma 1 --sharpen 0"
        for clip in clip_of(FRAMES), clip_of(FRAMES, interlace="t"):
            self.assertEqual(self.piped("enhance", clip, *neutral.split())[0], clip)

    def test_each_control_follows_its_formula(self) -> None:
        for line, expected in [
            ("--brightness -0.1", [49, 108, 168]), ("--contrast 0.5", [98, 108, 168]), ("--gamma 2", [126, 108, 168]),
            ("--saturation 0", [71, 128, 128]), ("--hue 180", [71, 148, 88]), ("--output-range full", [64, 105, 174]),
            ("--input-range full --output-range limited", [77, 110, 163]),
        ]:
            with self.subTest(line):
                self.assertEqual(self.pixel(bytes([71, 108, 168]), *line.split()), expected)

    def test_the_controls_that_need_a_picture(self) -> None:
        for options in ("--sharpen", "2"), ("--auto-contrast",):
            made = self.piped("enhance", clip_of(FRAMES), *options)[0].frames[0]
            self.assertNotEqual(made[:LUMA], FRAMES[0][:LUMA])

    def test_values_as_people_type_them(self) -> None:
        for option, clean, spellings in [
            ("--brightness", "-0.125", ["-0,125", "-12,5 %", "\u22120.125", "-.125"]),
            ("--contrast", "1.5", ["1,5", "150%"]), ("--hue", "30", ["+30", "30\u00b0", "30 deg"]),
        ]:
            expected = self.pixel(RED_601, option, clean)
            self.assertNotEqual(expected, list(RED_601))
            for spelling in spellings:
                self.assertEqual(self.pixel(RED_601, option, spelling), expected, spelling)

    def test_doubtful_values_name_the_cause(self) -> None:
        Path("in.ppm").write_bytes(b"P6 1 1 255 abc")
        for line, words in [
            ("--contrast +20%", "may mean a change"), ("--saturation -20%", "may mean a change"),
            ("--brightness 20", "-100% to 100%"), ("--gamma 0", "from 0.1 to 10"), ("--gamma 1,200", "thousands"),
            ("--hue 10%", "from -360 to 360"), ("--sharpen nan", "from 0 to 5"), ("--range full", "--output-range"),
            ("--output-matrix bt709", "RGB, which has no matrix"), ("--output-range limited", "only in the full range"),
            ("--output-range full --compare", "share one range"),
        ]:
            with self.subTest(line):
                self.assertIn(words, self.command("enhance", "in.ppm", "out.ppm", *line.split(), status=2).messages)
        self.assert_files("in.ppm")

    def test_white_of_an_odd_maximum_stays_white(self) -> None:
        result = self.command("enhance", "-", "-", "--gamma", "2", stdin=b"P2 2 1 300 75 300 ")
        self.assertEqual(result.out, b"P5\n2 1\n511\n\x01\x00\x01\xff")

    def test_sharpening_keeps_the_fields_apart(self) -> None:
        frames = interlaced([FRAMES[0], bytes([128]) * len(FRAMES[0])])
        other = interlaced([FRAMES[0], FRAMES[1]])
        made = [self.piped("enhance", clip_of(each, interlace="t"), "--sharpen", "3")[0] for each in (frames, other)]
        self.assertEqual(interlaced([made[1].frames[0], frames[0]]), made[0].frames)


class Tags(MediaTest):
    def test_the_output_states_what_it_was_converted_to(self) -> None:
        Path("red.yuv").write_bytes(b"".join(bytes([value]) * 256 for value in RED_601))
        ffmpeg("-s 16x16 -pix_fmt yuv444p -i red.yuv -colorspace smpte170m -color_range tv -c:v ffv1 in.mkv")
        for line, pixel, tags in [
            ("--output-matrix bt709", RED_709, ("bt709", "tv")),
            ("--input-matrix bt709 --input-range full", RED_601, ("bt709", "pc")),
            ("--output-range full", bytes([76, 85, 255]), ("smpte170m", "pc")),
        ]:
            with self.subTest(line):
                self.command("enhance", "in.mkv", "out.mkv", "-y", "--encoder", "ffv1", *line.split())
                stream = probe("out.mkv")["streams"][0]
                self.assertEqual((stream["color_space"], stream["color_range"]), tags)
                for made, true in zip(frames_of("out.mkv")[0][::256], pixel, strict=True):
                    self.assertAlmostEqual(made, true, delta=1)
