"""Training T2W-CogLoadNet, and fine-tuning it on people's own ratings."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

import numpy as np
import torch
from torch import Tensor, nn

from motion.learning.labels import CLASS_COUNT
from motion.learning.training.loop import train_in_one_cycle
from motion.load.layers import Design
from motion.load.model import LoadModel
from motion.load.network import LoadNetwork, weighted_loss
from motion.load.training.examples import Batch, Examples, RatedTake
from motion.load.training.selection import KEPT_SHARE, Subsets
from motion.load.windows import MIN_TICKS, PHRASE_TICKS, TICK_FRAMES, WINDOW_TICKS
from runtime.registry import device

BATCH = 64
# The share of the steps that come after the features are chosen.
_AFTER_SELECTION = 0.08
Batches = Iterator[Batch]


@dataclass(frozen=True)
class Recipe:
    design: Design = field(default_factory=Design)
    steps: int = 4000
    rate: float = 8e-3
    dropout: float = 0.0
    # The weights of the loss's three further terms.
    naming: float = 0.3
    pairing: float = 0.5
    steadying: float = 6
    # The share of the encoder's features to keep, and the subsets to try.
    kept: float = KEPT_SHARE
    subsets: int = 1500
    seed: int = 0


def batches_of(takes: Sequence[RatedTake], seed: int, longest: int = WINDOW_TICKS) -> Batches:
    """Windows of any length up to `longest` ticks, as recordings and streams have. Longer ones are fewer."""
    rng = np.random.default_rng(seed)
    examples = Examples(takes, rng)

    while True:
        usual = rng.integers(PHRASE_TICKS - 5, WINDOW_TICKS + 6, 20).clip(PHRASE_TICKS, longest)
        lengths = np.where(rng.random(20) < 0.92, usual, rng.integers(MIN_TICKS, PHRASE_TICKS, 20))
        counts = 2 * (BATCH // 2 * PHRASE_TICKS // lengths.clip(PHRASE_TICKS))
        # A mirror image costs little to make, and comes twenty steps later.
        for batches in zip(*map(examples.draw, counts, lengths * TICK_FRAMES), strict=True):
            yield from batches


def fit(network: nn.Module, batches: Batches, recipe: Recipe) -> None:
    """Three terms join the paper's loss. The features learn to name the move, which teaches them quickly.

    A take at two speeds must differ by what its labels do, so that tempo counts. And a window with and
    without jitter must score within a point of itself.
    """
    namer = nn.Linear(recipe.design.width, CLASS_COUNT)

    def loss() -> Tensor:
        inputs, labels, moves = (torch.from_numpy(array).to(device()) for array in next(batches))
        scores, features = network(inputs)
        naming = nn.functional.cross_entropy(namer(features).flatten(0, 1).float(), moves.flatten())
        one, other = (scores - labels).mean(dim=1).chunk(2)
        twins = torch.eq(*labels.chunk(2)).all(dim=1)
        gaps = (one - other).abs()
        pairing: Tensor = (gaps**2 + recipe.steadying * twins * (gaps - 1).clip(0) ** 2).mean() / 100
        return weighted_loss(scores, labels) + recipe.naming * naming + recipe.pairing * pairing

    train_in_one_cycle(
        nn.ModuleList([network, namer]),
        loss,
        recipe.steps,
        recipe.rate,
        "Training the load network",
        muon=True,
    )


def train_network(batches: Batches, recipe: Recipe) -> LoadNetwork:
    torch.manual_seed(recipe.seed)
    network = LoadNetwork(recipe.design, recipe.dropout)
    later = round(recipe.steps * _AFTER_SELECTION) if recipe.kept < 1 else 0
    fit(network, batches, replace(recipe, steps=recipe.steps - later))
    if later:
        kept = subsets_of(network, list(islice(batches, 4)), recipe.kept).best(recipe.subsets, recipe.seed)
        network.subset.zero_()[kept] = 1
        fit(network, batches, replace(recipe, steps=later, rate=recipe.rate / 16, naming=0))
    return network


def fine_tune(
    model: LoadModel, takes: Sequence[RatedTake], trained_on: str, steps: int, seed: int
) -> LoadModel:
    """The TCNs stay as they are: a few recordings are too little to learn movement from."""
    torch.manual_seed(seed)
    network = LoadNetwork(model.design, dropout=0.1)
    network.load_state_dict({name: torch.from_numpy(array) for name, array in model.weights.items()})
    network.tcn.requires_grad_(False)
    fit(
        network, batches_of(takes, seed, model.design.ticks), Recipe(model.design, steps, rate=5e-4, naming=0)
    )
    return LoadModel.of(network, trained_on)


@torch.no_grad()
def subsets_of(network: LoadNetwork, batches: Sequence[Batch], share: float) -> Subsets:
    features = [network(torch.from_numpy(batch.inputs).to(device()))[1].flatten(0, 1) for batch in batches]
    labels = np.concatenate([batch.labels.ravel() for batch in batches])
    return Subsets(torch.cat(features).cpu().numpy(), labels, share)
