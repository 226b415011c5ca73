"""Chooses the unit of a result when the line names none."""

from tool_agent.calc.by_hand import powers_of_pi, settled
from tool_agent.calc.pay_periods import TIMES_A_NUMBER
from tool_agent.calc.products import DERIVED
from tool_agent.calc.work import Work
from tool_agent.quantities.calendar import SECONDS_AN_HOUR
from tool_agent.quantities.units import Term, Unit
from tool_agent.quantities.values import Amount
from tool_agent.reading.units.compounds import read_unit
from tool_agent.reading.units.vocabulary import named

# A result in one of these units is also given the way people say it, if it is under the bound.
_SPOKEN = {"foot": ("inch", 10), "stone": ("pound", 100), "hour": ("minute", 100), "minute": ("second", 60)}
# Marks: on an amount whose steps were asked for, and on one that has them only to be easier to read.
STEPPED, SPOKEN = "in steps", "spoken"
# A product of units that measures one of these takes the last unit of the row in which it is 1 or more.
_BY_THE_HOUR = ("milliwatt-hour, watt-hour, kilowatt-hour", "milliampere-hour, ampere-hour")
_EXPECTED = (
    *("second, minute, hour", "joule, kilojoule, megajoule", "milliwatt, watt, kilowatt", "newton"),
    *("milliampere, ampere", "millivolt, volt", "ohm, kiloohm, megaohm", "coulomb", "pascal, kilopascal"),
    *("picofarad, nanofarad, microfarad, farad", "microhenry, millihenry, henry"),
    *("hertz, kilohertz, megahertz, gigahertz", "metre, kilometre", "cm^2, m^2", "millilitre, litre"),
    *("gram, kilogram", "m/s", "m/s^2", "kilobyte, megabyte, gigabyte, terabyte"),
)


def spoken(amount: Amount) -> Amount:
    """Marks 2.5 hours to be shown also as 2 hours 30 minutes, and likewise feet and stones."""
    unit = amount.unit.lone
    if unit and unit.name in _SPOKEN and not amount.steps and amount.style != "clock":
        smaller, bound = _SPOKEN[unit.name]
        if 1 < amount.figure < bound and amount.figure.denominator > 1:
            return amount._replace(steps=(unit, named(smaller).terms[0].unit), marks=(SPOKEN,))
    return amount


def expected(work: Work, amount: Amount, written: list[Unit]) -> Amount:
    """The amount in the unit that a person would expect, given the units that the line was written in."""
    amount = settled(work, amount)
    if DERIVED in amount.marks:
        amount = amount._replace(marks=tuple(mark for mark in amount.marks if mark == TIMES_A_NUMBER))
    unit, rescale = amount.unit, work.arithmetic.rescale
    if amount.steps and unit.lone and amount.start is None:
        ladder = [Unit.of(step) for step in reversed(amount.steps) if step.name != "day" or unit.lone == step]
        return rescale(amount, largest_filled(amount, ladder))._replace(
            steps=amount.steps,
            parts=amount.parts,
            marks=amount.marks,
        )
    if unit in written or unit.has("money") or amount.style == "clock" or amount.start:
        is_long = unit.name() == "minutes" and abs(amount.figure) >= 120 and amount.style != "clock"
        return (
            amount._replace(steps=(named("hour").terms[0].unit, unit.terms[0].unit), marks=(SPOKEN,))
            if is_long
            else spoken(amount)
        )
    usual = _usual(amount, written) if not unit.lone or unit.kind == "time" else None
    return spoken(rescale(amount, usual) if usual else amount)


def _usual(amount: Amount, written: list[Unit]) -> Unit | None:
    """The unit that people use for this kind of amount, or None if its own will do."""
    if travel := _for_travel(amount.unit):
        return None if travel == amount.unit else travel
    unit = amount.unit
    if unit.has("speed") and unit.dimension == named("metre").dimension and "knot" in unit.name():
        return named("nautical mile")
    schedules = [each for each in written if each.above.kind == each.below.kind == "time"]
    if schedules and unit.dimension == named("watt").dimension:  # 60 W for 8 hours a day
        return named("kilowatt-hour").times(schedules[-1].below.inverse)
    if unit.name() == "newtons per square metre":
        return named("pascal")
    # With a spring's stiffness in the line, a force times a length is its energy.
    is_sprung = unit.dimension == named("joule").dimension and any(
        x.has("force") and x.below for x in written
    )
    return None if _is_usual(unit) and not is_sprung else _named_for_dimension(amount, written)


def _for_travel(unit: Unit) -> Unit | None:
    """The usual unit of a speed, a pace or a use of fuel. It is None for anything else."""
    above, below = unit.above, unit.below
    if above.name() in ("kilometres", "miles") and below.kind == "time":
        return above.times(named("hour").inverse) if below.size.factor < SECONDS_AN_HOUR else unit
    if above.name() == "marathons" and below.kind == "time":
        return named("kilometre").times(named("hour").inverse)
    if (
        above.kind == "time"
        and below.name() in ("kilometres", "miles")
        and above.size.factor <= SECONDS_AN_HOUR
    ):
        return named("minute").times(below.inverse)
    if (above.name(), below.name()) == ("litres", "kilometres"):
        return Unit((above.terms[0], Term(below.terms[0].unit, -1, 100)))
    return None


def _named_for_dimension(amount: Amount, written: list[Unit]) -> Unit | None:
    """The named unit for a product of units, such as the watt for volts times amperes."""
    unit = amount.unit
    if unit.dimension == named("hertz").dimension and not powers_of_pi(amount):
        # 1/RC and the root of k/m are in radians a second, so only waves and periods give hertz.
        roots = {root for each in written for root, _ in each.dimension}
        if not roots <= {"second", "meter"} or any(("second", -2) in each.dimension for each in written):
            return named("second").inverse
    is_hourly = any(
        term.power > 0 and term.unit.name.endswith(("minute", "hour", "day", "week", "month", "year"))
        for term in unit.terms
    )
    for row in (*_BY_THE_HOUR * is_hourly, *_EXPECTED):
        names = row.split(", ")
        if read_unit(names[0])[0].dimension == unit.dimension:
            return largest_filled(amount, [Unit(read_unit(name)[0].terms) for name in names])
    return None


def _is_usual(unit: Unit) -> bool:
    """Whether people leave it as it is: a rate, a torque, a force on an area, or a power of one unit."""
    above, below = unit.above, unit.below
    if unit.lone:
        return unit.size.factor > SECONDS_AN_HOUR
    if len(unit.terms) == 1:
        return below.size.factor > 1 if below.kind == "time" else below.kind != "frequency"
    if unit.has("force"):
        return all(term.unit.kind in ("force", "length", "area") for term in unit.terms)
    if above.kind in ("energy", "charge", "inductance") and below == named("second"):
        return False
    if above.kind in ("area", "volume") and below.kind == "length":  # But not fuel over a distance.
        return above.kind == "volume" and below.size.factor > 1
    kinds = ("time", "length", "mass", "volume", "area", "thing")
    is_rate = below.kind in kinds and len(above.terms) == 1 and below.dimension != above.dimension
    return is_rate or (above.kind == "length" and below == named("second").raised(2))


def largest_filled(amount: Amount, ladder: list[Unit]) -> Unit:
    """The largest unit of which the amount is one or more, or else the smallest. The ladder runs upwards."""
    size = abs(amount.figure) * amount.unit.size.factor
    return next((unit for unit in reversed(ladder) if size >= unit.size.factor), ladder[0])
