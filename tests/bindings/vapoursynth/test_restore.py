from fractions import Fraction
from functools import partial

import vapoursynth as vs

from support import (
    Case,
    core,
    footage,
    frames_of,
    from_program,
    marked,
    plugin,
    property_of,
    samples,
    telecined,
    with_cut,
    with_properties,
    woven,
)


def there_and_back():
    """Long enough that a jump goes beyond any preroll."""
    return footage() + footage()[::-1].std.FlipVertical()


class Denoise(Case):
    def test_any_order_gives_the_programs_frames(self):
        clip = with_cut(20)
        expected = from_program("denoise", clip, "--sigma=4.5")
        self.assertNotEqual(expected, frames_of(clip))
        self.assert_any_order_gives(lambda: plugin.Denoise(clip, sigma=4.5), expected)

    def test_measured_noise_at_ten_bits(self):
        clip = footage()[:12].resize.Bicubic(format=vs.YUV422P10)
        denoised = plugin.Denoise(clip, strength=3, preset="fast")
        self.assert_same(frames_of(denoised), from_program("denoise", clip, "--strength=3", "--preset=fast"))
        self.assertEqual([dict(f.props) for f in denoised.frames()], [dict(f.props) for f in clip.frames()])

    def test_nearby_requests_read_each_source_frame_once(self):
        self.assert_reads_each_source_once(there_and_back(), lambda clip: plugin.Denoise(clip, preset="fast"))

    def test_a_slow_source_frame_costs_no_other(self):
        self.assert_a_slow_frame_costs_no_other(there_and_back(), plugin.Denoise)

    def test_nothing_crosses_a_marked_cut(self):
        def denoised(clip):
            return frames_of(plugin.Denoise(clip, sigma=8, preset="fast"))

        clip = footage()[:12]
        apart = denoised(clip[:6]) + denoised(clip[6:])
        self.assertNotEqual(denoised(clip), apart)
        self.assert_same(denoised(with_properties(clip, lambda n: {"_SceneChangeNext": int(n == 5)})), apart)
        self.assert_same(denoised(with_properties(clip, lambda n: {"_SceneChangePrev": int(n == 6)})), apart)


class Deinterlace(Case):
    def test_any_order_gives_the_programs_frames(self):
        for order, rate in [("top", "field"), ("bottom", "frame")]:
            clip = woven(there_and_back(), order)
            expected = from_program("deinterlace", clip, "--order", order, "--rate", rate)
            self.assert_any_order_gives(lambda clip=clip, rate=rate: plugin.Deinterlace(clip, rate=rate), expected)

    def test_nearby_requests_read_each_source_frame_once(self):
        self.assert_reads_each_source_once(woven(there_and_back()), plugin.Deinterlace)
        self.assert_reads_each_source_once(telecined(there_and_back()), lambda c: plugin.Deinterlace(c, mode="film"))

    def test_a_slow_source_frame_costs_no_other(self):
        source = telecined(there_and_back())
        for arguments in [{"rate": "frame"}, {"mode": "film"}]:
            with self.subTest(**arguments):
                self.assert_a_slow_frame_costs_no_other(source, partial(plugin.Deinterlace, **arguments))

    def test_progressive_frames_stay_unless_the_order_is_given(self):
        interlaced = woven(footage()[:8], "bottom")
        clip = interlaced.std.SetFieldBased(0)
        self.assert_same(frames_of(plugin.Deinterlace(clip, rate="frame")), frames_of(clip))
        self.assert_same(frames_of(plugin.Deinterlace(clip, order="bottom")), frames_of(plugin.Deinterlace(interlaced)))

    def test_properties_at_the_field_rate(self):
        source = with_properties(
            woven(footage()[:8]), lambda n: {"_SceneChangeNext": int(n == 1), "_SceneChangePrev": int(n == 2)}
        )
        clip = plugin.Deinterlace(source)
        self.assertEqual(clip.fps, Fraction(60000, 1001))
        self.assertEqual(property_of(clip, "Number"), [0, 0, 1, 1, 2, 2, 3, 3])
        self.assertEqual((marked(clip, "_SceneChangeNext"), marked(clip, "_SceneChangePrev")), ([3], [4]))
        for name, value in [("_FieldBased", 0), ("_DurationNum", 1001), ("_DurationDen", 60000)]:
            self.assertEqual(property_of(clip, name), [value] * 8)

    def test_a_variable_rate_stays_variable(self):
        source = woven(footage()[:4])
        clip = plugin.Deinterlace(core.std.Splice([source, source.std.AssumeFPS(fpsnum=25)], mismatch=True))
        self.assertEqual((clip.fps, property_of(clip, "_DurationDen")), (0, [60000] * 4 + [50] * 4))


class InverseTelecine(Case):
    def test_film_comes_back_in_any_order(self):
        film = there_and_back()
        source = telecined(film)
        self.assert_same(from_program("deinterlace", source, "--film"), frames_of(film))
        self.assert_any_order_gives(lambda: plugin.Deinterlace(source, mode="film"), frames_of(film))

    def test_flags_of_progressive_frames_are_not_trusted(self):
        clip = plugin.Deinterlace(telecined(footage()).std.SetFieldBased(0), mode="film")
        self.assert_same(frames_of(clip), frames_of(footage()))
        self.assertEqual(clip.fps, Fraction(24000, 1001))
        self.assertEqual(set(property_of(clip, "_DurationDen")), {24000})

    def test_two_two_keeps_its_rate(self):
        clip = plugin.Deinterlace(footage(), mode="film")
        self.assert_same(frames_of(clip), frames_of(footage()))
        self.assertEqual(clip.fps, 24)

    def test_edits_leave_it_in_sync(self):
        film = there_and_back()
        kept = [n for n in range(90) if n not in (12, 28, 29, 43, 57, 58, 59, 71)]
        source = telecined(film).std.DeleteFrames(sorted(set(range(90)) - set(kept)))
        clip = plugin.Deinterlace(source, mode="film", preset="fast")
        frames = frames_of(clip)
        self.assertEqual(len(frames), 66)
        self.assert_any_order_gives(lambda: plugin.Deinterlace(source, mode="film", preset="fast"), frames)
        self.assertGreater(len(set(frames) & set(frames_of(film))), 58)
        for n, number in enumerate(property_of(clip, "Number")):
            self.assertLessEqual(abs(kept.index(number) - n * 5 / 4), 1.5)

    def test_the_last_frame_of_any_length_can_come_first(self):
        whole = telecined(footage())
        for first in range(5):
            for end in (first + 1, *range(40, 45)):
                with self.subTest(first=first, end=end):
                    straight, direct = (plugin.Deinterlace(whole[first:end], mode="film", preset="fast") for _ in "12")
                    self.assertEqual(len(direct), -(-(end - first) * 4 // 5))
                    self.assertTrue(samples(direct.get_frame(len(direct) - 1)) == frames_of(straight)[-1])
