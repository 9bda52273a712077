import copy
import tempfile

import pytest
import torch
from torch.testing import assert_close

from mcgnn.nn.geometric import use_geometric
from mcgnn.nn.graph import Attention, Convolution, Sage


@pytest.mark.parametrize("count", [0, 25])
@torch.no_grad()
def test_the_layers_that_predict_agree_with_those_that_train_which_leave_no_files(count, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    torch.manual_seed(0)
    h, senders = 30 * torch.randn(9, 8), torch.randn(12, 8)
    edges = torch.randint(8, (2, count))
    edges = edges[:, edges[0] != edges[1]]
    weights, features = torch.rand(edges.shape[1]), torch.randn(edges.shape[1], 3)
    ours = torch.nn.ModuleList([Sage(8), Convolution(8, 6), Convolution(8, 6), Attention(8, 2, 3)])
    for parameter in ours.parameters():
        parameter.normal_(std=0.5)
    use_geometric(theirs := copy.deepcopy(ours))
    inputs = [((senders, h), edges), (h, edges, weights), (h, edges), (h, edges, features)]
    for one, other, given in zip(ours, theirs, inputs, strict=True):
        assert hasattr(other, "propagate")
        assert_close(one(*given), other(*given), atol=1e-3, rtol=1e-4)
    assert not list(tmp_path.glob("*.py"))
