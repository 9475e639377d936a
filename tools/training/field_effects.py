"""Captions, fades, wipes, flecks and repeated frames, where a deinterlacer's mistakes show most."""

import numpy as np
import torch
from torch import Tensor

import damage
from layers import FRAMES, Dice

TIMES = range(-(FRAMES // 2), FRAMES // 2 + 1)


def strokes(height: int, width: int, dice: Dice) -> Tensor:
    """The coverage of a band of print, whose strokes lie on whole pixels and may be one thin."""
    size = int(dice.spread(4, 22))
    thickness = 1 + int(dice.uniform(0, size / 6))
    top = int(dice.uniform(0, height / 2))
    ink = np.zeros((height, width), np.float32)
    count = int(dice.uniform(0.3, 1.2) * height * width / size**2)
    for y, x, length, kind in dice.generator.integers(
        (top, 0, 1, 0), (top + height // 2, width, size + 1, 20), (count, 4)
    ):
        down, across = (length, thickness) if kind < 9 else (thickness, length * (8 if kind == 9 else 1))
        ink[y : y + down, x : x + across] = 1
    sharp = torch.from_numpy(ink)[None]
    return sharp.lerp(damage.blurred(sharp), dice.uniform(0, 1) * dice.chance(0.5))


def captioned(frames: Tensor, dice: Dice) -> Tensor:
    """The print stands still, crawls or rolls, and may have a shadow."""
    still = strokes(frames.shape[2], frames.shape[3], dice) * (dice.uniform(0.4, 1) if dice.chance(0.2) else 1)
    speed, axis = round(dice.normal(3)) * dice.chance(0.25), 1 + dice.chance(0.5)
    ink = torch.stack([still.roll(speed * time, axis) for time in TIMES])
    if dice.chance(0.3):
        frames = frames.lerp(torch.tensor([16.0, 128, 128])[:, None, None], ink.roll((1, 1), (2, 3)))
    tint = dice.vector(45) * dice.chance(0.5)
    colour = [235 if dice.chance(0.5) else dice.uniform(16, 235), 128 + tint.real, 128 + tint.imag]
    return frames.lerp(torch.tensor(colour, dtype=frames.dtype)[:, None, None], ink)


def faded(frames: Tensor, dice: Dice) -> Tensor:
    """Steadily, or by flashes."""
    rate, is_steady = dice.normal(dice.spread(0.02, 0.15)), dice.chance(0.7)
    gains = torch.tensor([1 + rate * (time if is_steady else dice.normal()) for time in TIMES]).clamp(min=0)
    goal = torch.tensor([16.0 if dice.chance(0.8) else 235.0, 128, 128])[:, None, None]
    return goal + (frames - goal) * gains[:, None, None, None]


def wiped(frames: Tensor, other: Tensor, dice: Dice) -> Tensor:
    """From some frame on, another scene covers a part of the picture, or all: a cut that is not detected."""
    first = int(dice.uniform(1, FRAMES))
    top, left = (int(dice.uniform(0, 0.6) * side) * dice.chance(0.6) for side in frames.shape[2:])
    frames[first:, :, top:, left:] = other[first:, :, top:, left:]
    return frames


def flecked(frames: Tensor, dice: Dice) -> Tensor:
    """With things that are in one frame only: sparks, dirt, or what is too fast to follow."""
    size, places = dice.spread(2, 12), torch.arange(max(frames.shape[2:]))
    for frame in frames:
        for _ in range(dice.count(100 / size)):
            y, x = (int(dice.uniform(0, side)) for side in frame.shape[1:])
            piece = frame[0, y : y + int(2 * size * dice.spread(0.7, 1.5)), x : x + int(2 * size * dice.spread(0.7, 2))]
            down, across = ((2 * places[:side] + 1) / side - 1 for side in piece.shape)
            depth = (1 - torch.hypot(down[:, None], across)) * size * dice.spread(0.4, 2)
            piece.lerp_(torch.tensor(dice.uniform(16, 235)), depth.clamp(0, 1))
    return frames


def edited(frames: Tensor, other: Tensor, dice: Dice) -> Tensor:
    if dice.chance(0.04):
        frames = frames[[0, 0, 2, 2, 4] if dice.chance(0.5) else [0, 2, 2, 4, 4]]  # film, at two fields a frame
    frames = frames[[FRAMES // 2] * FRAMES] if dice.chance(0.05) else frames
    frames = flecked(frames, dice) if dice.chance(0.12) else frames
    frames = wiped(frames, other, dice) if dice.chance(0.08) else frames
    frames = faded(frames, dice) if dice.chance(0.09) else frames
    return captioned(frames, dice) if dice.chance(0.16) else frames
