"""The deinterlacer's network in floats, and its rounding to the library's integers."""

from itertools import pairwise

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from field_lab import CHANNELS, WEIGHT_BITS, ZERO_WEIGHT, shapes_of
from integer_model import MOST_ACTIVE, Layer, rounded_weights

# In integer steps: the middle of the evidence, and what 1.0 is before each layer and after the last.
MIDDLE = 44
UNITS = 24, 24, 24, 1 << WEIGHT_BITS
# The last layer learns in smaller steps than its outputs, which are mostly near zero.
OUTPUT_GAIN = 0.25


class Weigher(torch.nn.Module):
    def __init__(self, preset: str) -> None:
        super().__init__()
        self.preset = preset
        self.layers = [torch.nn.Linear(*pair) for pair in pairwise(CHANNELS[preset])]
        self.stack = torch.nn.ModuleList(self.layers)
        torch.nn.init.zeros_(self.layers[-1].weight)
        torch.nn.init.zeros_(self.layers[-1].bias)

    def forward(self, evidence: Tensor) -> Tensor:
        values = (evidence - MIDDLE) / UNITS[0]
        for layer, unit in zip(self.layers[:-1], UNITS[1:], strict=False):
            values = functional.hardtanh(layer(values), 0, MOST_ACTIVE / unit)
        return functional.hardtanh(self.layers[-1](values) * OUTPUT_GAIN, -1, 1 - 1 / UNITS[-1])

    def in_integers(self, evidence: Tensor) -> list[Layer]:
        """Each bias makes up for what the rounding of its weights does to the mean of these examples."""
        layers, inputs = [], evidence.reshape(1, -1, evidence.shape[-1]).numpy().astype(np.int64)
        for i, (shape, linear) in enumerate(zip(shapes_of(self.preset), self.layers, strict=True)):
            is_last = linear is self.layers[-1]
            unit = UNITS[i + 1] * (OUTPUT_GAIN if is_last else 1)
            exact = linear.weight.detach().double().numpy() * unit / UNITS[i]
            weights, shifts = rounded_weights(exact[:, None, None])
            mean = inputs[0].mean(0)
            wanted = exact @ (mean - MIDDLE * (i == 0)) + linear.bias.detach().numpy() * unit + ZERO_WEIGHT * is_last
            biases = np.rint((wanted + 0.5) * 2.0**shifts - 0.5 - weights[:, 0, 0] @ mean).astype(np.int64)
            layers.append(Layer(shape, weights, biases, shifts))
            inputs = layers[-1](inputs).clip(0, MOST_ACTIVE)
        return layers
