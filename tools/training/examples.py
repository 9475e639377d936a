"""A pool of examples: square pieces of generated scenes, as the library's own code presents them to the network."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

import damage
from lab import CELL, T_ONE, Lab, finding_layouts
from layers import FRAMES, Dice
from model import picture_of
from scenes import FORMATS, Scene

SIDE = 192  # pixels
PER_SCENE = 4

Batch = dict[str, Tensor]


def examine(lab: Lab, sources: Tensor, outer: tuple[bool, bool], t: int) -> tuple[Tensor, Batch]:
    """The library's picture between the middle two of four, and its findings."""
    layouts = finding_layouts(lab.width, lab.height)
    findings = {name: torch.empty(shape, dtype=getattr(torch, kind)) for name, (shape, kind) in layouts.items()}
    picture = torch.empty_like(sources[0])
    lab.draw(sources.data_ptr(), outer, t, picture.data_ptr(), [each.data_ptr() for each in findings.values()])
    return picture, findings


def cells_of(planes: Tensor, side: int) -> Tensor:
    """From (planes, height, width) to (planes, rows, columns, side * side)."""
    return functional.pixel_unshuffle(planes[:, None], side).permute(0, 2, 3, 1)


def pieces(cells: Tensor) -> Tensor:
    """From (planes, rows, columns, values) to the same for each row and column of pieces."""
    side = SIDE // CELL
    planes, rows, columns, _ = cells.shape
    return cells.reshape(planes, rows // side, side, columns // side, side, -1).permute(1, 3, 0, 2, 4, 5)


def visibility(planes: Tensor) -> Tensor:
    """How much wrong motion would show, by the detail in luma and colour around each 2x2 pixels."""
    detail = (planes - functional.avg_pool2d(planes, 5, 1, 2, count_include_pad=False)).abs().sum(0, keepdim=True)
    return (functional.avg_pool2d(detail, 6, 2, 2) / 3.5).clamp(0.1, 1.5)


class Pool:
    """Its tensors are made on PyTorch's default device."""

    def __init__(self, library: Path, textures: Tensor, size: int, seed: int) -> None:
        self.textures, self.size = textures, size // PER_SCENE * PER_SCENE
        self.labs = {each: Lab(library, textures.is_cuda, each.width, each.height, each.options) for each in FORMATS}
        self.dice = Dice(seed)
        self.examples: Batch = {}
        self.next = 0

    def film(self, scene: Scene) -> Batch:
        """All cells of a scene."""
        lab, dice = self.labs[scene.format], self.dice
        record = torch.from_numpy(scene.record.view(np.float32)).to(self.textures.device)
        frames, motion = torch.empty(FRAMES, 3, lab.height, lab.width), torch.empty(2, lab.height // 2, lab.width // 2)
        lab.render(record.data_ptr(), self.textures.data_ptr(), frames.data_ptr(), motion.data_ptr())
        frames = damage.focused(frames, dice)
        bar = int(dice.uniform(2, 50)) * dice.chance(0.08)
        frames[:, 0, :bar], frames[:, 1:, :bar] = 16, 128
        sources, truth = damage.as_video(frames, dice)
        _, cells = examine(lab, sources, scene.outer, scene.t)
        # Bars are drawn after the network. Where no lead can be right, the draft's blur is better than a patchwork.
        kept = lab.height if scene.is_hopeless else bar
        truth[:, :kept] = picture_of(cells["draft"])[0, :, :kept]
        answers = {
            "truth": cells_of(truth, CELL),
            "true_motion": cells_of(motion, CELL // 2),
            "visible": cells_of(visibility(frames[-1]), CELL // 2) * (not scene.is_hopeless),
        }
        return cells | {name: values.half() for name, values in answers.items()}

    def add(self, scene: Scene) -> None:
        """Replaces the oldest examples by pieces of the scene, rather those that its draft gets wrong."""
        cut = {name: pieces(cells) for name, cells in self.film(scene).items()}
        errors = (cut["truth"].float() - cut["draft"]).square().mean((2, 3, 4, 5)).sqrt() + 1
        chosen = (errors.flatten() / torch.empty(errors.numel()).exponential_()).topk(PER_SCENE).indices
        new = {name: each[chosen // errors.shape[1], chosen % errors.shape[1]] for name, each in cut.items()}
        new |= {
            "t": torch.full([PER_SCENE], scene.t / T_ONE),
            "zoom": torch.full([PER_SCENE], float(scene.format.zoom)),
        }
        for name, values in new.items():
            if name not in self.examples:
                self.examples[name] = values.new_empty(self.size, *values.shape[1:])
            self.examples[name][self.next : self.next + PER_SCENE] = values
        self.next = (self.next + PER_SCENE) % self.size

    def renew(self, scenes: Iterator[Scene], share: float = 1) -> None:
        for _ in range(int(share * self.size) // PER_SCENE):
            self.add(next(scenes))

    def batch(self, size: int) -> Batch:
        chosen = torch.randint(self.size, [size])
        return {name: values.index_select(0, chosen) for name, values in self.examples.items()}
