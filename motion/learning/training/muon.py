"""Muon (Jordan et al. 2024): momentum whose update is made nearly orthogonal.

Torch's own always multiplies in bfloat16, which is very slow on a processor that lacks it.
"""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor

from runtime.registry import quick_products

_ITERATIONS = 4
_POLYNOMIAL = (3.4445, -4.775, 2.0315)


class Muon(torch.optim.Optimizer):
    def __init__(self, matrices: Iterable[Tensor], rate: float, weight_decay: float) -> None:
        super().__init__(matrices, {"lr": rate, "weight_decay": weight_decay, "momentum": 0.95})

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        for group in self.param_groups:
            rate, momentum = group["lr"], group["momentum"]
            # Matrices of one shape go together, because a small product costs little more than its call.
            alike: dict[torch.Size, dict[Tensor, Tensor]] = {}
            for matrix in (each for each in group["params"] if each.grad is not None):
                mean = self.state[matrix].setdefault("momentum_buffer", torch.zeros_like(matrix))
                mean.lerp_(matrix.grad, 1 - momentum)
                alike.setdefault(matrix.shape, {})[matrix] = matrix.grad.lerp(mean, momentum)
            for shape, pulls in alike.items():
                updates = _orthogonalised(torch.stack(list(pulls.values())))
                # This scale lets it share a rate with AdamW.
                scale = 0.2 * rate * max(shape) ** 0.5
                for matrix, update in zip(pulls, updates, strict=True):
                    matrix.mul_(1 - rate * group["weight_decay"]).sub_(update, alpha=scale)


def _orthogonalised(stack: Tensor) -> Tensor:
    """(n, rows, columns), by Newton and Schulz's iteration."""
    if stack.shape[1] > stack.shape[2]:
        return _orthogonalised(stack.mT).mT
    a, b, c = _POLYNOMIAL
    stack = stack / stack.norm(dim=(1, 2), keepdim=True).clamp(min=1e-7)
    with quick_products():
        for _ in range(_ITERATIONS):
            gram = stack @ stack.mT
            stack = torch.baddbmm(stack, torch.baddbmm(gram, gram, gram, beta=b, alpha=c), stack, beta=a)
    return stack
