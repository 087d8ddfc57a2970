"""The threads behind `asyncio.to_thread`, shared so that one token's slow work holds up only that token."""

import threading
from collections import Counter, defaultdict, deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import ContextVar
from functools import partial
from typing import Any

THREADS = 64
THREADS_PER_TOKEN = 4

working_for = ContextVar[str | None]("working_for", default=None)


class FairThreads(ThreadPoolExecutor):
    def __init__(self) -> None:
        super().__init__(THREADS, "request")
        self._lock = threading.Lock()
        self._busy = Counter[str]()
        self._lines: defaultdict[str, deque[tuple[Future[Any], Callable[[], Any]]]] = defaultdict(deque)

    def submit(self, work: Callable[..., Any], /, *arguments: Any, **named: Any) -> Future[Any]:
        if (token := working_for.get()) is None:
            return super().submit(work, *arguments, **named)
        future = Future[Any]()
        with self._lock:
            self._lines[token].append((future, partial(work, *arguments, **named)))
            if self._busy[token] < THREADS_PER_TOKEN:
                super().submit(self._serve, token)
                self._busy[token] += 1
        return future

    def _serve(self, token: str) -> None:
        while waiting := self._next(token):
            future, work = waiting
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(work())
                except BaseException as error:
                    future.set_exception(error)

    def _next(self, token: str) -> tuple[Future[Any], Callable[[], Any]] | None:
        with self._lock:
            if self._lines[token]:
                return self._lines[token].popleft()
            self._busy[token] -= 1
            if not self._busy[token]:
                del self._busy[token], self._lines[token]
            return None
