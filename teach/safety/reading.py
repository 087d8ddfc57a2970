"""Proposing what a teacher's words rule out.

The narrow reading has to be earned: each word must be known, and each ban and symptom must belong to
something that was understood. What is left over widens the reading, so a gap in the vocabulary is safe.
"""

from collections.abc import Callable, Iterable
from enum import Enum, auto

from teach.safety import vocabulary as words
from teach.safety.anatomy import WHOLE_BODY, Anatomy
from teach.safety.clauses import CONDITION, DEMAND, PART, SUBJECTS, Clause, read_clauses
from teach.safety.demands import PROFILES, RISK_A_FALL, Demand, with_implied
from teach.safety.leftovers import TOPIC, is_acute, is_harmless, strange_words, unexplained_words
from teach.safety.recovery import without_what_is_well
from teach.safety.restriction import Certainty, Restriction

# Trouble in these stays there. Anywhere else, it may be of the whole person.
_LOCAL = ("Legs", "Arms", "Spine")
_VITAL = ("Head", "Chest")
_RISKS = [Demand.IMPACT, *sorted(RISK_A_FALL - {Demand.JUMPS})]
# A ban on any other demand tells of a weakness in the parts that it strains.
_BANNED_FOR_MANY_REASONS = {
    *(Demand.JUMPS, Demand.IMPACT, Demand.TURNS, Demand.SPINS, Demand.POINTE),
    *(Demand.LIFTS, Demand.INVERSIONS, Demand.PARTNERING, Demand.EXERTION),
}
_REFERS_BACK = words.any_of(r"its?|this|them|heal\w+|cleared|better|right")


class _Reach(Enum):
    """How far a phrase takes the reading beyond what it names."""

    NO_FURTHER = auto()
    # Rest the parts that are named. Without any, go gently on everything.
    WIDER = auto()
    EVERYTHING = auto()


def propose(text: str, anatomy: Anatomy, has_name: Callable[[str], bool]) -> Restriction:
    """`has_name` says whether a move or a skill is called so."""
    clauses = without_what_is_well(read_clauses(text, anatomy, has_name))
    rest, gently = _as_named(clauses, anatomy)
    understood = _of_the_whole_person(rest, anatomy)
    for clause in clauses:
        parts = _parts([clause] if clause.says(SUBJECTS) else clauses, anatomy)
        for phrase in clause.phrases:
            match _reach(phrase, clause, clauses):
                case _Reach.WIDER:
                    rest += parts or [Demand.TURNS]
                    gently += [WHOLE_BODY] * (not parts)
                case _Reach.EVERYTHING:
                    rest.append(WHOLE_BODY)
    resting = _of_the_whole_person(rest, anatomy)
    easing = () if WHOLE_BODY in resting else _distinct(name for name in gently if name not in resting)
    is_unsure = resting != understood or (WHOLE_BODY in easing and WHOLE_BODY not in _parts(clauses, anatomy))
    return Restriction(text, resting, easing, Certainty.UNSURE if is_unsure else Certainty.PROPOSED)


def _as_named(clauses: list[Clause], anatomy: Anatomy) -> tuple[list[str], list[str]]:
    """What to rest and to go gently on, if all was understood."""
    # In "left ankle, sprained on Sunday", one clause names the part and another says how bad it is.
    loose = [clause for clause in clauses if not clause.says(SUBJECTS)]
    rest, gently = list[str](), list[str]()
    for clause in clauses:
        parts = _parts([clause], anatomy)
        is_bad = any(is_acute(each.left, each) for each in (clause, *loose))
        rest += [*clause.rest, *(part for part in parts if is_bad or _is_within(part, _VITAL, anatomy))]
        gently += clause.gently
        if CONDITION in clause.left or not all(_is_within(part, _LOCAL, anatomy) for part in parts):
            rest += _RISKS
        if DEMAND in clause.left:
            hurts = any(each.says(words.SYMPTOMS) and PART not in each.left for each in (clause, *loose))
            telling = [Demand(name) for name in clause.rest if name in PROFILES]
            gently += _strained_by(each for each in telling if hurts or each not in _BANNED_FOR_MANY_REASONS)
    return rest, gently


def _strained_by(demands: Iterable[Demand]) -> list[str]:
    profiles = [PROFILES[each] for each in sorted(with_implied(demands))]
    return [part for profile in profiles for part in profile.strains]


def _of_the_whole_person(rest: list[str], anatomy: Anatomy) -> tuple[str, ...]:
    is_local = all(_is_within(name, _LOCAL, anatomy) for name in rest if anatomy.called(name))
    return _distinct(rest) if is_local else (WHOLE_BODY,)


def _is_within(part: str, regions: tuple[str, ...], anatomy: Anatomy) -> bool:
    return part != WHOLE_BODY and not anatomy.overlapping(part).isdisjoint(regions)


def _parts(clauses: list[Clause], anatomy: Anatomy) -> list[str]:
    return [name for clause in clauses for name in (*clause.rest, *clause.gently) if anatomy.called(name)]


def _distinct(names: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(map(str, names)))


def _reach(phrase: str, clause: Clause, clauses: list[Clause]) -> _Reach:
    note = " ".join(each.left for each in clauses)
    if words.EXCEPTION.search(words.ALL_BUT.sub("", phrase)) and (
        SUBJECTS.search(phrase) or not TOPIC.search(phrase)
    ):
        return _Reach.EVERYTHING
    if SUBJECTS.search(phrase):
        return _reach_of_a_subject(phrase, clause, note)
    if is_harmless(phrase, clause, note):
        return _Reach.NO_FURTHER
    if not SUBJECTS.search(note):
        return _Reach.WIDER if clause.is_past and not strange_words(phrase) else _Reach.EVERYTHING
    # It goes on about a subject of another phrase.
    is_ban = words.BANS.search(phrase) or (words.PURSUITS.search(phrase) and words.BANS.search(note))
    is_loose_ban = is_ban and (words.PURSUITS.search(phrase) or not _REFERS_BACK.search(phrase))
    if strange_words(phrase) or is_loose_ban or _tells_of_more(phrase, clause, note):
        return _Reach.EVERYTHING
    is_loose_concern = words.CONCERNS.search(phrase) and PART not in note and CONDITION not in note
    return _Reach.WIDER if is_ban or is_loose_concern or unexplained_words(phrase) else _Reach.NO_FURTHER


def _reach_of_a_subject(phrase: str, clause: Clause, note: str) -> _Reach:
    is_ban = words.BANS.search(words.ACUTE.sub("", phrase))
    if not is_ban and words.PERMISSION.search(phrase):
        return _Reach.EVERYTHING
    if is_ban and DEMAND not in phrase:
        # "Nothing on the left leg" bans the leg. "No ballet with that wrist" bans more.
        return _Reach.WIDER if PART in phrase and not words.PURSUITS.search(phrase) else _Reach.EVERYTHING
    # "Uses a frame" is not of the dancer's frame.
    is_motivated = any(
        each.search(note) for each in (words.BANS, words.SYMPTOMS, words.CONCERNS, words.EXCEPTION)
    )
    is_bare = not SUBJECTS.sub("", phrase).split()
    if DEMAND in phrase and not (is_motivated or is_bare or PART in note or CONDITION in note):
        return _Reach.EVERYTHING
    # An unknown word beside a part tells what is wrong with it. Beside anything else, it may name one.
    if PART not in phrase and (strange_words(phrase) or _tells_of_more(phrase, clause, note)):
        return _Reach.EVERYTHING
    return _Reach.WIDER if unexplained_words(phrase) else _Reach.NO_FURTHER


def _tells_of_more(phrase: str, clause: Clause, note: str) -> bool:
    """An injury with no part to bear it but a healed one, or a condition that has just struck."""
    has_struck = words.LATELY.search(phrase) or words.SYMPTOMS.search(phrase)
    is_injury = is_acute(phrase, clause)
    has_part = PART in note and not words.WELL.search(note)
    return bool((is_injury and not has_part) or (CONDITION in note and (is_injury or has_struck)))
