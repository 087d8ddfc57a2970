"""The refiner: dilated convolutions over time, from noisy points to the skeleton and its floor.

It is written once, for `xp` as torch in training and as numpy in use: importing torch takes as long as
finding the dancer in ten seconds of video.
"""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy.special import ndtr

from motion.skeleton import JOINT_COUNT, Array, Joint
from runtime.model_file import Arrays
from runtime.registry import model_from_file

WEIGHTS = Path(__file__).with_name("refiner.safetensors")
FEET = [Joint.LEFT_ANKLE, Joint.RIGHT_ANKLE, Joint.LEFT_FOOT, Joint.RIGHT_FOOT]
DILATIONS = (1, 2, 4, 1, 8, 3, 2, 1)
OUTPUTS = 3 * JOINT_COUNT + 11
_NORM_EPSILON = 1e-5


class Estimate(NamedTuple):
    """Each is an array or a tensor (..., frames, ·), in metres and along the axes of the frame's view."""

    joints: Any  # (24, 3), from the pelvis
    up: Any  # (3,)
    step: Any  # (3,): the pelvis's travel since the frame before
    clearance: Any  # (1,): the lowest joint's height above the floor
    planted: Any  # (4,): logits that each of FEET stands still


def through_layers(xp: Any, features: Any, layer: Callable[[str, Any], Any]) -> Estimate:
    """`layer` applies the layer of that name."""
    state = layer("embed", features)
    for block, dilation in enumerate(DILATIONS):
        now = layer(f"blocks.{block}.norm", state)
        edge = [xp.zeros_like(now[:, :1])] * dilation
        padded = xp.concatenate([*edge, now, *edge], axis=1)
        # A convolution written as one matrix product, which is much faster in bfloat16 on a CPU.
        window = xp.concatenate([padded[:, : now.shape[1]], now, padded[:, 2 * dilation :]], axis=-1)
        state = state + layer(f"blocks.{block}.out", layer("gelu", layer(f"blocks.{block}.across", window)))
    found = layer("head", state)
    joints, rest = found[..., : 3 * JOINT_COUNT], found[..., 3 * JOINT_COUNT :]
    joints = joints.reshape(*joints.shape[:-1], JOINT_COUNT, 3)
    return Estimate(
        0.1 * joints, 0.1 * rest[..., :3], 0.01 * rest[..., 3:6], 0.05 * rest[..., 6:7], rest[..., 7:]
    )


def load_refiner(weights: Path = WEIGHTS) -> Arrays:
    def widened(arrays: Arrays, _: object) -> Arrays:
        return {name: array.astype(np.float32) for name, array in arrays.items()}

    return model_from_file("pose", weights, widened, "dancekg pose train")


def estimate(features: Array, refiner: Arrays) -> Estimate:
    def layer(name: str, x: Array) -> Any:
        if name == "gelu":
            return x * ndtr(x)
        weight, bias = refiner[f"{name}.weight"], refiner[f"{name}.bias"]
        if name.endswith("norm"):
            spread = np.sqrt(x.var(axis=-1, keepdims=True) + _NORM_EPSILON)
            return (x - x.mean(axis=-1, keepdims=True)) / spread * weight + bias
        return x @ weight.T + bias

    return through_layers(np, features, layer)
