"""Which frames the adm command compares. All frames differ, so a PSNR at its ceiling proves a pair right."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from media import MediaTest, ffmpeg
from support import PROGRAM, WITHOUT_FFMPEG, ProgramTest, Y4m, noise_clip
from test_adm import strict_json

FRAMES = noise_clip(30, 34, 34).frames
LOSSLESS = "-c:v libx264 -qp 0 -preset ultrafast"


def write_clip(name: str, rate: str, numbers: Iterable[int]) -> None:
    Path(name).write_bytes(Y4m(["W34", "H34", f"F{rate}"], [FRAMES[number] for number in numbers]).encode())


@dataclass
class Pairs:
    frames: list[int]
    own_frames: list[int]
    wrong: int
    mode: str
    messages: str


class PairingTest(ProgramTest):
    program = PROGRAM

    def pairs(self, line: str, stdin: bytes = b"") -> Pairs:
        result = self.run_program("adm", *line.split(), "--json", "--backend", "cpu", stdin=stdin, program=self.program)
        report = strict_json(result)
        frames = report["frames"]
        return Pairs([frame["frameNum"] for frame in frames], [frame["distortedFrameNum"] for frame in frames],
                     sum(frame["metrics"]["psnr_y"] < 60 for frame in frames), report["pairing"], result.messages)

    def assert_right(self, line: str, frames: Iterable[int], mode: str = "time", stdin: bytes = b"") -> Pairs:
        pairs = self.pairs(line, stdin)
        self.assertEqual((pairs.frames, pairs.wrong, pairs.mode), (list(frames), 0, mode), line)
        return pairs


class PlainFiles(PairingTest):
    program = WITHOUT_FFMPEG

    def setUp(self) -> None:
        super().setUp()
        write_clip("ref.y4m", "60:1", range(30))
        write_clip("half.y4m", "30:1", range(0, 30, 2))

    def test_half_the_rate(self) -> None:
        pairs = self.assert_right("ref.y4m half.y4m", range(0, 30, 2))
        self.assertRegex(pairs.messages, "^.*warning: half.y4m is paired by time, which leaves out 14 frames of ref.y4m"
                                         " and 0 of its own. From frame 1 on, pairing by number .* differ.\n$")
        self.assertEqual(self.assert_right("half.y4m ref.y4m", range(15)).own_frames, list(range(0, 30, 2)))
        self.assertEqual(self.assert_right("ref.y4m half.y4m --pair time -q", range(0, 30, 2)).messages, "")

    def test_by_number_on_request(self) -> None:
        for option in ("--pair number", "--input-rate 25"):
            pairs = self.pairs(f"ref.y4m half.y4m {option}")
            self.assertEqual((pairs.frames, pairs.own_frames, pairs.wrong), (list(range(15)), list(range(15)), 14))
            self.assertEqual("From frame 1 on, pairing by time" in pairs.messages, option == "--pair number")

    def test_the_same_frames_under_another_rate_go_by_number(self) -> None:
        write_clip("dis.y4m", "25:1", range(30))
        messages = self.assert_right("ref.y4m dis.y4m", range(30), "number").messages
        self.assertIn("warning: dis.y4m is paired by number, as it has as many frames", messages)
        self.assertEqual(self.pairs("ref.y4m dis.y4m --pair time").wrong, 12)

    def test_a_pipe_of_another_rate_goes_by_time_only_on_request(self) -> None:
        half = Path("half.y4m").read_bytes()
        self.assertIn("length is unknown", self.pairs("ref.y4m -", half).messages)
        self.assert_right("ref.y4m - --pair time", range(0, 30, 2), stdin=half)

    def test_files_without_a_rate(self) -> None:
        Path("ref.yuv").write_bytes(b"".join(FRAMES))
        for number in range(3):
            Path(f"{number + 7}.pgm").write_bytes(b"P5 34 34 255\n" + FRAMES[number][: 34 * 34])
        self.assertEqual(self.assert_right("ref.yuv ref.y4m --size 34x34", range(30), "number").messages, "")
        self.assert_right("ref.y4m %d.pgm --ignore-tags", range(3), "number")
        self.assert_right("ref.yuv half.y4m --size 34x34 --input-rate 60", range(0, 30, 2))

    def test_a_rendition_that_ends_early_or_late(self) -> None:
        write_clip("short.y4m", "30:1", range(0, 20, 2))
        self.assertIn("short.y4m ends after 10", self.assert_right("ref.y4m short.y4m", range(0, 20, 2)).messages)
        write_clip("ref.y4m", "60:1", range(10))
        self.assertIn("ref.y4m ends after 10", self.assert_right("ref.y4m half.y4m", range(0, 10, 2)).messages)

    def test_damage_beyond_the_end_of_the_rendition_does_not_count(self) -> None:
        write_clip("short.y4m", "30:1", range(0, 28, 2))
        Path("ref.y4m").write_bytes(Path("ref.y4m").read_bytes()[:-1])
        self.assertNotIn("error", self.assert_right("ref.y4m short.y4m", range(0, 28, 2)).messages)
        self.assertIn("cut off in frame 29", self.command("adm", "ref.y4m", "half.y4m", status=1).messages)


class Containers(PairingTest, MediaTest):
    def test_dropped_frames_on_either_side(self) -> None:
        write_clip("ref.y4m", "30000:1001", range(30))
        dropping = f"-vf select=not(eq(n\\,5)+between(n\\,20\\,22)) -fps_mode passthrough {LOSSLESS}"
        ffmpeg(f"-i ref.y4m {dropping} dis.mkv {dropping} dis.mp4 {dropping} dis.ts")
        kept = [number for number in range(30) if number not in (5, 20, 21, 22)]
        for name in ("dis.mkv", "dis.mp4", "dis.ts"):
            self.assertIn("4 frames of ref.y4m and 0 of its own. From frame 5 on",
                          self.assert_right(f"ref.y4m {name}", kept).messages)
        self.assertEqual(self.assert_right("dis.mkv ref.y4m", range(26)).own_frames, kept)
        self.assertEqual(self.pairs("ref.y4m dis.mkv --pair number").wrong, 21)

    def test_rounded_timestamps_make_no_difference(self) -> None:
        for rate in ("24000:1001", "60000:1001", "240:1"):
            write_clip("ref.y4m", rate, range(30))
            ffmpeg(f"-i ref.y4m {LOSSLESS} dis.mkv")
            for line in ("ref.y4m dis.mkv", "dis.mkv ref.y4m --pair time"):
                self.assertEqual(self.assert_right(line, range(30)).messages, "")

    def test_rates_as_ffmpeg_changes_them(self) -> None:
        for source, rates in ((60, (15, 24, 30, 50)), (24, (30, 40, 60))):
            write_clip("ref.y4m", f"{source}:1", range(30))
            ways = {f"{rate}.{kind}": f"{way}{rate}" for rate in rates
                    for kind, way in (("mp4", "-r "), ("mkv", "-vf fps="))}
            ffmpeg(f"-i ref.y4m {LOSSLESS} ref.mkv")
            ffmpeg("-i ref.mkv " + " ".join(f"{way} {LOSSLESS} {name}" for name, way in ways.items()))
            result = self.command("adm", "ref.mkv", *ways, "--json")
            for each in strict_json(result)["renditions"]:
                with self.subTest(source=source, file=each["file"]):
                    self.assertEqual((each["pairing"], each["pooled_metrics"]["psnr_y"]["min"]), ("time", 60))
                    self.assertGreaterEqual(len(each["frames"]), min(30, 30 * int(each["file"][:2]) // source))
            self.assertIn("a neighbour of the frame at its time", result.messages)
            self.assertNotIn("ref.mkv ends", result.messages)

    def test_start_times(self) -> None:
        write_clip("ref.y4m", "25:1", range(30))
        ffmpeg(f"-i ref.y4m {LOSSLESS} -output_ts_offset 10 late.mkv "
               f"-vf select=gte(n\\,4) -fps_mode passthrough {LOSSLESS} tail.mkv")
        self.assertIn("late.mkv starts at 10.000 s", self.assert_right("ref.y4m late.mkv", range(30)).messages)
        self.assertIn("--pair timestamp", self.pairs("ref.y4m tail.mkv").messages)
        self.assert_right("ref.y4m tail.mkv --pair timestamp", range(4, 30), "timestamp")
        self.assert_right("tail.mkv ref.y4m --pair timestamp", range(26), "timestamp")
        for names in (("ref.y4m", "late.mkv"), ("late.mkv", "ref.y4m")):
            self.assertIn("no frame at the time", self.command("adm", *names, "--pair", "timestamp", status=1).messages)
