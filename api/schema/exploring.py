"""Finding one's way about the graph: its styles and levels, and the route between two entities."""

import asyncio
from typing import Annotated

import strawberry

from api.context import Info
from api.schema.describing import argument, field
from api.schema.entities import Direction, Entity, Neighbour
from api.schema.relay import After, Connection, First, Page, by_name
from api.schema.search import find_entry
from kg.ontology import Relation
from kg.read import overview
from kg.read.routes import shortest_route

End = Annotated[str, argument("A name, alias or id.")]


@strawberry.type(description="A style's moves of one level.")
class LevelCount:
    level: str | None = field("Null for moves that have none.")
    moves: int = field("How many.")


@strawberry.type(description="A style, with its moves counted. Drills and substyles' moves are not.")
class StyleSummary:
    style: Entity = field("The style.")
    moves: int = field("How many moves it has.")
    levels: list[LevelCount] = field("The easiest first.")

    @classmethod
    def of(cls, summary: overview.StyleSummary) -> "StyleSummary":
        levels = [LevelCount(level=level, moves=moves) for level, moves in summary.moves_by_level.items()]
        return cls(style=Entity.of(summary.style), moves=summary.moves, levels=levels)


@strawberry.type
class ExploringQueries:
    @strawberry.field(description="Every style, those with the most moves first.")
    async def style_summaries(
        self, info: Info, first: First = 50, after: After = None
    ) -> Connection[StyleSummary]:
        page, graph = Page.asked(info, first, after), await info.context.graph()
        summaries = await asyncio.to_thread(
            graph.cached, "style summaries", lambda: overview.style_summaries(graph.catalogue)
        )
        return page.of(summaries, StyleSummary.of, overview.StyleSummary.sort_key)

    @strawberry.field(description="The moves that belong to no style, by name. Drills are left out.")
    async def moves_without_style(
        self, info: Info, first: First = 50, after: After = None
    ) -> Connection[Entity]:
        page, graph = Page.asked(info, first, after), await info.context.graph()
        moves = await asyncio.to_thread(
            graph.cached, "styleless moves", lambda: overview.moves_without_style(graph.catalogue)
        )
        return page.of(moves, Entity.of, by_name)

    @strawberry.field(description="The levels that moves have, the easiest first.")
    async def move_levels(self, info: Info) -> list[str]:
        graph = await info.context.graph()
        return await asyncio.to_thread(
            graph.cached, "move levels", lambda: overview.move_levels(graph.catalogue)
        )

    @strawberry.field(
        description="The fewest links that lead from `start` to `end`, or null if none do. "
        "A transition that is not allowed is never taken."
    )
    async def route(
        self,
        info: Info,
        start: End,
        end: End,
        relations: Annotated[
            list[Relation] | None, argument("The links to take. FOLLOWED_BY unless given.")
        ] = None,
        direction: Annotated[
            Direction, argument("Along the links, against them, or either way.")
        ] = Direction.OUT,
    ) -> list[Neighbour] | None:
        graph = await info.context.graph()
        first, last = await find_entry(info, start), await find_entry(info, end)
        # A search may read every link of the graph.
        info.context.spend(2000)
        taken = [Relation.FOLLOWED_BY] if relations is None else relations
        edges = await asyncio.to_thread(shortest_route, graph, first.id, last.id, taken, direction.value)
        if edges is None:
            return None
        return [
            Neighbour(
                entity=Entity.of(graph.catalogue.find(edge.other_id)), relation=edge.relation, edge=edge
            )
            for edge in edges
        ]
