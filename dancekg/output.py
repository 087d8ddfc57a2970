"""Results on standard output; progress and remarks on standard error."""

import dataclasses
import json
import re
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Annotated, Any

import typer

from runtime import progress

JsonFlag = Annotated[bool, typer.Option("--json", help="Print one JSON value.")]

SECONDS_BETWEEN_LOG_LINES = 5
# Text from a file must not be able to drive the terminal.
_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def emit(value: object, as_json: bool, describe: Callable[[], str]) -> None:
    """Print `value` (dataclasses, lists, dicts) as JSON, or else what `describe` says for a person."""
    if as_json:
        typer.echo(json.dumps(value, default=_plain, ensure_ascii=False, indent=2))
    else:
        typer.echo(_CONTROL_CHARACTERS.sub("", describe()))


def remark(text: str) -> None:
    print(_CONTROL_CHARACTERS.sub("", text), file=sys.stderr, flush=True)


def table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    grid = Table(box=None, pad_edge=False)
    for heading in headings:
        grid.add_column(Text(heading), overflow="fold")
    for row in rows:
        grid.add_row(*(Text("" if cell is None else str(cell)) for cell in row))
    console = Console(color_system=None, width=None if sys.stdout.isatty() else 1000)
    with console.capture() as captured:
        console.print(grid)
    return "\n".join(line.rstrip() for line in captured.get().splitlines())


@contextmanager
def showing_progress() -> Iterator[None]:
    """Bars on a terminal. In a log, a line now and then for work that lasts."""
    with progress.listening(_bars() if sys.stderr.isatty() else _log_lines()):
        yield


def _bars() -> progress.Listener:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskID, TaskProgressColumn, TextColumn, TimeElapsedColumn

    description, note = (
        TextColumn(text, markup=False) for text in ("{task.description}", "{task.fields[note]}")
    )
    columns = (description, BarColumn(), TaskProgressColumn(), TimeElapsedColumn(), note)
    bars = Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
    shown: dict[progress.Task, TaskID] = {}

    def show(task: progress.Task) -> None:
        if task not in shown:
            shown[task] = bars.add_task(
                _CONTROL_CHARACTERS.sub("", task.description), total=task.total, note=""
            )
            bars.start()
        bars.update(shown[task], completed=task.done, total=task.total, note=task.note)
        if task.finished:
            bars.remove_task(shown.pop(task))
            if not shown:
                bars.stop()

    return show


def _log_lines() -> progress.Listener:
    last_line = time.monotonic()

    def show(task: progress.Task) -> None:
        nonlocal last_line
        if not task.finished and time.monotonic() - last_line >= SECONDS_BETWEEN_LOG_LINES:
            last_line = time.monotonic()
            share = f" {task.done / task.total:.0%}" if task.total else ""
            remark(f"{task.description}…{share} {task.note}".rstrip())

    return show


def _plain(value: Any) -> object:
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return dataclasses.asdict(value)
    return value.tolist() if hasattr(value, "tolist") else str(value)
