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
            ffmpeg(f"{source(str(stated), 40)} -vf setpts=N*{stated // 25} -fps_mode passthrough -c:v mjpeg {name}")
            self.assertEqual(self.doubled_rate(name), ("50:1", 80))

    def test_a_long_frame_does_not_lower_the_rate(self) -> None:
        for name in ("in.gif", "in.mp4"):
            ffmpeg(f"{source('10', 12)} -vf setpts=PTS+gte(N\\,8)*5/TB -fps_mode vfr {name}")
            self.assertEqual(self.doubled_rate(name)[0], "20:1")


class LastFrame(MediaTest):
    def count_at_30(self, path: str) -> int:
        return len(self.frames_from(path, "--fps", "30", *BLEND))

    def test_a_gif_that_ends_on_a_still(self) -> None:
        ffmpeg(f"{source('10', 4)} -final_delay 300 in.gif")
        self.assertEqual(self.count_at_30("in.gif"), 99)

    def test_a_long_last_frame(self) -> None:
        ffmpeg(f"{source('10', 4)} -bf 0 plain.mp4")
        ffmpeg("-i plain.mp4 -c copy -bsf:v setts=duration=if(eq(N\\,3)\\,2/TB\\,DURATION) in.mp4")
        ffmpeg("-i in.mp4 -c copy in.mkv")
        ffmpeg("-i in.mp4 -f lavfi -i sine=d=4 -c:v copy -c:a flac sound.mkv")
        for name in ("in.mp4", "in.mkv", "sound.mkv"):
            self.assertEqual(self.count_at_30(name), 69, name)

    def test_a_short_last_frame_after_a_long_one(self) -> None:
        for name in ("in.mp4", "in.mkv", "in.gif", "in.avi"):
            with self.subTest(name):
                options = "-final_delay 10" * name.endswith("gif")
                ffmpeg(f"{source('10', 9)} -vf setpts=PTS+gte(N\\,8)*1.5/TB -fps_mode vfr {options} {name}")
                self.assertEqual(self.count_at_30(name), 72)

    def test_rounded_lengths_add_no_frame(self) -> None:
        for rate, frames in (("30", 25), ("24000/1001", 7), ("60", 1)):
            for name in ("in.mp4", "in.mkv", "in.ts"):
                ffmpeg(f"{source(rate, frames)} -c:v libx264 {name}")
                if frames > 1 or name != "in.ts":
                    self.assertEqual(len(self.frames_from(name, "--factor", "5", *BLEND)), 5 * frames, (rate, name))
