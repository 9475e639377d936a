#!/usr/bin/env python3
"""Checks, from the #include lines, that each folder stands only on those above it."""

import argparse
import os
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

PUBLIC_API = "include/motioninterp"
# The one part of the library that knows the jobs: it puts several behind the same calls.
ABOVE_JOBS = "src/filter"
# A * is any other folder: a job, or a program. A folder within a layer counts as that layer.
LAYERS = (
    PUBLIC_API,
    *(f"kernels/{name}" for name in ("common", "frame", "motion", "warp", "network", "*")),
    *(f"src/{name}" for name in ("base", "cuda", "core", "window", "motion", "warp", "network", "*")),
    ABOVE_JOBS,
    *(f"tools/cli/{name}" for name in ("console", "args", "image", "io", "pipeline", "bench", "commands", "main.c")),
    "tools/*",
)
# This tool must see exactly what the library's networks see, so it may use the library's insides.
TRAINING = "training"
SUFFIXES = ".c", ".h", ".cu", ".cuh", ".cpp", ".hpp", ".inc"
INCLUDE_LINE = re.compile(r'\s*#\s*include\s*(["<])(.+?)[">]')


@dataclass(frozen=True)
class Layer:
    path: Path
    rank: int

    @property
    def is_one_of_many(self) -> bool:
        return LAYERS[self.rank].endswith("*")

    @property
    def tool(self) -> str | None:
        return self.path.parts[1] if self.path.parts[0] == "tools" else None


def layer_of(file: Path) -> Layer | None:
    for rank, layer in enumerate(LAYERS):
        if file.is_relative_to(layer):
            return Layer(Path(layer), rank)
    folder = Path(*file.parts[:2])
    wildcard = f"{folder.parent}/*"
    is_listed_in_parts = any(Path(layer).is_relative_to(folder) for layer in LAYERS)
    if wildcard in LAYERS and folder != file and not is_listed_in_parts:
        return Layer(folder, LAYERS.index(wildcard))
    return None


def objection(user: Layer, used: Layer | None) -> str | None:
    """Why `user` may not include a file of `used`."""
    if used is None:
        return "it is in no layer"
    if used == user or used.path == Path(PUBLIC_API):
        return None
    if user.tool == TRAINING and not used.tool:
        return None
    if user.tool and used.tool != user.tool:
        return "tools use the public API only"
    if used.is_one_of_many and user.is_one_of_many and used.path.name != user.path.name:
        return "jobs do not include each other"
    if used.is_one_of_many and not user.is_one_of_many and user.path != Path(ABOVE_JOBS):
        return f"{user.path} is shared, and knows no job"
    if used.rank > user.rank:
        return f"{used.path} is below {user.path}"
    return None


def resolve(root: Path, file: Path, name: str, is_quoted: bool) -> Path | None:
    """The file that an #include means: beside `file`, in its part of the tree, or on the library's include path."""
    folders = [file.parent] if is_quoted else []
    folders += [Path(*file.parts[:2])] if file.parts[0] == "tools" else []
    folders += [Path("include"), Path("src"), Path()]
    candidates = (Path(os.path.normpath(folder / name)) for folder in folders)
    return next((each for each in candidates if (root / each).is_file()), None)


def faults_of(root: Path, file: Path) -> Iterator[str]:
    layer = layer_of(file)
    if layer is None:
        yield f"{file}: is in no layer"
        return
    for number, line in enumerate((root / file).read_text().splitlines(), 1):
        if not (match := INCLUDE_LINE.match(line)):
            continue
        is_quoted, name = match[1] == '"', match[2]
        if included := resolve(root, file, name, is_quoted):
            if reason := objection(layer, layer_of(included)):
                yield f"{file}:{number}: may not include {included}: {reason}"
        elif is_quoted:
            yield f"{file}:{number}: cannot find {name}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("root", nargs="?", type=Path, default=Path(__file__).resolve().parents[1])
    root = parser.parse_args().root
    tops = sorted({Path(layer).parts[0] for layer in LAYERS})
    files = [
        path.relative_to(root) for top in tops for path in sorted((root / top).rglob("*")) if path.suffix in SUFFIXES
    ]
    if not files:
        sys.exit(f"{root} holds no sources")
    if faults := [fault for file in files for fault in faults_of(root, file)]:
        sys.exit("\n".join([*faults, f"The order of the layers is in build-aux/{parser.prog}."]))
    print(f"{len(files)} files keep to their layers")


if __name__ == "__main__":
    main()
