#!/usr/bin/env python3
"""Appends to released.txt what the public headers have gained, and refuses if they changed or lost anything.

A line `release X.Y: DIGEST` seals all lines above it. Lines after the last seal belong to the version in
version.h. A struct that begins with `struct_size` has no line for its size: it has no padding, so its fields
say all, and a new last field is one more line.
"""

import argparse
import hashlib
import os
import re
import shlex
import sys
from pathlib import Path

import describe

RECORD = Path(__file__).with_name("released.txt")


class BrokenPromiseError(Exception):
    def __init__(self, cause: str, lines: list[str]) -> None:
        super().__init__("\n    ".join([f"{cause}:", *lines]))


def header_release() -> str:
    return ".".join(re.findall(r"^#define MOTIONINTERP_VERSION_M\w+ (\d+)", describe.declarations(), re.MULTILINE))


def seal(lines: list[str], release: str) -> str:
    digest = hashlib.sha256("".join(f"{line}\n" for line in lines).encode()).hexdigest()
    return f"release {release}: {digest}"


def sealed_release(line: str) -> str | None:
    match = re.match(r"release (\S+):", line)
    return match[1] if match else None


def releases(recorded: list[str], current: str) -> dict[str, str]:
    """The release that brought each recorded fact. Checks the seals."""
    brought_by = {}
    release = current
    for number, line in reversed(list(enumerate(recorded))):
        if sealed := sealed_release(line):
            if line != seal(recorded[:number], sealed):
                raise BrokenPromiseError(f"{RECORD.name} was edited above this line", [line])
            release = sealed
        else:
            brought_by[line] = release
    return brought_by


def additions(recorded: list[str], facts: list[str], current: str) -> list[str]:
    """The facts that are not yet recorded. Raises unless appending them makes the record true."""
    promised = releases(recorded, current)
    if lost := sorted(promised.keys() - facts):
        raise BrokenPromiseError("the headers have changed or dropped what is promised", lost)
    if padded := [fact for fact in facts if fact.startswith("padding ")]:
        raise BrokenPromiseError("the fields must fill a struct, its tail too, or a later one could go unseen", padded)
    added = [fact for fact in facts if fact not in promised]
    if added and current in map(sealed_release, recorded):
        raise BrokenPromiseError(f"release {current} is sealed; raise the minor version in version.h to add", added)
    return added


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--release", action="store_true", help="also seal the version in version.h")
    arguments = parser.parse_args()
    recorded, current = RECORD.read_text().splitlines(), header_release()
    try:
        added = additions(recorded, list(describe.facts(shlex.split(os.environ.get("CC", "cc")))), current)
    except BrokenPromiseError as error:
        sys.exit(f"Nothing was recorded, because {error}")
    if arguments.release and current not in map(sealed_release, recorded):
        added.append(seal(recorded + added, current))
    RECORD.write_text("".join(f"{line}\n" for line in recorded + added))
    print("\n".join(added) or "The record is complete.")


if __name__ == "__main__":
    main()
