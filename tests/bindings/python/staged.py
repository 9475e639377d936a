"""Runs tests on the package in the checkout, with a given build of the library: staged.py LIBRARY TEST..."""

import importlib.util
import shutil
import sys
import tempfile
import unittest
from pathlib import Path

SKIPPED = 77

if not importlib.util.find_spec("numpy"):
    print(f"skipped: {sys.executable} has no NumPy")
    sys.exit(SKIPPED)

with tempfile.TemporaryDirectory() as folder:
    package = Path(folder, "motioninterp")
    shutil.copytree(Path(__file__).resolve().parents[3] / "tools/bindings/python/motioninterp", package)
    shutil.copy(sys.argv[1], package / "libmotioninterp.so.1")
    sys.path.insert(0, folder)
    unittest.main(module=None, argv=[sys.argv[0], "--verbose", *sys.argv[2:]])
