"""The followers of a figure that has a chart and no transitions, on a folder from `dancekg freeze`.

    python benchmarks/link_prediction_charts.py FOLDER [--styles waltz rumba]

Each figure in turn loses its transitions, and is asked about by a network that was trained without them.
`--styles` scores only the figures whose ids hold one of those words.
"""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np
from sklearn.metrics import average_precision_score

from benchmarks.link_prediction import SETTINGS
from benchmarks.workbench import argument_parser, sized
from dancekg.wiring import open_workspace
from gnn.data.benchmark_folder import read_benchmark
from gnn.data.charts import END, WORDS, parts_of
from gnn.data.graph import Array, Graph
from gnn.data.similarity import unit_rows
from gnn.data.splitting import lots
from gnn.model.adjacency import Adjacency
from gnn.model.scorer import LinkScorer
from gnn.training.network import train_network
from kg.ontology import Relation

FOLDS = sized(5, 1)


def of_styles(graph: Graph, styles: list[str]) -> Array:
    return np.array([any(style in key for style in styles) for key in graph.ids])


def without_charts(graph: Graph) -> Graph:
    return replace(graph, charted=graph.charted[:0], charts=graph.charts[:0])


def main(folder: Path, styles: list[str]) -> None:
    benchmark = read_benchmark(folder, open_workspace())
    edges = np.concatenate([benchmark.graph.edges, benchmark.validation.edges, benchmark.test.edges])
    graph = replace(benchmark.graph, edges=edges, counts=np.zeros(len(edges)))
    relation, style_of = graph.relation_number(Relation.FOLLOWED_BY), graph.styles()
    follows = Adjacency(graph).matrix(relation).toarray()
    last_steps = np.zeros((graph.size, WORDS.stop - WORDS.start))
    last_steps[graph.charted] = unit_rows(parts_of(graph.charts)[:, END, WORDS])

    def lacking(figures: Array) -> Graph:
        return graph.keeping((edges[:, 1] != relation) | ~np.isin(edges[:, [0, 2]], figures).any(1))

    asked = graph.charted[(follows.any(1) & of_styles(graph, styles))[graph.charted]][: sized(None, 3)]
    fold_of, precisions = (lots(graph.ids) * FOLDS).astype(int), defaultdict(list)
    for fold in range(FOLDS):
        figures = asked[fold_of[asked] == fold]
        network = train_network(lacking(figures), SETTINGS)
        for figure in figures:
            others = np.setdiff1d(np.flatnonzero(style_of == style_of[figure]), figure)
            known, rest, head = follows[np.ix_(others, others)], lacking(figure), np.array([figure])
            rankings = {
                "DRA-GCN": LinkScorer(rest, network).scores(relation, head)[0, others],
                "Figures whose last steps are worded alike": (last_steps[others] @ last_steps[figure]) ** 8
                @ known,
                "Popularity": known.sum(0),
            }
            for name, scores in rankings.items():
                if follows[figure, others].any():
                    precisions[name].append(average_precision_score(follows[figure, others], scores))
    for name, each in precisions.items():
        print(f"{name}: mean average precision {np.mean(each):.3f} over {len(each)} figures")


if __name__ == "__main__":
    parser = argument_parser(__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--styles", nargs="+", default=[""])
    options = parser.parse_args()
    main(options.folder, options.styles)
