"""Training the fault network on AIST++."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, dropout

from motion.feedback.faults.network import OF_A_LIMB, OF_THE_BODY, REACHES, logits, standardised
from motion.feedback.training.examples import Example, draw_example, read_takes
from motion.learning.training.loop import train_in_one_cycle
from runtime.errors import BadInputError
from runtime.files import write_atomically
from runtime.model_file import Arrays, model_bytes
from runtime.progress import task
from runtime.registry import device

_WIDTH, BATCH, _RATE = 48, 48, 1e-2
_DROPOUT, _NOISE = 0.1, 0.2
# An advanced dance has no second take, so it shows only what a camera changes.
_SINGLE_TAKE_ODDS = 0.1


@dataclass(frozen=True)
class Trained:
    weights: Path
    examples: int

    def describe(self) -> str:
        return f"Wrote {self.weights}, from {self.examples:,} examples."


class _Network(nn.Module):
    def __init__(self, features: int) -> None:
        super().__init__()
        sizes = {"count": (features, _WIDTH), "take": (features, _WIDTH)}
        for block in range(len(REACHES)):
            sizes |= {f"{name}{block}": (_WIDTH, _WIDTH) for name in ("body", "take")}
            sizes[f"near{block}"] = (3 * _WIDTH, _WIDTH)
        sizes |= {"of_a_limb": (_WIDTH, len(OF_A_LIMB)), "of_the_body": (_WIDTH, len(OF_THE_BODY))}
        self.layers = nn.ModuleDict({name: nn.Linear(*size) for name, size in sizes.items()})

    def forward(self, features: Tensor, seen: Tensor) -> tuple[Tensor, Tensor]:
        def dense(name: str, x: Tensor) -> Tensor:
            # What is known of a whole take is the quickest way to learn that take by heart.
            result: Tensor = self.layers[name](dropout(x, _DROPOUT * name.startswith("take"), self.training))
            return result

        return logits(torch, features, seen, dense)


def train_faults(aistpp: Path, weights: Path, examples: int, steps: int) -> Trained:
    """On every third dancer. The others are kept to measure it."""
    groups = read_takes(aistpp, lambda dancer: dancer % 3 == 1)
    if not groups:
        raise BadInputError(f"{aistpp} holds no take of dancers 1, 4, 7 and so on.", "Give all of AIST++.")
    odds = np.array([1 if len(takes) > 1 else _SINGLE_TAKE_ODDS for takes in groups])
    random, drawn = np.random.default_rng(0), []
    with task("Putting faults into takes", examples) as progress:
        for group in random.choice(len(groups), examples, p=odds / odds.sum()):
            drawn.append(draw_example(groups[group], random))
            progress.advance()
    write_atomically(weights, model_bytes(fit(Example(*map(np.stack, zip(*drawn, strict=True))), steps)))
    return Trained(weights, examples)


def fit(examples: Example, steps: int) -> Arrays:
    """Each of the example's arrays holds all the takes."""
    torch.manual_seed(0)
    shown = examples.features[examples.seen]
    scales = {"middle": shown.mean(axis=0), "spread": shown.std(axis=0) + 0.01}
    features, seen, of_a_limb, of_the_body = (
        torch.from_numpy(part.astype(np.float32)).to(device())
        for part in (standardised(examples.features, scales), *examples[1:])
    )
    network = _Network(shown.shape[1])
    noise = _NOISE * torch.randn_like(features[: 8 * BATCH])

    def loss_of_a_batch() -> Tensor:
        takes = torch.randint(len(features), (BATCH,))
        shown = seen[takes]
        limbs, body = network(features[takes] + noise[torch.randint(len(noise), (BATCH,))], shown)
        return _loss(limbs, of_a_limb[takes], shown) + _loss(body, of_the_body[takes], shown.amax(dim=-1))

    train_in_one_cycle(network, loss_of_a_batch, steps, _RATE, "Training the fault network", muon=True)
    learned = {name: value.cpu().numpy() for name, value in network.state_dict().items()}
    return learned | scales


def _loss(found: Tensor, labels: Tensor, seen: Tensor) -> Tensor:
    counted = seen[..., None] * labels.isfinite()
    total = binary_cross_entropy_with_logits(found.float(), labels.nan_to_num(), counted, reduction="sum")
    return total / labels.shape[:2].numel()
