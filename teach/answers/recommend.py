"""What to dance after a move. What is known comes before what is predicted, and each says why."""

from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import islice

from gnn.serving.predictor import Predictor
from kg.levels import is_within, level_height, level_rank
from kg.ontology import MOVE, Relation
from kg.read.catalogue import Entry
from kg.read.neighbourhood import Edge
from kg.read.snapshot import Snapshot
from kg.records import SourceKind
from motion.steps.sequences.joining import Need
from runtime.errors import BadInputError
from teach.answers.link_model import transition_predictor
from teach.answers.reasons import reasons_for
from teach.charts.transitions import can_follow, join
from teach.services import Services

# Below this, a prediction is more likely to mislead a teacher than to help her.
LEAST_PROBABILITY = 0.1
_NEEDS_MORE = 0.02


class Basis(StrEnum):
    """From the surest down. Each takes a quarter of the scores from 1 to 0."""

    SYLLABUS = "syllabus"
    STARTER = "starter"
    OBSERVED = "observed"
    PREDICTED = "predicted"


@dataclass(frozen=True)
class Recommendation:
    id: str
    name: str
    level: str | None
    score: float
    basis: Basis
    allowed: bool
    why: str
    # What the two charts ask for beyond dancing one figure after the other.
    needs: Need | None = None


def recommend(
    services: Services, move: str, *, style: str | None = None, level: str | None = None, limit: int = 10
) -> list[Recommendation]:
    graph = services.graph()
    catalogue = graph.catalogue
    current = catalogue.find(move, MOVE, style)
    if level is not None and level_height(level) is None:
        raise BadInputError(
            f"The level {level!r} has no known place on the scale.",
            "Use Beginner, Intermediate or Advanced; or Newcomer, Bronze, Silver or Gold.",
        )
    [edges] = graph.edges([current.id])
    known = {edge.other_id: edge for edge in edges if edge.outgoing and edge.relation is Relation.FOLLOWED_BY}
    together = (entry.id for entry in catalogue.in_styles_of(current) if entry.kind == current.kind)
    candidates = [
        entry
        for entry in map(catalogue.get, dict.fromkeys([*known, *together]))
        if entry
        and entry.entity_class is MOVE
        and (not known[entry.id].forbidden if entry.id in known else entry is not current)
        and (level is None or level_height(entry.level) is None or is_within(entry.level, level))
    ]
    predictor = transition_predictor(services, current)
    ids = [entry.id for entry in candidates]
    likely = predictor.tails(current.id, Relation.FOLLOWED_BY, ids) if predictor else {}

    found = [
        _known(current, entry, known[entry.id], likely.get(entry.id))
        for entry in candidates
        if entry.id in known
    ]
    if predictor and len(found) < limit:
        new = [e for e in candidates if e.id not in known and likely.get(e.id, 0) >= LEAST_PROBABILITY]
        refused = services.refused_links([(current.id, Relation.FOLLOWED_BY, entry.id) for entry in new])
        new = [entry for entry in new if (current.id, Relation.FOLLOWED_BY, entry.id) not in refused]
        new.sort(key=lambda entry: -likely[entry.id])
        best = list(islice((e for e in new if can_follow(graph, current.id, e.id)), limit - len(found)))
        found += [_predicted(current, entry, likely[entry.id], predictor, graph) for entry in best]
    if level is not None:
        found = [_with_doubt_on_level(each, level) for each in found]
    found = [_with_feet(each, current, graph) for each in found]
    return sorted(found, key=lambda each: (-each.score, each.name))[:limit]


def _with_feet(found: Recommendation, current: Entry, graph: Snapshot) -> Recommendation:
    """A prediction says how the feet allow it. A known transition speaks of them only if it needs more."""
    joined = join(graph, current.id, found.id)
    if joined is None or (joined.needs is None and found.basis is not Basis.PREDICTED):
        return found
    # Of two that a syllabus allows, the one that joins as it is comes first.
    score = found.score - _NEEDS_MORE * (joined.needs is not None and found.allowed)
    return replace(found, score=round(score, 4), why=f"{found.why} {joined.reason}", needs=joined.needs)


def _with_doubt_on_level(found: Recommendation, ceiling: str) -> Recommendation:
    if level_height(found.level) is not None:
        return found
    cause = f"Its level, {found.level}, has no known place on the scale" if found.level else "It has no level"
    return replace(found, why=f"{found.why} {cause}, so it may lie above {ceiling}.")


def _known(current: Entry, follower: Entry, edge: Edge, probability: float | None) -> Recommendation:
    kind, _, name = edge.sources[0].partition(":")
    if not edge.allowed:
        basis, why = (
            Basis.OBSERVED,
            f"It follows {current.name} in {name or kind}, but no syllabus allows it.",
        )
    elif kind == SourceKind.STARTER:
        basis, why = Basis.STARTER, f"The starter curriculum allows it after {current.name}."
    else:
        who = f"The syllabus {name}" if kind == SourceKind.SYLLABUS else "A curator"
        basis, why = Basis.SYLLABUS, f"{who} allows it after {current.name}."
    if edge.count:
        why += f" Seen danced {edge.count} time{'s' * (edge.count > 1)}."
    own, theirs = level_rank(current.level), level_rank(follower.level)
    levels_up = max(theirs - own, 0) if own and theirs else 0
    if levels_up:
        why += f" It is a step up, from {current.level} to {follower.level}."
    # Among known followers, those within reach come first; the model and the counts order the rest.
    merit = 0.6 / (1 + levels_up) + 0.2 * (0.5 if probability is None else probability)
    merit += 0.2 * edge.count / (edge.count + 3)
    return _recommendation(follower, basis, merit, why)


def _predicted(
    current: Entry, follower: Entry, probability: float, predictor: Predictor, graph: Snapshot
) -> Recommendation:
    because = next(reasons_for((current.id, Relation.FOLLOWED_BY, follower.id), predictor, graph), None)
    why = f"Predicted ({probability:.0%}), and in no syllabus" + (f": {because}." if because else ".")
    return _recommendation(follower, Basis.PREDICTED, probability, why)


def _recommendation(entry: Entry, basis: Basis, merit: float, why: str) -> Recommendation:
    score = (len(Basis) - 1 - list(Basis).index(basis) + merit) / len(Basis)
    allowed = basis in (Basis.SYLLABUS, Basis.STARTER)
    return Recommendation(entry.id, entry.name, entry.level, round(score, 4), basis, allowed, why)
