"""The rules of merging, apart from any database.

A claim is what one source says of one entity or link. Claims combine into a view: the properties
that the graph would hold if no curator had touched it.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from kg.names import fold
from kg.records import SourceKind

Claim = dict[str, Any]
View = dict[str, Any]

# The source that holds curators' edits once they have been noticed. Its claims override the others.
CURATOR = str(SourceKind.CURATOR)
# A curator's claim that the entity or link must not exist.
DENIAL: Claim = {"_denied": True}
# Marks a claim that only names an entity, as the end of a link.
MENTION = "_mention"
CLASS = "_class"

_AUTHORITY = {str(kind): rank for rank, kind in enumerate(SourceKind)}
_SETS = ("aliases", "sources")


def link_key(head: str, relation: str, tail: str) -> str:
    return f"{head}\t{relation}\t{tail}"


def is_link(key: str) -> bool:
    return "\t" in key


def ends_of(key: str) -> list[str]:
    """The ids of a link's head and tail, or the id of the entity itself."""
    return key.split("\t")[::2]


def authority(source: str) -> int:
    """Lower is believed first. A source that someone typed into the graph is a curator's."""
    return _AUTHORITY.get(source.partition(":")[0], 0)


def encode_seen(counts: Mapping[str, int]) -> list[str]:
    return [f"{date}={count}" for date, count in sorted(counts.items())]


def decode_seen(seen: Iterable[str]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for item in seen:
        date, _, count = item.partition("=")
        counts[date] += int(count) if count.isdigit() else 0
    return counts


def combine(claims: Sequence[Claim]) -> Claim:
    """One claim from several, the most believed first. Sets are joined and counts are added."""
    if len(claims) == 1:
        return claims[0]
    claims = sorted(claims, key=lambda claim: MENTION in claim)
    combined = {name: value for claim in reversed(claims) for name, value in claim.items()}
    if MENTION not in claims[0]:
        combined.pop(MENTION, None)
    if "sources" in combined:
        combined["sources"] = sorted({source for claim in claims for source in claim["sources"]})
    for name in ("confidence", "allowed"):
        if name in combined:
            combined[name] = max(claim[name] for claim in claims if name in claim)
    if "seen" in combined:
        counts = sum((decode_seen(claim.get("seen", ())) for claim in claims), Counter[str]())
        combined |= {"seen": encode_seen(counts), "count": counts.total()}
    if CLASS in combined:
        names = [claim["name"] for claim in claims if MENTION not in claim and "name" in claim]
        aliases = [alias for claim in claims for alias in claim.get("aliases", ())]
        combined["aliases"] = other_names(combined.get("name", ""), names + aliases)
    return combined


def other_names(name: str, candidates: Iterable[str]) -> list[str]:
    spellings = {fold(name): name}
    for candidate in candidates:
        spellings.setdefault(fold(candidate), candidate)
    return [spelling for folded, spelling in list(spellings.items())[1:] if folded]


def settle(said: Mapping[str, Claim]) -> Claim | None:
    """What the sources in `said` make of one key, or None if it should not exist."""
    edits = said.get(CURATOR)
    if not said or edits == DENIAL:
        return None
    sources = sorted(said, key=lambda source: (authority(source), source))
    settled = combine([{**({} if s == CURATOR else said[s]), "sources": [s]} for s in sources])
    if edits is None:
        return settled
    return {name: value for name, value in (settled | edits).items() if value is not None}


def properties_of(view: View) -> View:
    return {name: value for name, value in view.items() if name not in (CLASS, MENTION)}


def edits_of(base: View, current: View) -> Claim:
    """How a curator changed the properties `base` into `current`. A removed property is None."""
    names = (base.keys() | current.keys()) - {"sources"}
    return {name: current.get(name) for name in sorted(names) if current.get(name) != base.get(name)}


def is_hand_made(base: View, current: View) -> bool:
    """Whether the graph names the curator as a source and the ledger does not."""
    return CURATOR in current["sources"] and CURATOR not in base.get("sources", ())


def three_way(base: View, target: View, current: View) -> View:
    """Move `current` from `base` to `target`, except where a curator has changed it."""
    merged: View = {}
    for name in current | target:
        was, wanted, now = base.get(name), target.get(name), current.get(name)
        if now == was:
            merged[name] = wanted
        elif name in _SETS and isinstance(now, list):
            kept = [item for item in now if item in (wanted or ()) or item not in (was or ())]
            merged[name] = kept + [item for item in wanted or () if item not in (*(was or ()), *kept)]
        else:
            merged[name] = now
    return {name: value for name, value in merged.items() if value is not None}
