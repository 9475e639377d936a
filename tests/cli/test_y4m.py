"""Y4M as other programs write it, sound or not."""

import random
from pathlib import Path

from support import BLEND, WITHOUT_FFMPEG, ProgramTest, Y4m, decode_y4m, depth_of, doubled, noise, noise_clip

TWICE = ("--factor", "2", *BLEND)


class Headers(ProgramTest):
    def test_every_colour_tag_is_read_and_written_back(self) -> None:
        deep = [f"{layout}p{depth}" for layout in (420, 422, 444) for depth in (9, 10, 12, 14, 16)]
        plain = ["420", "420jpeg", "420mpeg2", "420paldv", "411", "422", "444", "mono", "mono10", "mono16"]
        for colour in plain + deep:
            with self.subTest(colour):
                clip = noise_clip(3, 9, 5, colour)
                result = self.convert(clip.encode(), *TWICE)
                self.assertEqual(result.tag("C"), colour)
                self.assertEqual(result.frames, doubled(clip.frames, depth_of(colour)))

    def test_no_colour_tag_means_420(self) -> None:
        clip = Y4m(["W10", "H6", "F25:1"], noise_clip().frames)
        result = self.convert(clip.encode(), *TWICE)
        self.assertIsNone(result.tag("C"))
        self.assertEqual(result.frames, doubled(clip.frames))

    def test_tags_in_any_order_carry_over(self) -> None:
        long_tag = "XNOTE=" + "x" * 5000
        tags = ["XLENGTH=3", "C420mpeg2", long_tag, "A128:117", "H6", "XCOLORRANGE=FULL", "I?", "F30000:1001", "W10"]
        clip = Y4m(tags, noise_clip().frames)
        result = self.convert(clip.encode(b"FRAME Ip XFOO=1\n", b"\r\n"), *TWICE)
        self.assertCountEqual(result.tags, {*tags, "F60000:1001"} - {"XLENGTH=3", "F30000:1001"})
        self.assertEqual(result.frames, doubled(clip.frames))

    def test_unknown_aspect_stays_unknown(self) -> None:
        clip = Y4m(["W10", "H6", "F25:1", "A0:0"], noise_clip().frames)
        self.assertEqual(self.convert(clip.encode(), *TWICE).tag("A"), "0:0")

    def test_without_a_rate_only_fps_needs_one(self) -> None:
        for rate in ([], ["F0:0"]):
            clip = Y4m(["W10", "H6", *rate], noise_clip().frames)
            self.assertEqual(self.convert(clip.encode(), *TWICE).frames, doubled(clip.frames))
            self.assertIn("--input-rate", self.interpolate("in.y4m", "out.y4m", "--fps", "50", status=2).messages)
            self.assert_files("in.y4m")
            result = self.convert(clip.encode(), "--fps", "20", "--input-rate", "10", *BLEND)
            self.assertEqual((result.tag("F"), result.frames), ("20:1", doubled(clip.frames)))

    def test_interlaced_video_is_taken_as_whole_frames_if_allowed(self) -> None:
        frames = noise_clip().frames
        for tag in ("It", "Ib", "Im"):
            data = Y4m(["W10", "H6", "F25:1", tag], frames).encode()
            self.assertEqual(self.convert(data, *TWICE, "--allow-interlaced").frames, doubled(frames))
            refusal = self.run_program("evaluate", "-", "--backend", "cpu", stdin=data, status=1).messages
            self.assertRegex(refusal, "(?s)Deinterlace.*--allow-interlaced")

    def test_huge_sizes_are_refused_by_the_limit(self) -> None:
        for size in ("W16385 H2", "W2 H16385", "W4294967298 H2", "W2000000000 H2000000000", "W0 H2"):
            data = f"YUV4MPEG2 {size} F25:1\nFRAME\n".encode()
            self.assertIn("16384", self.interpolate("-", "out.y4m", *TWICE, stdin=data, status=1).messages)
        Path("in.yuv").write_bytes(b"0")
        self.assertIn("16384", self.interpolate("in.yuv", "-", "--size", "20000x2", *TWICE, status=1).messages)
        self.assertIn("16384", self.interpolate("-", "-", *TWICE, stdin=b"P5 20000 2 255\n", status=1).messages)

    def test_bad_headers_name_their_fault(self) -> None:
        for header, words in [(b"", "empty"), (b"YUV4MPEG2 W2 H2", "cut off"), (b"YUV4MPEG2 W2\n", "height"),
                              (b"YUV4MPEG2 W2 H2 C444alpha\n", "C444alpha"), (b"YUV4MPEG2 W-2 H2\n", "W-2"),
                              (b"YUV4MPEG2 W2 H2 F25\n", "F25")]:
            self.assertIn(words, self.interpolate("-", "out.y4m", *TWICE, stdin=header, status=1).messages)
        self.assert_files()

    def test_no_frames_give_no_frames(self) -> None:
        self.assertEqual(self.convert(noise_clip(0).encode(), *TWICE).frames, [])


class Damage(ProgramTest):
    def check_frames_before_are_kept(self, data: bytes, frames: list[bytes]) -> None:
        Path("in.y4m").write_bytes(data)
        for source in ("in.y4m", "-"):
            result = self.interpolate(source, "out.y4m", "-y", *TWICE, stdin=data, status=1)
            self.assertIn(f"frame {len(frames)} ", result.messages)
            self.assertEqual(decode_y4m(Path("out.y4m").read_bytes()).frames, doubled(frames))

    def test_cut_off_file(self) -> None:
        clip = noise_clip(5)
        for missing in (1, len(clip.frames[0]), len(clip.frames[0]) + 3):
            self.check_frames_before_are_kept(clip.encode()[:-missing], clip.frames[:4])

    def test_bad_marker(self) -> None:
        clip = noise_clip(3)
        for marker in (b"FRAMX\n", b"FRAMES\n", b"\n"):
            self.check_frames_before_are_kept(clip.encode() + marker + clip.frames[0], clip.frames)

    def test_damage_beyond_a_range_does_not_matter(self) -> None:
        clip = noise_clip(14)
        self.assertEqual(self.convert(clip.encode()[:-1], *TWICE, "--range", "0:2").frames, doubled(clip.frames)[:2])

    def test_short_chroma_rows_are_named(self) -> None:
        for count in (1, 3):
            frames = [noise(9 * 4, 10, seed) + bytes(2 * 2 * 9) for seed in range(count)]
            data = Y4m(["W9", "H4", "F25:1", "C420p10"], frames).encode()
            self.assertIn("FFmpeg 5.1", self.interpolate("-", "out.y4m", *TWICE, stdin=data, status=1).messages)
            self.assert_files()


class LargeFrames(ProgramTest):
    """Several threads read each of these from a file. The rows are no multiple of any alignment."""

    clip = Y4m(["W1499", "H901", "F25:1", "C420jpeg"], [random.Random(seed).randbytes(1499 * 901 + 2 * 750 * 451)
                                                        for seed in range(3)])

    def test_they_come_whole_from_a_file_and_a_pipe(self) -> None:
        Path("in.y4m").write_bytes(self.clip.encode(b"FRAME Xa\n"))
        self.assertTrue(self.frames_by("enhance", "in.y4m") == self.clip.frames)
        self.assertTrue(self.piped("enhance", self.clip)[0].frames == self.clip.frames)

    def test_one_that_is_cut_off_is_named(self) -> None:
        Path("in.y4m").write_bytes(self.clip.encode()[:-1])
        result = self.command("enhance", "in.y4m", "-", status=1)
        self.assertIn("cut off in frame 2", result.messages)
        self.assertTrue(decode_y4m(result.out).frames == self.clip.frames[:2])


class Nowhere(ProgramTest):
    def test_frames_for_dev_null_are_made_all_the_same(self) -> None:
        Path("in.y4m").write_bytes(noise_clip(9).encode())
        for backend in ("cpu", "cuda"):
            result = self.run_program("interpolate", "in.y4m", "/dev/null", *TWICE, "--backend", backend,
                                      program=WITHOUT_FFMPEG)
            self.assertIn("9 frames in, 18 out", result.messages)

    def test_other_devices_are_written(self) -> None:
        Path("in.y4m").write_bytes(noise_clip().encode())
        self.assertIn("No space left", self.interpolate("in.y4m", "/dev/full", *TWICE, status=1).messages)
