"""build-aux/check_layers.py, on trees of two files."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

CHECK = Path(__file__).resolve().parents[2] / "build-aux/check_layers.py"

# The including file, the #include's operand, and the file that it means.
ALLOWED = [
    ("kernels/common/a.h", "<motioninterp/b.h>", "include/motioninterp/b.h"),
    ("kernels/adm/a.cu", '"kernels/warp/b.h"', "kernels/warp/b.h"),
    ("src/base/a.c", '"kernels/common/b.h"', "kernels/common/b.h"),
    ("src/core/a.c", '"cuda/b.h"', "src/cuda/b.h"),
    ("src/adm/a.c", '"motion/x86/b.h"', "src/motion/x86/b.h"),
    ("src/adm/a.c", '"adm/x86/b.h"', "src/adm/x86/b.h"),
    ("src/interpolate/a.c", '"warp/b.h"', "src/warp/b.h"),
    ("src/denoise/x86/a.c", '"kernels/denoise/b.h"', "kernels/denoise/b.h"),
    ("src/filter/a.c", '"denoise/b.h"', "src/denoise/b.h"),
    ("tools/cli/io/ffmpeg/a.c", '"image/b.h"', "tools/cli/image/b.h"),
    ("tools/cli/main.c", '"commands/b.h"', "tools/cli/commands/b.h"),
    ("tools/examples/a.c", "<motioninterp/b.h>", "include/motioninterp/b.h"),
    ("tools/training/lab/a.c", '"interpolate/b.h"', "src/interpolate/b.h"),
    ("src/cuda/a.c", "<stdio.h>", "tests/stdio.h"),
]
# The same, and words of the objection.
REFUSED = [
    ("include/motioninterp/a.h", '"base/b.h"', "src/base/b.h", "src/base is below include/motioninterp"),
    ("kernels/frame/a.h", '"kernels/motion/b.h"', "kernels/motion/b.h", "kernels/motion is below kernels/frame"),
    ("kernels/warp/a.h", '"kernels/adm/b.h"', "kernels/adm/b.h", "knows no job"),
    ("kernels/adm/a.h", '"kernels/search/b.h"', "kernels/search/b.h", "jobs do not include each other"),
    ("kernels/adm/a.h", '"adm/b.h"', "src/adm/b.h", "src/adm is below kernels/adm"),
    ("kernels/common/a.cuh", '"tests/emulator/b.hpp"', "tests/emulator/b.hpp", "in no layer"),
    ("src/cuda/a.c", '"core/b.h"', "src/core/b.h", "src/core is below src/cuda"),
    ("src/cuda/a.c", "<core/b.h>", "src/core/b.h", "src/core is below src/cuda"),
    ("src/cuda/a.c", '"../core/b.h"', "src/core/b.h", "src/core is below src/cuda"),
    ("src/motion/x86/a.c", '"kernels/interpolate/b.h"', "kernels/interpolate/b.h", "knows no job"),
    ("src/adm/a.c", '"search/b.h"', "src/search/b.h", "jobs do not include each other"),
    ("src/adm/a.c", '"kernels/search/b.h"', "kernels/search/b.h", "jobs do not include each other"),
    ("src/adm/a.c", '"tools/cli/io/b.h"', "tools/cli/io/b.h", "tools/cli/io is below src/adm"),
    ("src/adm/a.c", '"filter/b.h"', "src/filter/b.h", "src/filter is below src/adm"),
    ("src/adm/a.c", '"io/b.h"', "tools/cli/io/b.h", "cannot find io/b.h"),
    ("tools/cli/io/a.c", '"pipeline/b.h"', "tools/cli/pipeline/b.h", "tools/cli/pipeline is below tools/cli/io"),
    ("tools/cli/main.c", '"base/b.h"', "src/base/b.h", "public API only"),
    ("tools/training/a.c", '"../cli/io/b.h"', "tools/cli/io/b.h", "public API only"),
    ("tools/examples/a.c", '"../cli/io/b.h"', "tools/cli/io/b.h", "public API only"),
]


def check(files):
    with tempfile.TemporaryDirectory() as root:
        for name, text in files.items():
            Path(root, name).parent.mkdir(parents=True, exist_ok=True)
            Path(root, name).write_text(text)
        return subprocess.run([sys.executable, CHECK, root], capture_output=True, text=True, check=False)


class Layers(unittest.TestCase):
    def test_a_folder_may_stand_on_those_above_it(self):
        for file, operand, header in ALLOWED:
            with self.subTest(file=file, operand=operand):
                result = check({file: f"#include {operand}\n", header: ""})
                self.assertEqual((result.returncode, result.stderr), (0, ""))

    def test_any_other_include_is_named_with_its_line_and_the_rule(self):
        for file, operand, header, words in REFUSED:
            with self.subTest(file=file, operand=operand):
                result = check({file: f"#if 1\n#  include {operand}\n#endif\n", header: ""})
                self.assertEqual(result.returncode, 1)
                self.assertRegex(result.stderr, f"^{file}:2: .*{words}")

    def test_a_file_outside_the_layers_is_refused(self):
        for file in "src/a.c", "tools/cli/a.c", "tools/cli/other/a.c":
            with self.subTest(file=file):
                result = check({file: ""})
                self.assertEqual(result.returncode, 1)
                self.assertIn(f"{file}: is in no layer", result.stderr)

    def test_a_tree_without_sources_does_not_pass(self):
        self.assertEqual(check({}).returncode, 1)
