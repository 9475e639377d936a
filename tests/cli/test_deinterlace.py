"""`deinterlace`: rates, orders, film, and what it says of its input."""

from pathlib import Path

from media import SOUND, MediaTest, ffmpeg, frames_of, probe, times_of, tone_start
from scenes import HEIGHT, NTSC, WIDTH, clip_of, field, interlaced, pan, telecined, worst_error
from support import ProgramTest, Y4m

FAST = ("--preset", "fast")
INSTANTS = pan(range(0, 96, 4))
FILM = pan(range(0, 192, 6))


class Video(ProgramTest):
    def test_a_frame_for_each_field_or_frame(self) -> None:
        for first, tag, name in (0, "t", "top"), (1, "b", "bottom"):
            clip = clip_of(interlaced(INSTANTS, first), interlace=tag)
            result, messages = self.piped("deinterlace", clip)
            self.assertEqual((result.tag("F"), result.tag("I")), ("50:1", "p"))
            self.assertLess(worst_error(result.frames, INSTANTS), 3)
            for n, frame in enumerate(result.frames):
                self.assertEqual(field(frame, (n + first) % 2), field(INSTANTS[n], (n + first) % 2))
            self.assertRegex(messages, f"^Taken for interlaced video in 12 frames; {name} field first.\n12 frames in")
        halved = self.piped("deinterlace", clip, "--rate", "frame")[0]
        self.assertEqual((halved.tag("F"), halved.frames), ("25:1", result.frames[::2]))

    def test_wrong_flags_are_obeyed_with_a_warning_and_can_be_overridden(self) -> None:
        frames = interlaced(INSTANTS, 1)
        right = self.piped("deinterlace", clip_of(frames, interlace="b"), *FAST)[0]
        for tag in "t", "p":
            clip = clip_of(frames, interlace=tag)
            result, messages = self.piped("deinterlace", clip, *FAST)
            self.assertRegex(messages, "warning: .*give --order bottom")
            self.assertEqual(self.piped("deinterlace", clip, *FAST, "--order", "bottom")[0], right)
        self.assertEqual(result, clip_of(frames))

    def test_an_order_that_is_not_stated_is_found(self) -> None:
        Path("in.yuv").write_bytes(b"".join(interlaced(INSTANTS, 1)))
        result = self.command("deinterlace", "in.yuv", "-", "--size", f"{WIDTH}x{HEIGHT}", *FAST)
        self.assertIn("taken as bottom field first", result.messages)
        self.assertEqual(result.out, b"".join(
            self.piped("deinterlace", clip_of(interlaced(INSTANTS, 1), interlace="b"), *FAST)[0].frames))

    def test_frames_of_mixed_y4m_have_their_own_flags(self) -> None:
        marks = [b"I1pp"] * 2 + [b"Ibii"] * 4
        frames = [*FILM[:2], *interlaced(INSTANTS[:8], 1)]
        body = b"".join(b"FRAME %s\n%s" % both for both in zip(marks, frames, strict=True))
        Path("in.y4m").write_bytes(clip_of([], interlace="m").encode() + body)
        made = self.frames_by("deinterlace", "in.y4m", *FAST)
        self.assertEqual(made[:4], [FILM[0], FILM[0], FILM[1], FILM[1]])
        self.assertLess(worst_error(made[4:], INSTANTS[:8]), 3)


class Film(ProgramTest):
    def test_the_frames_come_back_at_their_rate(self) -> None:
        shifted = interlaced([frame for frame in FILM for _ in range(2)][1:-1])
        for clip, rate, words in [
            (clip_of(telecined(FILM), NTSC, "t"), "24000:1001", "telecined film"),
            (clip_of(telecined(FILM), NTSC, "p"), "24000:1001", "telecined film"),
            (clip_of(shifted, "25:1", "t"), "25:1", "shifted fields"),
            (clip_of(FILM, NTSC, "t"), NTSC, "whole pictures"),
        ]:
            with self.subTest(clip.tags):
                result, messages = self.piped("deinterlace", clip, "--film", *FAST)
                self.assertEqual((result.tag("F"), result.tag("I"), result.frames[1:31]), (rate, "p", FILM[1:31]))
                self.assertRegex(messages, f"^Found [^\n]*{words}")

    def test_the_wrong_mode_is_pointed_out(self) -> None:
        self.assertIn("--film recovers", self.piped("deinterlace", clip_of(telecined(FILM), NTSC, "t"), *FAST)[1])
        video = clip_of(interlaced(INSTANTS), NTSC, "t")
        self.assertIn("starts as interlaced video", self.piped("deinterlace", video, "--film", *FAST)[1])
        self.assertIn("--rate", self.command("deinterlace", "a", "b", "--film", "--rate", "field", status=2).messages)

    def test_parts_join_into_the_whole(self) -> None:
        edited = telecined(FILM)[:27] + telecined(pan(range(0, 192, 6), 1))[1:]
        clip = clip_of(edited, NTSC, "t")
        Path("in.y4m").write_bytes(clip.encode())
        for mode in (), ("--film",):
            whole = self.frames_by("deinterlace", "in.y4m", *FAST, *mode)
            for lines in ["--range 0:22", "--range 22:21", "--range 43:"], ["--end 1.51", "--start 1.51"]:
                parts = [self.frames_by("deinterlace", "in.y4m", *FAST, *mode, *line.split()) for line in lines]
                self.assertEqual([frame for part in parts for frame in part], whole, (mode, lines))
            self.assertEqual(self.piped("deinterlace", clip, *FAST, *mode, *lines[1].split())[0].frames, parts[1])

    def test_film_without_a_stated_rate(self) -> None:
        result, messages = self.piped("deinterlace", clip_of(telecined(FILM), "0:0", "t"), "--film", "--range", "4:8")
        self.assertEqual((result.tag("F"), result.frames), ("0:0", FILM[4:12]))
        self.assertNotIn("warning", messages)

    def test_one_frame_of_an_odd_size(self) -> None:
        for mode, count in ((), 2), (("--film",), 1):
            clip = Y4m(["W3", "H3", "F25:1", "It"], [bytes([90]) * 17])
            self.assertEqual(self.piped("deinterlace", clip, *mode)[0].frames, clip.frames * count)


class Containers(MediaTest):
    def test_outputs_are_progressive_even_and_in_sync(self) -> None:
        for frames, mode, truth, rate in [(interlaced(pan(range(0, 240, 4))), (), pan(range(0, 240, 4)), 60),
                                          (telecined(FILM), ("--film",), FILM, 24)]:
            Path("in.y4m").write_bytes(clip_of(frames, NTSC, "t").encode())
            ffmpeg(f"-i in.y4m {SOUND} -c:v ffv1 -c:a pcm_s16le in.mkv")
            self.command("deinterlace", "in.mkv", "out.mov", "-y", *FAST, *mode, "--encoder", "libx264")
            stream = probe("out.mov")["streams"][0]
            self.assertEqual((stream["field_order"], stream["avg_frame_rate"]), ("progressive", f"{rate}000/1001"))
            self.assertLess(worst_error(frames_of("out.mov"), truth), 6)
            self.assertEqual([round(time * rate / 1.001, 2) for time in times_of("out.mov")], list(range(len(truth))))
            self.assertAlmostEqual(tone_start("out.mov"), 0.5, delta=0.003)

    def test_a_hole_stays_and_is_mentioned_where_it_breaks_the_numbers(self) -> None:
        Path("in.y4m").write_bytes(clip_of(interlaced(INSTANTS), interlace="t").encode())
        ffmpeg("-i in.y4m -vf select=not(between(n\\,3\\,5)) -fps_mode vfr -c:v ffv1 in.mkv")
        self.command("deinterlace", "in.mkv", "out.mp4", *FAST)
        self.assertEqual([round(time * 50, 2) for time in times_of("out.mp4")], [*range(6), *range(12, 24)])
        messages = self.command("deinterlace", "in.mkv", "%d.yuv", *FAST, "--range", "0:14").messages
        self.assertIn("8 frames in the time of 14", messages)

    def test_fields_are_not_turned_into_columns(self) -> None:
        Path("in.y4m").write_bytes(clip_of(interlaced(INSTANTS), interlace="t").encode())
        ffmpeg("-i in.y4m -flags +ildct flat.mp4")
        ffmpeg("-i flat.mp4 -c copy -metadata:s:v rotate=90 in.mp4")
        self.assertIn("columns", self.command("deinterlace", "in.mp4", "out.y4m", status=1).messages)
        self.command("deinterlace", "in.mp4", "out.mp4", *FAST)
        self.assertEqual(probe("out.mp4")["streams"][0]["side_data_list"][0]["rotation"], 90)
