"""A caller's frame, before it is known what picture it is."""

from collections.abc import Iterable, Iterator
from typing import Any, TypeVar

from ._errors import ArgumentError
from ._places import Array, Place, recognise

FrameT = TypeVar("FrameT")


def each_frame(frames: Iterable[Any]) -> Iterator[Any]:
    """Refuses a single picture, whose rows would pass for frames."""
    shape = getattr(frames, "shape", None)
    if shape is not None and (len(shape) == 2 or (len(shape) == 3 and shape[2] in (1, 3, 4))):
        raise ArgumentError(f"frames has the shape {tuple(shape)} of one picture; for that alone, give [picture]")
    return iter(frames)


class Frame:
    """One array, or a list or tuple of planes. `name` is what messages call it."""

    __slots__ = ("addresses", "arrays", "container", "geometries", "name", "place")

    def __init__(self, name: str, value: Any) -> None:
        self.name = name
        self.container = tuple if isinstance(value, tuple) else list if isinstance(value, list) else None
        if self.container and not 1 <= len(value) <= 4:
            raise ArgumentError(f"{name} is a sequence of {len(value)} items; a frame is an array, or 1 to 4 planes")
        addresses, geometries = [], []
        self.arrays: list[Array] = []
        for plane in value if self.container else (value,):
            place, array = recognise(name, plane)
            if self.arrays and place is not self.place:
                raise ArgumentError(f"one plane of {name} is {self.place.name}, and another is {place.name}")
            address, geometry = place.locate(array)
            self.place: Place = place
            self.arrays.append(array)
            addresses.append(address)
            geometries.append(geometry)
        self.addresses, self.geometries = addresses, tuple(geometries)
