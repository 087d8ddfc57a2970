"""The room that a routine is danced in."""

import re
from dataclasses import dataclass

import numpy as np

from motion.skeleton import Array
from runtime.errors import BadInputError

MIN_METRES, MAX_METRES = 3, 100
_NUMBER, _UNIT = r"(\d{1,4}(?:[.,]\d{1,3})?)", r"(m|met(?:re|er)s?|ft|feet|foot|')?"
_SIZE = re.compile(rf"\s*{_NUMBER}\s*{_UNIT}\s*(?:[x×*]|by)\s*{_NUMBER}\s*{_UNIT}\s*", re.IGNORECASE)
_FOOT = 0.3048


@dataclass(frozen=True)
class Room:
    """In metres. x runs from 0 along a long wall, down the line of dance, and y from that wall inward."""

    length: float = 15
    width: float = 10

    @classmethod
    def parse(cls, text: str | None) -> "Room":
        """From "12x8", "12 m by 8,5 m" or "40 x 25 ft". Nothing gives the usual room."""
        if not text or not text.strip():
            return cls()
        if not (size := _SIZE.fullmatch(text)):
            raise BadInputError(
                f"{text[:40]!r} is not a room's size.", "Give it as 12x8 in metres, or as 40x25 ft."
            )
        units = (size[2] or size[4] or "m", size[4] or size[2] or "m")
        width, length = sorted(
            round(float(number.replace(",", ".")) * (1 if unit[0] in "mM" else _FOOT), 2)
            for number, unit in zip((size[1], size[3]), units, strict=True)
        )
        if width < MIN_METRES or length > MAX_METRES:
            raise BadInputError(
                f"A routine cannot be planned for a room of {cls(length, width)}.",
                f"Give sides from {MIN_METRES} to {MAX_METRES} m.",
            )
        return cls(length, width)

    def __str__(self) -> str:
        return f"{self.length:g} × {self.width:g} m"

    @property
    def walls(self) -> Array:
        """Its lowest and highest corner (2, 3) in the axes of motion."""
        return np.array([(0, 0, -self.width), (self.length, 0, 0)], float)

    def holds(self, joints: Array) -> bool:
        low, high = self.walls[:, ::2]
        return bool(((joints[..., ::2] >= low) & (joints[..., ::2] <= high)).all())
