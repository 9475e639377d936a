"""Makes and inspects containers and compressed images, with ffmpeg and ffprobe."""

import array
import json
import os
import shutil
import subprocess
import sys
import unittest
from typing import Any

from support import BLEND, PROGRAM, TIMEOUT, ProgramTest, decode_y4m

TWICE = ("--factor", "2", *BLEND)
PICTURE = "-f lavfi -i testsrc2=64x48:24000/1001:d=1"
# Silence, then a tone from half a second on.
SOUND = "-f lavfi -i aevalsrc=gte(t\\,0.5)*sin(3000*t):s=44100:d=1"
CHAPTERS = ";FFMETADATA1\ntitle=Trip\n[CHAPTER]\nTIMEBASE=1/10\nSTART=0\nEND=4\ntitle=One\n" \
           "[CHAPTER]\nTIMEBASE=1/10\nSTART=4\nEND=10\ntitle=Two\n"


def ffmpeg(line: str) -> bytes:
    return subprocess.run(["ffmpeg", "-v", "error", "-nostdin", "-y", *line.split()], check=True,
                          stdout=subprocess.PIPE).stdout


def probe(path: str, *more: str) -> Any:
    command = ["ffprobe", "-v", "error", "-of", "json", "-show_streams", "-show_format", "-show_chapters", *more]
    return json.loads(subprocess.run([*command, f"file:{path}"], check=True, stdout=subprocess.PIPE).stdout)


def frames_of(path: str) -> list[bytes]:
    """Upright."""
    return decode_y4m(ffmpeg(f"-i {path} -map 0:V -fps_mode passthrough -strict -1 -f yuv4mpegpipe -")).frames


def times_of(path: str) -> list[float]:
    """Of the frames, in seconds from the first."""
    times = [float(frame["pts_time"]) for frame in probe(path, "-select_streams", "v", "-show_frames")["frames"]]
    return [time - times[0] for time in times]


def tone_start(path: str) -> float:
    """In seconds after the first picture."""
    report = probe(path, "-show_frames")
    first = {kind: next(float(frame["pts_time"]) for frame in report["frames"] if frame["media_type"] == kind)
             for kind in ("audio", "video")}
    samples = array.array("h", ffmpeg(f"-i {path} -vn -ar 8000 -f s16le -"))
    return next(i for i, value in enumerate(samples) if abs(value) > 8000) / 8000 + first["audio"] - first["video"]


def peak_megabytes(*arguments: str, status: int = 0) -> float:
    """Of the program. A child starts with its parent's peak, so a small parent stands between."""
    script = ("import resource, subprocess, sys;"
              "print(subprocess.call(sys.argv[1:]), resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)")
    # Meson has malloc fill every block, and ASan keeps freed ones; both use memory that the program does not.
    plain_heap = {**os.environ, "MALLOC_PERTURB_": "0", "ASAN_OPTIONS": "quarantine_size_mb=0:malloc_context_size=2"}
    done = subprocess.run([sys.executable, "-c", script, PROGRAM, *arguments, "--backend", "cpu"], check=True,
                          capture_output=True, timeout=TIMEOUT, env=plain_heap)
    found, kilobytes = map(int, done.stdout.split())
    assert found == status, done.stderr
    return kilobytes / 1024


@unittest.skipUnless(os.environ["MOTIONINTERP_HAS_FFMPEG"] == "true", "built without FFmpeg's libraries")
@unittest.skipUnless(shutil.which("ffmpeg") and shutil.which("ffprobe"), "ffmpeg is not installed")
class MediaTest(ProgramTest):
    def frames_from(self, path: str, *options: str) -> list[bytes]:
        return self.frames_by("interpolate", path, *options)
