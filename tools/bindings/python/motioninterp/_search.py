"""Block search: motion vectors, the distortion of given vectors, and intra modes."""

from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import pointer
from dataclasses import dataclass
from typing import Any

from ._abi import (
    SEARCH_MAX_RANGE,
    SEARCH_SLOTS,
    SEARCH_ZERO,
    SearchGrid,
    SearchLayout,
    SearchMetric,
    SearchPenalty,
    SearchRequest,
    SearchUnit,
    library,
)
from ._errors import ArgumentError
from ._frame import Frame, FrameT
from ._job import reused_job
from ._layout import layout_of
from ._options import Hardware, choice, hardware, whole
from ._places import Array, recognise

_MACROBLOCK = 16


@dataclass(frozen=True)
class Motion:
    """Arrays with a row and a column for each block that begins inside the picture."""

    vectors: Array
    """int16 (rows, columns, 2): x and y in quarter pixels, from a block of the source to its match."""
    distortions: Array
    """uint16 (rows, columns): the metric at that vector."""
    costs: Array
    """uint16 (rows, columns): the distortion plus the penalty, which the search minimises."""


@dataclass(frozen=True)
class IntraModes:
    """The best H.264 modes, as uint8 arrays with a row and a column for each macroblock."""

    luma16: Array
    """(rows, columns): 0 vertical, 1 horizontal, 2 DC, 4 plane."""
    luma8: Array
    """(rows, columns, 4): 0 to 8 as in H.264, with the blocks in raster order."""
    luma4: Array
    """(rows, columns, 16): likewise."""
    chroma: Array
    """(rows, columns): 0 DC, 1 horizontal, 2 vertical, 3 plane; 255 unless it was asked for."""
    distortions: Array
    """uint16 (rows, columns, 4): those of the four above, each summed over the macroblock."""


class _Request:
    """A request, and the arrays that it points to."""

    def __init__(self, source: Any, metric: str, channels: str | None, **fields: int) -> None:
        frame = Frame("source", source)
        self.layout = layout = layout_of(frame, channels, None)
        self.fields = SearchRequest(
            source=pointer(layout.picture(frame)),
            metric=choice("metric", metric, SearchMetric),
            input_memory=layout.place.memory,
            output_memory=layout.place.memory,
            **fields,
        )
        self.macroblocks = self.blocks(_MACROBLOCK)
        self._arrays: list[Array] = []

    def blocks(self, size: int) -> tuple[int, int]:
        return -(-self.layout.height // size), -(-self.layout.width // size)

    def attach_reference(self, reference: Any) -> None:
        self.fields.reference = pointer(self.layout.picture(Frame("reference", reference)))

    def attach(self, field: str, shape: tuple[int, ...], dtype: str) -> Array:
        array, address = self.layout.place.allocate(shape, dtype)
        setattr(self.fields, field, address)
        self._arrays.append(array)
        return array

    def attach_slots(self, field: str, name: str, value: Array, *tails: tuple[int, ...]) -> tuple[int, ...]:
        """Spread vectors over the slots of each macroblock. Returns their shape from the count on."""
        place, array = recognise(name, value)
        if place is not self.layout.place:
            raise ArgumentError(f"{name} is {place.name}, but the source is {self.layout.place.name}")
        _, (shape, _, dtype) = place.locate(array)
        if dtype != "int16":
            raise TypeError(f"{name} holds {dtype}; give quarter pixels as int16")
        if shape[:2] != self.macroblocks or shape[3:] not in tails or not 1 <= shape[2] <= SEARCH_SLOTS:
            wanted = " or ".join(str((*self.macroblocks, "n", *tail)).replace("'", "") for tail in tails)
            raise ArgumentError(f"{name} has the shape {shape}; give {wanted} with n from 1 to {SEARCH_SLOTS}")
        slots = self.attach(field, (*self.macroblocks, SEARCH_SLOTS, *shape[3:]), dtype)
        place.copy(slots[:, :, : shape[2]], array)
        return shape[2:]

    @contextmanager
    def running(self, wanted: Hardware) -> Iterator[SearchGrid]:
        """Gives the grid, for which the block attaches the outputs, and then runs."""
        options = {"width": self.layout.width, "height": self.layout.height}
        with reused_job("search", options, wanted, self.layout.place) as (job, streams):
            grid = SearchGrid()
            job.call(library.motioninterp_search_grid, job.handle, self.fields, grid)
            yield grid
            job.run(streams, library.motioninterp_search_run, job.handle, self.fields)


def _ranges(given: int | tuple[int, int]) -> list[int]:
    pair = given if isinstance(given, tuple | list) else (given, given)
    if len(pair) != 2:
        raise ArgumentError(f"range has {len(pair)} values; give one, or those for x and y")
    return [whole("range", pixels, 0, SEARCH_MAX_RANGE) or SEARCH_ZERO for pixels in pair]


def search(
    source: FrameT,
    reference: FrameT,
    *,
    block_size: int = 16,
    range: int | tuple[int, int] = 16,
    precision: str = "quarter",
    metric: str = "sad",
    penalty: str = "none",
    predictors: Array | None = None,
    channels: str | None = None,
    backend: str = "auto",
    device: int | None = None,
    threads: int | None = None,
) -> Motion:
    """Find where each block of `source` lies in `reference`, by exhaustive search. Frames are 8-bit grey or YUV.

    block_size  16, 8 or 4.
    range       Pixels each way, 0 to 32, or a pair of them for x and y.
    precision   "quarter", "half" or "whole" pixels.
    metric      "sad", "haar" or "hadamard".
    penalty     "none", "low", "normal" or "high": the charge for a vector's distance from the first predictor.
    predictors  int16 (rows, columns, n, 2): up to 8 centres of windows for each 16x16 macroblock, in quarter
                pixels. By default there is one, (0, 0).
    """
    range_x, range_y = _ranges(range)
    size = whole("block_size", block_size)
    request = _Request(
        source,
        metric,
        channels,
        block_size=size,
        range_x=range_x,
        range_y=range_y,
        precision=choice("precision", precision, SearchUnit),
        penalty=choice("penalty", penalty, SearchPenalty),
        layout=SearchLayout.RASTER,
    )
    request.attach_reference(reference)
    if predictors is not None:
        request.fields.predictor_count = request.attach_slots("predictors", "predictors", predictors, (2,))[0]
    with request.running(hardware(backend, device, threads)) as grid:
        shape = grid.block_rows, grid.block_columns
        arrays = (
            request.attach("vectors", (*shape, 2), "int16"),
            request.attach("distortions", shape, "uint16"),
            request.attach("costs", shape, "uint16"),
        )
    rows, columns = request.blocks(size)
    return Motion(*(arrays if (rows, columns) == shape else [array[:rows, :columns] for array in arrays]))


def skip_check(
    source: FrameT,
    reference: FrameT,
    vectors: Array,
    *,
    metric: str = "sad",
    channels: str | None = None,
    backend: str = "auto",
    device: int | None = None,
    threads: int | None = None,
) -> Array:
    """The distortion of given vectors, as uint16 in their shape without its last axis. The rest is as for search().

    `vectors` is int16 (rows, columns, n, 2): up to 8 candidates for each 16x16 macroblock, in quarter pixels. With
    (rows, columns, n, 4, 2), a candidate has a vector for each 8x8 block, in raster order.
    """
    request = _Request(source, metric, channels)
    request.attach_reference(reference)
    count, *blocks, _ = request.attach_slots("skip_vectors", "vectors", vectors, (2,), (4, 2))
    request.fields.skip_count, request.fields.skip_block_size = count, 8 if blocks else _MACROBLOCK
    with request.running(hardware(backend, device, threads)):
        distortions = request.attach("skip_distortions", (*request.macroblocks, SEARCH_SLOTS, *blocks), "uint16")
    return distortions[:, :, :count]


def intra_search(
    source: object,
    *,
    chroma: bool = False,
    metric: str = "sad",
    channels: str | None = None,
    backend: str = "auto",
    device: int | None = None,
    threads: int | None = None,
) -> IntraModes:
    """Find the best H.264 intra modes of each 16x16 macroblock. `chroma` needs 4:2:0. The rest is as for search()."""
    request = _Request(source, metric, channels, intra_chroma=bool(chroma))
    with request.running(hardware(backend, device, threads)):
        modes = request.attach("intra_modes", (*request.macroblocks, 22), "uint8")
        distortions = request.attach("intra_distortions", (*request.macroblocks, 4), "uint16")
    return IntraModes(modes[..., 0], modes[..., 1:5], modes[..., 5:21], modes[..., 21], distortions)
