"""Pairs of grey pictures with their true flow. Places and vectors are complex numbers, x + iy, in pixels."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from video import Plane

Places = NDArray[np.complex128]
Levels = NDArray[np.float64]
Motion = Callable[[Places], Places]  # the vector of each place of the earlier picture

TEXTURE_SIDE = 1024
BLUR_SAMPLES = 7


@dataclass(frozen=True)
class Pair:
    earlier: Plane
    later: Plane
    truth: Places  # for each pixel of the earlier picture; NaN where it is unknown


@dataclass(frozen=True)
class Kind:
    """Speeds are for a picture 512 pixels wide, and grow with it."""

    pan: float = 4  # pixels; half as much at least
    zoom: float = 0  # likewise, as a share of the size
    turn: float = 0  # likewise, in radians
    waves: float = 0  # pixels by which the background is bent
    things: int = 0  # that move in front of it
    speed: float = 10  # of those, in pixels
    noise: float = 1  # RMS, in levels
    shutter: float = 0  # the share of the motion that is blurred
    light: float = 0  # the greatest share by which the light changes, unevenly


KINDS = {
    "small pan": Kind(pan=2),
    "large pan": Kind(pan=50),
    "zoom": Kind(zoom=0.06),
    "rotation": Kind(turn=0.06),
    "waves": Kind(waves=3),
    "layers": Kind(zoom=0.01, things=5),
    "fast layers": Kind(pan=12, turn=0.01, things=5, speed=32),
    "noise": Kind(zoom=0.01, things=2, noise=10),
    "blur": Kind(pan=12, things=3, speed=20, shutter=0.6),
    "light": Kind(turn=0.01, things=2, light=0.15),
}


def sample(texture: Levels, places: Places) -> Levels:
    """By Catmull-Rom's cubic. The texture is mirrored at its edges."""

    def taps(positions: Levels, length: int) -> list[tuple[NDArray[np.int64], Levels]]:
        whole = np.floor(positions).astype(np.int64)
        f, g = positions - whole, 1 - (positions - whole)
        weights = -f * g * g / 2, g + f * g * (1 - 1.5 * f), f + f * g * (1 - 1.5 * g), -g * f * f / 2
        indices = ((whole + i) % (2 * length) for i in range(-1, 3))
        return [(np.minimum(i, 2 * length - 1 - i), weight) for i, weight in zip(indices, weights, strict=True)]

    rows, columns = taps(places.imag, texture.shape[0]), taps(places.real, texture.shape[1])
    return np.asarray(sum(down * sum(across * texture[y, x] for x, across in columns) for y, down in rows))


class Stage:
    """Draws the parts of one scene. Without photographs, it makes its own textures."""

    def __init__(self, seed: Sequence[int], width: int, height: int, photographs: Sequence[Plane]) -> None:
        self.random, self.photographs = np.random.default_rng(seed), photographs
        self.size, self.scale = complex(width, height), width / 512
        self.places: Places = np.arange(width) + 1j * np.arange(height)[:, None]

    def amount(self, most: float) -> float:
        return float(most * self.random.uniform(0.5, 1) * self.random.choice([-1, 1]))

    def vector(self, longest: float) -> complex:
        return complex(self.amount(longest) * np.exp(1j * self.random.uniform(0, np.pi)))

    def anywhere(self) -> complex:
        return complex(self.random.uniform(0, self.size.real), self.random.uniform(0, self.size.imag))

    def texture(self) -> Levels:
        """A photograph, or soft patches with outlines under a grain that is strong in places and absent in others."""
        if self.photographs:
            return self.photographs[int(self.random.integers(len(self.photographs)))].astype(np.float64)
        frequencies = np.hypot(np.fft.rfftfreq(TEXTURE_SIDE), np.fft.fftfreq(TEXTURE_SIDE)[:, None])

        def filtered(levels: Levels, response: Levels) -> Levels:
            return np.fft.irfft2(np.fft.rfft2(levels) * response)

        def noise(longest: float, slope: float) -> Levels:
            white = self.random.normal(size=(TEXTURE_SIDE, TEXTURE_SIDE))
            levels = filtered(white, (1 + (frequencies * longest) ** 2) ** (-slope / 2))
            return np.asarray(levels / levels.std())

        patches = sum(self.amount(40) * (noise(self.random.uniform(40, 200), 3) > 0.5) for _ in range(3))
        grain = noise(30, self.random.uniform(0.8, 1.8)) * self.random.uniform(3, 14) * np.exp(0.8 * noise(300, 4))
        softness = self.random.uniform(0.5, 1.2)
        return filtered(
            self.random.uniform(90, 160) + patches + grain, np.exp(-2 * (np.pi * softness * frequencies) ** 2)
        )

    def motion(self, centre: complex, pan: float, zoom: float, turn: float, waves: float = 0) -> Motion:
        shift, change = self.vector(pan * self.scale), np.exp(complex(self.amount(zoom), self.amount(turn))) - 1
        ripples = [(self.vector(waves * self.scale / 2), self.vector(0.04 / self.scale)) for _ in range(3)]
        return lambda at: (
            shift + change * (at - centre) + sum(height * np.sin((number * at).real) for height, number in ripples)
        )

    def outline(self, centre: complex) -> Callable[[Places], Levels]:
        """How much of each place a lobed shape covers."""
        radius, slant = self.random.uniform(15, 80) * self.scale, self.vector(0.5)
        lobes = [self.vector(0.3 / count) for count in range(2, 7)]

        def cover(at: Places) -> Levels:
            offset = at - centre + slant * (at - centre).conj()
            bulge = sum((lobe * np.exp(1j * count * np.angle(offset))).real for count, lobe in enumerate(lobes, 2))
            return np.asarray(np.clip(radius * (1 + bulge) - np.abs(offset) + 0.5, 0, 1))

        return cover


def pair(kind: Kind, stage: Stage) -> Pair:
    """The later picture shows each layer in place, and the earlier one shows what each pixel moves to."""
    places = stage.places
    layers: list[tuple[Motion, Callable[[Places], Levels]]] = [
        (stage.motion(stage.size / 2, kind.pan, kind.zoom, kind.turn, kind.waves), lambda at: np.ones(at.shape))
    ]
    for centre in (stage.anywhere() for _ in range(kind.things)):
        layers.append((stage.motion(centre, kind.speed, 0.03, 0.05), stage.outline(centre)))
    moments = np.linspace(-0.5, 0.5, BLUR_SAMPLES) * kind.shutter if kind.shutter else np.zeros(1)
    exposures, truth = np.zeros((2, len(moments), *places.shape)), np.zeros_like(places)
    for motion, outline in layers:
        texture, origin, vectors = stage.texture(), stage.anywhere(), motion(places)
        truth = np.where(outline(places + vectors) >= 0.5, vectors, truth)
        for exposure, lead in zip(exposures, (1, 0), strict=True):
            for picture, moment in zip(exposure, moments, strict=True):
                at = places + (lead + moment) * vectors
                cover = outline(at)
                shown = cover > 0
                picture[shown] += cover[shown] * (sample(texture, at[shown] + origin) - picture[shown])
    pictures = exposures.mean(1)
    pictures[1] *= 1 + kind.light * np.sin((stage.vector(0.02 / stage.scale) * (places - stage.anywhere())).real)
    pictures += stage.random.normal(0, kind.noise, pictures.shape)
    earlier, later = np.clip(np.rint(pictures), 0, 255).astype(np.uint8)
    return Pair(earlier, later, truth)
