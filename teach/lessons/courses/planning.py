"""What the command line and the API ask for: a course, and the rest of one planned again."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date

from runtime.errors import BadInputError
from teach.learners.ages import AgeBand
from teach.learners.mastery import Standing
from teach.lessons.audience import Audience
from teach.lessons.courses.scheduling import write_course
from teach.lessons.courses.syllabus import require_goals
from teach.lessons.curriculum import Topic, with_prerequisites
from teach.lessons.curriculum_cache import read_curriculum, style_id
from teach.lessons.group import Group
from teach.lessons.paths import ImpossibleError, path_through
from teach.lessons.plan import Course, Draft, Plan, Section
from teach.lessons.planner import (
    check_may_approve,
    check_size,
    finished,
    known_ids,
    tidied,
    topic_called,
)
from teach.lessons.shapes.own_shapes import shape_for
from teach.lessons.shapes.shape import shipped_shape
from teach.services import Services

USUAL_LESSONS = 8
# A class goes on when this share of it has a figure. One absent child does not hold the rest back.
_ENOUGH_OF_A_CLASS = 2 / 3
_ALL_NEED_APPROVAL = ("Each needs the teacher's approval, or builds on one that does.", "Approve the first.")


@dataclass(frozen=True)
class CourseRequest:
    """It leads to a level of a style, to some figures, or to the figures of a saved routine."""

    style: str | None = None
    to: str | None = None
    figures: Sequence[str] = ()
    routine: str | None = None
    lessons: int | None = None
    minutes: int = 60
    # Lessons are weekly. `by` is the latest day for the last one.
    starts: date | None = None
    by: date | None = None
    age_band: AgeBand | None = None
    shape: str | None = None
    max_load: float | None = None
    knows: Sequence[str] = ()
    level: str | None = None
    approved: Sequence[str] = ()


def make_course(services: Services, audience: Audience, request: CourseRequest) -> Plan:
    lessons, starts = _calendar(request)
    check_size(request.minutes, lessons, len(request.knows) + len(request.approved) + len(request.figures))
    check_may_approve(audience, request.approved)
    catalogue, curriculum = services.catalogue(), read_curriculum(services)
    style, figures = _subject(services, audience, request)
    course = Course(style, request.to, figures, request.shape, starts)
    goals = require_goals(curriculum, course)
    draft = Draft(
        goals[-1].id,
        request.minutes,
        [],
        max_load=request.max_load,
        knows=sorted(known_ids(catalogue, curriculum, request.knows, request.level, goals[-1])),
        approved=[topic_called(catalogue, curriculum, text, near=goals[-1]).id for text in request.approved],
        age_band=request.age_band,
        course=course,
    )
    return _written(
        services, audience, audience.group_for(services, curriculum, draft), draft, goals, lessons
    )


def plan_again(
    services: Services, audience: Audience, draft: Draft, done: int, again: Sequence[str] = ()
) -> Plan:
    """Keep the first `done` lessons, and write the rest from today's records.

    What was taught counts as learned, unless its marks say otherwise or it is named in `again`.
    """
    curriculum, draft = read_curriculum(services), tidied(services, draft)
    lessons = max((item.lesson for item in draft.items), default=0)
    if draft.course is None:
        raise BadInputError("This plan is not a course.", "Make a new plan for its move instead.")
    if not 1 <= done < lessons:
        raise BadInputError(
            f"The course has {lessons} lessons, so it cannot be planned again after {done}.",
            "Give the number of those that have been taught, with at least one still to come.",
        )
    check_size(draft.minutes, lessons, len(again))
    goals, group = require_goals(curriculum, draft.course), audience.group_for(services, curriculum, draft)
    taught = sorted((item for item in draft.items if item.lesson <= done), key=lambda item: item.lesson)
    worked = {key for item in taught if item.section is not Section.COMBINATION for key in item.moves}
    unlearned = {key for key in worked if _has_not_stuck(group, key)}
    unlearned |= {topic_called(services.catalogue(), curriculum, text, near=goals[-1]).id for text in again}
    draft = replace(draft, items=taught, course=replace(draft.course, done=done))
    return _written(services, audience, replace(group, unlearned=frozenset(unlearned)), draft, goals, lessons)


def _written(
    services: Services, audience: Audience, group: Group, draft: Draft, goals: Sequence[Topic], lessons: int
) -> Plan:
    course = draft.course
    assert course is not None
    group = replace(group, assumed=(group.assumed | _known_to_most(group, goals)) - group.unlearned)
    if not path_through(group, goals) and all(t.id not in group.known or group.obstacle(t) for t in goals):
        cause, fix = next(filter(None, map(group.obstacle, goals)), _ALL_NEED_APPROVAL)
        raise ImpossibleError(f"None of the course's figures can be taught. {cause}", fix)
    if course.shape:
        shape = shipped_shape(course.shape)
    else:
        shape = shape_for(services, audience.viewer, course.style, course.to).parts
    items = [*draft.items, *write_course(group, shape, goals, draft.minutes, lessons, draft.items)]
    return finished(services, audience, group, replace(draft, items=items, knows=sorted(group.assumed)))


def _known_to_most(group: Group, goals: Sequence[Topic]) -> frozenset[str]:
    wanted = with_prerequisites(group.curriculum.prerequisites, (topic.id for topic in goals)) - group.known
    enough = _ENOUGH_OF_A_CLASS * len(group.dancers)
    return frozenset(key for key in wanted if sum(key in each for each in group.known_by_each) >= enough)


def _has_not_stuck(group: Group, key: str) -> bool:
    """Among those who were marked on it."""
    marks = [dancer.mastery[key] for dancer in group.dancers if key in dancer.mastery]
    return sum(mark.standing is not Standing.LEARNING for mark in marks) < _ENOUGH_OF_A_CLASS * len(marks)


def _calendar(request: CourseRequest) -> tuple[int, date | None]:
    if request.by is None:
        return USUAL_LESSONS if request.lessons is None else request.lessons, request.starts
    starts = request.starts or date.today()
    weeks = (request.by - starts).days // 7 + 1
    if weeks < (request.lessons or 1):
        raise BadInputError(
            f"From {starts} to {request.by} there is time for {max(weeks, 0)} weekly lessons.",
            "Give a later date, an earlier start or fewer lessons.",
        )
    return request.lessons or weeks, starts


def _subject(services: Services, audience: Audience, request: CourseRequest) -> tuple[str, list[str]]:
    """The style's id, and the ids of the figures if some are named."""
    catalogue, curriculum = services.catalogue(), read_curriculum(services)
    if sum(map(bool, (request.to, request.figures, request.routine))) > 1:
        raise BadInputError("A course has one aim.", "Give a level, some figures or a routine.")
    if request.routine:
        figures = _figures_of_routine(services, audience, request.routine)
    else:
        figures = [topic_called(catalogue, curriculum, text, request.style) for text in request.figures]
    if figures:
        return figures[-1].style or "", [topic.id for topic in figures]
    if not request.style:
        raise BadInputError("The course has no style.", "Give a style, some figures or a routine.")
    return style_id(catalogue, request.style), []


def _figures_of_routine(services: Services, audience: Audience, routine_id: str) -> list[Topic]:
    from teach.routines.store import RoutineStore

    if audience.viewer is None:
        raise BadInputError("A reader's token has no routines.", "Name the figures instead.")
    summary, topics = (
        RoutineStore(services.workspace, audience.viewer).summary(routine_id),
        read_curriculum(services).topics,
    )
    ids = [services.catalogue().current_id(s.move_id) for p in summary.phrases for s in p.steps if s.move_id]
    if figures := [topics[key] for key in ids if key in topics]:
        return figures
    raise BadInputError(
        f"{summary.name} is generated motion, and has no figures to teach.", "Choose a routine of figures."
    )
