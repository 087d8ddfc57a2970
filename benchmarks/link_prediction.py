"""The link model on a benchmark's test edges: against EASE, and its calibration.

python benchmarks/link_prediction.py FOLDER [--seeds 3]
"""

from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.workbench import argument_parser, sized
from dancekg.wiring import open_workspace
from gnn.data.benchmark_folder import Benchmark, read_benchmark
from gnn.data.graph import Array, Graph
from gnn.model.adjacency import Adjacency
from gnn.model.ranking import Scores, mean_reciprocal, rank_edges, with_edges
from gnn.model.scorer import LinkScorer
from gnn.model.settings import Settings
from gnn.model.trained import Model
from gnn.training.evaluation import rank_test_edges, suited_to
from gnn.training.fitting import train_model

SETTINGS = sized(Settings(), Settings(epochs=1, rules=2, edges_an_epoch=20, alignment_steps=10))


def ease(graph: Graph, ridge: float) -> Scores:
    """Closed-form EASE (Steck 2019) on a relation's rows and on its columns, within a style."""
    adjacency = Adjacency(graph)
    styles = adjacency.matrix(graph.style_relation).toarray()

    def completed(edges: Array) -> Array:
        precision = np.linalg.inv(edges.T @ edges + ridge * np.eye(len(edges)))
        return edges @ (np.eye(len(edges)) - precision / precision.diagonal())

    def scores(relation: int, heads: Array) -> Array:
        edges = adjacency.matrix(relation).toarray()
        return (completed(edges) + completed(edges.T).T + 100 * styles @ styles.T)[heads]

    return scores


def ease_ranks(benchmark: Benchmark) -> Array:
    graph, valid, test = benchmark.graph, benchmark.validation.edges, benchmark.test.edges
    ridge = max(
        (0.5, 1, 2, 4, 8, 16, 32),
        key=lambda ridge: mean_reciprocal(rank_edges(ease(graph, ridge), valid, with_edges(graph, valid))),
    )
    return rank_edges(ease(graph, ridge), test, with_edges(graph, valid, test))


def calibration_error(chances: Array, right: Array) -> float:
    """Expected calibration error, in ten bins of equal width."""
    return float(np.abs(np.bincount((chances * 10).astype(int), chances - right)).sum() / len(chances))


def likeliest_links(model: Model, benchmark: Benchmark) -> tuple[Array, Array]:
    """Each entity's likeliest missing link, each way: its probability, and whether it is a test edge.

    As when it is served, the model reads the validation edges too. The graph then lacks one link in ten.
    """
    edges = np.concatenate([benchmark.graph.edges, benchmark.validation.edges])
    graph = replace(benchmark.graph, edges=edges, counts=np.zeros(len(edges)))
    scorer, heads = LinkScorer(graph, model.network, model.sign_weights), np.arange(graph.size)
    tested = Adjacency(replace(graph, edges=benchmark.test.edges))
    chances, right = [], []
    for relation in np.unique(tested.edges[:, 1]).tolist():
        missing = scorer.probabilities(scorer.read(relation, heads)) * ~scorer.adjacency.linked(
            relation, heads
        )
        chances.append(missing.max(1))
        right.append(tested.linked(relation, heads)[heads, missing.argmax(1)])
    return np.concatenate(chances), np.concatenate(right)


def compare(benchmark: Benchmark, seeds: int) -> None:
    graph, validation = benchmark.graph, benchmark.validation
    settings = suited_to(benchmark, SETTINGS)
    models = [train_model(graph, validation, replace(settings, seed=seed)) for seed in range(seeds)]
    reciprocals = 1 / np.array(
        [rank_test_edges(LinkScorer(graph, each.network).scores, benchmark) for each in models]
    )
    baseline = 1 / ease_ranks(benchmark)
    print(
        f"MRR {reciprocals.mean():.3f}, by seed {reciprocals.mean(1).round(3)}; "
        f"Hits@10 {(reciprocals >= 0.1).mean():.3f}"
    )
    # An edge's two directions are resampled together.
    gains = (reciprocals.mean(0) - baseline).reshape(2, -1).mean(0)
    low, high = np.percentile(
        np.random.default_rng(0).choice(gains, (10_000, len(gains))).mean(1), [2.5, 97.5]
    )
    print(f"EASE: MRR {baseline.mean():.3f}; gain {gains.mean():.3f}, 95% interval {low:.3f} to {high:.3f}")

    errors = [calibration_error(*likeliest_links(model, benchmark)) for model in models]
    print(f"Calibration error of links: {np.mean(errors):.3f}, by seed {np.round(errors, 3)}")


if __name__ == "__main__":
    parser = argument_parser(__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seeds", type=int, default=sized(3, 1))
    options = parser.parse_args()
    compare(read_benchmark(options.folder, open_workspace()), options.seeds)
