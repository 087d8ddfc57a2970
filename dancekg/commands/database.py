"""`dancekg db`: the workspace's own database server."""

from typing import TYPE_CHECKING, Annotated

import typer

from dancekg.output import JsonFlag, emit, remark
from dancekg.wiring import choose_local_server, local_server, open_workspace, outside_database

if TYPE_CHECKING:
    from kg.local.server import LocalServer

app = typer.Typer(help="Start, stop or inspect the workspace's database.", no_args_is_help=True)

EngineArgument = Annotated[str | None, typer.Argument(help="embedded or neo4j. The workspace remembers it.")]


@app.command()
def start(engine: EngineArgument = None, as_json: JsonFlag = False) -> None:
    """Start the database, and keep it running until `db stop`."""
    server = choose_local_server(engine)
    server.pin()
    _show(server, as_json)


@app.command()
def stop(as_json: JsonFlag = False) -> None:
    """Stop the workspace's database."""
    server = local_server(open_workspace())
    server.stop()
    _show(server, as_json)


@app.command()
def status(as_json: JsonFlag = False) -> None:
    """Say which database is in use, whether it runs, and how to reach it."""
    from kg.store import Store

    if address := outside_database():
        with Store.connect(address):
            facts = {"database": "neo4j", "running": True, "uri": address.uri, "username": address.username}
        emit(facts, as_json, lambda: f"Neo4j answers at {address.uri}, as NEO4J_URI says.")
    else:
        _show(local_server(open_workspace()), as_json)


def _show(server: "LocalServer", as_json: bool) -> None:
    if outside_database():
        remark("NEO4J_URI is set, so other commands use that database. Unset it to use this one.")
    facts = server.status()
    emit(
        facts,
        as_json,
        lambda: "\n".join(f"{name.replace('_', ' ')}: {value}" for name, value in facts.items()),
    )
