"""Tokens for the API."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

from dancekg.output import JsonFlag, emit, table
from dancekg.wiring import open_services, open_workspace
from runtime.errors import BadInputError

if TYPE_CHECKING:
    from api.access.tokens import Tokens

app = typer.Typer(help="Tokens for the API.", no_args_is_help=True)


@app.command()
def create(
    name: Annotated[str, typer.Argument(help="Who or what it is for.")],
    role: Annotated[str, typer.Option(help="reader, teacher or curator.")] = "reader",
    account: Annotated[
        str | None, typer.Option(help="Join this account, and share its learners, plans and jobs.")
    ] = None,
    days: Annotated[float | None, typer.Option(help="It expires after this many days.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Make a token and print it. It cannot be shown again."""
    with _tokens() as tokens:
        caller, secret = tokens.create(name, role.lower(), account=account, days=days)
    emit(vars(caller) | {"token": secret}, as_json, lambda: secret)


@app.command()
def owner(as_json: JsonFlag = False) -> None:
    """Print the workspace owner's token, which has the curator's role."""
    with _tokens() as tokens:
        secret = tokens.owner_secret(open_workspace())
    emit({"token": secret}, as_json, lambda: secret)


@app.command()
def link(
    url: Annotated[str | None, typer.Option(help="Where the server is, if not where it last ran.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Print a link that signs one browser in as the owner, within half an hour."""
    from dancekg.browser import last_url, sign_in_link

    with _tokens() as tokens:
        address = sign_in_link(tokens, url or last_url(open_workspace()))
    emit({"link": address}, as_json, lambda: address)


@app.command("list")
def list_tokens(as_json: JsonFlag = False) -> None:
    """List the tokens, without their secrets."""
    with _tokens() as tokens:
        callers = tokens.all()
    rows = (
        (
            each.id,
            each.name,
            each.learner or each.role,
            each.account,
            each.standing,
            each.expires_at and each.expires_at.date(),
        )
        for each in callers
    )
    emit(callers, as_json, lambda: table(("Id", "Name", "Role", "Account", "State", "Expires"), rows))


@app.command()
def revoke(token_id: Annotated[str, typer.Argument(metavar="ID")], as_json: JsonFlag = False) -> None:
    """End a token, within a second. Its account keeps its records."""
    with _tokens() as tokens:
        tokens.revoke(token_id)
    emit({"revoked": token_id}, as_json, lambda: f"Token {token_id} is revoked.")


@app.command()
def enable(
    token_id: Annotated[str | None, typer.Argument(metavar="[ID]")] = None,
    every: Annotated[bool, typer.Option("--all", help="Every token that is off.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Turn on a token that a restore left off."""
    if every == (token_id is not None):
        raise BadInputError("It takes a token's id, or --all.", "`dancekg token list` shows which are off.")
    with _tokens() as tokens:
        count = tokens.enable(token_id)
    emit({"enabled": count}, as_json, lambda: f"Tokens turned on: {count}.")


@contextmanager
def _tokens() -> Iterator["Tokens"]:
    from api.access.tokens import Tokens

    with open_services() as services:
        yield Tokens(services.state)
