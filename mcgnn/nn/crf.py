"""The CRF layer (section 4.4): pytorch-crf, with illegal transitions ruled out and with span probabilities."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.utils import parametrize
from torchcrf import CRF

# Scores are clamped to a hundredth of this, so no emission can outweigh a forbidden step.
_NEVER = -1e5

SpanProbabilities = dict[tuple[int, int], NDArray[np.float64]]


class _Forbid(nn.Module):
    illegal: Tensor

    def __init__(self, illegal: Tensor) -> None:
        super().__init__()
        self.register_buffer("illegal", illegal, persistent=False)

    def forward(self, scores: Tensor) -> Tensor:
        return scores.masked_fill(self.illegal, _NEVER)


class ConstrainedCrf(nn.Module):
    """Equations 23-25 over the tags of `LabelScheme`. Emissions are [B, T, tags]; `mask` is a prefix of each row.

    With `learned` off, the transitions stay 0 and the loss is that of a plain softmax at each unit.
    """

    def __init__(self, tags: int, learned: bool = True) -> None:
        super().__init__()
        self.learned = learned
        self.crf = CRF(tags, batch_first=True).requires_grad_(learned)
        for parameter in self.crf.parameters():
            nn.init.zeros_(parameter)
        tag = torch.arange(tags)
        inside = (tag > 0) & (tag % 2 == 0)
        continues = (tag[:, None] == tag) | (tag[:, None] == tag - 1)
        parametrize.register_parametrization(self.crf, "start_transitions", _Forbid(inside))
        parametrize.register_parametrization(self.crf, "transitions", _Forbid(inside & ~continues))

    @staticmethod
    def restrict(emissions: Tensor, taggable: Tensor) -> Tensor:
        """Allow only O wherever `taggable` is false, as at the separator."""
        is_outside = torch.arange(emissions.shape[-1], device=emissions.device) == 0
        return emissions.float().clamp(_NEVER / 100, -_NEVER / 100).where(taggable[..., None] | is_outside, _NEVER)

    def loss(self, emissions: Tensor, tags: Tensor, mask: Tensor) -> Tensor:
        """The negative log-likelihood, summed over the batch."""
        if not self.learned:
            return nn.functional.cross_entropy(emissions[mask], tags[mask], reduction="sum")
        with parametrize.cached():
            likelihood: Tensor = self.crf(emissions, tags, mask)
        return -likelihood

    def log_probability(self, emissions: Tensor, possible: Tensor, tags: Tensor, mask: Tensor) -> Tensor:
        """[B]: of all the paths together that keep to `possible` [B, T, tags]. `tags` is any one of those paths."""
        # A path's likelihood among all paths, divided by its likelihood among the possible ones.
        both = torch.cat([emissions, emissions.where(possible, _NEVER)])
        with parametrize.cached():
            likelihoods: Tensor = self.crf(both, tags.repeat(2, 1), mask.repeat(2, 1), reduction="none")
        return likelihoods[: len(tags)] - likelihoods[len(tags) :]

    def decode(self, emissions: Tensor, mask: Tensor) -> list[list[int]]:
        with parametrize.cached():
            tags: list[list[int]] = self.crf.decode(emissions, mask)
        return tags

    @torch.no_grad()
    def span_probabilities(
        self, emissions: Tensor, lengths: Sequence[int], floor: float, temperature: float = 1
    ) -> list[SpanProbabilities]:
        """For each row, every (start, end) that is a span with probability `floor` or more, divided by kind."""
        scores, start, step, stop = (
            tensor.double().cpu().numpy() / temperature
            for tensor in (emissions, self.crf.start_transitions, self.crf.transitions, self.crf.end_transitions)
        )
        # The floor under each unit's best score keeps some legal path from underflowing.
        relative = scores - scores.max(-1, keepdims=True)
        emitted = np.exp(np.where(scores > _NEVER / temperature / 2, np.maximum(relative, -60), -np.inf))
        start, step, stop = np.exp(start), np.exp(step), np.exp(stop)
        last = np.array(lengths)[:, None] - 1
        forward, backward = np.empty_like(emitted), np.empty_like(emitted)
        width = emitted.shape[1]
        for at in range(width):
            forward[:, at] = _normalised((forward[:, at - 1] @ step if at else start) * emitted[:, at])
        backward[:, -1] = stop
        for at in reversed(range(width - 1)):
            following = _normalised((backward[:, at + 1] * emitted[:, at + 1]) @ step.T)
            backward[:, at] = np.where(at >= last, stop, following)

        # Given the text, the tags are a Markov chain. A span is a B, then each step to I, then a step to anything else.
        ahead = (backward * emitted)[:, 1:]
        onward = np.zeros_like(emitted[..., 1:])
        for first in (1, 2):
            chance = np.diag(step[first::2, 2::2]) * ahead[..., 2::2] / (ahead @ step.T)[..., first::2]
            onward[:, :-1, first - 1 :: 2] = chance
        onward[np.arange(width) >= last] = 0
        alive = _normalised(forward * backward)[..., 1::2] * (np.arange(width) <= last)[..., None]
        rows, starts = np.nonzero(alive.sum(-1) >= floor)
        alive = alive[rows, starts]
        found: list[SpanProbabilities] = [{} for _ in lengths]
        length = 1
        while len(rows):
            continuing = alive * onward[rows, starts + length - 1, int(length > 1) :: 2]
            ending = np.maximum(alive - continuing, 0)
            for at in np.flatnonzero(ending.sum(-1) >= floor).tolist():
                found[rows[at]][int(starts[at]), int(starts[at]) + length] = ending[at]
            kept = continuing.sum(-1) >= floor
            rows, starts, alive, length = rows[kept], starts[kept], continuing[kept], length + 1
        return found


def _normalised(weights: NDArray[np.float64]) -> NDArray[np.float64]:
    result: NDArray[np.float64] = weights / weights.sum(-1, keepdims=True)
    return result
