"""What one student has to practise this week. Nothing in it is ruled out for him, or waits for approval."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from itertools import zip_longest
from typing import Any

import sqlalchemy as sa

from teach.learners.mastery import Mastery
from teach.learners.records import OpenFault
from teach.learners.roster import Learner, find_learner
from teach.lessons.audience import Audience
from teach.lessons.curriculum import Kind, Topic
from teach.lessons.curriculum_cache import read_curriculum
from teach.lessons.group import Group
from teach.lessons.guidance import MoveRef, next_moves
from teach.lessons.items.drills import Drills
from teach.lessons.plan import Section
from teach.services import Services
from teach.state.tables import class_members, plans
from teach.viewer import Viewer

MOST_FIGURES, MOST_DRILLS, SUGGESTED = 8, 5, 3
# A plan's last lesson is practised for this long, unless a newer plan is saved.
LAST_LESSON_WEEKS = 4
_FOR_HOME = (Section.NEW, Section.REVIEW, Section.COMBINATION)


@dataclass(frozen=True)
class WeekFigure(MoveRef):
    mastery: Mastery | None
    # Per cent of the usual tempo, to stay under his ceiling.
    tempo: int
    gently: bool


@dataclass(frozen=True)
class WeekDrill:
    # None for one that is not in the graph.
    id: str | None
    name: str
    how: str
    why: str


@dataclass(frozen=True)
class Week:
    # False when no lesson is planned for him, so that the figures are only suggestions.
    planned: bool
    figures: list[WeekFigure]
    drills: list[WeekDrill]


def week_of(services: Services, viewer: Viewer, text: str) -> Week:
    learner = find_learner(services, viewer, text)
    curriculum, catalogue = read_curriculum(services), services.catalogue()
    audience = Audience(viewer, learner)
    group = audience.group(services, curriculum)
    # Each of his classes gets its turn, so that a long lesson does not crowd out another.
    in_turns = zip_longest(*_current_lessons(services, learner))
    planned = [catalogue.current_id(move) for moves in in_turns for move in moves if move]
    topics = _suitable(group, planned)
    is_planned = bool(topics)
    if not is_planned and group.dancers[0].mastery:
        topics = _suitable(group, [each.id for each in next_moves(services, audience, None, 4 * SUGGESTED)])
    figures = [topic for topic in topics if topic.kind is Kind.FIGURE]
    drills = {drill.name: drill for drill in reversed([*_mending(group), *_planned_drills(topics)])}
    return Week(
        is_planned,
        [_figure(group, topic) for topic in figures[: MOST_FIGURES if is_planned else SUGGESTED]],
        [*drills.values()][::-1][:MOST_DRILLS],
    )


def _current_lessons(services: Services, learner: Learner) -> list[list[str]]:
    """This week's moves in his own newest plan, and in that of each of his classes."""
    classes = sa.select(class_members.c.class_id).filter_by(learner_id=learner.id)
    saved = sa.select(*plans.c["class_id", "saved_at", "draft"]).order_by(plans.c.saved_at.desc())
    found: dict[str | None, list[str]] = {}
    with services.state.connect() as connection:
        for plan in connection.execute(
            saved.where((plans.c.learner_id == learner.id) | plans.c.class_id.in_(classes))
        ):
            if moves := _moves_this_week(plan.draft, plan.saved_at.date()):
                found.setdefault(plan.class_id, moves)
    return [*found.values()]


def _moves_this_week(draft: dict[str, Any], saved_on: date) -> list[str]:
    """Lessons are weekly: from a course's first day, or else from the day on which the plan was saved."""
    starts = (draft.get("course") or {}).get("starts")
    weeks = (date.today() - (date.fromisoformat(starts) if starts else min(saved_on, date.today()))).days // 7
    last = max((item["lesson"] for item in draft["items"]), default=0)
    lesson = min(weeks + 1, last) if weeks + 1 < last + LAST_LESSON_WEEKS else None
    items = [item for item in draft["items"] if item["lesson"] == lesson]
    return [
        move
        for section in _FOR_HOME
        for item in items
        if item["section"] == section
        for move in item["moves"]
    ]


def _suitable(group: Group, ids: list[str]) -> list[Topic]:
    """A move that needs supervision is not for home, even once it is approved for a lesson."""
    topics = (group.curriculum.topics.get(key) for key in dict.fromkeys(ids))
    return [topic for topic in topics if topic and group.suits_all(topic) and not topic.hazard]


def _figure(group: Group, topic: Topic) -> WeekFigure:
    return WeekFigure(
        **vars(MoveRef.of(group.curriculum, topic)),
        mastery=group.dancers[0].mastery.get(topic.id),
        tempo=group.tempo_for(group.curriculum.loads[topic.id].score) or 100,
        gently=any(each.asks_care_in(topic.demands) for each in group.dancers[0].restrictions),
    )


def _mending(group: Group) -> Iterator[WeekDrill]:
    by_fault: dict[str, list[OpenFault]] = {}
    for fault in group.dancers[0].faults:
        # Marking a figure slowly is still dancing it.
        if fault.move not in group.curriculum.topics or _suitable(group, [fault.move]):
            by_fault.setdefault(fault.id, []).append(fault)
    for sightings in by_fault.values():
        move = group.curriculum.topics.get(sightings[0].move)
        item = Drills(group, move.style if move else None, group.known).mending(sightings)
        if not item.moves:
            yield WeekDrill(None, item.name, item.note, item.why)
        for drill in _suitable(group, item.moves):
            yield WeekDrill(drill.id, drill.name, f"{drill.description or ''} {item.note}".strip(), item.why)


def _planned_drills(topics: list[Topic]) -> list[WeekDrill]:
    return [
        WeekDrill(topic.id, topic.name, topic.description or "", "It is in this week's lesson.")
        for topic in topics
        if topic.kind is Kind.DRILL
    ]
