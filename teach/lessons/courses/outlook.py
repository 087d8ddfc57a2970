"""How far a plan gets: to its one move, or through its course's figures."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import ceil

from kg.sentences import listed
from teach.lessons.courses.pacing import Pacing
from teach.lessons.courses.syllabus import goals_of
from teach.lessons.curriculum import Topic
from teach.lessons.group import Group
from teach.lessons.paths import ImpossibleError, path_through, path_to
from teach.lessons.plan import Course, Draft

_MOST_NAMED = 8


@dataclass(frozen=True)
class Outlook:
    title: str
    summary: str
    lessons_needed: int | None
    reaches_target: bool
    notes: Sequence[str] = ()


def outlook_of(group: Group, draft: Draft, lessons: int) -> Outlook:
    first_danced: dict[str, int] = {}
    for item in sorted(draft.items, key=lambda item: -item.lesson):
        first_danced |= dict.fromkeys(item.moves, item.lesson)
    if draft.course and (goals := goals_of(group.curriculum, draft.course)):
        return _of_course(group, draft.course, goals, draft.minutes, first_danced)
    target, reached_in = group.curriculum.topics.get(draft.target), first_danced.get(draft.target)
    label = group.curriculum.label(target) if target else draft.target
    needed = _lessons_needed(group, target, draft.minutes) if target else None
    summary = _summary(target.name if target else draft.target, lessons, needed, reached_in)
    return Outlook(label if reached_in else f"Towards {label}", summary, needed, bool(reached_in))


def _lessons_needed(group: Group, target: Topic, minutes: int) -> int | None:
    try:
        return len(Pacing.of(group, target.style, minutes).split(path_to(group, target)))
    except ImpossibleError:
        return None


def _summary(target: str, lessons: int, needed: int | None, reached_in: int | None) -> str:
    if needed == 0:
        return f"{target} is known already, so this polishes it and builds on it."
    if reached_in:
        return f"{target} is reached in " + (
            f"lesson {reached_in} of {lessons}." if lessons > 1 else "this lesson."
        )
    if needed is None or needed <= lessons:
        return f"{target} is not in this plan."
    these = "This is the first." if lessons == 1 else f"These are the first {lessons}."
    return f"{target} takes {needed} lessons of this length. {these}"


def _of_course(
    group: Group, course: Course, goals: Sequence[Topic], minutes: int, first_danced: dict[str, int]
) -> Outlook:
    path = [step.topic for step in path_through(group, goals) if not step.review]
    needed = ceil(len(path) / Pacing.of(group, course.style, minutes).most_new)
    taught = [topic for topic in path if topic.id in first_danced]
    later = [topic.name for topic in path if topic.id not in first_danced]
    have = group.known | group.fading | first_danced.keys() | {topic.id for topic in path}
    left_out = [topic for topic in goals if topic.id not in have]
    if later:
        summary = f"It teaches {len(taught)} of the {len(path)} figures to learn."
        summary += f" All of them take at least {needed} lessons."
    elif taught:
        figures = "its one new figure" if len(taught) == 1 else f"{len(taught)} figures"
        summary = f"It teaches {figures} by lesson {max(first_danced[topic.id] for topic in taught)}."
    else:
        summary = "Nothing in it is new, so it polishes what is known."
    notes = [f"For a later course: {listed(later, _MOST_NAMED)}."] * bool(later)
    style = group.curriculum.style_names.get(course.style, "A course")
    level = next(
        (t.level for t in goals if course.to and t.level and t.level.lower() == course.to.lower()), course.to
    )
    title = (
        f"{style}: {listed([t.name for t in goals], 3)}"
        if course.figures
        else f"{style}: {level or 'a course'}"
    )
    return Outlook(title, summary, needed, not later and not left_out, [*notes, *_left_out(group, left_out)])


def _left_out(group: Group, topics: Sequence[Topic]) -> Iterator[str]:
    names: dict[str, list[str]] = {}
    for topic in topics:
        if group.ruled_out(topic):
            why = "Left out for a restriction"
        elif group.awaits_approval(topic):
            why = "Left out until you approve them"
        elif group.obstacle(topic):
            why = "Left out as too demanding even at half tempo"
        else:
            why = "Left out, because they build on a figure that cannot be taught first"
        names.setdefault(why, []).append(topic.name)
    return (f"{why}: {listed(own, _MOST_NAMED)}." for why, own in names.items())
