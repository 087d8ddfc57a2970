"""The load model on AIST++'s ten test dancers, and checks that no label teaches.

python benchmarks/load.py AISTPP [--data ../shared/data] [--model FILE]
"""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

from benchmarks.workbench import argument_parser, sized
from motion.clip import Motion, at_times, cut, mirror, resample, rescale, turn
from motion.formats.aistpp import parse_name, read_sequence
from motion.formats.reading import read_motion
from motion.learning.dataset import open_data_set
from motion.load.model import load_model
from motion.load.scoring import count_loads, tick_loads
from motion.load.training.evaluation import TEST_FOLD, Split, Windows
from motion.load.training.examples import aistpp_rated
from motion.skeleton import BONES, REST_JOINTS

CMU_DANCES = ("05_02", "05_03", "05_04", "05_05", "05_06", "05_20", "94_01", "salsa_10")
PAIRED = "gJS_sBM_cAll_d01_mJS0_ch04"
PAPERS_FPS = 25


def coordinate_noise(motion, rng):
    """At the paper's frame rate, each coordinate moves by up to 5% of the body's extent, frame by frame."""
    motion = resample(motion, PAPERS_FPS)
    extent = np.ptp(motion.joints, axis=1).mean(axis=0)
    return replace(motion, joints=motion.joints + extent * rng.uniform(-0.05, 0.05, motion.joints.shape))


def angle_noise(motion, rng):
    """Each bone turns by up to 3° about each axis, frame by frame."""
    motion = resample(motion, PAPERS_FPS)
    joints = motion.joints.copy()
    for parent, child in BONES:
        twist = Rotation.from_rotvec(rng.uniform(-3, 3, (motion.frames, 3)), degrees=True)
        joints[:, child] = joints[:, parent] + twist.apply(motion.joints[:, child] - motion.joints[:, parent])
    return replace(motion, joints=joints)


def at_speed(motion, speed):
    return at_times(motion, np.arange(0, motion.seconds, speed / motion.fps), motion.fps)


def looped(motion, counts):
    """Counts from 17 on, danced again and again for 12 s."""
    phrase = cut(motion, motion.beats[16], motion.beats[16 + counts]).joints
    return Motion(np.resize(phrase, (round(12 * motion.fps), *phrase.shape[1:])), motion.fps)


def report_fit(split, model):
    short, long = Windows.of(split.test), Windows.of(split.test, 104)
    within = short.scored_in_takes(model.scores, model.design.ticks)
    for title, windows, scores in (
        ("4 s, within their takes", short, within),
        ("4 s, alone", short, short.scored_by(model.scores)),
        ("7 s, alone", long, np.array(model.tick_scores(list(long.bones)))[..., 0]),
    ):
        print(
            f"Fit to our own labels, {len(scores)} windows of {title}: {windows.fit(scores)}; advanced "
            f"against basic AUC {windows.auc(scores)} (labels: {windows.auc(windows.labels)}); "
            f"basic {scores[~windows.advanced].mean():.1f}, advanced {scores[windows.advanced].mean():.1f}"
        )
    report_tempo(short, within.mean(axis=1))


def report_tempo(windows, scores):
    moves = defaultdict(lambda: defaultdict(list))
    for take, score in zip(windows.takes, scores, strict=True):
        if not (name := parse_name(take.name)).advanced:
            moves[name.dancer, name.choreography][name.bpm].append(score)
    rises = np.array([np.mean(m[max(m)]) - np.mean(m[min(m)]) for m in moves.values() if len(m) > 1])
    print(f"Fastest above slowest: {(rises > 0).mean():.1%} of {len(rises)} pairs, by {rises.mean():.1f}")


def report_changes(motions, score):
    rng = np.random.default_rng(0)
    clean = score(motions)
    for label, change in {
        "turned 137°": lambda m: turn(m, 137),
        "mirrored": mirror,
        "0.6 of the size": lambda m: rescale(m, 0.6),
        "24 frames a second": lambda m: resample(m, 24),
        "30 frames a second": lambda m: resample(m, 30),
        "120 frames a second": lambda m: resample(m, 120),
        "coordinates ±5%": lambda m: coordinate_noise(m, rng),
        "angles ±3°": lambda m: angle_noise(m, rng),
        "10% slower": lambda m: at_speed(m, 0.9),
        "10% faster": lambda m: at_speed(m, 1.1),
    }.items():
        moved = score(list(map(change, motions))) - clean
        print(
            f"  {label}: {moved.mean():+.2f}, size {abs(moved).mean():.2f}, largest {abs(moved).max():.2f}, "
            f"{(abs(moved) >= 3).sum()} by 3 or more"
        )


def report_loops(motions, score):
    basics = defaultdict(list)
    for name, motion in motions.items():
        if not name.advanced:
            basics[name.dancer].append(score([motion])[0])
    for counts in (8, 4):
        loops = [(n.dancer, score([looped(m, counts)])[0]) for n, m in motions.items() if n.advanced]
        above = np.mean([load > np.mean(basics[dancer]) for dancer, load in loops])
        pairs = np.mean([load > basic for dancer, load in loops for basic in basics[dancer]])
        print(
            f"{len(loops)} advanced loops of {counts} counts: {np.mean([load for _, load in loops]):.1f}; "
            f"{above:.1%} above the mean of the dancer's basic takes, and {pairs:.1%} of pairs"
        )


def report_context(motions, model):
    gaps = []
    for motion, whole in zip(motions, count_loads(motions, model), strict=True):
        alone = count_loads([cut(motion, motion.beats[16], motion.beats[24])], model)[0]
        gaps.append(abs(alone.mean() - whole[16:24].mean()))
    print(f"An advanced phrase alone, against inside its dance: {np.mean(gaps):.1f} apart")


def main():
    parser = argument_parser(__doc__)
    parser.add_argument("aistpp", type=Path)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--model", type=Path)
    arguments = parser.parse_args()
    model, data = load_model(arguments.model), arguments.data

    def score(motions):
        return np.array([np.nanmean(ticks) for ticks in tick_loads(motions, model)])

    report_fit(Split.of(aistpp_rated(arguments.aistpp)), model)
    with open_data_set(arguments.aistpp) as found:
        named = [(parse_name(f.name), f) for f in found.files if f.name not in (found.ignored or ())]
        motions = {name: read_sequence(f.content(), name) for name, f in named if name.fold == TEST_FOLD}
    report_loops(motions, score)
    report_context([motion for name, motion in motions.items() if name.advanced], model)
    clips = [cut(motion, 0, 7) for motion in list(motions.values())[:: sized(3, 20)]]
    print(f"Points by which the scores of {len(clips)} clips of 7 s move:")
    report_changes(clips, score)

    still = Motion(np.tile(REST_JOINTS, (120, 1, 1)), 30)
    walk, *dances = score([read_motion(data / "bvh" / f"{name}.bvh") for name in ("05_01", *CMU_DANCES)])
    calm, shaky = score([still, coordinate_noise(still, np.random.default_rng(0))])
    print(f"Standing {calm:.1f} ({shaky:.1f} with noise), CMU walk {walk:.1f}, dances {np.round(dances)}")
    filmed = read_motion(next((data / "video").glob("gJS_*.mp4")))
    captured = cut(motions[parse_name(PAIRED)], 0, filmed.seconds)
    print("The paired video {:.1f}, its motion capture {:.1f}".format(*score([filmed, captured])))


if __name__ == "__main__":
    main()
