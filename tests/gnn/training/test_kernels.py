from importlib.util import find_spec

import numpy as np
import pytest
import torch

from gnn.model.dra_gcn import DraGcn
from gnn.model.scorer import LinkScorer
from gnn.training.kernels import TORCH, DglEdges, TorchEdges

needs_dgl = pytest.mark.skipif(not find_spec("dgl"), reason="DGL has no wheel for this Python")


def attention(kind, seed):
    torch.manual_seed(seed)
    # Target 9 has no edges, and some edges are repeated.
    edges = kind(torch.randint(7, (60,)), torch.randint(9, (60,)), 7, 10)
    keys, values, queries = (torch.randn(rows, 3, 5, requires_grad=True) for rows in (7, 7, 10))
    result = edges.weighted_sum(values, edges.softmax(edges.dot(keys, queries)))
    return result, *torch.autograd.grad(result.square().sum(), (keys, values, queries))


@needs_dgl
@pytest.mark.parametrize("seed", range(3))
def test_dgl_and_torch_give_the_same_values_and_gradients(seed):
    torch.testing.assert_close(attention(DglEdges, seed), attention(TorchEdges, seed), atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize("edges", [TorchEdges, pytest.param(DglEdges, marks=needs_dgl)])
def test_the_network_that_serves_is_the_one_that_trains(model, parts, edges):
    reading = LinkScorer(parts[0], model.network).read(1, np.arange(9))
    weights = {name: torch.tensor(array) for name, array in model.network.weights.items()}
    trained = DraGcn(weights, model.network.settings, TORCH._replace(connect=edges))(reading.subgraphs)
    np.testing.assert_allclose(trained.scores, reading.output.scores, atol=1e-3)
    assert not np.allclose(trained.scores, trained.first_scores, atol=0.1)


def test_softmax_is_over_each_target_and_survives_large_scores():
    edges = TorchEdges(torch.tensor([0, 1, 2]), torch.tensor([0, 0, 1]), 3, 2)
    weights = edges.softmax(torch.tensor([900.0, 900.0, -900.0])[:, None, None])
    assert weights.flatten().tolist() == [0.5, 0.5, 1.0]
