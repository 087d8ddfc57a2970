"""A note in clauses, with a mark in place of each run of words that was understood."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from kg.names import fold
from teach.safety import harmless
from teach.safety import vocabulary as words
from teach.safety.anatomy import Anatomy
from teach.safety.demands import PROFILES, Demand

# The subjects of a note: a body part, something that is danced, and a condition of the whole person.
PART, DEMAND, CONDITION = "_part", "_demand", "_condition"
SUBJECTS = words.any_of(PART, DEMAND, CONDITION)
# A condition that rules nothing out, such as asthma, and words that only sound like a subject.
SLIGHT, IDIOM = "_slight", "_idiom"

_CLAUSE_ENDS = re.compile(
    r"[;,:()!?|\n–—]|\.(?:\s|$)|\s[-/]+\s|\b(?:but|however|although|though)\b", re.IGNORECASE
)
_JOINS = re.compile(r"\b(?:and|or|nor|plus|also)\b")
# What folding, or the split into clauses, would lose. A clinic writes a fracture as #.
_SPELT_OUT = {
    re.compile(r"#(?!\s?\d)"): " fracture ",
    re.compile(r"[+&]"): " and ",
    re.compile(r"\b(nothing|anything|else) but\b", re.IGNORECASE): r"\1 except",
}
_BAN = re.compile(
    r"^.*?\b(?:no|not|avoid|never|without|skip|(?:cant|cannot|dont|mustnt)) (?:to )?(?:do |the )*"
)
_LONGEST_PART_NAME = 3
# Who says "no relevés" or "no spins" does not mean that a lower rise or a slower turn is safe.
_WITH = {
    Demand.SPINS: (Demand.TURNS,),
    Demand.HIGH_RISES: (Demand.RISES,),
    Demand.RISES: (Demand.HIGH_RISES,),
}
# "Dance" and "steps" describe a move. In a restriction they are only words.
_ACTIVITIES = {
    demand: profile.in_names for demand, profile in PROFILES.items() if demand is not Demand.STANDING
} | {Demand.STANDING: words.any_of(r"(no|avoid) (standing|walking)")}


@dataclass
class Clause:
    """What one clause says. `left` holds the marks, and the words that nothing has accounted for."""

    text: str
    left: str
    rest: list[str] = field(default_factory=list)
    gently: list[str] = field(default_factory=list)

    def take(self, pattern: re.Pattern[str], mark: str) -> bool:
        self.left, found = pattern.subn(mark, self.left)
        return found > 0

    def says(self, pattern: re.Pattern[str]) -> bool:
        return pattern.search(self.left) is not None

    @property
    def is_past(self) -> bool:
        return self.says(words.LONG_AGO) and not self.says(words.LATELY)

    @property
    def phrases(self) -> list[str]:
        """In "sore wrist and Iselin", the wrist does not explain the rest."""
        return [phrase for phrase in map(str.strip, _JOINS.split(self.left)) if phrase]


def read_clauses(text: str, anatomy: Anatomy, has_name: Callable[[str], bool]) -> list[Clause]:
    for sign, word in _SPELT_OUT.items():
        text = sign.sub(word, text)
    parts = [*filter(None, map(fold, _CLAUSE_ENDS.split(text)))]
    # A picture of a leg or a crutch is a word that is not understood.
    pictures = [unicodedata.name(each, "") for each in text if unicodedata.category(each) == "So"]
    parts += ["pictogram"] * any(not parts or not harmless.PICTURES.search(fold(name)) for name in pictures)
    return [_read(part, anatomy, has_name) for part in parts]


def _read(text: str, anatomy: Anatomy, has_name: Callable[[str], bool]) -> Clause:
    clause = Clause(text, " ".join(map(_respelt, text.split())))
    for name in _moves_banned(text, anatomy, has_name):
        clause.rest.append(name.title())
        clause.take(words.any_of(f"{re.escape(name)}s?"), DEMAND)
    clause.take(harmless.IDIOMS, IDIOM)
    for pattern, demand in words.DEMANDS_IN_OTHER_WORDS.items():
        clause.rest += [demand] * clause.take(pattern, DEMAND)
    for condition in words.CONDITIONS:
        if clause.take(condition.pattern, PART if condition.is_of_a_part else CONDITION):
            clause.rest += condition.rest
            clause.gently += condition.gently
    clause.gently += [Demand.EXERTION] * clause.take(words.SLIGHT_CONDITIONS, SLIGHT)
    clause.left = re.sub(rf"({PART}|{CONDITION}) (disease|syndrome)\b", r"\1", clause.left)
    # The longest words first: a "heel turn" is no heel, and a "grand plié" is not every plié.
    found = [
        (match, demand) for demand, pattern in _ACTIVITIES.items() for match in pattern.finditer(clause.left)
    ]
    for match, _ in sorted(found, key=lambda each: -len(each[0][0])):
        if clause.take(words.any_of(re.escape(match[0])), DEMAND):
            # Two demands may have the word, as an arabesque is a balance and a back bend.
            clause.rest += [
                name for other, each in found if other[0] == match[0] for name in (each, *_WITH.get(each, ()))
            ]
    for phrase in _runs_of_words(clause.left):
        if part := "Spine" if phrase == "back" else anatomy.called(phrase):
            clause.gently += [part] * clause.take(words.any_of(re.escape(phrase)), PART)
    return clause


def _moves_banned(text: str, anatomy: Anatomy, has_name: Callable[[str], bool]) -> Iterator[str]:
    """ "No Back Whisk" names a figure, and says nothing of the back."""
    banned = _BAN.sub("", text)
    for phrase in dict.fromkeys((banned, *re.split(r" (?:or|and|nor) (?:no )?", banned))):
        name = next((each for each in (phrase, phrase.removesuffix("s")) if has_name(each)), None)
        general = (*_ACTIVITIES.values(), *(each.pattern for each in words.CONDITIONS), words.PURSUITS)
        is_general = name and any(pattern.fullmatch(phrase) for pattern in general)
        if name and not is_general and phrase != "back" and not anatomy.called(phrase):
            yield name


def _runs_of_words(text: str) -> Iterator[str]:
    """The longest first."""
    split = text.split()
    for length in range(_LONGEST_PART_NAME, 0, -1):
        for start in range(len(split) - length + 1):
            if "_" not in (run := " ".join(split[start : start + length])):
                yield run


@lru_cache(maxsize=10_000)
def _respelt(word: str) -> str:
    near = process.extractOne(
        word, words.OFTEN_MISSPELT, scorer=OSA.distance, score_cutoff=1 + (len(word) > 8)
    )
    # A short word is often another word, as Spain is beside sprain, unless only its letters are swapped.
    is_slip = near and word[0] == near[0][0] and (len(word) > 5 or sorted(word) == sorted(near[0]))
    return near[0] if near and is_slip else word
