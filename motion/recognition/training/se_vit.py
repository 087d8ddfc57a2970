"""Training SE-ViT."""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from motion.learning.backbone import pretrained_backbone
from motion.learning.training.loop import train_in_one_cycle
from motion.pose.video import VIDEO_SUFFIXES
from motion.recognition.frames import SIDE, Frames, filmed_frames
from motion.recognition.se_vit import SEViT, patch_tokens
from motion.recognition.training.rendering import rendered_frames
from runtime.errors import BadInputError
from runtime.files import files_in, write_atomically
from runtime.registry import device

BATCH = 32
# The spread of a joint over the patches, as a share of the picture's side.
_HEAT_SPREAD = 0.04


class Examples(NamedTuple):
    tokens: Tensor
    bones: Tensor
    places: Tensor

    @classmethod
    def of(cls, frames: Frames, backbone: Any) -> "Examples":
        labels = (torch.from_numpy(array).float() for array in (frames.bones, frames.pixels / SIDE))
        return cls(patch_tokens(backbone, frames.pictures), *labels)


def _distance(one: Tensor, other: Tensor) -> Tensor:
    return (one - other).square().sum(dim=-1).add(1e-5).sqrt().mean()


def fit_se_vit(model: SEViT, sources: list[Examples], steps: int, rng: np.random.Generator) -> None:
    """Each source has a share of the batch that grows with the square root of its size."""
    shares = np.sqrt([len(source.tokens) for source in sources])

    def loss() -> Tensor:
        counts = rng.multinomial(BATCH, shares / shares.sum())
        rows = [
            [part[index] for part in source]
            for source, count in zip(sources, counts, strict=True)
            for index in [torch.from_numpy(rng.integers(len(source.tokens), size=count))]
        ]
        tokens, bones, places = (torch.cat(parts).to(device()) for parts in zip(*rows, strict=True))
        _, seen_bones, seen_places, heat = model(tokens.float())
        near = (-(places[:, :, None] - model.centres).square().sum(dim=-1) / (2 * _HEAT_SPREAD**2)).softmax(
            -1
        )
        finding = 3 * _distance(seen_places, places) - 0.1 * (near * heat).sum(dim=-1).mean()
        total: Tensor = _distance(seen_bones, bones) + finding
        return total

    train_in_one_cycle(model, loss, steps, 3e-3, "Training SE-ViT", muon=True)


def train_se_vit(
    videos: list[Path], aistpp: Path | None, drawings: int, steps: int, backbone_name: str, output: Path
) -> int:
    """Write the learned weights, and return how many frames they learned from."""
    if not videos and not aistpp:
        raise BadInputError("There is nothing to learn from.", "Give videos, --aistpp, or both.")
    rng, backbone = np.random.default_rng(0), pretrained_backbone(backbone_name)
    sources = [filmed_frames(video) for video in files_in(videos, VIDEO_SUFFIXES)]
    sources += [rendered_frames(aistpp, drawings, rng)] if aistpp else []
    torch.manual_seed(0)
    model = SEViT(backbone)
    fit_se_vit(model, [Examples.of(source, backbone) for source in sources], steps, rng)
    write_atomically(output, model.to_bytes())
    return sum(len(source.pictures) for source in sources)
