"""`dancekg evaluate`: train on a benchmark folder, then score its test edges and levels once."""

import time
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from gnn.data.benchmark_folder import Benchmark, fingerprint_of, read_benchmark
from gnn.data.graph import NO_LEVEL, Array, Graph
from gnn.model.adjacency import Adjacency
from gnn.model.level_scorer import LevelEvidence
from gnn.model.ranking import Scores, mean_reciprocal, rank_edges, with_edges
from gnn.model.scorer import LinkScorer
from gnn.model.settings import Settings
from runtime.workspace import Workspace

UNSEEN = "-unseen"
SPARSE_DEGREE = 5


@dataclass(frozen=True)
class Evaluation:
    mrr: float
    hits_at_1: float
    hits_at_3: float
    hits_at_10: float
    # Over test edges with an end that has fewer than SPARSE_DEGREE training edges, if there are any.
    sparse_mrr: float | None
    level_macro_f1: float | None
    test_edges: int
    epochs: int
    seconds: float
    fingerprint: str

    def describe(self) -> str:
        lines = [
            f"MRR {self.mrr:.3f}, Hits@1 {self.hits_at_1:.3f}, Hits@3 {self.hits_at_3:.3f}, "
            f"Hits@10 {self.hits_at_10:.3f} on {self.test_edges:,} test edges, in {self.seconds:.0f} s.",
        ]
        if self.sparse_mrr is not None:
            lines.append(f"MRR at entities with fewer than {SPARSE_DEGREE} edges {self.sparse_mrr:.3f}.")
        if self.level_macro_f1 is not None:
            lines.append(f"Macro F1 of levels {self.level_macro_f1:.3f}.")
        return "\n".join(lines)


def evaluate_folder(
    folder: Path, workspace: Workspace, settings: Settings, train_on: Path | None = None
) -> Evaluation:
    """With `train_on`, `folder`'s train.tsv is only the graph to reason over.

    A folder called NAME-unseen is trained on the folder NAME beside it, if there is one.
    """
    started = time.monotonic()
    sibling = folder.resolve().parent / folder.resolve().name.removesuffix(UNSEEN)
    if train_on is None and folder.resolve().name.endswith(UNSEEN) and (sibling / "train.tsv").is_file():
        train_on = sibling
    training = tested = read_benchmark(train_on or folder, workspace)
    if train_on:
        tested = read_benchmark(folder, workspace, training.graph.relations)

    from gnn.training.fitting import train_model

    model = train_model(training.graph, training.validation, suited_to(training, settings))
    ranks = rank_test_edges(LinkScorer(tested.graph, model.network).scores, tested)
    levels = LevelEvidence(Adjacency(tested.graph), model.levels)
    sparse = at_sparse_entities(tested.graph, tested.test.edges)
    labelled = np.flatnonzero(tested.test.levels != NO_LEVEL)
    same_levels = tested.graph.level_names == training.graph.level_names
    return Evaluation(
        mrr=mean_reciprocal(ranks),
        hits_at_1=float((ranks <= 1).mean()),
        hits_at_3=float((ranks <= 3).mean()),
        hits_at_10=float((ranks <= 10).mean()),
        sparse_mrr=mean_reciprocal(ranks[sparse]) if sparse.any() else None,
        level_macro_f1=macro_f1(levels.scores(labelled).argmax(1), tested.test.levels[labelled])
        if same_levels and len(labelled)
        else None,
        test_edges=len(tested.test.edges),
        epochs=settings.epochs,
        seconds=time.monotonic() - started,
        fingerprint=fingerprint_of(folder),
    )


def suited_to(benchmark: Benchmark, settings: Settings) -> Settings:
    """Training hides edges pair by pair, if no validation edge has its ends joined by another."""
    heads, _, tails = benchmark.validation.edges.T
    return replace(settings, hide_pairs=not len(Adjacency(benchmark.graph).pairs.between(heads, tails)[0]))


def rank_test_edges(scores: Scores, benchmark: Benchmark) -> Array:
    edges = benchmark.test.edges
    return rank_edges(scores, edges, with_edges(benchmark.graph, benchmark.validation.edges, edges))


def at_sparse_entities(graph: Graph, edges: Array) -> Array:
    """(2 x edges,): whether an end has fewer than SPARSE_DEGREE edges in `graph`."""
    degrees = np.bincount(graph.edges[:, [0, 2]].ravel(), minlength=graph.size)
    return np.tile(degrees[edges[:, [0, 2]]].min(1) < SPARSE_DEGREE, 2)


def macro_f1(predicted: Array, levels: Array) -> float | None:
    """Over the entities that have a level in `levels`."""
    predicted, levels = predicted[levels != NO_LEVEL], levels[levels != NO_LEVEL]
    scores = [
        2
        * ((predicted == level) & (levels == level)).sum()
        / ((predicted == level).sum() + (levels == level).sum())
        for level in np.union1d(predicted, levels)
    ]
    return float(np.mean(scores)) if scores else None
