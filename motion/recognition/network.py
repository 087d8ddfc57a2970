"""GCN-MHW: graph convolution over the bones and convolution over time, with the Mexican-hat activation."""

from enum import StrEnum

import torch
from torch import Tensor, nn

from motion.recognition.features import BONE_COUNT, CHANNELS, NEIGHBOURS
from motion.recognition.labels import CLASS_COUNT

WIDTHS = (32, 48, 64)
FEATURES = 384


class Activation(StrEnum):
    MEXICAN_HAT = "mexican-hat"
    RELU = "relu"


class MexicanHat(nn.Module):
    """(1 - x²/σ²) exp(-x²/2σ²). The normalisation before it learns σ, and the layer after it the height."""

    def forward(self, x: Tensor) -> Tensor:
        square = x * x
        return (1 - square) * torch.exp(-0.5 * square)


class _Activated(nn.Module):
    def __init__(self, inputs: int, outputs: int, activation: Activation) -> None:
        super().__init__()
        self.linear = nn.Linear(inputs, outputs, bias=False)
        self.norm = nn.BatchNorm1d(outputs)
        self.activation = MexicanHat() if activation == Activation.MEXICAN_HAT else nn.ReLU()
        if activation == Activation.MEXICAN_HAT:
            # The hat is flat at its top: start on its slope, where gradients flow.
            nn.init.constant_(self.norm.weight, 0.5)
            nn.init.constant_(self.norm.bias, 1.0)

    def forward(self, x: Tensor) -> Tensor:
        y: Tensor = self.activation(self.norm(self.linear(x.flatten(0, -2))))
        return y.view(*x.shape[:-1], -1)


def normalised_adjacency() -> Tensor:
    """D^-1/2 (A + I) D^-1/2."""
    joined = torch.eye(BONE_COUNT)
    for one, other in NEIGHBOURS:
        joined[one, other] = joined[other, one] = 1
    scale = joined.sum(dim=1).rsqrt()
    return scale[:, None] * joined * scale


def _with_neighbours_in_time(x: Tensor, stride: int, dilation: int = 1) -> Tensor:
    """Each frame of (bones, batch, frames, width) beside the one before and after: a kernel of three."""
    frames = x.shape[2]
    padded = nn.functional.pad(x, (0, 0, dilation, dilation))
    return torch.cat([padded[:, :, k * dilation : k * dilation + frames : stride] for k in range(3)], dim=-1)


class _Block(nn.Module):
    def __init__(self, inputs: int, outputs: int, stride: int, activation: Activation) -> None:
        super().__init__()
        # It starts as the skeleton, and may learn to join bones that move together.
        self.adjacency = nn.Parameter(normalised_adjacency())
        self.in_space = _Activated(2 * inputs, inputs, activation)
        self.in_time = _Activated(3 * inputs, outputs, activation)
        self.stride = stride

    def forward(self, x: Tensor) -> Tensor:
        gathered = (self.adjacency @ x.flatten(1)).view(x.shape)
        x = x + self.in_space(torch.cat([x, gathered], dim=-1))
        moved: Tensor = self.in_time(_with_neighbours_in_time(x, self.stride))
        return moved


class GraphNetwork(nn.Module):
    def __init__(self, activation: Activation = Activation.MEXICAN_HAT) -> None:
        super().__init__()
        self.activation = activation
        # Each bone has its own input weights: a raised shin is not a raised forearm.
        self.inputs = nn.Parameter(torch.randn(BONE_COUNT, 3 * CHANNELS, WIDTHS[0]) * 0.4)
        self.blocks = nn.Sequential(
            _Block(WIDTHS[0], WIDTHS[1], 2, activation), _Block(WIDTHS[1], WIDTHS[2], 1, activation)
        )
        self.body = _Activated(BONE_COUNT * WIDTHS[2], FEATURES, activation)
        self.phrase = _Activated(3 * FEATURES, FEATURES, activation)
        self.pooled = nn.BatchNorm1d(2 * FEATURES)
        self.classes = nn.Sequential(nn.Dropout(0.3), nn.Linear(2 * FEATURES, CLASS_COUNT))

    def features(self, channels: Tensor) -> Tensor:
        """(batch, frames, 11, 7) -> (batch, 768)."""
        x = _with_neighbours_in_time(channels.permute(2, 0, 1, 3), stride=2)
        x = self.blocks(torch.bmm(x.flatten(1, 2), self.inputs).view(*x.shape[:3], -1))
        body = self.body(x.permute(1, 2, 0, 3).flatten(2))
        phrase = self.phrase(_with_neighbours_in_time(body[None], stride=1, dilation=2)[0])
        pooled: Tensor = self.pooled(torch.cat([body, phrase], dim=-1).float().mean(dim=1))
        return pooled

    def forward(self, channels: Tensor) -> Tensor:
        logits: Tensor = self.classes(self.features(channels))
        return logits
