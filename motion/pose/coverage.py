"""What the camera saw of each joint, and what it did not."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import binary_opening, median_filter

from motion.clip import SEEN, sample
from motion.formats.retarget import GUESSED
from motion.pose.landmarks import FPS, NAMES, Sighting, both
from motion.skeleton import JOINT_COUNT, JOINT_NAMES, Array, Joint
from runtime.errors import BadInputError

MAX_GAP_SECONDS = 0.5
MIN_SECONDS = 1.0
_MIN_STEADY_SHARE = 0.25
_TRUNK_IN_SHOULDERS = 1.45
_STEADY_SECONDS = 0.8
# Frames further apart than this say nothing of the time between them.
_MAX_FRAME_INTERVAL = 0.26
# In body heights a look, a look. A real trunk mostly stays under 0.04 even in fast dance.
_MAX_SHAKE = 0.05
_POINT_OF = {"hand": "index", "foot": "foot_index", "collar": "shoulder"}


def evenly_timed(sighting: Sighting) -> Sighting:
    """At 30 frames a second from time 0, so that the motion keeps time with the file's sound."""
    times = sighting.seconds
    grid = np.arange(int(times[-1] * FPS + 0.4) + 1) / FPS
    places = np.interp(grid, times, np.arange(len(times)))
    nearest = places.round().astype(int)
    # A frame that is as good as on time is taken alone, so that a missing neighbour does not spoil it.
    places = np.where(np.abs(times[nearest] - grid) < 0.1 / FPS, nearest, places)
    interval = times[np.ceil(places).astype(int)] - times[places.astype(int)]
    filmed = (interval <= _MAX_FRAME_INTERVAL) & (grid > times[0] - 1 / FPS)
    found = np.where(sighting.confidence > 0, sighting.confidence, np.nan)
    pixels = sample(sighting.pixels, places)
    confidence = np.nan_to_num(sample(found, places)) * filmed[:, None] * np.isfinite(pixels).all(axis=-1)
    return Sighting(grid, pixels, confidence, sample(sighting.metres, places), sighting.image_size)


def require_dancer(confidence: Array) -> None:
    """An upper body will do, and so will hips and legs."""
    in_view = (confidence >= SEEN).any(axis=1).sum()
    if not in_view:
        raise BadInputError("No person was found in the recording.", "Film one whole dancer, in good light.")
    if in_view < MIN_SECONDS * FPS:
        raise BadInputError(
            f"The dancer is seen for {in_view / FPS:.1f} s: the clip is too short, or shows too little.",
            f"Record at least {MIN_SECONDS:g} s, from the head down.",
        )

    def seen(*parts: str) -> NDArray[np.bool_]:
        return np.asarray((confidence[:, both(*parts)] >= SEEN).any(axis=1))

    half = (seen("shoulder") & seen("elbow", "wrist", "hip")) | (seen("hip") & seen("knee", "ankle"))
    steady = binary_opening(~binary_opening(~half, np.ones(3)), np.ones(round(_STEADY_SECONDS * FPS)))
    if steady.sum() < _MIN_STEADY_SHARE * in_view:
        raise BadInputError(
            "The dancer cannot be followed for more than a moment: most of the body may be out of view.",
            "Film the dancer from the head down, in good light.",
        )


def with_guessed_hips(sighting: Sighting) -> Sighting:
    """The refiner places everything from the hips, so a picture cut at the waist is given some."""
    hips, shoulders = both("hip"), both("shoulder")
    cut_off = long_gaps(sighting.confidence[:, hips].max(axis=1) > 0)
    cut_off &= (sighting.confidence[:, shoulders] >= SEEN).all(axis=1)
    if not cut_off.any():
        return sighting
    pixels, confidence = sighting.pixels.copy(), sighting.confidence.copy()
    above = pixels[cut_off][:, shoulders]
    width = np.quantile(np.linalg.norm(above[:, 0] - above[:, 1], axis=-1), 0.9)
    below = 0.8 * above + 0.2 * above[:, ::-1] + (0, _TRUNK_IN_SHOULDERS * width)
    # A detector's own guess beyond the picture's edge is better than the rule.
    places = np.ix_(np.flatnonzero(cut_off), np.array(hips))
    pixels[places] = np.where(np.isfinite(pixels[places]), pixels[places], below)
    confidence[places] = GUESSED
    return replace(sighting, pixels=pixels, confidence=confidence)


def require_steady_trunk(sighting: Sighting) -> None:
    """Shown legs alone, a detector can also fold a whole body into them, and does so anew in each frame."""
    shoulders, hips, ankles = (
        sighting.pixels[:, both(part)].mean(axis=1) for part in ("shoulder", "hip", "ankle")
    )
    shakes = np.linalg.norm(np.diff(shoulders - hips, 2, axis=0), axis=1)
    height = np.linalg.norm(hips - ankles, axis=1) + np.linalg.norm(shoulders - hips, axis=1)
    # A real dancer who keeps her shoulders between her hips and her feet is in a slow bend.
    folded = np.mean((hips[:, 1] < shoulders[:, 1]) & (shoulders[:, 1] < ankles[:, 1])) > 0.5
    most = _MAX_SHAKE / 2 if folded else _MAX_SHAKE
    if np.isfinite(shakes).any() and np.nanmedian(shakes) > most * np.nanmedian(height):
        raise BadInputError(
            "The dancer's trunk cannot be followed: the upper half of the body may be out of view.",
            "Film the dancer from the head down, or the legs from the waist down.",
        )


def long_gaps(present: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """The parts of (frames, ...) that lie in a run of absence too long to fill."""
    return np.asarray(binary_opening(~present, np.ones(round(MAX_GAP_SECONDS * FPS) + 1), axes=(0,)))


def joint_confidence(confidence: Array) -> tuple[Array, NDArray[np.bool_]]:
    """From the points' confidence: the joints' (frames, 24), and where a joint is lost for too long."""
    absent = long_gaps(confidence > 0)
    trunk = np.minimum(*(confidence[:, both(part)].max(axis=1) for part in ("hip", "shoulder")))
    sure = np.tile(trunk[:, None], JOINT_COUNT)
    lost = np.tile(long_gaps(confidence[:, both("hip")].max(axis=1) > 0)[:, None], JOINT_COUNT)
    lost[:, Joint.NECK :] |= long_gaps(trunk > 0)[:, None]
    sure[:, Joint.HEAD] = confidence[:, [0, *both("ear")]].max(axis=1)
    for joint, name in enumerate(JOINT_NAMES):
        side, _, part = name.partition("_")
        if not part:
            continue
        point = NAMES.index(f"{side}_{_POINT_OF.get(part, part)}")
        sure[:, joint] = confidence[:, point]
        if part in ("hand", "foot"):
            # These follow from the wrist or ankle well enough to draw, and some detectors never mark them.
            holder = NAMES.index(f"{side}_{'wrist' if part == 'hand' else 'ankle'}")
            sure[:, joint] = np.minimum(np.maximum(sure[:, joint], GUESSED), confidence[:, holder])
            lost[:, joint] |= absent[:, holder]
        elif part not in ("hip", "collar"):
            lost[:, joint] |= absent[:, point]
    # One good frame among bad ones is a flicker, not a sighting.
    return np.minimum(sure, median_filter(sure, (5, 1), mode="nearest")), lost
