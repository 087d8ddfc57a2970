"""The image encoder, and the vectors of each entity's pictures. The pictures themselves are not kept."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import safetensors.numpy

from gnn.data.graph import Array
from gnn.data.similarity import unit_rows
from kg.merge.redirects import Redirects
from motion.learning.backbone import BACKBONE, backbone_input, pretrained_backbone
from runtime.errors import UnavailableError
from runtime.files import write_atomically
from runtime.registry import device, shared_model
from runtime.workspace import Workspace

if TYPE_CHECKING:
    from PIL.Image import Image

SIDE = 224


def add_picture(
    workspace: Workspace, entity_id: str, digest: str, frames: "Callable[[], Iterable[Image]]"
) -> bool:
    """False if the entity has it already. `frames` is called only for content that was never encoded."""
    path = _file_of(workspace, entity_id)
    vectors = safetensors.numpy.load_file(path) if path.exists() else {}
    if digest in vectors:
        return False
    cached = workspace.folder("cache", "pictures") / f"{digest}.safetensors"
    if not cached.exists():
        write_atomically(cached, safetensors.numpy.save({digest: encode_frames(frames())}))
    write_atomically(path, safetensors.numpy.save(vectors | safetensors.numpy.load_file(cached)))
    return True


def has_pictures(workspace: Workspace, entity_id: str) -> bool:
    return _file_of(workspace, entity_id).exists()


def forget_pictures(workspace: Workspace, entity_id: str) -> None:
    _file_of(workspace, entity_id).unlink(missing_ok=True)


def picture_vectors(
    workspace: Workspace, ids: Sequence[str], redirects: Callable[[], Redirects]
) -> dict[int, Array]:
    """By place in `ids`: the mean of each entity's pictures, and of theirs that were merged into it."""
    if not (files := {file.name: file for file in (workspace.root / "pictures").glob("*.safetensors")}):
        return {}
    merged, means = redirects(), {}
    for number, entity_id in enumerate(ids):
        own = filter(None, (files.get(_file_name(key)) for key in merged.claimed_keys(entity_id)))
        if vectors := {
            digest: vector for file in own for digest, vector in safetensors.numpy.load_file(file).items()
        }:
            means[number] = np.mean([vectors[digest] for digest in sorted(vectors)], 0)
    return means


def _file_of(workspace: Workspace, entity_id: str) -> Path:
    return workspace.root / "pictures" / _file_name(entity_id)


def _file_name(entity_id: str) -> str:
    return f"{hashlib.sha256(entity_id.encode()).hexdigest()[:32]}.safetensors"


def encode_frames(frames: "Iterable[Image]") -> Array:
    from PIL import ImageOps

    # Padded and not cropped, which would cut a standing dancer's head and feet off.
    pictures = np.array([ImageOps.pad(frame.convert("RGB"), (SIDE, SIDE)) for frame in frames])

    import torch

    with torch.no_grad():
        vectors = shared_model(BACKBONE, _load_model)(
            backbone_input(torch.tensor(pictures, device=device()))
        ).pooler_output
    mean: Array = unit_rows(vectors.cpu().numpy()).mean(0)
    return mean


def _load_model() -> Any:
    from transformers.utils.logging import disable_progress_bar

    disable_progress_bar()
    try:
        return pretrained_backbone().to(device()).eval()
    except UnavailableError as error:
        raise UnavailableError(
            error.cause,
            "Connect to huggingface.co once, set HF_ENDPOINT to a mirror, or point HF_HOME at a copy.",
        ) from error
