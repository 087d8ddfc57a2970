"""The demo and the server."""

import contextlib
import sys
from typing import TYPE_CHECKING, Annotated

import typer

from dancekg.output import JsonFlag, emit, remark
from dancekg.wiring import choose_local_server, open_services

if TYPE_CHECKING:
    import socket

    from teach.services import Services

app = typer.Typer()

PortOption = Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")]
LOOPBACK = "127.0.0.1"


@app.command()
def demo(
    serve: Annotated[bool, typer.Option(help="Serve the studio and the API afterwards.")] = True,
    port: PortOption = 8000,
    db: Annotated[str | None, typer.Option(help="embedded or neo4j. The workspace remembers it.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Load the starter curriculum, train on it and serve it."""
    from api.server import listen
    from teach.demo import prepare_demo

    server = choose_local_server(db) if db else None
    with (
        listen(LOOPBACK, port) if serve else contextlib.nullcontext() as listener,
        open_services() as services,
    ):
        prepared = prepare_demo(services)
        emit(prepared, as_json, prepared.describe)
        if server and "browser" in (facts := server.status()):
            remark(
                "Neo4j Browser: {browser} (user {username}, password in {password_file})".format_map(facts)
            )
        if listener:
            _serve(services, listener, sign_in=True)


@app.command()
def serve(
    port: PortOption = 8000,
    host: Annotated[str, typer.Option(help="Another address opens the API to other machines.")] = LOOPBACK,
) -> None:
    """Serve the studio at /, GraphQL at /graphql, and health at /healthz."""
    from api.server import listen

    with listen(host, port) as listener, open_services() as services:
        _serve(services, listener, sign_in=False)


@app.command()
def schema() -> None:
    """Print the GraphQL schema."""
    from api.schema import schema

    typer.echo(schema.as_str())


def _serve(services: "Services", listener: "socket.socket", *, sign_in: bool) -> None:
    from api.access.tokens import Tokens
    from api.logs import log_as_json
    from api.options import ServerOptions, parse_origins
    from api.server import make_server, tune_process
    from dancekg.browser import note_url, open_in_browser, sign_in_link
    from dancekg.settings import read_settings
    from dancekg.upkeep import keeping_up
    from runtime.progress import listening

    settings = read_settings()
    log_as_json(settings.dancekg_log_level)
    options = ServerOptions(parse_origins(settings.dancekg_origins), settings.dancekg_requests_per_second)
    server = make_server(services, options)
    tune_process()
    host, port = listener.getsockname()[:2]
    host = LOOPBACK if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    url, tokens = f"http://{host}:{port}", Tokens(services.state)
    note_url(services.workspace, url)
    remark(f"Serving {url}/graphql until Ctrl-C.")
    # What is not a terminal may be a log, which should hold no way in.
    if sign_in or sys.stderr.isatty():
        remark(f"Open the studio: {sign_in_link(tokens, url)}")
    else:
        remark(f"The studio is at {url}/, and `dancekg token link` signs a browser in.")
    if sign_in and sys.stderr.isatty():
        open_in_browser(sign_in_link(tokens, url), services.workspace)
    with listening(lambda task: None), keeping_up(services), contextlib.suppress(KeyboardInterrupt):
        server.run([listener])
