"""T2W-CogLoadNet: three causal TCNs, a Transformer encoder, a feature subset and a sigmoid head.

The layers are written once, over `Operations`: torch's in training, and numpy's in use, because importing
torch takes longer than scoring an hour of dance.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import Any

import numpy as np

from motion.load.features import BRANCHES
from motion.load.windows import TICK_FRAMES, WINDOW_TICKS

DILATIONS = (1, 2, 4, 8, 16)
LEAK = 0.1
Weights = Mapping[str, Any]


@dataclass(frozen=True)
class Design:
    """With no `tcn` or no `layers`, that part is left out."""

    # The width of each branch, and of the encoder.
    tcn: int = 32
    width: int = 96
    layers: int = 1
    heads: int = 4
    feed_forward: int = 192
    head: tuple[int, int] = (64, 32)
    # The longest window.
    ticks: int = WINDOW_TICKS


PRESETS = {
    "tiny": Design(tcn=24, width=32, layers=1, feed_forward=64, head=(32, 16)),
    "compact": Design(),
    "paper": Design(tcn=256, width=512, layers=3, heads=8, feed_forward=2048, head=(128, 64)),
}


@dataclass(frozen=True)
class Operations:
    join: Callable[[list[Any], int], Any]
    zeros_like: Callable[[Any], Any]
    # Takes values, a matrix (outputs, inputs) and a bias.
    linear: Callable[[Any, Any, Any], Any]
    # Takes values, a scale and a shift.
    layer_norm: Callable[[Any, Any, Any], Any]
    leaky_relu: Callable[[Any], Any]
    gelu: Callable[[Any], Any]
    softmax: Callable[[Any], Any]
    sigmoid: Callable[[Any], Any]
    dropout: Callable[[Any], Any]


def _linear(x: Any, matrix: Any, bias: Any) -> Any:
    y = x.reshape(-1, x.shape[-1]) @ matrix.T
    y += bias
    return y.reshape(*x.shape[:-1], -1)


def _layer_norm(x: Any, scale: Any, shift: Any) -> Any:
    x = x - np.einsum("...i->...", x)[..., None] / x.shape[-1]
    x /= np.sqrt(np.einsum("...i,...i->...", x, x) / x.shape[-1] + 1e-5)[..., None]
    x *= scale
    x += shift
    return x


def _softmax(x: Any) -> Any:
    # Scores this far out have saturated anyway, and clipping is much quicker than finding each row's largest.
    x = np.exp(x.clip(-60, 60))
    return x / np.einsum("...i->...", x)[..., None]


NUMPY = Operations(
    join=np.concatenate,
    zeros_like=np.zeros_like,
    linear=_linear,
    layer_norm=_layer_norm,
    leaky_relu=lambda x: np.maximum(x, LEAK * x),
    gelu=lambda x: 0.5 * x * (1 + np.tanh(x * (0.7978846 + 0.0356774 * x * x))),
    softmax=_softmax,
    sigmoid=lambda x: 0.5 + 0.5 * np.tanh(0.5 * x),
    dropout=lambda x: x,
)


@dataclass(frozen=True)
class Layers:
    design: Design
    weights: Weights
    ops: Operations = NUMPY

    def encode(self, inputs: Any) -> Any:
        """(n, frames, inputs) -> (n, ticks, width)."""
        if self.design.tcn:
            spans = enumerate(pairwise(accumulate(BRANCHES, initial=0)))
            x = self.ops.join([self._tcn(branch, inputs[..., a:b]) for branch, (a, b) in spans], -1)
        else:
            x = inputs.reshape(len(inputs), -1, TICK_FRAMES * inputs.shape[-1])
        x = self._linear("fusion", self.ops.dropout(x)) + self.weights["positions"][: x.shape[1]]
        for layer in range(self.design.layers):
            x = self._encoder(f"encoder.{layer}", x)
        return x

    def head(self, features: Any) -> Any:
        """(n, ticks, width) -> (n, ticks), from 0 to 100."""
        x = features * self.weights["subset"]
        x = self._linear("head.1", self._linear("head.0", x).clip(0)).clip(0)
        return 100 * self.ops.sigmoid(self._linear("head.2", x)[..., 0])

    def _tcn(self, branch: int, x: Any) -> Any:
        """Only the frames that reach a tick's last frame are computed, which gives the same result."""
        spacing = 1
        for layer, dilation in enumerate(DILATIONS):
            name, step = f"tcn.{branch}.{layer}", 2 if spacing < TICK_FRAMES else 1
            reach, frames = dilation // spacing, x.shape[1]
            padded = self.ops.join([self.ops.zeros_like(x[:, :1])] * (2 * reach) + [x], 1)
            taps = [padded[:, start + step - 1 : start + frames : step] for start in (0, reach, 2 * reach)]
            y = self._norm(f"{name}.norm", self._linear(f"{name}.taps", self.ops.join(taps, -1)))
            x = self.ops.leaky_relu(y) + taps[-1] if layer else self.ops.leaky_relu(y)
            spacing *= step
        return x

    def _encoder(self, name: str, x: Any) -> Any:
        split = self._linear(f"{name}.qkv", x).reshape(*x.shape[:2], 3, self.design.heads, -1)
        query, key, value = (split[:, :, part].swapaxes(1, 2) for part in range(3))
        attention = self.ops.softmax(query @ key.swapaxes(2, 3) * query.shape[-1] ** -0.5)
        attended = self._linear(f"{name}.out", (attention @ value).swapaxes(1, 2).reshape(x.shape))
        x = self._norm(f"{name}.attended", x + self.ops.dropout(attended))
        fed = self._linear(f"{name}.down", self.ops.gelu(self._linear(f"{name}.up", x)))
        return self._norm(f"{name}.fed", x + self.ops.dropout(fed))

    def _linear(self, name: str, x: Any) -> Any:
        return self.ops.linear(x, self.weights[f"{name}.weight"], self.weights[f"{name}.bias"])

    def _norm(self, name: str, x: Any) -> Any:
        return self.ops.layer_norm(x, self.weights[f"{name}.weight"], self.weights[f"{name}.bias"])
