"""A trained network in use, and the file that holds it."""

import zlib
from collections.abc import Sequence
from dataclasses import asdict
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from motion.load.features import BRANCHES, inputs_of
from motion.load.layers import Design, Layers
from motion.load.windows import measure
from motion.skeleton import Array
from runtime.model_file import Arrays, model_bytes
from runtime.registry import model_from_file

if TYPE_CHECKING:
    from motion.load.network import LoadNetwork

SHIPPED = Path(__file__).with_name("load.safetensors")


class LoadModel:
    def __init__(self, design: Design, weights: dict[str, Array], trained_on: str) -> None:
        self.design, self.trained_on = design, trained_on
        self.weights = {name: array.astype(np.float32) for name, array in weights.items()}
        self._layers = Layers(design, self.weights)

    @classmethod
    def of(cls, network: "LoadNetwork", trained_on: str) -> "LoadModel":
        state = {name: value.cpu().numpy() for name, value in network.state_dict().items()}
        return cls(network.design, state, trained_on)

    @cached_property
    def version(self) -> int:
        """Stored scores are current only while this is the same."""
        return zlib.crc32(b"".join(array.tobytes() for _, array in sorted(self.weights.items())))

    def scores(self, windows: Array) -> Array:
        """Bones (n, frames, 11, 3) -> (n, ticks). A window and its mirror image get the mean of the two."""
        both = self._layers.head(self._layers.encode(inputs_of(windows, and_mirrored=True)))
        scores: Array = both.reshape(2, len(windows), -1).mean(axis=0)
        return scores

    def tick_scores(self, recordings: Sequence[Array]) -> list[Array]:
        """Each recording's bones -> (ticks, 1), NaN where there is no usable pose."""
        return measure(recordings, self.scores, ticks=self.design.ticks)

    def to_bytes(self) -> bytes:
        return model_bytes(self.weights, design=asdict(self.design), trained_on=self.trained_on)


def load_model(path: Path | None = None) -> LoadModel:
    return model_from_file("load", path or SHIPPED, _built, "dancekg load-model")


def _built(arrays: Arrays, about: dict[str, Any]) -> LoadModel:
    sizes = {"head": tuple(about["design"]["head"]), "ticks": len(arrays["positions"])}
    # A file of 0.1.0 has no weights for periodicity, which comes last among the velocity branch's inputs.
    weights, name = dict(arrays), "tcn.2.0.taps.weight"
    if name in weights:
        taps = weights[name].reshape(len(weights[name]), 3, -1)
        weights[name] = np.pad(taps, ((0, 0), (0, 0), (0, BRANCHES[2] - taps.shape[2]))).reshape(
            len(taps), -1
        )
    return LoadModel(Design(**about["design"] | sizes), weights, about["trained_on"])
