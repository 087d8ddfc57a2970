"""A lesson's shape: its parts in order, as a table that a teacher can change."""

import csv
import io
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cache, lru_cache
from pathlib import Path
from typing import TypeVar

from kg.names import fold
from runtime.errors import BadInputError, LimitError, NotFoundError
from runtime.sheets import Row, read_sheets
from teach.learners.fields import clean, clean_name
from teach.lessons.curriculum import Topic
from teach.lessons.plan import LONGEST_TEXT
from teach.safety.demands import Demand, demand_called

Choice = TypeVar("Choice", bound=StrEnum)

MOST_PARTS, MOST_ENTRIES = 20, 100
_SHIPPED = Path(__file__).parent
_COLUMNS = {
    "name": ("Part",),
    "holds": ("Holds",),
    "share": ("Share", "Minutes"),
    "only": ("Only",),
    "figures": ("Figures",),
    "how": ("How",),
    "ideas": ("Ideas",),
}


class Holds(StrEnum):
    WARM_UP = "warm-up"
    ACTIVITY = "activity"
    REVIEW = "review"
    NEW = "new figures"
    # New ones and, every lesson, those already learned: a barre.
    FIGURES = "figures"
    PARTNERING = "partnering"
    COMBINATION = "combination"
    GROWING = "growing combination"
    COOL_DOWN = "cool-down"


TEACHING, DANCING = (Holds.NEW, Holds.FIGURES), (Holds.COMBINATION, Holds.GROWING)


class Only(StrEnum):
    CHILDREN = "children"
    OLDER = "teens and adults"
    # Of those who know nothing of the style.
    FIRST_LESSON = "first lesson"
    # Of a course.
    LAST_LESSON = "last lesson"


@dataclass(frozen=True)
class Part:
    name: str
    holds: Holds
    # Its weight against the other parts of that lesson.
    share: int
    only: Only | None = None
    # The figures that belong here, in order: words of their names, or demands such as "jumps".
    figures: Sequence[str] = ()
    how: str = ""
    # "Name: what to do", taken in turn. A part that holds figures uses them until it has one.
    ideas: Sequence[str] = ()

    def place_of(self, topic: Topic) -> int | None:
        """Where among `figures` it comes, if at all."""
        return _place_among(tuple(self.figures), topic.name, topic.demands.known) if self.figures else None


@lru_cache(maxsize=10_000)
def _place_among(figures: tuple[str, ...], name: str, demands: frozenset[Demand]) -> int | None:
    for place, words in enumerate(figures):
        if f" {fold(words)} " in f" {fold(name)} " or demand_called(words) in demands:
            return place
    return None


Shape = Sequence[Part]


def home_of(parts: Shape, topic: Topic, holds: Holds) -> int:
    """For a new figure or a review: the place of the part that names it, or of the first that takes any."""
    taking = [(at, p) for at, p in enumerate(parts) if p.holds in (holds, Holds.FIGURES, Holds.COOL_DOWN)]
    named = (at for at, part in taking if part.place_of(topic) is not None)
    unnamed = (at for at, part in taking if not part.figures and part.holds is not Holds.COOL_DOWN)
    found = next(named, next(unnamed, None))
    return home_of(parts, topic, Holds.NEW) if found is None else found


def shipped_names() -> list[str]:
    return sorted(path.stem for path in _SHIPPED.glob("*.csv"))


@cache
def shipped_shape(name: str) -> Shape:
    if fold(name) not in shipped_names():
        raise NotFoundError(f"No lesson shape is called {name[:60]!r}.", f"Use {', '.join(shipped_names())}.")
    return read_shape(_SHIPPED / f"{fold(name)}.csv")


def read_shape(path: Path) -> Shape:
    sheet = next(sheet for sheet in read_sheets(path, _COLUMNS, "name") if sheet.headings)
    return checked_shape([_part(row) for row in sheet.rows])


def shape_as_csv(shape: Shape) -> str:
    text = io.StringIO()
    rows = [
        (p.name, p.holds, str(p.share), p.only or "", "; ".join(p.figures), p.how, "\n".join(p.ideas))
        for p in shape
    ]
    # A spreadsheet would run a cell that begins like a formula.
    safe = ([re.sub(r"^(?=[-=+@])", " ", cell) for cell in row] for row in rows)
    csv.writer(text, lineterminator="\n").writerows([[names[0] for names in _COLUMNS.values()], *safe])
    return text.getvalue()


def checked_shape(parts: Shape) -> Shape:
    if len(parts) > MOST_PARTS or any(len(p.figures) + len(p.ideas) > MOST_ENTRIES for p in parts):
        raise LimitError(
            f"A shape has at most {MOST_PARTS} parts, each with {MOST_ENTRIES} figures and ideas.",
            "Shorten it.",
        )
    parts = [*map(_checked_part, parts)]
    always = [part for part in parts if part.only is None]
    teaching = [at for at, part in enumerate(always) if part.holds in TEACHING and not part.figures]
    if not teaching:
        raise BadInputError(
            "No part of this shape takes any new figure.",
            f"Add one that holds “{Holds.NEW}” or “{Holds.FIGURES}”, with Only and Figures empty.",
        )
    if not any(part.holds in DANCING for part in always[teaching[0] :]):
        raise BadInputError(
            "This shape has no combination after its figures.",
            f"Add a part that holds “{Holds.COMBINATION}” or “{Holds.GROWING}”, with Only empty.",
        )
    return parts


def _checked_part(part: Part) -> Part:
    name = clean_name(part.name, "part's name")
    figures, ideas = (
        tuple(filter(None, (clean(text, "idea or figure", LONGEST_TEXT) for text in texts)))
        for texts in (part.figures, part.ideas)
    )
    if not 1 <= part.share <= 100:
        raise BadInputError(f"{name} has a share of {part.share}.", "Give 1 to 100.")
    if part.holds in (Holds.WARM_UP, Holds.ACTIVITY, Holds.COOL_DOWN) and not ideas:
        raise BadInputError(f"{name} has nothing to do.", "Under Ideas, write “Name: what to do”.")
    return replace(part, name=name, figures=figures, how=clean(part.how, "text", LONGEST_TEXT), ideas=ideas)


def _part(row: Row) -> Part:
    def choice(kind: type[Choice], column: str) -> Choice:
        text = row.cells.get(column, "")
        for each in kind:
            if fold(each) == fold(text):
                return each
        raise BadInputError(
            f"Line {row.line} has {text[:60]!r} under {_COLUMNS[column][0]}.",
            f"Write one of: {', '.join(kind)}.",
        )

    share = re.fullmatch(r"(\d{1,4})(?:[.,]0*)? ?(?:%|min\w*)?", row.cells.get("share", ""))
    if share is None:
        raise BadInputError(f"Line {row.line} has no whole number under Share.", "Give 1 to 100.")
    return Part(
        row.cells.get("name", ""),
        choice(Holds, "holds"),
        int(share[1]),
        choice(Only, "only") if "only" in row.cells else None,
        re.split(r"[;\n]", row.cells.get("figures", "")),
        row.cells.get("how", ""),
        row.cells.get("ideas", "").splitlines(),
    )
