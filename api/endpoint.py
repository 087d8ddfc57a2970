"""GraphQL over HTTP and over a WebSocket."""

import asyncio
from collections.abc import Collection
from datetime import timedelta
from typing import Any

import orjson
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import Receive, Scope, Send
from starlette.websockets import WebSocket
from strawberry.asgi import GraphQL
from strawberry.exceptions import ConnectionRejectionError
from strawberry.file_uploads.utils import replace_placeholders_with_files
from strawberry.subscriptions import GRAPHQL_TRANSPORT_WS_PROTOCOL
from strawberry.types.execution import PreExecutionError

from api.access.admission import Admission
from api.access.gate import address_of
from api.context import Backend, Context
from api.errors import SEND_JSON, explained
from api.schema import schema
from runtime.errors import BadInputError, DanceKGError

GRAPHQL_RESPONSE = "application/graphql-response+json"
RECHECK_SECONDS = 0.25


def _decoded(data: Any) -> dict[str, Any]:
    # Unlike json, orjson refuses deep nesting and broken Unicode with an ordinary error.
    decoded = orjson.loads(data)
    if not isinstance(decoded, dict):
        raise orjson.JSONDecodeError("It is not an object", "", 0)
    return decoded


def _encoded(data: object) -> bytes:
    return orjson.dumps(data, default=str, option=orjson.OPT_SERIALIZE_NUMPY)


class HttpEndpoint:
    """Strawberry's own view takes as long as all the rest of a small read."""

    def __init__(self, backend: Backend) -> None:
        self._backend = backend

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope, receive)
        try:
            asked = await _asked(request)
            result = await schema.execute(
                asked.get("query"),
                asked.get("variables"),
                Context(self._backend, request.user),
                asked.get("operationName"),
                may_mutate=request.method == "POST",
            )
        finally:
            await request.close()
        answer: dict[str, object] = {"data": result.data}
        if result.errors:
            answer["errors"] = [error.formatted for error in result.errors]
        status, media_type = 200, "application/json"
        if GRAPHQL_RESPONSE in request.headers.get("accept", ""):
            media_type = f"{GRAPHQL_RESPONSE}; charset=utf-8"
            if isinstance(result, PreExecutionError):
                status = 400
                del answer["data"]
        await Response(_encoded(answer), status, media_type=media_type)(scope, receive, send)


async def _asked(request: Request) -> dict[str, Any]:
    if request.method not in ("GET", "POST"):
        raise HTTPException(405, headers={"Allow": "GET, POST"})
    media_type = request.headers.get("content-type", "").partition(";")[0].strip().lower()
    try:
        if request.method == "GET":
            asked = {
                name: _decoded(value) if name in ("variables", "extensions") else value
                for name, value in request.query_params.items()
                if value not in ("", "null")
            }
        elif media_type == "multipart/form-data":
            asked = await _with_files(request)
        elif "application/json" in media_type:
            asked = _decoded(await request.body())
        else:
            raise BadInputError("The request's Content-Type is not application/json.", SEND_JSON)
    except orjson.JSONDecodeError as error:
        raise BadInputError("The request is not a JSON object.", SEND_JSON) from error
    if not isinstance(asked.get("extensions"), dict | None):
        raise BadInputError("`extensions` must be an object.", SEND_JSON)
    return asked


async def _with_files(request: Request) -> dict[str, Any]:
    try:
        form = await request.form()
        operations, places = (_decoded(form.get(name, "{}")) for name in ("operations", "map"))
        return replace_placeholders_with_files(operations, places, form)
    except (HTTPException, AttributeError, LookupError, TypeError, ValueError, RecursionError) as error:
        raise BadInputError(
            "The form is malformed, or lacks a file that its map names.", SEND_JSON
        ) from error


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


class SocketEndpoint(GraphQL[Connection, None]):
    def __init__(self, backend: Backend, admission: Admission, origins: Collection[str]) -> None:
        super().__init__(
            schema,
            subscription_protocols=[GRAPHQL_TRANSPORT_WS_PROTOCOL],
            connection_init_wait_timeout=timedelta(seconds=10),
            allowed_origins=list(origins),
        )
        self._backend = backend
        self._admission = admission

    def decode_json(self, data: str | bytes) -> object:
        return _decoded(data)

    def encode_json(self, data: object) -> str:
        return _encoded(data).decode()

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
