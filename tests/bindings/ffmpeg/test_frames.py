"""Times and properties of frames, through probe.c."""

import json
import os
import re
import subprocess
import unittest
from fractions import Fraction
from pathlib import Path
from types import SimpleNamespace

BUILD = Path(os.environ["FFMPEG_BUILD"])
NO_TIME = -(2**63)
# A blend of flat frames shows in its luma where between them it was taken.
BLEND = "libmotioninterp=mi_mode=blend:scd=none:fps="
DENOISE = "libmotioninterp_denoise=preset=fast"
DEINTERLACE = "libmotioninterp_deinterlace=preset=fast"
PADDING = "fa0000"


def sources(times, **shared):
    return [{"pts": time, "luma": 12 * number % 240, **shared} for number, time in enumerate(times)]


def column(frames, name):
    return [getattr(frame, name) for frame in frames]


def periods(count, rate, start=0):
    return [start + Fraction(number) / rate for number in range(count)]


class Case(unittest.TestCase):
    def probe(self, graph, frames, end, tick="1/10", rate="10"):
        lines = [" ".join(f"{key}={value}" for key, value in each.items() if value is not None) for each in frames]
        script = "\n".join([*lines, f"end={end}"])
        done = subprocess.run(
            [BUILD / "probe", graph, tick, rate], input=script, capture_output=True, text=True, check=False, timeout=60
        )
        self.assertEqual(done.returncode, 0, done.stderr)
        self.messages = done.stderr
        made = [SimpleNamespace(**json.loads(line)) for line in done.stdout.splitlines()]
        for frame in made:
            frame.time = frame.pts * Fraction(frame.tick)
            frame.length = frame.duration * Fraction(frame.tick)
        return made


class Times(Case):
    def test_frames_stand_at_whole_periods_from_the_first_timestamp(self):
        for start in 0, 7, -3, 10**12:
            with self.subTest(start):
                made = self.probe(BLEND + "25", sources(range(start, start + 4)), start + 4)
                self.assertEqual(column(made, "time"), periods(10, 25, Fraction(start, 10)))
                self.assertEqual(column(made, "luma"), [0, 5, 10, 14, 19, 24, 29, 34, 36, 36])
                self.assertEqual({(frame.length, frame.rate) for frame in made}, {(Fraction(1, 25), "25/1")})
                self.assertEqual(self.messages, "")

    def test_clocks_without_a_common_tick_meet_in_microseconds(self):
        made = self.probe(BLEND + "30", sources([5000, 100_005_000]), 200_005_000, tick="1/1000000000")
        self.assertEqual(column(made, "pts"), [5, 33338, 66672, 100005, 133338, 166672])
        self.assertEqual(made[0].tick, "1/1000000")

    def test_a_variable_rate_comes_out_even(self):
        made = self.probe(BLEND + "10", sources([0, 1, 4, 6]), 7, rate="0/1")
        self.assertEqual(column(made, "luma"), [0, 12, 16, 20, 24, 30, 36])

    def test_the_last_frame_lasts_until_the_end(self):
        self.assertEqual(len(self.probe(BLEND + "20", sources([0, 10, 20], duration=10), 90, tick="1/100")), 18)
        self.assertEqual(len(self.probe(BLEND + "10", sources([0, 4, 8]), 9)), 9)

    def test_without_an_end_the_last_frame_lasts_as_long_as_the_one_before(self):
        for end in NO_TIME, 0:
            self.assertEqual(len(self.probe(BLEND + "10", sources([0, 2, 4]), end)), 6)

    def test_without_an_end_a_stated_duration_counts_from_ffmpeg_7_on(self):
        is_old = re.search(r"VERSION_MAJOR +[89]\b", (BUILD / "libavfilter/version_major.h").read_text())
        self.assertEqual(len(self.probe(BLEND + "10", sources([0, 2, 4], duration=5), NO_TIME)), 6 if is_old else 9)

    def test_the_end_is_passed_on(self):
        for graph in BLEND + "20", DENOISE, "setfield=tff," + DEINTERLACE:
            with self.subTest(graph):
                made = self.probe(f"{graph},{BLEND}40", sources([3, 4, 5]), 6)
                self.assertEqual(column(made, "time"), periods(12, 40, Fraction(3, 10)))

    def test_one_frame_and_none(self):
        for graph, count in (BLEND + "30", 3), (DENOISE, 1), ("setfield=tff," + DEINTERLACE, 2):
            with self.subTest(graph):
                self.assertEqual(len(self.probe(graph, sources([5]), 6)), count)
                self.assertEqual(len(self.probe(graph, sources([5]), NO_TIME)), count)
                self.assertEqual(self.probe(graph, [], 0), [])

    def test_faulty_timestamps_are_put_right(self):
        faults = {
            "all missing": ([None] * 6, NO_TIME),
            "some missing": ([0, 1, None, None, 4, None], 6),
            "repeated": ([0, 1, 1, 3, 4, 5], 6),
            "one far behind": ([0, 1, 2, -500, 4, 5], 6),
            "one far ahead": ([0, 1, 2, 500, 4, 5], 6),
            "a jump back": ([0, 1, 2, 0, 1, 2], 3),
            "running backwards": ([0, -1, -2, -3, -4, -5], -6),
        }
        for graph in BLEND + "20", "setfield=tff," + DEINTERLACE:
            clean = self.probe(graph, sources(range(6)), 6)
            for name, (times, end) in faults.items():
                with self.subTest(name, graph=graph):
                    made = self.probe(graph, sources(times), end)
                    self.assertEqual(column(made, "time"), column(clean, "time"))
                    self.assertEqual(column(made, "luma"), column(clean, "luma"))
                    self.assertEqual(self.messages.count("has no timestamp that fits"), 1)

    def test_guessed_times_do_not_drift_on_a_rounded_clock(self):
        made = self.probe(BLEND + "24", sources([None] * 240), NO_TIME, tick="1/1000", rate="24")
        self.assertEqual(column(made, "luma"), [frame["luma"] for frame in sources(range(240))])

    def test_frames_that_share_a_time_do_not_stretch_the_stream(self):
        made = self.probe(BLEND + "10", sources([0, 0, 0, 1, 1, 2, 2]), 3)
        self.assertEqual(column(made, "luma"), [0, 36, 60])

    def test_the_denoiser_leaves_times_alone(self):
        times = [4, 4, NO_TIME, 2, 90]
        made = self.probe(DENOISE, sources(times, duration=3, repeat=1), 91)
        self.assertEqual([(frame.pts, frame.duration, frame.repeat) for frame in made], [(t, 3, 1) for t in times])

    def test_soft_telecine_gives_the_frames_of_the_film(self):
        film = sources([5 * (number // 2) + 3 * (number % 2) for number in range(16)])
        for frame in film[::2]:
            frame["repeat"] = 1
        for graph in BLEND + "23.976", DEINTERLACE + ":mode=film":
            with self.subTest(graph):
                made = self.probe(graph, film, 40, tick="1001/60000", rate="30000/1001")
                self.assertEqual(column(made, "luma"), [frame["luma"] for frame in film])
                self.assertEqual(column(made, "time"), periods(16, Fraction(24000, 1001)))
                self.assertEqual({(frame.repeat, frame.rate) for frame in made}, {(0, "24000/1001")})

    def test_the_deinterlacer_states_its_rate_and_clears_the_flags(self):
        for options, rate in ("", 20), (":rate=frame", 10):
            made = self.probe("setfield=bff," + DEINTERLACE + options, sources(range(7, 11)), 11)
            self.assertEqual(column(made, "time"), periods(4 * rate // 10, rate, Fraction(7, 10)))
            stated = {(frame.rate, frame.length, frame.interlaced) for frame in made}
            self.assertEqual(stated, {(f"{rate}/1", Fraction(1, rate), 0)})
        self.assertEqual(self.probe(DEINTERLACE + ":mode=auto", sources(range(4)), 4)[0].rate, "20/1")

    def test_a_frame_waits_for_one_more_than_the_library_does(self):
        made = self.probe("libmotioninterp=fps=20:preset=fast:backend=cpu", sources(range(8)), 8)
        self.assertEqual([frame.given for frame in made[1:12:2]], [3, 4, 5, 6, 7, 8])


class Properties(Case):
    def test_each_frame_has_those_of_its_source(self):
        frames = [
            {**frame, "note": f"n{number}", "light": f"{number:016x}", "timecode": f"{number:032x}", "transfer": 16}
            for number, frame in enumerate(sources(range(5)))
        ]
        for graph, copies in (BLEND + "20", 2), (DENOISE, 1), ("setfield=tff," + DEINTERLACE, 2):
            with self.subTest(graph):
                made = self.probe(graph, frames, 5)
                for name in "note", "light", "transfer":
                    self.assertEqual(column(made, name), [frame[name] for frame in frames for _ in range(copies)])
                once = [
                    (frame["timecode"], "I") if not copy else ("", "?") for frame in frames for copy in range(copies)
                ]
                self.assertEqual([(frame.timecode, frame.type) for frame in made], once)

    def test_captions_come_once(self):
        frames = [{**frame, "captions": f"fc80{frame['pts']:02x}" + 39 * PADDING} for frame in sources(range(6))]
        for graph in BLEND + "35", DENOISE, "setfield=tff," + DEINTERLACE:
            with self.subTest(graph):
                captions = [frame.captions for frame in self.probe(graph, frames, 6) if frame.captions]
                self.assertEqual(captions, [frame["captions"] for frame in frames])

    def test_captions_of_frames_that_are_passed_over_are_kept(self):
        def texts(number):
            return 12 * f"fc80{number:02x}" if number < 4 else ""

        frames = [{**frame, "captions": texts(frame["pts"]) + 8 * PADDING} for frame in sources(range(10))]
        captions = column(self.probe(BLEND + "10/3", frames, 10), "captions")
        self.assertEqual("".join(captions).replace(PADDING, ""), "".join(map(texts, range(10))))
        self.assertEqual(max(map(len, captions)), 31 * len(PADDING))

    def test_more_frames_between_two_outputs_than_are_remembered(self):
        frames = [{**frame, "note": frame["pts"]} for frame in sources(range(3001))]
        self.assertEqual(column(self.probe(BLEND + "1/150", frames, 3001), "note"), ["0", "1500", "3000"])

    def test_a_change_of_size_or_format_loses_no_frame(self):
        shapes = [(32, "yuv420p")] * 3 + [(48, "yuv420p")] * 2 + [(48, "gbrp")] + [(32, "yuv420p")] * 2
        frames = [
            {**frame, "side": side, "format": name}
            for frame, (side, name) in zip(sources(range(8)), shapes, strict=True)
        ]
        for graph, copies in (BLEND + "20", 2), (DENOISE, 1), (DEINTERLACE + ":order=top", 2):
            with self.subTest(graph):
                made = self.probe(graph, frames, 8)
                self.assertEqual(column(made, "time"), periods(8 * copies, 10 * copies))
                self.assertEqual([(frame.side, frame.format) for frame in made[::copies]], shapes)

    def test_flags_that_do_not_suit_the_filter_are_named_once(self):
        self.probe(f"setfield=tff,{BLEND}20", sources(range(3)), 3)
        self.assertEqual(self.messages.count("put libmotioninterp_deinterlace first"), 1)
        made = self.probe(DEINTERLACE, sources(range(3)), 3)
        self.assertEqual(self.messages.count("give order=top"), 1)
        self.assertEqual(column(made, "luma"), [0, 0, 12, 12, 24, 24])
