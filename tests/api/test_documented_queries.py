import re
from pathlib import Path

from tests.graphs import sheet

MANUAL = Path(__file__).parents[2] / "docs" / "api.md"


def test_each_query_in_the_manual_finds_something(graphql, run, tmp_path):
    run("ingest", "syllabus", sheet(tmp_path))
    queries = re.findall(r"```graphql\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL)
    assert len(queries) >= 3
    for query in queries:
        assert all(graphql(query, role="reader").values()), query
