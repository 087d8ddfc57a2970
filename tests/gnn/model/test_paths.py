"""The sparse walks, against brute force on seeded random graphs."""

import numpy as np
import pytest

from gnn.model.adjacency import Adjacency
from gnn.model.chart_evidence import ChartEvidence
from gnn.model.evidence import FIRST_RULE, Evidence
from gnn.model.paths import NO_STEP, mine_rules, paths_between

SIZE = 12


@pytest.fixture(params=range(4))
def adjacency(request, make_graph):
    edges = np.unique(np.random.default_rng(request.param).integers((SIZE, 2, SIZE), size=(30, 3)), axis=0)
    return Adjacency(make_graph(edges, SIZE, ("a", "b")))


def walks_from(head, adjacency):
    edges = list(map(tuple, adjacency.edges.tolist()))
    walks = found = [(edge,) for edge in edges if edge[0] == head]
    for _ in range(2):
        walks = [(*walk, edge) for walk in walks for edge in edges if edge[0] == walk[-1][2]]
        found = found + walks
    return found


def test_every_simple_path_is_found_once(adjacency):
    tails = np.arange(1, SIZE)
    paths = paths_between(adjacency, np.zeros_like(tails), tails, fan_out=50)
    found = [tuple(tuple(edge) for edge in path if edge[1] != NO_STEP) for path in paths.edges.tolist()]
    simple = [walk for walk in walks_from(0, adjacency) if len({0, *(edge[2] for edge in walk)}) > len(walk)]
    assert sorted(found) == sorted(simple)
    assert [path[-1][2] for path in found] == tails[paths.pairs].tolist()


def test_a_rule_gives_evidence_exactly_where_it_leads(adjacency):
    rules = np.array([[1, NO_STEP, NO_STEP], [1, 2, NO_STEP], [1, 2, 0], [3, 3, 1], [NO_STEP] * 3])
    evidence, heads = Evidence(adjacency, 0, rules, ChartEvidence(adjacency.graph)), np.arange(SIZE)
    candidates = np.tile([*range(SIZE), 3], (SIZE, 1))
    features = evidence.features(heads, evidence.walks(heads), candidates)
    np.testing.assert_array_equal(features[:, 3], features[:, -1])
    for head in heads:
        for number, rule in enumerate(rules):
            steps = rule[rule != NO_STEP].tolist()
            ends = {
                walk[-1][2] for walk in walks_from(head, adjacency) if [edge[1] for edge in walk] == steps
            }
            assert set(np.flatnonzero(features[head, :SIZE, FIRST_RULE + number])) == ends


def test_mining_finds_a_planted_rule_in_both_directions(make_graph):
    edges = [
        edge for at in range(0, 30, 3) for edge in [(at, 0, at + 1), (at + 1, 1, at + 2), (at, 2, at + 2)]
    ]
    rules = mine_rules(Adjacency(make_graph(edges, 30, "abc")), 2, np.random.default_rng(0))
    assert rules[2].tolist() == [[0, 1, NO_STEP], [NO_STEP] * 3]
    assert rules[5, 0].tolist() == [4, 3, NO_STEP]
