"""Each lesson's combination: one of the day, or one that grows from lesson to lesson."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import cycle

from teach.lessons.courses.syllabus import is_basic
from teach.lessons.curriculum import Topic
from teach.lessons.group import Group
from teach.lessons.items.combinations import combination, grown, rounded_off
from teach.lessons.items.revision import Revision
from teach.lessons.plan import DraftItem, Section
from teach.lessons.shapes.shape import Holds, Shape

# Where today's figures join nothing, so many earlier ones are tried.
_OLDER_TRIED = 12
_ALONE = "Dance it, rest, and repeat."
_FROM_THE_BASIC = "Go into it from the basic, and come back to the basic."
_MOST_ALONE = 6
_ROUNDS = (
    ("To music", "Dance it to a slow track, then at tempo. Stop only to count in again."),
    ("Polish", "Choose one thing to improve, dance it four times, then choose the next."),
    ("Without the teacher", "Dance it with no counting and no prompts. Say afterwards what went well."),
)


class Dancing:
    def __init__(self, group: Group, shape: Shape, revision: Revision) -> None:
        self._group, self._revision = group, revision
        self._closing = [part for part in shape if part.holds is Holds.COOL_DOWN]
        # Couples dance a routine round and round, so it has to lead back to its start.
        self._goes_round = any(part.holds is Holds.PARTNERING for part in shape)
        self._unrounded: list[str] = []
        self.last: list[str] = []

    def items(
        self, have: Collection[str], featured: Sequence[Topic], finale: Sequence[Topic], grows: bool
    ) -> list[DraftItem]:
        """Of the moves that they `have`, and round those `featured`, the last above all."""
        curriculum = self._group.curriculum
        learned = {
            topic.id: topic
            for topic in self._revision.figures
            if topic.id in have and self._revision.may_repeat(topic)
            if all(part.place_of(topic) is None for part in self._closing)
        }
        today = [topic.id for topic in featured if topic.id in have]
        today = [key for key in today if key in learned] or today or [*learned][-1:]
        if not today:
            return []
        today = list(reversed(dict.fromkeys(reversed(today))))
        start = self._unrounded or self.last
        start = start if grows and learned.keys() >= {*start} else []
        if start or finale:
            wanted = [*today, *(topic.id for topic in finale if topic.id in learned)]
            moves = grown(self._group, learned, start, wanted, self._group.limits.combination * (2 + grows))
        else:
            moves = self._of_the_day(learned.values(), today)
        if len(moves) < 2:
            today = [topic.id for topic in finale if topic.id in learned] or today
            most = _MOST_ALONE if self._goes_round else 1
            return [self._alone(curriculum.topics[key]) for key in today[-most:]]
        if self._goes_round and (finale or grows):
            self._unrounded, moves = moves, rounded_off(self._group, learned, moves)
        loops = moves[0] in curriculum.followers(moves[-1])
        why = "Every transition is an allowed one." + " It leads back to its start." * loops
        return [DraftItem(Section.COMBINATION, 1, "", moves, why=why)]

    def _alone(self, topic: Topic) -> DraftItem:
        why = "No allowed transition joins it to a move that they know and may dance."
        note = _FROM_THE_BASIC if self._goes_round and not is_basic(topic) else _ALONE
        return DraftItem(Section.COMBINATION, 1, f"{topic.name}, to music", [topic.id], why=why, note=note)

    def in_rounds(self, item: DraftItem) -> list[DraftItem]:
        """A long stretch on one combination, as several short ones."""
        is_dancing = item.section is Section.COMBINATION
        blocks = -(-item.minutes // self._group.limits.attention) if is_dancing else 1
        lengths = [item.minutes // blocks + (block < item.minutes % blocks) for block in range(blocks)]
        return [replace(item, minutes=lengths[0])] + [
            replace(item, minutes=length, name=name, why="", note=how)
            for length, (name, how) in zip(lengths[1:], cycle(_ROUNDS))
        ]

    def _of_the_day(self, learned: Collection[Topic], today: Sequence[str]) -> list[str]:
        usable = {topic.id for topic in learned if self._group.suits_all(topic)}
        moves = combination(self._group, usable.union(today), today, self.last)
        # Couples can dance any figure from the basic, so today's need not give way to old ones.
        if len(moves) > 1 or self._goes_round:
            return moves
        older = [key for key in reversed(self._revision.taught) if key in usable]
        return combination(self._group, usable, older[:_OLDER_TRIED], self.last)
