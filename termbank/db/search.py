"""Searching sentences and terms, whatever their width, case or script.

A row's `search_text` is its folded tokens with spaces between them: Han characters one by one, other scripts by the
word. SQLite indexes it with FTS5 and PostgreSQL with GIN; no other module knows the difference.
"""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import Any

from django.db import connection, transaction
from django.db.models import Q, QuerySet
from django.db.models.expressions import RawSQL

from mcgnn.text.folding import beginnings, english_key
from mcgnn.text.languages import LANGUAGES
from termbank import chinese
from termbank.formats.terms.records import TermRecord
from termbank.keys import has_han, search_key, tokens
from termbank.models import Concept, Pair, Term

MAX_TOKENS = 40
SHORTEST_PREFIX = 3  # fewer letters begin too many words, so they must be a whole one

_PAIRS, _CONCEPTS = "termbank_pair", "termbank_concept"
_VECTOR = "termbank_tokens(search_text)"
# A function of our own can state its cost. Without that, PostgreSQL reads whole tables in place of their indexes.
_TOKENS = """
CREATE OR REPLACE FUNCTION termbank_tokens(text) RETURNS tsvector LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE COST 100
AS $$ BEGIN RETURN array_to_tsvector(array_remove(string_to_array($1, ' '), '')); END $$
"""


def pair_text(zh: str, en: str) -> str:
    """The mark between the sides is a token that no query holds, so that no hit runs from one into the other."""
    return " ".join(["", *tokens(search_key(zh)), "¦", *tokens(search_key(en)), ""])


def concept_text(terms: Iterable[TermRecord]) -> str:
    return "¦".join(map(_term_text, terms))


def _term_text(term: TermRecord) -> str:
    """The term's tokens, then the tails of its words and of its pinyin, so that a search can start inside them."""
    parts = tokens(search_key(term.text))
    variant = tokens(search_key(term.traditional)) if term.language == "zh" else tokens(english_key(term.text))
    syllables = [letters for letters, _tone in chinese.syllables_of(term.pinyin)]
    tails = {word[at:] for word in parts for at in range(1, len(word) - SHORTEST_PREFIX)}
    tails.update(syllables, ("".join(syllables[at:])[:40] for at in range(len(syllables))))
    return " ".join(["", *parts, "¦", *(variant if variant != parts else ()), "¦", *sorted(tails - {""}), ""])


def pairs_containing(pairs: QuerySet[Pair], text: str) -> QuerySet[Pair]:
    """Those with `text` on either side: anywhere in Chinese, and from the start of a word in other scripts."""
    if wanted := tokens(search_key(text)):
        return pairs.filter(_any_phrase(_PAIRS, [wanted]))
    sign = text.replace("\0", "").strip()
    return pairs.filter(Q(zh__contains=sign) | Q(en__contains=sign))


def pairs_with_any(pairs: QuerySet[Pair], terms: Iterable[tuple[str, str]]) -> QuerySet[Pair]:
    """At least those in which the matcher finds one of up to a few hundred (language, text) terms."""
    phrases: list[Sequence[str]] = []
    for language, text in terms:
        words = tokens(search_key(text) if language == "zh" else LANGUAGES["en"].key(text))
        if not words:
            return pairs
        if language == "zh" and has_han(text):  # a key ignores the spaces beside Latin letters and digits
            phrases.append(max((list(run) for is_han, run in groupby(words, has_han) if is_han), key=len))
        else:
            phrases += ([start] for start in beginnings(max(words, key=len)))
    return pairs.filter(_any_phrase(_PAIRS, phrases)) if phrases else pairs.none()


def has_whole_words(text: str) -> Q:
    """For ranking concepts: `text` is not merely a part of a word of theirs, as "ing" is of "singular"."""
    return Q(search_text__contains=f" {' '.join(tokens(search_key(text)))} ")


def concepts_matching(concepts: QuerySet[Concept], text: str) -> QuerySet[Concept]:
    """By any part of a Chinese or English term, or by pinyin with or without tones and spaces."""
    wanted = tokens(search_key(text))
    if not wanted:
        return concepts.filter(
            pk__in=Term.objects.filter(text__contains=text.replace("\0", "").strip()).values("concept")
        )
    phrases = [wanted, tokens(english_key(text))]
    if not has_han(text):
        phrases.append(["".join(letters for letters, _tone in chinese.syllables_of(text))[:40]])
    return concepts.filter(_any_phrase(_CONCEPTS, [phrase for phrase in phrases if any(phrase)]))


def _any_phrase(table: str, phrases: Sequence[Sequence[str]]) -> Q:
    """A phrase's last word may be unfinished."""
    cut = dict.fromkeys(tuple(phrase[:MAX_TOKENS]) for phrase in phrases)
    is_open = {
        phrase: not has_han(phrase[-1]) and (table == _PAIRS or len("".join(phrase)) >= SHORTEST_PREFIX)
        for phrase in cut
    }
    if connection.vendor == "sqlite":
        query = " OR ".join(f'"{" ".join(phrase)}"{"*" * is_open[phrase]}' for phrase in cut)
        return Q(pk__in=RawSQL(f"SELECT rowid FROM {table}_search WHERE {table}_search MATCH %s", [query]))
    query = " | ".join(" & ".join(f"'{token}'" for token in phrase) + ":*" * is_open[phrase] for phrase in cut)
    patterns = [f"% {' '.join(phrase)}{'' if is_open[phrase] else ' '}%" for phrase in cut]
    rows = f"SELECT id FROM {table} WHERE {_VECTOR} @@ %s::tsquery AND search_text LIKE ANY(%s)"
    return Q(pk__in=RawSQL(rows, [query, patterns]))


def install(**kwargs: Any) -> None:
    """Runs after every migration, because SQLite drops a table's triggers whenever it rebuilds the table."""
    existing = connection.introspection.table_names()
    with transaction.atomic(), connection.cursor() as cursor:
        if connection.vendor != "sqlite":
            cursor.execute(_TOKENS)
        for table in (table for table in (_PAIRS, _CONCEPTS) if table in existing):
            index = f"{table}_search"
            if connection.vendor != "sqlite":
                cursor.execute(f"CREATE INDEX IF NOT EXISTS {index} ON {table} USING gin (({_VECTOR}))")
            elif not cursor.execute("SELECT 1 FROM sqlite_master WHERE name = %s", [f"{index}_update"]).fetchone():
                for statement in _fts5(table, index):
                    cursor.execute(statement)


def _fts5(table: str, index: str) -> list[str]:
    add = f"INSERT INTO {index}(rowid, search_text) VALUES (new.id, new.search_text);"
    remove = f"INSERT INTO {index}({index}, rowid, search_text) VALUES ('delete', old.id, old.search_text);"
    options = f"content={table}, content_rowid=id, tokenize=ascii, columnsize=0"
    return [
        f"CREATE VIRTUAL TABLE IF NOT EXISTS {index} USING fts5(search_text, {options})",
        f"CREATE TRIGGER {index}_insert AFTER INSERT ON {table} BEGIN {add} END",
        f"CREATE TRIGGER {index}_delete AFTER DELETE ON {table} BEGIN {remove} END",
        f"CREATE TRIGGER {index}_update AFTER UPDATE OF search_text ON {table} BEGIN {remove} {add} END",
        f"INSERT INTO {index}({index}) VALUES ('rebuild')",
    ]
