"""The paper's alignment: one space in which an entity's text lies near its skeleton and its pictures."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from gnn.data.descriptions import descriptions
from gnn.data.graph import Array, Graph
from gnn.model.settings import Settings
from motion.learning.training.loop import train_in_one_cycle
from runtime.registry import device

_WIDTH = 64
_TEMPERATURE = 0.1
_BATCH = 256
_RATE = 0.01


def train_projections(graph: Graph, settings: Settings) -> dict[str, Array]:
    """Contrastive: a description should be nearest to its own entity's other modalities."""
    others = sorted(graph.modalities.keys() - {"text"}) if "text" in graph.modalities else []
    pairs = {}
    for name in others:
        described, rows = descriptions(graph), graph.modalities[name]
        if (both := described.any(1) & rows.any(1)).any():
            pairs[name] = [torch.as_tensor(each[both], device=device()) for each in (described, rows)]
    if not pairs:
        return {}
    torch.manual_seed(settings.seed)
    layers = nn.ModuleDict(
        {name: nn.Linear(graph.modalities[name].shape[1], _WIDTH) for name in ("text", *pairs)}
    )

    def loss_of(name: str) -> Tensor:
        texts, rows = pairs[name]
        batch = torch.randperm(len(rows))[:_BATCH]
        cosines = (
            functional.normalize(layers["text"](texts[batch]))
            @ functional.normalize(layers[name](rows[batch])).T
        )
        return -(cosines.float() / _TEMPERATURE).log_softmax(1).diagonal().mean()

    train_in_one_cycle(
        layers,
        lambda: torch.stack([*map(loss_of, pairs)]).sum(),
        settings.alignment_steps,
        _RATE,
        "Aligning texts and motion",
    )
    return {name: tensor.cpu().numpy() for name, tensor in layers.state_dict().items()}
