"""A routine of charted figures that fits a room, with the couple's motion."""

import math
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from motion.choreography.request import UnmetRequestError
from motion.clip import Motion
from motion.music.song import Song
from motion.steps.dancing import dance_to
from motion.steps.pattern import FloorPattern
from motion.steps.sequences.floorcraft import Chain, Floorcraft, RoutedSegment
from motion.steps.sequences.room import Room
from motion.steps.sequences.segments import lay_out
from teach.routines.figures.arranging import Arranger, Placed
from teach.routines.figures.chaining import Chains
from teach.routines.figures.charted import ChartedRepertoire

# More metres to keep from the walls, tried in turn until no hand or foot is outside.
_CAUTIONS = (0, 0.25, 0.5)
# A figure can be at most this much more or less likely than another, so that the room still has a say.
_STRONGEST_LIKING, _CHANCE = 3.5, 0.9
_TRIES_FOR_ANOTHER, _AS_IT_WAS = 3, 25


@dataclass(frozen=True, eq=False)
class RoutedRoutine:
    figures: list[Placed]
    route: list[RoutedSegment]
    pattern: FloorPattern
    dancers: dict[str, Motion]


class Router:
    def __init__(self, charted: ChartedRepertoire, arranger: Arranger, song: Song, room: Room) -> None:
        self._arranger, self._song, self._room = arranger, song, room
        self._floorcraft = Floorcraft(charted.segments)

    def arrange(self, seed: int) -> RoutedRoutine | None:
        """None if no chain of the figures fits, in any room."""
        if not (chains := self._arranger.chains()):
            return None
        if routine := self._routed(chains, [], seed):
            return routine
        raise UnmetRequestError(
            f"No way was found to keep these figures inside a room of {self._room}.",
            "Give a larger room, another seed, or a level with more figures.",
        )

    def redo(self, routine: Sequence[Placed], start: int, end: int, seed: int) -> RoutedRoutine:
        """The other figures stay, and are steered afresh."""
        chains = self._arranger.refill(routine, start, end)
        for attempt in range(_TRIES_FOR_ANOTHER if chains.exist() else 0):
            again = self._routed(chains, routine, seed + attempt)
            if again and again.figures != list(routine):
                return again
        raise self._arranger.no_other(chains.gap)

    def _routed(self, chains: Chains, old: Sequence[Placed], seed: int) -> RoutedRoutine | None:
        first, last = (old[0].start, old[-1].end) if old else (chains.gap.start, chains.gap.end)
        for caution in _CAUTIONS:
            choices = self._choices(chains, {placed.start: placed.figure for placed in old}, seed)
            if not (route := self._floorcraft.route(self._room, first, last, choices, caution)):
                return None
            pattern = lay_out([routed.placement for routed in route], first)
            dancers = dance_to(pattern, self._song.beats, self._song.seconds)
            if all(self._room.holds(motion.joints) for motion in dancers.values()):
                figures = [
                    Placed(routed.key, routed.count, round(routed.placement.segment.pattern.beats))
                    for routed in route
                ]
                return RoutedRoutine(figures, route, pattern, {role.value: m for role, m in dancers.items()})
        return None

    def _choices(self, chains: Chains, old: Chain, seed: int) -> Callable[[int, Chain], dict[str, float]]:
        gap, chance = chains.gap, random.Random(seed)
        preferences = self._arranger.preferences()
        luck: dict[tuple[int, str], float] = {}

        def choices(count: int, chain: Chain) -> dict[str, float]:
            if not gap.start <= count < gap.end:
                return {old[count]: 0.0} if count in old else {}
            costs = {}
            for key, weight in chains.weighed(count, chain, preferences).items():
                # Costs are by the bar, or the search would favour long figures for being fewer.
                bars = gap.counts[key] / self._song.metre
                liking = max(-_STRONGEST_LIKING, min(math.log(weight), _STRONGEST_LIKING))
                costs[key] = -bars * liking + luck.setdefault(
                    (count, key), chance.gauss(0, _CHANCE * bars**0.5)
                )
                costs[key] += _AS_IT_WAS * (old.get(count) == key)
            return costs

        return choices
