"""The life of the library's jobs, and their order with the caller's streams."""

import os
import threading
import weakref
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from ctypes import c_void_p

from ._abi import ContextOptions, FilterOptions, Growing, library
from ._errors import ArgumentError, Error, checked, failure
from ._places import Place, Stream

_IDLE_LIMIT = 4


class _Process:
    """What a child must not take over: its parent's jobs have threads that it lacks, and the lock may be held."""

    current: "_Process"

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.idle_jobs: list[tuple[object, Job]] = []

    @classmethod
    def begin(cls) -> None:
        cls.current = cls()


_Process.begin()
os.register_at_fork(after_in_child=_Process.begin)


def _destroy(process: _Process, kind: str, handle: c_void_p, context: c_void_p, _stream: Stream) -> None:
    """The stream is a parameter so that it outlives the context."""
    if process is _Process.current:
        getattr(library, f"motioninterp_{kind}_destroy")(handle)
        library.motioninterp_context_destroy(context)


class Job:
    """A job on a context of its own. `kind` is as in the name of its function motioninterp_KIND_create()."""

    def __init__(self, kind: str, options: Growing, context_options: ContextOptions, place: Place) -> None:
        self._place, self._process = place, _Process.current
        self._stream = place.lasting_stream()
        self._stream_handle = place.handle(self._stream)
        self.handle, self._context = c_void_p(), c_void_p()
        self.close = weakref.finalize(self, _destroy, self._process, kind, self.handle, self._context, self._stream)
        # A daemon thread may still be inside the job then.
        self.close.atexit = False

        if place.gpu is not None:
            if context_options.device not in (0, place.gpu):
                raise ArgumentError(f"device is {context_options.device}, but the frame is {place.name}")
            context_options = ContextOptions.from_buffer_copy(context_options)
            context_options.device, context_options.use_cuda_stream = place.gpu, True
            context_options.cuda_stream = self._stream_handle
        checked(library.motioninterp_context_create, context_options, self._context)
        self.call(getattr(library, f"motioninterp_{kind}_create"), self._context, options, self.handle)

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
        place = self._place
        others = [stream for stream in streams if place.handle(stream) != self._stream_handle]
        for stream in others:
            place.follow(self._stream, stream)
        try:
            return self.call(function, *arguments)
        finally:
            for stream in others:
                place.follow(stream, self._stream)


@contextmanager
def reused_job(
    kind: str, options: Growing, context_options: ContextOptions, place: Place
) -> Iterator[tuple[Job, list[Stream]]]:
    """A job for one call, and the streams to run it on. It is kept for the next call, unless this one fails."""
    stream, process = place.current_stream(), _Process.current
    key = kind, _values(options), bytes(context_options), place, place.handle(stream)
    with process.lock:
        index = next((index for index, (idle_key, _) in enumerate(process.idle_jobs) if idle_key == key), None)
        job = None if index is None else process.idle_jobs.pop(index)[1]
    job = job or Job(kind, options, context_options, place)
    yield job, [stream]
    with process.lock:
        process.idle_jobs.insert(0, (key, job))
        surplus = process.idle_jobs[_IDLE_LIMIT:]
        del process.idle_jobs[_IDLE_LIMIT:]
    for _, oldest in surplus:
        oldest.close()


def _values(options: Growing) -> object:
    if not isinstance(options, FilterOptions):
        return bytes(options)
    without_pointer = FilterOptions.from_buffer_copy(options)
    without_pointer.settings = None
    return bytes(without_pointer), options.settings


def clear_cache() -> None:
    """Free the memory and threads that are kept between calls.

    between(), adm(), demosaic() and the searches keep the four jobs that were used last, so that a loop sets up
    only once. An iterator frees its job when it ends, is closed or is dropped.
    """
    process = _Process.current
    with process.lock:
        jobs, process.idle_jobs = process.idle_jobs, []
    for _, job in jobs:
        job.close()
