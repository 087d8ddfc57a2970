"""A step on the wrong foot, and a foot that arrives without taking the weight."""

from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np

from motion.clip import Motion
from motion.counts import FRAMES_PER_BEAT
from motion.feedback import cues
from motion.feedback.aligning.alignment import Alignment
from motion.feedback.faults.fault import Finding, Kind
from motion.feedback.limbs import Mask
from motion.skeleton import Array
from motion.steps.footfalls import footfalls_of
from motion.steps.pattern import Action, Foot

# In counts: two footfalls this near are the same one. Quicker steps cannot be told from their neighbours.
_SAME_STEP, _SLOW_ENOUGH = 0.3, 0.7
_WRONG_STEPS = 3
_LEAST_STRIDE = 0.07  # metres


class Tread(NamedTuple):
    # In counts from the start of the dance. The foot is the one that the student uses, or should.
    place: float
    foot: Foot
    action: Action
    # It travels, and stays near the floor.
    plain: bool


def treads_of(student: Motion, reference: Motion, times: Array, alignment: Alignment) -> list[list[Tread]]:
    """The student's, and the reference's."""
    places = (np.arange(len(times)) / FRAMES_PER_BEAT)[alignment.danced]

    def treads(motion: Motion, seconds: Array, mirrored: bool) -> list[Tread]:
        return [
            Tread(
                float(np.interp(fall.second, seconds, places)),
                fall.foot.other if mirrored else fall.foot,
                fall.action,
                not fall.sprung and abs(fall.travel) > _LEAST_STRIDE,
            )
            for fall in footfalls_of(motion)
            if seconds[0] <= fall.second <= seconds[-1]
        ]

    own_seconds = np.maximum.accumulate(alignment.seconds[alignment.danced])
    return [
        treads(student, own_seconds, False),
        treads(reference, times[alignment.danced], alignment.mirrored),
    ]


def footwork(own: list[Tread], asked: list[Tread], free: Mask) -> Iterator[Finding]:
    def count_of(tread: Tread) -> int:
        return min(int(tread.place + _SAME_STEP), len(free) - 1)

    def answer(step: Tread) -> Tread | None:
        near = [tread for tread in own if abs(tread.place - step.place) < _SAME_STEP]
        return near[0] if len(near) == 1 and near[0].plain and free[count_of(step)] else None

    def on_the_other_foot(step: Tread) -> bool:
        tread = answer(step)
        return tread is not None and tread.action is Action.STEP and tread.foot is not step.foot

    steps = [
        step
        for step, then in pairwise([*asked, Tread(np.inf, Foot.LEFT, Action.STEP, False)])
        if step.action is Action.STEP and step.plain and then.place - step.place > _SLOW_ENOUGH
    ]
    for step, then in pairwise(steps):
        tread = answer(step)
        # A foot that stays free shows itself by taking the next step too.
        untaken = tread is not None and tread.action is Action.TOUCH and tread.foot is step.foot
        if (
            untaken
            and then.foot is not step.foot
            and then.place - step.place < 2.5
            and on_the_other_foot(then)
        ):
            counts = slice(count_of(step), count_of(step) + 1)
            yield Finding(counts, Kind.WEIGHT, cues.weight_not_taken(step.foot), f"{step.foot} leg")
    for wrong, group in groupby(steps, on_the_other_foot):
        if wrong and len(run := list(group)) >= _WRONG_STEPS:
            counts = slice(count_of(run[0]), count_of(run[-1]) + 1)
            yield Finding(counts, Kind.SIDE, cues.wrong_foot(run[0].foot), "legs")
