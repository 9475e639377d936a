#!/usr/bin/env python3
"""Cuts the clips of clips.tsv from their sources. It downloads nothing; README.md says what to get."""

import argparse
import csv
import sys
from collections.abc import Mapping
from pathlib import Path

from video import QualityError, ffmpeg

RECIPES = Path(__file__).with_name("clips.tsv")
FRAMES = 17
# x264's output depends on the number of its threads.
ENCODER = "-c:v", "libx264", "-preset", "fast", "-crf", "13", "-bf", "0", "-threads", "3"


def recipes() -> list[dict[str, str]]:
    return list(csv.DictReader(RECIPES.read_text().splitlines(), delimiter="\t"))


def make_clip(recipe: Mapping[str, str], sources: Path, clips: Path) -> None:
    source = (sources / recipe["repository"] / recipe["path"]).absolute()
    clip = (clips / f"{recipe['clip']}.mp4").absolute()
    cut = "-vf", f"trim=start_frame={recipe['first_frame']},setpts=PTS-STARTPTS", "-frames:v", str(FRAMES)
    ffmpeg("-n", "-r", recipe["rate"], "-i", source, *cut, "-an", "-pix_fmt", "yuv420p", *ENCODER, clip)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", type=Path, help="a folder with each repository as OWNER/NAME")
    parser.add_argument("clips", type=Path, help="the folder to fill; clips that it has already are left alone")
    arguments = parser.parse_args()
    arguments.clips.mkdir(parents=True, exist_ok=True)
    failures = []
    for recipe in recipes():
        if (arguments.clips / f"{recipe['clip']}.mp4").exists():
            continue
        try:
            make_clip(recipe, arguments.sources, arguments.clips)
        except QualityError:
            failures.append("{clip} needs {path} of github.com/{repository} at {commit}".format_map(recipe))
    if failures:
        sys.exit("\n".join(failures))


if __name__ == "__main__":
    main()
