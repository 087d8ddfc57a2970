"""One answer while it is built. A large one takes turns, so that other requests are answered meanwhile."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import Any

import graphql

from api.access.limits import MAX_VALUES
from runtime.errors import LimitError

VALUES_PER_TURN = 1000
MAX_TASKS = 200

# The path of the parent, and a key or an index.
Path = tuple["Path", str | int] | None


class Answer:
    """Resolvers get it as their `info`, of which they use only `context`."""

    def __init__(self, context: object, variables: graphql.VariableValues) -> None:
        self.context = context
        self.variables = variables
        self.errors: list[graphql.GraphQLError] = []
        self._values = 0
        self._turn_ends = VALUES_PER_TURN
        self._free_tasks = MAX_TASKS

    def count(self, values: int) -> None:
        self._values += values
        if self._values > MAX_VALUES:
            raise LimitError(
                f"The answer would hold more than {MAX_VALUES:,} values.",
                "Lower `first`, or ask for fewer fields.",
            )

    def fail(self, error: Exception, nodes: Sequence[graphql.FieldNode], path: Path, nullable: bool) -> None:
        """The error makes the nearest nullable place null. An answer that is too large is given up whole."""
        keys: list[str | int] = []
        while path:
            path, key = path
            keys.insert(0, key)
        located = graphql.located_error(error, nodes, keys)
        if not nullable or self._values > MAX_VALUES:
            raise located
        self.errors.append(located)

    async def take_turn(self) -> None:
        while self._values > (ended := self._turn_ends):
            await asyncio.sleep(0)
            if self._turn_ends == ended:
                self._turn_ends = self._values + VALUES_PER_TURN

    async def together(self, works: Sequence[Callable[[], Awaitable[Any]]]) -> list[Any]:
        """Side by side, so that their reads are batched, as far as the answer has tasks to spare."""
        results: list[Any] = []
        while len(results) < len(works):
            some = works[len(results) : len(results) + max(self._free_tasks, 1)]
            results += await self._gather(some) if len(some) > 1 else [await some[0]()]
        return results

    async def _gather(self, works: Sequence[Callable[[], Awaitable[Any]]]) -> list[Any]:
        tasks = [asyncio.ensure_future(work()) for work in works]
        self._free_tasks -= len(tasks)
        try:
            return await asyncio.gather(*tasks)
        finally:
            self._free_tasks += len(tasks)
            for task in tasks:
                task.cancel()
