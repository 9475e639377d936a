#!/usr/bin/env python3
"""record.py, on a copy of the headers and the record. The environment gives CC."""

import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
END_OF_GRID = "} MotioninterpSearchGrid;"


class Recording(unittest.TestCase):
    def setUp(self):
        self.root = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.root)
        for folder in "include", "tests/abi":
            shutil.copytree(ROOT / folder, self.root / folder)
        self.record = self.root / "tests/abi/released.txt"
        self.edit("version.h", "#define MOTIONINTERP_VERSION_MINOR ", "#define MOTIONINTERP_VERSION_MINOR 99")

    def edit(self, name, old, new):
        path = next(self.root.rglob(name))
        self.assertIn(old, path.read_text())
        path.write_text(path.read_text().replace(old, new))

    def run_tool(self, *arguments):
        command = [sys.executable, self.root / "tests/abi/record.py", *arguments]
        return subprocess.run(command, capture_output=True, text=True, check=False)

    def appended(self, *arguments):
        before = self.record.read_text()
        self.assertEqual(self.run_tool(*arguments).returncode, 0)
        self.assertTrue(self.record.read_text().startswith(before))
        return self.record.read_text().removeprefix(before).splitlines()

    def assert_refused(self, words):
        before = self.record.read_text()
        result = self.run_tool()
        self.assertEqual(result.returncode, 1)
        self.assertIn(words, result.stderr)
        self.assertEqual(self.record.read_text(), before)

    def test_each_kind_of_addition_is_appended_once(self):
        additions = """
typedef enum MotioninterpNewKind { MOTIONINTERP_NEW_KIND = 7 } MotioninterpNewKind;
typedef void *(*MotioninterpNewCallback)(size_t size);
#define MOTIONINTERP_NEW_LIMIT MOTIONINTERP_SEARCH_SLOTS
#define MOTIONINTERP_NEW_GRID(...) \\
    { .struct_size = sizeof(MotioninterpSearchGrid), __VA_ARGS__ }
MOTIONINTERP_API int motioninterp_new(const char *text);
"""
        self.edit("search.h", END_OF_GRID, f"uint32_t new_field;\n{END_OF_GRID}{additions}")
        *lines, field = self.appended()
        self.assertEqual(
            lines,
            [
                "function motioninterp_new(const char *) -> int",
                "callback MotioninterpNewCallback(size_t) -> void *",
                "macro MOTIONINTERP_NEW_LIMIT: MOTIONINTERP_SEARCH_SLOTS",
                "initialiser MOTIONINTERP_NEW_GRID: MotioninterpSearchGrid",
                "enum MOTIONINTERP_NEW_KIND: 7",
            ],
        )
        self.assertRegex(field, r"^field MotioninterpSearchGrid.new_field: uint32_t, 4 bytes at \d+$")
        self.assertEqual(self.appended(), [])

    def test_a_changed_value_is_refused(self):
        self.edit("base.h", "MOTIONINTERP_END = 2", "MOTIONINTERP_END = 3")
        self.assert_refused("enum MOTIONINTERP_END: 2")

    def test_a_dropped_initialiser_is_refused(self):
        self.edit("picture.h", "#define MOTIONINTERP_PICTURE(", "#define MOTIONINTERP_IMAGE(")
        self.assert_refused("initialiser MOTIONINTERP_PICTURE: MotioninterpPicture")

    def test_a_struct_of_fixed_size_cannot_grow(self):
        self.edit("base.h", "} MotioninterpRational;", "int32_t more[2];\n} MotioninterpRational;")
        self.assert_refused("size MotioninterpRational: 8")

    def test_padding_is_refused(self):
        self.edit("search.h", END_OF_GRID, f"uint8_t new_field;\n{END_OF_GRID}")
        self.assert_refused("padding MotioninterpSearchGrid")

    def test_a_released_line_cannot_be_edited_to_match(self):
        self.edit("base.h", "MOTIONINTERP_END = 2", "MOTIONINTERP_END = 3")
        self.edit("released.txt", "MOTIONINTERP_END: 2", "MOTIONINTERP_END: 3")
        self.assert_refused("was edited above this line")

    def test_a_sealed_release_takes_no_addition(self):
        self.assertRegex(self.appended("--release")[-1], r"^release 1\.99\d+: \w{64}$")
        self.assertEqual(self.appended("--release"), [])
        self.edit("search.h", END_OF_GRID, f"uint32_t new_field;\n{END_OF_GRID}")
        self.assert_refused("raise the minor version")


if __name__ == "__main__":
    unittest.main()
