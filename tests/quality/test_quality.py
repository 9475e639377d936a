"""tools/quality, on generated clips. It needs NumPy and ffmpeg, and the environment gives MOTIONINTERP."""

import contextlib
import io
import json
import math
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from unittest import mock

import numpy as np

TOOLS = Path(__file__).resolve().parents[2] / "tools/quality"
sys.path.insert(0, str(TOOLS))

import make_clips  # noqa: E402
import measures  # noqa: E402
import tables  # noqa: E402
import temporal  # noqa: E402
import video  # noqa: E402

PROGRAM = os.environ["MOTIONINTERP"]
REPEAT = f"{shlex.quote(PROGRAM)} interpolate {{in}} {{out}} --fps {{fps}} --quiet --set mi_mode=dup"
BLEND = tables.motioninterp(PROGRAM, "mi_mode=blend:scd=none")
FOLLOW = tables.motioninterp(PROGRAM, "preset=fast")


def tool(name, *arguments):
    return subprocess.run([sys.executable, "-B", TOOLS / name, *arguments], capture_output=True, text=True, check=False)


def flat(luma, u=128, v=128, width=33, height=17):
    chroma_shape = (height + 1) // 2, (width + 1) // 2
    chroma = np.stack([np.full(chroma_shape, level, np.uint8) for level in (u, v)])
    return video.Frame(np.full((height, width), luma, np.uint8), chroma)


def decibels(squared_error):
    return 10 * math.log10(255**2 / squared_error)


class Measures(unittest.TestCase):
    def test_psnr_spans_the_whole_range_and_has_a_limit(self):
        self.assertEqual(measures.LUMA.compare(flat(0), flat(255)), 0)
        self.assertAlmostEqual(measures.LUMA.compare(flat(10), flat(11)), 48.1308, 4)
        self.assertEqual(measures.LUMA.compare(flat(10), flat(10)), 60)
        almost = flat(10)
        almost.luma[0, 0] = 11
        self.assertEqual(measures.LUMA.compare(flat(10), almost), 60)

    def test_chroma_pools_both_planes(self):
        self.assertAlmostEqual(measures.CHROMA.compare(flat(0), flat(9, u=132)), decibels(16 / 2))

    def test_ssim_equals_its_definition_window_by_window(self):
        random = np.random.default_rng(1)
        x = random.integers(0, 256, (19, 26), np.uint8)
        y = x // 2 + random.integers(0, 60, x.shape, np.uint8)
        each = []
        for top in 0, 4, 8:
            for left in 0, 4, 8, 12, 16:
                a, b = (plane[top : top + 8, left : left + 8].astype(float) for plane in (x, y))
                covariance = ((a - a.mean()) * (b - b.mean())).mean()
                above = (2 * a.mean() * b.mean() + 6.5025) * (2 * covariance + 58.5225)
                each.append(above / (a.mean() ** 2 + b.mean() ** 2 + 6.5025) / (a.var() + b.var() + 58.5225))
        self.assertAlmostEqual(measures.ssim(x, y), np.mean(each), 12)

    def test_the_distance_names_the_packages_that_it_lacks(self):
        with mock.patch.dict(sys.modules, torch=None), self.assertRaisesRegex(video.QualityError, "needs torch"):
            measures.distance_measure()


class Temporal(unittest.TestCase):
    def test_the_generated_scene_moves_right_and_down(self):
        moved = np.roll(temporal.noise(1, 2), (2, 3), axis=(0, 1))
        np.testing.assert_allclose(temporal.noise(1, 2, (3, 2)), moved, atol=1e-9)

    def test_a_repeat_keeps_all_grain_and_a_blend_that_of_a_mean_of_two(self):
        for pan, blur in ((0, 0), 0), ((9.6, 4.3), 0.8):
            with self.subTest(pan=pan):
                self.assertAlmostEqual(temporal.kept_grain(REPEAT, pan, 4, blur), 100, delta=1)
                self.assertAlmostEqual(temporal.kept_grain(BLEND, pan, 4, blur), 100 / math.sqrt(2), delta=1.5)

    def test_flicker_counts_a_jump_but_not_a_turn_at_a_source_frame(self):
        frames = [flat(luma) for luma in (50, 66, 50)]
        self.assertAlmostEqual(temporal.flicker(frames, BLEND), 0)
        # The five fourth differences of a step in the middle of a pair are 1, -3, 3, -1 and 0 times its height.
        self.assertAlmostEqual(temporal.flicker(frames, REPEAT), 16 * math.sqrt(20 / 5))

    def test_steady_motion_hardly_counts_as_flicker(self):
        pan = [temporal.grey_frame(30 * temporal.noise(1, 2, (6 * n, 0))) for n in range(4)]
        self.assertLess(temporal.flicker(pan, FOLLOW), temporal.flicker(pan, REPEAT) / 20)


class Recipes(unittest.TestCase):
    def test_each_clip_has_a_set_a_credit_and_a_source_of_its_own(self):
        recipes, readme = make_clips.recipes(), (TOOLS / "README.md").read_text().splitlines()
        self.assertEqual({recipe["set"] for recipe in recipes}, set(tables.SETS[:-1]))
        self.assertEqual(len({recipe["clip"] for recipe in recipes}), len(recipes))
        self.assertEqual(len({(recipe["repository"], recipe["path"]) for recipe in recipes}), len(recipes))
        for recipe in recipes:
            self.assertTrue(any(f"`{recipe['clip']}`" in row and recipe["repository"] in row for row in readme), recipe)


class Scripts(unittest.TestCase):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp(suffix=" it's {in}"))
        self.addCleanup(shutil.rmtree, self.folder)

    def table(self, *arguments):
        result = tool(*arguments)
        self.assertEqual(result.returncode, 0, result.stderr)
        rows = [line[2:-2].split(" | ") for line in result.stdout.rstrip().splitlines()[2:]]
        return {title: [float(cell) for cell in cells] for title, *cells in rows}

    def assert_refused(self, words, *arguments):
        result = tool(*arguments)
        self.assertNotEqual(result.returncode, 0)
        self.assertIn(words, result.stderr)
        self.assertNotIn("Traceback", result.stderr)

    def write_pan(self, name):
        pan = "testsrc2=size=192x128,trim=end_frame=1,loop=8:1,crop=96:64:4*n:2*n"
        video.ffmpeg("-f", "lavfi", "-i", pan, "-fps_mode", "passthrough", self.folder / name)

    def test_only_dropped_frames_between_kept_ones_count(self):
        video.write(self.folder / "a.y4m", [flat(luma) for luma in (50, 51, 54, 50, 52, 58, 50, 200)], 25)
        video.write(self.folder / "b.Y4M", [flat(50)] * 4, 25)
        (self.folder / "notes.txt").touch()
        rows = self.table("score.py", self.folder, REPEAT, "--factor", "3")
        expected = np.mean([decibels(error**2) for error in (1, 4, 2, 8)])
        self.assertEqual(list(rows), ["`a`", "`b`", "Mean"])
        self.assertAlmostEqual(rows["`a`"][0], expected, 2)
        self.assertEqual(rows["`b`"], [60, 1, 60])
        self.assertAlmostEqual(rows["Mean"][0], (expected + 60) / 2, 2)

    def test_the_tables_agree_with_the_programs_own_evaluation(self):
        self.write_pan("pan.y4m")

        def evaluate(factor):
            report = video.run([PROGRAM, "evaluate", self.folder / "pan.y4m", "--json", "--factor", str(factor)])
            return [method["psnr"] for method in json.loads(report)["results"].values()]

        ffmpeg, *ours = self.table("tables.py", self.folder, "presets", "--program", PROGRAM)["`pan`"]
        np.testing.assert_allclose(ours, evaluate(2), atol=0.011)
        self.assertGreater(ffmpeg, ours[0] + 3)
        factors = self.table("tables.py", self.folder, "factors", "--program", PROGRAM)
        np.testing.assert_allclose(factors["2 of 3 (other)"], evaluate(3), atol=0.011)
        np.testing.assert_allclose(factors["3 of 4 (other)"], evaluate(4), atol=0.011)

    def test_sets_are_reported_apart_with_both_measures(self):
        (self.folder / "more").mkdir()
        for name, error in ("more/bear", 8), ("bmx", 1), ("more/walk", 3), ("kitten", 4):
            video.write(self.folder / f"{name}.y4m", [flat(50), *[flat(50 + error)] * 2, flat(50), flat(50)], 25)
        gap = measures.Measure("Gap", 1, lambda truth, rebuilt: truth.luma.mean() - rebuilt.luma.mean())
        request = tables.Request([self.folder, self.folder / "more"], PROGRAM, [measures.LUMA, gap])
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            tables.factors_table(request)
        rows = [line[2:-2].split(" | ") for line in printed.getvalue().splitlines()[2::2]]
        expected = [
            ["2 of 3 (tuned)", *[f"{(decibels(1) + decibels(9)) / 2:.2f} / 2.0"] * 4],
            ["2 of 3 (development)", *[f"{decibels(16):.2f} / 4.0"] * 4],
            ["2 of 3 (untuned)", *[f"{decibels(64):.2f} / 8.0"] * 4],
        ]
        self.assertEqual(rows, expected)

    def test_the_table_of_flicker_has_each_clip_and_their_mean(self):
        self.write_pan("pan.y4m")
        video.write(self.folder / "still.y4m", [flat(50)] * 3, 25)
        rows = self.table("tables.py", self.folder, "flicker", "--program", PROGRAM)
        self.assertEqual(rows["`still`"], [0] * 4)
        self.assertGreater(min(rows["`pan`"]), 0)
        np.testing.assert_allclose(rows["Mean"], np.divide(rows["`pan`"], 2), atol=0.011)

    def test_the_table_of_options_has_the_rows_of_the_docs(self):
        self.write_pan("pan.y4m")
        scores = (TOOLS.parents[1] / "docs/minterpolate.md").read_text().split("## Scores")[1]
        documented = [line.split(" | ")[0][2:] for line in scores.splitlines() if line.startswith("| `")]
        self.assertEqual(list(self.table("tables.py", self.folder, "options", "--program", PROGRAM)), documented)

    def test_what_cannot_be_scored_is_refused_with_its_cause(self):
        self.assert_refused("not a folder with clips", "score.py", self.folder, REPEAT)
        video.write(self.folder / "a.y4m", [flat(50)] * 5, 25)
        self.assert_refused("must be 2 or more", "score.py", self.folder, REPEAT, "--factor", "1")
        self.assert_refused("has 5 frames, and factor 5 needs 6", "score.py", self.folder, REPEAT, "--factor", "5")
        self.assert_refused("exit status 3", "score.py", self.folder, "exit 3")
        self.assert_refused("wrote nothing", "score.py", self.folder, "true")
        self.assert_refused("made 3 frames, and 4 are needed", "score.py", self.folder, "cp {in} {out}")
        self.assert_refused("changed the picture's size", "score.py", self.folder, "ffmpeg -i {in} -r 20 -s 8x8 {out}")
        self.assert_refused("needs a clip named dog_720", "tables.py", self.folder, "4k")
        self.assert_refused("needs a folder of clips", "tables.py", "presets")
        video.write(self.folder / "a.y4m", [flat(50)], 25)
        self.assert_refused("two frames or more", "tables.py", self.folder, "flicker")

    def test_a_clip_is_cut_from_its_source_and_missing_sources_are_named(self):
        source = self.folder / "sczhou/ProPainter/inputs/object_removal/tennis"
        source.mkdir(parents=True)
        video.write(self.folder / "ramp.y4m", [flat(20 + 6 * n, width=32, height=16) for n in range(30)], 25)
        video.ffmpeg("-i", self.folder / "ramp.y4m", "-start_number", "0", source / "%05d.png")
        result = tool("make_clips.py", self.folder, self.folder / "clips")
        self.assertEqual((result.returncode, result.stderr.count(" needs ")), (1, len(make_clips.recipes()) - 1))
        frames = video.read(self.folder / "clips/tennis.mp4")
        np.testing.assert_allclose([frame.luma.mean() for frame in frames], 20 + 6 * np.arange(10, 27), atol=2)
