"""A course, lesson by lesson: the syllabus in its order, at an even pace, and a last lesson to dance it."""

from collections.abc import Sequence
from itertools import groupby
from math import ceil

from teach.lessons.courses.pacing import Pacing
from teach.lessons.curriculum import Topic
from teach.lessons.group import Group
from teach.lessons.items.writing import Lesson, LessonWriter
from teach.lessons.paths import Step, path_through
from teach.lessons.plan import DraftItem
from teach.lessons.shapes.shape import Shape

_FEWEST_WITH_A_FINALE = 3
# Lessons that may go at the fastest pace, to finish. A course that needs more leaves figures for later.
_LONGEST_SPRINT = 3
# A course this short may give up its last lesson to teaching.
_MOST_WITHOUT_A_FINALE = 6


def write_course(
    group: Group,
    shape: Shape,
    goals: Sequence[Topic],
    minutes: int,
    lessons: int,
    taught: Sequence[DraftItem] = (),
) -> list[DraftItem]:
    """The lessons after those `taught`, whose moves count as learned unless they are `unlearned`."""
    pacing, path = Pacing.of(group, goals[-1].style, minutes), path_through(group, goals)
    syllabus = {t.id for t in (*goals, *(step.topic for step in path)) if not group.awaits_approval(t)}
    writer = LessonWriter(pacing, shape, goals[-1].style, syllabus)
    for _, items in groupby(taught, lambda item: item.lesson):
        writer.recall(list(items))
    for key in group.unlearned:
        writer.revision.forget(key)
    waiting = [
        Step(step.topic, "It has not stuck yet, so teach it afresh.")
        if step.topic.id in group.unlearned
        else step
        for step in path
        if step.topic.id not in writer.revision.ready
    ]
    done = max((item.lesson for item in taught), default=0)
    last, most_new = _pace(pacing, sum(not step.review for step in waiting), done, lessons)
    to_learn = [step.topic for step in path] or goals
    written = []
    for number in range(done + 1, lessons + 1):
        steps = _next_steps(pacing, waiting, number, last, most_new)
        steps += writer.openers(steps, waiting[len(steps) :]) if number == 1 else []
        waiting = [step for step in waiting if step not in steps]
        latest = [group.curriculum.topics[key] for key in list(writer.revision.taught)[-2:]]
        finale = (
            sorted(to_learn, key=lambda topic: -(topic.height or 0))
            if number == lessons >= _FEWEST_WITH_A_FINALE
            else []
        )
        written += writer.write(Lesson(number, steps, [s.topic for s in steps] or latest, finale=finale))
    return written


def _pace(pacing: Pacing, new: int, done: int, lessons: int) -> tuple[int, int]:
    """The last lesson that teaches, and the most new figures in one: the gentlest that reaches the end."""
    gentle = max(round(0.75 * pacing.minutes / pacing.group.limits.minutes_for_each_new_move), 1)
    gentle = min(gentle, pacing.most_new)
    with_finale = lessons - (lessons >= _FEWEST_WITH_A_FINALE and lessons > done + 1)
    ends = (with_finale, lessons) if lessons - done <= _MOST_WITHOUT_A_FINALE else (with_finale,)
    paces = [(last, most) for last in ends for most in (gentle, pacing.most_new)]
    for last, most in paces:
        if new <= gentle * (last - done) + (most - gentle) * min(last - done, _LONGEST_SPRINT):
            return last, most
    return paces[0]


def _next_steps(pacing: Pacing, waiting: Sequence[Step], number: int, last: int, most_new: int) -> list[Step]:
    if number > last:
        return []
    even = sum(not step.review for step in waiting) / (last - number + 1)
    # With far fewer figures than lessons, every other lesson only practises. The first needs enough to dance.
    opening = (3 if even > 1 else 2) * (number == 1)
    wanted = min(max(ceil(even) if even > 0.5 or number % 2 else 0, opening), most_new)
    steps: list[Step] = []
    for step in waiting:
        if sum(each.review == step.review for each in steps) >= (pacing.most_new if step.review else wanted):
            break
        steps.append(step)
    return steps
