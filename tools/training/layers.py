"""The records of lab/render.h, and a stage that fills them in."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import ArrayLike, NDArray

# A place, or a turn with a scale, at each moment: as each of the five frames' shutter opens and closes.
Track = NDArray[np.complex128]

FRAMES = 5
MAX_LAYERS = 128
WAVES = 3
WAVE = np.dtype([("number", "f4", 2), ("amplitude", "f4", 2), ("phase", "f4"), ("frequency", "f4")])
LAYER = np.dtype(
    [
        ("poses", "f4", (FRAMES, 2, 2, 3)),
        ("circles", "f4", (FRAMES, 3)),
        ("lights", "f4", FRAMES),
        ("waves", WAVE, WAVES),
        ("half_size", "f4", 2),
        *((name, "f4") for name in ("rounding", "taper", "roughness", "softness", "opacity")),
        *((name, "f4") for name in ("pattern", "period", "stroke", "texture", "texture_scale")),
        ("texture_shift", "f4", 2),
        ("colour", "f4", 3),
        ("contrast", "f4", 3),
        ("shading", "f4"),
    ]
)
SCENE = np.dtype(
    [("times", "f4", FRAMES), ("shutter", "f4"), ("aperture", "f4"), ("count", "f4"), ("layers", LAYER, MAX_LAYERS)]
)

Look = dict[str, ArrayLike]  # fields of LAYER


class Pattern(IntEnum):
    SOLID = 0
    LEAVES = 1
    BRANCHES = 2
    LATTICE = 3
    LETTERS = 4
    RING = 5


class Dice:
    def __init__(self, *seed: int) -> None:
        self.generator = np.random.default_rng(seed)

    def uniform(self, low: float, high: float) -> float:
        return self.generator.uniform(low, high)

    def spread(self, low: float, high: float) -> float:
        """Even in the logarithm."""
        return float(low * (high / low) ** self.generator.random())

    def normal(self, deviation: float = 1) -> float:
        return self.generator.normal(0, deviation)

    def vector(self, deviation: float = 1) -> complex:
        return complex(self.normal(deviation), self.normal(deviation))

    def chance(self, probability: float) -> bool:
        return self.generator.random() < probability

    def count(self, mean: float) -> int:
        return int(self.generator.poisson(mean))


@dataclass(frozen=True)
class Pose:
    """The picture has a layer's point q at place + turn * (q + squeeze * conjugate(q))."""

    place: Track
    turn: Track
    squeeze: Track | complex = 0

    def point(self, at: complex) -> Track:
        return self.place + self.turn * (at + self.squeeze * at.conjugate())

    def inverse(self) -> NDArray[np.float64]:
        """Matrices from the picture to the layer."""
        places = np.stack([np.ones_like(self.place), np.full_like(self.place, 1j), -self.place]) / self.turn
        columns = (places - self.squeeze * places.conj()) / (1 - np.abs(self.squeeze) ** 2)
        return np.moveaxis(np.stack([columns.real, columns.imag]), (0, 1), (2, 3))


def ripples(dice: Dice, size: float, speed: float) -> NDArray[np.void]:
    """Waves that bend a layer by about `speed` pixels a frame, and never fold it."""
    waves = np.zeros(WAVES, WAVE)
    for i in range(WAVES):
        number, frequency = dice.vector(dice.spread(0.5, 5) / size), dice.spread(0.1, 0.8)
        amplitude = dice.vector(speed / frequency)
        amplitude *= min(1, 0.17 / abs(number * amplitude + 1e-9))
        waves[i] = (number.real, number.imag), (amplitude.real, amplitude.imag), dice.uniform(0, 7), frequency
    return waves


def layer(pose: Pose, half_size: tuple[float, float], look: Look) -> NDArray[np.void]:
    record = np.zeros((), LAYER)
    record["opacity"] = record["lights"] = 1
    for name, value in look.items():
        record[name] = value
    record["half_size"], record["poses"] = half_size, pose.inverse()
    fringe = record["softness"] + 4 * record["roughness"] + np.abs(record["waves"]["amplitude"]).sum()
    reach = (np.hypot(half_size[0] * (1 + abs(record["taper"])), half_size[1]) + fringe) * (1 + np.abs(pose.squeeze))
    centres = pose.place.mean(1)
    radii = (reach * np.abs(pose.turn)).max(1) + np.abs(pose.place[:, 0] - centres) + 2
    record["circles"] = np.stack([centres.real, centres.imag, radii], 1)
    return record
