"""Whether a question is about dance at all: a ridge regression on the encoder's reading of examples."""

from pathlib import Path

import numpy as np

from runtime.registry import shared_model
from runtime.text_encoder import encode_texts
from runtime.workspace import Workspace
from teach.answers.ask.meanings import Vector

EXAMPLES = Path(__file__).with_name("topic_examples.txt")
_RIDGE = 1.0


def dance_likeness(vector: Vector, workspace: Workspace) -> float:
    """About 1 for a question on dance, and -1 for one on anything else."""
    return float(shared_model("question topic", lambda: _fit(workspace)) @ vector)


def _fit(workspace: Workspace) -> Vector:
    _, on_dance, others = (
        part.strip().splitlines() for part in EXAMPLES.read_text(encoding="utf-8").split("\n\n")
    )
    rows = encode_texts([*on_dance, *others], workspace)
    labels = np.repeat(np.array([1, -1], np.float32), [len(on_dance), len(others)])
    weights: Vector = rows.T @ np.linalg.solve(
        rows @ rows.T + _RIDGE * np.eye(len(rows), dtype=np.float32), labels
    )
    return weights
