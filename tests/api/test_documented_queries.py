"""The manual's GraphQL examples and the example app, on the starter curriculum."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from api.access.tokens import Tokens
from teach.demo import prepare_demo
from tests.motion.synthetic import dance

ROOT = Path(__file__).parents[2]


@pytest.mark.one_engine
def test_each_example_works(graphql, services):
    prepare_demo(services)
    graphql.secrets["owner"] = Tokens(services.state).owner_secret(services.workspace)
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

    url = str(graphql.http.base_url.join("/graphql"))
    app = [sys.executable, ROOT / "examples" / "tutor.py", "--url", url]
    printed = subprocess.run(
        app, env={"DANCEKG_TOKEN": graphql.secrets["teacher"]}, capture_output=True, text=True
    )
    assert printed.returncode == 0, printed.stderr
    before, after = re.split(r"After practising .*", printed.stdout)
    assert "Learn " in before and before.partition("\n")[2].strip() != after.strip()
