"""What the link model predicts."""

import asyncio
from typing import Annotated

import strawberry

from api.access.limits import check_page
from api.access.tokens import Role
from api.context import Info
from api.schema.describing import argument, field
from api.schema.entities import Entity, StyleArgument
from api.schema.jobs import Job
from kg.ontology import Relation
from teach.answers import predictions

NameArgument = Annotated[str, argument("A name, alias or id.")]
Best = Annotated[int, argument("How many, the best first.")]


@strawberry.type(description="A link that the graph lacks. It is no fact until a curator accepts it.")
class MissingLink:
    head: Entity = field("Where the link would start.")
    relation: Relation = field("What it would say.")
    tail: Entity = field("Where it would end.")
    probability: float = field(
        "The chance that it is missing and not false, if the graph lacks one true link in ten."
    )
    why: list[str] = field("The strongest paths behind it, in words.")


@strawberry.type(description="A level or a style, and how likely it is.")
class Chance:
    name: str = field("A level is in the words of the move's own style.")
    probability: float = field("From 0 to 1.")


@strawberry.type(description="What the model makes of a move.")
class Classification:
    stated_level: str | None = field("The level that the graph gives it, if any.")
    levels: list[Chance] = field("Estimated without its stated level, the likeliest first.")
    styles: list[Chance] = field("Styles that the move does not have yet.")


@strawberry.type(description="A move that is like another.")
class SimilarMove:
    move: Entity = field("The like move.")
    similarity: float = field("Up to 1: half by name, half by text and place in the graph.")


@strawberry.type
class PredictionQueries:
    @strawberry.field(description="The links, from or to an entity, that it most likely lacks.")
    async def missing_links(
        self,
        info: Info,
        entity: NameArgument,
        style: StyleArgument = None,
        relation: Annotated[Relation | None, argument("Only links of this kind.")] = None,
        first: Best = 10,
    ) -> list[MissingLink]:
        check_page(first)
        info.context.spend(first)
        links = await asyncio.to_thread(
            predictions.missing_links,
            info.context.services,
            entity,
            style=style,
            relation=relation,
            limit=first,
        )
        catalogue = await info.context.catalogue()
        return [
            MissingLink(
                head=Entity.of(head),
                relation=link.relation,
                tail=Entity.of(tail),
                probability=link.probability,
                why=link.why,
            )
            for link in links
            if (head := catalogue.get(link.head_id)) and (tail := catalogue.get(link.tail_id))
        ]

    @strawberry.field(description="A move's likely level, and a style that it lacks.")
    async def classify_move(
        self, info: Info, move: NameArgument, style: StyleArgument = None
    ) -> Classification:
        found = await asyncio.to_thread(predictions.classify, info.context.services, move, style=style)
        return Classification(
            stated_level=found.stated_level,
            levels=[Chance(**vars(level)) for level in found.levels],
            styles=[Chance(**vars(style)) for style in found.styles],
        )

    @strawberry.field(description="The moves of other styles that are most like a move.")
    async def similar_moves(
        self,
        info: Info,
        move: NameArgument,
        style: StyleArgument = None,
        own_style: Annotated[bool, argument("Include moves of its own style.")] = False,
        first: Best = 10,
    ) -> list[SimilarMove]:
        check_page(first)
        info.context.spend(first)
        found = await asyncio.to_thread(
            predictions.similar_moves,
            info.context.services,
            move,
            style=style,
            own_style=own_style,
            limit=first,
        )
        catalogue = await info.context.catalogue()
        return [
            SimilarMove(move=Entity.of(entry), similarity=each.similarity)
            for each in found
            if (entry := catalogue.get(each.id))
        ]


@strawberry.type
class PredictionMutations:
    @strawberry.mutation(description="Send the likeliest missing links to the review queue. For curators.")
    async def suggest_links(
        self,
        info: Info,
        at_least: Annotated[float, argument("The lowest probability to send.")] = 0.5,
        first: Best = 50,
    ) -> Job:
        info.context.caller.require(Role.CURATOR)
        check_page(first)
        services = info.context.services

        def work(_: object) -> object:
            return predictions.suggest_links(services, at_least=at_least, limit=first)

        return Job.of(await info.context.start_job("suggest links", work))
