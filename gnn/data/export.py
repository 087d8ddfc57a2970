"""From the knowledge graph to a `Graph`. Only facts are there: predictions wait in the review queue."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta

import numpy as np

from gnn.data.charts import chart_vectors
from gnn.data.graph import NO_LEVEL, Array, Graph
from gnn.data.pictures import picture_vectors
from gnn.data.similarity import nearest_entities, unit_rows
from kg.levels import level_rank
from kg.merge.claims import View, decode_seen
from kg.merge.redirects import Redirects
from kg.ontology import MOVE, STYLE, EntityClass, Relation, allows
from kg.read.catalogue import Entry
from kg.read.neighbourhood import Edge, Triple
from kg.read.snapshot import Snapshot
from kg.values import as_number, as_text, as_texts
from motion.counts import PHRASE_COUNTS
from motion.steps.pattern import Figure
from runtime.errors import NotFoundError
from runtime.text_encoder import encode_texts
from runtime.workspace import Workspace

CLASSES = list(EntityClass)
LEVEL_NAMES = ["Beginner", "Elementary", "Intermediate", "Advanced", "Professional"]
WINDOW_DAYS = 365
_DESCRIPTION_CHARACTERS = 240


@dataclass(frozen=True)
class Material:
    """The library, or a school over it, with the readers of what is no plain property."""

    snapshot: Snapshot
    workspace: Workspace
    figures: Callable[[Sequence[str]], Mapping[str, Figure]]  # of those moves that have a chart
    redirects: Callable[[], Redirects]


@dataclass(frozen=True)
class Scope:
    """The part of the graph to learn from. Empty means all."""

    style_ids: tuple[str, ...] = ()
    relations: tuple[Relation, ...] = ()
    # Sightings outside these dates are not counted, and an edge known only from them is left out.
    since: date | None = None
    until: date | None = None


@dataclass(frozen=True)
class _Entity:
    entity_class: EntityClass
    kind: str | None
    text: str
    level: int
    arrays: str | None
    # A phrase's skeleton is a row of its recording's arrays.
    recording: str | None
    phrase: int


@dataclass(frozen=True)
class _Link:
    head: str
    relation: str
    tail: str
    allowed: bool
    seen: Counter[str]


def graph_of(material: Material, scope: Scope | None = None) -> Graph:
    snapshot = material.snapshot
    return _graph(_entities(snapshot, snapshot.catalogue), snapshot.links(), material, scope or Scope())


def graph_of_styles(material: Material, style_ids: Collection[str]) -> Graph:
    """Their moves and the moves' neighbours. Nothing else of the graph is read."""
    snapshot = material.snapshot
    catalogue = snapshot.catalogue
    moves = [e.id for style in style_ids for e in catalogue.of_style(style) if e.entity_class is MOVE]
    links = {
        (key, edge.relation, edge.other_id)
        if edge.outgoing
        else (edge.other_id, edge.relation, key): edge.properties
        for key, edges in zip(moves, snapshot.edges(moves), strict=True)
        for edge in edges
    }
    ends = {end for head, _, tail in links for end in (head, tail)}
    return _graph(_entities(snapshot, filter(None, map(catalogue.get, ends))), links, material, Scope())


def entity_texts(snapshot: Snapshot, except_kinds: Collection[str]) -> dict[str, str]:
    entities = _entities(snapshot, (entry for entry in snapshot.catalogue if entry.kind not in except_kinds))
    return {key: entity.text for key, entity in entities.items()}


def _graph(
    entities: dict[str, _Entity], stated: Mapping[Triple, View], material: Material, scope: Scope
) -> Graph:
    links, workspace = _facts(stated, entities), material.workspace
    if scope.style_ids:
        kept = _within_styles(scope.style_ids, entities, links)
        entities = {key: entity for key, entity in entities.items() if key in kept}
    ids = sorted(entities)
    number_of = {key: number for number, key in enumerate(ids)}
    relations = [str(relation) for relation in Relation]
    counts = {
        (number_of[link.head], relations.index(link.relation), number_of[link.tail]): count
        for link, count in _counted(links, scope)
        if link.head in number_of
        and link.tail in number_of
        and link.relation in (scope.relations or relations)
    }
    edges = sorted(counts)
    rows = [entities[key] for key in ids]
    classes = np.array([CLASSES.index(entity.entity_class) for entity in rows], np.int64)
    texts = encode_texts([entity.text for entity in rows], workspace)
    vectors = {
        "skeleton": _skeletons(rows, entities, workspace),
        "image": picture_vectors(workspace, ids, material.redirects),
    }
    modalities = {"text": texts} | {name: _stacked(each, len(ids)) for name, each in vectors.items() if each}
    figures = material.figures([key for key in ids if entities[key].entity_class is MOVE])
    return Graph(
        ids,
        relations,
        LEVEL_NAMES,
        np.array(edges, np.int64).reshape(-1, 3),
        np.array([counts[edge] for edge in edges], np.float32),
        classes,
        np.unique([f"{entity.entity_class} {entity.kind}" for entity in rows], return_inverse=True)[1],
        np.array([[[allows(h, relation, t) for t in CLASSES] for h in CLASSES] for relation in Relation]),
        np.array([entity.level for entity in rows], np.int64),
        modalities,
        *nearest_entities(modalities, classes),
        np.array([number_of[key] for key in figures], np.int64),
        chart_vectors(figures.values()),
    )


def _entities(snapshot: Snapshot, entries: Iterable[Entry]) -> dict[str, _Entity]:
    """Book passages are left out: they are many, long to encode, and predict little."""
    kept = [entry for entry in entries if entry.kind != "passage"]
    return {
        entry.id: _Entity(
            entry.entity_class,
            entry.kind,
            _text(entry.name, values.get("timing"), values.get("description")),
            _level(entry.level) if entry.entity_class is MOVE else NO_LEVEL,
            as_text(values.get("arrays")),
            as_text(values.get("recording")),
            int(as_number(values.get("first_count"), 1)) // PHRASE_COUNTS,
        )
        for entry, values in zip(kept, snapshot.properties([entry.id for entry in kept]), strict=True)
    }


def _facts(links: Mapping[Triple, View], entities: dict[str, _Entity]) -> list[_Link]:
    """Those that the ontology allows: a curator can draw any. A transition that one forbade is no fact."""
    return [
        _Link(head, relation, tail, values.get("allowed") is True, decode_seen(as_texts(values.get("seen"))))
        for (head, relation, tail), values in links.items()
        if head in entities and tail in entities
        if allows(entities[head].entity_class, relation, entities[tail].entity_class)
        and not (relation is Relation.FOLLOWED_BY and Edge(relation, True, tail, values).forbidden)
    ]


def _text(name: object, timing: object, description: object) -> str:
    """It names neither style nor level, which the model has to predict."""
    parts = [as_text(name), as_text(timing), (as_text(description) or "")[:_DESCRIPTION_CHARACTERS]]
    return ". ".join(part for part in parts if part)


def _level(level: object) -> int:
    rank = level_rank(as_text(level))
    return rank - 1 if rank else NO_LEVEL


def _within_styles(style_ids: Collection[str], entities: dict[str, _Entity], links: list[_Link]) -> set[str]:
    """The styles, all that belongs to them at any depth, and neighbours that belong to no style."""
    memberships = [link for link in links if link.relation == Relation.BELONGS_TO_STYLE]
    kept = set(style_ids)
    while members := {link.head for link in memberships if link.tail in kept} - kept:
        kept |= members
    styled = {link.head for link in memberships}
    neighbours = {end for link in links if {link.head, link.tail} & kept for end in (link.head, link.tail)}
    return kept | {key for key in neighbours - styled if entities[key].entity_class is not STYLE}


def _counted(links: list[_Link], scope: Scope) -> list[tuple[_Link, int]]:
    """Each link in scope, with its sightings in the window. Those without a date always count."""
    since, until = scope.since or date.min, scope.until or date.max
    days = {text: _day(text) for text in {text for link in links for text in link.seen}}
    in_scope = {text for text, day in days.items() if day is None or since <= day <= until}
    newest = max((day for text in in_scope if (day := days[text])), default=date.max)
    window = newest - since if scope.since else timedelta(WINDOW_DAYS)
    counted = {text for text in in_scope if newest - (days[text] or newest) <= window}
    return [
        (link, sum(count for text, count in link.seen.items() if text in counted))
        for link in links
        if link.allowed or not link.seen or not in_scope.isdisjoint(link.seen)
    ]


def _day(text: str) -> date | None:
    try:
        return date.fromisoformat(text)
    except ValueError:
        return None


def _skeletons(rows: list[_Entity], entities: dict[str, _Entity], workspace: Workspace) -> dict[int, Array]:
    vectors = {}
    for number, entity in enumerate(rows):
        recording = entities.get(entity.recording or "", entity)
        try:
            arrays = workspace.get_arrays(recording.arrays) if recording.arrays else {}
        except NotFoundError:
            continue  # It was ingested in another workspace.
        if recording is entity and "embedding" in arrays:
            vectors[number] = arrays["embedding"].ravel()
        elif 0 <= entity.phrase < len(arrays.get("phrase_embeddings", ())):
            vectors[number] = arrays["phrase_embeddings"][entity.phrase]
    return vectors


def _stacked(vectors: dict[int, Array], size: int) -> Array:
    width = Counter(map(len, vectors.values())).most_common(1)[0][0]
    rows = np.zeros((size, width), np.float32)
    for number, vector in vectors.items():
        if len(vector) == width and np.isfinite(vector).all():
            rows[number] = vector
    return unit_rows(rows)
