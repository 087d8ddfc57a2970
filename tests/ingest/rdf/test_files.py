import gzip
import json

import pytest
import rdflib

from ingest.rdf.feed import rdf_feed
from kg.merge.claims import is_link
from kg.merge.statement import Statement
from kg.read.catalogue import Catalogue
from runtime.errors import BadInputError, LimitError
from tests.ingest.dbpedia.sample import sparql_server

ONTOLOGY = """
@prefix : <http://example.org/school#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
:Ballroom rdfs:subClassOf :DanceStyle .
:SlowWaltz rdfs:subClassOf :Ballroom ; rdfs:label "Valse lente"@fr, "Waltz"@en-GB .
:BalletStep rdfs:subClassOf :DanceMove .
:s1 a :BalletStep ; rdfs:label "Plié" ; skos:altLabel "Bend" ; :requiresSkill :Turnout, :Ballroom .
:Whisk a :DanceMove ; :hasStyle :SlowWaltz ; :hasPrerequisite :BoxStep .
:BoxStep a :DanceMove .
:Turnout a :Skill .
:pupil7 a :Dancer ; rdfs:label "A pupil" .
"""
CLAIMS = {
    *("style:ballroom", "style:waltz", "style:ballet", "skill:turnout"),
    *("move:ballet/plie", "move:waltz/whisk", "move:box-step"),
    "style:waltz\tBELONGS_TO_STYLE\tstyle:ballroom",
    "move:ballet/plie\tBELONGS_TO_STYLE\tstyle:ballet",
    "move:waltz/whisk\tBELONGS_TO_STYLE\tstyle:waltz",
    "move:ballet/plie\tREQUIRES_SKILL\tskill:turnout",
    "move:box-step\tPREREQUISITE_OF\tmove:waltz/whisk",
}
XML = '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:e="http://example.org/dance#">'


def written_as(rdf_format):
    return rdflib.Graph().parse(data=ONTOLOGY).serialize(format=rdf_format)


@pytest.fixture
def read(workspace, tmp_path):
    def read(name, content=None):
        if content is not None:
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        feed = rdf_feed([tmp_path / name], workspace, lambda: Catalogue(()), list)
        return Statement.of(feed.source, feed.records)

    return read


FORMS = {
    "plain.ttl": ONTOLOGY,
    "WINDOWS.TTL": "\ufeff" + ONTOLOGY.replace("\n", "\r\n"),
    "turtle.owl": ONTOLOGY,
    "lines.nt": written_as("nt"),
    "data.jsonld": written_as("json-ld"),
    "xml.owl": written_as("xml"),
    "packed.rdf.gz": gzip.compress(written_as("xml").encode()),
    "latin.rdf": written_as("xml").replace("utf-8", "ISO-8859-1").encode("latin-1"),
    "wide.rdf": written_as("xml").replace("utf-8", "UTF-16").encode("utf-16"),
}


@pytest.mark.parametrize("name", FORMS)
def test_an_ontology_reads_alike_in_every_form(read, name):
    statement = read(name, FORMS[name])
    assert set(statement.claims) == CLAIMS
    assert statement.claims["style:waltz"]["aliases"] == ["Valse lente"]
    assert statement.claims["move:ballet/plie"]["name"] == "Plié"
    assert "1 links" in statement.notices[0]


def test_an_ontology_may_use_dbpedias_names(read):
    plie = "<http://dbpedia.org/resource/Pli%C3%A9_(ballet)>"
    text = ONTOLOGY.replace(":s1", plie).replace('"Plié"', '"Plié (ballet)"')
    assert set(read("reuse.ttl", text).claims) == CLAIMS


def test_blank_nodes_and_our_own_terms_are_read_beside_an_ontology(read):
    more = '[a :DanceStyle; rdfs:label "Jig"] . [a :DanceStyle] . :Hop a <urn:dancekg:term:Move> .'
    assert set(read("mixed.ttl", ONTOLOGY + more).claims) == CLAIMS | {"style:jig", "move:hop"}


def test_steps_and_genres_of_another_trade_are_not_dance(read):
    with pytest.raises(BadInputError, match="no dance styles"):
        read("recipes.ttl", "@prefix : <http://example.org/food#> . :Whisk a :Step . :Soup a :Genre .")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("cut.ttl", ONTOLOGY[:-30], "not valid RDF.*line 12"),
        ("cut.rdf", written_as("xml").replace("</rdf:RDF>", ""), "cut short"),
        ("cut.jsonld", written_as("json-ld")[:-3], "cut short"),
        ("cut.nt.gz", gzip.compress(written_as("nt").encode())[:-40], "damaged or cut short"),
        ("empty.ttl", "", "no RDF triples"),
        ("plain.json", '{"name": "Waltz"}', "Plain JSON is not RDF"),
        ("picture.ttl", b"\x89PNG\r\n\x1a\n", "not valid RDF"),
    ],
    ids=lambda value: value[:12] if isinstance(value, str) else "",
)
def test_a_bad_file_names_its_cause(read, workspace, name, content, message):
    with pytest.raises(BadInputError, match=message):
        read(name, content)
    assert not list(workspace.root.rglob("*.sqlite"))


def test_no_file_makes_us_fetch_or_read_anything(read, tmp_path):
    secret = tmp_path / "secret.txt"
    secret.write_text("Hidden")
    with sparql_server([]) as server:
        connections = []
        server.verify_request = lambda request, address: connections.append(address)
        for address in (server.url, secret.as_uri()):
            for context in (address, {"@import": address}):
                with pytest.raises(BadInputError, match="fetches none"):
                    read("remote.jsonld", json.dumps({"@context": context, "@id": "http://example.org/a"}))
            statement = read(
                "entity.rdf",
                f'<!DOCTYPE r SYSTEM "{address}" [<!ENTITY x SYSTEM "{address}">]>{XML}'
                '<e:DanceStyle rdf:about="#a"><label xmlns="http://www.w3.org/2000/01/rdf-schema#">Jig&x;</label>'
                f'<imports xmlns="http://www.w3.org/2002/07/owl#" rdf:resource="{address}"/>'
                "</e:DanceStyle></rdf:RDF>",
            )
            assert list(statement.claims) == ["style:jig"]
    assert connections == []


LAUGHS = "".join(f'<!ENTITY a{level + 1} "{f"&a{level};" * 10}">' for level in range(10))
BOMBS = {
    "laughs.rdf": f'<!DOCTYPE r [<!ENTITY a0 "ha">{LAUGHS}]>{XML}<e:A><e:p>&a10;</e:p></e:A></rdf:RDF>',
    "nested.jsonld": '{"http://example.org/p":' * 30_000 + "1" + "}" * 30_000,
    "nested.nt": "<a:a> <a:p> " + "<<( <a:a> <a:p> " * 100_000 + '"1"' + " )>>" * 100_000 + ".",
    "one-value.nt.gz": gzip.compress(b'<a:a> <a:p> "' + b"x" * 20_000_000 + b'" .', 1),
    "prefix.ttl": f"@prefix p: <http://example.org/{'x' * 1_000_000}> . " + "p:a p:b p:c . " * 5000,
}


@pytest.mark.parametrize("name", BOMBS)
def test_a_bomb_is_refused(read, name, monkeypatch):
    monkeypatch.setattr("ingest.rdf.dump.MAX_PARSER_MEGABYTES", 200)
    with pytest.raises(
        (LimitError, BadInputError), match=f"{name} (is nested|needs more|has a single|has XML entities)"
    ):
        read(name, BOMBS[name])


def test_an_unchanged_file_is_not_parsed_again_and_a_changed_one_is(database, run, tmp_path, monkeypatch):
    file = tmp_path / "school.ttl"
    file.write_text(ONTOLOGY)
    assert run("ingest", "rdf", file, "--json").json["created"] == len(CLAIMS)
    with monkeypatch.context() as patch:
        # Any triple that is read is now one too many.
        patch.setattr("ingest.rdf.dump.MAX_MEGABYTES_USED", 0)
        assert run("ingest", "rdf", file, "--json").json["unchanged"] == len(CLAIMS)
    file.write_text(ONTOLOGY.replace(":BoxStep a :DanceMove .", ""))
    assert run("ingest", "rdf", file, "--json").json["removed"] == 2


def test_the_real_curriculum_and_ontology(read, shared_data):
    def names(statement, prefix):
        return {
            c["name"] for key, c in statement.claims.items() if key.startswith(prefix) and not is_link(key)
        }

    curriculum = read(shared_data / "rdf" / "bbc-curriculum-dance.ttl")
    assert names(curriculum, "skill") == {"Movement skills", "Performance skills", "Technical skills"}
    assert len(names(curriculum, "style")) == 5
    assert "creativecommons.org/licenses/by/4.0" in curriculum.source.credit
    irish = read(shared_data / "rdf" / "irish-dance.rdf")
    assert {"Reel", "Heavy Jig", "Set Dancing"} < names(irish, "style")
    assert names(irish, "") - names(irish, "style") == {
        "Accuracy",
        "Carriage",
        "Extension",
        "Rhythm",
        "Timing",
    }


@pytest.mark.parametrize(
    "name", ["dbpedia-2015-10-sample.nt", "dbpedia-responses/dbpedia_describe.nt", "music-genres.json"]
)
def test_real_data_on_other_things_gives_a_message(read, shared_data, name):
    with pytest.raises(BadInputError, match="holds no"):
        read(shared_data / "rdf" / name)


def test_a_restriction_links_two_classes(read):
    restrictions = """@prefix owl: <http://www.w3.org/2002/07/owl#> .
    :Heel rdfs:subClassOf :DanceMove, [ owl:onProperty :followedBy ; owl:someValuesFrom :Whisk ],
        [ owl:onProperty :hasStyle ; owl:hasValue :SlowWaltz ] ."""
    assert read("school.ttl", ONTOLOGY + restrictions).claims.keys() - CLAIMS == {
        "move:waltz/heel",
        "move:waltz/heel\tBELONGS_TO_STYLE\tstyle:waltz",
        "move:waltz/heel\tFOLLOWED_BY\tmove:waltz/whisk",
    }


def test_owl_xml_is_named_as_the_cause(read):
    owl = '<?xml version="1.0"?><Ontology xmlns="http://www.w3.org/2002/07/owl#"><Declaration><Class IRI="#Dance"/></Declaration></Ontology>'
    with pytest.raises(BadInputError, match="OWL/XML"):
        read("school.owl", owl)
