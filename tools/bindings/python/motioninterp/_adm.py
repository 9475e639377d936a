"""ADM, the detail-loss measure of VMAF."""

from dataclasses import dataclass

from . import _abi
from ._frame import Frame, FrameT
from ._job import Fields, reused_job
from ._layout import layout_of
from ._options import hardware, number, positive, whole, word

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


def adm(
    reference: FrameT,
    distorted: FrameT,
    *,
    model: str = "v0",
    aim: bool = False,
    csf_mode: int | None = None,
    display_height: int | None = None,
    view_distance: float | None = None,
    gain_limit: float | None = None,
    noise_weight: float | None = None,
    detail_weight: float | None = None,
    adm3_floor: float | None = None,
    channels: str | None = None,
    depth: int | None = None,
    backend: str = "auto",
    device: int | None = None,
    threads: int | None = None,
) -> AdmScores:
    """How much of the reference's detail survives, exactly as libvmaf scores it. Waits for the GPU.

    The frames are grey or YUV, and at least 33 pixels a side. Only luma is read.

    model           "v0" or "v1": the generation of VMAF models that gives the defaults below.
    aim             Also compute aim and adm3. "v1" always does.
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
    defaults = _MODELS[word("model", model, _MODELS)]
    options: Fields = {"aim": bool(aim), "queue_length": 1, "literal_weights": True, **defaults, **layout.description}
    for name, value, convert in (
        ("csf_mode", csf_mode, lambda name, value: whole(name, value, least=0)),
        ("display_height", display_height, whole),
        ("view_distance", view_distance, positive),
        ("gain_limit", gain_limit, positive),
        ("noise_weight", noise_weight, number),
        ("detail_weight", detail_weight, number),
        ("adm3_floor", adm3_floor, number),
    ):
        if value is not None:
            options[name] = convert(name, value)
    scores = _abi.AdmScores()
    with reused_job("adm", options, hardware(backend, device, threads), layout.place) as (job, streams):
        job.run(streams, _abi.library.motioninterp_adm_score, job.handle, *pair, scores)
    added = (scores.aim, scores.adm3) if scores.has_aim else (None, None)
    return AdmScores(scores.adm2, tuple(scores.scales), *added)
