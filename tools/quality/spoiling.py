"""Spoils clean frames in the ways that the denoiser and the deinterlacer undo."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from video import Frame, Plane, QualityError

Levels = NDArray[np.float64]

# A camera's noise is softened by this filter each way. Its variance goes with 1 / (luma + SHADOW), which makes it
# four times as great in black as in white.
SOFTENING, SHADOW = np.array([1, 4, 1]), 85
# Some clips have a black line at the top or the bottom, which no deinterlacer can guess from the other field.
EDGE_ROWS = 4


@dataclass(frozen=True)
class Damage:
    name: str
    spoil: Callable[[Sequence[Frame]], list[Frame]]
    cycle: int = 1  # it takes a multiple of so many frames
    rate: Fraction = Fraction(25)
    interlace: str = "p"  # as in Y4M
    unscored_rows: int = 0  # at the top, and at the bottom


def camera_noise(white: Levels, luma: Plane) -> Levels:
    """Of the same RMS as the white noise that it is made of."""
    kernel = SOFTENING / np.linalg.norm(SOFTENING)
    for axis in -1, -2:
        white = np.tensordot(kernel, [np.roll(white, shift, axis) for shift in (-1, 0, 1)], 1)
    variance = 1 / (luma.astype(np.float64) + SHADOW)
    shaped: Levels = white * np.sqrt(variance / variance.mean())
    return shaped


def noise(sigma: float, *, camera: bool = False) -> Damage:
    def spoil(frames: Sequence[Frame]) -> list[Frame]:
        random = np.random.default_rng(0)

        def noisy(plane: Plane, luma: Plane) -> Plane:
            white = random.standard_normal(plane.shape)
            levels = plane + sigma * (camera_noise(white, luma) if camera else white)
            return levels.round().clip(0, 255).astype(np.uint8)

        return [Frame(noisy(each.luma, each.luma), noisy(each.chroma, each.luma[::2, ::2])) for each in frames]

    return Damage(f"{'Camera' if camera else 'White'} noise, sigma {sigma:g}", spoil)


def weave(instants: Sequence[Frame]) -> list[Frame]:
    """A field from each, top first. Chroma's rows alternate between the fields as luma's do."""

    def planes(top: Plane, bottom: Plane) -> Plane:
        if top.shape[-2] % 2:
            raise QualityError("fields of 4:2:0 need a height that is a multiple of 4")
        is_top = np.arange(top.shape[-2])[:, None] % 2 == 0
        return np.where(is_top, top, bottom)

    pairs = zip(instants[::2], instants[1::2], strict=True)
    return [Frame(planes(top.luma, bottom.luma), planes(top.chroma, bottom.chroma)) for top, bottom in pairs]


def pull_down(film: Sequence[Frame]) -> list[Frame]:
    """The frames last two and three fields in turn."""
    return weave([frame for number, frame in enumerate(film) for _ in range(2 + number % 2)])


INTERLACING = Damage("Interlaced", weave, cycle=2, interlace="t", unscored_rows=EDGE_ROWS)
TELECINE = Damage("Telecined", pull_down, cycle=4, rate=Fraction(30000, 1001), interlace="t")
