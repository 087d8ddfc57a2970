"""`dancekg ingest`: a command for each source."""

import gc
from collections.abc import Iterator
from enum import StrEnum
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import typer

from dancekg.commands.ingesting import Reader, ingests
from dancekg.commands.options import DancerOption, FpsOption, Recordings
from runtime.errors import BadInputError

if TYPE_CHECKING:
    from kg.records import Feed
    from teach.services import Services

app = typer.Typer(help="Bring a source into the graph. A curator's edits always stay.", no_args_is_help=True)
CreditOption = Annotated[str, typer.Option(help="Who made the data, and its terms. Exports repeat it.")]
Choice = TypeVar("Choice", bound=StrEnum)


@app.command()
@ingests
def syllabus(
    sources: Annotated[
        list[Path], typer.Argument(help="CSV or xlsx files. A folder is read as one syllabus.")
    ],
    style: Annotated[str | None, typer.Option(help="The style of rows that name none.")] = None,
    credit: CreditOption = "",
) -> Reader:
    """Figures, levels, prerequisites, skills, faults and what follows what."""
    return _files("syllabus", sources, style=style, credit=credit)


@app.command()
@ingests
def starter() -> Reader:
    """The model-written curriculum that ships with DanceKG."""
    from ingest.syllabus.feed import starter_feed

    return lambda services: [starter_feed()]


@app.command()
@ingests
def notes(
    sources: Annotated[
        list[Path], typer.Argument(help="Folders, zips or files of Markdown, HTML, Word, wiki or PDF pages.")
    ],
    style: Annotated[
        str | None, typer.Option(help="The style of figures whose page, headings and folders name none.")
    ] = None,
    field: Annotated[
        list[str] | None,
        typer.Option(
            metavar="LABEL=MEANING", help="Correct what a field means, such as 'Combos=followed_by'."
        ),
    ] = None,
    folder: Annotated[
        list[str] | None,
        typer.Option(
            metavar="FOLDER=KIND", help="Correct what a folder holds: figure, drill, technique or left_out."
        ),
    ] = None,
    dance: Annotated[
        list[str] | None,
        typer.Option(metavar="READ=MEANT", help="Correct a dance, such as 'Tango=Argentine Tango'."),
    ] = None,
    layout: Annotated[
        str | None, typer.Option(metavar="pages|sections", help="Correct what each figure has of its own.")
    ] = None,
    credit: CreditOption = "",
) -> Reader:
    """Your own notes, with a page or a section for each figure. Corrections are kept for the next import."""
    from ingest.documents.labels import Meaning
    from ingest.notes.corrections import Corrections, Layout, PageKind

    corrections = Corrections(
        _chosen(Layout, layout) if layout else None,
        {label: _chosen(Meaning, meaning) for label, meaning in _pairs(field).items()},
        {name: _chosen(PageKind, kind) for name, kind in _pairs(folder).items()},
        _pairs(dance),
    )

    return _files("notes", sources, style=style, credit=credit, corrections=corrections)


@app.command()
@ingests
def textbook(
    sources: Annotated[
        list[Path], typer.Argument(help="PDF, EPUB, DOCX, HTML, Markdown or text files, or folders of them.")
    ],
    style: Annotated[str | None, typer.Option(help="The style of chapters that name none.")] = None,
    credit: CreditOption = "",
) -> Reader:
    """Passages, the moves that they teach, and how those relate. Unsure facts wait for review."""
    return _files("book", sources, style=style, credit=credit)


@app.command()
@ingests
def youtube(
    sources: Annotated[
        list[str] | None,
        typer.Argument(
            help="Addresses of videos, playlists and channels, @handles and 'search:WORDS', which need "
            "YOUTUBE_API_KEY; or files and folders of JSON, CSV, xlsx, WebVTT and SRT. "
            "With none, older videos are refreshed or dropped."
        ),
    ] = None,
    style: Annotated[str | None, typer.Option(help="The style of videos that name none.")] = None,
    limit: Annotated[
        int | None,
        typer.Option(min=1, help="The most videos of each search (default 50), playlist or channel."),
    ] = None,
) -> Reader:
    """Videos, linked to the moves that they teach. No video is downloaded."""
    from dancekg.upkeep import open_youtube
    from teach.library.importing.previews import DryRun

    def feeds(services: "Services") -> "Iterator[Feed]":
        with open_youtube(services) as ingest, TemporaryDirectory() as scratch:
            # A dry run must not mark pages as fetched, or the real one would skip them.
            ingest.folder = Path(scratch) if isinstance(services, DryRun) else ingest.folder
            yield from ingest.feeds(sources or [], style, limit)

    return feeds


@app.command()
@ingests
def dbpedia(
    sources: Annotated[
        list[str] | None,
        typer.Argument(
            help="Wikipedia categories to start from, or an endpoint's address. Default: all dance."
        ),
    ] = None,
    endpoint: Annotated[
        str | None,
        typer.Option(envvar="DANCEKG_DBPEDIA_ENDPOINT", help="A SPARQL endpoint. Default: the public one."),
    ] = None,
    depth: Annotated[
        int | None, typer.Option(min=0, max=10, help="Levels of subcategories. Default: 4.")
    ] = None,
) -> Reader:
    """Styles, moves, people, works and origins from DBpedia. Run it again to go on after a stop."""
    from ingest.dbpedia.feed import dbpedia_feeds

    return lambda services: dbpedia_feeds(
        sources or [], endpoint, depth, services.workspace, services.catalogue
    )


@app.command()
@ingests
def rdf(
    sources: Annotated[
        list[Path],
        typer.Argument(help="RDF files, also as .gz, .bz2 or .xz, or folders. They are read as one."),
    ],
    credit: CreditOption = "",
) -> Reader:
    """A DBpedia dump, a dance ontology, or a Turtle or JSON-LD export of another DanceKG."""
    # It makes millions of containers and no cycles, so collecting is time lost.
    gc.set_threshold(20_000_000)
    return _files("rdf", sources, credit=credit)


@app.command()
@ingests
def aistpp(
    sources: Annotated[list[Path], typer.Argument(help="The publisher's folder, or its motions.zip.")],
) -> Reader:
    """Ten street styles, their hundred basic moves and the recordings of AIST++."""
    return _files("aistpp", sources)


@app.command()
@ingests
def motion(
    sources: Recordings,
    move: Annotated[
        str | None, typer.Option(help="The move that they show. They become its references.")
    ] = None,
    style: Annotated[str | None, typer.Option(help="Their style, or that of the move.")] = None,
    new: Annotated[bool, typer.Option("--new", help="Add the move or style if the graph lacks it.")] = False,
    bpm: Annotated[
        float | None, typer.Option(help="The tempo. Otherwise the music or the motion gives it.")
    ] = None,
    dancer: DancerOption = None,
    fps: FpsOption = None,
) -> Reader:
    """Your own videos and recordings, and the phrases that recur in them."""
    from motion.formats.reading import recordings_in

    files = recordings_in(sources)
    return _files("recording", files, move=move, style=style, new=new, bpm=bpm, dancer=dancer, fps=fps)


def _files(kind: str, paths: list[Path], **reading: Any) -> Reader:
    """`kind` is a `FileKind`, and `reading` the fields of `ReadOptions`."""
    from teach.library.importing.file_kinds import FileKind
    from teach.library.importing.readers import ReadOptions, feeds_of

    return lambda services: feeds_of(services, FileKind(kind), paths, ReadOptions(**reading))


def _pairs(options: list[str] | None) -> dict[str, str]:
    if lacking := [it for it in options or () if "=" not in it]:
        raise BadInputError(f"The correction {lacking[0]!r} has no '='.", "Write it as NAME=VALUE.")
    return {name.strip(): value.strip() for name, _, value in (it.rpartition("=") for it in options or ())}


def _chosen(choices: type[Choice], text: str) -> Choice:
    try:
        return choices("_".join(text.lower().replace("-", " ").split()))
    except ValueError as error:
        raise BadInputError(f"{text!r} is no choice here.", f"Give one of: {', '.join(choices)}.") from error
