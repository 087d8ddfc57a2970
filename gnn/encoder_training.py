"""Training DRA-GCN. Each step hides a part of the edges from message passing and predicts them both ways."""

import time
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import safetensors.torch
import torch
from scipy import sparse
from torch import Tensor
from torch.nn import functional

from gnn.dra_gcn import DraGcn, Inputs, Shape, Structure
from gnn.embeddings import Embeddings, query_vectors
from gnn.graph import NO_LEVEL, Array, Graph, HeldOut
from gnn.ranking import mean_reciprocal, queries_for, with_edges
from gnn.settings import Settings
from runtime.files import write_atomically
from runtime.progress import task
from runtime.registry import device

STEPS_AN_EPOCH = 8
# Up to this many entities each edge is ranked against all of them; past it, against a sample.
ALL_RIVALS = 2048
SAMPLED_RIVALS = 512
CHECKPOINT_SECONDS = 10.0
_EPOCHS_A_VALIDATION = 2
_AVERAGING = 0.9


@dataclass(frozen=True)
class Encoder:
    """A trained DRA-GCN, as plain data."""

    settings: Settings
    shape: Shape
    ids: list[str]
    weights: dict[str, Array]
    epochs: int

    def embed(self, graph: Graph) -> Embeddings:
        """`graph` may hold entities and edges that training never saw."""
        network = DraGcn(self.shape, self.settings)
        network.load_state_dict({name: torch.tensor(array) for name, array in self.weights.items()})
        rows = {entity: row for row, entity in enumerate(self.ids)}
        identities = torch.tensor([rows.get(entity, len(rows)) for entity in graph.ids])
        inputs = Inputs(graph, self.shape, identities, device())
        return _embed(network.to(device()), inputs, Structure(graph, device()))


def train_encoder(graph: Graph, validation: HeldOut, settings: Settings, checkpoint: Path | None) -> Encoder:
    """Stops when validation no longer improves, and goes on from `checkpoint` if that file is there."""
    run = _Run(graph, settings)
    if checkpoint and checkpoint.exists():
        run.restore(safetensors.torch.load_file(checkpoint))
    queries = list(queries_for(validation.edges, with_edges(graph, validation.edges)))
    saved_at = time.monotonic()
    with task("Training DRA-GCN", settings.epochs) as progress:
        progress.advance(run.epoch)
        while run.epoch < settings.epochs and run.stale < settings.patience:
            run.train_epoch()
            if queries and (run.epoch % _EPOCHS_A_VALIDATION == 0 or run.epoch == settings.epochs):
                scores = _embed(run.average, run.inputs, run.structure).scores
                ranks = [batch.ranks(scores(batch.relation, batch.heads)) for batch in queries]
                run.note_score(mean_reciprocal(np.concatenate(ranks)))
            if checkpoint and time.monotonic() - saved_at >= CHECKPOINT_SECONDS:
                write_atomically(checkpoint, safetensors.torch.save(run.state()))
                saved_at = time.monotonic()
            progress.advance(note=f"validation MRR {run.best_score:.3f}" if run.best_score else "")
    best = run.best if queries else run.average
    weights = {name: tensor.cpu().numpy() for name, tensor in best.state_dict().items()}
    return Encoder(settings, Shape.of(graph), graph.ids, weights, run.epoch)


class _Run:
    def __init__(self, graph: Graph, settings: Settings) -> None:
        self.graph, self.settings = graph, settings
        shape = Shape.of(graph)
        torch.manual_seed(settings.seed)
        # A running average of the weights validates more steadily than the weights themselves.
        self.network, self.average, self.best = (DraGcn(shape, settings).to(device()) for _ in range(3))
        self.average.load_state_dict(self.network.state_dict())
        self.optimiser = torch.optim.AdamW(
            self.network.parameters(), settings.learning_rate, weight_decay=settings.weight_decay, fused=True
        )
        self.inputs = Inputs(graph, shape, torch.arange(graph.size), device())
        self.structure = Structure(graph, device())
        self.levels = torch.as_tensor(graph.levels, device=device())
        heads, relations, tails = graph.both_ways(graph.edges).T
        self.tails_of = sparse.csr_array(
            (np.ones(len(tails), bool), (relations * graph.size + heads, tails)),
            shape=(2 * len(graph.relations) * graph.size, graph.size),
        )
        self.epoch, self.stale, self.best_score = 0, 0, 0.0

    def train_epoch(self) -> None:
        # Seeding each epoch makes a resumed run the same as an unbroken one.
        random = np.random.default_rng([self.settings.seed, self.epoch])
        torch.manual_seed(int(random.integers(2**31)))
        steps = random.permutation(len(self.graph.edges)) % STEPS_AN_EPOCH
        for step in np.unique(steps):
            self.optimiser.zero_grad()
            torch.autograd.backward(self._loss(steps == step, random))
            torch.nn.utils.clip_grad_norm_(self.network.parameters(), 1.0, foreach=True)
            self.optimiser.step()
            with torch.no_grad():
                for average, weight in zip(self.average.parameters(), self.network.parameters(), strict=True):
                    average.lerp_(weight, 1 - _AVERAGING)
        self.epoch += 1

    def note_score(self, score: float) -> None:
        self.stale += 1
        if score > self.best_score:
            self.best_score, self.stale = score, 0
            self.best.load_state_dict(self.average.state_dict())

    def state(self) -> dict[str, Tensor]:
        state = dict(self._networks().state_dict())
        for index, moments in self.optimiser.state_dict()["state"].items():
            state |= {f"optimiser/{index}/{name}": tensor for name, tensor in moments.items()}
        return state | {
            "progress": torch.tensor([self.epoch, self.stale, self.best_score], dtype=torch.float64)
        }

    def restore(self, state: Mapping[str, Tensor]) -> None:
        self._networks().load_state_dict(state, strict=False)
        saved = self.optimiser.state_dict()
        for key in (key for key in state if key.startswith("optimiser/")):
            _, index, name = key.split("/")
            saved["state"].setdefault(int(index), {})[name] = state[key]
        self.optimiser.load_state_dict(saved)
        epoch, stale, self.best_score = state["progress"].tolist()
        self.epoch, self.stale = int(epoch), int(stale)

    def _networks(self) -> torch.nn.Module:
        return torch.nn.ModuleList([self.network, self.average, self.best])

    def _loss(self, hidden: Array, random: np.random.Generator) -> Tensor:
        """The paper's equation 8, with a softmax over tails in place of its equation 9."""
        graph, settings = self.graph, self.settings
        structure = Structure(graph.keeping(~hidden), device()) if settings.hide_targets else self.structure
        states = self.network(self.inputs, structure)
        loss = settings.link_share * self._link_loss(states, graph.both_ways(graph.edges[hidden]), random)
        if (graph.levels != NO_LEVEL).any():
            levels = functional.cross_entropy(self.network.levels(states), self.levels, ignore_index=NO_LEVEL)
            loss = loss + (1 - settings.link_share) * levels
        total: Tensor = loss + settings.alignment * self.network.alignment_loss(self.inputs)
        return total

    def _link_loss(self, states: Tensor, edges: Array, random: np.random.Generator) -> Tensor:
        size = self.graph.size
        rivals = np.arange(size) if size <= ALL_RIVALS else random.choice(size, SAMPLED_RIVALS, replace=False)
        # Edges with the same head and relation have the same rivals, so those are scored once.
        asked, query_of = np.unique(edges[:, 1] * size + edges[:, 0], return_inverse=True)
        queries = query_vectors(_rows(states, asked % size), _rows(self.network.relations, asked // size))
        right = (_rows(queries, query_of) * _rows(states, edges[:, 2])).sum(1)
        scores = queries @ _rows(states, rivals).T
        with torch.no_grad():
            scores[self.tails_of[asked][:, rivals].nonzero()] = -1e4
        # Any one column of log_softmax, which is fused, gives back the slower logsumexp.
        wrong = scores[:, 0] - scores.log_softmax(1)[:, 0] + np.log(size / len(rivals))
        return functional.softplus(_rows(wrong, query_of) - right).mean()


def _rows(table: Tensor, index: Array) -> Tensor:
    return table.index_select(0, torch.as_tensor(index, device=table.device))


def _embed(network: DraGcn, inputs: Inputs, structure: Structure) -> Embeddings:
    with torch.no_grad():
        states = network.eval()(inputs, structure)
        parts = (states, network.relations.detach(), network.levels(states))
        return Embeddings(*(part.cpu().numpy() for part in parts))
