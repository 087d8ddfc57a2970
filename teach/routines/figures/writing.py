"""A chain of figures as the phrases and the notes of a count sheet."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence

from kg import sentences
from motion.music.song import Song
from teach.routines.drafts import phrase_at, times_of
from teach.routines.figures.arranging import Arranger, Placed
from teach.routines.figures.repertoire import Figure
from teach.routines.figures.timing import span_of
from teach.routines.summary import Phrase, Step

# A song this much faster or slower than a dance's usual tempo gets a note.
_UNUSUAL_TEMPO = 1.15
_NAMED_IN_A_NOTE = 6
# A routine of more figures than this is monotonous if one makes up more than this share of them.
_SHORT, MONOTONOUS = 8, 0.45


def monotony(steps: Sequence[Step]) -> float:
    """The share of its commonest figure. A short routine has none."""
    return max(Counter(step.move_id for step in steps).values()) / len(steps) if len(steps) > _SHORT else 0


def step_of(song: Song, placed: Placed, figure: Figure) -> Step:
    start, end = times_of(song, placed.start, placed.counts)
    about = figure.name, figure.cue, figure.timing, figure.level, figure.id
    variant = figure.charting.variant if figure.charting else ""
    return Step(placed.start % song.phrase_counts + 1, placed.counts, start, end, *about, variant)


def phrases_of(
    song: Song, routine: Sequence[Placed], steps: Sequence[Step], loads: Mapping[str, float]
) -> tuple[Phrase, ...]:
    size, pairs = song.phrase_counts, list(zip(routine, steps, strict=True))
    phrases: list[Phrase] = []
    danced: dict[object, int] = {}
    for number, first in enumerate(range(0, routine[-1].end, size), 1):
        during = [
            (placed, step) for placed, step in pairs if placed.start < first + size and placed.end > first
        ]
        begun = [step for placed, step in during if placed.start >= first]
        load = max(loads[str(step.move_id)] for _, step in during)
        key = song.section_at(first).label, *((placed.start - first, placed.figure) for placed, _ in during)
        counts = min(size, routine[-1].end - first)
        phrases.append(phrase_at(song, number, first, counts, load, begun, danced.get(key)))
        danced.setdefault(key, number)
    return tuple(phrases)


def timing_notes(song: Song, arranger: Arranger, routine: Sequence[Placed]) -> list[str]:
    """For figures whose lengths come from their timings, and not from charts."""
    figures, slow, notes = arranger.repertoire.figures, arranger.repertoire.rhythm.slow, []
    if untimed := {figures[p.figure].name: p.counts for p in routine if p.figure in arranger.untimed}:
        notes.append(
            f"The syllabus gives no timing in counts for {listed(untimed)}, "
            f"so {untimed[min(untimed)]} counts are assumed."
        )
    spans = ((placed, span_of(figures[placed.figure].timing, song.metre, slow)) for placed in routine)
    if shared := {
        figures[placed.figure].name for placed, span in spans if span and span.counts > placed.counts
    }:
        notes.append(
            f"The first steps of {listed(shared)} are the last of the figure before, "
            "so they are counted once."
        )
    return notes


def general_notes(
    song: Song, arranger: Arranger, routine: Sequence[Placed], steps: Sequence[Step]
) -> list[str]:
    repertoire, notes = arranger.repertoire, []
    if arranger.transitions is not repertoire.own:
        notes.append(
            "Your syllabus has too few transitions for this routine, so the starter curriculum adds some."
            if repertoire.own
            else "The transitions are the starter curriculum's, which no teacher has checked."
        )
    if monotony(steps) > MONOTONOUS:
        stuck = [repertoire.figures[figure].name for figure in arranger.dead_ends()]
        notes.append(
            "Within these limits the allowed transitions leave little choice: "
            f"{len({step.move_id for step in steps})} of {len(repertoire.figures)} figures. "
            + (f"They give no way out of {listed(stuck)}. " if stuck else "")
            + "A higher level or more transitions would give more."
        )
    usual = repertoire.rhythm.bpm
    if usual and max(song.bpm / usual, usual / song.bpm) > _UNUSUAL_TEMPO:
        notes.append(f"{repertoire.style} is usually danced at about {usual:g} beats a minute.")
    if (spare := song.counts - routine[-1].end) >= song.metre:
        notes.append(f"No figure fits the last {spare} counts: hold the final position.")
    return notes


def listed(names: Collection[str]) -> str:
    return sentences.listed(sorted(names), _NAMED_IN_A_NOTE)
