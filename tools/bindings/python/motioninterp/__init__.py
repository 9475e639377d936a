"""Frame interpolation, restoration, motion search, optical flow, demosaicing and ADM, on CUDA or the CPU.

    for frame in motioninterp.interpolate(frames, input_rate=24, fps=60): ...
    middle = motioninterp.between(a, b, t=0.5)

A frame is a NumPy, PyTorch or CuPy array of uint8 or uint16, or a sequence of them:

    (height, width)                 grey
    (height, width, channels)       with 1, 3 or 4 channels; the fourth is alpha
    (channels, height, width)       likewise
    (y, u, v) or (y, u, v, alpha)   planes, whose sizes give the subsampling
    (y, uv)                         NV12 and its kin; above 8 bits, the values are in the high bits

Results are new arrays of the same library, device, shape and order in memory. GPU arrays never pass through the
host, and every call is ordered on their library's current stream, like an operation of its own.

These keywords mean the same in every function that has them:

    channels   "rgb", "bgr" (as in OpenCV) or "yuv". By default one array is RGB and planes are YUV.
    depth      The bits in use in uint16, 9 to 16. By default all 16.
    backend    "auto", "cpu" or "cuda": where host arrays are processed. All give the same bits.
    device     The index of the GPU for host arrays. GPU arrays are processed where they are.
    threads    How many CPU threads to use. By default one for each core.

The GIL is released while the library works.
"""

from ._abi import library as _library
from ._adm import AdmScores, adm, adm_batch
from ._between import between
from ._demosaic import demosaic
from ._devices import Device, devices
from ._errors import ArgumentError, DeviceError, Error
from ._filters import deinterlace, denoise, enhance, interpolate
from ._flow import Flow, flow, flow_sequence
from ._job import clear_cache
from ._search import IntraModes, Motion, intra_search, search, skip_check

__version__: str = _library.motioninterp_version().decode()

# So that a traceback names them as the caller does.
ArgumentError.__module__ = DeviceError.__module__ = Error.__module__ = __name__

__all__ = [
    "AdmScores",
    "ArgumentError",
    "Device",
    "DeviceError",
    "Error",
    "Flow",
    "IntraModes",
    "Motion",
    "adm",
    "adm_batch",
    "between",
    "clear_cache",
    "deinterlace",
    "demosaic",
    "denoise",
    "devices",
    "enhance",
    "flow",
    "flow_sequence",
    "interpolate",
    "intra_search",
    "search",
    "skip_check",
]
