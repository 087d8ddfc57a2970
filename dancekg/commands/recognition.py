"""Recordings: bringing them into the graph, and telling their style and move."""

from pathlib import Path
from typing import Annotated

import typer

from dancekg.commands import ingest
from dancekg.commands.ingest import RestoreFlag, run_ingest
from dancekg.output import JsonFlag

app = typer.Typer()


@ingest.app.command()
def aistpp(
    sources: Annotated[list[Path], typer.Argument(help="The publisher's folder, or its motions.zip.")],
    restore: RestoreFlag = False,
    as_json: JsonFlag = False,
) -> None:
    """Ten street styles, their hundred basic moves and the recordings of AIST++."""
    from ingest.aistpp import aistpp_feed

    run_ingest(lambda services: (aistpp_feed(path, services.workspace) for path in sources), as_json, restore)
