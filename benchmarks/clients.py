"""The tests' GraphQL client, on a server of its own in the current workspace."""

from collections.abc import Iterator
from contextlib import contextmanager

import httpx

from api.access.tokens import Tokens
from benchmarks.traffic import Server, serving
from benchmarks.workbench import DANCEKG
from dancekg.wiring import open_services
from tests.conftest import GraphQLClient


@contextmanager
def served_client() -> Iterator[tuple[GraphQLClient, Tokens, Server]]:
    with (
        open_services() as services,
        serving([DANCEKG, "serve", "--port", 0]) as server,
        httpx.Client(base_url=server.url.removesuffix("/graphql"), timeout=600, trust_env=False) as http,
    ):
        tokens = Tokens(services.state)
        yield GraphQLClient(http, tokens), tokens, server
