import re

import vapoursynth as vs

from support import Case, core, footage, frames_of, plugin, with_properties, woven

FUNCTIONS = {
    "Interpolate": plugin.Interpolate,
    "InterpolateStream": plugin.InterpolateStream,
    "Denoise": plugin.Denoise,
    "Deinterlace": plugin.Deinterlace,
    "ADM": lambda clip, **arguments: plugin.ADM(clip, clip, **arguments),
}


def blank(layout=vs.YUV420P8, width=64, **arguments):
    return core.std.BlankClip(format=layout, width=width, height=48, **arguments)


def spliced(*clips):
    return core.std.Splice(clips, mismatch=True)


class Errors(Case):
    def assert_refused(self, name, clip, arguments, message):
        with (
            self.subTest(f"{name} {message}"),
            self.assertRaisesRegex(vs.Error, f"^{name}: (?!{name}:).*{re.escape(message)}"),
        ):
            FUNCTIONS[name](clip, **arguments)

    def test_what_all_functions_refuse(self):
        for clip, arguments, message in [
            (blank(vs.RGBS), {}, "RGBS, but samples must be integers of 8 to 16 bits; convert it first"),
            (blank(vs.RGBH), {}, "resize.Bicubic(format=vs.RGB48)"),
            (blank(vs.GRAY32), {}, "resize.Bicubic(format=vs.GRAY16)"),
            (spliced(blank(), blank(vs.GRAY8)), {}, "format or size varies"),
            (spliced(blank(), blank(width=32)), {}, "format or size varies"),
            (blank(width=16386), {}, "16386x48; resize or crop it to at most 16384"),
            (blank(), {"backend": "opencl"}, "backend cannot be 'opencl'; give one of auto, cpu, cuda"),
            (blank(), {"backend": "cpu:threads=1"}, "give one value"),
            (blank(), {"device_index": -1}, "device cannot be '-1'"),
            (blank(), {"threads": 1000}, "threads cannot be '1000'"),
        ]:
            for name in FUNCTIONS:
                self.assert_refused(name, clip, arguments, message)

    def test_what_each_refuses(self):
        variable = spliced(blank(), blank(fpsnum=30))
        for name, clip, arguments, message in [
            ("Interpolate", blank(vs.YUV410P8), {}, "YUV410P8, but chroma must be"),
            ("Interpolate", variable, {"fps": 60}, "set one with std.AssumeFPS"),
            ("Interpolate", blank(), {"fps_num": 60, "factor_num": 2}, "fps_num and factor_num both set the rate"),
            ("Interpolate", blank(), {"fps": 60, "num": 60}, "fps and num both set the rate"),
            ("Interpolate", blank(), {"fps_den": 1001}, "fps_den needs fps_num"),
            ("Interpolate", blank(), {"fps_num": 0}, "fps_num/fps_den is 0/1"),
            ("Interpolate", blank(), {"factor_num": -2}, "both numbers must be positive"),
            ("Interpolate", blank(), {"fps_num": 2**32 + 60}, "numbers up to 2147483647"),
            ("Interpolate", blank(), {"fps": "fast"}, "'fast' is no frame rate"),
            ("Interpolate", blank(length=2**30), {}, "more than 2147483647 frames; trim it"),
            ("Interpolate", blank(), {"preset": "slow"}, "give one of balanced, fast, best"),
            ("Interpolate", blank(), {"preset": "fast:fps=1"}, "preset cannot be 'fast:fps=1'"),
            ("Interpolate", blank(), {"preset": "fast\0est"}, "give one value"),
            ("Interpolate", blank(), {"preset": "x" * 9000}, "give one value"),
            ("Interpolate", blank(), {"shutter": -0.5}, "shutter cannot be '-0.5'"),
            ("Interpolate", blank(), {"shutter": float("nan")}, "shutter cannot be 'nan'"),
            ("Interpolate", blank(), {"shutter": 1e300}, "give an angle from 0 to 360"),
            ("Interpolate", blank(), {"mi_mode": "dup", "scd": "motion"}, "scd=motion needs mi_mode=mci"),
            ("InterpolateStream", variable, {}, "no rate to multiply; give fps_num"),
            ("InterpolateStream", variable, {"input_fps": 0}, "input_fps: '0' is no frame rate"),
            ("Denoise", blank(), {"sigma": 51}, "sigma cannot be '51'"),
            ("Deinterlace", blank(), {"mode": "auto"}, "give 'video' or 'film'"),
            ("Deinterlace", blank(), {"mode": "film", "rate": "field"}, "cannot go with rate"),
            ("Deinterlace", variable, {"mode": "film"}, "needs a clip with a constant rate"),
            ("ADM", blank(vs.RGB24), {}, "convert it to YUV or grey"),
            ("ADM", blank(width=32), {}, "33"),
            ("ADM", blank(), {"model": "v2"}, "model cannot be 'v2'"),
            ("ADM", blank(), {"display_height": 2**32 + 1080}, "display_height cannot be 4294968376"),
            ("ADM", blank(), {"gain_limit": 101}, "gain limit 101 is outside 1..100"),
        ]:
            self.assert_refused(name, clip, arguments, message)

    def test_adm_needs_clips_that_match(self):
        for other in (blank(width=48), blank(vs.YUV420P10), blank(length=1)):
            with self.assertRaisesRegex(vs.Error, "the clips must match"):
                plugin.ADM(blank(), other)

    def test_fields_are_not_mixed(self):
        for name in ("Interpolate", "Denoise"):
            with self.assertRaisesRegex(vs.Error, f"{name}: source frame 0 is flagged interlaced.*Deinterlace first"):
                FUNCTIONS[name](woven(footage())).get_frame(0)

    def test_a_stream_needs_some_clock(self):
        clip = spliced(blank(), blank(fpsnum=30)).std.RemoveFrameProps()
        with self.assertRaisesRegex(vs.Error, "give input_fps"):
            plugin.InterpolateStream(clip, fps=60).get_frame(0)

    def test_a_source_frame_that_fails_once_spoils_nothing(self):
        for name in ("Interpolate", "Denoise", "Deinterlace"):
            failures = {9: "cannot decode"}

            def fail_once(n, failures=failures):
                if n in failures:
                    raise vs.Error(failures.pop(n))
                return {}

            with self.subTest(name):
                clip = FUNCTIONS[name](with_properties(footage()[:16], fail_once), preset="fast")
                with self.assertRaisesRegex(vs.Error, "cannot decode"):
                    for n in range(len(clip)):
                        clip.get_frame(n)
                self.assert_same(frames_of(clip), frames_of(FUNCTIONS[name](footage()[:16], preset="fast")))
