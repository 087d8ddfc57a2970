"""The load of the last moments of a stream of frames."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from motion.clip import Motion
from motion.load.causes import CAUSES, measures_of, names_at, strengths_of
from motion.load.model import LoadModel
from motion.load.scoring import mean_load
from motion.load.windows import PHRASE_FRAMES, TICK_FRAMES, measure, usable_bones

# A reading is of the last second, seen in the context of the window that ends with it.
_LATEST_TICKS = 4


@dataclass(frozen=True)
class Reading:
    # None until the whole body has been in view for about a second, and whenever it leaves.
    load: float | None = None
    causes: list[str] = field(default_factory=list)


def readings(latest: Sequence[Motion | None], model: LoadModel) -> list[Reading]:
    """For the last few seconds of each of many streams, in one batch."""
    windows = {}
    for index, motion in enumerate(latest):
        if motion is not None:
            bones = usable_bones(motion)[-PHRASE_FRAMES:]
            windows[index] = bones[len(bones) % TICK_FRAMES :]
    measured = measure(
        list(windows.values()),
        lambda bones: np.concatenate([model.scores(bones)[..., None], measures_of(bones)], axis=-1),
        1 + len(CAUSES),
    )
    results = [Reading()] * len(latest)
    for index, ticks in zip(windows, measured, strict=True):
        now = ticks[-_LATEST_TICKS:]
        if len(now) and np.isfinite(now).all():
            results[index] = Reading(mean_load(now[:, 0]), names_at(strengths_of(now[:, 1:].mean(axis=0))))
    return results
