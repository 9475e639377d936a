"""How close a rebuilt frame is to the true one."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from video import Frame, Plane, QualityError

PEAK = 255
# Without a limit, one exact frame would make a clip's mean infinite.
MAX_PSNR = 60.0
SSIM_WINDOW, SSIM_STEP = 8, 4
# The stabilisers of Wang, Bovik, Sheikh and Simoncelli's definition.
SSIM_C1, SSIM_C2 = (0.01 * PEAK) ** 2, (0.03 * PEAK) ** 2


def psnr(truth: Plane, rebuilt: Plane) -> float:
    squared_error = np.square(truth.astype(np.int32) - rebuilt).mean()
    return min(MAX_PSNR, 10 * math.log10(PEAK**2 / squared_error)) if squared_error else MAX_PSNR


def window_means(samples: NDArray[np.int32]) -> NDArray[np.float64]:
    for axis in 0, 1:
        windows = sliding_window_view(samples, SSIM_WINDOW, axis)
        samples = (windows[:, ::SSIM_STEP] if axis else windows[::SSIM_STEP]).sum(axis=-1)
    return samples / np.float64(SSIM_WINDOW**2)


def ssim(truth: Plane, rebuilt: Plane) -> float:
    """The mean over the unweighted windows that lie wholly inside the picture."""
    x, y = truth.astype(np.int32), rebuilt.astype(np.int32)
    mean_x, mean_y = window_means(x), window_means(y)
    product, squares = mean_x * mean_y, mean_x**2 + mean_y**2
    brightness = (2 * product + SSIM_C1) / (squares + SSIM_C1)
    structure = (2 * (window_means(x * y) - product) + SSIM_C2) / (window_means(x * x + y * y) - squares + SSIM_C2)
    return float((brightness * structure).mean())


@dataclass(frozen=True)
class Measure:
    name: str
    decimals: int
    compare: Callable[[Frame, Frame], float]

    def format(self, value: float) -> str:
        return f"{value:.{self.decimals}f}"


LUMA = Measure("Luma, dB", 2, lambda truth, rebuilt: psnr(truth.luma, rebuilt.luma))
SSIM = Measure("SSIM", 4, lambda truth, rebuilt: ssim(truth.luma, rebuilt.luma))
CHROMA = Measure("Chroma, dB", 2, lambda truth, rebuilt: psnr(truth.chroma, rebuilt.chroma))
MEASURES = LUMA, SSIM, CHROMA


def distance_measure() -> Measure:
    """The perceptual distance. Its packages are large, so they are only needed by those who call this."""
    try:
        import perceptual
    except ImportError as error:
        raise QualityError(f"the distance needs torch, safetensors and huggingface_hub: {error}") from error
    return Measure("Distance", 2, lambda truth, rebuilt: perceptual.distance(truth.luma, rebuilt.luma))
