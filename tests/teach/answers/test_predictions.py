"""Training and asking the link model on a real database, as the command line and GraphQL do."""

import re
import subprocess
import sys
from dataclasses import replace
from datetime import date

import numpy as np
import pytest

from gnn.data.export import Scope, graph_of
from gnn.model.model_file import model_path
from gnn.model.settings import Settings
from gnn.serving.predictor import load_predictor
from kg.curation.review_queue import ReviewStatus
from kg.ontology import MOVE, RESOURCE, Relation, allows
from kg.records import Entity, Feed, Link, Source, SourceKind, Suggestion
from teach.answers import predictions
from teach.answers.link_model import material_of
from teach.answers.recommend import Basis, recommend
from teach.library import curation
from teach.training.links import train

FOLLOWED_BY = Relation.FOLLOWED_BY
QUICK = Settings(epochs=12, rules=12, candidates=24)
SHAPES = ("Turn", "Lock", "Whisk", "Chasse", "Pivot")
HOLDS = ("Closed", "Open", "Promenade", "Shadow")


def figure(style, hold, shape):
    level = "Gold" if hold in ("Promenade", "Shadow") else "Bronze"
    return Entity(MOVE, f"{hold} {shape}", style, properties={"level": level})


GAP = Link(figure("Waltz", "Closed", "Turn"), FOLLOWED_BY, figure("Waltz", "Open", "Lock"))


def ingest(services, name, records, kind=SourceKind.SYLLABUS):
    services.ingest(Feed(Source(kind, name), records))


@pytest.fixture
def school(services):
    """Every figure of one hold leads to every figure of the next, except for GAP."""
    links = [
        Link(figure(style, hold, shape), FOLLOWED_BY, figure(style, following, other))
        for style in ("Waltz", "Tango", "Foxtrot")
        for hold, following in zip(HOLDS, HOLDS[1:] + HOLDS[:1], strict=True)
        for shape in SHAPES
        for other in SHAPES
    ]
    figures = {link.head.key: link.head for link in links}
    ingest(services, "school", [*figures.values(), *(link for link in links if link != GAP)])
    return services


@pytest.fixture
def trained(school):
    train(school, QUICK)
    return school


def edges_of(graph):
    return {
        (graph.ids[head], graph.relations[relation], graph.ids[tail]): count
        for (head, relation, tail), count in zip(graph.edges, graph.counts, strict=True)
    }


def test_the_gap_is_found_and_explained_by_real_edges(trained, run):
    links = run("predict", "closed turn", "--style", "Waltz", "--json").json
    assert (links[0]["head_id"], links[0]["tail_id"]) == (GAP.head.key, GAP.tail.key)
    assert any(why.startswith("Closed Turn leads to Open ") for why in links[0]["why"])
    classes = {entry.id: entry.entity_class for entry in trained.catalogue()}
    assert all(allows(classes[e["head_id"]], Relation(e["relation"]), classes[e["tail_id"]]) for e in links)

    predictor = load_predictor(trained.workspace)
    paths = predictor.reasons(GAP.head.key, FOLLOWED_BY, GAP.tail.key)
    assert (
        set() < {edge for path in paths for edge in path} <= edges_of(graph_of(material_of(trained))).keys()
    )
    assert predictor.tails(GAP.head.key, FOLLOWED_BY, [GAP.tail.key, "move:none"]).keys() == {GAP.tail.key}

    ingest(trained, "more", [GAP])
    assert GAP.tail.key not in {link.tail_id for link in predictions.missing_links(trained, GAP.head.key)}


@pytest.mark.one_engine
@pytest.mark.parametrize("edit", ["DELETE link", "SET link.allowed = false"])
def test_no_reason_cites_an_edge_that_a_curator_has_taken_back(trained, run, edit):
    def reasons():
        predicted = run("predict", GAP.head.key, "--json").json[0]["why"]
        return " ".join(
            predicted
            + [
                each["why"]
                for each in run("recommend", GAP.head.key, "--json").json
                if each["basis"] == "predicted"
            ]
        )

    cited = re.search(r"Closed Turn leads to (Open \w+)", reasons())
    ends = {"head": GAP.head.key, "tail": Entity(MOVE, cited[1], "Waltz").key}
    trained.store.write(f"MATCH (:Entity {{id: $head}})-[link]->(:Entity {{id: $tail}}) {edit}", **ends)
    assert cited[0] not in reasons() and "Predicted" in reasons()
    assert (ends["head"], FOLLOWED_BY, ends["tail"]) not in edges_of(graph_of(material_of(trained)))


def test_a_move_added_a_moment_ago_gets_links_a_style_and_a_level(trained, run):
    new = Entity(MOVE, "Shadow Telemark")
    links = [Link(new, FOLLOWED_BY, figure("Tango", "Closed", shape)) for shape in SHAPES[:4]]
    ingest(trained, "new", [new, *links])
    found = run("predict", new.name, "--relation", "followed by", "--json").json
    assert next(link["tail"] for link in found if link["head"] == new.name) == "Closed Pivot (Tango)"
    classes = run("classify", new.name, "--json").json
    assert classes["styles"][0]["name"] == "Tango"
    assert sum(level["probability"] for level in classes["levels"]) == pytest.approx(1, abs=0.01)


@pytest.mark.one_engine
def test_a_schools_own_figure_is_predicted_for_it_alone_and_rewrites_no_file(trained):
    hers, his, stored = (
        trained.for_school("a"),
        trained.for_school("b"),
        model_path(trained.workspace).read_bytes(),
    )
    new = Entity(MOVE, "Shadow Telemark", "Tango")
    ingest(
        hers,
        "own",
        [new, *(Link(new, FOLLOWED_BY, figure("Tango", "Closed", shape)) for shape in SHAPES[:4])],
    )
    ingest(his, "own", [Entity(MOVE, "Shadow Hover", "Tango")])

    assert (
        next(each.name for each in recommend(hers, new.name) if each.basis is Basis.PREDICTED)
        == "Closed Pivot"
    )
    link = next(
        each for each in predictions.missing_links(hers, new.name) if each.tail == "Closed Pivot (Tango)"
    )
    why = next(each.why for each in recommend(hers, new.name) if each.name == "Closed Pivot")
    assert int(re.search(r"(\d+)%", why)[1]) == pytest.approx(100 * link.probability, abs=1)
    assert "belongs to" not in link.why[0]
    for other in (his, trained):
        told = [
            predictions.missing_links(other, "Closed Pivot", style="Tango", limit=100),
            recommend(other, "Promenade Turn", style="Tango", limit=100),
            predictions.similar_moves(other, "Shadow Turn", style="Waltz", limit=100),
        ]
        assert "Shadow Lock" in repr(told) and "Telemark" not in repr(told)
    assert model_path(trained.workspace).read_bytes() == stored


def test_levels_and_similar_moves_over_graphql(trained, graphql):
    answer = graphql("""{
        missingLinks(entity: "Closed Turn", style: "Waltz", first: 1) { tail { name } probability why }
        classifyMove(move: "Shadow Lock", style: "Waltz") { statedLevel levels { name } }
        similarMoves(move: "Open Whisk", style: "Waltz", first: 2) { move { name styles { name } } }
    }""")
    assert answer["missingLinks"][0]["tail"]["name"] == "Open Lock"
    assert answer["classifyMove"] == {"statedLevel": "Gold", "levels": [{"name": "Gold"}, {"name": "Bronze"}]}
    similar = {(each["move"]["name"], each["move"]["styles"][0]["name"]) for each in answer["similarMoves"]}
    assert similar == {("Open Whisk", "Tango"), ("Open Whisk", "Foxtrot")}
    for mutation in ("trainModel", "suggestLinks"):
        refusal = graphql.ask(f"mutation {{ {mutation} {{ id }} }}", role="teacher")
        assert refusal["errors"][0]["extensions"]["code"] == "FORBIDDEN"


def test_no_move_is_like_itself_and_one_odd_word_renames_no_level(trained):
    odd = Entity(MOVE, "Zigzag", "Waltz", properties={"level": "Full Gold"})
    ingest(trained, "extra", [odd])
    similar = predictions.similar_moves(trained, "Open Whisk", style="Waltz", own_style=True, limit=100)
    ids = {move.id for move in similar}
    assert "move:waltz/open-turn" in ids
    assert "move:waltz/open-whisk" not in ids
    assert predictions.classify(trained, "Shadow Lock", style="Waltz").levels[0].name == "Gold"


def test_suggestions_wait_for_review_and_a_rejected_one_never_returns(trained, run):
    before = edges_of(graph_of(material_of(trained)))
    sent = run("suggest", "--at-least", 0.2, "--limit", 1, "--json").json
    assert [(link["head_id"], link["tail_id"]) for link in sent] == [(GAP.head.key, GAP.tail.key)]
    assert edges_of(graph_of(material_of(trained))) == before
    (item,) = trained.reviews.items(
        [number for _, number in trained.reviews.ranking(ReviewStatus.PENDING, None, trained.catalogue())]
    )
    curation.reject(trained, item.id)
    offered = predictions.suggest_links(trained, at_least=0.2) + predictions.missing_links(
        trained, GAP.head.key
    )
    assert (GAP.head.key, GAP.tail.key) not in {(link.head_id, link.tail_id) for link in offered}


def test_only_a_model_that_is_no_worse_replaces_the_served_one(trained):
    first = load_predictor(trained.workspace)
    assert train(trained, QUICK).up_to_date
    assert load_predictor(trained.workspace) is first

    def chance():
        return load_predictor(trained.workspace).tails(GAP.head.key, FOLLOWED_BY, [GAP.tail.key])[
            GAP.tail.key
        ]

    served, poor = chance(), replace(QUICK, epochs=1, learning_rate=0)
    report = train(trained, poor)
    assert (report.published, report.mrr < report.previous_mrr) == (False, True)
    assert chance() == pytest.approx(served, abs=1e-4)
    assert train(trained, poor, force=True).published
    assert chance() < served / 2


def test_serving_imports_no_torch(trained):
    code = (
        "import sys, pathlib; from teach.answers.predictions import *; from gnn.serving.predictor import *; from runtime.workspace import Workspace; "
        "predictor = load_predictor(Workspace(pathlib.Path(sys.argv[1]))); "
        "print(len(predictor.tails(sys.argv[2], 'FOLLOWED_BY', sys.argv[2:])), 'torch' in sys.modules)"
    )
    arguments = [sys.executable, "-c", code, trained.workspace.root, GAP.head.key]
    assert subprocess.check_output(arguments, text=True).split() == ["1", "False"]


def test_a_graph_too_small_to_split_trains_and_says_so(services, run, graphql):
    assert "no edges" in run("train").err
    ingest(services, "tiny", [GAP.head, GAP.tail, GAP])
    assert "Train the model first" in run("predict", "Open Lock").err
    assert "no score" in run("train", "--epochs", 1).out
    job = graphql.finish(graphql("mutation { trainModel(seed: 1) { id } }")["trainModel"]["id"])
    assert (job["result"]["mrr"], job["result"]["published"]) == (None, True)
    assert "FOLLOWED_BY" in run("train", "--relation", "follows").err


def test_export_by_style_relation_and_date(school):
    def exported(**scope):
        return edges_of(graph_of(material_of(school), Scope(**scope)))

    seen = replace(GAP, seen={"2020-01-01": 7, "2026-06-01": 2, "2026-07-01": 1})
    ingest(school, "seen", [seen], SourceKind.MOTION)
    gap = (GAP.head.key, FOLLOWED_BY, GAP.tail.key)
    assert exported()[gap] == 3
    assert exported(until=date(2025, 1, 1))[gap] == 7
    assert exported(since=date(2019, 1, 1))[gap] == 10
    assert exported().keys() - exported(since=date(2027, 1, 1)).keys() == {gap}
    assert len(exported(style_ids=("style:tango",))) == 120
    assert len(exported(relations=(Relation.BELONGS_TO_STYLE,))) == 60


def test_export_has_skeletons_but_no_passages_suggestions_or_stray_edges(school):
    arrays = school.workspace.put_arrays({"embedding": np.array([3, 4], np.float32)})
    recording = Entity(RESOURCE, "Take 1", properties={"kind": "recording", "arrays": arrays})
    passage = Entity(RESOURCE, "Page 1", properties={"kind": "passage"})
    taught = [Link(each, Relation.TEACHES, GAP.head) for each in (recording, passage)]
    ingest(
        school, "book", [recording, passage, *taught, Suggestion(GAP, "perhaps", 0.4)], SourceKind.TEXTBOOK
    )
    school.store.write("MATCH (a:Style), (b:Style) CREATE (a)-[:FOLLOWED_BY]->(b), (a)-[:LIKES]->(b)")
    graph = graph_of(material_of(school))
    assert len(graph.edges) == 299 + 60 + 1
    assert passage.key not in graph.ids
    assert graph.modalities["skeleton"][graph.ids.index(recording.key)].tolist() == pytest.approx([0.6, 0.8])
    assert graph.modalities["skeleton"].any(1).sum() == 1
