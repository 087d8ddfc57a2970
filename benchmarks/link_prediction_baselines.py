"""The paper's baselines, which embed each entity once and score a link by two embeddings.

They read the same texts, skeletons and edges as DRA-GCN, and learn from the same hidden tenths.
"""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from gnn.data.graph import Graph
from gnn.model.ranking import Scores
from gnn.model.settings import Settings
from gnn.training.examples import hidden_edges
from gnn.training.kernels import load_dgl
from motion.learning.training.loop import train_loop

dgl = load_dgl()
WIDTH, HEADS, DROPOUT = 64, 4, 0.3


class Embedder(nn.Module):
    """Two of DGL's layers with skip connections, then ComplEx's product with untied halves."""

    def __init__(
        self, graph: Graph, layer: Callable[[int], nn.Module] | None = None, typed: bool = False
    ) -> None:
        super().__init__()
        relations, self.typed = 2 * len(graph.relations), typed
        self.inputs = torch.tensor(
            np.hstack([np.ones((graph.size, 1), np.float32), *graph.modalities.values()])
        )
        self.modalities = nn.Linear(self.inputs.shape[1], WIDTH)
        self.identities = nn.Parameter(0.1 * torch.randn(graph.size, WIDTH))
        self.layers = nn.ModuleList([layer(relations) for _ in range(2)] if layer else [])
        self.outputs = nn.ModuleList(nn.Linear(WIDTH, WIDTH) for _ in self.layers)
        self.relations = nn.Parameter(torch.randn(relations, 3, WIDTH) / WIDTH**0.5)

    def forward(self, graph: Graph) -> Tensor:
        edges = graph.both_ways(graph.edges)
        heads, relations, tails = torch.tensor(edges[np.argsort(edges[:, 1])].T.copy())
        structure = dgl.graph((heads, tails), num_nodes=graph.size)
        typed = {"etypes": relations, "presorted": True} if self.typed else {}
        states = functional.dropout(self.modalities(self.inputs) + self.identities, DROPOUT, self.training)
        for layer, output in zip(self.layers, self.outputs, strict=True):
            heard = layer(structure, functional.layer_norm(states, [WIDTH]), **typed)
            states = states + functional.dropout(output(heard.relu()), DROPOUT, self.training)
        return states

    def scores(self, states: Tensor, heads: Tensor, relations: Tensor) -> Tensor:
        own, swapped, shift = self.relations[relations].unbind(1)
        return (states[heads] * own + states[heads].roll(WIDTH // 2, 1) * swapped + shift) @ states.T


class HanLayer(nn.Module):
    """Attention within each meta-path (here each relation, each way), then across them (Wang et al. 2019)."""

    def __init__(self, relations: int) -> None:
        super().__init__()
        self.within = nn.ModuleList(
            dgl.nn.GATConv(WIDTH, WIDTH // HEADS, HEADS, allow_zero_in_degree=True) for _ in range(relations)
        )
        self.across = nn.Sequential(nn.Linear(WIDTH, WIDTH), nn.Tanh(), nn.Linear(WIDTH, 1, bias=False))

    def forward(self, graph: "dgl.DGLGraph", states: Tensor, etypes: Tensor, presorted: bool) -> Tensor:
        senders, receivers = graph.edges()
        views, weights = [], []
        for relation in etypes.unique().tolist():
            (sources, source_of), (targets, target_of) = (
                ends[etypes == relation].unique(return_inverse=True) for ends in (senders, receivers)
            )
            block = dgl.create_block((source_of, target_of), len(sources), len(targets))
            view = functional.elu(self.within[relation](block, (states[sources], states[targets])).flatten(1))
            views.append((targets, view))
            weights.append(self.across(view).mean())
        gathered = torch.zeros_like(states)
        for (targets, view), weight in zip(views, torch.stack(weights).softmax(0), strict=True):
            gathered = gathered.index_add(0, targets, weight * len(views) * view)
        return gathered


class TransE(Embedder):
    """With the squared distance, less the head's own length, which ranks nothing."""

    def scores(self, states: Tensor, heads: Tensor, relations: Tensor) -> Tensor:
        return 2 * (states[heads] + self.relations[relations, 2]) @ states.T - states.square().sum(1)


class Rmcnn(Embedder):
    """A gated relational memory over head and relation, then a convolution. DGL has no layer for it.

    It follows the outline of Shi and Zhao (2023), not their code.
    """

    def __init__(self, graph: Graph) -> None:
        super().__init__(graph)
        self.of_relations = nn.Embedding(len(self.relations), WIDTH)
        self.memory, self.positions = (nn.Parameter(0.1 * torch.randn(size, WIDTH)) for size in (1, 2))
        self.projections, self.gates = nn.Linear(WIDTH, 3 * WIDTH), nn.Linear(WIDTH, 2 * WIDTH)
        self.update = nn.Sequential(nn.Linear(WIDTH, WIDTH), nn.ReLU(), nn.Linear(WIDTH, WIDTH))
        self.norm = nn.LayerNorm(WIDTH)
        self.decoder = nn.Sequential(
            nn.Conv1d(2, 8, 3, padding=1), nn.ReLU(), nn.Flatten(), nn.Linear(8 * WIDTH, WIDTH)
        )

    def scores(self, states: Tensor, heads: Tensor, relations: Tensor) -> Tensor:
        heads = states[heads]
        memory, recalled = self.memory.expand_as(heads), []
        for token in (heads + self.positions[0], self.of_relations(relations) + self.positions[1]):
            queries, keys, values = self.projections(torch.stack([memory, token], 1)).chunk(3, -1)
            attention = ((queries[:, :1] * keys).sum(-1, keepdim=True) / keys.shape[-1] ** 0.5).softmax(1)
            attended = memory + (attention * values).sum(1)
            keep, write = self.gates(token + memory).sigmoid().chunk(2, 1)
            memory = keep * memory + write * self.norm(attended + self.update(attended))
            recalled.append(memory)
        return self.decoder(torch.stack(recalled, 1)) @ states.T


BASELINES: dict[str, Callable[[Graph], Embedder]] = {
    "TransE": TransE,
    "GCN": lambda graph: Embedder(graph, lambda _: dgl.nn.GraphConv(WIDTH, WIDTH, allow_zero_in_degree=True)),
    "GraphSAGE": lambda graph: Embedder(graph, lambda _: dgl.nn.SAGEConv(WIDTH, WIDTH, "mean")),
    "R-GCN": lambda graph: Embedder(
        graph, lambda count: dgl.nn.RelGraphConv(WIDTH, WIDTH, count, layer_norm=True), True
    ),
    "HAN": lambda graph: Embedder(graph, HanLayer, True),
    "RMCNN": Rmcnn,
}


def train_baseline(name: str, graph: Graph, seed: int, steps: int, decay: float) -> Scores:
    torch.manual_seed(seed)
    network = BASELINES[name](graph)

    def backward(step: int) -> float:
        hidden = hidden_edges(graph, Settings(seed), step)
        heads, relations, tails = torch.tensor(graph.both_ways(graph.edges[hidden]).T)
        loss = functional.cross_entropy(
            network.scores(network(graph.keeping(~hidden)), heads, relations), tails
        )
        loss.backward()
        return loss.item()

    optimiser = torch.optim.AdamW(network.parameters(), 0.02, weight_decay=decay, fused=True)
    train_loop(
        network,
        backward,
        [optimiser],
        lambda each, _: torch.optim.lr_scheduler.LinearLR(each, 1, 0, steps),
        steps,
        name,
        clip=1,
    )
    states = network.requires_grad_(False)(graph)
    return lambda relation, heads: network.scores(
        states, torch.tensor(heads), torch.full((len(heads),), relation)
    ).numpy()
