"""Items that have no move, such as a warm-up or a game, chosen so that as few as possible sit out."""

from collections import Counter

from teach.lessons.group import Group
from teach.lessons.plan import DraftItem, Section
from teach.lessons.shapes.shape import Holds, Part
from teach.safety.moves import demands_of_activity

_SECTIONS = {Holds.WARM_UP: Section.WARM_UP, Holds.COOL_DOWN: Section.COOL_DOWN}
# For when not one of them may do any of a part's own ideas.
_STANDING = (
    "Easy marking: Step gently from foot to foot in time with the music, and breathe.",
    "Pathways: Walk a circle, a zigzag and a letter of your name, slowly and in time.",
    "Moods: Walk to three pieces of music, and show in the face and arms how each feels.",
)
_SEATED = (
    "Seated listening: Breathe slowly, and count the music aloud.",
    "Seated rhythms: You clap a rhythm, and they clap it back. Then they set one for you.",
    "Seated detective: You show a move with one thing wrong. They say what it was, and how to mend it.",
    "Seated mirrors: Face to face, one moves the arms slowly, up to overhead, and the other copies.",
    "Seated quiz: You show a move, and they name it. Then they name one for you to show.",
    "Seated story: Play a piece of music. They say what happens in it, and show it with the face.",
    "Seated choreographer: They choose three moves and their order, and count you in.",
)


class Activities:
    def __init__(self, group: Group) -> None:
        self._group = group
        self._used: Counter[str] = Counter()
        self._sitting: dict[tuple[str, str], int] = {}

    def take(self, part: Part) -> DraftItem:
        everyone = len(self._group.dancers)
        own = min(part.ideas, key=lambda idea: (self._sitting_out(part, idea), self._used[idea]))
        # A warm-up and a cool-down are the plainest, and the others come round in turn.
        turn = 1 if part.holds in _SECTIONS else None
        choices = (
            each
            for ideas in ([own], _STANDING[:turn], _SEATED[:turn] if turn else _SEATED[1:])
            for each in sorted(ideas, key=self._used.__getitem__)
        )
        idea = next((each for each in choices if self._sitting_out(part, each) < everyone), _SEATED[0])
        self._used[idea] += 1
        name, how = _named(part, idea)
        return DraftItem(_SECTIONS.get(part.holds, Section.ACTIVITY), 1, name, note=how)

    def _sitting_out(self, part: Part, idea: str) -> int:
        named = _named(part, idea)
        if named not in self._sitting:
            demands = demands_of_activity(*named)
            self._sitting[named] = sum(bool(each.forbidding(demands)) for each in self._group.restricted)
        return self._sitting[named]


def _named(part: Part, idea: str) -> tuple[str, str]:
    name, colon, how = idea.partition(": ")
    return (name, how) if colon else (part.name, idea)
