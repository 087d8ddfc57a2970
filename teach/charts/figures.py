"""A move's chart, as the caller's school sees it."""

from collections.abc import Sequence

from kg.read.snapshot import Snapshot
from kg.values import as_texts
from motion.steps.chart import Chart, Role
from motion.steps.figure import figure_of
from motion.steps.pattern import Figure, Problem
from motion.steps.tables import chart_from_text
from motion.steps.technique import Technique, technique_of
from runtime.errors import DanceKGError, NotFoundError
from teach.library.rhythms import metre_of
from teach.services import Services


def figure_for(services: Services, move_id: str) -> Figure | None:
    """None for a move that has no chart."""
    return figures_in(services.graph(), [move_id]).get(move_id)


def figures_in(graph: Snapshot, move_ids: Sequence[str]) -> dict[str, Figure]:
    """Those of the moves that have a chart, each read once until the graph changes."""
    known: dict[str, Figure | None] = graph.cached("figures", dict)
    missing = [move_id for move_id in move_ids if move_id not in known]
    for move_id, properties in zip(missing, graph.properties(missing), strict=True):
        text = "\n".join(as_texts(properties.get("chart")))
        known[move_id] = figure_from_text(text, technique_for(graph, move_id)) if text.strip() else None
    return {move_id: figure for move_id in move_ids if (figure := known[move_id])}


def figure_from_text(text: str, technique: Technique) -> Figure:
    """A curator can type anything into the graph, so what is no chart is a figure with that problem."""
    try:
        return figure_of(chart_from_text(text), technique)
    except DanceKGError as error:
        return Figure(Chart((), solo=True), None, None, None, (Problem(Role.LEADER, None, str(error)),))


def variant_of(figure: Figure, name: str | None) -> Figure:
    if not name:
        return figure
    for each in (figure, *figure.variants):
        if each.chart.name.casefold() == name.strip().casefold():
            return each
    others = ", ".join(each.chart.name for each in figure.variants)
    raise NotFoundError(
        f"The chart has no variant {name[:60]!r}.", f"It has: {others}." if others else "Name none."
    )


def technique_for(graph: Snapshot, move_id: str) -> Technique:
    move = graph.catalogue.get(move_id)
    styles = [style for style in map(graph.catalogue.get, move.style_ids if move else ()) if style]
    signatures = [str(found.get("metre", "")) for found in graph.properties([style.id for style in styles])]
    names = [name for style in styles for name in (style.name, *style.aliases)]
    return technique_of(names, metre_of(" ".join(signatures)))
