"""A small syllabus whose rule is known: a figure may follow another if it starts where that one ends."""

from dataclasses import replace

import numpy as np
import pytest

from gnn.data.graph import NO_LEVEL, Graph
from gnn.data.similarity import nearest_texts
from gnn.data.splitting import split
from gnn.model.settings import Settings
from gnn.training.fitting import train_model


def graph_of(edges, size, relations=("followed_by",), texts=None, **fields):
    classes = np.zeros(size, np.int64)
    graph = Graph(
        [f"e{number:03}" for number in range(size)],
        list(relations),
        [],
        np.array(edges, np.int64).reshape(-1, 3),
        np.zeros(len(edges)),
        classes,
        classes,
        np.ones((len(relations), 1, 1), bool),
        np.full(size, NO_LEVEL),
        {} if texts is None else {"text": texts},
        *nearest_texts(texts, classes),
    )
    return replace(graph, **fields)


def syllabus_graph(seed=0, figures=72, styles=3):
    random = np.random.default_rng(seed)
    style = np.arange(figures) % styles
    starts, ends = random.integers(4, size=(2, figures))
    follows = (ends[:, None] == starts) & (style[:, None] == style)
    edges = [(head, 1, tail) for head, tail in zip(*np.nonzero(follows), strict=True)]
    edges += [(figure, 0, figures + style[figure]) for figure in range(figures)]
    size = figures + styles
    levels = np.append(random.integers(2, size=figures), [NO_LEVEL] * styles)
    texts = random.normal(size=(size, 8)).astype(np.float32) / 8
    texts[:, 0] += levels
    return graph_of(
        edges, size, ("belongs_to_style", "followed_by"), texts, levels=levels, level_names=["Bronze", "Gold"]
    )


@pytest.fixture(scope="session")
def make_graph():
    return graph_of


@pytest.fixture(scope="session")
def make_syllabus():
    return syllabus_graph


@pytest.fixture(scope="session")
def quick():
    return Settings(epochs=6, rules=12, candidates=32, alignment_steps=60)


@pytest.fixture(scope="session")
def parts():
    return split(syllabus_graph(figures=150, styles=5))


@pytest.fixture(scope="session")
def model(parts, quick):
    return train_model(*parts, replace(quick, epochs=10))
