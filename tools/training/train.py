#!/usr/bin/env python3
"""Trains the network of the `best` preset on generated scenes, and writes its weights."""

import argparse
import multiprocessing
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import torch

from examples import PER_SCENE, Pool
from losses import edge_filters, loss_of
from model import Chooser
from optimiser import Optimiser
from scenes import Scene, scene
from textures import textures

TOP = Path(__file__).resolve().parents[2]
RATE = 2e-3
WARM_UP = 200  # steps
ROUNDS = 10  # after each, a report and some new scenes
# Gradients of single pixels would vanish in half precision.
LOSS_SCALE = 2.0**14


def as_graph(step: Callable[[], None]) -> Callable[[], None]:
    """Launching a step's kernels one by one would take longer than running them."""
    stream, graph = torch.cuda.Stream(), torch.cuda.CUDAGraph()
    torch.cuda.synchronize()
    with torch.cuda.stream(stream):
        for _ in range(3):
            step()
    with torch.cuda.graph(graph, stream=stream):
        step()
    replay: Callable[[], None] = graph.replay
    return replay


def train(model: Chooser, pool: Pool, scenes: Iterator[Scene], steps: int, batch_size: int, renewal: float) -> None:
    optimiser = Optimiser(model, [layer.weight for layer in model.layers[:-1]])
    filters, gain = edge_filters(), torch.zeros(())

    def step() -> None:
        batch = pool.batch(batch_size)
        picture, shares = model(batch)
        loss, gained = loss_of(picture, shares, batch, filters)
        model.zero_grad()
        torch.autograd.backward(loss * LOSS_SCALE)
        for each in model.parameters():
            assert each.grad is not None
            each.grad.nan_to_num_(0, 0, 0)
        torch.nn.utils.clip_grad_norm_(model.parameters(), LOSS_SCALE)
        optimiser.step()
        gain.add_(gained)

    run, start = as_graph(step) if gain.is_cuda else step, time.monotonic()
    each_round = steps // ROUNDS
    for finished in range(0, each_round * ROUNDS, each_round):
        if finished:
            pool.renew(scenes, renewal)
        gain.zero_()
        for count in range(finished, finished + each_round):
            optimiser.rate.fill_(RATE * min((count + 1) / WARM_UP, 1, (1 - count / steps) / 0.7))
            run()
        report = f"{gain.item() / each_round:+.2f} dB over the draft"
        print(f"{finished + each_round} steps, {time.monotonic() - start:.0f} s: {report}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("lab", type=Path, help="the built liblab.so")
    parser.add_argument("--output", type=Path, default=TOP / "src/interpolate/refiner/weights.bin", help="the weights")
    parser.add_argument("--seed", type=int, default=1, help="of the scenes and the first weights")
    parser.add_argument("--steps", type=int, default=8000, help="of the optimiser")
    parser.add_argument("--batch", type=int, default=24, help="examples in a step")
    parser.add_argument("--pool", type=int, default=11000, help="examples in memory, of 4.8 MB each")
    parser.add_argument("--renewal", type=float, default=0.05, help="share of them that is replaced in each tenth")
    parser.add_argument("--textures", type=int, default=768, help="a multiple of 32, of 1 MB each")
    args = parser.parse_args()
    scene_count = int(args.pool * (1 + ROUNDS * args.renewal)) // PER_SCENE
    # The workers start before CUDA does, which a fork would not survive.
    with multiprocessing.Pool() as workers:
        scenes = workers.imap(partial(scene, args.seed, textures=args.textures), range(scene_count), 8)
        torch.set_default_device("cuda" if torch.cuda.is_available() else "cpu")
        torch.manual_seed(args.seed)
        torch.backends.cudnn.benchmark = True
        pool = Pool(args.lab, textures(args.textures), args.pool, args.seed)
        pool.renew(scenes)
        model = Chooser()
        train(model, pool, scenes, args.steps, args.batch, args.renewal)
    model.in_integers(pool.batch(8 * args.batch)).save(args.output)


if __name__ == "__main__":
    main()
