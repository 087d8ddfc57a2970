"""Pictures for the link model, and search between words, recordings and moves."""

from pathlib import Path
from typing import Annotated

import typer

from dancekg.commands.options import DancerOption, FpsOption, LimitOption, StyleOption
from dancekg.output import JsonFlag, emit, remark, table
from dancekg.wiring import open_services
from runtime.errors import BadInputError

app = typer.Typer()


@app.command()
def pictures(
    files: Annotated[
        list[Path] | None, typer.Argument(help="Pictures or videos, or folders of them.")
    ] = None,
    of: Annotated[str | None, typer.Option(help="What they show. Otherwise each file's name tells.")] = None,
    style: StyleOption = None,
    clear: Annotated[bool, typer.Option("--clear", help="First forget the pictures of --of.")] = False,
    thumbnails: Annotated[
        bool, typer.Option("--thumbnails", help="Fetch the thumbnails of the graph's YouTube videos.")
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Give the link model photos, keyframes or thumbnails. The first use fetches a model of 90 MB."""
    from dancekg.settings import read_settings
    from teach.library.pictures import add_pictures, fetch_thumbnails

    if thumbnails == bool(files or clear):
        raise BadInputError("Give either files or --thumbnails.", "See `dancekg pictures --help`.")
    with open_services() as services:
        if thumbnails:
            report = fetch_thumbnails(services, read_settings().youtube_thumbnail_url)
        else:
            report = add_pictures(services, files or [], of, style, clear=clear)
    for rejection in report.rejections:
        remark(rejection)
    emit(report, as_json, report.describe)
    if report.rejections and not report.added + report.unchanged:
        raise typer.Exit(1)


@app.command()
def find_recordings(
    text: Annotated[str, typer.Argument(help="A style, a move or a description.")],
    limit: LimitOption = 10,
    as_json: JsonFlag = False,
) -> None:
    """Find the recordings that best fit some words, those that nobody labelled included."""
    from teach.answers.retrieval import find_recordings

    with open_services() as services:
        found = find_recordings(services, text, limit)
    rows = [(each.name, ", ".join(each.styles), f"{each.score:.2f}") for each in found]
    emit(
        found, as_json, lambda: table(("Recording", "Style", "Score"), rows) if rows else "No recording fits."
    )


@app.command()
def find_moves(
    recording: Annotated[str, typer.Argument(help="A video or motion file, or a recording's name or id.")],
    limit: LimitOption = 10,
    dancer: DancerOption = None,
    fps: FpsOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Find the moves that a recording looks most like."""
    from motion.formats.reading import MOTION_SUFFIXES
    from teach.answers.retrieval import find_moves, find_moves_in_file

    file = Path(recording)
    with open_services() as services:
        if file.suffix.lower() in MOTION_SUFFIXES or file.is_dir():
            found = find_moves_in_file(services, file, limit, dancer, fps)
        else:
            found = find_moves(services, recording, limit)
    rows = [
        (
            each.name,
            ", ".join(each.styles),
            f"{each.score:.2f}",
            "its recordings" if each.recorded else "its description",
        )
        for each in found
    ]
    nothing = "No move is like it. The model learns what moves look like from recordings in the graph."
    emit(found, as_json, lambda: table(("Move", "Style", "Score", "By"), rows) if rows else nothing)
