"""Orientation that is stated on frames, and what a container crops."""

import re
import struct
from pathlib import Path

from media import PICTURE, MediaTest, ffmpeg, frames_of, probe
from support import BLEND

SAME = ("--factor", "1", *BLEND)
# What makes a picture upright, by EXIF's number.
UPRIGHT = {1: "null", 2: "hflip", 3: "hflip,vflip", 4: "vflip", 5: "transpose=cclock_flip", 6: "transpose=clock",
           7: "transpose=clock_flip", 8: "transpose=cclock"}


def exif_of(orientation: int) -> bytes:
    return struct.pack(">2sHIHHHIHHI", b"MM", 42, 8, 1, 0x112, 3, 1, orientation, 0, 0)


def with_exif(jpeg: bytes, orientation: int) -> bytes:
    exif = b"Exif\0\0" + exif_of(orientation)
    return jpeg[:2] + struct.pack(">HH", 0xFFE1, len(exif) + 2) + exif + jpeg[2:]


def grey_tiff(width: int, samples: bytes, orientation: int) -> bytes:
    height = len(samples) // width
    tags = {256: width, 257: height, 258: 8, 259: 1, 262: 1, 273: 8, 274: orientation, 277: 1, 278: height,
            279: len(samples)}
    entries = b"".join(struct.pack("<HHII", tag, 3, 1, value) for tag, value in tags.items())
    header = struct.pack("<2sHI", b"II", 42, 8 + len(samples))
    return header + samples + struct.pack("<H", len(tags)) + entries + bytes(4)


class GeometryTest(MediaTest):
    def has_recent_libraries(self) -> bool:
        return int(re.search(rb"libavformat (\d+)", self.run_program("info", "--backend", "cpu").out)[1]) >= 63


class Orientation(GeometryTest):
    def test_every_exif_orientation(self) -> None:
        jpeg = ffmpeg(f"{PICTURE} -frames:v 1 -f mjpeg -")
        Path("plain.jpg").write_bytes(jpeg)
        ffmpeg("-i plain.jpg -vf extractplanes=y plain.pgm")
        luma = Path("plain.pgm").read_bytes()[-64 * 48 :]
        for number, turning in UPRIGHT.items():
            with self.subTest(number):
                expected = ffmpeg(f"-i plain.pgm -vf {turning} -f rawvideo -")
                Path("1.jpg").write_bytes(with_exif(jpeg, number))
                Path("1.tif").write_bytes(grey_tiff(64, luma, number))
                for source in ("%d.jpg", "1.tif") if self.has_recent_libraries() else ("%d.jpg",):
                    self.assertTrue(self.frames_from(source, *SAME)[0].startswith(expected), source)

    def test_webp(self) -> None:
        if b"libwebp" not in ffmpeg("-encoders"):
            self.skipTest("ffmpeg cannot write WebP")
        ffmpeg(f"{PICTURE} -frames:v 1 -c:v libwebp plain.webp")
        has_exif = struct.pack("<4sII", b"VP8X", 10, 8) + (63).to_bytes(3, "little") + (47).to_bytes(3, "little")
        for number, turning in UPRIGHT.items():
            body = b"WEBP" + has_exif + Path("plain.webp").read_bytes()[12:] + b"EXIF\x1a\0\0\0" + exif_of(number)
            Path("in.webp").write_bytes(b"RIFF" + struct.pack("<I", len(body)) + body)
            self.assertEqual(self.frames_from("in.webp", *SAME), [ffmpeg(f"-i plain.webp -vf {turning} -f rawvideo -")])

    def test_photographs_stand_upright_in_mp4(self) -> None:
        Path("1.jpg").write_bytes(with_exif(ffmpeg(f"{PICTURE} -frames:v 1 -f mjpeg -"), 6))
        self.interpolate("%d.jpg", "out.mp4", *SAME)
        video = probe("out.mp4")["streams"][0]
        self.assertEqual((video["width"], video.get("side_data_list")), (48, None))

    def test_an_sei_message_turns_all_frames(self) -> None:
        coded = ffmpeg(f"{PICTURE} -frames:v 4 -bf 0 -f h264 -")
        Path("plain.h264").write_bytes(coded)
        quarter_anticlockwise = b"\0\0\1\6\x2f\3" + int(f"000{0x4000:016b}01001", 2).to_bytes(3, "big") + b"\x80"
        Path("in.h264").write_bytes(coded.replace(b"\0\0\1\x65", quarter_anticlockwise + b"\0\0\1\x65", 1))
        ffmpeg("-i plain.h264 -vf transpose=cclock upright.y4m")
        self.interpolate("in.h264", "out.mp4", *SAME, "--encoder-options", "qp=0")
        self.assertEqual(frames_of("out.mp4"), frames_of("upright.y4m"))


class Cropping(GeometryTest):
    def test_a_clean_aperture(self) -> None:
        if not self.has_recent_libraries():
            self.skipTest("these libraries may not tell how a container crops")
        ffmpeg(f"{PICTURE} -frames:v 3 whole.mov")
        data = bytearray(Path("whole.mov").read_bytes())
        clap = struct.pack(">I4s8i", 40, b"clap", 40, 1, 32, 1, 4, 1, 2, 1)
        at = data.index(b"moov")
        for box in (b"moov", b"trak", b"mdia", b"minf", b"stbl", b"stsd", b"avc1"):
            at = data.index(box, at)
            struct.pack_into(">I", data, at - 4, struct.unpack_from(">I", data, at - 4)[0] + len(clap))
        at = data.index(b"avcC", at) - 4
        Path("in.mov").write_bytes(data[:at] + clap + data[at:])
        ffmpeg("-i whole.mov -vf crop=40:32:16:10 cropped.y4m")
        self.assertEqual(self.frames_from("in.mov", *SAME), frames_of("cropped.y4m"))
