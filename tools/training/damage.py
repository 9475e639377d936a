"""What lenses, sensors and codecs do to rendered frames."""

import math

import torch
from torch import Tensor
from torch.nn import functional

from layers import Dice

BLOCK = 8


def blurred(planes: Tensor) -> Tensor:
    padded = functional.pad(planes, (1, 1, 1, 1), "replicate")
    rows = (padded[..., :-2, :] + padded[..., 2:, :]).add_(padded[..., 1:-1, :], alpha=2)
    return (rows[..., :-2] + rows[..., 2:]).add_(rows[..., 1:-1], alpha=2).div_(16)


def focused(planes: Tensor, dice: Dice) -> Tensor:
    """Softer, or sharpened as cameras do."""
    return planes.lerp(blurred(planes), dice.uniform(-1, 0.8))


def grainy(planes: Tensor, strength: float, softness: float) -> Tensor:
    grain = torch.randn_like(planes)
    return planes + strength * grain.lerp(2.7 * blurred(grain), softness)


def coded(planes: Tensor, step: float) -> Tensor:
    """With the cosine transform of each block quantised. Small coefficients vanish first, as in encoders."""
    index = torch.arange(BLOCK, device=planes.device)
    basis = torch.cos((2 * index + 1) * index[:, None] * (math.pi / 2 / BLOCK)) * math.sqrt(2 / BLOCK)
    basis[0] /= math.sqrt(2)
    blocks = planes.unflatten(-1, (-1, BLOCK)).unflatten(-3, (-1, BLOCK))
    levels = torch.einsum("uy,...iyjx,vx->...iujv", basis, blocks, basis) / step
    levels = levels.sign() * (levels.abs() + 0.35).floor()
    return torch.einsum("uy,...iujv,vx->...iyjx", basis, levels * step, basis).reshape(planes.shape)


def as_video(frames: Tensor, dice: Dice) -> tuple[Tensor, Tensor]:
    """From full planes of Y, U and V to damaged 4:2:0 sources, a row of bytes each, and the last frame's luma.

    That is coded alike, since a codec's marks stay where the picture stays. It has no grain, which can only be guessed.
    """
    strength, softness = dice.spread(0.08, 4), dice.uniform(0, 1)
    step = dice.spread(1.5, 16) if dice.chance(0.65) else 0.1
    luma, chroma = frames[:-1, :1], functional.avg_pool2d(frames[:-1, 1:], 2)
    planes = [coded(grainy(*each, softness), step).flatten(1) for each in ((luma, strength), (chroma, strength / 2))]
    return torch.cat(planes, 1).round().clamp(0, 255).to(torch.uint8), coded(frames[-1, :1], step).clamp(0, 255)
