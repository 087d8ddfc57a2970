"""What every `dancekg ingest` command shares: its last options, its run and its report."""

import dataclasses
import functools
import inspect
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Annotated, Any

import typer

from dancekg.commands.options import DryRunFlag
from dancekg.output import JsonFlag, emit, remark
from dancekg.wiring import open_services

if TYPE_CHECKING:
    from kg.records import Feed
    from teach.library.importing.feeds import IngestSummary
    from teach.services import Services

Reader = Callable[["Services"], Iterable["Feed"]]
REJECTIONS_SHOWN = 30


def ingests(command: Callable[..., Reader]) -> Callable[..., None]:
    """Make a command of a function that says what to read. It gains the options of `_ingest`."""
    own = inspect.signature(command).parameters
    _, *shared = inspect.signature(_ingest).parameters.values()

    @functools.wraps(command)
    def run(**given: Any) -> None:
        _ingest(command(**{name: given.pop(name) for name in own}), **given)

    parameters = [*own.values(), *shared]
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {each.name: each.annotation for each in parameters}
    return run


def _ingest(
    read: Reader,
    restore: Annotated[
        bool, typer.Option("--restore", help="Bring back what curators deleted of this source.")
    ] = False,
    dry_run: DryRunFlag = False,
    yes: Annotated[
        list[str] | None, typer.Option(help="Answer yes to this question of a dry run.", metavar="ID")
    ] = None,
    no: Annotated[
        list[str] | None, typer.Option(help="Answer no to this question of a dry run.", metavar="ID")
    ] = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Replace what this path held last time, however unlike it is.")
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    from kg.records import Answers
    from teach.library.importing.feeds import ingest_feeds
    from teach.library.importing.previews import previewing

    answers = Answers(dict.fromkeys(yes or (), True) | dict.fromkeys(no or (), False), replace)
    with open_services() as real, previewing(real, dry_run) as services:
        summary = ingest_feeds(services, read(services), restore=restore, answers=answers)
    report(dataclasses.replace(summary, dry_run=dry_run), as_json)


def report(summary: "IngestSummary", as_json: bool) -> None:
    for line in (*summary.rejections[:REJECTIONS_SHOWN], *summary.notices):
        remark(str(line))
    if summary.rejected > REJECTIONS_SHOWN:
        remark(f"…and {summary.rejected - REJECTIONS_SHOWN} more rejected. --json lists them all.")
    for each in summary.questions:
        taken, flag = (each.yes, "--no") if each.answer else (each.no, "--yes")
        otherwise = f" For the other answer, add {flag} {each.id}." if summary.dry_run else ""
        remark(f"{each.text} {'Yes' if each.answer else 'No'}: {taken}.{otherwise}")
    emit(summary, as_json, summary.describe)
    if summary.rejected and not summary.created + summary.updated + summary.unchanged:
        raise typer.Exit(1)
