"""The way that a dancer faces on each step, from the chart's turns and alignments together."""

import math
from dataclasses import dataclass, replace

from motion.steps.notation.alignments import Alignment, alignment_name, wrapped
from motion.steps.notation.turns import Turn
from motion.steps.pattern import Action
from motion.steps.placing.reading import Reading, ReadStep

# How far a turn may end from an alignment, in degrees: where both are exact, and where one says "almost".
_EXACT, _ROUGH = 12, 30
_MOST_BODY_LAG = 45


@dataclass(slots=True)
class _Turned:
    """A step's turn into its landing and after it, in degrees to the left."""

    landing: float = 0.0
    after: float = 0.0
    # The way that the dancer was last said to turn.
    way: int = 0
    roughly: bool = False
    # The chart gave an amount, and no way.
    unsigned: bool = False


def find_facings(reading: Reading) -> None:
    """Sets each step's `facing`, `body`, `pivot` and `moving`. Without alignments, the start is 0."""
    turned = _amounts(reading)
    alignments = _alignments(reading.steps)
    reading.aligned = reading.alignment is not None or any(alignments)
    if reading.aligned:
        reading.facing = _opening(reading, turned, alignments)
        _meet_alignments(reading, turned, alignments)
    _check_all_is_said(reading, turned, alignments)
    facing = reading.facing
    for step, turn, given in zip(reading.steps, turned, alignments, strict=True):
        if step.action in (Action.HOLD, Action.HOP):
            turn.landing, turn.after = 0.0, turn.landing + turn.after
        step.facing, step.pivot = facing + turn.landing, turn.after
        lags = step.turning.body_turns_less or (bool(given) and given[0].pointing)
        lag = math.copysign(min(abs(turn.landing) / 2, _MOST_BODY_LAG), turn.landing)
        step.body = step.facing - (lag if lags else 0)
        facing = step.facing + step.pivot


def _amounts(reading: Reading) -> list[_Turned]:
    steps = reading.steps
    turned = [_Turned() for _ in steps]
    places = {step.number: at for at, step in enumerate(steps)}
    spans: set[Turn] = set()
    way = 0
    for at, step in enumerate(steps):
        for turn in step.turning.turns:
            way = turn.way or way
            turned[at].roughly |= turn.roughly
            # A cell that is merged down over its steps repeats in each of them.
            if not turn.degrees or (turn.span and turn.span[0] < turn.span[1] and turn in spans):
                continue
            spans.add(turn)
            degrees = turn.degrees * (way or 1)
            turned[at].unsigned = not way
            ends_elsewhere = len(step.bearings.alignments) > 1 and len(step.turning.turns) == 1
            if turn.after or (
                turn.after is None and (step.placement.turns_after or ends_elsewhere or turn.on is step.foot)
            ):
                turned[at].after += degrees
                continue
            first, last = at - step.in_row + 1, at
            if turn.span and all(number in places for number in turn.span):
                within = places[turn.span[0]], places[turn.span[1]]
                # Numbers that leave out their own row are counts, or a slip.
                if within[0] <= within[1] and within[0] - 1 <= at and first <= within[1]:
                    first, last = within
            for each in turned[first : last + 1]:
                each.landing += degrees / (last - first + 1)
        turned[at].way = way
    return turned


def _alignments(steps: list[ReadStep]) -> list[tuple[Alignment, ...]]:
    """All from the first line of dance, also those past a corner."""
    line = 0
    found = []
    for step in steps:
        line = 90 if any(alignment.new_line for alignment in step.bearings.alignments) else line
        found.append(tuple(replace(each, facing=each.facing + line) for each in step.bearings.alignments))
        step.moving = None if step.bearings.moving is None else step.bearings.moving + line
    return found


def _opening(reading: Reading, turned: list[_Turned], alignments: list[tuple[Alignment, ...]]) -> float:
    """The opening words are believed if one of the first two alignments bears them out."""
    implied: list[float] = []
    total = 0.0
    for step, turn, given in zip(reading.steps, turned, alignments, strict=True):
        total += turn.landing
        if given:
            backs = given[0].either_way and step.placement.forward < 0
            implied.append(wrapped(given[0].facing + 180 * backs - total))
        total += turn.after
    if reading.alignment is None:
        return implied[0]
    said = reading.alignment.facing
    has_amounts = any(turn.landing or turn.after for turn in turned)
    if not implied or (not has_amounts and abs(wrapped(said - implied[0])) <= 90 and not alignments[0]):
        return said
    return said if any(abs(wrapped(said - facing)) <= _EXACT for facing in implied[:2]) else implied[0]


def _meet_alignments(
    reading: Reading, turned: list[_Turned], alignments: list[tuple[Alignment, ...]]
) -> None:
    """Where the two disagree, the alignment is drawn, unless the next one shows it to be a slip."""
    has_amounts = any(turn.landing or turn.after for turn in turned)
    facing, since = reading.facing, 0
    for at, (step, turn, given) in enumerate(zip(reading.steps, turned, alignments, strict=True)):
        if given:
            slack = _ROUGH if given[0].roughly or turn.roughly or turned[at - 1].roughly else _EXACT
            gap = _gap(given[0], facing + turn.landing)
            if not _states_its_way(step) and abs(_gap(given[0], facing - turn.landing)) <= slack < abs(gap):
                turn.landing, gap = -turn.landing, 0
            turn.unsigned = False
            ends_there = len(given) == 1 and abs(_gap(given[0], facing + turn.landing + turn.after)) <= slack
            if abs(gap) > slack and not ends_there:
                borne_out = has_amounts and _next_agrees(facing, turned[at:], alignments[at:])
                if borne_out and abs(_gap(given[0], facing)) <= slack and not _says_when(step):
                    turn.landing, turn.after = 0, turn.after + turn.landing
                else:
                    if has_amounts and not _leaves_amount_open(step):
                        _report_gap(reading, step, facing + turn.landing, follows_turns=borne_out)
                    if not borne_out:
                        facing += _close_gap(
                            reading, gap, turned[max(since, at - step.in_row + 1) : at + 1], step
                        )
            if len(given) > 1:
                gap = _gap(given[1], facing + turn.landing + turn.after)
                turn.after += _the_way_round(gap, 0 if turn.after else turn.way) if abs(gap) > slack else 0
            since = at + 1
        facing += turn.landing + turn.after


def _close_gap(reading: Reading, gap: float, turned: list[_Turned], step: ReadStep) -> float:
    """Shares the gap among a row's steps. Returns the part that those before the last one take."""
    way = 0 if turned[-1].landing else turned[-1].way
    if abs(gap) == 180 and not (way or turned[-1].landing):
        reading.report(step.label, f"“{step.row.alignment}” is half a turn away. Say whether to L or to R.")
    share = _the_way_round(gap, way) / len(turned)
    for turn in turned:
        turn.landing += share
    return share * (len(turned) - 1)


def _the_way_round(gap: float, way: int) -> float:
    """A small turn is never made the long way, whichever way the dancer last turned."""
    return gap + 360 * way if way * gap < 0 and abs(gap) > 135 else gap


def _gap(alignment: Alignment, facing: float) -> float:
    gap = wrapped(alignment.facing - facing)
    return wrapped(gap + 180) if alignment.either_way and abs(gap) > 90 else gap


def _next_agrees(facing: float, turned: list[_Turned], alignments: list[tuple[Alignment, ...]]) -> bool:
    for at, (turn, given) in enumerate(zip(turned, alignments, strict=True)):
        facing += turn.landing
        if at and given:
            return abs(_gap(given[0], facing)) <= _EXACT
        facing += turn.after
    return False


def _states_its_way(step: ReadStep) -> bool:
    return any(turn.way for turn in step.turning.turns)


def _says_when(step: ReadStep) -> bool:
    return any(turn.after is not None for turn in step.turning.turns)


def _leaves_amount_open(step: ReadStep) -> bool:
    return any(turn.degrees is None and not turn.way for turn in step.turning.turns)


def _report_gap(reading: Reading, step: ReadStep, facing: float, *, follows_turns: bool) -> None:
    reading.report(
        step.label,
        f"The turns so far end {alignment_name(facing)}, but the alignment is “{step.row.alignment}”. "
        f"The {'turns are' if follows_turns else 'alignment is'} drawn.",
        stops_drawing=False,
    )


def _check_all_is_said(
    reading: Reading, turned: list[_Turned], alignments: list[tuple[Alignment, ...]]
) -> None:
    """A turn with no amount or no way would have to be guessed."""
    for at, (step, turn) in enumerate(zip(reading.steps, turned, strict=True)):
        if turn.unsigned and not any(alignments[at:]):
            reading.report(
                step.label, f"“{step.row.turn or step.row.step}” does not say whether to L or to R."
            )
            return
        says_turn = step.placement.turns_after or any(each.degrees is None for each in step.turning.turns)
        says_turn |= step.placement.underarm or step.turning.underarm
        measured = any(each.landing or each.after for each in turned[max(0, at - 1) :])
        if says_turn and not measured and not any(alignments[at:]):
            reading.report(
                step.label, "It turns, and the chart does not say how far. Add an amount, such as 1/4 to L."
            )
            return
