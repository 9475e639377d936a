"""The paths for GPU arrays, on the emulated driver. Meson runs this, since it builds that driver."""

import ctypes
import sys
import unittest
from ctypes import c_bool, c_char_p, c_int, c_long, c_size_t, c_uint

import emulated_cupy as cupy
import motioninterp
from gpu_cases import FASTER, GpuCases, ReversedViews
from scenes import assert_same, pan

sys.modules["cupy"] = cupy


class Control(ctypes.Structure):
    """tests/emulator/control.h."""

    _fields_ = (
        ("fail_at_call", c_long),
        ("fail_in", c_char_p),
        ("failure", c_uint),
        ("driver_version", c_int),
        ("device_memory", c_size_t),
        ("stuck", c_bool),
        ("calls", c_long),
        ("launches", c_long),
        ("host_waits", c_long),
        ("live_objects", c_long),
        ("device_bytes", c_size_t),
    )


control = Control.in_dll(cupy.driver, "emulator_control")


class Emulated(ReversedViews, GpuCases, unittest.TestCase):
    upload, download = staticmethod(cupy.asarray), staticmethod(cupy.ndarray.get)
    fill, permute = staticmethod(cupy.copyto), staticmethod(cupy.ndarray.transpose)

    def new_stream(self):
        return cupy.Stream(non_blocking=True)

    def test_devices(self):
        self.assertEqual(motioninterp.devices()[1], motioninterp.Device(1, "Emulated GPU 1", (9, 0), 3, 9 << 30))

    def test_a_gpu_that_is_not_the_current_one(self):
        with cupy.Device(1):
            pair = self.up(pan(2))
        result = motioninterp.between(*pair)
        self.assertEqual(result.device.id, 1)
        assert_same(result.get(), motioninterp.between(*pan(2), backend="cpu"))
        with self.assertRaisesRegex(motioninterp.ArgumentError, "device is 0, but the frame is a CuPy array on cuda:1"):
            motioninterp.between(*pair, device=0)

    def test_the_host_does_not_wait(self):
        clip = self.up(pan(8))
        frames = motioninterp.interpolate(clip, **FASTER, scd="none")
        next(frames)
        motioninterp.between(*clip[:2])
        waits, launches = control.host_waits, control.launches
        for _ in range(8):
            next(frames)
            motioninterp.between(*clip[:2])
        self.assertEqual(control.host_waits, waits)
        self.assertGreater(control.launches, launches)

    def test_all_is_freed(self):
        before = control.live_objects
        frames = motioninterp.interpolate(pan(), **FASTER)
        next(frames)
        self.assertGreater(control.live_objects, before)
        del frames
        self.assertEqual(control.live_objects, before)
        motioninterp.between(*pan(2))
        self.assertGreater(control.live_objects, before)
        motioninterp.clear_cache()
        self.assertEqual(control.live_objects, before)

    def test_a_job_that_failed_is_not_used_again(self):
        expected = motioninterp.between(*pan(2))
        control.fail_in, control.failure = b"cuEventRecord", 999
        try:
            with self.assertRaisesRegex(motioninterp.DeviceError, "cuEventRecord"):
                motioninterp.between(*pan(2))
        finally:
            control.fail_in = None
        assert_same(motioninterp.between(*pan(2)), expected)

    def test_a_full_gpu(self):
        control.device_memory = control.device_bytes + 1000
        self.addCleanup(setattr, control, "device_memory", 0)
        with self.assertRaisesRegex(MemoryError, "out of device memory"):
            motioninterp.between(*pan(2))
