"""Finding entities: by id, by name and in lists."""

import asyncio
from typing import Annotated

import strawberry

from api.access.limits import check_page
from api.context import Info
from api.schema.describing import argument, field
from api.schema.entities import (
    Classes,
    Direction,
    Entity,
    Level,
    Neighbour,
    Relations,
    StyleArgument,
    Way,
    neighbours_of,
)
from api.schema.relay import After, Connection, First, Page, by_name, resolves_nodes
from kg.ontology import STYLE, EntityClass
from kg.read.catalogue import Entry
from kg.read.overview import listed
from runtime.errors import BadInputError


@strawberry.type(description="An entity that a search found.")
class SearchHit:
    entity: Entity = field("What was found.")
    score: float = field("1 for the very name, and less for a looser match.")


@resolves_nodes("")
async def _entity(info: Info, entity_id: str) -> Entity | None:
    entry = (await info.context.catalogue()).get(entity_id)
    return Entity.of(entry) if entry else None


@strawberry.type
class EntityQueries:
    @strawberry.field(description="One entity, by id or by name. The error for a name lists the nearest.")
    async def entity(
        self,
        info: Info,
        id: Annotated[strawberry.ID | None, argument("Also one that was merged.")] = None,
        name: Annotated[str | None, argument("A name or an alias.")] = None,
        style: StyleArgument = None,
    ) -> Entity | None:
        if (id is None) == (name is None):
            raise BadInputError("`entity` takes either `id` or `name`.", "Give one of them.")
        return Entity.of(await find_entry(info, id or name or "", style=style))

    @strawberry.field(description="All entities that pass the filters, by name.")
    async def entities(
        self,
        info: Info,
        classes: Classes = None,
        style: StyleArgument = None,
        level: Level = None,
        kind: Annotated[str | None, argument('Such as drill. "" is for none.')] = None,
        first: First = 50,
        after: After = None,
    ) -> Connection[Entity]:
        page, catalogue = Page.asked(info, first, after), await info.context.catalogue()
        style_id = (await find_entry(info, style, STYLE)).id if style else None
        return page.of(
            await asyncio.to_thread(listed, catalogue, classes or (), style_id, level, kind),
            Entity.of,
            by_name,
        )

    @strawberry.field(description="The links of one entity, by relation and name.")
    async def neighbours(
        self,
        info: Info,
        id: Annotated[strawberry.ID, argument("The entity's id.")],
        relations: Relations = None,
        direction: Way = Direction.BOTH,
        classes: Classes = None,
        first: First = 50,
        after: After = None,
    ) -> Connection[Neighbour]:
        page = Page.asked(info, first, after)
        return await neighbours_of(page, await find_entry(info, id), relations, direction, classes)

    @strawberry.field(description="Entities by name, whatever the case, accents or small typos.")
    async def search(
        self,
        info: Info,
        text: Annotated[str, argument("A name, or the start of one.")],
        classes: Classes = None,
        style: StyleArgument = None,
        first: First = 10,
    ) -> list[SearchHit]:
        check_page(first)
        catalogue = await info.context.catalogue()
        hits = await asyncio.to_thread(catalogue.search, text, first, classes or (), style)
        info.context.spend(len(hits))
        return [SearchHit(entity=Entity.of(entry), score=score) for entry, score in hits]


async def find_entry(
    info: Info, text: str, entity_class: EntityClass | None = None, style: str | None = None
) -> Entry:
    catalogue = await info.context.catalogue()
    entry = catalogue.get(text)
    if entry and style is None and entity_class in (None, entry.entity_class):
        return entry
    return await asyncio.to_thread(catalogue.find, text, entity_class, style)
