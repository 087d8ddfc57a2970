"""Age bands, and what each can take in a lesson. The figures are rules of thumb."""

import re
from dataclasses import dataclass
from enum import StrEnum

from kg.names import fold
from runtime.errors import BadInputError


class AgeBand(StrEnum):
    UNDER_7 = "under_7"
    CHILD = "child"
    TEEN = "teen"
    ADULT = "adult"
    SENIOR = "senior"

    @classmethod
    def of(cls, years: float) -> "AgeBand":
        return next(band for band in reversed(cls) if years >= LIMITS[band].from_age)

    @classmethod
    def read(cls, text: str) -> "AgeBand":
        """From years, a range such as "8-10" or "under 12", or a word."""
        words = fold(text)
        if years := re.match(r"[^\d-]*(\d{1,2})(?!\d)", text):
            return cls.of(max(int(years[1]) - words.startswith("u"), 0))
        if band := _WORDS.get(words.removesuffix("s")):
            return band
        raise BadInputError(f"{text!r} is no age.", "Give years, or child, teen, adult or senior.")


_WORDS = {
    **dict.fromkeys(("child", "children", "kid", "junior", "juvenile"), AgeBand.CHILD),
    **dict.fromkeys(("teen", "teenager", "youth"), AgeBand.TEEN),
    "adult": AgeBand.ADULT,
    "senior": AgeBand.SENIOR,
}


@dataclass(frozen=True)
class Limits:
    from_age: int
    ceiling: int
    # Minutes on one thing, and moves in one combination.
    attention: int
    combination: int
    minutes_for_each_new_move: int


LIMITS = {
    AgeBand.UNDER_7: Limits(0, 40, 6, 3, 30),
    AgeBand.CHILD: Limits(7, 55, 10, 4, 20),
    AgeBand.TEEN: Limits(13, 70, 15, 5, 15),
    AgeBand.ADULT: Limits(18, 75, 15, 5, 15),
    AgeBand.SENIOR: Limits(65, 60, 12, 4, 20),
}
LOWEST_CEILING = 20
