"""The library's failures as exceptions."""

from collections.abc import Callable

from ._abi import Message, Status


class Error(Exception):
    """A call failed. The message names the cause."""


class ArgumentError(Error, ValueError):
    """A value is out of range or contradicts another, or a frame does not fit."""


class DeviceError(Error, RuntimeError):
    """CUDA was asked for and cannot be used, or it has failed."""


_EXCEPTIONS: dict[int, type[Exception]] = {
    Status.ERR_ARGUMENT: ArgumentError,
    Status.ERR_MEMORY: MemoryError,
    Status.ERR_UNAVAILABLE: DeviceError,
    Status.ERR_DEVICE: DeviceError,
    Status.ERR_TIMESTAMP: ArgumentError,
    Status.ERR_FORMAT: ArgumentError,
}


def failure(status: int, message: bytes) -> Exception:
    return _EXCEPTIONS.get(status, Error)(message.decode(errors="replace"))


def checked(function: Callable[..., int], *arguments: object) -> int:
    """Call a function whose last parameter receives the message."""
    message = Message()
    status = function(*arguments, message)
    if status < 0:
        raise failure(status, message.text)
    return status
