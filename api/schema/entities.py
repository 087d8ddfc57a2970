"""Entities, their neighbours, and search."""

import asyncio
from enum import Enum
from typing import Annotated, Any

import strawberry
from strawberry.scalars import JSON

from api.context import EdgePage, Info
from api.limits import check_page
from kg.catalogue import Entry
from kg.neighbourhood import Edge
from kg.ontology import EntityClass, Relation
from kg.values import as_text, as_texts
from runtime.errors import BadInputError

strawberry.enum(EntityClass, description="What kind of thing an entity is.")
strawberry.enum(Relation, description="How two entities are linked.")

StyleArgument = Annotated[str | None, strawberry.argument(description="A style's name, alias or id.")]


@strawberry.enum(description="Which links to follow.")
class Direction(Enum):
    OUT = (True,)
    IN = (False,)
    BOTH = (True, False)


def _text_property(name: str, description: str) -> Any:
    async def resolve(root: "Entity", info: Info) -> str | None:
        return as_text((await info.context.properties.load(root.entry.id)).get(name))

    return strawberry.field(resolver=resolve, description=description)


@strawberry.type(description="A style, move, skill, body part, fault, resource or piece of context.")
class Entity:
    entry: strawberry.Private[Entry]
    id: strawberry.ID = strawberry.field(description="Stable: it stays when the entity is renamed.")
    name: str
    aliases: list[str]
    entity_class: EntityClass
    kind: str | None = strawberry.field(description="Such as drill, video, passage, recording or person.")
    level: str | None = strawberry.field(description="In the words of its syllabus, such as Bronze.")
    description: str | None = _text_property("description", "What it is.")
    timing: str | None = _text_property("timing", "As a teacher speaks it, such as 123 or SQQ.")
    cue: str | None = _text_property("cue", "What a teacher says to help.")

    @classmethod
    def of(cls, entry: Entry) -> "Entity":
        return cls(
            entry=entry,
            id=strawberry.ID(entry.id),
            name=entry.name,
            aliases=list(entry.aliases),
            entity_class=entry.entity_class,
            kind=entry.kind,
            level=entry.level,
        )

    @strawberry.field(description="The styles that it belongs to.")
    async def styles(self, info: Info) -> list["Entity"]:
        info.context.spend(len(self.entry.style_ids))
        catalogue = await info.context.catalogue()
        return [Entity.of(style) for style in map(catalogue.get, self.entry.style_ids) if style]

    @strawberry.field(description="The ids of the sources that assert it.")
    async def sources(self, info: Info) -> list[str]:
        return as_texts((await info.context.properties.load(self.entry.id)).get("sources"))

    @strawberry.field(description="All its properties, a syllabus's own columns included.")
    async def properties(self, info: Info) -> JSON:
        return JSON(await info.context.properties.load(self.entry.id))

    @strawberry.field(description="Its links, by relation and name.")
    async def neighbours(
        self,
        info: Info,
        relations: list[Relation] | None = None,
        direction: Direction = Direction.BOTH,
        first: int = 50,
        offset: int = 0,
    ) -> list["Neighbour"]:
        return await _neighbours(info, self.entry, relations, direction, first, offset)


@strawberry.type(description="A link, as seen from one of its ends. It is a fact, never a prediction.")
class Neighbour:
    entity: Entity = strawberry.field(description="The other end.")
    relation: Relation
    direction: Direction
    sources: list[str]
    confidence: float = strawberry.field(description="From 0 to 1.")
    allowed: bool = strawberry.field(description="Whether a syllabus or a curator allows this transition.")
    count: int = strawberry.field(description="How often it was seen.")
    properties: JSON = strawberry.field(description="Such as a start time or the sentence it came from.")

    own_cue: strawberry.Private[str | None]

    @strawberry.field(
        description="The cue for this very link, such as a move's fault, or else the other end's."
    )
    async def cue(self, info: Info) -> str | None:
        return self.own_cue or as_text((await info.context.properties.load(self.entity.id)).get("cue"))

    @classmethod
    def of(cls, edge: Edge, other: Entry) -> "Neighbour":
        return cls(
            entity=Entity.of(other),
            relation=edge.relation,
            direction=Direction.OUT if edge.outgoing else Direction.IN,
            sources=edge.sources,
            confidence=edge.confidence,
            allowed=edge.allowed,
            count=edge.count,
            properties=JSON(edge.properties),
            own_cue=as_text(edge.properties.get("cue")),
        )


@strawberry.type
class SearchHit:
    entity: Entity
    score: float = strawberry.field(description="1 for the very name, and less for a looser match.")


@strawberry.type
class EntityQueries:
    @strawberry.field(description="One entity, by id or by name. The error for a name lists the nearest.")
    async def entity(
        self,
        info: Info,
        id: strawberry.ID | None = None,
        name: str | None = None,
        style: StyleArgument = None,
    ) -> Entity | None:
        if (id is None) == (name is None):
            raise BadInputError("`entity` takes either `id` or `name`.", "Give one of them.")
        return Entity.of(await find_entry(info, id or name or "", style=style))

    @strawberry.field(description="The links of one entity, by relation and name.")
    async def neighbours(
        self,
        info: Info,
        id: strawberry.ID,
        relations: list[Relation] | None = None,
        direction: Direction = Direction.BOTH,
        first: int = 50,
        offset: int = 0,
    ) -> list[Neighbour]:
        return await _neighbours(info, await find_entry(info, id), relations, direction, first, offset)

    @strawberry.field(description="Entities by name, whatever the case, accents or small typos.")
    async def search(
        self,
        info: Info,
        text: str,
        classes: list[EntityClass] | None = None,
        style: StyleArgument = None,
        first: int = 10,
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
    if entity_class is None and style is None and (entry := catalogue.get(text)):
        return entry
    return await asyncio.to_thread(catalogue.find, text, entity_class, style)


async def _neighbours(
    info: Info, entry: Entry, relations: list[Relation] | None, direction: Direction, first: int, offset: int
) -> list[Neighbour]:
    check_page(first, offset)
    page = EdgePage(tuple(Relation if relations is None else relations), direction.value, first, offset)
    edges = await info.context.edges.load((entry.id, page))
    info.context.spend(len(edges))
    catalogue = await info.context.catalogue()
    return [Neighbour.of(edge, other) for edge in edges if (other := catalogue.get(edge.other_id))]
