"""Which candidates are moves or dances, and which of those the graph has already."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from statistics import median

from ingest.textbook.candidates import Candidate, Origin
from ingest.textbook.knowledge import Knowledge
from ingest.textbook.learning import Classifier, Encode, examples
from ingest.textbook.passages import is_label
from ingest.textbook.reading import Section
from ingest.textbook.styles import Styles, new_style
from ingest.textbook.vocabulary import (
    ACTION_WORD,
    BODY_WORD,
    MOVE_LIST,
    MOVE_NOUN,
    PLAIN_ACTION,
    TOPIC,
    is_vague,
)
from ingest.textbook.wording import is_everyday
from kg.catalogue import Entry, prefer_main_name
from kg.names import fold
from kg.ontology import FAULT, MOVE, SKILL, STYLE, EntityClass
from kg.records import Entity

SURE, UNSURE, WORTH_REVIEW = 0.6, 0.55, 0.4
_READ_AT_ONCE = 320
_GENUS = (
    r"(?:is |are )?(?:\w+ly )?(?:an?|the|one of the) (?:(?!of |in |to |for |that |with )[\w'’-]+,? ){0,4}?"
)
_IS_MOVE = re.compile(rf"{_GENUS}(?:series of (?:\w+ ){{0,2}})?{MOVE_NOUN}s?\b(?! danc)", re.IGNORECASE)
_IS_DANCE = re.compile(
    rf"{_GENUS}dances?\b(?! (?:step|mov|fig|floor|hall))|.{{0,80}}\bdance,? (?:called|known as)",
    re.IGNORECASE,
)
_OF_DANCE = re.compile(
    r"\b(?:th(?:is|e)|an?) (?:\w+ )?dance\b|\bis (?:\w+ )?danced\b|\b\d[-/]\d time\b", re.IGNORECASE
)
_OF_MOVE = re.compile(r"\b(?:this|is an?) (?:\w+ )?(?:step|figure|move|movement)\b", re.IGNORECASE)
_NUMBERED = re.compile(r" No\. \d+$")
_NAMES_MOVE = re.compile(rf"(?:.* )?(?:{MOVE_NOUN}|basic)")


@dataclass(frozen=True, eq=False)
class Term:
    entry: Entry
    found: Candidate
    style: Entry | None
    confidence: float

    @property
    def sure(self) -> bool:
        return self.confidence >= SURE


def terms_among(
    candidates: list[Candidate], knowledge: Knowledge, styles: Styles, encode: Encode
) -> list[Term]:
    """Tells `styles` of each section that turns out to be a dance, or a move and so no style."""
    candidates = [it for it in candidates if not TOPIC.fullmatch(fold(it.name)) or _is_named(it, knowledge)]
    likeness = _move_likeness(candidates, encode)
    topical = _topic_likeness(candidates, encode)
    peers: defaultdict[tuple[Origin, Section | None], list[float]] = defaultdict(list)
    for candidate in candidates:
        peers[candidate.origin, _holder(candidate)].append(likeness[candidate])
    usual = {group: median(values) for group, values in peers.items() if len(values) >= 3}
    terms: list[Term] = []
    # How many entries each section has, and what the last heading under it turned out to be.
    entries = Counter(it.section for it in candidates if it.origin is Origin.ENTRY and likeness[it] > SURE)
    latest: dict[Section | None, EntityClass] = {}
    for candidate in candidates:
        style = styles.of(_holder(candidate))
        among = usual.get((candidate.origin, _holder(candidate)), 0.0)
        chance = _chance(candidate, likeness[candidate], among, topical[candidate])
        leaning = (entries[candidate.section] >= 2) + {STYLE: 1, MOVE: -1}.get(
            latest.get(_holder(candidate), SKILL), 0
        )
        term = (
            _known(candidate, style, chance, knowledge, styles)
            or _dance(candidate, style, chance, leaning, styles)
            or _new_move(candidate, style, chance, styles)
        )
        if term.confidence < WORTH_REVIEW:
            continue
        terms.append(term)
        if candidate.origin is Origin.HEADING and term.sure and term.entry.entity_class in (MOVE, STYLE):
            latest[_holder(candidate)] = term.entry.entity_class
            styles.assign(candidate.section, term.entry if term.entry.entity_class is STYLE else term.style)
    return terms


def _is_named(candidate: Candidate, knowledge: Knowledge) -> bool:
    return candidate.origin is not Origin.PROSE and bool(knowledge.catalogue.named(candidate.name))


def _holder(candidate: Candidate) -> Section | None:
    return candidate.section.parent if candidate.origin is Origin.HEADING else candidate.section


def _move_likeness(candidates: list[Candidate], encode: Encode) -> dict[Candidate, float]:
    """How much each definition reads like that of a move. One with no word for an action is not encoded."""
    pieces = [
        (candidate, piece)
        for candidate in candidates
        for start in range(0, 3 * _READ_AT_ONCE if candidate.origin is Origin.HEADING else 1, _READ_AT_ONCE)
        if (piece := candidate.definition[start : start + _READ_AT_ONCE]) and (not start or len(piece) > 80)
        if ACTION_WORD.search(piece) or BODY_WORD.search(piece) or len(piece) < 80 or _IS_MOVE.match(piece)
    ]
    likeness = dict.fromkeys(candidates, 0.0)
    for (candidate, _), chances in zip(
        pieces, _classify("definitions", [it for _, it in pieces], encode), strict=True
    ):
        likeness[candidate] = max(likeness[candidate], chances["move"])
    return likeness


def _topic_likeness(candidates: list[Candidate], encode: Encode) -> dict[Candidate, float]:
    chances = _classify("names", [candidate.name.lower() for candidate in candidates], encode)
    return {candidate: chance["topic"] for candidate, chance in zip(candidates, chances, strict=True)}


def _classify(kind: str, texts: list[str], encode: Encode) -> list[dict[str, float]]:
    if not texts:
        return []
    seeds, labels = examples(kind)
    vectors = encode(seeds + texts)
    return Classifier(vectors[: len(seeds)], labels, sharpness=20).chances(vectors[len(seeds) :])


def _chance(candidate: Candidate, likeness: float, among_peers: float, topical: float) -> float:
    """The encoder's reading of the definition and the name, moved by what the layout says."""
    name = fold(candidate.name)
    says_move = bool(_IS_MOVE.match(candidate.definition))
    rare = not is_everyday(candidate.name)
    # A position, or a whole instruction in place of a name, is a move only if a curator thinks so.
    doubtful = "position" in name.split() or (not rare and len(name.split()) > 4)
    if candidate.origin is Origin.PROSE:
        chance = likeness + (0.25 if says_move else -0.1) + (0.1 if rare and candidate.marked else -0.1)
        capitalised = candidate.name in candidate.body[0].text and not _NAMES_MOVE.fullmatch(name)
        evident = says_move or (
            candidate.marked and not capitalised and (rare or _NAMES_MOVE.fullmatch(name))
        )
        doubtful = doubtful or not evident or bool(PLAIN_ACTION.fullmatch(name)) or name.startswith("first ")
    else:
        holder = _holder(candidate)
        listed = among_peers > 0.5 and holder is not None and bool(MOVE_LIST.search(fold(holder.heading)))
        acts = ACTION_WORD.search(candidate.definition) or candidate.definition.lower().startswith("to ")
        if among_peers > 0.7 and (
            candidate.numbered or ((listed or candidate.marked) and acts and topical < 0.5)
        ):
            likeness = max(likeness, (likeness + among_peers) / 2)
        chance = likeness + 0.15 * says_move + 0.1 * listed + 0.1 * candidate.numbered
        if candidate.origin is Origin.HEADING and _has_counted_parts(candidate.section):
            chance = max(chance, 0.85)
        if not _NAMES_MOVE.fullmatch(name) and not (listed and candidate.numbered):
            chance -= max(topical - 0.5, 0)
        if among_peers <= 0.5 and not ((candidate.marked or candidate.numbered) and (acts or says_move)):
            chance -= 0.3
    return round(min(chance, UNSURE if doubtful else 0.95), 2)


def _has_counted_parts(section: Section, part: str = "step|part|figure") -> bool:
    counted = re.compile(rf"first (?:{part})|(?:{part}) (?:1|i|one)$")
    return any(is_label(child) and counted.match(fold(child.heading)) for child in section.children)


def _known(
    candidate: Candidate, style: Entry | None, chance: float, knowledge: Knowledge, styles: Styles
) -> Term | None:
    named = knowledge.catalogue.named(candidate.name)
    laid_out = candidate.origin is not Origin.PROSE
    moves = [entry for entry in named if entry.entity_class is MOVE]
    if style:
        moves = [move for move in moves if styles.holds(style, move)]
    elif is_everyday(candidate.name) and (" " not in candidate.name or is_vague(candidate.name)):
        moves = []
    moves = prefer_main_name(moves, candidate.name)
    if len(moves) == 1 and (laid_out or candidate.marked or chance >= WORTH_REVIEW):
        return Term(moves[0], candidate, style, max(chance, 0.9 if laid_out else 0.7))
    others = [entry for entry in named if entry.entity_class in (SKILL, FAULT)]
    if others and not (chance >= SURE and PLAIN_ACTION.fullmatch(candidate.name)):
        return Term(others[0], candidate, None, 0.8 if laid_out else 0.0)
    return None


def _dance(
    candidate: Candidate, around: Entry | None, chance: float, leaning: int, styles: Styles
) -> Term | None:
    """`leaning` is how far its neighbours and its contents make it look like a dance, not a move."""
    name, text = candidate.name, candidate.definition
    known, named_as_move = styles.called(name), _NAMES_MOVE.fullmatch(fold(name))
    if candidate.origin is not Origin.HEADING:
        if _IS_DANCE.match(text) and (known or (candidate.marked and not named_as_move)):
            return Term(
                known or new_style(name), candidate, None, 0.7 if known or not is_everyday(name) else 0.5
            )
        is_style = (
            known and not PLAIN_ACTION.fullmatch(name) and not (around and candidate.origin is Origin.ENTRY)
        )
        is_around = around and fold(around.name) == fold(name)
        return Term(new_style(name), candidate, None, 0.0) if is_style or is_around else None
    if around and (
        PLAIN_ACTION.fullmatch(name)
        or (candidate.numbered and chance >= SURE and not candidate.section.children)
    ):
        return None
    if known and (candidate.section.children or not PLAIN_ACTION.fullmatch(name)):
        return Term(known, candidate, None, 0.9)
    dance, family = Term(new_style(name), candidate, None, chance), styles.ending(name)
    if _has_counted_parts(candidate.section, "figure"):
        return dance
    if (
        _IS_DANCE.match(re.sub(rf"(?i)^(?:the )?{re.escape(name)} ", "", text))
        and not named_as_move
        and not family
    ):
        return replace(dance, confidence=max(chance, 0.7))
    if named_as_move or _NUMBERED.search(name) or (around and (family is None or family.id == around.id)):
        return None
    votes = (
        len(_OF_DANCE.findall(text))
        - len(_OF_MOVE.findall(text))
        + _has_counted_parts(candidate.section, "part")
    )
    return dance if family or votes + leaning > 0 else None


def _new_move(candidate: Candidate, style: Entry | None, chance: float, styles: Styles) -> Term:
    family = styles.ending(candidate.name) if candidate.origin is Origin.HEADING else None
    if family and _NUMBERED.search(candidate.name):
        style = family
    elif (
        family
        and style
        and family.id == style.id
        and not candidate.section.children
        and not styles.is_title(candidate.name)
    ):
        # A named form of the dance that is being taught, such as its slow or its open one.
        chance = max(chance, 0.7)
    if not style and is_vague(candidate.name):
        chance = min(chance, UNSURE)
    # The style's id, unlike its name, stays when a curator renames it.
    key = Entity(MOVE, candidate.name, style.id.partition(":")[2] if style else None).key
    entry = Entry(key, MOVE, candidate.name, tuple(candidate.aliases), (style.id,) if style else ())
    return Term(entry, candidate, style, chance)
