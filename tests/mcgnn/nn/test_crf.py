from collections import defaultdict
from itertools import pairwise, product

import numpy as np
import pytest
import torch

from mcgnn.features.labels import LabelScheme, Mention, runs_of
from mcgnn.nn.crf import ConstrainedCrf

TAGS = 5  # O, and B and I of two kinds
MASK = torch.tensor([[1, 1, 1, 1, 1], [1, 1, 1, 0, 0]]).bool()
TAGGABLE = torch.tensor([[1, 1, 1, 0, 1], [1, 1, 1, 0, 0]]).bool()


def is_legal(tags):
    return all(tag == 0 or tag % 2 or before in (tag, tag - 1) for before, tag in pairwise((0, *tags)))


@pytest.fixture
def crf():
    torch.manual_seed(0)
    crf = ConstrainedCrf(TAGS)
    for parameter in crf.parameters():
        torch.nn.init.normal_(parameter)
    return crf


@torch.no_grad()
def every_path(crf, emissions, row):
    """Equations 23 and 24, by listing the legal sequences."""
    start, step, stop = (
        one.numpy() for one in (crf.crf.start_transitions, crf.crf.transitions, crf.crf.end_transitions)
    )
    scores = {
        tags: start[tags[0]]
        + sum(step[edge] for edge in pairwise(tags))
        + stop[tags[-1]]
        + emissions[row].numpy()[range(len(tags)), tags].sum()
        for tags in product(range(TAGS), repeat=int(MASK[row].sum()))
        if is_legal(tags) and not any(tags[3:4])
    }
    total = np.logaddexp.reduce(list(scores.values()))
    return {tags: float(np.exp(score - total)) for tags, score in scores.items()}


@pytest.mark.parametrize(("category", "kinds"), [("A", {0}), ("B", {1}), ("", {0, 1})])
def test_a_decision_is_as_likely_as_all_the_paths_that_hold_its_span(crf, category, kinds):
    emissions, scheme = crf.restrict(torch.randn(2, 5, TAGS), TAGGABLE), LabelScheme(("A", "B"))
    known = [Mention(0, 2, category, None)]
    possible, tags = (torch.from_numpy(np.stack([make(known, 5)] * 2)) for make in (scheme.possible, scheme.tags))
    expected = [
        sum(chance for path, chance in paths.items() if any((0, 2, kind) in runs_of(path) for kind in kinds))
        for paths in (every_path(crf, emissions, row) for row in range(2))
    ]
    assert crf.log_probability(emissions, possible, tags, MASK).exp().tolist() == pytest.approx(expected, rel=1e-3)


def test_loss_best_path_and_span_probabilities_agree_with_listing_every_path(crf):
    emissions = crf.restrict(torch.randn(2, 5, TAGS), TAGGABLE)
    paths = [every_path(crf, emissions, row) for row in range(2)]
    loss = crf.loss(emissions, torch.tensor([[1, 2, 3, 0, 1], [0, 3, 4, 0, 0]]), MASK)
    assert loss.item() == pytest.approx(-np.log(paths[0][1, 2, 3, 0, 1] * paths[1][0, 3, 4]), rel=1e-4)
    assert crf.decode(emissions, MASK) == [list(max(own, key=own.get)) for own in paths]
    for own, found in zip(paths, crf.span_probabilities(emissions, [5, 3], floor=1e-9), strict=True):
        expected = defaultdict(lambda: np.zeros(2))
        for tags, probability in own.items():
            for start, end, kind in runs_of(tags):
                expected[start, end][kind] += probability
        assert found.keys() == expected.keys()
        assert all(np.allclose(found[span], expected[span], atol=1e-5) for span in expected)


@pytest.mark.parametrize("scale", [1, 100, 1e9])
@pytest.mark.parametrize("learned", [True, False])
def test_no_emissions_give_an_illegal_sequence_or_a_span_across_the_separator(scale, learned):
    torch.manual_seed(1)
    crf = ConstrainedCrf(TAGS, learned)
    longing_for_i = (torch.randn(50, 9, TAGS) + torch.tensor([0, 0, 3, 0, 3])) * scale
    emissions = crf.restrict(longing_for_i, (torch.arange(9) != 4).expand(50, 9))
    assert all(is_legal(tags) and tags[4] == 0 for tags in crf.decode(emissions, torch.ones(50, 9).bool()))
    found = crf.span_probabilities(emissions, [9] * 50, floor=1e-3)
    assert any(found)
    assert all(not start <= 4 < end and kinds.sum() < 1.001 for spans in found for (start, end), kinds in spans.items())
