"""T2W-CogLoadNet's parameters, for training. layers.py says how they are used."""

from functools import partial
from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional

from motion.load.features import BRANCHES
from motion.load.layers import DILATIONS, LEAK, Design, Layers, Operations
from motion.load.windows import TICK_FRAMES

# The paper's loss counts the errors on loads from 70 up one and a half times.
HIGH_LOAD, HIGH_LOAD_WEIGHT = 70, 1.5


def weighted_loss(scores: Tensor, labels: Tensor) -> Tensor:
    weights = torch.where(labels >= HIGH_LOAD, HIGH_LOAD_WEIGHT, 1)
    return (weights * (scores.float() - labels) ** 2).mean() / 100


def _tcn(inputs: int, width: int) -> nn.Module:
    return nn.ModuleList(
        nn.ModuleDict(
            {"taps": nn.Linear(3 * (width if layer else inputs), width), "norm": nn.LayerNorm(width)}
        )
        for layer in range(len(DILATIONS))
    )


def _encoder(width: int, feed_forward: int) -> nn.Module:
    return nn.ModuleDict(
        {
            "qkv": nn.Linear(width, 3 * width),
            "out": nn.Linear(width, width),
            "attended": nn.LayerNorm(width),
            "up": nn.Linear(width, feed_forward),
            "down": nn.Linear(feed_forward, width),
            "fed": nn.LayerNorm(width),
        }
    )


class LoadNetwork(nn.Module):
    subset: Tensor

    def __init__(self, design: Design, dropout: float = 0) -> None:
        super().__init__()
        self.design, self.dropout = design, dropout
        self.tcn = nn.ModuleList(_tcn(inputs, design.tcn) for inputs in BRANCHES if design.tcn)
        self.fusion = nn.Linear(3 * design.tcn or TICK_FRAMES * sum(BRANCHES), design.width)
        self.positions = nn.Parameter(0.1 * torch.randn(design.ticks, design.width))
        self.encoder = nn.ModuleList(
            _encoder(design.width, design.feed_forward) for _ in range(design.layers)
        )
        # 1 for each of the encoder's features that the head reads.
        self.register_buffer("subset", torch.ones(design.width))
        self.head = nn.ModuleList(nn.Linear(*sizes) for sizes in pairwise((design.width, *design.head, 1)))

    def layers(self) -> Layers:
        operations = Operations(
            join=torch.cat,
            zeros_like=torch.zeros_like,
            linear=functional.linear,
            layer_norm=lambda x, scale, shift: functional.layer_norm(x, scale.shape, scale, shift),
            leaky_relu=partial(functional.leaky_relu, negative_slope=LEAK),
            gelu=partial(functional.gelu, approximate="tanh"),
            softmax=partial(torch.softmax, dim=-1),
            sigmoid=lambda x: x.float().sigmoid(),
            dropout=partial(functional.dropout, p=self.dropout, training=self.training),
        )
        return Layers(self.design, dict(self.named_parameters()) | {"subset": self.subset}, operations)

    def forward(self, inputs: Tensor) -> tuple[Tensor, Tensor]:
        """(n, frames, inputs) -> scores (n, ticks) and the encoder's features (n, ticks, width)."""
        layers = self.layers()
        if torch.is_autocast_enabled("cpu"):
            # Once, and not after the taps have tripled them.
            inputs = inputs.bfloat16()
        features = layers.encode(inputs)
        return layers.head(features), features
