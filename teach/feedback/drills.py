"""The Fault that each kind of finding is, and the drills that mend it."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from ingest.syllabus.feed import starter_feed
from kg.ontology import FAULT, Relation
from kg.records import Entity, Link, SourceKind
from kg.values import as_text, as_texts
from motion.feedback.faults.fault import Kind
from teach.lessons.curriculum import Topic, drill_rank
from teach.lessons.curriculum_cache import read_curriculum
from teach.services import Services

FAULTS = {
    Kind.EARLY: Entity(FAULT, "Rushing the beat"),
    Kind.LATE: Entity(FAULT, "Dragging behind the beat"),
    Kind.ANGLE: Entity(FAULT, "Misplaced limb"),
    Kind.RANGE: Entity(FAULT, "Movement too small"),
    Kind.SIDE: Entity(FAULT, "Wrong side"),
    Kind.SKIPPED: Entity(FAULT, "Skipped steps"),
    Kind.BALANCE: Entity(FAULT, "Off balance"),
    Kind.WEIGHT: Entity(FAULT, "Incomplete weight transfer"),
}


@dataclass(frozen=True)
class Drill:
    id: str
    name: str
    description: str | None


@dataclass(frozen=True)
class Remedy:
    kind: Kind
    fault: str
    fault_id: str
    # The easiest first, and of those the one most aimed at this fault.
    drills: list[Drill]


def remedies(services: Services | None, may_do: Callable[[Topic], bool] | None = None) -> dict[Kind, Remedy]:
    """From the graph, so that a curator's edits hold. The starter curriculum serves where it has none.

    `may_do` is for a learner with restrictions. Only the graph's drills can be judged by it.
    """
    return {kind: _remedy(services, kind, fault, may_do) for kind, fault in FAULTS.items()}


def _remedy(
    services: Services | None, kind: Kind, fault: Entity, may_do: Callable[[Topic], bool] | None
) -> Remedy:
    spare = [] if may_do else _starter_drills().get(fault.key, [])
    if services is None:
        return Remedy(kind, fault.name, fault.key, spare)
    graph, curriculum = services.graph(), read_curriculum(services)
    named = (entry for entry in graph.catalogue.named(fault.name) if entry.entity_class is FAULT)
    entry = graph.catalogue.get(fault.key) or next(named, None)
    if entry is None:
        return Remedy(kind, fault.name, fault.key, spare)
    topics = [curriculum.topics[key] for key in curriculum.drills.get(entry.id, ())]
    # With none in the graph, either a curator took the starter's away or they were never there.
    if not topics and SourceKind.STARTER not in as_texts(graph.properties([entry.id])[0].get("sources")):
        return Remedy(kind, entry.name, entry.id, spare)
    drills = [Drill(topic.id, topic.name, topic.description) for topic in filter(may_do, topics)]
    return Remedy(kind, entry.name, entry.id, drills)


@cache
def _starter_drills() -> dict[str, list[Drill]]:
    links = [
        record
        for record in starter_feed().records
        if isinstance(record, Link) and record.relation is Relation.CORRECTS
    ]
    corrected = Counter(link.head.key for link in links)

    def place(link: Link) -> tuple[float, int, str]:
        return drill_rank(link.head.key, as_text(link.head.properties.get("level")), corrected[link.head.key])

    drills: dict[str, list[Drill]] = {}
    for link in sorted(links, key=place):
        drill = Drill(link.head.key, link.head.name, as_text(link.head.properties.get("description")))
        drills.setdefault(link.tail.key, []).append(drill)
    return drills
