"""Judging the words of a phrase that name no body part, demand or condition."""

import re

from teach.safety import harmless
from teach.safety import vocabulary as words
from teach.safety.clauses import IDIOM, SLIGHT, SUBJECTS, Clause

_PLAIN = (
    *(words.LONG_AGO, words.LATELY, words.ACUTE, words.SYMPTOMS, words.CONCERNS, words.MEDICAL, words.WELL),
    *(words.BANS, words.EXCEPTION, words.PURSUITS, harmless.PEOPLE, harmless.EVERYDAY, harmless.FILLER),
)
_HARMLESS_CONDITION = words.any_of(SLIGHT, harmless.CONDITIONS.pattern)
TOPIC = words.any_of(IDIOM, _HARMLESS_CONDITION.pattern, harmless.REMARKS.pattern)
_PLACE_OR_TIME = "".join(rf"(?<!\b{word} )" for word in ("in", "at", "during", "after", "before"))
_PURSUIT_ITSELF = re.compile(_PLACE_OR_TIME + words.PURSUITS.pattern)
_HARMLESS_TO_BAN = re.compile(
    rf"^( allowed| please)*$|{TOPIC.pattern}|^( her| his)? {harmless.PEOPLE.pattern}$"
)
# All that "asthma, mild" may go on to say.
_OF_A_CONDITION = words.any_of(r"mild\w*|slight\w*|minor|severe\w*|diagnos\w+|medication|meds")
# A disease may bear an ordinary name: "has Addison's".
_EPONYM = re.compile(r"(?:^|\b(?:has|had|got) )([a-z]+s)$")


def unexplained_words(phrase: str) -> list[str]:
    """Those that a plain statement of an injury does not have."""
    for pattern in _PLAIN:
        phrase = pattern.sub(" ", phrase)
    return [word for word in phrase.split() if not word.startswith("_")]


def strange_words(phrase: str) -> list[str]:
    """Those of the unexplained words that may tell of harm."""
    unexplained = unexplained_words(TOPIC.sub(" ", harmless.NAMES.sub(" ", phrase)))
    eponyms = _EPONYM.findall(phrase)
    return [word for word in unexplained if word in eponyms or not harmless.is_ordinary(word)]


def is_acute(phrase: str, clause: Clause) -> bool:
    """A "severe allergy" is not."""
    if _HARMLESS_CONDITION.search(phrase) and not SUBJECTS.search(phrase):
        phrase = words.INTENSIFIERS.sub("", phrase)
    return bool(words.ACUTE.search(phrase)) and not clause.is_past


def is_harmless(phrase: str, clause: Clause, note: str) -> bool:
    """For a phrase without a subject. "Mum collects" is. "Mum says she has Iselin" is not."""
    if clause.says(harmless.NOTHING) and note.startswith(clause.left) and not SUBJECTS.search(note):
        return True
    if _is_alarming(phrase, note):
        return False
    bans = list(words.BANS.finditer(phrase))
    if TOPIC.search(phrase):
        # "No nuts in class" bans nuts. "Doesn't want to dance" bans dancing.
        bans_more = _PURSUIT_ITSELF.search(phrase) or SLIGHT in phrase
        return not bans or (not bans_more and all(_HARMLESS_TO_BAN.search(phrase[b.end() :]) for b in bans))
    if bans:
        return bool(TOPIC.search(note) and re.fullmatch(f"not (her |his )?{harmless.PEOPLE.pattern}", phrase))
    is_pursuit = words.PURSUITS.search(phrase)
    if SUBJECTS.search(note) or (is_pursuit and clause.says(words.BANS)):
        return False
    is_chat = is_pursuit or harmless.PEOPLE.search(phrase) or harmless.EVERYDAY.search(phrase)
    # One word alone may be a name for anything.
    is_sentence = clause.left != phrase or (unexplained_words(phrase) and " " in phrase)
    return bool(TOPIC.search(note) or is_chat or is_sentence)


def _is_alarming(phrase: str, note: str) -> bool:
    if strange_words(phrase) or (SLIGHT in phrase and words.JUST_NOW.search(note)):
        return True
    if _HARMLESS_CONDITION.search(phrase):
        for allowed in (words.INTENSIFIERS, words.CONCERNS, words.MEDICAL):
            phrase = allowed.sub("", phrase)
    elif _HARMLESS_CONDITION.search(note) and not SUBJECTS.search(note):
        phrase = _OF_A_CONDITION.sub("", phrase)
    return any(alarm.search(phrase) for alarm in (words.ACUTE, words.SYMPTOMS, words.CONCERNS, words.MEDICAL))
