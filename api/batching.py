"""Answer the questions of many requests with one call."""

import asyncio
import contextvars
from collections.abc import Callable, Hashable, Sequence
from typing import Generic, TypeVar

Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value")


class Batcher(Generic[Key, Value]):
    """Keys that arrive while a batch is in its thread form the next one, so a lone request waits for none."""

    def __init__(self, load: Callable[[list[Key]], Sequence[Value]]) -> None:
        self._load = load
        self._waiting: dict[Key, asyncio.Future[Value]] = {}
        self._worker: asyncio.Task[None] | None = None

    async def load(self, key: Key) -> Value:
        if key not in self._waiting:
            self._waiting[key] = asyncio.get_running_loop().create_future()
        if self._worker is None or self._worker.done():
            # A batch is for many callers, so it does not wait among the first one's threads.
            self._worker = asyncio.create_task(self._work(), context=contextvars.Context())
        # Another request may wait for the same key.
        return await asyncio.shield(self._waiting[key])

    async def _work(self) -> None:
        while self._waiting:
            batch, self._waiting = self._waiting, {}
            try:
                values = await asyncio.to_thread(self._load, list(batch))
            except Exception as error:
                for future in batch.values():
                    future.set_exception(error)
            else:
                for future, value in zip(batch.values(), values, strict=True):
                    future.set_result(value)
