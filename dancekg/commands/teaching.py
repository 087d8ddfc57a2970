"""What a teacher asks."""

from typing import Annotated

import typer

from dancekg.commands.options import LimitOption, MoveArgument, StyleOption
from dancekg.output import JsonFlag, emit, table
from dancekg.wiring import open_services

app = typer.Typer()


@app.command()
def recommend(
    move: MoveArgument,
    style: StyleOption = None,
    level: Annotated[str | None, typer.Option(help="Nothing above this level, such as Bronze.")] = None,
    limit: LimitOption = 10,
    as_json: JsonFlag = False,
) -> None:
    """Say what to dance after a move, and why."""
    from teach.answers.recommend import recommend

    with open_services() as services:
        found = recommend(services, move, style=style, level=level, limit=limit)
    rows = [(each.name, each.level, f"{each.score:.2f}", each.why) for each in found]
    nothing = "Nothing is known to follow it. Add transitions to a syllabus, then run `dancekg train`."
    emit(found, as_json, lambda: table(("Move", "Level", "Score", "Why"), rows) if rows else nothing)
