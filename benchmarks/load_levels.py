"""How the load of charted figures ranks against their syllabus levels, which teachers set.

python benchmarks/load_levels.py [--guide FOLDER] [--model FILE]

Without --guide, which is a folder of notes with charts and levels, it scores the starter curriculum's.
Each figure is drawn from its chart at its style's usual tempo, and gets the mean load of both partners.
"""

import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np
from scipy.stats import rankdata, spearmanr

from benchmarks.workbench import argument_parser, command, sized, work_in
from dancekg.wiring import open_services
from kg.levels import level_rank
from kg.ontology import MOVE
from motion.load.model import load_model
from motion.load.scoring import mean_load, tick_loads
from teach.charts.drawn import drawn_motion

FEWEST = 5


def scored_figures(services, model):
    """By style, rows of a figure's level, its load and its length in seconds."""
    styles, catalogue = defaultdict(list), services.catalogue()
    for move in sorted(catalogue.of_class(MOVE), key=lambda move: move.id)[sized(0, -20) :]:
        if (rank := level_rank(move.level)) and move.style_ids and (drawn := drawn_motion(services, move)):
            dancers = list(drawn.dancers.values())
            if (load := mean_load(np.concatenate(tick_loads(dancers, model)))) is not None:
                styles[catalogue.get(move.style_ids[0]).name].append((rank, load, dancers[0].seconds))
    return {name: np.array(rows) for name, rows in sorted(styles.items()) if len(rows) >= FEWEST}


def report(title, rows):
    loads, lengths = (spearmanr(rows[:, 0], rows[:, column]) for column in (1, 2))
    print(
        f"{title}, {len(rows)} figures: Spearman's rho {loads.statistic:.2f} (p {loads.pvalue:.2g}); "
        f"the figure's length alone {lengths.statistic:.2f}"
    )


def main():
    parser = argument_parser(__doc__)
    parser.add_argument("--guide", type=Path)
    parser.add_argument("--model", type=Path)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        work_in(home)
        command("ingest", *(("notes", arguments.guide) if arguments.guide else ("starter",)))
        with open_services() as services:
            styles = scored_figures(services, load_model(arguments.model))
    for name, rows in styles.items():
        report(name, rows)
        print(
            "  mean load by level:",
            {int(r): round(rows[rows[:, 0] == r, 1].mean()) for r in np.unique(rows[:, 0])},
        )
    if styles:
        ranks = [(rankdata(rows, axis=0) - 0.5) / len(rows) for rows in styles.values()]
        report("All, ranked within each style", np.concatenate(ranks))


if __name__ == "__main__":
    main()
