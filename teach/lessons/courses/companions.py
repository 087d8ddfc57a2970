"""Figures to teach beside the path: those that join it into something to dance, and those beyond it."""

from collections.abc import Iterable, Iterator, Set

from teach.lessons.courses.syllabus import figures_in_order
from teach.lessons.curriculum import Curriculum, Topic
from teach.lessons.paths import NEXT_IN_SYLLABUS, Step, is_ready


def companions(curriculum: Curriculum, main: Topic, today: Set[str], have: Set[str]) -> Iterator[Step]:
    """Ways into and out of today's figures, the most joined first. None is a step up."""
    joined = any(key in have for key in _neighbours(curriculum, main.id) - {main.id})
    # A second figure at the top level would compete with the main one, unless nothing else joins it.
    highest = max(curriculum.stage(main) - joined, 0)

    def merit(topic: Topic) -> tuple[int, int, int]:
        into, out = curriculum.followers(topic.id), curriculum.leaders(topic.id)
        joins = 3 * ((main.id in into) + (main.id in out)) + sum(key in today for key in (*into, *out))
        return -joins, curriculum.stage(topic), -sum(key in have for key in (*into, *out))

    near = {key for own in today for key in _neighbours(curriculum, own)}
    found = [
        each
        for each in curriculum.figures(main.style)
        if each.id in near and curriculum.stage(each) <= highest
    ]
    return _ready_steps(curriculum, sorted(found, key=merit), main, have)


def next_in_syllabus(
    curriculum: Curriculum, main: Topic, learned: Set[str], have: Set[str]
) -> Iterator[Step]:
    """For lessons past the target: the syllabus in its order, to one level above what was `learned`."""
    figures = figures_in_order(curriculum, main.style)
    highest = max((curriculum.stage(each) for each in figures if each.id in learned), default=0) + 1
    return _ready_steps(
        curriculum, (each for each in figures if curriculum.stage(each) <= highest), main, have
    )


def _ready_steps(
    curriculum: Curriculum, topics: Iterable[Topic], main: Topic, have: Set[str]
) -> Iterator[Step]:
    for topic in topics:
        if topic.id not in have and is_ready(curriculum, topic, have):
            near = _neighbours(curriculum, topic.id) & have
            other = main.id if main.id in near else min(near, default=None)
            if other is None:
                yield Step(topic, NEXT_IN_SYLLABUS)
            else:
                way = "into" if other in curriculum.followers(topic.id) else "out of"
                yield Step(topic, f"It is a way {way} {curriculum.topics[other].name}.")


def _neighbours(curriculum: Curriculum, topic_id: str) -> set[str]:
    return {*curriculum.followers(topic_id), *curriculum.leaders(topic_id)}
