"""tools/training, as far as it runs without PyTorch. It needs NumPy, and the environment gives LAB."""

import os
import sys
import tempfile
import unittest
from pathlib import Path

import numpy as np

TOP = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(TOP / "tools/training"))

import field_lab  # noqa: E402
import integer_model  # noqa: E402
import scenes  # noqa: E402
from field_scenes import SIDE, field_scene  # noqa: E402
from integer_model import IntegerModel  # noqa: E402
from lab import T_ONE, Lab, finding_layouts  # noqa: E402
from layers import FRAMES  # noqa: E402

LIBRARY = Path(os.environ["LAB"])
WEIGHTS = TOP / "src/interpolate/refiner/weights.bin"


def smooth_texture(seed):
    spectrum = np.fft.rfft2(np.random.default_rng(seed).normal(size=(4, 512, 512)))
    planes = np.fft.irfft2(spectrum / (np.hypot(np.fft.rfftfreq(512), np.fft.fftfreq(512)[:, None]) + 0.02) ** 2)
    planes *= np.array([35, 10, 10, 30])[:, None, None] / planes.std((1, 2), keepdims=True)
    return np.ascontiguousarray(np.moveaxis(planes, 0, 2).clip(-127, 127).astype(np.int8))


def rendered(lab, record):
    """The five frames of a corner of the scene, and its true motion."""
    frames = np.empty((FRAMES, 3, lab.height, lab.width), np.float32)
    motion, texture = np.empty((2, lab.height // 2, lab.width // 2), np.float32), smooth_texture(0)
    lab.render(record.ctypes.data, texture.ctypes.data, frames.ctypes.data, motion.ctypes.data)
    return frames, motion


def as_video(frames):
    planes = frames[:, 0].reshape(len(frames), -1), frames[:, 1:, ::2, ::2].reshape(len(frames), -1)
    return np.concatenate(planes, 1).round().clip(0, 255).astype(np.uint8)


class Training(unittest.TestCase):
    def open_lab(self, width, height, options=""):
        lab = Lab(LIBRARY, False, width, height, options)
        self.addCleanup(lab.close)
        return lab

    def test_the_library_computes_what_the_integer_model_does(self):
        model, leads_seen = IntegerModel.load(WEIGHTS), False
        for number, (width, height), t, outer, options in (
            (0, (272, 200), T_ONE // 2, (True, True), ""),
            (3, (250, 142), 77, (False, True), "mb_size=16"),
            (4, (198, 230), 1000, (True, False), "mb_size=4"),
        ):
            with self.subTest(number=number):
                lab = self.open_lab(width, height, options)
                sources = as_video(rendered(lab, scenes.scene(1, number, 1).record)[0])
                findings = {name: np.empty(*layout) for name, layout in finding_layouts(width, height).items()}
                picture = np.empty_like(sources[0])
                lab.draw(sources.ctypes.data, outer, t, picture.ctypes.data, [a.ctypes.data for a in findings.values()])
                luma = picture[: width * height].reshape(height, width)
                expected = model.luma({name: each.astype(np.int64) for name, each in findings.items()}, t)
                np.testing.assert_array_equal(luma, expected[:height, :width])
                draft = findings["draft"][0, : height // 4, : width // 4, 0]
                self.assertGreater((luma[: height - 3 : 4, : width - 3 : 4] != draft).mean(), 0.02)
                leads_seen |= findings["present"].any((1, 2, 3))
        self.assertTrue(leads_seen.all())

    def test_the_weights_keep_to_the_limits_of_the_library(self):
        self.assertLess(WEIGHTS.stat().st_size, 1_000_000)
        for layer in IntegerModel.load(WEIGHTS).layers:
            self.assertTrue(integer_model.fits(layer.weights).all())
            self.assertTrue(((layer.shifts >= 0) & (layer.shifts <= integer_model.GREATEST_SHIFT)).all())

    def test_saving_writes_what_was_loaded(self):
        with tempfile.TemporaryDirectory() as folder:
            IntegerModel.load(WEIGHTS).save(Path(folder, "copy"))
            self.assertEqual(Path(folder, "copy").read_bytes(), WEIGHTS.read_bytes())

    def test_weights_are_rounded_as_finely_as_fits(self):
        weights = np.random.default_rng(1).normal(size=(16, 3, 3, 32)) * np.geomspace(0.01, 3, 16)[:, None, None, None]
        rounded, shifts = integer_model.rounded_weights(weights)
        steps = 2.0 ** -shifts[:, None, None, None]
        self.assertTrue(integer_model.fits(rounded).all())
        self.assertTrue((abs(rounded * steps - weights) <= steps / 2).all())
        self.assertFalse(integer_model.fits(np.rint(2 * weights / steps).astype(np.int64)).any())

    def test_a_seed_gives_the_same_scene_again(self):
        first, again, other = (scenes.scene(seed, 5, 8).record.tobytes() for seed in (1, 1, 2))
        self.assertEqual(first, again)
        self.assertNotEqual(first, other)

    def test_the_true_motion_leads_from_the_earlier_frame_to_the_later(self):
        lab, errors = self.open_lab(256, 192), []
        for number in range(4):
            scene = scenes.scene(1, number, 1)
            frames, motion = rendered(lab, scene.record)
            places = np.mgrid[:192:2, :256:2][::-1]
            shares = -scene.t / T_ONE, 1 - scene.t / T_ONE
            (ax, ay), (bx, by) = (np.rint(places + share * motion).astype(int) for share in shares)
            earlier, later = frames[1, 0], frames[2, 0]
            followed = earlier[ay.clip(0, 191), ax.clip(0, 255)] - later[by.clip(0, 191), bx.clip(0, 255)]
            errors.append([np.median(abs(each)) for each in (followed, earlier - later)])
        followed, in_place = np.sum(errors, 0)
        self.assertLess(followed, in_place / 2)


class Fields(unittest.TestCase):
    def layers(self, preset):
        with (TOP / f"src/deinterlace/filler/{preset}.bin").open("rb") as file:
            return integer_model.read_layers(field_lab.shapes_of(preset), file)

    def test_the_library_fills_as_the_integer_model_does(self):
        renderer = Lab(LIBRARY, False, SIDE, SIDE // 2)
        self.addCleanup(renderer.close)
        for preset in field_lab.CHANNELS:
            lab = field_lab.FieldLab(LIBRARY, preset, renderer.width, renderer.height)
            self.addCleanup(lab.close)
            for number, reach in enumerate([(2, 2), (0, 2), (2, 1), (0, 0)]):
                with self.subTest(preset=preset, reach=reach):
                    frames, cells = as_video(rendered(renderer, field_scene(1, number, 1))[0]), lab.cells(number % 2)
                    picture, findings = lab.fill(frames, reach, number % 2, cells)
                    got, learned = picture[lab.places(cells)], ~findings.still
                    np.testing.assert_array_equal(got[learned], findings.filled(self.layers(preset))[learned])
                    self.assertGreater((got != findings.bobbed)[learned].sum(), got.size / 50)

    def test_the_weights_keep_to_the_limits_of_the_library(self):
        for preset in field_lab.CHANNELS:
            for layer in self.layers(preset):
                self.assertTrue(integer_model.fits(layer.weights).all())

    def test_a_seed_gives_the_same_scene_again(self):
        first, again, other = (field_scene(seed, 5, 8).tobytes() for seed in (1, 1, 2))
        self.assertEqual(first, again)
        self.assertNotEqual(first, other)
