"""A curator's decisions: on the review queue, on whole sources, and in Cypher."""

import re
from contextlib import nullcontext
from dataclasses import dataclass, replace

from kg.curation.adoption import adopt_entities, adopt_links
from kg.curation.review_queue import ReviewItem, ReviewKind, ReviewStatus
from kg.merge import ingestion
from kg.merge.ledger import Ledger, SourceInfo
from kg.merge.sources import UPLOAD
from kg.read.catalogue import Catalogue
from kg.records import Entity, Feed, Link, Source, SourceKind
from kg.sentences import link_in_words
from kg.store import Row
from runtime.errors import BadInputError
from teach.library.importing.feeds import IngestSummary
from teach.library.importing.previews import check_previewable, previewing
from teach.library.merging import merge
from teach.library.offers import accept_offer
from teach.library.recording_changes import brings_recordings, removing_recordings
from teach.services import Services

ACCEPTED = Source(SourceKind.CURATOR, "review", partial=True)


@dataclass(frozen=True)
class Review:
    id: int
    kind: ReviewKind
    status: ReviewStatus
    statement: str
    reason: str
    evidence: str | None
    confidence: float
    source: str
    head_id: str
    tail_id: str | None

    def why(self) -> str:
        return (
            self.reason
            if not self.evidence or self.evidence in self.reason
            else f"{self.reason} {self.evidence}"
        )


@dataclass(frozen=True)
class SourceSummary:
    id: str
    credit: str
    entities: int
    links: int
    # The school that holds it, and the account that uploaded it.
    school: str | None
    uploader: str | None


def reviews(
    services: Services, status: ReviewStatus, kind: ReviewKind | None, limit: int, offset: int = 0
) -> list[Review]:
    return numbered_reviews(
        services, [number for _, number in review_ranking(services, status, kind)[offset : offset + limit]]
    )


def review_ranking(
    services: Services, status: ReviewStatus, kind: ReviewKind | None
) -> list[tuple[float, int]]:
    return services.reviews.ranking(status, kind, services.catalogue())


def numbered_reviews(services: Services, numbers: list[int]) -> list[Review]:
    catalogue = services.catalogue()
    return [_review(item, catalogue) for item in services.reviews.items(numbers)]


def accept(services: Services, item_id: int) -> Review:
    """Put the fact in the graph in the curator's name, or merge the two entities."""
    item = services.reviews.item(item_id)
    review = _review(item, services.catalogue())
    if item.kind is ReviewKind.OFFER:
        accept_offer(services, item_id)
    elif item.fact is None:
        _merge_doubted(services, item)
    elif item.status is not ReviewStatus.ACCEPTED:
        fact = _vouched_for(item.fact, item.source, services)
        if rejections := services.ingest(Feed(ACCEPTED, [fact]), restore=True).rejections:
            raise BadInputError(rejections[0].cause, "Or reject the suggestion.")
    services.reviews.mark(item_id, ReviewStatus.ACCEPTED)
    return replace(review, status=ReviewStatus.ACCEPTED)


def reject(services: Services, item_id: int) -> Review:
    """No source and no model suggests it again."""
    item = services.reviews.item(item_id)
    if item.status is ReviewStatus.ACCEPTED:
        raise BadInputError(
            f"Item {item_id} was accepted, and is in the graph.",
            "Delete it there, or undo the merge.",
        )
    services.reviews.mark(item_id, ReviewStatus.REJECTED)
    return replace(_review(item, services.catalogue()), status=ReviewStatus.REJECTED)


def reopen(services: Services, item_id: int) -> Review:
    """Take back a rejection."""
    review = reject(services, item_id)
    services.reviews.mark(item_id, ReviewStatus.PENDING)
    return replace(review, status=ReviewStatus.PENDING)


def sources(services: Services) -> list[SourceSummary]:
    """A school's own, and then the library's."""

    def read() -> list[SourceSummary]:
        return [
            SourceSummary(source, info.credit, info.entities, info.links, services.school, _uploader(info))
            for source, info in sorted(Ledger.read(services.store).sources.items())
        ]

    own = services.cached(("sources", services.school), read)
    return own + sources(services.library) if services.school else own


def _uploader(info: SourceInfo) -> str | None:
    return info.location.removeprefix(UPLOAD) if info.location.startswith(UPLOAD) else None


def withdraw(services: Services, source: str, *, dry_run: bool = False) -> IngestSummary:
    tidying = removing_recordings(services) if brings_recordings(source) and not dry_run else nullcontext()
    with tidying, previewing(services, dry_run) as target, target.changing_graph() as ledger:
        if dry_run and (size := ledger.sources.get(source)):
            check_previewable(size.entities + size.links)
        report = ingestion.withdraw(source, target.store, ledger, target.catalogue(), target.reviews)
    return replace(IngestSummary.of([report]), dry_run=dry_run)


def run_cypher(services: Services, text: str, *, may_write: bool) -> tuple[list[Row], dict[str, int]]:
    """The rows, and counts of what changed. What it writes is a curator's own, as in Neo4j Browser."""
    if not may_write:
        return services.store.run_typed(text, may_write=False)
    services.remember_hand_made_transitions()
    outcome = services.store.run_typed(text, may_write=True)
    adopt_entities(services.store)
    adopt_links(services.store)
    services.remember_hand_made_transitions()
    return outcome


def _merge_doubted(services: Services, item: ReviewItem) -> None:
    duplicate, into = map(services.catalogue().current_id, (item.head_id, item.tail_id))
    if duplicate != into:
        merge(services, duplicate, into)


def _vouched_for(fact: Entity | Link, source: str, services: Services) -> Entity | Link:
    fact = replace(fact, properties={**fact.properties, "suggested_by": source})
    if isinstance(fact, Entity):
        return fact
    for end in (fact.head, fact.tail):
        # Accepting a link must not bring back an entity that has left the graph since.
        if end.id:
            services.catalogue().find(end.id)
    return replace(fact, confidence=1.0)


def _name_in(entity_id: str) -> str:
    """For an entity that was merged away or deleted since."""
    return re.split(r"[:/]", entity_id)[-1].replace("-", " ").title()


def _review(item: ReviewItem, catalogue: Catalogue) -> Review:
    def label(entity_id: str, fallback: str = "") -> str:
        entry = catalogue.get(entity_id)
        return catalogue.label(entry) if entry else fallback or _name_in(entity_id)

    match item.fact:
        case Link(head, relation, tail):
            statement = link_in_words(label(head.key, head.name), relation, label(tail.key, tail.name))
        case Entity(entity_class, name, style):
            statement = f"{name} is a {entity_class.lower()}" + (f" of {style}" if style else "")
        case None if item.kind is ReviewKind.OFFER:
            statement = f"Add {item.source.partition(':')[2]} to the library"
        case None:
            statement = f"{label(item.head_id)} is the same as {label(item.tail_id)}"
    evidence = item.fact.properties.get("evidence") if item.fact else None
    return Review(
        id=item.id,
        kind=item.kind,
        status=item.status,
        statement=statement,
        reason=item.reason,
        evidence=str(evidence) if evidence else None,
        confidence=item.confidence,
        source=item.source,
        head_id=item.head_id,
        tail_id=item.tail_id or None,
    )
