"""Training all that a model file holds."""

from pathlib import Path

from gnn.data.graph import Graph, HeldOut
from gnn.model.adjacency import Adjacency
from gnn.model.level_scorer import train_level_scorer
from gnn.model.scorer import LinkScorer
from gnn.model.settings import Settings
from gnn.model.trained import Model
from gnn.training.alignment import train_projections
from gnn.training.calibration import sign_weights
from gnn.training.network import train_network
from runtime.progress import task


def train_model(
    graph: Graph, validation: HeldOut, settings: Settings, checkpoint: Path | None = None, workers: int = 1
) -> Model:
    network = train_network(graph, settings, checkpoint, workers)
    with task("Calibrating"):
        weights = sign_weights(LinkScorer(graph, network), validation.edges)
    return Model(network, weights, train_level_scorer(Adjacency(graph)), train_projections(graph, settings))
