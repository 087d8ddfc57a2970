"""Questions to the published model, by entity id."""

from collections.abc import Iterable
from functools import cached_property, lru_cache

import numpy as np
from scipy.special import softmax

from gnn.data.graph import Array, Graph
from gnn.data.similarity import centred, unit_rows
from gnn.model.followers import NEGLIGIBLE, Followers
from gnn.model.level_scorer import LevelEvidence
from gnn.model.model_file import model_path, read_model
from gnn.model.ranking import in_batches
from gnn.model.scorer import LinkScorer, Reading
from gnn.model.trained import Model
from gnn.serving.explanations import strongest_paths
from gnn.serving.retrieval import Retrieval
from kg.ontology import Relation
from runtime.registry import shared_model
from runtime.workspace import Workspace

# Head id, relation, tail id: always in the direction in which the graph holds the edge.
Edge = tuple[str, Relation, str]
_NUMBERS_CACHED = 10_000_000
_READINGS_CACHED = 32
# An edge is seldom this much likelier than the number of edges that its head is expected to lack.
_LIKELIER_AT_MOST = 4


class Predictor:
    def __init__(self, model: Model, graph: Graph, followers: Followers | None = None) -> None:
        self._model, self._graph, self._followers = model, graph, followers or Followers()
        self._scorer = LinkScorer(graph, model.network, model.sign_weights)
        self._retrieval = Retrieval(graph, model.projections)
        self._number_of = {key: number for number, key in enumerate(graph.ids)}
        self._probabilities = lru_cache(_NUMBERS_CACHED // max(graph.size, 1000))(self._compute_row)
        # Unlike whole rows, these are small enough to keep for every move.
        self._likely_tails = lru_cache(50_000)(self._compute_likely_tails)
        self._reading = lru_cache(_READINGS_CACHED)(self._compute_reading)
        self._paths = lru_cache(20_000)(self._compute_paths)

    def on(self, graph: Graph) -> "Predictor":
        """The same weights, reading another graph."""
        return Predictor(self._model, graph)

    def knows(self, entity_id: str) -> bool:
        return entity_id in self._number_of

    def tails(self, head_id: str, relation: Relation, candidate_ids: Iterable[str]) -> dict[str, float]:
        """See `LinkScorer.probabilities`. A negligible one is 0. Ids that the model lacks are left out."""
        if not self.knows(head_id):
            return {}
        likely = self._likely_tails(self._number_of[head_id], self._graph.relations.index(relation))
        return {key: likely.get(key, 0.0) for key in candidate_ids if key in self._number_of}

    def missing(
        self, entity_id: str, relation: Relation, at_least: float, *, inbound: bool
    ) -> dict[str, float]:
        """The likeliest far ends of edges that the entity lacks: tails, or heads if `inbound`."""
        number, directed = self._number_of[entity_id], self._graph.relations.index(relation)
        directed = self._graph.reverse(directed) if inbound else directed
        heads = np.array([number])
        if (
            not len(self._scorer.adjacency.of(directed))
            or not self._graph.allowed_tails(directed, heads).any()
        ):
            return {}
        row = self._probabilities(number, directed) * ~self._scorer.adjacency.linked(directed, heads)[0]
        row[number] = 0
        return self._best(row, int((row >= at_least).sum()))

    def likely_edges(self, head_ids: Iterable[str], relation: Relation, at_least: float) -> dict[Edge, float]:
        """The missing edges from these heads that are at least this likely."""
        ids, directed = self._graph.ids, self._graph.relations.index(relation)
        if not len(self._scorer.adjacency.of(directed)):
            return {}
        heads = np.array([self._number_of[key] for key in head_ids], np.int64)
        heads = heads[self._scorer.expected_missing(directed)[heads] * _LIKELIER_AT_MOST >= at_least]
        found = {}
        for batch in in_batches(heads, self._graph):
            chances = self._scorer.probabilities(self._scorer.read(directed, batch))
            likely = (chances >= at_least) & (chances > 0) & ~self._scorer.adjacency.linked(directed, batch)
            for row, tail in zip(*np.nonzero(likely), strict=True):
                if tail != batch[row]:
                    found[ids[batch[row]], relation, ids[tail]] = float(chances[row, tail])
        return found

    def reasons(self, head_id: str, relation: Relation, tail_id: str, limit: int = 3) -> list[list[Edge]]:
        """The strongest paths from head to tail other than the edge itself, each in walking order."""
        if not (self.knows(head_id) and self.knows(tail_id)):
            return []
        ends = self._number_of[head_id], self._number_of[tail_id]
        return [list(path) for path in self._paths(*ends, self._graph.relations.index(relation), limit)]

    def levels(self, entity_id: str) -> list[float] | None:
        """The chance of each level rank from 1 up, or None if the graph gives nothing a level."""
        if (self._graph.levels < 0).all():
            return None
        logits = self._levels.scores(np.array([self._number_of[entity_id]]))
        chances: list[float] = softmax(logits[0]).tolist()
        return chances

    def similar(self, entity_id: str, candidate_ids: Iterable[str], limit: int) -> dict[str, float]:
        """The nearest candidates, by the mean cosine of their texts and of the facts that they share."""
        number, candidates = self._number_of[entity_id], self._numbers(candidate_ids)
        row = np.zeros(self._graph.size)
        facts = self._scorer.adjacency.facts
        shared = (facts.forward[[number]] @ facts.backward).toarray()[0]
        row[candidates] = (self._texts[candidates] @ self._texts[number] + shared[candidates]) / 2
        row[number] = 0
        return self._best(row, limit)

    def recordings_for(self, text: Array, recording_ids: Iterable[str], limit: int) -> dict[str, float]:
        recordings, row = self._numbers(recording_ids), np.zeros(self._graph.size)
        row[recordings] = self._retrieval.shown_by_text(text, recordings)
        return self._best(row, limit)

    def skeleton(self, entity_id: str) -> Array | None:
        rows, number = self._graph.modalities.get("skeleton"), self._number_of[entity_id]
        return rows[number] if rows is not None and rows[number].any() else None

    def moves_in(
        self, skeleton: Array, move_ids: Iterable[str], limit: int, own_id: str
    ) -> list[tuple[str, float, bool]]:
        """The likeliest moves, their scores, and whether each has a recording other than `own_id`."""
        moves, (row, recorded) = self._numbers(move_ids), np.zeros((2, self._graph.size))
        row[moves], recorded[moves] = self._retrieval.moves_in(
            skeleton, moves, self._number_of.get(own_id, -1)
        )
        return [
            (key, score, bool(recorded[self._number_of[key]]))
            for key, score in self._best(row, limit).items()
        ]

    def _numbers(self, ids: Iterable[str]) -> Array:
        return np.array([self._number_of[key] for key in ids if key in self._number_of], np.int64)

    def _best(self, row: Array, limit: int) -> dict[str, float]:
        best = np.argsort(-row, kind="stable")[:limit].tolist()
        return {self._graph.ids[number]: float(row[number]) for number in best if row[number] > 0}

    def _compute_reading(self, head: int, relation: int) -> Reading:
        return self._scorer.read(relation, np.array([head]))

    def _compute_row(self, head: int, relation: int) -> Array:
        row: Array = self._scorer.probabilities(self._reading(head, relation))[0]
        return row

    def _compute_likely_tails(self, head: int, relation: int) -> dict[str, float]:
        stored = self._followers.of(head) if self._graph.relations[relation] == Relation.FOLLOWED_BY else None
        tails, chances = stored or (np.arange(self._graph.size), self._compute_row(head, relation))
        likely = chances >= NEGLIGIBLE
        return dict(
            zip((self._graph.ids[tail] for tail in tails[likely]), chances[likely].tolist(), strict=True)
        )

    def _compute_paths(self, head: int, tail: int, relation: int, limit: int) -> list[list[Edge]]:
        ids, relations = self._graph.ids, self._graph.relations
        return [
            [(ids[start], Relation(relations[step]), ids[end]) for start, step, end in path]
            for path in strongest_paths(self._scorer, self._reading(head, relation), tail, limit)
        ]

    @cached_property
    def _levels(self) -> LevelEvidence:
        return LevelEvidence(self._scorer.adjacency, self._model.levels)

    @cached_property
    def _texts(self) -> Array:
        return unit_rows(centred(self._graph.modalities["text"], self._graph.classes))


def load_predictor(workspace: Workspace) -> Predictor | None:
    """None before the first training. One copy a process, read again when a new model is published."""
    path = model_path(workspace)
    try:
        status = path.stat()
    except FileNotFoundError:
        return None
    version = (path, status.st_ino, status.st_mtime_ns, status.st_size)

    def load() -> Predictor:
        published = read_model(path)
        return Predictor(published.model, published.graph, published.followers)

    return shared_model("links", load, version)
