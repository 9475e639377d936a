"""Muon (Jordan and others, 2024) for the hidden layers, and Adam for the rest. A CUDA graph can hold its steps."""

import torch
from torch import Tensor

MOMENTUM = 0.95
DECAY = 0.03


def orthogonalised(matrices: Tensor) -> Tensor:
    """Pushes the singular values of each matrix towards 1, by a Newton-Schulz iteration."""
    result = matrices / (matrices.square().sum((1, 2), keepdim=True).sqrt() + 1e-9)
    result = result.bfloat16() if result.is_cuda else result
    for _ in range(5):
        gram = result @ result.mT
        result = 3.4445 * result + (2.0315 * gram @ gram - 4.775 * gram) @ result
    return result.float()


class Optimiser:
    def __init__(self, model: torch.nn.Module, hidden: list[Tensor]) -> None:
        self.hidden = hidden
        rest = [each for each in model.parameters() if all(each is not weight for weight in self.hidden)]
        self.rate = torch.zeros(())
        self.adam = torch.optim.Adam(
            rest, self.rate, (0.9, 0.99), capturable=self.rate.is_cuda, fused=self.rate.is_cuda
        )
        # Padded with zeros to one size, so that a few kernels serve all layers.
        rows, columns = max(len(each) for each in self.hidden), max(each[0].numel() for each in self.hidden)
        self.gradients, self.momenta = torch.zeros(2, len(self.hidden), rows, columns)

    @torch.no_grad()
    def step(self) -> None:
        for weight, padded in zip(self.hidden, self.gradients, strict=True):
            assert weight.grad is not None
            padded[: len(weight), : weight[0].numel()] = weight.grad.flatten(1)
        self.momenta.lerp_(self.gradients, 1 - MOMENTUM)
        updates = orthogonalised(self.gradients.lerp(self.momenta, MOMENTUM)) * self.rate
        for weight, padded in zip(self.hidden, updates, strict=True):
            update = padded[: len(weight), : weight[0].numel()].reshape(weight.shape)
            # The same size of step as Adam's, whatever the layer's shape.
            weight.mul_(1 - DECAY * self.rate).sub_(update, alpha=0.2 * max(len(weight), weight[0].numel()) ** 0.5)
        self.adam.step()
