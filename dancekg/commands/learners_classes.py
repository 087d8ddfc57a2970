"""`dancekg class` and `dancekg progress`: learners who are taught together."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from dancekg.commands.options import ClassOption, StyleOption
from dancekg.output import JsonFlag, emit, remark, table
from dancekg.wiring import open_services
from runtime.errors import BadInputError
from teach.viewer import OWNER

if TYPE_CHECKING:
    from teach.learners.class_lists import ClassImport

app = typer.Typer(help="Classes of learners.", no_args_is_help=True)
progress_app = typer.Typer()

Which = Annotated[str, typer.Argument(metavar="CLASS", help="A class's name or id.")]


@app.command()
def add(
    name: str,
    members: Annotated[list[str] | None, typer.Argument(help="Learners' names or ids.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Make a class."""
    from teach.learners.classes import add_class

    with open_services() as services:
        made = add_class(services, OWNER, name, members or ())
    emit(made, as_json, made.describe)


@app.command()
def edit(
    which: Which,
    name: Annotated[str | None, typer.Option(help="Its new name.")] = None,
    add: Annotated[list[str] | None, typer.Option(help="A learner who joins. Repeat it.")] = None,
    remove: Annotated[list[str] | None, typer.Option(help="A learner who leaves. Repeat it.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Rename a class, or change who is in it."""
    from teach.learners.classes import change_class

    with open_services() as services:
        changed = change_class(services, OWNER, which, name, add or (), remove or ())
    emit(changed, as_json, changed.describe)


@app.command("list")
def list_them(as_json: JsonFlag = False) -> None:
    """List the classes."""
    from teach.learners.classes import list_classes

    with open_services() as services:
        found = list_classes(services, OWNER)
    rows = [(each.name, len(each.members), each.id) for each in found]
    nothing = "There is no class yet. Use `dancekg class add` or `dancekg class import`."
    emit(found, as_json, lambda: table(("Class", "Learners", "Id"), rows) if rows else nothing)


@app.command()
def delete(which: Which, as_json: JsonFlag = False) -> None:
    """Delete a class. Its learners and its saved plans stay."""
    from teach.learners.classes import delete_class

    with open_services() as services:
        gone = delete_class(services, OWNER, which)
    emit(gone, as_json, lambda: f"Deleted {gone.name}.")


@app.command("import")
def import_list(
    file: Annotated[Path, typer.Argument(help="A CSV or xlsx file with a row for each student.")],
    class_name: Annotated[str | None, typer.Option("--class", help="For rows that name no class.")] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show who each row is, and change nothing.")
    ] = False,
    answers: Annotated[
        list[str] | None, typer.Option("--answer", help="Who a row is: ROW=LEARNER or ROW=new. Repeat it.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Add or update learners and classes from a class list."""
    from teach.learners.class_lists import import_class_list

    with open_services() as services:
        done = import_class_list(
            services, OWNER, file, class_name, dict(map(_answer, answers or ())), dry_run=dry_run
        )
    for line in (*map(str, done.report.rejections), *done.report.notices):
        remark(line)
    emit(vars(done.report) | {"students": done.students}, as_json, lambda: _describe(done, dry_run))


@app.command()
def mark(
    which: Which,
    moves: Annotated[list[str], typer.Argument(help="The moves that were danced.")],
    score: Annotated[float, typer.Option(help="From 0 to 100. From 60 up, a move counts as known.")],
    style: StyleOption = None,
    but: Annotated[list[str] | None, typer.Option(help="NAME=SCORE, for one who differs. Repeat it.")] = None,
    away: Annotated[list[str] | None, typer.Option(help="One who gets no mark. Repeat it.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Give everyone in a class a result for each of some moves."""
    from teach.lessons.marking import mark_class, read_exceptions

    exceptions = read_exceptions(but or (), away or ())
    with open_services() as services:
        records = mark_class(services, OWNER, which, moves, score, style, exceptions)
    emit(records, as_json, lambda: f"Results recorded: {len(records)}.")


@progress_app.command()
def progress(class_name: ClassOption = None, style: StyleOption = None, as_json: JsonFlag = False) -> None:
    """Chart each learner's mastery of each move, from 0 to 100."""
    from teach.learners.classes import learners_in
    from teach.lessons.guidance import progress_chart

    with open_services() as services:
        chart = progress_chart(services, OWNER, learners_in(services, OWNER, class_name), style)
    rows = [
        (
            move.name,
            move.style,
            move.level,
            *(f"{cell.value:.0f}" if (cell := own[at]) else "·" for own in chart.cells),
        )
        for at, move in enumerate(chart.moves)
    ]
    headings = ("Move", "Style", "Level", *(learner.name for learner in chart.learners))
    nothing = "Nothing is practised yet. Use `dancekg learner practise` or `dancekg learner knows`."
    emit(chart, as_json, lambda: table(headings, rows) if rows else nothing)


def _answer(text: str) -> tuple[str, str | None]:
    row, _, learner = text.rpartition("=")
    if not row or not learner:
        raise BadInputError(f"{text!r} is no answer.", "Write ROW=LEARNER or ROW=new, such as 7=new.")
    return row, None if learner.lower() == "new" else learner


def _describe(done: "ClassImport", dry_run: bool) -> str:
    from teach.learners.class_lists import Outcome

    rows = [
        (
            each.row,
            each.name,
            each.age_band,
            ", ".join(each.classes),
            "; ".join(each.restrictions),
            each.outcome,
        )
        for each in done.students
    ]
    lines = [table(("Row", "Name", "Age", "Classes", "Restrictions", ""), rows), ""] if dry_run else []
    for each in done.students:
        lines += [f"{each.name}: {sentence}" for sentence in (*each.changes, *each.kept)]
        if each.outcome is Outcome.IN_DOUBT:
            lines.append(f"Who is {each.name}, in row {each.row}? Import again with one of:")
            for known in each.matches:
                details = ", ".join([known.name, known.age_band, *known.classes])
                lines.append(f'  --answer "{each.row}={known.id}"  ({details})')
            lines.append(f'  --answer "{each.row}=new"')
    counts = [
        f"{getattr(done.report, name)} {name}" for name in ("created", "updated", "unchanged", "rejected")
    ]
    lines.append(f"Learners: {', '.join(counts)}. Classes: {', '.join(done.report.classes) or 'none'}.")
    return "\n".join([*lines, *["This was a dry run: nothing is changed."] * dry_run])
