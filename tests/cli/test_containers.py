"""Containers and compressed images, made and checked with ffmpeg and ffprobe."""

import os
import re
import resource
import shutil
import subprocess
import unittest
from pathlib import Path

from media import CHAPTERS, PICTURE, SOUND, TWICE, MediaTest, ffmpeg, frames_of, probe, tone_start
from support import BLEND, PROGRAM, ROOT, decode_y4m, doubled, noise, panning_clip

SUBTITLES = "1\n00:00:00,200 --> 00:00:00,700\nHello\n"


class Containers(MediaTest):
    def write_rotated(self, degrees: int, source: str) -> None:
        is_new = b"-display_rotation" in ffmpeg("-h full")
        before, after = (f"-display_rotation {degrees}", "") if is_new else ("", f"-metadata:s:v rotate={degrees}")
        ffmpeg(f"{before} -i {source} -c copy {after} turned.mp4")

    def test_phone_video(self) -> None:
        display = "G(13250,34500)B(7500,3000)R(34000,16000)WP(15635,16450)L(10000000,50)"
        ffmpeg(f"{PICTURE} {SOUND} -vf select=not(eq(mod(n\\,5)\\,2)),scale=128:96,setsar=4/3,setparams=range=tv:"
               "color_primaries=bt2020:color_trc=smpte2084:colorspace=bt2020nc -fps_mode vfr -pix_fmt yuv420p10le "
               f"-c:v libx265 -x265-params log-level=none:master-display={display}:max-cll=1000,400 in.mp4")
        self.write_rotated(90, "in.mp4")
        self.interpolate("turned.mp4", "out.mp4", "--fps", "60", *BLEND)
        before, after = probe("turned.mp4", "-show_frames"), probe("out.mp4", "-show_frames")
        video = after["streams"][0]
        for key in ("pix_fmt", "color_range", "color_space", "color_transfer", "color_primaries", "width",
                    "sample_aspect_ratio"):
            self.assertEqual(video[key], before["streams"][0][key])
        self.assertEqual([video[key] for key in ("codec_tag_string", "avg_frame_rate", "nb_frames")],
                         ["hvc1", "60/1", "61"])
        self.assertIn(before["streams"][0]["side_data_list"][0], video["side_data_list"])
        old, new = (next(f["side_data_list"] for f in report["frames"] if f["media_type"] == "video")
                    for report in (before, after))
        for kind in ("Mastering display metadata", "Content light level metadata"):
            self.assertIn(next(data for data in old if data["side_data_type"] == kind), new)
        self.assertEqual(ffmpeg("-i out.mp4 -vn -c copy -f adts -"), ffmpeg("-i in.mp4 -vn -c copy -f adts -"))
        self.assertAlmostEqual(tone_start("out.mp4"), 0.5, delta=0.005)

    def test_hdr10_plus_follows_its_frames(self) -> None:
        def message(nits: int) -> bytes:
            """One window without percentiles or a curve, for a display of this brightness."""
            fields = f"{1:08b}{1:02b}{nits:027b}0" + f"{0x15555:017b}" * 4 + f"{0:04b}{0x155:010b}000"
            payload = bytes.fromhex("b5003c000104") + int(fields.ljust(128, "0"), 2).to_bytes(16, "big")
            return b"\0\0\1\x4e\1\4" + bytes([len(payload)]) + payload + b"\x80"

        coded = ffmpeg(f"{PICTURE} -frames:v 5 -s 128x96 -pix_fmt yuv420p10le -c:v libx265 "
                       "-x265-params log-level=none:bframes=0 -f hevc -")
        levels = iter(range(400, 405))
        Path("in.hevc").write_bytes(re.sub(b"\0\0\1[\0-\x3f]", lambda slice_: message(next(levels)) + slice_[0], coded))
        ffmpeg("-i in.hevc -c copy in.mp4")
        for factor, name, *options in (2, "interpolate", *TWICE), (1, "enhance"):
            self.command(name, "in.mp4", "out.mkv", "-y", *options)
            frames = probe("out.mkv", "-show_frames")["frames"]
            found = [data[key] for frame in frames for data in frame["side_data_list"]
                     for key in data if key == "targeted_system_display_maximum_luminance"]
            self.assertEqual(found, [f"{400 + n // factor}/1" for n in range(5 * factor)])

    def test_frames_are_turned_where_the_output_has_no_rotation(self) -> None:
        ffmpeg(f"{PICTURE} -frames:v 2 in.mp4")
        for degrees in (90, 180, 270):
            self.write_rotated(degrees, "in.mp4")
            self.assertEqual(self.frames_from("turned.mp4", "--factor", "1"), frames_of("turned.mp4"))

    def test_variable_rate_comes_out_even(self) -> None:
        levels = range(20, 220, 10)
        Path("in.yuv").write_bytes(b"".join(bytes([level]) * 256 for level in levels))
        ffmpeg("-f rawvideo -s 16x16 -pix_fmt gray -r 25 -i in.yuv -vf select=not(between(n\\,4\\,7)+eq(n\\,11)) "
               "-fps_mode vfr -c:v ffv1 in.mkv")
        self.assertEqual([frame[0] for frame in self.frames_from("in.mkv", "--fps", "25", *BLEND)], list(levels))

    def test_subtitles_chapters_and_cover_art(self) -> None:
        Path("text.srt").write_text(SUBTITLES)
        Path("chapters.txt").write_text(CHAPTERS)
        ffmpeg(f"{PICTURE} -frames:v 1 cover.png")
        ffmpeg(f"{PICTURE} {SOUND} -i text.srt -i chapters.txt -map 0 -map 1 -map 2 -map_metadata 3 -c:a flac "
               "-metadata:s:a language=fin -attach cover.png -metadata:s:t mimetype=image/png in.mkv")
        for source, target in (("in.mkv", "out.mp4"), ("out.mp4", "out.mkv")):
            self.interpolate(source, target, *TWICE)
            report = probe(target)
            self.assertEqual([(c["tags"]["title"], float(c["start_time"])) for c in report["chapters"]],
                             [("One", 0), ("Two", 0.4)])
            self.assertEqual(report["format"]["tags"]["title"], "Trip")
            self.assertEqual(report["streams"][1]["tags"]["language"], "fin")
            self.assertEqual(sum(stream["disposition"]["attached_pic"] for stream in report["streams"]), 1)
            self.assertRegex(ffmpeg(f"-i {target} -f srt -").decode(), "00,200 --> 00:00:00,700\n.*Hello")

    def test_sound_stays_in_sync(self) -> None:
        for making, source, target in [
            (f"{PICTURE} {SOUND} -c:v libx264 -c:a aac -output_ts_offset 70", "in.ts", "from-ts.mp4"),
            (f"-itsoffset 0.25 {PICTURE} {SOUND} -c:a pcm_s16le", "late-video.mkv", "late-video.mp4"),
            (f"{PICTURE} -itsoffset 0.25 {SOUND} -c:a pcm_s16le", "late-sound.mkv", "late-sound.webm"),
        ]:
            with self.subTest(source):
                ffmpeg(f"{making} {source}")
                self.interpolate(source, target, *TWICE)
                self.assertAlmostEqual(tone_start(target), tone_start(source), delta=0.01)
                self.assertEqual(len(frames_of(target)), 2 * len(frames_of(source)))

    def test_joined_recordings_play_one_after_the_other(self) -> None:
        Path("in.ts").write_bytes(2 * ffmpeg(f"{PICTURE} {SOUND} -c:v libx264 -f mpegts -"))
        self.interpolate("in.ts", "out.mp4", *TWICE)
        self.assertEqual(len(frames_of("out.mp4")), 96)

    def test_slow_motion_says_that_the_sound_is_gone(self) -> None:
        ffmpeg(f"{PICTURE} {SOUND} in.mov")
        self.assertIn("Sound", self.interpolate("in.mov", "out.mov", "--slow", "2", *BLEND).messages)
        self.assertEqual([(s["nb_frames"], s["avg_frame_rate"]) for s in probe("out.mov")["streams"]],
                         [("48", "24000/1001")])

    def test_gif_becomes_what_players_open(self) -> None:
        ffmpeg("-f lavfi -i color=0xC02040:64x48:10:d=0.3,format=rgb24,crop=33:17,split[a][b];[a]palettegen[p];"
               "[b][p]paletteuse in.gif")
        self.interpolate("in.gif", "out.mp4", *TWICE)
        video = probe("out.mp4")["streams"][0]
        self.assertEqual((video["codec_name"], video["pix_fmt"], video["width"], video["height"]),
                         ("h264", "yuv420p", 34, 18))
        for got, expected in zip(ffmpeg("-i out.mp4 -pix_fmt rgb24 -f rawvideo -")[-3:], (0xC0, 0x20, 0x40)):
            self.assertAlmostEqual(got, expected, delta=4)

    def test_chosen_encoder_and_pipes(self) -> None:
        clip = panning_clip([0, 2, 4])
        coded = self.interpolate("-", "-", *TWICE, "--output-format", "matroska", "--encoder", "libx264",
                                 "--encoder-options", "qp=0:preset=ultrafast", stdin=clip.encode()).out
        result = self.interpolate("-", "-", "--factor", "1", stdin=coded).out
        self.assertEqual(decode_y4m(result).frames, doubled(clip.frames))

    def test_wrong_output_options_are_named(self) -> None:
        for options, words in [(("out.mp4", "--encoder", "x266"), "x266"), (("out.xyz",), "extension"),
                               (("out.mp4", "--encoder-options", "cfr=1"), "no option cfr"),
                               (("out", "--output-format", "hls"), "one file"),
                               (("out.y4m", "--encoder", "ffv1"), "uncompressed")]:
            result = self.interpolate("-", *options, *TWICE, stdin=panning_clip([0]).encode(), status=2)
            self.assertIn(words, result.messages)
        self.assert_files()

    def test_range_seeks_and_stays_exact(self) -> None:
        ffmpeg("-f lavfi -i testsrc2=64x48:24000/1001:d=8 -g 12 -bf 3 -x264-params open-gop=1 in.mp4")
        ffmpeg("-i in.mp4 -c copy -output_ts_offset 3 in.mkv")
        options = ("--fps", "60", "--dedupe")
        for source in ("in.mp4", "in.mkv"):
            result = self.interpolate(source, "-", *options, "--range", "401:12")
            self.assertLess(int(result.messages.split()[0]), 90)
            uncut = self.interpolate("-", "-", *options, "--range", "401:12", stdin=Path("in.mkv").read_bytes())
            self.assertEqual(decode_y4m(result.out).frames, decode_y4m(uncut.out).frames)

    @unittest.skipUnless(shutil.which("parallel"), "GNU parallel is not installed")
    def test_splitting_recipe(self) -> None:
        ffmpeg(f"{PICTURE} {SOUND} in.mp4")
        os.rename("in.mp4", "my film.mp4")
        blocks = [block.split("```")[0] for block in (ROOT / "docs/splitting.md").read_text().split("```sh\n")[1:3]]
        script = "film='my film.mp4' frames=60 chunk=19 devices=1 extension=mp4\n" + "".join(blocks).split("\n", 1)[1]
        script = script.replace("--quiet", "--quiet --backend cpu --encoder-options qp=0")
        environment = {**os.environ, "PATH": f"{Path(PROGRAM).parent}:{os.environ['PATH']}", "HOME": os.getcwd()}
        done = subprocess.run(["bash", "-e", "-c", script], env=environment, check=False, input=b"",
                              capture_output=True)
        self.assertEqual(done.returncode, 0, done.stderr.decode())
        self.assertEqual(len(list(Path().glob("part-*.mp4"))), 3)
        self.assertEqual(frames_of("smooth.mp4"), self.frames_from("my film.mp4", "--fps", "60"))
        times = [float(f["pts_time"]) for f in probe("smooth.mp4", "-show_frames")["frames"]
                 if f["media_type"] == "video"]
        self.assertLess(max(abs(time - times[0] - n / 60) for n, time in enumerate(times)), 0.002)
        self.assertAlmostEqual(tone_start("smooth.mp4"), 0.5, delta=0.005)

    def test_damage_in_the_middle_is_stepped_over(self) -> None:
        data = bytearray(ffmpeg("-f lavfi -i testsrc2=64x48:25:d=4 -g 10 -cluster_time_limit 400 -c:v libx264 "
                                "-f matroska -"))
        data[len(data) // 2 : len(data) // 2 + 900] = noise(900, 8, 0)
        Path("in.mkv").write_bytes(data)
        self.assertIn("damaged", self.interpolate("in.mkv", "out.mp4", *TWICE, status=1).messages)
        self.assertEqual(len(frames_of("out.mp4")), 200)

    def test_names_are_never_urls(self) -> None:
        ffmpeg(f"{PICTURE} in.mp4")
        for name in ("pipe:1.mp4", "concat:in.mp4", "-é %d.mp4"):
            self.assertEqual(self.interpolate("in.mp4", name, *TWICE).out, b"")
            self.assertEqual(len(self.frames_from(name, "--factor", "1")), 48)
        Path("list.ffconcat").write_text("ffconcat version 1.0\nfile in.mp4\n")
        self.interpolate("list.ffconcat", "-", *TWICE, status=1)

    def test_full_disk_leaves_no_file(self) -> None:
        ffmpeg(f"{PICTURE} in.mp4")
        done = subprocess.run([PROGRAM, "interpolate", "in.mp4", "out.mp4", "--backend", "cpu", *TWICE], check=False,
                              capture_output=True,
                              preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000)))
        self.assertIn(b"cannot write out.mp4", done.stderr)
        self.assert_files("in.mp4")

    def test_image_sequences_are_lossless(self) -> None:
        frames = [noise(7 * 5 * 3, 8, seed) for seed in range(3)]
        Path("in.rgb").write_bytes(b"".join(frames))
        ffmpeg("-f rawvideo -s 7x5 -pix_fmt rgb24 -i in.rgb in%d.png")
        self.interpolate("in%d.png", "out%02d.tif", *TWICE)
        self.assertEqual(ffmpeg("-i out%02d.tif -f rawvideo -"), b"".join(doubled(frames)))
        self.assertIn("pattern", self.interpolate("in%d.png", "one.png", *TWICE, status=1).messages)

    def test_demosaic_takes_png_and_tiff_as_it_takes_pgm(self) -> None:
        options = ("--pattern", "rggb", "--backend", "cpu")
        for depth, layout in ((8, "rgb24"), (16, "rgb48be")):
            Path("in.pgm").write_bytes(f"P5 10 6 {2**depth - 1}\n".encode() + noise(60, depth, 0))
            expected = self.run_program("demosaic", "in.pgm", "-", *options).out[-180 * depth // 8 :]
            for kind in ("png", "tiff"):
                ffmpeg(f"-i in.pgm in.{kind}")
                self.run_program("demosaic", f"in.{kind}", f"out.{kind}", "-y", *options)
                self.assertEqual(ffmpeg(f"-i out.{kind} -pix_fmt {layout} -f rawvideo -"), expected)
