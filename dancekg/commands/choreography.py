"""`dancekg choreograph`, and `dancekg routine` for what it has made."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from dancekg.output import JsonFlag, emit, table
from dancekg.wiring import open_services
from teach.viewer import OWNER

if TYPE_CHECKING:
    from teach.routines.making import Choreographer
    from teach.routines.store import SavedRoutine

app = typer.Typer()
routines = typer.Typer(help="List, change, export or delete saved routines.", no_args_is_help=True)
app.add_typer(routines, name="routine")

RoutineArgument = Annotated[str, typer.Argument(help="The id that `choreograph` printed.")]
Outputs = Annotated[
    list[Path] | None,
    typer.Option(
        "--output",
        "-o",
        help="A .bvh, .glb, .gltf, .npz, .csv or .mp4 file, or the count sheet as .html or .txt. Repeatable.",
    ),
]
_MOVES = "A figure's name, or in a recorded style the number of a basic move. Repeatable."


@app.command()
def choreograph(
    song: Annotated[Path, typer.Argument(help="An audio or video file.")],
    output: Outputs = None,
    style: Annotated[str | None, typer.Option(help="See `dancekg routine styles`.")] = None,
    level: Annotated[str | None, typer.Option(help="Such as Beginner or Bronze.")] = None,
    learner: Annotated[
        str | None, typer.Option(help="Keep to this learner's ceiling and restrictions.")
    ] = None,
    max_load: Annotated[float | None, typer.Option(help="No phrase's load is above this (0 to 100).")] = None,
    load_curve: Annotated[
        str | None, typer.Option(help="Ceilings from the first phrase to the last, such as 45,70,50.")
    ] = None,
    include: Annotated[list[str] | None, typer.Option(help=_MOVES)] = None,
    avoid: Annotated[list[str] | None, typer.Option(help=_MOVES)] = None,
    seed: Annotated[int, typer.Option(help="Another seed gives another routine.")] = 0,
    repeat: Annotated[bool, typer.Option(help="Dance a section that returns as it was.")] = True,
    opening: Annotated[
        Path | None, typer.Option("--continue", help="A recording to begin with, and to continue.")
    ] = None,
    figures: Annotated[bool, typer.Option("--figures", help="Arrange a recorded style's syllabus.")] = False,
    bpm: Annotated[float | None, typer.Option(help="Correct the tempo.")] = None,
    metre: Annotated[
        int | None, typer.Option("--metre", "--meter", help="Correct the beats in a bar.")
    ] = None,
    first_count: Annotated[float | None, typer.Option(help="The second at which count 1 falls.")] = None,
    seconds: Annotated[float | None, typer.Option(help="Dance only this much of the song.")] = None,
    room: Annotated[str | None, typer.Option(help="For figures: 12x8 in metres, or 40x25ft.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Make a routine for a song, and save it."""
    from teach.routines.exports import check_targets
    from teach.routines.making import read_opening
    from teach.routines.options import RoutineOptions, read_loads

    options = RoutineOptions(
        style=style,
        level=level,
        max_load=max_load,
        load_curve=read_loads(load_curve or ""),
        include=tuple(include or ()),
        avoid=tuple(avoid or ()),
        seed=seed,
        repeat=repeat,
        figures=figures,
        bpm=bpm,
        metre=metre,
        first_count=first_count,
        seconds=seconds,
        room=room,
    )
    check_targets(output or (), (song, opening))
    with _choreographer() as choreographer:
        saved = choreographer.make(song, options, read_opening(opening), learner, output or ())
        _deliver(choreographer, saved, output, as_json)


@routines.command("list")
def list_routines(as_json: JsonFlag = False) -> None:
    """The saved routines, the last changed first."""
    fields = ("id", "name", "song", "style", "bpm", "peak_load")
    with _choreographer() as choreographer:
        summaries = map(choreographer.store.summary, choreographer.store.ids())
        rows = [{field: getattr(summary, field) for field in fields} for summary in summaries]
    none = "There is no routine yet. Make one with `dancekg choreograph SONG`."
    headings = ("Id", "Name", "Song", "Style", "Tempo", "Peak load")
    emit(rows, as_json, lambda: table(headings, ([*row.values()] for row in rows)) if rows else none)


@routines.command()
def styles(as_json: JsonFlag = False) -> None:
    """The styles that a routine can be made in: as motion, or as figures from a syllabus."""
    from teach.routines.styles import offers

    with open_services() as services:
        found = offers(services)
    rows = [(offer.name, offer.kind, ", ".join(offer.levels)) for offer in found]
    emit(found, as_json, lambda: table(("Style", "Gives", "Levels"), rows))


@routines.command()
def export(routine: RoutineArgument, output: Outputs = None, as_json: JsonFlag = False) -> None:
    """Write a saved routine in another format, or print its count sheet."""
    with _choreographer() as choreographer:
        _deliver(choreographer, choreographer.store.load(routine), output, as_json)


@routines.command()
def redo(
    routine: RoutineArgument,
    phrase: Annotated[int, typer.Argument(help="Its number on the count sheet.")],
    output: Outputs = None,
    through: Annotated[int | None, typer.Option(help="Also the phrases up to this one.")] = None,
    seed: Annotated[int | None, typer.Option(help="Without one, each redo differs.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Make one phrase again, while the rest stays."""
    with _choreographer() as choreographer:
        saved = choreographer.redo(routine, phrase, through, seed, output or ())
        _deliver(choreographer, saved, output, as_json)


@routines.command()
def undo(routine: RoutineArgument, as_json: JsonFlag = False) -> None:
    """Go one change further back."""
    with _choreographer() as choreographer:
        choreographer.store.undo(routine)
        _deliver(choreographer, choreographer.store.load(routine), None, as_json)


@routines.command()
def restore(routine: RoutineArgument, as_json: JsonFlag = False) -> None:
    """Bring back the change that was last undone."""
    with _choreographer() as choreographer:
        choreographer.store.restore(routine)
        _deliver(choreographer, choreographer.store.load(routine), None, as_json)


@routines.command()
def rename(routine: RoutineArgument, name: str, as_json: JsonFlag = False) -> None:
    """Give a routine another name."""
    with _choreographer() as choreographer:
        summary = choreographer.store.rename(routine, name)
    emit({"id": summary.id, "name": summary.name}, as_json, lambda: f"{summary.id} is now {summary.name}.")


@routines.command()
def delete(routine: RoutineArgument, as_json: JsonFlag = False) -> None:
    """Delete a routine, and the copy of its song."""
    with _choreographer() as choreographer:
        choreographer.store.delete(routine)
    emit({"deleted": routine}, as_json, lambda: f"Deleted {routine}.")


@contextmanager
def _choreographer() -> Iterator["Choreographer"]:
    from teach.routines.making import Choreographer

    with open_services() as services:
        yield Choreographer(services, OWNER)


def _deliver(
    choreographer: "Choreographer", saved: "SavedRoutine", targets: list[Path] | None, as_json: bool
) -> None:
    from teach.routines import exports
    from teach.routines.count_sheet import sheet_text

    summary, files = saved.summary, exports.export(choreographer.store, saved, targets or ())
    told = (
        [summary.facts, *summary.notes, f"Wrote {', '.join(map(str, files))}."]
        if files
        else [sheet_text(summary)]
    )
    emit(exports.report(summary, files), as_json, lambda: "\n".join([*told, f"Saved as {summary.id}."]))
