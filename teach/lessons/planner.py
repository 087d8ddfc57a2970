"""What the command line and the API ask of the planner: a new plan, or an edited one checked again."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from kg.levels import is_within
from kg.read.catalogue import Catalogue
from kg.sentences import listed
from runtime.errors import AccessError, BadInputError, LimitError, NotFoundError
from teach.learners.ages import AgeBand
from teach.learners.fields import clean
from teach.learners.practice import find_topic
from teach.lessons.audience import Audience
from teach.lessons.checking import checked
from teach.lessons.courses.terms import write_lessons
from teach.lessons.curriculum import Curriculum, Topic, with_prerequisites
from teach.lessons.curriculum_cache import read_curriculum
from teach.lessons.group import Group
from teach.lessons.music import music_for
from teach.lessons.plan import (
    FEWEST_MINUTES,
    LONGEST_TEXT,
    MOST_ITEMS,
    MOST_LESSONS,
    MOST_MINUTES,
    MOST_MOVES_AN_ITEM,
    Course,
    Draft,
    DraftItem,
    Plan,
    ProblemKind,
)
from teach.lessons.shapes.own_shapes import shape_for
from teach.services import Services


@dataclass(frozen=True)
class Request:
    move: str
    minutes: int = 45
    style: str | None = None
    lessons: int = 1
    max_load: float | None = None
    # What they know apart from their records: these moves, and the target's style up to this level.
    knows: Sequence[str] = ()
    level: str | None = None
    approved: Sequence[str] = ()
    age_band: AgeBand | None = None


def make_plan(services: Services, audience: Audience, request: Request) -> Plan:
    check_size(request.minutes, request.lessons, len(request.knows) + len(request.approved))
    check_may_approve(audience, request.approved)
    catalogue, curriculum = services.catalogue(), read_curriculum(services)
    target = topic_called(catalogue, curriculum, request.move, request.style)
    knows = known_ids(catalogue, curriculum, request.knows, request.level, target) - {target.id}
    approved = [topic_called(catalogue, curriculum, text, near=target).id for text in request.approved]
    draft = Draft(
        target.id, request.minutes, [], "", request.max_load, sorted(knows), approved, request.age_band
    )
    group = audience.group_for(services, curriculum, draft)
    shape = shape_for(services, audience.viewer, target.style).parts
    items = write_lessons(group, shape, target, request.minutes, request.lessons)
    return finished(services, audience, group, replace(draft, items=items))


def check_plan(services: Services, audience: Audience, draft: Draft) -> Plan:
    """For a draft whose approvals are a teacher's."""
    curriculum = read_curriculum(services)
    draft = tidied(services, draft)
    plan = finished(services, audience, audience.group_for(services, curriculum, draft), draft)
    if audience.is_student and any(
        problem.kind in (ProblemKind.APPROVAL, ProblemKind.RESTRICTION) for problem in plan.problems
    ):
        raise AccessError(
            "This plan has a move that is restricted or waits for approval.", "Ask the teacher."
        )
    return plan


def check_may_approve(audience: Audience, approved: Sequence[str]) -> None:
    if approved and (audience.viewer is None or audience.is_student):
        raise AccessError("Only a teacher's token can approve a move.", "Ask the teacher.")


def tidied(services: Services, draft: Draft) -> Draft:
    """Within the limits, with today's ids for its moves, and without names that only repeat theirs."""
    lessons = max((item.lesson for item in draft.items), default=1)
    check_size(draft.minutes, lessons, max(len(draft.items), len(draft.knows), len(draft.approved)))
    catalogue, topics = services.catalogue(), read_curriculum(services).topics
    target = catalogue.current_id(clean(draft.target, "target", LONGEST_TEXT))
    style = topics[target].style if target in topics else None

    def current(text: str) -> str:
        key = catalogue.current_id(clean(text, "move", LONGEST_TEXT))
        named = [] if key in topics else [entry.id for entry in catalogue.named(key) if entry.id in topics]
        named = [each for each in named if topics[each].style == style] or named
        return named[0] if len(named) == 1 else key

    def tidy(item: DraftItem) -> DraftItem:
        if not 1 <= item.minutes <= MOST_MINUTES or item.lesson < 1:
            raise BadInputError(
                f"An item has {item.minutes} minutes in lesson {item.lesson}.",
                f"Give each 1 to {MOST_MINUTES} minutes, and count lessons from 1.",
            )
        if len(item.moves) > MOST_MOVES_AN_ITEM:
            raise LimitError(f"An item has more than {MOST_MOVES_AN_ITEM} moves.", "Split it.")
        moves, name = [*map(current, item.moves)], clean(item.name, "item's name", LONGEST_TEXT)
        repeats = name == " → ".join(topics[key].name for key in moves if key in topics)
        why, note = clean(item.why, "reason", LONGEST_TEXT), clean(item.note, "note", LONGEST_TEXT)
        name, part = "" if repeats else name, clean(item.part, "part's name")
        return DraftItem(item.section, item.minutes, name, moves, item.lesson, why, item.ground, note, part)

    def tidy_course(course: Course) -> Course:
        if len(course.figures) > MOST_ITEMS or not 0 <= course.done <= MOST_LESSONS:
            raise LimitError("The course has too many figures, or lessons done.", "Plan it afresh.")
        to, shape = (text and clean(text, "level or shape") for text in (course.to, course.shape))
        style = catalogue.current_id(clean(course.style, "style", LONGEST_TEXT))
        return replace(course, style=style, to=to, shape=shape, figures=[*map(current, course.figures)])

    return replace(
        draft,
        target=current(target),
        title=clean(draft.title, "title", LONGEST_TEXT),
        items=[*map(tidy, draft.items)],
        knows=[*map(current, draft.knows)],
        approved=[*map(current, draft.approved)],
        course=draft.course and tidy_course(draft.course),
    )


def topic_called(
    catalogue: Catalogue,
    curriculum: Curriculum,
    text: str,
    style: str | None = None,
    near: Topic | None = None,
) -> Topic:
    """A name that several styles have means the one in the style of `near`."""
    own = [entry for entry in catalogue.named(text) if near and near.style in entry.style_ids]
    entry = find_topic(catalogue, text, near.style if near and own else style)
    if entry.id not in curriculum.topics:
        raise NotFoundError(f"{entry.name} has only just been added to the graph.", "Try again.")
    return curriculum.topics[entry.id]


def known_ids(
    catalogue: Catalogue, curriculum: Curriculum, moves: Sequence[str], level: str | None, near: Topic
) -> frozenset[str]:
    """These moves, the figures of `near`'s style up to `level`, and all that they need."""
    known = [topic_called(catalogue, curriculum, text, near=near) for text in moves]
    known += [] if level is None else up_to_level(curriculum, near.style, level)
    return with_prerequisites(curriculum.prerequisites, (topic.id for topic in known))


def up_to_level(curriculum: Curriculum, style: str | None, level: str) -> list[Topic]:
    found = [topic for topic in curriculum.figures(style) if is_within(topic.level, level)]
    if not found:
        levels = curriculum.levels(style)
        raise NotFoundError(
            f"{curriculum.style_names.get(style or '', 'The syllabus')} has no figure at or below {level!r}.",
            f"Its levels: {', '.join(levels)}." if levels else "It has no levels: name the moves instead.",
        )
    return found


def finished(services: Services, audience: Audience, group: Group, draft: Draft) -> Plan:
    """Checked, with its music and whom it is for."""
    plan, target = checked(group, draft), group.curriculum.topics.get(draft.target)
    learner, dance_class = audience.learner, audience.dance_class
    former = listed([each.name for each in audience.former_class])
    return replace(
        plan,
        music=music_for(services, audience.viewer, target.style if target else None),
        learner=learner.id if learner else None,
        class_id=dance_class.id if dance_class else None,
        made_for=learner.name if learner else dance_class.name if dance_class else former or None,
    )


def check_size(minutes: int, lessons: int, longest_list: int) -> None:
    if not FEWEST_MINUTES <= minutes <= MOST_MINUTES:
        short = ", which leaves no time for a warm-up, teaching and a cool-down" * (minutes < FEWEST_MINUTES)
        raise BadInputError(
            f"The lesson would last {minutes} minute{'s' * (minutes != 1)}{short}.",
            f"Give {FEWEST_MINUTES} to {MOST_MINUTES} minutes.",
        )
    if not 1 <= lessons <= MOST_LESSONS:
        raise BadInputError(f"A term cannot have {lessons} lessons.", f"Give 1 to {MOST_LESSONS}.")
    if longest_list > MOST_ITEMS:
        raise LimitError(f"The plan lists more than {MOST_ITEMS:,} items or moves.", "Split it into terms.")
