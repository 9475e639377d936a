"""What pip has installed."""

import importlib.metadata
import sys
import unittest
from pathlib import Path

import motioninterp

SOURCES = Path(__file__).resolve().parents[3] / "tools/bindings/python/motioninterp"
FILES = {str(file) for file in importlib.metadata.files("motioninterp") if file.suffix != ".pyc"}


class Installation(unittest.TestCase):
    def test_the_version_is_that_of_the_library(self):
        self.assertEqual(importlib.metadata.version("motioninterp"), motioninterp.__version__)

    def test_it_holds_the_package_and_nothing_else(self):
        package = {f"motioninterp/{file.name}" for file in SOURCES.iterdir() if file.is_file()}
        package.add("motioninterp/libmotioninterp.so.1")
        if sys.version_info >= (3, 12):
            package |= {"vapoursynth/plugins/motioninterp.so", "motioninterp/mpv.py"}
        self.assertEqual({file for file in FILES if ".dist-info/" not in file}, package)

    def test_it_runs_on_its_own_library(self):
        lines = Path("/proc/self/maps").read_text().splitlines()
        loaded = {Path(line.split(maxsplit=5)[-1]) for line in lines if "libmotioninterp" in line}
        self.assertEqual(loaded, {Path(motioninterp.__file__).resolve().with_name("libmotioninterp.so.1")})
        self.assertTrue(motioninterp.__file__.startswith(sys.prefix))
