"""Spellings that become ambiguous beside certain other units: nm beside km may be nautical miles.

"The other side" is the unit that this one is converted to or from, added to, or compared with.
"""

import re
from collections.abc import Callable
from typing import NamedTuple

from tool_agent.errors import Ambiguous
from tool_agent.quantities.units import Unit
from tool_agent.reading.units.vocabulary import named


class _Doubt(NamedTuple):
    """A spelling that is refused beside certain units, because it could then mean something else."""

    typed: str  # A regular expression for what was typed.
    unit: str  # A regular expression for the name of the unit that it was read as.
    rival: str  # The other possible meaning. It may refer to the groups in `unit`.
    arises: Callable[[Unit], bool]  # Whether the doubt applies, given the unit on the other side.
    advice: str = "Write out which."


def _at_least(name: str) -> Callable[[Unit], bool]:
    """Make a test of whether a unit's numerator, such as the m³ in m³/day, is at least this large."""
    return lambda other: other.above.size.factor >= named(name).size.factor


def _under(name: str) -> Callable[[Unit], bool]:
    return lambda other: not _at_least(name)(other)


def _typed_as(pattern: str) -> Callable[[Unit], bool]:
    return lambda other: any(re.fullmatch(pattern, term.typed) for term in other.terms)


def _is_named(pattern: str) -> Callable[[Unit], bool]:
    return lambda other: any(re.fullmatch(pattern, term.unit.name) for term in other.terms)


def _is_long_distance(other: Unit) -> bool:
    return other.above.kind == "length" and _at_least("kilometre")(other)


def _is_force(other: Unit) -> bool:
    return other.kind == "force"


def _is_not_scientific(other: Unit) -> bool:
    return not _is_named("joule|.*calorie")(other)


def _is_large(other: Unit) -> bool:
    """Whether a unit is 100 watts or joules or more. A compound never is, since mW/cm² does go with kW/m²."""
    return bool(other.lone) and other.size.factor >= 100 * named("joule").size.factor


def _is_unlike_bits_a_second(other: Unit) -> bool:
    """Whether MBPS may mean bytes here. Beside MB/s, or another rate in capitals, it can only be bits."""
    return not (_typed_as(_CAPITAL_RATE)(other) or re.fullmatch(".*bytes per second", other.name()))


_CAPITAL_RATE = "[KMGTP]BPS"
_OUNCE = "(?i)ozs?|ounces?"
_KILOGRAM = "(?i)kgs?|kilo(gram(me)?)?s?"
_DOUBTS = (
    _Doubt("nms?", "nanometre", "nautical miles", _is_long_distance),
    _Doubt("nms?", "nanometre", "nautical miles", _is_named("knot")),
    _Doubt("NM[Ss]?", "nautical mile", "nanometres", _under("inch")),
    _Doubt("(?i)mils?", "thou", "miles", _at_least("kilometre")),
    _Doubt("m", "minute", "months", _at_least("week")),
    _Doubt("M[Ll][Ss]?", "millilitre", "megalitres", _at_least("kilolitre")),
    _Doubt("[Tt]", "US t.*spoon", "tonnes", _at_least("litre")),
    _Doubt("kbs?", "kilobyte", "kilobits", _is_named(".*bit")),
    _Doubt("mbs?", "megabyte", "megabits", _typed_as("[KGTP]b(it)?p?s?")),
    _Doubt("gbs?", "gigabyte", "gigabits", _typed_as("[KMTP]b(it)?p?s?")),
    _Doubt("tbs?", "terabyte", "terabits", _typed_as("[KMGP]b(it)?p?s?")),
    _Doubt(_CAPITAL_RATE, "(.*)bit", r"\1bytes", _is_unlike_bits_a_second),
    _Doubt("calories?", "small calorie", "food calories", _is_not_scientific, "Say cal, or kcal for food."),
    _Doubt(_OUNCE, ".* fluid ounce", "a mass", _typed_as("(?i)(fl|liquid).*"), "A mass needs a density."),
    _Doubt(_OUNCE, "ounce-force", "a mass", _is_force, "For a weight under standard gravity, say ozf."),
    _Doubt(_KILOGRAM, "kilogram-force", "a mass", _is_force, "For a weight under standard gravity, say kgf."),
)


# Each row has a spelling, a unit that it may mean, and a test of the other side that rules that unit out.
_EXCLUSIONS = (
    ("m(w|wh|whr|j)s?", "milli.*", _is_large),
    # Both sides are bits or both are bytes, and either gives the same figure.
    ("[kmgt]bs?", ".*byte", _typed_as("[KMGT]bs?")),
    ("kb", "kilobyte", _typed_as("kB")),
)


_DOUBTED = re.compile(
    "|".join(re.sub(r"^\(\?i\)(.*)", r"(?i:\1)", row[0]) for row in (*_DOUBTS, *_EXCLUSIONS))
)


def _is_doubted(typed: str) -> bool:
    return bool(_DOUBTED.fullmatch(typed))


def is_excluded(reading: Unit, other: Unit) -> bool:
    """Whether the other side rules out this meaning of a symbol in small letters."""
    return any(
        re.fullmatch(typed, term.typed) and re.fullmatch(unit, term.unit.name) and applies(other)
        for term in reading.terms
        if _is_doubted(term.typed)
        and term.typed.capitalize() not in (theirs.typed for theirs in other.terms)  # mb to Mb
        for typed, unit, applies in _EXCLUSIONS
    )


def check_reading(reading: Unit, other: Unit) -> None:
    """Refuse a reading that the other side puts in doubt."""
    for term in reading.terms:
        for doubt in _DOUBTS if _is_doubted(term.typed) else ():
            unit = re.fullmatch(doubt.typed, term.typed) and re.fullmatch(doubt.unit, term.unit.name)
            if unit and doubt.arises(other):
                meanings = f"{term.unit.plural} or {unit.expand(doubt.rival)}"
                raise Ambiguous(f"{term.typed!r} could be {meanings} here. {doubt.advice}")
