"""How well scores fit our own labels, on windows of one length. That is no evidence about minds."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from motion.formats.aistpp import parse_name
from motion.learning.bones import BONE_FPS, FPS
from motion.load.labels import labels_of
from motion.load.training.examples import RatedTake
from motion.load.windows import PHRASE_FRAMES, measure
from motion.skeleton import Array

# Its ten dancers are never trained on, and no choice is made by them.
TEST_FOLD = 0
# Bones (n, frames, 11, 3) -> (n, ticks).
Scorer = Callable[[Array], Array]


@dataclass(frozen=True)
class Split:
    """AIST++ by dancer. Each part has one dancer of every style."""

    training: list[RatedTake]
    validation: list[RatedTake]
    test: list[RatedTake]

    @classmethod
    def of(cls, takes: Sequence[RatedTake]) -> "Split":
        split = cls([], [], [])
        for take in takes:
            name = parse_name(take.name)
            validating = name.fold == 1 + (name.dancer - 1) // 3 % 2
            part = (
                split.test if name.fold == TEST_FOLD else split.validation if validating else split.training
            )
            part.append(take)
        return split


@dataclass(frozen=True)
class Fit:
    # In points, of a window's mean score against its mean label.
    mae: float
    rmse: float


@dataclass(frozen=True, eq=False)
class Windows:
    """Every whole window of some takes, end to end, with its label and its take."""

    bones: Array
    labels: Array
    takes: list[RatedTake]

    @classmethod
    def of(cls, takes: Sequence[RatedTake], frames: int = PHRASE_FRAMES) -> "Windows":
        found = [
            (take, bones[start : start + frames])
            for take in takes
            for bones in [take.bones[:: BONE_FPS // FPS]]
            for start in range(0, len(bones) - frames + 1, frames)
        ]
        bones, parts = np.stack([bones for _, bones in found]), np.array([take.parts for take, _ in found])
        return cls(bones, labels_of(bones, parts[:, None]), [take for take, _ in found])

    @property
    def advanced(self) -> NDArray[np.bool_]:
        return np.array([parse_name(take.name).advanced for take in self.takes])

    def scored_by(self, scorer: Scorer) -> Array:
        return np.concatenate([scorer(self.bones[at : at + 64]) for at in range(0, len(self.bones), 64)])

    def scored_in_takes(self, scorer: Scorer, ticks: int) -> Array:
        """Each window as a part of its whole take, which is how a user's recording is scored."""
        length, takes = self.labels.shape[1], dict.fromkeys(self.takes)
        wholes = measure([take.bones[:: BONE_FPS // FPS] for take in takes], scorer, ticks=ticks)
        return np.concatenate([own[: len(own) - len(own) % length].reshape(-1, length) for own in wholes])

    def fit(self, scores: Array) -> Fit:
        errors = scores.mean(axis=1) - self.labels.mean(axis=1)
        return Fit(round(float(np.abs(errors).mean()), 2), round(float(np.sqrt((errors**2).mean())), 2))

    def auc(self, scores: Array) -> float:
        """How often an advanced window of AIST++ scores above a basic one."""
        from sklearn.metrics import roc_auc_score

        return round(float(roc_auc_score(self.advanced, scores.mean(axis=1))), 4)
