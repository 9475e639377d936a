"""The life of the library's jobs, and their order with the caller's streams."""

import os
import threading
import weakref
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from ctypes import c_void_p
from typing import Any

from ._abi import (
    AdmOptions,
    Backend,
    ContextOptions,
    DemosaicOptions,
    FilterOptions,
    FlowOptions,
    SearchOptions,
    library,
)
from ._errors import ArgumentError, Error, checked, failure
from ._options import Hardware
from ._places import Place, Stream

Fields = dict[str, Any]

_OPTIONS = {
    "filter": FilterOptions,
    "adm": AdmOptions,
    "demosaic": DemosaicOptions,
    "search": SearchOptions,
    "flow": FlowOptions,
}
_IDLE_LIMIT = 4


class _Process:
    """What a child must not take over: its parent's jobs have threads that it lacks, and the lock may be held."""

    current: "_Process"

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._idle: list[tuple[object, Job]] = []  # the latest first

    @classmethod
    def begin(cls) -> None:
        cls.current = cls()

    def take(self, key: object) -> "Job | None":
        with self._lock:
            for index, (idle_key, job) in enumerate(self._idle):
                if idle_key == key:
                    del self._idle[index]
                    return job
        return None

    def keep(self, key: object, job: "Job") -> None:
        with self._lock:
            self._idle.insert(0, (key, job))
        if len(self._idle) > _IDLE_LIMIT:
            self.trim(_IDLE_LIMIT)

    def trim(self, count: int) -> None:
        with self._lock:
            self._idle, surplus = self._idle[:count], self._idle[count:]
        for _, job in surplus:
            job.close()


_Process.begin()
os.register_at_fork(after_in_child=_Process.begin)


def _destroy(process: _Process, kind: str, handle: c_void_p, context: c_void_p, _stream: Stream) -> None:
    """The stream is a parameter so that it outlives the context."""
    if process is _Process.current:
        getattr(library, f"motioninterp_{kind}_destroy")(handle)
        library.motioninterp_context_destroy(context)


def _context_options(wanted: Hardware, place: Place, stream: int) -> ContextOptions:
    if place.gpu is None:
        return ContextOptions(backend=wanted.backend, device=wanted.device or 0, threads=wanted.threads)
    if wanted.backend == Backend.CPU:
        raise ArgumentError(f"backend is cpu, but the frame is {place.name}")
    if wanted.device not in (None, place.gpu):
        raise ArgumentError(f"device is {wanted.device}, but the frame is {place.name}")
    # No samples cross from the host, which is all that threads would be for.
    return ContextOptions(device=place.gpu, threads=1, use_cuda_stream=True, cuda_stream=stream)


class Job:
    """A job on a context of its own. `kind` is as in the name of its function motioninterp_KIND_create()."""

    def __init__(self, kind: str, options: Fields, wanted: Hardware, place: Place) -> None:
        self._place, self._process = place, _Process.current
        self._stream = place.lasting_stream()
        self._stream_handle = place.handle(self._stream)
        self.handle, self._context = c_void_p(), c_void_p()
        self.close = weakref.finalize(self, _destroy, self._process, kind, self.handle, self._context, self._stream)
        # A daemon thread may still be inside the job then.
        self.close.atexit = False

        context_options = _context_options(wanted, place, self._stream_handle)
        checked(library.motioninterp_context_create, context_options, self._context)
        create = getattr(library, f"motioninterp_{kind}_create")
        self.call(create, self._context, _OPTIONS[kind](**options), self.handle)

    def call(self, function: Callable[..., int], *arguments: object) -> int:
        """For a function that touches none of the caller's arrays."""
        if self._process is not _Process.current:
            raise Error("this iterator was started before the process forked; start it in the child instead")
        status = function(*arguments)
        if status < 0:
            raise failure(status, library.motioninterp_context_error(self._context))
        return status

    def run(self, streams: Iterable[Stream], function: Callable[..., int], *arguments: object) -> int:
        """Call a function so that its work lies in the order of each of the streams. The host does not wait."""
        place, others = self._place, []
        for stream in streams:
            if stream is not self._stream and place.handle(stream) != self._stream_handle:
                others.append(stream)
        for stream in others:
            place.follow(self._stream, stream)
        try:
            return self.call(function, *arguments)
        finally:
            for stream in others:
                place.follow(stream, self._stream)


@contextmanager
def reused_job(kind: str, options: Fields, wanted: Hardware, place: Place) -> Iterator[tuple[Job, list[Stream]]]:
    """A job for one call, and the streams to run it on. It is kept for the next call, unless this one fails."""
    stream, process = place.current_stream(), _Process.current
    key = kind, options, wanted, place, place.handle(stream)
    job = process.take(key) or Job(kind, options, wanted, place)
    yield job, [stream]
    process.keep(key, job)


def clear_cache() -> None:
    """Free the memory and threads that are kept between calls.

    The functions that are not iterators keep the four jobs that were used last, so that a loop sets up
    only once. An iterator frees its job when it ends, is closed or is dropped.
    """
    _Process.current.trim(0)
