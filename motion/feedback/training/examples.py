"""One dancer's takes as reference and student, with faults put in, as the network sees them."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from motion.clip import Motion, cut, resample
from motion.counts import beat_grid
from motion.feedback.aligning.pulse import Heard
from motion.feedback.faults.evidence import Evidence, gather
from motion.feedback.faults.fault import Kind
from motion.feedback.faults.features import features_of
from motion.feedback.faults.network import OF_A_LIMB, OF_THE_BODY
from motion.feedback.limbs import LIMBS, Mask
from motion.feedback.pairing import by_count
from motion.feedback.training.slips import Random, Slip, with_a_slip, with_other_arms, with_poor_depth
from motion.formats.aistpp import parse_name, read_sequence
from motion.learning.dataset import open_data_set
from motion.pose.training.simulated_camera import through_camera
from motion.skeleton import Array, Joint
from runtime.errors import BadInputError

COUNTS = 16
_FPS = 30
_ALONE, _VARIED, _KNOWN_AS_FILMED = 0.08, 0.55, 0.55
# The odds that neither is filmed, the student, and both. A take alone is its own reference.
_CAMERAS, _CAMERAS_ALONE = (0.55, 0.2, 0.25), (0.3, 0.7, 0)
_LENGTHS = {1: 0.04, 2: 0.36, 3: 0.16, 4: 0.2, 5: 0.06, 7: 0.06, 10: 0.03, COUNTS: 0.09}
_UPPER_BODY = [joint for joint in Joint if joint >= Joint.NECK]
_LEGS = [Joint.LEFT_KNEE, Joint.RIGHT_KNEE, Joint.LEFT_ANKLE, Joint.RIGHT_ANKLE]
_HIDDEN = [_UPPER_BODY, _LEGS, [*_LEGS, Joint.PELVIS, Joint.LEFT_HIP, Joint.RIGHT_HIP]]
# A real difference this large is not taught as right.
_GLARING_DEGREES, _GLARING_COUNTS = 55, 0.4


@dataclass
class Take:
    captured: Motion
    seed: int

    @cached_property
    def filmed(self) -> Motion:
        try:
            return replace(through_camera(self.captured, self.seed), beats=self.captured.beats)
        except BadInputError:
            return self.captured


class Example(NamedTuple):
    """Padded to COUNTS. A label is 1, 0, or NaN where either answer is right."""

    features: Array
    seen: Mask
    of_a_limb: Array
    of_the_body: Array


def read_takes(aistpp: Path, wanted: Callable[[int], bool]) -> list[list[Take]]:
    """Each dancer's takes of each choreography. An advanced one has a single take."""
    groups = defaultdict(list)
    with open_data_set(aistpp) as data:
        for seed, file in enumerate(data.files):
            name = parse_name(file.name)
            if wanted(name.dancer) and file.name not in (data.ignored or ()):
                take = Take(resample(read_sequence(file.content(), name), _FPS), seed)
                groups[file.name if name.advanced else (name.choreography, name.dancer)].append(take)
    return list(groups.values())


def draw_example(takes: list[Take], random: Random) -> Example:
    alone = len(takes) == 1 or random.random() < _ALONE
    pair = [takes[index] for index in random.permutation(len(takes))[: 1 if alone else 2]] * 2
    cameras = [(0, 0), (0, 1), (1, 1)][random.choice(3, p=_CAMERAS_ALONE if alone else _CAMERAS)]
    both = [take.filmed if camera else take.captured for take, camera in zip(pair, cameras, strict=False)]
    # Ten dancers' own arms and counts are soon learned by heart.
    varied = random.random() < _VARIED
    beats = random.choice([0.5, 1, 2], p=[0.25, 0.65, 0.1]) if varied else 1
    reference, student = _same_part(with_other_arms(both, random) if varied else both, beats, random)
    slips = _slips(student, 0.65 if alone and not any(cameras) else 1, random)
    both = [reference, slips[-1].motion if slips else student]
    known = random.random() < _KNOWN_AS_FILMED
    reference, student = (
        _as_read(take, known, random) if camera else take for take, camera in zip(both, cameras, strict=True)
    )
    evidence = gather(replace(_partly_hidden(student, random), beats=None), reference, Heard())
    match = evidence.matches[0]
    parts = (features_of(evidence, match, slice(None)), match.pairing.limbs_seen, *_labels(evidence, slips))
    return Example._make(
        np.pad(part, [(0, COUNTS - len(part))] + [(0, 0)] * (part.ndim - 1)) for part in parts
    )


def _same_part(takes: list[Motion], beats: float, random: Random) -> list[Motion]:
    """With so many `beats` a count. Often short, so that nothing repeats, or backwards, or off the beat."""
    units = [beats * 60 / (take.bpm or 120) for take in takes]
    whole = min(take.seconds / unit for take, unit in zip(takes, units, strict=True))
    shift = random.random() * (random.random() < 0.5)
    counts = min(int(whole - shift + 0.1), COUNTS if random.random() < 0.75 else int(random.integers(6, 13)))
    first = shift + random.integers(max(1, int(whole - shift - counts + 1)))
    order = slice(None, None, -1 if random.random() < 0.35 else 1)
    parts = [
        cut(take, first * unit, (first + counts) * unit) for take, unit in zip(takes, units, strict=True)
    ]
    return [
        Motion(part.joints[order], _FPS, part.confidence[order], beat_grid(60 / unit, part.seconds))
        for part, unit in zip(parts, units, strict=True)
    ]


def _slips(take: Motion, subtlety: float, random: Random) -> list[Slip]:
    """Each one's motion holds the earlier ones. Only faults of different limbs overlap."""
    assert take.beats is not None
    counts, wanted = len(take.beats), random.choice(4, p=[0.1, 0.4, 0.35, 0.15])
    slips: list[Slip] = []
    for _ in range(4 * wanted):
        length = min(int(random.choice(list(_LENGTHS), p=list(_LENGTHS.values()))), counts)
        start = random.integers(counts - length + 1) + random.normal(0, 0.15)
        stop = start + length + random.normal(0, 0.1)
        slip = with_a_slip(slips[-1].motion if slips else take, start, stop, subtlety, random)
        if slip and not any(_clash(slip, other) for other in slips):
            slips.append(slip)
        if len(slips) == wanted:
            break
    return slips


def _clash(first: Slip, second: Slip) -> bool:
    if max(first.start - second.stop, second.start - first.stop) > 1.5:
        return False
    return bool({*first.limbs} & {*second.limbs}) or not (first.limbs and second.limbs)


def _as_read(take: Motion, known: bool, random: Random) -> Motion:
    """A file of bare joints does not tell that a camera saw them."""
    if known:
        return with_poor_depth(replace(take, confidence=take.confidence.clip(max=0.9)), random)
    return replace(take, confidence=take.confidence.round())


def _partly_hidden(take: Motion, random: Random) -> Motion:
    confidence, chance = take.confidence.copy(), random.random()
    if chance < 0.1:
        confidence[:, _HIDDEN[random.integers(len(_HIDDEN))]] = 0
    elif chance < 0.15:
        confidence[random.integers(take.frames) :][: take.frames // 4] = 0
    return replace(take, confidence=confidence)


def _labels(evidence: Evidence, slips: list[Slip]) -> tuple[Array, Array]:
    alignment, pairing = evidence.alignment, evidence.pairing
    counts = len(pairing.seen)
    of_a_limb, of_the_body = (
        np.zeros((counts, len(LIMBS), len(OF_A_LIMB))),
        np.zeros((counts, len(OF_THE_BODY))),
    )
    of_a_limb[pairing.limb_offsets > _GLARING_DEGREES, OF_A_LIMB.index(Kind.ANGLE)] = np.nan
    for kind in (Kind.EARLY, Kind.LATE):
        of_the_body[
            np.abs(evidence.matches[0].lag.mean(axis=1)) > _GLARING_COUNTS, OF_THE_BODY.index(kind)
        ] = np.nan
    middles = evidence.first_count - 0.5 + np.arange(counts)
    for slip in slips:
        inside = np.minimum(middles - slip.start, slip.stop - middles)
        label = np.select([inside > 0.15, inside > -0.2], [1, np.nan], 0)
        if slip.limbs:
            told = [of_a_limb[:, limb, OF_A_LIMB.index(slip.kind)] for limb in slip.limbs]
        else:
            told = [of_the_body[:, OF_THE_BODY.index(slip.kind)]]
        for each in told:
            each[label != 0] = label[label != 0]
    # Where the two were lined up on another repeat, the fault is not on the counts that it was put in.
    due = evidence.times * evidence.student.seconds / evidence.reference.seconds
    astray = by_count(np.abs(alignment.seconds - due)).mean(axis=1) > 1.5 * alignment.count_seconds
    of_a_limb[astray], of_the_body[astray] = np.nan, np.nan
    return of_a_limb, of_the_body
