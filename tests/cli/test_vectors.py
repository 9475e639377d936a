"""The vectors command."""

import random
import subprocess
from pathlib import Path
from typing import NamedTuple

from support import PROGRAM, TIMEOUT, ProgramTest, Result, Y4m, decode_y4m, noise, noise_clip, panning_clip

WIDTH, HEIGHT = 64, 48


class Row(NamedTuple):
    frame: int
    x: int
    y: int
    vx: int
    vy: int
    distortion: int


def grey_clip(frames: list[bytes], colour: str = "mono") -> Y4m:
    return Y4m([f"W{WIDTH}", f"H{HEIGHT}", "F25:1", "Ip", f"C{colour}"], frames)


def luma_of(clip: Y4m) -> list[bytes]:
    return [frame[: WIDTH * HEIGHT] for frame in clip.frames]


def landscape(places: list[tuple[int, int]], width: int = 320, height: int = 128, seed: int = 1) -> list[bytes]:
    """Squares of three sizes, as a real picture has detail at every scale, seen from each place."""
    source = random.Random(seed)
    across, down = (side + max(place[axis] for place in places) for axis, side in enumerate((width, height)))
    total = 0
    for side in 3, 11, 37:
        lines = (b"".join(bytes([source.randrange(80)]) * side for _ in range(0, across, side))[:across] * side
                 for _ in range(0, down, side))
        total += int.from_bytes(b"".join(lines)[: across * down], "big")  # no sum carries into the next pixel
    pixels = total.to_bytes(across * down, "big")
    rows = [pixels[at : at + across] for at in range(0, len(pixels), across)]
    return [b"".join(row[x : x + width] for row in rows[y : y + height]) for x, y in places]


def wide_clip(frames: list[bytes], height: int = 128) -> bytes:
    return Y4m([f"W{len(frames[0]) // height}", f"H{height}", "F25:1", "Ip", "Cmono"], frames).encode()


class Vectors(ProgramTest):
    def vectors(self, data: bytes, *arguments: str, status: int = 0, backend: str = "cpu") -> Result:
        return self.run_program("vectors", "-", "--backend", backend, *arguments, stdin=data, status=status)

    def rows(self, data: bytes, *arguments: str, status: int = 0, backend: str = "cpu") -> list[Row]:
        header, *lines = self.vectors(data, "--csv", *arguments, status=status, backend=backend).out.splitlines()
        self.assertEqual(header, b"frame,x,y,vx,vy,distortion")
        return [Row(*map(int, line.split(b","))) for line in lines]

    def test_each_frame_is_found_in_the_one_before_it(self) -> None:
        rows = self.rows(panning_clip([20, 23, 7, 7]).encode())
        self.assertEqual([row for row in rows if (row.x, row.y) == (16, 16)],
                         [Row(1, 16, 16, 12, 0, 0), Row(2, 16, 16, -64, 0, 0), Row(3, 16, 16, 0, 0, 0)])

    def test_every_block_that_begins_inside_has_a_line_in_raster_order(self) -> None:
        data = noise_clip(3, 37, 18).encode()
        for size in 16, 8, 4:
            self.assertEqual([row[:3] for row in self.rows(data, "--block", str(size))],
                             [(n, x, y) for n in (1, 2) for y in range(0, 18, size) for x in range(0, 37, size)])

    def test_a_line_has_the_distortion_of_its_own_block(self) -> None:
        before, now = noise(WIDTH * HEIGHT, 8, 1), noise(WIDTH * HEIGHT, 8, 2)
        for row in self.rows(grey_clip([before, now]).encode(), "--block", "8", "--range", "0", "--precision", "whole"):
            places = [(row.y + y) * WIDTH + row.x + x for y in range(8) for x in range(8)]
            self.assertEqual(row[3:], (0, 0, sum(abs(now[i] - before[i]) for i in places)))

    def test_the_range_and_the_precision_bound_the_vectors(self) -> None:
        data = noise_clip(3, WIDTH, HEIGHT).encode()
        rows = self.rows(data, "--block", "4", "--range", "3x1", "--precision", "whole")
        self.assertEqual({row[3:5] for row in rows}, {(4 * x, 4 * y) for x in range(-3, 4) for y in range(-1, 2)})
        self.assertEqual({row.vx % 4 for row in self.rows(data, "--block", "4", "--precision", "half")}, {0, 2})
        self.assertEqual({row.vx % 4 for row in self.rows(data, "--block", "4")}, {0, 1, 2, 3})

    def test_the_pyramid_finds_motion_beyond_the_window(self) -> None:
        for x, y, options in (40, 0, ()), (150, 0, ("--range", "2")), (21, 30, ("--block", "8", "--penalty", "high")):
            width, height = (640, 192) if x > 100 else (320, 128)
            rows = self.rows(wide_clip(landscape([(0, 0), (x, y)], width, height), height), "--pyramid", *options)
            shown_before = [row[3:] for row in rows if row.x + x + 16 <= width and row.y + y + 16 <= height]
            self.assertGreater(shown_before.count((4 * x, 4 * y, 0)), 0.9 * len(shown_before), (x, y))

    def test_the_pyramid_only_adds_to_the_window(self) -> None:
        data = noise_clip(3, 37, 50).encode()
        plain, wider = (self.rows(data, "--block", "8", "--precision", "whole", *more) for more in ((), ["--pyramid"]))
        self.assertEqual(len(plain), len(wider))
        self.assertTrue(all(new.distortion <= old.distortion for old, new in zip(plain, wider)))

    def test_motion_beyond_the_window_gets_one_warning_with_the_remedy(self) -> None:
        pan = wide_clip(landscape([(0, 0), (2, 0), (42, 0), (82, 0), (122, 0)]))
        for options in (), ("--block", "4", "--penalty", "high"), ("--range", "32x0", "--quiet"):
            self.assertRegex(self.vectors(pan, *options).messages, r"\A.*warning: in frame 2, .* --pyramid .*\n\Z")
        after_a_cut = wide_clip(landscape([(0, 0)], seed=2) + landscape([(0, 0), (40, 0)]))
        self.assertIn("in frame 2", self.vectors(after_a_cut).messages)
        self.assertEqual(self.vectors(pan, "--pyramid").messages, "")
        self.assertEqual(self.vectors(pan, "--range", "0").messages, "")
        self.assertIn("--range 16x4", self.vectors(wide_clip(landscape([(0, 0), (0, 9)])), "--range", "16x4").messages)

    def test_nothing_else_that_scatters_vectors_gets_the_warning(self) -> None:
        first, at_the_edge = landscape([(0, 0), (16, 0)])
        grain = [bytes(120 + value for value in noise(len(first), 3, seed)) for seed in (1, 2)]
        cases = {"still": [first, first], "edge": [first, at_the_edge], "flat": [bytes(len(first))] * 2, "grain": grain,
                 "cut": [first, *landscape([(0, 0)], seed=2)], "fade": [first, bytes(v * 2 // 3 for v in first)]}
        for name, frames in cases.items():
            self.assertEqual(self.vectors(wide_clip(frames)).messages, "", name)

    def test_the_metric_and_the_penalty_take_effect(self) -> None:
        brighter = grey_clip([bytes([100]) * (WIDTH * HEIGHT), bytes([104]) * (WIDTH * HEIGHT)]).encode()
        for metric, distortion in ("sad", 1024), ("haar", 256), ("hadamard", 512):
            self.assertEqual({row[3:] for row in self.rows(brighter, "--metric", metric)}, {(0, 0, distortion)})
        data = noise_clip(2, WIDTH, HEIGHT).encode()
        free, charged = (sum(abs(row.vx) for row in self.rows(data, "--block", "4", "--penalty", penalty))
                         for penalty in ("none", "high"))
        self.assertLess(charged, free / 2)

    def test_cuda_prints_the_same(self) -> None:
        if b"built without CUDA" in self.run_program("info").out:
            self.skipTest("this build has no CUDA backend")
        data = noise_clip(5, 37, 18).encode()
        for options in ("--block", "8"), ("--pyramid", "--range", "3"):
            self.assertEqual(self.rows(data, *options, backend="cuda"), self.rows(data, *options))

    def test_deep_and_rgb_video_is_searched_as_8_bit_luma(self) -> None:
        frames = luma_of(panning_clip([9, 4, 6]))
        expected = self.rows(grey_clip(frames).encode())
        deep = [b"".join((4 * value).to_bytes(2, "little") for value in frame) for frame in frames]
        self.assertEqual(self.rows(grey_clip(deep, "mono10").encode()), expected)
        rgb = (bytes(value for value in frame for _ in range(3)) for frame in frames)
        self.assertEqual(self.rows(b"".join(b"P6 %d %d 255\n" % (WIDTH, HEIGHT) + frame for frame in rgb)), expected)

    def test_the_drawing_is_the_clip_with_a_line_from_each_block(self) -> None:
        clip = panning_clip([0, 5])
        drawn = decode_y4m(self.vectors(clip.encode(), "--draw", "-").out)
        self.assertEqual((len(drawn.frames), drawn.tag("F"), drawn.frames[0]), (2, "25:1", clip.frames[0]))
        block = [(x, y) for y in range(16, 32) for x in range(16, 32)]
        changed = {(x, y) for x, y in block if drawn.frames[1][y * WIDTH + x] != clip.frames[1][y * WIDTH + x]}
        line = {(x, 24) for x in range(24, 30)}
        self.assertEqual(changed, line | {(x + 1, y + 1) for x, y in line})

    def test_lines_that_leave_the_picture_are_cut_off_in_any_format(self) -> None:
        for colour in "420jpeg", "411", "444p12", "mono16":
            clip = noise_clip(2, 21, 7, colour)
            drawn = decode_y4m(self.vectors(clip.encode(), "--block", "4", "--range", "32", "--draw", "-").out)
            self.assertEqual((drawn.tag("C"), drawn.frames[0]), (colour, clip.frames[0]))
            self.assertNotEqual(drawn.frames[1], clip.frames[1])

    def test_a_summary_is_the_default(self) -> None:
        summary = self.vectors(panning_clip([3, 3, 3]).encode()).out.decode()
        self.assertRegex(summary, r"frames +3\nvectors +24\nmean length +0\.00 pixels\nmean distortion +0\.00")

    def test_a_damaged_clip_fails_but_keeps_the_frames_before(self) -> None:
        rows = self.rows(noise_clip(4).encode()[:-5], "--draw", "out.y4m", status=1)
        self.assertEqual([row.frame for row in rows], [1, 2])
        self.assertEqual(len(decode_y4m(Path("out.y4m").read_bytes()).frames), 3)

    def test_too_few_frames_are_reported(self) -> None:
        self.assertIn("one frame", self.vectors(noise_clip(1).encode(), "--csv").messages)
        self.assertIn("no frames", self.vectors(noise_clip(0).encode(), "--draw", "out.y4m", status=1).messages)
        self.assert_files()

    def test_an_existing_drawing_is_replaced_only_on_request(self) -> None:
        Path("out.y4m").write_bytes(b"old")
        self.vectors(noise_clip().encode(), "--draw", "out.y4m", status=1)
        self.assertEqual(Path("out.y4m").read_bytes(), b"old")
        self.vectors(noise_clip().encode(), "--draw", "out.y4m", "-y")
        self.assertEqual(len(decode_y4m(Path("out.y4m").read_bytes()).frames), 3)

    def test_a_full_standard_output_is_a_failure(self) -> None:
        with open("/dev/full", "wb") as full:
            done = subprocess.run([PROGRAM, "vectors", "-", "--csv", "--backend", "cpu"], input=noise_clip().encode(),
                                  stdout=full, stderr=subprocess.PIPE, timeout=TIMEOUT, check=False)
        self.assertEqual(done.returncode, 1)
        self.assertIn(b"standard output", done.stderr)

    def test_wrong_usage_is_named(self) -> None:
        cases = [(["--block", "5"], "--block"), (["--csv", "--draw", "-"], "standard output")]
        cases += [(["--range", text], f"'{text}'") for text in ("33", "4x", "4x33", "-1", "2x2x2")]
        for arguments, words in cases:
            self.assertIn(words, self.vectors(b"", *arguments, status=2).messages)
