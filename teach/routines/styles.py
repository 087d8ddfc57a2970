"""Which style is meant, and whether it is danced from recordings or arranged from a syllabus."""

from dataclasses import dataclass

from kg.levels import level_height
from kg.names import match_key
from kg.ontology import MOVE, STYLE
from kg.read.catalogue import Entry
from kg.styles import members_of, usual_name
from motion.choreography.request import UnmetRequestError
from motion.formats.aistpp import GENRES
from motion.learning.labels import STYLES
from runtime.errors import NotFoundError
from teach.routines.figures.repertoire import figure_styles
from teach.routines.summary import Kind
from teach.services import Services

_RECORDED = {match_key(name): style for code, style in GENRES.items() for name in (style, code)}
_GENERAL_LEVELS = ("Beginner", "Intermediate", "Advanced")


@dataclass(frozen=True)
class StyleChoice:
    """A style that a routine can be made in, with its levels from the lowest."""

    name: str
    kind: Kind
    levels: tuple[str, ...]
    id: str | None


def find_style(services: Services, text: str, *, figures: bool) -> str | Entry:
    """The name of a recorded style, for which no database is opened, or a style of the graph."""
    names = (text, usual_name(text) or "", *members_of(text))
    called = next((_RECORDED[key] for key in map(match_key, names) if key in _RECORDED), None)
    if called and not figures:
        return called
    try:
        style = services.catalogue().find(called or text, STYLE)
    except NotFoundError as error:
        error.fix += f" These need no syllabus: {', '.join(STYLES)}."
        raise
    if not figures and (recorded := _recorded(style)):
        return recorded
    if style not in (possible := figure_styles(services)):
        within = [each.name for each in possible if style.id in each.style_ids]
        if within:
            raise UnmetRequestError(
                f"{style.name} is a family of dances.", f"Choose one: {', '.join(within)}."
            )
        raise UnmetRequestError(
            f"No syllabus says which figures of {style.name} may follow one another.",
            "Import one with a Followed by column, or choose another style.",
        )
    return style


def offers(services: Services) -> list[StyleChoice]:
    known = {_recorded(style): style.id for style in services.catalogue().of_class(STYLE)}
    found = [StyleChoice(style, Kind.MOTION, _GENERAL_LEVELS, known.get(style)) for style in sorted(STYLES)]
    for style in figure_styles(services):
        if not _recorded(style):
            members = services.catalogue().of_style(style.id)
            levels = sorted(
                each.level or "" for each in members if each.entity_class is MOVE and not each.kind
            )
            by_rank = {level_height(level) or 0: level for level in sorted(levels, key=levels.count)}
            ranked = tuple(by_rank[rank] for rank in sorted(by_rank) if rank)
            found.append(StyleChoice(style.name, Kind.FIGURES, ranked, style.id))
    return found


def _recorded(style: Entry) -> str | None:
    """By its id too, which stays when a curator renames it."""
    keys = (match_key(style.name), match_key(style.id.partition(":")[2]))
    return next((name for name in STYLES if match_key(name) in keys), None)
