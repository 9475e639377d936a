"""From a Bayer sensor's samples to colour."""

import warnings
from ctypes import Array, c_float
from typing import cast

import numpy as np
from numpy.typing import ArrayLike

from ._abi import Bayer, Curve, Demosaic, Packing, SensorLevels, library
from ._errors import ArgumentError
from ._frame import Frame, FrameT
from ._job import reused_job
from ._layout import colour_layout, layout_of
from ._options import choice, hardware, positive, whole, word

_PACKINGS = {"low": Packing.LOW_BITS, "high": Packing.HIGH_BITS, "mipi": Packing.MIPI}
# A wrong depth shows in any row, and to read them all would take as long as the quick methods do.
_ROWS_APART = 31


def _packed_rows(frame: Frame, depth: int | None, width: int | None) -> tuple[Frame, int, int]:
    """The bytes without their padding, the depth and the width."""
    if depth not in (10, 12):
        raise ArgumentError(f'packing "mipi" needs a depth of 10 or 12, not {depth}')
    shape, _, dtype = frame.geometries[0]
    if len(frame.arrays) > 1 or len(shape) != 2 or dtype != "uint8":
        raise ArgumentError(f"mosaic is {dtype} {shape}; packed, it must be uint8 (height, bytes of a row)")
    if width is None:
        raise ArgumentError('packing "mipi" needs the width in pixels, since cameras pad their rows')
    pixels, group = whole("width", width), 4 if depth == 10 else 2
    row_bytes = -(-pixels // group) * (group + 1)
    if row_bytes > shape[1]:
        raise ArgumentError(f"a row of {pixels} packed samples has {row_bytes} bytes, but mosaic has {shape[1]}")
    return Frame("mosaic", frame.arrays[0][:, :row_bytes]), int(depth), pixels


def _warn_of_excess(frame: Frame, depth: int) -> None:
    rows = np.squeeze(np.asarray(frame.arrays[0]))[::_ROWS_APART]
    bits = int(np.bitwise_or.reduce(rows, axis=None))
    if not bits >> depth:
        return
    if not (bits >> 8 | bits % 256 << 8) >> depth:
        cause = "their bytes seem to be swapped"
    elif not bits % (1 << 16 - depth):
        cause = 'they seem to be aligned to the top of 16 bits: try packing="high"'
    else:
        cause = f"they seem to be deeper, with {bits.bit_length()} bits or more"
    warnings.warn(f"mosaic has samples above the depth of {depth}, which come out white; {cause}", stacklevel=3)


def _factors(matrix: ArrayLike) -> "Array[c_float]":
    values = np.asarray(matrix, np.float32)
    if values.shape not in ((3, 3), (9,)):
        raise ArgumentError(f"matrix has the shape {values.shape}; give three rows of three numbers")
    return (c_float * 9)(*values.ravel().tolist())


def demosaic(
    mosaic: FrameT,
    pattern: str,
    *,
    method: str = "hq",
    black_level: int = 0,
    white_level: int | None = None,
    gains: tuple[float, float, float] = (1, 1, 1),
    matrix: ArrayLike | None = None,
    curve: str = "linear",
    output_depth: int | None = None,
    channels: str = "rgb",
    channels_first: bool = False,
    depth: int | None = None,
    packing: str = "low",
    width: int | None = None,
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
    matrix          The colour matrix after the white balance: 3x3, with a row for each colour of the result.
    curve           "linear", or "srgb" to make a sensor's linear samples right for a screen.
    output_depth    8 to 16; by default `depth`. Full scale maps to full scale.
    channels        "rgb", "bgr", "rgba" or "bgra".
    channels_first  Give (channels, height, width), as planes. It has no alpha.
    packing         Where the `depth` bits of a sample lie: "low" or "high" in uint16, or "mipi" for the bytes of
                    RAW10 and RAW12, as uint8 of (height, bytes of a row).
    width           For "mipi", the pixels of a row. Any further bytes are padding.
    """
    frame = Frame("mosaic", mosaic)
    storage = _PACKINGS[word("packing", packing, _PACKINGS)]
    if storage == Packing.MIPI:
        frame, depth, width = _packed_rows(frame, depth, width)
        source = layout_of(frame, None, None)
    elif width is not None:
        raise ArgumentError('width is for packing "mipi"; slice any other mosaic to leave its padding out')
    else:
        source = layout_of(frame, None, depth)
        depth, width = source.depth, source.width
    if not source.is_grey:
        raise ArgumentError("mosaic has several channels; it must be (height, width)")
    if storage == Packing.LOW_BITS and depth % 8 and source.place.gpu is None:
        _warn_of_excess(frame, depth)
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
    factors = None if matrix is None else _factors(matrix)
    bits = depth if output_depth is None else whole("output_depth", output_depth, 8, 16)
    target = colour_layout(
        source, width, word("channels", channels, ["rgb", "bgr", "rgba", "bgra"]), bool(channels_first), bits
    )
    options = {
        "width": width,
        "height": source.height,
        "depth": depth,
        "pattern": choice("pattern", pattern, Bayer),
        "method": choice("method", method, Demosaic),
        "output_format": target.format,
        "output_depth": bits,
        "packing": storage,
        "curve": choice("curve", curve, Curve),
    }
    with reused_job("demosaic", options, hardware(backend, device, threads), source.place) as (job, streams):
        job.call(library.motioninterp_demosaic_set_levels, job.handle, levels)
        job.call(library.motioninterp_demosaic_set_matrix, job.handle, factors)
        result, picture = target.allocate()
        job.run(streams, library.motioninterp_demosaic_run, job.handle, source.picture(frame), picture)
    return cast(FrameT, result)
