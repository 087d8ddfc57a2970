"""Which entities a question is about, by their names, their words and their meaning together."""

import re
from collections import defaultdict
from dataclasses import dataclass

from ingest.documents.wording import is_everyday
from kg.levels import level_height
from kg.ontology import CONTEXT, FAULT, MOVE, RESOURCE, SKILL, STYLE
from kg.read.catalogue import Catalogue, Entry
from kg.read.search import MAX_QUERY_LENGTH
from teach.answers.ask.index import Index
from teach.answers.ask.meanings import Vector
from teach.answers.ask.question import Aspect, Question
from teach.answers.ask.words import stem

CANDIDATES = 40
_OF_MOVES = {Aspect.AFTER, Aspect.BEFORE, Aspect.PREREQUISITES, Aspect.TIMING, Aspect.STEPS, Aspect.LEVEL}


@dataclass
class Candidate:
    entry: Entry
    # Each from 0 to 1: how much of the question its name is, and its `Match`.
    name: float = 0
    words: float = 0
    meaning: float = 0
    score: float = 0

    @property
    def evidence(self) -> float:
        return 0.7 * self.name + 0.35 * self.words + self.meaning


def candidates_for(question: Question, index: Index, vector: Vector | None) -> list[Candidate]:
    """The likeliest first. Passages are found apart."""
    catalogue = index.graph.catalogue
    found: dict[str, Candidate] = {}

    def candidate(entry: Entry) -> Candidate:
        return found.setdefault(entry.id, Candidate(entry))

    for entry, share in _names(question, index).items():
        candidate(entry).name = share
    stems = [stem(word) for word in question.subject.split()]
    named = set(found)
    # Faults and what is named are scored even where many other things are nearer.
    for match in index.matches(
        stems,
        vector,
        CANDIDATES,
        lambda it: it.id in named or it.entity_class is FAULT,
        lambda it: it.entity_class is not RESOURCE and style_fit(it, question, catalogue) >= 0,
    ):
        candidate(match.entry).words, candidate(match.entry).meaning = match.words, match.meaning
    for it in found.values():
        it.score = it.evidence + 0.2 * style_fit(it.entry, question, catalogue) + _kind_fit(it, question)
        # Of namesakes, a school means its own, and then the one that is taught first.
        it.score += 0.05 * catalogue.is_own(it.entry.id) - 0.002 * (level_height(it.entry.level) or 3)
    return sorted(found.values(), key=lambda it: (-it.score, it.entry.id))


def _names(question: Question, index: Index) -> dict[Entry, float]:
    """A name counts by the share of the question's telling words that it is."""
    rarities = {at: index.rarity(stem(question.words[at])) for at in question.telling}
    shares: defaultdict[Entry, float] = defaultdict(float)
    in_names = {at for it in question.named for at in range(it.first, it.end)}
    others = sum(rarity for at, rarity in rarities.items() if at not in in_names)
    for named in question.named:
        own = sum(rarities.get(at, 0) for at in range(named.first, named.end))
        # A name of several words, or a rare one, is seldom there by chance.
        own *= 2 if named.end - named.first > 1 or not is_everyday(question.words[named.first]) else 1
        for entry in named.entries:
            shares[entry] = max(shares[entry], own / (own + others) if own else 0)
    if 0 < len(question.telling) <= 5:
        for entry, score in _named_like(question.subject, index):
            shares[entry] = max(shares[entry], 0.95 * score)
    # "Ochos" is part of several names, whatever else is said.
    for at in [at for at in question.telling if at not in in_names and not is_everyday(question.words[at])][
        :3
    ]:
        for entry, score in _named_like(question.words[at].removesuffix("s"), index):
            shares[entry] = max(
                shares[entry], score * 2 * rarities[at] / (rarities[at] + sum(rarities.values()))
            )
    return shares


def _named_like(text: str, index: Index) -> list[tuple[Entry, float]]:
    return index.graph.catalogue.best_matches(
        text[:MAX_QUERY_LENGTH], CANDIDATES, lambda it: it.entity_class is not RESOURCE
    )


def style_fit(entry: Entry, question: Question, catalogue: Catalogue) -> float:
    """1 for an entity of a style that is named, and below 0 for another style's."""
    if not question.styles or entry.entity_class is CONTEXT:
        return 0
    if any(entry is style or catalogue.fits(entry, (), style.id) for style in question.styles):
        return 0.5 if entry.entity_class is STYLE else 1
    # "Tango" may mean the Argentine one too.
    if any(style.name in own for own in catalogue.styles_of(entry) for style in question.styles):
        return 0.4
    return -3 if entry.style_ids or entry.entity_class is STYLE else 0.5 * (entry.entity_class is FAULT)


def _kind_fit(candidate: Candidate, question: Question) -> float:
    """A symptom is most likely a fault, and what has a timing is a move."""
    entry, aspects = candidate.entry, set(question.aspects)
    is_figure = entry.entity_class is MOVE and entry.kind != "drill"
    describes = not {"where", "called", "call"}.isdisjoint(question.words[1:])
    if re.search(
        r"\b(?:which|what) (?:\w+ )?(?:style|dance)(?! (?:move|step|fig))\b", " ".join(question.words)
    ):
        return 0.3 * (entry.entity_class is STYLE)
    if Aspect.SYMPTOM in aspects and len(question.unnamed) > len(aspects) - 1 and not describes:
        return 0.3 * (entry.entity_class is FAULT)
    if Aspect.DRILLS in aspects:
        return 0.1 * (entry.entity_class in (FAULT, SKILL) or entry.kind == "drill")
    if not aspects.isdisjoint(_OF_MOVES) or describes or {"move", "step", "figure"} & set(question.words):
        return 0.15 * is_figure
    return 0.03 * is_figure
