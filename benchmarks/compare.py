"""Faults found, false alarms and speed of `compare`, on pairs of real takes from AIST++.

python benchmarks/compare.py AISTPP_FOLDER [--dancers tuning] [--camera] [--references N] [--repeats]
python benchmarks/compare.py AISTPP_FOLDER (--others | --copies | --live | --speed | --video FILE)

The reference and the student are one dancer's takes of one choreography at two tempi. Thresholds were
set on the dancers of fold 0 ("tuning"). The figures to report are those of the other two folds.
"""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np

from benchmarks.workbench import argument_parser, sized
from dancekg.output import table
from motion.clip import Motion, cut, mirror, resample, rescale, turn
from motion.counts import count_edges, joints_by_count
from motion.feedback.comparison import Comparison, compare
from motion.feedback.live import balance_now
from motion.formats.aistpp import parse_name, read_sequence
from motion.formats.reading import read_motion
from motion.learning.dataset import open_data_set
from motion.skeleton import JOINT_COUNT, Joint
from runtime.errors import BadInputError
from tests.motion.feedback.injected_faults import (
    CHAINS,
    Injected,
    apart,
    leans,
    leaves_out,
    misplaced,
    off_time,
    other_side,
    stands_through,
    too_small,
)

PAIRED_MOTION = "gJS_sBM_cAll_d01_mJS0_ch04"
# Two takes repeat each other when, on their true beat grids, wrists and ankles are this near on average.
REPEAT_METRES = 0.2
Pairs = dict[tuple[str, int, int], list[Motion]]
Random = np.random.Generator
Film = Callable[[Motion, Random], Motion]
HIDDEN = {
    "whole body": [],
    "cut at the waist": [Joint.PELVIS, *CHAINS["left leg"], *CHAINS["right leg"]],
    "legs alone": [joint for joint in Joint if joint >= Joint.NECK],
}


def takes(folder: Path, folds: set[int], random: Random, every: int) -> Pairs:
    """The takes of each genre, choreography and dancer, in a random order."""
    groups = defaultdict(list)
    with open_data_set(folder) as data:
        for file in data.files:
            name = parse_name(file.name)
            if not name.advanced and name.fold in folds and file.name not in (data.ignored or ()):
                groups[name.genre, name.choreography, name.dancer].append((file, name))
        return {
            key: [read_sequence(files[i][0].content(), files[i][1]) for i in random.permutation(len(files))]
            for key, files in sorted(groups.items())[::every]
            if len(files) > 1
        }


def injectors(random: Random) -> dict[str, Callable[[Motion, int], Injected | None]]:
    def limb(*kinds: str) -> str:
        return str(random.choice([name for name in CHAINS if name.endswith(kinds)]))

    def bearing() -> float:
        return random.uniform(0, 2 * np.pi)

    return {
        "early": partial(off_time, late=False),
        "late": partial(off_time, late=True),
        "arm angle": lambda motion, first: misplaced(motion, first, limb("arm"), bearing()),
        "leg angle": lambda motion, first: misplaced(motion, first, limb("leg"), bearing()),
        "elbow or knee": lambda motion, first: misplaced(motion, first, limb("arm", "leg"), bearing(), True),
        "range": lambda motion, first: too_small(motion, first, limb("arm", "leg")),
        "arm angle throughout": lambda motion, _: misplaced(motion, 1, limb("arm"), bearing(), length=16),
        "range throughout": lambda motion, _: too_small(motion, 1, limb("arm", "leg"), length=16),
        "side": other_side,
        "stood through": stands_through,
        "left out": leaves_out,
        "balance": lambda motion, first: leans(motion, first, random.random() < 0.5),
    }


def faulty(student: Motion, random: Random) -> Iterator[tuple[str, Injected]]:
    for name, inject in injectors(random).items():
        attempts = (inject(student, int(first)) for first in random.permutation(np.arange(3, 13))[:4])
        if injected := next(filter(None, attempts), None):
            yield name, injected


def as_filmed(motion: Motion, random: Random) -> Motion:
    """From any side, at any size, at 30 frames a second, without beats."""
    seen = rescale(turn(resample(motion, 30), random.uniform(0, 360)), random.uniform(0.7, 1.1))
    return replace(seen, beats=None)


def finds(result: Comparison, injected: Injected) -> bool:
    """The right kind and limb, on one of its counts, and starting and ending within a count of it."""
    first, last = injected.counts[0], injected.counts[-1]
    return any(
        fault.kind == injected.kind
        and injected.limb in (None, fault.limb)
        and first - 1 <= fault.count <= last
        and first <= fault.last_count <= last + 1
        for fault in result.faults
    )


def flagged(result: Comparison) -> float:
    """A take that is not recognised as the same dance has all its counts flagged."""
    counts = {count for fault in result.faults for count in range(fault.count, fault.last_count + 1)}
    return len(counts) / len(result.counts) if result.same_dance else 1


def by_camera(motion: Motion, random: Random) -> Motion:
    from motion.pose.training.simulated_camera import through_camera

    return through_camera(motion, int(random.integers(2**31)))


def judged(film: Film, student: Motion, reference: Motion, random: Random, others=()) -> Comparison | None:
    """None if it is refused, as when the simulated camera hides most of the dancer."""
    with suppress(BadInputError):
        return compare(film(student, random), reference, others=others)
    return None


def summary(name: str, results: list[Comparison | None]) -> tuple[object, ...]:
    kept = list(filter(None, results))
    shares = [(r.same_dance, not r.maybe_another_dance, r.copy, flagged(r)) for r in kept]
    median = np.median([result.score for result in kept])
    return (
        name,
        f"{len(kept)} of {len(results)}",
        f"{median:.0f}",
        *(f"{s:.1%}" for s in np.mean(shares, axis=0)),
    )


def print_summaries(results: dict[str, list[Comparison | None]]) -> None:
    headings = ("Student", "Judged", "Median score", "Same dance", "Surely", "A copy", "Counts flagged")
    print(table(headings, [summary(*each) for each in sorted(results.items())]))


def accuracy(pairs: Pairs, random: Random, film: Film, references: int, only_repeats: bool) -> None:
    hits, results = defaultdict(list), defaultdict(list)
    for reference, student, *others in pairs.values():
        grids = (joints_by_count(take).reshape(-1, JOINT_COUNT, 3) for take in (reference, student))
        repeats, others = apart(*grids) < REPEAT_METRES, others[: references - 1]
        if only_repeats and not repeats:
            continue
        for name, injected in faulty(student, random):
            result = judged(film, injected.motion, reference, random, others)
            hits[name].append((bool(result) and finds(result, injected), repeats))
        clean = judged(film, student, reference, random, others)
        results["clean take"].append(clean)
        results[f"clean take, {'repeats' if repeats else 'differs'}"].append(clean)
    hits["all"] = [hit for kind in hits.values() for hit in kind]
    rows = []
    for name, cases in hits.items():
        found, repeated = np.array(cases).T
        share = found[repeated].sum() / max(repeated.sum(), 1)
        rows.append((name, len(found), f"{found.mean():.1%}", repeated.sum(), f"{share:.1%}"))
    print(table(("Fault", "Cases", "Found", "Where the take repeats", "Found"), rows))
    print_summaries(results)


def other_dances(pairs: Pairs, random: Random, film: Film) -> None:
    results = defaultdict(list)
    for key, (reference, *_) in pairs.items():
        genre, choreography, dancer = key
        students = {
            "another dancer": [
                own[0] for other, own in pairs.items() if other[:2] == key[:2] and other != key
            ],
            "another dance of the genre": pairs.get((genre, choreography % 10 + 1, dancer), []),
            "another genre": [own[0] for other, own in pairs.items() if other[0] != genre],
        }
        for name, motions in students.items():
            if motions:
                results[name].append(judged(film, motions[random.integers(len(motions))], reference, random))
    print_summaries(results)


def copies(pairs: Pairs, random: Random) -> None:
    """The reference cut anywhere to 2.5 s or more, at another rate, mirrored or not, whole or half a body.

    Each is also played whole, at 0.7 to 1.4 times its speed.
    """
    results = defaultdict(list)
    for reference, *_ in pairs.values():
        for name, hidden in HIDDEN.items():
            length = random.uniform(2.5, reference.seconds)
            start = random.choice([0, 1, random.random()]) * (reference.seconds - length)
            part = resample(cut(reference, start, start + length), random.choice([24, 25, 30]))
            part = replace(part, confidence=part.confidence * ~np.isin(np.arange(JOINT_COUNT), hidden))
            film = (lambda motion, _: mirror(motion)) if random.random() < 0.5 else (lambda motion, _: motion)
            results[name].append(judged(film, part, reference, random))
        faster = replace(reference, fps=reference.fps * random.uniform(0.7, 1.4), beats=None)
        results["at another speed"].append(judged(as_filmed, faster, reference, random))
    print_summaries(results)
    every = [result for each in results.values() for result in each if result]
    print(f"{sum(bool(result.faults) for result in every)} of {len(every)} copies get a fault.")


def live(pairs: Pairs, random: Random) -> None:
    """A stream at 30 frames a second, asked about its last second."""

    def warns(motion: Motion, second: float) -> bool:
        return balance_now(resample(cut(motion, second - 1, second), 30)).warning

    clean, leaning = [], []
    for _, take, *_ in pairs.values():
        clean += [warns(take, second) for second in np.arange(1, take.seconds, 0.5)]
        first = int(random.integers(4, 13))
        if injected := leans(take, first, random.random() < 0.5):
            seconds = np.arange(*count_edges(take)[[first - 1, first + 1]], 0.1)
            leaning.append(any(warns(injected.motion, second) for second in seconds))
    rows = [("moments of clean dancing", clean), ("leans", leaning)]
    print(table(("Stream", "Cases", "Warned"), [(name, len(v), f"{np.mean(v):.1%}") for name, v in rows]))


def speed(pairs: list[list[Motion]]) -> None:
    rows = []
    for joined in sized((1, 8, 24, 56), (1,)):
        reference, student = (
            Motion(np.concatenate([_at_120(pair[side]) for pair in pairs[:joined]]), 60) for side in (0, 1)
        )
        reference = replace(reference, beats=np.arange(16 * joined) / 2)
        laps = []
        for _ in range(3):
            start = time.process_time()
            result = compare(student, reference)
            laps.append(time.process_time() - start)
        rows.append(
            (f"{student.seconds:.0f}", f"{min(laps):.3f}", f"{student.seconds / min(laps):.0f}", result.score)
        )
    print(table(("Seconds of dance", "Processor seconds", "Times real time", "Score"), rows))


def _at_120(motion: Motion) -> np.ndarray:
    return motion.joints[np.linspace(0, motion.frames - 1, 480).round().astype(int)]


def phone_clip(video: Path, folder: Path) -> None:
    """The video, and the motion capture of that very take, against each of the dancer's takes."""
    with open_data_set(folder) as data:
        references = {
            file.name: read_sequence(file.content(), name)
            for file in data.files
            if replace(name := parse_name(file.name), music="JS0") == parse_name(PAIRED_MOTION)
        }
    students = {"video": read_motion(video), "motion capture": references[PAIRED_MOTION]}
    rows = []
    for (name, reference), (source, student) in product(references.items(), students.items()):
        result = compare(student, reference)
        rows.append((name, source, result.score, f"{flagged(result):.0%}"))
    print(table(("Reference", "Student", "Score", "Counts flagged"), rows))


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("aistpp", type=Path)
    parser.add_argument("--dancers", choices=("tuning", "test"), default="test")
    parser.add_argument("--video", type=Path, help=f"Only compare this video of {PAIRED_MOTION}.")
    parser.add_argument("--camera", action="store_true", help="The student is seen by a simulated camera.")
    parser.add_argument("--references", type=int, default=1, help="Of the dancer's takes: 1 to 3.")
    parser.add_argument("--every", type=int, default=sized(1, 70), help="Only every so many pairs.")
    parser.add_argument("--repeats", action="store_true", help="Only the pairs in which the take repeats.")
    parser.add_argument("--others", action="store_true", help="Only other dancers and other dances.")
    parser.add_argument("--copies", action="store_true", help="Only copies of the reference.")
    parser.add_argument("--live", action="store_true", help="Only measure the live balance warning.")
    parser.add_argument("--speed", action="store_true", help="Only time it.")
    options = parser.parse_args()
    if options.video:
        return phone_clip(options.video, options.aistpp)
    random = np.random.default_rng(0)
    pairs = takes(options.aistpp, {0} if options.dancers == "tuning" else {1, 2}, random, options.every)
    if options.speed:
        return speed(list(pairs.values()))
    if options.live or options.copies:
        return (live if options.live else copies)(pairs, random)
    film = by_camera if options.camera else as_filmed
    if options.others:
        return other_dances(pairs, random, film)
    return accuracy(pairs, random, film, options.references, options.repeats)


if __name__ == "__main__":
    main()
