"""A style's figures, and the transitions between them that a syllabus or a curator allows."""

from collections import Counter
from dataclasses import dataclass, field

from kg.ontology import MOVE, STYLE
from kg.read.catalogue import Catalogue, Entry
from kg.records import SourceKind
from teach.lessons.curriculum_cache import read_curriculum
from teach.library.rhythms import Rhythm, style_rhythm
from teach.services import Services

Transitions = dict[str, list[str]]


@dataclass(frozen=True)
class Charting:
    """What a chart says of one version of a figure. `beat` is the count of the bar on which it starts."""

    variant: str
    counts: int
    beat: int
    whole: bool
    can_open: bool


@dataclass(frozen=True)
class Figure:
    id: str
    name: str
    level: str | None = None
    timing: str = ""
    cue: str = ""
    supervised: bool = False
    charting: Charting | None = None


@dataclass(frozen=True)
class Repertoire:
    """`own` holds the transitions of the teacher's syllabus, and is empty if she has none for this style.

    In `mixed`, a figure for which she gives no follower has the starter curriculum's. In `both`, every
    figure has hers and the starter's.
    """

    style: str
    rhythm: Rhythm
    figures: dict[str, Figure]
    own: Transitions
    mixed: Transitions
    both: Transitions = field(default_factory=dict)


def repertoire_of(services: Services, style: Entry) -> Repertoire:
    return services.cached(("repertoire", style.id), lambda: _read(services, style))


def figure_styles(services: Services) -> list[Entry]:
    """The styles in which some figure may follow another, by name."""

    def find() -> list[Entry]:
        graph = services.graph()
        moves = _moves(graph.catalogue)
        joined = Counter(
            style
            for move, edges in zip(moves, graph.edges([move.id for move in moves]), strict=True)
            if any(edge.outgoing and edge.allowed for edge in edges)
            for style in move.style_ids
        )
        styles = [style for style in graph.catalogue.of_class(STYLE) if joined[style.id]]
        return sorted(styles, key=lambda style: style.name.casefold())

    return services.cached("figure styles", find)


def _moves(catalogue: Catalogue) -> list[Entry]:
    return sorted((move for move in catalogue.of_class(MOVE) if move.kind is None), key=lambda move: move.id)


def _read(services: Services, style: Entry) -> Repertoire:
    graph, topics = services.graph(), read_curriculum(services).topics
    moves = [
        topics[move.id]
        for move in _moves(graph.catalogue)
        if style.id in move.style_ids and move.id in topics
    ]
    ids = [move.id for move in moves]
    figures = {
        move.id: Figure(
            move.id, move.name, move.level, move.timing or "", " ".join(move.cues), bool(move.hazard)
        )
        for move in moves
    }
    own: Transitions = {}
    mixed: Transitions = {}
    both: Transitions = {}
    has_syllabus = False
    for move_id, edges in zip(ids, graph.edges(ids), strict=True):
        allowed = [edge for edge in edges if edge.outgoing and edge.allowed and edge.other_id in figures]
        hers = [edge for edge in allowed if not edge.sources[0].startswith(SourceKind.STARTER)]
        listed = any(source.startswith(SourceKind.SYLLABUS) for edge in hers for source in edge.sources)
        has_syllabus |= listed
        own[move_id] = [edge.other_id for edge in hers]
        both[move_id] = [edge.other_id for edge in allowed]
        mixed[move_id] = [edge.other_id for edge in (hers if listed else allowed)]
    rhythm = style_rhythm(graph, style, [figure.timing for figure in figures.values()])
    return Repertoire(style.name, rhythm, figures, own if has_syllabus else {}, mixed, both)
