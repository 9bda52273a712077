"""The papers' decoder: the best sequence of tags (equation 25), with links read off the labels."""

from collections import Counter, defaultdict
from dataclasses import replace

import torch

from mcgnn.core.pairs import Span
from mcgnn.features.batching import Batch
from mcgnn.features.labels import runs_of
from mcgnn.nn.network import Network, Output

_FLOOR = 0.01


@torch.no_grad()
def decode(network: Network, batch: Batch, output: Output, composite: bool) -> list[list[list[Span]]]:
    """Each example's groups. Composite labels name their link; otherwise a category's spans are linked in order."""
    lengths = [len(example.units) for example in batch.examples]
    probabilities = network.crf.span_probabilities(output.emissions, lengths, _FLOOR)
    paths = network.crf.decode(output.emissions, batch.mask)
    results = []
    for example, tags, spans in zip(batch.examples, paths, probabilities, strict=True):
        seen: Counter[tuple[str, int]] = Counter()
        groups: dict[tuple[int, int], list[Span]] = defaultdict(list)
        for start, end, kind in runs_of(tags):
            confidence = min(spans[start, end][kind].item(), 1.0) if (start, end) in spans else _FLOOR
            span = example.span(start, end, network.scheme.category_of(kind), confidence)
            groups[kind, 0 if composite else seen[span.side, kind]].append(span)
            seen[span.side, kind] += 1
        results.append([part for group in groups.values() for part in _linked(group)])
    return results


def _linked(group: list[Span]) -> list[list[Span]]:
    if group[0].side == group[-1].side:
        return [[span] for span in group]
    weakest = min(span.confidence or 0 for span in group)
    return [[replace(span, link_confidence=weakest) for span in group]]
