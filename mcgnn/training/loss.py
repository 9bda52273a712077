"""What training minimises. Each loss is summed over the examples of a batch."""

import random
from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional

from mcgnn.features.batching import Batch, padded
from mcgnn.features.examples import Example
from mcgnn.features.labels import Mention
from mcgnn.nn.linker import Extent, Extents
from mcgnn.nn.network import Network, Output

# Terms are seldom more than this share of a text. Decisions alone, being nearly all "yes", cannot teach that.
_MOST_IN_TERMS = 0.25


def loss_of(network: Network, batch: Batch, chance: random.Random) -> Tensor:
    output: Output = network(batch)
    partial = [row for row, example in enumerate(batch.examples) if example.window.pair.is_partial]
    whole = [row for row in range(len(batch.examples)) if row not in partial]
    losses = []
    if whole:
        tags = padded([network.scheme.tags(one.mentions, len(one.units)) for one in batch.examples], batch.mask.device)
        losses.append(network.crf.loss(output.emissions[whole], tags[whole], batch.mask[whole]))
    if partial:
        losses += [_of_decisions(network, batch, output, partial), _of_excess(batch, output, partial)]
    if network.linker:
        losses.append(_of_links(network, batch, output, chance))
    return torch.stack(losses).sum()


def _of_decisions(network: Network, batch: Batch, output: Output, rows: Sequence[int]) -> Tensor:
    """-log P(the spans are terms) - Σ log(1 - P(a rejected place is one)), whatever the rest of the text may be."""
    claims = [(row, batch.examples[row].mentions) for row in rows]
    claims += [(row, [Mention(*units, "", None)]) for row in rows for units in batch.examples[row].rejected]
    owners, width, device = [row for row, _ in claims], batch.mask.shape[1], batch.mask.device
    chances = network.crf.log_probability(
        output.emissions[owners],
        padded([network.scheme.possible(mentions, width) for _, mentions in claims], device),
        padded([network.scheme.tags(mentions, width) for _, mentions in claims], device),
        batch.mask[owners],
    )
    # Mixed with a sliver of doubt, since the logarithm has no bound where the network is sure and wrong.
    return -chances[: len(rows)].sum() - (1.001 - chances[len(rows) :].exp().clamp(max=1)).log().sum()


def _of_excess(batch: Batch, output: Output, rows: list[int]) -> Tensor:
    """How many more of the undecided units lean to a term than a text can hold. No one unit is told what it is."""
    undecided = (batch.zh | batch.en)[rows]
    for own, row in zip(undecided, rows, strict=True):
        for mention in batch.examples[row].mentions:
            own[mention.start : mention.end] = False
    in_terms = 1 - output.emissions[rows].softmax(-1)[..., 0][undecided]
    return (in_terms - _MOST_IN_TERMS).sum().relu()


def _of_links(network: Network, batch: Batch, output: Output, chance: random.Random) -> Tensor:
    assert network.linker
    problems = [_link_problem(example, chance) for example in batch.examples]
    logits = network.linker(output.states, output.vectors, batch, [extents for extents, _ in problems])
    answers = [(row, *answer) for row, (_, answers) in enumerate(problems) for answer in answers]
    rows, zh, en, linked = torch.tensor(answers, dtype=torch.long, device=logits.device).view(-1, 4).T
    return functional.binary_cross_entropy_with_logits(logits[rows, zh, en], linked.float(), reduction="sum")


def _link_problem(example: Example, chance: random.Random) -> tuple[Extents, list[tuple[int, int, bool]]]:
    """The true spans and near misses of them, and (Chinese index, English index, linked) for each couple to learn.

    A near miss teaches that the two extents must correspond. Two near misses may well translate each other, so that
    couple is not asked about; nor are two unlinked spans of a pair that is only partly reviewed.
    """
    links: dict[Extent, int | None] = {(one.start, one.end): one.align_id for one in example.mentions}
    extents, is_whole = list(links), not example.window.pair.is_partial
    for start, end in links:
        step = chance.choice((-2, -1, 1, 2) if start < example.separator else (-1, 1))
        start, end = chance.choice(((start + step, end), (start, end + step)))
        if 0 <= start < end <= len(example.units) and not start <= example.separator < end:
            extents.append((start, end))
    zh, en = (sorted({extent for extent in extents if example.side_of(extent[0]) == side}) for side in ("zh", "en"))
    answers = [
        (row, column, links.get(first) is not None and links.get(first) == links.get(second))
        for row, first in enumerate(zh)
        for column, second in enumerate(en)
        if links.get(first) or links.get(second) or (is_whole and first in links and second in links)
    ]
    return (zh, en), answers
