"""InterpolateStream, on clips that behave like mpv's."""

import itertools
import subprocess
import tempfile
from pathlib import Path

import vapoursynth as vs

from support import (
    Case,
    core,
    counted,
    footage,
    frames_of,
    from_program,
    marked,
    plugin,
    property_of,
    run_program,
    samples,
    with_cut,
    with_properties,
)

MPV_LENGTH = 134_217_727


def like_mpv(clip, microseconds):
    """Without a rate, of a bogus length, and with an error for its end."""

    def describe(n):
        if n >= len(clip):
            raise vs.Error("no more frames")
        return {"_DurationNum": microseconds[n], "_DurationDen": 1_000_000}

    tail = core.std.BlankClip(clip, length=MPV_LENGTH - len(clip), fpsnum=1)
    endless = core.std.Splice([clip, tail], mismatch=True)
    assert endless.fps == 0
    return with_properties(endless, describe)


def steps(timestamps):
    return [later - earlier for earlier, later in itertools.pairwise(timestamps)]


class Stream(Case):
    def play(self, clip):
        frames = []
        with self.assertRaisesRegex(vs.Error, "(?s)the source has ended.*no more frames"):
            for frame in clip.frames(prefetch=4):
                frames.append(samples(frame))
        return frames

    def test_rounded_durations_give_the_programs_frames_to_the_last(self):
        clip = with_cut(20).std.AssumeFPS(fpsnum=24000, fpsden=1001)
        expected = from_program("interpolate", clip, "--fps=60")
        for name, durations in [
            ("MP4", [41708] * 36),
            ("Matroska", steps([1000 * ((n * 1001 + 12) // 24) for n in range(37)])),
            ("Matroska after a seek", steps([1000 * ((n * 1001 + 12) // 24) for n in range(12, 49)])),
            ("none for the last frame", [41708] * 35 + [-1_000_000]),
        ]:
            with self.subTest(name):
                stream = plugin.InterpolateStream(like_mpv(clip, durations), fps=60, input_fps="23.976")
                self.assert_same(self.play(stream), expected)

    def test_rounding_does_not_add_up(self):
        count = 6000
        clip = core.std.BlankClip(format=vs.GRAY8, width=8, height=8, length=count)
        source = like_mpv(with_properties(clip, lambda n: {"Number": n}), [41667] * count)
        stream = plugin.InterpolateStream(source, fps=24, input_fps=24, mi_mode="dup", threads=1)
        self.assertEqual(stream.get_frame(count - 1).props["Number"], count - 1)
        with self.assertRaises(vs.Error):
            stream.get_frame(count)

    def test_a_variable_rate_gives_the_programs_frames(self):
        kept = [n for n in range(36) if n % 7 not in (2, 5, 6) or n > 30]
        clip = core.std.Splice([footage()[n] for n in kept])
        with tempfile.TemporaryDirectory() as folder:
            video = Path(folder, "variable.mkv")
            raw = ["-f", "rawvideo", "-s", "96x64", "-r", "25", "-i", "-"]
            select = "select=" + "+".join(f"eq(n\\,{n})" for n in kept)
            subprocess.run(
                ["ffmpeg", "-v", "error", *raw, "-vf", select, "-vsync", "vfr", "-c:v", "ffv1", video],
                input=b"".join(frames_of(footage())),
                check=True,
            )
            expected = run_program("interpolate", video, "-", "--output-format=raw", "--fps=60", "--quiet")
        source = like_mpv(clip, steps([40_000 * n for n in [*kept, 36]]))
        for nominal in ({"input_fps": 25}, {}):
            frames = self.play(plugin.InterpolateStream(source, fps=60, **nominal))
            self.assertEqual(len(frames), 87)
            self.assertTrue(b"".join(frames) == expected)

    def test_a_frame_at_the_time_of_the_one_before_is_left_out(self):
        source = like_mpv(footage()[:4], [40_000, 0, 40_000, 40_000])
        self.assertEqual(property_of(plugin.InterpolateStream(source, fps=25)[:3], "Number"), [0, 1, 3])

    def test_it_reads_in_order_and_only_as_far_as_it_must(self):
        source, counts = counted(like_mpv(footage(), [40_000] * 36))
        stream = plugin.InterpolateStream(source, fps=50)
        self.assertEqual(list(counts), [])
        stream.get_frame(0)
        self.assertEqual(list(counts), [0])
        stream.get_frame(11)
        self.assertEqual(list(counts.elements()), list(range(8)))

    def test_properties_come_from_the_frames_that_mpv_still_holds(self):
        source, counts = counted(like_mpv(footage(), [40_000] * 36))
        stream = plugin.InterpolateStream(source, fps=25, dedupe=True)
        for n in range(8):
            number = stream.get_frame(n).props["Number"]
            self.assertEqual(number, max(n, max(counts) - 3))
        self.assertGreater(number, 7)
        self.assertEqual(stream.get_frame(30).props["Number"], 33, "asking for the frame after the last counts too")

    def test_any_order_of_an_ordinary_clip(self):
        clip = footage()[:10]
        expected = from_program("interpolate", clip, "--factor=2")
        self.assert_any_order_gives(lambda: plugin.InterpolateStream(clip)[:20], expected)
        with self.assertRaisesRegex(vs.Error, "the source has ended before frame 20"):
            plugin.InterpolateStream(clip).get_frame(20)

    def test_properties(self):
        source = like_mpv(footage()[:2].std.SetFrameProp("_SceneChangeNext", intval=1), [40_000] * 2)
        stream = plugin.InterpolateStream(source, fps=50)[:4]
        self.assertEqual(property_of(stream, "Number"), [0, 0, 1, 1])
        self.assertEqual(property_of(stream, "_DurationNum"), [1] * 4)
        self.assertEqual(property_of(stream, "_DurationDen"), [50] * 4)
        self.assertEqual(marked(stream, "_SceneChangeNext"), [])
