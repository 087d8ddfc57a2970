"""The curriculum, kept until the graph changes. Each style is read when a plan first touches it."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import cache
from typing import Generic, TypeVar

from kg.merge.claims import View, link_key
from kg.names import fold
from kg.ontology import MOVE, RESOURCE, SKILL, STYLE, EntityClass, Relation
from kg.read.catalogue import Catalogue, Entry
from kg.read.neighbourhood import Edge
from kg.read.snapshot import Snapshot
from kg.records import ALLOWING_SOURCES, SourceKind
from kg.values import as_number, as_text, as_texts
from motion.steps.sequences.joining import Need
from teach.charts.transitions import join
from teach.lessons.curriculum import (
    Curriculum,
    Fault,
    Kind,
    Load,
    Origin,
    Resource,
    Topic,
    drill_rank,
    with_prerequisites,
)
from teach.library.clips import clip_of
from teach.load.moves import Loads, loads_in
from teach.safety.anatomy import read_anatomy
from teach.safety.evidence import evidence_of
from teach.safety.moves import Demands, demands_of, within_style
from teach.services import Services

Key = TypeVar("Key")
Value = TypeVar("Value")
# A style, and the kind of topic.
Batch = tuple[str | None, Kind]

_SKILL_LOAD = Load(25)
_CUES = {"cue": "", "leader_cue": "Leader: ", "follower_cue": "Follower: "}
_TEACHING = (Relation.TEACHES, Relation.CORRECTS, Relation.RELATED_TO)
_RESOURCE_ORDER = {"video": 0, "recording": 1}
_RESOURCES_KEPT = 3
_STATED = "prepares for"


def read_curriculum(services: Services) -> Curriculum:
    graph, loads = services.graph(), loads_in(services)
    return graph.cached(("curriculum", loads), lambda: _Reader(services.school, graph, loads).curriculum())


class _Ids(Collection[str]):
    def __init__(self, catalogue: Catalogue, classes: Collection[EntityClass]) -> None:
        self._catalogue = catalogue
        self._classes = classes

    def __contains__(self, key: object) -> bool:
        entry = self._catalogue.get(key) if isinstance(key, str) else None
        return entry is not None and entry.entity_class in self._classes

    def __iter__(self) -> Iterator[str]:
        return (entry.id for entry in self._catalogue if entry.entity_class in self._classes)

    def __len__(self) -> int:
        return sum(1 for _ in self)


def style_id(catalogue: Catalogue, style: str) -> str:
    return catalogue.find(style, STYLE).id


class _Lazy(Mapping[Key, Value], Generic[Key, Value]):
    def __init__(self, keys: Collection[Key], make: Callable[[Key], Value]) -> None:
        self._keys = keys
        self._make = make
        self._made: dict[Key, Value] = {}

    def __getitem__(self, key: Key) -> Value:
        if key not in self._made:
            if key not in self._keys:
                raise KeyError(key)
            self._made[key] = self._make(key)
        return self._made[key]

    def __contains__(self, key: object) -> bool:
        return key in self._made or key in self._keys

    def __iter__(self) -> Iterator[Key]:
        return iter(self._keys)

    def __len__(self) -> int:
        return len(self._keys)


class _Reader:
    def __init__(self, school: str | None, graph: Snapshot, loads: Loads) -> None:
        self._school = school
        self._loads = loads
        self._graph = graph
        self._catalogue = catalogue = graph.catalogue
        self._parents = {style.id: style.style_ids for style in catalogue.of_class(STYLE)}
        # Each school has a reader, so nothing here is built for the whole library.
        self._batch_of = _Lazy(_Ids(catalogue, (MOVE, SKILL)), lambda key: self._batch(catalogue.find(key)))
        self._members = cache(self._members_of)
        self._read: dict[Batch, dict[str, Topic]] = {}
        self._anatomy = read_anatomy(graph)
        self._demands_read: dict[Batch, dict[str, Demands]] = {}
        self._topics = _Lazy(self._batch_of, self._topic)
        self._claimed = _Lazy(self._batch_of, self._claimed_needs)

    def curriculum(self) -> Curriculum:
        ids, catalogue = self._batch_of, self._catalogue
        return Curriculum(
            topics=self._topics,
            loads=_Lazy(ids, self._load),
            prerequisites=_Lazy(ids, self._needs),
            transitions=_Lazy(
                ids, lambda key: {edge.other_id: edge.count for edge in self._allowed(key, True)}
            ),
            leaders_of=_Lazy(ids, lambda key: [edge.other_id for edge in self._allowed(key, False)]),
            unlocks_of=_Lazy(ids, lambda key: self._linked(key, Relation.PREREQUISITE_OF, True)),
            drills=_Lazy(_Ids(catalogue, set(EntityClass) - {RESOURCE}), self._drills),
            figure_ids=_Lazy({*self._parents, None}, lambda style: self._members((style, Kind.FIGURE))),
            has_name=lambda name: any(each.entity_class in (MOVE, SKILL) for each in catalogue.named(name)),
            anatomy=self._anatomy,
            style_names={style.id: style.name for style in catalogue.of_class(STYLE)},
            style_parents=self._parents,
            join_note=cache(self._join_note),
        )

    def _join_note(self, before: str, after: str) -> str | None:
        joined = join(self._graph, before, after)
        # Dancers vary the amount of turn without being told.
        return joined.reason if joined and joined.needs not in (None, Need.VARIANT) else None

    def _batch(self, entry: Entry) -> Batch:
        kind = (
            Kind.SKILL
            if entry.entity_class is SKILL
            else Kind.DRILL
            if entry.kind == "drill"
            else Kind.FIGURE
        )
        # A figure of both Waltz and Ballroom is a waltz figure.
        for style in entry.style_ids:
            if not any(style in self._parents.get(other, ()) for other in entry.style_ids):
                return style, kind
        return min(entry.style_ids, default=None), kind

    def _members_of(self, batch: Batch) -> list[str]:
        entries = (
            entry for entry in self._catalogue.of_style(batch[0] or "") if entry.entity_class in (MOVE, SKILL)
        )
        return sorted(entry.id for entry in entries if self._batch(entry) == batch)

    def _topic(self, key: str) -> Topic:
        batch = self._batch_of[key]
        if batch not in self._read:
            graph, ids = self._graph, self._members(batch)
            edges = graph.edges(ids)
            # What its topics and their drills will ask for, in two queries and not one each.
            faults = {edge.other_id for own in edges for edge in own if edge.relation is Relation.HAS_FAULT}
            resources = {edge.other_id for own in edges for edge in _resource_edges(self._catalogue, own)}
            graph.properties([*ids, *faults, *resources])
            graph.edges([*faults])
            self._read[batch] = {each: _topic(graph, each, batch, self._demands(each)) for each in ids}
        return self._read[batch][key]

    def _demands(self, key: str) -> Demands:
        """With those of the figures that it is made of."""
        parts, demands = [key], self._own_demands(key)
        for part in parts:
            for edge in self._graph.edges([part])[0]:
                is_part = edge.outgoing and edge.relation is Relation.HAS_STEP
                if is_part and edge.other_id in self._batch_of and edge.other_id not in parts:
                    parts.append(edge.other_id)
                    demands |= self._own_demands(edge.other_id)
        return demands

    def _own_demands(self, key: str) -> Demands:
        style, kind = batch = self._batch_of[key]
        if batch not in self._demands_read:
            ids = self._members(batch)
            found = [demands_of(each, self._anatomy) for each in evidence_of(self._graph, ids)]
            found = within_style(found) if style and kind is Kind.FIGURE else found
            self._demands_read[batch] = dict(zip(ids, found, strict=True))
        return self._demands_read[batch][key]

    def _edges(self, key: str, relation: Relation, outgoing: bool) -> list[Edge]:
        """Those to other topics."""
        edges = self._graph.edges([self._topics[key].id])[0]
        return [
            e
            for e in edges
            if e.relation is relation and e.outgoing == outgoing and e.other_id in self._topics
        ]

    def _linked(self, key: str, relation: Relation, outgoing: bool) -> list[str]:
        return [edge.other_id for edge in self._edges(key, relation, outgoing)]

    def _allowed(self, key: str, outgoing: bool) -> list[Edge]:
        return [edge for edge in self._edges(key, Relation.FOLLOWED_BY, outgoing) if edge.allowed]

    def _claimed_needs(self, key: str) -> dict[str, str]:
        return dict.fromkeys(self._linked(key, Relation.HAS_STEP, True), "is part of") | {
            edge.other_id: _STATED
            if edge.sources[0].startswith(ALLOWING_SOURCES)
            else "is said to prepare for"
            for edge in self._edges(key, Relation.PREREQUISITE_OF, False)
        }

    def _needs(self, key: str) -> dict[str, str]:
        """A syllabus's and a curator's count. A book's, and a figure's parts, count where they fit."""

        def fits(need: str) -> bool:
            is_higher = (self._topics[need].height or 0) > (self._topics[key].height or float("inf"))
            return not is_higher and key not in with_prerequisites(self._claimed, [need])

        return {
            need: words
            for need, words in self._claimed[key].items()
            if (not self._school_overrules(need, key) if words == _STATED else fits(need))
        }

    def _school_overrules(self, need: str, key: str) -> bool:
        """The library may come to teach in the other order than a school, and then the school's holds."""

        def is_hers(head: str, tail: str) -> bool:
            link = link_key(head, Relation.PREREQUISITE_OF, tail)
            return self._claimed[tail][head] == _STATED and self._catalogue.has_own_link(link)

        if not self._school or is_hers(need, key):
            return False
        earlier = with_prerequisites(self._claimed, [need])
        return key in earlier and any(
            is_hers(head, tail) and key in with_prerequisites(self._claimed, [head])
            for tail in earlier
            for head in self._claimed[tail]
        )

    def _drills(self, key: str) -> list[str]:
        drills = {
            edge.other_id
            for edge in self._graph.edges([key])[0]
            if edge.relation in _TEACHING
            and not edge.outgoing
            and self._batch_of.get(edge.other_id, (None, None))[1] is Kind.DRILL
        }

        def place(drill: str) -> tuple[float, int, str]:
            faults = sum(edge.relation is Relation.CORRECTS for edge in self._graph.edges([drill])[0])
            return drill_rank(drill, self._topics[drill].level, faults)

        return sorted(drills, key=place)

    def _load(self, key: str) -> Load:
        if self._topics[key].kind is Kind.SKILL:
            return _SKILL_LOAD
        # The loads can be of a later snapshot, which it has left.
        found = self._loads.of_moves([key]).get(key)
        return Load(found.score, found.estimated) if found else _SKILL_LOAD


def _topic(graph: Snapshot, key: str, batch: Batch, demands: Demands) -> Topic:
    catalogue, [edges], [own] = graph.catalogue, graph.edges([key]), graph.properties([key])
    entry = catalogue.get(key)
    assert entry is not None

    def linked(*relations: Relation) -> list[tuple[Edge, Entry]]:
        out = [edge for edge in edges if edge.outgoing and edge.relation in relations]
        return [(edge, other) for edge in out if (other := catalogue.get(edge.other_id))]

    def properties(other_id: str) -> View:
        return graph.properties([other_id])[0]

    return Topic(
        id=key,
        name=entry.name,
        kind=batch[1],
        style=batch[0],
        level=entry.level,
        origin=_origin(as_texts(own.get("sources"))),
        row=int(as_number(own.get("row_order"), 0)) or None,
        description=as_text(own.get("description")),
        timing=as_text(own.get("timing")),
        cues=tuple(_cues(own)),
        demands=demands,
        supervision=fold(str(own.get("supervision") or "no")) not in ("no", "false"),
        skills={other.id: other.name for _, other in linked(Relation.REQUIRES_SKILL, Relation.TEACHES)},
        body_parts=tuple(other.name for _, other in linked(Relation.ENGAGES)),
        faults=tuple(
            Fault(
                other.id, other.name, as_text(edge.properties.get("cue") or properties(other.id).get("cue"))
            )
            for edge, other in linked(Relation.HAS_FAULT)
        ),
        resources=tuple(
            Resource(
                other.id,
                other.name,
                other.kind,
                _web_address(properties(other.id).get("url")),
                clip.start_seconds,
                clip.end_seconds,
                clip.file,
            )
            for edge in _resource_edges(catalogue, edges)
            if (other := catalogue.get(edge.other_id))
            and (clip := clip_of(other.id, properties(other.id), edge.properties))
        ),
    )


def _origin(sources: Sequence[str]) -> Origin:
    """A move that names no source was made by hand. A curator's edit does not make a move the school's."""
    kinds = {source.partition(":")[0] for source in sources} or {SourceKind.CURATOR}
    if SourceKind.SYLLABUS in kinds or kinds == {SourceKind.CURATOR}:
        return Origin.SCHOOL
    return Origin.STARTER if SourceKind.STARTER in kinds else Origin.ELSEWHERE


def _cues(properties: View) -> Iterator[str]:
    for name, role in _CUES.items():
        yield from (f"{role}{text}" for text in as_texts(properties.get(name)))
    # Sheets that a program wrote have cells such as ['RF'].
    if foot := re.sub(r"""[]['"]""", "", " or ".join(as_texts(properties.get("start_foot")))):
        yield f"Start on {foot}."


def _resource_edges(catalogue: Catalogue, edges: list[Edge]) -> list[Edge]:
    """The surest of each kind first, so that videos do not crowd out a passage."""
    turns: Counter[str | None] = Counter()
    ranked: dict[str, tuple[int, int, Edge]] = {}
    teaching = [edge for edge in edges if edge.relation in _TEACHING and not edge.outgoing]
    for edge in sorted(teaching, key=lambda edge: (edge.relation is Relation.RELATED_TO, -edge.confidence)):
        other = catalogue.get(edge.other_id)
        if other and other.entity_class is RESOURCE and other.kind != "phrase":
            turns[other.kind] += 1
            ranked.setdefault(other.id, (turns[other.kind], _RESOURCE_ORDER.get(other.kind or "", 2), edge))
    return [edge for *_, edge in sorted(ranked.values(), key=lambda each: each[:2])[:_RESOURCES_KEPT]]


def _web_address(url: object) -> str | None:
    return url if isinstance(url, str) and url.startswith(("https://", "http://")) else None
