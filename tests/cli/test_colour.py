"""A frame has the same colours in every kind of output."""

import struct
from pathlib import Path

from media import MediaTest, ffmpeg, probe
from support import BLEND, WITHOUT_FFMPEG, Y4m, decode_y4m

SAME = ("--factor", "1", *BLEND)
PATCHES = [(200, 30, 30), (30, 180, 40), (30, 40, 200), (230, 180, 150)]
# The shares of red and blue in luma.
MATRICES = {"bt709": (0.2126, 0.0722), "smpte170m": (0.299, 0.114), "fcc": (0.30, 0.11), "smpte240m": (0.212, 0.087),
            "bt2020nc": (0.2627, 0.0593)}


def to_yuv(colour: tuple[int, int, int], matrix: str, is_full: bool = False) -> list[int]:
    r, g, b = (level / 255 for level in colour)
    if matrix == "ycgco":
        y, u, v = (r + 2 * g + b) / 4, (2 * g - r - b) / 4, (r - b) / 2
    else:
        red, blue = MATRICES[matrix]
        y = red * r + (1 - red - blue) * g + blue * b
        u, v = (b - y) / (2 - 2 * blue), (r - y) / (2 - 2 * red)
    black, luma, chroma = (0, 255, 255) if is_full else (16, 219, 224)
    return [round(black + luma * y), round(128 + chroma * u), round(128 + chroma * v)]


def patches(width: int, matrix: str, is_full: bool = False) -> bytes:
    """Four stripes, 16 rows high, as Y4M."""
    samples = [to_yuv(colour, matrix, is_full) for colour in PATCHES]
    planes = [b"".join(bytes([yuv[plane]]) * (width // 4 >> (plane > 0)) for yuv in samples) * (16 >> (plane > 0))
              for plane in range(3)]
    tags = [f"W{width}", "H16", "F25:1", "C420jpeg", f"XCOLORRANGE={'FULL' if is_full else 'LIMITED'}"]
    return Y4m(tags, [b"".join(planes)]).encode()


def write_tagged(path: str, width: int, matrix: str, is_full: bool = False) -> None:
    Path("plain.y4m").write_bytes(patches(width, matrix, is_full))
    ffmpeg(f"-i plain.y4m -vf setparams=colorspace={matrix} -colorspace {matrix} -c:v ffv1 {path}")


class Colours(MediaTest):
    def check(self, path: str, matrix: str = "auto") -> None:
        row = ffmpeg(f"-i {path} -vf scale=in_color_matrix={matrix}:flags=accurate_rnd+full_chroma_int,format=rgb24,"
                     "crop=iw:1:0:8 -frames:v 1 -f rawvideo -")
        found = [row[len(row) // 24 * 3 * n + channel] for n in (1, 3, 5, 7) for channel in range(3)]
        self.assertLessEqual(max(abs(a - b) for a, b in zip(found, sum(PATCHES, ()), strict=True)), 4, (path, found))

    def test_every_output_of_a_tagged_source(self) -> None:
        write_tagged("in.mkv", 64, "bt709")
        for target in ("out.png", "out.ppm", "out.jpg", "out.tif", "out.gif", "out.dpx", "out.webm", "out.mpg"):
            self.interpolate("in.mkv", target, *SAME)
            self.check(target, "bt601" if target in ("out.jpg", "out.tif", "out.mpg") else "auto")

    def test_every_matrix_in_both_ranges(self) -> None:
        for number, matrix in enumerate([*MATRICES, "ycgco"]):
            with self.subTest(matrix):
                write_tagged("in.mkv", 64, matrix, is_full=number % 2 == 0)
                for target in ("out.ppm", "out.jpg"):
                    self.interpolate("in.mkv", target, "-y", *SAME)
                    self.check(target, "bt601")

    def test_a_matrix_that_cannot_be_converted_gets_a_warning(self) -> None:
        Path("plain.y4m").write_bytes(patches(64, "bt2020nc"))
        ffmpeg("-i plain.y4m -c:v libx264 -x264-params colormatrix=ictcp in.h264")
        self.assertIn("ictcp cannot be converted", self.interpolate("in.h264", "out.png", *SAME).messages)

    def test_untagged_video_goes_by_its_size_in_and_out(self) -> None:
        for width, matrix in ((1280, "bt709"), (720, "smpte170m")):
            Path("in.y4m").write_bytes(patches(width, matrix))
            for program in ({}, {"program": WITHOUT_FFMPEG}):
                for names in (("in.y4m", "out.ppm"), ("out.ppm", "out.y4m")):
                    self.run_program("interpolate", *names, "-y", "--backend", "cpu", *SAME, **program)
                self.check("out.ppm")
                self.check("out.y4m", matrix)

    def test_a_new_size_does_not_change_the_matrix(self) -> None:
        self.interpolate("-", "out.mp4", *SAME, "--compare", stdin=patches(720, "smpte170m"))
        self.assertEqual(probe("out.mp4")["streams"][0]["color_space"], "smpte170m")

    def test_wide_jpeg_and_tiff_stay_bt601(self) -> None:
        Path("in.y4m").write_bytes(patches(1280, "bt709"))
        for image in ("1.jpg", "1.tif"):
            self.interpolate("in.y4m", image, *SAME)
            self.check(image, "bt601")
            for target, matrix in (("out.png", "auto"), ("out.mp4", "auto")):
                self.interpolate(image, target, "-y", *SAME)
                self.check(target, matrix)

    def test_a_codec_without_tags_gets_what_players_assume(self) -> None:
        write_tagged("in.mkv", 1280, "smpte170m", is_full=True)
        self.interpolate("in.mkv", "out.avi", "--encoder", "mpeg4", *SAME)
        self.check("out.avi", "bt709")

    def test_y4m_keeps_the_samples_and_says_what_it_cannot_state(self) -> None:
        write_tagged("in.mkv", 64, "bt709")
        result = self.interpolate("in.mkv", "-", *SAME)
        self.assertEqual(decode_y4m(result.out).frames, decode_y4m(patches(64, "bt709")).frames)
        self.assertIn("colour matrix", result.messages)

    def test_grey_keeps_its_black_and_white(self) -> None:
        for tags, levels in ((["XCOLORRANGE=LIMITED"], (16, 235)), ([], (0, 255))):
            Path("in.y4m").write_bytes(Y4m(["W32", "H16", "F25:1", "Cmono", *tags],
                                           [b"".join(bytes([level]) * 256 for level in levels)]).encode())
            for target in ("out.pgm", "out.ppm", "out.png", "out.jpg", "out.mp4"):
                self.interpolate("in.y4m", target, "-y", *SAME)
                grey = ffmpeg(f"-i {target} -pix_fmt rgb24 -f rawvideo -")
                self.assertLessEqual(max(grey[0], 255 - grey[-1]), 1, (tags, target))

    def test_deep_white_is_white(self) -> None:
        white = struct.pack("<H", 940) * 64 + struct.pack("<H", 512) * 128
        Path("in.y4m").write_bytes(Y4m(["W8", "H8", "F25:1", "C444p10"], [white]).encode())
        for image in ("out.ppm", "out.png"):
            self.interpolate("in.y4m", image, *SAME)
            self.assertEqual(set(ffmpeg(f"-i {image} -f rawvideo -")), {255})
        self.assertEqual(self.frames_from("out.ppm", *SAME, "--output-format", "y4m"), [white])

    def test_chroma_lies_where_the_file_says(self) -> None:
        """V rises by 8 a pixel, so half a pixel is 4 steps of V."""
        frame = bytes([128]) * (16 * 4 + 8 * 2) + bytes(range(72, 200, 16)) * 2
        for program in ({}, {"program": WITHOUT_FFMPEG}):
            for tag, position in (("C420mpeg2", 4), ("C420jpeg", 3.75)):
                result = self.run_program("interpolate", "-", "-", "--output-format", "ppm", "--backend", "cpu", *SAME,
                                          stdin=Y4m(["W16", "H4", tag], [frame]).encode(), **program)
                red = 255 * (112 / 219 + 1.402 * (72 + 16 * position - 128) / 224)
                self.assertAlmostEqual(result.out[-24], red, delta=1.5)
