"""An entity, its load and its neighbours, which all refer to one another."""

import asyncio
from enum import Enum
from typing import Annotated, Any

import strawberry
from strawberry.scalars import JSON

from api.context import Info
from api.schema.describing import argument, field
from api.schema.load_types import Easing, HardCount, LoadCause
from api.schema.relay import After, Connection, First, Node, Page
from kg.ontology import EntityClass, Relation
from kg.read.catalogue import Entry
from kg.read.neighbourhood import Edge
from kg.values import as_text, as_texts
from motion.load import scoring
from teach.library import recordings
from teach.library.recordings import phrase_length
from teach.load.moves import entity_load
from teach.load.reports import check_load, ease_recording, score_recording
from teach.load.serving import served_model

strawberry.enum(EntityClass, description="What kind of thing an entity is.")
strawberry.enum(Relation, description="How two entities are linked.")

StyleArgument = Annotated[str | None, argument("A style's name, alias or id.")]


@strawberry.enum(description="Which links to follow.")
class Direction(Enum):
    OUT = (True,)
    IN = (False,)
    BOTH = (True, False)


Classes = Annotated[list[EntityClass] | None, argument("Only of these classes.")]
Relations = Annotated[list[Relation] | None, argument("Only links of these kinds.")]
Way = Annotated[Direction, argument("Links from the entity, to it, or both.")]
Level = Annotated[str | None, argument("Only of this level, whatever its letter case.")]


# The results that each counts as, against a request's allowance.
DETAIL_COST, EASING_COST = 40, 500


@strawberry.type(
    description="How demanding a movement is to dance. It is no measurement of a mind, nor of physical risk. "
    "A move's details are those of `recording`, and are null or empty for an estimate."
)
class Load:
    entry: strawberry.Private[Entry]
    score: float = field("From 0, for standing, to 100.")
    estimated: bool = field("True if no recording of it was scored.")
    basis: str = field("Where the score comes from, such as `its 12 recordings`.")

    @strawberry.field(description="What the score was trained on. Show it with the score.")
    def trained_on(self, info: Info) -> str:
        return served_model(info.context.services).trained_on

    @strawberry.field(description="The recording that the details are of: the move's reference, if any.")
    async def recording(self, info: Info) -> "Entity | None":
        found = await _recorded(self, info)
        return Entity.of(found.entry) if found else None

    @strawberry.field(description="The load of each count. Null for a count with no usable pose.")
    async def curve(self, info: Info) -> list[float | None] | None:
        return details.curve if (details := await _details(self, info)) else None

    @strawberry.field(description="The load of the hardest count.")
    async def peak(self, info: Info) -> float | None:
        return details.peak if (details := await _details(self, info)) else None

    @strawberry.field(description="The recording's tempo. Without one, a count is half a second.")
    async def bpm(self, info: Info) -> float | None:
        return details.bpm if (details := await _details(self, info)) else None

    @strawberry.field(description="Up to three counts, the hardest first.")
    async def hardest(self, info: Info) -> list[HardCount]:
        details = await _details(self, info)
        return [HardCount(**vars(count)) for count in details.hardest] if details else []

    @strawberry.field(description="The causes that stand out, the strongest first.")
    async def causes(self, info: Info) -> list[LoadCause]:
        details = await _details(self, info)
        return [LoadCause(**vars(cause)) for cause in details.causes] if details else []

    @strawberry.field(description="How far to slow the recording so that no count is above a load.")
    async def tempo_under(
        self, info: Info, load: Annotated[float, argument("Above 0, up to 100.")]
    ) -> Easing | None:
        check_load(load)
        if not (details := await _details(self, info)) or not (found := await _recorded(self, info)):
            return None
        info.context.spend(EASING_COST + 2 * len(details.curve))
        return Easing(**vars(await asyncio.to_thread(ease_recording, info.context.services, found, load)))


async def _recorded(load: Load, info: Info) -> recordings.Recording | None:
    if load.estimated:
        return None
    return next(
        iter(await asyncio.to_thread(recordings.recordings_of, info.context.services, load.entry)), None
    )


async def _details(load: Load, info: Info) -> scoring.Load | None:
    if not (found := await _recorded(load, info)):
        return None
    info.context.spend(DETAIL_COST)
    return await asyncio.to_thread(score_recording, info.context.services, found)


async def _load_of(info: Info, entry: Entry) -> Load | None:
    found = await asyncio.to_thread(entity_load, info.context.services, entry)
    return (
        Load(entry=entry, score=found.score, estimated=found.estimated, basis=found.basis) if found else None
    )


def _text_property(name: str, description: str) -> Any:
    async def resolve(root: "Entity", info: Info) -> str | None:
        return as_text((await info.context.properties(root.entry.id)).get(name))

    return strawberry.field(resolver=resolve, description=description)


@strawberry.type(description="A style, move, skill, body part, fault, resource or piece of context.")
class Entity(Node):
    entry: strawberry.Private[Entry]
    name: str = field("Its main name. Its id stays when this changes.")
    aliases: list[str] = field("Its other names.")
    entity_class: EntityClass = field("What kind of thing it is.")
    kind: str | None = field("Such as drill, video, passage, recording or person.")
    level: str | None = field("In the words of its syllabus, such as Bronze.")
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
        return await _load_of(info, self.entry)

    @strawberry.field(description="The count after which its style starts again from 1: 6 in a waltz.")
    async def phrase_length(self, info: Info) -> int:
        info.context.spend(5)
        return await asyncio.to_thread(phrase_length, info.context.services, self.entry)

    @strawberry.field(description="The ids of the sources that assert it.")
    async def sources(self, info: Info) -> list[str]:
        return as_texts((await info.context.properties(self.entry.id)).get("sources"))

    @strawberry.field(description="Whether the library has it, so that everyone sees it.")
    async def in_library(self, info: Info) -> bool:
        return (await info.context.catalogue()).in_library(self.entry.id)

    @strawberry.field(description="Whether your school says something of it, which only your school sees.")
    async def in_school(self, info: Info) -> bool:
        return (await info.context.catalogue()).is_own(self.entry.id)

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
        return await neighbours_of(Page.asked(info, first, after), self.entry, relations, direction, classes)


@strawberry.type(description="A link, as seen from one of its ends. It is a fact, never a prediction.")
class Neighbour:
    entity: Entity = field("The other end.")
    relation: Relation = field("The kind of link.")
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


async def neighbours_of(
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
        found,
        lambda pair: Neighbour(entity=Entity.of(pair[1]), relation=pair[0].relation, edge=pair[0]),
        lambda pair: (pair[0].relation, not pair[0].outgoing, pair[1].name, pair[1].id),
    )
