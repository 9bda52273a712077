"""Reading a corpus and counting. It is read in blocks of a bounded size, so time is linear and memory level."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

from mcgnn.core.pairs import SIDES, Side, groups_of
from mcgnn.discovery import chinese, english, glosses, linking, statements
from mcgnn.discovery.linking import Option, Passage, Reading
from mcgnn.discovery.statements import Said
from mcgnn.discovery.tallies import Couple, Tallies, Usage
from mcgnn.discovery.words import Phrase
from mcgnn.text.languages import CHINESE, ENGLISH, LANGUAGES

BLOCK_CELLS = 4_000_000  # about 5,000 pairs

Advance = Callable[[int], None]  # told how many passages have come through one of the passes
_T = TypeVar("_T")


def unwatched(passages: int) -> None:
    pass


def survey(passages: Iterable[Passage], advance: Advance = unwatched) -> Tallies:
    tallies = Tallies()
    for block in blocks(map(linking.read, _counted(passages, advance))):
        tallies.prune()
        _read_block(tallies, block, advance)
    for (zh, en), couple in tallies.couples.items():
        if couple.glossed is not None:  # in a text with no translation, the gloss holds for every use of the term
            counts = tallies.usages["zh"][zh].count, tallies.usages["en"][en].count
            couple.count = max(couple.count, 0 if all(counts) else max(counts))
    return tallies


def blocks(readings: Iterable[Reading]) -> Iterator[list[Reading]]:
    """A last block that is too small to learn from goes with the one before."""
    block: list[Reading] = []
    cells = full = 0
    for reading in readings:
        block.append(reading)
        cells += max(reading.cells, 10 * (len(reading.zh.words) + len(reading.en.words)), 100)
        if not full and cells >= BLOCK_CELLS:
            full, cells = len(block), 0
        elif full and cells >= BLOCK_CELLS // 4:
            yield block[:full]
            block, full = block[full:], 0
    if block:
        yield block


def _counted(items: Iterable[_T], advance: Advance) -> Iterator[_T]:
    for number, item in enumerate(items, 1):
        yield item
        if not number % 100:
            advance(100)


def _read_block(tallies: Tallies, block: Sequence[Reading], advance: Advance) -> None:
    matrices = linking.strengths(block)
    advance(len(block))
    links = linking.links(block, matrices, "en")
    counts = Counter(phrase.key for reading in block for phrase in reading.zh.phrases)
    nominal = Counter(phrase.key for one in block for phrase in one.zh.phrases if chinese.is_nominal(one.zh, phrase))
    recurring = {key for key, count in nominal.items() if count > 1}
    wanted = recurring | {link.zh.key for found in links for link in found}
    from_chinese = linking.links(block, matrices, "zh", recurring)
    advance(len(block))
    for reading, matrix, found, guesses in _counted(zip(block, matrices, links, from_chinese, strict=True), advance):
        for side in SIDES:
            _count_phrases(tallies, reading, side, wanted, [link.on(side) for link in found if link.mutual])
        _count_links(tallies, reading, found)
        for link in guesses:
            tallies.usages["zh"][link.zh.key].guesses[link.en.key] += link.strength * link.en.form
        for gloss in glosses.read(reading, matrix, counts):
            _count_gloss(tallies, reading.passage.number, gloss)


def _count_phrases(tallies: Tallies, reading: Reading, side: Side, wanted: set[str], linked: Sequence[Phrase]) -> None:
    """Most runs of Chinese words are nothing, so only the `wanted` and the marked ones are counted."""
    reach = [0] * len(reading.side(side).words)  # how far the linked phrases that hold each word go
    for phrase in linked:
        reach[phrase.first : phrase.last] = (max(end, phrase.last) for end in reach[phrase.first : phrase.last])
    sentence, pair, number = reading.side(side), reading.passage.pair, reading.passage.number
    tallies.words[side] += len(sentence.words)
    tallies.vocabulary[side].update(word.key for word in sentence.words)
    marks = list(statements.marked(pair, side, sentence))
    marked, usages, heading = {phrase for _said, phrase in marks}, tallies.usages[side], statements.is_heading(pair)
    for phrase in sentence.phrases:
        if (usage := usages.get(phrase.key)) is None:
            if side == "zh" and phrase.key not in wanted and phrase not in marked:
                continue
            words = tuple(word.key for word in sentence.words[phrase.first : phrase.last])
            usage = usages[phrase.key] = Usage(words)
        before, after = sentence.neighbours(phrase)
        usage.count += 1
        usage.linked += reach[phrase.first] >= phrase.last
        usage.form += phrase.form if side == "en" else chinese.nominality(sentence, phrase)
        usage.whole += sentence.is_whole(phrase)
        if before.kind in sentence.kinds.possible:
            usage.before[before.key] += 1
        if after.kind in sentence.kinds.possible:
            usage.after[after.key] += 1
        spelling = sentence.spelling(phrase)
        usage.spellings[spelling] += 1
        # A sentence's start explains one capital, but not those of "Lexical Functional Grammar".
        if side == "en" and (heading or (not phrase.first and not any(map(str.isupper, spelling[1:])))):
            usage.displayed[spelling] += 1
    for said, phrase in marks:
        usages[phrase.key].said.setdefault(said, number)
    for text in statements.indexed(pair, side):
        _usage(tallies, side, text).said.setdefault(Said.INDEX, number)


def _count_links(tallies: Tallies, reading: Reading, links: Sequence[Option]) -> None:
    """A use that several suggesters find is one use."""
    uses: dict[str, Counter[tuple[str, str]]] = {"": Counter((link.zh.key, link.en.key) for link in links)}
    for link in links:
        couple = _couple(tallies, (link.zh.key, link.en.key))
        couple.aligned += 1
        couple.strength += link.strength
        couple.mutual += link.mutual
        tallies.usages["en"][link.en.key].guesses[link.zh.key] += link.strength
    for group in groups_of(reading.passage.pair.spans):
        texts = {span.side: span.text for span in reversed(group)}
        keys = CHINESE.key(texts.get("zh", "")), ENGLISH.key(texts.get("en", ""))
        if not all(keys[SIDES.index(side)] for side in texts):
            continue
        for side, text in texts.items():
            _usage(tallies, side, text)
        couple, span = _couple(tallies, keys), group[0]
        uses.setdefault(span.source, Counter())[keys] += 1
        couple.suggested[span.source] += 1
        values = (value for one in group for value in (one.confidence, one.link_confidence) if value is not None)
        couple.confidence[span.source] += min(values, default=1)
        if span.category:
            couple.categories[span.category] += 1
    for keys in {keys for counted in uses.values() for keys in counted}:
        tallies.couples[keys].count += max(counted[keys] for counted in uses.values())


def _count_gloss(tallies: Tallies, number: int, gloss: glosses.Gloss) -> None:
    for side, text in zip(SIDES, (gloss.zh, gloss.en), strict=True):
        if text:
            usage = _usage(tallies, side, text)
            if gloss.abbreviation or gloss.short:
                usage.said.setdefault(Said.ABBREVIATION, number)
                usage.abbreviation, usage.short = usage.abbreviation or gloss.abbreviation, usage.short or gloss.short
    if gloss.zh and gloss.en and gloss.stated:
        couple = _couple(tallies, (CHINESE.key(gloss.zh), ENGLISH.key(gloss.en)))
        couple.count = couple.count or 1
        if couple.glossed is None:
            couple.glossed = number


def _couple(tallies: Tallies, keys: tuple[str, str]) -> Couple:
    return tallies.couples.get(keys) or tallies.couples.setdefault(keys, Couple())


def _usage(tallies: Tallies, side: Side, text: str) -> Usage:
    """For a term that was named, which need not be among the phrases."""
    key = LANGUAGES[side].key(text)
    if (usage := tallies.usages[side].get(key)) is None:
        words = (chinese if side == "zh" else english).read(text).words
        usage = tallies.usages[side][key] = Usage(tuple(word.key for word in words) or (key,))
    usage.spellings.setdefault(text, 1)
    return usage
