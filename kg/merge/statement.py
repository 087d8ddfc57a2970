"""One feed, read to its end and checked, as claims."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from kg.merge.claims import (
    CLASS,
    FROM_DUPLICATE,
    MADE_BY,
    MENTION,
    OWN_NAME,
    Claim,
    combine,
    encode_seen,
    ends_of,
    is_link,
    link_key,
    other_names,
)
from kg.merge.questions import Questions
from kg.names import fold
from kg.ontology import STYLE, Relation, allows
from kg.records import (
    ALLOWING_SOURCES,
    Credit,
    Entity,
    Link,
    Notice,
    Properties,
    Record,
    Rejection,
    Retraction,
    Source,
    SourceKind,
    Suggestion,
)

MAX_NAME_LENGTH = 500
# The merge owns these, so a source cannot set them.
RESERVED = {"id", "name", "aliases", "sources", "confidence", "allowed", "seen", "count"}
RESERVED |= {CLASS, MENTION, MADE_BY, OWN_NAME, FROM_DUPLICATE}


@dataclass
class Statement:
    source: Source
    claims: dict[str, Claim] = field(default_factory=dict)
    # The entities that are to be matched by name, with the key of their style.
    unmatched: dict[str, str | None] = field(default_factory=dict)
    retracted: set[str] = field(default_factory=set)
    suggestions: list[Suggestion] = field(default_factory=list)
    rejections: list[Rejection] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    questions: Questions = field(default_factory=Questions)
    # Where a link was read, if its feed says.
    places: dict[str, tuple[str, int]] = field(default_factory=dict)

    @classmethod
    def of(cls, source: Source, records: Iterable[Record]) -> "Statement":
        statement = cls(source)
        for record in records:
            statement._add(record)
        return statement

    def described(self) -> set[str]:
        return {key for key, claim in self.claims.items() if CLASS in claim and MENTION not in claim}

    def after(self, previous: dict[str, Claim]) -> dict[str, Claim]:
        """All that the source says now, given what it said before."""
        if not previous or not (self.source.partial or self.rejections):
            return self.claims
        restated = self.described()
        replaces_links = self.source.partial and self.source.kind is not SourceKind.CURATOR
        claims = {
            key: claim
            for key, claim in previous.items()
            if self.retracted.isdisjoint(ends_of(key))
            and not (replaces_links and ends_of(key)[0] in restated)
        }
        claims |= {
            key: claim for key, claim in self.claims.items() if MENTION not in claim or key not in claims
        }
        in_use = {end for key in claims if is_link(key) for end in ends_of(key)}
        return {key: claim for key, claim in claims.items() if MENTION not in claim or key in in_use}

    def rekey(self, keys: Mapping[str, str]) -> None:
        """Say of other ids all that was said of these."""
        if not keys:
            return

        def moved(key: str) -> str:
            return "\t".join(keys.get(part, part) for part in key.split("\t"))

        said, self.claims = self.claims, {}
        for key, claim in said.items():
            earlier = self.claims.get(moved(key))
            self.claims[moved(key)] = claim if earlier is None else combine([earlier, claim])
        self.unmatched = {moved(key): style and moved(style) for key, style in self.unmatched.items()}
        self.places = {moved(key): place for key, place in self.places.items()}

    def _add(self, record: Record) -> None:
        match record:
            case Link():
                self._add_link(record)
            case Entity():
                if self._is_named(record):
                    self._add_entity(record)
            case Suggestion():
                self.suggestions.append(record)
            case Retraction():
                self.retracted.add(record.entity_id)
            case Rejection():
                self.rejections.append(record)
            case Notice():
                self.notices.append(record.text)
            case Credit():
                self.source = replace(self.source, credit=f"{self.source.credit} {record.text}".strip())

    def _is_named(self, entity: Entity) -> bool:
        if len(entity.name) > MAX_NAME_LENGTH:
            cause = f"The name {entity.name[:40]!r}… is longer than {MAX_NAME_LENGTH} characters."
        elif "\t" in (entity.id or "") or not (entity.id or fold(entity.name)):
            cause = f"The name {entity.name!r} has no letter or digit."
        else:
            return True
        self.rejections.append(Rejection(self.source.name or self.source.id, None, cause))
        return False

    def _add_entity(self, entity: Entity, *, mention: bool = False) -> str:
        key = entity.key
        earlier = self.claims.get(key)
        if mention and earlier is not None:
            return key
        claim = _plain(entity.properties) | {
            CLASS: str(entity.entity_class),
            "name": entity.name,
            "aliases": other_names(entity.name, entity.aliases) if entity.aliases else [],
        }
        if mention:
            claim[MENTION] = True
        self.claims[key] = claim if earlier is None else combine([earlier, claim])
        style = Entity(STYLE, entity.style) if entity.style else None
        if entity.id is None:
            self.unmatched[key] = style.key if style else None
        if style and earlier is None and entity.entity_class is not STYLE:
            self._add_link(Link(entity, Relation.BELONGS_TO_STYLE, style))
        return key

    def _add_link(self, link: Link) -> None:
        if not allows(link.head.entity_class, link.relation, link.tail.entity_class):
            raise ValueError(f"{link.relation} cannot join {link.head.key} to {link.tail.key}")
        head, tail = link.head.key, link.tail.key
        if head not in self.claims or tail not in self.claims:
            if not (self._is_named(link.head) and self._is_named(link.tail)):
                return
            self._add_entity(link.head, mention=True)
            self._add_entity(link.tail, mention=True)
        claim = _plain(link.properties) if link.properties else {}
        claim["confidence"] = 1.0 if link.confidence == 1 else round(float(link.confidence), 4)
        if link.relation is Relation.FOLLOWED_BY:
            claim["allowed"] = self.source.kind in ALLOWING_SOURCES
        if link.seen:
            claim |= {"seen": encode_seen(link.seen), "count": sum(link.seen.values())}
        key = link_key(head, link.relation, tail)
        self.claims[key] = combine([self.claims[key], claim]) if key in self.claims else claim
        if link.place:
            self.places.setdefault(key, link.place)


def _plain(properties: Properties) -> Claim:
    """Values as the ledger and the database will hand them back, so that equal ones compare equal."""
    return {
        name: list(value) if isinstance(value, tuple) else value
        for name, value in properties.items()
        # NaN differs from itself, and would look edited for ever.
        if value is not None and value == value and name not in RESERVED
    }
