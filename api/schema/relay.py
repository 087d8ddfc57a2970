"""Relay's nodes and connections. Ids are the graph's own readable ones, so they are not encoded."""

import base64
from bisect import bisect_right
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Generic, TypeVar

import orjson
import strawberry

from api.access.limits import MAX_PAGE, check_page
from api.context import Info
from api.schema.describing import argument, field
from kg.names import fold
from runtime.errors import AccessError, BadInputError, LimitError, NotFoundError
from teach.learners.fields import Named

Item = TypeVar("Item")
Source = TypeVar("Source")
SortKey = tuple[str | float, ...]

First = Annotated[int, argument("How many to return, at most 1,000.")]
After = Annotated[str | None, argument("The `endCursor` of the page before.")]


@strawberry.interface(description="Whatever `node` can fetch again by its id.")
class Node:
    id: strawberry.ID = field("Unique among all types, and stable.")


@strawberry.type(description="Where a page lies in its list.")
class PageInfo:
    has_next_page: bool = field("Whether more follow.")
    has_previous_page: bool = field("Whether any come before.")
    start_cursor: str | None = field("The first item's cursor.")
    end_cursor: str | None = field("Give it as `after` for the next page.")


@strawberry.type(description="An item of a list, with its place.")
class Edge(Generic[Item]):
    node: Item = field("The item.")
    cursor: str = field("Give it as `after` for the items that follow.")


@strawberry.type(description="One page of a list.")
class Connection(Generic[Item]):
    nodes: list[Item] = field("The items of this page.")
    total_count: int = field("How many the whole list holds.")
    start: strawberry.Private[int]
    # The cursor of the item at this index of the whole list. Most requests ask for none.
    cursor: strawberry.Private[Callable[[int], str]]

    def holding(self, nodes: list[Source]) -> "Connection[Source]":
        """The same page, with other items in the place of its own."""
        return Connection(nodes=nodes, total_count=self.total_count, start=self.start, cursor=self.cursor)

    @strawberry.field(description="The items, each with its cursor.")
    def edges(self) -> list[Edge[Item]]:
        return [Edge(node=node, cursor=self.cursor(at)) for at, node in enumerate(self.nodes, self.start)]

    @strawberry.field(description="How to ask for the next page.")
    def page_info(self) -> PageInfo:
        end = self.start + len(self.nodes)
        return PageInfo(
            has_next_page=end < self.total_count,
            has_previous_page=self.start > 0,
            start_cursor=self.cursor(self.start) if self.nodes else None,
            end_cursor=self.cursor(end - 1) if self.nodes else None,
        )


@dataclass(frozen=True)
class Page:
    """The part of a list that a field's `first` and `after` ask for.

    A cursor holds its item's sort key, so the next page starts in the right place whatever came or went.
    """

    info: Info
    first: int
    after: SortKey | None

    @classmethod
    def asked(cls, info: Info, first: int, after: str | None) -> "Page":
        check_page(first)
        return cls(info, first, None if after is None else _sort_key(after))

    def of(
        self,
        everything: Sequence[Source],
        make: Callable[[Source], Item],
        key: Callable[[Source], SortKey],
    ) -> Connection[Item]:
        """`everything` is in the order of `key`, in which no two are equal."""
        try:
            start = 0 if self.after is None else bisect_right(everything, self.after, key=key)
        except TypeError:
            raise _no_cursor() from None
        nodes = [*map(make, everything[start : start + self.first])]
        self.info.context.spend(len(nodes))
        return Connection(
            nodes=nodes,
            total_count=len(everything),
            start=start,
            cursor=lambda at: _cursor(key(everything[at])),
        )


def by_name(item: Named) -> SortKey:
    return fold(item.name), item.id


def newest_first(moment: datetime, item_id: str) -> SortKey:
    # Of two at one moment, that with the later id.
    return -moment.timestamp(), *descending(item_id)


def descending(*parts: str | bool) -> SortKey:
    """A key that sorts as `parts` do, reversed. The 1 puts a text after those that start with it."""
    return tuple(number for part in parts for number in (*(-byte for byte in str(part).encode()), 1))


def _cursor(key: SortKey) -> str:
    return base64.urlsafe_b64encode(orjson.dumps(key)).decode()


def _sort_key(cursor: str) -> SortKey:
    with suppress(ValueError):
        if isinstance(key := orjson.loads(base64.urlsafe_b64decode(cursor)), list) and key:
            return tuple(key)
    raise _no_cursor()


def _no_cursor() -> BadInputError:
    return BadInputError("`after` is not a cursor of this list.", "Give the `endCursor` of the page before.")


NodeLoader = TypeVar("NodeLoader", bound=Callable[[Info, str], Awaitable[Node | None]])
_loaders: dict[str, Callable[[Info, str], Awaitable[Node | None]]] = {}


def resolves_nodes(prefix: str) -> Callable[[NodeLoader], NodeLoader]:
    """Register the loader of ids that start with `prefix:`. With "" it gets all others."""

    def register(loader: NodeLoader) -> NodeLoader:
        _loaders[prefix] = loader
        return loader

    return register


async def _node(info: Info, node_id: str) -> Node | None:
    try:
        return await _loaders.get(node_id.partition(":")[0], _loaders[""])(info, node_id)
    except (NotFoundError, AccessError):
        return None


@strawberry.type
class NodeQueries:
    @strawberry.field(description="Anything by its id. Null if there is none, or if it is not yours to see.")
    async def node(self, info: Info, id: Annotated[strawberry.ID, argument("Any node's id.")]) -> Node | None:
        return await _node(info, id)

    @strawberry.field(description="As `node`, for several ids, in their order.")
    async def nodes(
        self,
        info: Info,
        ids: Annotated[list[strawberry.ID], argument("At most 1,000.")],
    ) -> list[Node | None]:
        if len(ids) > MAX_PAGE:
            raise LimitError(f"`ids` holds more than {MAX_PAGE}.", "Ask for fewer at a time.")
        info.context.spend(len(ids))
        return [await _node(info, node_id) for node_id in ids]
