"""The adm command: its scores, reports and plot."""

import array
import csv
import json
import math
import os
import re
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from support import WITHOUT_FFMPEG, ProgramTest, Result, Y4m, noise_clip

SVG = "{http://www.w3.org/2000/svg}"
KEYS = ["integer_adm2", *(f"integer_adm_scale{scale}" for scale in range(4)), "integer_aim", "integer_adm3"]

# From the scalar code of libvmaf 3.2.0, for write_binary_pair(): a row for each frame, in the order of KEYS.
DEFAULT_SCORES = [
    [0.35237428276870153, 0.41137462329871166, 0.36174304849896177, 0.40664095191688954,
     0.17342178058104554, 0.7086245466672626, 0.32187486805071946],
    [0.34579611029430962, 0.42179900842007978, 0.35218834330905502, 0.35003517821609931,
     0.21882644878693253, 0.66940097697934586, 0.33819756665748191],
]
OTHER_VIEW_SCORES = [
    [0.41338449781969799, 0.54386126040132277, 0.36732236981861072, 0.39392974503519995,
     0.35739534911768517, 0.62156675879079215, 0.39590886951445292],
    [0.42168448318002461, 0.56211382290702894, 0.40327108529448191, 0.32091071381274006,
     0.44515104454307591, 0.67029111855004664, 0.37569668231498898],
]
V1_SCORES = [
    [0.364954239875738, 0.56799080078511799, 0.38332479576209672, 0.31520864254067743,
     0.32383965089200695, 0.68183121852131756, 0.5],
    [0.3862681262019711, 0.56591697571479838, 0.4047112639399027, 0.30391027929886577,
     0.38532583266630444, 0.55401652520457045, 0.5],
]


def scramble(value: int) -> int:
    for shift, factor in ((16, 0x7FEB352D), (15, 0x846CA68B), (16, 1)):
        value %= 1 << 32
        value = (value ^ value >> shift) * factor
    return value


def binary_clip(width: int, height: int, key: int) -> Y4m:
    """Two frames of the kind BINARY in tests/adm/pairs.c."""
    rows = [[scramble(scramble(key + 16 * frame) + y) for y in range(height)] for frame in range(2)]
    frames = [bytes(255 * (scramble(row + x) >> 16 & 1) for row in frame for x in range(width)) for frame in rows]
    return Y4m([f"W{width}", f"H{height}", "F25:1", "Cmono"], frames)


def write_pair(reference: Y4m, distorted: Y4m) -> None:
    Path("ref.y4m").write_bytes(reference.encode())
    Path("dis.y4m").write_bytes(distorted.encode())


def write_binary_pair(width: int = 64, height: int = 64, seed: int = 14) -> None:
    write_pair(binary_clip(width, height, 32 * seed + 5), binary_clip(width, height, 32 * seed + 4))


def strict_json(result: Result) -> Any:
    def refuse(word: str) -> None:
        raise ValueError(f"{word} is not JSON")

    return json.loads(result.out, parse_constant=refuse)


def frame_scores(result: Result) -> list[list[float | None]]:
    return [[frame["metrics"][key] for key in KEYS] for frame in strict_json(result)["frames"]]


def lines_of(plot: ElementTree.Element) -> list[list[tuple[float, ...]]]:
    return [[tuple(map(float, point.split(","))) for point in line.attrib["points"].split()]
            for line in plot.iter(SVG + "polyline")]


class AdmTest(ProgramTest):
    def adm(self, *options: str, status: int = 0, backend: str = "cpu") -> Result:
        return self.run_program("adm", "ref.y4m", "dis.y4m", "--backend", backend, *options, status=status)


class Scores(AdmTest):
    def test_json_has_libvmafs_scores_and_layout(self) -> None:
        write_binary_pair()
        result = self.adm("--json")
        self.assertEqual(frame_scores(result), DEFAULT_SCORES)
        self.assertEqual(result.messages, "")
        report = strict_json(result)
        self.assertEqual([frame["frameNum"] for frame in report["frames"]], [0, 1])
        for key, (a, b) in zip(KEYS, zip(*DEFAULT_SCORES)):
            harmonic = 2 / (1 / (a + 1) + 1 / (b + 1)) - 1
            self.assertEqual(report["pooled_metrics"][key],
                             {"min": min(a, b), "max": max(a, b), "mean": (a + b) / 2, "harmonic_mean": harmonic})

    def test_csv_has_the_same_scores(self) -> None:
        write_binary_pair()
        header, *rows = csv.reader(self.adm("--csv").out.decode().splitlines())
        self.assertEqual(header, ["frame", *KEYS])
        self.assertEqual([list(map(float, row)) for row in rows], [[0, *DEFAULT_SCORES[0]], [1, *DEFAULT_SCORES[1]]])

    def test_the_summary_names_the_worst_frame(self) -> None:
        reference, distorted = noise_clip(5, 40, 36), noise_clip(5, 40, 36)
        distorted.frames[3] = distorted.frames[0]
        write_pair(reference, distorted)
        pooled = strict_json(self.adm("--json"))["pooled_metrics"]
        summary = self.adm().out.decode()
        self.assertIn("5 frames", summary)
        for name in ("adm2", "aim"):
            metric = pooled["integer_" + name]
            figures = " +".join(f"{metric[kind]:.6f}" for kind in ("mean", "harmonic_mean", "min", "max"))
            self.assertRegex(summary, f"\\n{name} +{figures} +3\\n")

    def test_the_view_is_read_to_six_digits(self) -> None:
        write_binary_pair(seed=300)
        for distance in ("5.414", "5.414004"):
            result = self.adm("--json", "--view-dist", distance, "--display-height", "1080")
            self.assertEqual(frame_scores(result), OTHER_VIEW_SCORES)

    def test_the_v1_model_equals_its_options(self) -> None:
        write_binary_pair(65, 67, 203)
        spelled_out = "--gain-limit 1 --csf-mode 2 --noise-weight 0.02 --detail-weight 0.7 --adm3-floor 0.5".split()
        for options in (["--model", "v1"], spelled_out):
            self.assertEqual(frame_scores(self.adm("--json", "--view-dist", "5", *options)), V1_SCORES)

    def test_other_options_add_libvmafs_suffixed_keys(self) -> None:
        write_binary_pair()
        for options, suffix in (("", ""), ("--view-dist 3 --gain-limit 100", ""), ("--gain-limit 1.2", "_egl_1.2"),
                                ("--model v1", "_csf_2_dlmw_0.7_egl_1_min_0.5_nw_0.02"),
                                ("--model v1 --display-height 2160 --view-dist 1.5",
                                 "_csf_2_dlmw_0.7_egl_1_min_0.5_nw_0.02_nvd_1.5_rdh_2160")):
            report = strict_json(self.adm("--json", *options.split()))
            for scores in (report["frames"][1]["metrics"], report["pooled_metrics"]):
                self.assertEqual(set(scores), {*KEYS, *(key + suffix for key in KEYS), "psnr_y"})
                self.assertEqual([scores[key + suffix] for key in KEYS], [scores[key] for key in KEYS])

    def test_psnr_is_of_luma_and_has_libvmafs_ceiling(self) -> None:
        for colour, depth, kind in (("420jpeg", 8, "B"), ("422p10", 10, "H"), ("mono12", 12, "H"),
                                    ("mono16", 16, "H")):
            reference, distorted = noise_clip(2, 301, 34, colour), noise_clip(2, 301, 34, colour)
            distorted.frames[0] = distorted.frames[1]
            write_pair(reference, distorted)
            first, second = (array.array(kind, frame)[: 301 * 34] for frame in reference.frames)
            mean = sum((a - b) ** 2 for a, b in zip(first, second)) / len(first)
            header, *rows = csv.reader(self.adm("--csv", "--psnr").out.decode().splitlines())
            self.assertEqual(header, ["frame", *KEYS, "psnr_y"])
            self.assertAlmostEqual(float(rows[0][-1]), 10 * math.log10((2**depth - 1) ** 2 / mean), 10)
            self.assertEqual(float(rows[1][-1]), 6 * depth + 12)

    def test_options_override_the_model_in_any_order(self) -> None:
        write_binary_pair()
        v0 = "--gain-limit 100 --csf-mode 0 --noise-weight 0.03125 --detail-weight 0.5 --adm3-floor 0".split()
        self.assertEqual(frame_scores(self.adm("--json", *v0, "--model", "v1")), DEFAULT_SCORES)

    def test_scores_that_are_no_numbers_keep_the_json_valid(self) -> None:
        clip = noise_clip(2, 40, 36, "mono")
        clip.frames[0] = bytes([128]) * len(clip.frames[0])
        write_pair(clip, clip)
        result = self.adm("--json", "--noise-weight", "0")
        flat, textured = frame_scores(result)
        self.assertEqual(flat, [1, *[None] * 6])
        self.assertEqual(strict_json(result)["pooled_metrics"]["integer_adm3"]["mean"], textured[-1])
        self.assertIn("not a number in 1 of 2 frames", result.messages)
        self.assertIn("0,1" + ",nan" * 6, self.adm("--csv", "--noise-weight", "0").out.decode())

    def test_cuda_prints_the_same_for_more_frames_than_are_queued(self) -> None:
        if b"in use:     cuda" not in self.run_program("info").out:
            self.skipTest("this build has no CUDA")
        reference, distorted = noise_clip(40, 36, 34, "420p10"), noise_clip(40, 36, 34, "420p10")
        distorted.frames.reverse()
        write_pair(reference, distorted)
        on_cpu = self.adm("--csv").out
        self.assertEqual(len(on_cpu.splitlines()), 41)
        self.assertEqual(self.adm("--csv", backend="cuda").out, on_cpu)


class Inputs(AdmTest):
    def test_a_pipe_with_other_chroma_scores_the_same(self) -> None:
        write_binary_pair()
        luma = binary_clip(64, 64, 32 * 14 + 4).frames
        piped = Y4m(["W64", "H64", "F50:1", "C444"], [frame * 3 for frame in luma]).encode()
        result = self.run_program("adm", "ref.y4m", "-", "--json", "--backend", "cpu", stdin=piped)
        self.assertEqual(frame_scores(result), DEFAULT_SCORES)
        self.assertIn("paired by number", result.messages)

    def test_unequal_lengths_are_scored_as_far_as_both_go(self) -> None:
        for lengths, shorter in (((2, 30), "ref.y4m"), ((30, 2), "dis.y4m")):
            write_pair(*(noise_clip(length, 34, 34) for length in lengths))
            result = self.adm("--json")
            self.assertEqual(len(frame_scores(result)), 2)
            self.assertIn(f"warning: {shorter} ends after 2 frames", result.messages)

    def test_the_frames_before_a_damaged_one_are_reported(self) -> None:
        write_binary_pair()
        Path("dis.y4m").write_bytes(Path("dis.y4m").read_bytes()[:-100])
        result = self.adm("--json", status=1)
        self.assertEqual(frame_scores(result), DEFAULT_SCORES[:1])
        self.assertIn("dis.y4m", result.messages)

    def test_clips_that_cannot_be_scored_are_named(self) -> None:
        sound = noise_clip(1, 34, 34)
        for reference, distorted, words in ((noise_clip(1, 34, 32), sound, "ref.y4m is 34x32, and ADM needs at least"),
                                            (noise_clip(0, 34, 34), sound, "ref.y4m has no frames"),
                                            (sound, noise_clip(0, 34, 34), "dis.y4m has no frames")):
            write_pair(reference, distorted)
            result = self.adm("--json", "--plot", "plot.svg", status=1)
            self.assertIn(words, result.messages)
            self.assertEqual((result.out, len(result.messages.splitlines())), (b"", 1))
            self.assert_files("ref.y4m", "dis.y4m")

    def test_wrong_usage(self) -> None:
        write_binary_pair()
        for options, words in (("--gain-limit 0", "1 to 100"), ("--view-dist 2", "at least 3240"),
                               ("--csf-mode 1", "0|2|3"), ("--model v1 --view-dist 4", "no table"),
                               ("--json --csv", "not both"), ("--plot -", "name of a file"),
                               ("--plot a.png", "writes SVG")):
            self.assertIn(words, self.adm(*options.split(), status=2).messages)
        self.assertIn("standard input", self.run_program("adm", "-", "-", status=2).messages)
        self.assertIn("DIS is missing", self.run_program("adm", "ref.y4m", status=2).messages)


class Ladder(AdmTest):
    NAMES = ("dis.y4m", "small.y4m", "short.y4m")

    def setUp(self) -> None:
        super().setUp()
        reference, distorted = noise_clip(20, 40, 36), noise_clip(20, 40, 36)
        for rank, frame in enumerate((17, 3, 11, 4, 9, 12)):
            distorted.frames[frame] = bytes(128 + (value - 128) * rank // 8 for value in reference.frames[frame])
        write_pair(reference, distorted)
        Path("small.y4m").write_bytes(noise_clip(20, 20, 18).encode())
        Path("short.y4m").write_bytes(noise_clip(7, 40, 36, "420p10").encode())

    def plot(self) -> ElementTree.Element:
        return ElementTree.parse("plot.svg").getroot()

    def test_one_pass_gives_what_single_runs_do(self) -> None:
        piped = Path("ref.y4m").read_bytes()
        ladder = strict_json(self.command("adm", "-", *self.NAMES, "--json", stdin=piped))["renditions"]
        table = list(csv.DictReader(self.adm(*self.NAMES[1:], "--csv").out.decode().splitlines()))
        summary = self.adm(*self.NAMES[1:]).out.decode()
        self.assertEqual([len(each["frames"]) for each in ladder], [20, 20, 7])
        for name, together in zip(self.NAMES, ladder):
            alone = strict_json(self.command("adm", "ref.y4m", name, "--json"))
            self.assertEqual(together, {key: alone[key] for key in together})
            self.assertEqual([{key: float(row[key]) for key in [*KEYS, "psnr_y"]} for row in table
                              if row["file"] == name], [frame["metrics"] for frame in alone["frames"]])
            self.assertRegex(summary, f" {alone['pooled_metrics']['integer_adm2']['mean']:.6f} .* {name}\n")

    def test_cuda_gives_the_same(self) -> None:
        if b"in use:     cuda" not in self.run_program("info", program=WITHOUT_FFMPEG).out:
            self.skipTest("there is no CUDA driver")
        half = Y4m(["W40", "H36", "F25:2"], noise_clip(20, 40, 36).frames[1::2])
        Path("half.y4m").write_bytes(half.encode())
        on_cpu, on_cuda = (self.run_program("adm", "ref.y4m", "half.y4m", "short.y4m", "--csv", "--backend", backend,
                                            program=WITHOUT_FFMPEG).out for backend in ("cpu", "cuda"))
        self.assertEqual((on_cuda, len(on_cpu.splitlines())), (on_cpu, 18))

    def test_a_damaged_rendition_does_not_stop_the_others(self) -> None:
        Path("short.y4m").write_bytes(Path("short.y4m").read_bytes()[:-1])
        result = self.adm("short.y4m", "--json", "--plot", "plot.svg", status=1)
        self.assertEqual([len(each["frames"]) for each in strict_json(result)["renditions"]], [20, 6])
        self.assertEqual([len(line) for line in lines_of(self.plot())], [20, 6, 20, 6])

    def test_the_worst_frames_are_named(self) -> None:
        self.assertEqual(strict_json(self.adm("--json"))["worst_frames"], [17, 3, 11, 4, 9])
        summary = self.adm("--plot", "plot.svg").out.decode()
        self.assertEqual(re.findall(r"frame (\d+) at 0:00:00.(\d+)", summary),
                         [(str(frame), str(40 * frame)) for frame in (17, 3, 11, 4, 9)])
        self.assertIn("17, 3, 11, 4, 9", "".join(self.plot().itertext()))

    def test_the_plot_shows_the_scores_on_its_axes(self) -> None:
        frames = strict_json(self.adm("--json", "--plot", "plot.svg"))["frames"]
        labels = {text.text: text for text in self.plot().iter(SVG + "text") if text.get("text-anchor")}
        left, right = (float(labels[time].attrib["x"]) for time in ("0.1", "0.7"))
        low, high = (float(labels[score].attrib["y"]) - 4 for score in ("20", "60"))
        for (x, y), frame in zip(lines_of(self.plot())[1], frames, strict=True):
            self.assertAlmostEqual(0.1 + 0.6 * (x - left) / (right - left), frame["time"], delta=0.001)
            self.assertAlmostEqual(20 + 40 * (y - low) / (high - low), frame["metrics"]["psnr_y"], delta=0.1)

    def test_a_long_plot_is_small_and_keeps_a_dip(self) -> None:
        clip = Y4m(["W33", "H33", "F12:1", "Cmono"], noise_clip(1, 33, 33, "mono").frames * 2500)
        write_pair(clip, Y4m(clip.tags, [*clip.frames[:1234], bytes(33 * 33), *clip.frames[1235:]]))
        self.adm("--plot", "plot.svg", "--threads", "1")
        heights = [y for _, y in lines_of(self.plot())[0]]
        self.assertLess(len(heights), 1000)
        self.assertEqual((len(set(heights)), heights.count(max(heights))), (2, 1))
        self.assertIn("0:03:00", "".join(self.plot().itertext()))

    def test_the_plot_replaces_nothing_unasked(self) -> None:
        Path("plot.svg").write_text("old")
        result = self.adm("--plot", "plot.svg", status=1)
        self.assertIn("give -y", result.messages)
        self.adm("--plot", "plot.svg", "-y", "--view-dist", "2", status=2)
        self.assertEqual((result.out, Path("plot.svg").read_text()), (b"", "old"))
        self.adm("--plot", "plot.svg", "-y")
        self.assertEqual(self.plot().tag, SVG + "svg")
        Path("link").symlink_to("dis.y4m")
        self.assertIn("is the input", self.adm("--plot", "link", "-y", status=1).messages)
        self.assert_files("ref.y4m", *self.NAMES, "plot.svg", "link")

    def test_names_stay_text(self) -> None:
        name = os.fsdecode(b'=a,"<b>&\xc3\xa9\x1b\xff.y4m')
        os.rename("small.y4m", name)
        result = self.adm(name, "--json", "--plot", "plot.svg")
        self.assertEqual(strict_json(result)["renditions"][1]["file"], '=a,"<b>&\xe9\x1b\ufffd.y4m')
        spelled = '=a,"<b>&\xe9\\x1b\\xff.y4m'
        self.assertIn(spelled, self.plot().itertext())
        self.assertEqual(list(csv.reader(self.adm(name, "--csv").out.decode().splitlines()))[-1][-1], "./" + spelled)
        self.assertNotIn(b"\x1b", self.adm(name).out)
