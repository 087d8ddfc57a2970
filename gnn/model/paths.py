"""Paths of up to three edges between two entities, and the rules that such paths suggest.

A rule is the relations along a path, padded with NO_STEP. It predicts an edge between the path's ends.
"""

from typing import NamedTuple

import numpy as np

from gnn.data.graph import Array
from gnn.model.adjacency import Adjacency

LENGTH = 3
NO_STEP = -1
_EDGES_MINED_A_RELATION = 256
_MINING_FAN_OUT = 32


class Paths(NamedTuple):
    pairs: Array  # (paths,): which of the pairs asked for each path joins
    edges: Array  # (paths, LENGTH, 3), padded with NO_STEP

    @property
    def rules(self) -> Array:
        return self.edges[:, :, 1]

    def chances(self, adjacency: Adjacency) -> Array:
        """How likely a random walk along its rule is to take each path."""
        degrees = adjacency.degrees[self.rules, self.edges[:, :, 0]]
        chances: Array = 1 / np.where(self.rules == NO_STEP, 1, degrees).prod(1)
        return chances


def paths_between(adjacency: Adjacency, heads: Array, tails: Array, fan_out: int) -> Paths:
    """Paths that visit no entity twice. Of a hub's edges, `fan_out` evenly spaced ones are tried."""
    edges, size = adjacency.by_head, adjacency.graph.size
    arriving_pairs, arriving = _matches(edges[:, 0], tails, fan_out**2)
    last_steps = edges[arriving, ::-1]
    last_steps[:, 1] = adjacency.graph.reverse(last_steps[:, 1])
    keys = arriving_pairs * size + last_steps[:, 0]
    order = np.argsort(keys, kind="stable")

    pairs, ends, walked = np.arange(len(heads)), heads, np.zeros((len(heads), 0, 3), np.int64)
    found = []
    for length in range(1, LENGTH + 1):
        walks, steps = _matches(keys[order], pairs * size + ends, fan_out)
        padding = np.full((len(walks), LENGTH - length, 3), NO_STEP)
        found.append((pairs[walks], np.hstack([walked[walks], last_steps[order[steps], None], padding])))
        if length < LENGTH:
            walks, steps = _matches(edges[:, 0], ends, fan_out)
            pairs, ends = pairs[walks], edges[steps, 2]
            onward = (ends != edges[steps, 0]) & (ends != heads[pairs]) & (ends != tails[pairs])
            walked = np.hstack([walked[walks[onward]], edges[steps[onward], None]])
            pairs, ends = pairs[onward], ends[onward]
    return Paths(*map(np.concatenate, zip(*found, strict=True)))


def mine_rules(adjacency: Adjacency, count: int, random: np.random.Generator) -> Array:
    """(2 x relations, count, LENGTH): the rules that lead most surely to each relation's own edges."""
    graph = adjacency.graph
    rules = np.full((2 * len(graph.relations), count, LENGTH), NO_STEP)
    for relation in range(len(graph.relations)):
        sample = random.permutation(adjacency.of(relation))[:_EDGES_MINED_A_RELATION]
        # A search from the end with fewer edges misses fewer paths.
        flipped = adjacency.total_degrees[sample[:, 0]] > adjacency.total_degrees[sample[:, 2]]
        starts, ends = np.where(flipped[:, None], sample[:, [2, 0]], sample[:, [0, 2]]).T
        paths = paths_between(adjacency, starts, ends, _MINING_FAN_OUT)
        backwards = _reversed(paths, adjacency)
        turn = flipped[paths.pairs, None, None]
        for directed, edges in (
            (relation, np.where(turn, backwards, paths.edges)),
            (graph.reverse(relation), np.where(turn, paths.edges, backwards)),
        ):
            best = _best_rules(Paths(paths.pairs, edges), adjacency, directed)[:count]
            rules[directed, : len(best)] = best
    return rules


def rule_codes(rules: Array, adjacency: Adjacency) -> Array:
    """One integer for each rule."""
    base = len(adjacency.degrees) + 1
    codes: Array = rules[..., 0] + base * (rules[..., 1] + base * rules[..., 2])
    return codes


def _best_rules(paths: Paths, adjacency: Adjacency, relation: int) -> Array:
    _, examples, rule_of = np.unique(
        rule_codes(paths.rules, adjacency), return_index=True, return_inverse=True
    )
    cells, cell_of = np.unique(rule_of * _EDGES_MINED_A_RELATION + paths.pairs, return_inverse=True)
    # The root keeps a broad rule that often holds ahead of a sharp one that held once.
    worth = np.bincount(cell_of, paths.chances(adjacency)) ** 0.5
    ranked = paths.rules[examples[np.argsort(-np.bincount(cells // _EDGES_MINED_A_RELATION, worth))]]
    best: Array = ranked[(ranked[:, 0] != relation) | (ranked[:, 1] != NO_STEP)]
    return best


def _reversed(paths: Paths, adjacency: Adjacency) -> Array:
    positions = (paths.rules != NO_STEP).sum(1, keepdims=True) - 1 - np.arange(LENGTH)
    edges = np.take_along_axis(paths.edges, positions[:, :, None], 1)[:, :, ::-1]
    edges[:, :, 1] = adjacency.graph.reverse(edges[:, :, 1])
    return np.where(positions[:, :, None] < 0, NO_STEP, edges)


def _matches(sorted_keys: Array, wanted: Array, limit: int) -> tuple[Array, Array]:
    """Index pairs (into `wanted`, into `sorted_keys`) of equal values, at most `limit` a wanted one."""
    first = np.searchsorted(sorted_keys, wanted)
    available = np.searchsorted(sorted_keys, wanted, side="right") - first
    taken = available.clip(max=limit)
    owners = np.arange(len(wanted)).repeat(taken)
    nth = np.arange(len(owners)) - (taken.cumsum() - taken)[owners]
    return owners, first[owners] + nth * available[owners] // taken[owners]
