"""The curriculum, read from the graph and kept until the graph changes."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from cypher import query
from kg.catalogue import Catalogue, Entry
from kg.names import fold
from kg.ontology import FAULT, MOVE, RESOURCE, SKILL, STYLE, Relation
from kg.records import ALLOWING_SOURCES
from kg.values import as_number, as_text, as_texts
from teach.planning.curriculum import Curriculum, Fault, Kind, Load, Resource, Topic, with_prerequisites
from teach.services import Services

_SKILL_LOAD = Load(25)
_RESOURCE_ORDER = {"video": 0, "recording": 1}
_RESOURCES_KEPT = 3


class _Link(NamedTuple):
    head: Entry
    tail: Entry
    allowed: object
    times_seen: object
    cue: object
    sources: object
    confidence: object
    start_seconds: object
    url: object


class _Loads(dict[str, Load]):
    """Filled a style at a time, when first asked: scoring every recording in the graph would take long."""

    def __init__(self, services: Services, topics: dict[str, Topic]) -> None:
        self._services = services
        self._topics = topics

    def __missing__(self, key: str) -> Load:
        from teach.load import move_loads

        asked = self._topics[key]
        if asked.kind is Kind.SKILL:
            return _SKILL_LOAD
        ids = [
            each.id for each in self._topics.values() if (each.style, each.kind) == (asked.style, asked.kind)
        ]
        found = move_loads(self._services, ids)
        self.update({move: Load(round(load.score, 1), load.estimated) for move, load in found.items()})
        # It can have left the graph since the curriculum was read.
        return self.setdefault(key, _SKILL_LOAD)


def read_curriculum(services: Services) -> Curriculum:
    graph = services.graph()
    return graph.cached("curriculum", lambda: _build(services, graph.catalogue))


def _build(services: Services, catalogue: Catalogue) -> Curriculum:
    def links(relation: Relation) -> Iterator[_Link]:
        for head_id, tail_id, *rest in services.store.read(query("curriculum_links", relation=relation))[0][
            "rows"
        ]:
            if (head := catalogue.get(as_text(head_id) or "")) and (
                tail := catalogue.get(as_text(tail_id) or "")
            ):
                yield _Link(head, tail, *rest)

    rows = {
        row[0]: row[1:]
        for row in services.store.read(query("curriculum_entities"))[0]["rows"]
        if isinstance(row[0], str)
    }
    details: defaultdict[str, dict[str, Any]] = defaultdict(dict)
    drills: defaultdict[str, list[str]] = defaultdict(list)
    for link in links(Relation.REQUIRES_SKILL):
        details[link.head.id].setdefault("skills", {})[link.tail.id] = link.tail.name
    for link in links(Relation.ENGAGES):
        details[link.head.id].setdefault("body_parts", []).append(link.tail.name)
    for link in links(Relation.HAS_FAULT):
        if link.tail.entity_class is FAULT and link.tail.id in rows:
            fault = Fault(link.tail.id, link.tail.name, as_text(link.cue or rows[link.tail.id][2]))
            details[link.head.id].setdefault("faults", []).append(fault)
    for link in (*links(Relation.TEACHES), *links(Relation.CORRECTS), *links(Relation.RELATED_TO)):
        if link.head.entity_class is RESOURCE and link.head.kind != "phrase":
            details[link.tail.id].setdefault("resources", []).append(link)
        elif link.head.entity_class is MOVE and link.head.kind == Kind.DRILL:
            drills[link.tail.id].append(link.head.id)
            if link.tail.entity_class is SKILL:
                details[link.head.id].setdefault("skills", {})[link.tail.id] = link.tail.name

    entries = [entry for kind in (MOVE, SKILL) for entry in catalogue.of_class(kind) if entry.id in rows]
    topics = {
        entry.id: _topic(catalogue, entry, rows[entry.id], details.get(entry.id, {})) for entry in entries
    }
    transitions: defaultdict[str, dict[str, int]] = defaultdict(dict)
    for link in links(Relation.FOLLOWED_BY):
        if (
            link.head.id in topics
            and link.tail.id in topics
            and (link.allowed is None or link.allowed is True)
        ):
            transitions[link.head.id][link.tail.id] = int(as_number(link.times_seen, 0))
    uses = Counter(drill for own in drills.values() for drill in own)
    styles = catalogue.of_class(STYLE)
    return Curriculum(
        topics=topics,
        loads=_Loads(services, topics),
        prerequisites=_prerequisites(topics, [*links(Relation.PREREQUISITE_OF)], [*links(Relation.HAS_STEP)]),
        transitions=transitions,
        drills={
            key: sorted(
                topics.keys() & own, key=lambda drill: (topics[drill].height or 1, uses[drill], drill)
            )
            for key, own in drills.items()
        },
        style_names={style.id: style.name for style in styles},
        style_parents={style.id: style.style_ids for style in styles},
    )


def _topic(catalogue: Catalogue, entry: Entry, row: list[Any], details: dict[str, Any]) -> Topic:
    description, timing, cue, leader_cue, follower_cue, impact, supervision, own_type, foot = row
    cues = {"": cue, "Leader: ": leader_cue, "Follower: ": follower_cue, "Start on: ": foot}
    # A figure of both Waltz and Ballroom is a waltz figure.
    broader = {
        parent for key in entry.style_ids if (style := catalogue.get(key)) for parent in style.style_ids
    }
    return Topic(
        id=entry.id,
        name=entry.name,
        kind=Kind.SKILL
        if entry.entity_class is SKILL
        else Kind.DRILL
        if entry.kind == Kind.DRILL
        else Kind.FIGURE,
        style=min(entry.style_ids, key=lambda key: key in broader, default=None),
        level=entry.level,
        other_names=(*entry.aliases, *as_texts(own_type)),
        description=as_text(description),
        timing=as_text(timing),
        cues=tuple(f"{role}{text}" for role, value in cues.items() for text in as_texts(value)),
        impact=as_text(impact),
        supervision=bool(supervision) and fold(str(supervision)) not in ("no", "false"),
        skills=dict(sorted(details.get("skills", {}).items())),
        body_parts=tuple(sorted(details.get("body_parts", ()))),
        faults=tuple(sorted(details.get("faults", ()), key=lambda fault: fault.id)),
        resources=_resources(details["resources"]) if "resources" in details else (),
    )


def _resources(links: list[_Link]) -> tuple[Resource, ...]:
    """The surest of each kind first, so that videos do not crowd out a passage."""
    turns: Counter[str | None] = Counter()
    ranked = []
    for link in sorted(links, key=lambda link: (-as_number(link.confidence, 1), link.head.id)):
        turns[link.head.kind] += 1
        ranked.append((turns[link.head.kind], _RESOURCE_ORDER.get(link.head.kind or "", 2), link))
    return tuple(
        Resource(
            link.head.id,
            link.head.name,
            link.head.kind,
            _web_address(link.url),
            as_number(link.start_seconds, 0) or None,
        )
        for *_, link in sorted(ranked, key=lambda each: each[:2])[:_RESOURCES_KEPT]
    )


def _web_address(url: object) -> str | None:
    return url if isinstance(url, str) and url.startswith(("https://", "http://")) else None


def _prerequisites(
    topics: dict[str, Topic], stated: list[_Link], steps: list[_Link]
) -> dict[str, dict[str, str]]:
    """A syllabus's and a curator's always count. A book's, and a figure's parts, count where they fit."""
    needs: defaultdict[str, dict[str, str]] = defaultdict(dict)
    loose = [(link.head.id, link.tail.id, "is part of") for link in steps]
    for link in sorted(stated, key=lambda link: (link.tail.id, link.head.id)):
        sources = as_texts(link.sources)
        if sources and not any(source.startswith(ALLOWING_SOURCES) for source in sources):
            loose.append((link.tail.id, link.head.id, "is said to prepare for"))
        elif link.head.id in topics and link.tail.id in topics:
            needs[link.tail.id][link.head.id] = "prepares for"
    for later, earlier, words in sorted(loose):
        if later in topics and earlier in topics and later not in with_prerequisites(needs, [earlier]):
            higher = (topics[earlier].height or 0) > (topics[later].height or float("inf"))
            if not higher:
                needs[later].setdefault(earlier, words)
    return dict(needs)
