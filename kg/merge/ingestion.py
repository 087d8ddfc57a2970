"""Bring one feed into the graph, whole or not at all."""

from dataclasses import dataclass, field, replace
from functools import partial

from kg.curation.review_queue import ReviewQueue
from kg.merge import notices, removals
from kg.merge.changes import Change, Naming, named
from kg.merge.circles import refuse_circles
from kg.merge.claims import CLASS, Claim, is_link
from kg.merge.ledger import Ledger, SourceInfo
from kg.merge.questions import Question
from kg.merge.renames import keep_ids
from kg.merge.resolution import resolve
from kg.merge.sources import identify
from kg.merge.statement import Statement
from kg.merge.three_way import Merger
from kg.merge.writing import SourceChange, write
from kg.ontology import STYLE
from kg.read.catalogue import Catalogue
from kg.read.snapshot import Snapshot
from kg.records import Feed, Rejection, Source, SourceKind
from kg.store import Store
from runtime.errors import BadInputError, LimitError, NotFoundError

# The server keeps all that a school holds in memory.
MAX_IN_SCHOOL = 200_000


@dataclass
class Counts:
    created: int = 0
    updated: int = 0
    unchanged: int = 0
    removed: int = 0


@dataclass
class IngestReport:
    source: str
    entities: Counts = field(default_factory=Counts)
    links: Counts = field(default_factory=Counts)
    for_review: int = 0
    rejections: list[Rejection] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)


def unchanged_since_last_time(feed: Feed, ledger: Ledger) -> IngestReport | None:
    for source, info in ledger.sources.items():
        if feed.fingerprint and info.fingerprint == feed.fingerprint:
            return IngestReport(source, Counts(unchanged=info.entities), Counts(unchanged=info.links))
    return None


def ingest(
    statement: Statement,
    store: Store,
    ledger: Ledger,
    graph: Snapshot,
    queue: ReviewQueue,
    *,
    fingerprint: str = "",
    restore: bool = False,
) -> IngestReport:
    """With `restore`, what was deleted by hand of this source comes back."""
    catalogue, file = graph.catalogue, statement.source.name
    source = statement.source = identify(statement, ledger)
    report = IngestReport(source.id, rejections=statement.rejections, notices=statement.notices)
    report.questions = statement.questions.asked
    previous = ledger.claims_of(source.id)
    if not statement.claims and not previous and not statement.suggestions:
        return report

    keep_ids(statement, previous, ledger, catalogue)
    resolution = resolve(statement, previous, ledger, catalogue)
    ledger.redirects = ledger.redirects.adding(resolution.redirects)
    report.notices += resolution.notices
    held_back = bool(statement.rejections)
    removed = removals.Removals()
    if not (source.partial or held_back):
        removed = removals.find_removals(source.id, previous, statement.claims, store, ledger, catalogue)
        _check_styles_stay(source, previous, statement.claims)
        removals.apply_to(statement, removed, previous)
    claims = statement.after(previous)
    _check_room(source.id, claims, previous, ledger)
    refuse_circles(statement, claims, previous, ledger.redirects, graph)
    changes: dict[str, Claim | None] = {key: None for key in previous if key not in claims}
    changes |= {
        key: c for key, c in claims.items() if previous.get(key) != c or (restore and key in statement.claims)
    }
    info = SourceInfo(source.credit, source.location, "", *_sizes(claims), file if source.location else "")
    finished = info if statement.rejections else replace(info, fingerprint=fingerprint)

    merger = Merger(store, ledger, restore=restore)
    if changes or ledger.sources.get(source.id) != finished:
        ledger.sources[source.id] = info
        said = _with_references(source.id, changes, removed, ledger)
        merger = write(SourceChange(ledger.school, source.id, said, finished, restore), store, ledger)
    report.for_review = queue.replace_from(statement, resolution.doubts, ledger)
    if notices.is_reordered(previous, claims):
        report.notices.append("The figures are in a new order, which lessons will follow.")
    else:
        # A new row renumbers all below it, and that is no news.
        merger.tally["updated", False] -= sum(each.is_only_renumbered() for each in merger.written)
    _count(report, merger, *_sizes(statement.claims))
    report.changes = named(merger.written, catalogue, partial(_new_entity, merger, statement, ledger))
    if not restore:
        report.notices += notices.of_overruled(statement, previous, ledger, catalogue)
    if held_back and not source.partial and previous.keys() - statement.claims.keys():
        report.notices.append(
            "What the file no longer says stays in the graph until it has no rejected rows."
        )
    report.notices += notices.of_removals(removed, previous, ledger, catalogue)
    return report


def withdraw(
    source: str, store: Store, ledger: Ledger, catalogue: Catalogue, queue: ReviewQueue
) -> IngestReport:
    """Take back all that a source said. What other sources or curators vouch for stays."""
    if source not in ledger.sources:
        known = ", ".join(sorted(ledger.sources)) or "none"
        raise NotFoundError(f"No source is called {source!r}.", f"The graph's sources: {known}.")
    previous = ledger.claims_of(source)
    removed = removals.find_removals(source, previous, {}, store, ledger, catalogue)
    removals.hand_over(removed.kept, previous, store, ledger)
    ledger.sources[source].fingerprint = ""
    said = _with_references(source, dict.fromkeys(previous), removed, ledger)
    merger = write(SourceChange(ledger.school, source, said, None), store, ledger)
    queue.withdraw(source)
    merged = ledger.redirects.into
    ledger.load_about(map(ledger.redirects.graph_key, merged))
    unclaimed = {key for key in merged if not ledger.said(key)} - set(merged.values())
    # Learners' records may hold the old id of what a curator merged, so it goes on leading to the entity.
    unclaimed -= {
        key
        for key in unclaimed
        if ledger.redirects.gave_up_its_name(key) and ledger.view(ledger.redirects.graph_key(key))
    }
    with merger.changing(()):
        del ledger.sources[source]
        ledger.redirects = ledger.redirects.without(unclaimed)
    report = IngestReport(source, changes=named(merger.written, catalogue))
    report.notices += notices.of_removals(removed, previous, ledger, catalogue)
    _count(report, merger, 0, 0)
    return report


def _with_references(
    source: str, changes: dict[str, Claim | None], removed: removals.Removals, ledger: Ledger
) -> list[tuple[str, str, Claim | None]]:
    """Other sources lose what only referred to a removed figure."""
    said = [(source, key, claim) for key, claim in changes.items()]
    for other, keys in removed.references.items():
        said += [(other, key, None) for key in keys]
        info, links = ledger.sources[other], sum(map(is_link, keys))
        info.fingerprint, info.entities, info.links = (
            "",
            info.entities - len(keys) + links,
            info.links - links,
        )
    return said


def _new_entity(merger: Merger, statement: Statement, ledger: Ledger, key: str) -> Naming | None:
    view = ledger.view(key) if key in merger.new_entities else None
    style = statement.claims.get(statement.unmatched.get(key) or "", {})
    return (view.get("name", key), view[CLASS], style.get("name")) if view else None


def _check_room(source: str, claims: dict[str, Claim], previous: dict[str, Claim], ledger: Ledger) -> None:
    others = sum(info.entities + info.links for other, info in ledger.sources.items() if other != source)
    if ledger.school and len(claims) > len(previous) and others + len(claims) > MAX_IN_SCHOOL:
        raise LimitError(
            f"A school holds at most {MAX_IN_SCHOOL:,} entities and links of its own.",
            "Withdraw a source, or ask a curator to import this into the library.",
        )


def _check_styles_stay(source: Source, previous: dict[str, Claim], claims: dict[str, Claim]) -> None:
    def styles(said: dict[str, Claim]) -> list[str]:
        return [claim["name"] for claim in said.values() if claim.get(CLASS) == STYLE]

    if source.kind is SourceKind.SYLLABUS and styles(previous) and not styles(claims):
        raise BadInputError(
            f"{source.name} was of the style {styles(previous)[0]} last time, and names no style now.",
            "Give its style again, or check the heading of its Dance column.",
        )


def _sizes(claims: dict[str, Claim]) -> tuple[int, int]:
    links = sum(map(is_link, claims))
    return len(claims) - links, links


def _count(report: IngestReport, merger: Merger, entities: int, links: int) -> None:
    for counts, of_links, total in ((report.entities, False, entities), (report.links, True, links)):
        counts.created = merger.tally["created", of_links]
        counts.updated = merger.tally["updated", of_links]
        counts.removed = merger.tally["removed", of_links]
        counts.unchanged = max(total - counts.created - counts.updated, 0)
