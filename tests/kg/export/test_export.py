import csv
import io
from types import SimpleNamespace

import networkx
import pytest
import rdflib
from hypothesis import given
from hypothesis import strategies as st

from kg.export import tables
from kg.ontology import MOVE, RESOURCE, SKILL, STYLE, Relation
from kg.records import Entity, Feed, Link, Source, SourceKind

CREDIT = "© The Studio <& friends>, CC BY 4.0"
FORMULA = '=HYPERLINK("x")'


@pytest.fixture
def graph(services, monkeypatch, tmp_path):
    monkeypatch.setattr("kg.export.snapshot.PAGE_SIZE", 3)
    plie = Entity(
        MOVE,
        "Plié",
        "Ballet",
        ["Demi-plié", "Bend"],
        {"description": 'Bend "softly" <now>\n& rise\x0b', "cue": FORMULA, "counts": 4, "loads": [0.5, 0.25]},
    )
    turns = [
        Entity(MOVE, "Natural Turn", style, properties={"counts": "six"}) for style in ("Waltz", "Quickstep")
    ]
    video = Entity(RESOURCE, "प्लिए", properties={"file": str(tmp_path / "me.mp4")}, id="resource:my video#1%")
    records = [
        *(Entity(STYLE, name) for name in ("Ballet", "Waltz", "Quickstep")),
        *(plie, *turns, video),
        Link(plie, Relation.REQUIRES_SKILL, Entity(SKILL, "Turnout")),
        Link(video, Relation.TEACHES, plie, 0.75, {"start_seconds": 12.5}),
        Link(plie, Relation.FOLLOWED_BY, plie, seen={"2027-01-02": 3}),
    ]
    services.ingest(Feed(Source(SourceKind.SYLLABUS, "s.csv", CREDIT, str(tmp_path / "s.csv")), records))
    services.store.write("CREATE (:Move {name: 'Hand-made'})")
    return services.store


def contents(store):
    """All but who said it, and what only a syllabus can allow."""
    entities = store.read("MATCH (e:Entity) RETURN e.id AS id, labels(e) AS labels, properties(e) AS all")
    links = store.read(
        "MATCH (a:Entity)-[r]->(b:Entity) "
        "RETURN [a.id, type(r), b.id] AS id, [] AS labels, properties(r) AS all"
    )
    return {
        (str(row["id"]), *sorted(row["labels"])): {
            name: value for name, value in row["all"].items() if name not in ("sources", "allowed", "file")
        }
        for row in entities + links
    }


@pytest.mark.parametrize("name", ["graph.ttl", "graph.jsonld"])
def test_rdf_reads_back_as_the_same_graph(graph, run, tmp_path, name):
    report = run("export", tmp_path / name, "--json").json
    assert (report["entities"], report["links"]) == (9, 6)
    assert rdflib.Literal(CREDIT) in set(rdflib.Graph().parse(tmp_path / name).objects())
    before = contents(graph)

    assert run("ingest", "rdf", tmp_path / name, "--json").json["created"] == 0
    assert contents(graph) == before

    graph.write("MATCH (node) DETACH DELETE node")
    assert run("ingest", "rdf", tmp_path / name, "--json").json["created"] == 15
    assert contents(graph) == before
    assert CREDIT in run("export", tmp_path / "again.ttl", "--json").json["credits"][f"rdf:{name}"]


def test_graphml_opens_in_networkx(graph, run, tmp_path):
    assert run("export", tmp_path / "graph.graphml").code == 0
    read = networkx.read_graphml(tmp_path / "graph.graphml")
    assert (len(read), read.number_of_edges()) == (9, 6)
    plie = read.nodes["move:ballet/plie"]
    assert (plie["label"], plie["class"], plie["description"]) == (
        "Plié",
        "Move",
        'Bend "softly" <now>\n& rise ',
    )
    assert read.edges["resource:my video#1%", "move:ballet/plie"]["confidence"] == 0.75
    assert read.edges["move:ballet/plie", "move:ballet/plie"]["allowed"] is True
    assert f"syllabus:s.csv: {CREDIT}" in read.graph["credits"]


def test_csv_has_three_tables_and_no_formula(graph, run, tmp_path):
    assert run("export", tmp_path / "graph.csv").code == 0
    entities, links, sources = (
        list(csv.DictReader((tmp_path / f"graph-{table}.csv").read_text("utf-8-sig").splitlines(True)))
        for table in ("entities", "links", "sources")
    )
    plie = next(row for row in entities if row["name"] == "Plié")
    assert (plie["aliases"], plie["cue"]) == ("Demi-plié; Bend", f"'{FORMULA}")
    assert (len(entities), len(links)) == (9, 6)
    assert [row["source"] for row in sources] == ["curator", "syllabus:s.csv"]
    assert sources[1]["credit"] == CREDIT


def test_no_export_holds_a_path_or_the_ledger(graph, run, tmp_path):
    for name in ("g.ttl", "g.jsonld", "g.graphml", "g.csv"):
        assert run("export", tmp_path / "out" / name).code == 0
    texts = [file.read_text() for file in (tmp_path / "out").iterdir()]
    assert len(texts) == 6
    assert sum("me.mp4" in text for text in texts) == 4
    assert not any(tmp_path.name in text or "checksums" in text for text in texts)


@given(*[st.text(st.sampled_from('=+-@a;,\t\r\n" '), max_size=8)] * 2)
def test_no_cell_is_a_formula_with_any_separator(source, credit):
    file = io.BytesIO()
    tables.write_sources(SimpleNamespace(credits={source: credit}), file)
    for separator in ",;\t":
        rows = csv.reader(io.StringIO(file.getvalue().decode("utf-8-sig"), newline=""), delimiter=separator)
        assert not any(cell.startswith(tuple("=+-@")) for row in rows for cell in row)


def test_an_unknown_format_or_an_empty_graph_writes_nothing(database, run, tmp_path):
    assert "--format turtle" in run("export", tmp_path / "graph.xlsx").err
    assert "empty" in run("export", tmp_path / "graph.ttl").err
    assert not list(tmp_path.glob("*graph*"))


@pytest.mark.parametrize("database", ["neo4j"], indirect=True)
def test_a_py2neo_script_reads_the_graph(graph, database):
    import py2neo

    client = py2neo.Graph(database.uri, auth=(database.username, database.password))
    try:
        plie = client.nodes.match("Move", name="Plié").first()
        assert plie["aliases"] == ["Demi-plié", "Bend"]
        assert [link.end_node["name"] for link in client.match((plie,), "REQUIRES_SKILL")] == ["Turnout"]
    finally:
        client.service.connector.close()
