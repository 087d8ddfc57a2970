"""How long a figure takes to teach, and how much of a path fits in each lesson."""

from collections.abc import Sequence
from dataclasses import dataclass

from teach.learners.records import OpenFault
from teach.lessons.curriculum import Topic
from teach.lessons.group import Group
from teach.lessons.paths import Step

REVIEW_MINUTES = 3
DRILL_MINUTES = 4
BREAK_MINUTES = 5
MINUTES_BETWEEN_BREAKS = 75
MOST_NEW_MOVES = 5
_SHARE_FOR_TEACHING = 0.57


@dataclass(frozen=True)
class Pacing:
    group: Group
    minutes: int
    # For review and new material.
    body: int
    breaks: int
    most_new: int
    # Each kind of fault once, with all its sightings. The newest come first, and of those the commonest.
    faults: list[list[OpenFault]]

    @classmethod
    def of(cls, group: Group, style: str | None, minutes: int) -> "Pacing":
        breaks = minutes // MINUTES_BETWEEN_BREAKS
        body = round((minutes - breaks * BREAK_MINUTES) * _SHARE_FOR_TEACHING)
        most_new = min(max(round(minutes / group.limits.minutes_for_each_new_move), 1), MOST_NEW_MOVES)
        return cls(group, minutes, body, breaks, most_new, _faults(group, style))

    @property
    def drill_minutes(self) -> int:
        return min(DRILL_MINUTES, self.body // 2)

    def faults_in(self, lesson: int) -> list[list[OpenFault]]:
        """Mending takes at most half of a lesson's body. Further faults wait for the next lesson."""
        each = max(self.body // 2 // DRILL_MINUTES, 1)
        return self.faults[(lesson - 1) * each : lesson * each]

    def room_in(self, lesson: int) -> int:
        """The minutes for the path."""
        review = REVIEW_MINUTES if self.body >= 3 * REVIEW_MINUTES else 0
        return self.body - (len(self.faults_in(lesson)) * self.drill_minutes or review)

    def to_teach(self, topic: Topic) -> int:
        load = self.group.curriculum.loads[topic.id].score
        minutes = (4.5 + load / 16) * 100 / (self.group.tempo_for(load) or 100)
        return min(round(minutes), self.group.limits.attention)

    def minutes_of(self, step: Step, lesson: int) -> int:
        return min(REVIEW_MINUTES if step.review else self.to_teach(step.topic), self.room_in(lesson))

    def split(self, path: Sequence[Step], most_new: int | None = None) -> list[list[Step]]:
        """The path, lesson by lesson. No lesson climbs more than one level above those before it."""
        curriculum = self.group.curriculum
        reached: dict[str | None, int] = {}

        def reach(topic: Topic) -> None:
            reached[topic.style] = max(reached.get(topic.style, 0), curriculum.stage(topic))

        for key in self.group.known | self.group.fading:
            reach(curriculum.topics[key])
        lessons: list[list[Step]] = []
        for step in path:
            today, number = lessons[-1] if lessons else [], len(lessons)
            if not (
                today
                and sum(self.minutes_of(each, number) for each in (*today, step)) <= self.room_in(number)
                and sum(not each.review for each in (*today, step)) <= (most_new or self.most_new)
                and curriculum.stage(step.topic) <= reached.get(step.topic.style, 0) + 1
            ):
                for earlier in today:
                    reach(earlier.topic)
                lessons.append([])
            lessons[-1].append(step)
        return lessons

    def spread(self, path: Sequence[Step], lessons: int) -> list[list[Step]]:
        """As gently as still reaches the target with a lesson to spare."""
        paces = (self.split(path, most_new) for most_new in range(1, self.most_new))
        return next((split for split in paces if len(split) < lessons), None) or self.split(path)


def _faults(group: Group, style: str | None) -> list[list[OpenFault]]:
    sightings: dict[str, list[OpenFault]] = {}
    seen = [fault for dancer in group.dancers for fault in dancer.faults]
    if len(group.dancers) > 1:
        # A ballet class does not stop for one student's waltz.
        topics = group.curriculum.topics
        seen = [fault for fault in seen if fault.move in topics and topics[fault.move].style == style]
    for fault in sorted(seen, key=lambda fault: fault.seen_at, reverse=True):
        sightings.setdefault(fault.id, []).append(fault)
    # The latest video's faults are never crowded out by older ones.
    return sorted(sightings.values(), key=lambda each: (each[0].seen_at.date(), len(each)), reverse=True)
