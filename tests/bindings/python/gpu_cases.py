"""What must hold for the GPU arrays of any library. Each case compares with NumPy on the CPU."""

import dataclasses
import itertools

import numpy as np

import motioninterp
from scenes import assert_same, each_plane, pan, texture, yuv_pan

CPU = {"backend": "cpu"}
FASTER = {"input_rate": 24, "fps": 60}


class GpuCases:
    """For a TestCase that has these, all on the current stream:

    upload(array)     a complete copy on the GPU
    download(array)   checks that it is on the GPU, and waits for the current stream only
    fill(to, source)  queues a copy behind a delay, so that whatever does not wait for it reads too early
    new_stream()      a context manager, for a stream that keeps no order with any other
    permute(array, axes)
    """

    def tearDown(self):
        motioninterp.clear_cache()

    def up(self, frames):
        return [each_plane(self.upload, frame) for frame in frames]

    def down(self, frames):
        return [each_plane(self.download, frame) for frame in frames]

    def test_filters(self):
        jobs = {
            motioninterp.interpolate: FASTER,
            motioninterp.denoise: {"sigma": 9, "preset": "fast"},
            motioninterp.deinterlace: {"preset": "fast"},
            motioninterp.enhance: {"contrast": 1.3, "auto_contrast": True},
        }
        clips = {"yuv": yuv_pan(3), "rgb": pan(3, channels=(3,)), "16 bits": pan(3, depth=16)}
        for (job, options), (name, clip) in itertools.product(jobs.items(), clips.items()):
            with self.subTest(job=job.__name__, clip=name):
                assert_same(self.down(job(self.up(clip), **options)), list(job(clip, **options, **CPU)))

    def test_a_batch_at_given_times(self):
        clip, options = pan(), {"input_rate": 10, "times": [0.03, 0.25, 0.25, 0.38]}
        found = self.down(motioninterp.interpolate(self.upload(clip), **options))
        assert_same(found, list(motioninterp.interpolate(clip, **options, **CPU)))

    def test_single_calls(self):
        a, b = pan(2)
        on_a, on_b = self.up([a, b])
        expected = motioninterp.between(a, b, [0.25, 0.5], **CPU)
        assert_same(self.down(motioninterp.between(on_a, on_b, [0.25, 0.5])), expected)
        self.assertEqual(motioninterp.adm(on_a, on_b, aim=True), motioninterp.adm(a, b, aim=True, **CPU))
        developed = {"packing": "mipi", "depth": 10, "width": 21, "matrix": np.eye(3)[::-1], "curve": "srgb"}
        for options in {}, {"channels_first": True, "output_depth": 12}, developed:
            found = self.download(motioninterp.demosaic(on_a, "grbg", **options))
            assert_same(found, motioninterp.demosaic(a, "grbg", **options, **CPU))

    def test_adm_of_a_batch(self):
        clip = pan(20)
        on_gpu = self.upload(np.zeros_like(clip))
        source = self.upload(clip)
        with self.new_stream():
            self.fill(on_gpu, source)
            found = motioninterp.adm_batch(on_gpu[:-1], on_gpu[1:])
        self.assertEqual(found, motioninterp.adm_batch(clip[:-1], clip[1:], **CPU))

    def test_searches(self):
        a, b = pan(2)
        vectors = np.random.default_rng(0).integers(-20, 20, (3, 3, 2, 2)).astype(np.int16)

        def results(a, b, vectors, **options):
            motion = motioninterp.search(a, b, block_size=8, range=2, predictors=vectors, **options)
            modes = motioninterp.intra_search(a, **options)
            fields = [getattr(result, field.name) for result in (motion, modes) for field in dataclasses.fields(result)]
            return [*fields, motioninterp.skip_check(a, b, vectors, **options)]

        assert_same(self.down(results(*self.up([a, b, vectors]))), results(a, b, vectors, **CPU))

    def test_flow(self):
        def results(clip, **options):
            flows = [motioninterp.flow(*clip[:2], backward=True, **options)]
            flows += [flows[0].backward, *motioninterp.flow_sequence(clip, **options)]
            return [(flow.vectors, flow.confidence) for flow in flows]

        assert_same(self.down(results(self.up(yuv_pan(3)))), results(yuv_pan(3), **CPU))

    def test_views(self):
        for depth in 8, 16:
            pair = pan(2, channels=(3,), depth=depth)
            for name, view in self.views().items():
                with self.subTest(name, depth=depth):
                    found = motioninterp.between(*[view(frame, self.permute) for frame in self.up(pair)])
                    expected = motioninterp.between(*[view(frame, np.transpose) for frame in pair], **CPU)
                    assert_same(self.download(found), expected)

    def views(self):
        return {
            "channels first": lambda frame, permute: permute(frame, (2, 0, 1)),
            "crop": lambda frame, _: frame[3:36, 5:44],
            "every second column": lambda frame, _: frame[:, ::2],
            "transposed": lambda frame, permute: permute(frame, (1, 0, 2)),
        }

    def test_a_single_call_is_ordered_on_the_current_stream(self):
        clip = pan(4)
        sources, blank = self.up(clip), np.zeros_like(clip[0])
        for stream, n in zip([self.new_stream(), self.new_stream()] * 2, [0, 1, 2, 1], strict=True):
            a, b, black = self.up([blank] * 3)
            with stream:
                self.fill(a, sources[n])
                self.fill(b, sources[n + 1])
                result = motioninterp.between(a, b)
                self.fill(a, black)
                assert_same(self.download(result), motioninterp.between(clip[n], clip[n + 1], **CPU))

    def test_an_iterator_is_ordered_on_its_stream(self):
        clip = pan(8)
        sources, buffer = self.up(clip), self.upload(np.zeros_like(clip[0]))

        def reusing():
            for source in sources:
                self.fill(buffer, source)
                yield buffer

        with self.new_stream():
            found = self.down(motioninterp.interpolate(reusing(), **FASTER))
        assert_same(found, list(motioninterp.interpolate(clip, **FASTER, **CPU)))

    def test_an_iterator_follows_when_the_stream_changes(self):
        clip = pan(12)
        sources, buffers = self.up(clip), self.up(np.zeros_like(clip))

        def late():
            for buffer, source in zip(buffers, sources, strict=True):
                self.fill(buffer, source)
                yield buffer

        frames, taken, found = motioninterp.interpolate(late(), **FASTER), [], []
        for n, stream in zip(range(30), itertools.cycle([self.new_stream() for _ in range(4)])):
            with stream:
                taken.append(next(frames))
                # Seldom, since a download finishes the work that the job must wait for.
                if n % 15 == 14:
                    found += self.down(taken[len(found) :])
        assert_same(found, list(motioninterp.interpolate(clip, **FASTER, **CPU)))

    def test_a_frame_is_free_on_the_stream_that_it_came_on(self):
        """Its library's allocator relies on that, even if the frame was read after the stream had changed."""
        clip, streams = pan(12), [self.new_stream() for _ in range(3)]
        sources, black = self.up(clip), self.upload(np.zeros_like(clip[0]))
        turn = 0

        def wiping():
            for source in sources:
                origin = turn
                yield source
                if origin != turn:
                    with streams[origin]:
                        self.fill(source, black)
                        self.download(source)

        frames, taken = motioninterp.interpolate(wiping(), **FASTER), []
        for n in range(30):
            turn = n % len(streams)
            with streams[turn]:
                taken.append(next(frames))
        with streams[turn]:
            assert_same(self.down(taken), list(motioninterp.interpolate(clip, **FASTER, **CPU)))

    def test_jobs_chain(self):
        def chain(frames, **options):
            clean = motioninterp.denoise(frames, sigma=5, preset="fast", **options)
            return motioninterp.interpolate(motioninterp.enhance(clean, gamma=1.4, **options), 25, 50, **options)

        assert_same(self.down(chain(self.up(yuv_pan()))), list(chain(yuv_pan(), **CPU)))

    def test_host_arrays_on_the_gpu(self):
        self.assertTrue(motioninterp.devices())
        found = list(motioninterp.interpolate(pan(), **FASTER, backend="cuda"))
        assert_same(found, list(motioninterp.interpolate(pan(), **FASTER, **CPU)))

    def test_mistakes(self):
        frame = texture(40, 48)
        on_gpu = self.upload(frame)
        with self.assertRaisesRegex(motioninterp.ArgumentError, "b is a NumPy array, but the first is .* on cuda:"):
            motioninterp.between(on_gpu, frame)
        with self.assertRaisesRegex(motioninterp.ArgumentError, "backend is cpu, but the frame is .* on cuda:"):
            motioninterp.between(on_gpu, on_gpu, backend="cpu")
        with self.assertRaisesRegex(motioninterp.ArgumentError, "device is 7, but the frame is .* on cuda:"):
            motioninterp.between(on_gpu, on_gpu, device=7)
        with self.assertRaisesRegex(TypeError, "a holds float32"):
            motioninterp.between(self.upload(frame.astype(np.float32)), on_gpu)


class ReversedViews:
    """For the libraries that have negative strides."""

    def views(self):
        return {
            **super().views(),
            "upside down": lambda frame, _: frame[::-1],
            "reversed channels": lambda frame, _: frame[..., ::-1],
        }
