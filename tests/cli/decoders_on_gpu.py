"""Compares the real NVDEC with software. Its exit status tells Meson of a skip."""

import os
import shutil
import subprocess
import sys
import unittest

import both_decoders
from media import ffmpeg
from support import PROGRAM

SKIPPED = 77


class OnGpu(both_decoders.BothDecoders):
    program = PROGRAM
    width, height = 322, 180


def obstacle() -> str:
    trial = subprocess.run([PROGRAM, "enhance", "-", "/dev/null", "--backend", "cuda"], capture_output=True,
                           check=False, input=b"YUV4MPEG2 W1 H1 F25:1 Cmono\nFRAME\n0")
    if trial.returncode:
        return trial.stderr.decode().strip()
    if not (shutil.which("ffmpeg") and shutil.which("ffprobe")):
        return "ffmpeg is not installed"
    return "" if b"cuda" in ffmpeg("-hwaccels") else "this FFmpeg has no CUDA"


if __name__ == "__main__":
    if cause := obstacle():
        print(f"skipped: {cause}")
        sys.exit(1 if os.environ.get("MOTIONINTERP_TEST_REQUIRE_GPU") == "1" else SKIPPED)
    unittest.main(verbosity=2)
