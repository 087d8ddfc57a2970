"""A style's tempo, and those of a teacher's own songs that fit it."""

from pathlib import Path

import sqlalchemy as sa

from runtime.errors import BadInputError, LimitError, NotFoundError
from runtime.state.database import exclusive
from teach.learners.fields import clean_name, require_teacher
from teach.lessons.curriculum_cache import style_id
from teach.lessons.plan import Music, OwnSong
from teach.library.rhythms import Rhythm, style_rhythm
from teach.services import Services
from teach.state.tables import songs
from teach.viewer import Viewer

MOST_SONGS = 5000
SLOWEST, FASTEST = 30, 400
_NAMED_IN_A_PLAN = 6
# A lesson can use a song well under the style's tempo, but hardly one over it.
_FOR_PRACTICE, _TOLERANCE = 0.8, 1.04


def music_for(services: Services, viewer: Viewer | None, style: str | None) -> Music | None:
    rhythm = _rhythm(services, style)
    own = list_songs(services, viewer) if viewer and not viewer.learner else []
    fitting = [song for song in own if _fits(song, style, rhythm)]
    if rhythm.tempi is None:
        return Music(None, None, None, fitting[:_NAMED_IN_A_PLAN]) if fitting else None
    slowest, fastest = rhythm.tempi
    nearest = sorted(fitting, key=lambda song: (song.style is None, abs(song.bpm - slowest)))
    return Music(
        rhythm.metre, slowest, fastest, sorted(nearest[:_NAMED_IN_A_PLAN], key=lambda song: song.bpm)
    )


def list_songs(services: Services, viewer: Viewer) -> list[OwnSong]:
    # A title can name another student.
    require_teacher(viewer, "list the teacher's songs")
    wanted = sa.select(*songs.c["title", "bpm", "metre", "style_id"]).filter_by(account=viewer.account)
    with services.state.connect() as connection:
        return [OwnSong(*row) for row in connection.execute(wanted.order_by(songs.c.title))]


def add_song(
    services: Services,
    viewer: Viewer,
    title: str,
    bpm: float,
    style: str | None = None,
    metre: int | None = None,
) -> OwnSong:
    """It replaces one of the same title."""
    require_teacher(viewer, "add a song")
    if not SLOWEST <= bpm <= FASTEST:
        raise BadInputError(f"{bpm:g} is no tempo.", f"Give {SLOWEST} to {FASTEST} beats a minute.")
    key = style_id(services.catalogue(), style) if style else None
    song = OwnSong(clean_name(title, "song's title"), round(bpm, 1), metre, key)
    own = {"account": viewer.account, "title": song.title}
    with exclusive(services.state, viewer.account) as connection:
        connection.execute(songs.delete().filter_by(**own))
        count = sa.select(sa.func.count()).select_from(songs).filter_by(account=viewer.account)
        if (connection.scalar(count) or 0) >= MOST_SONGS:
            raise LimitError(f"An account has at most {MOST_SONGS:,} songs.", "Remove some.")
        connection.execute(songs.insert().values(**own, bpm=song.bpm, metre=metre, style_id=key))
    return song


def add_song_file(services: Services, viewer: Viewer, path: Path, style: str | None = None) -> OwnSong:
    """Only its title and tempo are kept."""
    from motion.music.analysis import Corrections, Expectation, analyse_song

    rhythm = _rhythm(services, style_id(services.catalogue(), style)) if style else Rhythm()
    song = analyse_song(path, Corrections(), Expectation(rhythm.bpm, rhythm.metre))
    return add_song(services, viewer, path.stem, song.bpm, style, song.metre)


def remove_song(services: Services, viewer: Viewer, title: str) -> None:
    require_teacher(viewer, "remove a song")
    title = clean_name(title, "song's title")
    with services.state.begin() as connection:
        if not connection.execute(songs.delete().filter_by(account=viewer.account, title=title)).rowcount:
            raise NotFoundError(f"You have no song {title!r}.", "Check it against your list.")


def _rhythm(services: Services, style: str | None) -> Rhythm:
    graph = services.graph()
    return style_rhythm(graph, entry) if (entry := graph.catalogue.get(style or "")) else Rhythm()


def _fits(song: OwnSong, style: str | None, rhythm: Rhythm) -> bool:
    if song.style not in (None, style):
        return False
    if rhythm.tempi is None:
        return song.style is not None
    slowest, fastest = rhythm.tempi
    if song.style is None:
        # With no word of its style, only the very tempo and metre speak for it.
        return (song.metre == 3) == (rhythm.metre == 3) and slowest / _TOLERANCE <= song.bpm <= fastest
    return slowest * _FOR_PRACTICE <= song.bpm <= fastest * _TOLERANCE
