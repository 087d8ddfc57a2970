"""What the link model can tell a teacher or a curator: missing links, style, level and similar moves."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice, product

from gnn.data.export import LEVEL_NAMES
from gnn.serving.predictor import Edge, Predictor
from kg.levels import level_rank
from kg.names import fold
from kg.ontology import MOVE, RESOURCE, Relation
from kg.read.catalogue import Catalogue, Entry
from kg.records import Link, Suggestion
from kg.sentences import link_in_words
from runtime.errors import BadInputError
from runtime.progress import track
from teach.answers.link_model import predictor_knowing, transition_predictor
from teach.answers.reasons import reasons_for
from teach.charts.transitions import join
from teach.services import Services

REVIEW_SOURCE = "model"
LEAST_PROBABILITY = 0.005
LEAST_SUGGESTED = 0.05
_REASONS = 3
# A level that no move of the style has is named only if it is this likely.
_LEAST_NEW_LEVEL = 0.15
_NO_PATH = "No short path joins them: this rests on their names and their places in the graph"


@dataclass(frozen=True)
class PredictedLink:
    head_id: str
    head: str
    relation: Relation
    tail_id: str
    tail: str
    probability: float
    why: list[str]

    def describe(self) -> str:
        return link_in_words(self.head, self.relation, self.tail)


@dataclass(frozen=True)
class Chance:
    name: str
    probability: float


@dataclass(frozen=True)
class Classification:
    """The likeliest first. `styles` holds only styles that the move does not have yet."""

    id: str
    # What the graph says. The estimates in `levels` are made without it.
    stated_level: str | None
    levels: list[Chance]
    styles: list[Chance]


@dataclass(frozen=True)
class SimilarMove:
    id: str
    name: str
    styles: list[str]
    similarity: float


def missing_links(
    services: Services, name: str, *, style: str | None = None, relation: str | None = None, limit: int = 10
) -> list[PredictedLink]:
    """The likeliest edges, from or to the entity, that the graph lacks."""
    relations = [relation_named(relation)] if relation else list(Relation)
    entry = services.catalogue().find(name, style=style)
    predictor = predictor_knowing(services, [entry])
    settled = _settled(services, [entry.id])
    chances: dict[Edge, float] = {}
    # A transition gets the chance that a recommendation gives it.
    of_transitions = transition_predictor(services, entry) if entry.entity_class is MOVE else None
    readers = (
        {Relation.FOLLOWED_BY: of_transitions} if of_transitions and of_transitions.knows(entry.id) else {}
    )
    for each, inbound in product(relations, (False, True)):
        for other, chance in (
            readers.get(each, predictor).missing(entry.id, each, LEAST_PROBABILITY, inbound=inbound).items()
        ):
            edge = (other, each, entry.id) if inbound else (entry.id, each, other)
            if edge not in settled:
                chances[edge] = chance
    return list(islice(_explained(services, chances, predictor), limit))


def classify(services: Services, name: str, *, style: str | None = None) -> Classification:
    catalogue = services.catalogue()
    move = catalogue.find(name, MOVE, style)
    predictor = predictor_knowing(services, [move])
    styles = predictor.missing(move.id, Relation.BELONGS_TO_STYLE, LEAST_PROBABILITY, inbound=False)
    return Classification(
        move.id,
        move.level,
        _named_levels(catalogue, move, predictor.levels(move.id) or []),
        [
            Chance(entry.name, round(chance, 3))
            for key, chance in styles.items()
            if key not in move.style_ids and (entry := catalogue.get(key))
        ],
    )


def similar_moves(
    services: Services, name: str, *, style: str | None = None, own_style: bool = False, limit: int = 10
) -> list[SimilarMove]:
    catalogue = services.catalogue()
    move = catalogue.find(name, MOVE, style)
    barred = set() if own_style else set(move.style_ids)
    candidates = {
        entry.id: entry
        for entry in catalogue.of_class(MOVE)
        if entry.id != move.id and entry.kind == move.kind and barred.isdisjoint(entry.style_ids)
    }
    cosines = predictor_knowing(services, [move, *candidates.values()]).similar(
        move.id, candidates, len(candidates)
    )
    # In a move's text, its timing and description outweigh its name, which teachers go by first.
    likeness = {
        key: (cosines.get(key, 0) + _shared_words(move.name, entry.name)) / 2
        for key, entry in candidates.items()
    }
    return [
        SimilarMove(key, candidates[key].name, catalogue.styles_of(candidates[key]), round(likeness[key], 3))
        for key in sorted(likeness, key=lambda key: (-likeness[key], key))[:limit]
        if likeness[key] > 0
    ]


def suggest_links(services: Services, *, at_least: float = 0.5, limit: int = 50) -> list[PredictedLink]:
    """Send the likeliest missing links of the whole graph to the review queue, and return those new to it."""
    if not LEAST_SUGGESTED <= at_least <= 1:
        raise BadInputError(f"{at_least} is no useful probability.", f"Give one from {LEAST_SUGGESTED} to 1.")
    catalogue, predictor = services.catalogue(), predictor_knowing(services)
    heads = [
        entry.id for entry in catalogue if entry.entity_class is not RESOURCE and predictor.knows(entry.id)
    ]
    chances = {
        edge: chance
        for relation in track(list(Relation), "Looking for missing links")
        for edge, chance in predictor.likely_edges(heads, relation, at_least).items()
    }
    settled = _settled(services, {head for head, _, _ in chances})
    links = _explained(services, {edge: chances[edge] for edge in chances.keys() - settled}, predictor)
    queued = (
        link for link in links if services.reviews.suggest(REVIEW_SOURCE, [_suggestion(link, catalogue)])
    )
    return list(islice(queued, limit))


def relation_named(name: str) -> Relation:
    for relation in Relation:
        if fold(relation) == fold(name):
            return relation
    raise BadInputError(f"There is no relation called {name!r}.", f"Use one of {', '.join(Relation)}.")


def _settled(services: Services, entity_ids: Iterable[str]) -> set[Edge]:
    """The edges that the graph has now, perhaps since training, and the reverses that they rule out."""
    ids = sorted(entity_ids)
    stated = {
        (key, edge.relation, edge.other_id) if edge.outgoing else (edge.other_id, edge.relation, key)
        for key, edges in zip(ids, services.graph().edges(ids), strict=True)
        for edge in edges
    }
    return stated | {
        (tail, relation, head) for head, relation, tail in stated if relation is not Relation.FOLLOWED_BY
    }


def _explained(
    services: Services, chances: dict[Edge, float], predictor: Predictor
) -> Iterator[PredictedLink]:
    """The likeliest first, without those that a curator deleted or rejected, or that the feet forbid."""
    graph = services.graph()
    catalogue, refused = graph.catalogue, services.refused_links(chances)
    for edge in sorted(chances, key=lambda edge: (-chances[edge], edge)):
        head, tail = catalogue.get(edge[0]), catalogue.get(edge[2])
        if not (head and tail) or edge in refused:
            continue
        joined = join(graph, head.id, tail.id) if edge[1] == Relation.FOLLOWED_BY else None
        if joined is None or joined.possible:
            why = list(islice(reasons_for(edge, predictor, graph), _REASONS)) or [_NO_PATH]
            why += [joined.reason.removesuffix(".")] if joined else []
            ends = (head.id, catalogue.label(head), edge[1], tail.id, catalogue.label(tail))
            yield PredictedLink(*ends, round(chances[edge], 3), why)


def _suggestion(link: PredictedLink, catalogue: Catalogue) -> Suggestion:
    head, tail = (entry.as_entity() for entry in map(catalogue.find, (link.head_id, link.tail_id)))
    return Suggestion(Link(head, link.relation, tail, link.probability), link.why[0], link.probability)


def _named_levels(catalogue: Catalogue, move: Entry, chances: list[float]) -> list[Chance]:
    """In the commonest word of the move's own style, such as Bronze, where it has one for that rank."""
    words = Counter(
        entry.level for entry in catalogue.of_class(MOVE) if entry.level and entry.style_ids == move.style_ids
    )
    used = {level_rank(word): word for word, _ in reversed(words.most_common())}
    named = {
        used.get(rank) or LEVEL_NAMES[rank - 1]: chance
        for rank, chance in enumerate(chances, 1)
        if rank in used or not used or chance >= _LEAST_NEW_LEVEL
    }
    levels = [Chance(name, round(chance, 3)) for name, chance in named.items()]
    return sorted(levels, key=lambda level: -level.probability)


def _shared_words(one: str, other: str) -> float:
    """The cosine of two names as sets of words."""
    ours, theirs = set(fold(one).split()), set(fold(other).split())
    return len(ours & theirs) / math.sqrt(len(ours) * len(theirs) or 1)
