"""Frames between two pictures."""

from collections.abc import Iterable
from typing import Any, overload

from ._abi import Filter, library
from ._frame import Frame, FrameT
from ._job import reused_job
from ._layout import layout_of
from ._options import Option, filter_settings, hardware, number


@overload
def between(a: FrameT, b: FrameT, t: float = 0.5, **options: Any) -> FrameT: ...
@overload
def between(a: FrameT, b: FrameT, t: Iterable[float], **options: Any) -> list[FrameT]: ...
def between(
    a: Any,
    b: Any,
    t: Any = 0.5,
    *,
    channels: str | None = None,
    depth: int | None = None,
    backend: str = "auto",
    device: int | None = None,
    threads: int | None = None,
    **options: Option,
) -> Any:
    """The frame at `t` between two pictures: 0 gives `a`, and 1 gives `b`. If they are two shots, it is the nearer.

    Several values of `t` give a list, and the motion is estimated only once. The options are those of
    interpolate(), which also looks at the frames around and so draws a clip better.
    """
    several = isinstance(t, Iterable) and not isinstance(t, str) and getattr(t, "ndim", 1) > 0
    positions = [number("t", value) for value in (t if several else [t])]
    first = Frame("a", a)
    layout = layout_of(first, channels, depth)
    pair = layout.picture(first), layout.picture(Frame("b", b))
    kind = Filter.INTERPOLATOR
    setup = {"kind": kind, "settings": filter_settings(kind, options), **layout.description}
    results: list[Any] = []
    with reused_job("filter", setup, hardware(backend, device, threads), layout.place) as (job, streams):
        interpolator = library.motioninterp_filter_job(job.handle, kind)
        for position in positions:
            sources = (None, None) if results else pair
            result, picture = layout.allocate(first.container)
            job.run(streams, library.motioninterp_interpolator_between, interpolator, *sources, position, picture)
            results.append(result)
    return results if several else results[0]
