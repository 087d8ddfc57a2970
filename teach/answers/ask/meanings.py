"""The encoder's reading of the entities' descriptions, made as questions need it.

Encoding takes minutes on a large graph, so neither an import nor a question waits for all of it.
"""

import threading
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from runtime.background_encoding import encode_later
from runtime.text_encoder import DIMENSIONS, cached_vectors, encode_texts
from runtime.workspace import Workspace

# Of those that are not encoded yet, the likeliest first. They take a second or two.
TEXTS_A_QUESTION = 600

Vector = NDArray[np.float32]


class Meanings:
    def __init__(self, described: Sequence[tuple[int, str]], workspace: Workspace) -> None:
        """`described` has each text beside the position of its entity."""
        self._workspace = workspace
        self._owners = np.array([at for at, _ in described], int)
        self._texts = [text for _, text in described]
        self._vectors = np.zeros((len(described), DIMENSIONS), np.float32)
        self._missing = list(range(len(described)))
        self._filling = threading.Lock()

    def cosines(self, question: Vector, likelihoods: Vector) -> Vector:
        """For each entity, that of its nearest text. It is 0 while none of its texts is encoded."""
        with self._filling:
            if self._missing:
                self._fill(likelihoods)
        scores = np.zeros_like(likelihoods)
        np.maximum.at(scores, self._owners, self._vectors @ question)
        return scores

    def _fill(self, likelihoods: Vector) -> None:
        texts, missing = self._texts, []
        cached = cached_vectors([texts[row] for row in self._missing], self._workspace)
        for row in self._missing:
            if texts[row] in cached:
                self._vectors[row] = cached[texts[row]]
            else:
                missing.append(row)
        ranked = np.array(missing, int)[np.argsort(-likelihoods[self._owners[missing]], kind="stable")]
        now, later = np.split(ranked, [TEXTS_A_QUESTION])
        self._vectors[now] = encode_texts([texts[row] for row in now], self._workspace)
        self._missing = later.tolist()
        encode_later((texts[row] for row in later), self._workspace)
