#!/usr/bin/env python3
"""Sums up Meson's testlog.json by case: those of cmocka and of unittest, and one for any other test."""

import json
import os
import re
import sys
from collections import Counter
from pathlib import Path

CMOCKA_MARKS = {"passed": "OK", "failed": "FAILED", "skipped": "SKIPPED"}


def cmocka_cases(output: str) -> Counter[str]:
    # Failed and skipped cases are listed twice.
    names = {outcome: set(re.findall(rf"^\[ +{mark} +\] (\w+)$", output, re.MULTILINE))
             for outcome, mark in CMOCKA_MARKS.items()}
    return +Counter({outcome: len(found) for outcome, found in names.items()})


def unittest_cases(output: str) -> Counter[str]:
    summary = re.search(r"^Ran (\d+) tests? in .*\n+(.*)", output, re.MULTILINE)
    if not summary:
        return Counter()
    notes = Counter({name: int(count) for name, count in re.findall(r"(\w+)=(\d+)", summary[2])})
    failed, skipped = notes["failures"] + notes["errors"], notes["skipped"]
    return +Counter(passed=int(summary[1]) - failed - skipped, failed=failed, skipped=skipped)


def cases(result: str, output: str) -> Counter[str]:
    outcome = {"OK": "passed", "SKIP": "skipped"}.get(result, "failed")
    found = cmocka_cases(output) or unittest_cases(output) or Counter([outcome])
    if outcome == "failed" and not found["failed"]:  # a crash, a timeout or a leak
        found["failed"] = 1
    return found


def main() -> int:
    log = Path(sys.argv[1])
    needs_gpu = os.environ.get("MOTIONINTERP_TEST_REQUIRE_GPU", "") not in ("", "0")
    total: Counter[str] = Counter()
    for line in log.read_text().splitlines() if log.exists() else []:
        test = json.loads(line)
        result = test["result"]
        # The examples know nothing of the switch, and skip all the same.
        if result == "SKIP" and needs_gpu and re.search(r"\bgpu\b", test["name"]):
            print(f"{test['name']} was skipped, but MOTIONINTERP_TEST_REQUIRE_GPU is set")
            result = "FAIL"
        total += cases(result, f"{test.get('stdout') or ''}\n{test.get('stderr') or ''}")
    if not total["passed"] and not total["failed"]:
        print("No test ran, which is not a pass.")
    print(f"{total['passed']} passed, {total['failed']} failed, {total['skipped']} skipped")
    return 1 if total["failed"] or not total["passed"] else 0


if __name__ == "__main__":
    sys.exit(main())
