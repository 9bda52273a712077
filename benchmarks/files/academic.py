"""Aligned sentences dressed as journals and monographs print them, so that their ends are hard to find."""

import random
from collections.abc import Iterator, Sequence

Sides = tuple[str, str]

CALLED, ENDED, STARTED, JOINED, OMITTED = 0.1, 0.1, 0.06, 0.15, 0.02  # shares of the sentences

# What takes the place of the full stop. N is a note's number.
CALLS = [
    ("。N", ".N"),
    ("N。", ".N"),
    ("N,M。", ".N,M"),
    ("N-M。", ".N-M"),
    ("。N，M", ".N, M"),
    ("[N]。", ".[N]"),
    ("。[N]", ". [N]"),
    ("。[N][M]", ".[N][M]"),
    ("[N, M]。", " [N, M]."),
    ("。①", ".¹²"),
    ("。(N)", ".(N)"),
    ("N。", ". N"),
]
# What stands before the full stop.
ENDS = [
    ("（Li et al. 2001）", " (Li et al. 2001)"),
    ("（参见赵元任，1968：12）", " (cf. Chao 1968, pp. 12f.)"),
    ("（图2）", " (Fig. 2)"),
    ("（P＜0.001）", " (P<0.001)"),
    ("，等等", ", etc"),
    ("，在美国也是如此", ", as in the U.S"),
    ("，见Li等人的研究", ", as shown by Li et al"),
    ("，见附录B", ", as in Appendix B"),
    ("，这始于1957年", ", as it has been since 1957"),
    ("，见表3", ", as in Table 3"),
    ("，见第2.4节", ", as in Section 2.4"),
    ("，比例为25%", ", at a rate of 25%"),
    ("，X也是如此", ", and so does X"),
    ("，“仅此而已”", ", “and no more”"),
    ("，如（12a）所示", ", as in (12a)"),
    ("，一向如此", ", as it always is"),
]
STARTS = [
    ("van Valin指出，", "van Valin notes that "),
    ("de Saussure认为，", "de Saussure holds that "),
    ("wh-移位表明，", "wh-movement shows that "),
    ("fMRI研究表明，", "fMRI studies show that "),
    ("θ理论预测，", "θ-theory predicts that "),
    ("pro脱落语言表明，", "pro drop languages show that "),
    ("30名发音人认为，", "30 speakers find that "),
    ("2019年的一项研究发现，", "A 2019 study found that "),
    ("（12）表明，", "(12) shows that "),
    ("J. R. Ross等人（1967）认为，", "J. R. Ross et al. (1967) argue that "),
]


def dressed(pairs: Sequence[Sides], seed: int) -> list[Sides]:
    """`pairs` have one sentence a side. Some come back as 1-2, 2-1 or 1-3, or with one side missing."""
    chance = random.Random(seed)
    return list(_regrouped([_dressed(pair, chance) for pair in pairs], chance))


def _dressed(pair: Sides, chance: random.Random) -> tuple[Sides, Sides]:
    """The sentence, and its stop."""
    zh, en = (side[:-1] for side in pair)
    if chance.random() < STARTED:
        start = chance.choice(STARTS)
        zh, en = start[0] + zh, start[1] + _small(en)
    if chance.random() < ENDED:
        end = chance.choice(ENDS)
        zh, en = zh + end[0], en + end[1]
    stops = chance.choice(CALLS) if chance.random() < CALLED else ("。", ".")
    number = chance.randrange(1, 60)
    zh_stop, en_stop = (stop.replace("N", str(number)).replace("M", str(number + 2)) for stop in stops)
    if en.endswith("”") and en_stop.startswith("."):
        en, en_stop = en[:-1], f".”{en_stop[1:]}"
    return (zh, en), (zh_stop, en_stop)


def _regrouped(sentences: list[tuple[Sides, Sides]], chance: random.Random) -> Iterator[Sides]:
    while sentences:
        count = chance.choice([2, 2, 2, 3]) if chance.random() < JOINED else 1
        group, sentences = sentences[:count], sentences[count:]
        zh, en = "".join(one[0] + stop[0] for one, stop in group), " ".join(one[1] + stop[1] for one, stop in group)
        (first, _stop), stops = group[0], group[-1][1]
        if count > 1 and chance.random() < 0.6:
            zh = chance.choice("，，；").join(one[0] for one, _stop in group) + stops[0]
        elif count > 1:
            en = (
                chance.choice(["; ", ", and "]).join([first[1], *(_small(one[1]) for one, _stop in group[1:])])
                + stops[1]
            )
        yield chance.choice([(zh, ""), ("", en)]) if chance.random() < OMITTED else (zh, en)


def _small(sentence: str) -> str:
    return sentence[0].lower() + sentence[1:] if sentence[1:2].islower() else sentence
