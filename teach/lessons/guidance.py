"""Following students: what each has mastered, what to learn next, and the way to a move."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from kg.ontology import Relation
from runtime.errors import BadInputError, LimitError
from teach.answers.link_model import transition_predictor
from teach.answers.recommend import LEAST_PROBABILITY
from teach.charts.transitions import can_follow
from teach.learners.mastery import Mastery
from teach.learners.practice import record_known
from teach.learners.records import Danced, OpenFault, Practice
from teach.learners.roster import Learner
from teach.lessons.audience import Audience, dancers_of
from teach.lessons.curriculum import Curriculum, Ground, Topic, with_prerequisites
from teach.lessons.curriculum_cache import read_curriculum, style_id
from teach.lessons.group import Group
from teach.lessons.paths import path_to
from teach.lessons.plan import MOST_ITEMS
from teach.lessons.planner import topic_called, up_to_level
from teach.lessons.suggestions import Predicted, Suggestion, suggest, within_reach
from teach.safety.rulings import ExplainedRestriction
from teach.services import Services
from teach.viewer import Viewer

# The model is asked about the moves that were practised last.
_RECENT_MOVES = 8
_MOST_COLUMNS = 300
_MOST_FIRST_STYLES = 40


@dataclass(frozen=True)
class MoveRef:
    id: str
    name: str
    style: str | None
    level: str | None

    @classmethod
    def of(cls, curriculum: Curriculum, topic: Topic) -> "MoveRef":
        return cls(topic.id, topic.name, curriculum.style_names.get(topic.style or ""), topic.level)


@dataclass(frozen=True)
class PathStep(MoveRef):
    load: float
    load_is_estimate: bool
    review: bool
    needs_approval: bool
    why: str
    ground: Ground


@dataclass(frozen=True)
class MoveMastery(MoveRef, Mastery):
    pass


@dataclass(frozen=True)
class Profile:
    learner: Learner
    ceiling: float
    restrictions: list[ExplainedRestriction]
    mastery: list[MoveMastery]
    faults: list[OpenFault]


@dataclass(frozen=True)
class Chart:
    # The styles that any of them has practised.
    styles: list[str]
    moves: list[MoveRef]
    learners: list[Learner]
    # A row for each learner and a cell for each move, None where it was never practised.
    cells: list[list[Mastery | None]]


def profiles(services: Services, viewer: Viewer, learners: Sequence[Learner]) -> list[Profile]:
    curriculum = read_curriculum(services)
    return [
        Profile(
            learner,
            learner.ceiling,
            [*map(ExplainedRestriction.of, dancer.restrictions)],
            [
                MoveMastery(**vars(MoveRef.of(curriculum, topic)), **vars(dancer.mastery[topic.id]))
                for topic in _in_order(curriculum, dancer.mastery.keys())
            ],
            [*dancer.faults],
        )
        for learner, dancer in zip(learners, dancers_of(services, viewer, learners, curriculum), strict=True)
    ]


def progress_chart(
    services: Services, viewer: Viewer, learners: Sequence[Learner], style: str | None
) -> Chart:
    """All of a style's figures, or without a style the moves that anyone has practised."""
    curriculum = read_curriculum(services)
    dancers = dancers_of(services, viewer, learners, curriculum)
    practised = _in_order(curriculum, {move for dancer in dancers for move in dancer.mastery})
    figures = curriculum.figures(style_id(services.catalogue(), style)) if style else []
    columns = (_in_order(curriculum, {topic.id for topic in figures}) if style else practised)[:_MOST_COLUMNS]
    return Chart(
        sorted({name for topic in practised if (name := curriculum.style_names.get(topic.style or ""))}),
        [MoveRef.of(curriculum, topic) for topic in columns],
        [*learners],
        [[dancer.mastery.get(topic.id) for topic in columns] for dancer in dancers],
    )


def learning_path(
    services: Services, audience: Audience, move: str, style: str | None = None
) -> list[PathStep]:
    curriculum = read_curriculum(services)
    group = audience.group(services, curriculum)
    return [
        PathStep(
            **vars(MoveRef.of(curriculum, step.topic)),
            load=curriculum.loads[step.topic.id].score,
            load_is_estimate=curriculum.loads[step.topic.id].estimated,
            review=step.review,
            needs_approval=group.awaits_approval(step.topic),
            why=step.why,
            ground=step.ground,
        )
        for step in path_to(group, topic_called(services.catalogue(), curriculum, move, style))
    ]


def next_moves(services: Services, audience: Audience, style: str | None, limit: int) -> list[Suggestion]:
    """In `style`, or else in the styles that they have practised, or else a first move of each style."""
    curriculum = read_curriculum(services)
    group = audience.group(services, curriculum)
    practised = {topic.style for topic in _in_order(curriculum, group.dancers[0].mastery.keys())}
    styles = (
        {style_id(services.catalogue(), style)}
        if style
        else {each for each in practised if curriculum.figures(each)}
    )
    if styles:
        reachable = within_reach(group, styles)
        return suggest(
            group, styles | (set() if style else practised), reachable, _predicted(services, group, reachable)
        )[:limit]
    largest = sorted(
        [*curriculum.style_names, None], key=lambda each: -len(curriculum.figure_ids.get(each, ()))
    )
    firsts = (
        suggest(group, [each], within_reach(group, [each]), {})[:1]
        for each in largest[: min(limit, _MOST_FIRST_STYLES)]
    )
    return [suggestion for first in firsts for suggestion in first]


def levels_of(services: Services, style: str) -> list[str]:
    return read_curriculum(services).levels(style_id(services.catalogue(), style))


def mark_known(
    services: Services,
    viewer: Viewer,
    learner: str,
    moves: Sequence[str],
    style: str | None,
    level: str | None,
) -> Practice:
    """These moves, and with `level` all of the style's figures up to it."""
    if len(moves) > MOST_ITEMS:
        raise LimitError(f"More than {MOST_ITEMS:,} moves are named.", "Give a style and a level instead.")
    if not moves and level is None:
        raise BadInputError("Nothing is named as known.", "Give moves, or a style and a level.")
    catalogue, curriculum = services.catalogue(), read_curriculum(services)
    topics = [topic_called(catalogue, curriculum, move, style) for move in moves]
    if level is not None:
        if style is None and not curriculum.figures(None):
            raise BadInputError("A level belongs to a style, and none is named.", "Give the style too.")
        topics += up_to_level(curriculum, style_id(catalogue, style) if style else None, level)
    return record_known(
        services, viewer, learner, list(dict.fromkeys(Danced(each.id, each.name) for each in topics))
    )


def _predicted(services: Services, group: Group, reachable: list[Topic]) -> Predicted:
    """The model's likeliest missing transition into each, but none that a curator or the feet refuse."""
    mastery, catalogue = group.dancers[0].mastery, services.catalogue()
    recent = sorted(group.known & mastery.keys(), key=lambda key: (mastery[key].last_practised, key))[
        -_RECENT_MOVES:
    ]
    likely = {}
    for head, edges in zip(recent, services.graph().edges(recent), strict=True):
        if not (move := catalogue.get(head)) or not (predictor := transition_predictor(services, move)):
            continue
        style = group.curriculum.topics[head].style
        linked = {each.other_id for each in edges if each.outgoing and each.relation is Relation.FOLLOWED_BY}
        candidates = [topic.id for topic in reachable if topic.style == style and topic.id not in linked]
        for tail, chance in predictor.tails(head, Relation.FOLLOWED_BY, candidates).items():
            if chance >= LEAST_PROBABILITY and can_follow(services.graph(), head, tail):
                likely[head, str(Relation.FOLLOWED_BY), tail] = chance
    refused = services.refused_links(likely)
    ranked = sorted((link for link in likely if link not in refused), key=lambda link: likely[link])
    return {link[2]: (link[0], likely[link]) for link in ranked}


def places_in_order(curriculum: Curriculum, ids: Iterable[str]) -> dict[str, tuple[str | float, ...]]:
    """By style and level, and within a level what is needed before what needs it."""

    def place(topic: Topic) -> tuple[str | float, ...]:
        depth = len(with_prerequisites(curriculum.prerequisites, [topic.id]))
        return topic.style or "~", topic.height is None, topic.height or 0, depth, topic.name, topic.id

    return {key: place(curriculum.topics[key]) for key in ids if key in curriculum.topics}


def _in_order(curriculum: Curriculum, ids: Iterable[str]) -> list[Topic]:
    places = places_in_order(curriculum, ids)
    return [curriculum.topics[key] for key in sorted(places, key=places.__getitem__)]
