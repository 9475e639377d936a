"""The true flow of tools/quality/flow_scenes.py."""

import dataclasses
import sys
import unittest
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "tools/quality"))

import flow_scenes
from flow_scenes import KINDS, Stage


class Truth(unittest.TestCase):
    def test_it_leads_each_pixel_to_its_likeness(self):
        y, x = np.mgrid[:400, :400]
        photograph = (128 + 50 * np.sin(x / 2) + 50 * np.cos(y / 3)).astype(np.uint8)
        for name in "large pan", "zoom", "waves", "layers":
            stage = Stage([1], 128, 96, [photograph])
            pair = flow_scenes.pair(dataclasses.replace(KINDS[name], noise=0), stage)
            right, beside = (
                np.median(np.abs(flow_scenes.sample(pair.later, stage.places + pair.truth + miss) - pair.earlier))
                for miss in (0, 0.25)
            )
            with self.subTest(name):
                self.assertLess(right, 0.6)
                self.assertGreater(beside, 3)
