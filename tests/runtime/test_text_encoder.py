import os
import subprocess
import sys

import numpy as np
import pytest

from runtime.registry import shared_model
from runtime.text_encoder import DIMENSIONS, MODEL, encode_texts
from runtime.workspace import Workspace

TEXTS = ["a turn on one leg", "spinning on a single foot", "a tax return", "a turn on one leg"]


@pytest.fixture(scope="module")
def warm(tmp_path_factory):
    workspace = Workspace.open(tmp_path_factory.mktemp("texts"))
    return workspace, encode_texts(TEXTS, workspace)


def in_a_fresh_process(workspace, code, **environment):
    start = (
        "import sys, pathlib; from runtime.text_encoder import *; "
        "workspace = Workspace(pathlib.Path(sys.argv[1])); "
    )
    return subprocess.run(
        [sys.executable, "-c", start + code, str(workspace.root)],
        env=os.environ | environment,
        capture_output=True,
        text=True,
    )


def test_rows_have_unit_length_and_follow_meaning(warm):
    _, vectors = warm
    assert vectors.shape == (4, DIMENSIONS)
    assert vectors.dtype == np.float32
    np.testing.assert_allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-5)
    np.testing.assert_array_equal(vectors[0], vectors[3])
    assert vectors[0] @ vectors[1] > vectors[0] @ vectors[2] + 0.2


def test_cached_texts_come_back_in_the_order_asked(warm):
    workspace, vectors = warm
    np.testing.assert_array_equal(encode_texts(TEXTS[::-1], workspace), vectors[::-1])
    assert encode_texts([], workspace).shape == (0, DIMENSIONS)


def test_cached_texts_need_no_model(warm):
    result = in_a_fresh_process(warm[0], f"encode_texts({TEXTS}, workspace); print('torch' in sys.modules)")
    assert result.stdout.strip() == "False", result.stderr


def test_a_model_on_disk_is_loaded_without_the_network(warm, monkeypatch):
    def refuse(*arguments, **named):
        pytest.fail("the network was used")

    shared_model(MODEL, lambda: None, version="another, so that the real one is loaded again")
    monkeypatch.setattr("socket.getaddrinfo", refuse)
    monkeypatch.setattr("socket.socket.connect", refuse)
    assert encode_texts(["a new text"], warm[0]).shape == (1, DIMENSIONS)


def test_a_model_that_cannot_be_fetched_is_named_with_the_fix(tmp_path):
    result = in_a_fresh_process(
        Workspace.open(tmp_path),
        "encode_texts(['plié'], workspace)",
        HF_HUB_CACHE=str(tmp_path / "hub"),
        HF_HUB_OFFLINE="1",
    )
    assert "UnavailableError: The text model sentence-transformers/all-MiniLM-L6-v2" in result.stderr
    assert "HF_ENDPOINT" in result.stderr
