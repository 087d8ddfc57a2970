"""Looking into the graph."""

import json
from typing import Annotated

import typer

from dancekg.commands.options import LimitOption, StyleOption
from dancekg.output import JsonFlag, emit, remark, table
from dancekg.wiring import open_services

app = typer.Typer()


@app.command()
def search(text: str, style: StyleOption = None, limit: LimitOption = 10, as_json: JsonFlag = False) -> None:
    """Find entities by name, whatever the case, accents or small typos."""
    with open_services() as services:
        catalogue = services.catalogue()
    hits = catalogue.search(text, limit, style=style)
    found = [
        {
            "id": hit.id,
            "name": hit.name,
            "class": hit.entity_class,
            "styles": catalogue.styles_of(hit),
            "score": score,
        }
        for hit, score in hits
    ]
    rows = [(catalogue.label(hit), hit.kind or hit.entity_class.lower(), hit.id) for hit, _ in hits]
    emit(
        found, as_json, lambda: table(("Name", "What", "Id"), rows) if rows else f"Nothing is like {text!r}."
    )


@app.command()
def cypher(
    query: str,
    write: Annotated[bool, typer.Option("--write", help="Let the query change the graph.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Run a Cypher query."""
    from teach.library.curation import run_cypher

    with open_services() as services:
        rows, changes = run_cypher(services, query, may_write=write)
    if write:
        said = ", ".join(f"{name.replace('_', ' ')}: {count}" for name, count in changes.items())
        remark(said.capitalize() or "No entity or link changed.")
    cells = ([_cell(value) for value in row.values()] for row in rows)
    emit(rows, as_json, lambda: table(list(rows[0]), cells) if rows else "No rows.")


def _cell(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)
