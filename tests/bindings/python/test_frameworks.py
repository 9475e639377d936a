"""The real PyTorch and CuPy, where they are installed."""

import importlib.util
import threading
import unittest

import numpy as np

import motioninterp
from gpu_cases import FASTER, GpuCases, ReversedViews
from scenes import assert_same, pan

torch, cupy = (importlib.util.find_spec(name) and importlib.import_module(name) for name in ("torch", "cupy"))
needs_gpu = unittest.skipUnless(motioninterp.devices(), "there is no GPU")
needs_torch = unittest.skipUnless(torch, "PyTorch is not installed")


@needs_torch
class PyTorchOnTheHost(unittest.TestCase):
    def test_tensors_keep_their_order_in_memory(self):
        for depth in 8, 16:
            clip = pan(channels=(3,), depth=depth)
            expected = list(motioninterp.interpolate(clip.transpose(0, 3, 1, 2), **FASTER))
            views = torch.from_numpy(clip).permute(0, 3, 1, 2)
            for batch in views, views.contiguous():
                found = list(motioninterp.interpolate(batch, **FASTER))
                assert_same([frame.numpy() for frame in found], expected)
                self.assertEqual({frame.stride() for frame in found}, {batch[0].stride()})

    def test_a_tensor_that_must_be_copied(self):
        pair = pan(2)[:, :, ::2]
        assert_same(motioninterp.between(*torch.from_numpy(pair)).numpy(), motioninterp.between(*pair))

    def test_mistakes(self):
        with self.assertRaisesRegex(TypeError, "a holds float32"):
            motioninterp.between(*torch.zeros(2, 3, 8, 8, requires_grad=True))
        with self.assertRaisesRegex(TypeError, "a is on the device meta"):
            motioninterp.between(*torch.zeros(2, 8, 8, dtype=torch.uint8, device="meta"))


@needs_torch
@needs_gpu
class PyTorch(GpuCases, unittest.TestCase):
    def upload(self, array):
        tensor = torch.from_numpy(np.ascontiguousarray(array)).cuda()
        torch.cuda.synchronize()
        return tensor

    def download(self, tensor):
        self.assertTrue(tensor.is_cuda)
        return tensor.cpu().numpy()

    def fill(self, destination, source):
        torch.cuda._sleep(5_000_000)
        destination.copy_(source)

    def new_stream(self):
        return torch.cuda.stream(torch.cuda.Stream())

    def permute(self, tensor, axes):
        return tensor.permute(axes)


@unittest.skipUnless(cupy, "CuPy is not installed")
@needs_gpu
class CuPy(ReversedViews, GpuCases, unittest.TestCase):
    def setUp(self):
        self.ballast = cupy.empty(1 << 28, np.uint8)

    def upload(self, array):
        result = cupy.asarray(np.ascontiguousarray(array))
        cupy.cuda.Device().synchronize()
        return result

    def download(self, array):
        self.assertIsInstance(array, cupy.ndarray)
        return array.get()

    def fill(self, destination, source):
        for _ in range(20):
            self.ballast.data.memset_async(0, self.ballast.nbytes)
        cupy.copyto(destination, source)

    def new_stream(self):
        return cupy.cuda.Stream(non_blocking=True)

    def permute(self, array, axes):
        return array.transpose(axes)

    def test_an_iterator_moves_between_per_thread_streams(self):
        frames, found = motioninterp.interpolate(self.up(pan()), **FASTER), []

        def take():
            with cupy.cuda.Stream.ptds:
                found.append(self.download(next(frames)))

        for _ in range(13):
            thread = threading.Thread(target=take)
            thread.start()
            thread.join()
        assert_same(found, list(motioninterp.interpolate(pan(), **FASTER, backend="cpu")))
