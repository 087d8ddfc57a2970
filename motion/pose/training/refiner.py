"""The refiner's layers in torch."""

import torch
from torch import Tensor, nn

from motion.pose.features import FEATURES
from motion.pose.network import DILATIONS, OUTPUTS, Estimate, through_layers
from runtime.registry import quick_products

_WIDTH = 256


def _block() -> nn.ModuleDict:
    return nn.ModuleDict(
        {
            "norm": nn.LayerNorm(_WIDTH),
            "across": nn.Linear(3 * _WIDTH, _WIDTH),
            "out": nn.Linear(_WIDTH, _WIDTH),
        }
    )


class Refiner(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.embed = nn.Linear(FEATURES, _WIDTH)
        self.blocks = nn.ModuleList(_block() for _ in DILATIONS)
        self.head = nn.Linear(_WIDTH, OUTPUTS)
        self.gelu = nn.GELU()

    def forward(self, features: Tensor) -> Estimate:
        def layer(name: str, x: Tensor) -> Tensor:
            with quick_products(self.training and name.startswith("blocks")):
                result: Tensor = self.get_submodule(name)(x)
            return result

        return through_layers(torch, features, layer)
