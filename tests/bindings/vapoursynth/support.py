"""Clips for the tests, and what the program makes of them."""

import collections
import functools
import os
import random
import subprocess
import tempfile
import threading
import time
import unittest
from pathlib import Path

import numpy as np
import vapoursynth as vs

core = vs.core
plugin = core.motioninterp


@functools.cache
def footage_frames():
    header, _, body = Path(os.environ["CLIP"]).read_bytes().partition(b"\n")
    tags = {tag[:1]: tag[1:] for tag in header.split()}
    width, height = int(tags[b"W"]), int(tags[b"H"])
    marker = len(b"FRAME\n")
    return width, height, np.frombuffer(body, np.uint8).reshape(-1, marker + width * height * 3 // 2)[:, marker:]


def whole_footage():
    width, height, frames = footage_frames()
    blank = core.std.BlankClip(format=vs.YUV420P8, width=width, height=height, length=len(frames), fpsnum=24)

    def fill(n, f):
        frame = f.copy()
        for plane, samples in enumerate(np.split(frames[n], [width * height, width * height * 5 // 4])):
            target = np.asarray(frame[plane])
            target[:] = samples.reshape(target.shape)
        return frame

    return blank.std.ModifyFrame(blank, fill)


def footage():
    """The middle of $CLIP at 96x64. Each frame has its number as the property Number."""
    return numbered(whole_footage().std.CropAbs(96, 64, left=112, top=88))


def with_properties(clip, properties_of):
    def mark(n, f):
        frame = f.copy()
        frame.props.update(properties_of(n))
        return frame

    return clip.std.ModifyFrame(clip, mark)


def numbered(clip):
    return with_properties(clip, lambda n: {"Number": n})


def counted(clip):
    """The clip, and how often each of its frames has been computed."""
    counts = collections.Counter()
    return with_properties(clip, lambda n: counts.update([n]) or {}), counts


def with_cut(first_of_second_shot):
    clip = footage()
    other = clip[first_of_second_shot:].std.Turn180().std.Invert()
    return clip[:first_of_second_shot] + other


def woven(fields, order="top"):
    """Frames whose two fields come from each two frames of `fields`."""
    separate = fields.std.SeparateFields(tff=order == "top").std.SelectEvery(4, [0, 3])
    clip = separate.std.DoubleWeave(tff=order == "top")[::2].std.AssumeFPS(fpsnum=30000, fpsden=1001)
    return numbered(clip.std.SetFieldBased(2 if order == "top" else 1))


def telecined(film):
    return woven(film.std.SelectEvery(4, [0, 0, 1, 1, 1, 2, 2, 3, 3, 3]))


def samples(frame):
    return b"".join(bytes(frame[plane]) for plane in range(frame.format.num_planes))


def frames_of(clip):
    return [samples(frame) for frame in clip.frames()]


def property_of(clip, name):
    return [frame.props.get(name) for frame in clip.frames()]


def marked(clip, name):
    return [n for n, value in enumerate(property_of(clip, name)) if value]


def fetch(clip, order, at_once=1):
    """The frames by number, requested in that order."""
    pending, frames = collections.deque(), {}
    for position, n in enumerate(order, 1):
        pending.append((n, clip.get_frame_async(n)))
        while pending and (len(pending) >= at_once or position == len(order)):
            done, future = pending.popleft()
            frames[done] = future.result()
    return [frames[n] for n in sorted(frames)]


def shuffled(count, within):
    generator = random.Random(count)
    groups = [range(first, min(first + within, count)) for first in range(0, count, within)]
    return [n for group in groups for n in generator.sample(group, len(group))]


def run_program(*arguments):
    result = subprocess.run([os.environ["MOTIONINTERP"], *arguments], check=False, capture_output=True)
    assert result.returncode == 0, result.stderr.decode()
    return result.stdout


def raw_options(clip):
    layout = clip.format
    chroma = {(1, 1): "420", (1, 0): "422", (0, 0): "444", (0, 1): "440", (2, 0): "411"}
    name = {vs.GRAY: "gray", vs.RGB: "rgbp"}.get(
        layout.color_family, f"yuv{chroma[layout.subsampling_w, layout.subsampling_h]}p"
    )
    return [
        *("--size", f"{clip.width}x{clip.height}", "--pixel-format", name),
        *("--depth", str(layout.bits_per_sample), "--input-rate", str(clip.fps), "--quiet"),
    ]


def from_program(command, clip, *options):
    source = frames_of(clip)
    with tempfile.NamedTemporaryFile(suffix=".raw") as file:
        Path(file.name).write_bytes(b"".join(source))
        made = run_program(command, file.name, "-", "--output-format", "raw", *raw_options(clip), *options)
    return [made[start : start + len(source[0])] for start in range(0, len(made), len(source[0]))]


class Case(unittest.TestCase):
    def setUp(self):
        core.num_threads = 4

    def assert_same(self, frames, expected):
        self.assertEqual(len(frames), len(expected))
        self.assertEqual([n for n, frame in enumerate(frames) if frame != expected[n]], [], "these frames differ")

    def assert_any_order_gives(self, make_clip, expected):
        """The properties too must be those of a straight run."""
        count = len(expected)
        ends_in_turn = [n // 2 if n % 2 else count - 1 - n // 2 for n in range(count)]
        straight = None
        for name, order, threads, at_once in [
            ("straight", range(count), 1, 1),
            ("parallel", range(count), 8, 8),
            ("backwards", range(count)[::-1], 1, 1),
            ("shuffled nearby", shuffled(count, 8), 4, 4),
            ("shuffled", shuffled(count, count), 8, 8),
            ("both ends in turn", ends_in_turn, 3, 6),
        ]:
            with self.subTest(name):
                core.num_threads = threads
                clip = make_clip()
                self.assertEqual(len(clip), count)
                frames = fetch(clip, order, at_once)
                self.assert_same([samples(frame) for frame in frames], expected)
                properties = [dict(frame.props) for frame in frames]
                straight = straight or properties
                self.assertEqual(properties, straight)

    def assert_reads_each_source_once(self, source, apply):
        # The plugin allows for as many requests as there are threads. While the system holds one thread up, the
        # requests before and after its own can span twice the 16 that are made at once.
        core.num_threads = 32
        for within, at_once in [(1, 1), (1, 16), (8, 1), (8, 8)]:
            with self.subTest(within=within, at_once=at_once):
                clip, counts = counted(source)
                clip = apply(clip)
                fetch(clip, shuffled(len(clip), within), at_once)
                self.assertEqual(counts, dict.fromkeys(range(len(source)), 1))

    def assert_a_slow_frame_costs_no_other(self, source, apply):
        """The first source frame arrives only when there are as many requests as the plugin allows for."""
        for threads, at_once in [(4, 16), (32, 32)]:
            with self.subTest(threads=threads):
                core.num_threads = threads
                all_requested = threading.Event()
                slow = with_properties(source[0], lambda n, event=all_requested: event.wait() and {})
                clip, counts = counted(slow + source[1:])
                clip = apply(clip)
                requests = []
                for n in range(at_once):
                    requests.append(clip.get_frame_async(n))
                    time.sleep(0.005)  # lets its other source frames arrive before the next request
                all_requested.set()
                for request in requests:
                    request.result()
                self.assertEqual(set(counts.values()), {1})
