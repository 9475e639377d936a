"""Alpha from and to the formats that hold it, and GIF's palette."""

import math
from pathlib import Path

from media import TWICE, MediaTest, ffmpeg, probe
from support import BLEND, noise

WIDTH, HEIGHT = 64, 32
SAME = ("--factor", "1", *BLEND)
RAW = ("--size", f"{WIDTH}x{HEIGHT}", "--pixel-format", "rgba", "--input-rate", "10")


def bar(start: int, end: int, colour: tuple[int, int, int] = (200, 120, 40)) -> bytes:
    """RGBA that is opaque between two columns."""
    return b"".join(bytes([*colour, 255 * (start <= x < end)]) for x in range(WIDTH)) * HEIGHT


def decoded(path: str) -> list[bytes]:
    decoder = {"vp9": "-c:v libvpx-vp9", "vp8": "-c:v libvpx"}.get(probe(path)["streams"][0]["codec_name"], "")
    data = ffmpeg(f"{decoder} -i {path} -fps_mode passthrough -pix_fmt rgba -f rawvideo -")
    size = 4 * WIDTH * HEIGHT
    return [data[at : at + size] for at in range(0, len(data), size)]


def shape(frame: bytes) -> list[bool]:
    """Of the last row."""
    return [alpha >= 128 for alpha in frame[-4 * WIDTH + 3 :: 4]]


class Alpha(MediaTest):
    FRAMES = (bar(8, 24), bar(16, 32), bar(24, 40))

    def setUp(self) -> None:
        super().setUp()
        Path("in.rgba").write_bytes(b"".join(self.FRAMES))

    def test_it_passes_through_every_format_that_holds_it(self) -> None:
        source = ("in.rgba", *RAW)
        for target, *options in [("a.mov",), ("b.webm",), ("c%d.png",), ("d.gif",), ("e.mkv",),
                                 ("f.mov", "--encoder", "prores"), ("g.webm", "--encoder", "libvpx"),
                                 ("h.mkv", "--encoder", "ffv1"), ("i.gif",)]:
            messages = self.interpolate(source[0], target, *source[1:], *options, *SAME).messages
            self.assertNotIn("transparency", messages)
            frames = decoded(target) if "%" not in target else decoded("c1.png") + decoded("c2.png") + decoded("c3.png")
            self.assertEqual([shape(frame) for frame in frames], [shape(frame) for frame in self.FRAMES], target)
            source = (target, "--input-rate", "10")
        for got, expected in zip(frames[0][4 * 16 :], (200, 120, 40), strict=False):
            self.assertAlmostEqual(got, expected, delta=8)

    def test_new_frames_get_the_alpha_in_between(self) -> None:
        self.interpolate("in.rgba", "in.mov", *RAW, *SAME)
        self.interpolate("in.mov", "out.mov", *TWICE)
        self.assertAlmostEqual(decoded("out.mov")[1][4 * 12 + 3], 128, delta=2)

    def test_grey_with_alpha(self) -> None:
        ffmpeg(f"-f rawvideo -s {WIDTH}x{HEIGHT} -pix_fmt rgba -i in.rgba -frames:v 1 -pix_fmt ya8 1.png")
        self.interpolate("%d.png", "out%d.png", *SAME)
        self.assertEqual(decoded("out1.png"), decoded("1.png"))

    def test_an_output_without_it_warns_once(self) -> None:
        Path("late.rgba").write_bytes(bar(0, WIDTH) + b"".join(self.FRAMES))
        for target in (["a.mp4"], ["b.y4m"], ["c%d.jpg"], ["d%d.ppm"], ["e.mp4", "--encoder", "libvpx-vp9"],
                       ["f.mov", "--encoder", "prores_ks", "--encoder-options", "profile=hq"]):
            messages = self.interpolate("late.rgba", *target, *RAW, *SAME).messages
            self.assertEqual(messages.count("warning: the transparency is left out"), 1, target)

    def test_opaque_frames_need_no_warning_and_no_other_encoder(self) -> None:
        self.interpolate("-", "in.gif", *RAW, *SAME, stdin=bar(0, WIDTH) * 2)
        self.assertNotIn("warning", self.interpolate("in.gif", "out.mov", *SAME).messages)
        self.assertEqual(probe("out.mov")["streams"][0]["codec_name"], "h264")


class Gif(MediaTest):
    def through_gif(self, frames: list[bytes]) -> list[bytes]:
        self.interpolate("-", "out.gif", "-y", *RAW, *SAME, stdin=b"".join(frames))
        return decoded("out.gif")

    def test_few_colours_come_back_exactly_whenever_they_appear(self) -> None:
        def speckled(seed: int) -> bytes:
            colours = noise(600, 8, seed)
            return b"".join(colours[n % 200 * 3 :][:3] + b"\xff" for n in noise(WIDTH * HEIGHT, 8, 9))

        frames = [speckled(seed) for seed in (1, 1, 2, 1, 3)] + [bar(0, WIDTH, (level, 0, 0)) for level in (9, 99, 9)]
        self.assertEqual(self.through_gif(frames), frames)
        self.assertEqual(self.through_gif(frames[5:]), frames[5:])

    def test_many_colours_come_close(self) -> None:
        frame = bytes(level for y in range(HEIGHT) for x in range(WIDTH) for level in (90 + x, 60 + 2 * y, x + y, 255))
        errors = [(a - b) ** 2 for a, b in zip(self.through_gif([frame])[0], frame, strict=True)]
        self.assertGreater(10 * math.log10(255**2 * len(errors) * 0.75 / sum(errors)), 40)

    def test_opaque_and_transparent_frames_take_turns(self) -> None:
        frames = [bar(0, WIDTH), bar(0, WIDTH), bar(8, 24), bar(0, WIDTH), bar(0, 0), bar(30, 40), bar(0, WIDTH)]
        self.assertEqual([shape(frame) for frame in self.through_gif(frames)], [shape(frame) for frame in frames])

    def test_more_than_50_frames_a_second_get_a_warning(self) -> None:
        for rate, warns in (("50", False), ("50.5", True), ("60", True)):
            result = self.interpolate("-", "out.gif", "-y", *RAW, "--fps", rate, *BLEND, stdin=bar(0, 9) * 2)
            self.assertEqual("players slow a GIF" in result.messages, warns)
