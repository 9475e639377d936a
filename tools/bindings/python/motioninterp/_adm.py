"""ADM, the detail-loss measure of VMAF."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from . import _abi
from ._abi import Picture, library
from ._errors import ArgumentError
from ._frame import Frame, FrameT
from ._job import Fields, reused_job
from ._layout import Layout, layout_of
from ._options import Option, hardware, number, positive, whole, word
from ._places import Array

_QUEUE_LENGTH = 16
_CONVERTERS: dict[str, Callable[[str, object], float]] = {
    "aim": partial(whole, least=0, most=1),
    "csf_mode": partial(whole, least=0),
    "display_height": whole,
    "view_distance": positive,
    "gain_limit": positive,
    "noise_weight": number,
    "detail_weight": number,
    "adm3_floor": number,
}
_MODELS: dict[str, dict[str, float]] = {
    "v0": {"noise_weight": 0.03125, "detail_weight": 0.5},
    "v1": {"aim": 1, "csf_mode": 2, "gain_limit": 1, "noise_weight": 0.02, "detail_weight": 0.7, "adm3_floor": 0.5},
}


@dataclass(frozen=True)
class AdmScores:
    """1 means that no detail is lost. A score is NaN where its formula has no value."""

    adm2: float
    """All scales together: libvmaf's integer_adm2."""
    scales: tuple[float, ...]
    """The four scales, the finest first."""
    aim: float | None
    """Visible added impairment, 0 for none. None unless it was asked for."""
    adm3: float | None
    """adm2 and 1 - aim combined. None likewise."""


def _setup(layout: Layout, model: str, options: dict[str, Option]) -> Fields:
    defaults = _MODELS[word("model", model, _MODELS)]
    setup: Fields = {"queue_length": _QUEUE_LENGTH, "literal_weights": True, **defaults, **layout.description}
    for name, value in options.items():
        if name not in _CONVERTERS:
            raise TypeError(f"'{name}' is no option of ADM; it has model, {', '.join(_CONVERTERS)}")
        if value is not None:
            setup[name] = _CONVERTERS[name](name, value)
    return setup


def _result(scores: _abi.AdmScores) -> AdmScores:
    added = (scores.aim, scores.adm3) if scores.has_aim else (None, None)
    return AdmScores(scores.adm2, tuple(scores.scales[:]), *added)


def adm(
    reference: FrameT,
    distorted: FrameT,
    *,
    model: str = "v0",
    channels: str | None = None,
    depth: int | None = None,
    backend: str = "auto",
    device: int | None = None,
    threads: int | None = None,
    **options: Option,
) -> AdmScores:
    """How much of the reference's detail survives, exactly as libvmaf scores it. Waits for the GPU.

    The frames are grey or YUV, and at least 33 pixels a side. Only luma is read.

    model           "v0" or "v1": the generation of VMAF models that gives the defaults below.
    aim             True to compute aim and adm3 too, as "v1" does.
    csf_mode        The model of contrast sensitivity: 0 for the formula, 2 or 3 for a table.
    display_height  In pixels; 1080 by default.
    view_distance   In display heights; 3 by default.
    gain_limit      How far enhanced contrast counts as detail, 1 to 100.
    noise_weight    Added to both sides of each ratio.
    detail_weight   The share of adm2 in adm3.
    adm3_floor      The least adm3.
    """
    first = Frame("reference", reference)
    layout = layout_of(first, channels, depth)
    pair = layout.picture(first), layout.picture(Frame("distorted", distorted))
    setup, scores = _setup(layout, model, options), _abi.AdmScores()
    with reused_job("adm", setup, hardware(backend, device, threads), layout.place) as (job, streams):
        job.run(streams, library.motioninterp_adm_score, job.handle, *pair, scores)
    return _result(scores)


def _batch(name: str, value: Array) -> Frame:
    if getattr(value, "ndim", None) != 3:
        raise ArgumentError(f"{name} must be one array of (frames, height, width)")
    return Frame(name, value)


def _walk(layout: Layout, batch: Frame) -> tuple[Picture, int]:
    """The picture of a batch's first frame, and the bytes from each frame to the next."""
    [array], [(shape, strides, dtype)] = batch.arrays, batch.geometries
    picture = layout.picture(Frame(f"each of {batch.name}", array[0]))
    if picture.data[0] == batch.addresses[0]:
        return picture, strides[0]
    # That frame had to be copied, and so must all.
    dense, _ = layout.place.allocate(shape, dtype)
    layout.place.copy(dense, array)
    return _walk(layout, Frame(batch.name, dense))


def adm_batch(
    references: Array,
    distorted: Array,
    *,
    model: str = "v0",
    depth: int | None = None,
    backend: str = "auto",
    device: int | None = None,
    threads: int | None = None,
    **options: Option,
) -> list[AdmScores]:
    """Like adm(), for each pair of two arrays of luma, (frames, height, width). It keeps a GPU busy."""
    batches = _batch("references", references), _batch("distorted", distorted)
    shape, other_shape = (batch.geometries[0][0] for batch in batches)
    if other_shape != shape:
        raise ArgumentError(f"references has the shape {shape}, but distorted has {other_shape}")
    count = shape[0]
    if count == 0:
        return []
    layout = layout_of(Frame("each of references", batches[0].arrays[0][0]), None, depth)
    (first, first_step), (second, second_step) = (_walk(layout, batch) for batch in batches)
    first_planes, second_planes = first.data, second.data
    setup, scores, results = _setup(layout, model, options), _abi.AdmScores(), []
    with reused_job("adm", setup, hardware(backend, device, threads), layout.place) as (job, streams):
        for index in range(count + _QUEUE_LENGTH):
            if index >= _QUEUE_LENGTH:
                job.call(library.motioninterp_adm_pull, job.handle, scores)
                results.append(_result(scores))
            if index < count:
                job.run(streams, library.motioninterp_adm_push, job.handle, first, second)
                first_planes[0] += first_step
                second_planes[0] += second_step
    return results
