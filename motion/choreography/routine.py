"""A finished routine, and its stored form."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic import TypeAdapter

from motion.clip import Motion


@dataclass(frozen=True)
class Step:
    """One figure, from `count` (1 is the phrase's first). `cue` is read from the finished motion.

    `move` is the number of the style's basic move that the footwork is from, or None for free dance.
    """

    count: int
    counts: int
    cue: str
    move: int | None = None


@dataclass(frozen=True)
class Phrase:
    """`number` starts at 1, `first_beat` is a position in the song's beats, and the times are seconds.

    `move` is set when the whole phrase is that basic move, and `repeats` when it is an earlier phrase again.
    `given` marks a phrase that holds counts of the request's opening. Those counts have no steps.
    """

    number: int
    first_beat: int
    counts: int
    start: float
    end: float
    section: str
    load: float
    steps: tuple[Step, ...]
    move: int | None = None
    repeats: int | None = None
    given: bool = False


_PHRASES = TypeAdapter(tuple[Phrase, ...])


@dataclass(frozen=True, eq=False)
class Routine:
    """`motion` runs from the song's first second to its last, and has its beats.

    In `half_time`, the dancer takes two beats for what was learned as one.
    """

    style: str
    motion: Motion
    phrases: tuple[Phrase, ...]
    half_time: bool = False

    @property
    def peak_load(self) -> float:
        return max(phrase.load for phrase in self.phrases)

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        """All of it, as `Workspace.put_arrays` takes it."""
        return {
            "joints": self.motion.joints,
            "fps": np.array([self.motion.fps]),
            "beats": np.asarray(self.motion.beats),
            "half_time": np.array([self.half_time]),
            "style": np.frombuffer(self.style.encode(), np.uint8),
            "phrases": np.frombuffer(_PHRASES.dump_json(self.phrases), np.uint8),
        }

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> "Routine":
        return cls(
            arrays["style"].tobytes().decode(),
            Motion(arrays["joints"], arrays["fps"][0], beats=arrays["beats"]),
            _PHRASES.validate_json(arrays["phrases"].tobytes()),
            bool(arrays["half_time"][0]),
        )
