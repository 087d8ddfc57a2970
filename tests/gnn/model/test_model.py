import tarfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import safetensors.numpy

from gnn.data.charts import CHART_WIDTH, END, POSITION, START, parts_of
from gnn.data.graph import NO_LEVEL
from gnn.data.similarity import unit_rows
from gnn.data.splitting import split
from gnn.model.adjacency import Adjacency
from gnn.model.dra_gcn import SUMMARIES
from gnn.model.evidence import ANALOGIES, END_FEATURES, FIRST_RULE
from gnn.model.followers import Followers, likely_followers
from gnn.model.level_scorer import LevelEvidence, train_level_scorer
from gnn.model.model_file import Published, read_model, write_model
from gnn.model.ranking import mean_reciprocal, rank_edges, with_edges
from gnn.model.scorer import LinkScorer
from gnn.model.subgraphs import FIRST_CANDIDATE, NOBODY
from gnn.serving.explanations import attention_on, strongest_paths
from gnn.serving.predictor import Predictor
from gnn.training.alignment import train_projections
from gnn.training.evaluation import macro_f1
from gnn.training.fitting import train_model
from gnn.training.network import train_network
from runtime.errors import UnavailableError
from runtime.model_file import model_bytes


def mrr(network, graph, held_out):
    scores = LinkScorer(graph, network).scores
    return mean_reciprocal(rank_edges(scores, held_out.edges, with_edges(graph, held_out.edges)))


def test_it_learns_links_and_levels(model, parts):
    graph, held_out = parts
    assert mrr(model.network, *parts) > 0.75
    logits = LevelEvidence(Adjacency(graph), model.levels).scores(np.arange(graph.size))
    assert macro_f1(logits.argmax(1), held_out.levels) > 0.8


def test_messages_learn_a_rule_that_was_not_mined(make_graph, quick):
    # Relation 2 repeats relation 0, and has nothing to do with relation 1.
    pairs = np.random.default_rng(0).permutation(np.argwhere(np.tri(100, k=-1)))[:600]
    edges = [
        (head, relation, tail) for at, (head, tail) in enumerate(pairs) for relation in ((0, 2), (1,))[at % 2]
    ]
    graph = make_graph(edges, 100, "abc")
    asked = np.flatnonzero(graph.edges[:, 1] == 2)[:20]
    visible = graph.keeping(~np.isin(np.arange(len(edges)), asked))
    held_out = replace(split(graph)[1], edges=graph.edges[asked])
    settings = replace(quick, rules=0, candidates=100, epochs=10)
    with_messages, without = (
        mrr(train_network(visible, replace(settings, layers=layers)), visible, held_out) for layers in (2, 0)
    )
    assert with_messages > without + 0.1


def test_a_level_follows_the_neighbours_and_never_the_entity_itself(make_graph):
    rings = [(at, 0, at // 10 * 10 + (at + step) % 10) for at in range(20) for step in (0, 1, 2)]
    graph = make_graph(rings, 20, levels=np.arange(20) // 10, level_names=["Bronze", "Gold"])
    scorer = train_level_scorer(Adjacency(graph))
    scores = LevelEvidence(Adjacency(graph), scorer).scores(np.arange(20))
    assert scores.argmax(1).tolist() == graph.levels.tolist()
    relabelled = replace(graph, levels=np.append(1, graph.levels[1:]))
    np.testing.assert_allclose(
        LevelEvidence(Adjacency(relabelled), scorer).scores(np.array([0]))[0], scores[0], atol=1e-6
    )


def test_it_reasons_over_entities_that_it_never_saw(model, make_syllabus):
    other = make_syllabus(seed=5)
    graph, held_out = split(replace(other, ids=[f"new {key}" for key in other.ids]))
    assert mrr(model.network, graph, held_out) > 0.7


def test_probabilities_add_up_to_about_the_edges_that_are_missing(model, parts):
    graph, held_out = parts
    scorer, heads = LinkScorer(graph, model.network, model.sign_weights), np.arange(graph.size)
    chances = scorer.probabilities(scorer.read(1, heads))
    assert ((chances >= 0) & (chances <= 1)).all()
    expected = chances[~scorer.adjacency.linked(1, heads)].sum()
    assert expected == pytest.approx((held_out.edges[:, 1] == 1).sum(), rel=0.35)


def test_a_head_scores_the_same_alone_and_in_a_batch(model, parts):
    scorer = LinkScorer(parts[0], model.network)
    together = scorer.probabilities(scorer.read(1, np.arange(20)))
    for head in (0, 7, 19):
        np.testing.assert_allclose(
            scorer.probabilities(scorer.read(1, np.array([head])))[0], together[head], atol=1e-4
        )


def test_stored_followers_are_those_that_a_question_would_find(model, parts):
    graph = replace(parts[0], relations=["BELONGS_TO_STYLE", "FOLLOWED_BY"])
    followers = likely_followers(LinkScorer(graph, model.network, model.sign_weights), np.arange(0, 20, 2))
    assert [followers.of(move) is not None for move in (3, 4, 30)] == [False, True, False]
    for key in graph.ids[3:5]:
        stored, asked = (
            Predictor(model, graph, each).tails(key, "FOLLOWED_BY", graph.ids) for each in (followers, None)
        )
        assert stored == pytest.approx(asked, abs=1e-4) and max(stored.values()) > 0.5


def test_a_saved_model_scores_the_same(model, parts, tmp_path):
    write_model(tmp_path / "model", Published(model, parts[0], {}, "", Followers()))
    published, heads = read_model(tmp_path / "model"), np.arange(9)
    assert published.model.sign_weights == model.sign_weights
    np.testing.assert_array_equal(
        LinkScorer(published.graph, published.model.network).scores(1, heads),
        LinkScorer(parts[0], model.network).scores(1, heads),
    )


def test_a_model_of_format_1_ranks_by_its_own_weights(tmp_path):
    with tarfile.open(Path(__file__).parents[2] / "releases" / "0.1.0.tar.xz") as release:
        (tmp_path / "model").write_bytes(release.extractfile("home/models/links.safetensors").read())
    published, stored = read_model(tmp_path / "model"), safetensors.numpy.load_file(tmp_path / "model")
    graph, relation = published.graph, published.graph.relations.index("FOLLOWED_BY")
    reading = LinkScorer(graph, published.model.network).read(relation, np.arange(graph.size))
    features = np.delete(
        reading.subgraphs.features, slice(SUMMARIES + END_FEATURES + ANALOGIES, SUMMARIES + FIRST_RULE), -1
    )
    expected = (features @ stored["paths/first"][relation] + stored["paths/bias"][relation]).clip(
        min=0
    ) @ stored["paths/second"]
    assert np.corrcoef(expected.ravel(), reading.output.scores.ravel())[0, 1] > 0.99999
    assert np.isfinite(LevelEvidence(Adjacency(graph), published.model.levels).scores(np.arange(3))).all()


@pytest.mark.parametrize(
    ("content", "fix"), [(b"half a file", "Train the model again"), (model_bytes({}, 99), "Upgrade")]
)
def test_a_damaged_or_later_model_names_the_fix(tmp_path, content, fix):
    (tmp_path / "model").write_bytes(content)
    with pytest.raises(UnavailableError, match=fix):
        read_model(tmp_path / "model")


def test_counts_change_the_scores_only_through_dynamic_weights(model, parts):
    graphs = parts[0], replace(parts[0], counts=np.arange(len(parts[0].edges)) % 2 * 1000.0)
    without = replace(model.network, settings=replace(model.network.settings, dynamic_weights=False))
    for network, alike in ((model.network, False), (without, True)):
        assert (
            np.array_equal(*(LinkScorer(graph, network).scores(1, np.arange(9)) for graph in graphs)) == alike
        )


def test_an_explanation_ends_by_the_edge_that_had_the_attention(model, parts):
    scorer = LinkScorer(parts[0], model.network)
    start = parts[1].edges[parts[1].edges[:, 1] == 1][0, 0]
    reading = scorer.read(1, np.array([start]))
    tail, subgraphs = reading.candidates[0, 0], reading.subgraphs
    heard = subgraphs.senders[0, FIRST_CANDIDATE] != NOBODY
    senders = subgraphs.entities[0, subgraphs.senders[0, FIRST_CANDIDATE, heard]]
    edges = np.unique([senders, subgraphs.edge_relations[0, FIRST_CANDIDATE, heard]], axis=1).T
    assert attention_on(reading, tail, edges).sum() == pytest.approx(1)

    def last_sender_when_heeding(turn):
        attention = np.zeros((*subgraphs.senders.shape, 1, 1))
        attention[0, FIRST_CANDIDATE, turn] = 1
        output = reading.output._replace(attention=[attention[subgraphs.senders != NOBODY]])
        head, _, other = strongest_paths(scorer, reading._replace(output=output), tail, 1)[0][-1]
        return head + other - tail

    follows = scorer.adjacency.matrix(1).toarray()
    peers = np.flatnonzero(
        (follows[senders] @ follows[start] > 2) & (subgraphs.edge_relations[0, FIRST_CANDIDATE, heard] == 1)
    )[[0, -1]]
    assert len(set(senders[peers])) == 2
    assert [last_sender_when_heeding(turn) for turn in peers] == senders[peers].tolist()


def test_a_charted_figure_without_transitions_is_followed_by_those_that_start_where_it_ends(
    make_graph, quick
):
    starts, ends = np.random.default_rng(0).integers(4, size=(2, 48))
    charts, figures = np.zeros((48, CHART_WIDTH), np.float32), np.arange(48)
    parts_of(charts)[figures, START, POSITION.start + starts] = parts_of(charts)[
        figures, END, POSITION.start + ends
    ] = 1
    edges = [(head, 1, tail) for head, tail in np.argwhere(ends[:, None] == starts) if min(head, tail) >= 4]
    graph = make_graph(
        [*edges, *((figure, 0, 48) for figure in figures)],
        49,
        ("belongs_to_style", "followed_by"),
        charted=figures,
        charts=charts,
    )
    scores = LinkScorer(graph, train_network(graph, replace(quick, epochs=10))).scores(1, figures[:4])
    assert (starts[4 + np.argsort(-scores[:, 4:48])[:, :5]] == ends[:4, None]).all()


def test_alignment_brings_a_skeleton_to_its_text_and_skips_those_without(make_syllabus, quick):
    graph = make_syllabus()
    texts, moving = unit_rows(graph.modalities["text"]), np.arange(graph.size) % 2 == 1
    skeletons = texts[:, ::-1] * moving[:, None]
    graph = replace(graph.keeping(graph.edges[:, 1] == 1), modalities={"text": texts, "skeleton": skeletons})
    weights = train_projections(graph, quick)
    said, shown = (
        unit_rows(rows[moving] @ weights[f"{name}.weight"].T + weights[f"{name}.bias"])
        for name, rows in graph.modalities.items()
    )
    assert ((said @ shown.T).argmax(1) == np.arange(moving.sum())).mean() > 0.8
    assert (
        train_projections(replace(graph, modalities={"text": texts, "skeleton": 0 * skeletons}), quick) == {}
    )


def test_a_split_keeps_its_sides_as_the_graph_grows(make_syllabus):
    graph = make_syllabus(figures=120)
    training, held_out = split(graph)
    _, earlier = split(graph.keeping(np.arange(len(graph.edges)) % 2 == 0))
    assert set() < set(map(tuple, earlier.edges)) < set(map(tuple, held_out.edges))
    pairs = [{frozenset(edge[[0, 2]]) for edge in edges} for edges in (training.edges, held_out.edges)]
    assert pairs[0].isdisjoint(pairs[1])
    assert (training.levels[held_out.levels != NO_LEVEL] == NO_LEVEL).all()


@pytest.mark.parametrize("edges", [[(0, 0, 1)], [(0, 0, 0)], [(0, 0, 1), (1, 0, 2), (2, 0, 0)]])
def test_the_smallest_graphs_train(make_graph, quick, edges):
    graph, held_out = split(make_graph(edges, 1 + np.max(edges)))
    assert not len(held_out.edges)
    scorer = LinkScorer(graph, train_model(graph, held_out, replace(quick, epochs=2)).network)
    assert np.isfinite(scorer.probabilities(scorer.read(0, np.array([0])))).all()


def test_an_entity_lacks_a_style_only_if_others_of_its_kind_have_one(model, make_syllabus):
    graph = make_syllabus()
    drills = np.arange(graph.size) < 6
    graph = replace(
        graph.keeping((graph.edges[:, 1] != 0) | (graph.edges[:, 0] > 6)), kinds=drills.astype(int)
    )
    drill, without_style, with_style = LinkScorer(graph, model.network).expected_missing(0)[[0, 6, 7]]
    assert max(drill, with_style) < 0.05
    assert without_style == 1
