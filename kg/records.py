"""What an ingester yields. `kg.merge.ingestion.ingest` merges one source's records into the graph."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import Protocol

from kg.names import slug
from kg.ontology import EntityClass, Relation

Value = str | int | float | bool | Sequence[str] | Sequence[int] | Sequence[float]
# A property whose value is None is left out.
Properties = Mapping[str, Value | None]

# The property that holds a move's place among its syllabus's rows, from 1.
ROW_ORDER = "row_order"


class SourceKind(StrEnum):
    """In order of authority: where two sources disagree, the earlier one is believed."""

    CURATOR = "curator"
    SYLLABUS = "syllabus"
    STARTER = "starter"
    AISTPP = "aistpp"
    MOTION = "motion"
    DBPEDIA = "dbpedia"
    RDF = "rdf"
    TEXTBOOK = "textbook"
    YOUTUBE = "youtube"
    PRACTICE = "practice"


# Seeing a transition danced or reading of it does not make it allowed.
ALLOWING_SOURCES = (SourceKind.CURATOR, SourceKind.SYLLABUS, SourceKind.STARTER)


@dataclass(frozen=True)
class Source:
    kind: SourceKind
    # A file's name, or empty where the kind has one source only.
    name: str = ""
    # Who made the data and under what terms. Exports repeat it.
    credit: str = ""
    # Where a file was read, which tells apart two files of one name.
    location: str = ""
    # A whole source withdraws what it no longer says. A partial one speaks only for the entities
    # that it yields on their own, and for the links that leave them; the rest stays as it was.
    partial: bool = False
    # Whether an exact copy of a source that was read elsewhere becomes that source.
    replaces_its_copy: bool = True

    @property
    def id(self) -> str:
        return f"{self.kind}:{self.name}" if self.name else str(self.kind)


# It gives a move the load of its recordings, and is no reason for the move to exist.
MEASURED_LOADS = Source(SourceKind.MOTION, "loads")


@dataclass(frozen=True)
class Entity:
    """Yielded on its own it is described; at the end of a link it may be just a class and a name."""

    entity_class: EntityClass
    name: str
    # The name of a move's style. It is part of the move's identity, and gives its BELONGS_TO_STYLE edge.
    style: str | None = None
    aliases: Sequence[str] = ()
    properties: Properties = field(default_factory=dict)
    # Set it where a name is no identity ("resource:youtube/dQw4"), or to mean an entity of the graph.
    # Without it, the entity is matched to the graph by its name, aliases and style.
    id: str | None = None

    @cached_property
    def key(self) -> str:
        if self.id:
            return self.id
        scope = f"{slug(self.style)}/" if self.style else ""
        return f"{self.entity_class.lower()}:{scope}{slug(self.name)}"


# Not frozen, which would make a million of them three times as slow to build.
@dataclass(slots=True)
class Link:
    head: Entity
    relation: Relation
    tail: Entity
    confidence: float = 1.0
    # For example `evidence` (the sentence), `cue` or `start_seconds`.
    properties: Properties = field(default_factory=dict)
    # For a dynamic relation: how often it was seen on each ISO date, or on "" where the date is unknown.
    seen: Mapping[str, int] = field(default_factory=dict)
    # The file and line that say so, for a message.
    place: tuple[str, int] | None = None


@dataclass(frozen=True, slots=True)
class Suggestion:
    """A fact too unsure for the graph. It waits in the review queue."""

    fact: Entity | Link
    reason: str
    confidence: float


@dataclass(frozen=True, slots=True)
class Retraction:
    """A partial source takes back all that it said of this entity, links included."""

    entity_id: str


@dataclass(frozen=True, slots=True)
class Rejection:
    """A row or file that could not be read. While a whole source has one, none of it is withdrawn."""

    file: str
    line: int | None
    cause: str

    def __str__(self) -> str:
        if not self.line and self.cause.startswith(self.file):
            return self.cause
        return f"{self.file}, line {self.line}: {self.cause}" if self.line else f"{self.file}: {self.cause}"


@dataclass(frozen=True, slots=True)
class Notice:
    """Something the user should know that is no fault, such as files left out on purpose."""

    text: str


@dataclass(frozen=True, slots=True)
class Credit:
    """Terms that the source states of itself, known only once it is read."""

    text: str


Record = Entity | Link | Suggestion | Retraction | Rejection | Notice | Credit


@dataclass(frozen=True)
class Answers:
    """What the user has decided of the things that an import would ask."""

    # By the question's id.
    given: Mapping[str, bool] = field(default_factory=dict)
    # A file replaces the last one of its name and place, whatever it holds.
    replace: bool = False


class Described(Protocol):
    def describe(self) -> str: ...


@dataclass(frozen=True)
class Feed:
    """One source, and what it says now."""

    source: Source
    records: Iterable[Record]
    # A digest of everything that decides the records. When it is the same as last time, they are not read.
    fingerprint: str = ""
    # How a reader made sense of a source that has no fixed form, for a preview to show.
    understanding: Described | None = field(default=None, kw_only=True)
    answers: Answers = Answers()
