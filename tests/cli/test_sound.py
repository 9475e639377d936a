"""Sound that has to be converted, that cannot be kept, or that outlasts the picture."""

import array
from pathlib import Path

from media import TWICE, MediaTest, ffmpeg, peak_megabytes, probe

PICTURE = "-f lavfi -i color=gray:32x32:25:d=0.4"


def loud_channels(path: str) -> list[bool]:
    count = probe(path)["streams"][1]["channels"]
    samples = array.array("h", ffmpeg(f"-i {path} -vn -f s16le -"))
    return [max(samples[channel::count]) > 1000 for channel in range(count)]


class Layouts(MediaTest):
    def test_a_channel_stays_in_its_place(self) -> None:
        for layout, channel, target, expected, index in [
            ("quad", "BL", "out.webm", "quad", 2),
            ("3.0", "FC", "out.webm", "3.0", 2),
            ("2.1", "LFE", "out.webm", "5.1", 3),
            ("5.1(side)", "SR", "out.webm", "5.1", 5),
            ("4.0", "BC", "out.webm", "6.1", 4),
            ("7.1", "SL", "out.webm", "7.1", 6),
            ("quad", "BR", "out.ts", "quad", 3),
            ("5.1(side)", "SL", "out.ts", "5.1", 4),
        ]:
            with self.subTest(layout=layout, target=target):
                ffmpeg(f"{PICTURE} -f lavfi -i sine=80:d=0.4 -af pan={layout}|{channel}=0.9*c0 -c:a wavpack in.mkv")
                self.interpolate("in.mkv", target, "-y", *TWICE)
                self.assertEqual(probe(target)["streams"][1]["channel_layout"], expected)
                self.assertEqual([n for n, is_loud in enumerate(loud_channels(target)) if is_loud], [index])

    def test_mixing_down_is_announced(self) -> None:
        ffmpeg(f"{PICTURE} -f lavfi -i sine=d=0.4 -af pan=5.1|FC=c0 -c:a flac in.mkv")
        self.assertIn("6 channels of stream 1 are mixed down", self.interpolate("in.mkv", "out.mpg", *TWICE).messages)
        self.assertEqual(loud_channels("out.mpg"), [True, True])


class Reasons(MediaTest):
    def test_each_warning_gives_its_own(self) -> None:
        ffmpeg(f"{PICTURE} -f lavfi -i sine=d=0.4 -c:a flac in.mkv")
        self.assertIn("out.gif cannot hold it", self.interpolate("in.mkv", "out.gif", *TWICE).messages)
        Path("odd.mkv").write_bytes(Path("in.mkv").read_bytes().replace(b"A_FLAC", b"A_NONE"))
        self.assertIn("cannot decode it", self.interpolate("odd.mkv", "out.mp4", *TWICE).messages)


class Length(MediaTest):
    def test_sound_after_the_picture_is_kept_and_takes_no_memory(self) -> None:
        peaks = []
        for seconds in (30, 150):
            ffmpeg(f"{PICTURE} -f lavfi -i anoisesrc=d={seconds} -ac 2 -c:a pcm_s32le -c:v libvpx-vp9 in.mkv")
            peaks.append(peak_megabytes("interpolate", "in.mkv", "out.mkv", "-y", "--encoder", "libvpx-vp9", *TWICE))
        self.assertLess(peaks[1], peaks[0] + 20)
        self.assertEqual(ffmpeg("-i out.mkv -vn -c copy -f md5 -"), ffmpeg("-i in.mkv -vn -c copy -f md5 -"))
