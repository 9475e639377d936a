"""Where arrays live: in NumPy, PyTorch or CuPy, and on which device.

Results are allocated by the caller's library, on its current stream. So its allocator knows how they are used, and
this package never owns an array. PyTorch and CuPy are never imported here: whoever has their arrays has done that.
"""

import sys
from abc import ABC, abstractmethod
from functools import cache
from typing import Any

import numpy as np

from . import _dlpack
from ._abi import Memory
from ._dlpack import Geometry

Array = Any
Stream = Any  # of PyTorch or CuPy, and None on the host

_PER_THREAD_STREAM = 2


class Place(ABC):
    """There is one object for each library and device."""

    def __init__(self, name: str, gpu: int | None) -> None:
        self.name, self.gpu = name, gpu
        self.memory = Memory.HOST if gpu is None else Memory.DEVICE

    @abstractmethod
    def locate(self, array: Array) -> tuple[int, Geometry]:
        """The address of an array's first element, and its geometry."""

    @abstractmethod
    def allocate(self, shape: tuple[int, ...], dtype: str) -> tuple[Array, int]:
        """A new dense array, and its address."""

    def permute(self, array: Array, axes: tuple[int, ...]) -> Array:
        return array.transpose(axes)

    def copy(self, destination: Array, source: Array) -> None:
        destination[...] = source

    def current_stream(self) -> Stream:
        return None

    def lasting_stream(self) -> Stream:
        """The current stream, or a new one if a job that moves between threads could not use it."""
        return self.current_stream()

    def handle(self, stream: Stream) -> int:
        return 0

    def follow(self, follower: Stream, leader: Stream) -> None:
        """Make one stream wait for what another has been given so far."""
        follower.wait_event(leader.record_event())


@cache
def _type_name(dtype: np.dtype[Any]) -> str:
    """NumPy takes microseconds to work it out."""
    return dtype.name


class _NumPy(Place):
    def locate(self, array: Array) -> tuple[int, Geometry]:
        return array.ctypes.data, (array.shape, array.strides, _type_name(array.dtype))

    def allocate(self, shape: tuple[int, ...], dtype: str) -> tuple[Array, int]:
        array = np.empty(shape, dtype)
        return array, array.ctypes.data


class _PyTorch(Place):
    def __init__(self, device: Any) -> None:
        super().__init__(f"a PyTorch tensor on {device}", device.index if device.type == "cuda" else None)
        self._torch, self._device = sys.modules["torch"], device

    def locate(self, array: Array) -> tuple[int, Geometry]:
        # Unlike __dlpack__(), this works on a GPU that is not the current one.
        return _dlpack.read(self._torch.to_dlpack(array))

    def allocate(self, shape: tuple[int, ...], dtype: str) -> tuple[Array, int]:
        array = self._torch.empty(*shape, dtype=getattr(self._torch, dtype), device=self._device)
        return array, array.data_ptr()

    def permute(self, array: Array, axes: tuple[int, ...]) -> Array:
        return array.permute(axes)

    def current_stream(self) -> Stream:
        return None if self.gpu is None else self._torch.cuda.current_stream(self.gpu)

    def handle(self, stream: Stream) -> int:
        return 0 if stream is None else int(stream.cuda_stream)


class _CuPy(Place):
    def __init__(self, gpu: int) -> None:
        super().__init__(f"a CuPy array on cuda:{gpu}", gpu)
        self._cupy = sys.modules["cupy"]

    def locate(self, array: Array) -> tuple[int, Geometry]:
        # -1 asks for no synchronisation. The job does that, and in both directions.
        return _dlpack.read(array.__dlpack__(stream=-1))

    def allocate(self, shape: tuple[int, ...], dtype: str) -> tuple[Array, int]:
        with self._cupy.cuda.Device(self.gpu):
            array = self._cupy.empty(shape, dtype)
        return array, array.data.ptr

    def copy(self, destination: Array, source: Array) -> None:
        with self._cupy.cuda.Device(self.gpu):
            destination[...] = source

    def current_stream(self) -> Stream:
        return self._cupy.cuda.get_current_stream(self.gpu)

    def lasting_stream(self) -> Stream:
        stream = self.current_stream()
        with self._cupy.cuda.Device(self.gpu):
            return self._cupy.cuda.Stream(non_blocking=True) if stream.ptr == _PER_THREAD_STREAM else stream

    def handle(self, stream: Stream) -> int:
        return int(stream.ptr)

    def follow(self, follower: Stream, leader: Stream) -> None:
        with self._cupy.cuda.Device(self.gpu):
            follower.wait_event(leader.record())


_NUMPY = _NumPy("a NumPy array", None)
_pytorch, _cupy = cache(_PyTorch), cache(_CuPy)


def recognise(name: str, value: Any) -> tuple[Place, Array]:
    """The place of a caller's array. What else lies on the host, such as a Pillow image, becomes a NumPy array."""
    if (torch := sys.modules.get("torch")) and isinstance(value, torch.Tensor):
        if not (value.is_cuda or value.is_cpu):
            raise TypeError(f"{name} is on the device {value.device}; move it to cpu or cuda")
        return _pytorch(value.device), value
    if (cupy := sys.modules.get("cupy")) and isinstance(value, cupy.ndarray):
        return _cupy(value.device.id), value
    array = np.asarray(value) if isinstance(value, np.ndarray) else _as_numpy(name, value)
    return _NUMPY, array if array.dtype.isnative else array.astype(array.dtype.newbyteorder())


def _as_numpy(name: str, value: Any) -> Array:
    has_dlpack = hasattr(value, "__dlpack_device__")
    if (has_dlpack and value.__dlpack_device__()[0] not in _dlpack.HOST_DEVICES) or (
        not has_dlpack and hasattr(value, "__cuda_array_interface__")
    ):
        raise TypeError(
            f"{name} is a {type(value).__name__} on a GPU; wrap it with torch.from_dlpack() or cupy.from_dlpack(), "
            "which copy nothing"
        )
    if hasattr(value, "__array__") or hasattr(value, "__array_interface__"):
        return np.asarray(value)
    if has_dlpack:
        return np.from_dlpack(value)
    raise TypeError(f"{name} must be an array, not {type(value).__name__}")
