"""Writes DNG files, with their samples plain, packed or as lossless JPEG."""

import struct
from collections.abc import Callable, Sequence

BYTE, SHORT, LONG, SIGNED_RATIO = 1, 3, 4, 10
Fields = dict[int, tuple[int, Sequence[float]]]
Rows = list[list[int]]

(SUBFILE_TYPE, WIDTH, LENGTH, BITS, COMPRESSION, PHOTOMETRIC, ORIENTATION, SUB_IFDS) = (
    254, 256, 257, 258, 259, 262, 274, 330)
SAMPLE_FORMAT, PATTERN_SIZE, PATTERN, VERSION, PLANE_COLOURS = 339, 33421, 33422, 50706, 50710
TABLE, BLACK_SIZE, BLACK, BLACK_BY_COLUMN, BLACK_BY_ROW, WHITE = range(50712, 50718)
CROP_ORIGIN, CROP_SIZE, MATRIX_1, MATRIX_2 = range(50719, 50723)
NEUTRAL, WHITE_XY, LIGHT_1, LIGHT_2, ACTIVE_AREA, OPCODES, FRAME_RATE = 50728, 50729, 50778, 50779, 50829, 51009, 51044


def from_bits(bits: str, fill: str = "0") -> bytes:
    return bytes(int(bits[i : i + 8].ljust(8, fill), 2) for i in range(0, len(bits), 8))


def lossless_jpeg(rows: Rows, components: int = 2, predictor: int = 1, restart_rows: int = 0) -> bytes:
    """With 16 bits of precision. Size n has a code of n ones and a zero, but the last three have 16 bits."""

    def segment(marker: int, body: bytes) -> bytes:
        return struct.pack(">BBH", 255, marker, len(body) + 2) + body

    def predicted(part: Rows, x: int, y: int) -> int:
        if x < components or y == 0:
            return part[y - 1][x] if y else part[0][x - components] if x >= components else 1 << 15
        a, b, c = part[y][x - components], part[y - 1][x], part[y - 1][x - components]
        return (a, b, c, a + b - c, a + (b - c >> 1), b + (a - c >> 1), a + b >> 1)[predictor - 1]

    def coded(difference: int) -> str:
        difference = (difference + 32768) % 65536 - 32768
        size = abs(difference).bit_length()
        code = "1" * size + "0" if size < 14 else "1" * 14 + f"{size - 14:02b}"
        return code + (f"{(difference - (difference < 0)) % (1 << size):0{size}b}" if 0 < size < 16 else "")

    width, period = len(rows[0]) // components, restart_rows or len(rows)
    data = b"\xff\xd8" + segment(0xC4, bytes([0, *[1] * 14, 0, 3, *range(17)]))
    data += segment(0xC3, struct.pack(">BHHB", 16, len(rows), width, components)
                    + b"".join(bytes([c, 0x11, 0]) for c in range(components)))
    data += segment(0xDD, struct.pack(">H", restart_rows * width))
    data += segment(0xDA, bytes([components, *(v for c in range(components) for v in (c, 0)), predictor, 0, 0]))
    for number, top in enumerate(range(0, len(rows), period)):
        part = rows[top : top + period]
        bits = "".join(coded(value - predicted(part, x, y))
                       for y, row in enumerate(part) for x, value in enumerate(row))
        data += bytes([255, 0xD0 + (number - 1) % 8]) * (number > 0) + from_bits(bits, "1").replace(b"\xff", b"\xff\0")
    return data + b"\xff\xd9"


def dng(rows: Rows, fields: Fields | None = None, *, bits: int = 16, order: str = "<", strip: int = 0,
        tile: tuple[int, int] | None = None, coder: Callable[[Rows], bytes] | None = None,
        thumbnail: bool = False) -> bytes:
    """The pattern is RGGB, unless `fields` has another. They go into every directory."""
    data = bytearray(8)

    def append(piece: bytes) -> int:
        data.extend(piece)
        return len(data) - len(piece)

    def directory(entries: Fields) -> int:
        table = struct.pack(order + "H", len(entries))
        for tag, (kind, values) in sorted(entries.items()):
            numbers = [n for value in values for n in (round(value * 10000), 10000)] if kind == SIGNED_RATIO else values
            letter = {BYTE: "B", SHORT: "H", LONG: "I", SIGNED_RATIO: "i"}[kind]
            packed = struct.pack(order + letter * len(numbers), *numbers)
            inline = packed if len(packed) <= 4 else struct.pack(order + "I", append(packed))
            table += struct.pack(order + "HHI4s", tag, kind, len(values), inline)
        return append(table + bytes(4))

    def plain(part: Rows) -> bytes:
        if bits == 16:
            return b"".join(struct.pack(f"{order}{len(row)}H", *row) for row in part)
        return b"".join(from_bits("".join(f"{value:0{bits}b}" for value in row)) for row in part)

    width, height = len(rows[0]), len(rows)
    across, down = tile or (width, strip or height)
    padded = [row + [0] * across for row in rows + [[0] * width] * (down if tile else 0)]
    pieces = [(coder or plain)([row[x : x + across] for row in padded[y : y + down]])
              for y in range(0, height, down) for x in range(0, width, across)]
    offsets, sizes = (LONG, [append(piece) for piece in pieces]), (LONG, [len(piece) for piece in pieces])
    storage: Fields = ({322: (SHORT, [across]), 323: (SHORT, [down]), 324: offsets, 325: sizes} if tile
                       else {273: offsets, 278: (SHORT, [down]), 279: sizes})
    common: Fields = {VERSION: (BYTE, [1, 4, 0, 0]), **(fields or {})}
    first = directory({WIDTH: (LONG, [width]), LENGTH: (LONG, [height]), BITS: (SHORT, [bits]),
                       COMPRESSION: (SHORT, [7 if coder else 1]), PHOTOMETRIC: (SHORT, [32803]),
                       PATTERN_SIZE: (SHORT, [2, 2]), PATTERN: (BYTE, [0, 1, 1, 2]), **storage, **common})
    if thumbnail:
        first = directory({SUBFILE_TYPE: (LONG, [1]), PHOTOMETRIC: (SHORT, [2]), SUB_IFDS: (LONG, [first]), **common})
    data[:8] = (b"II" if order == "<" else b"MM") + struct.pack(order + "HI", 42, first)
    return bytes(data)
