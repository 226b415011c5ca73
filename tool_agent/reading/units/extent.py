"""Finds where a unit ends in a line: in "85 km/h in hours", it ends after the h."""

import re
from collections.abc import Container
from functools import lru_cache

from tool_agent.errors import Ambiguous, ToolError, Unknown
from tool_agent.quantities.units import Named, Unit
from tool_agent.reading.regions import NOWHERE, Region
from tool_agent.reading.spelling import Found, longest
from tool_agent.reading.units.compounds import meanings_of_phrase, read_unit
from tool_agent.reading.units.measures import at_home
from tool_agent.reading.units.vocabulary import LISTED

MAX_PIECES = 12
MAX_REACH = 100
_LOOK_AHEAD = 20

CURRENCY_SIGNS = "$¢-¥฿\u20a0-\u20c0円"
LETTER = r"[^\W\d_⁰¹²³⁴-⁹¼-¾⅐-⅞]"
_PIECE = re.compile(
    r"(?P<joint> ?/ ?|[*_-]| ?)(?P<per>(?:(?<=/)|(?<=/ )|(?<=per ))(?:100|(?<=per )1,?000) ?)?"
    rf"(?P<word>(?:{LETTER}|(?<=[Hh])2(?=[Oo])|\.(?={LETTER}\.))+[{CURRENCY_SIGNS}]?|[{CURRENCY_SIGNS}]"
    r"|''|['\"%‰°℃℉∆\u3380-\u33df]|\([^()]{1,30}\))(?P<stop>\.(?![\d.]))?"
    r"(?P<power>(?:\^|\*\*)(?:\(-?\d\)|-?\d)(?![\d.])|⁻?[¹²³⁴-⁶]"
    r"|(?:[023]|(?<=[shm])-[12])(?=$|[/*)]| (?!\d)))?"
)
_WORD_AFTER_OPERATOR = re.compile(rf"[/*-] ?(?:100 ?)?({LETTER}+)")
# These words end a unit, since no unit's name contains them.
_WORDS_AFTER_UNIT = {
    "to",
    "into",
    "as",
    "at",
    "x",
    "by",
    "plus",
    "minus",
    "times",
    "from",
    "for",
    "and",
    "is",
    "mod",
}
# After "in", these show that it is inches.
_AFTER_INCHES = (
    r"(?i)\.?(?:$| ?[-+*/^),;=²³÷→]|[23]\b|_| (?:(?:to|into|as|x|by|per|plus|minus|times|at|is|and|split)\b"
    r"|in (?!$)|squared|cubed|(?:of )?(?:hg|mercury|wc|water|h2o)\b|(?:lbf?s?|ozf?) (?:to|in)\b))"
)
# In the middle of a compound unit, "in" is inches only after one of these, as in "lb in" or "sq in".
_BEFORE_INCHES = r"(?i)(?:lbf?s?|ozf?|sq|square|cu|cubic|per)\.? $"
_USUAL_DIVISOR_LETTERS = "hHsmgLld"  # After a slash, these are units and not variables.


def scan_unit(
    text: str, start: int, home: Region = NOWHERE, names: Container[str] = (), *, is_target: bool = False
) -> Found[list[Unit]] | None:
    """Scan a unit, and return every meaning of it.

    After an operator, a word in `names` is the user's variable and not a unit. `is_target` says that the unit
    is what a conversion asks for.
    """
    words = text[start : start + MAX_REACH + _LOOK_AHEAD]
    joined = () if is_target else _WORD_AFTER_OPERATOR.findall(words)
    clashes = tuple(word for word in joined if word.lower() in names) if joined else ()
    if not (found := _scan(words, home, clashes, is_target)):
        return None
    return Found(found.value if isinstance(found.value, ToolError) else found.value.copy(), start + found.end)


@lru_cache(maxsize=1024)  # The lines of a large batch mostly repeat the same units.
def _scan(text: str, home: Region, names: tuple[str, ...], is_target: bool) -> Found[list[Unit]] | None:
    ends: list[int] = []
    clash, end = None, 0
    for _ in range(MAX_PIECES):
        piece = _PIECE.match(text, end, MAX_REACH)
        if not piece or _is_past_unit(piece, is_first=not ends, is_target=is_target):
            break
        if piece["word"] in names and piece["joint"].strip() in ("/", "*", "-"):
            if piece["joint"] != "/":
                break
            clash = clash or piece
        if _is_subtraction(piece):
            ends.append(piece.end("word"))
            break
        ends += [piece.end("word"), end := piece.end()]
    found = longest(text, 0, set(ends), lambda words: at_home(_safe_meanings(words, is_target), home))
    if found and clash and found.end > clash.start("word"):
        word = clash["word"]
        cause = (
            f"{word!r} is both a unit and one of your names. Write 'per {word}', or put spaces around the /"
        )
        return Found(Ambiguous(cause), found.end)
    return found


def _is_subtraction(piece: re.Match[str]) -> bool:
    """The -1 is a power in "m s-1" and "m-2 s-1", but not in "3 days-1" or "5 km-1 m"."""
    if not (piece["power"] or "").startswith("-"):
        return False
    following = _PIECE.match(piece.string, piece.end())
    if not following or following["joint"] != " " or (following["power"] or "").startswith("-"):
        return len(piece["word"]) > 2
    return len(piece["word"]) > 2 or bool(_scan(piece.string[piece.end() :], NOWHERE, (), False))


def _is_past_unit(piece: re.Match[str], *, is_first: bool, is_target: bool) -> bool:
    text, word, joint = piece.string, piece["word"].lower(), piece["joint"]
    if word in _WORDS_AFTER_UNIT or (is_first and joint in ("*", "_")):
        return True
    if word == "in" and joint in ("", " ") and not (is_target and is_first):
        is_inches = re.compile(_AFTER_INCHES).match(text, piece.end("word"))
        return not (
            is_inches and (is_first or re.compile(_BEFORE_INCHES).search(text, 0, piece.start("word")))
        )
    is_call = text[piece.end("word") :].startswith("(") and not text[piece.end("word") :].startswith("(s)")
    return (is_call and word != "per") or (is_first and word.startswith("(") and joint.strip() != "/")


@lru_cache(maxsize=1024)
def _safe_meanings(words: str, is_target: bool) -> tuple[Unit, ...]:
    """Return the meanings that are safe in a line, where a stray word must not be mistaken for a unit."""
    meanings = tuple(
        unit for unit in meanings_of_phrase(words.strip()) if _is_safe(unit, words.strip(), is_target)
    )
    if not meanings or any(_is_per_two_of_a_kind(unit) for unit in meanings if unit.rank == meanings[0].rank):
        raise Unknown(words)
    return meanings


def _is_safe(unit: Unit, words: str, is_target: bool) -> bool:
    """Whether the words can be taken for this unit, and are unlikely to be a mistake or some arithmetic."""
    if _has_unlikely_terms(unit, words):
        return False
    last = unit.terms[-1]
    if re.search(r"[a-z]\d$", words) and last.power > 1 and last.unit.kind != "length":  # 1h2
        return False
    if last.per > 1 and not re.search(r"(?i)\bper\b", words) and last.unit.kind not in ("length", "mass"):
        return False
    if last.per > 1 and " / " in words and unit.above.kind == last.unit.kind:  # 200 mg / 100 mg
        return False
    return is_target or not _may_divide_by_name(words, last.unit)


def _is_per_two_of_a_kind(unit: Unit) -> bool:
    """In "£30,000 a year per month" and "£12/kg per lb", the last "per" asks for a conversion."""
    below = {term.unit.name: term.unit.kind for term in unit.terms if term.power < 0}
    kinds = [kind for kind in below.values() if kind != "thing"]
    is_acceleration = unit.above.kind in ("length", "angle") and "second" in below
    return len(set(kinds)) < len(kinds) and not is_acceleration


def _has_unlikely_terms(unit: Unit, words: str) -> bool:
    """Whether the unit combines terms that nobody means to multiply or divide."""
    above = unit.above.terms
    if len({term.unit.kind for term in above}) < len(above) and "*" not in words:  # 10 km miles
        return True
    return len(above) > 1 and any(term.unit.kind in ("thing", "proportion") for term in above)


def _may_divide_by_name(words: str, last: Named) -> bool:
    """Whether the word after a final slash may be a variable that is not defined yet, as in 600/days."""
    if not (divisor := re.search(r"( ?)/ ?([^\W\d]+)$", words)):
        return False
    space, word = divisor.groups()
    if len(word) > 1:
        return word.lower() == last.plural != last.name
    return not (word in _USUAL_DIVISOR_LETTERS or (not space and read_unit(word)[0].rank == LISTED))
