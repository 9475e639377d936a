"""The ffmpeg program with the filters, against our own program."""

import functools
import hashlib
import os
import re
import subprocess
import tempfile
import unittest
from fractions import Fraction
from pathlib import Path

FFMPEG = [Path(os.environ["FFMPEG_BUILD"]) / "ffmpeg", "-nostdin", "-hide_banner"]
CLIP = os.environ["CLIP"]
FOLDER = tempfile.TemporaryDirectory()
CHAIN = "libmotioninterp_deinterlace=preset=fast,libmotioninterp_denoise=preset=fast,libmotioninterp=preset=fast"


def tearDownModule():
    FOLDER.cleanup()


def output_of(*command):
    done = subprocess.run(command, capture_output=True, check=False, timeout=120)
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout


@functools.cache
def small(filters="null", suffix="y4m", *options):
    """A part of the clip, made by the system's FFmpeg."""
    path = Path(tempfile.mkdtemp(dir=FOLDER.name)) / f"clip.{suffix}"
    source = f"trim=end_frame=12,crop=96:64,{filters}"
    output_of("ffmpeg", "-nostdin", "-i", CLIP, "-vf", source, "-strict", "-1", *options, path)
    return path


def interlaced(order="tff"):
    return small(f"interlace=scan={order}:lowpass=off")


def filtered(graph, path, *input_options):
    return output_of(*FFMPEG, *input_options, "-i", path, "-vf", graph, "-f", "rawvideo", "-")


def converted(command, path, *options):
    result = Path(tempfile.mkdtemp(dir=FOLDER.name)) / "result.raw"
    output_of(os.environ["MOTIONINTERP"], command, path, result, *options)
    return result.read_bytes()


def messages(graph, *options):
    command = [*FFMPEG, *options, "-i", small(), "-vf", graph, "-f", "framemd5", "-"]
    done = subprocess.run(command, capture_output=True, text=True, check=False, timeout=120)
    return done.returncode, done.stderr


class Case(unittest.TestCase):
    def assert_same(self, made, wanted):
        self.assertTrue(wanted)
        self.assertEqual(*((len(each), hashlib.md5(each).hexdigest()) for each in (made, wanted)))


class Bytes(Case):
    def test_the_whole_clip(self):
        wanted = converted("interpolate", CLIP, "--fps", "60")
        size = 320 * 240 * 3 // 2
        listing = output_of(*FFMPEG, "-i", CLIP, "-vf", "libmotioninterp=fps=60", "-f", "framemd5", "-").decode()
        tick = Fraction(re.search("#tb 0: (.*)", listing)[1])
        rows = [line.replace(" ", "").split(",") for line in listing.splitlines() if line[0] != "#"]
        self.assertEqual(len(wanted), 90 * size)
        self.assertEqual(
            [(int(row[2]) * tick, row[5]) for row in rows],
            [(Fraction(n, 60), hashlib.md5(wanted[n * size : (n + 1) * size]).hexdigest()) for n in range(90)],
        )

    def test_options_as_users_write_them(self):
        spellings = {
            "": "fps=60",
            "='fps=48:mi_mode=mci:mc_mode=aobmc:me_mode=bidir:vsbmc=1'": "fps=48:vsbmc=1",
            "=50:mci:obmc:bilat:epzs:16:32:0:fdiff:5": "50:mci:obmc:bilat:epzs:16:32:0:fdiff:5",
            "=fps=30:mi_mode=1:scd=0": "fps=30:mi_mode=blend:scd=none",
            "=fps=24*2:me=6:mb_size=2*4:search_param=1e1": "fps=48:me=ds:mb_size=8:search_param=10",
            "=fps=59.94:scd_threshold=0": "fps=60000/1001:scd_threshold=0",
            "=ntsc:preset=fast:lookahead=true:levels=1:subpel=2": "ntsc:preset=fast:lookahead=1:levels=1:subpel=2",
            "=10:shutter=172.8:max_gap=inf": "10:shutter=172.8:max_gap=inf",
            "=48:max_gap=0.04": "48:max_gap=0.04",
            "=48:dedupe=1:repeat_threshold=50:max_repeats=1:cadence=0": (
                "48:dedupe=1:repeat_threshold=50:max_repeats=1:cadence=0"
            ),
        }
        for theirs, ours in spellings.items():
            with self.subTest(theirs):
                wanted = converted("interpolate", small(), "--set", ours)
                self.assert_same(filtered("libmotioninterp" + theirs, small()), wanted)

    def test_pixel_formats(self):
        for name in "yuv422p10le", "yuv411p", "yuva420p", "gray", "nv12", "p010le", "gbrp", "rgb24", "bgra":
            with self.subTest(name):
                path = small(f"scale=47:33,format={name}", "raw", "-f", "rawvideo")
                graph = "libmotioninterp=fps=40:preset=fast"
                made = filtered(graph, path, "-f", "rawvideo", "-video_size", "47x33", "-pixel_format", name)
                described = "--size", "47x33", "--pixel-format", name, "--input-rate", "25"
                self.assert_same(made, converted("interpolate", path, *described, "--fps", "40", "--preset", "fast"))

    def test_the_shutter_knows_the_range(self):
        results = []
        for name in "tv", "pc":
            path = small(f"setparams=range={name}")
            results.append(filtered("libmotioninterp=fps=12:shutter=360", path))
            self.assert_same(results[-1], converted("interpolate", path, "--fps", "12", "--shutter", "360"))
        self.assertNotEqual(*results)

    def test_a_variable_rate_that_starts_late(self):
        path = small(r"select=not(eq(n\,3)+eq(n\,7)),setpts=PTS+50", "nut", "-vsync", "vfr", "-c:v", "rawvideo")
        self.assert_same(filtered("libmotioninterp=fps=48", path), converted("interpolate", path, "--fps", "48"))

    def test_slow_motion(self):
        wanted = converted("interpolate", small(), "--slow", "4")
        self.assert_same(filtered("setpts=4*PTS,libmotioninterp=fps=24", small()), wanted)

    def test_a_rate_that_is_given_for_the_input(self):
        path = small("null", "nut", "-c:v", "rawvideo")
        wanted = converted("interpolate", path, "--input-rate", "12", "--fps", "24")
        self.assert_same(filtered("libmotioninterp=fps=24", path, "-r", "12"), wanted)

    def test_denoising(self):
        for path in small(), interlaced():
            self.assert_same(filtered("libmotioninterp_denoise", path), converted("denoise", path))
        wanted = converted("denoise", small(), "--sigma", "4.5", "--strength", "2", "--preset", "fast")
        self.assert_same(filtered("libmotioninterp_denoise=4.5:2:fast", small()), wanted)

    def test_deinterlacing(self):
        for path in interlaced("tff"), interlaced("bff"):
            self.assert_same(filtered("libmotioninterp_deinterlace", path), converted("deinterlace", path))
        wanted = converted("deinterlace", small(), "--order", "bottom", "--rate", "frame", "--preset", "fast")
        self.assert_same(filtered("libmotioninterp_deinterlace=video:frame:bottom:fast", small()), wanted)

    def test_telecined_film_comes_back_however_it_is_flagged(self):
        for flags in "tff", "prog":
            path = small(f"telecine,setfield={flags}")
            made = filtered("libmotioninterp_deinterlace=mode=film", path)
            self.assert_same(made, converted("deinterlace", path, "--film"))
            self.assert_same(made, filtered("null", small()))

    def test_a_chain(self):
        graph = "libmotioninterp_deinterlace=mode=auto,libmotioninterp_denoise,libmotioninterp"
        wanted = converted("interpolate", interlaced(), "--denoise", "--fps", "60")
        self.assert_same(filtered(graph, interlaced()), wanted)

    def test_cuda_frames(self):
        if messages("null", "-init_hw_device", "cuda")[0]:
            self.skipTest("FFmpeg cannot open a CUDA device")
        made = filtered(f"hwupload,{CHAIN},hwdownload,format=yuv420p", interlaced(), "-init_hw_device", "cuda=gpu")
        self.assert_same(made, filtered(CHAIN.replace("fast", "fast:backend=cpu"), interlaced()))


class Resources(Case):
    def test_memory_does_not_grow_with_the_factor(self):
        def peak_kilobytes(rate):
            graph = f"libmotioninterp=fps={rate}:mi_mode=dup"
            command = [*FFMPEG, "-v", "error", "-t", "0.1", "-i", CLIP, "-vf", graph, "-f", "rawvideo", "-"]
            with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
                _, status, usage = os.wait4(process.pid, 0)
            self.assertEqual(status, 0)
            return usage.ru_maxrss

        # The thousand frames of one source frame would take 115 MB.
        self.assertLess(peak_kilobytes(24000), peak_kilobytes(48) + 20_000)

    def test_threads_follow_ffmpeg(self):
        graph = "libmotioninterp=fps=24:backend=cpu"
        most = min(2, len(os.sched_getaffinity(0)))
        for given, own, wanted in ("1", "", 1), ("2", "", most), ("2", ":threads=1", 1):
            self.assertRegex(messages(graph + own, "-v", "verbose", "-filter_threads", given)[1], f" {wanted} thread")


class Mistakes(Case):
    def test_the_message_names_the_cause(self):
        mistakes = {
            "libmotioninterp=fps=fast": "'fast'",
            "libmotioninterp=fps=0": "'0'",
            r"libmotioninterp=fps=60\\:mi_mode\\=dup": "60:mi_mode=dup",
            "libmotioninterp=mb_size=2": "mb_size cannot be '2'; give a whole number from 4 to 16",
            "libmotioninterp=search_param=400": "'search_param' out of range",
            "libmotioninterp=me=full": '"full"',
            "libmotioninterp=mi_mode=blend:scd=motion": "scd=motion needs mi_mode=mci",
            "libmotioninterp=backend=cuda:device=99": "CUDA",
            "libmotioninterp_denoise=sigma=0": "sigma cannot be",
            "libmotioninterp_deinterlace=parity=tff": "'parity'",
        }
        for graph, cause in mistakes.items():
            with self.subTest(graph):
                status, text = messages(graph, "-v", "error")
                self.assertGreater(status, 0)
                self.assertIn(cause, text)

    def test_the_denoiser_refuses_rows_that_make_no_fields(self):
        with self.assertRaisesRegex(AssertionError, "62 rows make no two fields"):
            filtered("libmotioninterp_denoise", small("crop=96:62,setfield=tff"))

    def test_layouts_that_only_look_like_ours_are_left_to_the_scaler(self):
        for name in "pal8", "gray16be", "rgb565le", "nv21", "bayer_rggb8", "grayf32le":
            with self.subTest(name), self.assertRaisesRegex(AssertionError, "'scale' filter not present"):
                filtered("libmotioninterp", CLIP, "-f", "rawvideo", "-video_size", "32x32", "-pixel_format", name)
