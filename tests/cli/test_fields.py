"""`interpolate` behind the deinterlacer and the denoiser. Pans make every true frame known."""

from pathlib import Path

from media import SOUND, MediaTest, ffmpeg, frames_of, probe, tone_start
from scenes import NTSC, clip_of, interlaced, noisy, pan, side_by_side, telecined, worst_error
from support import BLEND, WITHOUT_FFMPEG, ProgramTest, decode_y4m

FAST = ("--preset", "fast")
INSTANTS, FILM = pan(range(0, 96, 4)), pan(range(0, 240, 10))
VIDEO, TELECINE = clip_of(interlaced(INSTANTS), "25:1", "t"), clip_of(telecined(FILM), NTSC, "t")
MPEG2 = "-c:v mpeg2video -q:v 2"
FLAGGED = "-flags +ildct+ilme -top 1"
# The RMS error of a frame that is in its place. A pixel off, it is 7.
SMOOTH = 4


class Chain(ProgramTest):
    def test_factors_and_speeds_go_by_the_pictures(self) -> None:
        for clip, line, rate, count, step in [
            (VIDEO, "--factor 2", "100:1", 48, 2), (VIDEO, "--slow 2", "50:1", 48, 2),
            (VIDEO, "--ramp 0=0.5 --fps 100", "100:1", 96, 1), (TELECINE, "--factor 2", "48000:1001", 48, 5),
            (TELECINE, "--slow 2 --fps 59.94", "60000:1001", 120, 2),
            (clip_of(FILM, "25:1", "t"), "--factor 2", "50:1", 48, 5),
        ]:
            with self.subTest(line, rate=rate):
                result = self.piped("interpolate", clip, *FAST, *line.split())[0]
                self.assertEqual((result.tag("F"), result.tag("I"), len(result.frames)), (rate, "p", count))
                self.assertLess(worst_error(result.frames[:40], pan(range(0, 40 * step, step))), SMOOTH)

    def test_mixed_film_and_video_move_evenly(self) -> None:
        frames = telecined(pan(range(0, 320, 10))) + interlaced(pan(range(320, 480, 4)))
        result, messages = self.piped("interpolate", clip_of(frames, NTSC, "t"), "--fps", "59.94", *FAST)
        self.assertRegex(messages, r"mixed content: interlaced video in \d+ frames, telecined film")
        truth = pan(range(0, 480, 4))
        self.assertLess(worst_error(result.frames[:76] + result.frames[84:], truth[:76] + truth[84:]), SMOOTH)

    def test_fields_that_are_not_flagged(self) -> None:
        unflagged = clip_of(TELECINE.frames, NTSC)
        self.assertEqual(self.piped("interpolate", unflagged, "--deinterlace", *FAST)[0], clip_of(FILM, "24000:1001"))
        self.assertEqual(self.piped("interpolate", unflagged, "--factor", "1", *FAST)[0], unflagged)

    def test_denoise_equals_the_commands_in_a_row(self) -> None:
        clip = clip_of(noisy(TELECINE.frames[:20], 3), NTSC, "t")
        result, messages = self.piped("interpolate", clip, "--denoise", "--factor", "2", *FAST)
        self.assertIn("Measured noise", messages)
        for name, *options in ("deinterlace", "--film"), ("denoise",), ("interpolate", "--factor", "2"):
            clip = self.piped(name, clip, *options, *FAST)[0]
        self.assertEqual(result, clip)

    def test_ranges_join_into_the_whole(self) -> None:
        frames = telecined(pan(range(0, 480, 10)))[:58] + interlaced(pan(range(0, 160, 4), 1))
        clip = clip_of(noisy(frames, 2), NTSC, "t")
        Path("in.y4m").write_bytes(clip.encode())
        options = ("--fps", "40", "--denoise", *FAST)
        whole = self.frames_by("interpolate", "in.y4m", *options)
        self.assertEqual(self.frames_by("interpolate", "in.y4m", *options, "--range", "73:9"), whole[73:82])
        self.assertEqual(self.piped("interpolate", clip, *options, "--start", "2.4")[0].frames, whole[96:])

    def test_cuts_at_a_later_field_are_written_and_read(self) -> None:
        clip = clip_of(interlaced(INSTANTS[:9] + pan(range(0, 28, 4), 1) + pan(range(0, 32, 4), 2)), "25:1", "t")
        found = self.piped("interpolate", clip, "--factor", "2", "--write-cuts", "cuts.txt", *FAST)[0]
        self.assertEqual(Path("cuts.txt").read_text().splitlines()[1:], ["0:00:00.180", "8  # 0:00:00.320"])
        listed = self.piped("interpolate", clip, "--factor", "2", "--cuts", "cuts.txt", *BLEND)[0]
        for result in found, listed:
            self.assertEqual([n for n in range(1, 47) if result.frames[n] == result.frames[n - 1]], [17, 31])

    def test_dedupe_sees_the_drawings_of_telecined_animation(self) -> None:
        on_twos = clip_of(telecined([frame for frame in pan(range(0, 160, 8)) for _ in range(2)]), NTSC, "t")
        result = self.piped("interpolate", on_twos, "--dedupe", *FAST)[0]
        self.assertLess(worst_error(result.frames[:36], pan(range(0, 144, 4))), SMOOTH)

    def test_a_loop_leads_from_the_last_picture_into_the_first(self) -> None:
        for clip in VIDEO, TELECINE:
            pictures = self.piped("interpolate", clip, "--factor", "1", *FAST)[0]
            for part in (), ("--start", "0.12", "--end", "0.4"):
                looped = [self.piped("interpolate", each, "--factor", "2", "--loop", *FAST, *BLEND, *part)[0]
                          for each in (clip, pictures)]
                self.assertEqual(looped[0], looped[1])

    def test_compare_shows_the_woven_frames(self) -> None:
        both = self.piped("interpolate", VIDEO, "--fps", "50", "--compare", *FAST)[0].frames
        made = self.piped("interpolate", VIDEO, "--fps", "50", *FAST)[0].frames
        self.assertEqual(both, [side_by_side(VIDEO.frames[n // 2], frame) for n, frame in enumerate(made)])

    def test_cuda_equals_cpu(self) -> None:
        clip = clip_of(noisy(VIDEO.frames[:3], 3), "25:1", "t")
        for name, *options in [("interpolate", "--fps", "60", "--denoise", "--loop", *FAST),
                               ("enhance", "--sharpen", "1")]:
            result = self.run_program(name, "-", "-", "--backend", "cuda", *options, stdin=clip.encode(),
                                      program=WITHOUT_FFMPEG)
            self.assertIn("Emulated GPU", result.messages)
            self.assertEqual(decode_y4m(result.out), self.piped(name, clip, *options)[0])


class Recordings(MediaTest):
    def assert_smooth(self, name: str, fps: str, step: int, words: str) -> None:
        """Its second of picture becomes 60 frames. The last few have no later one to go to."""
        messages = self.interpolate(name, "out.mkv", "-y", "--fps", fps, "--encoder", "ffv1").messages
        self.assertRegex(messages, f"starts as {words}(?s:.*)Found {words}")
        frames = frames_of("out.mkv")
        self.assertEqual((len(frames), probe("out.mkv")["streams"][0]["field_order"]), (60, "progressive"))
        self.assertLess(worst_error(frames[:58], pan(range(0, 58 * step, step))), SMOOTH)
        self.assertAlmostEqual(tone_start("out.mkv"), tone_start(name), delta=0.003)

    def test_an_interlaced_transport_stream(self) -> None:
        Path("in.y4m").write_bytes(clip_of(pan(range(0, 300, 6)), "50:1").encode())
        for codec in MPEG2, "-crf 8":
            ffmpeg(f"-i in.y4m {SOUND} -vf interlace=lowpass=0 {codec} {FLAGGED} -ar 48000 in.ts")
            self.assert_smooth("in.ts", "60", 5, "interlaced video")
        piped = self.interpolate("-", "piped.mkv", "--fps", "60", "--encoder", "ffv1", stdin=Path("in.ts").read_bytes())
        self.assertEqual(frames_of("piped.mkv"), frames_of("out.mkv"), piped.messages)
        self.assertEqual(tone_start("piped.mkv"), tone_start("out.mkv"))

    def test_a_telecined_dvd_whether_flagged_or_not(self) -> None:
        Path("in.y4m").write_bytes(clip_of(FILM, "24000:1001").encode())
        for flags in FLAGGED, "":
            ffmpeg(f"-i in.y4m {SOUND} -vf telecine {MPEG2} {flags} -c:a ac3 -ar 48000 in.vob")
            self.assert_smooth("in.vob", "59.94", 4, "telecined film")

    def test_a_recording_that_turns_interlaced(self) -> None:
        Path("a.y4m").write_bytes(clip_of(pan(range(0, 560, 8))).encode())
        Path("b.y4m").write_bytes(clip_of(interlaced(pan(range(560, 640, 4))), interlace="t").encode())
        Path("in.m2v").write_bytes(b"".join(ffmpeg(f"-i {name}.y4m {MPEG2} {flags} -f mpeg2video -")
                                            for name, flags in (("a", ""), ("b", FLAGGED))))
        ffmpeg("-fflags +genpts -i in.m2v -c copy in.ts")
        frames = self.frames_from("in.ts", "--factor", "2", *FAST)
        self.assertLess(worst_error(frames, pan(range(0, 640, 4))), SMOOTH)
        self.assertIn("turns interlaced at frame", self.command("enhance", "in.ts", "out.y4m").messages)

    def test_progressive_broadcasts_are_left_as_they_are(self) -> None:
        padded = [frame for n, frame in enumerate(FILM) for _ in range(1 + (n % 4 == 0))]
        Path("in.y4m").write_bytes(clip_of(padded, NTSC).encode())
        ffmpeg("-i in.y4m -crf 8 in.ts")
        result = self.interpolate("in.ts", "-", "--factor", "2", *FAST)
        self.assertRegex(result.messages, "^30 frames in, 60 out[^\n]*\n$")
        self.assertEqual(result.out, self.interpolate("in.ts", "-", "--factor", "2", *FAST, "--allow-interlaced").out)
