"""Whole runs on AIST++: training a model file, and searching for its settings."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import torch

from motion.formats.aistpp import parse_name
from motion.learning.search import EFFORT, Method, Range, Values, search
from motion.load.features import inputs_of
from motion.load.layers import PRESETS, Design
from motion.load.model import LoadModel
from motion.load.training.evaluation import Fit, Split, Windows
from motion.load.training.examples import RatedTake, aistpp_rated
from motion.load.training.fitting import Batches, Recipe, batches_of, train_network
from motion.load.training.selection import fitness
from runtime.errors import BadInputError
from runtime.files import read_text, require_file, write_atomically
from runtime.registry import device

TRAINED_ON = (
    "Trained on AIST++ street dance, with labels from a formula: the level (basic or advanced), the tempo "
    "and how independently the limbs move. No ratings, heart rate or EEG: it does not measure a mind."
)
SPACE = {
    "rate": Range(5e-4, 2e-2, log=True),
    "dropout": Range(0, 0.3),
    "naming": Range(0.05, 5, log=True),
    # In sixteens.
    "tcn": Range(1, 4, whole=True),
    "width": Range(2, 6, whole=True),
    "layers": Range(1, 3, whole=True),
    "kept": Range(0.2, 0.95),
}
POPULATION = 5


@dataclass(frozen=True)
class Trained:
    file: str
    parameters: int
    test: Fit
    auc: float

    def describe(self) -> str:
        return (
            f"Wrote {self.file} ({self.parameters:,} parameters).\nFit to the formula's labels on ten unseen "
            f"dancers: MAE {self.test.mae}, RMSE {self.test.rmse}. Advanced against basic: AUC {self.auc}."
        )


@dataclass(frozen=True)
class Searched:
    file: str
    settings: Values
    fitness: float

    def describe(self) -> str:
        settings = ", ".join(f"{name} {value:.3g}" for name, value in self.settings.items())
        return f"Wrote {self.file}: {settings}.\nIts fitness on the validation dancers is {self.fitness:.3f}."


def recipe_of(values: Values, steps: int, seed: int) -> Recipe:
    width = 16 * int(values["width"])
    design = Design(16 * int(values["tcn"]), width, int(values["layers"]), feed_forward=2 * width)
    return Recipe(
        design, steps, values["rate"], values["dropout"], values["naming"], kept=values["kept"], seed=seed
    )


class Trial:
    """The objective of a search: train briefly, choose the features, and judge on the validation dancers."""

    def __init__(self, training: Sequence[RatedTake], validation: Windows, steps: int, seed: int) -> None:
        self._training, self._steps, self._seed = training, steps, seed
        every = -(-len(validation.bones) // 400)
        self._inputs, self._labels = inputs_of(validation.bones[::every]), validation.labels[::every]

    def __call__(self, values: Values) -> float:
        recipe = recipe_of(values, round(self._steps * values.get(EFFORT, 1)), self._seed)
        network = train_network(self.batches(), replace(recipe, subsets=min(recipe.subsets, recipe.steps)))
        with torch.no_grad():
            scores, features = network(torch.from_numpy(self._inputs).to(device()))
        kept = features[..., network.subset > 0].flatten(0, 1).cpu().numpy()
        return fitness(scores.cpu().numpy(), self._labels, np.corrcoef(kept.T))

    def batches(self) -> Batches:
        return batches_of(self._training, self._seed)


def train_on_aistpp(
    aistpp: Path, output: Path, preset: str, steps: int | None, settings: Path | None, seed: int
) -> Trained:
    if preset not in PRESETS:
        raise BadInputError(f"There is no preset {preset!r}.", f"Give one of {', '.join(PRESETS)}.")
    recipe = Recipe(PRESETS[preset], steps or Recipe.steps, seed=seed)
    if preset == "paper":
        recipe = replace(recipe, rate=1e-4)
    if settings:
        recipe = recipe_of(_read_settings(settings), recipe.steps, seed)
    split = _split(aistpp)
    network = train_network(batches_of(split.training + split.validation, seed), recipe)
    model, test = LoadModel.of(network, TRAINED_ON), Windows.of(split.test)
    write_atomically(output, model.to_bytes())
    scores = test.scored_in_takes(model.scores, model.design.ticks)
    return Trained(
        str(output), sum(a.size for a in model.weights.values()), test.fit(scores), test.auc(scores)
    )


def search_on_aistpp(aistpp: Path, output: Path, method: str, trials: int, steps: int, seed: int) -> Searched:
    if method not in list(Method):
        raise BadInputError(f"There is no search method {method!r}.", f"Give one of {', '.join(Method)}.")
    split = _split(aistpp)
    # A trial's fitness holds only for these takes, steps and seed.
    journal = output.with_suffix(f".{len(split.training)}-{steps}-{seed}.jsonl")
    trial = Trial(split.training, Windows.of(split.validation), steps, seed)
    population = max(POPULATION, round(trials**0.5))
    best = search(
        trial, SPACE, Method(method), budget=trials, population=population, seed=seed, journal=journal
    ).best
    write_atomically(output, json.dumps(best.values, indent=2).encode())
    return Searched(str(output), best.values, best.fitness)


def _split(aistpp: Path) -> Split:
    split = Split.of(aistpp_rated(aistpp))
    if any(len({parse_name(take.name).advanced for take in part}) < 2 for part in vars(split).values()):
        raise BadInputError(
            f"{aistpp.name} lacks basic or advanced sequences of some of its dancers.",
            "Give the whole data set.",
        )
    return split


def _read_settings(path: Path) -> Values:
    require_file(path, 1)
    try:
        values = json.loads(read_text(path))
        if all(span.low <= values[name] <= span.high for name, span in SPACE.items()):
            return {name: values[name] for name in SPACE}
    except (ValueError, KeyError, TypeError):
        pass
    raise BadInputError(f"{path.name} holds no settings.", "Give a file that `load-model search` wrote.")
