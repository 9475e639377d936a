"""Reads where an array's elements lie from a DLPack capsule."""

import ctypes
from ctypes import POINTER, c_char_p, c_int32, c_int64, c_uint8, c_uint16, c_uint64, c_void_p, py_object
from functools import cache

# The shape, the strides in bytes, and the name of the elements' type.
Geometry = tuple[tuple[int, ...], tuple[int, ...], str]

# DLPack's types of device that the CPU can read: its own memory, and pinned memory.
HOST_DEVICES = (1, 3)

_TYPE_NAMES = {0: "int", 1: "uint", 2: "float", 4: "bfloat", 5: "complex", 6: "bool"}


class Tensor(ctypes.Structure):
    _fields_ = (
        ("data", c_uint64),
        ("device_type", c_int32),
        ("device_id", c_int32),
        ("ndim", c_int32),
        ("type_code", c_uint8),
        ("type_bits", c_uint8),
        ("type_lanes", c_uint16),
        ("shape", POINTER(c_int64)),
        ("strides", POINTER(c_int64)),
        ("byte_offset", c_uint64),
    )


# A prototype of our own, since other packages set the types of those in ctypes.pythonapi.
_capsule_pointer = ctypes.PYFUNCTYPE(c_void_p, py_object, c_char_p)(("PyCapsule_GetPointer", ctypes.pythonapi))


def read(capsule: object) -> tuple[int, Geometry]:
    """The address of the first element, and the geometry.

    The capsule stays unconsumed, so it cleans up after itself. The address is valid as long as the array lives.
    """
    tensor = Tensor.from_address(_capsule_pointer(capsule, b"dltensor"))
    ndim, given = tensor.ndim, tensor.strides
    shape, (name, size) = tuple(tensor.shape[:ndim]), _element(tensor.type_code, tensor.type_bits)
    strides = tuple([stride * size for stride in given[:ndim]]) if given else dense_strides(shape, size)
    return tensor.data + tensor.byte_offset, (shape, strides, name)


@cache
def _element(code: int, bits: int) -> tuple[str, int]:
    return f"{_TYPE_NAMES.get(code, 'float')}{bits}", bits // 8


def dense_strides(shape: tuple[int, ...], size: int) -> tuple[int, ...]:
    strides = []
    for length in reversed(shape):
        strides.append(size)
        size *= length
    return tuple(reversed(strides))
