"""What is kept of a recording so that others can be matched with it, with no retraining."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from motion.clip import Motion
from motion.counts import PHRASE_COUNTS, count_edges
from motion.learning.bones import BONE_FPS, bone_directions
from motion.recognition.recognizer import Recognizer
from motion.recognition.statistics import EMBEDDING_SIZE, sidedness
from motion.recognition.windows import moving_seconds, windows_of_bones
from motion.skeleton import Array, unit

# Of two different basic moves, about one pair in a hundred is more alike than this.
_SAME_MOVE = 0.45
# Among more references, a chance likeness is likelier.
_SAME_MOVE_A_TENFOLD = 0.06
_SIDE_WEIGHT = 0.03
_SHORTLIST, _LEEWAY = 3, 0.2


@dataclass(frozen=True, eq=False)
class Signature:
    """A unit embedding and its sidedness. Both are zero for a recording in which nobody moves."""

    embedding: Array
    sidedness: Array


def signature_of(stretches: Sequence[Array], recognizer: Recognizer) -> Signature:
    moving = [windows for windows in stretches if any(moving_seconds(w[..., :3]).any() for w in windows)]
    if not moving:
        return Signature(np.zeros(EMBEDDING_SIZE, np.float32), np.zeros(1, np.float32))
    return Signature(
        recognizer.embed(moving), unit(np.sum([sidedness(windows) for windows in moving], axis=0))
    )


def phrase_embeddings(motion: Motion, recognizer: Recognizer) -> Array:
    """(whole phrases, 128). A phrase that is mostly a gap, or standing, has zeros."""
    edges = [] if motion.beats is None else np.round(count_edges(motion)[::PHRASE_COUNTS].clip(0) * BONE_FPS)
    bones = bone_directions(motion)
    embeddings = np.zeros((max(0, len(edges) - 1), EMBEDDING_SIZE), np.float32)
    for index, (start, end) in enumerate(pairwise(edges)):
        phrase = bones[int(start) : int(end)]
        if len(phrase) and np.isfinite(phrase).all(axis=(1, 2)).mean() > 0.75:
            embeddings[index] = signature_of(windows_of_bones(phrase), recognizer).embedding
    return embeddings


def shortlist(query: Signature, references: Sequence[Signature]) -> list[tuple[int, float]]:
    """The indexes of the few references that may show the same move, each with its likeness above chance."""
    if not references or not query.embedding.any():
        return []
    likeness = np.array([reference.embedding for reference in references]) @ query.embedding
    # A mirror image matches as well, unless another reference is the same move on the query's own side.
    sides = np.array([(reference.sidedness * query.sidedness).sum() for reference in references])
    margins = likeness + _SIDE_WEIGHT * sides - _SAME_MOVE - _SAME_MOVE_A_TENFOLD * np.log10(len(references))
    best = np.argsort(-margins)[:_SHORTLIST].tolist()
    return [(index, float(margins[index])) for index in best if margins[index] > -_LEEWAY]
