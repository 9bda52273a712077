"""Search keys. Folding changes lengths, so an offset never comes from folded text."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache

import opencc

from mcgnn.core.han import HAN

_IRREGULAR = {
    "analyses": "analysis",
    "apodoses": "apodosis",
    "appendices": "appendix",
    "automata": "automaton",
    "axes": "axis",
    "bases": "base",
    "caches": "cache",
    "calculi": "calculus",
    "catenae": "catena",
    "children": "child",
    "continua": "continuum",
    "copulae": "copula",
    "corpora": "corpus",
    "criteria": "criterion",
    "ellipses": "ellipsis",
    "etyma": "etymon",
    "feet": "foot",
    "foci": "focus",
    "formulae": "formula",
    "indices": "index",
    "lemmata": "lemma",
    "lexica": "lexicon",
    "loci": "locus",
    "matrices": "matrix",
    "morae": "mora",
    "nuclei": "nucleus",
    "phenomena": "phenomenon",
    "protases": "protasis",
    "schemata": "schema",
    "spectra": "spectrum",
    "stemmata": "stemma",
    "stimuli": "stimulus",
    "strata": "stratum",
    "substrata": "substratum",
    "superstrata": "superstratum",
    "tableaux": "tableau",
    "teeth": "tooth",
    "thesauri": "thesaurus",
    "vertices": "vertex",
}
_END_IN_S = (
    ".*virus|alias|apparatus|atlas|bias|bonus|bus|campus|canvas|census|chaos|consensus|corpus|diabetes|fetus|focus|gas"
    "|hiatus|lens|nucleus|series|sinus|species|status"
)
_PLURALS = [
    (re.compile(pattern), singular)
    for pattern, singular in (
        (r"(.*)theses", r"\1thesis"),
        (r"(.{2,}[^aeiou])ies", r"\1y"),
        (rf"(.+(?:ss|x|sh|ch)|{_END_IN_S})es", r"\1"),
        (r"(.{2,})(?<![sui])s", r"\1"),
    )
]
_BRITISH = [
    (re.compile(pattern), american)
    for pattern, american in (
        (r"(?<=.{3}[iy])s(?=(?:ation|ational|ed|er|ing)$)", "z"),
        (r"(?<=col|avi|hon)our", "or"),
        (r"(?<=cent|.met)re$", "er"),
        (r"(?<=labe|leve|mode)ll(?=ed$|ing$)", "l"),
        (r"(?<=judg)e(?=ment)|(?<=pal)a(?=eo)|(?<=encyclop)a", ""),
    )
]
_PLURAL_ABBREVIATION = re.compile(r"(?<=[A-Z]{2})s\b")
_SINGULAR = re.compile(rf".*(?:stics|etics|antics|matics|tactics|emics|onics)|{_END_IN_S}")
# Looks like a name even at the start of a sentence: Grimm's law, X-bar, Gricean maxim, Chinese character.
_NAME = re.compile(r"\w+['’]s\b|[A-Z]\b|\w+(?:ese|ean|ian|ish)\b")
# A key may cut any s, but a listed form must be a word. These are no plurals, or the rules do not know their singular.
_STAYS = re.compile(
    r".{1,3}|.*(?:news|cords|folds|studies|parameters|means|litotes|measles|herpes|rabies|pancreas|whereas|always)"
    r"|.*(?<!tok)(?<!hyph)(?<!specim)ens|.*(?<!i)(?<!pl)(?<!sp)(?<!org)(?<!lo)(?<!sc)ans|.*[^i]os"  # ponens, logos
    r"|.*[^aeiou]ys"  # hendiadys
    r"|.*(?<!clit)(?<!top)(?<!crit)(?<!rhot)(?<!deict)(?<!ital)ics"  # semiotics
    r"|.*(?:oes|[al]ves|knives|zzes|[bnr]uses|crises|gnoses|opses|apices|[iy]ches|movies|calories|zombies|cookies)"
)
_COUNTED = re.compile(r"(?:\d+|two|three|four|five|six|seven|eight|nine|ten|\w+ty-\w+) \w+s\b", re.IGNORECASE)
_WORD = re.compile(r"[^\W\d_]+")
_JOINING_HYPHEN = re.compile(r"(?<=\w)[-\u2010\u2013](?=\w)")


def fold(text: str) -> str:
    """Ignore width, letter case and spacing."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def search_key(text: str) -> str:
    """Ignore the difference between traditional and simplified characters too."""
    folded = fold(text)
    return folded if folded.isascii() else folded.translate(_SIMPLIFIED)


class _Simplified(dict[int, str]):
    """One character at a time, so that a part of a text folds as it does inside the whole."""

    def __missing__(self, code: int) -> str:
        self[code] = _simplifier().convert(chr(code)) if HAN.match(chr(code)) else chr(code)
        return self[code]


_SIMPLIFIED = _Simplified()


@cache
def _simplifier() -> opencc.OpenCC:
    return opencc.OpenCC("t2s")


@lru_cache(maxsize=65536)
def singular(word: str) -> str:
    """The singular of a folded English noun. Names of fields (phonetics) keep their s."""
    if word in _IRREGULAR:
        return _IRREGULAR[word]
    if word.endswith("s") and not _SINGULAR.fullmatch(word):
        for pattern, replacement in _PLURALS:
            if found := pattern.fullmatch(word):
                return found.expand(replacement)
    return word


@lru_cache(maxsize=65536)
def _word_key(word: str) -> str:
    word = singular(word)
    for pattern, american in _BRITISH:
        word = pattern.sub(american, word)
    return word


def english_key(term: str) -> str:
    """One key for "Noun-phrases" and "noun phrase", and for British and American spelling.

    A hyphen at the edge counts: "-ing" is not "ing".
    """
    folded = fold(_PLURAL_ABBREVIATION.sub("", term)).replace("’", "'")
    return _WORD.sub(lambda word: _word_key(word[0]), _JOINING_HYPHEN.sub(" ", folded))


def beginnings(key: str) -> set[str]:
    """Every word that has this key begins with one of these, so an index of words can find them all."""
    stem = "pal" if key.startswith("pale") else (key.removesuffix("y") or key)[:4]
    return {stem, *(plural for plural, one in _IRREGULAR.items() if one == key and not plural.startswith(stem))}


def citation_form(spellings: Iterable[str], *, is_name: bool = False) -> str:
    """The form to list for an English term, given the ways in which it was written: "morpheme" for "Morphemes".

    Capitals stay if every spelling has them and the start of a sentence does not explain them.
    """
    term = min(spellings, key=lambda text: (sum(map(str.isupper, text)), len(text), text))
    term = _PLURAL_ABBREVIATION.sub("", " ".join(term.split()))
    head, *rest = re.split(r"(?= of )", term, maxsplit=1)
    if " and " not in head and (last := re.search(r"(?<=\b[A-Za-z])[a-z]+$", head)):
        word = head[last.start() - 1 :].lower()
        is_proper = re.fullmatch(r"[A-Z][a-z]+-[A-Z][a-z]+es", head)  # Wade-Giles
        if not (_STAYS.fullmatch(word) or _COUNTED.match(head) or is_proper) or word in _IRREGULAR:
            term = "".join([head[: last.start()], singular(word)[1:], *rest])
    if term[:1].isupper() and term[1:].islower() and not (is_name or _NAME.match(term)):
        return term[0].lower() + term[1:]
    return term


def abbreviates(abbreviation: str, term: str) -> bool:
    """Whether its letters stand in the English term in order, the first at the start (Schwartz and Hearst 2003)."""
    letters = [letter for letter in abbreviation.lower() if letter.isalnum()]
    rest = iter(term.lower())
    return len(term) > len(abbreviation) + 2 and term[0].lower() == letters[0] and all(one in rest for one in letters)
