"""DRA-GCN, conditioned on a query: dynamic edge weights, and attention at node, style and global level.

Each place of a query's subgraph starts from its evidence, so no weight belongs to a single entity.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from gnn.data.graph import Array
from gnn.model.evidence import FIRST_RULE
from gnn.model.primitives import NUMPY, Operations
from gnn.model.settings import Settings
from gnn.model.subgraphs import NOBODY, Subgraphs

SUMMARIES = 5
# An edge has the query's relation, its reverse, or another.
_ROLES = 3
_UPDATE_SCALE = 0.3


class Output(NamedTuple):
    first_scores: Any  # (queries, places): before any message
    scores: Any
    attention: list[Any]  # by layer, (edges, heads, 1), in the order of `np.nonzero(senders != NOBODY)`


def initial_weights(relations: int, settings: Settings) -> dict[str, Array]:
    """`relations` counts both directions. A name that ends in "own" has a row for each."""
    random, width = np.random.default_rng(settings.seed), settings.width

    def drawn(*shape: int) -> Array:
        return random.normal(0, shape[0] ** -0.5, shape)

    weights = {
        "shared": drawn(SUMMARIES + FIRST_RULE + settings.rules, width),
        "own": np.zeros((relations, SUMMARIES + FIRST_RULE + settings.rules + 1, width)),
        "bias": np.zeros(width),
        "score": drawn(width),
    }
    for layer in range(settings.layers):
        shapes = {"query": width, "port": 2 * width, "update": width, "message": width, "output": width}
        named = {name: drawn(width, size) * 0.6 for name, size in shapes.items()}
        for level in ("style", "global"):
            named |= {f"{level}_query": drawn(width, 1), level: drawn(width, width) * 0.3}
        named |= {
            "roles": random.standard_normal((_ROLES, 3 * width)) * 0.3,
            "gates_own": np.zeros((relations, 3 * width)),
            "gains": np.ones((settings.heads, 1)),
            "bias": np.zeros(width),
        }
        weights |= {f"{layer}_{name}": array for name, array in named.items()}
    return {name: array.astype(np.float32) for name, array in weights.items()}


def with_summaries(features: Array, confidences: Array) -> Array:
    """Puts SUMMARIES of the rules before `features`. They let a rare relation learn from the common ones."""
    weights = features[..., FIRST_RULE:]
    fired = (weights > 0) * confidences
    best, total, weighted = fired.max(-1, initial=0), fired.sum(-1), np.vecdot(weights, confidences)
    summaries = [
        best,
        np.log(best + 0.003),
        np.log(total + 0.003),
        np.log1p(weighted),
        np.log(weighted + 0.003),
    ]
    return np.concatenate([np.stack(summaries, -1), features], -1)


class DraGcn:
    """`weights` has `initial_weights`, the features' `mean` and `spread`, and each relation's `trust`."""

    def __init__(
        self, weights: Mapping[str, Any], settings: Settings, operations: Operations = NUMPY
    ) -> None:
        self.weights, self.settings, self._ops = weights, settings, operations

    def __call__(self, subgraphs: Subgraphs, kept: Array | None = None) -> Output:
        """The features come `with_summaries`. `kept`, (queries, features, 1), is the mask of dropout."""
        states = self.first_states(subgraphs.relations, subgraphs.features, kept)
        settings, first_scores = self.settings, states @ self.weights["score"]
        if not settings.layers:
            return Output(first_scores, first_scores, [])
        states = states.reshape(-1, settings.width)
        messages = _Messages(subgraphs, len(self.weights["own"]), self._ops) if settings.messages else None
        dynamic = messages.dynamic_weights(states, settings) if messages else None
        attention: list[Any] = []
        pools = {
            level: _Pools(groups, subgraphs, self._ops) for level, groups in self._groups(subgraphs).items()
        }
        for layer in range(settings.layers):
            own = {
                name.removeprefix(f"{layer}_"): array
                for name, array in self.weights.items()
                if name.startswith(f"{layer}_")
            }
            update = states @ own["update"] + own["bias"]
            if messages:
                heard, weights = messages.pass_on(states, own, dynamic, settings)
                update, attention = update + heard @ own["message"], [*attention, weights]
            for level, pool in pools.items():
                update = update + pool.summaries(states, own[f"{level}_query"], own[level])
            states = states + self._ops.relu(update) @ (own["output"] * _UPDATE_SCALE)
        return Output(first_scores, (states @ self.weights["score"]).reshape(first_scores.shape), attention)

    def first_states(self, relations: Array, features: Array, kept: Array | None = None) -> Any:
        """(queries, places, width). A relation adds weights of its own, as far as its edges bear them out."""
        ops, weights = self._ops, self.weights
        chosen = ops.array(relations)
        own = ops.rows(weights["own"], chosen) * ops.rows(weights["trust"], chosen)[:, None, None]
        # A rule means nothing under another relation.
        common = ops.array(np.arange(features.shape[-1])[:, None] < SUMMARIES + FIRST_RULE)
        first = (weights["shared"] * common + own[:, 1:]) / weights["spread"][:, None]
        first = first if kept is None else first * ops.array(kept)
        return ops.relu(
            ops.array(features) @ first + (weights["bias"] + own[:, :1] - weights["mean"][None] @ first)
        )

    def _groups(self, subgraphs: Subgraphs) -> dict[str, Array]:
        levels = {"style": subgraphs.styles + 1} if self.settings.style_attention else {}
        return levels | (
            {"global": np.zeros_like(subgraphs.styles)} if self.settings.global_attention else {}
        )


class _Messages:
    """Along the graph's edges. A place sends one message (a port) for each of its relations."""

    def __init__(self, subgraphs: Subgraphs, relations: int, operations: Operations) -> None:
        self._ops, array = operations, operations.array
        heard, places = subgraphs.senders != NOBODY, subgraphs.entities.shape[1]
        counts = heard.sum(-1).ravel()
        receivers = np.arange(len(counts)).repeat(counts)
        senders = receivers // places * places + subgraphs.senders[heard]
        ports, port_of = np.unique(senders * relations + subgraphs.edge_relations[heard], return_inverse=True)
        port_places, port_relations = np.divmod(ports, relations)
        asked = subgraphs.relations[port_places // places]
        roles = (port_relations == asked) + 2 * (port_relations == (asked + relations // 2) % relations)
        self._places, self._kinds = array(port_places), array(port_relations * _ROLES + roles)
        self._edges = operations.connect(array(port_of), array(receivers), len(ports), len(counts))
        self._frequencies = array(subgraphs.frequencies[heard][:, None, None])
        # A weighted mean alone could not count.
        self._amounts = array(np.log1p(counts, dtype=np.float32)[:, None])

    def dynamic_weights(self, states: Any, settings: Settings) -> Any:
        """The paper's equation 3: (edges, 1, 1)."""
        if not settings.dynamic_weights:
            return 0 * self._frequencies
        unit = (states * ((states * states).sum(1)[:, None] + 1e-6) ** -0.5)[:, None]
        cosines = self._edges.dot(self._ops.rows(unit, self._places), unit)
        return settings.gamma * self._frequencies + (1 - settings.gamma) * cosines

    def pass_on(
        self, states: Any, weights: Mapping[str, Any], dynamic: Any, settings: Settings
    ) -> tuple[Any, Any]:
        """What each place heard, and the attention on each edge."""
        rows, width, heads = self._ops.rows, settings.width, settings.heads
        gates = (weights["gates_own"][:, None] + weights["roles"]).reshape(-1, 3, heads, width // heads)
        sent = (states @ weights["port"][:, half : half + width] for half in (0, width))
        keys, values = (
            rows(each, self._places).reshape(-1, heads, width // heads)
            * rows(gates[:, part] + 1, self._kinds)
            for part, each in enumerate(sent)
        )
        scores = dynamic * weights["gains"]
        if settings.node_attention:
            queries = (states @ weights["query"] + 1) * (width // heads) ** -0.5
            scores = scores + self._edges.dot(keys, queries.reshape(-1, heads, width // heads))
        attention = self._edges.softmax(scores)
        heard = self._edges.weighted_sum(values + rows(gates[:, 2], self._kinds), attention)
        return heard.reshape(-1, width) * self._amounts, attention


class _Pools:
    """Attention over all places of a group within a query. All pairs would be quadratic."""

    def __init__(self, groups: Array, subgraphs: Subgraphs, operations: Operations) -> None:
        self._ops, array = operations, operations.array
        keys = (
            np.where(subgraphs.entities == NOBODY, -1, groups) * len(groups) + np.arange(len(groups))[:, None]
        )
        names, pools = np.unique(keys.ravel(), return_inverse=True)
        order = np.argsort(pools, kind="stable")
        self._pools, self._order = array(pools), array(order)
        self._edges = operations.connect(self._order, array(pools[order]), len(pools), len(names))

    def summaries(self, states: Any, query: Any, projection: Any) -> Any:
        attention = self._edges.softmax(self._ops.rows(states @ query, self._order)[:, None])
        return self._ops.rows(
            self._edges.weighted_sum(states[:, None], attention)[:, 0] @ projection, self._pools
        )
