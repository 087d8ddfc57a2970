"""Search between words, recordings and moves, on a folder that `dancekg freeze` made of a graph with AIST++.

    python benchmarks/link_prediction_search.py FOLDER

A third of the dancers are strangers: their recordings have no name and no edge, and are not trained on.
"""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.link_prediction import SETTINGS
from benchmarks.workbench import argument_parser
from dancekg.wiring import open_workspace
from gnn.data.benchmark_folder import read_benchmark
from gnn.serving.retrieval import Retrieval
from gnn.training.alignment import train_projections
from kg.ontology import Relation


def main(folder: Path) -> None:
    benchmark = read_benchmark(folder, open_workspace())
    edges = np.concatenate([benchmark.graph.edges, benchmark.validation.edges, benchmark.test.edges])
    whole = replace(benchmark.graph, edges=edges, counts=np.zeros(len(edges)))
    dancers = (re.search(r"aistpp/.*_d(\d+)_", key) for key in whole.ids)
    strange = np.array([bool(dancer) and int(dancer[1]) % 3 == 0 for dancer in dancers])
    graph = whole.keeping(~strange[edges[:, [0, 2]]].any(1))
    skeletons, texts = graph.modalities["skeleton"], graph.modalities["text"]
    unseen = replace(graph, modalities={"text": texts, "skeleton": skeletons * ~strange[:, None]})
    strangers = np.flatnonzero(strange & np.char.startswith(whole.ids, "resource:aistpp/"))
    moves = np.flatnonzero(np.char.startswith(whole.ids, "move:"))
    styles, taught = (
        edges[np.isin(edges[:, 0], strangers) & (edges[:, 1] == whole.relation_number(relation))]
        for relation in (Relation.BELONGS_TO_STYLE, Relation.TEACHES)
    )
    for name, projections in (("With alignment", train_projections(unseen, SETTINGS)), ("Without", {})):
        retrieval = Retrieval(graph, projections)
        recordings, precisions = np.flatnonzero(np.char.startswith(whole.ids, "resource:aistpp/")), []
        for style in np.unique(styles[:, 2]):
            found = recordings[np.argsort(-retrieval.shown_by_text(texts[style], recordings))]
            precisions.append(np.isin(found[strange[found]][:10], styles[styles[:, 2] == style, 0]).mean())
        ranked = np.array(
            [moves[np.argsort(-retrieval.moves_in(skeletons[r], moves)[0])[:5]] for r in taught[:, 0]]
        )
        right = ranked == taught[:, 2:]
        print(
            f"{name}: of the first 10 strangers for a style's text, {np.mean(precisions):.0%} dance it "
            f"({len(precisions)} styles). Of {len(right)} strangers' recordings, "
            f"{right[:, 0].mean():.0%} have their move first among {len(moves)}, "
            f"and {right.any(1).mean():.0%} in the first 5."
        )


if __name__ == "__main__":
    parser = argument_parser(__doc__)
    parser.add_argument("folder", type=Path)
    main(parser.parse_args().folder)
