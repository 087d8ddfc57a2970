"""Training examples: a corrupted window, with the label of the clean one."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from motion.clip import Motion, sample
from motion.formats.aistpp import parse_name
from motion.learning.bones import BONE_FPS, FPS, bone_directions, facing_of, in_mirror
from motion.learning.labels import UNKNOWN
from motion.learning.training.augment import varied
from motion.learning.training.examples import aistpp_takes
from motion.load.features import hide_poses, inputs_of
from motion.load.labels import labels_of, tempo_difficulty
from motion.load.scale import USUAL_BPM, level_difficulty
from motion.load.windows import (
    PHRASE_FRAMES,
    TICK_FRAMES,
    by_tick,
    no_usable_pose,
    smoothed,
    stretches_of,
    usable_bones,
)
from motion.skeleton import Array, turned, unit

# The ranks that the graph gives the levels "basic" and "advanced".
BASIC, ADVANCED = 1, 4
_JOINED_SHARE, _DRILLED_SHARE, _SIMPLE_SHARE, _FILMED_SHARE, _SHAKEN_SHARE = 0.06, 0.25, 0.1, 0.25, 0.3
# Of pairs: those that are one window with and without jitter.
_TWIN_SHARE = 0.6
# With every pose in view, the network learns its few dancers' choreographies by heart.
_HIDDEN_SHARE = 0.5
# One over each bone's length: an error in its ends turns a short bone most.
_LEVERAGE = np.array([1.4, 2.8, 5.6, 3.6, 3.6, 4, 4, 2.5, 2.5, 2.5, 2.5], np.float32)[:, None]


@dataclass(frozen=True, eq=False)
class RatedTake:
    name: str
    # (frames, 11, 3) at BONE_FPS, with none missing.
    bones: Array
    # Each from 0 to 1 at the take's own tempo, or NaN.
    difficulty: float
    lf_hf: float = np.nan
    alpha: float = np.nan
    # Which move it is, among recognition's classes.
    move: int = UNKNOWN

    @property
    def parts(self) -> tuple[float, float, float, float]:
        return self.difficulty, self.lf_hf, self.alpha, self.move


class Batch(NamedTuple):
    # (n, frames, inputs)
    inputs: Array
    # (n, ticks)
    labels: Array
    moves: NDArray[np.int64]


def aistpp_rated(path: Path) -> list[RatedTake]:
    takes = []
    for take in aistpp_takes(path):
        name = parse_name(take.name)
        level = level_difficulty(ADVANCED if name.advanced else BASIC)
        tempo = float(tempo_difficulty(name.bpm / USUAL_BPM))
        takes.append(RatedTake(take.name, smoothed(take.bones), level + tempo, move=take.label))
    return takes


def longest_stretch(motion: Motion) -> Array:
    """The bones of a `RatedTake`."""
    stretches = stretches_of(usable_bones(motion))
    if not stretches:
        raise no_usable_pose(motion)
    frames = TICK_FRAMES * BONE_FPS // FPS
    start, end = max(stretches, key=lambda stretch: stretch[1] - stretch[0])
    return smoothed(bone_directions(motion))[start * frames : end * frames - 1]


class Examples:
    def __init__(self, takes: Sequence[RatedTake], rng: np.random.Generator) -> None:
        self._rng = rng
        self._bones = np.concatenate([take.bones for take in takes])
        self._lengths = np.array([len(take.bones) for take in takes])
        self._starts = self._lengths.cumsum() - self._lengths
        self._parts = np.array([take.parts for take in takes], np.float32)

    def draw(self, count: int, frames: int = PHRASE_FRAMES) -> tuple[Batch, Batch]:
        """A batch and its mirror image. Its second half shows the takes of its first, changed."""
        bones, parts = self._clean(count, frames)
        joined = slice(0, 2 * round(count * _JOINED_SHARE / 2))
        if joined.stop:
            bones[joined], parts[joined] = self._joined(bones[joined], parts[joined])
        drilled = joined.stop + np.flatnonzero(self._rng.random(count - joined.stop) < _DRILLED_SHARE)
        bones[drilled] = self._drilled(bones[drilled])
        simple = np.flatnonzero(self._rng.random(count) < _SIMPLE_SHARE)
        bones[simple] = self._one_gesture(bones[simple])
        parts[simple] = level_difficulty(BASIC), np.nan, np.nan, UNKNOWN
        labels = labels_of(bones, by_tick(parts)).astype(np.float32)
        bones, shaken = varied(bones, self._rng, _FILMED_SHARE), self._rng.random(count) < _SHAKEN_SHARE
        twins = np.flatnonzero(self._rng.random(count // 2) < _TWIN_SHARE)
        for values in (bones, labels, parts):
            values[twins + count // 2] = values[twins]
        shaken[twins], shaken[twins + count // 2] = False, True
        bones[shaken] = self._jittered(bones[shaken])
        inputs = inputs_of(bones, and_mirrored=True)
        hidden = np.tile(self._rng.random(count // 2) < _HIDDEN_SHARE, 4)
        inputs[hidden] = hide_poses(inputs[hidden])
        moves = parts[:, 1::TICK_FRAMES, -1].astype(np.int64)
        return Batch(inputs[:count], labels, moves), Batch(inputs[count:], labels, moves)

    def _clean(self, count: int, frames: int) -> tuple[Array, Array]:
        """Most windows are near their own tempo. Some are far slower, and some are marked small or held."""
        rng = self._rng
        takes = np.tile(rng.choice(len(self._lengths), count // 2, p=self._lengths / self._lengths.sum()), 2)
        kind = rng.random(count)
        speed = np.exp(np.where(kind < 0.08, rng.uniform(-1.3, 0, count), rng.normal(0, 0.17, count)))
        last = self._lengths[takes, None] - 1
        steps = np.arange(frames) * speed[:, None] * BONE_FPS / FPS
        places = (np.tile(rng.random((count // 2, 1)), (2, 1)) + rng.normal(0, 0.1, (count, 1))).clip(0, 1)
        steps += places * (last - steps[:, -1:]).clip(0)
        # A short take is played to and fro.
        bones = sample(self._bones, self._starts[takes, None] + last - np.abs(steps % (2 * last) - last))
        small = kind > 0.93
        pose = bones[small, :1]
        bones[small] = pose + (bones[small] - pose) * rng.uniform(-0.1, 0.2, (len(pose), 1, 1, 1)).clip(0)
        parts = np.repeat(self._parts[takes, None], frames, axis=1)
        parts[..., 0] += tempo_difficulty(speed)[:, None]
        return unit(bones), parts

    def _joined(self, bones: Array, parts: Array) -> tuple[Array, Array]:
        """Each blends into another take, as phrases of a routine do, and each side keeps its own level."""
        count, frames = bones.shape[:2]
        following, their_parts = self._clean(count, frames)
        seam = self._rng.integers(0, frames, size=(count,))
        turn = (facing_of(bones) - facing_of(following))[np.arange(count), seam, None]
        width = self._rng.uniform(3, 9, (count, 1))
        share = ((np.arange(frames) - seam[:, None]) / width + 0.5).clip(0, 1).astype(np.float32)[..., None]
        blended = bones + share[..., None] * (turned(following, turn) - bones)
        return unit(blended), np.where(share < 0.5, parts, their_parts)

    def _drilled(self, bones: Array) -> Array:
        """A phrase of 3.5 to 6 s, and then nearly the same again. It is no easier for that."""
        rng, (count, frames) = self._rng, bones.shape[:2]
        again, phase = np.divmod(np.arange(frames), rng.integers(round(3.5 * FPS), 6 * FPS, size=(count, 1)))
        slip = rng.uniform(0, 1.5, (count, 1)) * np.sin(phase / rng.uniform(3, 9, (count, 1))) * again
        places = (phase + slip).clip(0, frames - 1) + frames * np.arange(count)[:, None]
        stance = rng.normal(0, 1, (count, 1, *bones.shape[2:])) * rng.uniform(0, 0.08, (count, 1, 1, 1))
        return unit(sample(bones.reshape(-1, *bones.shape[2:]), places) + stance * again[..., None, None])

    def _one_gesture(self, bones: Array) -> Array:
        """Up to a second of each, over and over, mostly on alternate sides.

        AIST++ has only a hundred basic moves. Without these, all that is unfamiliar would pass for advanced.
        """
        rng, (count, frames) = self._rng, bones.shape[:2]
        own, rows = turned(bones, -facing_of(bones)), np.arange(count)[:, None]
        period = rng.integers(6, min(FPS, frames // 2) + 1, size=(count, 1))
        repeat, phase = np.divmod(np.arange(frames) + rng.integers(0, FPS, size=(count, 1)), period)
        coming, going = own[rows, phase], own[rows, phase + period]
        sided = rng.random((count, 1)) < 0.65
        for gesture, parity in ((coming, 0), (going, 1)):
            flipped = sided & (repeat % 2 == parity)
            gesture[flipped] = in_mirror(gesture[flipped])
        looped = going + (coming - going) * np.sin(np.pi / 2 * phase / period)[..., None, None] ** 2
        usual = looped.mean(axis=1, keepdims=True)
        return unit(usual + (looped - usual) * rng.uniform(0.5, 1.1, (count, 1, 1, 1)))

    def _jittered(self, bones: Array) -> Array:
        """The joints shake against each other, by up to 4.5 cm along each axis after smoothing."""
        rng, each = self._rng, (len(bones), 1, 1, 1)
        metres = rng.uniform(0.01, 0.045, each) * rng.uniform((0.3, 0.6, 0.3), 1, (*each[:3], 3))
        noise = rng.standard_normal(bones.shape, np.float32)
        # Smoothing has made each frame's error like its neighbours'.
        likeness = rng.uniform(0.2, 0.4, each).astype(np.float32)
        noise += likeness * (np.roll(noise, 1, axis=1) + np.roll(noise, -1, axis=1))
        return unit(bones + noise * (metres * _LEVERAGE).astype(np.float32))
