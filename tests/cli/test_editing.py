"""Parts, slow motion, ramps, blur and loops. A clock is a clip whose grey level tells its time."""

import math
import re
from pathlib import Path

from media import MediaTest, ffmpeg
from support import BLEND, ProgramTest, Y4m, decode_y4m, panning_clip

LEVELS_A_FRAME = 1000
NEAREST = ("--set", "mi_mode=dup:scd=none")


def clock(count: int, rate: str = "25:1") -> bytes:
    frames = [(LEVELS_A_FRAME * n).to_bytes(2, "little") * 4 for n in range(count)]
    return Y4m(["W2", "H2", f"F{rate}", "Ip", "Cmono16"], frames).encode()


def places(clip: Y4m) -> list[float]:
    """In source frames."""
    return [int.from_bytes(frame[:2], "little") / LEVELS_A_FRAME for frame in clip.frames]


def played_at(points: list[tuple[float, float]], rate: float, length: float) -> list[float]:
    """The source's times at the output's frames, by small steps."""
    def speed(time: float) -> float:
        spans = zip([(-1e9, points[0][1]), *points], [*points, (1e9, points[-1][1])], strict=True)
        return next(a + (b - a) * (time - start) / (end - start) for (start, a), (end, b) in spans if time < end)

    times, step = [0.0], 1 / rate / 200
    while times[-1] < length - 1e-6:
        time = times[-1]
        for _ in range(200):
            time += step * speed(time + step / 2 * speed(time))
        times.append(time)
    return times[:-1]


class Editing(ProgramTest):
    def assert_places(self, clip: Y4m, expected: list[float], slack: float = 0.002) -> None:
        self.assertEqual(len(clip.frames), len(expected))
        for got, wanted in zip(places(clip), expected, strict=True):
            self.assertAlmostEqual(got, wanted, delta=slack)

    def test_start_and_end_give_a_part_of_the_whole_output(self) -> None:
        source = panning_clip([n * n // 4 for n in range(16)]).encode()
        whole = self.convert(source, "--fps", "60").frames
        for options, first, end in [("--start 0.2 --end 0.5", 12, 30), ("--start 0.21", 13, None),
                                    ("--end 0:00:00.117", 0, 7), ("--start 0.2 --end 0.5 --range 3:4", 15, 19),
                                    ("--start 0.2 --end 0.5 --range 16:9", 28, 30), ("--start 0.6 --end 99", 36, None)]:
            with self.subTest(options):
                self.assertEqual(self.convert(source, "--fps", "60", *options.split()).frames, whole[first:end])

    def test_times_as_people_type_them(self) -> None:
        for text in ("62", "62.0", "62,0", "62s", "62 S", "62000ms", "1:02", "01:02.000", "0:01:02", "00:01:02,000",
                     " 62 "):
            with self.subTest(text):
                self.assert_places(self.convert(clock(64, "1:1"), "--start", text, *BLEND), [62, 63])

    def test_a_time_in_milliseconds_means_its_frame(self) -> None:
        clip = self.convert(clock(9, "24000:1001"), "--start", "0.042", "--end", "0.167", *BLEND)
        self.assert_places(clip, [1, 2, 3])

    def test_slow_motion_at_another_rate(self) -> None:
        for options, rate in [("--slow 4 --fps 50", "50:1"), ("--slow 4 --factor 2", "50:1"), ("--slow 8", "25:1")]:
            clip = self.convert(clock(4), *options.split(), *BLEND)
            self.assertEqual(clip.tag("F"), rate)
            self.assert_places(clip, [min(n / 8, 3) for n in range(32)])

    def test_speed_is_linear_in_the_time_of_the_source(self) -> None:
        for points in [[(0, 1), (1, 0.25)], [(0.4, 2), (0.8, 0.2), (1.2, 0.2), (1.5, 4)], [(9, 0.5)]]:
            with self.subTest(points):
                ramp = ",".join(f"{time}={speed}" for time, speed in points)
                clip = self.convert(clock(50), "--ramp", ramp, "--fps", "30", *BLEND)
                self.assertEqual(clip.tag("F"), "30:1")
                self.assert_places(clip, [min(25 * time, 49) for time in played_at(points, 30, 2)])

    def test_two_points_at_one_time_are_a_step(self) -> None:
        self.assert_places(self.convert(clock(4), "--ramp", "0.08=1,0.08=0.5", *BLEND), [0, 1, 2, 2.5, 3, 3])

    def test_ramps_as_people_type_them(self) -> None:
        expected = self.convert(clock(30), "--ramp", "0=1,0.5=0.25", *BLEND)
        for text in ("0=1, 0.5=.25", "0 = 1 , 0.5 = 1/4", "0s=100%,500ms=25%", "0=1;0,5=0,25", "0=1, 0,5=0,25",
                     "0:00=1x,0:00.5=0.25x,"):
            with self.subTest(text):
                self.assertEqual(self.convert(clock(30), "--ramp", text, *BLEND), expected)

    def test_a_ramp_that_is_flat_gives_the_frames_of_slow_motion(self) -> None:
        source = panning_clip([0, 3, 4, 9, 11]).encode()
        for shutter in ("0", "270"):
            self.assertEqual(self.convert(source, "--ramp", "0=0.25", "--fps", "30", "--shutter", shutter),
                             self.convert(source, "--slow", "4", "--fps", "30", "--shutter", shutter))

    def test_ranges_join_with_ramps_blur_and_loops(self) -> None:
        source = panning_clip([round(20 + 18 * math.sin(n / 4)) for n in range(25)]).encode()
        for options in ("--ramp 0.1=3,0.4=0.3,0.6=0.3,0.7=5 --shutter 360", "--fps 10 --shutter 180 --dedupe",
                        "--ramp 0=1,1=0.4 --start 0.3 --end 0.8", "--fps 30 --loop --shutter 90 --start 0.2"):
            with self.subTest(options):
                whole = self.convert(source, *options.split()).frames
                parts = [self.convert(source, *options.split(), "--range", f"{first}:3").frames
                         for first in range(0, len(whole) + 3, 3)]
                self.assertEqual([frame for part in parts for frame in part], whole)

    def test_the_shutter_is_centred_and_follows_the_speed(self) -> None:
        source = Y4m(["W2", "H2", "F25:1", "Ip", "Cmono", "XCOLORRANGE=FULL"],
                     [bytes([200 * (n == 12)]) * 4 for n in range(25)]).encode()
        for options, frame, exposed in [("--fps 25/4 --shutter 180", 3, 2), ("--fps 25/4 --shutter 360", 3, 4),
                                        ("--ramp 0=6 --shutter 360", 2, 6)]:
            levels = [frame[0] for frame in self.convert(source, *options.split(), *NEAREST).frames]
            self.assertAlmostEqual(levels.pop(frame), 200 / math.sqrt(exposed), delta=1)
            self.assertEqual(set(levels), {0})

    def test_a_loop_goes_on_as_if_the_clip_were_repeated(self) -> None:
        turn = [round(20 + 9 * math.sin(2 * math.pi * n / 10)) for n in range(10)]
        thrice = panning_clip(3 * turn).encode()
        for options in ("--factor 3", "--fps 60 --preset best", "--fps 10 --shutter 360", "--factor 2 --dedupe"):
            with self.subTest(options):
                repeated = self.convert(thrice, *options.split()).frames
                third = len(repeated) // 3
                self.assertEqual(self.convert(panning_clip(turn).encode(), "--loop", *options.split()).frames,
                                 repeated[:third])
                part = self.convert(panning_clip([*turn, *turn, 0, 29, 5]).encode(), "--loop", "--start", "0.39",
                                    "--end", "0.8", *options.split())
                self.assertEqual(part.frames, repeated[third : 2 * third])

    def test_short_and_uneven_loops(self) -> None:
        self.assert_places(self.convert(clock(1), "--loop", "--factor", "2", *BLEND), [0, 0])
        self.assert_places(self.convert(clock(2), "--loop", "--factor", "2", *BLEND), [0, 0.5, 1, 0.5])
        self.assertEqual(len(self.convert(clock(30, "30000:1001"), "--loop", "--fps", "25", *BLEND).frames), 25)
        uneven = self.interpolate("-", "-", "--loop", "--fps", "60", stdin=clock(2))
        self.assertIn("4.80 output frames", uneven.messages)

    def test_a_range_that_looks_like_a_time_gets_a_note(self) -> None:
        result = self.interpolate("-", "-", "--factor", "2", "--range", "00:05", *BLEND, stdin=clock(9))
        self.assertEqual(len(decode_y4m(result.out).frames), 5)
        self.assertIn("--start and --end", result.messages)
        plain = self.interpolate("-", "-", "--factor", "2", "--range", "0:5", stdin=clock(9))
        self.assertNotIn("--start", plain.messages)

    def test_what_cannot_be_done_is_refused_with_its_cause(self) -> None:
        Path("in.y4m").write_bytes(clock(5))
        Path("rateless.y4m").write_bytes(clock(5, "0:0"))
        for line, status, words in [
            ("in.y4m --start 1:75", 2, "h:mm:ss"), ("in.y4m --start -1", 2, "h:mm:ss"),
            ("in.y4m --end 00:00:01:12", 2, "h:mm:ss"), ("in.y4m --start 1,500", 2, "thousands"),
            ("in.y4m --start 2 --end 1", 2, "not after"), ("in.y4m --start 0.01 --end 0.02", 2, "no output frame"),
            ("in.y4m --start 5", 1, "ends before --start"), ("in.y4m --start 999999999 --slow 9999", 1, "ends before"),
            ("in.y4m --ramp 0.5", 2, "0=1,2=0.25"), ("in.y4m --ramp 0=1,1=0", 2, "1/10000"),
            ("in.y4m --ramp 2=1,1=2", 2, "must rise"), ("in.y4m --ramp 0=0,5,1=2", 2, "with a point"),
            ("in.y4m --ramp 0=1=2", 2, "needs a comma"), ("in.y4m --ramp 0=1,2", 2, "the time of the next"),
            ("in.y4m --ramp 0=1 --slow 2", 2, "only one"), ("in.y4m --ramp 0=0.0001 --fps 50", 2, "greatest factor"),
            ("in.y4m --ramp " + ",".join(f"{n}=1" for n in range(1001)), 2, "limit is 1000"),
            ("in.y4m --shutter 361", 2, "0 to 360"), ("in.y4m --slow 101 --audio tape", 2, "1/100"),
            ("in.y4m --slow 2 --audio stretch --range 0:5", 2, "--range"),
            ("rateless.y4m --start 1", 2, "--input-rate"), ("rateless.y4m --ramp 0=2", 2, "--input-rate"),
        ]:
            with self.subTest(line[:60]):
                self.assertIn(words, self.interpolate(*line.split(), "out.y4m", status=status).messages)
        self.assert_files("in.y4m", "rateless.y4m")


class SoftTelecine(MediaTest):
    def test_a_film_dvd_moves_evenly(self) -> None:
        ffmpeg("-f lavfi -i color=s=32x32:r=24000/1001,geq=20+8*N:128:128 -frames:v 24 -c:v mpeg2video -q:v 1 -bf 0 "
               "film.m2v")
        stream, picture = bytearray(Path("film.m2v").read_bytes()), 0
        for header in re.finditer(b"\0\0\1[\xb3\xb5]", bytes(stream)):
            at = header.end()
            if stream[at - 1] == 0xB3:
                stream[at + 3] += 3  # 29.97 frames a second
            elif stream[at] >> 4 == 1:
                stream[at + 1] &= ~8  # progressive_sequence
            elif stream[at] >> 4 == 8:
                stream[at + 3] |= (0x82, 0, 0x02, 0x80)[picture % 4]  # top_field_first, repeat_first_field
                picture += 1
        Path("flagged.m2v").write_bytes(stream)
        for name in ("dvd.vob", "dvd.mkv"):
            ffmpeg(f"-fflags +genpts -i flagged.m2v -c copy {name}")
            levels = [frame[0] for frame in self.frames_from(name, "--fps", "47.952", *BLEND)]
            self.assertEqual(len(levels), 48)
            # FFmpeg guesses the last frame's timestamp.
            self.assertEqual(levels[:45], [20 + 4 * n for n in range(45)])
            result = self.command("enhance", name, "-")
            self.assertEqual(result.out.count(b"FRAME\n"), 24)
            self.assertIn(b" F24000:1001 ", result.out)
