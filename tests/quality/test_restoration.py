"""tools/quality/restoration.py, on generated clips."""

import sys
import tempfile
import unittest
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).resolve().parent))

from test_quality import PROGRAM, decibels, flat, temporal, tool, video

import spoiling


def level(frame, row):
    return int(frame.luma[row, 0]), int(frame.chroma[1, row, 0])


class Damages(unittest.TestCase):
    def noise_in(self, spoiler, luma):
        frame = video.Frame(luma, np.full((2, 128, 128), 128, np.uint8))
        spoiled = spoiler.spoil([frame])[0]
        self.assertAlmostEqual(spoiled.chroma.std(), 6, delta=0.15)
        return spoiled.luma - luma.astype(float)

    def test_noise_has_its_level_and_a_camera_has_more_in_the_dark(self):
        luma = np.repeat(np.array([35, 215], np.uint8), 128)[:, None].repeat(256, 1)
        for spoiler, ratio, correlation in (
            (spoiling.noise(6), 1, 0),
            (spoiling.noise(6, camera=True), 300 / 120, 8 / 18),
        ):
            noise = self.noise_in(spoiler, luma)
            self.assertAlmostEqual(noise.std(), 6, delta=0.15)
            self.assertAlmostEqual(noise[:128].var() / noise[128:].var(), ratio, delta=0.15)
            for neighbours in noise[1:] * noise[:-1], noise[:, 1:] * noise[:, :-1]:
                self.assertAlmostEqual(neighbours.mean() / noise.var(), correlation, delta=0.02)

    def test_fields_come_from_the_right_frames(self):
        frames = [flat(n, v=n, height=16) for n in range(4)]
        for spoiler, sources in [
            (spoiling.INTERLACING, [(0, 1), (2, 3)]),
            (spoiling.TELECINE, [(0, 0), (1, 1), (1, 2), (2, 3), (3, 3)]),
        ]:
            found = [(level(frame, 2), level(frame, 3)) for frame in spoiler.spoil(frames)]
            self.assertEqual(found, [((top, top), (bottom, bottom)) for top, bottom in sources])


class Script(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        scene = [temporal.grey_frame(30 * temporal.noise(0, 2, (3 * n, n))) for n in range(13)]
        video.write(self.folder / "pan.y4m", [video.Frame(f.luma[:48, :64], f.chroma[:, :24, :32]) for f in scene], 25)

    def means(self, *arguments):
        result = tool("restoration.py", self.folder, *arguments, "--program", PROGRAM)
        self.assertEqual(result.returncode, 0, result.stderr)
        rows = [line.split("|") for line in result.stdout.splitlines() if line.startswith("| Mean |")]
        return [[float(cell) for cell in row[2:-1]] for row in rows]

    def test_a_copy_scores_the_noise_itself(self):
        for [found], sigma in zip(self.means("denoise", "--command", "cp {in} {out}"), (5, 10, 20, 10), strict=True):
            self.assertAlmostEqual(found, decibels(sigma**2), delta=0.1)

    def test_the_program_restores_fields_and_film(self):
        [[_, *presets]] = self.means("deinterlace")
        self.assertGreater(min(presets), 40)
        self.assertEqual(self.means("telecine", "--only", "pan"), [[60, 60, 60]])

    def test_what_cannot_be_scored_is_refused_with_its_cause(self):
        video.write(self.folder / "odd.y4m", [flat(0, height=18)] * 2, 25)
        for words, *arguments in [
            ("6 frames instead of 12", "deinterlace", "--only", "pan", "--command", "cp {in} {out}"),
            ("multiple of 4", "deinterlace", "--only", "odd"),
            ("too few frames", "telecine", "--only", "odd"),
            ("no clip named walk", "denoise", "--only", "pan, walk"),
        ]:
            result = tool("restoration.py", self.folder, *arguments)
            self.assertEqual(result.returncode, 1)
            self.assertIn(words, result.stderr)
