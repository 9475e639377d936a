"""Dense optical flow."""

from collections.abc import Iterable, Iterator
from ctypes import POINTER, c_float, cast
from dataclasses import dataclass, replace
from typing import Any

from ._abi import FlowField, library
from ._frame import Frame, FrameT, each_frame
from ._job import Job, reused_job
from ._layout import Layout, channel_order, layout_of
from ._options import Hardware, hardware
from ._places import Array


@dataclass(frozen=True)
class Flow:
    """The motion of each pixel of one picture into another."""

    vectors: Array
    """float32 (height, width, 2): x and y in pixels, as OpenCV gives them."""
    confidence: Array
    """uint8 (height, width): how likely the vector is to be right within a pixel, from 0 to 255."""
    backward: "Flow | None" = None
    """The flow of the later picture's pixels into the earlier one. None unless it was asked for."""


def _allocate(layout: Layout, backward: bool) -> tuple[Flow, FlowField, FlowField | None]:
    """A new result, and where the library writes its two directions."""
    place, shape = layout.place, (layout.height, layout.width)
    vectors, vector_address = place.allocate((*shape, 2), "float32")
    confidence, confidence_address = place.allocate(shape, "uint8")
    result = Flow(vectors, confidence)
    field = FlowField(
        memory=place.memory, vectors=cast(vector_address, POINTER(c_float)), confidence=confidence_address
    )
    if not backward:
        return result, field, None
    other, other_field, _ = _allocate(layout, False)
    return replace(result, backward=other), field, other_field


def flow(
    earlier: FrameT,
    later: FrameT,
    *,
    backward: bool = False,
    channels: str | None = None,
    depth: int | None = None,
    backend: str = "auto",
    device: int | None = None,
    threads: int | None = None,
) -> Flow:
    """Find where each pixel of `earlier` lies in `later`.

    backward  True to get the flow from `later` to `earlier` too, which costs little more.
    """
    first = Frame("earlier", earlier)
    layout = layout_of(first, channels, depth)
    pair = layout.picture(first), layout.picture(Frame("later", later))
    with reused_job("flow", layout.description, hardware(backend, device, threads), layout.place) as (job, streams):
        result, *fields = _allocate(layout, backward)
        job.run(streams, library.motioninterp_flow_run, job.handle, *pair, *fields)
    return result


def _pull(job: Job, layout: Layout, backward: bool) -> Flow:
    result, *fields = _allocate(layout, backward)
    job.run([layout.place.current_stream()], library.motioninterp_flow_pull, job.handle, *fields)
    return result


def _flows(
    frames: Iterator[Any], backward: bool, channels: str | None, depth: int | None, wanted: Hardware
) -> Iterator[Flow]:
    job = None
    try:
        for index, value in enumerate(frames):
            frame = Frame(f"frame {index}", value)
            if job is None:
                layout = layout_of(frame, channels, depth)
                job = Job("flow", layout.description, wanted, layout.place)
            job.run([layout.place.current_stream()], library.motioninterp_flow_push, job.handle, layout.picture(frame))
            if index:
                yield _pull(job, layout, backward)
    finally:
        if job:
            job.close()


def flow_sequence(
    frames: Iterable[Any],
    *,
    backward: bool = False,
    channels: str | None = None,
    depth: int | None = None,
    backend: str = "auto",
    device: int | None = None,
    threads: int | None = None,
) -> Iterator[Flow]:
    """Like flow(), from each frame to the next, so one result fewer than frames. Each frame is read only once."""
    return _flows(each_frame(frames), backward, channel_order(channels), depth, hardware(backend, device, threads))
