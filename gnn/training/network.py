"""Training DRA-GCN. Each epoch hides another tenth of the graph, and learns to find it again."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from gnn.data.graph import Array, Graph
from gnn.model.adjacency import Adjacency
from gnn.model.dra_gcn import DraGcn, initial_weights, with_summaries
from gnn.model.paths import mine_rules
from gnn.model.settings import Settings
from gnn.model.subgraphs import FIRST_CANDIDATE
from gnn.model.trained import Network
from gnn.training.examples import FOLDS, Examples, examples_of
from gnn.training.kernels import TORCH
from gnn.training.workers import Worker, workers
from motion.learning.training.loop import train_loop
from runtime.progress import task
from runtime.registry import device

_SMALL_GRAPH = 4000
_WARM_UP_STEPS = 20
_FEWEST_STEPS = 4
# The scores before any message must stay meaningful: the tails that a head has get no others.
_FIRST_SCORES_SHARE = 0.3
# Adam would move a rare relation's weights as fast as a common one's. This many edges halve its speed.
_EDGES_HALF_TRUSTED = 1000


def train_network(
    graph: Graph,
    settings: Settings,
    checkpoint: Path | None = None,
    worker_count: int = 1,
    after_epoch: Callable[[Network], object] | None = None,
) -> Network:
    """It goes on from `checkpoint` if that file is there.

    The result does not depend on `worker_count`. More workers than `settings.batches_a_step` would idle.
    """
    with task("Mining rules"):
        rules = mine_rules(Adjacency(graph), settings.rules, np.random.default_rng(settings.seed))
    work = partial(_train, graph, rules, _eased(settings, len(graph.edges)), checkpoint)
    with workers(worker_count, work) as worker:
        return work(worker, after_epoch)


def _eased(settings: Settings, edges: int) -> Settings:
    share = min(_SMALL_GRAPH / edges, 1) ** 0.5
    return replace(
        settings,
        dropout=settings.dropout * share**0.5,
        weight_decay=settings.weight_decay * share,
        own_decay=settings.own_decay * share,
    )


def _train(
    graph: Graph,
    rules: Array,
    settings: Settings,
    checkpoint: Path | None,
    worker: Worker,
    after_epoch: Callable[[Network], object] | None = None,
) -> Network:
    run = _Run(graph, rules, settings, worker, after_epoch).to(device())
    steps = settings.epochs * run.steps_an_epoch
    groups = [
        {
            "params": [weight for name, weight in run.learned.items() if name.endswith("own") == own],
            "weight_decay": decay,
        }
        for own, decay in ((False, settings.weight_decay), (True, settings.own_decay))
    ]
    train_loop(
        run,
        run.backward,
        [torch.optim.AdamW(groups, settings.learning_rate, fused=True)],
        lambda optimiser, done: torch.optim.lr_scheduler.LambdaLR(
            optimiser, lambda step: min((done + step + 1) / _WARM_UP_STEPS, 1 - (done + step) / steps)
        ),
        steps,
        "Training DRA-GCN",
        clip=1,
        checkpoint=checkpoint,
        saving=worker.rank == 0,
    )
    return run.network()


class _Run(nn.Module):
    """All that a checkpoint holds. An epoch's examples are gathered again, from the seed."""

    def __init__(
        self,
        graph: Graph,
        rules: Array,
        settings: Settings,
        worker: Worker,
        after_epoch: Callable[[Network], object] | None,
    ) -> None:
        super().__init__()
        self._whole, self._rules, self._settings = Adjacency(graph), rules, settings
        self._worker, self._after_epoch = worker, after_epoch
        weights = initial_weights(len(rules), settings)
        self.learned = nn.ParameterDict({name: torch.tensor(array) for name, array in weights.items()})
        self.tallies = nn.Buffer(torch.zeros(2, *rules.shape[:2]))
        self.moments = nn.Buffer(torch.zeros(3, len(weights["shared"]), dtype=torch.float64))
        edges = self._whole.degrees.sum(1)
        self.trust = nn.Buffer(torch.tensor(edges / (edges + _EDGES_HALF_TRUSTED)))
        queries = 2 * min(len(graph.edges) / FOLDS, settings.edges_an_epoch)
        batches = settings.passes * queries / settings.batch / settings.batches_a_step
        self.steps_an_epoch = max(math.ceil(batches), _FEWEST_STEPS)
        self._epoch = -1
        self._shares: dict[int, Examples] = {}

    def backward(self, step: int) -> float:
        settings, (epoch, turn) = self._settings, divmod(step, self.steps_an_epoch)
        if epoch != self._epoch:
            if self._after_epoch and self._epoch >= 0:
                self._after_epoch(self.network())
            self._gather(epoch, counting=turn == 0)
        network, total = DraGcn(self._weights(), settings, TORCH), 0.0
        for share, examples in self._shares.items():
            # With a seed of its own, a batch is the same on any worker, and in a run that was resumed.
            order = np.random.default_rng([settings.seed, epoch, 3, share]).permutation(len(examples.right))
            batch = order[(turn * settings.batch + np.arange(min(settings.batch, len(order)))) % len(order)]
            loss = _loss(network, examples, batch, np.random.default_rng([settings.seed, step, 4, share]))
            torch.autograd.backward(loss / settings.batches_a_step)
            total += loss.item() / len(self._shares)
        self._worker.add_gradients(list(self.parameters()))
        return total

    def network(self) -> Network:
        weights = {name: tensor.detach().cpu().numpy().copy() for name, tensor in self._weights().items()}
        return Network(self._settings, self._rules, self._confidences(), weights)

    def _gather(self, epoch: int, *, counting: bool) -> None:
        settings, worker = self._settings, self._worker
        self._epoch, self._shares = epoch, {}
        for share in range(worker.rank, settings.batches_a_step, worker.count):
            if examples := examples_of(self._whole, self._rules, settings, epoch, share):
                self._shares[share] = examples
        if counting:
            tallies = sum(
                (each.tallies for each in self._shares.values()), np.zeros(self.tallies.shape, np.float32)
            )
            self.tallies.add_(worker.add_up(TORCH.array(tallies)))
        confidences, moments = self._confidences(), np.zeros(self.moments.shape)
        for share, examples in self._shares.items():
            subgraphs = examples.subgraphs
            features = with_summaries(subgraphs.features, confidences[subgraphs.relations, None])
            self._shares[share] = examples._replace(subgraphs=replace(subgraphs, features=features))
            sample = features[:: 1 + len(features) // 500].reshape(-1, features.shape[-1])
            moments += [(sample**power).sum(0, np.float64) for power in range(3)]
        if not self.moments.any():
            self.moments.add_(worker.add_up(TORCH.array(moments)))

    def _confidences(self) -> Array:
        """The share of each rule's predictions that held."""
        hits, predictions = self.tallies.cpu().numpy() / max((self._epoch + 1) / FOLDS, 1)
        # A rule was mined because it held somewhere, so its first hit proves little.
        confidences: Array = (hits - 0.7).clip(min=0) / (predictions + 3)
        return confidences

    def _weights(self) -> dict[str, Tensor]:
        _, mean, square = (self.moments / self.moments[0].clip(min=1)).float()
        return {
            **self.learned,
            "trust": self.trust,
            "mean": mean,
            "spread": (square - mean**2).clip(min=0).sqrt() + 0.1,
        }


def _loss(network: DraGcn, examples: Examples, batch: Array, random: np.random.Generator) -> Tensor:
    """Each hidden tail against the wrong ones: a softmax, in place of the paper's equation 9."""
    subgraphs, dropout = examples.subgraphs[batch], network.settings.dropout
    kept = (random.random((len(batch), subgraphs.features.shape[-1], 1)) >= dropout) / np.float32(1 - dropout)
    output = network(subgraphs, kept)
    right, wrong = TORCH.array(examples.right[batch]), TORCH.array(examples.wrong[batch])
    scores = torch.stack([output.first_scores, output.scores])[..., FIRST_CANDIDATE:]
    rivals = scores.masked_fill(~wrong, -1e4).logsumexp(-1, keepdim=True)
    first, last = (functional.softplus(rivals - scores) * right).sum((1, 2)) / right.sum()
    total: Tensor = last + _FIRST_SCORES_SHARE * first
    return total
