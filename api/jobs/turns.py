"""Whose job runs next. Accounts take turns, so that one's videos do not hold up another's comparison."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import count

from teach.viewer import Viewer

# One more than this may run, if its account has no other job running.
USUALLY_RUNNING = 2
# These take much memory and replace the one model, so one runs at a time in the whole server.
_SERVER_WIDE = ("train", "suggest links")


@dataclass(eq=False)
class _Turn:
    viewer: Viewer
    kind: str
    run: Callable[[], None]
    future: Future[None] = field(default_factory=Future)


class JobTurns:
    def __init__(self) -> None:
        self._threads = ThreadPoolExecutor(USUALLY_RUNNING + 1, "job")
        self._changed = threading.Condition()
        self._waiting: list[_Turn] = []
        self._running: list[_Turn] = []
        # When each account, and each viewer within one, last had a job started.
        self._served: dict[str | Viewer, int] = {}
        self._clock = count(1)

    def submit(self, viewer: Viewer, kind: str, run: Callable[[], None]) -> Future[None]:
        turn = _Turn(viewer, kind, run)
        with self._changed:
            self._waiting.append(turn)
            self._start_next()
        return turn.future

    def wait_until_idle(self, seconds: float) -> None:
        with self._changed:
            self._changed.wait_for(lambda: not self._running, seconds)

    def _start_next(self) -> None:
        while turn := min(filter(self._may_start, self._waiting), key=self._place_in_line, default=None):
            self._waiting.remove(turn)
            if turn.future.set_running_or_notify_cancel():
                self._running.append(turn)
                self._served[turn.viewer.account] = self._served[turn.viewer] = next(self._clock)
                self._threads.submit(self._run, turn)
        if not self._running:
            self._served.clear()

    def _may_start(self, turn: _Turn) -> bool:
        own = self._running_for(turn.viewer.account)
        rivals = self._running if turn.kind in _SERVER_WIDE else own
        return len(self._running) < USUALLY_RUNNING + (not own) and all(
            each.kind != turn.kind for each in rivals
        )

    def _place_in_line(self, turn: _Turn) -> tuple[int, int, int]:
        account = turn.viewer.account
        return len(self._running_for(account)), self._served.get(account, 0), self._served.get(turn.viewer, 0)

    def _running_for(self, account: str) -> list[_Turn]:
        return [each for each in self._running if each.viewer.account == account]

    def _run(self, turn: _Turn) -> None:
        try:
            turn.run()
        finally:
            turn.future.set_result(None)
            with self._changed:
                self._running.remove(turn)
                self._start_next()
                self._changed.notify_all()
