"""Error of 3D pose before and after the refiner: on real video, and under simulated noise and occlusion.

python benchmarks/pose_accuracy.py AISTPP_FOLDER --videos FOLDER --bvh FOLDER
"""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from scipy.ndimage import gaussian_filter1d, median_filter
from scipy.spatial.transform import Rotation

from benchmarks.workbench import argument_parser, sized
from dancekg.output import table
from motion.clip import resample, sample
from motion.formats.reading import read_motion
from motion.formats.retarget import fit_skeleton, planted
from motion.formats.rigs import LIMB_LANDMARKS
from motion.pose.coverage import evenly_timed
from motion.pose.features import bridged
from motion.pose.landmarks import FPS, NAMES, both
from motion.pose.network import FEET, WEIGHTS
from motion.pose.refining import refine
from motion.pose.training.bodies import TEST_DANCERS, VALIDATION_DANCERS, marked, read_bodies
from motion.pose.training.simulated_camera import sighting_of, simulated
from motion.pose.worker import sight_dancer
from motion.rotations import joint_rotations
from motion.skeleton import Joint
from runtime.errors import BadInputError

LIMBS = [Joint[name.upper()] for name in LIMB_LANDMARKS]
HIPS = [Joint.LEFT_HIP, Joint.RIGHT_HIP]
# The video, the motion that it shows, and the motion's second at which it starts.
PAIRED = {
    "test": ("gJS_sBM_d01_mJS0_ch04_512x288.mp4", "gJS_sBM_cAll_d01_mJS0_ch04.pkl", 0),
    "validation": ("gHO_sBM_d21_mHO5_ch02_2s-4s_1080p.mp4", "gHO_sBM_cAll_d21_mHO5_ch02.pkl", 2),
}
CLIP_FRAMES = 180


def errors(joints, truth):
    """Millimetres, on the 12 limb joints, after one rotation for the whole clip (the camera's)."""
    found, true = (x[:, LIMBS] - x[:, HIPS].mean(axis=1, keepdims=True) for x in (joints, truth))
    turn = Rotation.align_vectors(true.reshape(-1, 3), found.reshape(-1, 3))[0].as_matrix()
    miss = found @ turn.T - true
    distance = 1000 * np.linalg.norm(miss, axis=-1)

    found, true = (x - x.mean(axis=1, keepdims=True) for x in (found, true))
    left, strengths, right = np.linalg.svd(found.transpose(0, 2, 1) @ true)
    sign = np.linalg.det(left @ right)
    left[..., 2] *= sign[:, None]
    strengths[:, 2] *= sign
    scale = strengths.sum(axis=1) / np.square(found).sum(axis=(1, 2))
    aligned = scale[:, None, None] * found @ left @ right

    path, true_path = (x[:, 0] - x[:, 0].mean(axis=0) for x in (joints, truth))
    still = np.linalg.norm(np.diff(truth[:, FEET], axis=0), axis=-1) * FPS < 0.1
    slides = np.linalg.norm(np.diff(joints[:, FEET], axis=0), axis=-1)[still]
    return {
        "MPJPE": distance.mean(),
        "PA-MPJPE": 1000 * np.linalg.norm(aligned - true, axis=-1).mean(),
        "PCK 50": 100 * (distance < 50).mean(),
        "PCK 150": 100 * (distance < 150).mean(),
        "jitter": 1000 * np.linalg.norm(np.diff(miss, 2, axis=0), axis=-1).mean(),
        "tilt": np.degrees(np.arccos(min(1, turn[1, 1]))),
        "path": 1000 * np.linalg.norm(path @ turn.T - true_path, axis=-1).mean(),
        "slide": 1000 * slides.mean() if len(slides) else np.nan,
    }


def methods(sighting, weights):
    points = np.nan_to_num(sighting.metres * (1, -1, -1))
    points = bridged(points[None], sighting.confidence[None] > 0)[0][0]
    smooth = gaussian_filter1d(median_filter(points, (3, 1, 1)), 1.2, axis=0)
    flat = replace(sighting, metres=0 * points, confidence=sighting.confidence.copy(), image_size=None)
    flat.confidence[:, both("index", "heel", "foot_index")] = 0
    return {
        "before": planted(fit_skeleton(points, NAMES)[0]),
        "smoothed": planted(fit_skeleton(smooth, NAMES)[0]),
        "refined": refine(sighting, weights).joints,
        "lifted from COCO 2D": refine(flat, weights).joints,
    }


def plainly_corrupted(body):
    """30 mm of white noise on each axis, and each point hidden for a fifth of the time."""
    random = np.random.default_rng(int(torch.randint(2**31, ())))
    points = body[:, 24:] - (body[:, 0].mean(axis=0) * (1, 0, 1) + (0, 1.2, 0))
    points = points @ Rotation.from_euler("y", random.uniform(0, 2 * np.pi)).as_matrix()
    points += random.normal(0, 0.03, points.shape)
    hidden = random.random((len(points) // 6 + 1, len(NAMES))) < 0.2
    hidden[2::3] = False  # No gap is longer than the refiner may fill.
    hidden[0::3] |= random.random(hidden[0::3].shape) < 0.25
    confidence = 1.0 - hidden.repeat(6, axis=0)[: len(points)]
    metres = points - points[:, both("hip")].mean(axis=1, keepdims=True)
    return sighting_of(points[..., :2] / (5 - points[..., 2:]), metres, confidence)


def report(title, cases, weights):
    scores, scored, total = defaultdict(list), 0, 0
    for sighting, truth in cases:
        total += len(truth)
        try:
            results = methods(sighting, weights)
        except BadInputError:
            continue  # Half the body was hidden throughout.
        # What the refiner leaves missing, in long gaps, is left out for every method.
        whole = np.all(
            [np.isfinite(joints[:, LIMBS]).all(axis=(1, 2)) for joints in results.values()], axis=0
        )
        edges = np.flatnonzero(np.diff(np.pad(whole, 1))).reshape(-1, 2)
        start, end = max(edges, key=np.diff, default=(0, 0))
        if end - start >= FPS:
            scored += end - start
            for name, joints in results.items():
                scores[name].append(errors(joints[start:end], truth[start:end]))
    names = list(scores["before"][0])
    rows = [[m, *(f"{np.nanmean([s[n] for s in each]):.1f}" for n in names)] for m, each in scores.items()]
    print(
        f"\n{title}: {len(scores['before'])} clips, {scored} of {total} frames\n{table(['', *names], rows)}"
    )


def main():
    parser = argument_parser(__doc__)
    parser.add_argument("aistpp", type=Path)
    parser.add_argument("--videos", type=Path, help="holds the AIST clips that match a motion")
    parser.add_argument("--bvh", type=Path, help="recordings of other dances, such as CMU's")
    parser.add_argument("--split", choices=PAIRED, default="test")
    parser.add_argument("--weights", type=Path, default=WEIGHTS)
    options = parser.parse_args()

    if options.videos:
        video, recording, start = PAIRED[options.split]
        sighting = sight_dancer(options.videos / video)
        true = read_motion(options.aistpp / "motions" / recording)
        sighting = evenly_timed(sighting)
        report(
            video, [(sighting, sample(true.joints, (start + sighting.seconds) * true.fps))], options.weights
        )

    dancers = TEST_DANCERS if options.split == "test" else VALIDATION_DANCERS
    sets = {f"AIST++ dancers {sorted(dancers)}": read_bodies(options.aistpp, dancers.__contains__)}
    if options.bvh:
        motions = [resample(read_motion(path), FPS).joints for path in sorted(options.bvh.glob("*.bvh"))]
        sets["BVH"] = [marked(joint_rotations(joints), joints[:, 0]) for joints in motions]
    for name, bodies in sets.items():
        clips = [body[:CLIP_FRAMES].astype(np.float32) for body in bodies]
        clips = sized(clips * max(1, 40 // len(clips)), clips[:3])
        for corrupt in (simulated, plainly_corrupted):
            torch.manual_seed(0)
            cases = ((corrupt(clip), clip[:, :24]) for clip in clips)
            report(f"{name}, {corrupt.__name__.replace('_', ' ')}", cases, options.weights)


if __name__ == "__main__":
    main()
