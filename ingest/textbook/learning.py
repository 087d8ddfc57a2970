"""Small classifiers on top of the transformer encoder, and the examples that they start from."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Encode = Callable[[Sequence[str]], NDArray[np.float32]]
EXAMPLES = Path(__file__).parent / "examples"


def examples(name: str) -> tuple[list[str], list[str]]:
    """The texts of a file in `examples/`, and their labels. A line "[label]" starts each group."""
    texts: list[str] = []
    labels: list[str] = []
    label = ""
    for line in (EXAMPLES / f"{name}.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            label = line.strip("[]")
        elif line and not line.startswith("#"):
            texts += line.split(" | ")
            labels += [label] * (len(texts) - len(labels))
    return texts, labels


class Classifier:
    def __init__(
        self, features: Any, labels: Sequence[str], sharpness: float, weights: Sequence[float] | None = None
    ) -> None:
        from sklearn.linear_model import LogisticRegression

        self._model = LogisticRegression(C=sharpness, max_iter=300).fit(
            features, labels, sample_weight=weights
        )

    def chances(self, features: Any) -> list[dict[str, float]]:
        """Rounded, so that the last digits of an embedding, which depend on its batch, change nothing."""
        if not features.shape[0]:
            return []
        labels = self._model.classes_.tolist()
        return [
            dict(zip(labels, row, strict=True))
            for row in self._model.predict_proba(features).astype(float).round(2).tolist()
        ]
