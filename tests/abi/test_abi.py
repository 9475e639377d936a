#!/usr/bin/env python3
"""The promise of version 1: what released.txt lists may be added to, and never changes.

The environment gives CC, CXX and, in a shared build, LIBRARY.
"""

import os
import re
import shlex
import subprocess
import unittest

import describe
import record

ROOT = describe.INCLUDE.parent
CC, CXX = shlex.split(os.environ["CC"]), shlex.split(os.environ["CXX"])
RECORDED = record.RECORD.read_text().splitlines()


def readelf(option: str) -> str:
    return subprocess.run(["readelf", "--wide", option, os.environ["LIBRARY"]], check=True, text=True,
                          stdout=subprocess.PIPE, env={**os.environ, "LC_ALL": "C"}).stdout


class Headers(unittest.TestCase):
    def test_they_equal_the_record(self) -> None:
        unrecorded = record.additions(RECORDED, list(describe.facts(CC)), record.header_release())
        self.assertEqual(unrecorded, [], "run tests/abi/record.py")

    def test_the_first_release_is_sealed_as_it_was(self) -> None:
        self.assertIn("release 1.0: 35685e4034d59beff02bc2f05c9b65000e4dbfef9a926e59d91bf5ab468165ab", RECORDED)

    def test_each_compiles_alone_as_c_and_cpp(self) -> None:
        for header in describe.HEADERS:
            for language in [*CC, "-xc", "-std=c11"], [*CXX, "-xc++", "-std=c++11"]:
                subprocess.run([*language, "-Wall", "-Wextra", "-Wpedantic", "-Werror", "-fsyntax-only",
                                f"-I{describe.INCLUDE}", "-"], check=True, text=True,
                               input=f"#include <motioninterp/{header.name}>\nextern int not_empty;\n")

    def test_the_readme_shows_the_compiled_example(self) -> None:
        example = (ROOT / "tools/examples/basic.c").read_text()
        self.assertIn(f"```c\n{example}```", (ROOT / "README.md").read_text())

    def test_the_search_page_shows_the_compiled_example(self) -> None:
        example = (ROOT / "tools/examples/search.c").read_text()
        self.assertIn(f"```c\n{example}```", (ROOT / "docs/search.md").read_text())


@unittest.skipUnless("LIBRARY" in os.environ, "the library is static")
class Library(unittest.TestCase):
    def test_it_exports_the_declared_functions_in_the_node_of_their_release(self) -> None:
        defined = re.findall(r"(?:GLOBAL|WEAK) +DEFAULT +\d+ (\S+)", readelf("--dyn-syms"))
        releases = record.releases(RECORDED, record.header_release())
        self.assertEqual(set(defined), {f"{name}@@MOTIONINTERP_{release}" for fact, release in releases.items()
                                        for name in re.findall(r"^function (\w+)", fact)},
                         "see src/motioninterp.map")

    def test_it_has_its_soname_and_needs_only_the_c_library(self) -> None:
        section = readelf("--dynamic")
        self.assertIn("soname: [libmotioninterp.so.1]", section)
        needed = set(re.findall(r"Shared library: \[(\w+)", section))
        self.assertLessEqual(needed, {"libc", "libm", "libdl", "libpthread", "ld", "libasan", "libubsan", "libtsan"})


if __name__ == "__main__":
    unittest.main()
