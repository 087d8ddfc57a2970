"""A figure, or half of one, as a piece of a routine: whether two fit, and many laid end to end."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from motion.skeleton import Array
from motion.steps.body.timeline import Points, right_shares, stances
from motion.steps.notation.alignments import wrapped
from motion.steps.pattern import Action, FloorPattern, Foot, Place, Position, Step, Track

# How far the follower may be from where the next figure expects her, in degrees and metres.
_MISFIT_IN_CONTACT, _MISFIT = (50, 0.36), (100, 0.62)
# How much more to the left than the next figure starts, a travelling figure may end: up to a corner's turn.
_ALIGNMENTS = (-95, 140)
_OPENING_POSITIONS = (None, Position.CLOSED, Position.OPEN)
# What is left after each step of a dancer's distance from her place in the figure.
_CATCHING_UP = 0.35


@dataclass(frozen=True, slots=True)
class Stand:
    """How the dancers stand. `opening` and `partner` are the follower's facing and place as he sees them."""

    free: tuple[Foot | None, ...]
    facing: float
    opening: float
    partner: complex


@dataclass(frozen=True, eq=False)
class Segment:
    pattern: FloorPattern

    @cached_property
    def beats(self) -> Array:
        """The start, which is before any beat, and each of the first role's steps."""
        return np.array([-1, *(step.beat for step in self._tracks[0].steps)])

    @cached_property
    def bodies(self) -> Points:
        """Where each dancer's weight is at each of `beats`: (dancers, beats)."""
        rows = []
        for track in self._tracks:
            feet = stances(track)
            over = feet[:, 0] + right_shares(track) * (feet[:, 1] - feet[:, 0])
            rows.append(over[np.searchsorted([step.beat for step in track.steps], self.beats + 1e-3)])
            rows[-1][-1] = over[-1]
        return np.array(rows)

    @cached_property
    def start(self) -> Stand:
        firsts = [
            next((s for s in track.steps if s.action is not Action.HOLD), None) for track in self._tracks
        ]
        free = [
            (step.foot.other if step.action is Action.HOP else step.foot) if step else None for step in firsts
        ]
        return self._stand(free, [track.body for track in self._tracks], 0)

    @cached_property
    def end(self) -> Stand:
        free = [{0.0: Foot.RIGHT, 1.0: Foot.LEFT}.get(right_shares(track)[-1]) for track in self._tracks]
        return self._stand(free, [track.steps[-1].body + track.steps[-1].pivot for track in self._tracks], -1)

    @cached_property
    def turning(self) -> Array:
        """The share of the figure's turn made by each of `beats`. Any extra turn is shared alike."""
        track = self._tracks[0]
        facings = [track.body, *(step.body + step.pivot for step in track.steps)]
        turns = np.cumsum(np.abs(np.diff(facings, prepend=facings[0])) + 10 * (self.beats >= 0))
        shares: Array = turns / turns[-1]
        return shares

    @property
    def follows_the_room(self) -> bool:
        return self.pattern.technique.travels and self.pattern.aligned

    @property
    def can_open(self) -> bool:
        """From a plain hold with the feet together, and in a travelling dance facing down the room."""
        first = self._tracks[0].steps[0]
        plain = self.pattern.position in _OPENING_POSITIONS and first.position is not Position.OUTSIDE
        ahead = not self.follows_the_room or abs(wrapped(self.start.facing)) <= 90
        return plain and ahead and first.action not in (Action.CROSS_BEHIND, Action.CROSS_IN_FRONT)

    def can_precede(self, other: "Segment") -> bool:
        """Whether the feet, the couple's position and the alignment all let `other` come next."""
        end, start = self.end, other.start
        degrees, metres = _MISFIT_IN_CONTACT if self.pattern.technique.in_contact else _MISFIT
        twist = wrapped(end.opening - start.opening)
        least, most = _ALIGNMENTS if self.follows_the_room and other.follows_the_room else (-180, 180)
        return (
            all(None in feet or feet[0] is feet[1] for feet in zip(end.free, start.free, strict=True))
            and abs(twist) <= degrees
            and abs(end.partner - start.partner * _heading(twist / 2)) <= metres
            and least <= wrapped(end.facing - start.facing) <= most
        )

    def path(self, extra_turn: float, size: float) -> Points:
        """Of the dancers' middle, from 0, with so many degrees more to the left and steps of this size."""
        moves = np.diff(middles := self.bodies.mean(axis=0), prepend=middles[0])
        return np.cumsum(size * moves * np.exp(1j * np.radians(extra_turn) * self.turning))

    def halves(self, beat: float) -> "tuple[Segment, Segment] | None":
        """The steps before `beat` and those from it on, if every dancer steps on it."""
        first, second = {}, {}
        for role, track in self.pattern.tracks.items():
            at = next((n for n, step in enumerate(track.steps) if abs(step.beat - beat) < 1e-3), 0)
            if not at or track.steps[at - 1].weight != 1:
                return None
            last = track.steps[at - 1]
            left, right = (Place(at.real, at.imag, last.body + last.pivot) for at in stances(track)[at])
            later = tuple(replace(step, beat=step.beat - beat) for step in track.steps[at:])
            first[role] = replace(track, steps=track.steps[:at])
            second[role] = Track(left, right, last.foot, left.facing, later)
        whole = self.pattern
        rest = replace(whole, tracks=second, beats=whole.beats - beat, position=last.position, hold=last.hold)
        return Segment(replace(whole, tracks=first, beats=beat)), Segment(rest)

    @property
    def _tracks(self) -> list[Track]:
        return [self.pattern.tracks[role] for role in sorted(self.pattern.tracks, reverse=True)]

    def _stand(self, free: Sequence[Foot | None], facings: Sequence[float], moment: int) -> Stand:
        partner = (self.bodies[-1, moment] - self.bodies[0, moment]) / _heading(facings[0])
        return Stand(tuple(free), facings[0], facings[-1] - facings[0], complex(partner))


@dataclass(frozen=True)
class Placement:
    """A segment whose middle starts at `place`, turned by `rotation` degrees from its chart's alignments."""

    segment: Segment
    place: complex
    rotation: float
    extra_turn: float = 0
    size: float = 1

    @property
    def path(self) -> Points:
        return self.place + self.segment.path(self.extra_turn, self.size) * _heading(self.rotation)


def lay_out(placements: Sequence[Placement], first_beat: float) -> FloorPattern:
    """One pattern of them all, in which each dancer goes on from where her feet really are."""
    first = placements[0].segment.pattern
    starts = np.cumsum([0, *(placement.segment.pattern.beats for placement in placements)]).tolist()
    tracks = {}
    for role, opening in first.tracks.items():
        origin, turn = placements[0].segment.bodies[:, 0].mean(), placements[0].rotation
        feet = list(placements[0].place + (stances(opening)[0] - origin) * _heading(turn))
        left, right = (Place(at.real, at.imag, opening.body + turn) for at in map(complex, feet))
        steps: list[Step] = []
        for placement, start in zip(placements, starts, strict=False):
            facing = steps[-1].body + steps[-1].pivot if steps else left.facing
            steps += _placed_steps(placement, placement.segment.pattern.tracks[role], feet, facing, start)
        tracks[role] = Track(left, right, opening.standing, left.facing, tuple(steps))
    return replace(first, tracks=tracks, beats=starts[-1], first_beat=first_beat)


def _placed_steps(
    placement: Placement, track: Track, feet: list[complex], facing: float, start: float
) -> list[Step]:
    """Moves `feet`, the left's place and the right's, on to the end of the segment."""
    segment, own = placement.segment, stances(track)
    moments = np.searchsorted(segment.beats, [-1, *(step.beat + 1e-3 for step in track.steps)], "right") - 1
    # Whole turns are added so that she turns into the figure the short way.
    rotation = facing - track.body - wrapped(facing - track.body - placement.rotation)
    turns = rotation + placement.extra_turn * segment.turning[moments]
    headings = np.exp(1j * np.radians(turns))[:, None]
    wanted = (
        placement.path[moments, None] + (own - segment.bodies.mean(axis=0)[moments, None]) * headings
    ).tolist()
    standing = int(track.standing is Foot.RIGHT)
    behind = feet[standing] - wanted[0][standing]
    steps = []
    for step, places, turn in zip(track.steps, wanted[1:], turns[1:].tolist(), strict=True):
        side = int(step.foot is Foot.RIGHT)
        if step.action is Action.STEP:
            behind *= _CATCHING_UP
            feet[side] = places[side] + behind
        elif step.action not in (Action.REPLACE, Action.HOLD):
            feet[side] = feet[1 - side] + places[side] - places[1 - side]
        at = feet[side]
        steps.append(
            replace(
                step,
                beat=step.beat + start,
                x=at.real,
                y=at.imag,
                facing=step.facing + turn,
                body=step.body + turn,
            )
        )
    return steps


def _heading(degrees: float) -> complex:
    return complex(np.exp(1j * np.radians(degrees)))
