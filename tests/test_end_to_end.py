import re
import subprocess
import sys
from pathlib import Path

import pytest

from api.access.tokens import Tokens
from tests.conftest import share_cache
from tests.motion.synthetic import dance

ROOT = Path(__file__).parents[1]
NEXT = '{ recommendations(move: "Natural Turn", style: "Waltz", first: 30) { name basis why move { styles { name } } } }'


def test_help_imports_nothing_heavy():
    script = "import sys, dancekg.cli; print(*sys.modules)"
    imported = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    assert imported.isdisjoint({"numpy", "torch", "neo4j", "pydantic", "sqlalchemy", "strawberry", "httpx"})


@pytest.mark.one_engine
def test_the_demo_is_made_once_and_the_manuals_examples_work_on_it(services, run, graphql, shared_cache):
    """They share one demo, because it takes longer to make than any other test's data."""
    share_cache(services.workspace.root, shared_cache)
    check_the_demo(run)
    graphql.secrets["owner"] = Tokens(services.state).owner_secret(services.workspace)
    check_the_manuals_queries(graphql)
    check_the_example_app(graphql)


def check_the_demo(run):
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


def check_the_manuals_queries(graphql):
    pages = [page.read_text(encoding="utf-8") for page in sorted(ROOT.glob("docs/**/*.md"))]
    examples = [text for page in pages for text in re.findall(r"```graphql\n(.*?)```", page, re.DOTALL)]
    assert len(examples) >= 10
    frames = dance().joints[:30].tolist()
    answers = {text: graphql.ask(text, role="owner", frames=frames) for text in examples}
    assert {
        text: answer
        for text, answer in answers.items()
        if "errors" in answer or not all(answer["data"].values())
    } == {}


def check_the_example_app(graphql):
    url = str(graphql.http.base_url.join("/graphql"))
    app = [sys.executable, ROOT / "examples" / "tutor.py", "--url", url]
    printed = subprocess.run(
        app, env={"DANCEKG_TOKEN": graphql.secrets["teacher"]}, capture_output=True, text=True
    )
    assert printed.returncode == 0, printed.stderr
    before, after = re.split(r"After practising .*", printed.stdout)
    assert "Learn " in before and before.partition("\n")[2].strip() != after.strip()


def test_real_data_to_a_trained_model_to_graphql(database, shared_data, run, graphql):
    run("ingest", "syllabus", shared_data / "syllabi" / "ballroom.csv")
    assert run("ingest", "aistpp", shared_data / "aistpp" / "official", "--json").json["rejected"] == 0
    assert run("train", "--epochs", 4, "--json").json["mrr"] > 0.4

    found = graphql(NEXT, role="reader")["recommendations"]
    assert [each["basis"] for each in found[:8]] == ["SYLLABUS"] * 8
    assert {each["name"] for each in found[:2]} == {"Closed Change RF", "Natural Turn"}
    assert all(each["move"]["styles"] == [{"name": "Waltz"}] and each["why"] for each in found)
