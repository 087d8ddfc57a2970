"""A move danced from its chart, and a chart drafted from a recording."""

from dataclasses import dataclass

from kg.read.catalogue import Entry
from motion.beats import with_beats
from motion.clip import Motion
from motion.counts import check_tempo
from motion.steps.chart import Chart, Role
from motion.steps.dancing import dance, step_seconds
from motion.steps.pattern import FloorPattern
from motion.steps.transcribing import chart_of
from runtime.errors import NotFoundError
from teach.charts.figures import figure_for, variant_of
from teach.library.recordings import phrase_length, recordings_of
from teach.library.rhythms import style_rhythm
from teach.services import Services

# For a style whose tempo is not known: slow enough to follow.
PRACTICE_BPM = 96
_SPOKEN = {"S": "slow", "Q": "quick", "&": "and", "a": "ah", "e": "ee"}


@dataclass(frozen=True)
class Call:
    second: float
    word: str


@dataclass(frozen=True, eq=False)
class DrawnMotion:
    """`calls` is the timing as a teacher speaks it. `variants` names the chart's others that can be drawn."""

    bpm: float
    dancers: dict[Role, Motion]
    calls: list[Call]
    variants: list[str]


def drawn_motion(
    services: Services, move: Entry, variant: str | None = None, bpm: float | None = None
) -> DrawnMotion | None:
    """At its style's usual tempo, unless one is given. None if the move has no chart that can be drawn."""
    check_tempo(bpm := usual_tempo(services, move) if bpm is None else bpm)
    figure = figure_for(services, move.id)
    chosen = variant_of(figure, variant) if figure else None
    if not (figure and chosen and chosen.pattern):
        return None
    dancers = dance(chosen.pattern, bpm)
    variants = [each.chart.name for each in figure.variants if each.pattern]
    return DrawnMotion(bpm, dancers, _calls(chosen.pattern, dancers), variants)


def usual_tempo(services: Services, move: Entry) -> float:
    graph = services.graph()
    tempi = (style_rhythm(graph, style).bpm for style in map(graph.catalogue.get, move.style_ids) if style)
    return next(filter(None, tempi), PRACTICE_BPM)


def draft_chart(services: Services, entry: Entry) -> Chart:
    """From a recording or a phrase of the graph, or from a move's first recording."""
    if not (recordings := recordings_of(services, entry)):
        raise NotFoundError(f"{entry.name} has no recording.", "Add a video of it first.")
    return chart_of(with_beats(recordings[0].motion(services)), phrase_length(services, entry))


def _calls(pattern: FloorPattern, dancers: dict[Role, Motion]) -> list[Call]:
    role, motion = next(iter(dancers.items()))
    words = (next(iter(step.count.split()), "") for step in pattern.tracks[role].steps)
    return [
        Call(round(float(second), 3), _SPOKEN.get(word[-1], word))
        for second, word in zip(step_seconds(motion, pattern, role), words, strict=True)
        if word
    ]
