"""An epoch's queries. Each edge is predicted from a graph that lacks it, as a missing edge would be."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from gnn.data.graph import Array, Graph
from gnn.model.adjacency import Adjacency
from gnn.model.evidence import RULE_CHANNEL
from gnn.model.ranking import in_batches, in_pairs
from gnn.model.settings import Settings
from gnn.model.subgraphs import FIRST_CANDIDATE, NOBODY, SubgraphFinder, Subgraphs
from kg.ontology import Relation

FOLDS = 10
# The share of charted figures that lose every transition in an epoch, as a new figure has none.
_NEW_FIGURES = 0.05


class Examples(NamedTuple):
    subgraphs: Subgraphs
    right: Array  # (queries, candidates): a hidden tail
    wrong: Array  # (queries, candidates): no tail, even in the whole graph
    # (2, relations, rules): how many hidden tails each rule led to, and how many new tails in all
    tallies: Array


def hidden_edges(graph: Graph, settings: Settings, epoch: int) -> Array:
    """A mask. Every FOLDS epochs hide each edge once, and then they are dealt again."""
    ends = graph.edges[:, [0, 2]]
    keys = np.sort(ends) @ [graph.size, 1] if settings.hide_pairs else np.arange(len(ends))
    units, unit_of = np.unique(keys, return_inverse=True)
    folds = min(FOLDS, len(units))
    deal, fold = divmod(epoch, folds)
    fold_of = np.random.default_rng([settings.seed, deal]).permutation(len(units)) % folds
    new = np.random.default_rng([settings.seed, epoch, 1]).random(len(graph.charted)) < _NEW_FIGURES
    transitions = graph.edges[:, 1] == graph.relation_number(Relation.FOLLOWED_BY)
    hidden: Array = (fold_of[unit_of] == fold) | (transitions & np.isin(ends, graph.charted[new]).any(1))
    return hidden


def examples_of(
    whole: Adjacency, rules: Array, settings: Settings, epoch: int, share: int
) -> Examples | None:
    """The queries are dealt into `settings.batches_a_step` shares. None if this one has none."""
    graph = whole.graph
    hidden = hidden_edges(graph, settings, epoch)
    finder = SubgraphFinder(graph.keeping(~hidden), rules, settings.candidates)
    answers = Adjacency(replace(graph, edges=graph.edges[hidden]))
    asked = graph.both_ways(_sample(graph.edges[hidden], settings, epoch))
    queries = np.unique(asked[:, :2], axis=0)[share :: settings.batches_a_step]
    parts, rights, wrongs, tallies = [], [], [], np.zeros((2, *rules.shape[:2]), np.float32)
    for relation in in_pairs(queries[:, 1], graph):
        for heads in in_batches(queries[queries[:, 1] == relation, 0], graph):
            subgraphs, walks, promise = finder.around(relation, heads)
            candidates = subgraphs.entities[:, FIRST_CANDIDATE:]
            is_answer = answers.linked(relation, heads)
            right = np.take_along_axis(is_answer, candidates, 1) & (candidates != NOBODY)
            by_rules = walks.channels >= RULE_CHANNEL
            cells, channels = (
                (walks.queries[by_rules], walks.tails[by_rules]),
                walks.channels[by_rules] - RULE_CHANNEL,
            )
            tallies[:, relation] += [
                np.bincount(channels, some[cells], rules.shape[1]) for some in (is_answer, promise > 0)
            ]
            found = np.flatnonzero(right.any(1))
            parts.append(subgraphs[found])
            rights.append(right[found])
            wrongs.append((~right & (candidates != NOBODY))[found])
    if not sum(map(len, rights)):
        return None
    return Examples(Subgraphs.joined(parts), np.concatenate(rights), np.concatenate(wrongs), tallies)


def _sample(edges: Array, settings: Settings, epoch: int) -> Array:
    """Common relations give way to rare ones."""
    lots = np.random.default_rng([settings.seed, epoch, 2]).exponential(size=len(edges))
    order = np.argsort(lots * np.bincount(edges[:, 1])[edges[:, 1]] ** 0.25)
    return edges[order[: settings.edges_an_epoch]]
