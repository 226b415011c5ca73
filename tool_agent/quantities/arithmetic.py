"""Arithmetic on amounts: units are converted and cancelled, and nothing is rounded."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from tool_agent.errors import ToolError
from tool_agent.quantities.printing import show, show_written
from tool_agent.quantities.reals import ONE, ZERO, Real, Reals
from tool_agent.quantities.units import MAX_TERMS, PLAIN, Term, Unit
from tool_agent.quantities.values import Amount

MAX_POWER = 12
MAX_PARTS = 16

# Where each scale puts absolute zero. Every other scale puts it at 0.
ABSOLUTE_ZERO = {"°C": Fraction("-273.15"), "°F": Fraction("-459.67"), "°Ré": Fraction("-218.52")}
_HUNDRED = Fraction(100)


class Exchange(NamedTuple):
    """How many units of the new currency one of the old buys.

    `is_fixed` is true if pegs alone decide that.
    """

    rate: Fraction
    is_fixed: bool


class Arithmetic:
    """Operations on amounts.

    The caller must check that units to be added or converted measure the same thing.
    """

    def __init__(self, reals: Reals, exchange: Callable[[str, str], Exchange]) -> None:
        self.reals = reals
        self._exchange = exchange

    def convert(self, amount: Amount, unit: Unit) -> Amount:
        """Convert an amount to another unit.

        A temperature on its own is converted as a reading on its scale, and not as a difference. A rate may
        be inverted, as from mpg to L/km.
        """
        source, reals = amount.unit, self.reals
        if source.dimension != unit.dimension:
            if reals.sign(amount.number) <= 0:
                raise ToolError(
                    f"{source.name()} and {unit.name()} are reciprocals, so the value must be above 0."
                )
            amount = Amount(reals.divide(ONE, amount.number), source.inverse, amount.is_rough)
        if not is_reading(source) or unit.is_difference:
            return self.rescale(amount, replace(unit, is_difference=True) if source.is_difference else unit)
        zero, new_zero = (ABSOLUTE_ZERO.get(side.name(), ZERO) for side in (source, unit))
        above_zero = reals.subtract(amount.number, zero)
        if reals.sign(above_zero) < 0:
            raise ToolError(f"{show(amount)} is below absolute zero, {show_written(Amount(zero, source))}.")
        scaled = self.rescale(amount._replace(number=above_zero), unit)
        return scaled._replace(number=reals.add(scaled.number, new_zero))

    def rescale(self, amount: Amount, unit: Unit) -> Amount:
        """Convert by the ratio of the units' sizes alone, ignoring where a temperature scale has its zero."""
        source, reals = amount.unit, self.reals
        if source == unit:
            return Amount(amount.number, unit, amount.is_rough, substance=amount.substance)
        ratio, is_measured, currencies = _conversion_between(source, unit)
        is_rough = amount.is_rough or is_measured
        for old, new in currencies:
            exchange = self._exchange(old, new)
            ratio, is_rough = ratio * exchange.rate, is_rough or not exchange.is_fixed
        number = reals.multiply(amount.number, ratio)
        if turns := source.size.pi - unit.size.pi:
            number = reals.multiply(number, reals.power(reals.pi(), Fraction(turns)))
        return Amount(number, unit, is_rough, substance=amount.substance)

    def add(self, a: Amount, b: Amount) -> Amount:
        """Add two amounts, in the unit of the first. A temperature is added as a difference."""
        reals, other = self.reals, b if a.unit == b.unit else self.rescale(b, a.unit)
        number, is_rough = reals.add(a.number, other.number), a.is_rough or other.is_rough
        if not a.unit:
            return Amount(number, PLAIN, is_rough)
        parts = (*(a.parts or [a]), *(b.parts or [b])) if a.unit.kind == "time" else ()
        return Amount(
            number,
            a.unit,
            is_rough,
            style="clock" if a.style == "clock" else "",
            steps=() if a.style == "clock" else a.steps or b.steps,
            parts=self._merge_duration_parts(parts),
            substance=a.substance if a.substance == b.substance else "",
            marks=a.marks or b.marks,
        )

    def _merge_duration_parts(self, parts: tuple[Amount, ...]) -> tuple[Amount, ...]:
        """Merge neighbouring parts of a duration that have the same unit.

        The order is kept because a calendar adds the parts in turn. Only beyond `MAX_PARTS` are all the parts
        with one unit merged.
        """
        merged: list[Amount] = []
        for part in parts:
            if merged and merged[-1].unit == part.unit:
                part = Amount(self.reals.add(merged.pop().number, part.number), part.unit)
            merged.append(Amount(part.number, part.unit))
        if len(merged) > MAX_PARTS:
            totals: dict[Unit, Real] = {}
            for part in merged:
                totals[part.unit] = self.reals.add(totals.get(part.unit, ZERO), part.number)
            merged = [Amount(number, unit) for unit, number in totals.items()]
        return tuple(merged) if len(merged) > 1 else ()

    def scale(self, amount: Amount, factor: Real, is_rough: bool = False) -> Amount:
        """Multiply by a plain number.

        Unless the amount is a plain number too, the factor is kept in `factors`.
        """
        number, is_rough = self.reals.multiply(amount.number, factor), amount.is_rough or is_rough
        if not (amount.unit.terms or amount.marks):
            return Amount(number, PLAIN, is_rough)
        return amount._replace(
            number=number,
            is_rough=is_rough,
            style="clock" if amount.style == "clock" else "",
            parts=tuple(Amount(self.reals.multiply(part.number, factor), part.unit) for part in amount.parts),
            start=None,
            factors=self._limit_factors((*amount.factors, factor)),
        )

    def _limit_factors(self, factors: tuple[Real, ...]) -> tuple[Real, ...]:
        """Multiply the earliest factors together until at most `MAX_PARTS` are left."""
        while len(factors) > MAX_PARTS:
            factors = (self.reals.multiply(*factors[:2]), *factors[2:])
        return factors

    def negate(self, amount: Amount) -> Amount:
        negative = self.scale(amount, -ONE)
        return negative._replace(factors=amount.factors) if negative.factors else negative

    def multiply(self, a: Amount, b: Amount) -> Amount:
        """Multiply two amounts.

        Where both have units of one dimension, the second's are converted or cancelled.
        """
        if not b.unit:
            return self.scale(a, b.number, b.is_rough)
        if not a.unit:
            return self.scale(b, a.number, a.is_rough)
        whole = Amount(
            self.reals.multiply(a.number, b.number), a.unit.times(b.unit), a.is_rough or b.is_rough
        )
        ours, theirs = ([term._replace(per=1) for term in side.unit.terms] for side in (a, b))
        is_schedule = _is_time_per_time(a.unit) and _is_time_per_time(b.unit)  # 8 hours a day, 5 days a week
        for is_alike in (_is_same,) if is_schedule else (_is_same, _cancels, _has_same_dimension):
            for term in list(theirs):
                index = next((i for i, own in enumerate(ours) if own.power and is_alike(own, term)), None)
                if index is not None:
                    ours[index] = ours[index]._replace(power=ours[index].power + term.power)
                    theirs.remove(term)
        ours = [term for term in ours if term.power]
        whole = self.rescale(
            whole, _unit_within_limits(ours + theirs if is_schedule else _drop_cancelling_terms(ours, theirs))
        )
        return (
            whole._replace(factors=self._limit_factors(a.factors + b.factors))
            if a.factors or b.factors
            else whole
        )

    def invert(self, amount: Amount) -> Amount:
        number, *factors = (self.reals.divide(ONE, each) for each in (amount.number, *amount.factors))
        return Amount(number, amount.unit.inverse, amount.is_rough, factors=tuple(factors))

    def divide(self, a: Amount, b: Amount) -> Amount:
        return self.multiply(a, self.invert(b))

    def power(self, base: Amount, exponent: Fraction) -> Amount:
        base = self.rescale(base, Unit(tuple(term._replace(per=1) for term in base.unit.terms)))
        powers = [term.power * exponent for term in base.unit.terms]
        if any(power.denominator > 1 for power in powers):
            raise ToolError(f"{base.unit.name()} have no such root or power")
        terms = [
            t._replace(power=int(power)) for t, power in zip(base.unit.terms, powers, strict=True) if power
        ]
        unit = _unit_within_limits(terms)
        return Amount(self.reals.power(base.number, exponent), unit, base.is_rough)

    def share(self, percentage: Amount) -> Real:
        """Return a percentage as a fraction of one: 15% is 0.15."""
        return self.reals.divide(percentage.number, _HUNDRED)


@lru_cache(maxsize=1024)
def _conversion_between(source: Unit, target: Unit) -> tuple[Fraction, bool, tuple[tuple[str, str], ...]]:
    """Return the ratio of two units' sizes, whether it is inexact, and the currencies to exchange."""
    left: Counter[str] = Counter()
    for term in (*source.terms, *target.inverse.terms):
        if term.unit.kind == "money" or term.unit.is_measured:
            left[term.unit.name if term.unit.kind == "money" else ""] += term.power
    is_measured = bool(left.pop("", 0))
    currencies = tuple(zip(left.elements(), (-left).elements(), strict=True))
    return source.size.factor / target.size.factor, is_measured, currencies


def is_reading(unit: Unit) -> bool:
    """Whether the unit is that of a reading on a temperature scale, and not of a temperature difference."""
    return unit.kind == "temperature" and not unit.is_difference


def _is_time_per_time(unit: Unit) -> bool:
    return unit.above.kind == unit.below.kind == "time"


def _is_same(one: Term, other: Term) -> bool:
    return one.unit.name == other.unit.name and _has_same_dimension(one, other)


def _cancels(one: Term, other: Term) -> bool:
    return one.power * other.power < 0 and _has_same_dimension(one, other)


def _has_same_dimension(one: Term, other: Term) -> bool:
    return one.unit.size.dimension == other.unit.size.dimension


def _drop_cancelling_terms(ours: list[Term], theirs: list[Term]) -> list[Term]:
    """Drop a group of terms that cancel out together, such as watts and hours over kilowatt-hours."""
    terms = ours + theirs
    _unit_within_limits(terms)
    for count in range(2, len(terms) + 1):
        for chosen in combinations(range(len(terms)), count):
            is_across = chosen[0] < len(ours) <= chosen[-1]
            if is_across and not Unit(tuple(terms[index] for index in chosen)).dimension:
                return [term for index, term in enumerate(terms) if index not in chosen]
    return terms


def _unit_within_limits(terms: list[Term]) -> Unit:
    if len(terms) > MAX_TERMS or any(abs(term.power) > MAX_POWER for term in terms):
        raise ToolError(f"a unit can have at most {MAX_TERMS} parts, with powers up to {MAX_POWER}")
    return Unit(tuple(sorted(terms, key=lambda term: (term.power < 0, term.unit.kind != "money"))))
