"""Texts that will be wanted. A server encodes them into the cache meanwhile, and a command leaves them."""

import logging
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from runtime.text_encoder import encode_texts
from runtime.workspace import Workspace

logger = logging.getLogger("dancekg.runtime")

# A server that is stopping waits for this many.
_TEXTS_A_STEP = 128

# By workspace.
_encoders: dict[Path, "_Encoder"] = {}


def encode_later(texts: Iterable[str], workspace: Workspace) -> None:
    if encoder := _encoders.get(workspace.root):
        encoder.add(texts)


@contextmanager
def encoding_in_background(workspace: Workspace) -> Iterator[None]:
    _encoders[workspace.root] = _Encoder(workspace)
    try:
        yield
    finally:
        _encoders.pop(workspace.root).close()


class _Encoder:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        # By length, so that little of a batch is padding.
        self._due: list[str] = []
        self._is_closed = False
        self._changed = threading.Condition()
        self._thread = threading.Thread(target=self._work, daemon=True)
        self._thread.start()

    def add(self, texts: Iterable[str]) -> None:
        with self._changed:
            self._due = sorted({*self._due, *texts}, key=len)
            self._changed.notify()

    def close(self) -> None:
        with self._changed:
            self._is_closed = True
            self._changed.notify()
        self._thread.join()

    def _next_step(self) -> list[str]:
        with self._changed:
            self._changed.wait_for(lambda: self._due or self._is_closed)
            step, self._due = self._due[:_TEXTS_A_STEP], self._due[_TEXTS_A_STEP:]
            return [] if self._is_closed else step

    def _work(self) -> None:
        while step := self._next_step():
            try:
                encode_texts(step, self._workspace)
            except Exception:
                logger.exception("Descriptions were not encoded. The next question tries again.")
                with self._changed:
                    self._due = []
