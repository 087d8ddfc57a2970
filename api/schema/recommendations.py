"""What to dance next."""

import asyncio
from typing import Annotated

import strawberry

from api.access.limits import check_page
from api.context import Info
from api.schema.chart_types import Need
from api.schema.describing import argument, field
from api.schema.entities import Entity, StyleArgument
from api.schema.relay import First
from kg.ontology import Relation
from teach.answers.recommend import Basis, recommend

strawberry.enum(Basis, description="What a recommendation rests on, from the surest down.")


@strawberry.type(description="A move to dance next.")
class Recommendation:
    move: Entity = field("The move.")
    name: str = field("Its name.")
    score: float = field("From 0 to 1. It orders the list and is no probability.")
    basis: Basis = field("Whether it is known or predicted, and on whose word.")
    allowed: bool = field("Whether a syllabus or a curator allows the transition.")
    why: str = field("The reason, in words for a teacher.")
    needs: Need | None = field("What the two moves' charts ask for, if anything.")


@strawberry.type
class RecommendationQueries:
    @strawberry.field(description="What to dance after a move: known transitions first, then predicted ones.")
    async def recommendations(
        self,
        info: Info,
        move: Annotated[str, argument("A move's name, alias or id.")],
        style: StyleArgument = None,
        level: Annotated[str | None, argument("Nothing above this level.")] = None,
        first: First = 10,
    ) -> list[Recommendation]:
        check_page(first)
        await _read_ahead(info, move)
        found = await asyncio.to_thread(
            recommend, info.context.services, move, style=style, level=level, limit=first
        )
        info.context.spend(len(found))
        catalogue = await info.context.catalogue()
        return [
            Recommendation(
                move=Entity.of(entry),
                name=each.name,
                score=each.score,
                basis=each.basis,
                allowed=each.allowed,
                why=each.why,
                needs=each.needs,
            )
            for each in found
            if (entry := catalogue.get(each.id))
        ]


async def _read_ahead(info: Info, move: str) -> None:
    """In batches with other requests. The thread would read the links, and then each chart, on its own."""
    if (await info.context.catalogue()).get(move):
        edges = await info.context.edges(move)
        ids = [
            move,
            *(edge.other_id for edge in edges if edge.outgoing and edge.relation is Relation.FOLLOWED_BY),
        ]
        properties = (await info.context.graph()).properties
        await asyncio.gather(
            *(info.context.properties(key) for key in ids if properties.at_hand(key) is None)
        )
