"""However the same picture lies in memory, the result is the same, and lies alike."""

import tracemalloc
import unittest

import numpy as np

import motioninterp
from scenes import assert_same, pan, texture, yuv_pan

PAIR = pan(2, channels=(3,))


def turned(frame, **options):
    """Tells red from blue and U from V, which interpolation hardly does."""
    [result] = motioninterp.enhance([frame], hue=40, sharpen=1, **options)
    return result


def planar(frame):
    return np.ascontiguousarray(frame.transpose(2, 0, 1))


def inside_a_larger(frame):
    return np.pad(frame, ((2, 3), (1, 4), (0, 0)))[2:-3, 1:-4]


def read_only(frame):
    return np.frombuffer(frame.tobytes(), frame.dtype).reshape(frame.shape)


# Each gives the same values in other memory.
IN_PLACE = {
    "planes": lambda frame: planar(frame).transpose(1, 2, 0),
    "planes in reverse": lambda frame: planar(frame[..., ::-1])[::-1].transpose(1, 2, 0),
    "crop": inside_a_larger,
    "bottom up": lambda frame: frame[::-1].copy()[::-1],
    "reversed channels": lambda frame: frame[..., ::-1].copy()[..., ::-1],
    "read-only": read_only,
}
COPIED = {
    "mirrored": lambda frame: frame[:, ::-1].copy()[:, ::-1],
    "every second column": lambda frame: frame.repeat(2, 1)[:, ::2],
    "Fortran order": np.asfortranarray,
    "without the last channel": lambda frame: np.dstack([frame, frame[..., 0]])[..., :-1],
    "big-endian": lambda frame: frame.astype(frame.dtype.newbyteorder(">")),
}


class OneArray(unittest.TestCase):
    def test_any_strides(self):
        for channels, depth in (3, 8), (3, 16), (4, 8), (1, 8):
            a, b = pan(2, channels=(channels,), depth=depth)
            expected = [turned(a), motioninterp.between(a, b)]
            self.assertFalse(np.array_equal(expected[1], a))
            for name, store in (IN_PLACE | COPIED).items():
                with self.subTest(name, channels=channels, depth=depth):
                    assert_same([turned(store(a)), motioninterp.between(store(a), store(b))], expected)
                    assert_same(turned(store(a).transpose(2, 0, 1)), expected[0].transpose(2, 0, 1))

    def test_what_the_library_can_follow_is_not_copied(self):
        frame = texture(256, 512, (3,))
        for name, store in IN_PLACE.items():
            stored = store(frame)
            tracemalloc.start()
            motioninterp.between(stored, stored, mi_mode="dup")
            peak = tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
            self.assertLess(peak, 1.5 * frame.nbytes, name)

    def test_strides_may_change_from_frame_to_frame(self):
        stores = list((IN_PLACE | COPIED).values())
        clip = pan(len(stores), channels=(3,))
        expected = list(motioninterp.enhance(clip, hue=40))
        for shift in range(len(stores)):
            mixed = [stores[n - shift](frame) for n, frame in enumerate(clip)]
            assert_same(list(motioninterp.enhance(mixed, hue=40)), expected)

    def test_results_lie_like_the_source(self):
        frame = PAIR[0].copy()
        for source in frame, frame.transpose(2, 0, 1), frame[..., ::-1], planar(frame), IN_PLACE["planes"](frame):
            self.assertEqual(turned(source).strides, source.strides)
        self.assertTrue(turned(inside_a_larger(frame)[::-1]).flags.c_contiguous)
        self.assertTrue(turned(read_only(frame)).flags.writeable)

    def test_bgr(self):
        for frame in PAIR[0], texture(40, 48, (4,)):
            order = [2, 1, 0, 3][: frame.shape[2]]
            bgr, expected = frame[..., order].copy(), turned(frame)[..., order]
            assert_same(turned(bgr, channels="bgr"), expected)
            assert_same(turned(planar(bgr), channels="BGR"), planar(expected))
            self.assertFalse(np.array_equal(turned(bgr), expected))

    def test_broadcast_and_thin_arrays(self):
        row = texture(1, 48)
        for frame in (
            np.broadcast_to(row, (40, 48)),
            np.broadcast_to(texture(40, 48)[..., None], (40, 48, 3)),
            row,
            row.T,
            PAIR[0][:1, :1],
            PAIR[0][:3],
        ):
            assert_same(turned(frame, gamma=2), turned(frame.copy(order="C"), gamma=2))

    def test_black_is_zero_in_grey(self):
        frame = np.array([[0, 255]], np.uint8)
        assert_same(list(motioninterp.enhance([frame], contrast=0.5)), [np.array([[64, 191]], np.uint8)])

    def test_other_arrays_of_the_host(self):
        class Interface:
            def __init__(self, array):
                self.__array_interface__ = array.__array_interface__

        class DlPack:
            def __init__(self, array):
                self.array = array

            def __dlpack__(self, **options):
                return self.array.__dlpack__(**options)

            def __dlpack_device__(self):
                return self.array.__dlpack_device__()

        for wrap in Interface, DlPack:
            assert_same(turned(wrap(PAIR[0])), turned(PAIR[0]))


class Planes(unittest.TestCase):
    def test_every_subsampling_of_an_odd_size(self):
        for down, across in (1, 1), (1, 2), (2, 2), (2, 1), (1, 4):
            chroma = texture(37, 45, seed=1)[::down, ::across]
            frame = [texture(37, 45), chroma, 255 - chroma]
            with self.subTest(down=down, across=across):
                assert_same(motioninterp.between(frame, frame), frame)

    def test_alpha(self):
        frame = (*yuv_pan(1)[0], texture(40, 48, seed=9))
        assert_same(turned(frame), (*turned(frame[:3]), frame[3]))

    def test_nv12_and_p010(self):
        for depth in 8, 10:
            [frame] = yuv_pan(1, depth)
            shift = -depth % 8
            y, u, v = (plane << shift for plane in frame)
            expected_y, *expected_uv = (plane << shift for plane in turned(frame, depth=depth))
            for weave in (
                np.dstack,
                lambda uv: np.dstack(uv).reshape(20, 48),
                lambda uv: np.stack(uv).transpose(1, 2, 0),
            ):
                assert_same(turned((y, weave([u, v])), depth=depth), (expected_y, weave(expected_uv)))

    def test_planes_and_channels_can_be_told_what_they_are(self):
        frame = PAIR[0]
        assert_same(turned(list(planar(frame)), channels="rgb"), list(planar(turned(frame))))
        assert_same(turned(frame, channels="yuv"), np.dstack(turned(list(planar(frame)))))


class Refusals(unittest.TestCase):
    def test_shapes(self):
        grey = texture(40, 48)
        for frame, message in (
            (PAIR, r"a is uint8 \(2, 40, 48, 3\): a frame is \(height, width\)"),
            (grey[0], r"a is uint8 \(48,\)"),
            (PAIR[0][..., :2], "1, 3 or 4 channels"),
            (grey[:0], "it is empty"),
            (np.zeros((1, 16385), np.uint8), "16385x1 is outside"),
            ((grey, grey[:13], grey[:13]), "must be subsampled as"),
            ((grey, grey[:20, :24], grey[:20]), "must be subsampled as"),
            ((grey, grey[:20, :47]), "must be subsampled as"),
            ((grey, grey, grey.astype(np.uint16)), "one type"),
            (list(PAIR), r"planes are \(height, width\)"),
            ([], "sequence of 0 items"),
            (grey.tolist(), "sequence of 40 items"),
        ):
            with self.subTest(message), self.assertRaisesRegex(motioninterp.ArgumentError, message):
                motioninterp.between(frame, frame)

    def test_types(self):
        class OnSomeGpu:
            def __dlpack_device__(self):
                return 2, 0

        for frame, message in (
            (PAIR[0] / 255, "a holds float64; scale it to 0..255"),
            (PAIR[0].astype(np.int64), "a holds int64"),
            ("a.png", "a must be an array, not str"),
            (None, "not NoneType"),
            (OnSomeGpu(), "torch.from_dlpack"),
        ):
            with self.subTest(message), self.assertRaisesRegex(TypeError, message):
                motioninterp.between(frame, frame)

    def test_a_depth_that_the_type_does_not_have(self):
        for dtype, depth in (np.uint8, 10), (np.uint16, 8), (np.uint16, 17), (np.uint8, 0):
            with self.assertRaisesRegex(motioninterp.ArgumentError, f"depth cannot be {depth}"):
                motioninterp.between(*PAIR.astype(dtype), depth=depth)
