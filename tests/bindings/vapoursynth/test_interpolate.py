import tempfile
from fractions import Fraction
from pathlib import Path

import vapoursynth as vs

from support import (
    Case,
    footage,
    frames_of,
    from_program,
    marked,
    plugin,
    property_of,
    with_cut,
    with_properties,
)


class Pictures(Case):
    def test_any_order_gives_the_programs_frames(self):
        clip = with_cut(20)
        expected = from_program("interpolate", clip, "--fps", "60")
        self.assert_any_order_gives(lambda: plugin.Interpolate(clip, fps_num=60, fps_den=1), expected)

    def test_any_order_with_repeats(self):
        clip = with_cut(20).std.SelectEvery(4, [0, 1, 1, 2, 3])
        expected = from_program("interpolate", clip, "--fps", "48", "--dedupe")
        self.assert_any_order_gives(lambda: plugin.Interpolate(clip, fps=48, dedupe=True), expected)

    def test_nearby_requests_read_each_source_frame_once(self):
        self.assert_reads_each_source_once(footage(), lambda clip: plugin.Interpolate(clip, fps=60))
        self.assert_reads_each_source_once(footage() * 3, lambda clip: plugin.Interpolate(clip, fps=7))

    def test_options(self):
        clip = footage()[:13]
        for arguments, options in [
            ({"fps": 59.94, "preset": "best"}, "--fps 60000/1001 --preset best"),
            ({"fps": 10, "shutter": 172.8}, "--fps 10 --shutter 172.8"),
            ({"fps": 3}, "--fps 3"),
            ({"me": "epzs", "vsbmc": False, "mb_size": 16}, "--factor 2 --set me=epzs:vsbmc=0:mb_size=16"),
            ({"scd_threshold": 0.05, "max_gap": float("inf")}, "--factor 2 --set scd_threshold=0.05:max_gap=inf"),
        ]:
            with self.subTest(options):
                expected = from_program("interpolate", clip, *options.split())
                self.assert_same(frames_of(plugin.Interpolate(clip, **arguments)), expected)

    def test_formats(self):
        for layout in [vs.GRAY16, vs.YUV420P10, vs.YUV422P8, vs.YUV444P12, vs.YUV440P8, vs.YUV411P8, vs.RGB24]:
            with self.subTest(layout.name):
                clip = footage()[:5].resize.Bicubic(format=layout, matrix_in_s="709")
                self.assert_same(
                    frames_of(clip.motioninterp.Interpolate()), from_program("interpolate", clip, "--factor=2")
                )

    def test_a_lone_frame(self):
        self.assert_same(frames_of(plugin.Interpolate(footage()[0], fps=60)), frames_of(footage()[0]) * 3)

    def test_the_shutter_follows_the_range(self):
        def blurred(function, is_full):
            has_new_name = vs.__api_version__ >= (4, 2)
            flag = {"_Range": int(is_full)} if has_new_name else {"_ColorRange": int(not is_full)}
            clip = footage()[:8].std.SetFrameProps(**flag)
            return frames_of(function(clip, fps=12, shutter=360)[:4])

        limited = from_program("interpolate", footage()[:8], "--fps=12", "--shutter=360")
        self.assert_same(blurred(plugin.Interpolate, is_full=False), limited)
        self.assertNotEqual(blurred(plugin.Interpolate, is_full=True), limited)
        for is_full in (False, True):
            self.assert_same(blurred(plugin.InterpolateStream, is_full), blurred(plugin.Interpolate, is_full))


class Rates(Case):
    def test_spellings(self):
        film = footage().std.AssumeFPS(fpsnum=24000, fpsden=1001)
        for arguments, rate, length in [
            ({}, "48000/1001", 72),
            ({"fps_num": 60}, "60", 91),
            ({"fps_num": 120, "fps_den": 2}, "60", 91),
            ({"num": 60000, "den": 1001}, "60000/1001", 90),
            ({"num": 0, "den": 0}, "48000/1001", 72),
            ({"factor_num": 5, "factor_den": 2}, "60000/1001", 90),
            ({"fps": 60000 / 1001}, "60000/1001", 90),
            ({"fps": Fraction(60000, 1001)}, "60000/1001", 90),
            ({"fps": "pal"}, "25", 38),
        ]:
            with self.subTest(str(arguments)):
                clip = plugin.Interpolate(film, **arguments)
                properties = clip.get_frame(length - 1).props
                self.assertEqual((clip.fps, len(clip)), (Fraction(rate), length))
                self.assertEqual((properties["_DurationDen"], properties["_DurationNum"]), clip.fps.as_integer_ratio())


class Properties(Case):
    def test_they_are_those_of_the_frame_before_or_of_the_one_held(self):
        numbers = property_of(plugin.Interpolate(with_cut(3)[:5], factor_num=3), "Number")
        self.assertEqual(numbers, [0, 0, 0, 1, 1, 1, 2, 2, 3, 3, 3, 3, 4, 4, 4])

    def test_a_cut_that_is_found_is_marked_at_the_new_rate(self):
        # The new shot is shown after 19.5 source frames.
        for arguments, first in [
            ({"fps": 60}, 49),
            ({"fps": 48}, 40),
            ({"fps": 25}, 21),
            ({"fps": 24}, 20),
            ({"fps": 12}, 10),
            ({"fps": 7}, 6),
            ({"fps": 48, "shutter": 180}, 40),
            ({"fps": 48, "dedupe": True}, 40),
        ]:
            with self.subTest(str(arguments)):
                clip = plugin.Interpolate(with_cut(20), **arguments)
                self.assertEqual(marked(clip, "_SceneChangePrev"), [first])
                self.assertEqual(marked(clip, "_SceneChangeNext"), [first - 1])

    def test_either_mark_forces_a_cut(self):
        clip = footage()[:12]
        with tempfile.NamedTemporaryFile() as cuts:
            Path(cuts.name).write_text("6\n")
            expected = from_program("interpolate", clip, "--fps=60", "--cuts", cuts.name)
        self.assertNotEqual(frames_of(plugin.Interpolate(clip, fps=60)), expected)
        for name, frame in [("_SceneChangePrev", 6), ("_SceneChangeNext", 5)]:
            with self.subTest(name):
                source = with_properties(clip, lambda n, name=name, frame=frame: {name: int(n == frame)})
                self.assert_any_order_gives(lambda source=source: plugin.Interpolate(source, fps=60), expected)
                self.assertEqual(marked(plugin.Interpolate(source, fps=60), "_SceneChangePrev"), [14])
                self.assert_same(frames_of(plugin.InterpolateStream(source, fps=60)[:30]), expected)

    def test_without_sc_there_are_no_cuts(self):
        source = with_properties(with_cut(6)[:12], lambda n: {"_SceneChangePrev": int(n == 6)})
        expected = from_program("interpolate", source, "--factor=2", "--set=scd=none")
        for function in (plugin.Interpolate, plugin.InterpolateStream):
            clip = function(source, sc=False)[:24]
            self.assert_same(frames_of(clip), expected)
            self.assertEqual(set(property_of(clip, "_SceneChangePrev")), {None})
