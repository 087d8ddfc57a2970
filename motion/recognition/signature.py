"""What is kept of a recording so that others can be matched with it, with no retraining."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from motion.clip import Motion
from motion.counts import PHRASE_COUNTS, count_edges
from motion.learning.bones import BONE_FPS, bone_directions
from motion.recognition.recognizer import Recognizer
from motion.recognition.statistics import EMBEDDING_SIZE, sidedness
from motion.recognition.windows import moving_seconds, windows_of_bones
from motion.skeleton import Array, unit

_SIDE_WEIGHT = 0.03
# Unrelated moves are often this alike.
_CHANCE = 0.3
_SHORTLIST, _MOST_LEAD = 3, 0.3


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


class Candidate(NamedTuple):
    place: int
    likeness: float
    # Over the likest reference of any other move.
    lead: float


def shortlist(query: Signature, references: Sequence[Signature], moves: Sequence[str]) -> list[Candidate]:
    """The few references that may show the same move. `moves` says which move each one shows."""
    if not references or not query.embedding.any():
        return []
    likeness = np.array([reference.embedding for reference in references]) @ query.embedding
    # A mirror image matches as well, unless another reference is the same move on the query's own side.
    likeness += _SIDE_WEIGHT * np.array([(each.sidedness * query.sidedness).sum() for each in references])
    found = []
    for place in np.argsort(-likeness)[:_SHORTLIST].tolist():
        lead = likeness[place] - likeness[np.array(moves) != moves[place]].max(initial=_CHANCE)
        found.append(Candidate(place, float(likeness[place]), float(np.clip(lead, -_MOST_LEAD, _MOST_LEAD))))
    return [each for each in found if each.likeness > _CHANCE]
