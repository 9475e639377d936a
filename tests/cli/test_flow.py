"""The flow command."""

import array
import ast
import math
import statistics
import struct
import subprocess
from pathlib import Path

from media import MediaTest, ffmpeg, times_of
from support import PROGRAM, TIMEOUT, WITHOUT_FFMPEG, ProgramTest, Result, Y4m, decode_y4m, noise_clip, panning_clip

WIDTH, HEIGHT = 64, 48
PIXELS = WIDTH * HEIGHT
# The view moves, so the picture moves the other way.
POSITIONS, SHIFTS = [9, 6, 8, 8, 13], [3, -2, 0, -5]


def read_npy(path: str) -> tuple[str, tuple[int, ...], bytes]:
    data = Path(path).read_bytes()
    assert data[:8] == b"\x93NUMPY\x01\x00"
    end = 10 + int.from_bytes(data[8:10], "little")
    assert end % 64 == 0 and data[end - 1 : end] == b"\n"
    header = ast.literal_eval(data[10:end].decode())
    assert not header["fortran_order"]
    assert len(data) - end == math.prod(header["shape"]) * int(header["descr"][2])
    return header["descr"], header["shape"], data[end:]


def fields_in(path: str) -> list[bytes]:
    data = read_npy(path)[2]
    return [data[at : at + 8 * PIXELS] for at in range(0, len(data), 8 * PIXELS)]


def as_flo(field: bytes) -> bytes:
    return struct.pack("<fii", 202021.25, WIDTH, HEIGHT) + field


def usual_vector(field: bytes) -> tuple[int, int]:
    values = array.array("f", field)
    return round(statistics.median(values[::2])), round(statistics.median(values[1::2]))


def pixels_of(path: str) -> list[tuple[int, ...]]:
    data = Path(path).read_bytes()[-3 * PIXELS :]
    return list(zip(data[::3], data[1::3], data[2::3], strict=True))


def wheel_colour(u: float, v: float) -> list[float]:
    """As Baker and others define it, for a vector in units of the scale."""
    corners = [(1, 0, 0), (1, 1, 0), (0, 1, 0), (0, 1, 1), (0, 0, 1), (1, 0, 1), (1, 0, 0)]
    hues = [[a + (b - a) * i / steps for a, b in zip(start, end, strict=True)]
            for start, end, steps in zip(corners, corners[1:], (15, 6, 4, 11, 13, 6), strict=False)
            for i in range(steps)]
    place, length = math.atan2(v, u) / math.tau % 1 * 54, math.hypot(u, v)
    hue = [a + (b - a) * (place % 1) for a, b in zip(hues[int(place)], hues[(int(place) + 1) % 55], strict=True)]
    return [255 * (0.75 * value if length > 1 else 1 - length * (1 - value)) for value in hue]


class Flow(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        self.clip = panning_clip(POSITIONS)
        Path("in.y4m").write_bytes(self.clip.encode())

    def flow(self, line: str, status: int = 0, stdin: bytes = b"") -> Result:
        """Y4M and PNM need no FFmpeg, and the program starts sooner without."""
        backend = () if "--backend" in line else ("--backend", "cpu")
        return self.run_program("flow", *line.split(), *backend, status=status, stdin=stdin, program=WITHOUT_FFMPEG)

    def save_stills(self) -> None:
        first, second = (frame[:PIXELS] for frame in self.clip.frames[:2])
        Path("1.pgm").write_bytes(b"P5 %d %d 255\n" % (WIDTH, HEIGHT) + first)
        Path("2.pgm").write_bytes(b"P5 %d %d 255\n" % (WIDTH, HEIGHT) + second)
        Path("2.ppm").write_bytes(b"P6 %d %d 255\n" % (WIDTH, HEIGHT) + bytes(v for v in second for _ in range(3)))

    def test_an_array_holds_a_field_for_each_pair(self) -> None:
        self.assertIn("5 frames in, 4 pairs out", self.flow("in.y4m out.npy --backward-flow back.npy").messages)
        self.assertEqual(read_npy("out.npy")[:2], ("<f4", (4, HEIGHT, WIDTH, 2)))
        self.assertEqual([usual_vector(field) for field in fields_in("out.npy")], [(x, 0) for x in SHIFTS])
        self.assertEqual([usual_vector(field) for field in fields_in("back.npy")], [(-x, 0) for x in SHIFTS])

    def test_every_form_has_the_same_numbers(self) -> None:
        self.flow("in.y4m out.npy --confidence sure.npy --backward-flow back.npy --backward-confidence back.y4m")
        fields, (kind, shape, sure) = fields_in("out.npy"), read_npy("sure.npy")
        self.assertEqual((kind, shape), ("|u1", (4, HEIGHT, WIDTH)))
        self.assertGreater(statistics.median(sure), 128)
        self.flow("in.y4m %02d.flo --confidence %02d.pgm --backward-flow %02d.npy")
        for i, back in enumerate(fields_in("back.npy")):
            self.assertEqual(Path(f"{i + 1:02}.flo").read_bytes(), as_flo(fields[i]))
            self.assertEqual(Path(f"{i + 1:02}.pgm").read_bytes()[-PIXELS:], sure[i * PIXELS :][:PIXELS])
            self.assertEqual(read_npy(f"{i + 1:02}.npy")[1:], ((HEIGHT, WIDTH, 2), back))
        piped = self.flow("- - --output-format flo --direction backward --confidence b.npy", stdin=self.clip.encode())
        self.assertEqual(piped.out, b"".join(map(as_flo, fields_in("back.npy"))))
        self.assertEqual(read_npy("b.npy")[2], b"".join(decode_y4m(Path("back.y4m").read_bytes()).frames))

    def test_cuda_writes_the_same(self) -> None:
        for backend in "cpu", "cuda":
            self.flow(f"in.y4m {backend}.npy --confidence {backend}.gray --backward-flow {backend}.y4m "
                      f"--backend {backend}")
        for extension in "npy", "gray", "y4m":
            self.assertEqual(Path(f"cuda.{extension}").read_bytes(), Path(f"cpu.{extension}").read_bytes())

    def test_two_pictures_are_a_pair(self) -> None:
        self.save_stills()
        self.flow("%d.pgm numbered.flo")
        self.flow("1.pgm - out.npy", stdin=Path("2.ppm").read_bytes())
        _, shape, field = read_npy("out.npy")
        self.assertEqual((shape, usual_vector(field)), ((HEIGHT, WIDTH, 2), (SHIFTS[0], 0)))
        self.assertEqual(Path("numbered.flo").read_bytes(), as_flo(field))

    def test_what_is_no_pair_is_refused_and_nothing_is_lost(self) -> None:
        self.save_stills()
        second = Path("2.pgm").read_bytes()
        Path("small.pgm").write_bytes(b"P5 2 1 255\nab")
        for line, status, words in [("1.pgm 2.pgm", 1, "FIRST SECOND OUT"), ("1.pgm 2.pgm -y", 1, "one frame"),
                                    ("1.pgm 2.pgm 2.pgm -y", 1, "is the input"), ("1.pgm small.pgm o.flo", 1, "is 2x1"),
                                    ("1.pgm in.y4m o.flo", 2, "more than one picture"),
                                    ("1.pgm 3.pgm o.flo", 1, "3.pgm")]:
            self.assertIn(words, self.flow(line, status).messages)
        self.assertEqual(Path("2.pgm").read_bytes(), second)
        self.assert_files("in.y4m", "1.pgm", "2.pgm", "2.ppm", "small.pgm")

    def test_colours_are_those_of_the_wheel(self) -> None:
        # Noise moves every way.
        data = Y4m(self.clip.tags, noise_clip(2, WIDTH, HEIGHT).frames + self.clip.frames).encode()
        self.flow("- out.npy", stdin=data)
        self.assertIn("full at 4.5 pixels", self.flow("- %d.ppm --scale 4,5", stdin=data).messages)
        for number, field in enumerate(fields_in("out.npy"), 1):
            values = array.array("f", field)
            for u, v, pixel in list(zip(values[::2], values[1::2], pixels_of(f"{number}.ppm"), strict=True))[::7]:
                # The wheel has a seam to the right, and darkens at its rim.
                if (v == 0 or u < 0 or abs(v) > 0.01 * max(u, 4.5)) and abs(math.hypot(u, v) - 4.5) > 0.01:
                    self.assertLess(math.dist(pixel, wheel_colour(u / 4.5, v / 4.5)), 4, (u, v, pixel))

    def test_a_video_has_one_scale_and_a_single_pair_its_own(self) -> None:
        whole = self.flow("in.y4m -")
        self.assertIn("full at 1 pixels", whole.messages)
        video = decode_y4m(whole.out)
        self.assertEqual((len(video.frames), video.tag("F")), (4, "25:1"))
        self.assertEqual(decode_y4m(self.flow("in.y4m - --range 3:1").out).frames, video.frames[3:])
        self.save_stills()
        self.assertRegex(self.flow("1.pgm 2.pgm out.ppm").messages, r"full at ([3-9][.\d]*) pixels.* shorter than \1\.")

    def test_parts_join_into_the_whole(self) -> None:
        self.flow("in.y4m whole.npy")
        whole = fields_in("whole.npy")
        for options, expected in [("--end 0.08", whole[:2]), ("--start 0.08", whole[2:]), ("--range 7:", []),
                                  ("--start 0.04 --range 1:1", whole[2:3])]:
            self.flow(f"in.y4m part.npy -y {options}")
            self.assertEqual(fields_in("part.npy"), expected, options)
        self.flow("in.y4m %d.flo --start-number 0 --range 0:3")
        self.flow("- %d.flo --start-number 0 --range 3:", stdin=self.clip.encode())
        self.assertEqual([path.read_bytes() for path in sorted(Path().glob("*.flo"))], list(map(as_flo, whole)))
        self.assertTrue(Path("0.flo").exists())

    def test_a_damaged_clip_fails_but_keeps_the_pairs_before(self) -> None:
        self.assertIn("cut off", self.flow("- out.npy", 1, self.clip.encode()[:-5]).messages)
        self.assertEqual([usual_vector(field) for field in fields_in("out.npy")], [(x, 0) for x in SHIFTS[:3]])

    def test_a_failure_leaves_no_file_and_replaces_none(self) -> None:
        Path("old.npy").write_bytes(b"old")
        for line, words in [("new.npy --confidence old.npy", "give -y"),
                            ("one.flo --confidence old.npy -y", "one pair"),
                            ("old.npy -y --backward-flow /dev/full", "cannot write"), ("new.npy --start 5", "no pair")]:
            self.assertIn(words, self.flow(f"in.y4m {line}", 1).messages)
        self.assertEqual(Path("old.npy").read_bytes(), b"old")
        self.assert_files("in.y4m", "old.npy")

    def test_an_array_goes_to_standard_output_only_where_it_can_be_completed(self) -> None:
        for mode, status in ("ab", 2), ("wb", 0):
            with Path("out.npy").open(mode) as out:
                done = subprocess.run([PROGRAM, "flow", "in.y4m", "-", "--output-format", "npy", "--backend", "cpu"],
                                      stdout=out, stderr=subprocess.PIPE, timeout=TIMEOUT, check=False)
            self.assertEqual(done.returncode, status, done.stderr)
        self.assertEqual(len(fields_in("out.npy")), 4)

    def test_interlaced_video_gets_a_warning(self) -> None:
        fields = Y4m(["It" if tag == "Ip" else tag for tag in self.clip.tags], self.clip.frames)
        self.assertIn("deinterlace", self.flow("- out.npy -q", stdin=fields.encode()).messages)

    def test_wrong_usage_is_named(self) -> None:
        for line, words in [("", "OUT is missing"), ("a b c", "too many"), ("o.npy --scale 3", "--scale"),
                            ("o.npy --confidence ./o.npy", "two outputs"),
                            ("- --confidence /dev/stdout", "two outputs"),
                            ("o.npy --confidence c.flo", "only the vectors"), ("- --output-format npy", "format flo"),
                            ("o.npy --direction backward --backward-flow b.npy", "both directions")]:
            self.assertIn(words, self.flow(f"in.y4m {line}", 2).messages)
        self.assertIn("motioninterp flow", self.command("enhance", "in.y4m", "o.npy", "--hue=9", status=2).messages)
        self.assert_files("in.y4m")


class Containers(MediaTest):
    def test_each_colour_frame_has_the_time_of_its_earlier_picture(self) -> None:
        Path("in.y4m").write_bytes(panning_clip(POSITIONS).encode())
        ffmpeg("-i in.y4m -vf setpts=N*N+N -fps_mode passthrough -c:v ffv1 in.mkv")
        self.command("flow", "in.mkv", "out.mkv", "--encoder", "ffv1", "--confidence", "sure.npy")
        self.assertEqual(times_of("out.mkv"), times_of("in.mkv")[:-1])
        self.assertEqual(read_npy("sure.npy")[1], (4, HEIGHT, WIDTH))
