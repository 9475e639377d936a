"""The wheel's plugin and script, as their users reach them."""

import os
import re
import runpy
import subprocess
import sys
import tempfile
from fractions import Fraction

import vapoursynth as vs

from support import Case, footage, frames_of, plugin, run_program


def output_of(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout


class Plugin(Case):
    def test_vspipe_gives_the_programs_bytes(self):
        with tempfile.NamedTemporaryFile("w", suffix=".vpy") as script:
            lines = [
                "from support import core, whole_footage",
                "core.motioninterp.Interpolate(whole_footage(), fps_num=60, fps_den=1).set_output()",
            ]
            print(*lines, sep="\n", file=script, flush=True)
            piped = output_of("vspipe", script.name, "-")
        self.assertEqual(len(piped), 90 * 320 * 240 * 3 // 2)
        self.assertTrue(piped == run_program("interpolate", os.environ["CLIP"], "-", "--output-format=raw", "--fps=60"))

    def test_it_exports_only_its_entry_point(self):
        symbols = output_of("nm", "--dynamic", "--defined-only", "--just-symbols", plugin.plugin_path)
        self.assertEqual(symbols.split(), [b"VapourSynthPluginInit2"])


class MpvScript(Case):
    """Run with the variables that mpv gives it. check_mpv.py has the real mpv."""

    @classmethod
    def setUpClass(cls):
        line = output_of(sys.executable, "-m", "motioninterp.mpv").decode()
        cls.script = re.fullmatch(r'vf-add="crop,vapoursynth=\[(.*)\]"\n', line)[1]

    def play(self, clip, container_fps=24.000000384, display_fps=0.0, user_data=""):
        given = {"video_in": clip, "container_fps": container_fps, "display_fps": display_fps, "user_data": user_data}
        self.addCleanup(vs.clear_outputs)
        runpy.run_path(self.script, given, "__vapoursynth__")
        return vs.get_output().clip

    def test_the_rate(self):
        for container_fps, display_fps, user_data, expected in [
            (24.0, 0.0, "", "60"),
            (0.0, 143.9990, "", "143.999"),
            (23.976025, 59.9400597, "", "60000/1001"),
            (59.9400597, 60.0, "", "60000/1001"),
            (120.0, 60.0, "", "60"),
            (1.0, 60.0, "", "24"),
            (23.976025, 144.0, "factor_num=2", "48000/1001"),
            (24.0, 144.0, " fps = 50 : preset=fast:", "50"),
        ]:
            with self.subTest(expected):
                self.assertEqual(self.play(footage(), container_fps, display_fps, user_data).fps, Fraction(expected))

    def test_user_data_gives_arguments(self):
        clip = footage()[:4]
        played = self.play(clip, user_data="preset=fast:shutter=172.8:mb_size=16:lookahead=yes:vsbmc=No")
        expected = plugin.Interpolate(clip, fps=60, preset="fast", shutter=172.8, mb_size=16, lookahead=1, vsbmc=0)
        self.assert_same(frames_of(played[:10]), frames_of(expected))
        with self.assertRaisesRegex(ValueError, "user-data has 'fast'"):
            self.play(clip, user_data="fast")

    def test_formats_that_the_library_lacks_are_converted(self):
        for layout, expected in [(vs.YUV410P8, vs.YUV420P8), (vs.YUV444PS, vs.YUV444P16)]:
            frame = self.play(footage().resize.Bicubic(format=layout)).get_frame(1)
            self.assertEqual(frame.format.id, expected)
