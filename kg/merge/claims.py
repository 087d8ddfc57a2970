"""The rules of merging, apart from any database.

A claim is what one source says of one entity or link. Claims combine into a view: the properties
that the graph would hold if no curator had touched it.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from kg.names import fold
from kg.records import SourceKind
from kg.values import as_texts

Claim = dict[str, Any]
View = dict[str, Any]

# The source that holds curators' edits once they have been noticed. Its claims override the others.
CURATOR = str(SourceKind.CURATOR)
# A curator's claim that the entity or link must not exist.
DENIAL: Claim = {"_denied": True}
# Marks a claim that only names an entity, as the end of a link.
MENTION = "_mention"
CLASS = "_class"
# The account that made an entity or a link by hand, unless it was a curator's.
MADE_BY = "made_by"
# Marks a school's entity whose name is the school's choice. Any other is called as the library calls it.
OWN_NAME = "_own_name"
# Lists the properties that a school's entity has only from a duplicate. The library's values beat those.
FROM_DUPLICATE = "_from_duplicate"
# What a school's node holds beside the entity's properties.
SCHOOL_BOOKKEEPING = frozenset({"_key", "_school", CLASS})

_AUTHORITY = {str(kind): rank for rank, kind in enumerate(SourceKind)}


def link_key(head: str, relation: str, tail: str) -> str:
    return "\t".join((head, relation, tail))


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


def combine(claims: Sequence[Claim], name: str | None = None) -> Claim:
    """One claim from several, the most believed first. Sets are joined and counts are added."""
    claims = sorted(claims, key=lambda claim: MENTION in claim)
    combined = {key: value for claim in reversed(claims) for key, value in claim.items()}
    if name is not None:
        combined["name"] = name
    if MENTION not in claims[0]:
        combined.pop(MENTION, None)
    if "sources" in combined:
        combined["sources"] = sorted({source for claim in claims for source in claim["sources"]})
    for most in ("confidence", "allowed"):
        if most in combined:
            combined[most] = max(claim[most] for claim in claims if most in claim)
    if "seen" in combined:
        counts = sum((decode_seen(claim.get("seen", ())) for claim in claims), Counter[str]())
        combined |= {"seen": encode_seen(counts), "count": counts.total()}
    if CLASS in combined:
        names = [str(claim["name"]) for claim in claims if MENTION not in claim and "name" in claim]
        aliases = [alias for claim in claims for alias in as_texts(claim.get("aliases"))]
        combined["aliases"] = other_names(str(combined.get("name", "")), names + aliases)
    return combined


def other_names(name: str, candidates: Iterable[str]) -> list[str]:
    spellings = {fold(name): name}
    for candidate in candidates:
        spellings.setdefault(fold(candidate), candidate)
    return [spelling for folded, spelling in list(spellings.items())[1:] if folded]


def settle(
    keys: Sequence[tuple[Mapping[str, Claim], bool, int]], rank: Callable[[str], Any] = authority
) -> View | None:
    """What the sources make of one entity or link, or None if it should not exist.

    `keys` holds what is said under each key that lands on it, whether that key may give it its name, and
    how many times a curator kept another over it.
    """
    ranked: list[tuple[Any, bool, Claim]] = []
    for said, may_name, outranked in keys:
        edits = said.get(CURATOR, {})
        for source, claim in said.items() if edits != DENIAL else ():
            kept = {
                name: value
                for name, value in claim.items()
                if value is not None and (source == CURATOR or name not in edits)
            }
            ranked.append(((outranked, rank(source)), may_name, kept | {"sources": [source]}))
    ranked.sort(key=lambda each: (MENTION in each[2], each[0]))
    if not ranked:
        return None
    names = [claim["name"] for _, may_name, claim in ranked if may_name and "name" in claim]
    return combine([claim for _, _, claim in ranked], next(iter(names), None))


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
        elif name == "sources":
            # Who asserts a thing is a record, so a curator can add to it and not take from it.
            merged[name] = sorted({*(wanted or ()), *(set(as_texts(now)) - set(was or ()))})
        elif name == "aliases" and isinstance(now, list):
            kept = [item for item in now if item in (wanted or ()) or item not in (was or ())]
            merged[name] = kept + [item for item in wanted or () if item not in (*(was or ()), *kept)]
        else:
            merged[name] = now
    return {name: value for name, value in merged.items() if value is not None}
