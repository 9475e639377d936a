#!/usr/bin/env python3
"""Scores a command that interpolates frames, on each clip of a folder, and prints a Markdown table.

The shell runs COMMAND once for a clip. {in} is a Y4M file with the frames that were kept. The command writes the
Y4M file {out}, with {factor} times as many frames, which is {fps} a second.
"""

import argparse
import re
import shlex
import sys
import tempfile
from collections.abc import Iterable, Sequence
from fractions import Fraction
from pathlib import Path
from statistics import fmean

import video
from measures import MEASURES, SSIM_WINDOW, Measure, distance_measure
from video import Frame, QualityError

INPUT_RATE = 10
CLIP_SUFFIXES = ".avi", ".mkv", ".mov", ".mp4", ".webm", ".y4m"
DISTANCE_HELP = "also measure the perceptual distance, which needs torch"

Scores = dict[Measure, float]


def find_clips(folder: Path) -> list[Path]:
    clips = sorted(path for path in folder.glob("[!.]*") if path.suffix.lower() in CLIP_SUFFIXES)
    if not clips:
        raise QualityError(f"{folder} is not a folder with clips ({', '.join(CLIP_SUFFIXES)})")
    return clips


def run_command(
    frames: Sequence[Frame], command: str, rate: int | Fraction, interlace: str = "p", **values: int
) -> list[Frame]:
    """What a command makes of the frames. It may name {in}, {out} and each of the values."""
    with tempfile.TemporaryDirectory() as folder:
        given, made = Path(folder, "given.y4m"), Path(folder, "made.y4m")
        video.write(given, frames, rate, interlace)
        texts = {name: shlex.quote(str(value)) for name, value in {"in": given, "out": made, **values}.items()}
        video.run(["sh", "-c", re.sub(r"\{(\w+)\}", lambda name: texts.get(name[1], name[0]), command)])
        if not made.exists():
            raise QualityError(f"the command wrote nothing to {{out}}: {command}")
        result = video.read(made)
    if result and result[0].luma.shape != frames[0].luma.shape:
        raise QualityError(f"the command changed the picture's size: {command}")
    return result


def interpolate(kept: Sequence[Frame], command: str, factor: int) -> list[Frame]:
    rebuilt = run_command(kept, command, INPUT_RATE, factor=factor, fps=INPUT_RATE * factor)
    needed = (len(kept) - 1) * factor
    if len(rebuilt) < needed:
        raise QualityError(f"the command made {len(rebuilt)} frames, and {needed} are needed: {command}")
    return rebuilt


def score(clip: Path, commands: Iterable[str], measures: Sequence[Measure], factor: int = 2) -> list[Scores]:
    """For each command, each measure's mean over the frames that are dropped between two kept ones."""
    truth = video.read(clip)
    kept = truth[::factor]
    dropped = [number for number in range((len(kept) - 1) * factor) if number % factor]
    if not dropped:
        raise QualityError(f"{clip} has {len(truth)} frames, and factor {factor} needs {factor + 1}")
    if min(truth[0].luma.shape) < SSIM_WINDOW:
        raise QualityError(f"{clip} is smaller than {SSIM_WINDOW} pixels a side")
    try:
        results = [interpolate(kept, command, factor) for command in commands]
    except QualityError as error:
        raise QualityError(f"{clip}: {error}") from error
    # Frame by frame, so that the distance analyses a true frame once for all commands.
    return column_means(
        [{measure: measure.compare(truth[n], rebuilt[n]) for measure in measures} for rebuilt in results]
        for n in dropped
    )


def mean(scores: Sequence[Scores]) -> Scores:
    return {measure: fmean(each[measure] for each in scores) for measure in scores[0]}


def column_means(rows: Iterable[Sequence[Scores]]) -> list[Scores]:
    return [mean(column) for column in zip(*rows, strict=True)]


def print_row(title: str, cells: Iterable[str]) -> None:
    print("|", " | ".join(cell.replace("|", "\\|") for cell in (title, *cells)), "|", flush=True)


def print_heading(title: str, columns: Sequence[str]) -> None:
    print_row(title, columns)
    print("|---" * (1 + len(columns)) + "|")


def print_scores(clips: Sequence[Path], command: str, measures: Sequence[Measure], factor: int) -> None:
    print_heading("Clip", [measure.name for measure in measures])
    scores = []
    for clip in clips:
        scores += score(clip, [command], measures, factor)
        print_row(f"`{clip.stem}`", (measure.format(value) for measure, value in scores[-1].items()))
    print_row("Mean", (measure.format(value) for measure, value in mean(scores).items()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("clips", metavar="CLIPS", type=Path, help="a folder of short clips, without cuts")
    parser.add_argument("command", metavar="COMMAND")
    parser.add_argument("--factor", metavar="K", type=int, default=2, help="keep every K-th frame; 2 by default")
    parser.add_argument("--distance", action="store_true", help=DISTANCE_HELP)
    arguments = parser.parse_args()
    if arguments.factor < 2:
        parser.error(f"--factor is {arguments.factor}, and must be 2 or more")
    try:
        measures = (*MEASURES, distance_measure()) if arguments.distance else MEASURES
        print_scores(find_clips(arguments.clips), arguments.command, measures, arguments.factor)
    except QualityError as error:
        sys.exit(f"{parser.prog}: {error}")


if __name__ == "__main__":
    main()
