"""The one link model, applied to the graph that the asker sees.

It is trained on the library alone, and its file holds the library as it was then. Anything newer, and
every school's own material, it reads in memory with the same weights.
"""

import threading
from collections.abc import Iterable
from functools import partial

from cachetools import LRUCache, cached

from gnn.data.export import Material, graph_of, graph_of_styles
from gnn.serving.predictor import Predictor, load_predictor
from kg.merge.ledger import Ledger
from kg.read.catalogue import Entry
from kg.read.live_graph import LiveGraph
from kg.read.snapshot import Snapshot
from runtime.errors import BadInputError, UnavailableError
from teach.charts.figures import figures_in
from teach.services import Services

# Each holds a copy of the library, so there cannot be one for every school.
_WHOLE_GRAPHS_KEPT = 4


def material_of(services: Services, graph: Snapshot | None = None) -> Material:
    """Of `graph`, or else of the library at this very moment: a curator may edit it, and then train."""
    graph = graph or LiveGraph(services.library.store).current()
    # Only the library's entities have pictures, so only its merges matter.
    return Material(
        graph,
        services.workspace,
        partial(figures_in, graph),
        lambda: Ledger.read(services.library.store).redirects,
    )


def transition_predictor(services: Services, move: Entry) -> Predictor | None:
    """For what follows `move` within its styles. None before the first training."""
    predictor, graph = load_predictor(services.workspace), services.graph()
    if predictor is None or not _school_adds_to(graph, move.style_ids):
        return predictor
    return graph.cached(
        ("predictor", predictor, move.style_ids),
        lambda: predictor.on(graph_of_styles(material_of(services, graph), move.style_ids)),
    )


def predictor_knowing(services: Services, entries: Iterable[Entry] = ()) -> Predictor:
    """For any question about `entries`."""
    predictor, graph, entries = load_predictor(services.workspace), services.graph(), list(entries)
    if any(entry.kind == "passage" for entry in entries):
        raise BadInputError(
            "The model does not read book passages.", "Ask about a move that the passage teaches."
        )
    if predictor is None:
        raise UnavailableError("No model has been trained yet.", "Train the model first.")
    unchanged = all(predictor.knows(each.id) and not graph.catalogue.is_own(each.id) for each in entries)
    if unchanged and not any(_school_adds_to(graph, styles) for styles in {e.style_ids for e in entries}):
        return predictor
    predictor = _on_whole_graph(predictor, graph, services)
    if not all(predictor.knows(entry.id) for entry in entries):
        raise UnavailableError("The graph changed while the model was reading it.", "Ask again.")
    return predictor


@cached(
    LRUCache(_WHOLE_GRAPHS_KEPT),
    key=lambda predictor, graph, _: (predictor, graph),
    condition=threading.Condition(),
)
def _on_whole_graph(predictor: Predictor, graph: Snapshot, services: Services) -> Predictor:
    return predictor.on(graph_of(material_of(services, graph)))


def _school_adds_to(graph: Snapshot, style_ids: tuple[str, ...]) -> bool:
    catalogue = graph.catalogue
    return graph.cached(
        ("school adds to", style_ids),
        lambda: any(catalogue.is_own(each.id) for style in style_ids for each in catalogue.of_style(style)),
    )
