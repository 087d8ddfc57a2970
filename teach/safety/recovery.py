"""The clauses of a note that say all is well, and what they may take back."""

import re

from teach.safety import harmless
from teach.safety import vocabulary as words
from teach.safety.clauses import CONDITION, IDIOM, PART, SLIGHT, SUBJECTS, Clause
from teach.safety.leftovers import TOPIC, strange_words

_AILMENTS = words.any_of(PART, CONDITION, SLIGHT)


def without_what_is_well(clauses: list[Clause]) -> list[Clause]:
    """ "Knee is fine now" and "loves jumping" cancel their own clause, and "fully healed" the one before."""
    well = [_says_all_is_well(clause) for clause in clauses]
    others = [clause for clause, is_well in zip(clauses, well, strict=True) if not is_well]
    if _is_doubted(others) or any(map(_is_recent, clauses)):
        return clauses
    # "Can do floor work" is all that she can do, unless the note says what she cannot.
    is_explained = any(each.says(SUBJECTS) for each in others)
    kept: list[Clause] = []
    for clause, is_well in zip(clauses, well, strict=True):
        if not is_well or (clause.says(words.PERMISSION) and not is_explained):
            kept.append(clause)
            continue
        says_no_more = not harmless.FILLER.sub("", words.WELL.sub("", clause.text)).split()
        if says_no_more and words.OVER.search(clause.text) and kept and _can_be_over(kept[-1]):
            kept.pop()
        kept.append(Clause(clause.text, IDIOM))
    return kept


def _is_doubted(clauses: list[Clause]) -> bool:
    """As in "healed, but weak" and "fine, she says"."""
    loose = [phrase for clause in clauses if not clause.says(SUBJECTS) for phrase in clause.phrases]
    doubts = (words.SYMPTOMS, words.CONCERNS, words.HEDGES, words.BANS)
    return any(doubt.search(phrase) for phrase in loose if not TOPIC.search(phrase) for doubt in doubts)


def _is_recent(clause: Clause) -> bool:
    return clause.says(words.LATELY) and (clause.says(SUBJECTS) or not clause.says(TOPIC))


def _says_all_is_well(clause: Clause) -> bool:
    well = words.WELL.search(clause.text)
    if not (well or words.PRAISE.match(clause.left) or clause.says(words.PERMISSION)):
        return False
    doubts = (words.SYMPTOMS, words.CONCERNS, words.HEDGES, words.BANS, words.EXCEPTION)
    if any(doubt.search(words.WELL.sub("", clause.text)) for doubt in doubts) or strange_words(clause.left):
        return False
    if not well:
        return not clause.says(words.ACUTE) and not clause.says(_AILMENTS)
    # In "her torn ACL has healed enough for barre", all is not well.
    is_qualified = harmless.FILLER.sub("", clause.text[well.end() :]).split()
    return not is_qualified and _is_of_one_thing(clause)


def _can_be_over(clause: Clause) -> bool:
    """Something that happened, and not a lasting condition."""
    is_told_as_past = clause.says(words.LONG_AGO) or re.search(r"\b(had|was)\b", clause.left)
    is_lasting = clause.says(words.SYMPTOMS) and not is_told_as_past
    happened = (is_told_as_past or clause.says(words.ACUTE)) and not is_lasting
    return bool(happened) and _is_of_one_thing(clause) and not clause.says(words.BANS)


def _is_of_one_thing(clause: Clause) -> bool:
    marks = SUBJECTS.findall(clause.left) + re.findall(SLIGHT, clause.left)
    return len(marks) <= 1 and len(clause.phrases) == 1
