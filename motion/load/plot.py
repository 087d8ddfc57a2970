"""A recording's load, count by count, as a picture."""

import io
import textwrap
from pathlib import Path

import numpy as np

from motion.counts import PHRASE_COUNTS
from motion.load.scoring import Load
from runtime.errors import BadInputError, LimitError

FORMATS = (".png", ".svg", ".pdf")
MAX_PANELS = 20
_BLUE, _ORANGE, _GREY = "#2670c4", "#d9651a", "#6b6b73"


def check_plot(path: Path, panels: int) -> str:
    """The picture's format."""
    if panels > MAX_PANELS:
        raise LimitError(f"A plot holds at most {MAX_PANELS} recordings.", "Plot fewer at a time.")
    if not path.parent.is_dir():
        raise BadInputError(f"There is no folder {path.parent}.", "Make it, or give another path.")
    if path.suffix.lower() not in FORMATS:
        raise BadInputError(f"{path.name} is no picture's name.", f"End it in one of {', '.join(FORMATS)}.")
    return path.suffix.lower()[1:]


def plot_loads(loads: list[tuple[str, Load]], picture_format: str, limit: float | None = None) -> bytes:
    """One panel for each titled load, with a line at `limit`."""
    from matplotlib.figure import Figure
    from matplotlib.ticker import MultipleLocator

    figure = Figure(figsize=(10, 0.6 + 3.2 * len(loads)), layout="constrained")
    for axes, (title, load) in zip(figure.subplots(len(loads), squeeze=False)[:, 0], loads, strict=True):
        curve = np.array(load.curve, float)
        edges = load.first_count - 0.5 + np.arange(len(curve) + 1)
        axes.stairs(curve, edges, fill=True, color=_BLUE, alpha=0.2)
        axes.stairs(curve, edges, baseline=None, color=_BLUE, linewidth=1.5)
        if np.isnan(curve).any():
            gaps = np.where(np.isnan(curve), 100, np.nan)
            axes.stairs(gaps, edges, fill=True, color=_GREY, alpha=0.15, label="No usable pose")
        if limit is not None:
            axes.axhline(limit, color=_GREY, linestyle="--", linewidth=1, label=f"Limit of {limit:g}")
        for hard, marker in zip(load.hardest, "osD", strict=False):
            label = f"Count {hard.count}: " + ", ".join([f"{hard.load:.0f}", *hard.causes])
            axes.plot(hard.count, hard.load, marker, color=_ORANGE, label=label)
        causes = ", ".join(cause.name for cause in load.causes) or "none stands out"
        heading = f"{textwrap.shorten(title, 90)}\nLoad {load.score:.0f}. Causes: {causes}."
        axes.set_title(heading, loc="left", fontsize=11, parse_math=False)
        tempo = f"Count, at {load.bpm:.0f} beats a minute" if load.bpm else "Half seconds"
        axes.set(xlim=edges[[0, -1]], ylim=(0, 100), xlabel=tempo, ylabel="Load")
        step = PHRASE_COUNTS * 2 ** max(0, int(np.log2(len(curve) / 64))) if len(curve) > 32 else 1
        axes.xaxis.set_major_locator(MultipleLocator(step, 1))
        axes.grid(axis="y", alpha=0.3)
        axes.spines[["top", "right"]].set_visible(False)
        axes.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False, fontsize=9)
    note = textwrap.fill(loads[0][1].trained_on, 160)
    figure.supxlabel(note, x=0.01, ha="left", fontsize=8, color=_GREY, parse_math=False)
    picture = io.BytesIO()
    figure.savefig(picture, format=picture_format, dpi=120)
    return picture.getvalue()
