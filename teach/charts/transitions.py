"""What the charts of two moves say of dancing one after the other."""

from kg.read.snapshot import Snapshot
from motion.steps.sequences import joining
from motion.steps.sequences.joining import Join
from teach.charts.figures import figures_in


def join(graph: Snapshot, before_id: str, after_id: str) -> Join | None:
    """None where either move has no chart to tell by."""
    figures = figures_in(graph, [before_id, after_id])
    before, after = graph.catalogue.get(before_id), graph.catalogue.get(after_id)
    if before and after and before_id in figures and after_id in figures:
        return joining.join(figures[before_id], figures[after_id], (before.name, after.name))
    return None


def can_follow(graph: Snapshot, before_id: str, after_id: str) -> bool:
    """False only where the charts forbid it. Whatever is predicted or suggested must pass this."""
    joined = join(graph, before_id, after_id)
    return joined is None or joined.possible
