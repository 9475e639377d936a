"""The network in integers: its layers, the file of its weights, and the picture that the library must compute."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray

from lab import CELL, EVIDENCE, LEADS, T_ONE

Integers = NDArray[np.int64]

GROUP = 16
MOST_ACTIVE = 127
WEIGHT_SUM_LIMIT = 32767 // MOST_ACTIVE
GREATEST_SHIFT = 14
DRAFT_WEIGHT = 128


@dataclass(frozen=True)
class Shape:
    """As MipLayerShape, in channels. The body's layers name the tensors that they read and write."""

    inputs: int
    outputs: int
    side: int = 1
    stride: int = 1
    spreads: bool = False
    adds: bool = False
    source: str = ""
    target: str = ""

    @property
    def filters(self) -> int:
        return self.outputs * (4 if self.spreads else 1)


SEEING = Shape(EVIDENCE, 32), Shape(32, GROUP)
BODY = (
    Shape(48, 32, 3, source="summary", target="fine"),
    Shape(32, 48, 3, 2, source="fine", target="middle_a"),
    Shape(48, 48, 3, source="middle_a", target="middle_b"),
    Shape(48, 64, 3, 2, source="middle_b", target="coarse_a"),
    Shape(64, 64, 3, source="coarse_a", target="coarse_b"),
    Shape(64, 64, 3, adds=True, source="coarse_b", target="coarse_a"),
    Shape(64, 48, spreads=True, adds=True, source="coarse_a", target="middle_b"),
    Shape(48, 48, 3, source="middle_b", target="middle_a"),
    Shape(48, 32, spreads=True, adds=True, source="middle_a", target="fine"),
    Shape(32, 32, 3, source="fine", target="summary"),
    Shape(32, GROUP, source="summary", target="held_back"),
)
JUDGING = Shape(GROUP, GROUP, 3), Shape(GROUP, 2 * CELL * CELL)
SHAPES = *SEEING, *BODY, *JUDGING


@dataclass(frozen=True)
class Layer:
    shape: Shape
    weights: Integers  # filter, tap row, tap column, input
    biases: Integers
    shifts: Integers

    @staticmethod
    def record(shape: Shape) -> np.dtype[np.void]:
        """A MipFilter with its weights."""
        weights = (shape.side, shape.side, shape.inputs // GROUP, GROUP // 4, GROUP, 4)
        return np.dtype([("biases", "<i4", GROUP), ("shifts", "<i4", GROUP), ("weights", "i1", weights)])

    @staticmethod
    def read(shape: Shape, file: BinaryIO) -> "Layer":
        record = Layer.record(shape)
        records = np.frombuffer(file.read(shape.filters // GROUP * record.itemsize), record)
        weights = np.moveaxis(records["weights"], 5, 1).reshape(shape.filters, shape.side, shape.side, -1)
        fields = weights, records["biases"].ravel(), records["shifts"].ravel()
        return Layer(shape, *(field.astype(np.int64) for field in fields))

    def to_bytes(self) -> bytes:
        records = np.zeros(self.shape.filters // GROUP, self.record(self.shape))
        records["biases"], records["shifts"] = self.biases.reshape(-1, GROUP), self.shifts.reshape(-1, GROUP)
        split = self.weights.reshape(len(records), GROUP, self.shape.side, self.shape.side, -1, GROUP // 4, 4)
        records["weights"] = np.moveaxis(split, 1, 5)
        return records.tobytes()

    def __call__(self, cells: Integers, biases: Integers | None = None) -> Integers:
        """The shifted sums, before they are clamped. `cells` ends with rows, columns and channels."""
        side, stride, (rows, columns) = self.shape.side, self.shape.stride, cells.shape[-3:-1]
        padded = np.pad(cells, [(0, 0)] * (cells.ndim - 3) + [(side // 2, side // 2)] * 2 + [(0, 0)])
        sums = self.biases if biases is None else biases
        for y, x in np.ndindex(side, side):
            sums = sums + padded[..., y : y + rows : stride, x : x + columns : stride, :] @ self.weights[:, y, x].T
        shifted = sums >> self.shifts
        if self.shape.spreads:
            split = shifted.reshape(rows, columns, -1, 2, 2, GROUP)
            return split.transpose(0, 3, 1, 4, 2, 5).reshape(2 * rows, 2 * columns, -1)
        return shifted


def read_layers(shapes: Sequence[Shape], file: BinaryIO) -> list[Layer]:
    """They must take the rest of the file."""
    layers = [Layer.read(shape, file) for shape in shapes]
    if rest := file.read():
        raise ValueError(f"{file.name} has {len(rest)} bytes more than the layers take")
    return layers


def fits(weights: Integers) -> NDArray[np.bool_]:
    """Whether each filter keeps to a byte, and to the limit of MipWeights."""
    halves = weights.reshape(len(weights), -1, GROUP // 4, 2, 2)
    worst = np.maximum(halves.clip(min=0).sum((2, 4)), (-halves).clip(min=0).sum((2, 4))).max((1, 2))
    return np.asarray((worst <= WEIGHT_SUM_LIMIT) & (np.abs(halves).max((1, 2, 3, 4)) <= 127))


def rounded_weights(weights: NDArray[np.float64]) -> tuple[Integers, Integers]:
    """Weights and shifts, with the finest steps that fit each filter."""
    shifts = np.full(len(weights), GREATEST_SHIFT)
    while not (
        fitting := fits(rounded := np.rint(weights * 2.0 ** shifts[:, None, None, None]).astype(np.int64))
    ).all():
        shifts -= ~fitting
    if shifts.min() < 0:
        raise ValueError("the weights are too large for a byte; the training has diverged")
    return rounded, shifts


def vote_prior(nearness: int) -> int:
    octave = nearness.bit_length() - 1
    return 16 * (octave - 10) + (nearness << 4 >> octave)


def active(values: Integers) -> Integers:
    return values.clip(0, MOST_ACTIVE)


@dataclass(frozen=True)
class IntegerModel:
    lead_biases: Integers
    layers: list[Layer]

    def save(self, path: Path) -> None:
        path.write_bytes(self.lead_biases.astype("<i4").tobytes() + b"".join(each.to_bytes() for each in self.layers))

    @staticmethod
    def load(path: Path) -> "IntegerModel":
        with path.open("rb") as file:
            lead_biases = np.frombuffer(file.read(4 * LEADS * SEEING[0].outputs), "<i4")
            return IntegerModel(lead_biases.reshape(LEADS, -1).astype(np.int64), read_layers(SHAPES, file))

    def luma(self, findings: dict[str, Integers], t: int) -> Integers:
        """The picture's luma, in whole tiles."""
        see, distil, *body, judge, vote = self.layers
        present, draft = findings["present"], findings["draft"][0]
        seen = active(see(findings["evidence"], self.lead_biases[:, None, None]))
        features = active(distil(seen)) * present
        tensors = {"summary": np.concatenate([features.sum(0) >> 4, features.max(0), draft >> 1], -1)}
        for layer in body:
            added = tensors[layer.shape.target] if layer.shape.adds else 0
            tensors[layer.shape.target] = active(layer(tensors[layer.shape.source]) + added)
        judged = active(judge((features - tensors["held_back"]).clip(min=0)))
        votes = (vote(judged) + np.repeat([vote_prior(T_ONE - t), vote_prior(t)], CELL * CELL)).clip(0, 255)
        weights = ((16 + votes % 16) << votes // 16 >> 5) * present
        rows, columns = draft.shape[:2]
        totals, sums = (
            each.sum(0).reshape(rows, columns, 2, -1).sum(2) for each in (weights, weights * findings["samples"])
        )
        totals += DRAFT_WEIGHT
        cells: Integers = (sums + DRAFT_WEIGHT * draft + totals // 2) // totals
        return cells.reshape(rows, columns, CELL, CELL).swapaxes(1, 2).reshape(rows * CELL, columns * CELL)
