"""`dancekg ask`."""

from typing import Annotated

import typer

from dancekg.output import JsonFlag, emit
from dancekg.wiring import open_services

app = typer.Typer()


@app.command()
def ask(
    question: Annotated[
        list[str], typer.Argument(help="Such as: what comes after the natural turn in waltz")
    ],
    as_json: JsonFlag = False,
) -> None:
    """Ask in plain words. The answer is the graph's own facts and passages, each with its source."""
    from teach.answers.ask import answering

    with open_services() as services:
        answer, catalogue = answering.ask(services, " ".join(question)), services.catalogue()
    entities = [
        {"id": it.id, "name": it.name, "class": it.entity_class, "styles": catalogue.styles_of(it)}
        for it in answer.entries
    ]
    facts = [{"text": fact.text, "sources": fact.sources} for fact in answer.facts]
    told = {entry for fact in answer.facts for entry in fact.entries}
    others = "; ".join(
        catalogue.label(it) for it in answer.entries[1:4] if it not in told and it.name not in answer.text
    )
    emit(
        {"answer": answer.text, "entities": entities, "facts": facts},
        as_json,
        lambda: f"{answer.text}\nSee also: {others}." if others else answer.text,
    )
