"""Cases in which NVDEC must give the bytes of software. They run on the emulated driver and on a GPU."""

from pathlib import Path

from media import MediaTest, ffmpeg
from support import BLEND

X264 = "-c:v libx264 -preset veryfast -g 6"
X265 = "-c:v libx265 -preset ultrafast -x265-params log-level=none:keyint=6:pools=none"
TWICE = ("--factor", "2", *BLEND)


class BothDecoders(MediaTest):
    program: str
    width: int
    height: int

    def make(self, name: str, encoding: str = X264, frames: int = 5, wider: int = 0) -> str:
        ffmpeg(f"-f lavfi -i testsrc2={self.width + wider}x{self.height}:25 -frames:v {frames} {encoding} {name}")
        return name

    def on_gpu(self, *arguments: str, status: int = 0, stdin: bytes = b""):
        return self.run_program(*arguments, "--backend", "cuda", status=status, stdin=stdin, program=self.program)

    def compare(self, *arguments: str, says: str = "by NVDEC", chosen: tuple = (), stdin: bytes = b"") -> str:
        expected = self.command(*arguments, stdin=stdin)
        found = self.on_gpu(*arguments, *chosen, stdin=stdin)
        self.assertIn(says, found.messages)
        self.assertGreater(len(expected.out), 100)
        self.assertTrue(found.out == expected.out, found.messages)
        return found.messages

    def test_h264(self):
        for encoding in ("", "-pix_fmt yuvj420p", "-qp 0", "-flags +ildct+ilme"):
            with self.subTest(encoding):
                messages = self.compare("enhance", self.make("in.mkv", f"{X264} {encoding}"), "-")
                self.assertNotIn("software", messages)

    def test_hevc(self):
        for layout in ("yuv420p", "yuv420p10le", "yuv420p12le", "yuv444p10le"):
            with self.subTest(layout):
                # Older cards lack the last two.
                says = "is decoded by NVDEC" if layout in ("yuv420p", "yuv420p10le") else "is decoded"
                self.compare("enhance", self.make("in.mp4", f"{X265} -pix_fmt {layout}"), "-", says=says)

    def test_every_job(self):
        clip = self.make("in.mp4", frames=3)
        for job in (("interpolate", "--fps", "60", "--preset", "fast"), ("denoise", "--preset", "fast"),
                    ("deinterlace", "--preset", "fast", "--order", "top"), ("flow", "--output-format", "flo")):
            with self.subTest(job):
                self.compare(job[0], clip, "-", *job[1:])
        self.compare("vectors", clip, "--csv", "--range", "4")
        self.compare("vectors", self.make("deep.mp4", f"{X265} -pix_fmt yuv420p10le", 2), "--csv", "--range", "4")

    def test_adm(self):
        reference = self.make("in.mp4", frames=10)
        ffmpeg(f"-i in.mp4 {X264} -crf 35 alike.mp4")
        ffmpeg(f"-i in.mp4 -vf fps=15 {X264} slower.mp4")
        ffmpeg(f"-i in.mp4 -vf scale=iw*2:ih {X264} larger.mp4")
        self.compare("adm", reference, "alike.mp4", "--csv")
        messages = self.compare("adm", reference, "alike.mp4", "slower.mp4", "larger.mp4", "--csv")
        self.assertEqual(messages.count("by NVDEC"), 4)

    def test_parts_and_pipes(self):
        clip = self.make("in.mkv", frames=24)
        self.compare("interpolate", clip, "-", *TWICE, "--range", "38:4")
        self.compare("enhance", clip, "-", "--start", "0.6")
        piped = Path(self.make("short.ts", frames=3)).read_bytes()
        self.compare("deinterlace", "-", "-", "--preset", "fast", stdin=piped)

    def test_changes_in_mid_stream(self):
        first = Path(self.make("a.h264")).read_bytes()
        # Some FFmpeg after 5.1, such as 9.0, gives a new range also to the two frames that it holds back.
        range_frame = "5" if b"libavformat 59." in self.run_program("info").out else "[35]"
        for change, wider, frame in (("", 32, "5"), ("-pix_fmt yuv422p", 0, "5"),
                                     ("-pix_fmt yuvj420p", 0, range_frame)):
            with self.subTest(change):
                second = Path(self.make("b.h264", f"{X264} {change}", wider=wider)).read_bytes()
                Path("in.h264").write_bytes(first + second + first)
                self.assertRegex(self.compare("enhance", "in.h264", "-"), f"changes at frame {frame},")

    def test_cropping_on_all_sides(self):
        self.make("in.mp4", f"{X264} -x264-params crop-rect=64,2,4,6", wider=64)
        self.compare("enhance", "in.mp4", "-")

    def test_steps_on_the_host(self):
        clip = self.make("in.mp4")
        ffmpeg("-i in.mp4 -c copy -metadata:s:v rotate=90 turned.mp4")
        for arguments, reason in (((clip, "-", "--compare"), "--compare"), (("turned.mp4", "-"), "its frames")):
            self.compare("enhance", *arguments, says=f"is decoded in software: {reason}")
            self.compare("enhance", *arguments, chosen=("--decoder", "nvdec"))

    def test_a_size_that_the_hardware_lacks(self):
        self.make("in.mp4", f"-vf scale=16:16 {X264}")
        messages = self.compare("enhance", "in.mp4", "-", says="in software: NVDEC does not take this h264")
        self.assertIn("width 16", messages)
        self.assertIn("width 16", self.on_gpu("enhance", "in.mp4", "-", "--decoder", "nvdec", status=1).messages)

    def test_inexact_codecs_need_asking_for(self):
        self.make("in.mkv", "-c:v mpeg2video")
        self.compare("enhance", "in.mkv", "-", says="in software: NVDEC might not give the same bytes for mpeg2video")
        self.assertIn("by NVDEC", self.on_gpu("enhance", "in.mkv", "-", "--decoder", "nvdec").messages)
