"""T2W-CogLoadNet against its ablations and the recurrent baselines, at the shipped number of steps.

python benchmarks/load_ablation.py AISTPP RESULTS.json [--seeds 3] [--steps N] [--models NAME...] [--test]

All train on ten dancers and are scored on ten others, or with --test on the last ten. Run it again to resume.
It holds one seed's examples in memory, about 1 GB for each 1,000 steps.
"""

import json
import time
from dataclasses import replace
from itertools import cycle, islice, product
from pathlib import Path

import numpy as np
import torch
from torch import nn

from benchmarks.workbench import argument_parser, sized
from motion.load.features import BRANCHES, inputs_of
from motion.load.training.evaluation import Split, Windows
from motion.load.training.examples import aistpp_rated
from motion.load.training.fitting import Recipe, batches_of, fit, train_network
from motion.load.windows import PHRASE_TICKS, TICK_FRAMES

SHIPPED = Recipe()
RECIPES = {
    "T2W-CogLoadNet": SHIPPED,
    "LSTM": SHIPPED,
    "GRU": SHIPPED,
    "no TCN": replace(SHIPPED, design=replace(SHIPPED.design, tcn=0)),
    "no Transformer": replace(SHIPPED, design=replace(SHIPPED.design, layers=0)),
    "no feature selection": replace(SHIPPED, kept=1),
    "the paper's loss alone": replace(SHIPPED, naming=0, pairing=0, steadying=0),
    "4 s of context": replace(SHIPPED, design=replace(SHIPPED.design, ticks=PHRASE_TICKS)),
}


class Recurrent(nn.Module):
    """Two bidirectional layers over the same inputs, a tick at a time, with the same head and losses."""

    def __init__(self, kind, design):
        super().__init__()
        self.ticks = nn.Linear(TICK_FRAMES * sum(BRANCHES), design.width)
        self.cells = getattr(nn, kind)(
            design.width, design.width // 2, 2, batch_first=True, bidirectional=True
        )
        one, two = design.head
        self.head = nn.Sequential(
            nn.Linear(design.width, one), nn.ReLU(), nn.Linear(one, two), nn.ReLU(), nn.Linear(two, 1)
        )

    def forward(self, inputs):
        ticks = self.ticks(inputs.reshape(len(inputs), -1, self.ticks.in_features)).float()
        with torch.autocast("cpu", enabled=False):
            features = self.cells(ticks)[0]
        return 100 * self.head(features)[..., 0].float().sigmoid(), features


class SharedExamples:
    """Making examples takes as long as learning from them, so the models of one seed share theirs."""

    def __init__(self, takes, steps):
        self._takes, self._steps, self._made_for, self._pool = takes, steps, None, []

    def batches(self, seed, ticks):
        if self._made_for != (seed, ticks):
            self._made_for, self._pool = (seed, ticks), []
            for batch in islice(batches_of(self._takes, seed, ticks), self._steps):
                self._pool.append(batch._replace(inputs=torch.from_numpy(batch.inputs).half()))
        return (batch._replace(inputs=batch.inputs.float().numpy()) for batch in cycle(self._pool))


def trained(name, recipe, batches):
    if name not in ("LSTM", "GRU"):
        return train_network(batches, recipe)
    torch.manual_seed(recipe.seed)
    network = Recurrent(name, recipe.design)
    fit(network, batches, recipe)
    return network


def scores_on(windows, network, ticks):
    @torch.no_grad()
    def scorer(bones):
        both = network(torch.from_numpy(inputs_of(bones, and_mirrored=True)))[0].numpy()
        return both.reshape(2, len(bones), -1).mean(axis=0)

    both = windows.scored_in_takes(scorer, ticks), windows.scored_by(scorer)
    return [figure for scores in both for figure in (windows.fit(scores).mae, windows.auc(scores))]


def main():
    parser = argument_parser(__doc__)
    parser.add_argument("aistpp", type=Path)
    parser.add_argument("results", type=Path)
    parser.add_argument("--seeds", type=int, default=sized(3, 1))
    parser.add_argument("--steps", type=int, default=sized(SHIPPED.steps, 8))
    parser.add_argument("--models", nargs="+", choices=RECIPES, default=list(RECIPES)[: sized(None, 2)])
    parser.add_argument("--test", action="store_true")
    arguments = parser.parse_args()
    results = json.loads(arguments.results.read_text()) if arguments.results.exists() else {}
    split = Split.of(aistpp_rated(arguments.aistpp))
    parts = {part: Windows.of(getattr(split, part)[:: sized(1, 12)]) for part in ("validation", "test")}
    examples = SharedExamples(split.training, arguments.steps)
    for seed, name in product(range(arguments.seeds), arguments.models):
        if len(runs := results.setdefault(name, [])) <= seed:
            subsets = min(SHIPPED.subsets, arguments.steps)
            recipe = replace(RECIPES[name], steps=arguments.steps, subsets=subsets, seed=seed)
            batches, started = examples.batches(seed, recipe.design.ticks), time.process_time()
            network = trained(name, recipe, batches)
            cost = {"seconds": time.process_time() - started}
            runs.append(cost | {p: scores_on(w, network, recipe.design.ticks) for p, w in parts.items()})
            arguments.results.write_text(json.dumps(results))
    print("MAE and AUC within the take, and alone: the mean over seeds, and the standard deviation.")
    for name, runs in results.items():
        rows = [run["test" if arguments.test else "validation"] for run in runs]
        mean, spread = (summary(rows, axis=0).round(3).tolist() for summary in (np.mean, np.std))
        seconds = np.mean([run["seconds"] for run in runs])
        print(f"{name}, {len(runs)} seeds: {mean} ± {spread}, {seconds:.0f} s of CPU")


if __name__ == "__main__":
    main()
