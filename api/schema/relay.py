"""Relay's nodes and connections. Ids are the graph's own readable ones, so they are not encoded."""

import base64
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Annotated, Generic, TypeVar

import strawberry

from api.context import Info
from api.limits import MAX_PAGE, check_page
from runtime.errors import AccessError, BadInputError, LimitError, NotFoundError

Item = TypeVar("Item")
Source = TypeVar("Source")

First = Annotated[int, strawberry.argument(description="How many to return, at most 1,000.")]
After = Annotated[str | None, strawberry.argument(description="The `endCursor` of the page before.")]


@strawberry.interface(description="Whatever `node` can fetch again by its id.")
class Node:
    id: strawberry.ID = strawberry.field(description="Unique among all types, and stable.")


@strawberry.type(description="Where a page lies in its list.")
class PageInfo:
    has_next_page: bool = strawberry.field(description="Whether more follow.")
    has_previous_page: bool = strawberry.field(description="Whether any come before.")
    start_cursor: str | None = strawberry.field(description="The first item's cursor.")
    end_cursor: str | None = strawberry.field(description="Give it as `after` for the next page.")


@strawberry.type(description="An item of a list, with its place.")
class Edge(Generic[Item]):
    node: Item = strawberry.field(description="The item.")
    cursor: str = strawberry.field(description="Give it as `after` for the items that follow.")


@strawberry.type(description="One page of a list.")
class Connection(Generic[Item]):
    nodes: list[Item] = strawberry.field(description="The items of this page.")
    total_count: int = strawberry.field(description="How many the whole list holds.")
    offset: strawberry.Private[int]

    @strawberry.field(description="The items, each with its cursor.")
    def edges(self) -> list[Edge[Item]]:
        return [Edge(node=node, cursor=_cursor(self.offset + n)) for n, node in enumerate(self.nodes, 1)]

    @strawberry.field(description="How to ask for the next page.")
    def page_info(self) -> PageInfo:
        end = self.offset + len(self.nodes)
        return PageInfo(
            has_next_page=end < self.total_count,
            has_previous_page=self.offset > 0,
            start_cursor=_cursor(self.offset + 1) if self.nodes else None,
            end_cursor=_cursor(end) if self.nodes else None,
        )


@dataclass(frozen=True)
class Page:
    """The part of a list that a field's `first` and `after` ask for."""

    info: Info
    first: int
    offset: int

    @classmethod
    def asked(cls, info: Info, first: int, after: str | None) -> "Page":
        check_page(first)
        return cls(info, first, 0 if after is None else _position(after))

    def holding(self, nodes: list[Item], total: int) -> Connection[Item]:
        """For a list that the database has cut already."""
        self.info.context.spend(len(nodes))
        return Connection(nodes=nodes, total_count=total, offset=self.offset)

    def of(self, everything: Sequence[Source], make: Callable[[Source], Item]) -> Connection[Item]:
        return self.holding([*map(make, everything[self.offset : self.offset + self.first])], len(everything))


def _cursor(position: int) -> str:
    return base64.urlsafe_b64encode(position.to_bytes(3)).decode()


def _position(cursor: str) -> int:
    try:
        position = int.from_bytes(base64.urlsafe_b64decode(cursor))
        if _cursor(position) == cursor:
            return position
    except (ValueError, OverflowError):
        pass
    raise BadInputError("`after` is not a cursor.", "Give the `endCursor` of the page before.")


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
    async def node(
        self, info: Info, id: Annotated[strawberry.ID, strawberry.argument(description="Any node's id.")]
    ) -> Node | None:
        return await _node(info, id)

    @strawberry.field(description="As `node`, for several ids, in their order.")
    async def nodes(
        self,
        info: Info,
        ids: Annotated[list[strawberry.ID], strawberry.argument(description="At most 1,000.")],
    ) -> list[Node | None]:
        if len(ids) > MAX_PAGE:
            raise LimitError(f"`ids` holds more than {MAX_PAGE}.", "Ask for fewer at a time.")
        info.context.spend(len(ids))
        return [await _node(info, node_id) for node_id in ids]
