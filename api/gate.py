"""Check a request's token and size before any of it is parsed."""

import asyncio

from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from api.limits import MAX_REQUEST_MEGABYTES, MAX_UPLOAD_MEGABYTES
from api.tokens import Role, Tokens
from runtime.errors import DanceKGError, LimitError


class UnauthenticatedError(DanceKGError):
    code = "UNAUTHENTICATED"


class Gate:
    def __init__(self, app: ASGIApp, tokens: Tokens) -> None:
        self._app = app
        self._tokens = tokens

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            await self._admit(scope, receive, send)
        except UnauthenticatedError as error:
            await _refusal(error, 401, {"WWW-Authenticate": "Bearer"})(scope, receive, send)
        except LimitError as error:
            await _refusal(error, 413)(scope, receive, send)

    async def _admit(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = Headers(scope=scope)
        scheme, _, secret = headers.get("authorization", "").partition(" ")
        caller = (
            await asyncio.to_thread(self._tokens.caller, secret.strip())
            if scheme.lower() == "bearer"
            else None
        )
        if caller is None:
            raise UnauthenticatedError(
                "The request has no valid token.",
                "Send the header `Authorization: Bearer TOKEN`. `dancekg token owner` prints a token.",
            )
        uploads = headers.get("content-type", "").startswith("multipart/form-data") and caller.role.covers(
            Role.TEACHER
        )
        megabytes = MAX_UPLOAD_MEGABYTES if uploads else MAX_REQUEST_MEGABYTES
        too_large = LimitError(
            f"The request is larger than {megabytes} MB.",
            "Send less at a time. Files go by multipart upload, with a teacher's token.",
        )
        allowance = megabytes * 2**20
        if int(headers.get("content-length", 0)) > allowance:
            raise too_large

        async def counted() -> Message:
            nonlocal allowance
            message = await receive()
            allowance -= len(message.get("body", b""))
            if allowance < 0:
                raise too_large
            return message

        await self._app({**scope, "user": caller}, counted, send)


def _refusal(error: DanceKGError, status: int, headers: dict[str, str] | None = None) -> JSONResponse:
    return JSONResponse(
        {"errors": [{"message": str(error), "extensions": {"code": error.code}}]}, status, headers
    )
