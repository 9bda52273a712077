"""Logistic regressions that weigh the network against the glossary, and each side against the other."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mcgnn.decoding import evidence
from mcgnn.decoding.candidates import Array, Candidates

Weights = tuple[float, ...]

# How strongly a fit is held to the starting weights, so that a small dev set moves them only a little.
_STIFFNESS = 10.0
_UNWEIGHED = (0.0,) * 8  # the evidence
_WITHOUT_EVIDENCE = 7  # features of a link
_LARGE_GLOSSARY = 1000  # entries


@dataclass(frozen=True)
class Calibration:
    """Weights for the features below. A model with no dev set keeps its `starting_weights`.

    A stored model may have fewer weights than there are features, so new features go last.
    """

    zh: Weights = (-0.6, 0.85, 0.7, -0.4, 0.3, 0.0, *_UNWEIGHED)
    en: Weights = (-0.65, 0.75, 0.55, -0.55, 0.25, 0.7, *_UNWEIGHED)
    alone: Weights = (0.0, 1.0)
    link: Weights = (-1.9, 0.45, 0.45, 0.3, 0.4, 0.35, 0.4, *_UNWEIGHED, 0.0)
    category: Weights = (0.4, 1.1)

    def spans(self, candidates: Candidates) -> Array:
        """How likely each candidate is to be a term, of any category."""
        features = span_features(candidates)
        if not candidates.example.is_bilingual:
            return _chance(features, self.alone)
        zh, en = features[: candidates.chinese], features[candidates.chinese :]
        return np.hstack([_chance(zh, self.zh), _chance(en, self.en)])

    def links(self, candidates: Candidates) -> Array:
        """[Chinese, English]: how likely it is that both spans are terms and are linked."""
        return _chance(link_features(candidates), self.link)

    @property
    def weighs_glossary(self) -> bool:
        return any(self.link[_WITHOUT_EVIDENCE:])

    def of_category(self, share: float) -> float:
        return float(sigmoid(self.category[0] + self.category[1] * logit(np.array(share))))


def starting_weights(glossary_size: int) -> Calibration:
    """A large glossary knows the field's common words, so its silence counts against one. A small one's does not."""
    if glossary_size < _LARGE_GLOSSARY:
        return Calibration()
    return Calibration(
        zh=(-2.3, 0.8, 0.1, 0.1, 0.15, 0.5, 1.3, 0.6, 0.4, -1.2, 0.9, -0.5, -0.3, 1.2),
        en=(-1.9, 0.75, 0.2, -0.2, 0.1, 1.1, 1.3, 0.3, 0.5, -0.9, 0.9, -0.3, -0.5, 0.8),
        link=(-2.4, 0.3, 0.35, 0.1, 0.7, 0.75, 0.2, 0.9, 0.0, -0.2, -0.8, 0.85, -0.4, -0.2, 0.9, 1.2),
        category=(0.7, 1.2),
    )


def _chance(features: Array, weights: Weights) -> Array:
    return sigmoid(features[..., : len(weights)] @ weights)


def span_features(candidates: Candidates) -> Array:
    """The tagger's own view, the span's length, its rivals, its support from the other side, and the evidence."""
    own = candidates.probabilities
    zh, en = own[: candidates.chinese], own[candidates.chinese :]
    linked = sigmoid(candidates.links)
    support = np.hstack([linked @ en, zh @ linked]).clip(0, 1)
    starts, ends = np.array(candidates.extents).reshape(-1, 2).T
    rivals = (((starts[:, None] < ends) & (starts < ends[:, None])) @ own - own).clip(0, 1.5)
    features = [np.ones_like(own), logit(own), _lengths(candidates), rivals, logit(support), support]
    return np.column_stack([*features, candidates.evidence])


def link_features(candidates: Candidates) -> Array:
    """Both spans' probabilities, the linker's score, each one's preference for the other, lengths and evidence."""
    own, lengths, split = candidates.probabilities, _lengths(candidates), candidates.chinese
    zh, en = own[:split, None], own[None, split:]
    odds = np.exp(candidates.links.clip(-30, 30))
    preferences = [
        np.log(odds * other / ((odds * other).sum(axis, keepdims=True) + 0.01)) for axis, other in ((1, en), (0, zh))
    ]
    features = [logit(zh), logit(en), candidates.links, *preferences, lengths[:split, None] + lengths[None, split:]]
    return np.dstack(
        [
            *np.broadcast_arrays(np.ones(1), *features),
            candidates.evidence[:split, None] + candidates.evidence[None, split:],
            evidence.of_couples(candidates.example, candidates.extents[:split], candidates.extents[split:]),
        ]
    )


def _lengths(candidates: Candidates) -> Array:
    """A long span's probability is a product of many steps, so the tagger underrates it."""
    return np.log([end - start for start, end in candidates.extents])


def sigmoid(values: Array) -> Array:
    return 0.5 + 0.5 * np.tanh(values / 2)


def logit(probabilities: Array) -> Array:
    clipped = np.clip(probabilities, 1e-3, 1 - 1e-3)
    result: Array = np.log(clipped / (1 - clipped))
    return result


def regress(cases: Sequence[tuple[Array, bool]], prior: Weights) -> Weights:
    """Logistic regression by Newton's method, with a Gaussian prior around `prior`."""
    x = np.array([features for features, _ in cases]).reshape(-1, len(prior))
    y = np.array([right for _, right in cases], dtype=float)

    def cost(weights: Array) -> float:
        scores = x @ weights
        return float((np.logaddexp(0, scores) - y * scores).sum() + _STIFFNESS / 2 * ((weights - prior) ** 2).sum())

    weights = np.array(prior)
    for _ in range(25):
        p = sigmoid(x @ weights)
        gradient = x.T @ (p - y) + _STIFFNESS * (weights - prior)
        step = np.linalg.solve((x.T * (p * (1 - p))) @ x + _STIFFNESS * np.eye(len(prior)), gradient)
        weights = min((weights - step / 2**halvings for halvings in range(6)), key=cost)
    return tuple(weights.tolist())
