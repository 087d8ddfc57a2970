"""A lesson or a term that leads to one move."""

from collections.abc import Sequence

from teach.lessons.courses.companions import companions, next_in_syllabus
from teach.lessons.courses.pacing import Pacing
from teach.lessons.courses.syllabus import figures_in_order
from teach.lessons.curriculum import Ground, Kind, Topic
from teach.lessons.group import Group
from teach.lessons.items.writing import Lesson, LessonWriter
from teach.lessons.paths import Step, is_ready, path_to, ways_in_first
from teach.lessons.plan import DraftItem
from teach.lessons.shapes.shape import Shape


def write_lessons(group: Group, shape: Shape, target: Topic, minutes: int, lessons: int) -> list[DraftItem]:
    pacing = Pacing.of(group, target.style, minutes)
    path = _after_earlier_rows(pacing, path_to(group, target), lessons)
    split, on_path = pacing.spread(path, lessons), {step.topic.id for step in path}
    writer = LessonWriter(pacing, shape, target.style, on_path | {target.id})
    revision, items = writer.revision, []
    for number in range(1, lessons + 1):
        own = split[number - 1] if number <= len(split) else []
        # A term goes more gently than a single lesson, and its last lesson adds nothing.
        most_new = pacing.most_new if lessons == 1 else 0 if number == lessons else min(pacing.most_new, 2)
        steps = _with_companions(pacing, target, own, on_path, revision.ready, number, most_new)
        new = [step.topic for step in steps if not step.review]
        fresh = [group.curriculum.topics[key] for key, at in revision.taught.items() if at == number - 1]
        featured = [*new, own[-1].topic] if own else [*([] if new else fresh), target, *new]
        first = [(target.id, "It is the target, and is known: polish it.")] * (not own and number == 1)
        items += writer.write(Lesson(number, steps, featured, first))
    return items


def _after_earlier_rows(pacing: Pacing, path: list[Step], lessons: int) -> list[Step]:
    """Where a syllabus says nothing else of what comes first, its order does, as far as there is time."""
    group, curriculum = pacing.group, pacing.group.curriculum
    if len(path) != 1 or path[0].review:
        return path
    target = path[0].topic
    if target.row is None or target.kind is not Kind.FIGURE or curriculum.leaders(target.id):
        return path
    earlier: list[Step] = []
    for topic in figures_in_order(curriculum, target.style):
        have = group.known.union(step.topic.id for step in earlier)
        if topic.place >= target.place:
            break
        if topic.id not in have and is_ready(curriculum, topic, have) and group.suits_all(topic):
            step = Step(topic, "Inferred from the syllabus's order: it comes earlier.", Ground.INFERRED)
            if len(pacing.split([*earlier, step, *path])) > max(lessons - 1, 1):
                break
            earlier.append(step)
    return [*earlier, *path]


def _with_companions(
    pacing: Pacing,
    target: Topic,
    own: Sequence[Step],
    on_path: set[str],
    ready: set[str],
    number: int,
    most_new: int,
) -> list[Step]:
    """The path's steps for one lesson, and as many more figures as there is time for."""
    group, curriculum = pacing.group, pacing.group.curriculum
    faded, new = ([step for step in own if step.review is review] for review in (True, False))
    main, is_past = own[-1].topic if own else target, target.id in ready
    ready = ready | {step.topic.id for step in faded}
    left = pacing.room_in(number) - sum(pacing.minutes_of(step, number) for step in own)
    while len(new) < most_new:
        today = {step.topic.id for step in new} | {main.id}
        have = ready | today
        choices = (
            next_in_syllabus(curriculum, main, ready, have)
            if is_past
            else companions(curriculum, main, today, have)
        )
        fitting = (
            step
            for step in choices
            if step.topic.id not in on_path and step.topic.id not in group.fading
            if pacing.to_teach(step.topic) <= left and group.suits_all(step.topic)
        )
        if (step := next(fitting, None)) is None:
            break
        # The target stays the high point of the lesson, unless this leads on from it.
        leads_in = bool(new) and new[-1].topic is target and target.id in curriculum.followers(step.topic.id)
        new.insert(len(new) - (leads_in and is_ready(curriculum, step.topic, have - {target.id})), step)
        left -= pacing.to_teach(step.topic)
    order = ways_in_first(curriculum, [step.topic.id for step in new], ready)
    return [*faded, *sorted(new, key=lambda step: order.index(step.topic.id))]
