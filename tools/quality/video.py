"""Clips as arrays of 8-bit 4:2:0 frames. FFmpeg does the decoding."""

import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Plane = NDArray[np.uint8]


class QualityError(Exception):
    """A cause that the user can mend."""


@dataclass(frozen=True)
class Frame:
    luma: Plane
    chroma: Plane  # U and V, one after the other

    def __bytes__(self) -> bytes:
        return self.luma.tobytes() + self.chroma.tobytes()


def run(command: Sequence[str | Path]) -> bytes:
    try:
        return subprocess.run(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, check=True).stdout
    except (OSError, subprocess.CalledProcessError) as error:
        raise QualityError(str(error)) from error


def ffmpeg(*arguments: str | Path) -> bytes:
    return run(["ffmpeg", "-v", "error", *arguments])


def picture_size(path: Path) -> tuple[int, int]:
    """Width and height."""
    query = ["-select_streams", "v:0", "-show_entries", "stream=width,height", "-of", "default=nw=1:nk=1"]
    size = run(["ffprobe", "-v", "error", *query, path.absolute()]).split()
    if not size:
        raise QualityError(f"{path} holds no video")
    return int(size[0]), int(size[1])


def read(path: Path) -> list[Frame]:
    width, height = picture_size(path)
    chroma_shape = 2, (height + 1) // 2, (width + 1) // 2
    every_frame = "-map", "0:v:0", "-fps_mode", "passthrough"
    samples = ffmpeg("-noautorotate", "-i", path.absolute(), *every_frame, "-pix_fmt", "yuv420p", "-f", "rawvideo", "-")
    frames = np.frombuffer(samples, np.dtype([("luma", np.uint8, (height, width)), ("chroma", np.uint8, chroma_shape)]))
    return [Frame(frame["luma"], frame["chroma"]) for frame in frames]


def write(path: Path, frames: Sequence[Frame], rate: int | Fraction, interlace: str = "p") -> None:
    """Writes Y4M."""
    height, width = frames[0].luma.shape
    with path.open("wb") as file:
        timing = f"F{rate.numerator}:{rate.denominator} I{interlace}"
        file.write(f"YUV4MPEG2 W{width} H{height} {timing} A1:1 C420mpeg2\n".encode())
        file.writelines(b"FRAME\n" + bytes(frame) for frame in frames)
