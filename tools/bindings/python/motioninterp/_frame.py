"""A caller's frame, before it is known what picture it is."""

from typing import Any, TypeVar

from ._errors import ArgumentError
from ._places import recognise

FrameT = TypeVar("FrameT")


class Frame:
    """One array, or a list or tuple of planes. `name` is what messages call it."""

    __slots__ = ("addresses", "arrays", "container", "geometries", "name", "place")

    def __init__(self, name: str, value: Any) -> None:
        self.name = name
        self.container = tuple if isinstance(value, tuple) else list if isinstance(value, list) else None
        if self.container and not 1 <= len(value) <= 4:
            raise ArgumentError(f"{name} is a sequence of {len(value)} items; a frame is an array, or 1 to 4 planes")
        planes = value if self.container else (value,)
        places, self.arrays = zip(*[recognise(name, plane) for plane in planes], strict=True)
        self.place = places[0]
        if places.count(self.place) != len(places):
            names = ", ".join(place.name for place in places)
            raise ArgumentError(f"the planes of {name} are not in one place: {names}")
        self.addresses, self.geometries = zip(*map(self.place.locate, self.arrays), strict=True)
