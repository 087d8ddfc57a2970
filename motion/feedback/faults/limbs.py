"""Limbs that are misplaced or move too little, beyond what a dancer's own repeats differ by."""

from collections.abc import Iterator

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.ndimage import binary_opening

from motion.feedback import cues
from motion.feedback.faults.evidence import Evidence
from motion.feedback.faults.fault import Finding, Kind, lasting, runs
from motion.feedback.limbs import LIMBS, Mask
from motion.feedback.pairing import Pairing, by_limb, degrees_of, least_against
from motion.skeleton import Array

# Set with `benchmarks/compare.py --dancers tuning`. In degrees, for each of LIMBS: a slip of two counts by
# a student who usually strays by 12°, a habit, and the swing that a limb must lack to be too small.
SLIP, HABIT, SHORT = np.array([(26, 22, 10), (18, 15, 4.5)] * 2 + [(24, 17, 12)]).T
USUAL_DEGREES, USUAL_QUANTILE, USUAL_POWER = 12, 0.7, 0.56
SIGN_WEIGHTS = (0.44, 0.24, 0.32)
# These grow by a share of the error in the student's other limbs.
HABIT_PER_BODY, SHORT_PER_BODY = 0.65, 0.3
HABIT_SHARE, HABIT_COUNTS = 0.45, 4
GLARING_DEGREES, BRIEF_WEIGHT = 63, 0.6
# The share of an error along a camera's line of sight that is put down to the camera.
DEPTH_DOUBT = 0.15
ENDS_LEEWAY, JOINS = 1.15, 0.6
RANGE_COUNTS, RANGE_SHARE, RANGE_EACH, RANGE_HABIT = 4, 0.68, 0.75, 0.68
# Keeps a sign near zero from outweighing the others.
_FLOOR_DEGREES = 8
_LEAST_USUAL, _PLAINLY_UNREPEATED = 4, 40  # degrees
_REPEAT_COUNTS = (2, 3, 4, 6, 8)


def too_small(evidence: Evidence, free: Mask) -> Iterator[Finding]:
    pairing, span = evidence.pairing, min(RANGE_COUNTS, len(free))

    def windows(values: Array | Mask) -> Array:
        return np.asarray(sliding_window_view(values, span, axis=0))

    judged = windows(pairing.limbs_seen & free[:, None]).min(axis=-1)
    own, asked = pairing.swings(span)
    for other in evidence.others:
        asked = np.where(
            windows(other.limbs_seen).min(axis=-1), np.minimum(asked, other.swings(span)[1]), asked
        )
    least = SHORT * evidence.leeway + SHORT_PER_BODY * pairing.usual_error
    shares = own / np.maximum(asked, 1)
    # Moves of full size within the counts show a variation, and no lack of reach.
    own_each, asked_each = (windows(swings).sum(axis=-1) for swings in pairing.swings())
    within = own_each / np.maximum(asked_each, 1)
    for limb, name in enumerate(LIMBS):
        moves = judged[:, limb] & (asked[:, limb] > least[limb])
        if not moves.any():
            continue
        short = moves & (asked - own > least)[:, limb]
        usual = min(float(np.quantile(shares[moves, limb], 0.7)), 1.2)
        if usual < RANGE_HABIT:
            short &= shares[:, limb] < RANGE_HABIT
        else:
            short &= (shares[:, limb] < RANGE_SHARE * usual) & (within[:, limb] < RANGE_EACH * usual)
        small = np.zeros(len(free), bool)
        for run in runs(short):
            # The windows at the ends of a run reach past the fault.
            spare = int(span > 2 and run.stop - run.start > 1)
            small[run.start + spare : run.stop + span - 1 - spare] = True
        for run in runs(small):
            near = slice(max(0, run.start - span + 1), run.stop)
            share = float(shares[near, limb][short[near]].min())
            yield Finding(run, Kind.RANGE, cues.too_small(name, share), name, share)


def misplaced(evidence: Evidence, free: Mask, small: list[Finding]) -> Iterator[Finding]:
    pairing = evidence.pairing
    judged = pairing.limbs_seen & free[:, None]

    def offset(each: Pairing) -> Array:
        depth = sum(
            share for share, filmed in zip(each.depth_shares, evidence.by_camera, strict=True) if filmed
        )
        return np.asarray(each.limb_offsets * (1 - DEPTH_DOUBT * np.minimum(depth, 1)))

    offsets = judged * least_against([pairing, *evidence.others, *evidence.repeats], offset)
    glaring = lasting(offsets, BRIEF_WEIGHT) > GLARING_DEGREES
    unrepeated = _unrepeated(pairing)
    for limb, (name, segments) in enumerate(LIMBS.items()):
        if not judged[:, limb].any():
            continue
        slip, habit = SLIP[limb] * evidence.leeway, HABIT[limb] * evidence.leeway
        wrong = glaring[:, limb] | _slips(
            pairing, limb, judged[:, limb], offsets[:, limb], unrepeated[:, limb], slip
        )
        # A limb that stays in the wrong place, or is there half the time, is never taken for a free one.
        rest = np.delete(pairing.limb_errors, limb, axis=1)[np.delete(judged, limb, axis=1)]
        astray = offsets[:, limb] > habit + HABIT_PER_BODY * (np.median(rest) if rest.size else 0)
        often = astray[judged[:, limb]].mean() >= HABIT_SHARE
        wrong |= astray if often else binary_opening(astray, np.ones(HABIT_COUNTS))
        for finding in small:
            wrong[finding.counts] &= finding.limb != name
        for run in runs(wrong):
            worst = run.start + int(offsets[run, limb].argmax())
            seen = pairing.seen[worst][:, segments].all(axis=1)
            own, asked = (
                p.directions[worst, seen][:, segments] for p in (pairing.student, pairing.reference)
            )
            degrees = float(pairing.limb_errors[worst, limb])
            yield Finding(run, Kind.ANGLE, cues.misplaced(name, own, asked), name, degrees)


def _slips(
    pairing: Pairing, limb: int, judged: Mask, offsets: Array, unrepeated: Array, least: float
) -> Mask:
    """The counts of each pair in which the limb leaves the student's own way of holding it."""
    both = judged[1:] & judged[:-1]
    slips = np.zeros(len(judged), bool)
    if not both.any():
        return slips
    unusual = pairing.offsets - np.median(pairing.offsets[judged], axis=0)
    strays = by_limb(degrees_of((unusual[1:] + unusual[:-1]) / 2))[:, limb]
    missed = np.minimum(offsets[1:], offsets[:-1])
    alone = np.clip(np.minimum(unrepeated[1:], unrepeated[:-1]), strays / 2, _PLAINLY_UNREPEATED)
    # Three signs must agree. It is unlike her other counts, every reference, and her own repeats.
    signs = np.log(np.array([strays, missed, alone]) + _FLOOR_DEGREES)
    size = np.exp(np.average(signs, axis=0, weights=SIGN_WEIGHTS)) - _FLOOR_DEGREES
    # A limb that often strays is free in this dance, and is given room.
    usual = max(float(np.quantile(strays[both], USUAL_QUANTILE)), _LEAST_USUAL)
    room = ((usual + _FLOOR_DEGREES) / (USUAL_DEGREES + _FLOOR_DEGREES)) ** USUAL_POWER
    limit = np.full(len(size), (least + _FLOOR_DEGREES) * room - _FLOOR_DEGREES)
    # Dancers come into the first count and leave the last each in their own way.
    limit[[0, -1]] *= ENDS_LEEWAY
    for run in runs(both & (size > limit) & (missed > limit / 2)):
        counts = slice(run.start, run.stop + 1)
        slips[counts] = offsets[counts] > JOINS * np.median(offsets[counts])
    return slips


def _unrepeated(pairing: Pairing) -> Array:
    """(counts, limbs): how far each miss is from the likest one a bar or a phrase before or after."""
    least = np.full(pairing.limbs_seen.shape, np.inf)
    for apart in _REPEAT_COUNTS:
        change = by_limb(degrees_of(pairing.misses[apart:] - pairing.misses[:-apart]).mean(axis=1))
        change[~(pairing.limbs_seen[apart:] & pairing.limbs_seen[:-apart])] = np.inf
        for counts in (least[apart:], least[:-apart]):
            np.minimum(counts, change, out=counts)
    return least
