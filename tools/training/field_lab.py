"""Calls the lab of the deinterlacer's filler (lab/fields.c), and computes what its integer network must give."""

import ctypes
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from integer_model import Integers, Layer, Shape, active

CELL = 2
ZERO_WEIGHT = 128
WEIGHT_BITS = 7
# The channels before each layer and after the last, as in kernels/deinterlace/filler/cell.h.
CHANNELS = {"fast": (32, 32, 32, 16), "best": (96, 64, 64, 48)}


def shapes_of(preset: str) -> list[Shape]:
    return [Shape(*pair) for pair in pairwise(CHANNELS[preset])]


@dataclass(frozen=True)
class Findings:
    """As FieldFindings."""

    evidence: NDArray[np.uint8]
    differences: NDArray[np.int16]
    bobbed: NDArray[np.uint8]
    ranges: NDArray[np.int32]
    still: NDArray[np.bool_]

    def filled(self, layers: list[Layer]) -> Integers:
        """The samples of the cells that are not still."""
        values = self.evidence[None].astype(np.int64)
        for layer in layers[:-1]:
            values = active(layer(values))
        weights = layers[-1](values)[0].clip(0, 255) - ZERO_WEIGHT
        sums: Integers = (self.differences * weights[:, None]).sum(2)
        filtered: Integers = self.bobbed + ((sums + (1 << WEIGHT_BITS - 1)) >> WEIGHT_BITS)
        return filtered.clip(self.ranges[..., 0], self.ranges[..., 1])


class FieldLab:
    """For 8-bit 4:2:0 pictures of one size, each a row of bytes."""

    def __init__(self, library: Path, preset: str, width: int, height: int) -> None:
        self.preset, self.width, self.height = preset, width, height
        self._library = ctypes.CDLL(str(library.resolve()))
        self._library.field_lab_create.restype = ctypes.c_void_p
        error = ctypes.create_string_buffer(4096)
        self._lab = ctypes.c_void_p(self._library.field_lab_create(preset == "best", width, height, error))
        if not self._lab:
            raise RuntimeError(error.value.decode())

    def close(self) -> None:
        self._library.field_lab_destroy(self._lab)

    def cells(self, parity: int) -> NDArray[np.int32]:
        """The component, column and row of each cell that a field lacks."""
        sizes = [(self.width >> shift, self.height >> shift) for shift in (0, 1, 1)]
        grids = [np.mgrid[c : c + 1, :w:CELL, 1 - parity : h : 2].reshape(3, -1).T for c, (w, h) in enumerate(sizes)]
        return np.asarray(np.concatenate(grids), np.int32)

    def places(self, cells: NDArray[np.int32]) -> Integers:
        """Where the cells' samples lie in a picture."""
        component, x, y = cells.T.astype(np.int64)
        starts = np.array([0, 4, 5]) * (self.width * self.height // 4)
        return np.asarray((starts[component] + y * (self.width >> (component > 0)) + x)[:, None] + np.arange(CELL))

    def fill(
        self, frames: NDArray[np.uint8], reach: tuple[int, int], parity: int, cells: NDArray[np.int32]
    ) -> tuple[NDArray[np.uint8], Findings]:
        """Fills a field of the middle one of five frames. `reach` says how many fields it has before and after."""
        channels, count = CHANNELS[self.preset], len(cells)
        findings = Findings(
            np.empty((count, channels[0]), np.uint8),
            np.empty((count, CELL, channels[-1]), np.int16),
            np.empty((count, CELL), np.uint8),
            np.empty((count, CELL, 2), np.int32),
            np.empty(count, np.bool_),
        )
        frames, cells, picture = np.ascontiguousarray(frames), np.ascontiguousarray(cells), np.empty_like(frames[0])
        addresses = (ctypes.c_void_p * len(vars(findings)))(*(each.ctypes.data for each in vars(findings).values()))
        self._library.field_lab_fill(
            self._lab, frames.ctypes, *reach, parity, picture.ctypes, cells.ctypes, count, addresses
        )
        return picture, findings
