"""Logistic regressions that weigh each side's evidence against the other's, and give honest confidences."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mcgnn.decoding.candidates import Array, Candidates

Weights = tuple[float, ...]

# How strongly a fit is held to the starting weights, so that a small dev set moves them only a little.
_STIFFNESS = 10.0


@dataclass(frozen=True)
class Calibration:
    """Weights for the features below. The defaults serve a model with no dev set."""

    zh: Weights = (-0.1, 0.85, 0.3, 0.0)
    en: Weights = (-0.3, 0.8, 0.3, 0.0)
    alone: Weights = (0.0, 1.0)
    link: Weights = (-2.7, 0.43, 0.38, 0.68)
    category: Weights = (0.0, 1.0)

    def spans(self, candidates: Candidates) -> Array:
        """How likely each candidate is to be a term, of any category."""
        features = span_features(candidates)
        if not candidates.example.is_bilingual:
            return sigmoid(features[:, :2] @ self.alone)
        return sigmoid(np.hstack([features[: candidates.chinese] @ self.zh, features[candidates.chinese :] @ self.en]))

    def links(self, candidates: Candidates) -> Array:
        """[Chinese, English]: how likely it is that both spans are terms and are linked."""
        return sigmoid(link_features(candidates) @ self.link)

    def of_category(self, share: float) -> float:
        return float(sigmoid(self.category[0] + self.category[1] * logit(np.array(share))))


def span_features(candidates: Candidates) -> Array:
    own = candidates.probabilities
    zh, en = own[: candidates.chinese], own[candidates.chinese :]
    linked = sigmoid(candidates.links)
    support = np.hstack([linked @ en, zh @ linked]).clip(0, 1)
    return np.stack([np.ones_like(own), logit(own), logit(support), support], axis=-1)


def link_features(candidates: Candidates) -> Array:
    own = logit(candidates.probabilities)
    zh, en = np.meshgrid(own[: candidates.chinese], own[candidates.chinese :], indexing="ij")
    return np.stack([np.ones_like(zh), zh, en, candidates.links], axis=-1)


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
