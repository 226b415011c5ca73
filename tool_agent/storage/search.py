"""Finds saved turns by their words. A word finds its other forms, and any longer word that begins with it."""

import re
import sqlite3
from typing import NamedTuple

from tool_agent.reading.spelling import UNSPACED

MAX_WORDS = 20
_NOT_ASCII = re.compile(r"[^\0-\x7f]")
_MARK = "\x1f"


class FoundLine(NamedTuple):
    """A line of a saved turn, and where in it a word was found."""

    line: str
    start: int


def spaced(text: str) -> str:
    """Chinese and Japanese have no spaces, so each character is indexed as a word."""
    if text.isascii() or max(_NOT_ASCII.findall(text)) < UNSPACED[0]:  # Their pattern is slow to compile.
        return text
    return re.sub(f"[{UNSPACED}]", r" \g<0> ", text)


def words_in(text: str) -> list[str]:
    return text.replace("\0", " ").split()[:MAX_WORDS]


def first_turns(database: sqlite3.Connection, word: str) -> dict[str, int]:
    """The conversations that have the word, each with the id of its first turn that does."""
    ids, terms = "SELECT rowid FROM words WHERE words MATCH ?", [_term(word)]
    if _is_stemmed(word):
        # The index holds stems, in which "pay" is "pai" and so does not begin "payment". It can narrow the
        # search by the first letters, but the text itself must decide.
        opening = word.lower()[:3].rstrip("y") or "y"
        ids = f"{ids} UNION {ids} AND lower(' ' || text) GLOB ?"
        terms += [f'"{opening}"* NOT {terms[0]}', f"*[^a-z0-9]{word.lower()}*"]
    query = f"SELECT conversation, min(id) FROM turns WHERE id IN ({ids}) GROUP BY conversation"
    return dict(database.execute(query, terms))


def first_match(database: sqlite3.Connection, turn: int, word: str) -> FoundLine:
    """The first line of the turn that has the word. The turn must have it."""
    query = "SELECT highlight(words, 0, ?, '') FROM words WHERE words MATCH ? AND rowid = ?"
    if row := database.execute(query, (_MARK, _term(word), turn)).fetchone():
        text = row[0]
    else:
        (text,) = database.execute("SELECT text FROM words WHERE rowid = ?", (turn,)).fetchone()
        text = re.sub(rf"(?i)(?<![a-z0-9])(?={re.escape(word)})", _MARK, text, count=1)
    before, _, after = text.partition(_MARK)
    before, after = before.rpartition("\n")[2], after.partition("\n")[0].replace(_MARK, "")
    return FoundLine(_unspaced(before + after), len(_unspaced(before)))


def _is_stemmed(word: str) -> bool:
    return word.isascii() and word.isalpha() and len(word) >= 3


def _term(word: str) -> str:
    """The word as an FTS5 query. A word ending in y is not a prefix, or "pay" would find "paint"."""
    is_whole = _is_stemmed(word) and word[-1] in "yY"
    return '"{}"'.format(spaced(word).replace('"', '""')) + "*" * (not is_whole)


def _unspaced(text: str) -> str:
    return text if text.isascii() else re.sub(f" ?([{UNSPACED}]) ?", r"\1", text)
