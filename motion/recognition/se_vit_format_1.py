"""SE-ViT files of format 1, which cannot be converted: their excitations lie within the backbone."""

from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from motion.learning.backbone import backbone_input
from motion.learning.bones import BONE_COUNT
from motion.recognition.frames import Frames, filmed_frames
from motion.skeleton import Array
from runtime.model_file import Arrays
from runtime.progress import track

_SIDE, _MARGIN, _BLOCKS, _PICTURES_AT_ONCE = 112, 1.6, 6, 32


def frames_of(video: Path) -> Frames:
    def square(pixels: Array, usual: float) -> tuple[Array, float]:
        return (pixels.min(axis=0) + pixels.max(axis=0) - _MARGIN * usual) / 2, _MARGIN * usual

    return filmed_frames(video, _SIDE, square)


@torch.no_grad()
def see_poses(arrays: Arrays, backbone: Any, frames: Frames) -> tuple[Array, Array]:
    def of(layer: str, *parts: str) -> list[Tensor]:
        return [torch.from_numpy(arrays[f"{layer}.{part}"]) for part in (*parts, "weight", "bias")]

    def batch_norm(rows: Tensor, layer: str) -> Tensor:
        mean, variance, weight, bias = of(layer, "running_mean", "running_var")
        return functional.batch_norm(rows, mean, variance, weight, bias)

    parts = []
    for pictures in track(
        torch.split(torch.from_numpy(frames.pictures), _PICTURES_AT_ONCE), "Looking at frames"
    ):
        tokens = backbone.embeddings(backbone_input(pictures))
        for number, block in enumerate(backbone.encoder.layer[:_BLOCKS]):
            tokens = block(tokens)
            summary = functional.layer_norm(tokens.mean(dim=1, keepdim=True), tokens.shape[-1:])
            squeezed = functional.linear(summary, *of(f"excitations.{number}.squeeze")).relu()
            tokens = tokens * 2 * functional.linear(squeezed, *of(f"excitations.{number}.excite")).sigmoid()
        weight, bias = of("embedding.0")
        tokens = functional.layer_norm(tokens, tokens.shape[-1:], weight, bias)
        flat = batch_norm(
            functional.gelu(functional.linear(tokens, *of("embedding.1"))).flatten(1), "embedding.4"
        )
        parts.append(batch_norm(functional.linear(flat, *of("embedding.5")), "embedding.6"))
    embeddings = torch.cat(parts)
    bones = functional.linear(functional.gelu(embeddings), *of("bones.1")).view(-1, BONE_COUNT, 3)
    return embeddings.numpy(), functional.normalize(bones, dim=-1).numpy()
