"""`denoise`, and with it all that the three restoring commands share: times, streams, parts and fields."""

import re
from pathlib import Path

from media import CHAPTERS, PICTURE, SOUND, MediaTest, ffmpeg, frames_of, probe, times_of, tone_start
from scenes import HEIGHT, WIDTH, clip_of, field, interlaced, noisy, pan, side_by_side, worst_error
from support import ProgramTest

FAST = ("--preset", "fast")
TRUTH = pan(range(0, 24, 2))
NOISY = noisy(TRUTH, 8)
UNEVEN = "-f lavfi -i testsrc2=64x48:25:d=4,select=lt(n\\,9)+gt(n\\,30)*not(mod(n\\,3)) -fps_mode vfr -g 5"


class Denoise(ProgramTest):
    def test_it_cleans_and_says_what_it_measured(self) -> None:
        result, messages = self.piped("denoise", clip_of(NOISY[:5]))
        self.assertEqual(result.tags, clip_of([]).tags)
        self.assertLess(worst_error(result.frames, TRUTH[:5]), 4)
        levels = re.findall(r"[YUV] (\d+\.\d)", messages)
        self.assertEqual(len(levels), 3, messages)
        self.assertAlmostEqual(float(levels[0]), 8, delta=1.5)
        self.assertIn("5 frames in, 5 out; cpu backend", messages)

    def test_zero_is_not_the_default(self) -> None:
        for option in ("--sigma", "--strength"):
            result, messages = self.piped("denoise", clip_of(NOISY[:2]), option, "0")
            self.assertEqual(result.frames, NOISY[:2])
            self.assertIn(f"{option} 0 removes no noise", messages)

    def test_each_option_counts(self) -> None:
        lines = ["", "--preset fast", "--sigma 3", "--strength 0.5", "--strength 50%", "--strength 0,5"]
        results = [tuple(self.piped("denoise", clip_of(NOISY[:2]), *line.split())[0].frames) for line in lines]
        self.assertEqual([results.index(result) for result in results], [0, 1, 2, 3, 3, 3])

    def test_parts_join_into_the_whole(self) -> None:
        clip = clip_of(noisy(pan(range(0, 48, 2)), 8))
        Path("in.y4m").write_bytes(clip.encode())
        whole = self.frames_by("denoise", "in.y4m", *FAST)
        for line, part in [("--range 0:3", whole[:3]), ("--range 15:4", whole[15:19]), ("--range 21:", whole[21:]),
                           ("--start 0.6 --end 0.7", whole[15:18]), ("--start 0.2 --range 13:2", whole[18:20])]:
            with self.subTest(line):
                self.assertEqual(self.frames_by("denoise", "in.y4m", *FAST, *line.split()), part)
                result, messages = self.piped("denoise", clip, *FAST, *line.split())
                self.assertEqual(result.frames, part)
                self.assertLess(int(re.findall(r"(\d+) frames in", messages)[0]), len(whole))

    def test_compare_puts_the_source_on_the_left(self) -> None:
        clean = self.piped("denoise", clip_of(NOISY), *FAST)[0].frames
        both = self.piped("denoise", clip_of(NOISY), *FAST, "--compare", "--range", "2:8")[0].frames
        self.assertEqual(both, [side_by_side(NOISY[n], clean[n]) for n in range(2, 10)])

    def test_fields_are_cleaned_apart_and_stay_fields(self) -> None:
        frames = interlaced(NOISY, 1)
        result, messages = self.piped("denoise", clip_of(frames, interlace="b"), *FAST)
        self.assertEqual(result.tag("I"), "b")
        self.assertIn("interlaced, and stays so", messages)
        for parity in 0, 1:
            alone = clip_of([field(frame, parity) for frame in frames])
            alone.tags[1] = f"H{HEIGHT // 2}"
            self.assertEqual([field(frame, parity) for frame in result.frames],
                             self.piped("denoise", alone, *FAST)[0].frames)
        self.assertEqual(self.piped("denoise", clip_of(frames), *FAST, "--order", "bottom")[0], result)

    def test_failures_lose_nothing(self) -> None:
        Path("in.y4m").write_bytes(clip_of(NOISY[:4]).encode()[:-9])
        Path("odd.y4m").write_bytes(b"YUV4MPEG2 W2 H6 F25:1 It\nFRAME\n" + bytes(18))
        for line, status, words in [
            ("in.y4m in.y4m -y", 1, "is the input"), ("in.y4m out.y4m --sigma 51", 2, "from 0 to 50"),
            ("in.y4m out.y4m --sigma 5%", 2, "from 0 to 50"), ("in.y4m out.y4m --preset balanced", 2, "fast|best"),
            ("in.y4m out.y4m --sigma 0 --end 0.04 --start 0.01", 1, "no frame"),
            ("odd.y4m out.y4m", 1, "6 rows"),
            ("odd.y4m out.y4m --sigma 0 --start 9", 1, "ends before"), ("in.y4m kept.y4m", 1, "only the 3 frames"),
        ]:
            with self.subTest(line):
                self.assertIn(words, self.command("denoise", *line.split(), status=status).messages)
        self.assert_files("in.y4m", "odd.y4m", "kept.y4m")

    def test_a_folder_of_raw_and_numbered_files(self) -> None:
        for n, frame in enumerate(NOISY[:3]):
            Path(f"{n}.yuv").write_bytes(frame)
        Path("all.yuv").write_bytes(b"".join(NOISY[:3]))
        self.command("denoise", "all.yuv", "%d.yuv", "--output-dir", "out", "--size", f"{WIDTH}x{HEIGHT}", *FAST)
        clean = self.piped("denoise", clip_of(NOISY[:3]), *FAST)[0].frames
        self.assertEqual(Path("out/all.yuv").read_bytes(), b"".join(clean))
        self.assertEqual([Path(f"out/{n}.yuv").read_bytes() for n in (1, 2, 3)], clean)


class Containers(MediaTest):
    def test_streams_and_tags_carry_over(self) -> None:
        Path("chapters.txt").write_text(CHAPTERS)
        Path("text.srt").write_text("1\n00:00:00,500 --> 00:00:00,900\nHello\n")
        ffmpeg(f"{PICTURE} {SOUND} -i text.srt -i chapters.txt -map_metadata 3 -c:a pcm_s16le -pix_fmt yuv420p10 "
               "-color_primaries bt2020 -color_trc smpte2084 -colorspace bt2020nc in.mkv")
        self.command("denoise", "in.mkv", "out.mkv", *FAST, "--encoder", "ffv1", "--start", "0.25")
        report = probe("out.mkv")
        video = report["streams"][0]
        self.assertEqual([stream["codec_type"] for stream in report["streams"]], ["video", "audio", "subtitle"])
        self.assertEqual([video[key] for key in ("pix_fmt", "color_transfer", "color_space", "r_frame_rate")],
                         ["yuv420p10le", "smpte2084", "bt2020nc", "24000/1001"])
        self.assertEqual((len(report["chapters"]), len(times_of("out.mkv"))), (2, 18))
        self.assertAlmostEqual(tone_start("out.mkv"), 0.5 - 6 * 1.001 / 24, delta=0.003)

    def test_uneven_frames_keep_their_times(self) -> None:
        ffmpeg(f"{UNEVEN} in.mkv")
        for line in ("out.mp4", "out.mkv", "out.ts --encoder mpeg2video", "out.avi --encoder ffv1"):
            with self.subTest(line):
                self.command("denoise", "in.mkv", *line.split(), "--sigma", "0")
                for time, true in zip(times_of(line.split()[0]), times_of("in.mkv"), strict=True):
                    self.assertAlmostEqual(time, true, delta=0.001)
        self.assertIn("not evenly spaced", self.command("denoise", "in.mkv", "out.y4m", "--sigma", "0").messages)
        self.assertEqual(frames_of("out.y4m"), frames_of("in.mkv"))

    def test_ranges_count_uneven_frames(self) -> None:
        ffmpeg(f"{UNEVEN} in.mkv")
        ffmpeg("-i in.mkv -c copy in.mp4")
        whole = self.frames_by("denoise", "in.mkv", *FAST)
        for name in ("in.mkv", "in.mp4"):
            self.assertEqual(self.frames_by("denoise", name, *FAST, "--range", "24:3"), whole[24:27])
        self.assertEqual(self.frames_by("denoise", "in.mp4", *FAST, "--start", "3", "--end", "3.3"), whole[23:26])

    def test_interlaced_outputs_say_so(self) -> None:
        ffmpeg(f"{PICTURE},setfield=bff -frames:v 3 -c:v utvideo -field_order bt in.mkv")
        for line in ("out.mp4", "out.ts --encoder mpeg2video", "out.mov --encoder prores_ks", "out.mkv --encoder ffv1"):
            with self.subTest(line):
                self.command("denoise", "in.mkv", *line.split(), *FAST)
                frames = probe(line.split()[0], "-show_frames")["frames"]
                self.assertEqual({(frame["interlaced_frame"], frame["top_field_first"]) for frame in frames}, {(1, 0)})
        self.assertIn("cannot state", self.command("denoise", "in.mkv", "out.gif", *FAST).messages)

    def test_chroma_is_converted_within_its_field(self) -> None:
        rows = b"".join(bytes([60 + 120 * (y % 2)]) * 8 for y in range(18))
        data = b"YUV4MPEG2 W16 H18 F25:1 It C422\nFRAME\n" + bytes([128]) * (16 * 18) + 2 * rows
        self.command("denoise", "-", "out.mp4", "--sigma", "0", "--encoder-options", "crf=1", stdin=data)
        chroma = frames_of("out.mp4")[0][16 * 20 :]
        for y in range(10):
            self.assertAlmostEqual(chroma[8 * y], 60 + 120 * (y % 2), delta=3)
