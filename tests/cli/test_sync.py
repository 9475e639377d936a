"""One clock for all streams, across joins, dropouts, wraps and edit lists."""

import array
import itertools
import struct
from pathlib import Path

from media import CHAPTERS, MediaTest, ffmpeg, frames_of, probe
from support import BLEND

SAME = ("--fps", "25", *BLEND)
CODECS = "-c:v libx264 -preset veryfast -c:a aac"


def flashes(seconds: float, sound: float | None = None) -> str:
    """Inputs with a flash and a beep together, 0.4 s into every second."""
    return (f"-f lavfi -i color=black:32x32:25:d={seconds},geq=lum=16+200*between(mod(N\\,25)\\,10\\,14):cb=128 "
            f"-f lavfi -i aevalsrc=between(mod(t\\,1)\\,0.4\\,0.6)*sin(3000*t):s=48000:d={sound or seconds}")


def onsets(is_on: list[bool]) -> list[float]:
    """For hundredths of a second."""
    return [n / 100 for n, (before, now) in enumerate(itertools.pairwise([False, *is_on])) if now and not before]


def marks(path: str) -> tuple[list[float], list[float]]:
    """When a player that goes by the timestamps shows each flash, and plays each beep."""
    ffmpeg(f"-copyts -i {path} -an -vf fps=100:start_time=0,scale=1:1 -pix_fmt gray -f rawvideo light "
           "-vn -af aresample=4000:async=1:min_hard_comp=0.01:first_pts=0 -ac 1 -f s16le tone")
    samples = array.array("h", Path("tone").read_bytes())
    return (onsets([level > 128 for level in Path("light").read_bytes()]),
            onsets([max(samples[at : at + 40]) > 8000 for at in range(0, len(samples), 40)]))


class SyncTest(MediaTest):
    def check(self, source: str, flash_count: int, beep_count: int, target: str = "out.mkv",
              lead: float = 0) -> list[float]:
        """The last beep comes `lead` seconds before the last flash."""
        self.messages = self.interpolate(source, target, "-y", *SAME).messages
        light, tone = marks(target)
        self.assertEqual((len(light), len(tone)), (flash_count, beep_count), (light, tone))
        self.assertAlmostEqual(light[-1] - tone[-1], lead, delta=0.035)
        fewer, more = sorted((light, tone), key=len)
        for time in fewer:
            self.assertLess(min(abs(time - other) for other in more), 0.035, (light, tone))
        return light


class Joins(SyncTest):
    def join(self, *pieces: str, kind: str = "mpegts") -> None:
        made = {piece: ffmpeg(f"{piece} -f {kind} -") for piece in set(pieces)}
        Path("in").write_bytes(b"".join(made[piece] for piece in pieces))

    def test_sound_shorter_than_each_picture(self) -> None:
        self.join(*[f"{flashes(3, 1.7)} {CODECS}"] * 4)
        for target in ("out.mkv", "out.mp4", "out.webm"):
            with self.subTest(target):
                light = self.check("in", 12, 8, target, lead=1)
                self.assertAlmostEqual(light[-1] - light[0], 11, delta=0.011)
        self.assertEqual(self.messages.count("jumps by -3.0 s"), 1)

    def test_sound_longer_than_each_picture(self) -> None:
        self.join(*[f"{flashes(2, 3)} {CODECS}"] * 3)
        self.check("in", 6, 9, lead=-1)

    def test_many_joins_add_no_sound(self) -> None:
        self.join(*[f"{flashes(1)} {CODECS}"] * 20)
        self.check("in", 20, 20)
        self.assertAlmostEqual(len(ffmpeg("-i out.mkv -vn -ar 1000 -f u8 -")), 20000, delta=80)

    def test_pieces_with_clocks_of_their_own(self) -> None:
        self.join(*[f"{flashes(2)} {CODECS} -output_ts_offset {start}" for start in (500, 9000, 3, 90000)])
        self.assertLess(self.check("in", 8, 8)[-1], 8)

    def test_a_piece_without_sound(self) -> None:
        whole, mute = f"{flashes(2)} {CODECS}", f"{flashes(6)} {CODECS} -an"
        self.join(whole, mute, whole)
        self.check("in", 10, 4)
        self.join(whole, mute, f"{flashes(3)} -vf select=gte(t\\,1) -fps_mode vfr {CODECS}")
        self.check("in", 10, 5)
        self.join(mute, whole)
        self.check("in", 8, 2)

    def test_pieces_with_other_sound_and_other_stream_numbers(self) -> None:
        self.join(f"{flashes(2)} {CODECS}", f"{flashes(2)} {CODECS} -ar 44100 -ac 2 -mpegts_start_pid 400")
        self.check("in", 4, 4)
        self.assertIn("its sample rate or its channels change", self.messages)

    def test_program_streams(self) -> None:
        self.join(*[f"{flashes(3, 2)} -c:v mpeg2video -bf 2 -c:a ac3"] * 3, kind="vob")
        self.check("in", 9, 6, lead=1)

    def test_the_clock_wraps(self) -> None:
        ffmpeg(f"{flashes(4)} {CODECS} -output_ts_offset {2**33 / 90000 - 3.4} in.ts")
        self.assertLess(self.check("in.ts", 4, 4)[-1], 4)


class Reordering(MediaTest):
    def test_slow_reordered_frames_are_no_jumps(self) -> None:
        """At this rate FFmpeg gives up probing before it can tell the order of decoding."""
        for source in ("in.mkv", "in.ts", "in.mp4"):
            ffmpeg(f"-f lavfi -i testsrc2=64x48:1:d=30 -f lavfi -i sine=d=30 -c:v libx264 {source}")
            self.assertEqual(self.frames_from(source, "--factor", "1", *BLEND), frames_of(source))


class Holes(SyncTest):
    GAP = "not(between(t\\,2\\,13.99))"

    def test_sound_drops_out(self) -> None:
        ffmpeg(f"{flashes(16)} -af aselect={self.GAP} {CODECS} in.ts")
        for target in ("out.mkv", "out.mp4", "out.webm"):
            with self.subTest(target):
                self.check("in.ts", 16, 4, target)

    def test_avi_gets_silence_for_its_holes(self) -> None:
        for source, kept, beeps in (("in.ts", "not(between(t\\,1\\,2.99))", 2), ("in.mkv", "gte(t\\,3)", 1)):
            ffmpeg(f"{flashes(4)} -af aselect={kept} -c:v libx264 -c:a mp2 {source}")
            self.interpolate(source, "out.avi", "-y", "--encoder", "mpeg4", *SAME)
            light, tone = marks("out.avi")
            self.assertEqual(len(tone), beeps)
            self.assertAlmostEqual(light[-1], tone[-1], delta=0.045)

    def test_picture_drops_out(self) -> None:
        for source in ("in.ts", "in.mkv"):
            ffmpeg(f"{flashes(16)} -vf select={self.GAP} -fps_mode vfr {CODECS} {source}")
            self.assertGreater(self.check(source, 4, 16)[-1], 15)

    def test_both_drop_out(self) -> None:
        for source, end in (("in.ts", 3.4), ("in.mkv", 15.4)):
            ffmpeg(f"{flashes(16)} -vf select={self.GAP} -af aselect={self.GAP} -fps_mode vfr {CODECS} {source}")
            self.assertAlmostEqual(self.check(source, 4, 4)[-1], end, delta=0.1)

    def test_a_leap_of_days(self) -> None:
        leap = "setpts=PTS+gte(T\\,2)*200000/TB"
        for source in ("in.mkv", "in.nut", "in.flv"):
            with self.subTest(source):
                ffmpeg(f"{flashes(4)} -vf {leap} -af a{leap} -fps_mode vfr -c:v libx264 -c:a mp3 {source}")
                self.assertAlmostEqual(self.check(source, 4, 4)[-1], 3.4, delta=0.1)

    def test_one_wrong_timestamp(self) -> None:
        for stream_id, bit in ((0xE0, 19), (0xE0, 30), (0xC0, 30), (0xC0, 17)):
            with self.subTest(stream_id=stream_id, bit=bit):
                data = bytearray(ffmpeg(f"{flashes(4)} {CODECS} -bf 0 -f mpegts -"))
                at = data.index(bytes([0, 0, 1, stream_id]), len(data) // 3) + 9
                stamp = int.from_bytes(data[at : at + 5], "big") ^ 1 << bit + (3 if bit >= 30 else 2)
                data[at : at + 5] = stamp.to_bytes(5, "big")
                Path("in.ts").write_bytes(data)
                self.interpolate("in.ts", "out.mkv", "-y", *SAME)
                light, tone = marks("out.mkv")
                self.assertAlmostEqual(light[-1], 3.4, delta=0.05)
                self.assertAlmostEqual(tone[-1], light[-1], delta=0.035)

    def test_sound_that_starts_late(self) -> None:
        late = f"{flashes(33)} -af aselect=gte(t\\,31) -ar 44100"
        for source, codecs in (("in.ts", CODECS), ("in.flv", CODECS), ("in.mpg", "-c:v mpeg1video")):
            with self.subTest(source):
                ffmpeg(f"{late} {codecs} {source}")
                self.check(source, 33, 2)
        piped = self.interpolate("-", "piped.mkv", *SAME, stdin=Path("in.ts").read_bytes())
        self.assertRegex(piped.messages, "warning: stream 1 .* starts too late")


class EditLists(SyncTest):
    def test_what_is_cut_off_stays_so(self) -> None:
        """The list hides the first beep, and starts 0.1 s after it."""
        ffmpeg(f"{flashes(4)} {CODECS} whole.mp4")
        ffmpeg("-ss 0.7 -i whole.mp4 -c copy cut.mp4")
        for target in ("out.mp4", "out.mkv", "out.webm"):
            with self.subTest(target):
                self.assertAlmostEqual(self.check("cut.mp4", 3, 3, target)[0], 0.69, delta=0.035)

    def test_the_end_is_cut_off_too(self) -> None:
        ffmpeg(f"{flashes(4)} {CODECS} whole.mp4")
        data = bytearray(Path("whole.mp4").read_bytes())
        scale = struct.unpack_from(">I", data, data.index(b"mvhd") + 16)[0]
        for at in (data.index(b"elst"), data.rindex(b"elst")):
            struct.pack_into(">I", data, at + 12, 2 * scale)
        Path("cut.mp4").write_bytes(data)
        self.check("cut.mp4", 2, 2)

    def test_chapters_stay_with_their_pictures(self) -> None:
        Path("chapters.txt").write_text(CHAPTERS)
        ffmpeg(f"{flashes(3)} {CODECS} whole.mp4")
        for start in (0, 1):
            ffmpeg(f"-ss {start} -i whole.mp4 -i chapters.txt -map_chapters 1 -c copy in.mp4")
            for target in ("out.mkv", "out.mp4"):
                flash = self.check("in.mp4", 3 - start, 3 - start, target)[0]
                self.assertAlmostEqual(float(probe(target)["chapters"][1]["start_time"]), flash, delta=0.011)
