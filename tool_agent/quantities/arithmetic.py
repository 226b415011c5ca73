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
    """Units of one currency to one of another. `is_fixed` if pegs alone decide it."""

    rate: Fraction
    is_fixed: bool


class Arithmetic:
    """The caller sees to it that units which are added or converted measure the same thing."""

    def __init__(self, reals: Reals, exchange: Callable[[str, str], Exchange]) -> None:
        self.reals = reals
        self._exchange = exchange

    def convert(self, amount: Amount, unit: Unit) -> Amount:
        """A lone temperature is a reading on its scale. A rate may be turned upside down, as mpg to L/km."""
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
        scaled = self.rescale(replace(amount, number=above_zero), unit)
        return replace(scaled, number=reals.add(scaled.number, new_zero))

    def rescale(self, amount: Amount, unit: Unit) -> Amount:
        """By the ratio of the units' sizes alone."""
        source, reals = amount.unit, self.reals
        if source == unit:
            return Amount(amount.number, unit, amount.is_rough, substance=amount.substance)
        ratio, is_measured, currencies = _between(source, unit)
        is_rough = amount.is_rough or is_measured
        for old, new in currencies:
            exchange = self._exchange(old, new)
            ratio, is_rough = ratio * exchange.rate, is_rough or not exchange.is_fixed
        number = reals.multiply(amount.number, ratio)
        if turns := source.size.pi - unit.size.pi:
            number = reals.multiply(number, reals.power(reals.pi(), Fraction(turns)))
        return Amount(number, unit, is_rough, substance=amount.substance)

    def add(self, a: Amount, b: Amount) -> Amount:
        """In the unit of the first. A temperature is added as a difference."""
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
            steps=a.steps or b.steps,
            parts=self._gathered(parts),
            substance=a.substance if a.substance == b.substance else "",
            marks=a.marks or b.marks,
        )

    def _gathered(self, parts: tuple[Amount, ...]) -> tuple[Amount, ...]:
        """A calendar takes the parts of a duration in turn, so only neighbours of one unit are joined."""
        joined: list[Amount] = []
        for part in parts:
            if joined and joined[-1].unit == part.unit:
                part = Amount(self.reals.add(joined.pop().number, part.number), part.unit)
            joined.append(Amount(part.number, part.unit))
        if len(joined) > MAX_PARTS:
            totals: dict[Unit, Real] = {}
            for part in joined:
                totals[part.unit] = self.reals.add(totals.get(part.unit, ZERO), part.number)
            joined = [Amount(number, unit) for unit, number in totals.items()]
        return tuple(joined) if len(joined) > 1 else ()

    def scale(self, amount: Amount, factor: Real, is_rough: bool = False) -> Amount:
        """Any amount but a bare number remembers the factor."""
        number, is_rough = self.reals.multiply(amount.number, factor), amount.is_rough or is_rough
        if not (amount.unit.terms or amount.marks):
            return Amount(number, PLAIN, is_rough)
        return replace(
            amount,
            number=number,
            is_rough=is_rough,
            style="clock" if amount.style == "clock" else "",
            parts=tuple(Amount(self.reals.multiply(part.number, factor), part.unit) for part in amount.parts),
            start=None,
            factors=self.joined((*amount.factors, factor)),
        )

    def joined(self, factors: tuple[Real, ...]) -> tuple[Real, ...]:
        """No more than a few, with the same product."""
        while len(factors) > MAX_PARTS:
            factors = (self.reals.multiply(*factors[:2]), *factors[2:])
        return factors

    def negate(self, amount: Amount) -> Amount:
        negative = self.scale(amount, -ONE)
        return replace(negative, factors=amount.factors) if negative.factors else negative

    def multiply(self, a: Amount, b: Amount) -> Amount:
        """A unit of the second that is of a kind with one of the first is converted to it, or cancels it."""
        if not b.unit:
            return self.scale(a, b.number, b.is_rough)
        if not a.unit:
            return self.scale(b, a.number, a.is_rough)
        whole = Amount(
            self.reals.multiply(a.number, b.number), a.unit.times(b.unit), a.is_rough or b.is_rough
        )
        ours, theirs = ([term._replace(per=1) for term in side.unit.terms] for side in (a, b))
        is_pattern = _is_time_in_time(a.unit) and _is_time_in_time(b.unit)  # 8 hours a day, 5 days a week
        for is_alike in (_is_same,) if is_pattern else (_is_same, _cancels, _is_of_a_kind):
            for term in list(theirs):
                index = next((i for i, own in enumerate(ours) if own.power and is_alike(own, term)), None)
                if index is not None:
                    ours[index] = ours[index]._replace(power=ours[index].power + term.power)
                    theirs.remove(term)
        ours = [term for term in ours if term.power]
        whole = self.rescale(whole, _checked(ours + theirs if is_pattern else _without_idle(ours, theirs)))
        return replace(whole, factors=self.joined(a.factors + b.factors)) if a.factors or b.factors else whole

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
        unit = _checked(terms)
        return Amount(self.reals.power(base.number, exponent), unit, base.is_rough)

    def share(self, percentage: Amount) -> Real:
        """15% as 0.15."""
        return self.reals.divide(percentage.number, _HUNDRED)


@lru_cache(maxsize=1024)
def _between(source: Unit, target: Unit) -> tuple[Fraction, bool, tuple[tuple[str, str], ...]]:
    """The ratio of their sizes, whether a measured unit is left in it, and the currencies to exchange."""
    left: Counter[str] = Counter()
    for term in (*source.terms, *target.inverse.terms):
        if term.unit.kind == "money" or term.unit.is_measured:
            left[term.unit.name if term.unit.kind == "money" else ""] += term.power
    is_measured = bool(left.pop("", 0))
    currencies = tuple(zip(left.elements(), (-left).elements(), strict=True))
    return source.size.factor / target.size.factor, is_measured, currencies


def is_reading(unit: Unit) -> bool:
    """Whether it is a place on a scale of temperature, as against a difference."""
    return unit.kind == "temperature" and not unit.is_difference


def _is_time_in_time(unit: Unit) -> bool:
    return unit.above.kind == unit.below.kind == "time"


def _is_same(one: Term, other: Term) -> bool:
    return one.unit.name == other.unit.name and _is_of_a_kind(one, other)


def _cancels(one: Term, other: Term) -> bool:
    return one.power * other.power < 0 and _is_of_a_kind(one, other)


def _is_of_a_kind(one: Term, other: Term) -> bool:
    return one.unit.size.dimension == other.unit.size.dimension


def _without_idle(ours: list[Term], theirs: list[Term]) -> list[Term]:
    """Drops the terms that together measure nothing, such as watts and hours over kilowatt-hours."""
    terms = ours + theirs
    _checked(terms)
    for count in range(2, len(terms) + 1):
        for chosen in combinations(range(len(terms)), count):
            is_across = chosen[0] < len(ours) <= chosen[-1]
            if is_across and not Unit(tuple(terms[index] for index in chosen)).dimension:
                return [term for index, term in enumerate(terms) if index not in chosen]
    return terms


def _checked(terms: list[Term]) -> Unit:
    if len(terms) > MAX_TERMS or any(abs(term.power) > MAX_POWER for term in terms):
        raise ToolError(f"a unit can have at most {MAX_TERMS} parts, with powers up to {MAX_POWER}")
    return Unit(tuple(sorted(terms, key=lambda term: (term.power < 0, term.unit.kind != "money"))))
