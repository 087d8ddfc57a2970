"""Routines in the styles that have a syllabus, where the result is a sequence of figures."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from kg.levels import level_height
from kg.ontology import MOVE
from kg.read.catalogue import Entry
from motion.choreography.request import UnmetRequestError
from motion.music.song import Song
from motion.steps.sequences.room import Room
from teach.charts.borrowing import borrowed_figures
from teach.charts.figures import figures_in
from teach.lessons.curriculum_cache import read_curriculum
from teach.routines.drafts import Draft
from teach.routines.figures import writing
from teach.routines.figures.arranging import Arranger, Limits, Placed
from teach.routines.figures.charted import ChartedRepertoire, charted_repertoire, version_key
from teach.routines.figures.repertoire import Figure, repertoire_of
from teach.routines.figures.routing import RoutedRoutine, Router
from teach.routines.floor_plan import on_the_floor
from teach.routines.options import RoutineOptions
from teach.routines.store import SavedRoutine
from teach.services import Services


class Arrangement:
    def __init__(self, services: Services, song: Song, style: Entry, options: RoutineOptions) -> None:
        self._services, self._song, self._style, self._options = services, song, style, options
        self._repertoire = repertoire = repertoire_of(services, style)
        metre = repertoire.rhythm.metre
        if metre and (metre % 3 == 0) != (song.metre % 3 == 0):
            raise UnmetRequestError(
                f"{style.name} has {metre} beats to the bar, and this song has {song.metre}.",
                f"Choose another song or style, or give {metre} beats in a bar if the song was misheard.",
            )
        loads = read_curriculum(services).loads
        self._loads = {figure: loads[figure].score for figure in repertoire.figures}
        include, avoid = (
            tuple(self._figure_id(name) for name in names) for names in (options.include, options.avoid)
        )
        ceilings = options.ceilings(-(-song.counts // song.phrase_counts))
        self._limits = Limits(options.level, ceilings, include, avoid, options.repeat)
        self._room = Room.parse(options.room)
        self._arranger = Arranger(repertoire, song, self._loads, self._limits)

    def whole(self, needs_motion: bool) -> Draft:
        """The first draft that is not monotonous, or else the one that is least so."""
        drafts = []
        for draft in self._drafts(needs_motion):
            if _monotony(draft) <= writing.MONOTONOUS:
                return draft
            drafts.append(draft)
        if drafts:
            return min(drafts, key=_monotony)
        if not self._arranger.chains():
            raise self._arranger.why_not()
        raise UnmetRequestError(
            f"This routine has no motion to write. {self._why_undrawn(self._arranger)}",
            "Add or mend the charts on the figures' pages, or ask for the count sheet: .html or .txt.",
        )

    def again(self, saved: SavedRoutine, phrases: range, seed: int) -> Draft:
        old = saved.summary.phrases
        steps = [(phrase.first_beat + step.count - 1, step) for phrase in old for step in phrase.steps]
        moves, arranger = [str(step.move_id) for _, step in steps], self._arranger
        if not all(after in arranger.transitions.get(before, ()) for before, after in pairwise(moves)):
            arranger = self._widened()
        charted = self._charted(arranger)
        figures, routine = (charted.repertoire if saved.drawn else self._repertoire).figures, []
        for (start, step), move in zip(steps, moves, strict=True):
            key = version_key(move, step.variant) if saved.drawn else move
            if key not in figures or (saved.drawn and charted.segments[key].pattern.beats != step.counts):
                raise UnmetRequestError(
                    f"{step.name} is no longer in the syllabus as it was.", "Make the whole routine again."
                )
            routine.append(Placed(key, start, step.counts))
        first, last = old[phrases[0] - 1], old[phrases[-1] - 1]
        counts = first.first_beat, last.first_beat + last.counts
        if saved.drawn:
            return self._drawn(arranger, self._router(arranger).redo(routine, *counts, seed))
        return self._undrawn(arranger, arranger.redo(routine, *counts, seed))

    def _drafts(self, needs_motion: bool) -> Iterator[Draft]:
        """By the teacher's transitions, and then with the starter's too: drawn if it can be, and then not."""
        seed = self._options.seed
        for widen in (False, True) if self._repertoire.own else (False,):
            arranger = self._widened() if widen else self._arranger
            drawable = self._charted(arranger).segments and (
                needs_motion or self._charts_are_enough(arranger)
            )
            if drawable and (routed := self._router(arranger).arrange(seed)):
                yield self._drawn(arranger, routed)
            if not needs_motion and arranger.chains():
                yield self._undrawn(arranger, arranger.arrange(seed))

    def _widened(self) -> Arranger:
        return Arranger(self._repertoire, self._song, self._loads, self._limits, self._repertoire.both)

    def _charted(self, arranger: Arranger) -> ChartedRepertoire:
        repertoire, allowed, metre = self._repertoire, arranger.transitions, self._song.metre

        def read() -> ChartedRepertoire:
            graph, ids = self._services.graph(), list(repertoire.figures)
            charts = figures_in(graph, ids)
            return charted_repertoire(
                repertoire, allowed, charts | borrowed_figures(graph, ids, charts), metre
            )

        key = self._style.id, metre, allowed is repertoire.own, allowed is repertoire.both
        return self._services.cached(("charted repertoire", *key), read)

    def _router(self, arranger: Arranger) -> Router:
        charted = self._charted(arranger)
        versions = Arranger(charted.repertoire, self._song, self._loads, self._limits)
        return Router(charted, versions, self._song, self._room)

    def _uncharted(self, arranger: Arranger) -> list[Figure]:
        """The figures within the limits that cannot be drawn."""
        charted = {figure.id for figure in self._charted(arranger).repertoire.figures.values()}
        return [self._repertoire.figures[each] for each in arranger.usable() if each not in charted]

    def _charts_are_enough(self, arranger: Arranger) -> bool:
        """Whether most figures have one: up to the level asked for, or else up to the last that has any."""
        usable, uncharted = (
            map(self._repertoire.figures.__getitem__, arranger.usable()),
            self._uncharted(arranger),
        )
        heights = {figure: level_height(figure.level) or 0 for figure in usable}
        reached = max((height for figure, height in heights.items() if figure not in uncharted), default=-1)
        if reached < 0 or (self._options.level and reached < max(heights.values())):
            return False
        judged = [figure for figure, height in heights.items() if height <= reached]
        return 2 * sum(figure in uncharted for figure in judged) <= len(judged)

    def _why_undrawn(self, arranger: Arranger) -> str:
        if uncharted := [figure.name for figure in self._uncharted(arranger)]:
            return f"There is no step chart to draw for {writing.listed(uncharted)}."
        return "By their step charts, too few of the allowed transitions have feet and holds that fit."

    def _undrawn(self, arranger: Arranger, routine: Sequence[Placed]) -> Draft:
        song = self._song
        steps = [writing.step_of(song, placed, self._repertoire.figures[placed.figure]) for placed in routine]
        notes = writing.general_notes(song, arranger, routine, steps) + writing.timing_notes(
            song, arranger, routine
        )
        if self._charted(arranger).segments:
            notes.append(
                f"It is not drawn, so check the feet and the floorcraft. {self._why_undrawn(arranger)}"
            )
        phrases = writing.phrases_of(song, routine, steps, self._loads)
        return Draft(self._repertoire.style, phrases, self._options.max_load, tuple(notes))

    def _drawn(self, arranger: Arranger, routed: RoutedRoutine) -> Draft:
        song, routine, versions = self._song, routed.figures, self._charted(arranger).repertoire.figures
        steps = on_the_floor(
            [writing.step_of(song, each, versions[each.figure]) for each in routine], routed.route
        )
        notes = writing.general_notes(song, arranger, routine, steps)
        if uncharted := [figure.name for figure in self._uncharted(arranger)]:
            notes.append(f"Left out, for want of a step chart in whole counts: {writing.listed(uncharted)}.")
        phrases = writing.phrases_of(song, routine, steps, self._loads)
        style, ceiling = self._repertoire.style, self._options.max_load
        return Draft(style, phrases, ceiling, tuple(notes), drawn=routed.dancers, room=self._room)

    def _figure_id(self, name: str) -> str:
        move = self._services.catalogue().find(name, MOVE, self._style.id)
        if move.id not in self._repertoire.figures:
            raise UnmetRequestError(
                f"{move.name} is not a figure of {self._style.name}.", "Name one of its figures."
            )
        return move.id


def _monotony(draft: Draft) -> float:
    return writing.monotony([step for phrase in draft.phrases for step in phrase.steps])
