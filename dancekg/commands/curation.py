"""A curator's commands: `review`, `sources`, `doctor` and `browser`."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from dancekg.commands.ingesting import report
from dancekg.commands.options import DryRunFlag, LimitOption
from dancekg.output import JsonFlag, emit, table
from dancekg.wiring import open_services

if TYPE_CHECKING:
    from teach.library.curation import Review
    from teach.services import Services

app = typer.Typer()
review_app = typer.Typer(help="Decide on unsure facts and possible duplicates.", no_args_is_help=True)
sources_app = typer.Typer(help="List or withdraw what was ingested.", no_args_is_help=True)
app.add_typer(review_app, name="review")
app.add_typer(sources_app, name="sources")

ItemsArgument = Annotated[list[int], typer.Argument(help="Numbers from `review list`.")]
FINDINGS_SHOWN = 15


@review_app.command("list")
def list_reviews(
    status: Literal["pending", "accepted", "rejected"] = "pending",
    kind: Literal["entity", "link", "duplicate"] | None = None,
    limit: LimitOption = 30,
    offset: Annotated[int, typer.Option(min=0, help="How many to skip.")] = 0,
    as_json: JsonFlag = False,
) -> None:
    """Show the queue, the likeliest first."""
    from kg.curation.review_queue import ReviewKind, ReviewStatus
    from teach.library import curation

    with open_services() as services:
        found = curation.reviews(
            services, ReviewStatus(status), ReviewKind(kind) if kind else None, limit, offset
        )
    rows = [(r.id, r.statement, f"{r.confidence:.2f}", r.source, r.why()) for r in found]
    emit(
        found,
        as_json,
        lambda: table(("No.", "Proposal", "Sure", "From", "Why"), rows) if rows else "Nothing.",
    )


@review_app.command()
def accept(items: ItemsArgument, as_json: JsonFlag = False) -> None:
    """Put facts in the graph, or merge duplicates."""
    from teach.library import curation

    with open_services() as services:
        _decide(curation.accept, services, items, as_json)


@review_app.command()
def reject(items: ItemsArgument, as_json: JsonFlag = False) -> None:
    """Turn items down. They are never suggested again."""
    from teach.library import curation

    with open_services() as services:
        _decide(curation.reject, services, items, as_json)


@review_app.command()
def merge(duplicate: str, into: str, dry_run: DryRunFlag = False, as_json: JsonFlag = False) -> None:
    """Merge one entity into another. Give their ids or names."""
    from teach.library import merging

    with open_services() as services:
        done = merging.merge(services, duplicate, into, dry_run=dry_run)
    lines = [f"{done.merged_name} {'would join' if dry_run else 'joined'} {done.into_name}."]
    lines += [f"  {change.name}: {change.after}" for change in done.changes]
    lines += [] if dry_run else [f"To undo: dancekg review unmerge {done.merged_id}"]
    emit(done, as_json, lambda: "\n".join(lines))


@review_app.command()
def unmerge(merged_id: str, as_json: JsonFlag = False) -> None:
    """Undo a merge, by the id that was merged away."""
    from teach.library import merging

    with open_services() as services:
        undone = merging.unmerge(services, merged_id)
    parted = f"{undone.merged_name} and {undone.into_name} are two entities again."
    gone = f"The merge is undone. No source has {undone.merged_name} any more."
    emit(undone, as_json, lambda: parted if undone.stands_alone else gone)


@review_app.command()
def merges(as_json: JsonFlag = False) -> None:
    """List the merges that curators and ingests made."""
    from teach.library import merging

    with open_services() as services:
        found = merging.merges(services)
    rows = [(each.merged_name, each.into_name, each.merged_id) for each in found]
    emit(found, as_json, lambda: table(("Merged", "Into", "To undo, give"), rows))


@sources_app.command("list")
def list_sources(as_json: JsonFlag = False) -> None:
    """Show each source, with its size and credit."""
    from teach.library import curation

    with open_services() as services:
        found = curation.sources(services)
    emit(
        found,
        as_json,
        lambda: table(
            ("Source", "Entities", "Links", "Credit"),
            ((source.id, source.entities, source.links, source.credit) for source in found),
        ),
    )


@sources_app.command()
def withdraw(source: str, dry_run: DryRunFlag = False, as_json: JsonFlag = False) -> None:
    """Take back all that one source said. What others or curators vouch for stays."""
    from teach.library import curation

    with open_services() as services:
        report(curation.withdraw(services, source, dry_run=dry_run), as_json)


@app.command()
def doctor(as_json: JsonFlag = False) -> None:
    """Find broken ontology rules, prerequisite cycles, orphans and duplicates. Exits with 1 on an error."""
    from kg.curation.doctor import examine

    with open_services() as services:
        findings = examine(services.store, services.catalogue())
    lines = []
    for check in dict.fromkeys(finding.check for finding in findings):
        alike = [finding for finding in findings if finding.check == check]
        lines += [f"{alike[0].severity}: {check} ({len(alike)}). {alike[0].fix}"]
        lines += [f"  {finding.problem}" for finding in alike[:FINDINGS_SHOWN]]
        lines += ["  …and more. --json lists them all."] * (len(alike) > FINDINGS_SHOWN)
    emit(findings, as_json, lambda: "\n".join(lines) or "The graph is sound.")
    if any(finding.severity == "error" for finding in findings):
        raise typer.Exit(1)


@app.command()
def browser(
    folder: Annotated[Path, typer.Argument(help="Where to write the two files.")] = Path(),
    as_json: JsonFlag = False,
) -> None:
    """Write a style sheet and saved queries to drag into Neo4j Browser."""
    from kg.curation.browser_kit import write_browser_kit

    files = write_browser_kit(folder)
    emit(files, as_json, lambda: f"Drag these onto Neo4j Browser: {', '.join(map(str, files))}")


def _decide(
    decision: "Callable[[Services, int], Review]", services: "Services", items: list[int], as_json: bool
) -> None:
    # A mistyped number stops the command before it has decided anything.
    decided = [decision(services, item.id) for item in list(map(services.reviews.item, items))]
    emit(
        decided,
        as_json,
        lambda: "\n".join(f"{review.id} {review.status}: {review.statement}" for review in decided),
    )
