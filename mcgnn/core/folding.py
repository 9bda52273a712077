"""Search keys. Folding changes lengths, so an offset never comes from folded text."""

import re
import unicodedata
from functools import lru_cache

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
