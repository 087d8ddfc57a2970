"""Choosing drills: to mend a fault, to warm up a skill, or to prepare a figure."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence

from kg.sentences import listed
from teach.learners.records import OpenFault
from teach.lessons.curriculum import Topic
from teach.lessons.group import Group
from teach.lessons.plan import DraftItem, Section
from teach.safety.demands import Demand

# A drill that demands one of these suits only a figure that does too.
_TELLING = {
    *(Demand.IMPACT, Demand.SPINS, Demand.TWISTS, Demand.HIGH_RISES, Demand.FLOOR_WORK),
    *(Demand.TURNOUT, Demand.PARTNERING, Demand.KICKS, Demand.HEAD_MOVEMENT),
}


class Drills:
    """It remembers what it has set, so that a term does not repeat one drill while others are left."""

    def __init__(self, group: Group, style: str | None, ready: Collection[str]) -> None:
        self._group = group
        self._curriculum = group.curriculum
        self._styles = (style, *group.curriculum.style_parents.get(style or "", ()))
        self._skills = {skill for figure in group.curriculum.figures(style) for skill in figure.skills}
        self._ready = ready
        self._used: Counter[str] = Counter()
        self._today: set[str] = set()
        self._has_headed_off = False

    def start_lesson(self, taught_as_figures: Collection[str]) -> None:
        self._today, self._has_headed_off = set(taught_as_figures), False

    def mending(self, sightings: Sequence[OpenFault]) -> DraftItem:
        fault = sightings[0]
        moves = listed(list(dict.fromkeys(each.move_name for each in sightings)))
        why = f"It mends “{fault.name}”, seen in {moves} on {fault.day}."
        # A class's plan holds nothing of one student, such as the cue for his own video.
        cue = (fault.cue or "") if len(self._group.dancers) == 1 else ""
        drills, move = self._drills_for(fault.id), self._curriculum.topics.get(fault.move)
        suited = [drill for drill in drills if move and self._suits(drill, move)]
        if drill := self._take(suited) or self._take(each for each in drills if each.style is None):
            return DraftItem(Section.REVIEW, 1, moves=[drill.id], why=why, note=cue)
        # A drill from outside the graph cannot be checked against restrictions.
        is_restricted = any(dancer.is_restricted for dancer in self._group.restricted)
        if fault.drill and not is_restricted:
            return DraftItem(Section.REVIEW, 1, fault.drill, why=why, note=f"{fault.how} {cue}".strip())
        if is_restricted and not (move and self._group.suits_all(move)):
            how = "Seated, say the counts aloud and picture it going right."
            return DraftItem(Section.REVIEW, 1, "Think it through", why=why, note=how)
        how = f"Mark the counts where it goes wrong, slowly and small, then build up. {cue}"
        return DraftItem(Section.REVIEW, 1, f"Slow practice: {fault.name}", why=why, note=how.strip())

    def warming_up(self, today: Sequence[Topic]) -> DraftItem | None:
        """A gentle drill for a skill of one of today's figures, and aimed at a fault of that figure."""
        for topic in reversed(today):
            aimed = {drill.id for fault in topic.faults for drill in self._drills_for(fault.id)}
            for skill, name in topic.skills.items():
                drills = [
                    drill
                    for drill in self._drills_for(skill)
                    if drill.id in aimed or drill.style or not topic.faults
                    if self._is_fresh(drill) and self._suits(drill, topic)
                    if drill.demands.known.isdisjoint((Demand.IMPACT, Demand.SPINS, Demand.PARTNERING))
                ]
                if drill := self._take(drills):
                    why = f"It works on {name.lower()}, for {topic.name}."
                    return DraftItem(Section.WARM_UP, 1, moves=[drill.id], why=why)
        return None

    def preparing(self, topic: Topic) -> DraftItem | None:
        if drill := self._take(self._drills_for(topic.id)):
            return DraftItem(Section.NEW, 1, moves=[drill.id], why=f"The syllabus sets it for {topic.name}.")
        return None

    def heading_off(self, topic: Topic) -> DraftItem | None:
        """One in a lesson, for a common fault of a new figure."""
        for fault in () if self._has_headed_off else topic.faults:
            drills = (each for each in self._drills_for(fault.id) if self._is_fresh(each))
            if drill := self._take(each for each in drills if self._suits(each, topic)):
                self._has_headed_off = True
                why = f"It heads off “{fault.name}”, a common fault in {topic.name}."
                return DraftItem(Section.NEW, 1, moves=[drill.id], why=why)
        return None

    def _drills_for(self, key: str) -> list[Topic]:
        return [self._curriculum.topics[drill] for drill in self._curriculum.drills.get(key, ())]

    def _is_fresh(self, drill: Topic) -> bool:
        """Children get games in place of drills that nobody asked for."""
        return self._used[drill.id] < (2 if drill.style else 1) and not self._group.is_young

    def _suits(self, drill: Topic, figure: Topic) -> bool:
        """Styles share skills and faults, so a drill of no style must ask for nothing foreign."""
        if (drill.height or 0) > (figure.height or 1):
            return False
        if drill.style:
            return drill.style in self._styles
        has_its_skills = not self._skills or self._skills.issuperset(drill.skills)
        return has_its_skills and drill.demands.known & _TELLING <= figure.demands.known

    def _take(self, drills: Iterable[Topic]) -> Topic | None:
        usable = [
            drill
            for drill in drills
            if drill.id not in self._today
            and all(need in self._ready for need in self._curriculum.needs(drill.id))
            and self._group.suits_all(drill)
        ]
        if not usable:
            return None
        # The order of equals is the curriculum's: the easiest and the most aimed first.
        best = min(usable, key=lambda drill: (self._used[drill.id], drill.style is None))
        self._used[best.id] += 1
        self._today.add(best.id)
        return best
