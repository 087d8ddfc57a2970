"""The fault network: from each limb's measures on each count, the odds of each fault there.

It is written once, for `xp` as torch in training and as numpy in use, which then need not import torch.
"""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from motion.feedback.faults.evidence import Evidence, Match
from motion.feedback.faults.fault import Kind
from motion.feedback.faults.features import features_of
from motion.feedback.limbs import Mask
from motion.skeleton import Array
from runtime.model_file import Arrays
from runtime.registry import model_from_file

WEIGHTS = Path(__file__).with_name("faults.safetensors")
OF_A_LIMB = (Kind.ANGLE, Kind.RANGE)
OF_THE_BODY = (Kind.EARLY, Kind.LATE, Kind.SIDE, Kind.SKIPPED, Kind.BALANCE)
# How many counts away each block looks.
REACHES = (1, 1, 2, 1)
# A long dance is judged in overlapping parts, about as long as those that were learned from.
_PART_COUNTS, _MARGIN_COUNTS = 24, 4
_MOST_SPREADS = 6


def standardised(features: Array, scales: Arrays) -> Array:
    """A measure far outside those that were learned from must not outweigh all the rest."""
    return np.asarray(((features - scales["middle"]) / scales["spread"]).clip(-_MOST_SPREADS, _MOST_SPREADS))


def logits(xp: Any, features: Any, seen: Any, dense: Callable[[str, Any], Any]) -> tuple[Any, Any]:
    """`features` is (takes, counts, limbs, features). The last axes are OF_A_LIMB, and OF_THE_BODY."""
    seen = seen[..., None]

    def mean(x: Any, axis: int) -> Any:
        return (x * seen).sum(axis=axis, keepdims=True) / seen.sum(axis=axis, keepdims=True).clip(1)

    x = (dense("count", features) + dense("take", mean(features, 1))).clip(0) * seen
    for block, reach in enumerate(REACHES):
        edge = xp.zeros_like(x[:, :1])
        padded = xp.concatenate([*[edge] * reach, x, *[edge] * reach], axis=1)
        near = xp.concatenate([padded[:, : -2 * reach], x, padded[:, 2 * reach :]], axis=-1)
        context = dense(f"body{block}", mean(x, 2)) + dense(f"take{block}", mean(x, 1))
        x = x + (dense(f"near{block}", near) + context).clip(0) * seen
    return dense("of_a_limb", x), dense("of_the_body", mean(x, 2))[:, :, 0]


def log_odds(evidence: Evidence, match: Match, weights: Path = WEIGHTS) -> dict[Kind, Array]:
    """(counts, limbs) for a fault of a limb, and (counts,) for one of the body. NaN where unseen."""
    arrays: Arrays = model_from_file("fault", weights, lambda read, _: read, "dancekg motion train-faults")
    seen = match.pairing.limbs_seen

    def dense(name: str, x: Array) -> Array:
        return np.asarray(x @ arrays[f"layers.{name}.weight"].T + arrays[f"layers.{name}.bias"])

    parts = []
    step = len(seen) if len(seen) <= _PART_COUNTS else _PART_COUNTS - 2 * _MARGIN_COUNTS
    for start in range(0, len(seen), step):
        first = max(0, min(start - _MARGIN_COUNTS, len(seen) - _PART_COUNTS))
        counts = slice(first, first + _PART_COUNTS)
        features = standardised(features_of(evidence, match, counts), arrays)
        both = logits(np, features[None], seen[None, counts].astype(np.float32), dense)
        parts.append([each[0, start - first :][:step] for each in both])
    of_a_limb, of_the_body = map(np.concatenate, zip(*parts, strict=True))
    return _by_kind(OF_A_LIMB, of_a_limb, seen) | _by_kind(
        OF_THE_BODY, of_the_body, np.asarray(seen.any(axis=1))
    )


def _by_kind(kinds: tuple[Kind, ...], values: Array, seen: Mask) -> dict[Kind, Array]:
    return {kind: np.where(seen, values[..., index], np.nan) for index, kind in enumerate(kinds)}
