"""The default model's decoder: chooses spans, links and categories for both sides at once."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mcgnn.core.pairs import Span
from mcgnn.decoding.calibration import Calibration, link_features, logit, regress, span_features
from mcgnn.decoding.candidates import Array, Candidates

# F1 is highest when everything is kept that is right more often than about half of that F1.
_THRESHOLD = 0.4


def decode(candidates: Candidates, calibration: Calibration, categories: Sequence[str]) -> list[list[Span]]:
    """Groups as in `groups_of`, Chinese spans first. All spans of a group have one category."""
    terms, links = calibration.spans(candidates), calibration.links(candidates)
    groups = []
    for members in _choose(candidates, terms, links):
        kind, share = _kind(candidates, list(members))
        rightly_named = calibration.of_category(share)
        groups.append(
            [
                candidates.example.span(
                    *candidates.extents[at], categories[kind], terms[at].item() * rightly_named, link
                )
                for at, link in sorted(members.items())
            ]
        )
    return groups


def _choose(candidates: Candidates, terms: Array, links: Array) -> list[dict[int, float | None]]:
    """Take links from the surest down, then the spans that are left. A group maps each span to a link confidence."""
    groups: list[dict[int, float | None]] = []
    group_of: dict[int, dict[int, float | None]] = {}
    free = np.ones(len(candidates.example.units), dtype=bool)

    def is_free(span: int) -> bool:
        return bool(free[slice(*candidates.extents[span])].all())

    def take(span: int, group: dict[int, float | None], confidence: float | None) -> None:
        free[slice(*candidates.extents[span])] = False
        group[span] = confidence
        group_of[span] = group

    offers = sorted(
        ((links[zh, en].item(), int(zh), int(en) + candidates.chinese) for zh, en in np.argwhere(links > _THRESHOLD)),
        key=lambda offer: -offer[0],
    )
    for confidence, zh, en in offers:
        if is_free(zh) and is_free(en):
            groups.append({})
            take(zh, groups[-1], confidence)
            take(en, groups[-1], confidence)
    # Only a mention that found no counterpart of its own may share one, and only on one side of a link.
    for confidence, zh, en in offers:
        for new, old in ((zh, en), (en, zh)):
            if old in group_of and is_free(new):
                alike = [span for span in group_of[old] if (span < candidates.chinese) == (old < candidates.chinese)]
                if len(alike) == 1:
                    take(new, group_of[old], confidence)
    for span in np.argsort(-terms, kind="stable").tolist():
        if terms[span] > _THRESHOLD and is_free(span):
            groups.append({})
            take(span, groups[-1], None)
    return groups


def _kind(candidates: Candidates, members: list[int]) -> tuple[int, float]:
    """The category that the members agree on best, and its share of the probability."""
    shares = np.exp(np.log(candidates.kinds[members] + 1e-12).mean(0))
    return int(shares.argmax()), float(shares.max() / shares.sum())


def calibrate(dev: Sequence[Candidates], categories: Sequence[str], prior: Calibration) -> Calibration:
    """Fit to windows whose spans are the right answers."""
    cases: dict[str, list[tuple[Array, bool]]] = {"zh": [], "en": [], "alone": [], "link": [], "category": []}
    for candidates in dev:
        example = candidates.example
        mentions = {(mention.start, mention.end): mention for mention in example.mentions}
        answers = [mentions.get(extent) for extent in candidates.extents]
        for extent, features, answer in zip(candidates.extents, span_features(candidates), answers, strict=True):
            name, used = (example.side_of(extent[0]), features) if example.is_bilingual else ("alone", features[:2])
            cases[name].append((used, answer is not None))
        ids = [answer and answer.align_id for answer in answers]
        features = link_features(candidates)
        for zh, en in np.ndindex(candidates.links.shape):
            cases["link"].append((features[zh, en], ids[zh] is not None and ids[zh] == ids[candidates.chinese + en]))
        for members in _choose(candidates, prior.spans(candidates), prior.links(candidates)):
            kind, share = _kind(candidates, list(members))
            for answer in filter(None, (answers[member] for member in members)):
                cases["category"].append((np.array([1, logit(np.array(share))]), answer.category == categories[kind]))
    return replace(prior, **{name: regress(found, getattr(prior, name)) for name, found in cases.items()})
