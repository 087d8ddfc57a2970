"""DRA-GCN against its own variants and the paper's baselines, on a benchmark folder.

    python benchmarks/link_prediction_ablations.py FOLDER parts|sweeps|baselines [--seeds 0 1] [--only NAME]

Test edges are scored only with --test. A baseline runs with two weight decays, and the one that validates
better is reported.
"""

import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.link_prediction import SETTINGS
from benchmarks.link_prediction_baselines import BASELINES, train_baseline
from benchmarks.workbench import argument_parser, sized
from dancekg.wiring import open_workspace
from gnn.data.benchmark_folder import Benchmark, read_benchmark
from gnn.data.graph import Graph
from gnn.data.similarity import nearest_entities
from gnn.data.splitting import affordable
from gnn.model.ranking import Scores, mean_reciprocal, rank_edges, with_edges
from gnn.model.scorer import LinkScorer
from gnn.model.settings import Settings
from gnn.training.evaluation import rank_test_edges, suited_to
from gnn.training.network import train_network

PARTS: dict[str, dict[str, Any]] = {
    "DRA-GCN": {},
    "Without message passing": {"layers": 0},
    "Without messages along edges": {"messages": False},
    "Without dynamic weights": {"dynamic_weights": False},
    "Without node attention": {"node_attention": False},
    "Without style and global attention": {"style_attention": False, "global_attention": False},
    "Without mined rules": {"rules": 0},
    "Without rules or message passing": {"rules": 0, "layers": 0},
    "Text only": {"modality": "text"},
    "Skeletons only": {"modality": "skeleton"},
}
SWEEPS: dict[str, dict[str, Any]] = {f"γ = {gamma}": {"gamma": gamma} for gamma in (0, 0.3, 1)}
WEIGHT_DECAYS = sized((0.5, 0.05), (0.5,))
BASELINE_STEPS = sized(300, 1)


def dra_gcn(
    graph: Graph, settings: Settings, seed: int, modality: str | None = None, **changes: Any
) -> Scores:
    if modality:
        only = {modality: graph.modalities[modality]}
        alike, alikeness = nearest_entities(only, graph.classes)
        graph = replace(graph, modalities=only, alike=alike, alikeness=alikeness)
    return LinkScorer(graph, train_network(graph, replace(settings, seed=seed, **changes))).scores


def measure(train: Callable[..., Scores], benchmark: Benchmark, seed: int, test: bool) -> list[float]:
    graph, validation = benchmark.graph, benchmark.validation
    started = time.process_time()
    scores = train(seed=seed)
    seconds = time.process_time() - started
    validated = rank_edges(scores, affordable(validation, graph).edges, with_edges(graph, validation.edges))
    ranks = rank_test_edges(scores, benchmark) if test else np.array([np.nan])
    return [mean_reciprocal(validated), mean_reciprocal(ranks), seconds]


def main(folder: Path, table: str, seeds: list[int], epochs: int, only: list[str] | None, test: bool) -> None:
    benchmark = read_benchmark(folder, open_workspace())
    graph, settings = benchmark.graph, suited_to(benchmark, replace(SETTINGS, epochs=epochs))
    rows = {
        "parts": {name: [partial(dra_gcn, graph, settings, **changes)] for name, changes in PARTS.items()},
        "sweeps": {name: [partial(dra_gcn, graph, settings, **changes)] for name, changes in SWEEPS.items()},
        "baselines": {
            name: [
                partial(train_baseline, name, graph, steps=BASELINE_STEPS, decay=decay)
                for decay in WEIGHT_DECAYS
            ]
            for name in BASELINES
        },
    }[table]
    print("| Model | Validation MRR | MRR | CPU s |")
    for name in only or rows:
        means = (
            np.mean([measure(train, benchmark, seed, test) for seed in seeds], 0) for train in rows[name]
        )
        validated, tested, seconds = max(means, key=lambda row: row[0])
        print(f"| {name} | {validated:.3f} | {f'{tested:.3f}' * test} | {seconds:.0f} |", flush=True)


if __name__ == "__main__":
    parser = argument_parser(__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("table", choices=["parts", "sweeps", "baselines"])
    parser.add_argument("--seeds", type=int, nargs="+", default=[0])
    parser.add_argument("--epochs", type=int, default=SETTINGS.epochs)
    parser.add_argument("--only", nargs="+", help="The names of some rows.")
    parser.add_argument("--test", action="store_true")
    options = parser.parse_args()
    main(options.folder, options.table, options.seeds, options.epochs, options.only, options.test)
