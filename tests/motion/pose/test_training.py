import numpy as np
import torch

from motion.pose.features import FEATURES
from motion.pose.network import WEIGHTS, estimate, load_refiner
from motion.pose.training.bodies import TEST_DANCERS
from motion.pose.training.refiner import Refiner
from tests.motion.synthetic import aistpp_pickle


def test_training_learns_resumes_and_never_reads_a_test_dancer(tmp_path, run):
    for dancer in (4, 21):
        (tmp_path / f"gBR_sBM_cAll_d{dancer:02}_mBR0_ch01.pkl").write_bytes(aistpp_pickle(dancer))
    assert 1 in TEST_DANCERS
    (tmp_path / "gJS_sBM_cAll_d01_mJS0_ch04.pkl").write_bytes(b"reading this would fail")
    weights = tmp_path / "refiner.safetensors"

    first, second = (
        run("pose", "train", tmp_path, "-o", weights, "--steps", steps, "--clips", 3, "--json").json
        for steps in (1, 12)
    )
    assert second["steps"] == 12 and second["finished"]
    assert second["validation_mm"] < 0.7 * first["validation_mm"]
    assert not np.array_equal(load_refiner(weights)["head.weight"], load_refiner(WEIGHTS)["head.weight"])


def test_the_refiner_gives_in_use_what_it_gave_in_training():
    features = np.random.default_rng(0).normal(size=(2, 5, FEATURES)).astype(np.float32)
    trained = Refiner().eval()
    trained.load_state_dict({name: torch.from_numpy(array) for name, array in load_refiner().items()})
    for used, learned in zip(
        estimate(features, load_refiner()), trained(torch.from_numpy(features)), strict=True
    ):
        assert np.allclose(used, learned.detach(), atol=1e-4)
