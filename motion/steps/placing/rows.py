"""One role's rows as steps. A row may stand for several, as a chassé or a repeat does."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace

from motion.steps.chart import MAX_STEPS, Part, Row
from motion.steps.notation.alignments import Bearings, bearings_of, split_off_alignment
from motion.steps.notation.counts import Count, counts_of
from motion.steps.notation.manner import hold_of, position_of, split_off_position
from motion.steps.notation.placements import Placement, placements_of
from motion.steps.notation.turns import split_off_turn, turning_of
from motion.steps.notation.words import NotUnderstoodError, plain
from motion.steps.pattern import Action, Position
from motion.steps.placing.feet import find_feet
from motion.steps.placing.reading import Reading, ReadStep
from motion.steps.placing.times import find_times
from motion.steps.technique import Technique

_REPEAT = re.compile(
    r"(?:repeat|(?:do )?(?:the )?same(?: again| as)?)"
    r"(?: (?:steps? )?(?P<first>\d{1,3}) ?(?:-|to) ?(?P<last>\d{1,3}))?"
    r"(?:,? (?:(?:commence )?(?:on|with|to|from) )?(?:the )?"
    r"(?:(?P<other>other|opposite) (?:foot|feet|side|way)|(?P<side>left|right|lf|rf)(?: side)?))?"
)
_REFERENCE = re.compile(r"(?:dance |as )?(?:steps? )?\d+ ?(?:-|to) ?\d+ of ")
# Where a dance stays in one place, its centre is under the dancer and not the room's.
_HOME = r"\b(?:back )?to (?:the )?(?:centre|middle|neutral|home|place|commence)(?: position)?$"


def read_part(part: Part, technique: Technique) -> Reading:
    opening = bearings_of(part.start, among_other_words=True).alignments
    reading = Reading(part.role, position=position_of(part.start), hold=hold_of(part.start))
    reading.alignment = opening[0] if opening else None
    cells = zip(part.rows, _counts(part.rows), _merged_steps(part.rows), strict=True)
    read = [_read_row(row, count, placement, reading, technique) for row, count, placement in cells]
    if all(read) and reading.steps:
        find_feet(reading)
    elif read and read[0] and reading.steps[0].action not in (Action.HOLD, Action.HOP):
        reading.first_free = reading.steps[0].placement.foot
    if reading.understood:
        find_times(reading, technique)
    return reading


def _counts(rows: Sequence[Row]) -> list[str]:
    """Each row's count. "SQQ" may stand in a cell that is merged down over its three steps."""
    counts = [row.count for row in rows]
    for at, row in enumerate(rows):
        syllables = re.findall(r"[1-8SQ&a]", counts[at]) if re.fullmatch(r"[1-8SQ&a ,]+", counts[at]) else []
        below = [each.count for each in rows[at + 1 : at + len(syllables)]]
        shared = set(below) == {""} or (set(below) == {row.count} and len(below) > 1)
        if shared and len(below) == len(syllables) - 1:
            with suppress(NotUnderstoodError):
                if len(placements_of(row.step, len(syllables))) == 1:
                    counts[at : at + len(syllables)] = syllables
    return counts


def _merged_steps(rows: Sequence[Row]) -> list[Placement | None]:
    """A chassé may be named once for three rows, each with its own count."""
    merged: list[Placement | None] = [None] * len(rows)
    for at, row in enumerate(rows[:-2]):
        named_once = {each.step for each in rows[at + 1 : at + 3]} in ({""}, {row.step})
        if merged[at] is None and len(row.count) == 1 and (named_once or rows[at + 1].count in ("&", "a")):
            with suppress(NotUnderstoodError):
                if len(placements := placements_of(row.step, 3)) == 3:
                    # Its other two steps may be written out below it.
                    merged[at : at + 3] = placements if named_once else [placements[0], None, None]
    return merged


def _read_row(row: Row, count: str, merged: Placement | None, reading: Reading, technique: Technique) -> bool:
    """Adds the row's steps. False if what its feet do is not understood."""
    written = re.search(r"\d{1,3}", row.number)
    number = int(written[0]) if written else reading.steps[-1].number + 1 if reading.steps else 1
    label = row.number or str(number)

    @contextmanager
    def reporting() -> Iterator[None]:
        try:
            yield
        except NotUnderstoodError as error:
            reading.report(label, str(error))

    # A row with a count and nothing else is a pause.
    words, turn_in_words = split_off_turn(
        row.step or "hold" * (replace(row, number="", count="", beats="") == Row())
    )
    if not technique.travels and re.search(_HOME, plain(words)) and "diagonally" not in plain(words):
        words = re.sub(_HOME, "together", plain(words))
    words, alignment_in_words = split_off_alignment(words)
    words, position_in_words = split_off_position(words)
    counts: list[Count] = []
    steps: list[ReadStep] = []
    with reporting():
        counts = counts_of(count, [count for step in reading.steps[-3:] for count in step.counts])
    with reporting():
        if repeat := _REPEAT.fullmatch(plain(row.step)):
            steps = _repeated(reading.steps, repeat, number, len(counts))
        elif _REFERENCE.match(plain(row.step)):
            raise NotUnderstoodError(f"“{row.step}” stands for steps of another figure. Write them out here.")
        else:
            syllables = _syllables(counts) or _steps_in(row.number)
            placements = (merged,) if merged else placements_of(words, syllables)
            steps = [ReadStep(row, label, number + at, each, []) for at, each in enumerate(placements)]
            steps[-1].in_row = len(steps)
    if not steps:
        # The rows after it keep their numbers.
        reading.steps.append(ReadStep(row, label, number, Placement(Action.HOLD), []))
        return False
    with reporting():
        _share_counts(counts, steps, row)
    if row.turn or turn_in_words:
        with reporting():
            steps[-1].turning = turning_of(row.turn or turn_in_words)
    with reporting():
        steps[-1].bearings = _bearings(row.alignment or alignment_in_words, row.moving)
    steps[-1].position = position_of(row.position or position_in_words) or steps[-1].position
    for step in steps:
        step.row, step.label = row, label
        step.action = _action(step.placement, reading.steps[-1] if reading.steps else None)
        step.hold = hold_of(row.hold, own_column=True) or hold_of(row.position)
        if step.placement.position and step.position in (None, Position.CLOSED):
            step.position = step.placement.position
        reading.steps.append(step)
    return True


def _syllables(counts: list[Count]) -> int:
    """How many steps the count could hold. The rumba's "4 1" is one slow step."""
    said = [count.said for count in counts if not count.held]
    return 1 if said in (["4", "1"], ["8", "1"]) else len(said)


def _steps_in(numbers: str) -> int:
    span = re.fullmatch(r"(\d{1,3}) ?[-–] ?(\d{1,3})", numbers)
    return max(1, min(9, int(span[2]) - int(span[1]) + 1)) if span else 1


def _repeated(earlier: list[ReadStep], repeat: re.Match[str], number: int, syllables: int) -> list[ReadStep]:
    """Copies of the steps that it names, or else of all so far, numbered from `number`."""
    first, last = int(repeat["first"] or 1), int(repeat["last"] or number - 1)
    steps = [step for step in earlier if first <= step.number <= last]
    if not steps or len(steps) != last - first + 1 or len(earlier) + len(steps) > MAX_STEPS:
        raise NotUnderstoodError(f"Steps {first} to {last} cannot be repeated here.")
    if not repeat["first"] and syllables not in (0, sum(len(step.counts) for step in steps)):
        raise NotUnderstoodError("It does not say which steps are repeated. Write them as in “repeat 1-3”.")
    opening = steps[0].placement.foot
    if repeat["side"] and opening is None:
        raise NotUnderstoodError(f"Step {first} names no foot, so the side of its repeat is not known.")
    mirrored = repeat["other"] or (repeat["side"] and opening and repeat["side"][0] != opening[0])
    side, shift = -1 if mirrored else 1, number - first

    def copy(step: ReadStep) -> ReadStep:
        foot = step.placement.foot
        foot = foot.other if foot and mirrored else foot
        turns = tuple(
            replace(
                turn, way=side * turn.way, span=turn.span and (turn.span[0] + shift, turn.span[1] + shift)
            )
            for turn in step.turning.turns
        )
        placement = replace(step.placement, foot=foot, leftward=side * step.placement.leftward)
        return replace(
            step,
            number=step.number + shift,
            placement=replace(placement, position=None) if mirrored else placement,
            turning=replace(step.turning, turns=turns),
            bearings=Bearings(),
            position=None if mirrored else step.position,
        )

    return list(map(copy, steps))


def _share_counts(counts: list[Count], steps: list[ReadStep], row: Row) -> None:
    """A last movement without weight may have no syllable, and then shares the time of the step before."""
    if len(steps) == 3 and len(counts) == 2 and not any(count.splits_a_beat for count in counts):
        counts = [counts[0], Count("&"), counts[1]]
    starts = [at for at, count in enumerate(counts) if not count.held or at == 0]
    settles = [step.placement.action for step in steps] == [Action.HOLD, Action.REPLACE]
    too_many = (
        len(steps) == 1 and steps[0].placement.weight and any(count.splits_a_beat for count in counts[1:-1])
    )
    if counts and (too_many or any(step.placement.weight and not settles for step in steps[len(starts) :])):
        said = f"{len(steps)} step{'s' * (len(steps) > 1)}"
        raise NotUnderstoodError(f"“{row.step}” is {said}, but “{row.count}” counts {len(starts)}.")
    starts = starts[: len(steps)]
    for step, start, end in zip(steps, starts, [*starts[1:], None], strict=False):
        step.counts = counts[start:end]


def _bearings(alignment: str, direction: str) -> Bearings:
    bearings, travel = bearings_of(alignment), bearings_of(direction, among_other_words=True)
    moving = next((each.facing for each in travel.alignments), travel.moving)
    return bearings if moving is None else replace(bearings, moving=moving)


def _action(placement: Placement, before: ReadStep | None) -> Action:
    """After an open step, "in place" and a rock the other way are onto the foot that was left behind."""
    if before and placement.in_place and before.action in (Action.CROSS_BEHIND, Action.CROSS_IN_FRONT):
        return Action.REPLACE
    if before is None or before.action is not Action.STEP:
        return placement.action
    rocks_back = placement.rocks and placement.forward * before.placement.forward < 0
    return Action.REPLACE if placement.in_place or rocks_back else placement.action
