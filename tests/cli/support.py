"""Runs the program in a scratch folder, and makes and reads its simplest files."""

import os
import random
import subprocess
import tempfile
import unittest
from dataclasses import dataclass
from pathlib import Path

PROGRAM = os.path.abspath(os.environ["MOTIONINTERP"])
WITHOUT_FFMPEG = os.path.abspath(os.environ["MOTIONINTERP_WITHOUT_FFMPEG"])
ROOT = Path(__file__).resolve().parents[2]
TIMEOUT = 300
os.environ["LSAN_OPTIONS"] = f"print_suppressions=0:suppressions='{ROOT}/tests/cli/leaks.supp'"
# Most cases are about files, and blending has a result that a test can work out.
BLEND = ("--set", "mi_mode=blend:scd=none")


@dataclass
class Y4m:
    tags: list[str]
    frames: list[bytes]

    def tag(self, letter: str) -> str | None:
        return next((tag[1:] for tag in self.tags if tag[0] == letter), None)

    def encode(self, marker: bytes = b"FRAME\n", line_end: bytes = b"\n") -> bytes:
        header = " ".join(["YUV4MPEG2", *self.tags]).encode()
        return header + line_end + b"".join(marker + frame for frame in self.frames)


def depth_of(colour: str) -> int:
    return next((depth for depth in range(9, 17) if colour.endswith((f"p{depth}", f"mono{depth}"))), 8)


def sample_count(width: int, height: int, colour: str) -> int:
    if colour.startswith("mono"):
        return width * height
    across, down = {"420": (2, 2), "422": (2, 1), "444": (1, 1), "411": (4, 1)}[colour[:3]]
    return width * height + 2 * -(-width // across) * -(-height // down)


def decode_y4m(data: bytes) -> Y4m:
    header, body = data.split(b"\n", 1)
    clip = Y4m(header.decode().split()[1:], [])
    colour = clip.tag("C") or "420"
    size = sample_count(int(clip.tag("W") or 0), int(clip.tag("H") or 0), colour) * (1 + (depth_of(colour) > 8))
    assert len(body) % (6 + size) == 0, "the last frame is not whole"
    for start in range(0, len(body), 6 + size):
        assert body[start : start + 6] == b"FRAME\n"
        clip.frames.append(body[start + 6 : start + 6 + size])
    return clip


def noise(samples: int, depth: int, seed: int) -> bytes:
    source = random.Random(seed)
    return b"".join(source.getrandbits(depth).to_bytes(1 + (depth > 8), "little") for _ in range(samples))


def noise_clip(count: int = 3, width: int = 10, height: int = 6, colour: str = "420jpeg") -> Y4m:
    frames = [noise(sample_count(width, height, colour), depth_of(colour), seed) for seed in range(count)]
    return Y4m([f"W{width}", f"H{height}", "F25:1", "Ip", "A1:1", f"C{colour}"], frames)


def panning_clip(positions: list[int], width: int = 64, height: int = 48) -> Y4m:
    """A texture of small squares, seen from each of the horizontal positions."""
    source = random.Random(1)
    cells = [[source.randrange(32, 224) for _ in range(max(positions) // 4 + width)] for _ in range(height // 4)]
    rows = [bytes(value for value in row for _ in range(4)) for row in cells for _ in range(4)]
    chroma = bytes([128]) * (width * height // 2)
    frames = [b"".join(row[at : at + width] for row in rows) + chroma for at in positions]
    return Y4m([f"W{width}", f"H{height}", "F25:1", "Ip", "A1:1", "C420jpeg"], frames)


def halfway(a: bytes, b: bytes, depth: int = 8) -> bytes:
    size = 1 + (depth > 8)
    pairs = ((int.from_bytes(a[i : i + size], "little"), int.from_bytes(b[i : i + size], "little"))
             for i in range(0, len(a), size))
    return b"".join(((x + y + 1) // 2).to_bytes(size, "little") for x, y in pairs)


def doubled(frames: list[bytes], depth: int = 8) -> list[bytes]:
    """What blending makes of them at twice the rate."""
    following = frames[1:] + frames[-1:]
    return [frame for a, b in zip(frames, following) for frame in (a, halfway(a, b, depth))]


@dataclass
class Result:
    out: bytes
    messages: str


class ProgramTest(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(folder.name)

    def run_program(self, *arguments: str, status: int = 0, stdin: bytes = b"", program: str = PROGRAM) -> Result:
        done = subprocess.run([program, *arguments], input=stdin, capture_output=True, timeout=TIMEOUT, check=False)
        messages = done.stderr.decode(errors="replace")
        self.assertEqual(done.returncode, status, messages)
        self.assertNotRegex(messages, "Sanitizer|runtime error")
        return Result(done.stdout, messages)

    def command(self, name: str, *arguments: str, status: int = 0, stdin: bytes = b"") -> Result:
        backend = () if "--backend" in arguments else ("--backend", "cpu")
        return self.run_program(name, *backend, "--threads", "2", *arguments, status=status, stdin=stdin)

    def interpolate(self, *arguments: str, status: int = 0, stdin: bytes = b"") -> Result:
        return self.command("interpolate", *arguments, status=status, stdin=stdin)

    def piped(self, name: str, clip: Y4m, *arguments: str) -> tuple[Y4m, str]:
        """From standard input to standard output, and the messages."""
        result = self.command(name, "-", "-", *arguments, stdin=clip.encode())
        return decode_y4m(result.out), result.messages

    def frames_by(self, name: str, path: str, *arguments: str) -> list[bytes]:
        return decode_y4m(self.command(name, path, "-", *arguments).out).frames

    def convert(self, data: bytes, *arguments: str) -> Y4m:
        """From a file to standard output."""
        Path("in.y4m").write_bytes(data)
        return decode_y4m(self.interpolate("in.y4m", "-", *arguments).out)

    def assert_files(self, *names: str) -> None:
        self.assertEqual(sorted(os.listdir()), sorted(names))
