"""The GPUs."""

from ctypes import c_uint32
from dataclasses import dataclass

from ._abi import DeviceInfo, library
from ._errors import checked


@dataclass(frozen=True)
class Device:
    """A CUDA device. `index` is what the keyword `device` takes."""

    index: int
    name: str
    compute_capability: tuple[int, int]
    multiprocessors: int
    memory_bytes: int


def devices() -> list[Device]:
    """The CUDA devices. If there are none, a call with backend="cuda" raises the reason.

    This starts the driver, so a process that is forked afterwards cannot use CUDA.
    """
    count, info, found = c_uint32(), DeviceInfo(), []
    library.motioninterp_device_count(count, None)
    for index in range(count.value):
        checked(library.motioninterp_device_info, index, info)
        capability = divmod(info.compute_capability, 10)
        found.append(Device(index, info.name.decode(), capability, info.multiprocessors, info.memory_bytes))
    return found
