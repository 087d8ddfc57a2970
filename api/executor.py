"""Build an answer quickly, and a large one in turns, so that other requests are answered meanwhile."""

import asyncio
from collections import deque
from collections.abc import Callable
from functools import cache, partial
from typing import Any

import graphql
from strawberry.schema.schema import StrawberryGraphQLCoreExecutionContext

from api.access.limits import MAX_VALUES
from runtime.errors import LimitError

VALUES_AT_ONCE = 1000
VALUES_PER_TURN = 100


class Turns:
    """One turn begins in each round of the event loop."""

    def __init__(self) -> None:
        self._waiting = deque[asyncio.Event]()
        self._room = 0

    def take(self, values: int) -> asyncio.Event:
        if not self._waiting:
            asyncio.get_running_loop().call_soon(self._begin)
        if not self._waiting or self._room <= 0:
            self._waiting.append(asyncio.Event())
            self._room = VALUES_PER_TURN
        self._room -= values
        return self._waiting[-1]

    def _begin(self) -> None:
        self._waiting.popleft().set()
        if self._waiting:
            asyncio.get_running_loop().call_soon(self._begin)


class Executor(StrawberryGraphQLCoreExecutionContext):
    _values = 0
    _turns: Turns | None = None

    def execute_fields(self, parent_type: Any, source: Any, path: Any, fields: Any, *rest: Any) -> Any:
        self._values += len(fields)
        if self._values <= VALUES_AT_ONCE:
            return super().execute_fields(parent_type, source, path, fields, *rest)
        self._check_size()
        self._turns = self._turns or Turns()
        build = partial(super().execute_fields, parent_type, source, path, fields, *rest)
        return self._in_turn(self._turns.take(len(fields)), build)

    async def _in_turn(self, turn: asyncio.Event, build: Callable[[], Any]) -> Any:
        await turn.wait()
        self._check_size()
        built = build()
        return await built if self.is_awaitable(built) else built

    def _check_size(self) -> None:
        if self._values > MAX_VALUES:
            raise LimitError(
                f"The answer would hold more than {MAX_VALUES:,} values.",
                "Lower `first`, or ask for fewer fields.",
            )

    def execute_field(self, parent_type: Any, source: Any, field_details_list: Any, *rest: Any) -> Any:
        # Most of an answer is plain text fields, which need none of the general machinery.
        attribute = _text_fields(parent_type).get(field_details_list[0].node.name.value)
        if attribute and type(value := getattr(source, attribute)) is str:
            return value
        return super().execute_field(parent_type, source, field_details_list, *rest)


@cache
def _text_fields(parent: graphql.GraphQLObjectType) -> dict[str, str]:
    """The attribute behind each text field that has no resolver."""
    return {
        name: definition.python_name
        for name, field in parent.fields.items()
        if (definition := field.extensions.get("strawberry-definition"))
        and definition.is_basic_field
        and graphql.get_nullable_type(field.type) in (graphql.GraphQLString, graphql.GraphQLID)
    }
