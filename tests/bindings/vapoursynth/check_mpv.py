"""Plays files in a real mpv, with the line of configuration that the installed script prints. CI does not run it.

    CLIP=clip.y4m MOTIONINTERP=motioninterp MPV=mpv MPV_LINE=$(python -m motioninterp.mpv) python3 check_mpv.py

CLIP is as in tests/bindings/run. It needs ffmpeg, and Python 3.11.
"""

import json
import os
import socket
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

WIDTH, HEIGHT = 160, 120
FRAME_BYTES = WIDTH * HEIGHT * 3 // 2


def output_of(*command):
    result = subprocess.run(command, check=False, capture_output=True, timeout=120)
    assert result.returncode == 0, (result.stdout[-2000:], result.stderr)
    return result.stdout


class Remote:
    """Steers an mpv through its JSON protocol."""

    def __init__(self, connection):
        self.lines = connection.makefile("rw")

    def wait_for(self, is_wanted):
        return next(message for message in map(json.loads, self.lines) if is_wanted(message))

    def call(self, *command):
        print(json.dumps({"command": command}), file=self.lines, flush=True)
        return self.wait_for(lambda message: "error" in message).get("data")

    def call_and_settle(self, *command):
        self.call(*command)
        self.wait_for(lambda message: message.get("event") == "playback-restart")


class Mpv(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.configure(os.environ["MPV_LINE"])
        self.mpv = [os.environ["MPV"], f"--config-dir={self.folder}", "--no-audio", "--quiet"]

    def configure(self, line):
        # When it writes a file, mpv reads only the profile for that.
        (self.folder / "mpv.conf").write_text(f"{line}\n[encoding]\n{line}\n")

    def video(self, name, rate="24", filters="null", codec="libx264", loops=0):
        file = self.folder / name
        source = ["-stream_loop", str(loops), "-r", rate, "-i", os.environ["CLIP"]]
        filters = f"scale={WIDTH}:{HEIGHT},{filters}"
        output_of("ffmpeg", "-v", "error", "-y", *source, "-vf", filters, "-vsync", "vfr", "-c:v", codec, file)
        return file

    def played(self, file, *options):
        raw = self.folder / "played.raw"
        log = output_of(*self.mpv, file, f"--o={raw}", "--of=rawvideo", "--ovc=rawvideo", *options)
        self.assertNotRegex(log.decode(), r"\[(vapoursynth|vf|crop|lavfi)\]")
        return raw.read_bytes()

    def converted(self, file, *options):
        return output_of(os.environ["MOTIONINTERP"], "interpolate", file, "-", "--output-format=raw", *options)

    def assert_same(self, played, expected):
        self.assertEqual(len(played), len(expected))
        self.assertTrue(played == expected, "the bytes differ")

    def remote(self, *options):
        ours, theirs = map(self.enterContext, socket.socketpair())
        ours.settimeout(60)
        command = [*self.mpv, "--idle", "--pause", "--really-quiet", f"--input-ipc-client=fd://{theirs.fileno()}"]
        process = self.enterContext(subprocess.Popen([*command, *options], pass_fds=[theirs.fileno()]))
        self.addCleanup(process.kill)
        return Remote(ours)

    def test_without_a_display_it_gives_the_programs_frames_at_60(self):
        for name, rate in [("a.mp4", "24"), ("b.mkv", "24"), ("c.mp4", "24000/1001"), ("d.mkv", "24000/1001"),
                           ("e.ts", "30000/1001"), ("f.mkv", "25"), ("g.mp4", "120"), ("h.avi", "25/2")]:  # fmt: skip
            with self.subTest(name):
                file = self.video(name, rate)
                self.assert_same(self.played(file), self.converted(file, "--fps=60"))

    def test_a_variable_rate(self):
        for name in ("a.mkv", "b.mp4"):
            with self.subTest(name):
                file = self.video(name, "25", r"select=gt(n\,30)+lt(mod(n\,7)\,2)+eq(mod(n\,7)\,4)")
                self.assert_same(self.played(file), self.converted(file, "--fps=60"))

    def test_any_number_of_requests_at_once(self):
        file = self.video("a.mkv")
        for count in (1, 16, 99):
            with self.subTest(count):
                self.configure(os.environ["MPV_LINE"].replace(']"', f']:concurrent-frames={count}"'))
                self.assert_same(self.played(file), self.converted(file, "--fps=60"))

    def test_user_data(self):
        file = self.video("a.mkv")
        self.configure(os.environ["MPV_LINE"].replace(']"', ']:user-data=[fps=50:preset=best:dedupe=1:shutter=90]"'))
        self.assert_same(
            self.played(file), self.converted(file, "--fps=50", "--preset=best", "--dedupe", "--shutter=90")
        )

    def test_side_data_outlives_a_long_look_ahead(self):
        """x264 attaches its settings to the first frame."""
        for rate, options, user_data in [("24", ["--dedupe"], "dedupe=1"), ("960", ["--preset=best"], "preset=best")]:
            file = self.video("a.mp4", rate, loops=1)
            for count in (1, 2):
                with self.subTest(rate=rate, count=count):
                    line = os.environ["MPV_LINE"].replace(']"', f']:concurrent-frames={count}:user-data=[{user_data}]"')
                    self.configure(line)
                    self.assertEqual(len(self.played(file)), len(self.converted(file, "--fps=60", *options)))

    def test_formats_that_mpv_hands_over_as_they_are(self):
        for layout in ("yuv420p10le", "yuv422p", "yuv444p12le", "yuv440p", "yuv411p"):
            with self.subTest(layout):
                file = self.video("a.mkv", filters=f"format={layout}", codec="ffv1")
                self.assert_same(self.played(file), self.converted(file, "--fps=60"))

    def test_other_formats_odd_sizes_and_short_files_lose_no_frame(self):
        layouts = ("yuv410p", "gray", "gray16le", "rgb24", "rgba", "nv12", "pal8", "yuva420p", "gbrp16le")
        for filters, frames in [
            *((f"format={layout}", 90) for layout in layouts),
            ("scale=161:121,format=yuv420p", 90),
            ("scale=163:121,format=yuv411p", 90),
            ("scale=161:121,format=rgb24", 90),
            ("scale=2:2", 90),
            ("setfield=tff", 90),
            ("trim=end_frame=2", 5),
        ]:
            with self.subTest(filters):
                file = self.video("a.nut", filters=filters, codec="rawvideo")
                played = self.played(file, f"--vf-add=scale={WIDTH}:{HEIGHT},format=yuv420p")
                self.assertEqual(len(played) / FRAME_BYTES, frames)

    def test_an_image_stays_one_frame(self):
        file = self.video("a.png", filters="trim=end_frame=1", codec="png")
        self.assertEqual(len(self.played(file, "--vf-add=format=yuv420p")), FRAME_BYTES)

    def test_nearly_the_displays_rate_is_left_alone(self):
        file = self.video("a.mkv", "60000/1001")
        self.assert_same(self.played(file), self.converted(file, "--factor=1"))

    def test_from_a_seek_on_it_plays_like_a_file_that_starts_there(self):
        whole = self.video("whole.mkv", "25", codec="ffv1")
        rest = self.video("rest.mkv", "25", "trim=start_frame=12,setpts=PTS-STARTPTS", codec="ffv1")
        self.assert_same(self.played(whole, "--start=0.5", "--hr-seek=no"), self.converted(rest, "--fps=60"))

    def test_seeks_land_where_they_are_sent_at_the_displays_rate(self):
        remote = self.remote("--vo=null", "--vo-null-fps=144")
        remote.call_and_settle("loadfile", str(self.video("a.mkv", loops=19)))
        for target in (20, 3, 29.5, 0, 12.5, 12, 25):
            remote.call_and_settle("seek", target, "absolute+exact")
            self.assertAlmostEqual(remote.call("get_property", "time-pos"), target, delta=0.01)
            self.assertAlmostEqual(self.rate_of(remote), 144, delta=0.01)

    def rate_of(self, remote):
        before = remote.call("get_property", "time-pos")
        remote.call("frame-step")
        for _ in range(1000):
            if (now := remote.call("get_property", "time-pos")) != before:
                return 1 / (now - before)
            time.sleep(0.01)
        raise AssertionError("mpv does not step")


if __name__ == "__main__":
    unittest.main()
