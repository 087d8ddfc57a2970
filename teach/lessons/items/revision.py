"""What has been learned so far, and when each figure is due again: after 1 lesson, then 2 more, then 4."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

from teach.lessons.curriculum import Topic
from teach.lessons.group import Group

# Priorities: a part of the shape, a review that is due, one that helps today, a drill, and what fills time.
PART, DUE, HELPFUL, EXTRA, SPARE = 1, 2, 3, 4, 5


@dataclass(frozen=True)
class Review:
    topic: Topic
    why: str
    priority: int


class Revision:
    def __init__(self, group: Group, style: str | None, syllabus: Collection[str]) -> None:
        """The moves of `syllabus` are repeated even if someone has to sit them out."""
        self._group, self._curriculum, self._syllabus = group, group.curriculum, syllabus
        self.figures = group.curriculum.figures(style)
        self.ready = set(group.known)
        self.taught: dict[str, int] = {}
        self._seen: dict[str, int] = {}
        self._due: dict[str, int] = {}
        self._gaps: dict[str, int] = {}

    def note(self, lesson: int, moves: Iterable[str], new: Collection[str]) -> None:
        for key in moves:
            if key in new:
                self.taught[key], self._gaps[key], self._due[key] = lesson, 1, lesson + 1
            elif self._due.get(key, lesson + 1) <= lesson:
                self._gaps[key] *= 2
                self._due[key] = lesson + self._gaps[key]
            self._seen[key] = lesson
            self.ready.add(key)

    def forget(self, key: str) -> None:
        self.ready.discard(key)
        self.taught.pop(key, None)
        self._due.pop(key, None)

    def may_repeat(self, topic: Topic) -> bool:
        return not self._group.obstacle(topic) if topic.id in self._syllabus else self._group.suits_all(topic)

    def reviews(self, lesson: int, today: Sequence[Topic], first: Iterable[tuple[str, str]]) -> list[Review]:
        """The most useful first. Each has the first reason that applies, and `first` gives the earliest."""
        chosen: dict[str, Review | None] = {}
        for key, why, priority in (*((key, why, DUE) for key, why in first), *self._reasons(lesson, today)):
            if key not in chosen and (key in self.ready or key in self._group.fading):
                topic = self._curriculum.topics[key]
                chosen[key] = Review(topic, why, priority) if self.may_repeat(topic) else None
        return [review for review in chosen.values() if review]

    def _reasons(self, lesson: int, today: Sequence[Topic]) -> Iterator[tuple[str, str, int]]:
        curriculum = self._curriculum
        for key in sorted(self._due, key=lambda key: (self._gaps[key] > 1, self._due[key])):
            if self._due[key] <= lesson:
                taught = self.taught[key]
                yield (
                    key,
                    f"It was new {'last lesson' if taught == lesson - 1 else f'in lesson {taught}'}.",
                    DUE,
                )
        for topic in reversed(today):
            for key, how in curriculum.needs(topic.id).items():
                is_stale = self._seen.get(key, -1) < lesson - 1
                yield key, f"It {how} {topic.name}.", HELPFUL if is_stale else SPARE
        for topic in self.figures:
            if topic.id in self._group.fading and topic.id not in self.ready:
                yield topic.id, "It has faded.", HELPFUL
        learned = [topic for topic in self.figures if topic.id in self.ready]
        learned.sort(key=lambda topic: (self._seen.get(topic.id, 0), -curriculum.stage(topic), topic.place))
        for topic in reversed(today):
            leaders = [each.id for each in learned if each.id in curriculum.leaders(topic.id)]
            yield from ((key, f"It leads into {topic.name}.", SPARE) for key in leaders)
        yield from ((topic.id, "It is known, and due for a run-through.", SPARE) for topic in learned)
