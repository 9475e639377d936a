"""As much of CuPy as the package uses, on the emulated driver.

That driver runs a stream's work only when something waits for it, so a missing wait gives wrong bytes every time.
"""

import ctypes
import math
from ctypes import byref, c_size_t, c_void_p
from types import SimpleNamespace

import numpy as np

driver = ctypes.CDLL("libcuda.so.1")
_devices, _streams = [0], []


def _call(name, *arguments):
    assert getattr(driver, name)(*arguments) == 0, name


def _create(name, *arguments):
    handle = c_void_p()
    _call(name, byref(handle), *arguments)
    return handle


class Device:
    def __init__(self, index):
        self.id = index

    def __enter__(self):
        _devices.append(self.id)
        _call("cuCtxPushCurrent_v2", _create("cuDevicePrimaryCtxRetain", self.id))

    def __exit__(self, *_):
        _create("cuCtxPopCurrent_v2")
        _call("cuDevicePrimaryCtxRelease_v2", _devices.pop())


def _current_device():
    return Device(_devices[-1])


class Stream:
    def __init__(self, null=False, non_blocking=False):
        with _current_device():
            self.ptr = 0 if null else _create("cuStreamCreateWithPriority", int(non_blocking), 0).value

    def __enter__(self):
        _streams.append(self)

    def __exit__(self, *_):
        _streams.pop()

    def record(self):
        with _current_device():
            event = _create("cuEventCreate", 0)
            _call("cuEventRecord", event, c_void_p(self.ptr))
        return event

    def wait_event(self, event):
        with _current_device():
            _call("cuStreamWaitEvent", c_void_p(self.ptr), event, 0)


def get_current_stream(_device=None):
    return _streams[-1] if _streams else Stream(null=True)


class ndarray:  # noqa: N801
    """`view` is the device's memory, which the emulated driver keeps on the heap."""

    def __init__(self, view, device):
        self.view, self.device, self.shape, self.ndim = view, device, view.shape, view.ndim
        self.data = SimpleNamespace(ptr=view.ctypes.data)

    def __dlpack__(self, *, stream):
        assert stream == -1
        return self.view.__dlpack__()

    def __getitem__(self, index):
        return ndarray(self.view[index], self.device)

    def __setitem__(self, index, source):
        self.view[index] = source.get()

    def transpose(self, axes):
        return ndarray(self.view.transpose(axes), self.device)

    def get(self):
        with self.device:
            _call("cuStreamSynchronize", c_void_p(get_current_stream().ptr))
        return self.view.copy()


def empty(shape, dtype):
    """It is never freed, since that would run all streams."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    with _current_device():
        memory = (ctypes.c_uint8 * size).from_address(_create("cuMemAlloc_v2", c_size_t(size)).value)
    return ndarray(np.frombuffer(memory, dtype).reshape(shape), _current_device())


def asarray(array):
    result = empty(array.shape, array.dtype)
    result.view[...] = array
    return result


def copyto(destination, source):
    addresses = c_void_p(destination.data.ptr), c_void_p(source.data.ptr)
    with destination.device:
        _call("cuMemcpyAsync", *addresses, c_size_t(source.view.nbytes), c_void_p(get_current_stream().ptr))


cuda = SimpleNamespace(Device=Device, Stream=Stream, get_current_stream=get_current_stream)
