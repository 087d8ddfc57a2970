"""`dancekg backup` and `dancekg restore`."""

from pathlib import Path
from typing import Annotated

import typer

from dancekg.output import JsonFlag, emit
from dancekg.wiring import open_services

app = typer.Typer()


@app.command()
def backup(
    file: Annotated[Path, typer.Argument(help="The file to write, such as dancekg.zip.")],
    replace: Annotated[bool, typer.Option("--replace", help="Overwrite the file if it exists.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Save the graph, learners, tokens, files and models in one file. The server may keep running."""
    from teach.backup.saving import back_up

    with open_services() as services:
        contents = back_up(services, file, replace=replace)
    emit(contents, as_json, lambda: f"Saved {contents.describe()}")


@app.command()
def restore(
    file: Annotated[Path, typer.Argument(help="A file that `dancekg backup` wrote.")],
    replace: Annotated[
        bool, typer.Option("--replace", help="Replace what the workspace holds, after saving it.")
    ] = False,
    keep_tokens: Annotated[
        bool, typer.Option("--keep-tokens", help="Leave its tokens on. Use it if none was revoked since.")
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Bring a backup into this workspace, whichever databases it came from."""
    from teach.backup import restoring

    with open_services(to_restore=True) as services:
        contents = restoring.restore(services, file, replace=replace, keep_tokens=keep_tokens)
    emit(contents, as_json, lambda: f"Restored {contents.describe()}")
