"""Which of the library's formats a frame has, as its shapes and strides tell."""

from ctypes import c_int, c_uint32
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from ._abi import MAX_PLANES, Component, FormatInfo, Picture, library
from ._dlpack import Geometry, dense_strides
from ._errors import ArgumentError
from ._frame import Frame
from ._options import whole, word
from ._places import Array, Place

_SAMPLE_BYTES = {"uint8": 1, "uint16": 2}
_CHANNEL_COUNTS = (1, 3, 4)
_STRIDE_LIMIT = 1 << 31

# A plane's distance from the first element of its array, and its stride, in bytes.
_Plane = tuple[int, int]


@dataclass(frozen=True)
class _Part:
    """One array of a frame: its shape, and how its channels lie in memory."""

    shape: tuple[int, ...]
    height: int
    width: int
    channels: int = 1
    channel_axis: int | None = None
    packed: bool = False  # a pixel's channels are neighbours...
    backwards: bool = False  # ...and the last comes first

    def split(self, strides: tuple[int, ...]) -> tuple[int, ...]:
        """The strides of rows, pixels and channels."""
        if self.channel_axis is None:
            return (*strides, 0)
        return strides if self.channel_axis else (*strides[1:], strides[0])

    def planes(self, strides: tuple[int, ...], size: int) -> list[_Plane] | None:
        """None if the library cannot read an array with these strides as such a part."""
        row, pixel, channel = self.split(strides)
        step = size * self.channels if self.packed else size
        if self.height == 1:
            row = step * self.width
        if (self.width > 1 and pixel != step) or not step * self.width <= abs(row) < _STRIDE_LIMIT:
            return None
        if not self.packed:
            return [(channel * index, row) for index in range(self.channels)]
        if channel != (-size if self.backwards else size):
            return None
        return [(size - step if self.backwards else 0, row)]

    def dense_offsets(self, size: int) -> list[int]:
        return [index * self.height * self.width * size for index in range(1 if self.packed else self.channels)]

    def allocate(self, place: Place, dtype: str) -> tuple[Array, int]:
        """An array that is dense in memory, and its lowest address."""
        if self.channel_axis is None:
            return place.allocate(self.shape, dtype)
        if not self.packed:
            array, address = place.allocate((self.channels, self.height, self.width), dtype)
            return place.permute(array, (1, 2, 0)) if self.channel_axis else array, address
        array, address = place.allocate((self.height, self.width, self.channels), dtype)
        if self.backwards:
            array = array[..., ::-1]
        return array if self.channel_axis else place.permute(array, (2, 0, 1)), address


def _part(geometry: Geometry, channel_axis: int | None) -> _Part:
    shape, strides, _ = geometry
    if channel_axis is None:
        return _Part(shape, shape[0], shape[1])
    height, width = shape[:2] if channel_axis else shape[1:]
    part = _Part(shape, height, width, shape[channel_axis], channel_axis)
    row, pixel, channel = part.split(strides)
    packed = part.channels > 1 and abs(channel) <= min(abs(row), abs(pixel))
    return replace(part, packed=packed, backwards=packed and channel < 0)


def _parts(geometries: tuple[Geometry, ...], channel_axes: tuple[int, ...]) -> list[_Part]:
    shapes = [shape for shape, _, _ in geometries]
    if not all(all(shape) for shape in shapes):
        raise ArgumentError("it is empty")
    if all(len(shape) == 2 for shape in shapes):
        return [_part(geometry, None) for geometry in geometries]
    if len(shapes) == 1:
        for axis in channel_axes:
            if len(shapes[0]) == 3 and shapes[0][axis] in _CHANNEL_COUNTS:
                return [_part(geometries[0], axis)]
        raise ArgumentError(
            "a frame is (height, width), (height, width, channels) or (channels, height, width), "
            "with 1, 3 or 4 channels"
        )
    if len(shapes) == 2 and len(shapes[0]) == 2 and shapes[1][2:] == (2,):
        return [_part(geometries[0], None), _part(geometries[1], 2)]
    raise ArgumentError("planes are (height, width), and the second of two may be (height, width, 2)")


def _shift(whole_length: int, length: int) -> int:
    """log2 of the subsampling, or one that no format has."""
    return next((shift for shift in range(3) if -(-whole_length >> shift) == length), 3)


def _components(parts: list[_Part]) -> list[Component]:
    components: list[Component] = []
    plane = 0
    for part in parts:
        # A second and last plane holds U and V in turn, also without an axis for them.
        woven = len(parts) == 2 and plane == 1 and part.channel_axis is None
        count, width = (2, 0 if part.width % 2 else part.width // 2) if woven else (part.channels, part.width)
        shifts = _shift(parts[0].width, width), _shift(parts[0].height, part.height)
        if part.packed or woven:
            offsets = range(count)[:: -1 if part.backwards else 1]
            components += [Component(plane, offset, count, *shifts) for offset in offsets]
            plane += 1
        else:
            components += [Component(plane + index, 0, 1, *shifts) for index in range(count)]
            plane += count
    return components


def _find_format(parts: list[_Part], channels: str, depth: int) -> tuple[int, list[int]] | None:
    """The format, and which of its planes each of the parts' planes is."""
    components = _components(parts)
    plane_count = components[-1].plane + 1
    is_rgb = channels != "yuv" and len(components) > 1
    if is_rgb and channels == "bgr":
        components[:3] = components[2::-1]
    info = FormatInfo(
        component_count=len(components), rgb=is_rgb, high_bits=len(parts) == 2, components=tuple(components)
    )
    found, order = c_int(), (c_uint32 * MAX_PLANES)()
    if library.motioninterp_format_find(info, depth, found, order, None) < 0:
        return None
    return found.value, [list(order).index(plane) for plane in range(plane_count)]


def _outline(geometries: tuple[Geometry, ...]) -> str:
    return ", ".join(f"{dtype} {shape}" for shape, _, dtype in geometries)


def _depth(dtype: str, given: int | None) -> int:
    allowed = range(8, 9) if dtype == "uint8" else range(9, 17)
    if given is not None and given not in allowed:
        raise ArgumentError(f"depth cannot be {given}; uint8 holds 8 bits, and uint16 holds 9 to 16")
    return given or allowed[-1]


class Layout:
    """The format of a job's pictures, and how frames like the one that it was found from map onto that."""

    def __init__(
        self,
        place: Place,
        geometries: tuple[Geometry, ...],
        channels: str,
        depth: int | None,
        channel_axes: tuple[int, ...] = (2, 0),
    ) -> None:
        self.place = place
        self._outline = _outline(geometries)
        self._dtype = geometries[0][2]
        if any(dtype != self._dtype for _, _, dtype in geometries):
            raise ArgumentError("the planes must have one type")
        self._size = _SAMPLE_BYTES[self._dtype]
        self.depth = _depth(self._dtype, depth)

        *others, last = _parts(geometries, channel_axes)
        # What no format describes, such as packed YUV or ABGR, is copied into an order that one does.
        for packed, backwards in (last.packed, last.backwards), (last.channels > 1, False), (False, False):
            self._parts = [*others, replace(last, packed=packed, backwards=backwards)]
            if found := _find_format(self._parts, channels, self.depth):
                break
        else:
            raise ArgumentError(
                "planes of YUV must be subsampled as 4:4:4, 4:2:2, 4:2:0, 4:4:0 or 4:1:1, with sizes rounded up, "
                "and those of RGB and alpha not at all"
            )
        self.format, slots = found
        self.width, self.height = self._parts[0].width, self._parts[0].height
        self.is_grey = not others and last.channels == 1
        # The fields that pictures and the options of jobs have in common.
        self.description = {"format": self.format, "depth": self.depth, "width": self.width, "height": self.height}
        self._blank = Picture(**self.description, memory=place.memory)

        # For each part, the picture's planes that it holds, and where they are if it is dense.
        remaining = iter(slots)
        self._dense = [[(next(remaining), offset) for offset in part.dense_offsets(self._size)] for part in self._parts]
        self._latest = geometries, self._plan(geometries)

    def _plan(self, geometries: tuple[Geometry, ...]) -> list[list[_Plane] | None]:
        return [part.planes(strides, self._size) for part, (_, strides, _) in zip(self._parts, geometries, strict=True)]

    def picture(self, frame: Frame) -> Picture:
        """A view of the frame. Arrays whose strides the library cannot follow are copied first, where they are."""
        if frame.place is not self.place:
            raise ArgumentError(f"{frame.name} is {frame.place.name}, but the first is {self.place.name}")
        geometries, plan = self._latest
        if frame.geometries != geometries:
            if (outline := _outline(frame.geometries)) != self._outline:
                raise ArgumentError(f"{frame.name} is {outline}, but the first is {self._outline}")
            plan = self._plan(frame.geometries)
            self._latest = frame.geometries, plan

        picture = Picture.from_buffer_copy(self._blank)
        data, stride = picture.data, picture.stride
        picture.keeps_alive = arrays = list(frame.arrays)
        for index, planes in enumerate(plan):
            if planes is None:
                arrays[index] = self._allocate_part(index, data)
                self.place.copy(arrays[index], frame.arrays[index])
                continue
            for (slot, _), (offset, row) in zip(self._dense[index], planes, strict=True):
                data[slot], stride[slot] = frame.addresses[index] + offset, row
        return picture

    def _allocate_part(self, index: int, data: Any) -> Array:
        array, address = self._parts[index].allocate(self.place, self._dtype)
        for slot, offset in self._dense[index]:
            data[slot] = address + offset
        return array

    def allocate(self, container: type | None = None) -> tuple[Any, Picture]:
        """A new frame, as one array or as planes in a container, and its picture."""
        picture = Picture.from_buffer_copy(self._blank)
        data = picture.data
        arrays = [self._allocate_part(index, data) for index in range(len(self._parts))]
        return container(arrays) if container else arrays[0], picture


_shared_layout = lru_cache(maxsize=64)(Layout)


def channel_order(channels: str | None) -> str | None:
    return None if channels is None else word("channels", channels, ["rgb", "bgr", "yuv", "rgba", "bgra", "yuva"])[:3]


def layout_of(frame: Frame, channels: str | None, depth: int | None) -> Layout:
    for _, _, dtype in frame.geometries:
        if dtype not in _SAMPLE_BYTES:
            raise TypeError(
                f"{frame.name} holds {dtype}; scale it to 0..255 and convert it to uint8, or to 0..65535 and uint16"
            )
    order = channel_order(channels) or ("yuv" if len(frame.arrays) > 1 else "rgb")
    bits = None if depth is None else whole("depth", depth)
    try:
        return _shared_layout(frame.place, frame.geometries, order, bits)
    except ArgumentError as error:
        raise ArgumentError(f"{frame.name} is {_outline(frame.geometries)}: {error}") from None


@lru_cache(maxsize=16)
def colour_layout(like: Layout, width: int, channels: str, channels_first: bool, depth: int) -> Layout:
    """The layout of dense arrays of another's place and height, with a channel for each letter of `channels`."""
    dtype = "uint8" if depth == 8 else "uint16"
    shape = (len(channels), like.height, width) if channels_first else (like.height, width, len(channels))
    geometry = shape, dense_strides(shape, _SAMPLE_BYTES[dtype]), dtype
    return Layout(like.place, (geometry,), channels[:3], depth, (0 if channels_first else 2,))
