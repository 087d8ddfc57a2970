import subprocess
import sys
from pathlib import Path

import pytest

NEXT = '{ recommendations(move: "Natural Turn", style: "Waltz", first: 30) { name basis why move { styles { name } } } }'


def test_help_imports_nothing_heavy():
    script = "import sys, dancekg.cli; print(*sys.modules)"
    imported = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    assert imported.isdisjoint({"numpy", "torch", "neo4j", "pydantic", "sqlalchemy", "strawberry", "httpx"})


@pytest.mark.parametrize("database", ["embedded"], indirect=True)
def test_the_demo_loads_trains_and_recommends_and_does_nothing_twice(database, run):
    first = run("demo", "--no-serve", "--json").json
    assert (first["ingest"]["rejected"], first["training"]["published"]) == (0, True)
    assert first["training"]["mrr"] > 0.3
    second = run("demo", "--no-serve", "--json").json
    assert second["routine"] == first["routine"] and first["routine"]["bpm"] == pytest.approx(112, abs=1)
    assert Path(first["routine"]["files"][1]).read_text().startswith("HIERARCHY")
    assert (second["ingest"]["created"], second["ingest"]["updated"], second["training"]["up_to_date"]) == (
        0,
        0,
        True,
    )
    assert (
        "Left Foot Closed Change"
        not in run("recommend", "Natural Turn", "--style", "Waltz", "--limit", 3).out
    )
    assert "Right Foot Closed Change" in run("recommend", "Natural Turn", "--style", "Waltz").out


def test_real_data_to_a_trained_model_to_graphql(database, shared_data, run, graphql):
    run("ingest", "syllabus", shared_data / "syllabi" / "ballroom.csv")
    assert run("ingest", "aistpp", shared_data / "aistpp" / "official", "--json").json["rejected"] == 0
    assert run("train", "--json").json["mrr"] > 0.4

    found = graphql(NEXT, role="reader")["recommendations"]
    assert [each["basis"] for each in found[:8]] == ["SYLLABUS"] * 8
    assert {each["name"] for each in found[:2]} == {"Closed Change RF", "Natural Turn"}
    assert all(each["move"]["styles"] == [{"name": "Waltz"}] and each["why"] for each in found)
