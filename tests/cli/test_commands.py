"""The commands, their options and their messages."""

import json
import math
import os
import pty
import re
import subprocess
from pathlib import Path

from support import (
    BLEND,
    PROGRAM,
    ROOT,
    WITHOUT_FFMPEG,
    ProgramTest,
    decode_y4m,
    doubled,
    halfway,
    noise_clip,
    panning_clip,
)

# A pan, with a repeated frame and a cut.
STORY = [0, 2, 4, 6, 6, 10, 12, 14, 16, 18, 400, 403, 406, 409, 412, 415, 418, 421, 424, 427]


class Usage(ProgramTest):
    def test_wrong_usage_says_what_is_wrong(self) -> None:
        for line, words in [
            ("interpolat", "did you mean interpolate"),
            ("interpolate a b --fsp 60", "did you mean --fps"),
            ("interpolate a b -factor 2", "did you mean --factor"),
            ("interpolate a --fps 60", "OUT is missing"),
            ("interpolate a b c --fps 60", "too many"),
            ("interpolate a b", "give one of"),
            ("interpolate a b --fps 60 --factor 2", "only one"),
            ("interpolate a b --factor 2 --set fps=60", "only one"),
            ("interpolate a b --fps", "needs a value"),
            ("interpolate a b --fps 0", "0"),
            ("interpolate a b --factor -2", "above 0"),
            ("interpolate a b --fps 60 --preset slow", "fast|balanced|best"),
            ("interpolate a b --fps 60 --set me=foo", "epzs"),
            ("interpolate a b --fps 60 --range 5", "FIRST:COUNT"),
            ("interpolate a b --fps 60 --threads 999", "256"),
            ("interpolate a b --fps 60 --cpu-level sse2", "auto|scalar|avx2|avx512"),
            ("interpolate a b --fps 60 --pixel-format yuyv", "yuv420p"),
            ("bench --backend cpu --filter nothing", "--list"),
        ]:
            with self.subTest(line):
                self.assertIn(words, self.run_program(*line.split(), status=2).messages)

    def test_manuals_cover_every_command_and_option(self) -> None:
        commands = re.findall(r"^  (\w+)  ", self.run_program("--help").out.decode(), re.MULTILINE)
        self.assertGreaterEqual(len(commands), 8)
        manuals = [(ROOT / "docs/cli.md").read_text(), (ROOT / "tools/motioninterp.1").read_text().replace("\\-", "-")]
        for command in commands:
            text = self.run_program(command, "--help").out.decode()
            self.assertIn(f"Examples:\n  motioninterp {command}", text)
            for word in [command, *re.findall(r"^  (?:-\w, )?(--[\w-]+)", text, re.MULTILINE)]:
                self.assertTrue(all(word in manual for manual in manuals), f"{command}: {word}")

    def test_build_without_ffmpeg_shows_the_pipe(self) -> None:
        Path("in.mp4").write_bytes(b"\0\0\0\x18ftypmp42")
        Path("in.y4m").write_bytes(noise_clip().encode())
        for names in (("in.mp4", "out.y4m"), ("in.y4m", "out.mp4")):
            result = self.run_program("interpolate", *names, "--fps", "60", status=1, program=WITHOUT_FFMPEG)
            self.assertIn("| ffmpeg -i -", result.messages)
        self.assert_files("in.mp4", "in.y4m")


class Interpolate(ProgramTest):
    def test_rates(self) -> None:
        data = noise_clip(10).encode()
        for arguments, rate, count in [(("--fps", "60"), "60:1", 24), (("--fps=10",), "10:1", 4),
                                       (("--factor", "2.5"), "125:2", 25), (("--slow", "3"), "25:1", 30),
                                       (("--set", "fps=50:me=ds"), "50:1", 20)]:
            result = self.convert(data, *arguments)
            self.assertEqual((result.tag("F"), len(result.frames)), (rate, count))

    def test_ntsc_rate_is_announced(self) -> None:
        result = self.interpolate("-", "-", "--fps", "59.94", stdin=noise_clip().encode())
        self.assertIn("60000/1001", result.messages)
        self.assertEqual(decode_y4m(result.out).tag("F"), "60000:1001")

    def test_summary_counts_cuts_and_repeats(self) -> None:
        result = self.interpolate("-", "-", "--factor", "2", "--dedupe", stdin=panning_clip(STORY).encode())
        self.assertRegex(result.messages, r"^20 frames in, 40 out; cuts: 1, repeats: 1; cpu .* frames a second\n$")

    def test_ranges_join_into_the_whole(self) -> None:
        clip = panning_clip(STORY)
        options = ("--fps", "60", "--dedupe")
        whole = self.convert(clip.encode(), *options).frames
        for data in (clip.encode(), clip.encode(b"FRAME Ip\n")):
            parts = [self.convert(data, *options, "--range", part).frames for part in ("0:9", "9:31", "40:", "99:1")]
            self.assertEqual(sum(parts, []), whole)

    def test_range_skips_the_start(self) -> None:
        Path("in.y4m").write_bytes(noise_clip(200).encode())
        messages = self.interpolate("in.y4m", "-", "--factor", "2", "--range", "380:2").messages
        self.assertLess(int(messages.split()[0]), 30)

    def test_compare_puts_the_source_on_the_left(self) -> None:
        clip = noise_clip(12, 5, 1, "mono")
        result = self.convert(clip.encode(), "--factor", "2", "--compare", *BLEND)
        self.assertEqual(result.frames, [clip.frames[n // 2] + new for n, new in enumerate(doubled(clip.frames))])
        self.assertEqual(self.convert(noise_clip(2, 9, 5).encode(), "--factor", "2", "--compare").tag("W"), "19")

    def test_cuda_equals_cpu(self) -> None:
        data = panning_clip(STORY[5:13]).encode()
        for options in (("--fps", "60"), ("--factor", "2", "--compare", "--preset", "fast", "--range", "3:9")):
            result = self.run_program("interpolate", "-", "-", "--backend", "cuda", *options, stdin=data,
                                      program=WITHOUT_FFMPEG)
            self.assertIn("Emulated GPU", result.messages)
            self.assertEqual(decode_y4m(result.out), self.convert(data, *options))

    def messages_on_a_terminal(self, *options: str) -> bytes:
        Path("in.y4m").write_bytes(noise_clip().encode())
        ours, theirs = pty.openpty()
        subprocess.run([PROGRAM, "interpolate", "in.y4m", "out.y4m", "-y", "--factor", "2", "--backend", "cpu",
                        *options], stderr=theirs, env={**os.environ, "TERM": "xterm"}, check=True)
        os.write(theirs, b"END")
        shown = b""
        while not shown.endswith(b"END"):
            shown += os.read(ours, 4096)
        os.close(ours)
        os.close(theirs)
        return shown[:-3]

    def test_progress_shows_on_a_terminal_unless_quiet(self) -> None:
        self.assertRegex(self.messages_on_a_terminal(), rb"\r\[[#-]+\] +\d+% +\d/6 .* fps .* left")
        self.assertEqual(self.messages_on_a_terminal("--quiet"), b"")


class Measuring(ProgramTest):
    def test_evaluate_scores_against_the_dropped_frames(self) -> None:
        clip = panning_clip(list(range(0, 20, 2)))
        report = json.loads(self.run_program("evaluate", "-", "--json", "--backend", "cpu", stdin=clip.encode()).out)
        lumas = [frame[: 64 * 48] for frame in clip.frames]
        errors = [sum((a - b) ** 2 for a, b in zip(lumas[n], halfway(lumas[n - 1], lumas[n + 1])))
                  for n in (1, 3, 5, 7)]
        blend = report["results"].pop("blend")
        self.assertEqual(report["frames"], 4)
        self.assertAlmostEqual(blend["psnr"], sum(10 * math.log10(255**2 * 64 * 48 / e) for e in errors) / 4, 4)
        self.assertEqual(list(report["results"]), ["fast", "balanced", "best"])
        for preset in report["results"].values():
            self.assertGreater(preset["psnr"], blend["psnr"] + 6)
            self.assertGreater(preset["adm"], blend["adm"])

    def test_evaluate_needs_three_frames(self) -> None:
        result = self.run_program("evaluate", "-", "--backend", "cpu", stdin=noise_clip(2).encode(), status=1)
        self.assertIn("too few", result.messages)

    def test_bench_names(self) -> None:
        names = self.run_program("bench", "--list", "--backend", "cpu").out.decode().split()
        promised = """interpolate/fast/1080p interpolate/balanced/1080p interpolate/best/1080p
            interpolate/balanced/2160p adm/1080p adm/2160p search/range32/1080p demosaic/bilinear demosaic/mhc
            demosaic/hq""".split()
        self.assertLessEqual(set(promised), set(names))

    def test_bench_reports_what_the_filter_picks(self) -> None:
        result = self.run_program("bench", "-", "--backend", "cpu", "--filter", "adm/1080[p]", "--runs", "1",
                                  "--seconds", "0.001", "--json", stdin=noise_clip(2).encode())
        self.assertEqual(list(json.loads(result.out)["per_second"]), ["adm/1080p"])

    def test_demo_beats_blending(self) -> None:
        result = self.run_program("demo", "out.y4m", "--seconds", "0.05", "--preset", "fast", "--backend", "cpu")
        scores = dict(re.findall(r"^(blend|fast) +([\d.]+)", result.out.decode(), re.MULTILINE))
        self.assertGreater(float(scores["fast"]), float(scores["blend"]) + 6)
        clip = decode_y4m(Path("out.y4m").read_bytes())
        self.assertEqual((clip.tag("F"), len(clip.frames)), ("60:1", 5))
