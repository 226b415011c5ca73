"""Sums and products of temperatures, in which 20 °C may be a reading on the scale or a difference."""

from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from tool_agent.errors import Ambiguous
from tool_agent.quantities.arithmetic import ABSOLUTE_ZERO, Arithmetic, is_reading
from tool_agent.quantities.printing import show_written
from tool_agent.quantities.reals import ONE, ZERO
from tool_agent.quantities.units import Unit
from tool_agent.quantities.values import Amount, Blend

# A temperature divided by one of these, or one of these divided by a temperature, is a rate of change.
_CHANGES_WITH = ("time", "length", "power", "money", "voltage", "resistance")


def is_relative(amount: Amount) -> bool:
    """Whether it holds a reading on a scale that does not start at absolute zero."""
    if amount.blend and not amount.unit.lone:
        return bool(amount.blend.weight)
    return is_reading(amount.unit) and amount.unit.name() in ABSOLUTE_ZERO


class Temperatures(NamedTuple):
    """Arithmetic on temperatures. Each assumption that it makes is added to `remarks`."""

    arithmetic: Arithmetic
    remarks: list[str]
    kelvin: Unit

    def add(self, a: Amount, b: Amount, minus: bool) -> Amount:
        """Add or subtract.

        The result is a reading if more readings are added than subtracted, or else a difference.
        """
        arithmetic = self.arithmetic
        if a.unit != b.unit and _weight(a) and _weight(b):
            a, b = self._on_one_scale(a, b, minus)
        if a.unit != b.unit and _weight(b) and not minus:
            a, b = b, a
        total = arithmetic.add(a, arithmetic.negate(b) if minus else b)
        weight = _weight(a) + _weight(b) * (
            arithmetic.rescale(Amount(ONE, b.unit), a.unit).figure if not a.unit.lone else 1
        ) * (-1 if minus else 1)
        if minus and a.unit.is_difference and not a.blend:
            weight = ZERO
        sources = [_source(side) for side in (a, b) if _weight(side)]
        source = sources[0] if sources and all(sources) else None
        unit = replace(a.unit, is_difference=weight <= 0) if a.unit.lone else a.unit
        return Amount(total.number, unit, total.is_rough, blend=Blend(weight, source))

    def _on_one_scale(self, a: Amount, b: Amount, minus: bool) -> tuple[Amount, Amount]:
        """Prepare two temperatures on different scales to be added or subtracted.

        Beside °C or °F, kelvin are taken as a difference if they are far nearer to zero than to the other
        value.
        """
        if not a.unit.lone:
            raise self.doubt(a)
        if is_relative(a) != is_relative(b) and not (minus and is_relative(b)):
            reading, other = (a, b) if is_relative(a) else (b, a)
            size = abs(other.figure)
            gap = abs(self.arithmetic.convert(Amount(reading.number, reading.unit), other.unit).figure - size)
            if size * (5 if minus else 1) < gap:
                self.remarks.append(f"the {other.unit.name()} are taken as a difference")
                return reading, as_difference(other)
            if not minus or 3 * gap > size:
                raise self.doubt(other, reading.unit)
        if not minus or _weight(a) != 1 or _weight(b) != 1:
            raise Ambiguous(
                f"two temperatures do not add. For a rise, write {show_written(as_difference(b))}"
            )
        return a, self.arithmetic.convert(b, a.unit)

    def multiply(self, a: Amount, b: Amount, divide: bool) -> Amount:
        operate = self.arithmetic.divide if divide else self.arithmetic.multiply
        if is_relative(b) and not divide:
            a, b = b, a
        if is_relative(b):
            if a.unit.has("pressure") and a.unit.above.has("temperature") and not is_relative(a) and divide:
                return operate(a, self.absolute(b))
            if a.unit.kind not in _CHANGES_WITH:
                raise self.doubt(b)
            b = self._assume_difference(b)
        elif is_relative(a):
            a = self._interpret_reading(a, b, divide)
        result = operate(a, b)
        if is_relative(a):
            weight = operate(Amount(_weight(a), a.unit), b).figure
            return Amount(result.number, result.unit, result.is_rough, blend=Blend(weight, _source(a) or a))
        is_change = is_relative(result) or a.unit.is_difference or b.unit.is_difference
        return as_difference(result) if is_change else result

    def _interpret_reading(self, reading: Amount, other: Amount, divide: bool) -> Amount:
        """Decide what a reading such as 20 °C means when it is multiplied or divided by another amount.

        It becomes a difference, becomes kelvin or stays as it is, according to the other amount's unit.
        """
        unit = other.unit
        if unit.has("temperature"):
            # Energy, pressure or volume per kelvin may be a gas constant, which needs an absolute value.
            is_of_gas = {("second", -2), ("meter", 3)} & (unit.inverse if divide else unit).dimension
            if unit.lone or (is_of_gas and any(term.unit == self.kelvin.lone for term in unit.terms)):
                raise self.doubt(reading)
            return self._assume_difference(reading)
        if unit.kind == "pressure" and not divide:
            return self.absolute(reading)
        if divide and unit.kind in _CHANGES_WITH and not self.arithmetic.divide(reading, other).unit.lone:
            return self._assume_difference(reading)
        return reading

    def absolute(self, reading: Amount) -> Amount:
        self.remarks.append("temperatures are counted from absolute zero")
        return self.arithmetic.convert(self.settled(reading), self.kelvin)

    def _assume_difference(self, amount: Amount) -> Amount:
        self.remarks.append("the temperature is taken as a difference")
        return as_difference(amount)

    def settled(self, amount: Amount, target: Unit | None = None) -> Amount:
        """Reduce a result to one reading or one difference.

        Refuse it if its value depends on which was meant.
        """
        if not (amount.blend or (amount.factors and is_relative(amount))):
            return amount
        weight, is_sum = _weight(amount), not _source(amount)
        if not is_sum and is_relative(amount) and weight and (weight != 1 or not amount.unit.lone):
            raise self.doubt(amount)
        if weight < 0 and target is not None and target != amount.unit and not target.is_difference:
            raise Ambiguous(
                "the result could be a temperature or a difference. "
                "Write 'difference' after each that is a rise or a fall"
            )
        self.remarks.extend(["the further temperatures are taken as rises"] * (is_sum and weight > 1))
        return Amount(amount.number, amount.unit, amount.is_rough)

    def doubt(self, amount: Amount, scale: Unit | None = None) -> Ambiguous:
        """Make the error that asks whether a temperature or a difference was meant."""
        reading = _source(amount) or amount
        reading = Amount(reading.number, reading.unit)
        return Ambiguous(
            f"{show_written(reading)} could be a temperature or a difference here. For the temperature write "
            f"{show_written(self.arithmetic.convert(reading, scale or self.kelvin))}, "
            f"and otherwise {show_written(as_difference(reading))}"
        )


def as_difference(amount: Amount) -> Amount:
    unit = replace(amount.unit, is_difference=True) if is_reading(amount.unit) else amount.unit
    return Amount(amount.number, unit, amount.is_rough, factors=amount.factors)


def _weight(amount: Amount) -> Fraction:
    return (amount.blend.weight if amount.blend else is_reading(amount.unit)) * amount.scaled_by


def _source(amount: Amount) -> Amount | None:
    if amount.blend and amount.blend.source:
        return amount.blend.source
    return Amount(amount.figure / (amount.scaled_by or ONE), amount.unit) if amount.factors else None
