"""No input is damaged, and no partial file passes for a finished one."""

import os
import resource
import signal
import subprocess
import time
from pathlib import Path

from support import BLEND, PROGRAM, TIMEOUT, ProgramTest, decode_y4m, doubled, noise_clip

TWICE = ("--factor", "2", *BLEND)
COMMAND = (PROGRAM, "interpolate", "--backend", "cpu", *TWICE)


class Safety(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        self.clip = noise_clip(12, 32, 32)
        Path("in.y4m").write_bytes(self.clip.encode())

    def test_output_is_the_input_by_any_name(self) -> None:
        os.link("in.y4m", "hard.y4m")
        os.symlink("in.y4m", "soft.y4m")
        for name in ("in.y4m", "./in.y4m", "hard.y4m", "soft.y4m"):
            self.assertIn("is the input", self.interpolate("in.y4m", name, "-y", *TWICE, status=1).messages)
        with open("in.y4m", "rb") as source, open("in.y4m", "ab") as target:
            for names in (("-", "in.y4m", "-y"), ("in.y4m", "-")):
                done = subprocess.run([*COMMAND, *names], stdin=source, stdout=target, stderr=subprocess.PIPE,
                                      check=False)
                self.assertIn(b"is the input", done.stderr)
        self.assertEqual(Path("in.y4m").read_bytes(), self.clip.encode())

    def test_existing_file_is_replaced_only_with_y(self) -> None:
        Path("out.y4m").write_bytes(b"old")
        os.chmod("out.y4m", 0o600)
        os.symlink("out.y4m", "link.y4m")
        self.assertIn("-y", self.interpolate("in.y4m", "out.y4m", *TWICE, status=1).messages)
        self.assertEqual(Path("out.y4m").read_bytes(), b"old")
        self.interpolate("in.y4m", "link.y4m", "-y", *TWICE)
        self.assertEqual(len(decode_y4m(Path("out.y4m").read_bytes()).frames), 24)
        self.assertEqual(os.stat("out.y4m").st_mode & 0o777, 0o600)

    def test_full_disk_leaves_the_old_file(self) -> None:
        Path("out.y4m").write_bytes(b"old")
        done = subprocess.run([*COMMAND, "in.y4m", "out.y4m", "-y"], capture_output=True, check=False,
                              preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (9000, 9000)))
        self.assertEqual(done.returncode, 1)
        self.assertIn(b"cannot write out.y4m", done.stderr)
        self.assertEqual(Path("out.y4m").read_bytes(), b"old")
        self.assert_files("in.y4m", "out.y4m")

    def test_missing_folder_is_named(self) -> None:
        self.assertIn("no/out.y4m: No such", self.interpolate("in.y4m", "no/out.y4m", *TWICE, status=1).messages)

    def test_interrupt_leaves_nothing(self) -> None:
        for number in (signal.SIGINT, signal.SIGTERM):
            with subprocess.Popen([*COMMAND, "-", "out.y4m"], stdin=subprocess.PIPE,
                                  preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as child:
                assert child.stdin
                child.stdin.write(self.clip.encode())
                child.stdin.flush()
                deadline = time.monotonic() + TIMEOUT
                while not any(path.stat().st_size for path in Path().glob("out*")) and time.monotonic() < deadline:
                    time.sleep(0.01)
                self.assertFalse(Path("out.y4m").exists())
                child.send_signal(number)
                self.assertEqual(child.wait(TIMEOUT), -number)
            self.assert_files("in.y4m")

    def test_closed_pipe_fails(self) -> None:
        reading, writing = os.pipe()
        os.close(reading)
        done = subprocess.run([*COMMAND, "in.y4m", "-"], stdout=writing, stderr=subprocess.PIPE, check=False)
        os.close(writing)
        self.assertEqual(done.returncode, 1)
        self.assertEqual(done.stderr.count(b"closed the pipe"), 1)

    def test_range_ends_while_the_pipe_stays_open(self) -> None:
        with subprocess.Popen([*COMMAND, "-", "out.y4m", "-q", "--range", "1:3"], stdin=subprocess.PIPE) as child:
            assert child.stdin
            child.stdin.write(self.clip.encode())
            child.stdin.flush()
            self.assertEqual(child.wait(TIMEOUT), 0)
        self.assertEqual(decode_y4m(Path("out.y4m").read_bytes()).frames, doubled(self.clip.frames)[1:4])

    def test_odd_names_are_just_names(self) -> None:
        for name in ("a b", "été", "pipe:1", "-dash", "$(touch x);'"):
            self.interpolate("in.y4m", f"{name}.y4m", *TWICE)
            self.assertEqual(len(decode_y4m(self.interpolate(f"{name}.y4m", "-", *TWICE).out).frames), 48)
        self.interpolate(*TWICE, "--", "in.y4m", "--fps")
        self.assertTrue(Path("--fps").exists())
