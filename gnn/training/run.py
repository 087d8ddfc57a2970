"""`dancekg train`: export, train, validate, and publish the better of the new model and the served one."""

import hashlib
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace

import numpy as np
from filelock import FileLock, Timeout

from gnn.data.export import CLASSES, Material, Scope, graph_of
from gnn.data.graph import Array, Graph, HeldOut
from gnn.data.splitting import affordable, split
from gnn.model.followers import likely_followers
from gnn.model.model_file import Published, model_path, read_model, write_model
from gnn.model.ranking import mean_reciprocal, rank_edges, with_edges
from gnn.model.scorer import LinkScorer
from gnn.model.settings import Settings
from gnn.model.trained import Model
from kg.ontology import MOVE
from runtime.errors import BadInputError, UnavailableError
from runtime.progress import task
from runtime.workspace import Workspace


@dataclass(frozen=True)
class TrainingReport:
    entities: int
    edges: int
    epochs: int
    # On validation edges; None when the graph is too small to spare any.
    mrr: float | None
    hits_at_10: float | None
    previous_mrr: float | None
    published: bool
    seconds: float
    up_to_date: bool = False

    def describe(self) -> str:
        size = f"{self.entities:,} entities and {self.edges:,} edges"
        if self.up_to_date:
            return f"The model is up to date with the graph's {size}."
        score = (
            "The graph is too small to hold edges back for validation, so the model has no score."
            if self.mrr is None
            else f"Validation MRR {self.mrr:.3f}, Hits@10 {self.hits_at_10:.3f}."
        )
        outcome = (
            "It is now served."
            if self.published
            else f"The previous model scores {self.previous_mrr:.3f}, so it stays, on today's graph."
        )
        return f"Trained on {size} in {self.seconds:.0f} s. {score} {outcome}"


def train_workspace(
    library: Callable[[], Material],
    workspace: Workspace,
    settings: Settings | None = None,
    scope: Scope | None = None,
    *,
    force: bool = False,
    workers: int = 1,
) -> TrainingReport:
    """Whatever the `scope` of training, the model answers for the whole graph.

    `force` trains though nothing changed, and publishes though the served model is better.
    """
    started, settings = time.monotonic(), settings or Settings()
    with _one_at_a_time(workspace):
        material = library()
        whole = graph_of(material)
        graph = whole if scope in (None, Scope()) else graph_of(material, scope)
        if not len(graph.edges):
            raise BadInputError(
                "There are no edges to learn from.",
                "Widen the filters." if len(whole.edges) else "Import a syllabus first.",
            )
        fingerprint = _fingerprint(whole, settings, scope or Scope())
        served = None if force else _served(workspace)
        if served and served.fingerprint == fingerprint:
            return replace(
                TrainingReport(**served.report), up_to_date=True, seconds=time.monotonic() - started
            )

        # It imports torch, which a run that finds nothing new should not wait for.
        from gnn.training.fitting import train_model

        training, validation = split(graph)
        folder = workspace.folder("models", "checkpoints")
        model = train_model(training, validation, settings, folder / f"{fingerprint}.pt", workers)
        mrr = hits = previous_mrr = None
        if len(validation.edges):
            validation = affordable(validation, training)
            ranks = _validation_ranks(model, training, validation)
            mrr, hits = mean_reciprocal(ranks), float((ranks <= 10).mean())
            if served:
                previous_mrr = mean_reciprocal(_validation_ranks(served.model, training, validation))
        worse = mrr is not None and previous_mrr is not None and mrr < previous_mrr
        seconds = time.monotonic() - started
        report = TrainingReport(
            graph.size, len(graph.edges), settings.epochs, mrr, hits, previous_mrr, not worse, seconds
        )
        chosen = served.model if served and worse else model
        moves = np.flatnonzero(whole.classes == CLASSES.index(MOVE))
        followers = likely_followers(LinkScorer(whole, chosen.network, chosen.sign_weights), moves)
        write_model(model_path(workspace), Published(chosen, whole, asdict(report), fingerprint, followers))
        for checkpoint in folder.iterdir():
            checkpoint.unlink()
        return report


def _validation_ranks(model: Model, training: Graph, validation: HeldOut) -> Array:
    scores = LinkScorer(training, model.network).scores
    return rank_edges(scores, validation.edges, with_edges(training, validation.edges))


def _served(workspace: Workspace) -> Published | None:
    try:
        return read_model(model_path(workspace))
    except (FileNotFoundError, UnavailableError):
        return None


def _fingerprint(graph: Graph, settings: Settings, scope: Scope) -> str:
    digest = hashlib.sha256(repr((graph.ids, settings, scope)).encode())
    for array in (
        graph.edges,
        graph.counts,
        graph.classes,
        graph.kinds,
        graph.levels,
        graph.charted,
        graph.charts,
        *graph.modalities.values(),
    ):
        digest.update(array.tobytes())
    return digest.hexdigest()[:32]


@contextmanager
def _one_at_a_time(workspace: Workspace) -> Iterator[None]:
    turn = FileLock(workspace.folder("models") / "links.lock")
    try:
        turn.acquire(timeout=0)
    except Timeout:
        with task("Waiting for another training run to finish"):
            turn.acquire()
    try:
        yield
    finally:
        turn.release()
