#!/usr/bin/env python3
"""Measures the tables of docs/quality.md and docs/minterpolate.md, and prints them as Markdown."""

import argparse
import shlex
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

import video
from measures import LUMA, MEASURES
from score import find_clips, mean, print_heading, print_row, score
from video import QualityError

PRESETS = "fast", "balanced", "best"
SEARCHES = "esa", "tss", "tdls", "ntss", "fss", "ds", "hexbs", "epzs", "umh"
OPTION_STRINGS = (
    *(f"me={search}" for search in SEARCHES),
    "me_mode=bilat",
    "me_mode=bidir",
    "mc_mode=obmc",
    "mc_mode=aobmc",
    "vsbmc=1",
    "mb_size=8",
    "mb_size=4",
    "me=epzs:me_mode=bilat:mc_mode=obmc:mb_size=16:search_param=32",
    "mc_mode=aobmc:me_mode=bidir:vsbmc=1",
)
# FFmpeg's slow searches would take hours on the larger clips.
OPTIONS_BELOW_LINES = 720
UHD_CLIP, UHD_FRAMES = "dog_720", 9


def motioninterp(program: str, options: str) -> str:
    return f"{shlex.quote(program)} interpolate {{in}} {{out}} --factor {{factor}} --quiet --set {options}"


def minterpolate(options: str) -> str:
    # Without two more frames at the end, the filter does not deliver the last ones.
    filters = f"tpad=stop=2:stop_mode=clone,minterpolate=fps={{fps}}:{options}"
    return f"ffmpeg -v error -i {{in}} -vf {filters} {{out}}"


def blend_and_presets(program: str) -> dict[str, str]:
    presets = {f"`{preset}`": motioninterp(program, f"preset={preset}") for preset in PRESETS}
    return {"Blend": motioninterp(program, "mi_mode=blend:scd=none"), **presets}


def print_mean_luma(title: str, clips: Sequence[Path], commands: Sequence[str], factor: int = 2) -> None:
    means = (mean([score(clip, command, factor) for clip in clips]) for command in commands)
    print_row(title, (LUMA.format(each[LUMA]) for each in means))


def presets_table(clips: Sequence[Path], program: str) -> None:
    commands = {"FFmpeg": minterpolate("scd=none"), **blend_and_presets(program)}
    print_heading("Clip", list(commands))
    rows = []
    for clip in clips:
        rows.append([score(clip, command) for command in commands.values()])
        print_row(f"`{clip.stem}`", (LUMA.format(scores[LUMA]) for scores in rows[-1]))
    means = [mean(column) for column in zip(*rows, strict=True)]
    for measure in MEASURES:
        print_row(f"Mean: {measure.name}", (measure.format(each[measure]) for each in means))


def factors_table(clips: Sequence[Path], program: str) -> None:
    commands = blend_and_presets(program)
    print_heading("Frames dropped", list(commands))
    for factor in 3, 4:
        print_mean_luma(f"{factor - 1} of {factor}", clips, list(commands.values()), factor)


def uhd_table(clips: Sequence[Path], program: str) -> None:
    source = next((clip for clip in clips if clip.stem == UHD_CLIP), None)
    if not source:
        raise QualityError(f"the 4K table needs a clip named {UHD_CLIP}")
    commands = blend_and_presets(program)
    print_heading("Scaled to 4K", list(commands))
    with tempfile.TemporaryDirectory() as folder:
        scaled = Path(folder, "scaled.y4m")
        video.ffmpeg(
            "-i", source.absolute(), "-frames:v", str(UHD_FRAMES), "-vf", "scale=3840:2160:flags=lanczos", scaled
        )
        print_mean_luma(f"`{UHD_CLIP}`", [scaled], list(commands.values()))


def options_table(clips: Sequence[Path], program: str) -> None:
    small = [clip for clip in clips if video.picture_size(clip)[1] < OPTIONS_BELOW_LINES]
    if not small:
        raise QualityError(f"the table of options needs clips below {OPTIONS_BELOW_LINES} lines")
    print_heading("Options", ["FFmpeg", "motioninterp"])
    for options in OPTION_STRINGS:
        without_cuts = f"{options}:scd=none"
        print_mean_luma(f"`{options}`", small, [minterpolate(without_cuts), motioninterp(program, without_cuts)])


TABLES = {"presets": presets_table, "factors": factors_table, "4k": uhd_table, "options": options_table}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clips", metavar="CLIPS", type=Path, help="the folder that make_clips.py has filled")
    parser.add_argument("table", choices=TABLES)
    parser.add_argument("--program", default="build/tools/motioninterp", help="%(default)s by default")
    arguments = parser.parse_args()
    try:
        TABLES[arguments.table](find_clips(arguments.clips), arguments.program)
    except QualityError as error:
        sys.exit(f"{parser.prog}: {error}")


if __name__ == "__main__":
    main()
