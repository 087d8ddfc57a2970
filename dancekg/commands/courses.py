"""`dancekg course`, `shape` and `songs`: whole courses, and what their lessons are made with."""

from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from dancekg.commands.options import ClassOption
from dancekg.commands.planning import (
    AgeOption,
    ApproveOption,
    KnowsOption,
    LearnerOption,
    LevelOption,
    MaxLoadOption,
    MinutesOption,
    PageOption,
    SaveFlag,
    show_new_plan,
)
from dancekg.output import JsonFlag, emit, table
from dancekg.wiring import open_services
from runtime.errors import BadInputError
from teach.learners.ages import AgeBand
from teach.viewer import OWNER

if TYPE_CHECKING:
    from teach.lessons.plan import OwnSong
    from teach.lessons.shapes.own_shapes import StyleShape

app = typer.Typer()
shape_app = typer.Typer(help="The parts of a style's lessons.", no_args_is_help=True)
songs_app = typer.Typer(help="Your own songs, for plans to name.", no_args_is_help=True)

Style = Annotated[str, typer.Argument(help="A style's name.")]
StyleOption = Annotated[str | None, typer.Option(help="A style's name.")]


@app.command()
def course(
    style: StyleOption = None,
    to: Annotated[
        str | None, typer.Option(help="The level to reach. Without an aim, the whole style.")
    ] = None,
    figure: Annotated[list[str] | None, typer.Option(help="Or a figure to reach. Repeat it.")] = None,
    routine: Annotated[
        str | None, typer.Option(help="Or the id of a routine whose figures to reach.")
    ] = None,
    lessons: Annotated[int | None, typer.Option(help="How many. 8, unless --by says otherwise.")] = None,
    minutes: MinutesOption = 60,
    starts: Annotated[
        datetime | None, typer.Option(formats=["%Y-%m-%d"], help="The first lesson's day.")
    ] = None,
    by: Annotated[
        datetime | None, typer.Option(formats=["%Y-%m-%d"], help="A lesson a week, up to this day.")
    ] = None,
    learner: LearnerOption = None,
    class_name: ClassOption = None,
    age: AgeOption = None,
    shape: Annotated[
        str | None, typer.Option(help="Such as wedding or medal, in place of the style's.")
    ] = None,
    level: LevelOption = None,
    knows: KnowsOption = None,
    max_load: MaxLoadOption = None,
    approve: ApproveOption = None,
    save: SaveFlag = False,
    page: PageOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Plan a course that leads to a level, to some figures or to a routine."""
    from teach.lessons.audience import Audience
    from teach.lessons.courses.planning import CourseRequest, make_course

    request = CourseRequest(
        style=style,
        to=to,
        figures=figure or (),
        routine=routine,
        lessons=lessons,
        minutes=minutes,
        starts=starts.date() if starts else None,
        by=by.date() if by else None,
        age_band=AgeBand.read(age) if age else None,
        shape=shape,
        max_load=max_load,
        knows=knows or (),
        level=level,
        approved=approve or (),
    )
    with open_services() as services:
        audience = Audience.find(services, OWNER, learner, class_name)
        show_new_plan(services, audience, make_course(services, audience, request), save, page, as_json)


@shape_app.command("show")
def show_shape(
    style: Style,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Write it as CSV, to edit.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Show the shape of a style's lessons."""
    from runtime.files import write_atomically
    from teach.lessons.shapes.own_shapes import shape_of_style
    from teach.lessons.shapes.shape import shape_as_csv

    with open_services() as services:
        found = shape_of_style(services, OWNER, style)
    if output:
        write_atomically(output, shape_as_csv(found.parts).encode("utf-8-sig"))
    _show_shape(found, as_json)


@shape_app.command("set")
def set_shape(
    style: Style,
    file: Annotated[
        Path | None, typer.Argument(help="A CSV or xlsx file, as `shape show -o` writes it.")
    ] = None,
    usual: Annotated[bool, typer.Option("--usual", help="Go back to the usual shape.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Give a style's lessons a shape of your own."""
    from teach.lessons.shapes import own_shapes
    from teach.lessons.shapes.shape import read_shape

    if (file is None) != usual:
        raise BadInputError("A style has one shape.", "Give either a file or --usual.")
    parts = read_shape(file) if file else None
    with open_services() as services:
        _show_shape(own_shapes.set_shape(services, OWNER, style, parts), as_json)


@songs_app.command("add")
def add_songs(
    songs: Annotated[list[str], typer.Argument(help="Audio files, or with --bpm their titles.")],
    style: StyleOption = None,
    bpm: Annotated[float | None, typer.Option(help="Their beats a minute, if you know them.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Add songs. Only their titles and tempi are kept."""
    from runtime.progress import track
    from teach.lessons.music import add_song, add_song_file

    with open_services() as services:
        added = [
            add_song_file(services, OWNER, Path(song), style)
            if bpm is None
            else add_song(services, OWNER, song, bpm, style)
            for song in track(songs, "Adding songs")
        ]
    _show_songs(added, as_json)


@songs_app.command("list")
def list_songs(as_json: JsonFlag = False) -> None:
    """List your songs."""
    from teach.lessons import music

    with open_services() as services:
        _show_songs(music.list_songs(services, OWNER), as_json)


@songs_app.command("remove")
def remove_song(title: str, as_json: JsonFlag = False) -> None:
    """Remove a song from your list."""
    from teach.lessons import music

    with open_services() as services:
        music.remove_song(services, OWNER, title)
    emit({"title": title}, as_json, lambda: f"Removed {title}.")


def _show_shape(shape: "StyleShape", as_json: bool) -> None:
    rows = [(part.name, part.holds, part.share, part.only, "; ".join(part.figures)) for part in shape.parts]
    whose = f"{shape.style} has {'your own' if shape.is_own else 'the usual'} shape."
    emit(shape, as_json, lambda: f"{whose}\n{table(('Part', 'Holds', 'Share', 'Only', 'Figures'), rows)}")


def _show_songs(songs: list["OwnSong"], as_json: bool) -> None:
    rows = [(song.title, f"{song.bpm:.0f}", song.style) for song in songs]
    nothing = "You have no songs yet. Use `dancekg songs add`."
    emit(songs, as_json, lambda: table(("Title", "Beats a minute", "Style"), rows) if rows else nothing)
