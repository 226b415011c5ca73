"""Units as the check compares them. $20 a month counts as dollars, and three people as a plain 3."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, lru_cache

from tool_agent.errors import ToolError
from tool_agent.quantities.arithmetic import Arithmetic, Exchange
from tool_agent.quantities.calendar import SECONDS_A_DAY
from tool_agent.quantities.reals import Reals
from tool_agent.quantities.units import Unit
from tool_agent.quantities.values import Amount, meanings_of
from tool_agent.reading.amounts import scan_amount
from tool_agent.reading.units.currencies import currency, meanings
from tool_agent.reading.units.vocabulary import named

MONEY, PERCENT, TEMPERATURE, TIME = "money", "%", "temperature", "time"


@dataclass(frozen=True, eq=False)
class Measure:
    """Measures of one `kind` can be converted: `size * number + zero` is the same for all. Money has no size.

    `per` is what a price or a percentage is for, such as a month.
    """

    unit: Unit
    kind: object
    size: float = 0
    zero: float = 0
    per: Unit | None = None

    def is_same(self, other: "Measure") -> bool:
        if self.per and other.per and self.per != other.per and self.per.dimension == other.per.dimension:
            return False
        return self is other or self.unit == other.unit or (self.size != 0 and self._scale == other._scale)

    @property
    def _scale(self) -> tuple[object, float, float]:
        return self.kind, self.size, self.zero


def measures_of(amount: Amount) -> tuple[Measure, ...]:
    """Every meaning of a written unit. $ is any dollar, and bare degrees may be on either scale."""
    units = [unit for unit in meanings_of(amount) if unit.above and unit.above.kind != "thing"]
    if units and units[0].name() == "degrees":
        units = [named("°C"), named("°F"), *units]
    for unit in units[:3]:
        if unit.above.kind == "money":
            codes = meanings(unit.terms[0].typed or unit.typed)
            units += (Unit.of(currency(code)).times(unit.below.inverse) for code in codes)
    return tuple(dict.fromkeys(map(measure_of, units)))


@lru_cache(1024)
def measures_named(word: str) -> tuple[Measure, ...]:
    """Every meaning of a word as a unit, or none."""
    found = scan_amount(f"1 {word}", 0)
    return measures_of(found.value) if found and isinstance(found.value, Amount) else ()


def measure_of(unit: Unit) -> Measure:
    return _measure_of(unit, unit.is_difference)


@cache
def _measure_of(unit: Unit, is_difference: bool) -> Measure:
    above = unit.above
    if above.kind == "money" or above.key == (("percent", 1, 1),):
        return Measure(above, MONEY if above.kind == "money" else PERCENT, per=unit.below or None)
    if unit.below.kind == "thing" or (unit.below.kind == above.kind == TIME):  # 38 hours a week
        return measure_of(above)
    kind = unit.kind if unit.kind in (TEMPERATURE, TIME, "angle") else unit.dimension
    zero = converted(Fraction(0), unit, named("kelvin")) if kind == TEMPERATURE and not is_difference else 0
    size = 0.0
    with suppress(OverflowError):
        size = 0.0 if unit.has("money") or unit.size.pi else float(unit.size.factor)
    return Measure(unit, kind, size, float(zero or 0))


@lru_cache(1024)
def converted(number: Fraction, source: Unit, target: Unit) -> Fraction | None:
    try:
        return Arithmetic(Reals(), _no_exchange).convert(Amount(number, source), target).figure
    except ToolError:
        return None


def _no_exchange(source: str, target: str) -> Exchange:
    raise ToolError("The check makes no request for a rate.")


def clock_of(amount: Amount, inputs: Sequence[object] = ()) -> int | None:
    """Seconds since midnight, for a length of time that is written like 14:30 or was worked out from one."""
    if not any(isinstance(each, Amount) and each.style == "clock" for each in (amount, *inputs)):
        return None
    measure = measure_of(amount.unit)
    seconds = rough(amount.figure) * measure.size if measure.kind == TIME else -1
    return round(seconds) if 0 <= seconds < SECONDS_A_DAY else None


def rough(number: Fraction) -> float:
    """The nearest float, for searching. The exact number decides where a float has too few digits."""
    try:
        return number.numerator / number.denominator
    except OverflowError:
        return 1e308 if number > 0 else -1e308
