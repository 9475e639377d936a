"""Small 4:2:0 scenes whose true frames are known, and the damage that the restoring commands undo."""

import functools
import math
import random
from collections.abc import Iterable, Sequence
from itertools import pairwise

from support import Y4m

WIDTH, HEIGHT = 64, 48
LUMA = WIDTH * HEIGHT
NTSC = "30000:1001"


@functools.cache
def landscape(seed: int) -> list[bytes]:
    """The rows of all three planes, 2048 pixels wide: random heights, eight pixels apart, with slopes between."""
    source = random.Random(seed)
    rows = []
    for height, cell in (HEIGHT, 8), (HEIGHT // 2, 4), (HEIGHT // 2, 4):
        knots = [[source.randrange(40, 216) for _ in range(257)] for _ in range(height // cell + 1)]
        lines = [[a + (b - a) * x / cell for a, b in pairwise(row) for x in range(cell)] for row in knots]
        rows += [bytes(round(a + (b - a) * y / cell) for a, b in zip(upper, lower, strict=True))
                 for upper, lower in pairwise(lines) for y in range(cell)]
    return rows


def pan(positions: Iterable[int], seed: int = 0) -> list[bytes]:
    rows = landscape(seed)
    return [b"".join(row[at : at + WIDTH] for row in rows[:HEIGHT])
            + b"".join(row[at // 2 : (at + WIDTH) // 2] for row in rows[HEIGHT:]) for at in positions]


def clip_of(frames: Sequence[bytes], rate: str = "25:1", interlace: str = "p") -> Y4m:
    return Y4m([f"W{WIDTH}", f"H{HEIGHT}", f"F{rate}", f"I{interlace}", "A1:1", "C420mpeg2"], list(frames))


def rows_of(frame: bytes) -> list[bytes]:
    starts = [*range(0, LUMA, WIDTH), *range(LUMA, len(frame) + 1, WIDTH // 2)]
    return [frame[start:end] for start, end in pairwise(starts)]


def row_pairs(a: bytes, b: bytes) -> list[tuple[bytes, bytes]]:
    return list(zip(rows_of(a), rows_of(b), strict=True))


def side_by_side(left: bytes, right: bytes) -> bytes:
    return b"".join(a + b for a, b in row_pairs(left, right))


def field(frame: bytes, parity: int) -> bytes:
    return b"".join(rows_of(frame)[parity::2])


def interlaced(instants: Sequence[bytes], first: int = 0) -> list[bytes]:
    """A field from each of them, starting with the top (0) or the bottom one."""
    return [b"".join(both[y % 2] for y, both in enumerate(row_pairs(top, bottom)))
            for top, bottom in zip(instants[first::2], instants[1 - first :: 2], strict=True)]


def telecined(film: Sequence[bytes]) -> list[bytes]:
    return interlaced([frame for n, frame in enumerate(film) for _ in range(2 + n % 2)])


def noisy(frames: Iterable[bytes], sigma: float) -> list[bytes]:
    source = random.Random(1)
    return [bytes(min(max(round(source.gauss(value, sigma)), 0), 255) for value in frame) for frame in frames]


def error(a: bytes, b: bytes) -> float:
    """The RMS difference of luma, away from the edges where a pan brings in what no frame has shown."""
    pairs = [pair for p, q in row_pairs(a, b)[2 : HEIGHT - 2] for pair in zip(p[12:-12], q[12:-12], strict=True)]
    return math.sqrt(sum((x - y) ** 2 for x, y in pairs) / len(pairs))


def worst_error(frames: Sequence[bytes], truth: Sequence[bytes]) -> float:
    return max(error(a, b) for a, b in zip(frames, truth, strict=True))
