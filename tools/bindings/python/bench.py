#!/usr/bin/env python3
"""Times the installed package beside `motioninterp bench`, on like frames and by the same method."""

import argparse
import importlib
import itertools
import json
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

import motioninterp

WIDTH, HEIGHT, FRAMES = 1920, 1080, 17
NOISE = 10
BATCH = 256
RUNS, SECONDS = 5, 0.05

Planes = tuple[Any, ...]
Case = Callable[[list[Planes], Callable[[Any], Any]], Iterator[object]]


def read_clip(path: Path) -> list[Planes]:
    luma = WIDTH * HEIGHT
    frames: list[Planes] = []
    with path.open("rb") as file:
        header = file.readline()
        if f" W{WIDTH} H{HEIGHT} ".encode() not in header or b" C420p" in header or b" C420" not in header:
            raise SystemExit(f"{path} is not Y4M of {WIDTH}x{HEIGHT} in 4:2:0 at 8 bits")
        while len(frames) < FRAMES and file.readline():
            samples = np.fromfile(file, np.uint8, luma * 3 // 2)
            frames.append((samples[:luma].reshape(HEIGHT, WIDTH), *samples[luma:].reshape(2, HEIGHT // 2, -1)))
    return frames


def back_and_forth(clip: list[Planes], upload: Callable[[Any], Any]) -> Iterator[Planes]:
    frames = [tuple(map(upload, frame)) for frame in clip]
    return itertools.cycle(frames + frames[-2:0:-1])


def new_frames(preset: str, clip: list[Planes], upload: Callable[[Any], Any]) -> Iterator[object]:
    return itertools.islice(motioninterp.interpolate(back_and_forth(clip, upload), 25, 50, preset=preset), 1, None, 2)


def denoised(preset: str, clip: list[Planes], upload: Callable[[Any], Any]) -> Iterator[object]:
    random = np.random.default_rng(0)

    def noisy(plane: Any) -> Any:
        return (plane + NOISE * random.standard_normal(plane.shape, np.float32)).clip(0, 255).astype(np.uint8)

    frames = [tuple(map(noisy, frame)) for frame in clip]
    return motioninterp.denoise(back_and_forth(frames, upload), preset=preset)


def fields(preset: str, clip: list[Planes], upload: Callable[[Any], Any]) -> Iterator[object]:
    def woven(earlier: Any, later: Any) -> Any:
        return upload(np.where(np.arange(len(earlier))[:, None] % 2, later, earlier))

    instants = clip + clip[-2:0:-1]
    frames = [tuple(map(woven, *pair)) for pair in zip(instants[::2], instants[1::2], strict=True)]
    return motioninterp.deinterlace(itertools.cycle(frames), preset=preset)


def enhanced(clip: list[Planes], upload: Callable[[Any], Any]) -> Iterator[object]:
    return motioninterp.enhance(back_and_forth(clip, upload), contrast=1.1, saturation=1.2, hue=5)


def scored_batches(clip: list[Planes], upload: Callable[[Any], Any]) -> Iterator[object]:
    luma = upload(np.stack([frame[0] for frame in itertools.islice(back_and_forth(clip, np.asarray), BATCH + 1)]))
    return (motioninterp.adm_batch(luma[:-1], luma[1:]) for _ in itertools.count())


def on_pairs(job: Callable[..., object], **options: object) -> Case:
    return lambda clip, upload: (
        job(a[0], b[0], **options) for a, b in itertools.pairwise(back_and_forth(clip, upload))
    )


def mosaics(clip: list[Planes], upload: Callable[[Any], Any]) -> Iterator[object]:
    frames = back_and_forth([(np.resize(frame[0], (2160, 4096)),) for frame in clip], upload)
    return (motioninterp.demosaic(mosaic, "rggb", channels="rgba") for (mosaic,) in frames)


# The first word of a name is the case of the C benchmark.
CASES: dict[str, Case] = {
    **{f"interpolate/{preset}/1080p": partial(new_frames, preset) for preset in ("fast", "balanced", "best")},
    **{f"denoise/{preset}/1080p": partial(denoised, preset) for preset in ("fast", "best")},
    **{f"deinterlace/{preset}/1080p": partial(fields, preset) for preset in ("fast", "best")},
    "enhance/1080p": enhanced,
    "demosaic/hq": mosaics,
    "search/range32/1080p": on_pairs(motioninterp.search, range=32, precision="whole"),
    "adm/1080p": on_pairs(motioninterp.adm),
    "adm/1080p batch": scored_batches,
}


def rate(steps: Iterator[object], wait: Callable[[], object]) -> float:
    def seconds(count: int) -> float:
        start = time.perf_counter()
        for _ in itertools.islice(steps, count):
            pass
        wait()
        return time.perf_counter() - start

    seconds(8)
    count = max(1, round(32 * SECONDS / seconds(32)))
    return statistics.median(count / seconds(count) for _ in range(RUNS))


def framework(name: str) -> tuple[Callable[[Any], Any], Callable[[], object]]:
    """How it uploads an array, and how it waits for the GPU."""
    module = importlib.import_module(name)
    if name == "torch":
        return lambda array: module.from_numpy(array).cuda(), module.cuda.synchronize
    return module.asarray, module.cuda.Device().synchronize


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clip", type=Path, help="Y4M at 1080p, in 4:2:0 at 8 bits")
    parser.add_argument("frameworks", nargs="+", choices=("torch", "cupy"))
    arguments = parser.parse_args()
    clip = read_clip(arguments.clip)
    frameworks = {name: framework(name) for name in arguments.frameworks}
    # With a wildcard, a name must match as a whole.
    names = ",".join(f"*{name.split()[0]}" for name in CASES)
    command = ["motioninterp", "bench", arguments.clip, "--backend", "cuda", "--json", "--filter", names]
    report = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
    print(f"{report['device']}, frames a second")
    for name, case in CASES.items():
        in_c = report["per_second"][name.split()[0]]
        frames = BATCH if case is scored_batches else 1
        rates = {library: frames * rate(case(clip, upload), wait) for library, (upload, wait) in frameworks.items()}
        cells = [f"{library} {found:6.0f} ({found / in_c:4.0%})" for library, found in rates.items()]
        print(f"{name:28} C {in_c:6.0f}", *cells, sep="   ", flush=True)


if __name__ == "__main__":
    main()
