"""The faults in an aligned pair. A count gets the one explanation that accounts for most."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.ndimage import binary_dilation, find_objects, label

from motion.counts import FRAMES_PER_BEAT
from motion.feedback import cues
from motion.feedback.alignment import Alignment
from motion.feedback.balance import direction_of
from motion.feedback.limbs import LIMBS, Mask, mean_seen
from motion.feedback.pairing import INNER, OUTER, Pairing, by_count
from motion.skeleton import Array


class Kind(StrEnum):
    EARLY = "early"
    LATE = "late"
    ANGLE = "angle"
    RANGE = "range"
    SIDE = "side"
    SKIPPED = "skipped"
    BALANCE = "balance"


@dataclass(frozen=True)
class Finding:
    counts: slice
    kind: Kind
    cue: str
    limb: str | None = None
    # Counts for early, late and skipped; degrees for angle; a share for range; metres for balance.
    amount: float | None = None


# Set with `benchmarks.compare --dancers tuning`. Limits grow with the student's usual error, so that the
# report holds what stands out. One count must pass a limit, and its neighbours join at a share of it.
JOINS = 0.95
LAG_COUNTS, LAG_PER_USUAL, LAG_GAIN, LAG_JOINS = 0.15, 0.7, 0.03, 0.7
ARM_DEGREES, LEG_DEGREES, TORSO_DEGREES = 19, 14, 16
ANGLE_PER_USUAL, ANGLE_PER_SWING, USUAL_DEGREES_AT_MOST = 0.6, 0.05, 25
# An error that keeps its direction through a count, or lasts into the next, weighs more.
STEADY_WEIGHT, BRIEF_WEIGHT = 0.6, 0.8
RANGE_SHARE, RANGE_OF_USUAL, RANGE_SWING_DEGREES = 0.6, 0.66, 16
# A small movement cannot be judged for size, unless the limb does not make it at all.
FROZEN_SHARE, FROZEN_SWING_DEGREES = 0.35, 10
STILL_SHARE, MOVING_DEGREES = 0.3, 3.5
SIDE_SHARE, SIDE_DEGREES = 0.75, 6
OVERHANG_METRES, OVERHANG_JOINS = 0.13, 0.8
FACING_DEGREES = 75
CLOSE_DEGREES, LOOSENESS_POWER, ENDS_LEEWAY = 10, 0.6, 1.3
_NAMES = list(LIMBS)
_PAIRS = {None: [0, 1, 2, 3], "arms": [0, 2], "legs": [1, 3]}


def runs(strong: Mask, weak: Mask | None = None) -> list[slice]:
    """The runs of weak counts that hold a strong one."""
    labels, _ = label(strong if weak is None else weak | strong)
    return [run for (run,) in find_objects(labels) if strong[run].any()]


def find_faults(pairing: Pairing, opposite: Pairing, alignment: Alignment, overhang: Array) -> list[Finding]:
    """`opposite` pairs the student with the reference's mirror image.

    `overhang` (counts, frames, bearings) is how much further the student's weight is past the feet.
    """
    free = np.ones(len(pairing.errors), bool)
    found = []

    def explain(findings: Iterator[Finding]) -> None:
        for finding in list(findings):
            found.append(finding)
            free[finding.counts] = False

    explain(_skipped(pairing, alignment))
    found += _pauses(alignment, free)
    explain(_wrong_side(pairing, opposite, free))
    found += _off_balance(overhang, free)
    found += _off_time(pairing, alignment, free)
    small = list(_too_small(pairing, free))
    found += [*small, *_misplaced(pairing, free, small), *_facing(pairing, free)]
    return sorted(found, key=lambda finding: finding.counts.start)


def _swing(directions: Array, seen: Mask) -> Array:
    """(..., frames, segments, 3) -> (..., limbs): the degrees by which each limb strays from its middle."""
    middle = mean_seen(directions, seen[..., None], axis=-3)
    spread = np.maximum(1 - (middle**2).sum(axis=-1), 0) * seen.any(axis=-2)
    swing: Array = np.degrees(np.sqrt((spread[..., INNER] + spread[..., OUTER]) / 2))
    return swing


def _looseness(pairing: Pairing) -> float:
    """1 for a close copy, and more for a student whose limbs are all somewhat off all the time."""
    errors = pairing.limb_errors[pairing.limbs_seen]
    return max(1, float(np.median(errors)) / CLOSE_DEGREES) ** LOOSENESS_POWER if errors.size else 1


def _leeway(pairing: Pairing) -> Array:
    """For each count. Dancers come into the first and leave the last each in their own way."""
    leeway = np.full(len(pairing.errors), _looseness(pairing), float)
    leeway[[0, -1]] *= ENDS_LEEWAY
    return leeway


def _skipped(pairing: Pairing, alignment: Alignment) -> Iterator[Finding]:
    own, asked = (
        _swing(p.directions, pairing.seen).mean(axis=1) for p in (pairing.student, pairing.reference)
    )
    still = (own < STILL_SHARE * asked) & (asked > MOVING_DEGREES)
    missing = 1 - by_count(alignment.danced).mean(axis=1)
    # Much of the first count and the last may be the reference's own wait.
    missing[[0, -1]] = np.floor(missing[[0, -1]])
    for run in runs(still | (missing > 0.5)):
        yield Finding(run, Kind.SKIPPED, cues.skipped(run.stop - run.start), amount=run.stop - run.start)


def _pauses(alignment: Alignment, free: Mask) -> Iterator[Finding]:
    beside_a_skip = binary_dilation(~free)
    for frame, counts in alignment.pauses.items():
        count = min(round(frame / FRAMES_PER_BEAT), len(free) - 1)
        if not beside_a_skip[count]:
            yield Finding(slice(count, count + 1), Kind.LATE, cues.paused(counts), amount=counts)


def _wrong_side(pairing: Pairing, opposite: Pairing, free: Mask) -> Iterator[Finding]:
    seen = pairing.limbs_seen & opposite.limbs_seen
    free = free.copy()
    for name, limbs in _PAIRS.items():
        this, other = (each.limb_errors[:, limbs].mean(axis=1) for each in (pairing, opposite))
        better = free & seen[:, limbs].all(axis=1) & (other < SIDE_SHARE * this)
        degrees = SIDE_DEGREES * (2 if name else 1)
        for run in runs(better & (this - other > 1.5 * degrees), better & (this - other > degrees)):
            free[run] = False
            gains = (pairing.limb_errors - opposite.limb_errors)[run].mean(axis=0)
            alone = [part for part in ("arms", "legs") if gains[_PAIRS[part]].mean() > 0]
            limb = name or (alone[0] if len(alone) == 1 else None)
            yield Finding(run, Kind.SIDE, cues.wrong_side(limb), limb)


def _off_balance(overhang: Array, free: Mask) -> Iterator[Finding]:
    held = np.median(overhang, axis=1)
    worst = held.max(axis=1) * free
    for run in runs(worst > OVERHANG_METRES, worst > OVERHANG_METRES * OVERHANG_JOINS):
        direction = direction_of(held[run].mean(axis=0))
        yield Finding(run, Kind.BALANCE, cues.off_balance(direction), amount=float(worst[run].max()))


def _off_time(pairing: Pairing, alignment: Alignment, free: Mask) -> Iterator[Finding]:
    lag, gain = (by_count(values).mean(axis=1) for values in (alignment.lag, alignment.gain))
    limit = (LAG_COUNTS + LAG_PER_USUAL * np.median(np.abs(lag))) * _leeway(pairing) ** 0.5
    for kind, off in ((Kind.EARLY, -lag * free), (Kind.LATE, lag * free)):
        for run in runs((off > limit) & (gain > LAG_GAIN), off > limit * LAG_JOINS):
            counts = float(off[run].max())
            yield Finding(run, kind, cues.off_time(counts, late=kind is Kind.LATE), amount=counts)


def _too_small(pairing: Pairing, free: Mask) -> Iterator[Finding]:
    span = min(3, len(free))

    def windows(values: Array) -> Array:
        spans = np.moveaxis(sliding_window_view(values, span, axis=0), -1, 1)
        return spans.reshape(len(spans), -1, *values.shape[2:])

    seen = windows(pairing.seen.astype(np.float32)) > 0
    own, asked = (_swing(windows(poses.directions), seen) for poses in (pairing.student, pairing.reference))
    judged = sliding_window_view(pairing.limbs_seen & free[:, None], span, axis=0).all(axis=-1)
    frozen = (asked > FROZEN_SWING_DEGREES) & (own < FROZEN_SHARE * asked)
    shares = np.where(judged & ((asked > RANGE_SWING_DEGREES) | frozen), own / np.maximum(asked, 1), 1)
    for limb, name in enumerate(_NAMES):
        usual = min(float(np.quantile(shares[:, limb], 0.6)), 1.2)
        limit = max(RANGE_SHARE, RANGE_OF_USUAL * usual) / _looseness(pairing) ** 0.5
        small = np.zeros(len(free), bool)
        for run in runs(shares[:, limb] < limit):
            # The windows at the ends of a long run reach past the fault.
            spare = int(run.stop - run.start > 2)
            small[run.start + spare : run.stop + span - 1 - spare] = True
        for run in runs(small):
            share = float(shares[max(0, run.start - 1) : run.stop, limb].min())
            yield Finding(run, Kind.RANGE, cues.too_small(name, share), name, share)


def _misplaced(pairing: Pairing, free: Mask, small: list[Finding]) -> Iterator[Finding]:
    judged = pairing.limbs_seen & free[:, None]
    errors = pairing.limb_errors
    weighed = (STEADY_WEIGHT * pairing.limb_offsets + (1 - STEADY_WEIGHT) * errors) * judged
    beside = np.pad(weighed, ((1, 1), (0, 0)))
    lasting = (weighed + np.minimum(weighed, np.maximum(beside[:-2], beside[2:]))) / 2
    weighed = np.maximum(lasting, BRIEF_WEIGHT * weighed)
    swing, leeway = _swing(pairing.reference.directions, pairing.seen), _leeway(pairing)
    for limb, name in enumerate(_NAMES):
        if not judged[:, limb].any():
            continue
        usual = min(float(np.median(weighed[judged[:, limb], limb])), USUAL_DEGREES_AT_MOST)
        least = {"arm": ARM_DEGREES, "leg": LEG_DEGREES, "torso": TORSO_DEGREES}[name.split()[-1]]
        excess = weighed[:, limb] / (least + ANGLE_PER_USUAL * usual + ANGLE_PER_SWING * swing[:, limb])
        excess /= leeway
        for finding in small:
            if finding.limb == name:
                excess[finding.counts] = 0
        for run in runs(excess > 1, excess > JOINS):
            worst, segments = run.start + int(excess[run].argmax()), LIMBS[name]
            seen = pairing.seen[worst][:, segments].all(axis=1)
            own, asked = (
                p.directions[worst, seen][:, segments] for p in (pairing.student, pairing.reference)
            )
            yield Finding(run, Kind.ANGLE, cues.misplaced(name, own, asked), name, float(errors[worst, limb]))


def _facing(pairing: Pairing, free: Mask) -> Iterator[Finding]:
    turn = pairing.turn.mean(axis=1) * free
    # The camera's side is the turn that most counts agree on.
    sides = np.exp(1j * np.linspace(0, 2 * np.pi, 72, endpoint=False))
    camera = sides[(np.abs(np.angle(turn[:, None] / sides)) * np.abs(turn[:, None])).sum(axis=0).argmin()]
    degrees = np.degrees(np.angle(turn / camera)) * (np.abs(turn) > 0.6)
    for run in runs(np.abs(degrees) > FACING_DEGREES, np.abs(degrees) > FACING_DEGREES * JOINS):
        worst = float(max(degrees[run], key=abs))
        yield Finding(run, Kind.ANGLE, cues.facing(worst), "body", abs(worst))
