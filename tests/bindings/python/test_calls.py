"""Arguments as people give them, and results that the program cannot vouch for."""

import itertools
import math
import unittest
import warnings
from fractions import Fraction

import numpy as np

import motioninterp
from motioninterp import ArgumentError
from scenes import assert_same, pan, texture, yuv_pan

CLIP = pan()
A, B = CLIP[:2]


class Interpolate(unittest.TestCase):
    def test_rates(self):
        dots = np.zeros((1002, 1, 5), np.uint8)
        for rate in (
            29.97,
            30000 / 1001,
            np.float32(29.97),
            Fraction(30000, 1001),
            Fraction(29.97),
            "30000/1001",
            "ntsc",
        ):
            with self.subTest(rate=rate):
                self.assertEqual(sum(1 for _ in motioninterp.interpolate(dots, 30, rate, mi_mode="dup")), 1001)
        self.assertEqual(len(list(motioninterp.interpolate(CLIP, np.int64(20), 1e2))), 25)

    def test_any_iterable(self):
        def reusing():
            buffer = np.empty_like(A)
            for frame in CLIP:
                buffer[...] = frame
                yield buffer

        expected = list(motioninterp.interpolate(CLIP, input_rate=24, fps=60))
        for frames in list(CLIP), tuple(CLIP), iter(CLIP), reusing():
            assert_same(list(motioninterp.interpolate(frames, input_rate=24, fps=60)), expected)

    def test_no_frames_and_one(self):
        for job in motioninterp.denoise, motioninterp.enhance, motioninterp.deinterlace:
            self.assertEqual(list(job([])), [])
        self.assertEqual(list(motioninterp.interpolate(CLIP[:0], 24, 60)), [])
        assert_same(list(motioninterp.interpolate([A], 24, 48)), [A, A])

    def test_the_source_is_read_only_as_far_as_needed(self):
        source = iter(CLIP)
        frames = motioninterp.interpolate(source, 24, 48, preset="fast")
        next(frames), next(frames)
        assert_same(next(source), CLIP[2])

    def test_times(self):
        expected = list(motioninterp.interpolate(CLIP, 24, 60))
        endless = (n / 60 for n in itertools.count())
        assert_same(list(motioninterp.interpolate(CLIP, 24, times=endless)), expected)
        chosen = [Fraction(n, 60) for n in (1, 7, 7)]
        assert_same(list(motioninterp.interpolate(CLIP, 24, times=chosen)), [expected[1], expected[7], expected[7]])
        for times in [0.1, 0.05], [-1], [math.nan]:
            with self.assertRaisesRegex(ArgumentError, "never go back"):
                list(motioninterp.interpolate(CLIP, 24, times=times))

    def test_a_bad_frame_ends_the_stream_and_loses_nothing(self):
        def failing():
            yield from CLIP
            raise OSError("the file ends early")

        for frames, kind, message in (
            ([*CLIP, A[:30]], ArgumentError, r"frame 5 is uint8 \(30, 48\), but the first is uint8 \(40, 48\)"),
            ([*CLIP, None], TypeError, "frame 5 must be an array"),
            (failing(), OSError, "the file ends early"),
        ):
            found = []
            with self.assertRaisesRegex(kind, message):
                found.extend(motioninterp.interpolate(frames, 24, 60))
            assert_same(found, list(motioninterp.interpolate(CLIP, 24, 60)))

    def test_mistakes_are_refused_before_a_frame_is_read(self):
        for options, kind, message in (
            ({"fps": None}, TypeError, "needs fps or times"),
            ({"fps": 0}, ArgumentError, "fps: '0' is no frame rate"),
            ({"fps": "60\0"}, ArgumentError, "fps cannot be"),
            ({"input_rate": None}, TypeError, "input_rate must be a number"),
            ({"preset": "good"}, ArgumentError, "preset cannot be 'good'; give one of balanced, fast, best"),
            ({"preset": "fast:dedupe=1"}, ArgumentError, "preset cannot be 'fast:dedupe=1'; give one of"),
            ({"preset": "dedupe=1"}, ArgumentError, "preset cannot be 'dedupe=1'"),
            ({"shutter": 400}, ArgumentError, "shutter cannot be '400'"),
            ({"rate": 60}, TypeError, "'rate' is no option of the interpolator; it has mi_mode"),
            ({"channels": "cmyk"}, ArgumentError, "channels cannot be 'cmyk'"),
            ({"backend": "gpu0"}, ArgumentError, "backend cannot be 'gpu0'"),
            ({"threads": -1}, ArgumentError, "threads cannot be '-1'"),
            ({"frames": A}, ArgumentError, "of one picture"),
            ({"frames": texture(8, 8, (3,))}, ArgumentError, "of one picture"),
        ):
            with self.subTest(message), self.assertRaisesRegex(kind, message):
                motioninterp.interpolate(**{"frames": [], "input_rate": 24, "fps": 60, **options})

    def test_numbers_as_python_prints_them(self):
        options = {"max_gap": math.inf, "scd_threshold": 1e2, "mb_size": np.int8(8), "dedupe": np.False_, "me": None}
        found = motioninterp.interpolate(CLIP, 24, 60, **options)
        assert_same(list(found), list(motioninterp.interpolate(CLIP, 24, 60, scd_threshold="100")))
        assert_same(list(motioninterp.enhance([A], brightness=1e-7)), [A])


class Deinterlace(unittest.TestCase):
    def test_film_comes_back_with_its_times(self):
        film = pan(16, 64, 96)
        fields = [n for n in range(16) for _ in range(2 + n % 2)]
        woven = film[fields[::2]]
        woven[:, 1::2] = film[fields[1::2], 1::2]
        times, frames = zip(*motioninterp.deinterlace(woven, 29.97, mode="film", with_times=True), strict=True)
        assert_same(frames, tuple(film))
        self.assertEqual(times, tuple(Fraction(1001 * n, 24000) for n in range(16)))

    def test_film_needs_the_rate(self):
        with self.assertRaisesRegex(TypeError, "needs input_rate"):
            motioninterp.deinterlace(CLIP, mode="film")


class Between(unittest.TestCase):
    def test_it_follows_the_motion(self):
        frames = pan(5, 64, 96, step=1)
        for t in 0.25, 0.5:
            found = motioninterp.between(frames[0], frames[4], t=t)
            assert_same(found[8:-8, 8:-8], frames[int(4 * t)][8:-8, 8:-8])

    def test_several_positions(self):
        expected = [A, motioninterp.between(A, B, np.array(0.5)), B]
        assert_same(motioninterp.between(A, B, np.linspace(0, 1, 3)), expected)
        self.assertEqual(motioninterp.between(A, B, []), [])

    def test_options_are_not_confused_between_calls(self):
        for _ in range(2):
            assert_same(motioninterp.between(A, B, 0.6, mi_mode="dup"), B)
            blend = motioninterp.between(A, B, mi_mode="blend", scd="none")
            assert_same(blend, ((A.astype(int) + B + 1) // 2).astype(np.uint8))

    def test_mistakes(self):
        with self.assertRaisesRegex(ValueError, "1.5"):
            motioninterp.between(A, B, 1.5)
        with self.assertRaisesRegex(TypeError, "t must be a number, not str"):
            motioninterp.between(A, B, "half")
        with self.assertRaisesRegex(ArgumentError, r"b is uint8 \(48, 40\)"):
            motioninterp.between(A, B.T)

    @unittest.skipIf(motioninterp.devices(), "there is a GPU")
    def test_cuda_is_never_replaced(self):
        with self.assertRaisesRegex(motioninterp.DeviceError, "CUDA"):
            motioninterp.between(A, B, backend="cuda")


class Adm(unittest.TestCase):
    def test_aim_only_if_asked(self):
        scores = motioninterp.adm(A, A)
        self.assertAlmostEqual(scores.adm2, 1, places=3)
        self.assertEqual((scores.aim, scores.adm3), (None, None))
        self.assertEqual(motioninterp.adm(A, A, model="v1").aim, 0)

    def test_a_batch(self):
        clip = pan(21)
        for references, distorted in (
            (clip[:-1], clip[1:]),
            (clip[:3, 2:38, 1:], clip[:-4:-1, 4:, :-1]),
            (clip[:3, :, ::-1], np.broadcast_to(A, (3, *A.shape))),
        ):
            expected = [motioninterp.adm(*pair, model="v1") for pair in zip(references, distorted, strict=True)]
            self.assertEqual(motioninterp.adm_batch(references, distorted, model="v1"), expected)
        self.assertEqual(motioninterp.adm_batch(clip[:0], clip[:0]), [])

    def test_mistakes_in_a_batch(self):
        for distorted, message in (
            (CLIP[1:], r"distorted has \(4, 40, 48\)"),
            (A, "distorted must be one array of"),
            (list(CLIP), "distorted must be one array of"),
            (CLIP.astype(np.uint16), "each of distorted is uint16"),
        ):
            with self.subTest(message), self.assertRaisesRegex(ArgumentError, message):
                motioninterp.adm_batch(CLIP, distorted)

    def test_mistakes(self):
        with self.assertRaisesRegex(TypeError, "'view_dist' is no option of ADM"):
            motioninterp.adm(A, B, view_dist=3)
        for pair, options, message in (
            (pan(2, channels=(3,)), {}, "luma"),
            (CLIP[:2, :32], {}, "33"),
            ((A, B), {"gain_limit": 0}, "gain_limit cannot be 0"),
            ((A, B), {"display_height": (1 << 32) + 1080}, "display_height cannot be"),
            ((A, B), {"model": "v2"}, "give one of v0, v1"),
        ):
            with self.subTest(message), self.assertRaisesRegex(ArgumentError, message):
                motioninterp.adm(*pair, **options)


class Demosaic(unittest.TestCase):
    def test_channels(self):
        rgb = motioninterp.demosaic(A, "rggb")
        assert_same(motioninterp.demosaic(A, "rggb", channels="bgr"), rgb[..., ::-1])
        assert_same(motioninterp.demosaic(A, "rggb", channels="bgr", channels_first=True), rgb.transpose(2, 0, 1)[::-1])
        narrow = A[:, :4]
        found = motioninterp.demosaic(narrow, "rggb", channels_first=True)
        assert_same(found, motioninterp.demosaic(narrow, "rggb").transpose(2, 0, 1))

    def test_levels_and_matrix_do_not_outlast_their_call(self):
        plain = motioninterp.demosaic(A, "rggb")
        self.assertFalse(np.array_equal(motioninterp.demosaic(A, "rggb", black_level=30), plain))
        assert_same(motioninterp.demosaic(A, "rggb"), plain)
        assert_same(motioninterp.demosaic(A, "rggb", matrix=[[0, 1, 0], [0, 0, 1], [1, 0, 0]]), plain[..., [1, 2, 0]])
        assert_same(motioninterp.demosaic(A, "rggb"), plain)

    def test_curve(self):
        grey = np.full((4, 4), 46, np.uint8)
        self.assertEqual(set(motioninterp.demosaic(grey, "rggb", curve="srgb").flat), {118})

    def test_packings(self):
        for depth, group in (10, 4), (12, 2):
            samples = np.random.default_rng(0).integers(0, 1 << depth, (6, 20), np.uint16)
            expected = motioninterp.demosaic(samples[:, :19], "gbrg", depth=depth)
            high = samples[:, :19] << 16 - depth
            assert_same(motioninterp.demosaic(high, "gbrg", depth=depth, packing="high"), expected)
            groups = samples.reshape(6, -1, group)
            lowers = (groups % (1 << depth - 8) << np.arange(group) * (depth - 8)).sum(2)
            packed = np.dstack([groups >> depth - 8, lowers]).reshape(6, -1).astype(np.uint8)
            padded = np.pad(packed, ((0, 0), (0, 7)))
            assert_same(motioninterp.demosaic(padded, "gbrg", depth=depth, packing="mipi", width=19), expected)

    def test_samples_above_the_depth(self):
        samples = np.random.default_rng(0).integers(0, 1024, (8, 8), np.uint16)
        for wrong, cause in (samples << 6, "top of 16"), (samples.byteswap(), "swapped"), (samples * 3, "12 bits"):
            with self.assertWarnsRegex(UserWarning, cause):
                motioninterp.demosaic(wrong, "rggb", depth=10)
        with warnings.catch_warnings():
            warnings.simplefilter("error")
            motioninterp.demosaic(samples, "rggb", depth=10)

    def test_mistakes(self):
        for options, message in (
            ({"pattern": "rgb"}, "give one of rggb, grbg, gbrg, bggr"),
            ({"gains": (2, 1, 1.5, 1)}, "gains has 4 values"),
            ({"gains": (0, 1, 1)}, "gains cannot be 0"),
            ({"black_level": -1}, "black_level cannot be -1"),
            ({"white_level": 300}, "300"),
            ({"output_depth": 7}, "output_depth cannot be 7"),
            ({"matrix": np.eye(4)}, "three rows of three"),
            ({"matrix": 9 * np.eye(3)}, "less than 8"),
            ({"curve": "gamma"}, "linear, srgb"),
            ({"packing": "mipi", "width": 8}, "10 or 12"),
            ({"packing": "mipi", "depth": 10}, "needs the width"),
            ({"packing": "mipi", "depth": 10, "width": A.shape[1]}, "but mosaic has"),
            ({"packing": "high"}, "9 to 16"),
            ({"width": 8}, "width is for"),
            ({"mosaic": texture(8, 8, (3,))}, "several channels"),
        ):
            with self.subTest(message), self.assertRaisesRegex(ArgumentError, message):
                motioninterp.demosaic(**{"mosaic": A, "pattern": "rggb", **options})


class Search(unittest.TestCase):
    def test_predictors_reach_beyond_the_range(self):
        earlier, later = pan(2, 32, 96, step=40)
        predictors = np.zeros((2, 6, 2, 2), np.int16)
        predictors[:, :, 1, 0] = 4 * 39
        motion = motioninterp.search(later, earlier, range=2, predictors=predictors)
        self.assertEqual(motion.vectors[:, :3].tolist(), [[[160, 0]] * 3] * 2)
        self.assertFalse(motion.distortions[:, :3].any())

    def test_skip_check(self):
        source, reference = B[:32], A[:32]
        differences = np.abs(source.astype(int) - reference).reshape(2, 2, 8, 3, 2, 8).sum((2, 5))
        still = differences.transpose(0, 2, 1, 3).reshape(2, 3, 4)
        vectors = np.zeros((2, 3, 2, 4, 2), np.int16)
        vectors[:, :, 1, :, 0] = 16
        found = motioninterp.skip_check(source, reference, vectors)
        self.assertEqual(found[:, :, 0].tolist(), still.tolist())
        self.assertFalse(found[:, :2, 1].any())
        assert_same(motioninterp.skip_check(source, reference, vectors[:, :, :, 0]), found.sum(-1, dtype=np.uint16))

    def test_intra_modes(self):
        y, u, v = yuv_pan(1)[0]
        stripes = np.broadcast_to(y[:, :1], y.shape), *(np.broadcast_to(plane[:1], u.shape) for plane in (u, v))
        modes = motioninterp.intra_search(stripes, chroma=True)
        found = [field[1, 1].tolist() for field in (modes.luma16, modes.luma8, modes.luma4, modes.chroma)]
        self.assertEqual(found[::3], [1, 2])
        self.assertEqual([len(found[1]), len(found[2])], [4, 16])
        self.assertEqual(modes.distortions[1, 1, [0, 2, 3]].tolist(), [0, 0, 0])
        self.assertEqual(motioninterp.intra_search(y).chroma[1, 1], 255)

    def test_mistakes(self):
        for options, kind, message in (
            ({"block_size": 12}, ArgumentError, "12"),
            ({"range": 33}, ArgumentError, "range cannot be 33"),
            ({"range": 0x10000}, ArgumentError, "range cannot be 65536"),
            ({"range": (1, 2, 3)}, ArgumentError, "range has 3 values"),
            ({"reference": None}, TypeError, "reference must be an array"),
            ({"predictors": np.zeros((3, 3, 1, 2))}, TypeError, "predictors holds float64"),
            ({"predictors": np.zeros((3, 3, 9, 2), np.int16)}, ArgumentError, r"give \(3, 3, n, 2\)"),
            ({"predictors": np.zeros((2, 3, 1, 2), np.int16)}, ArgumentError, r"give \(3, 3, n, 2\)"),
        ):
            with self.subTest(message), self.assertRaisesRegex(kind, message):
                motioninterp.search(**{"source": A, "reference": B, **options})


class Flow(unittest.TestCase):
    def test_both_directions_of_a_pan(self):
        found = motioninterp.flow(A, B, backward=True)
        for flow, x in (found, -4), (found.backward, 4):
            self.assertEqual((flow.vectors.shape, flow.vectors.dtype), ((40, 48, 2), np.float32))
            self.assertEqual((flow.confidence.shape, flow.confidence.dtype), ((40, 48), np.uint8))
            self.assertLess(np.abs(flow.vectors - (x, 0)).mean(), 0.05)
        self.assertIsNone(motioninterp.flow(A, B).backward)

    def test_a_sequence_gives_each_pair_until_a_bad_frame(self):
        clip = [*pan(2, channels=(3,)), texture(40, 48, (3,), seed=1)]
        flows = motioninterp.flow_sequence([*clip, A], backward=True)
        for pair in itertools.pairwise(clip):
            found, expected = next(flows), motioninterp.flow(*pair, backward=True)
            assert_same([found.vectors, found.backward.confidence], [expected.vectors, expected.backward.confidence])
        self.assertRaisesRegex(ArgumentError, "frame 3 is", next, flows)
        self.assertEqual([*motioninterp.flow_sequence([]), *motioninterp.flow_sequence([A])], [])

    def test_mistakes(self):
        self.assertRaisesRegex(ArgumentError, "later is uint8 .39, 48.", motioninterp.flow, A, B[1:])
        self.assertRaisesRegex(TypeError, "earlier holds float32", motioninterp.flow, A.astype(np.float32), B)
        self.assertRaisesRegex(ArgumentError, "one picture", motioninterp.flow_sequence, A)


class Help(unittest.TestCase):
    def test_it_lists_the_options(self):
        self.assertRegex(motioninterp.denoise.__doc__, r"\n    preset: .*fast, best")
