"""Dynamic weights where counts are real: the next phrase of AIST++ dancers whom the graph has not seen.

    python benchmarks/link_prediction_phrases.py AISTPP [--seeds 3]

Two thirds of the dancers give the phrases and their counted transitions, as an import does. Each phrase of
the other third is taken for the nearest of those. Each third is tested in turn.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np
from scipy.stats import rankdata

from benchmarks.link_prediction import SETTINGS
from benchmarks.workbench import argument_parser, sized
from gnn.data.graph import NO_LEVEL, Array, Graph
from gnn.data.similarity import nearest_entities
from gnn.model.ranking import rank_edges, with_edges
from gnn.model.scorer import LinkScorer
from gnn.training.network import train_network
from ingest.recordings.phrases import SAME_PHRASE, group_phrases
from kg.ontology import Relation
from motion.clip import Motion
from motion.formats.aistpp import GENRES, SequenceName, parse_name, read_sequence
from motion.learning.dataset import open_data_set
from motion.recognition.recognizer import load_recognizer
from motion.recognition.signature import phrase_embeddings

FOLLOWS = 1
Take = tuple[SequenceName, Array]


def sequences(aistpp: Path, every: int = 1) -> Iterator[tuple[SequenceName, Motion]]:
    with open_data_set(aistpp) as data:
        for file in data.files[::every]:
            if file.name not in (data.ignored or ()):
                yield (name := parse_name(file.name)), read_sequence(file.content(), name)


def transitions(takes: list[Take], phrases: Array) -> Counter[tuple[int, int]]:
    cosines = (embeddings @ phrases.T for _, embeddings in takes)
    danced = (np.where(each.max(1) >= SAME_PHRASE, each.argmax(1), -1).tolist() for each in cosines)
    return Counter(pair for each in danced for pair in pairwise(each) if -1 not in pair)


def graph_of(takes: list[Take]) -> tuple[Graph, Array]:
    embeddings = np.concatenate([rows for _, rows in takes])
    styles = np.array([list(GENRES).index(name.genre) for name, rows in takes for _ in rows])
    leaders, times = np.unique(group_phrases(embeddings), return_counts=True)
    leaders = leaders[times > 1]
    counted, size = transitions(takes, embeddings[leaders]), len(leaders) + len(GENRES)
    edges = [(head, FOLLOWS, tail) for head, tail in counted]
    edges += [(phrase, 0, len(leaders) + style) for phrase, style in enumerate(styles[leaders])]
    classes = (np.arange(size) >= len(leaders)).astype(int)
    modalities = {"skeleton": np.pad(embeddings[leaders], ((0, len(GENRES)), (0, 0)))}
    return Graph(
        [str(number) for number in range(size)],
        [Relation.BELONGS_TO_STYLE, Relation.FOLLOWED_BY],
        [],
        np.array(edges),
        np.array([*counted.values(), *[0] * len(leaders)], np.float32),
        classes,
        classes,
        np.ones((2, 2, 2), bool),
        np.full(size, NO_LEVEL),
        modalities,
        *nearest_entities(modalities, classes),
    ), embeddings[leaders]


def main(aistpp: Path, seeds: int) -> None:
    takes = [(name, phrase_embeddings(motion, load_recognizer())) for name, motion in sequences(aistpp)]
    takes = [(name, rows) for name, rows in takes if len(rows) and rows.any(1).all()]
    ranks = defaultdict(list)
    for fold in range(sized(3, 1)):
        graph, phrases = graph_of([take for take in takes if take[0].fold != fold])
        danced = transitions([take for take in takes if take[0].fold == fold], phrases)
        counts = np.zeros((graph.size,) * 2)
        np.add.at(counts, tuple(graph.edges[:, [0, 2]].T), graph.counts)
        for head, tail in (pair for pair in danced.elements() if counts[pair]):
            ranks["Danced before, by counts"].append(rankdata(-counts[head])[tail])
            ranks["Danced before, in no order"].append(rankdata(counts[head] == 0)[tail])
        new = np.array(
            [(head, FOLLOWS, tail) for head, tail in danced if not counts[head, tail]], int
        ).reshape(-1, 3)
        variants = {
            "New, DRA-GCN": (graph, SETTINGS),
            "New, without dynamic weights": (graph, replace(SETTINGS, dynamic_weights=False)),
        }
        for name, (each, settings) in variants.items():
            for seed in range(seeds):
                scores = LinkScorer(each, train_network(each, replace(settings, seed=seed))).scores
                ranks[name] += rank_edges(scores, new, with_edges(graph, new))[: len(new)].tolist()
    for name, each in ranks.items():
        reciprocals, count = 1 / np.array(each), len(each) // (seeds if name in variants else 1)
        print(
            f"{name}: MRR {reciprocals.mean():.3f} ± {reciprocals.std() / max(count, 1) ** 0.5:.3f} "
            f"over {count} transitions"
        )


if __name__ == "__main__":
    parser = argument_parser(__doc__)
    parser.add_argument("aistpp", type=Path)
    parser.add_argument("--seeds", type=int, default=1)
    options = parser.parse_args()
    main(options.aistpp, options.seeds)
