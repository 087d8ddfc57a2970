"""The web application: GraphQL behind the gate, and a health check."""

import asyncio
import json
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial

import orjson
from cross_web import HTTPException
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import Route, WebSocketRoute, request_response
from starlette.websockets import WebSocket
from strawberry.asgi import GraphQL

from api.context import Context
from api.gate import Gate
from api.jobs import Jobs
from api.outputs import remove_old_files, serve_output
from api.schema import schema
from api.tokens import Tokens
from cypher import query
from runtime.errors import DanceKGError
from teach.services import Services

WELCOME = """DanceKG is running.

POST GraphQL to /graphql, with the header "Authorization: Bearer TOKEN".
`dancekg token owner` prints a token, and `dancekg schema` prints the schema.
"""


class Endpoint(GraphQL[Context, None]):
    def __init__(self, services: Services, jobs: Jobs) -> None:
        # Strawberry's GraphiQL page would load its scripts from a CDN.
        super().__init__(schema, graphql_ide=None, multipart_uploads_enabled=True)
        self._services = services
        self._jobs = jobs

    async def get_context(self, request: Request | WebSocket, response: Response | WebSocket) -> Context:
        return Context(self._services, self._jobs, request.user)

    def decode_json(self, data: str | bytes) -> object:
        # Unlike json, orjson refuses deep nesting and broken Unicode with an ordinary error.
        decoded = orjson.loads(data)
        if not isinstance(decoded, dict):
            raise HTTPException(400, 'Send one JSON object, such as {"query": "{ __typename }"}.')
        return decoded

    def encode_json(self, data: object) -> str:
        return json.dumps(data, separators=(",", ":"), default=str)


def create_app(services: Services) -> Starlette:
    jobs = Jobs(services.state)
    tokens = Tokens(services.state)
    graphql = Gate(Endpoint(services, jobs), tokens)
    files = Gate(request_response(partial(serve_output, services.workspace)), tokens)

    def health(request: Request) -> Response:
        try:
            services.store.read(query("schema_version"))
        except DanceKGError:
            return JSONResponse({"status": "the database is down"}, 503)
        return JSONResponse({"status": "ok"})

    @asynccontextmanager
    async def lifespan(app: Starlette) -> AsyncIterator[None]:
        remove_old_files(services.workspace)
        yield
        await asyncio.to_thread(jobs.close)

    routes = [
        Route("/", lambda request: PlainTextResponse(WELCOME)),
        Route("/healthz", health),
        Route("/graphql", graphql),
        Route("/files/{key:uuid}", files),
        WebSocketRoute("/graphql", graphql),
    ]
    return Starlette(routes=routes, lifespan=lifespan)
