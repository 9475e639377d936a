"""The C API, as far as the package uses it. The tests compare all of it with the record of the ABI."""

import ctypes
from ctypes import POINTER, c_char, c_char_p, c_double, c_float, c_int, c_int32, c_int64, c_uint32, c_uint64, c_void_p
from enum import IntEnum
from importlib import resources
from typing import Any

MAX_PLANES = 4
SEARCH_MAX_RANGE = 32
SEARCH_SLOTS = 8
SEARCH_ZERO = 0x10000


class Status(IntEnum):
    OK = 0
    AGAIN = 1
    END = 2
    ERR_ARGUMENT = -1
    ERR_MEMORY = -2
    ERR_UNAVAILABLE = -3
    ERR_DEVICE = -4
    ERR_TIMESTAMP = -6
    ERR_FORMAT = -7


class Backend(IntEnum):
    CPU = 1


class Memory(IntEnum):
    HOST = 0
    DEVICE = 1


class Filter(IntEnum):
    DEINTERLACER = 1
    DENOISER = 2
    ENHANCER = 3
    INTERPOLATOR = 4


class Bayer(IntEnum):
    RGGB = 1
    GRBG = 2
    GBRG = 3
    BGGR = 4


class Demosaic(IntEnum):
    HQ = 0
    BILINEAR = 1
    MHC = 2


class Packing(IntEnum):
    LOW_BITS = 0
    HIGH_BITS = 1
    MIPI = 2


class Curve(IntEnum):
    LINEAR = 0
    SRGB = 1


class SearchUnit(IntEnum):
    QUARTER = 0
    HALF = 1
    WHOLE = 2


class SearchMetric(IntEnum):
    SAD = 0
    HAAR = 1
    HADAMARD = 2


class SearchPenalty(IntEnum):
    NONE = 0
    LOW = 1
    NORMAL = 2
    HIGH = 3


class SearchLayout(IntEnum):
    RASTER = 1


def _fields(*runs: tuple[Any, str]) -> list[tuple[str, Any]]:
    return [(name, kind) for kind, names in runs for name in names.split()]


class Growing(ctypes.Structure):
    """A struct that begins with its size."""

    def __init__(self, **values: object) -> None:
        super().__init__(ctypes.sizeof(self), **values)


class Message(ctypes.Structure):
    _fields_ = _fields((c_char * 512, "text"))


class Rational(ctypes.Structure):
    _fields_ = _fields((c_int32, "num den"))


class ContextOptions(Growing):
    _fields_ = _fields(
        (c_uint32, "struct_size backend device threads cpu_level use_cuda_stream"),
        (c_void_p, "cuda_context cuda_stream log log_opaque"),
    )


class DeviceInfo(Growing):
    _fields_ = _fields(
        (c_uint32, "struct_size compute_capability multiprocessors driver_version"),
        (c_uint64, "memory_bytes"),
        (c_char * 256, "name"),
    )


class Component(ctypes.Structure):
    _fields_ = _fields((c_uint32, "plane offset step shift_x shift_y"))


class FormatInfo(Growing):
    _fields_ = _fields(
        (c_uint32, "struct_size planes component_count rgb alpha high_bits"),
        (Component * 4, "components"),
    )


class Picture(Growing):
    _fields_ = _fields(
        (c_uint32, "struct_size format depth width height memory"),
        (c_void_p * MAX_PLANES, "data"),
        (c_int64 * MAX_PLANES, "stride"),
        (c_void_p, "allocation"),
    )


class OptionInfo(Growing):
    _fields_ = _fields((c_uint32, "struct_size type"), (c_char_p, "name help choices"), (c_double, "least most"))


class FilterOptions(Growing):
    _fields_ = _fields(
        (c_uint32, "struct_size kind format depth width height"),
        (Rational, "time_base input_rate output_rate"),
        (c_char_p, "settings"),
        (c_uint64, "full_range"),
    )


class FilterTiming(Growing):
    _fields_ = _fields((c_uint32, "struct_size latency"), (Rational, "time_base rate"))


class FrameInfo(Growing):
    _fields_ = _fields(
        (c_uint32, "struct_size kind"), (c_int64, "index timestamp"), (c_uint64, "tag"), (c_double, "position")
    )


class Moment(Growing):
    _fields_ = _fields((c_uint32, "struct_size"), (c_float, "speed"), (c_int64, "timestamp"), (c_double, "frames"))


class AdmOptions(Growing):
    _fields_ = _fields(
        (c_uint32, "struct_size format depth width height aim queue_length csf_mode display_height literal_weights"),
        (c_double, "view_distance gain_limit noise_weight detail_weight adm3_floor"),
    )


class AdmScores(Growing):
    _fields_ = _fields(
        (c_uint32, "struct_size has_aim"), (c_double, "adm2"), (c_double * 4, "scales"), (c_double, "aim adm3")
    )


class DemosaicOptions(Growing):
    _fields_ = _fields(
        (c_uint32, "struct_size width height depth pattern method output_format output_depth packing curve")
    )


class SensorLevels(Growing):
    _fields_ = _fields((c_uint32, "struct_size black_level white_level"), (c_float, "red_gain green_gain blue_gain"))


class SearchOptions(Growing):
    _fields_ = _fields((c_uint32, "struct_size width height"))


class SearchRequest(Growing):
    _fields_ = _fields(
        (c_uint32, "struct_size metric"),
        (POINTER(Picture), "source reference"),
        (c_void_p, "vectors distortions costs"),
        (c_uint32, "block_size precision range_x range_y layout penalty cost_precision predictor_count"),
        (c_void_p, "predictors counts"),
        (c_uint32, "region_x region_y region_width region_height input_memory output_memory"),
        (c_void_p, "skip_distortions skip_vectors skip_directions"),
        (POINTER(Picture), "skip_source skip_forward skip_backward"),
        (c_uint32, "skip_count skip_block_size skip_weight intra_chroma"),
        (c_void_p, "intra_modes intra_distortions"),
    )


class SearchGrid(Growing):
    _fields_ = _fields(
        (c_uint32, "struct_size macroblock_columns macroblock_rows macroblocks block_columns block_rows blocks")
    )


class FlowOptions(Growing):
    _fields_ = _fields((c_uint32, "struct_size format depth width height"))


class FlowField(Growing):
    _fields_ = _fields(
        (c_uint32, "struct_size memory"),
        (POINTER(c_float), "vectors"),
        (c_void_p, "confidence"),
        (c_int64, "vector_stride confidence_stride"),
    )


_HANDLE, _NEW_HANDLE, _PICTURE, _MESSAGE = c_void_p, POINTER(c_void_p), POINTER(Picture), POINTER(Message)

# The result, then the parameters.
PROTOTYPES: dict[str, tuple[Any, ...]] = {
    "version": (c_char_p,),
    "rate_parse": (c_int, c_char_p, POINTER(Rational), _MESSAGE),
    "format_find": (c_int, POINTER(FormatInfo), c_uint32, POINTER(c_int), POINTER(c_uint32), _MESSAGE),
    "device_count": (c_int, POINTER(c_uint32), _MESSAGE),
    "device_info": (c_int, c_uint32, POINTER(DeviceInfo), _MESSAGE),
    "context_options_parse": (c_int, POINTER(ContextOptions), c_char_p, _MESSAGE),
    "context_create": (c_int, POINTER(ContextOptions), _NEW_HANDLE, _MESSAGE),
    "context_destroy": (None, _HANDLE),
    "context_error": (c_char_p, _HANDLE),
    "filter_option": (c_int, c_int, c_uint32, POINTER(OptionInfo), _MESSAGE),
    "filter_check": (c_int, c_int, c_char_p, _MESSAGE),
    "filter_create": (c_int, _HANDLE, POINTER(FilterOptions), _NEW_HANDLE),
    "filter_destroy": (None, _HANDLE),
    "filter_job": (_HANDLE, _HANDLE, c_int),
    "filter_timing": (c_int, _HANDLE, POINTER(FilterTiming)),
    "filter_push": (c_int, _HANDLE, _PICTURE, c_int64, c_void_p),
    "filter_pull": (c_int, _HANDLE, _PICTURE, POINTER(FrameInfo)),
    "filter_flush": (c_int, _HANDLE),
    "interpolator_pull_at": (c_int, _HANDLE, POINTER(Moment), _PICTURE, POINTER(FrameInfo)),
    "interpolator_between": (c_int, _HANDLE, _PICTURE, _PICTURE, c_double, _PICTURE),
    "adm_create": (c_int, _HANDLE, POINTER(AdmOptions), _NEW_HANDLE),
    "adm_destroy": (None, _HANDLE),
    "adm_score": (c_int, _HANDLE, _PICTURE, _PICTURE, POINTER(AdmScores)),
    "adm_push": (c_int, _HANDLE, _PICTURE, _PICTURE),
    "adm_pull": (c_int, _HANDLE, POINTER(AdmScores)),
    "demosaic_create": (c_int, _HANDLE, POINTER(DemosaicOptions), _NEW_HANDLE),
    "demosaic_destroy": (None, _HANDLE),
    "demosaic_set_levels": (c_int, _HANDLE, POINTER(SensorLevels)),
    "demosaic_set_matrix": (c_int, _HANDLE, POINTER(c_float)),
    "demosaic_run": (c_int, _HANDLE, _PICTURE, _PICTURE),
    "search_create": (c_int, _HANDLE, POINTER(SearchOptions), _NEW_HANDLE),
    "search_destroy": (None, _HANDLE),
    "search_grid": (c_int, _HANDLE, POINTER(SearchRequest), POINTER(SearchGrid)),
    "search_run": (c_int, _HANDLE, POINTER(SearchRequest)),
    "flow_create": (c_int, _HANDLE, POINTER(FlowOptions), _NEW_HANDLE),
    "flow_destroy": (None, _HANDLE),
    "flow_run": (c_int, _HANDLE, _PICTURE, _PICTURE, POINTER(FlowField), POINTER(FlowField)),
    "flow_push": (c_int, _HANDLE, _PICTURE),
    "flow_pull": (c_int, _HANDLE, POINTER(FlowField), POINTER(FlowField)),
}


def _load() -> ctypes.CDLL:
    loaded = ctypes.CDLL(str(resources.files(__package__) / "libmotioninterp.so.1"))
    for name, (result, *parameters) in PROTOTYPES.items():
        function = getattr(loaded, f"motioninterp_{name}")
        function.restype, function.argtypes = result, parameters
    return loaded


# A CDLL releases the GIL for the length of each call.
library = _load()
