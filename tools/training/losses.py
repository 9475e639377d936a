"""What the training asks for: the right pixels, the right outlines, and the right motion."""

import math

import torch
from torch import Tensor
from torch.nn import functional

from examples import Batch
from lab import AROUND_LEAD, CELL, WINDOW_LEADS
from model import picture_of

# Against the error of the pixels. With less of the first two, PSNR rises a little and halos return.
OUTLINE_WEIGHT = 14
MOTION_WEIGHT = 1
SEAM_WEIGHT = 0.2
FOREGROUND_WEIGHT = 2
SCALES = 3
FAINT = 3  # levels: edges below this count by their strength, and those above it by their shape


def edge_filters() -> Tensor:
    """Edges and lines in four directions, each with both signs. An edge of one level gives about 1."""
    steps = torch.arange(-2.0, 3)
    window = (-(steps.square() + steps[:, None].square()) / 3).exp()
    filters = []
    for angle in (i * math.pi / 4 for i in range(4)):
        along = 1.3 * (steps * math.cos(angle) + steps[:, None] * math.sin(angle))
        for wave in (along.sin(), along.cos()):
            taps = window * (wave - (window * wave).sum() / window.sum())
            filters += [sign * 2 * taps / taps.abs().sum() for sign in (1, -1)]
    return torch.stack(filters)[:, None]


def mean(values: Tensor) -> Tensor:
    """Of each example."""
    return values.flatten(1).mean(1)


def shapes(responses: Tensor) -> Tensor:
    """A faint ghost on a plain ground counts as much as a strong error in texture, as it does to the eye."""
    return responses * (responses.square().sum(1, keepdim=True) + FAINT**2).rsqrt()


def outline_error(picture: Tensor, truth: Tensor, filters: Tensor) -> Tensor:
    """Pooled responses forgive an outline that is a little out of place, and not one that is blurred or gone."""
    errors = []
    for _ in range(SCALES):
        ours, theirs = (functional.conv2d(each - 128, filters, stride=2).relu() for each in (picture, truth))
        pooled = (shapes(functional.avg_pool2d(each, 3, 2)) for each in (ours, theirs))
        errors += [mean((shapes(ours) - shapes(theirs)).square().sum(1)), 2 * mean(torch.sub(*pooled).square().sum(1))]
        picture, truth = functional.avg_pool2d(picture, 2), functional.avg_pool2d(truth, 2)
    return torch.stack(errors).mean(0)


def seam_error(change: Tensor) -> Tensor:
    """How much more the network's change to the draft steps between cells than within them."""
    errors = []
    for lines in (change, change.mT):
        steps = (lines[..., 1:, :] - lines[..., :-1, :]).square()
        between, within = mean(steps[..., CELL - 1 :: CELL, :]), mean(steps[..., 1::CELL, :])
        errors.append(((between + 1) / (within.detach() + 1)).log().relu())
    return torch.stack(errors).mean(0)


def motion_error(shares: Tensor, batch: Batch) -> Tensor:
    """How far the leads that count are from the true motion, by quarters of cells, where there is something to see."""
    with torch.no_grad():
        true_x, true_y = batch["true_motion"][:, :, None].unbind(1)
        motion = batch["motion"].to(true_x.dtype) / 16
        apart = ((motion[..., :1] - true_x).abs() + (motion[..., 1:] - true_y).abs()) / batch["zoom"].view(
            -1, 1, 1, 1, 1
        )
        costs = (apart - 0.5).clamp(0, 100).log1p()
        # What no lead gets goes to the draft, which is a mean of the windows.
        of_draft = costs[:, :WINDOW_LEADS].mean(1, keepdim=True)
        # A limb that is kept a little out of place is better than none.
        visible = batch["visible"][:, 0] * (1 + FOREGROUND_WEIGHT * (apart[:, AROUND_LEAD] / 4 - 1).clamp(0, 1))
        relative = ((costs - of_draft) * visible[:, None] / 4).to(shares.dtype)
        by_pixel = relative.unflatten(-1, (2, 1, 2, 1)).expand(*relative.shape[:-1], 2, 2, 2, 2).flatten(-4)
    return mean((shares * by_pixel).sum(1).float()) * 4 + mean((of_draft[:, 0] * visible).float())


def loss_of(picture: Tensor, shares: Tensor, batch: Batch, filters: Tensor) -> tuple[Tensor, Tensor]:
    """The loss, and the gain over the draft in dB."""
    truth, draft = (picture_of(batch[name][:, 0].float()) for name in ("truth", "draft"))
    ours, drafts = (mean((each - truth).square()) + 3 for each in (picture, draft))
    pixels = ours.log() / 2 + mean(((picture - truth).square() + 0.25).sqrt()) / drafts**0.25
    outlines = (outline_error(picture, truth, filters) + 0.003).sqrt()
    loss = pixels + OUTLINE_WEIGHT * outlines + MOTION_WEIGHT * motion_error(shares, batch)
    loss = loss + SEAM_WEIGHT * seam_error(picture - draft)
    return loss.mean(), 10 * (drafts / ours).log10().mean().detach()
