from dataclasses import asdict, replace
from itertools import cycle, islice

import numpy as np
import pytest
import torch
from scipy.ndimage import gaussian_filter1d
from torch.nn import functional

from motion.learning.bones import channels, in_mirror
from motion.learning.training.augment import varied
from motion.load.features import BRANCHES, inputs_of, periodicity
from motion.load.labels import combine, coordination_of
from motion.load.layers import DILATIONS, PRESETS, Design
from motion.load.model import LoadModel, load_model
from motion.load.network import LoadNetwork, weighted_loss
from motion.load.training.evaluation import Windows
from motion.load.training.examples import Examples, RatedTake, aistpp_rated, longest_stretch
from motion.load.training.fitting import Recipe, batches_of, train_network
from motion.load.training.selection import Subsets
from motion.load.windows import PHRASE_TICKS, WINDOW_TICKS, usable_bones
from motion.skeleton import turned, unit
from runtime.errors import BadInputError
from runtime.model_file import model_bytes
from tests.motion.synthetic import aistpp_pickle, dance, standing

SMALL = Design(tcn=8, width=16, layers=1, feed_forward=16, head=(8, 8))


def test_the_formula_shares_its_weights_over_the_parts_at_hand():
    assert combine(1, 0.5, 0.25, 1) == pytest.approx(40 + 15 + 5 + 10)
    assert combine(1, 0.5, np.nan, np.nan) == pytest.approx((40 + 15) / 0.7)
    assert combine(np.nan, 0.5, 7, np.nan) == pytest.approx((15 + 20) / 0.5)


def test_coordination_is_low_when_all_bones_move_as_one():
    seconds, rest = np.arange(60)[:, None] / 15, unit(np.ones((60, 11, 3), np.float32))
    as_one = turned(rest, 0.3 * np.sin(6 * seconds))
    apart = turned(rest, 0.3 * np.sin(np.linspace(3, 16, 11) * seconds))
    entropy, activity = coordination_of(np.stack([rest, as_one, apart]))
    assert entropy[0].max() == activity[0].max() == 0
    assert entropy[1].mean() < 0.05 and entropy[2].mean() > 0.4


def test_high_loads_weigh_half_as_much_again():
    low, high = (weighted_loss(torch.tensor([label + 5]), torch.tensor([label])) for label in (69.0, 70.0))
    assert high == pytest.approx(1.5 * low)


def test_the_strided_tcn_equals_the_published_causal_one():
    network, inputs = LoadNetwork(SMALL).eval(), torch.randn(2, 60, BRANCHES[0])
    x = inputs
    for index, (layer, dilation) in enumerate(zip(network.tcn[0], DILATIONS, strict=True)):
        kernel = layer["taps"].weight.view(SMALL.tcn, 3, -1).transpose(1, 2)
        y = functional.conv1d(
            functional.pad(x.mT, (2 * dilation, 0)), kernel, layer["taps"].bias, dilation=dilation
        )
        x = functional.leaky_relu(layer["norm"](y.mT), 0.1) + (x if index else 0)
    assert torch.allclose(network.layers()._tcn(0, inputs), x[:, 3::4], atol=1e-4)


@pytest.mark.parametrize("design", [SMALL, Design(tcn=0), Design(layers=0), PRESETS["paper"]])
def test_a_saved_network_scores_in_numpy_as_in_torch(design, tmp_path):
    network, windows = LoadNetwork(design).eval(), usable_bones(dance())[None, :60]
    (tmp_path / "model").write_bytes(LoadModel.of(network, "Nothing.").to_bytes())
    expected = (
        network(torch.from_numpy(inputs_of(windows, and_mirrored=True)))[0].mean(dim=0).detach().numpy()
    )
    assert load_model(tmp_path / "model").scores(windows)[0] == pytest.approx(expected, abs=0.01)


def test_a_file_without_periodicity_or_a_long_window_scores_as_it_did(tmp_path):
    network, bones = LoadNetwork(replace(SMALL, ticks=15)).eval(), usable_bones(dance())
    taps = network.tcn[2][0]["taps"].weight.detach().view(SMALL.tcn, 3, -1)
    taps[..., 62:] = 0
    model, sizes = LoadModel.of(network, ""), asdict(SMALL)
    del sizes["ticks"]
    earlier = model.weights | {"tcn.2.0.taps.weight": taps[..., :62].flatten(1).numpy()}
    (tmp_path / "model").write_bytes(model_bytes(earlier, design=sizes, trained_on=""))
    assert load_model(tmp_path / "model").tick_scores([bones])[0] == pytest.approx(
        model.tick_scores([bones])[0]
    )


def test_periodicity_finds_a_gesture_repeated_on_either_side_large_or_small():
    wander = np.random.default_rng(0).normal(0, 0.3, (120, 11, 3)).astype(np.float32)
    rest, gesture = usable_bones(standing())[:1], gaussian_filter1d(wander, 2, axis=0)
    looped = np.tile(gesture[:20], (6, 1, 1))
    sided = np.tile(np.concatenate([gesture[:40], in_mirror(gesture[:40])]), (2, 1, 1))[:120]
    windows = unit(rest + np.stack([gesture, looped, 0.5 * looped, sided]))
    never, *repeated = periodicity(channels(windows))[:, -3]
    assert never < 0 and min(repeated) > 1.5


def test_a_file_that_is_no_model_names_its_cause(tmp_path):
    (tmp_path / "model").write_text("weights")
    with pytest.raises(BadInputError, match="is not a load model"):
        load_model(tmp_path / "model")


def test_corruption_changes_the_inputs_and_never_the_labels(monkeypatch):
    takes = [RatedTake("one", longest_stretch(dance()), 0.5)]
    corrupted = Examples(takes, np.random.default_rng(0)).draw(16)[0]
    monkeypatch.setattr("motion.load.training.examples.varied", lambda *given: 0 * varied(*given) + given[0])
    clean = Examples(takes, np.random.default_rng(0)).draw(16)[0]
    assert (corrupted.labels == clean.labels).all()
    assert np.abs(corrupted.inputs - clean.inputs).mean() > 0.05


def test_training_learns_the_difficulty_and_keeps_a_subset_of_features():
    takes = [
        RatedTake(str(seed), longest_stretch(dance(seed, counts=9)), 0.1 + 0.8 * seed) for seed in (0, 1)
    ]
    batches = cycle(list(islice(batches_of(takes, 0, PHRASE_TICKS), 40)))
    network = train_network(batches, Recipe(SMALL, steps=200, rate=2e-2, kept=0.5, subsets=60))
    easy, hard = Windows.of(takes).scored_by(LoadModel.of(network, "").scores).mean(axis=1)
    assert hard > easy + 15
    assert network.subset.sum() == 8


def test_the_whales_keep_what_tells_and_drop_what_repeats():
    rng = np.random.default_rng(0)
    telling, idle = rng.normal(size=(400, 3)), rng.normal(size=(400, 1))
    features = np.hstack([telling, idle + 0.01 * rng.normal(size=(400, 5))])
    assert set(Subsets(features, 50 + telling @ [9, 7, 5], 0.5).best(300)) > {0, 1, 2}


def test_the_commands_search_resume_and_train(run, tmp_path, monkeypatch):
    monkeypatch.setattr("motion.load.training.fitting.BATCH", 4)
    for dancer in (1, 2, 3):
        for kind in ("BM", "FM"):
            (tmp_path / f"gJS_s{kind}_cAll_d0{dancer}_mJS4_ch01.pkl").write_bytes(
                aistpp_pickle(len(kind) + dancer)
            )
    settings, model = tmp_path / "settings.json", tmp_path / "load.safetensors"
    searching = ("load-model", "search", tmp_path, "-o", settings, "--trials", 2, "--steps", 50, "--json")
    found = run(*searching).json
    trained = run(
        "load-model", "train", tmp_path, "-o", model, "--settings", settings, "--steps", 50, "--json"
    ).json
    unseen = Windows.of([take for take in aistpp_rated(tmp_path) if "_d01_" in take.name])
    scores = unseen.scored_in_takes(load_model(model).scores, WINDOW_TICKS)
    errors = scores.mean(axis=1) - unseen.labels.mean(axis=1)
    assert trained["test"]["mae"] == pytest.approx(np.abs(errors).mean(), abs=0.01)
    assert load_model(model).design.width == 16 * found["settings"]["width"]
    monkeypatch.setattr("motion.load.training.runs.train_network", None)
    assert run(*searching).json == found
