"""PyKEEN, tuned on validation edges, and the time that each side takes to reach PyKEEN's best MRR.

    python benchmarks/link_prediction_peer.py tune FOLDER --seconds 30 [--trials 0 1 2]
    python benchmarks/link_prediction_peer.py race FOLDER --seconds 240 --trial N

Set OMP_NUM_THREADS=1. Both sides get the triples and no text, and are ranked by the same code. Imports and
validation are timed on neither side.
"""

import gc
import logging
import time
from collections.abc import Callable
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from pykeen import losses, models, regularizers, training
from pykeen.training.callbacks import TrainingCallback
from pykeen.triples import CoreTriplesFactory

from benchmarks.link_prediction import SETTINGS
from benchmarks.workbench import argument_parser, sized
from dancekg.wiring import open_workspace
from gnn.data.benchmark_folder import Benchmark, read_benchmark
from gnn.data.graph import Array
from gnn.data.similarity import nearest_texts
from gnn.model.ranking import Scores, mean_reciprocal, rank_edges, with_edges
from gnn.model.scorer import LinkScorer
from gnn.model.trained import Network
from gnn.training.kernels import load_dgl
from gnn.training.network import train_network

VALIDATIONS = 30
PATIENCE = 8


@dataclass(frozen=True)
class Trial:
    name: str
    model: Callable[..., Any]
    learning_rate: float
    batch: int = 256
    negatives: int = 0  # None of them means that each query is scored against every entity.


def tucker(width: int, dropout: float, learning_rate: float) -> Trial:
    dropouts = {f"dropout_{place}": dropout for place in range(3)}
    model = partial(
        models.TuckER, embedding_dim=width, relation_dim=32, loss=losses.CrossEntropyLoss(), **dropouts
    )
    return Trial(f"TuckER, width {width}, dropout {dropout}", model, learning_rate)


def complex_n3(width: int, weight: float, learning_rate: float) -> Trial:
    model = partial(
        models.ComplEx,
        embedding_dim=width,
        loss=losses.CrossEntropyLoss(),
        entity_initializer=partial(torch.nn.init.normal_, std=0.1),
        regularizer=regularizers.PowerSumRegularizer,
        regularizer_kwargs={"p": 3.0, "weight": weight},
    )
    return Trial(f"ComplEx, width {width}, N3 {weight}", model, learning_rate)


def rotate(width: int, margin: float, learning_rate: float) -> Trial:
    model = partial(models.RotatE, embedding_dim=width, loss=losses.NSSALoss(margin))
    return Trial(f"RotatE, width {width}, margin {margin}", model, learning_rate, 512, negatives=16)


TRIALS = [
    tucker(64, 0.3, 0.01),
    tucker(128, 0.3, 0.003),
    tucker(128, 0.5, 0.01),
    tucker(200, 0.4, 0.003),
    complex_n3(128, 0.01, 0.01),
    complex_n3(128, 0.1, 0.01),
    complex_n3(256, 0.5, 0.003),
    rotate(128, 3, 0.005),
    rotate(128, 9, 0.005),
]


def clocks() -> Array:
    return np.array([time.process_time(), time.perf_counter()])


def validation_mrr(scores: Scores, benchmark: Benchmark) -> float:
    edges = benchmark.validation.edges
    return mean_reciprocal(rank_edges(scores, edges, with_edges(benchmark.graph, edges)))


def tested_mrr(scores: Scores, benchmark: Benchmark) -> float:
    known = with_edges(benchmark.graph, benchmark.validation.edges, benchmark.test.edges)
    return mean_reciprocal(rank_edges(scores, benchmark.test.edges, known))


class Watch(TrainingCallback):
    """Keeps the weights that validate best, with the training time up to them, and ends the run."""

    def __init__(self, benchmark: Benchmark, seconds: float) -> None:
        super().__init__()
        self.benchmark, self.seconds = benchmark, seconds
        self.best, self.stale, self.validated_at = 0.0, 0, 0.0
        self.spent, self.resumed = np.zeros(2), clocks()

    def scores(self, relation: int, heads: Array) -> Array:
        relations = len(self.benchmark.graph.relations)
        pairs = torch.tensor(np.stack([heads, np.full(len(heads), relation % relations)], 1))
        with torch.no_grad():
            forward = relation < relations
            return (self.model.predict_t(pairs) if forward else self.model.predict_h(pairs.flip(1))).numpy()

    def post_epoch(self, epoch: int, epoch_loss: float, **_: Any) -> None:
        self.spent = self.spent + clocks() - self.resumed
        if self.spent[0] - self.validated_at >= self.seconds / VALIDATIONS:
            self.validated_at, self.stale = self.spent[0], self.stale + 1
            if (mrr := validation_mrr(self.scores, self.benchmark)) > self.best:
                self.best, self.stale, self.best_spent, self.best_epoch = mrr, 0, self.spent, epoch
                self.weights = deepcopy(self.model.state_dict())
        if self.spent[0] >= self.seconds or self.stale >= PATIENCE:
            raise TimeoutError
        self.resumed = clocks()


def run_peer(trial: Trial, benchmark: Benchmark, seconds: float) -> Watch:
    graph = benchmark.graph
    triples = CoreTriplesFactory.create(
        torch.tensor(graph.edges), graph.size, len(graph.relations), create_inverse_triples=True
    )
    model = trial.model(triples_factory=triples, random_seed=0)
    sampled = partial(
        training.SLCWATrainingLoop, negative_sampler_kwargs={"num_negs_per_pos": trial.negatives}
    )
    loop = (sampled if trial.negatives else training.LCWATrainingLoop)(
        model=model,
        triples_factory=triples,
        optimizer=torch.optim.Adam(model.parameters(), trial.learning_rate),
        automatic_memory_optimization=False,
    )
    watch = Watch(benchmark, seconds)
    with suppress(TimeoutError):
        loop.train(triples, 10**6, trial.batch, use_tqdm=False, callbacks=watch, pin_memory=False)
    model.load_state_dict(watch.weights)
    print(
        f"{trial.name}: validation MRR {watch.best:.3f} at epoch {watch.best_epoch}, "
        f"after {in_words(watch.best_spent)}; stopped at {watch.spent[0]:.0f} s",
        flush=True,
    )
    return watch


def in_words(spent: Array) -> str:
    return f"{spent[0]:.1f} CPU s ({spent[1]:.1f} s wall)"


def race(trial: Trial, benchmark: Benchmark, seconds: float) -> None:
    peer, graph = run_peer(trial, benchmark, seconds), benchmark.graph
    print(f"PyKEEN: test MRR {tested_mrr(peer.scores, benchmark):.3f}")

    load_dgl()
    epochs: list[tuple[Network, Array]] = []
    started = clocks()
    last = train_network(
        graph, SETTINGS, after_epoch=lambda network: epochs.append((network, clocks() - started))
    )
    epochs.append((last, clocks() - started))
    level = (
        n
        for n, (each, _) in enumerate(epochs)
        if validation_mrr(LinkScorer(graph, each).scores, benchmark) >= peer.best
    )
    for name, epoch in (("validates as well", next(level, None)), ("ends", len(epochs) - 1)):
        if epoch is not None:
            network, spent = epochs[epoch]
            print(
                f"DRA-GCN's default run {name} at epoch {epoch + 1}, after {in_words(spent)}, "
                f"{peer.best_spent[0] / spent[0]:.1f} times sooner: "
                f"test MRR {tested_mrr(LinkScorer(graph, network).scores, benchmark):.3f}",
                flush=True,
            )


def without_texts(benchmark: Benchmark) -> Benchmark:
    alike, alikeness = nearest_texts(None, benchmark.graph.classes)
    return replace(benchmark, graph=replace(benchmark.graph, modalities={}, alike=alike, alikeness=alikeness))


if __name__ == "__main__":
    parser = argument_parser(__doc__)
    parser.add_argument("stage", choices=["tune", "race"])
    parser.add_argument("folder", type=Path)
    parser.add_argument(
        "--seconds", type=float, default=sized(30, 0.1), help="CPU seconds for each PyKEEN run"
    )
    parser.add_argument("--trials", "--trial", type=int, nargs="+", default=range(len(TRIALS)))
    options = parser.parse_args()
    logging.disable(logging.WARNING)
    triples = without_texts(read_benchmark(options.folder, open_workspace()))
    gc.freeze()  # PyKEEN collects garbage after every epoch, which would walk all that was imported.
    for number in options.trials:
        print(f"Trial {number}", end=", ")
        (race if options.stage == "race" else run_peer)(TRIALS[number], triples, options.seconds)
