"""The numbers that raise no alarm: labels, everyday constants and small counts."""

import re
from collections.abc import Iterator
from fractions import Fraction

from tool_agent.prose.cues import Cues
from tool_agent.prose.languages import words
from tool_agent.prose.measures import TEMPERATURE

SMALL = 10
CONSTANTS = frozenset(
    map(Fraction, words("0.5 12 24 52 60 100 180 360 365 365.25 366 1000 1024 1440 3600 86400"))
)

# Constants with their units. One that could also be a result needs one of these words nearby.
_PHRASES = {
    (12, "month"): "",
    (24, "hour"): "",
    (52, "week"): "",
    (12, "times"): "year|annu",
    (12, "monthly"): "",
    (365, "day"): "year|annu",
    (366, "day"): "year",
    (7, "day"): "a week|per week|one week|1 week",
    (60, "minute"): "hour",
    (60, "second"): "minute",
    (3600, "second"): "hour",
    (12, "inch"): "foot",
    (100, "centimetre"): "1 m",
    (100, "percent"): "sure|certain|accura|total|up to|whole|original",
}
# After one of these a small number stands alone. Before any other word it counts something.
_LINKS = words("""
    and or but so as is was are were in on at to of for from with by because since if when which that then
    plus minus times divided exactly after before each per not than the a an here now today tomorrow left
    und oder ist et ou est y o es
""")
_DETERMINERS = words("the these those all both next last first past coming other same every per within top")
_ORDERED = words("""
    step option part item point note case method example day week number no. line table figure question phase
    level tier round base schritt étape paso
""")
_NAMED = words("# version chapter section page iso rfc python windows route room gate flight terminal")
_PROPER_NAME = re.compile(r"(?:[a-z] (?:[A-Z][a-z]{2,}|[A-Z]{4,})|(?:[a-z]|[A-Z]&)[A-Z][A-Za-z]*) \Z")
_TERM = r"\(*(?:\d*[bcnqrt-z]\b|\d+a\b|\d+(?:\.\d+)?(?![\w.%]\w))\)*"
_SIDE = rf"{_TERM}(?:(?: ?[-+*/^] ?|(?=\()){_TERM}){{0,12}}"
_EXPRESSION = re.compile(rf"(?<![\w$£€.'/])(?P<left>{_SIDE})(?: ?[=<>≤≥] ?-?(?P<right>{_SIDE}))?")
_UNKNOWN = re.compile(r"(?<![a-z])[a-cnqrt-z]\b")
# An unknown after digits, before an operator or after one. It begins with one set of characters, for speed.
_HAS_UNKNOWN = re.compile(
    r"[-+*/^\d](?:(?<=\d)[a-cnqrt-z]\b|(?<!\d)(?:(?:(?<=\b[bcnqrt-z].)|(?<=\b[bcnqrt-z] .)) ?[\d(]"
    r"|(?:(?<=[\d)].)|(?<=[\d)] .)) ?[bcnqrt-z]\b))"
)
_ANGLE = re.compile(r"angle|rotat|circle|perpendicular")
_PER_UNIT = re.compile(r"(?: [a-z]{1,12})? (?:in|to) (?:an?|one) [a-z]")


def is_everyday(value: Fraction) -> bool:
    """Whether a model may feed this number to a tool without having been given it."""
    return abs(value) in CONSTANTS or (abs(value) <= SMALL and value.denominator == 1)


def algebra_in(lower: str) -> Iterator[tuple[int, int, int]]:
    """Each expression with an unknown: its start, where its last unknown's side ends, and its end.

    A lone "3x" is left out, since it may mean three times, and so is "x = 8", which states a result.
    """
    for match in _EXPRESSION.finditer(lower) if _HAS_UNKNOWN.search(lower) else ():
        sides = [side for side in ("left", "right") if _UNKNOWN.search(match[side] or "")]
        if any(_HAS_UNKNOWN.search(match[side]) for side in sides) and not re.fullmatch(r"\d+[^n]", match[0]):
            yield match.start(), match.end(sides[-1]), match.end()


def is_label(cues: Cues) -> bool:
    """Whether it names or numbers something: step 2, Python 3.11, 3D, the 100th."""
    spelling, previous, number = cues.spelling, cues.previous_word, cues.mention.numbers[0]
    if previous in _NAMED or (previous in _ORDERED and number.value <= 12):
        return spelling.replace(".", "").isdigit()
    if re.fullmatch(r"\d[DGK]", cues.prose.text[cues.mention.start : cues.mention.start + 2]):
        return True
    return spelling in ("24/7", "50/50") or re.match(r"(?:st|nd|rd|th)\b", cues.after) is not None


def may_be_name(cues: Cues) -> bool:
    """Whether it follows a proper name, as in "the Boeing 747". So does the 450 of "it costs Alice 450"."""
    start = cues.mention.start
    return (
        cues.spelling.isdigit()
        and _PROPER_NAME.search(cues.prose.text, max(start - 24, 0), start) is not None
        and not cues.prose.is_foreign  # German gives every noun a capital.
    )


def is_constant(cues: Cues) -> bool:
    """Whether it is common knowledge: 12 months, a 24-hour clock, × 100, or the 1 of "1 mile is"."""
    value, _, measures = cues.mention.numbers[0]
    if value in (90, 180, 360) and _ANGLE.search(cues.nearby):
        return True
    if not (is_everyday(value) or value == 32):
        return False
    is_degrees = cues.mention.kind == TEMPERATURE
    if cues.is_working and not is_degrees:
        return True
    if re.match(r"\w+-[a-z]", cues.spelling + cues.after[:2]):
        return value in (12, 24) or (value <= SMALL and (not measures or cues.spelling.endswith("day")))
    if value in CONSTANTS and (re.search(r"\b[nm] = \Z", cues.before) or _PER_UNIT.match(cues.after)):
        return True
    return _is_common_phrase(cues)


def _is_common_phrase(cues: Cues) -> bool:
    value, _, measures = cues.mention.numbers[0]
    if value == 1 and measures and cues.mention.kind != TEMPERATURE:
        return (
            cues.is_equated or cues.spelling.startswith("one") or cues.previous_word in ("for", "of", "per")
        )
    if (value == 1 and re.match(r" in \d", cues.after)) or (not value and cues.hedge in ("above", "below")):
        return True  # odds of 1 in 50, and "below 0 °C"
    needed = _PHRASES.get((int(value), measures[0].unit.name(plural=False) if measures else cues.next_word))
    return needed is not None and re.search(needed, f"{cues.before} {cues.after}") is not None


def is_count(cues: Cues) -> bool:
    """Whether it is a small number that counts something in passing: 3 tips, the next 7 days."""
    value, _, measures = cues.mention.numbers[0]
    if not (0 <= value <= SMALL and cues.spelling.partition(" ")[0].isalnum() and value.denominator == 1):
        return False
    if is_picked_out(cues):
        return cues.mention.kind != TEMPERATURE
    if measures:
        return False
    following = cues.spelling.partition(" ")[2] or cues.next_word
    if following and following not in _LINKS and cues.previous_word not in ("=", "≈"):
        return True
    return cues.spelling.isalpha() and not (cues.is_stated and not following)


def is_picked_out(cues: Cues) -> bool:
    """Whether it picks things out, as in "the top 3" or "these two"."""
    return cues.previous_word in _DETERMINERS
