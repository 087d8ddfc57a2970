"""Whale optimisation against random search, TPE and Hyperband at one budget, on the validation dancers.

python benchmarks/load_search.py AISTPP FOLDER [--trials 15] [--steps 150]

FOLDER holds the journals: run it again to resume. It needs the extra `search`.
"""

from itertools import cycle, islice
from pathlib import Path

import numpy as np

from benchmarks.workbench import argument_parser, sized
from motion.learning.search import Method, search
from motion.load.features import inputs_of
from motion.load.layers import Layers
from motion.load.model import load_model
from motion.load.training.evaluation import Split, Windows
from motion.load.training.examples import aistpp_rated
from motion.load.training.fitting import batches_of
from motion.load.training.runs import POPULATION, SPACE, Trial
from motion.load.training.selection import Subsets

METHODS = (Method.WHALE, Method.RANDOM, Method.TPE, Method.HYPERBAND)


class PooledTrial(Trial):
    def __init__(self, training, validation, steps):
        super().__init__(training, validation, steps, seed=0)
        self._pool = list(islice(batches_of(training, 0), steps + 4))

    def batches(self):
        return cycle(self._pool)


def main():
    parser = argument_parser(__doc__)
    parser.add_argument("aistpp", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--trials", type=int, default=sized(15, 5))
    parser.add_argument("--steps", type=int, default=sized(150, 9))
    arguments = parser.parse_args()
    split = Split.of(aistpp_rated(arguments.aistpp))
    validation = Windows.of(split.validation)
    trial = PooledTrial(split.training, validation, arguments.steps)
    # One journal serves all: methods that start from the same points need not train them twice.
    journal = arguments.folder / f"settings-{arguments.steps}.jsonl"
    for method in METHODS:
        best = search(
            trial, SPACE, method, budget=arguments.trials, population=POPULATION, journal=journal
        ).best
        print(f"Settings, {method}: {best.fitness:.3f} with {best.values}", flush=True)

    model = load_model()
    features = Layers(model.design, model.weights).encode(inputs_of(validation.bones[::4]))
    subsets = Subsets(features.reshape(-1, features.shape[-1]), validation.labels[::4].ravel())
    for method in METHODS:
        found = [
            search(
                subsets.fitness, subsets.space, method, budget=sized(120, 12), seed=seed, mapper=map
            ).best.fitness
            for seed in range(sized(3, 1))
        ]
        print(f"Features, {method}: {np.mean(found):.4f} ± {np.std(found):.4f}", flush=True)


if __name__ == "__main__":
    main()
