"""The jobs that turn a stream of frames into another."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import Any, Literal, overload

from ._abi import Filter, FrameInfo, Moment, Rational
from ._errors import ArgumentError
from ._frame import FrameT
from ._job import Fields
from ._options import Option, Rate, filter_settings, hardware, lists_options, number, rate
from ._pump import Pump


def _setup(kind: Filter, options: dict[str, Option], **rates: Rational) -> Fields:
    return {"kind": kind, "settings": filter_settings(kind, options), **rates}


def _all_frames(pump: Pump) -> Iterator[Any]:
    with pump:
        while (frame := pump.pull()) is not None:
            yield frame


def _frames_at(pump: Pump, times: Iterator[float | Fraction], fps: Fraction) -> Iterator[Any]:
    with pump:
        latest = 0.0
        for time in times:
            seconds = number("each of times", time)
            if not seconds >= latest:
                raise ArgumentError(f"times must start from 0 or later and never go back, but {time} follows {latest}")
            latest = seconds
            # A float is seldom exact, and one just short of a frame's time is meant to be that time.
            frame = pump.pull(Moment(frames=round(seconds * fps, 6)))
            if frame is None:
                return
            yield frame


def _timed_frames(pump: Pump) -> Iterator[tuple[Fraction, Any]]:
    with pump:
        info = FrameInfo()
        while (frame := pump.pull(info=info)) is not None:
            yield info.timestamp * pump.time_base(), frame


@lists_options(Filter.INTERPOLATOR)
def interpolate(
    frames: Iterable[FrameT],
    input_rate: Rate,
    fps: Rate | None = None,
    *,
    times: Iterable[float | Fraction] | None = None,
    full_range: bool | None = None,
    channels: str | None = None,
    depth: int | None = None,
    backend: str = "auto",
    device: int | None = None,
    threads: int | None = None,
    **options: Option,
) -> Iterator[FrameT]:
    """Convert frames to another rate, drawing new ones along the motion.

    `frames` is any iterable, such as a list, a batch or a generator that reuses one buffer. It is read as the
    result is. A rate is a number, a Fraction or text such as "30000/1001"; 23.976 and its kin mean the exact rate.
    For slow motion by K, give K times the rate at which the result will be played.

    With `times`, the result is the frames at those times, in seconds from the first frame. They must never go back.
    The result ends with them or with the source. `fps` then only sets the period that a shutter is a part of.

    `full_range` tells a shutter that black is 0, not 16 of 255. By default that holds for grey and not for YUV.
    """
    if fps is None and times is None:
        raise TypeError("interpolate() needs fps or times")
    source_rate = rate("input_rate", input_rate)
    output_rate = source_rate if fps is None else rate("fps", fps)
    setup = _setup(Filter.INTERPOLATOR, options, input_rate=source_rate, output_rate=output_rate)
    pump = Pump(frames, setup, hardware(backend, device, threads), channels, depth, full_range)
    if times is None:
        return _all_frames(pump)
    return _frames_at(pump, iter(times), Fraction(output_rate.num, output_rate.den))


@lists_options(Filter.DENOISER)
def denoise(
    frames: Iterable[FrameT],
    *,
    channels: str | None = None,
    depth: int | None = None,
    backend: str = "auto",
    device: int | None = None,
    threads: int | None = None,
    **options: Option,
) -> Iterator[FrameT]:
    """Remove noise along the motion. Gives as many frames as it takes, which are as for interpolate()."""
    setup = _setup(Filter.DENOISER, options)
    return _all_frames(Pump(frames, setup, hardware(backend, device, threads), channels, depth))


@lists_options(Filter.ENHANCER)
def enhance(
    frames: Iterable[FrameT],
    *,
    channels: str | None = None,
    depth: int | None = None,
    backend: str = "auto",
    device: int | None = None,
    threads: int | None = None,
    **options: Option,
) -> Iterator[FrameT]:
    """Adjust tone, colour and sharpness. Gives as many frames as it takes, which are as for interpolate().

    For one picture: [result] = enhance([picture], contrast=1.2).
    """
    setup = _setup(Filter.ENHANCER, options)
    return _all_frames(Pump(frames, setup, hardware(backend, device, threads), channels, depth))


@overload
def deinterlace(
    frames: Iterable[FrameT], input_rate: Rate | None = None, *, with_times: Literal[False] = False, **options: Any
) -> Iterator[FrameT]: ...
@overload
def deinterlace(
    frames: Iterable[FrameT], input_rate: Rate, *, with_times: Literal[True], **options: Any
) -> Iterator[tuple[Fraction, FrameT]]: ...
@lists_options(Filter.DEINTERLACER)
def deinterlace(
    frames: Iterable[Any],
    input_rate: Rate | None = None,
    *,
    with_times: bool = False,
    channels: str | None = None,
    depth: int | None = None,
    backend: str = "auto",
    device: int | None = None,
    threads: int | None = None,
    **options: Option,
) -> Iterator[Any]:
    """Make whole pictures of woven fields: by default one for each field, with the top field first.

    `frames` and `input_rate` are as for interpolate(). The modes "film" and "auto" need the rate, and their
    frames need not be evenly spaced. `with_times` gives pairs of a time in seconds and a frame.
    """
    if input_rate is None and (with_times or str(options.get("mode") or "video").strip().lower() != "video"):
        raise TypeError("deinterlace() needs input_rate for with_times, and for the modes film and auto")
    # The pictures of the mode "video" do not depend on the rate.
    setup = _setup(
        Filter.DEINTERLACER, options, input_rate=rate("input_rate", 25 if input_rate is None else input_rate)
    )
    pump = Pump(frames, setup, hardware(backend, device, threads), channels, depth)
    return _timed_frames(pump) if with_times else _all_frames(pump)
