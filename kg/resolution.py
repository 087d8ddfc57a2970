"""Entity resolution: which of a source's new entities the graph already has under another id."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

from rapidfuzz import fuzz, process

from kg.catalogue import Catalogue, Entry, prefer_main_name
from kg.claims import CLASS
from kg.ledger import Ledger
from kg.names import fold
from kg.ontology import CONTEXT, MOVE, RESOURCE, EntityClass
from kg.statement import Statement

NEAR_SPELLING = 90
MAX_DOUBTS_EACH = 5
# Two names that differ in one of these are two things, however alike they look.
_DISTINCTIVE = re.compile(r"\d+|\b(?:[lr]f?|[lr]sp|left|right|[ivx]+|in|out|inside|outside|demi|double)\b")


@dataclass(frozen=True)
class Doubt:
    """Two entities that may be one. A curator decides."""

    id: str
    other_id: str
    reason: str
    confidence: float


@dataclass
class Resolution:
    redirects: dict[str, str] = field(default_factory=dict)
    doubts: list[Doubt] = field(default_factory=list)


def resolve(statement: Statement, ledger: Ledger, catalogue: Catalogue) -> Resolution:
    """Match by name. An id that the ledger or the graph knows is never matched again, so reruns agree."""
    ledger.load_about(statement.unmatched)
    new = [
        key
        for key in statement.unmatched
        if key not in ledger.redirects and not ledger.said(key) and catalogue.get(key) is None
    ]
    resolution = Resolution()
    if not new:
        return resolution
    matcher = Matcher(Catalogue(entry for entry in catalogue if entry.id not in statement.claims))
    taken = Counter(ledger.graph_key(key) for key in statement.unmatched)
    matches: dict[str, Entry] = {}
    # Styles come first, because a move is matched within its style.
    for key in sorted(new, key=lambda key: statement.unmatched[key] is not None):
        claim, style = statement.claims[key], statement.unmatched[key]
        style = style and (matches[style].id if style in matches else ledger.graph_key(style))
        entry = Entry(key, EntityClass(claim[CLASS]), claim["name"], tuple(claim["aliases"]))
        same = matcher.same(entry, style)
        if len(same) == 1:
            matches[key] = same[0]
            taken[same[0].id] += 1
        else:
            resolution.doubts += matcher.doubts(entry, style)
    for key, match in matches.items():
        # Two moves that one source tells apart stay apart.
        if match.entity_class is MOVE and taken[match.id] > 1:
            resolution.doubts.append(Doubt(key, match.id, "They share a name, as does another move.", 0.5))
        else:
            resolution.redirects[key] = match.id
    return resolution


class Matcher:
    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue

    def same(self, entry: Entry, style: str | None) -> list[Entry]:
        """The entities that go by the entry's name. A match within the style, and by name, comes first."""
        named = list(_comparable(self._catalogue.named(entry.name), entry, style))
        # An alias is a looser thing than a name, so it is trusted only within a style.
        named = named or [
            other
            for alias in entry.aliases
            for other in _comparable(self._catalogue.named(alias), entry, style)
            if style in other.style_ids and fold(other.name) == fold(alias)
        ]
        return prefer_main_name([other for other in named if style in other.style_ids] or named, entry.name)

    def doubts(self, entry: Entry, style: str | None) -> list[Doubt]:
        found: dict[str, Doubt] = {}
        for name in (entry.name, *entry.aliases):
            for other in _comparable(self._catalogue.named(name), entry, style):
                found.setdefault(other.id, Doubt(entry.id, other.id, f"Both go by {name!r}.", 0.7))
        folded = fold(entry.name)
        spellings = self._spellings.get((entry.entity_class, folded[:1]), [])
        for spelling, score, _ in process.extract(
            folded, spellings, scorer=fuzz.ratio, score_cutoff=NEAR_SPELLING
        ):
            if _DISTINCTIVE.findall(spelling) == _DISTINCTIVE.findall(folded):
                for other in _comparable(self._catalogue.named(spelling), entry, style):
                    reason = "Their names are spelled nearly alike."
                    found.setdefault(other.id, Doubt(entry.id, other.id, reason, round(score / 150, 2)))
        return list(found.values())[:MAX_DOUBTS_EACH]

    @cached_property
    def _spellings(self) -> dict[tuple[EntityClass, str], list[str]]:
        """Names by class and first letter. People and titles are too often alike by chance."""
        blocks: defaultdict[tuple[EntityClass, str], set[str]] = defaultdict(set)
        for entry in self._catalogue:
            if entry.entity_class not in (CONTEXT, RESOURCE):
                blocks[entry.entity_class, fold(entry.name)[:1]].add(fold(entry.name))
        return {block: sorted(names) for block, names in blocks.items()}


def _comparable(others: Iterable[Entry], entry: Entry, style: str | None) -> Iterator[Entry]:
    for other in others:
        other_style = (
            other.entity_class is MOVE and style and other.style_ids and style not in other.style_ids
        )
        if other.entity_class is entry.entity_class and other.id != entry.id and not other_style:
            yield other
