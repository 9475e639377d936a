"""add-to-ffmpeg, on a copy of the files that it looks at."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

SCRIPT = Path(os.environ["SOURCE"]) / "tools/bindings/ffmpeg/add-to-ffmpeg"
FILES = "configure", "libavfilter/Makefile", "libavfilter/allfilters.c", "libavfilter/version_major.h"


class Script(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="a tree=")
        self.addCleanup(folder.cleanup)
        self.tree = Path(folder.name)
        (self.tree / "libavfilter").mkdir()
        for name in FILES:
            lines = (Path(os.environ["FFMPEG_BUILD"]) / name).read_text().splitlines(keepends=True)
            (self.tree / name).write_text("".join(line for line in lines if "libmotioninterp" not in line))

    def add(self):
        return subprocess.run([SCRIPT, self.tree], capture_output=True, text=True, check=False)

    def state(self):
        return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in self.tree.rglob("*") if path.is_file()}

    def assert_refused(self, cause):
        before = self.state()
        done = self.add()
        self.assertEqual(done.returncode, 1)
        self.assertIn(cause, done.stderr)
        self.assertEqual(self.state(), before)

    def test_a_second_run_changes_nothing(self):
        self.assertEqual(self.add().returncode, 0)
        once = self.state()
        self.assertEqual(self.add().returncode, 0)
        self.assertEqual(self.state(), once)

    def test_an_older_copy_is_brought_up_to_date(self):
        self.add()
        makefile, source = self.tree / "libavfilter/Makefile", self.tree / "libavfilter/vf_libmotioninterp.c"
        current = makefile.read_text(), source.read_text()
        makefile.write_text(current[0].replace("motioninterp_job.o", "motioninterp_old.o"))
        source.write_text("old")
        self.add()
        self.assertEqual((makefile.read_text(), source.read_text()), current)

    def test_an_ffmpeg_before_5_1_is_refused(self):
        (self.tree / "libavfilter/version_major.h").unlink()
        self.assert_refused("is not the source of FFmpeg 5.1 or later")

    def test_a_tree_that_is_laid_out_otherwise_is_refused(self):
        (self.tree / "libavfilter/Makefile").write_text("OBJS = all.o\n")
        self.assert_refused("libavfilter/Makefile should have one line that matches")
