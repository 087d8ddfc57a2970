"""Writing one lesson after another in a shape, from the figures that each is to teach."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from math import inf

from teach.lessons.courses.pacing import BREAK_MINUTES, DRILL_MINUTES, REVIEW_MINUTES, Pacing
from teach.lessons.curriculum import Kind, Topic
from teach.lessons.items.activities import Activities
from teach.lessons.items.dancing import Dancing
from teach.lessons.items.drills import Drills
from teach.lessons.items.fitting import Slot, fitted, with_breaks
from teach.lessons.items.revision import DUE, EXTRA, HELPFUL, PART, SPARE, Review, Revision
from teach.lessons.paths import Step
from teach.lessons.plan import DraftItem, Section
from teach.lessons.shapes.shape import DANCING, TEACHING, Holds, Only, Part, Shape, home_of
from teach.safety.demands import Demand

_SHORTEST_WITH_OPENERS = 30
# By whether they are children, who take longer to start each exercise.
_MINUTES_A_REVIEW = {False: 2.5, True: 3.5}


@dataclass
class Lesson:
    number: int
    steps: Sequence[Step]
    # What its combination is built round. The last matters most.
    featured: Sequence[Topic] = ()
    # Moves to review before any other, each with its reason.
    first: Sequence[tuple[str, str]] = ()
    # A course's last lesson dances as many of these as it can.
    finale: Sequence[Topic] = ()
    # For each part, by its place in the shape.
    placed: defaultdict[int, list[Step]] = field(default_factory=lambda: defaultdict(list))
    reviews: defaultdict[int, list[Review]] = field(default_factory=lambda: defaultdict(list))
    partner_drills: list[Slot] = field(default_factory=list)

    @property
    def new(self) -> list[Topic]:
        return [step.topic for step in self.steps if not step.review]

    def uses(self, at: int, part: Part) -> bool:
        if part.holds is Holds.PARTNERING:
            return bool(self.new)
        return part.holds in DANCING or bool(self.placed[at] or self.reviews[at] or part.ideas)


class LessonWriter:
    def __init__(self, pacing: Pacing, shape: Shape, style: str | None, syllabus: Collection[str]) -> None:
        """`syllabus` holds all that the lessons lead to."""
        self._pacing, self._shape, self._syllabus = pacing, shape, syllabus
        self._group, self._curriculum = pacing.group, pacing.group.curriculum
        self.revision = Revision(self._group, style, syllabus)
        self._drills = Drills(self._group, style, self.revision.ready)
        self._activities = Activities(self._group)
        self._has_partnering = any(part.holds is Holds.PARTNERING for part in shape)
        self._dancing = Dancing(self._group, shape, self.revision)
        self._written = 0

    def recall(self, items: Sequence[DraftItem]) -> None:
        """Take in one lesson that has been taught."""
        topics = self._curriculum.topics
        known = [item for item in items if item.moves and all(key in topics for key in item.moves)]
        worked = [key for item in known if item.section is not Section.COMBINATION for key in item.moves]
        new = {key for item in known if item.section is Section.NEW for key in item.moves}
        new = {key for key in new if topics[key].kind is not Kind.DRILL or key in self._syllabus}
        self.revision.note(items[0].lesson, worked, new)
        danced = (item.moves for item in reversed(known) if len(item.moves) > 1)
        self._dancing.last = next(danced, self._dancing.last)

    def openers(self, steps: Sequence[Step], later: Sequence[Step]) -> list[Step]:
        """For a first lesson: a `later` figure for each part that would stand empty, such as the centre."""
        have = self.revision.ready | {step.topic.id for step in steps}
        parts = [part for part in self._shape if part.only is None]
        empty = {at for at, part in enumerate(parts) if part.holds in (Holds.FIGURES, Holds.COOL_DOWN)}
        empty -= {home_of(parts, each, Holds.NEW) for each in self.revision.figures if each.id in have}
        found = []
        for step in later if self._pacing.minutes >= _SHORTEST_WITH_OPENERS else ():
            home = home_of(parts, step.topic, Holds.NEW)
            if home in empty and have.issuperset(self._curriculum.needs(step.topic.id)):
                found.append(step)
                have.add(step.topic.id)
            empty.discard(home)
        return found

    def write(self, lesson: Lesson) -> list[DraftItem]:
        self._written += 1
        self._drills.start_lesson(self._syllabus)
        parts, breaks = self._parts_of(lesson), self._pacing.breaks
        self._place(lesson, parts)
        minutes = self._pacing.minutes - breaks * BREAK_MINUTES
        shares = sum(part.share for at, part in enumerate(parts) if lesson.uses(at, part))
        slots: list[Slot] = []
        have = set(self.revision.ready)
        mending = next(at for at, part in enumerate(parts) if part.holds in (Holds.REVIEW, *TEACHING))
        for at, part in enumerate(parts):
            own = list(self._mending()) if at == mending else []
            if lesson.uses(at, part):
                own += self._slots(lesson, at, part, minutes * part.share / shares, have)
            for slot in own:
                slot.item = replace(slot.item, part=part.name)
            slots += own
        items = [each for item in fitted(slots, minutes) for each in self._dancing.in_rounds(item)]
        items = [replace(item, lesson=lesson.number) for item in with_breaks(self._told_how(items), breaks)]
        self.recall(items)
        return items

    @property
    def _is_new_to_style(self) -> bool:
        return not any(each.id in self.revision.ready for each in self.revision.figures)

    def _parts_of(self, lesson: Lesson) -> list[Part]:
        applies = {
            None: True,
            Only.CHILDREN: self._group.is_young,
            Only.OLDER: not self._group.is_young,
            Only.FIRST_LESSON: lesson.number == 1 and self._is_new_to_style,
            Only.LAST_LESSON: bool(lesson.finale),
        }
        return [part for part in self._shape if applies[part.only]]

    def _place(self, lesson: Lesson, parts: Shape) -> None:
        """Each figure goes to its own part, or to a later one if what it needs is taught there."""
        homes: dict[str, int] = {}
        for step in lesson.steps:
            needs = (homes[key] for key in self._curriculum.needs(step.topic.id) if key in homes)
            own = home_of(parts, step.topic, Holds.REVIEW if step.review else Holds.NEW)
            homes[step.topic.id] = own if step.review else max([own, *needs])
            lesson.placed[homes[step.topic.id]].append(step)
        faulty = {fault.move for each in self._pacing.faults_in(self._written) for fault in each}
        first = [
            (each.id, "See whether the fault is gone.") for each in self.revision.figures if each.id in faulty
        ]
        today = [step.topic for step in lesson.steps] or lesson.featured
        for review in self.revision.reviews(lesson.number, today, [*first, *lesson.first]):
            is_for_later = review.topic.id in self._syllabus and review.topic.id not in self.revision.ready
            if review.topic.id not in homes and not is_for_later:
                lesson.reviews[home_of(parts, review.topic, Holds.REVIEW)].append(review)

    def _slots(self, lesson: Lesson, at: int, part: Part, budget: float, have: set[str]) -> list[Slot]:
        """`have` is what can be danced by this part of the lesson, and gains what the part teaches."""
        attention = self._group.limits.attention
        if lesson.placed[at] or lesson.reviews[at]:
            have.update(step.topic.id for step in lesson.placed[at])
            return self._figures(lesson, at, part, budget)
        if part.holds is Holds.PARTNERING:
            new = [topic for topic in lesson.new if topic.id in have]
            items = (DraftItem(Section.COMBINATION, 1, f"{t.name}, with a partner", [t.id]) for t in new)
            return [*(Slot(item, 3, budget / len(new), 10, PART) for item in items), *lesson.partner_drills]
        if part.holds in DANCING:
            danced = self._dancing.items(have, lesson.featured, lesson.finale, part.holds is Holds.GROWING)
            least = min(0.6 * budget, attention)
            return [Slot(item, least / len(danced), budget / len(danced), inf) for item in danced]
        item, most = self._activities.take(part), min(attention, 1.3 * budget + 1)
        if part.holds is Holds.WARM_UP:
            has_time = budget >= 6 and not self._is_new_to_style
            drill = self._drills.warming_up(lesson.new or lesson.featured) if has_time else None
            slot = Slot(item, min(0.8 * budget, 4), budget - 2 * bool(drill), min(most, 8))
            return [slot, Slot(drill, 3, 3, DRILL_MINUTES, EXTRA)] if drill else [slot]
        if part.holds is Holds.COOL_DOWN:
            return [Slot(item, min(0.6 * budget, 2), budget, min(most, 6))]
        return [Slot(item, max(min(0.7 * budget, 5), 2), budget, most, PART if budget >= 3 else HELPFUL)]

    def _figures(self, lesson: Lesson, at: int, part: Part, budget: float) -> list[Slot]:
        if part.holds is Holds.COOL_DOWN:
            steps = lesson.placed[at] or [Step(lesson.reviews[at][0].topic, "")]
            return [Slot(_item(step, Section.COOL_DOWN), 2, budget, 4) for step in steps]
        slots = []
        for step in lesson.placed[at]:
            minutes = REVIEW_MINUTES if step.review else self._pacing.to_teach(step.topic)
            item = _item(step, Section.REVIEW if step.review else Section.NEW)
            slots.append(Slot(item, 0.7 * minutes, minutes, min(1.5 * minutes, self._group.limits.attention)))
        room = (budget - sum(slot.least for slot in slots)) / _MINUTES_A_REVIEW[self._group.is_young]
        reviews = list(_within(lesson.reviews[at], part, room, is_only_practice=not lesson.new))
        ideal = min(max((budget - sum(slot.ideal for slot in slots)) / max(len(reviews), 1), 2), 4)
        ideal = ideal if lesson.new else 4
        old = [Slot(_item(Step(r.topic, r.why), Section.REVIEW), 2, ideal, 5, r.priority) for r in reviews]
        slots = self._in_order(part, [*old, *slots]) if part.holds is Holds.FIGURES else [*old, *slots]
        for topic in (step.topic for step in lesson.placed[at][::-1] if not step.review):
            place = [slot.item.moves for slot in slots].index([topic.id])
            if drill := self._drills.preparing(topic):
                slots.insert(place, Slot(drill, 3, 3, DRILL_MINUTES, HELPFUL))
            elif drill := self._drills.heading_off(topic):
                slot = Slot(drill, 3, 3, DRILL_MINUTES, EXTRA)
                if (
                    self._has_partnering
                    and Demand.PARTNERING in self._curriculum.topics[drill.moves[0]].demands.known
                ):
                    lesson.partner_drills.append(slot)
                else:
                    slots.insert(place + 1, slot)
        return slots

    def _in_order(self, part: Part, slots: list[Slot]) -> list[Slot]:
        """The part's own order, as at the barre, unless that puts a figure before one that it needs."""
        topics = {slot: self._curriculum.topics[slot.item.moves[0]] for slot in slots}
        waiting = sorted(slots, key=lambda slot: (part.place_of(topics[slot]) or 0, topics[slot].place))
        ordered = []
        while waiting:
            unlearned = {topics[slot].id for slot in waiting} - self.revision.ready
            free = (each for each in waiting if unlearned.isdisjoint(self._curriculum.needs(topics[each].id)))
            ordered.append(next(free, waiting[0]))
            waiting.remove(ordered[-1])
        return ordered

    def _mending(self) -> Iterator[Slot]:
        for sightings in self._pacing.faults_in(self._written):
            yield Slot(self._drills.mending(sightings), self._pacing.drill_minutes, DRILL_MINUTES, 5)

    def _told_how(self, items: list[DraftItem]) -> list[DraftItem]:
        """A part's instruction goes with its first figure."""
        untold, topics = {part.name: part.how for part in self._shape}, self._curriculum.topics
        return [
            replace(item, note=untold.pop(item.part, ""))
            if item.moves and not item.note and topics[item.moves[0]].kind is not Kind.DRILL
            else item
            for item in items
        ]


def _within(reviews: Sequence[Review], part: Part, room: float, is_only_practice: bool) -> Iterator[Review]:
    """As many as there is room for. What is due may run over, and what is not only fills a gap."""
    if part.holds is Holds.FIGURES:
        # A barre always has its first exercises, and the newest.
        staples = sorted(reviews, key=lambda each: (part.place_of(each.topic) or 0, each.topic.place))[:2]
        others = [each for each in reviews if each not in staples]
        yield from (replace(each, priority=DUE) for each in (*staples, *others[: max(round(room) - 2, 1)]))
        return
    for count, review in enumerate(reviews):
        most = 1.6 * room if review.priority < SPARE else room if is_only_practice else min(room, 2)
        if count < max(round(most), 1):
            yield review


def _item(step: Step, section: Section) -> DraftItem:
    return DraftItem(section, 1, moves=[step.topic.id], why=step.why, ground=step.ground)
