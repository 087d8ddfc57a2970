"""SE-ViT: a pretrained ViT, then blocks with squeeze and excitation, from a frame to a pose embedding."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import safetensors
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from motion.learning.backbone import backbone_input, pretrained_backbone
from motion.learning.bones import BONE_COUNT
from motion.recognition import se_vit_format_1
from motion.recognition.frames import ENDS, SIDE, filmed_frames
from motion.skeleton import Array
from runtime.errors import BadInputError
from runtime.model_file import model_bytes, read_model_file
from runtime.progress import track
from runtime.registry import device, quick_products

EMBEDDING_SIZE = 128
# The backbone's later blocks say what a picture shows more than where its parts are.
_FROZEN_BLOCKS = 8
_BLOCKS, _WIDTH = 2, 128
_PICTURES_AT_ONCE = 16
_FORMAT = 2


@torch.no_grad()
def patch_tokens(backbone: Any, pictures: NDArray[np.uint8]) -> Tensor:
    """RGB (n, side, side, 3) -> (n, patches, width). The backbone is frozen, so a picture needs this once."""
    backbone.to(device()).eval()
    # On so few tokens, this is a fifth quicker than torch's fused attention.
    backbone.set_attn_implementation("eager")
    config = backbone.config
    shape = (len(pictures), (SIDE // config.patch_size) ** 2, config.hidden_size)
    result = torch.empty(shape, dtype=torch.bfloat16)
    with quick_products():
        for first in track(range(0, len(pictures), _PICTURES_AT_ONCE), "Looking at frames"):
            rows = slice(first, first + _PICTURES_AT_ONCE)
            tokens = backbone.embeddings(backbone_input(torch.from_numpy(pictures[rows]).to(device())))
            for block in backbone.encoder.layer[:_FROZEN_BLOCKS]:
                tokens = block(tokens)
            result[rows] = nn.functional.layer_norm(tokens[:, 1:], shape[-1:])
    return result


class SqueezeExcitation(nn.Module):
    """Weighs each channel by what the whole picture holds. It starts by changing nothing."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.squeeze = nn.Linear(width, width // 8)
        self.excite = nn.Linear(width // 8, width)
        nn.init.zeros_(self.excite.weight)
        nn.init.zeros_(self.excite.bias)

    def forward(self, tokens: Tensor) -> Tensor:
        summary = nn.functional.layer_norm(tokens.mean(dim=1, keepdim=True), tokens.shape[-1:])
        return tokens * (2 * torch.sigmoid(self.excite(torch.relu(self.squeeze(summary)))))


class Block(nn.Module):
    """A transformer block. Torch's own takes twice as long to train on a CPU in bfloat16."""

    def __init__(self, width: int, heads: int = 2) -> None:
        super().__init__()
        self.heads = heads
        self.qkv = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, 3 * width))
        self.out = nn.Linear(width, width)
        self.feed = nn.Sequential(
            nn.LayerNorm(width), nn.Linear(width, 2 * width), nn.ReLU(), nn.Linear(2 * width, width)
        )

    def forward(self, tokens: Tensor) -> Tensor:
        query, key, value = self.qkv(tokens).unflatten(2, (3, self.heads, -1)).permute(2, 0, 3, 1, 4)
        attention = (query * query.shape[-1] ** -0.5 @ key.mT).softmax(dim=-1)
        tokens = tokens + self.out((attention @ value).transpose(1, 2).flatten(2))
        fed: Tensor = tokens + self.feed(tokens)
        return fed


class SEViT(nn.Module):
    """The part that learns. It finds each joint among the patches, and reads the pose from what is there.

    Going by places carries over from drawings to real people, where reading all patches at once does not.
    """

    centres: Tensor

    def __init__(self, backbone: Any, excitation: bool = True) -> None:
        super().__init__()
        cells = SIDE // backbone.config.patch_size
        marks = (torch.arange(cells) + 0.5) / cells
        self.register_buffer("centres", torch.cartesian_prod(marks, marks).flip(1), persistent=False)
        self.narrow = nn.Sequential(nn.Linear(backbone.config.hidden_size, _WIDTH), nn.LayerNorm(_WIDTH))
        self.positions = nn.Linear(2, _WIDTH)
        self.blocks = nn.ModuleList(Block(_WIDTH) for _ in range(_BLOCKS))
        self.excitations = nn.ModuleList(
            SqueezeExcitation(_WIDTH) if excitation else nn.Identity() for _ in self.blocks
        )
        self.norm = nn.LayerNorm(_WIDTH)
        # For each joint: how likely it is in this patch, and where from the patch's centre.
        self.votes = nn.Linear(_WIDTH, 3 * len(ENDS))
        self.looks = nn.Linear(_WIDTH, 16)
        self.embedding = nn.Sequential(
            nn.Linear(18 * len(ENDS), 256), nn.GELU(), nn.Linear(256, EMBEDDING_SIZE)
        )
        self.bones = nn.Sequential(nn.GELU(), nn.Linear(EMBEDDING_SIZE, BONE_COUNT * 3))

    def forward(self, tokens: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """Embeddings (n, 128), bone directions (n, 11, 3), the joints' places as shares of the side
        (n, 12, 2), and their log-likelihood by patch (n, 12, patches)."""
        tokens = self.narrow(tokens) + torch.sin(8 * self.positions(self.centres))
        for block, excitation in zip(self.blocks, self.excitations, strict=True):
            tokens = excitation(block(tokens))
        tokens = self.norm(tokens)
        votes = self.votes(tokens).float().unflatten(2, (-1, 3)).transpose(1, 2)
        heat = votes[..., 0].log_softmax(dim=-1)
        places = (heat.exp()[..., None] * (self.centres + 0.1 * votes[..., 1:])).sum(dim=2)
        spread = 12 * (places - places.mean(dim=1, keepdim=True))
        embeddings = self.embedding(torch.cat([spread, self.looks(heat.exp() @ tokens)], dim=-1).flatten(1))
        bones = nn.functional.normalize(self.bones(embeddings).float().view(-1, BONE_COUNT, 3), dim=-1)
        return embeddings, bones, places, heat

    def to_bytes(self) -> bytes:
        return model_bytes({name: value.cpu().numpy() for name, value in self.state_dict().items()}, _FORMAT)


def load_se_vit(path: Path, backbone: Any) -> SEViT:
    model = SEViT(backbone)
    with _fitting(path):
        model.load_state_dict(
            {name: torch.from_numpy(a) for name, a in read_model_file(path, _FORMAT)[0].items()}
        )
    return model


@contextmanager
def _fitting(path: Path) -> Iterator[None]:
    try:
        yield
    except (KeyError, RuntimeError, safetensors.SafetensorError) as error:
        raise BadInputError(
            f"{path.name} is not an SE-ViT for this backbone.",
            "Write one with `dancekg recognition train-frames`, with the same --backbone.",
        ) from error


@torch.no_grad()
def see_poses(model: SEViT, tokens: Tensor) -> tuple[Array, Array]:
    """Embeddings (frames, 128), and bone directions (frames, 11, 3) with z towards the camera."""
    model.to(device()).eval()
    batches = [model(batch.to(device()).float())[:2] for batch in torch.split(tokens, _PICTURES_AT_ONCE)]
    embeddings, bones = (torch.cat(part).cpu().numpy() for part in zip(*batches, strict=True))
    return embeddings, bones


def embed_video(video: Path, weights: Path, backbone_name: str, output: Path) -> int:
    backbone = pretrained_backbone(backbone_name)
    with _fitting(weights):
        arrays, about = read_model_file(weights, _FORMAT)
    if about["format"] == 1:
        frames = se_vit_format_1.frames_of(video)
        with _fitting(weights):
            embeddings, bones = se_vit_format_1.see_poses(arrays, backbone, frames)
    else:
        model, frames = load_se_vit(weights, backbone), filmed_frames(video)
        embeddings, bones = see_poses(model, patch_tokens(backbone, frames.pictures))
    with output.open("wb") as file:
        np.savez(file, seconds=frames.seconds, embeddings=embeddings, bones=bones)
    return len(embeddings)
