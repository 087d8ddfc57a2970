"""When each step lands, and where the chart's counts do not add up."""

from motion.steps.notation.counts import Timeline, beat_values, timeline
from motion.steps.notation.words import NotUnderstoodError
from motion.steps.placing.reading import Reading, ReadStep
from motion.steps.technique import Technique


def find_times(reading: Reading, technique: Technique) -> None:
    steps = reading.steps
    # The last step of each row.
    rows = list({id(step.row): step for step in steps}.values())
    owners = [step for step in steps for _ in step.counts]
    counted = {id(step.row) for step in owners}
    line = timeline([count for step in steps for count in step.counts], technique)
    reading.first_beat = line.times[0] % (technique.metre or 4) if owners else 0.0
    if all(step.row.beats for step in rows):
        lengths = _beat_values(rows, reading)
    elif len(counted) == len(rows):
        _report_order(line, owners, reading)
        starts = {id(step): time for step, time in reversed(list(zip(owners, line.times, strict=True)))}
        lengths = _lengths([starts.get(id(step)) for step in steps], line.end + line.rest)
        reading.rest = line.rest
    elif owners:
        reading.report(next(step.label for step in rows if id(step.row) not in counted), "It has no count.")
        return
    else:
        reading.report(None, "The chart has no counts, so each step is given one beat.", stops_drawing=False)
        lengths = [1.0] * len(steps)
    for step, length in zip(steps, lengths, strict=False):
        step.beat, step.beats = reading.beats, length
        reading.beats += length
    given = round(reading.beats - reading.rest, 2)
    if technique.metre == 3 and owners and given > 1 and given % 3 and not reading.problems:
        cause = f"The counts add up to {given:g} beats, which is not whole bars of 3."
        reading.report(steps[-1].label, cause, stops_drawing=False)


def _report_order(line: Timeline, owners: list[ReadStep], reading: Reading) -> None:
    said = [count.said for step in reading.steps for count in step.counts]
    for at in line.faults:
        reading.report(owners[at].label, f"Count {said[at]} cannot follow count {said[at - 1]}.")
    for at in line.skips:
        cause = (
            f"A count is missing between {said[at - 1]} and {said[at]}. The step before is held through it."
        )
        reading.report(owners[at].label, cause, stops_drawing=False)


def _beat_values(rows: list[ReadStep], reading: Reading) -> list[float]:
    lengths: list[float] = []
    for last in rows:
        try:
            values = beat_values(last.row.beats)
        except NotUnderstoodError as error:
            reading.report(last.label, str(error))
            continue
        shares = [0.25, 0.25, 0.5] if last.in_row == 3 else [1 / last.in_row] * last.in_row
        lengths += values if len(values) == last.in_row else [sum(values) * share for share in shares]
    return lengths


def _lengths(starts: list[float | None], end: float) -> list[float]:
    """A step with no start of its own shares the time of the one before."""
    known = [at for at, start in enumerate(starts) if start is not None]
    times = [*(start for start in starts if start is not None), end]
    return [
        (times[place + 1] - times[place]) / (following - at)
        for place, (at, following) in enumerate(zip(known, [*known[1:], len(starts)], strict=True))
        for _ in range(following - at)
    ]
