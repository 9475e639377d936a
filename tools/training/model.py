"""The network in floats, for training. It has the layers and the ranges of integer_model.py."""

import math

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from integer_model import DRAFT_WEIGHT, GROUP, MOST_ACTIVE, SHAPES, IntegerModel, Layer, Shape, rounded_weights
from lab import CELL, LEADS, WINDOW_LEADS

UNIT = 32  # integer steps in an activation of 1
# Inputs are centred for the optimiser's sake; the integer model has this in its biases.
EVIDENCE_CENTRE = 1.0
# At first the leads together have about eight times the draft's weight.
FIRST_VOTE = 3.25
# Straight lines between the octaves lie this much above the exponential, on average.
VOTE_WEIGHT_SCALE = 1.04 / 2


def active(values: Tensor) -> Tensor:
    return functional.hardtanh(values, 0, MOST_ACTIVE / UNIT)


def picture_of(cells: Tensor) -> Tensor:
    """From (batch, rows, columns, 16) to (batch, 1, height, width)."""
    return functional.pixel_shuffle(cells.permute(0, 3, 1, 2).contiguous(), CELL)


def as_array(values: Tensor) -> NDArray[np.float64]:
    return np.asarray(values.detach().cpu(), np.float64)


class FloatLayer(nn.Module):
    """Over tensors that end with rows, columns and channels."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape = shape
        spread = (0.5 if shape.adds else 1.2) / math.sqrt(shape.inputs * shape.side**2)
        self.weight = nn.Parameter(torch.randn(shape.filters, shape.side, shape.side, shape.inputs) * spread)
        self.bias = nn.Parameter(torch.full([shape.filters], 0.0 if shape.adds else 0.2))

    def forward(self, cells: Tensor) -> Tensor:
        weight, bias = self.weight.to(cells.dtype), self.bias.to(cells.dtype)
        if self.shape.side > 1:
            planes = cells.flatten(0, -4).permute(0, 3, 1, 2)
            sums = functional.conv2d(planes, weight.permute(0, 3, 1, 2), bias, self.shape.stride, 1).permute(0, 2, 3, 1)
            return sums.reshape(*cells.shape[:-3], *sums.shape[1:])
        sums = functional.linear(cells, weight.flatten(1), bias)
        if not self.shape.spreads:
            return sums
        batch, rows, columns, _ = cells.shape
        split = sums.view(batch, rows, columns, -1, 2, 2, GROUP)
        return split.permute(0, 1, 4, 2, 5, 3, 6).reshape(batch, 2 * rows, 2 * columns, -1)


class Chooser(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.layers = [FloatLayer(shape) for shape in SHAPES]
        self.registered_layers = nn.ModuleList(self.layers)
        # The windows are all alike.
        self.kinds = nn.Buffer((torch.arange(LEADS) - WINDOW_LEADS + 1).clamp(min=0))
        self.kind_biases = nn.Parameter(torch.zeros(LEADS - WINDOW_LEADS + 1, SHAPES[0].outputs))
        with torch.no_grad():
            self.layers[1].bias.fill_(1)
            self.layers[-3].weight.mul_(0.3)
            self.layers[-3].bias.fill_(0.5)
            self.layers[-1].weight.zero_()
            self.layers[-1].bias.fill_(FIRST_VOTE)

    def votes(self, evidence: Tensor, present: Tensor, draft: Tensor) -> Tensor:
        see, distil, *body, judge, vote = self.layers
        biases = self.kind_biases.index_select(0, self.kinds).to(present.dtype)[:, None, None]
        centred = torch.add(present.new_full([], -EVIDENCE_CENTRE), evidence, alpha=1 / UNIT)
        features = active(distil(active(see(centred) + biases))) * present
        tensors = {"summary": torch.cat([features.sum(1) / 16, features.max(1).values, draft / (2 * UNIT)], -1)}
        for layer in body:
            sums = layer(tensors[layer.shape.source])
            tensors[layer.shape.target] = active(sums + tensors[layer.shape.target] if layer.shape.adds else sums)
        votes: Tensor = vote(active(judge((features - tensors["held_back"][:, None]).relu())))
        return votes

    def forward(self, batch: dict[str, Tensor]) -> tuple[Tensor, Tensor]:
        """The picture, and each lead's share of each pixel of each cell."""
        precision = torch.float16 if batch["draft"].is_cuda else torch.float32
        present, draft = batch["present"].to(precision), batch["draft"][:, 0].to(precision)
        votes = self.votes(batch["evidence"], present, draft).unflatten(-1, (2, -1))
        nearness = torch.stack([1 - batch["t"], batch["t"]], -1)[:, None, None, None, :, None]
        # Relative to the draft's weight, which keeps every sum within the range of half precision.
        lift = (torch.log2(2 * nearness * VOTE_WEIGHT_SCALE / DRAFT_WEIGHT)).to(precision)
        greatest = 255 / 16 + math.log2(VOTE_WEIGHT_SCALE / DRAFT_WEIGHT)
        weights = torch.add(lift - 99 * (1 - present[..., None]), votes, alpha=UNIT / 16).clamp(max=greatest).exp2()
        changes = (batch["samples"].unflatten(-1, (2, -1)) - draft[:, None, :, :, None]) / 256
        totals = weights.sum(1).sum(-2) + 1
        cells = draft.float() + 256 * (weights * changes).sum(1).sum(-2).float() / totals.float()
        return picture_of(cells), weights.sum(-2) / totals[:, None]

    @torch.no_grad()
    def mean_inputs(self, batch: dict[str, Tensor]) -> list[Tensor]:
        means: list[Tensor] = []

        def note(_: nn.Module, inputs: tuple[Tensor]) -> None:
            means.append(inputs[0].flatten(0, -2).mean(0, dtype=torch.float32))

        hooks = [layer.register_forward_pre_hook(note) for layer in self.layers]
        self(batch)
        for hook in hooks:
            hook.remove()
        return means

    def in_integers(self, batch: dict[str, Tensor]) -> IntegerModel:
        """The biases make up for what rounding the weights does to the batch's mean input."""
        layers: list[Layer] = []
        for layer, mean in zip(self.layers, self.mean_inputs(batch), strict=True):
            exact = as_array(layer.weight)
            weights, shifts = rounded_weights(exact)
            lost = ((exact - weights / 2.0 ** shifts[:, None, None, None]) @ as_array(mean)).sum((1, 2))
            biases = ((as_array(layer.bias) + lost) * UNIT + 0.5) * 2.0**shifts
            if not layers:
                biases -= weights.sum((1, 2, 3)) * EVIDENCE_CENTRE * UNIT
            layers.append(Layer(layer.shape, weights, np.rint(biases).astype(np.int64), shifts))
        of_leads = as_array(self.kind_biases[self.kinds]) * UNIT * 2.0 ** layers[0].shifts
        return IntegerModel(layers[0].biases + np.rint(of_leads).astype(np.int64), layers)
