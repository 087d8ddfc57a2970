"""SE-ViT against the same network without excitations: the mean angle between true and guessed bones.

Usage: python benchmarks/recognition_frames.py AISTPP VIDEO_FOLDER [--validation] [--cache FILE]

Both learn from drawings of the dancers in folds 1 and 2, and from every clip but the one that they are scored
on. That is the street jazz clip, whose dancer is in fold 0. With --validation it is the house clip, and the
street jazz one is not opened. The truth is the clip's motion capture.
"""

from pathlib import Path

import numpy as np
import torch

from benchmarks.workbench import argument_parser, sized
from motion.clip import sample
from motion.formats.reading import read_motion
from motion.learning.backbone import pretrained_backbone
from motion.learning.bones import bones_of
from motion.recognition.frames import FRAMES_A_SECOND, filmed_frames
from motion.recognition.se_vit import SEViT, patch_tokens, see_poses
from motion.recognition.training.rendering import rendered_frames
from motion.recognition.training.se_vit import Examples, fit_se_vit
from motion.skeleton import unit

# Each clip's motion, and the second of it at which the clip starts.
PAIRED = {"gJS": ("gJS_sBM_cAll_d01_mJS0_ch04", 0), "gHO": ("gHO_sBM_cAll_d21_mHO5_ch02", 2)}


def degrees(guessed, true):
    return np.degrees(np.arccos((guessed * true).sum(axis=-1).clip(-1, 1))).mean()


def drawings(aistpp, count, backbone, cache):
    if cache and cache.exists():
        return [Examples(*parts) for parts in torch.load(cache, mmap=True)]
    rng = np.random.default_rng(0)
    made = [
        Examples.of(rendered_frames(aistpp, size, rng, folds), backbone)
        for size, folds in ((count, (1, 2)), (sized(400, 4), (0,)))
    ]
    if cache:
        torch.save(list(map(tuple, made)), cache)
    return made


def across_gaps(bones, truth, seconds):
    """What a gap of this length in the detector's poses costs when it is bridged by a straight line."""
    gap = round(seconds * FRAMES_A_SECOND)
    return np.mean(
        [
            degrees(unit(bones[:-gap] + (bones[gap:] - bones[:-gap]) * at / gap), truth[at : at - gap])
            for at in range(1, gap)
        ]
    )


def main():
    parser = argument_parser(__doc__)
    parser.add_argument("aistpp", type=Path)
    parser.add_argument("videos", type=Path)
    parser.add_argument("--validation", action="store_true")
    parser.add_argument("--drawings", type=int, default=sized(12_000, 8))
    parser.add_argument("--steps", type=int, default=sized(1600, 8))
    parser.add_argument("--cache", type=Path, help="Keeps the drawings' tokens for another run.")
    arguments = parser.parse_args()

    backbone, scored = pretrained_backbone(), "gHO" if arguments.validation or sized(False, True) else "gJS"
    videos = {video.name[:3]: video for video in sorted(arguments.videos.glob("*.mp4"))}
    clip = filmed_frames(scored_video := videos.pop(scored))
    others = [filmed_frames(video) for name, video in videos.items() if name != "gJS" and sized(True, False)]
    filmed = [Examples.of(frames, backbone) for frames in others]
    name, start = PAIRED[scored]
    captured = read_motion(arguments.aistpp / "motions" / f"{name}.pkl")
    truth = bones_of(sample(captured.joints, (start + clip.seconds) * captured.fps))
    drawn, unseen = drawings(arguments.aistpp, arguments.drawings, backbone, arguments.cache)
    tokens = patch_tokens(backbone, clip.pictures)

    def report(title, on_drawn, on_filmed):
        errors = degrees(on_drawn, unseen.bones.numpy()), degrees(on_filmed, truth)
        print("{}: drawn {:.1f}°, filmed {:.1f}°".format(title, *errors), flush=True)

    usual = unit(drawn.bones.numpy().mean(axis=0))
    report("always the mean pose", usual, usual)
    print(f"the pose detector, unrefined: filmed {degrees(clip.bones, truth):.1f}°")
    refined = read_motion(scored_video)
    poses = bones_of(sample(refined.joints, clip.seconds * refined.fps))
    print(f"the pose detector, refined: filmed {degrees(poses, truth):.1f}°")
    for seconds in (0.3, 0.5, 1):
        print(f"  across a gap of {seconds} s: {across_gaps(poses, truth, seconds):.1f}°")
    runs = {"SE-ViT": (True, filmed), "drawings alone": (True, []), "no excitations": (False, filmed)}
    for title, (excitation, real) in list(runs.items())[: sized(None, 1)]:
        torch.manual_seed(0)
        model = SEViT(backbone, excitation)
        fit_se_vit(model, [drawn, *real], arguments.steps, np.random.default_rng(0))
        report(title, see_poses(model, unseen.tokens)[1], see_poses(model, tokens)[1])


if __name__ == "__main__":
    main()
