"""Level classification, each fifth of the levels in turn: with and without charts, and by text alone.

    python benchmarks/link_prediction_levels.py FOLDER [--styles waltz rumba]

`--styles` scores only the entities whose ids hold one of those words. All are learned from.
"""

from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.special import softmax
from sklearn.linear_model import LogisticRegressionCV

from benchmarks.link_prediction import calibration_error
from benchmarks.link_prediction_charts import of_styles, without_charts
from benchmarks.workbench import argument_parser, sized
from dancekg.wiring import open_workspace
from gnn.data.benchmark_folder import read_benchmark
from gnn.data.graph import NO_LEVEL, Array, Graph
from gnn.data.splitting import lots
from gnn.model.adjacency import Adjacency
from gnn.model.level_scorer import LevelEvidence, train_level_scorer
from gnn.training.evaluation import macro_f1

FOLDS = sized(5, 2)


def estimates(graph: Graph, tested: Array) -> dict[str, Array]:
    texts, labelled = graph.modalities["text"], graph.levels != NO_LEVEL
    regression = LogisticRegressionCV(
        Cs=[1, 10, 100, 1000], max_iter=500, l1_ratios=[0], scoring="accuracy", use_legacy_attributes=False
    ).fit(texts[labelled], graph.levels[labelled])
    graphs = {"The level model": graph, "Text alone": without_charts(graph).keeping(graph.counts < 0)}
    if len(graph.charted):
        graphs["Without charts"] = without_charts(graph)
    chances = {"Text alone, logistic regression": regression.predict_proba(texts[tested])}
    for name, adjacency in zip(graphs, map(Adjacency, graphs.values()), strict=True):
        chances[name] = softmax(LevelEvidence(adjacency, train_level_scorer(adjacency)).scores(tested), 1)
    return chances


def main(folder: Path, styles: list[str]) -> None:
    benchmark = read_benchmark(folder, open_workspace())
    graph = benchmark.graph
    levels = np.maximum.reduce([graph.levels, benchmark.validation.levels, benchmark.test.levels])
    fold_of = np.where(levels == NO_LEVEL, -1, (lots(graph.ids) * FOLDS).astype(int))
    chances: dict[str, Array] = {}
    for tested in (fold_of == fold for fold in range(FOLDS)):
        turn = replace(graph, levels=np.where(tested, NO_LEVEL, levels))
        for name, rows in estimates(turn, np.flatnonzero(tested)).items():
            chances.setdefault(name, np.zeros((graph.size, rows.shape[1])))[tested] = rows
    scored = (fold_of >= 0) & of_styles(graph, styles)
    print(f"| Model | Macro F1 of {scored.sum()} levels | Calibration error |")
    for name, rows in chances.items():
        likeliest = rows[scored].argmax(1)
        error = calibration_error(rows[scored].max(1), likeliest == levels[scored])
        print(f"| {name} | {macro_f1(likeliest, levels[scored]):.2f} | {error:.3f} |")


if __name__ == "__main__":
    parser = argument_parser(__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--styles", nargs="+", default=[""])
    options = parser.parse_args()
    main(options.folder, options.styles)
