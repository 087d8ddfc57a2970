"""The load of the graph's moves: what their recordings scored, or else an estimate."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cache
from statistics import fmean

from ingest.recordings.memos import ID_PREFIX
from kg.levels import level_rank
from kg.ontology import MOVE, Relation
from kg.read.catalogue import Catalogue, Entry
from kg.read.neighbourhood import Edge
from kg.read.snapshot import Snapshot
from kg.records import MEASURED_LOADS, Feed
from kg.values import as_number
from motion.load.scale import usual_load
from runtime.workspace import Workspace
from teach.load.recorded import recorded_loads
from teach.load.serving import Tuning, tuning_of
from teach.services import Services

# How much of an estimate comes from the moves around it, when the move has a level of its own.
NEIGHBOUR_SHARE = 0.2
# What each step that a move is made of, and each skill that it needs, adds, up to so many of them.
PER_PART, MOST_PARTS = 1.0, 5
# A drill isolates one thing, so it is lighter than a figure of its level.
DRILL_SHARE = 0.6
# For a move of which nothing is known: between the second level and the third.
UNKNOWN_RANK = 2.5
_NEIGHBOURLY = {Relation.FOLLOWED_BY, Relation.PREREQUISITE_OF, Relation.HAS_STEP, Relation.DERIVED_FROM}
_PARTS = {Relation.HAS_STEP, Relation.REQUIRES_SKILL}


@dataclass(frozen=True, slots=True)
class MoveLoad:
    score: float
    estimated: bool
    # Where the score comes from, in words.
    basis: str


class Loads:
    """Those of one snapshot of the graph, by one model."""

    def __init__(self, graph: Snapshot, workspace: Workspace, tuning: Tuning | None) -> None:
        self._graph = graph
        self._moves: dict[str, MoveLoad] = {}
        loads = graph.values("load")
        usable = {key: load for key, load in loads.items() if 0 <= as_number(load, -1) <= 100}
        # Each entity's property `load`, where that is a number on the scale. A school's are a view of the
        # library's, and a copy is kept only if one was mistyped.
        self.stored: Mapping[str, float] = loads if len(usable) == len(loads) else usable
        self.current = self.stored
        if tuning:
            from teach.load.rescoring import Rescored

            self.current = Rescored(self.stored, graph, workspace, tuning)

    def of_moves(self, ids: Iterable[str]) -> dict[str, MoveLoad]:
        """From 0 to 100, for those of `ids` that the graph has. None depends on the others asked."""
        graph, known = self._graph, self._moves
        entries = [entry for entry in map(graph.catalogue.get, ids) if entry]
        if new := [entry for entry in entries if entry.id not in known]:
            for entry, edges in zip(new, graph.edges([entry.id for entry in new]), strict=True):
                known[entry.id] = _load_of(entry, edges, self.current, graph.catalogue)
        return {entry.id: known[entry.id] for entry in entries}


def loads_in(services: Services) -> Loads:
    graph, tuning = services.graph(), tuning_of(services.workspace, services.school)
    return graph.cached(("loads", tuning), lambda: Loads(graph, services.workspace, tuning))


def entity_load(services: Services, entry: Entry) -> MoveLoad | None:
    """Of a move, a recording or a phrase."""
    loads = loads_in(services)
    if entry.entity_class is MOVE:
        return loads.of_moves([entry.id]).get(entry.id)
    score = loads.current.get(entry.id) if entry.kind in ("recording", "phrase") else None
    return None if score is None else MoveLoad(score, False, "its motion")


def move_loads_feed(services: Services) -> Feed:
    """Each move that was recorded here carries the mean load of all the recordings that it has."""
    graph, stored = services.graph(), loads_in(services).stored
    own = [
        key
        for key in stored
        if key.startswith(ID_PREFIX) and (graph.catalogue.is_own(key) or not services.school)
    ]
    taught = {e.other_id for edges in graph.edges(own) for e in edges if e.relation is Relation.TEACHES}
    moves = [move for move in map(graph.catalogue.get, sorted(taught)) if move and move.entity_class is MOVE]
    loads = [recorded_loads(edges, stored).values() for edges in graph.edges([move.id for move in moves])]
    loaded = [
        replace(move.as_entity(), properties={"load": round(fmean(recorded), 1)})
        for move, recorded in zip(moves, loads, strict=True)
    ]
    return Feed(MEASURED_LOADS, loaded)


def _load_of(entry: Entry, edges: list[Edge], stored: Mapping[str, float], catalogue: Catalogue) -> MoveLoad:
    if recorded := recorded_loads(edges, stored):
        score = stored.get(entry.id, fmean(recorded.values()))
        basis = "its recording" if len(recorded) == 1 else f"its {len(recorded)} recordings"
        return MoveLoad(round(score, 1), False, basis)
    if entry.id in stored:
        return MoveLoad(float(stored[entry.id]), True, "its property `load`")
    around = [
        load
        for other_id in {edge.other_id for edge in edges if edge.relation in _NEIGHBOURLY} - {entry.id}
        if (other := catalogue.get(other_id)) and other.entity_class is MOVE
        if (load := stored.get(other_id, _by_level(other.level))) is not None
    ]
    own = _by_level(entry.level)
    if own is not None and around:
        score, basis = own + NEIGHBOUR_SHARE * (fmean(around) - own), "its level and its neighbours"
    elif own is not None:
        score, basis = own, "its level"
    elif around:
        score, basis = fmean(around), "its neighbours"
    else:
        score, basis = (
            usual_load(1 if entry.kind == "drill" else UNKNOWN_RANK),
            "a usual move of no known level",
        )
    parts = sum(edge.outgoing and edge.relation in _PARTS for edge in edges)
    # A figure of two parts is usual, and a syllabus that lists none says nothing.
    score += PER_PART * (min(parts, MOST_PARTS) - 2) if parts else 0
    return MoveLoad(round(min(100, score * (DRILL_SHARE if entry.kind == "drill" else 1)), 1), True, basis)


@cache
def _by_level(level: str | None) -> float | None:
    rank = level_rank(level)
    return None if rank is None else usual_load(rank)
