"""What training leaves, as plain data. It holds nothing of single entities, so it serves any graph."""

from dataclasses import dataclass

from gnn.data.graph import Array
from gnn.model.level_scorer import LevelScorer
from gnn.model.settings import Settings

# From `LinkScorer.signs` to the log-odds that a link is missing, for a graph too small to validate on.
USUAL_SIGN_WEIGHTS = (1.0, 1.0, 0.0, 0.0, 0.0)


@dataclass(frozen=True)
class Network:
    settings: Settings
    rules: Array  # (2 x relations, rules, steps)
    confidences: Array  # (2 x relations, rules)
    weights: dict[str, Array]


@dataclass(frozen=True)
class Model:
    network: Network
    sign_weights: tuple[float, ...]
    levels: LevelScorer
    # "text.weight", "text.bias" and so on, into the space where modalities are aligned.
    projections: dict[str, Array]
