"""A routine's form before any figure is chosen: its themes, its repeats and the moves that it must hold."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from math import isclose

import numpy as np

from motion.choreography.arranging import Arranger, Part
from motion.choreography.figures import TEST_MOVE
from motion.choreography.model import NONE
from motion.choreography.request import Request, UnmetRequestError, move_name
from motion.choreography.timing import Span, slots_between, slots_of
from motion.music.song import Song
from motion.skeleton import Array

# A theme lasts for a section, or for this many phrases of a long one.
PHRASES_A_THEME = 4
# The dancer marks time before count 1 and after the last count.
_MARKING_EASE = 1.5
# Where a load curve asks for more change than this, a section that returns is danced anew.
_SAME_LOAD = 6


def part_of(song: Song, edges: Array, span: Span, half_time: bool, aim: float, start: int = 0) -> Part:
    slots = slots_of(song, edges, span, half_time, start)
    return Part(slots, np.array([song.energy[s.beats[0] : s.beats[-1]].mean() for s in slots]), 0, aim)


def outline(
    song: Song, spans: Sequence[Span], aims: Array, half_time: bool, given: int, repeat: bool
) -> dict[int, Part]:
    """A part for each phrase, by its place in `spans`, except those that the `given` counts fill."""
    parts: dict[int, Part] = {}
    heard: dict[tuple[str, int, int], list[Part]] = {}
    edges, theme, starts = song.edges, 0, {section.start for section in song.sections}
    for index, span in enumerate(spans):
        if span.first in starts:
            opened, length = index, song.section_at(span.first).end - span.first
        phrase = index - opened
        # A theme does not change for the sake of a section's last few counts.
        theme += phrase == 0 or (
            phrase % PHRASES_A_THEME == 0 and (phrase + 2) * song.phrase_counts <= length
        )
        if span.end <= given:
            continue
        part = parts[index] = part_of(song, edges, span, half_time, aims[index], given)
        part.theme = theme
        if repeat and span.first >= given:
            versions = heard.setdefault((span.section, phrase, span.end - span.first), [])
            part.origin = next((v for v in versions if isclose(v.aim, part.aim, abs_tol=_SAME_LOAD)), None)
            if part.origin:
                part.origin.aim = min(part.origin.aim, part.aim)
            else:
                versions.append(part)
    _meet_upright(list(parts.values()))
    if not given:
        parts[0].upright = (True, parts[0].upright[1])
    return parts


def _meet_upright(parts: Sequence[Part]) -> None:
    """Two repeats that did not first follow each other must still join."""
    follows = dict(pairwise(parts))
    for one, other in follows.items():
        if one.origin and other.origin and follows[one.origin] is not other.origin:
            one.origin.upright = (one.origin.upright[0], True)
            other.origin.upright = (True, other.origin.upright[1])


def set_moves(
    parts: Mapping[int, Part], spans: Sequence[Span], song: Song, request: Request, arranger: Arranger
) -> None:
    """Gives each move to be included a whole phrase: spread out, and where the most load is allowed."""
    moves = list(dict.fromkeys(request.include))
    whole = [
        part
        for index, part in parts.items()
        if not part.origin and spans[index].end - part.slots[0].beats[0] == song.phrase_counts
    ]
    if len(moves) > len(whole):
        raise UnmetRequestError(
            f"The moves to be included need {len(moves)} whole phrases, and the song has {len(whole)} free.",
            "Include fewer moves, or choose a longer song.",
        )
    places = np.linspace(0, len(whole) - 1, 2 * len(moves) + 1)[1::2]
    for move, place in zip(moves, places, strict=True):
        recipe, name = arranger.vocabulary.recipes[move - 1], move_name(request.style, move)
        if NONE in recipe:
            why = ": it is kept for testing the generator" if move == TEST_MOVE else ""
            raise UnmetRequestError(f"{name} was not learned{why}.", "Include another move.")
        if not arranger.allowed[recipe].all():
            raise UnmetRequestError(
                f"{name} shares a figure with a move that is to be avoided.", "Give up one of the two."
            )
        free = [(-part.aim, abs(at - place), at) for at, part in enumerate(whole) if not part.move]
        part = whole[min(free)[-1]]
        part.move, part.tokens = move, np.resize(recipe, len(part.slots)).repeat(2).reshape(-1, 2)


def around_the_counts(song: Song, parts: Sequence[Part]) -> tuple[list[Part], list[Part]]:
    """What is danced before count 1, and what after the last count. Either may be nothing."""
    lead_in = slots_between(0, song.first_count, 60 / parts[0].slots[0].bpm, leading=True)
    tail = slots_between(song.edges[-1], song.seconds, 60 / parts[-1].slots[0].bpm, leading=False)
    before, after = (
        [Part(slots, np.full(len(slots), 0.5), part.theme, part.aim, least_ease=_MARKING_EASE)]
        if slots
        else []
        for slots, part in ((lead_in, parts[0]), (tail, parts[-1]))
    )
    return before, after
