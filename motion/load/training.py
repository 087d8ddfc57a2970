"""Training T2W-CogLoadNet, and fine-tuning it on people's own ratings."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import torch
from torch import Tensor, nn

from motion.load.examples import Batch, Examples, RatedTake
from motion.load.layers import Design
from motion.load.network import LoadNetwork, weighted_loss
from motion.load.selection import KEPT_SHARE, Subsets
from motion.load.windows import MIN_TICKS, TICK_FRAMES, WINDOW_TICKS
from motion.recognition.fitting import descend
from motion.recognition.labels import CLASS_COUNT
from runtime.registry import device

BATCH = 64
# The share of the steps that come after the features are chosen.
_AFTER_SELECTION = 0.2
Batches = Callable[[int], Batch]


@dataclass(frozen=True)
class Recipe:
    design: Design = field(default_factory=Design)
    steps: int = 6000
    rate: float = 3e-3
    dropout: float = 0.0
    # The weight in the loss of naming the move.
    naming: float = 0.5
    # The share of the encoder's features to keep, and the subsets to try.
    kept: float = KEPT_SHARE
    subsets: int = 1500
    seed: int = 0


def batches_of(takes: Sequence[RatedTake], seed: int) -> Batches:
    """One batch in ten is of shorter windows, as short recordings and new streams are."""
    rng = np.random.default_rng(seed)
    examples = Examples(takes, rng)

    def batch(count: int) -> Batch:
        ticks = WINDOW_TICKS if rng.random() < 0.9 else int(rng.integers(MIN_TICKS, WINDOW_TICKS))
        return examples.draw(count, ticks * TICK_FRAMES)

    return batch


def fit(network: nn.Module, batches: Batches, recipe: Recipe) -> None:
    """Beside the load, the features learn to name the move, which makes them useful in far fewer steps."""
    namer = nn.Linear(recipe.design.width, CLASS_COUNT)

    def loss() -> Tensor:
        inputs, labels, moves = (torch.from_numpy(array).to(device()) for array in batches(BATCH))
        scores, features = network(inputs)
        naming = nn.functional.cross_entropy(namer(features).flatten(0, 1).float(), moves.flatten())
        return weighted_loss(scores, labels) + recipe.naming * naming

    descend(nn.ModuleList([network, namer]), loss, recipe.steps, recipe.rate, "Training the load network")


def train_network(batches: Batches, recipe: Recipe) -> LoadNetwork:
    torch.manual_seed(recipe.seed)
    network = LoadNetwork(recipe.design, recipe.dropout)
    later = round(recipe.steps * _AFTER_SELECTION) if recipe.kept < 1 else 0
    fit(network, batches, replace(recipe, steps=recipe.steps - later))
    if later:
        kept = subsets_of(network, batches(4 * BATCH), recipe.kept).best(recipe.subsets, recipe.seed)
        network.subset.zero_()[kept] = 1
        fit(network, batches, replace(recipe, steps=later, rate=recipe.rate / 4, naming=0))
    return network


@torch.no_grad()
def subsets_of(network: LoadNetwork, batch: Batch, share: float) -> Subsets:
    features = network.layers().encode(torch.from_numpy(batch.inputs).to(device()))
    return Subsets(features.flatten(0, 1).cpu().numpy(), batch.labels.ravel(), share)
