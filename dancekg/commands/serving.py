"""The demo, the server and its tokens."""

import contextlib
from typing import TYPE_CHECKING, Annotated

import typer

from dancekg.output import JsonFlag, emit, remark, table

if TYPE_CHECKING:
    import socket

    from teach.services import Services

app = typer.Typer()
token_app = typer.Typer(help="Tokens for the API.", no_args_is_help=True)

PortOption = Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")]
LOOPBACK = "127.0.0.1"
EXAMPLE = r"""  curl {url} -H "Authorization: Bearer $({program} token owner)" --json \
    '{{"query": "{{ recommendations(move: \"Natural Turn\", style: \"Waltz\") {{ name why }} }}"}}'"""


@app.command()
def demo(
    serve: Annotated[bool, typer.Option(help="Serve the API afterwards.")] = True,
    port: PortOption = 8000,
    db: Annotated[str | None, typer.Option(help="embedded or neo4j. The workspace remembers it.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Load the starter curriculum, train on it and serve it."""
    from api.server import listen
    from dancekg.wiring import choose_local_server, open_services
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
            _serve(services, listener)


@app.command()
def serve(
    port: PortOption = 8000,
    host: Annotated[str, typer.Option(help="Another address opens the API to other machines.")] = LOOPBACK,
) -> None:
    """Serve GraphQL at /graphql, and health at /healthz."""
    from api.server import listen
    from dancekg.wiring import open_services

    with listen(host, port) as listener, open_services() as services:
        _serve(services, listener)


@app.command()
def schema() -> None:
    """Print the GraphQL schema."""
    from api.schema import schema

    typer.echo(schema.as_str())


@token_app.command()
def create(
    name: Annotated[str, typer.Argument(help="Who or what it is for.")],
    role: Annotated[str, typer.Option(help="reader, teacher or curator.")] = "reader",
    as_json: JsonFlag = False,
) -> None:
    """Make a token and print it. It cannot be shown again."""
    from api.tokens import Tokens
    from dancekg.wiring import open_services

    with open_services() as services:
        caller, secret = Tokens(services.state).create(name, role)
    emit(vars(caller) | {"token": secret}, as_json, lambda: secret)


@token_app.command()
def owner(as_json: JsonFlag = False) -> None:
    """Print the workspace owner's token, which has the curator's role."""
    from api.tokens import Tokens
    from dancekg.wiring import open_services

    with open_services() as services:
        secret = Tokens(services.state).owner_secret(services.workspace)
    emit({"token": secret}, as_json, lambda: secret)


@token_app.command("list")
def list_tokens(as_json: JsonFlag = False) -> None:
    """List the tokens' ids, names and roles."""
    from api.tokens import Tokens
    from dancekg.wiring import open_services

    with open_services() as services:
        callers = Tokens(services.state).all()
    emit(callers, as_json, lambda: table(("Id", "Name", "Role"), ((c.id, c.name, c.role) for c in callers)))


@token_app.command()
def revoke(token_id: Annotated[str, typer.Argument(metavar="ID")], as_json: JsonFlag = False) -> None:
    """End a token, at once."""
    from api.tokens import Tokens
    from dancekg.wiring import open_services

    with open_services() as services:
        Tokens(services.state).revoke(token_id)
    emit({"revoked": token_id}, as_json, lambda: f"Token {token_id} is revoked.")


def _serve(services: "Services", listener: "socket.socket") -> None:
    import sys

    from api.server import make_server
    from dancekg.upkeep import keeping_up

    server = make_server(services)
    host, port = listener.getsockname()[:2]
    url = f"http://{f'[{host}]' if ':' in host else host}:{port}/graphql"
    remark(f"Serving {url} until Ctrl-C. Try:\n{EXAMPLE.format(url=url, program=sys.argv[0])}")
    with keeping_up(services), contextlib.suppress(KeyboardInterrupt):
        server.run([listener])
