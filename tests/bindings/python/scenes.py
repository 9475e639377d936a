"""Small clips with real motion, and the comparison of frames."""

import numpy as np


def texture(height, width, channels=(), depth=8, seed=0):
    """Squares of 4x4 pixels."""
    cells = np.random.default_rng(seed).integers(1 << depth, size=(height // 4 + 1, width // 4 + 1, *channels))
    return cells.repeat(4, 0).repeat(4, 1)[:height, :width].astype(np.uint8 if depth == 8 else np.uint16)


def pan(count=5, height=40, width=48, channels=(), depth=8, step=4, seed=0):
    """A batch of frames whose content moves `step` pixels to the left in each."""
    scene = texture(height, width + count * step, channels, depth, seed)
    return np.stack([scene[:, n * step : n * step + width] for n in range(count)])


def yuv_pan(count=5, depth=8):
    """Frames of 48x40 as the planes of 4:2:0."""
    chroma = [pan(count, 20, 24, depth=depth, step=2, seed=seed) for seed in (1, 2)]
    return list(zip(pan(count, depth=depth), *chroma, strict=True))


def each_plane(function, frame):
    return tuple(map(function, frame)) if isinstance(frame, tuple) else function(frame)


def assert_same(found, expected):
    """For arrays, and for lists and tuples of them to any depth."""
    if isinstance(expected, np.ndarray):
        assert type(found) is np.ndarray, type(found)
        assert (found.shape, found.dtype) == (expected.shape, expected.dtype), (found.shape, found.dtype)
        np.testing.assert_array_equal(found, expected)
        return
    assert type(found) is type(expected), type(found)
    assert len(expected) > 0
    for one, other in zip(found, expected, strict=True):
        assert_same(one, other)
