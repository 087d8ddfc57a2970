"""Entities, their neighbours, and search."""

import asyncio
from enum import Enum
from typing import Annotated, Any

import strawberry
from strawberry.scalars import JSON

from api.context import Info
from api.limits import check_page
from api.schema.load import Load, load_of
from api.schema.relay import After, Connection, First, Node, Page, resolves_nodes
from kg.catalogue import Catalogue, Entry
from kg.names import fold
from kg.neighbourhood import Edge
from kg.ontology import STYLE, EntityClass, Relation
from kg.values import as_text, as_texts
from runtime.errors import BadInputError
from teach.library import phrase_length

strawberry.enum(EntityClass, description="What kind of thing an entity is.")
strawberry.enum(Relation, description="How two entities are linked.")

StyleArgument = Annotated[str | None, strawberry.argument(description="A style's name, alias or id.")]


@strawberry.enum(description="Which links to follow.")
class Direction(Enum):
    OUT = (True,)
    IN = (False,)
    BOTH = (True, False)


Classes = Annotated[list[EntityClass] | None, strawberry.argument(description="Only of these classes.")]
Relations = Annotated[list[Relation] | None, strawberry.argument(description="Only links of these kinds.")]
Way = Annotated[Direction, strawberry.argument(description="Links from the entity, to it, or both.")]
Level = Annotated[
    str | None, strawberry.argument(description="Only of this level, whatever its letter case.")
]


def _text_property(name: str, description: str) -> Any:
    async def resolve(root: "Entity", info: Info) -> str | None:
        return as_text((await info.context.properties(root.entry.id)).get(name))

    return strawberry.field(resolver=resolve, description=description)


@strawberry.type(description="A style, move, skill, body part, fault, resource or piece of context.")
class Entity(Node):
    entry: strawberry.Private[Entry]
    name: str = strawberry.field(description="Its main name. Its id stays when this changes.")
    aliases: list[str] = strawberry.field(description="Its other names.")
    entity_class: EntityClass = strawberry.field(description="What kind of thing it is.")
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

    @strawberry.field(description="How demanding it is to dance, for a move, a recording or a phrase.")
    async def load(self, info: Info) -> Load | None:
        return await load_of(info, self.entry)

    @strawberry.field(description="The count after which its style starts again from 1: 6 in a waltz.")
    async def phrase_length(self, info: Info) -> int:
        info.context.spend(5)
        return await asyncio.to_thread(phrase_length, info.context.services, self.entry)

    @strawberry.field(description="The ids of the sources that assert it.")
    async def sources(self, info: Info) -> list[str]:
        return as_texts((await info.context.properties(self.entry.id)).get("sources"))

    @strawberry.field(description="All its properties, a syllabus's own columns included.")
    async def properties(self, info: Info) -> JSON:
        return JSON(await info.context.properties(self.entry.id))

    @strawberry.field(description="Its links, by relation and name.")
    async def neighbours(
        self,
        info: Info,
        relations: Relations = None,
        direction: Way = Direction.BOTH,
        classes: Classes = None,
        first: First = 50,
        after: After = None,
    ) -> Connection["Neighbour"]:
        return await _neighbours(Page.asked(info, first, after), self.entry, relations, direction, classes)


@strawberry.type(description="A link, as seen from one of its ends. It is a fact, never a prediction.")
class Neighbour:
    entity: Entity = strawberry.field(description="The other end.")
    relation: Relation = strawberry.field(description="The kind of link.")
    edge: strawberry.Private[Edge]

    @strawberry.field(description="OUT if it leads to `entity`, and IN if it comes from there.")
    def direction(self) -> Direction:
        return Direction.OUT if self.edge.outgoing else Direction.IN

    @strawberry.field(description="The ids of the sources that assert it, the most believed first.")
    def sources(self) -> list[str]:
        return self.edge.sources

    @strawberry.field(description="From 0 to 1.")
    def confidence(self) -> float:
        return self.edge.confidence

    @strawberry.field(description="Whether a syllabus or a curator allows this transition.")
    def allowed(self) -> bool:
        return self.edge.allowed

    @strawberry.field(description="How often it was seen.")
    def count(self) -> int:
        return self.edge.count

    @strawberry.field(description="Such as a start time or the sentence it came from.")
    def properties(self) -> JSON:
        return JSON(self.edge.properties)

    @strawberry.field(
        description="The cue for this very link, such as a move's fault, or else the other end's."
    )
    async def cue(self, info: Info) -> str | None:
        own = as_text(self.edge.properties.get("cue"))
        return own or as_text((await info.context.properties(self.entity.id)).get("cue"))


@strawberry.type(description="An entity that a search found.")
class SearchHit:
    entity: Entity = strawberry.field(description="What was found.")
    score: float = strawberry.field(description="1 for the very name, and less for a looser match.")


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
        id: Annotated[
            strawberry.ID | None, strawberry.argument(description="Also one that was merged.")
        ] = None,
        name: Annotated[str | None, strawberry.argument(description="A name or an alias.")] = None,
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
        kind: Annotated[str | None, strawberry.argument(description='Such as drill. "" is for none.')] = None,
        first: First = 50,
        after: After = None,
    ) -> Connection[Entity]:
        page, catalogue = Page.asked(info, first, after), await info.context.catalogue()
        style_id = (await find_entry(info, style, STYLE)).id if style else None
        return page.of(await asyncio.to_thread(_listed, catalogue, classes, style_id, level, kind), Entity.of)

    @strawberry.field(description="The links of one entity, by relation and name.")
    async def neighbours(
        self,
        info: Info,
        id: Annotated[strawberry.ID, strawberry.argument(description="The entity's id.")],
        relations: Relations = None,
        direction: Way = Direction.BOTH,
        classes: Classes = None,
        first: First = 50,
        after: After = None,
    ) -> Connection[Neighbour]:
        page = Page.asked(info, first, after)
        return await _neighbours(page, await find_entry(info, id), relations, direction, classes)

    @strawberry.field(description="Entities by name, whatever the case, accents or small typos.")
    async def search(
        self,
        info: Info,
        text: Annotated[str, strawberry.argument(description="A name, or the start of one.")],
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


def _listed(
    catalogue: Catalogue,
    classes: list[EntityClass] | None,
    style_id: str | None,
    level: str | None,
    kind: str | None,
) -> list[Entry]:
    wanted = level and fold(level)
    return [
        entry
        for entry in catalogue.alphabetical
        if catalogue.fits(entry, classes or (), style_id)
        and kind in (None, entry.kind or "")
        and (not wanted or fold(entry.level or "") == wanted)
    ]


async def _neighbours(
    page: Page,
    entry: Entry,
    relations: list[Relation] | None,
    direction: Direction,
    classes: list[EntityClass] | None,
) -> Connection[Neighbour]:
    edges, catalogue = await page.info.context.edges(entry.id), await page.info.context.catalogue()
    ways = direction.value
    found = [
        (edge, other)
        for edge in edges
        # A figure that follows itself is listed once.
        if edge.outgoing in (ways[:1] if edge.other_id == entry.id else ways)
        and (relations is None or edge.relation in relations)
        and (other := catalogue.get(edge.other_id))
        and (not classes or other.entity_class in classes)
    ]
    # Sifting a hub's links is work too, even where few are returned.
    page.info.context.spend(len(edges) // 100)
    return page.of(
        found, lambda pair: Neighbour(entity=Entity.of(pair[1]), relation=pair[0].relation, edge=pair[0])
    )
