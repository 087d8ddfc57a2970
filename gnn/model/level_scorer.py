"""A Gaussian process from an entity's text, chart and place in the graph to its level."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from gnn.data.charts import SIZES, WHOLE, WORDS, parts_of
from gnn.data.graph import NO_LEVEL, Array, Graph
from gnn.data.similarity import centred, unit_rows
from gnn.data.splitting import lots
from gnn.model.adjacency import Adjacency

KERNELS = 8
# The process is dense, so it reads this many levels at most, and weighs its kernels on fewer.
_EXAMPLES = 2048
_EXAMPLES_TO_WEIGH = 768
_USUAL_LOG_WEIGHT = -3.5
_RIDGE = 0.2


@dataclass(frozen=True)
class LevelScorer:
    weights: Array  # (KERNELS + 1,): of each kernel, then of the noise
    readout: Array  # (levels + 1, levels): from the process's estimates, and 1, to logits


class LevelEvidence:
    """The level scorer applied to one graph. An entity's own level never enters its scores."""

    def __init__(self, adjacency: Adjacency, scorer: LevelScorer) -> None:
        self._scorer, self._likeness = scorer, _Likeness(adjacency)

    def scores(self, entities: Array) -> Array:
        """(entities, levels): logits."""
        scores: Array = _with_ones(self.estimates(entities)) @ self._scorer.readout
        return scores

    def estimates(self, entities: Array) -> Array:
        likeness = self._likeness
        coefficients, left_out = self._solved
        estimates: Array = self._covariance(entities) @ coefficients
        rows, examples = np.nonzero(entities[:, None] == likeness.examples)
        estimates[rows] = left_out[examples]
        return estimates

    @cached_property
    def _solved(self) -> tuple[Array, Array]:
        """The coefficients of the examples, and the estimate of each from all the others."""
        examples = self._likeness.examples
        known = np.eye(self._scorer.readout.shape[1])[self._likeness.levels]
        precision = np.linalg.inv(
            self._covariance(examples) + self._scorer.weights[-1] * np.eye(len(examples))
        )
        coefficients = precision @ known
        return coefficients, known - coefficients / precision.diagonal()[:, None]

    def _covariance(self, entities: Array) -> Array:
        kernels = self._likeness.kernels(entities, self._likeness.examples)
        covariance: Array = np.tensordot(self._scorer.weights[:-1], kernels, 1) + 1
        return covariance


class _Likeness:
    def __init__(self, adjacency: Adjacency) -> None:
        graph = adjacency.graph
        labelled = np.flatnonzero(graph.levels != NO_LEVEL)
        self.examples = labelled[np.argsort(lots(f"level {graph.ids[n]}" for n in labelled))[:_EXAMPLES]]
        self.levels = graph.levels[self.examples]
        self._groups = np.unique(graph.classes * (graph.size + 1) + graph.styles(), return_inverse=True)[1]
        texts = graph.modalities.get("text", np.zeros((graph.size, 1), np.float32))
        self._texts = unit_rows(centred(texts, graph.classes))
        # What sets a figure apart within its style means the same in other styles: "Reverse", "Spin".
        self._texts_in_style = unit_rows(centred(texts, self._groups))
        degrees = centred(np.log1p(adjacency.degrees.T), self._groups)
        spread = np.square(degrees[self.examples]).sum() / max(len(self.examples), 1)
        self._degrees = degrees / np.sqrt(spread + 1e-3)
        self._chart_words, self._chart_sizes, self._chart_of = _chart_rows(graph, self._groups)
        heads, relations, tails = adjacency.edges.T
        self._facts = _unit_sets(
            heads, np.unique(relations * graph.size + tails, return_inverse=True)[1], graph.size
        )
        everyone = np.arange(graph.size)
        self._circles = _unit_sets(np.append(heads, everyone), np.append(tails, everyone), graph.size)

    def kernels(self, rows: Array, columns: Array) -> Array:
        """(KERNELS, rows, columns)"""
        texts, in_style, degrees = (
            each[rows] @ each[columns].T for each in (self._texts, self._texts_in_style, self._degrees)
        )
        facts, circles = ((each[rows] @ each[columns].T).toarray() for each in (self._facts, self._circles))
        halves = np.square(self._degrees).sum(1) / 2
        charts = self._chart_of[rows], self._chart_of[columns]
        words, sizes = (
            each[charts[0]] @ each[charts[1]].T for each in (self._chart_words, self._chart_sizes)
        )
        return np.stack(
            [
                texts,
                in_style**3,
                np.exp(degrees - halves[rows, None] - halves[columns]),
                facts**3,
                circles,
                self._groups[rows, None] == self._groups[columns],
                words,
                sizes,
            ]
        )


def _chart_rows(graph: Graph, groups: Array) -> tuple[Array, Array, Array]:
    """What sets each chart's words and sizes apart in its style, then an empty row; each entity's row."""
    whole, row_of = parts_of(graph.charts)[:, WHOLE], np.full(graph.size, -1)
    row_of[graph.charted] = np.arange(len(whole))
    if len(whole):
        whole = centred(whole, groups[graph.charted])
        whole[:, SIZES] /= np.linalg.norm(whole[:, SIZES], axis=0) / np.sqrt(len(whole) / SIZES.stop) + 1e-3
    whole = np.pad(whole, ((0, 1), (0, 0)))
    return unit_rows(whole[:, WORDS]), whole[:, SIZES], row_of


def train_level_scorer(adjacency: Adjacency) -> LevelScorer:
    likeness, count = _Likeness(adjacency), max(len(adjacency.graph.level_names), 1)
    known, few = np.eye(count)[likeness.levels], likeness.examples[:_EXAMPLES_TO_WEIGH]
    weights = _likeliest_weights(likeness.kernels(few, few), known[: len(few)])
    unread = LevelScorer(weights, np.zeros((count + 1, count)))
    return LevelScorer(
        weights, _readout(LevelEvidence(adjacency, unread).estimates(likeness.examples), known)
    )


def _likeliest_weights(kernels: Array, known: Array) -> Array:
    """Each graph decides which kernels tell its levels, by their marginal likelihood."""
    from scipy.optimize import minimize

    kernels, count = np.concatenate([kernels, np.eye(len(known))[None]]), known.shape[1]

    def loss(logs: Array) -> tuple[float, Array]:
        precision = np.linalg.inv(np.tensordot(np.exp(logs), kernels, 1) + 1)
        coefficients, drift = precision @ known, logs - _USUAL_LOG_WEIGHT
        value = (coefficients * known).sum() - count * np.linalg.slogdet(precision)[1] + drift @ drift / 2
        slopes = np.tensordot(kernels, count * precision - coefficients @ coefficients.T, 2)
        return value, np.exp(logs) * slopes + drift

    start = np.full(len(kernels), _USUAL_LOG_WEIGHT)
    weights: Array = np.exp(
        minimize(loss, start, jac=True, bounds=[(-8, 2)] * len(start), options={"maxiter": 10}).x
    )
    return weights


def _readout(estimates: Array, known: Array) -> Array:
    """A logistic regression, which learns that neighbouring levels are confused, and makes probabilities."""
    from scipy.optimize import minimize
    from scipy.special import log_softmax

    features, count = _with_ones(estimates), known.shape[1]
    # Rare levels weigh more, though not so much more that they are overstated.
    weights = (known @ known.sum(0))[:, None] ** -0.5
    weights *= len(weights) / max(weights.sum(), 1e-9)

    def loss(flat: Array) -> tuple[float, Array]:
        logs = log_softmax(features @ flat.reshape(-1, count), axis=1)
        gradient = features.T @ (weights * (np.exp(logs) - known))
        return _RIDGE / 2 * flat @ flat - (weights * logs * known).sum(), gradient.ravel() + _RIDGE * flat

    readout: Array = minimize(loss, np.zeros((count + 1) * count), jac=True, method="L-BFGS-B").x
    return readout.reshape(-1, count)


def _with_ones(estimates: Array) -> Array:
    return np.hstack([estimates, np.ones((len(estimates), 1))])


def _unit_sets(rows: Array, members: Array, size: int) -> sparse.csr_array:
    sets = sparse.csr_array((np.ones(len(rows), bool), (rows, members)), (size, members.max(initial=0) + 1))
    sizes = np.diff(sets.indptr)
    return sparse.csr_array((sizes.repeat(sizes) ** -0.5, sets.indices, sets.indptr), sets.shape)
