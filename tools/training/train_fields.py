#!/usr/bin/env python3
"""Trains the deinterlacer's two networks on generated scenes, and writes their weights."""

import argparse
import time
from pathlib import Path

import torch
from torch import Tensor

from field_examples import Examples, examples_of, rendered
from field_lab import CHANNELS
from field_model import Weigher
from optimiser import Optimiser
from textures import textures

TOP = Path(__file__).resolve().parents[2]
RATE = 8e-3
WARM_UP = 100  # steps
REPORTS = 5
TAKES, CELLS = 32, 128  # in a step
# In squared levels: errors below this are not worth a struggle.
ERROR_FLOOR = 1


def decibels(errors: Tensor) -> Tensor:
    """Each take counts by its own PSNR, so that the wild ones do not drown the rest."""
    return 10 * (errors.square().mean((1, 2)) + ERROR_FLOOR).log10().mean()


def trained(preset: str, examples: Examples, steps: int) -> Weigher:
    model = Weigher(preset)
    optimiser = Optimiser(model, [layer.weight for layer in model.layers[:-1]])
    gains, start = [], time.monotonic()
    for step in range(1, steps + 1):
        batch = examples.batch(TAKES, CELLS)
        loss = decibels((batch.differences * model(batch.evidence)[:, :, None]).sum(3) - batch.lacking)
        model.zero_grad()
        torch.autograd.backward(loss)
        optimiser.rate.fill_(RATE * min(step / WARM_UP, 1, (1 - step / steps) / 0.7))
        optimiser.step()
        gains.append((decibels(batch.lacking) - loss).item())
        if len(gains) == steps // REPORTS:
            report = f"{sum(gains) / len(gains):+.2f} dB over the cubic"
            print(f"{preset}: {step} steps, {time.monotonic() - start:.0f} s: {report}", flush=True)
            gains.clear()
    return model


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("lab", type=Path, help="the built liblab.so")
    parser.add_argument("--output", type=Path, default=TOP / "src/deinterlace/filler", help="the weights' folder")
    parser.add_argument("--seed", type=int, default=1, help="of the scenes and the first weights")
    parser.add_argument("--textures", type=int, default=128, help="a multiple of 32")
    parser.add_argument("--scenes", type=int, default=1200, help="of 0.8 MB each")
    parser.add_argument("--takes", type=int, default=7200, help="of those scenes, of 0.15 MB each")
    parser.add_argument("--steps", type=int, default=12000, help="of the optimiser")
    args = parser.parse_args()
    # The layers are too small to share out, and one thread sums in one order.
    torch.set_num_threads(1)
    torch.manual_seed(args.seed)
    scenes = rendered(args.lab, textures(args.textures), args.seed, args.scenes)
    for preset in CHANNELS:
        torch.manual_seed(args.seed)
        examples = examples_of(args.lab, preset, scenes, args.takes, args.seed)
        layers = trained(preset, examples, args.steps).in_integers(examples.evidence[:, :4])
        (args.output / f"{preset}.bin").write_bytes(b"".join(layer.to_bytes() for layer in layers))


if __name__ == "__main__":
    main()
