"""`dancekg ingest textbook`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from dancekg.commands.ingest import CreditOption, DryRunFlag, RestoreFlag, run_ingest
from dancekg.output import JsonFlag

if TYPE_CHECKING:
    from collections.abc import Iterator

    from kg.records import Feed
    from teach.services import Services

app = typer.Typer()


@app.command()
def textbook(
    sources: Annotated[
        list[Path], typer.Argument(help="PDF, EPUB, DOCX, HTML, Markdown or text files, or folders of them.")
    ],
    style: Annotated[str | None, typer.Option(help="The style of chapters that name none.")] = None,
    credit: CreditOption = "",
    restore: RestoreFlag = False,
    dry_run: DryRunFlag = False,
    as_json: JsonFlag = False,
) -> None:
    """Passages, the moves that they teach, and how those relate. Unsure facts wait for review."""
    from ingest.textbook.feed import textbook_feeds
    from ingest.textbook.knowledge import Knowledge

    def feeds(services: "Services") -> "Iterator[Feed]":
        knowledge = Knowledge.read(services.store, services.catalogue())
        return textbook_feeds(sources, knowledge, services.workspace, style, credit)

    run_ingest(feeds, as_json, restore, dry_run)
