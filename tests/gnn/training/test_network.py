"""What an epoch hides, checkpoints, and training on several workers."""

from dataclasses import replace

import numpy as np
import psutil
import pytest

from gnn.model.adjacency import Adjacency
from gnn.model.dra_gcn import initial_weights
from gnn.model.paths import mine_rules
from gnn.model.subgraphs import FIRST_CANDIDATE, NOBODY
from gnn.training.examples import FOLDS, examples_of, hidden_edges
from gnn.training.network import train_network
from motion.learning.training import loop
from runtime.progress import listening


def same_weights(one, other, tolerance=0.0):
    return all(np.allclose(one.weights[name], other.weights[name], 0, tolerance) for name in one.weights)


@pytest.mark.parametrize("hide_pairs", [False, True])
def test_a_round_of_epochs_hides_each_edge_once(parts, quick, hide_pairs):
    graph, settings = parts[0], replace(quick, hide_pairs=hide_pairs)
    masks = [hidden_edges(graph, settings, epoch) for epoch in range(FOLDS + 1)]
    assert (np.sum(masks[:FOLDS], 0) == 1).all()
    assert not np.array_equal(masks[0], masks[FOLDS])
    hidden, visible = (
        {frozenset(edge[[0, 2]]) for edge in graph.edges[side]} for side in (masks[0], ~masks[0])
    )
    assert hidden.isdisjoint(visible) == hide_pairs


def test_a_hidden_edge_passes_no_message_and_no_true_edge_counts_as_wrong(parts, quick):
    graph = parts[0]
    whole, hidden = Adjacency(graph), hidden_edges(graph, quick, 0)
    examples = examples_of(whole, mine_rules(whole, quick.rules, np.random.default_rng(0)), quick, 0, 0)
    subgraphs = examples.subgraphs
    entities, (queries, places, _) = subgraphs.entities, np.nonzero(heard := subgraphs.senders != NOBODY)
    passed = set(
        zip(
            entities[queries, subgraphs.senders[heard]],
            subgraphs.edge_relations[heard],
            entities[queries, places],
            strict=True,
        )
    )

    def asked(mask):
        queries, places = np.nonzero(mask)
        return set(
            zip(
                entities[queries, 0],
                subgraphs.relations[queries],
                entities[queries, FIRST_CANDIDATE + places],
                strict=True,
            )
        )

    away, visible = (set(map(tuple, graph.both_ways(graph.edges[side]))) for side in (hidden, ~hidden))
    assert set() < passed <= visible
    assert set() < asked(examples.right) <= away
    assert asked(examples.wrong).isdisjoint(away | visible)


def test_every_weight_learns(parts, quick):
    settings = replace(quick, epochs=1, weight_decay=0, own_decay=0)
    before, after = initial_weights(4, settings), train_network(parts[0], settings).weights
    assert [name for name in before if np.array_equal(before[name], after[name])] == []


def test_a_seed_repeats_and_a_killed_run_resumes_to_the_same_weights(
    make_syllabus, quick, tmp_path, monkeypatch
):
    graph, settings, checkpoint = make_syllabus(), replace(quick, epochs=3, passes=0), tmp_path / "checkpoint"
    unbroken = train_network(graph, settings)
    assert not same_weights(unbroken, train_network(graph, replace(settings, seed=1)))

    def kill(task):
        if task.done == 6:
            raise KeyboardInterrupt

    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", 0)
    with listening(kill), pytest.raises(KeyboardInterrupt):
        train_network(graph, settings, checkpoint)
    seen = []
    with listening(lambda task: seen.append(task.done)):
        resumed = train_network(graph, settings, checkpoint)
    assert set(seen) == {0, *range(6, 13)}
    assert same_weights(unbroken, resumed)
    np.testing.assert_array_equal(unbroken.confidences, resumed.confidences)


def test_two_workers_on_loopback_reach_the_weights_of_one_process(make_syllabus, quick):
    graph, settings, me = make_syllabus(), replace(quick, epochs=2, batches_a_step=2), psutil.Process()
    alone = train_network(graph, settings)
    before, children, addresses = set(me.net_connections()), set(me.children()), set()
    with listening(
        lambda task: addresses.update(each.laddr.ip for each in set(me.net_connections()) - before)
    ):
        together = train_network(graph, settings, worker_count=2)
    assert set() < addresses <= {"127.0.0.1", "::1"}
    assert all("resource_tracker" in " ".join(each.cmdline()) for each in set(me.children()) - children)
    assert same_weights(alone, together, 1e-3)
