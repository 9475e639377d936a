#!/usr/bin/env python3
"""Measures dense flow against true motion, and prints Markdown tables.

It needs the package motioninterp. Where OpenCV is installed, its DIS at the medium preset is measured too. Both
run on one thread of the CPU.
"""

import argparse
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from importlib import import_module, util
from itertools import pairwise, product
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import flow_scenes
import motioninterp
import video
from flow_scenes import KINDS, Pair, Stage
from score import print_heading, print_row
from video import Plane, QualityError

Vectors = NDArray[np.float32]  # (height, width, 2)
Method = Callable[[Pair], tuple[Vectors, Plane | None]]  # with the confidence, if it has one
Row = tuple[str, Iterable[Pair]]

CONFIDENCE_STEPS = 0, 64, 128, 192, 240, 256
FLO_MAGIC = b"PIEH"
FLO_UNKNOWN = 1e9


def luma(path: Path) -> Plane:
    width, height = video.picture_size(path)
    samples = video.ffmpeg("-i", path.absolute(), "-frames:v", "1", "-pix_fmt", "gray", "-f", "rawvideo", "-")
    return np.frombuffer(samples, np.uint8).reshape(height, width)


def as_places(vectors: Vectors) -> flow_scenes.Places:
    return np.asarray(vectors[..., 0] + 1j * vectors[..., 1], np.complex128)


def recorded_rows(folder: Path) -> Iterator[Row]:
    """Middlebury's layout: frame10.png, frame11.png and flow10.flo in a folder for each scene."""
    paths = sorted(folder.glob("*/flow10.flo"))
    if not paths:
        raise QualityError(f"{folder} has no SCENE/flow10.flo")
    for path in paths:
        earlier, later = (luma(path.with_name(f"frame{number}.png")) for number in (10, 11))
        content = path.read_bytes()
        if not content.startswith(FLO_MAGIC) or len(content) != 12 + 8 * earlier.size:
            raise QualityError(f"{path} is not a .flo file of its pictures' size")
        truth = as_places(np.frombuffer(content, "<f4", offset=12).reshape(*earlier.shape, 2))
        yield path.parent.name, [Pair(earlier, later, np.where(np.abs(truth) < FLO_UNKNOWN, truth, np.nan))]


def generated_rows(size: Sequence[int], seeds: int, photographs: Sequence[Plane]) -> Iterator[Row]:
    for number, (name, kind) in enumerate(KINDS.items()):
        stages = [Stage((seed, number), size[0], size[1], photographs) for seed in range(seeds)]
        yield name, [flow_scenes.pair(kind, stage) for stage in stages]


def ours(pair: Pair) -> tuple[Vectors, Plane]:
    flow = motioninterp.flow(pair.earlier, pair.later, backend="cpu", threads=1)
    return flow.vectors, flow.confidence


def peers() -> dict[str, Method]:
    if not util.find_spec("cv2"):
        return {}
    cv2 = import_module("cv2")
    cv2.setNumThreads(1)
    dis = cv2.DISOpticalFlow_create(cv2.DISOPTICAL_FLOW_PRESET_MEDIUM)
    return {"DIS": lambda pair: (dis.calc(pair.earlier, pair.later, None), None)}


def print_errors(rows: Iterable[Row], methods: dict[str, Method]) -> NDArray[np.float64]:
    """Returns three sums for each confidence: of pixels, of those that are right within one, and of their errors."""
    print_heading("Scene", [f"{name}: mean / median error, ms" for name in methods])
    tallies = np.zeros((3, CONFIDENCE_STEPS[-1]))
    for title, pairs in rows:
        scores: dict[str, list[tuple[float, float, float]]] = {name: [] for name in methods}
        for pair, (name, method) in product(pairs, methods.items()):
            start = time.process_time()
            vectors, confidence = method(pair)
            seconds = time.process_time() - start
            known = np.isfinite(pair.truth)
            errors = np.abs(as_places(vectors) - pair.truth)[known]
            scores[name].append((errors.mean(), float(np.median(errors)), 1000 * seconds))
            if confidence is not None:
                tallies += [
                    np.bincount(confidence[known], each, len(tallies[0])) for each in (None, errors < 1, errors)
                ]
        print_row(title, ("{:.3f} / {:.3f}, {:.0f}".format(*np.mean(each, 0)) for each in scores.values()))
    return tallies


def print_confidence(tallies: NDArray[np.float64]) -> None:
    print_heading("Confidence", ["Share of the pixels", "Right within a pixel", "Mean error"])
    for low, high in pairwise(CONFIDENCE_STEPS):
        pixels, right, errors = tallies[:, low:high].sum(1)
        if pixels:
            cells = f"{pixels / tallies[0].sum():.1%}", f"{right / pixels:.1%}", f"{errors / pixels:.2f}"
            print_row(f"{low} to {high - 1}", cells)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--size", metavar="N", type=int, nargs=2, default=(640, 360), help="640 360 by default")
    parser.add_argument("--seeds", metavar="N", type=int, default=4, help="scenes of each kind; 4 by default")
    source = parser.add_mutually_exclusive_group()
    source.add_argument("--textures", metavar="FILE", type=Path, nargs="+", default=(), help="pictures or videos")
    source.add_argument("--recorded", metavar="FOLDER", type=Path, help="Middlebury's scenes, not generated ones")
    arguments = parser.parse_args()
    if min(*arguments.size, arguments.seeds) < 1:
        parser.error("--size and --seeds must be 1 or more")
    try:
        photographs = [luma(path) for path in arguments.textures]
        generated = generated_rows(arguments.size, arguments.seeds, photographs)
        rows = recorded_rows(arguments.recorded) if arguments.recorded else generated
        tallies = print_errors(rows, {"motioninterp": ours, **peers()})
    except (QualityError, motioninterp.Error) as error:
        sys.exit(f"{parser.prog}: {error}")
    print()
    print_confidence(tallies)


if __name__ == "__main__":
    main()
