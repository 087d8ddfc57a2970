"""Who is calling, and whether they are within their rate."""

import asyncio
import time
from collections.abc import Hashable
from concurrent.futures import ThreadPoolExecutor

from cachetools import LRUCache, TTLCache

from api.access.tokens import Caller, Tokens
from api.errors import RateError, UnauthenticatedError
from api.threads import working_for
from runtime.workspace import Workspace

# A revoked token works for at most this long.
TRUSTED_SECONDS = 0.75
BURST_SECONDS = 5
REMEMBERED = 100_000


class Rate:
    """A token bucket for each key."""

    def __init__(self, per_second: float) -> None:
        self._per_second = per_second
        self._full_at: LRUCache[Hashable, float] = LRUCache(REMEMBERED)

    def spend(self, key: Hashable) -> None:
        now = time.monotonic()
        full_at = max(self._full_at.get(key, now), now) + 1 / self._per_second
        if full_at - now > BURST_SECONDS:
            raise RateError(
                f"More than {self._per_second:g} requests a second.", "Wait a second, and then send fewer."
            )
        self._full_at[key] = full_at


class Admission:
    def __init__(self, workspace: Workspace, tokens: Tokens, requests_per_second: float) -> None:
        self._workspace = workspace
        self._tokens = tokens
        self._trusted: TTLCache[str, Caller] = TTLCache(REMEMBERED, TRUSTED_SECONDS)
        self.rate = Rate(requests_per_second)
        # Its own, so that no request waits behind others' work just to be let in.
        self._threads = ThreadPoolExecutor(2, "admission")

    async def caller(self, authorization: str) -> Caller | None:
        if known := self._trusted.get(authorization):
            return known
        scheme, _, secret = authorization.partition(" ")
        if scheme.lower() != "bearer":
            return None
        loop = asyncio.get_running_loop()
        if caller := await loop.run_in_executor(self._threads, self._tokens.caller, secret.strip()):
            self._trusted[authorization] = caller
        return caller

    async def admit(self, authorization: str, address: str) -> Caller:
        self._workspace.require_whole()
        caller = await self.caller(authorization)
        self.rate.spend(caller.id if caller else address)
        if caller is None and authorization.lower().startswith("bearer "):
            raise UnauthenticatedError(
                "This token does not work. It may be mistyped, or it has been ended or has expired.",
                "Copy it again, or ask whoever runs DanceKG for a new one.",
            )
        if caller is None:
            raise UnauthenticatedError(
                "The request has no token.",
                "Send the header `Authorization: Bearer TOKEN`. `dancekg token owner` prints a token.",
            )
        working_for.set(caller.id)
        return caller
