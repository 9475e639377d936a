"""A perceptual distance in the manner of LPIPS: how far apart a ResNet-18 sees two luma planes.

Only this module needs torch, safetensors and huggingface_hub. It computes on a CUDA GPU where there is one.
"""

import os
from functools import cache, lru_cache
from statistics import fmean

import torch  # type: ignore[import-not-found, unused-ignore]
from huggingface_hub import hf_hub_download  # type: ignore[import-not-found, unused-ignore]
from safetensors import SafetensorError  # type: ignore[import-not-found, unused-ignore]
from safetensors.torch import load_file  # type: ignore[import-not-found, unused-ignore]

from video import Plane, QualityError

MODEL = "timm/resnet18.a1_in1k"
# About the mean and the deviation of the pictures that the model was trained on, in 8-bit levels.
GREY, CONTRAST = 114, 58
STAGES = "layer1", "layer2", "layer3"
NORM_EPSILON = 1e-5
DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
# With TF32's short mantissa, a GPU would give other figures than a CPU.
torch.backends.cudnn.allow_tf32 = False


@cache
def parameters() -> dict[str, torch.Tensor]:
    try:
        return dict(load_file(os.environ.get("RESNET18") or hf_hub_download(MODEL, "model.safetensors"), DEVICE))
    except (OSError, SafetensorError) as error:
        raise QualityError(f"no weights of {MODEL}; RESNET18 can name its model.safetensors: {error}") from error


def convolve(maps: torch.Tensor, filters: str, norm: str, stride: int = 1) -> torch.Tensor:
    """A convolution, with the batch normalisation that follows it folded into its filters."""
    stored = parameters()
    gain = stored[f"{norm}.weight"] * (stored[f"{norm}.running_var"] + NORM_EPSILON).rsqrt()
    offset = stored[f"{norm}.bias"] - gain * stored[f"{norm}.running_mean"]
    kernel = stored[f"{filters}.weight"] * gain.view(-1, 1, 1, 1)
    return torch.conv2d(maps, kernel, offset, stride, kernel.size(3) // 2)


def residual_block(maps: torch.Tensor, block: str) -> torch.Tensor:
    halves = f"{block}.downsample.0.weight" in parameters()
    inner = convolve(maps, f"{block}.conv1", f"{block}.bn1", 2 if halves else 1).relu_()
    shortcut = convolve(maps, f"{block}.downsample.0", f"{block}.downsample.1", 2) if halves else maps
    return convolve(inner, f"{block}.conv2", f"{block}.bn2").add_(shortcut).relu_()


# Two entries keep a true frame at hand while one rebuilt frame after another is compared with it.
@lru_cache(maxsize=2)
def directions(samples: bytes, width: int) -> list[torch.Tensor]:
    """The features after the stem and after each stage, as a unit vector at every position."""
    levels = torch.frombuffer(bytearray(samples), dtype=torch.uint8).to(DEVICE, torch.float32)
    grey = ((levels - GREY) / CONTRAST).view(1, 1, -1, width).repeat(1, 3, 1, 1)
    scales = [convolve(grey.contiguous(memory_format=torch.channels_last), "conv1", "bn1", 2).relu_()]
    maps = torch.max_pool2d(scales[0], kernel_size=3, stride=2, padding=1)
    for stage in STAGES:
        maps = residual_block(residual_block(maps, f"{stage}.0"), f"{stage}.1")
        scales.append(maps)
    return [torch.nn.functional.normalize(scale) for scale in scales]


def distance(truth: Plane, rebuilt: Plane) -> float:
    """The squared distance of the unit vectors in thousandths, averaged over positions and then over scales."""
    expected, found = (directions(plane.tobytes(), plane.shape[1]) for plane in (truth, rebuilt))
    return 1000 * fmean(
        a.size(1) * torch.nn.functional.mse_loss(a, b).item() for a, b in zip(expected, found, strict=True)
    )
