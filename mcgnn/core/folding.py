"""Search keys. Folding changes lengths, so an offset never comes from folded text."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from os.path import commonprefix

_IRREGULAR = {
    "analyses": "analysis",
    "apodoses": "apodosis",
    "bases": "base",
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
    "series": "series",
    "strata": "stratum",
    "substrata": "substratum",
    "superstrata": "superstratum",
    "teeth": "tooth",
}
_PLURALS = [
    (re.compile(pattern), singular)
    for pattern, singular in (
        (r"(.*)theses", r"\1thesis"),
        (r"(.{2,}[^aeiou])ies", r"\1y"),
        (r"(.+(?:ss|x|sh|ch)|focus|corpus|nucleus|status|hiatus)es", r"\1"),
        (r"(.{2,})(?<![sui])s", r"\1"),
    )
]
_FIELDS = re.compile(r".*(?:stics|etics|antics|matics|tactics|emics|onics)")
# Looks like a name even at the start of a sentence: Grimm's law, X-bar, Gricean maxim, Chinese character.
_NAME = re.compile(r"\w+['’]s\b|[A-Z]\b|\w+(?:ese|ean|ian|ish|can|man)\b|(?:Latin|Greek|Mandarin|Hakka|Wu|Min|Yue)\b")
_WORD = re.compile(r"[^\W\d_]+")
_JOINING_HYPHEN = re.compile(r"(?<=\w)[-\u2010\u2013](?=\w)")


def fold(text: str) -> str:
    """Ignore width, letter case and spacing."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


@lru_cache(maxsize=65536)
def singular(word: str) -> str:
    """The singular of a folded English noun. Names of fields (phonetics) keep their s."""
    if word in _IRREGULAR:
        return _IRREGULAR[word]
    if word.endswith("s") and not _FIELDS.fullmatch(word):
        for pattern, replacement in _PLURALS:
            if found := pattern.fullmatch(word):
                return found.expand(replacement)
    return word


def english_key(term: str) -> str:
    """One key for "Noun-phrases" and "noun phrase". A hyphen at the edge counts: "-ing" is not "ing"."""
    return _WORD.sub(lambda word: singular(word[0]), _JOINING_HYPHEN.sub(" ", fold(term).replace("’", "'")))


def citation_form(spellings: Iterable[str]) -> str:
    """The form to list for an English term, given the ways in which it was written: "morpheme" for "Morphemes".

    Capitals stay if every spelling has them and the start of a sentence does not explain them.
    """
    term = " ".join(min(spellings, key=lambda text: (sum(map(str.isupper, text)), len(text), text)).split())
    *words, last = term.split(" ")
    if not {"of", "and"} & set(words) and (found := re.search(r"[A-Za-z]+$", last)):
        ending = found[0]
        if (base := singular(ending.lower())) != ending.lower() and not ending.isupper() and _is_plural(ending):
            shared = len(commonprefix([base, ending.lower()]))
            term = term[: len(term) - len(ending) + shared] + base[shared:]
    if term[:1].isupper() and term[1:].islower() and not _NAME.match(term):
        return term[0].lower() + term[1:]
    return term


def _is_plural(word: str) -> bool:
    return not word.endswith(("ics", "ias", "ens", "ews"))
