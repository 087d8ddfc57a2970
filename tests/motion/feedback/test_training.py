import numpy as np
import pytest

from motion.feedback.aligning.pulse import Heard
from motion.feedback.faults.evidence import gather
from motion.feedback.faults.network import WEIGHTS, log_odds
from runtime.model_file import read_model_file
from tests.motion.feedback import injected_faults as inject
from tests.motion.synthetic import aistpp_pickle, dance


def test_training_learns_a_fault_and_never_reads_a_measured_dancer(tmp_path, run, monkeypatch):
    monkeypatch.setattr("motion.feedback.training.run.BATCH", 8)
    for music, bpm in ((2, 100), (4, 120)):
        (tmp_path / f"gBR_sBM_cAll_d04_mBR{music}_ch01.pkl").write_bytes(aistpp_pickle(bpm=bpm))
    (tmp_path / "gBR_sBM_cAll_d05_mBR0_ch01.pkl").write_bytes(b"reading this would fail")
    weights = tmp_path / "faults.safetensors"
    assert run("motion", "train-faults", tmp_path, "-o", weights, "--examples", 40, "--steps", 60).code == 0

    evidence = gather(inject.misplaced(dance(3, bpm=100), 9, "left arm", 1).motion, dance(3), Heard())
    odds = log_odds(evidence, evidence.matches[0], weights)["angle"]
    assert np.unravel_index(odds.argmax(), odds.shape) in [(8, 0), (9, 0)]


def test_every_measure_varied_in_training():
    """One that never did, such as being filmed, would throw the network off when it does."""
    assert read_model_file(WEIGHTS)[0]["spread"].min() > 0.03


@pytest.mark.parametrize("first", [3, 16, 30, 38])
def test_a_long_dance_is_judged_in_parts_that_join(first):
    student = inject.misplaced(dance(3, counts=41, bpm=100), first, "right arm", 1).motion
    evidence = gather(student, dance(3, counts=41), Heard())
    odds = log_odds(evidence, evidence.matches[0])["angle"]
    assert odds.shape == (41, 5) and np.argwhere(odds > 0).tolist() == [[first - 1, 2], [first, 2]]
