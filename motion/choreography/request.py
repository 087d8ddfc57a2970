"""What a teacher asks of a routine."""

import math
from dataclasses import dataclass

import numpy as np

from motion.clip import Motion
from motion.learning.labels import MOVES_A_STYLE, STYLES
from motion.load.model import LoadModel
from motion.skeleton import Array
from runtime.errors import BadInputError

MAX_LOAD = 100


class UnmetRequestError(BadInputError):
    """No routine keeps every constraint. The cause names the one that failed."""


class CeilingError(UnmetRequestError):
    """What failed is a load ceiling."""


@dataclass(frozen=True, eq=False)
class Request:
    """`style` is one of STYLES. `include` and `avoid` hold numbers of its basic moves.

    No phrase's load is above `max_load`, or above `load_curve`: ceilings spread evenly from the first
    phrase to the last, which the routine also stays near. With `repeat`, a section that returns is danced
    as it was, unless the curve has moved. `opening` is danced from count 1, and the routine continues it.
    """

    style: str
    seed: int = 0
    max_load: float | None = None
    load_curve: tuple[float, ...] = ()
    include: tuple[int, ...] = ()
    avoid: tuple[int, ...] = ()
    repeat: bool = True
    opening: Motion | None = None
    # What scores the load, if not the shipped model.
    scorer: LoadModel | None = None

    def __post_init__(self) -> None:
        if self.style not in STYLES:
            raise BadInputError(
                f"No recordings of {self.style} were learned.", f"Choose one of: {', '.join(STYLES)}."
            )
        if self.seed < 0:
            raise BadInputError(f"The seed {self.seed} is negative.", "Give 0 or more.")
        for load in (*self.load_curve, *(() if self.max_load is None else (self.max_load,))):
            if not 0 <= load <= MAX_LOAD:
                raise BadInputError(f"{load:g} is not a load.", f"Give one from 0 to {MAX_LOAD}.")
        for number in (*self.include, *self.avoid):
            if not 1 <= number <= MOVES_A_STYLE:
                raise BadInputError(
                    f"There is no {move_name(self.style, number)}.",
                    f"Give a number from 1 to {MOVES_A_STYLE}.",
                )
        for number in set(self.include) & set(self.avoid):
            raise UnmetRequestError(
                f"{move_name(self.style, number)} is both to be included and avoided.", "Choose one."
            )

    def ceilings(self, phrases: int) -> Array:
        """The highest load allowed in each phrase."""
        curve = self.load_curve or (math.inf,)
        along = np.interp(np.linspace(0, len(curve) - 1, phrases), np.arange(len(curve)), curve)
        return np.minimum(along, math.inf if self.max_load is None else self.max_load)


def move_name(style: str, number: int) -> str:
    return f"{style} basic {number}"
