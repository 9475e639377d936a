#!/usr/bin/env python3
"""Measures the tables of docs/quality.md and docs/minterpolate.md, and prints them as Markdown."""

import argparse
import shlex
import sys
import tempfile
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from statistics import fmean

import temporal
import video
from make_clips import recipes
from measures import CHROMA, LUMA, SSIM, Measure, distance_measure
from score import DISTANCE_HELP, Scores, column_means, find_clips, print_heading, print_row, score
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
# The last set is that of the clips which clips.tsv does not list.
SETS = "tuned", "development", "untuned", "other"
# In pixels a frame. Half way, the pan is at a fraction of a pixel in both directions.
GRAIN_PANS = {"Still": (0.0, 0.0), "Pan": (2.6, 1.3)}
GRAIN_BLURS = {"white": 0.0, "softened": 0.8}
GRAIN_STRENGTHS = 2, 4, 8


@dataclass(frozen=True)
class Request:
    folders: Sequence[Path]
    program: str
    measures: Sequence[Measure]  # those that share a cell

    def sets(self) -> dict[str, list[Path]]:
        """The clips of each set that has any."""
        if not self.folders:
            raise QualityError("this table needs a folder of clips")
        listed = {recipe["clip"]: recipe["set"] for recipe in recipes()}
        sets: dict[str, list[Path]] = {name: [] for name in SETS}
        for folder in self.folders:
            for clip in find_clips(folder):
                sets[listed.get(clip.stem, SETS[-1])].append(clip)
        return {name: clips for name, clips in sets.items() if clips}

    def cell(self, scores: Scores) -> str:
        return " / ".join(measure.format(scores[measure]) for measure in self.measures)


def motioninterp(program: str, options: str) -> str:
    return f"{shlex.quote(program)} interpolate {{in}} {{out}} --factor {{factor}} --quiet --set {options}"


def minterpolate(options: str) -> str:
    # Without two more frames at the end, the filter does not deliver the last ones.
    filters = f"tpad=stop=2:stop_mode=clone,minterpolate=fps={{fps}}:{options}"
    return f"ffmpeg -v error -i {{in}} -vf {filters} {{out}}"


def blend_and_presets(program: str) -> dict[str, str]:
    presets = {f"`{preset}`": motioninterp(program, f"preset={preset}") for preset in PRESETS}
    return {"Blend": motioninterp(program, "mi_mode=blend:scd=none"), **presets}


def print_means(
    request: Request, title: str, clips: Sequence[Path], commands: Collection[str], factor: int = 2
) -> None:
    means = column_means(score(clip, commands, request.measures, factor) for clip in clips)
    print_row(title, map(request.cell, means))


def presets_table(request: Request) -> None:
    commands = {"FFmpeg": minterpolate("scd=none"), **blend_and_presets(request.program)}
    measures = *request.measures, SSIM, CHROMA
    for name, clips in request.sets().items():
        print_heading(f"Clip ({name})", list(commands))
        rows = []
        for clip in clips:
            rows.append(score(clip, commands.values(), measures))
            print_row(f"`{clip.stem}`", map(request.cell, rows[-1]))
        for measure in measures:
            print_row(f"Mean: {measure.name}", (measure.format(each[measure]) for each in column_means(rows)))
        print()


def factors_table(request: Request) -> None:
    commands, sets = blend_and_presets(request.program), request.sets()
    print_heading("Frames dropped", list(commands))
    for (name, clips), factor in product(sets.items(), (3, 4)):
        print_means(request, f"{factor - 1} of {factor} ({name})", clips, commands.values(), factor)


def grain_table(request: Request) -> None:
    commands = blend_and_presets(request.program)
    print_heading("Grain kept, %", list(commands))
    for (motion, pan), (kind, blur), strength in product(GRAIN_PANS.items(), GRAIN_BLURS.items(), GRAIN_STRENGTHS):
        kept = (temporal.kept_grain(command, pan, strength, blur) for command in commands.values())
        print_row(f"{motion}, {kind}, {strength} levels", (f"{percent:.0f}" for percent in kept))


def flicker_table(request: Request) -> None:
    commands = blend_and_presets(request.program)
    for name, clips in request.sets().items():
        print_heading(f"Flicker ({name})", list(commands))
        rows = []
        for clip in clips:
            frames = video.read(clip)
            rows.append([temporal.flicker(frames, command) for command in commands.values()])
            print_row(f"`{clip.stem}`", (f"{levels:.2f}" for levels in rows[-1]))
        print_row("Mean", (f"{fmean(column):.2f}" for column in zip(*rows, strict=True)))
        print()


def uhd_table(request: Request) -> None:
    source = next((clip for clip in request.sets().get("tuned", []) if clip.stem == UHD_CLIP), None)
    if not source:
        raise QualityError(f"the 4K table needs a clip named {UHD_CLIP}")
    commands = blend_and_presets(request.program)
    print_heading("Scaled to 4K", list(commands))
    with tempfile.TemporaryDirectory() as folder:
        scaled = Path(folder, "scaled.y4m")
        video.ffmpeg(
            "-i", source.absolute(), "-frames:v", str(UHD_FRAMES), "-vf", "scale=3840:2160:flags=lanczos", scaled
        )
        print_means(request, f"`{UHD_CLIP}`", [scaled], commands.values())


def options_table(request: Request) -> None:
    sets = request.sets()
    clips = sets.get("tuned", []) + sets.get("other", [])
    small = [clip for clip in clips if video.picture_size(clip)[1] < OPTIONS_BELOW_LINES]
    if not small:
        raise QualityError(f"the table of options needs tuned or unlisted clips below {OPTIONS_BELOW_LINES} lines")
    print_heading("Options", ["FFmpeg", "motioninterp"])
    for options in OPTION_STRINGS:
        without_cuts = f"{options}:scd=none"
        commands = minterpolate(without_cuts), motioninterp(request.program, without_cuts)
        print_means(request, f"`{options}`", small, commands)


TABLES = {
    "presets": presets_table,
    "factors": factors_table,
    "grain": grain_table,
    "flicker": flicker_table,
    "4k": uhd_table,
    "options": options_table,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clips", metavar="CLIPS", type=Path, nargs="*", help="folders of clips; grain needs none")
    parser.add_argument("table", choices=TABLES)
    parser.add_argument("--program", default="build/tools/motioninterp", help="%(default)s by default")
    parser.add_argument("--distance", action="store_true", help=DISTANCE_HELP)
    arguments = parser.parse_args()
    try:
        measures = [LUMA, distance_measure()] if arguments.distance else [LUMA]
        TABLES[arguments.table](Request(arguments.clips, arguments.program, measures))
    except QualityError as error:
        sys.exit(f"{parser.prog}: {error}")


if __name__ == "__main__":
    main()
