"""Examples for the deinterlacer: cells of filmed scenes, as the library's own code presents them to the network."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

import damage
from field_effects import edited
from field_lab import CELL, CHANNELS, FieldLab
from field_scenes import SIDE, field_scene
from lab import Lab
from layers import FRAMES, Dice

CELLS_OF_TAKE = 512
# How many fields there are before and after, and how often.
REACHES = {(2, 2): 0.72, (1, 2): 0.06, (2, 1): 0.06, (0, 2): 0.06, (2, 0): 0.06} | dict.fromkeys(
    [(0, 0), (0, 1), (1, 0), (1, 1)], 0.01
)


def rendered(library: Path, textures: Tensor, seed: int, count: int) -> Tensor:
    """Scenes, frames, planes of Y, U and V, rows, columns."""
    lab = Lab(library, False, SIDE, SIDE)
    scenes, motion = torch.empty(count, FRAMES, 3, SIDE, SIDE, dtype=torch.half), torch.empty(2, SIDE // 2, SIDE // 2)
    for number in range(count):
        record, frames = field_scene(seed, number, len(textures)), torch.empty(scenes.shape[1:])
        lab.render(record.ctypes.data, textures.data_ptr(), frames.data_ptr(), motion.data_ptr())
        scenes[number] = frames
    lab.close()
    return scenes


def shot(scene: Tensor, dice: Dice) -> Tensor:
    """Turned, perhaps backwards, and through another lens."""
    frames = scene.float().flip([axis for axis in (0, 2, 3) if dice.chance(0.5)])
    frames = frames.mT if dice.chance(0.5) else frames
    return damage.focused((frames - 128) * dice.spread(0.6, 1.4) + 128, dice)


def restless(frames: Tensor, dice: Dice) -> Tensor:
    """Real detail never quite follows its motion: it glints, trembles and is coded anew."""
    detail = (frames - damage.blurred(frames))[:, :1].square()
    strength = dice.spread(0.15, 1) * damage.blurred(damage.blurred(detail)).sqrt()
    frames[:, :1] += strength * damage.grainy(torch.zeros_like(detail), 1, dice.uniform(0.5, 1))
    return frames


def filmed(scene: Tensor, other: Tensor, dice: Dice) -> NDArray[np.uint8]:
    """One of many takes of a scene, with noise and a codec's marks."""
    frames = shot(scene, dice)
    frames = edited(restless(frames, dice) if dice.chance(0.3) else frames, other, dice)
    strength, softness = dice.spread(0.15, 4) * dice.chance(0.85), dice.uniform(0, 1)
    step = dice.spread(1.5, 12) * dice.chance(0.4)
    planes = []
    for clean, share in ((frames[:, :1], 1), (damage.blurred(frames[:, 1:])[..., ::2, ::2], 0.5)):
        noisy = damage.grainy(clean, share * strength, softness)
        planes.append((damage.coded(noisy, step) if step else noisy).flatten(1))
    return np.asarray(torch.cat(planes, 1).round().clamp(0, 255).to(torch.uint8))


@dataclass(frozen=True)
class Examples:
    """Each begins with the take and the cell."""

    evidence: Tensor
    differences: Tensor
    lacking: Tensor  # the true samples less the bobbed ones

    def batch(self, takes: int, cells: int) -> "Examples":
        """The cells of a take are in random order, so any run of them will do."""
        runs = torch.randint(len(self.evidence) * CELLS_OF_TAKE // cells, [takes])
        return Examples(*(each.view(-1, cells, *each.shape[2:])[runs].float() for each in vars(self).values()))


def examples_of(library: Path, preset: str, scenes: Tensor, takes: int, seed: int) -> Examples:
    lab, dice, channels = FieldLab(library, preset, SIDE, SIDE), Dice(seed), CHANNELS[preset]
    examples = Examples(
        torch.empty(takes, CELLS_OF_TAKE, channels[0], dtype=torch.uint8),
        torch.empty(takes, CELLS_OF_TAKE, CELL, channels[-1], dtype=torch.int16),
        torch.empty(takes, CELLS_OF_TAKE, CELL, dtype=torch.int16),
    )
    cells = lab.cells(0)
    # The edges of so small a picture would count for too much.
    cells = cells[(abs(2 * (cells[:, 1:] << (cells[:, :1] > 0)) - SIDE) < SIDE - 8).all(1)]
    for take in range(takes):
        frames = filmed(scenes[take % len(scenes)], scenes[(take + 1) % len(scenes)], dice)
        reach = list(REACHES)[dice.generator.choice(len(REACHES), p=list(REACHES.values()))]
        parity = int(dice.chance(0.5))
        chosen = cells[dice.generator.integers(len(cells), size=CELLS_OF_TAKE)] - np.array([0, 0, parity], np.int32)
        _, found = lab.fill(frames, reach, parity, chosen)
        lacking = frames[FRAMES // 2][lab.places(chosen)].astype(np.int16) - found.bobbed
        for to, values in zip(vars(examples).values(), (found.evidence, found.differences, lacking), strict=True):
            to[take] = torch.from_numpy(values)
    lab.close()
    return examples
