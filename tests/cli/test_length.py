"""How long the last frame lasts, and which rate a container really has."""

from media import TWICE, MediaTest, ffmpeg
from support import BLEND, decode_y4m


def source(rate: str, frames: int) -> str:
    return f"-f lavfi -i testsrc2=64x48:{rate} -frames:v {frames}"


class Rates(MediaTest):
    def doubled_rate(self, path: str) -> tuple[str | None, int]:
        clip = decode_y4m(self.interpolate(path, "-", *TWICE).out)
        return clip.tag("F"), len(clip.frames)

    def test_the_factor_multiplies_the_real_rate(self) -> None:
        for rate, doubled in (("25", "50:1"), ("30000/1001", "60000:1001")):
            ffmpeg(f"{source(rate, 40)} in.mp4")
            for name in ("in.avi", "in.ts", "in.flv", "in.mkv", "in.nut", "in.h264"):
                with self.subTest(rate=rate, name=name):
                    ffmpeg(f"-i in.mp4 -c copy {name}")
                    self.assertEqual(self.doubled_rate(name), (doubled, 80))

    def test_a_stated_rate_of_fields_or_of_the_clock(self) -> None:
        for name, stated in (("in.mkv", 50), ("in.avi", 600)):
            ffmpeg(f"{source('25', 40)} -fps_mode passthrough -r {stated} -c:v mjpeg {name}".replace(
                "-fps_mode passthrough", "-fps_mode vfr"))
            self.assertEqual(self.doubled_rate(name), ("50:1", 80))

    def test_a_long_frame_does_not_lower_the_rate(self) -> None:
        for name in ("in.gif", "in.mp4"):
            ffmpeg(f"{source('10', 12)} -vf setpts=PTS+gte(N\\,8)*5/TB -fps_mode vfr {name}")
            self.assertEqual(self.doubled_rate(name)[0], "20:1")
