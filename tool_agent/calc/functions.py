"""Every operator and function, by name."""

import re
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache, lru_cache, partial
from importlib import import_module

from tool_agent.calc import conversion, counts, itemwise, logic, operators, products, timekeeping
from tool_agent.calc.function_row import Function
from tool_agent.calc.tree import Operand, kind_of, kind_of_unit
from tool_agent.calc.work import Work, describe
from tool_agent.errors import Mismatch
from tool_agent.quantities.values import Amount
from tool_agent.reading.units.compounds import read_unit
from tool_agent.reading.units.vocabulary import named

# Modules of this package, each with a table called FUNCTIONS. A line with no function loads none of them.
TOPICS = {
    "maths": "Mathematics",
    "lists": "Lists",
    "percentages": "Percentages",
    "finance": "Money over time",
    "days": "Dates and times",
    "chances": "Chances",
}

CONSTANTS = {"pi": "pi", "π": "pi", "tau": "tau", "τ": "tau", "e": "e", "phi": "phi", "φ": "phi"}
# CODATA 2022. All are exact by definition but the last, which is measured.
PHYSICAL = {
    "speed of light": "299792458 m/s",
    "standard gravity": "9.80665 m/s^2",
    "planck constant": "6.62607015e-34 J*s",
    "avogadro constant": "6.02214076e23 per mole",
    "gas constant": "8.31446261815324 J/mol/K",
    "boltzmann constant": "1.380649e-23 J/K",
    "elementary charge": "1.602176634e-19 coulombs",
    "gravitational constant": "6.67430e-11 m^3/kg/s^2",
}


def _physical(name: str, work: Work) -> Amount:
    digits, _, unit = PHYSICAL[name].partition(" ")
    return Amount(Fraction(digits), read_unit(unit)[0], is_rough=name == "gravitational constant")


def _in_unit(name: str) -> Callable[[Work, Operand], Amount]:
    def apply(work: Work, value: Operand) -> Amount:
        amount = work.amount(value)
        if amount.unit:
            raise Mismatch("this already has a unit")
        return amount._replace(unit=named(name))

    return apply


def _with_unit(work: Work, value: Operand, one: Operand) -> Amount:
    """Gives a unit to a worked value, as in (80 + 45) USD."""
    if work.amount(value).unit and work.amount(one).unit.above:
        raise Mismatch("this already has a unit")
    if (factor := work.amount(value)).unit:  # Then the unit is per something, as in "pay per year".
        return products.multiply(work, value, work.arithmetic.invert(work.amount(one)), divide=True)
    assert isinstance(one, Amount)
    # It is a plain amount and no product, so that (20 + 5) °C is a temperature.
    return work.arithmetic.scale(one, factor.number, factor.is_rough)._replace(factors=())


def _times_as_many(work: Work, one: Operand, other: Operand) -> Amount:
    """In "if 5 kg cost $20, how much do 8 cost", the bare number counts the same as the other."""
    a, b = work.amount(one), work.amount(other)
    if bool(a.unit) != bool(b.unit):
        return products.multiply(work, Amount(a.number), Amount(b.number), divide=True)
    return products.multiply(work, one, other, divide=True)


def _how_many(work: Work, whole: Operand, part: Operand) -> Amount:
    """The value of "how many 8 oz in a gallon", which is a plain number."""
    if products.is_plain(whole) and isinstance(part, Amount) and part.unit.typed in ("s", "'s"):
        part = Amount(part.number)  # The s of "how many 5s in 100" is a plural.
    return products.multiply(work, *work.paired(whole, part), divide=True)


def _of_kind(work: Work, value: Operand, kinds: str) -> Operand:
    """Checks that a value suits its slot, where its kind could not be told before it was worked out."""
    amounts = (value.meanings or []) if isinstance(value, Amount) else []
    if kind_of(value) not in kinds.split(", ") and not any(kind_of_unit(unit) in kinds for unit in amounts):
        raise Mismatch(f"a {kinds.partition(',')[0]} belongs here, not {describe(value)}")
    return value


OPERATORS: dict[str, Callable[..., Operand]] = {
    "()": lambda work, value: value,
    "[]": itemwise.listed,
    "..": itemwise.ranged,
    "column": itemwise.column,
    "not": logic.negation,
    **{sign: partial(logic.compare, sign) for sign in logic.COMPARISONS},
    **{name: partial(_physical, name) for name in PHYSICAL},
    "+": operators.add,
    "-": partial(operators.add, minus=True),
    "*": products.multiply,
    "/": partial(products.multiply, divide=True),
    "//": operators.divide_whole,
    "mod": partial(operators.divide_whole, remainder=True),
    "^": operators.power,
    "negate": operators.negate,
    "of": operators.share,
    "off": partial(operators.share, off=True),
    "at": products.at,
    "how_often": counts.how_often,
    "unit_price": products.unit_price,
    "percent": _in_unit("percent"),
    "unit": _with_unit,
    "how_many": _how_many,
    "times_as_many": _times_as_many,
    **{
        name: lambda work, a, b, name=name: operators.bits(work, name, a, b)
        for name in ("&", "|", "xor", "<<", ">>")
    },
    "in": conversion.convert,
    "to": timekeeping.span,
    "on": timekeeping.on,
    "now": timekeeping.now,
    "is": _of_kind,
}


@cache
def functions() -> dict[str, Function]:
    """Every function, under each of its spellings."""
    return {
        spelling: row for topic in TOPICS for row in table_of(topic) for spelling in row.spellings.split(", ")
    }


def table_of(topic: str) -> Sequence[Function]:
    return import_module(f"{__package__}.{topic}").FUNCTIONS  # type: ignore[no-any-return]


_WORDS = re.compile(r"([√∛]|[a-z][a-z_]*|\d+)(?:(?<![√∛\d])(?:\d+(?![\d.])(?:cdf)?|₂|₁₀))?", re.IGNORECASE)


@lru_cache(maxsize=16)  # Several readers ask about the same place.
def scan_function(text: str, start: int) -> tuple[Function, int] | None:
    """The function with the longest spelling that starts here, and where that spelling ends."""
    found, end = None, start - 1
    while word := _WORDS.match(text, end + 1):
        for end in word.end(1), word.end():
            if row := functions().get(text[start:end].lower()):
                found = row, end
        if text[start : end + 1].lower() not in _unfinished_spellings():
            break
    return found


@cache
def _unfinished_spellings() -> set[str]:
    """The first words of the longer spellings, each with the space that follows."""
    return {each[: space.end()] for each in functions() for space in re.finditer(" ", each)}
