"""Textures from noise alone: no photograph enters the training. They repeat without a seam."""

import math

import torch
from torch import Tensor
from torch.nn import functional

SIDE = 512
BATCH = 32


def uniform(low: float, high: float, *shape: int) -> Tensor:
    return low + (high - low) * torch.rand(*shape, 1, 1)


def spread(low: float, high: float, *shape: int) -> Tensor:
    """Even in the logarithm."""
    return uniform(math.log(low), math.log(high), *shape).exp()


def frequencies() -> tuple[Tensor, Tensor]:
    return torch.fft.rfftfreq(SIDE)[None], torch.fft.fftfreq(SIDE)[:, None]


def filtered(planes: Tensor, response: Tensor) -> Tensor:
    result: Tensor = torch.fft.irfft2(torch.fft.rfft2(planes) * response)
    return result


def noise(count: int, slope: Tensor, longest: Tensor, stretch: float = 0.6) -> Tensor:
    """Of deviation 1, with a spectrum that falls by `slope` below the wavelength `longest`, and a grain direction."""
    across, down = frequencies()
    angle, ratio = uniform(0, math.pi, count, 1), (torch.randn(count, 1, 1, 1) * stretch).exp()
    along, athwart = across * angle.cos() + down * angle.sin(), down * angle.cos() - across * angle.sin()
    radius = torch.hypot(along * ratio, athwart / ratio) * longest
    planes = filtered(torch.randn(count, 1, SIDE, SIDE), (1 + radius.square()) ** (-slope / 2))
    planes = planes - planes.mean((2, 3), keepdim=True)
    return planes / planes.std((2, 3), keepdim=True)


def colours(count: int, rows: int = 1, columns: int = 1) -> Tensor:
    return torch.randn(count, 3, rows, columns) * torch.tensor([45, 9, 9])[:, None, None]


def panels(count: int) -> Tensor:
    """Rectangles of uneven sizes, as buildings, shelves and print have."""
    cells = 96
    rows, columns = ((torch.rand(count, SIDE) < spread(0.006, 0.2, count)[:, 0]).cumsum(1) % cells for _ in range(2))
    table = colours(count, cells, cells) * 0.6 + colours(count, cells, 1) * 0.5 + colours(count, 1, cells) * 0.5
    return table[torch.arange(count)[:, None, None], :, rows[:, :, None], columns[:, None]].permute(0, 3, 1, 2)


def stripes(count: int) -> Tensor:
    waves = (torch.randn(2, count, 1, 1, 1) * spread(4, 45, count, 1)).round() * (2 * math.pi / SIDE)
    steps = torch.arange(SIDE)
    phase = (
        waves[0] * steps
        + waves[1] * steps[:, None]
        + noise(count, torch.tensor(3), torch.tensor(300)) * spread(0.03, 3, count, 1)
    )
    return colours(count) * (3 * phase.sin() + uniform(-2.5, 2.5, count, 1)).tanh()


def mask(count: int, longest: Tensor, least: float, most: float) -> Tensor:
    """Patches with sharp edges, where a noise exceeds a threshold between these two."""
    level = noise(count, uniform(2.2, 4, count, 1), longest) - uniform(least, most, count, 1)
    return (level * longest / 5 + 0.5).clamp(0, 1)


def material(count: int) -> Tensor:
    size = spread(8, 160, count, 1)
    planes = torch.zeros(count, 3, SIDE, SIDE)
    for _ in range(6):
        planes = planes.lerp(colours(count), mask(count, size * spread(0.4, 2.5, count, 1), 0.3, 1.3))
    kind = uniform(0, 1, count, 1)
    planes = torch.where(kind < 0.25, panels(count), torch.where(kind > 0.92, stripes(count), planes))
    planes = planes * spread(0.1, 1.2, count, 1) + colours(count) * 0.6
    planes += noise(count, torch.tensor(2.3), spread(60, 400, count, 1)) * colours(count) * 0.35
    roughness = spread(0.6, 26, count, 1) * (0.4 * noise(count, torch.tensor(2.5), torch.tensor(150))).exp()
    fine = noise(count, uniform(0.6, 1.8, count, 1), spread(5, 100, count, 1)) * roughness
    planes += fine * (torch.tensor([1, 0, 0])[:, None, None] + torch.randn(count, 3, 1, 1) * 0.1)
    return filtered(planes, (-2 * (math.pi * spread(0.3, 1.8, count, 1) * torch.hypot(*frequencies())).square()).exp())


def textures(count: int) -> Tensor:
    """Texels of four signed bytes, as lab/render.h reads them. `count` is a multiple of BATCH."""
    batches = []
    for _ in range(count // BATCH):
        planes = material(BATCH)
        for _ in range(2):
            planes = planes.lerp(material(BATCH), mask(BATCH, spread(120, 500, BATCH, 1), -0.2, 1.2))
        outline = 32 * noise(BATCH, uniform(2.6, 4, BATCH, 1), spread(30, 120, BATCH, 1), 0.3)
        texels = functional.hardtanh(torch.cat([planes - planes.mean((2, 3), keepdim=True), outline], 1), -127, 127)
        batches.append(texels.round().to(torch.int8).permute(0, 2, 3, 1))
    return torch.cat(batches).contiguous()
