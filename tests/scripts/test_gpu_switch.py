"""A run without a GPU must not pass for a run on one. The environment gives ONE_CASE, a suite's program."""

import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

COUNT_TESTS = Path(__file__).resolve().parents[2] / "build-aux/count_tests.py"
SWITCH = "MOTIONINTERP_TEST_REQUIRE_GPU"


def run(command, switch):
    environment = {name: value for name, value in os.environ.items() if name != SWITCH}
    environment["CUDA_VISIBLE_DEVICES"] = ""
    if switch is not None:
        environment[SWITCH] = switch
    return subprocess.run(command, env=environment, capture_output=True, text=True, check=False)


def count(results, switch=None):
    with tempfile.NamedTemporaryFile("w") as log:
        for suite, result in results:
            print(json.dumps({"name": f"motioninterp:{suite} / example", "result": result}), file=log, flush=True)
        outcome = run([sys.executable, COUNT_TESTS, log.name], switch)
    return outcome.returncode, outcome.stdout.splitlines()[-1]


class Suite(unittest.TestCase):
    def test_without_the_switch_it_skips_its_cases(self):
        for switch in None, "", "0":
            result = run([os.environ["ONE_CASE"], "gpu"], switch)
            self.assertEqual(result.returncode, 77)
            self.assertIn("[  SKIPPED ] there_is_a_context", result.stdout)

    def test_with_the_switch_it_fails_and_says_why(self):
        result = run([os.environ["ONE_CASE"], "gpu"], "1")
        self.assertEqual(result.returncode, 1)
        self.assertRegex(result.stderr, rf"{SWITCH} is set: \w+")

    def test_the_switch_leaves_the_cpu_alone(self):
        self.assertEqual(run([os.environ["ONE_CASE"], "cpu"], "1").returncode, 0)


class Count(unittest.TestCase):
    def test_only_skips_are_no_pass(self):
        self.assertEqual(count([("gpu", "SKIP")]), (1, "0 passed, 0 failed, 1 skipped"))
        self.assertEqual(count([]), (1, "0 passed, 0 failed, 0 skipped"))

    def test_the_switch_fails_a_skipped_example_of_the_gpu_suite_only(self):
        results = [("cpu", "OK"), ("cpu", "SKIP"), ("gpu", "SKIP")]
        self.assertEqual(count(results), (0, "1 passed, 0 failed, 2 skipped"))
        self.assertEqual(count(results, "0"), (0, "1 passed, 0 failed, 2 skipped"))
        self.assertEqual(count(results, "1"), (1, "1 passed, 1 failed, 1 skipped"))
