"""Conversions that a line makes by multiplying, as in 1.2 rad * 180 / pi, and that must not be made twice."""

import math
from fractions import Fraction
from itertools import product

from tool_agent.calc.work import Work
from tool_agent.errors import Ambiguous
from tool_agent.quantities.reals import ONE
from tool_agent.quantities.temperatures import Temperatures, is_relative
from tool_agent.quantities.units import Unit
from tool_agent.quantities.values import Amount
from tool_agent.reading.units.vocabulary import named

# Marks. The first two are on a plain number that is an angle, and the last on torque times a turning speed.
RADIAN, DEGREE, TURNING = "radian", "degree", "turning"
IN_RADIANS = "the angle is in radians; degrees(...) converts it"

# What formulas for power divide torque times rpm by.
_TURNING_CONSTANTS = (60, 9.549, 9549, 5252, 63025, math.pi, 2 * math.pi)


def temperatures(work: Work) -> Temperatures:
    return Temperatures(work.arithmetic, work.remarks, named("kelvin"))


def settled(work: Work, amount: Amount, target: Unit | None = None) -> Amount:
    """The amount once all its plain factors are known.

    If those factors amount to a conversion, as 180 / pi does, it takes the unit that they lead to.
    """
    if amount.unit.has("temperature"):
        return temperatures(work).settled(amount, target)
    if TURNING in amount.marks and (
        powers_of_pi(amount)
        or any(is_near(f, k**n) for f in amount.figures for k in _TURNING_CONSTANTS for n in (1, -1))
    ):
        raise Ambiguous(
            "the units already turn rpm into radians a second. Leave out the 2 pi, 60 or the like"
        )
    if not amount.factors:
        return amount
    for old, new, ratio in (RADIAN, DEGREE, 180 / math.pi), (DEGREE, RADIAN, math.pi / 180):
        if old in amount.marks and is_near(amount.scaled_by, ratio):
            work.remarks[:] = [remark for remark in work.remarks if remark != IN_RADIANS]
            return Amount(amount.number, is_rough=amount.is_rough, marks=(new,))
    for unit, ratio in _other_angles(amount.unit):
        if is_near(amount.scaled_by, ratio):
            work.remarks.append(f"the line itself turns {amount.unit.name()} into {unit.name()}")
            size = amount.unit.size.factor if amount.unit.kind == "frequency" else ONE
            return Amount(work.reals.multiply(amount.number, size), unit, amount.is_rough)
    return amount


def check_not_converted(amount: Amount, unit: Unit, ratio: Fraction) -> None:
    """Refuses to convert a compound unit by a ratio that the line has applied, as in 36 km/h / 3.6 in m/s."""
    if amount.factors and not unit.lone and ratio != 1 and is_near(amount.scaled_by, float(ratio)):
        raise Ambiguous("the line's own numbers already make this conversion. Leave them out, or the unit")


def in_ratio(work: Work, amounts: list[Amount]) -> list[Amount]:
    """Refuses readings in °C or °F among amounts that are about to be multiplied or divided together."""
    if reading := next(filter(is_relative, amounts), None):
        raise temperatures(work).doubt(reading)
    return amounts


def as_angle(amount: Amount) -> Amount:
    """Gives an angle's unit to the plain number that a function such as asin returned."""
    unit = None if amount.unit else next((mark for mark in amount.marks if mark in (RADIAN, DEGREE)), None)
    return amount._replace(unit=named(unit), marks=()) if unit else amount


def powers_of_pi(amount: Amount) -> int:
    """How many times it was multiplied by π, less the times that it was divided by it."""
    if not amount.factors:
        return 0
    inexact = (Amount(factor).figure for factor in amount.factors if not isinstance(factor, Fraction))
    return sum(
        power
        for figure, power in product(inexact, (1, -1))
        if (rest := figure / Fraction(math.pi) ** power)
        and abs(rest.limit_denominator(3600) / rest - 1) < 1e-14
    )


def _other_angles(unit: Unit) -> list[tuple[Unit, float]]:
    """The units that a factor of π takes an angle or a turning speed to, each with its factor."""
    radian, second = named("radian"), named("second").inverse
    if unit.kind == "frequency":
        return [(radian.times(second), 2 * math.pi)]
    if unit.above.kind != "angle":
        return []
    turns = [named(name) for name in ("radian", "degree", "revolution")]
    periods = (
        [second, named("minute").inverse, unit.below.inverse]
        if unit.below.kind == "time"
        else [unit.below.inverse]
    )
    return [
        (other, float(unit.size.factor / other.size.factor) * math.pi ** (unit.size.pi - other.size.pi))
        for other in (turn.times(period) for turn, period in product(turns, periods))
        if other.size.pi != unit.size.pi
    ]


def is_near(figure: Fraction, other: float, tolerance: float = 0.001) -> bool:
    return other * (1 - tolerance) < abs(figure) < other * (1 + tolerance)
