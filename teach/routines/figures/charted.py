"""A repertoire of the ways in which its charted figures can be danced, joined only where the steps fit."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from motion.steps import pattern
from motion.steps.sequences.segments import Segment
from teach.routines.figures.repertoire import Charting, Figure, Repertoire, Transitions


@dataclass(frozen=True)
class ChartedRepertoire:
    """Both are keyed by `version_key`. A version is a figure's chart, one of its variants, or half of one."""

    repertoire: Repertoire
    segments: dict[str, Segment]


def version_key(move_id: str, variant: str) -> str:
    return f"{move_id}#{variant}"


def charted_repertoire(
    repertoire: Repertoire, allowed: Transitions, charts: Mapping[str, pattern.Figure], metre: int
) -> ChartedRepertoire:
    """Half a figure is danced only for an allowed transition that the whole figures cannot make."""
    drawn = {
        move_id: [(each.chart.name, each.pattern) for each in (chart, *chart.variants) if each.pattern]
        for move_id, chart in charts.items()
    }
    roles = Counter(frozenset(own.tracks) for patterns in drawn.values() for _, own in patterns).most_common(
        1
    )
    figures: dict[str, Figure] = {}
    segments: dict[str, Segment] = {}
    # For each move, the versions that start as it does, and that end as it does.
    starting: dict[str, list[str]] = {move_id: [] for move_id in repertoire.figures}
    ending: dict[str, list[str]] = {move_id: [] for move_id in repertoire.figures}
    for move_id, patterns in drawn.items():
        for name, own in patterns:
            if set(own.tracks) != roles[0][0] or own.beats % 1 or own.first_beat % 1:
                continue
            for variant, segment, starts, ends in _versions(name, Segment(own), metre):
                key = version_key(move_id, variant)
                figures[key] = _figure(
                    repertoire.figures[move_id],
                    variant,
                    segment,
                    segment.pattern.beats >= patterns[0][1].beats,
                )
                segments[key] = segment
                starting[move_id] += [key] * starts
                ending[move_id] += [key] * ends
    # Two parts of one figure, one after the other, are only the figure again.
    parts = {key for key, figure in figures.items() if figure.charting and not figure.charting.whole}
    followers: Transitions = {key: [] for key in figures}
    for before, afters in allowed.items():
        for after in afters:
            first_halves = [key for key in starting[before] if key not in ending[before]]
            second_halves = [key for key in ending[after] if key not in starting[after]]
            for ones, others in (
                (ending[before], starting[after]),
                (first_halves, starting[after]),
                (ending[before], second_halves),
            ):
                pairs = [
                    (a, b)
                    for a in ones
                    for b in others
                    if segments[a].can_precede(segments[b]) and not (before == after and parts >= {a, b})
                ]
                for one, other in pairs:
                    followers[one].append(other)
                if pairs:
                    break
    return ChartedRepertoire(replace(repertoire, figures=figures, own={}, mixed=followers, both={}), segments)


def _versions(name: str, whole: Segment, metre: int) -> Iterator[tuple[str, Segment, bool, bool]]:
    """Each one's name and segment, and whether it has the figure's start and its end."""
    yield name, whole, True, True
    half = whole.pattern.beats / 2
    if half % metre == 0 and (halves := whole.halves(half)):
        for segment, first in zip(halves, (True, False), strict=True):
            steps = next(iter(segment.pattern.tracks.values())).steps
            numbers = f"steps {steps[0].number}–{steps[-1].number}"
            yield ", ".join(filter(None, (name, numbers))), segment, first, not first


def _figure(figure: Figure, variant: str, segment: Segment, whole: bool) -> Figure:
    own = segment.pattern
    counted = " ".join(step.count.replace(" ", "-") for step in next(iter(own.tracks.values())).steps)
    charting = Charting(
        variant, round(own.beats), round(own.first_beat) + 1, whole, whole and segment.can_open
    )
    return replace(
        figure, timing=figure.timing if figure.timing and not variant else counted, charting=charting
    )
