"""Routines in the styles that have recordings, where the result is motion."""

import re
from dataclasses import replace
from itertools import groupby

from kg.levels import level_height
from kg.names import fold
from kg.ontology import MOVE
from motion.choreography.composer import compose, redo
from motion.choreography.request import MAX_LOAD, CeilingError, Request, UnmetRequestError, move_name
from motion.choreography.routine import Routine
from motion.clip import Motion
from motion.learning.labels import MOVES_A_STYLE
from motion.load.scale import usual_load
from motion.music.song import Song
from runtime.errors import NotFoundError
from teach.load.serving import served_model
from teach.routines.drafts import Draft, phrase_at, times_of
from teach.routines.options import RoutineOptions
from teach.routines.store import SavedRoutine
from teach.routines.summary import Step
from teach.services import Services

# A level stands for the load halfway to the next one. From Advanced up there is no ceiling.
LEVEL_CEILINGS = {rank: round(usual_load(rank + 0.5)) for rank in (1, 2, 3)}
_CALM_LOAD = 45
# Its easiest loops are about the lightest of any style's.
_CALMEST = "Street Jazz"


def dance(
    services: Services, song: Song, style: str | None, options: RoutineOptions, opening: Motion | None
) -> Draft:
    request = _request(services, style or _suited_to(song, options), options, opening)
    try:
        routine = compose(song, request) if style else _in_any_style(song, request)
    except CeilingError as error:
        if request.max_load != options.max_load:
            error.cause += f" The level {options.level} stands for a ceiling of {request.max_load:g}."
        raise
    notes = [] if style else [f"No style was given, so {routine.style} was chosen."]
    notes += ["It is danced in half time, to suit the tempo or the load ceiling."] * routine.half_time
    return _draft(song, routine, request.max_load, tuple(notes))


def dance_again(services: Services, saved: SavedRoutine, phrases: range, seed: int) -> Draft:
    assert saved.routine
    request = _request(services, saved.routine.style, replace(saved.summary.wishes, seed=seed), saved.opening)
    routine = saved.routine
    for number in phrases:
        routine = redo(routine, saved.song, request, number)
    return _draft(saved.song, routine, request.max_load, saved.summary.notes)


def _in_any_style(song: Song, request: Request) -> Routine:
    try:
        return compose(song, request)
    except CeilingError:
        return compose(song, replace(request, style=_CALMEST))


def _suited_to(song: Song, options: RoutineOptions) -> str:
    lowest = min((*options.load_curve, MAX_LOAD if (ceiling := _ceiling(options)) is None else ceiling))
    if lowest < _CALM_LOAD or 100 <= song.bpm < 120:
        return "LA-style Hip-hop"
    return "Middle Hip-hop" if song.bpm < 100 else "House"


def _ceiling(options: RoutineOptions) -> float | None:
    limits = (options.max_load, LEVEL_CEILINGS.get(int(level_height(options.level) or 0)))
    return min((limit for limit in limits if limit is not None), default=None)


def _request(services: Services, style: str, options: RoutineOptions, opening: Motion | None) -> Request:
    ceiling = _ceiling(options)
    include, avoid = (
        tuple(_move_number(services, style, text) for text in texts)
        for texts in (options.include, options.avoid)
    )
    return Request(
        style,
        options.seed,
        ceiling,
        options.load_curve,
        include,
        avoid,
        options.repeat,
        opening,
        served_model(services),
    )


def _move_number(services: Services, style: str, text: str) -> int:
    """From "3", "basic 3" or "Break basic 3", or from a name that a curator gave that move."""
    if plain := re.fullmatch(rf"(?:{fold(style)} )?(?:basic )?(\d{{1,4}})", fold(text)):
        return int(plain[1])
    try:
        if recorded := re.search(r"aistpp-basic-(\d+)$", services.catalogue().find(text, MOVE, style).id):
            return int(recorded[1])
    except NotFoundError:
        pass
    raise UnmetRequestError(
        f"No recording of {text!r} in {style} was learned.",
        f"Name its basic moves by number, from 1 to {MOVES_A_STYLE}, or ask for a routine of figures.",
    )


def _draft(song: Song, routine: Routine, ceiling: float | None, notes: tuple[str, ...]) -> Draft:
    phrases = []
    for phrase in routine.phrases:
        steps = []
        # What goes on unchanged is one line of the count sheet.
        for (cue, move), alike in groupby(phrase.steps, key=lambda step: (step.cue, step.move)):
            run = list(alike)
            count, counts = run[0].count, sum(step.counts for step in run)
            start, end = times_of(song, phrase.first_beat + count - 1, counts)
            named = move_name(routine.style, move) if move else ""
            steps.append(Step(count, counts, start, end, cue[:1].upper() + cue[1:], named))
        phrases.append(
            phrase_at(
                song, phrase.number, phrase.first_beat, phrase.counts, phrase.load, steps, phrase.repeats
            )
        )
    return Draft(routine.style, tuple(phrases), ceiling, notes, routine)
