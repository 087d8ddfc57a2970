"""What training and serving cost on a generated syllabus of the paper's size, or a multiple of it.

python benchmarks/link_prediction_speed.py [--scale 1] [--epochs N]
"""

import resource
import time
from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

import numpy as np

from benchmarks.link_prediction import SETTINGS
from benchmarks.workbench import argument_parser, sized
from gnn.data.graph import Graph
from gnn.data.similarity import nearest_texts, unit_rows
from gnn.data.splitting import split
from gnn.model.followers import likely_followers
from gnn.model.scorer import LinkScorer
from gnn.serving.predictor import Predictor
from gnn.training.fitting import train_model
from gnn.training.kernels import load_dgl
from kg.ontology import Relation
from runtime.text_encoder import DIMENSIONS

Result = TypeVar("Result")
ENTITIES, EDGES = 12_584, 53_217
STYLE_SIZE = 100
RELATIONS = [Relation.BELONGS_TO_STYLE, Relation.FOLLOWED_BY, Relation.PREREQUISITE_OF, Relation.HAS_STEP]


def generated_graph(scale: float) -> Graph:
    """Each run of STYLE_SIZE entities is a style and its moves, of which a few draw most edges."""
    random, size = np.random.default_rng(0), int(ENTITIES * scale)
    entities = np.arange(size)
    styles = entities // STYLE_SIZE * STYLE_SIZE
    heads = random.integers(size, size=int(EDGES * scale) - size)
    tails = (styles[heads] + 1 + (STYLE_SIZE - 1) * random.random(len(heads)) ** 2).astype(int) % size
    links = np.stack([heads, random.integers(1, len(RELATIONS), len(heads)), tails], 1)
    edges = np.unique(np.vstack([links, np.stack([entities, 0 * entities, styles], 1)]), axis=0)
    texts = unit_rows(random.standard_normal((size, DIMENSIONS), np.float32))
    classes = np.zeros(size, np.int64)
    return Graph(
        [f"{entity:07}" for entity in entities],
        [str(relation) for relation in RELATIONS],
        ["Bronze", "Silver", "Gold"],
        edges,
        random.poisson(1, len(edges)),
        classes,
        classes,
        np.ones((len(RELATIONS), 1, 1), bool),
        random.integers(3, size=size),
        {"text": texts},
        *nearest_texts(texts, classes),
    )


def timed(work: Callable[..., Result], *arguments: object) -> tuple[Result, float]:
    started = time.perf_counter()
    return work(*arguments), time.perf_counter() - started


def stage(name: str, work: Callable[..., Result], *arguments: object) -> Result:
    started = time.process_time()
    result, seconds = timed(work, *arguments)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    print(
        f"{name}: {time.process_time() - started:.1f} CPU s, {seconds:.1f} s wall; peak {peak:.1f} GB",
        flush=True,
    )
    return result


def main(scale: float, epochs: int) -> None:
    graph, validation = split(generated_graph(scale))
    print(f"{graph.size:,} entities, {len(graph.edges) + len(validation.edges):,} edges")
    load_dgl()
    model = stage(
        f"Training, {epochs} epochs", train_model, graph, validation, replace(SETTINGS, epochs=epochs)
    )
    scorer = LinkScorer(graph, model.network, model.sign_weights)
    predictor = Predictor(model, graph, stage("Followers", likely_followers, scorer, np.arange(graph.size)))
    stage("The very first question", predictor.tails, graph.ids[1], Relation.FOLLOWED_BY, [])
    heads = np.random.default_rng(0).permutation(graph.ids)[:100].tolist()
    for label in ("first asked", "asked again"):
        times = [timed(predictor.tails, head, Relation.FOLLOWED_BY, heads)[1] * 1000 for head in heads]
        print(f"Followers, {label}: median {np.median(times):.2f} ms, p99 {np.percentile(times, 99):.2f} ms")
    print(f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20:.1f} GB")


if __name__ == "__main__":
    parser = argument_parser(__doc__)
    parser.add_argument("--scale", type=float, default=sized(1, 0.02))
    parser.add_argument("--epochs", type=int, default=SETTINGS.epochs)
    options = parser.parse_args()
    main(options.scale, options.epochs)
