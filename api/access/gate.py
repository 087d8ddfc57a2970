"""Check a request's token, rate and size before any of it is parsed."""

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from api.access.admission import Admission
from api.access.limits import MAX_REQUEST_MEGABYTES, MAX_UPLOAD_MEGABYTES
from runtime.errors import LimitError


class Gate:
    def __init__(self, app: ASGIApp, admission: Admission) -> None:
        self._app = app
        self._admission = admission

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = Headers(scope=scope)
        caller = await self._admission.admit(headers.get("authorization", ""), address_of(scope))
        uploads = caller.has_records and headers.get("content-type", "").startswith("multipart/form-data")
        megabytes = MAX_UPLOAD_MEGABYTES if uploads else MAX_REQUEST_MEGABYTES
        await self._app({**scope, "user": caller}, at_most(megabytes, headers, receive), send)


def address_of(scope: Scope) -> str:
    return str(scope["client"][0]) if scope.get("client") else ""


def at_most(megabytes: int, headers: Headers, receive: Receive) -> Receive:
    received = 0

    def check(size: int) -> None:
        if size > megabytes * 2**20:
            raise LimitError(
                f"The request is larger than {megabytes} MB.",
                "Send less at a time. Files go by multipart upload, with a teacher's token.",
            )

    async def counted() -> Message:
        nonlocal received
        message = await receive()
        received += len(message.get("body", b""))
        check(received)
        return message

    check(int(headers.get("content-length", 0)))
    return counted
