"""Where the program must not write, and what it must not allocate."""

import os
import subprocess
from pathlib import Path

from media import TWICE, peak_megabytes
from support import PROGRAM, TIMEOUT, ProgramTest, decode_y4m, noise_clip, panning_clip


class Outputs(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        self.data = panning_clip([0, 2, 4]).encode()
        Path("in.y4m").write_bytes(self.data)

    def test_results_are_not_appended_to_an_input(self) -> None:
        for line in ("adm in.y4m in.y4m --csv", "vectors in.y4m --csv", "evaluate in.y4m", "bench in.y4m --list"):
            with self.subTest(line), Path("in.y4m").open("ab") as target:
                done = subprocess.run([PROGRAM, *line.split()], stdout=target, stderr=subprocess.PIPE, check=False)
                self.assertIn(b"is the input", done.stderr)
                self.assertEqual((done.returncode, Path("in.y4m").read_bytes()), (1, self.data))

    def test_a_named_pipe_does_not_feed_itself(self) -> None:
        os.mkfifo("pipe.y4m")
        with Path("pipe.y4m").open("r+b", buffering=0) as pipe:
            pipe.write(noise_clip().encode())
            self.assertIn("is the input", self.interpolate("pipe.y4m", "pipe.y4m", *TWICE, status=1).messages)

    def test_links_to_a_new_file_are_followed(self) -> None:
        Path("folder").mkdir()
        Path("out.y4m").symlink_to("folder/link.y4m")
        Path("folder/link.y4m").symlink_to("real.y4m")
        self.interpolate("in.y4m", "out.y4m", *TWICE)
        self.assertTrue(Path("out.y4m").is_symlink() and Path("folder/link.y4m").is_symlink())
        self.assertEqual(len(decode_y4m(Path("folder/real.y4m").read_bytes()).frames), 6)

    def test_a_link_to_itself_is_refused(self) -> None:
        Path("out.y4m").symlink_to("out.y4m")
        self.assertIn("symbolic links", self.interpolate("in.y4m", "out.y4m", *TWICE, status=1).messages)


class Claims(ProgramTest):
    def test_a_huge_size_without_its_bytes_takes_no_memory(self) -> None:
        y4m = b"YUV4MPEG2 W16384 H16384 F25:1 C444p16\n"
        for data in (y4m, y4m + b"FRAME\nabc", b"P6 16384 16384 65535\nabc", b"P3 16384 16384 65535\n1 2 3"):
            Path("in").write_bytes(data)
            for source in ("in", "-"):
                with self.subTest(data=data, source=source):
                    result = self.interpolate(source, "out.y4m", *TWICE, stdin=data, status=1)
                    self.assertIn("cut off", result.messages)
            self.assertLess(peak_megabytes("interpolate", "in", "out.y4m", "--factor", "2", status=1), 400)
        self.assert_files("in")

    def test_large_frames_come_whole_through_a_pipe(self) -> None:
        data = b"".join(b"P5\n8192 4100\n255\n" + bytes([level]) * (8192 * 4100) for level in (1, 2))
        self.assertTrue(self.interpolate("-", "-", "--factor", "1", *TWICE[2:], stdin=data).out == data)


class ReadingAhead(ProgramTest):
    def test_a_range_reads_the_same_from_a_file_and_from_a_pipe_that_stalls(self) -> None:
        """The pipe holds just the frames that the file's run has counted, so taking one more would hang."""
        clip = noise_clip(14)
        Path("in.y4m").write_bytes(clip.encode()[:-1])
        for part in ("0:2", "0:7", "3:12"):
            options = ("-", "--factor", "2", "--range", part, "--backend", "cpu")
            result = self.interpolate("in.y4m", *options)
            needed = int(result.messages.split()[0])
            for count, is_enough in ((needed, True), (needed - 1, False)):
                clip.frames = noise_clip(count).frames
                with subprocess.Popen([PROGRAM, "interpolate", "-", *options], stdin=subprocess.PIPE,
                                      stdout=subprocess.PIPE, stderr=subprocess.PIPE) as child:
                    child.stdin.write(clip.encode() + b"FRA")
                    child.stdin.flush()
                    if not is_enough:
                        child.stdin.close()
                    self.assertEqual(child.wait(TIMEOUT), 0 if is_enough else 1)
