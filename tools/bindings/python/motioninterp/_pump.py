"""Drives a filter: takes frames from an iterator as it needs them."""

from collections.abc import Iterable
from fractions import Fraction
from types import TracebackType
from typing import Any

from ._abi import Filter, FilterTiming, FrameInfo, Moment, Picture, Status, library
from ._frame import Frame, each_frame
from ._job import Fields, Job
from ._layout import Layout, channel_order, layout_of
from ._options import Hardware
from ._places import Stream

_OK, _AGAIN, _END = int(Status.OK), int(Status.AGAIN), int(Status.END)
_NO_MORE = object()


class Pump:
    """The filter is created for the first frame, and freed at the end of a `with` block.

    If the source fails or gives a bad frame, the stream ends there: the frames so far are all delivered, and the
    exception is raised at the end of the block.
    """

    _job: Job
    _layout: Layout

    def __init__(
        self,
        frames: Iterable[Any],
        options: Fields,
        wanted: Hardware,
        channels: str | None,
        depth: int | None,
        full_range: bool | None = None,
    ) -> None:
        self._frames = each_frame(frames)
        self._options, self._wanted = options, wanted
        self._channels, self._depth, self._full_range = channel_order(channels), depth, full_range
        self._started = self._ended = False
        self._pushed = 0
        self._container: type | None = None
        # A frame that the filter had no room for, and the stream that was current when it came.
        self._waiting: tuple[Picture, Stream] | None = None
        self._failure: Exception | None = None

    def __enter__(self) -> "Pump":
        return self

    def __exit__(self, kind: type[BaseException] | None, _: BaseException | None, __: TracebackType | None) -> None:
        if self._started:
            self._job.close()
        if self._failure and kind is None:
            raise self._failure

    def _start(self) -> None:
        first = next(self._frames, _NO_MORE)
        if first is _NO_MORE:
            return
        frame = Frame("frame 0", first)
        self._layout = layout = layout_of(frame, self._channels, self._depth)
        self._container = frame.container
        full_range = layout.is_grey if self._full_range is None else bool(self._full_range)
        options = {**self._options, **layout.description, "full_range": full_range}
        self._job = Job("filter", options, self._wanted, layout.place)
        self._started = True
        self._waiting = layout.picture(frame), layout.place.current_stream()

    def _fetch(self) -> Picture | None:
        try:
            value = next(self._frames, _NO_MORE)
            return None if value is _NO_MORE else self._layout.picture(Frame(f"frame {self._pushed}", value))
        except Exception as error:
            self._failure = error
            return None

    def _feed(self, stream: Stream, until_full: bool) -> Stream:
        """Push a frame, or all that there is room for. Returns the current stream, which the source may change."""
        job = self._job
        while not self._ended:
            if self._waiting is None:
                fetched = self._fetch()
                stream = self._layout.place.current_stream()
                if fetched is None:
                    job.call(library.motioninterp_filter_flush, job.handle)
                    self._ended = True
                    break
                self._waiting = fetched, stream
            picture, origin = self._waiting
            streams = (stream,) if origin is stream else (origin, stream)
            if job.run(streams, library.motioninterp_filter_push, job.handle, picture, self._pushed, None) == _AGAIN:
                break
            self._waiting = None
            self._pushed += 1
            if not until_full:
                break
        return stream

    def pull(self, moment: Moment | None = None, info: FrameInfo | None = None) -> Any:
        """The next frame, or an interpolator's frame at a moment; None at the end."""
        if not self._started:
            self._start()
            if not self._started:
                return None
        job, layout = self._job, self._layout
        if moment is None:
            call: tuple[Any, ...] = library.motioninterp_filter_pull, job.handle
        else:
            interpolator = library.motioninterp_filter_job(job.handle, Filter.INTERPOLATOR)
            call = library.motioninterp_interpolator_pull_at, interpolator, moment
        # A GPU analyses the frames that are pushed ahead while it draws. On the host they would only add delay.
        pushes_ahead = layout.place.gpu is not None
        stream = layout.place.current_stream()
        status = _OK
        while True:
            if pushes_ahead or status == _AGAIN:
                stream = self._feed(stream, pushes_ahead)
            frame, picture = layout.allocate(self._container)
            status = job.run((stream,), *call, picture, info)
            if status != _AGAIN:
                return None if status == _END else frame
            del frame

    def time_base(self) -> Fraction:
        """Seconds for each tick of the timestamp of a frame that has been pulled."""
        timing = FilterTiming()
        self._job.call(library.motioninterp_filter_timing, self._job.handle, timing)
        return Fraction(timing.time_base.num, timing.time_base.den)
