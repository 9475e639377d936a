"""Sound, subtitles and chapters keep time with a picture that is trimmed, slowed or ramped."""

import array
import math
import os
import unittest
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path

from media import MediaTest, ffmpeg, frames_of, probe

RATE, PITCH = 8000, 500
QUICK = ("--set", "mi_mode=dup:scd=none", "--encoder-options", "preset=ultrafast")
# A beep of a tenth of a second around every half second but the whole ones.
BEEPS = f"-f lavfi -i aevalsrc=between(mod(t\\,1)\\,0.45\\,0.55)*0.8*sin(2*PI*{PITCH}*t):s=48000:d=8"
SUBTITLES = "1\n00:00:00,500 --> 00:00:01,000\nGone\n\n2\n00:00:01,200 --> 00:00:05,000\nLong\n\n" \
            "3\n00:00:05,500 --> 00:00:06,500\nCut off\n\n4\n00:00:07,000 --> 00:00:07,500\nLate\n"
CHAPTERS = ";FFMETADATA1\n" + "".join(f"[CHAPTER]\nTIMEBASE=1/1000\nSTART={start}\nEND={end}\ntitle={start}\n"
                                      for start, end in [(0, 2000), (2000, 5000), (5000, 7000), (7000, 8000)])
needs_stretch = unittest.skipUnless(os.environ["MOTIONINTERP_HAS_STRETCH"] == "true", "built without libavfilter")


def ramp_time(time: float) -> float:
    """For 1=1,3=0.25."""
    return min(time, 1) - math.log(1 - 0.375 * min(max(time - 1, 0), 2)) / 0.375 + 4 * max(time - 3, 0)


def sound_of(path: str) -> tuple[array.array, float]:
    """The samples, and when they start after the first picture."""
    frames = probe(path, "-show_frames", "-read_intervals", "%+3")["frames"]
    first = {kind: next(float(frame.get("pts_time", 0)) for frame in frames if frame["media_type"] == kind)
             for kind in ("audio", "video")}
    samples = array.array("h", ffmpeg(f"-i {path} -map 0:a:0 -ac 1 -ar {RATE} -f s16le -"))
    return samples, first["audio"] - first["video"]


def beeps_of(path: str) -> list[tuple[float, float]]:
    """The middle and the pitch of each."""
    samples, start = sound_of(path)
    beeps: list[list[int]] = []
    for i in range(1, len(samples)):
        if samples[i - 1] < 6000 <= samples[i]:
            if not beeps or i - beeps[-1][-1] > RATE / 5:
                beeps.append([])
            beeps[-1].append(i)
    periods = [sorted(b - a for a, b in pairwise(beep)) for beep in beeps]
    return [(start + (beep[0] + beep[-1]) / 2 / RATE, RATE / period[len(period) // 2])
            for beep, period in zip(beeps, periods, strict=True)]


class EditedStreams(MediaTest):
    def make(self, name: str, options: str = "") -> str:
        Path("in.srt").write_text(SUBTITLES)
        Path("chapters.txt").write_text(CHAPTERS)
        ffmpeg(f"-f lavfi -i testsrc2=64x48:25:d=8 {BEEPS} -i in.srt -i chapters.txt -map_chapters 3 -g 12 "
               f"{options} {name}")
        return name

    def assert_times(self, found: list[float], expected: list[float], slack: float) -> None:
        self.assertEqual(len(found), len(expected), found)
        for got, wanted in zip(found, expected, strict=True):
            self.assertAlmostEqual(got, wanted, delta=slack)

    def assert_length(self, path: str, seconds: float) -> None:
        samples, start = sound_of(path)
        self.assertAlmostEqual(start + len(samples) / RATE, seconds, delta=0.06)

    def assert_text(self, path: str, subtitles: list[float], chapters: list[float],
                    played: Callable[[float], float]) -> None:
        report = probe(path, "-show_packets")
        shown = [packet for packet in report["packets"] if packet["codec_type"] == "subtitle"]
        self.assert_times([float(packet["pts_time"]) + part * float(packet["duration_time"]) for packet in shown
                           for part in (0, 1)], [played(time) for time in subtitles], 0.03)
        self.assert_times([float(chapter[key]) for chapter in report["chapters"] for key in ("start_time", "end_time")],
                          [played(time) for time in chapters], 0.03)

    def test_a_part_has_its_own_sound(self) -> None:
        for source, codec, output in [("in.mp4", "aac", "out.mp4"), ("in.mp4", "aac", "out.mkv"),
                                      ("in.mkv", "flac", "out.mkv"), ("in.ts", "mp2", "out.mp4"),
                                      ("in.mov", "pcm_s16le", "out.mp4")]:
            with self.subTest(f"{source} {output}"):
                self.make(source, f"-c:a {codec} -c:v libx264 -sn")
                self.interpolate(source, output, "-y", "--fps", "50", "--start", "4", "--end", "6", *QUICK)
                self.assertEqual(len(frames_of(output)), 100)
                delay = beeps_of(source)[0][0] - 0.5
                self.assert_times([time - delay for time, _ in beeps_of(output)], [0.5, 1.5], 0.025)
                self.assertAlmostEqual(float(probe(output)["format"]["duration"]), 2, delta=0.15)

    def test_a_part_has_the_frames_of_a_whole_run_and_skips_the_others(self) -> None:
        self.make("in.mkv", "-bf 3 -x264-params open-gop=1")
        result = self.interpolate("in.mkv", "out.mkv", "--fps", "60", "--start", "6", "--end", "7", "--encoder", "ffv1")
        self.assertEqual(frames_of("out.mkv"), self.frames_from("in.mkv", "--fps", "60")[360:420])
        self.assertLess(int(result.messages.split()[0]), 60)

    def test_subtitles_and_chapters_are_trimmed(self) -> None:
        self.interpolate(self.make("in.mkv", "-c:s srt -c:a flac"), "out.mkv", "--start", "4", "--end", "6", *QUICK)
        delay = float(probe("out.mkv")["streams"][0]["start_time"])
        self.assert_text("out.mkv", [4, 5, 5.5, 6], [4, 5, 5, 6], lambda time: time - 4 + delay * (time > 4))

    def test_subtitles_and_chapters_follow_a_ramp_without_the_sound(self) -> None:
        messages = self.interpolate(self.make("in.mkv", "-c:s srt"), "out.mkv", "--ramp", "1=1,3=0.25", *QUICK).messages
        self.assertRegex(messages, "--audio stretch.*--audio tape")
        self.assertEqual([stream["codec_type"] for stream in probe("out.mkv")["streams"]], ["video", "subtitle"])
        self.assert_text("out.mkv", [0.5, 1, 1.2, 5, 5.5, 6.5, 7, 7.5], [0, 2, 2, 5, 5, 7, 7, 8], ramp_time)

    def test_sound_can_be_dropped_and_is_copied_at_its_own_speed(self) -> None:
        self.make("in.mkv", "-c:a flac -sn")
        for mode, codecs in [("drop", ["h264"]), ("stretch", ["h264", "flac"]), ("tape", ["h264", "flac"])]:
            messages = self.interpolate("in.mkv", "out.mkv", "-y", "--fps", "30", "--audio", mode, *QUICK).messages
            self.assertEqual([stream["codec_name"] for stream in probe("out.mkv")["streams"]], codecs)
            self.assertNotIn("Sound", messages)

    def check_sound(self, mode: str, slack: float) -> None:
        self.make("in.mp4", "-sn -ac 2")
        for options, first, last, played, speed in [
            ("--slow 3 --fps 30", 0, 8, lambda time: 3 * time, lambda _: 1 / 3),
            ("--slow 0.5", 0, 8, lambda time: time / 2, lambda _: 2),
            ("--slow 8 --start 4.2 --end 5", 4.2, 5, lambda time: 8 * time, lambda _: 1 / 8),
            ("--ramp 1=1,3=0.25", 0, 8, ramp_time, lambda time: min(max(1.375 - 0.375 * time, 0.25), 1)),
        ]:
            with self.subTest(options):
                self.interpolate("in.mp4", "out.mp4", "-y", *options.split(), "--audio", mode, *QUICK)
                times = [n + 0.5 for n in range(8) if first < n + 0.5 < last]
                beeps = beeps_of("out.mp4")
                self.assert_times([time for time, _ in beeps], [played(time) - played(first) for time in times], slack)
                self.assert_times([pitch / PITCH / (speed(time) if mode == "tape" else 1)
                                   for (_, pitch), time in zip(beeps, times, strict=True)], [1] * len(times), 0.07)
                self.assert_length("out.mp4", played(last) - played(first))

    @needs_stretch
    def test_stretched_sound_keeps_its_pitch_and_its_time(self) -> None:
        self.check_sound("stretch", 0.07)

    def test_sound_on_tape_follows_the_speed(self) -> None:
        self.check_sound("tape", 0.01)

    def test_fast_tape_has_no_aliases(self) -> None:
        ffmpeg("-f lavfi -i testsrc2=64x48:25:d=4 -f lavfi -i sine=15000:r=48000:d=4 -c:a pcm_s16le in.mov")
        self.interpolate("in.mov", "out.mov", "--ramp", "1=1,1=3", "--audio", "tape", *QUICK)
        samples = array.array("h", ffmpeg("-i out.mov -vn -f s16le -"))
        self.assertGreater(max(samples[10000:40000]), 3500)
        self.assertLess(max(samples[55000:90000]), 40)

    @needs_stretch
    def test_late_sound_with_many_channels_in_other_containers(self) -> None:
        ffmpeg(f"-f lavfi -i testsrc2=64x48:25:d=3 -itsoffset 0.3 {BEEPS} -t 3 -af pan=5.1|FL=c0|FR=c0|FC=c0 -c:a flac "
               "in.mkv")
        for output in ("out.webm", "out.mkv", "out.avi"):
            with self.subTest(output):
                self.interpolate("in.mkv", output, "--slow", "2", "--audio", "stretch", *QUICK[:2])
                self.assert_times([time for time, _ in beeps_of(output)], [1.6, 3.6, 5.6], 0.07)
