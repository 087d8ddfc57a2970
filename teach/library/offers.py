"""A school offers a source or a figure to the library. It waits in the library's review queue.

The offer is a copy, so a curator accepts exactly what she read, and sees nothing else of the school.
"""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from typing import Any

import sqlalchemy as sa

from kg.curation.review_queue import ReviewKind, ReviewStatus, fact_from
from kg.curation.tables import reviews
from kg.merge.claims import CLASS, MENTION, View, ends_of, is_link
from kg.merge.ledger import Ledger
from kg.merge.redirects import Redirects
from kg.merge.sources import UPLOAD, file_name
from kg.merge.statement import RESERVED
from kg.ontology import MOVE, RESOURCE, EntityClass, Relation
from kg.read.catalogue import Entry
from kg.read.snapshot import Snapshot
from kg.records import ROW_ORDER, Answers, Entity, Feed, Link, Source, SourceKind
from kg.sentences import link_in_words
from runtime.errors import BadInputError, LimitError, NotFoundError
from teach.library.offered_ids import ids_for_library, join_to_library, renamed_in_school, with_ids
from teach.services import Services

MAX_RECORDS = 20_000
# These come of her pupils' recordings and practice.
_PRIVATE = {"load", "seen", "count"}
_IDS_FROM_NAMES = (SourceKind.SYLLABUS, SourceKind.TEXTBOOK)


@dataclass(frozen=True)
class Offer:
    id: int
    status: ReviewStatus
    # The id of the source or the figure, and its name.
    subject: str
    name: str
    # Every entity and link in it, in words.
    contents: list[str]


@dataclass(frozen=True)
class Draft:
    subject: str
    source: Source
    records: list[Entity | Link]

    def as_offer(self) -> Offer:
        """What it would be. It has no number yet."""
        return Offer(0, ReviewStatus.PENDING, self.subject, self.source.name, [*map(_in_words, self.records)])


def draft_of_source(school: Services, source_id: str) -> Draft:
    """All that the file says, without what she has deleted of it."""
    ledger, graph = Ledger.read(_school(school).store), school.graph()
    if (info := ledger.sources.get(source_id)) is None:
        raise NotFoundError(f"Your school has no source called {source_id!r}.", "List your sources.")
    if not info.location:
        raise BadInputError("Recordings and practice stay in your school.", "Offer a file, or a figure.")
    kind = SourceKind(source_id.partition(":")[0])
    source = Source(kind, file_name(source_id, ledger), info.credit)
    return Draft(source_id, source, list(_said(ledger.claims_of(source_id), graph, ledger.redirects)))


def draft_of_figure(school: Services, name: str) -> Draft:
    """The figure as she sees it, with its links, but for those to her other moves and her resources."""
    graph = _school(school).graph()
    move = graph.catalogue.find(name, MOVE)
    if not graph.catalogue.is_own(move.id):
        raise BadInputError(
            f"The library has {move.name} just as you do.", "Offer one that you made or changed."
        )
    source = Source(SourceKind.SYLLABUS, graph.catalogue.label(move))
    return Draft(move.id, source, list(_figure(move, graph, school.library.graph())))


def send(school: Services, draft: Draft, teacher: str) -> Offer:
    source = draft.source
    if len(draft.records) > MAX_RECORDS:
        raise LimitError(
            f"An offer holds at most {MAX_RECORDS:,} entities and links.", "Give a curator the file."
        )
    key = f"{_prefix(school)}{draft.subject}"
    fact = {"school": school.school, "kind": source.kind, "name": source.name, "credit": source.credit}
    renamed = renamed_in_school(draft.records, school.catalogue()) if source.kind in _IDS_FROM_NAMES else []
    row = reviews.insert().values(
        key=key,
        kind=ReviewKind.OFFER,
        status=ReviewStatus.PENDING,
        source=source.id,
        reason=f"Offered by {teacher}: {len(draft.records):,} entities and links.",
        confidence=1.0,
        head_id=draft.subject,
        tail_id="",
        fact=fact | {"renamed": renamed, "records": [asdict(record) for record in draft.records]},
    )
    with school.state.begin() as connection:
        # A new number, so that nobody accepts this having read the last.
        connection.execute(reviews.delete().filter_by(school="", key=key))
        connection.execute(row)
        return _offer(connection.execute(sa.select(reviews).filter_by(school="", key=key)).one())


def offers(school: Services) -> list[Offer]:
    with school.state.connect() as connection:
        rows = connection.execute(sa.select(reviews).where(_made_by(school)).order_by(reviews.c.id.desc()))
        return [*map(_offer, rows)]


def withdraw_offer(school: Services, offer_id: int) -> Offer:
    found = next((offer for offer in offers(school) if offer.id == offer_id), None)
    if found is None:
        raise NotFoundError(f"Your school has no offer {offer_id}.", "List your offers.")
    if found.status is ReviewStatus.ACCEPTED:
        raise BadInputError(f"{found.name} is in the library already.", "Ask a curator to withdraw it.")
    with school.state.begin() as connection:
        connection.execute(reviews.delete().filter_by(id=offer_id))
    return found


def contents_of(library: Services, item_id: int) -> list[str]:
    return _offer(_row(library, item_id)).contents


def accept_offer(library: Services, item_id: int) -> None:
    """It becomes a source of the library, in place of an earlier offer of the same."""
    fact = _row(library, item_id).fact
    kind, place = SourceKind(fact["kind"]), UPLOAD + fact["school"]
    source = Source(kind, fact["name"], fact["credit"], place, replaces_its_copy=False)
    school, records = library.for_school(fact["school"]), [*map(fact_from, fact["records"])]
    ids = ids_for_library(records, fact["renamed"], school)
    library.ingest(Feed(source, with_ids(records, ids), answers=Answers(replace=True)))
    join_to_library(ids, school)


def _school(services: Services) -> Services:
    if not services.school:
        raise BadInputError("What a curator imports is in the library already.", "Nothing has to be offered.")
    return services


def _said(claims: dict[str, View], graph: Snapshot, redirects: Redirects) -> Iterator[Entity | Link]:
    claims = {
        key: _merged_away(key, claims, graph)
        if not is_link(key) and redirects.gave_up_its_name(key)
        else said
        for key, said in claims.items()
    }
    seen = {key: graph.catalogue.get(graph.catalogue.current_id(key)) for key in claims if not is_link(key)}
    entities = {
        key: Entity(EntityClass(claims[key][CLASS]), claims[key]["name"], id=entry.id)
        for key, entry in seen.items()
        if entry
    }
    for key, claim in claims.items():
        if not entities.keys() >= set(ends_of(key)):
            continue
        if is_link(key):
            (head, tail), relation = map(entities.__getitem__, ends_of(key)), Relation(key.split("\t")[1])
            if graph.link(head.key, relation, tail.key) is not None:
                yield Link(head, relation, tail, claim["confidence"], _shared(claim))
        elif MENTION not in claim or _shared(claim):
            yield replace(entities[key], aliases=claim["aliases"], properties=_shared(claim))


def _merged_away(key: str, claims: dict[str, View], graph: Snapshot) -> View:
    """Her duplicate gives the kept entity a name and what it lacked, as it did in her school."""
    claim, kept = claims[key], graph.catalogue.get(graph.catalogue.current_id(key))
    if kept is None:
        return claim
    [seen] = graph.properties([kept.id])
    return {name: value for name, value in claim.items() if name in RESERVED or seen.get(name) == value} | {
        "name": claims.get(kept.id, seen)["name"],
        "aliases": [claim["name"], *claim["aliases"]],
    }


def _figure(move: Entry, graph: Snapshot, library: Snapshot) -> Iterator[Entity | Link]:
    figure = move.as_entity()
    properties = _shared(graph.properties([move.id])[0])
    # Its place in her sheet means nothing without the sheet.
    properties.pop(ROW_ORDER, None)
    yield replace(figure, aliases=move.aliases, properties=properties)
    for edge in graph.edges([move.id])[0]:
        other = graph.catalogue.find(edge.other_id)
        known = library.catalogue.get(other.id) or (move if other == move else None)
        if other.entity_class is RESOURCE or (other.entity_class is MOVE and not known):
            continue
        end = (known or other).as_entity()
        head, tail = (figure, end) if edge.outgoing else (end, figure)
        stated = edge.allowed or edge.relation is not Relation.FOLLOWED_BY
        is_new = library.link(head.key, edge.relation, tail.key) is None
        if stated and (is_new or edge.relation is Relation.BELONGS_TO_STYLE):
            yield Link(head, edge.relation, tail, edge.confidence, _shared(edge.properties))


def _shared(properties: View) -> View:
    return {name: value for name, value in properties.items() if name not in RESERVED | _PRIVATE}


def _prefix(school: Services) -> str:
    return f"{ReviewKind.OFFER} of {school.school}: "


def _made_by(school: Services) -> sa.ColumnElement[bool]:
    return (reviews.c.kind == ReviewKind.OFFER) & reviews.c.key.startswith(_prefix(school), autoescape=True)


def _row(library: Services, item_id: int) -> sa.Row[Any]:
    with library.state.connect() as connection:
        row = connection.execute(sa.select(reviews).filter_by(id=item_id, kind=ReviewKind.OFFER)).first()
    if row is None or library.school:
        raise NotFoundError(
            f"The review queue has no offer {item_id}.", "Its teacher may have taken it back."
        )
    return row


def _offer(row: sa.Row[Any]) -> Offer:
    contents = [_in_words(fact_from(record)) for record in row.fact["records"]]
    return Offer(row.id, ReviewStatus(row.status), row.head_id, row.fact["name"], contents)


def _in_words(record: Entity | Link) -> str:
    if isinstance(record, Link):
        text = link_in_words(record.head.name, record.relation, record.tail.name)
    else:
        text = " or ".join([record.name, *record.aliases])
    values = "; ".join(f"{name.replace('_', ' ')}: {value}" for name, value in record.properties.items())
    return f"{text} ({values})" if values else text
