"""What shows only when a clip plays: grain that comes and goes, and flicker in slow motion."""

import math
from collections.abc import Sequence
from statistics import fmean

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from score import interpolate
from video import Frame, Plane, QualityError

Levels = NDArray[np.float64]

HEIGHT, WIDTH, FRAMES = 216, 384, 10
# The scene's blur in pixels and its deviation in levels. It is gentle, so that a vector that is a little off adds
# next to nothing to what is taken for grain.
SCENE_BLUR, SCENE_CONTRAST, GREY = 6.0, 12.0, 128
# Pixels at the edges, and pairs at the ends, where an interpolator has less to go by.
MARGIN, END_PAIRS = 24, 2
SLOW, SLOW_FRAMES = 8, 9
TENT = np.convolve(np.ones(8), np.ones(8)) / 64


def noise(seed: int, blur: float, shift: tuple[float, float] = (0, 0)) -> Levels:
    """Noise of deviation 1 under a Gaussian blur, moved right and down. It wraps round, so any shift is exact."""
    spectrum = np.fft.fft2(np.random.default_rng(seed).standard_normal((HEIGHT, WIDTH)))
    down, right = 2 * np.pi * np.fft.fftfreq(HEIGHT)[:, None], 2 * np.pi * np.fft.fftfreq(WIDTH)
    response = np.exp(-(blur**2) * (down**2 + right**2) / 2 - 1j * (right * shift[0] + down * shift[1]))
    levels: Levels = np.fft.ifft2(spectrum * response).real
    return levels / float(levels.std())


def grey_frame(levels: Levels) -> Frame:
    luma = (GREY + levels).round().clip(0, 255).astype(np.uint8)
    return Frame(luma, np.full((2, HEIGHT // 2, WIDTH // 2), GREY, np.uint8))


def deviation(frames: Sequence[Frame], clean: Sequence[Frame]) -> float:
    differences = np.array([a.luma.astype(np.int16) - b.luma for a, b in zip(frames, clean, strict=True)])
    return float(differences[:, MARGIN:-MARGIN, MARGIN:-MARGIN].std())


def kept_grain(command: str, pan: tuple[float, float], strength: float, blur: float) -> float:
    """The grain of the frames half way between two, in percent of the source frames'.

    A frame's grain is its difference from the same frame made without grain, so a ghost or a blur does not count.
    """
    scene = [SCENE_CONTRAST * noise(0, SCENE_BLUR, (n * pan[0], n * pan[1])) for n in range(FRAMES)]
    clean = [grey_frame(levels) for levels in scene]
    grainy = [grey_frame(levels + strength * noise(seed, blur)) for seed, levels in enumerate(scene, 1)]
    new = slice(2 * END_PAIRS + 1, 2 * (FRAMES - 1 - END_PAIRS), 2)
    kept = deviation(interpolate(grainy, command, 2)[new], interpolate(clean, command, 2)[new])
    return 100 * kept / deviation(grainy, clean)


def coarse(luma: Plane) -> Levels:
    """The picture under a tent filter, at every fourth pixel."""
    levels = luma.astype(np.float64)
    for _ in range(2):
        levels = (sliding_window_view(levels, len(TENT), axis=0)[::4] @ TENT).T
    return levels


def flicker(frames: Sequence[Frame], command: str) -> float:
    """The root mean square of blurred luma's fourth difference in time, in slow motion of the middle of a clip.

    Steady motion all but cancels in it, as it would not in a sharp picture or a second difference. No difference
    reaches across a source frame, where motion may rightly turn.
    """
    if len(frames) < 2 or min(frames[0].luma.shape) < len(TENT):
        raise QualityError(f"flicker needs clips of two frames or more, and {len(TENT)} pixels a side")
    source = frames[max(0, len(frames) - SLOW_FRAMES) // 2 :][:SLOW_FRAMES]
    slow = interpolate(source, command, SLOW)
    pairs = ([*slow[n * SLOW : (n + 1) * SLOW], end] for n, end in enumerate(source[1:]))
    differences = (np.diff([coarse(frame.luma) for frame in pair], n=4, axis=0) for pair in pairs)
    return math.sqrt(fmean(np.square(each).mean() for each in differences))
