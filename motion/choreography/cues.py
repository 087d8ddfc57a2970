"""What a count sheet can say of a figure, read from the finished motion. Left and right are the dancer's."""

import numpy as np

from motion.choreography.streams import FEET, HANDS
from motion.choreography.timing import FPS
from motion.skeleton import Array, Joint, facing, turned

_SIDES = ("left", "right")
_WAYS = ("forward", "left", "back", "right")
_TURNS = {1: "quarter turn", 2: "half turn", 3: "three-quarter turn", 4: "full turn"}


def cue_of(joints: Array) -> str:
    """For the frames (frames, 24, 3) of one figure, such as "travel left, right arm overhead"."""
    heading = np.unwrap(facing(joints))
    heights = joints[..., 1]
    if heights[:, Joint.PELVIS].min() < 0.35 or heights[:, HANDS].min() < 0.1:
        return "floor work"
    parts = [_turn(heading), _travel(joints, heading), _legs(joints), _arms(joints)]
    return ", ".join(part for part in parts if part)


def _turn(heading: Array) -> str:
    quarters = (heading[-1] - heading[0]) / (np.pi / 2)
    if abs(quarters) < 0.8:
        return ""
    return f"{_TURNS.get(round(abs(quarters)), 'spin')} {_SIDES[int(quarters < 0)]}"


def _travel(joints: Array, heading: Array) -> str:
    x, _, z = turned((joints[-1] - joints[0])[[Joint.PELVIS, *FEET]].mean(axis=0), -heading[0])
    return f"travel {_WAYS[round(np.arctan2(x, z) / (np.pi / 2)) % 4]}" if np.hypot(x, z) > 0.3 else ""


def _legs(joints: Array) -> str:
    feet, pelvis = joints[:, FEET], joints[:, Joint.PELVIS, 1]
    highest = feet[..., 1].max(axis=0)
    if (feet[..., 1].min(axis=1) > 0.1).sum() > 0.1 * FPS:
        return "jump"
    if highest.max() > 0.35:
        return "lift each leg" if highest.min() > 0.35 else f"lift the {_SIDES[highest.argmax()]} leg"
    if pelvis.min() < 0.62:
        return "go low"
    moved = np.linalg.norm(np.ptp(feet, axis=0), axis=-1) > 0.15
    if moved.any():
        own = turned(feet - joints[0, Joint.PELVIS], -np.angle(np.exp(1j * facing(joints)).mean()))
        sideways, _, forwards = np.ptp(own, axis=0).max(axis=0)
        crossed = (own[:, 0, 0] < own[:, 1, 0] - 0.05).any()
        way = "across" if crossed else "to the side" if sideways > forwards else "forward or back"
        first = _SIDES[(np.linalg.norm(feet - feet[0], axis=-1) > 0.1).argmax() % 2]
        return (
            f"step {way}, {first} foot first"
            if moved.all()
            else f"step the {_SIDES[moved.argmax()]} foot {way}"
        )
    return "bounce in place" if np.ptp(pelvis) > 0.07 else "feet stay"


def _arms(joints: Array) -> str:
    hands, neck = joints[:, HANDS], joints[:, [Joint.NECK]]
    shapes = {
        "overhead": (hands[..., 1] - neck[..., 1]).max(axis=0) > 0.3,
        "out": np.linalg.norm((hands - neck)[..., ::2], axis=-1).max(axis=0) > 0.68,
        "at chest height": np.median(hands[..., 1] - neck[..., 1], axis=0) > -0.25,
        "swinging": np.linalg.norm(np.ptp(hands - neck, axis=0), axis=-1) > 0.5,
    }
    for shape, shown in shapes.items():
        if shown.any():
            return f"arms {shape}" if shown.all() else f"{_SIDES[shown.argmax()]} arm {shape}"
    return ""
