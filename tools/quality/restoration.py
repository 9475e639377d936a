#!/usr/bin/env python3
"""Spoils each clip of a folder, has commands restore it, and prints their scores as Markdown tables."""

import argparse
import shlex
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import spoiling
import video
from measures import CHROMA, LUMA, MEASURES, SSIM, SSIM_WINDOW
from score import Scores, column_means, find_clips, mean, print_heading, print_row, run_command
from spoiling import Damage
from video import Frame, QualityError


@dataclass(frozen=True)
class Job:
    damages: Sequence[Damage]
    arguments: str  # of the program
    peer: str  # FFmpeg's filters


JOBS = {
    "denoise": Job(
        [*map(spoiling.noise, (5, 10, 20)), spoiling.noise(10, camera=True)], "denoise", "hqdn3d=24:24:10:10"
    ),
    "deinterlace": Job([spoiling.INTERLACING], "deinterlace", "bwdif=1"),
    "telecine": Job([spoiling.TELECINE], "deinterlace --film", "fieldmatch,decimate"),
}


def scored_part(frame: Frame, rows: int) -> Frame:
    return Frame(frame.luma[rows:-rows], frame.chroma[:, rows // 2 : -rows // 2]) if rows else frame


def score(clip: Path, spoiler: Damage, commands: Sequence[str]) -> list[Scores]:
    """For each command, each measure's mean over all frames."""
    frames = video.read(clip)
    truth = frames[: len(frames) - len(frames) % spoiler.cycle]
    if not truth or min(scored_part(truth[0], spoiler.unscored_rows).luma.shape) < SSIM_WINDOW:
        raise QualityError("it has too few frames, or they are too small")
    spoiled = spoiler.spoil(truth)
    scores = []
    for command in commands:
        restored = run_command(spoiled, command, spoiler.rate, spoiler.interlace)
        if len(restored) != len(truth):
            raise QualityError(f"the command made {len(restored)} frames instead of {len(truth)}: {command}")
        pairs = [
            [scored_part(frame, spoiler.unscored_rows) for frame in pair] for pair in zip(truth, restored, strict=True)
        ]
        scores.append(mean([{measure: measure.compare(*pair) for measure in MEASURES} for pair in pairs]))
    return scores


def print_table(clips: Sequence[Path], spoiler: Damage, commands: Mapping[str, str]) -> None:
    print_heading(f"{spoiler.name}: luma, dB", list(commands))
    rows = []
    for clip in clips:
        try:
            rows.append(score(clip, spoiler, list(commands.values())))
        except QualityError as error:
            raise QualityError(f"{clip}: {error}") from error
        print_row(f"`{clip.stem}`", (LUMA.format(scores[LUMA]) for scores in rows[-1]))
    for title, measure in ("Mean", LUMA), ("Mean SSIM", SSIM), ("Mean chroma, dB", CHROMA):
        print_row(title, (measure.format(scores[measure]) for scores in column_means(rows)))
    print()


def usual_commands(job: Job, program: str) -> dict[str, str]:
    ours = f"{shlex.quote(program)} {job.arguments} {{in}} {{out}} --quiet --preset"
    peer = f"ffmpeg -v error -i {{in}} -vf {job.peer} -fps_mode passthrough {{out}}"
    return {f"`{job.peer}`": peer, "`fast`": f"{ours} fast", "`best`": f"{ours} best"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clips", metavar="CLIPS", type=Path, help="a folder of short clips, without cuts")
    parser.add_argument("job", choices=JOBS)
    parser.add_argument("--only", metavar="NAME,...", help="only the clips of these names")
    parser.add_argument("--program", default="build/tools/motioninterp", help="%(default)s by default")
    parser.add_argument("--command", help="score this instead: it reads the Y4M file {in}, and writes {out}")
    arguments = parser.parse_args()
    job = JOBS[arguments.job]
    commands = {"Command": arguments.command} if arguments.command else usual_commands(job, arguments.program)
    try:
        clips = find_clips(arguments.clips)
        if arguments.only:
            names = {name.strip() for name in arguments.only.split(",")}
            clips = [clip for clip in clips if clip.stem in names]
            if missing := names - {clip.stem for clip in clips}:
                raise QualityError(f"{arguments.clips} has no clip named {', '.join(sorted(missing))}")
        for spoiler in job.damages:
            print_table(clips, spoiler, commands)
    except QualityError as error:
        sys.exit(f"{parser.prog}: {error}")


if __name__ == "__main__":
    main()
