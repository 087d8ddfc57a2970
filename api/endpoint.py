"""GraphQL over HTTP and over a WebSocket."""

import asyncio
from collections.abc import Collection
from datetime import timedelta
from typing import Any

import orjson
from cross_web import HTTPException
from starlette.exceptions import HTTPException as StarletteError
from starlette.requests import Request
from starlette.responses import Response
from starlette.websockets import WebSocket
from strawberry.asgi import GraphQL
from strawberry.exceptions import ConnectionRejectionError
from strawberry.http import GraphQLHTTPResponse
from strawberry.subscriptions import GRAPHQL_TRANSPORT_WS_PROTOCOL
from strawberry.types import ExecutionResult

from api.access.admission import Admission
from api.access.gate import address_of
from api.context import Backend, Context
from api.errors import explained
from api.schema import schema
from runtime.errors import BadInputError, DanceKGError

SEND_JSON = 'POST one JSON object, such as {"query": "{ __typename }"}, or a GraphQL multipart request.'
GRAPHQL_RESPONSE = "application/graphql-response+json"
RECHECK_SECONDS = 0.25


class _Json:
    def decode_json(self, data: str | bytes) -> object:
        # Unlike json, orjson refuses deep nesting and broken Unicode with an ordinary error.
        decoded = orjson.loads(data)
        if not isinstance(decoded, dict):
            raise orjson.JSONDecodeError("It is not an object", "", 0)
        return decoded

    def encode_json(self, data: object) -> str:
        return orjson.dumps(data, default=str, option=orjson.OPT_SERIALIZE_NUMPY).decode()


class HttpEndpoint(_Json, GraphQL[Context, None]):
    def __init__(self, backend: Backend) -> None:
        # Strawberry's GraphiQL page would load its scripts from a CDN.
        super().__init__(schema, graphql_ide=None, multipart_uploads_enabled=True, subscription_protocols=[])
        self._backend = backend

    async def get_context(self, request: Request | WebSocket, response: Response | WebSocket) -> Context:
        return Context(self._backend, request.user)

    async def parse_multipart(self, request: Any) -> dict[str, str]:
        try:
            return await super().parse_multipart(request)
        except (StarletteError, AttributeError, IndexError, TypeError, ValueError) as error:
            raise HTTPException(400, "The form, or its map of files, is malformed") from error

    async def process_result(self, request: Any, result: ExecutionResult) -> GraphQLHTTPResponse:
        answer = await super().process_result(request, result)
        never_ran = result.data is None and not any(error.path for error in result.errors or ())
        if never_ran and _accepts_graphql_response(request):
            request.state.status = 400
            del answer["data"]
        return answer

    async def run(self, request: Any, *arguments: Any, **named: Any) -> Any:
        try:
            response = await super().run(request, *arguments, **named)
        except HTTPException as error:
            if error.status_code == 405:
                raise StarletteError(405, headers={"Allow": "GET, POST"}) from error
            cause = "The request holds no query" if error.status_code == 404 else error.reason.rstrip(".")
            raise BadInputError(f"{cause}.", SEND_JSON) from error
        finally:
            await request.close()
        if _accepts_graphql_response(request) and response.media_type == "application/json":
            response.headers["Content-Type"] = f"{GRAPHQL_RESPONSE}; charset=utf-8"
            response.status_code = getattr(request.state, "status", 200)
        return response


def _accepts_graphql_response(request: Request) -> bool:
    """With that media type, a request that could not be run has the status 400, and no `data`."""
    return GRAPHQL_RESPONSE in request.headers.get("accept", "")


class Connection:
    """One WebSocket. A browser cannot give it headers, so its token may come in the first message."""

    def __init__(self, socket: WebSocket, backend: Backend, admission: Admission) -> None:
        self.connection_params: dict[str, object] = {}
        self.socket = socket
        self._backend = backend
        self._admission = admission

    async def for_operation(self) -> Context:
        caller = await self._admission.admit(self._authorization, address_of(self.socket.scope))
        return Context(self._backend, caller)

    async def close_when_revoked(self) -> None:
        try:
            while await self._admission.caller(self._authorization):
                await asyncio.sleep(RECHECK_SECONDS)
        except Exception as error:
            # Left open, it would outlive a revocation.
            await self.socket.close(1013, explained(error, "a socket's token").cause)
        else:
            await self.socket.close(4403, "The token was revoked.")

    @property
    def _authorization(self) -> str:
        given = {name.lower(): value for name, value in self.connection_params.items()}
        return str(given.get("authorization") or self.socket.headers.get("authorization", ""))


class SocketEndpoint(_Json, GraphQL[Connection, None]):
    def __init__(self, backend: Backend, admission: Admission, origins: Collection[str]) -> None:
        super().__init__(
            schema,
            subscription_protocols=[GRAPHQL_TRANSPORT_WS_PROTOCOL],
            connection_init_wait_timeout=timedelta(seconds=10),
            allowed_origins=list(origins),
        )
        self._backend = backend
        self._admission = admission

    async def get_context(self, request: Request | WebSocket, response: Response | WebSocket) -> Connection:
        assert isinstance(request, WebSocket)
        return Connection(request, self._backend, self._admission)

    async def on_ws_connect(self, context: Connection) -> dict[str, object]:
        try:
            await context.for_operation()
        except DanceKGError as error:
            raise ConnectionRejectionError from error
        context.socket.state.watch = asyncio.create_task(context.close_when_revoked())
        return {}

    async def run(self, request: Any, *arguments: Any, **named: Any) -> Any:
        try:
            return await super().run(request, *arguments, **named)
        finally:
            if watch := getattr(request.state, "watch", None):
                watch.cancel()
