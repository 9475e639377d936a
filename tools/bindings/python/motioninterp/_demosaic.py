"""From a Bayer sensor's samples to colour."""

from typing import cast

from ._abi import Bayer, Demosaic, SensorLevels, library
from ._errors import ArgumentError
from ._frame import Frame, FrameT
from ._job import reused_job
from ._layout import colour_layout, layout_of
from ._options import choice, hardware, positive, whole, word


def demosaic(
    mosaic: FrameT,
    pattern: str,
    *,
    method: str = "hq",
    black_level: int = 0,
    white_level: int | None = None,
    gains: tuple[float, float, float] = (1, 1, 1),
    output_depth: int | None = None,
    channels: str = "rgb",
    channels_first: bool = False,
    depth: int | None = None,
    backend: str = "auto",
    device: int | None = None,
    threads: int | None = None,
) -> FrameT:
    """Make a picture of (height, width, channels) from a mosaic of (height, width).

    pattern         The colours of the top left 2x2 samples: "rggb", "grbg", "gbrg" or "bggr".
    method          "hq", "mhc" or "bilinear".
    black_level     The sample value of no light.
    white_level     The sample value at which the sensor clips; by default the greatest of `depth`.
    gains           The white balance of red, green and blue.
    output_depth    8 to 16; by default `depth`. Full scale maps to full scale.
    channels        "rgb", "bgr", "rgba" or "bgra".
    channels_first  Give (channels, height, width), as planes. It has no alpha.
    """
    frame = Frame("mosaic", mosaic)
    source = layout_of(frame, None, depth)
    if not source.is_grey:
        raise ArgumentError("mosaic has several channels; it must be (height, width)")
    if len(gains) != 3:
        raise ArgumentError(f"gains has {len(gains)} values; give those of red, green and blue")
    red, green, blue = (positive("each of gains", gain) for gain in gains)
    levels = SensorLevels(
        black_level=whole("black_level", black_level, least=0),
        white_level=0 if white_level is None else whole("white_level", white_level),
        red_gain=red,
        green_gain=green,
        blue_gain=blue,
    )
    bits = source.depth if output_depth is None else whole("output_depth", output_depth, 8, 16)
    target = colour_layout(
        source, word("channels", channels, ["rgb", "bgr", "rgba", "bgra"]), bool(channels_first), bits
    )
    options = {
        "width": source.width,
        "height": source.height,
        "depth": source.depth,
        "pattern": choice("pattern", pattern, Bayer),
        "method": choice("method", method, Demosaic),
        "output_format": target.format,
        "output_depth": bits,
    }
    with reused_job("demosaic", options, hardware(backend, device, threads), source.place) as (job, streams):
        job.call(library.motioninterp_demosaic_set_levels, job.handle, levels)
        result, picture = target.allocate()
        job.run(streams, library.motioninterp_demosaic_run, job.handle, source.picture(frame), picture)
    return cast(FrameT, result)
