"""What the operators do with amounts: above all with percentages, angles and temperatures."""

from dataclasses import replace
from fractions import Fraction

from tool_agent.calc import timekeeping
from tool_agent.calc.second_readings import check_hours
from tool_agent.calc.tree import Operand
from tool_agent.calc.work import Work, describe
from tool_agent.errors import Ambiguous, Mismatch, ToolError
from tool_agent.quantities.arithmetic import is_reading
from tool_agent.quantities.reals import MAX_BITS, ONE, TOO_LARGE
from tool_agent.quantities.units import PLAIN, Unit
from tool_agent.quantities.values import Amount
from tool_agent.reading.amounts import Undecided, is_bare_clock, may_be_time
from tool_agent.reading.units.doubts import check_reading
from tool_agent.reading.units.vocabulary import named

# A price after so many of these is for one of them. After 500 g, it may be for the kilogram.
_PRICED_BY = ("litre", "US gallon", "UK gallon", "kilowatt-hour", "hour")


class Growth(Amount):
    """1 + 5%, which could be an amount or a factor in a formula."""


def add(work: Work, one: Operand, other: Operand, *, minus: bool = False) -> Operand:
    if not (isinstance(one, Amount) and isinstance(other, Amount)):
        return timekeeping.add(work, one, other, minus=minus)
    arithmetic = work.arithmetic
    if one.is_percentage != other.is_percentage and one.unit.kind != other.unit.kind:
        return _add_percentage(work, one, arithmetic.negate(other) if minus else other)
    if {one.unit.kind, other.unit.kind} == {"angle", ""} and not (one.unit and other.unit):
        one, other = _as_angles(work, one, other)
    a, b = work.paired(one, other)
    if minus and may_be_time(a) and may_be_time(b):  # What lies between two times is no time of day.
        work.remarks += ["for the time from one to the other, write 'to' between them"] * (
            a.figure < b.figure
        )
        a = replace(a, unit=replace(a.unit, typed=""))
    if is_reading(a.unit) and is_reading(b.unit):
        return _add_temperatures(work, a, b, minus)
    if is_reading(b.unit) and not minus:
        a, b = b, a
    return arithmetic.add(a, arithmetic.negate(b) if minus else b)


def _add_percentage(work: Work, a: Amount, b: Amount) -> Amount:
    reals = work.reals
    if a.is_percentage:
        if b.unit or b.number != 1:
            raise Ambiguous(
                "a number after a percentage is ambiguous. "
                "Write the percentage as a decimal, or 'mod' for a remainder"
            )
        return Amount(reals.add(work.number(a), ONE))
    if isinstance(a, Growth):
        raise Ambiguous("the percentages may add or compound. Write 1 + (a% + b%) or (1 + a%) * (1 + b%)")
    factor = reals.add(ONE, work.number(b))
    if a.number == 1 and not a.unit:
        return Growth(factor, is_rough=b.is_rough)
    work.remarks.append("a percentage added or taken away is of the amount before it")
    return work.arithmetic.scale(a, factor, b.is_rough)


def _as_angles(work: Work, a: Amount, b: Amount) -> tuple[Amount, Amount]:
    angle, number = (a, b) if a.unit else (b, a)
    if angle.unit.name() != "degrees" or not isinstance(number.number, Fraction):
        return Amount(work.number(a)), Amount(work.number(b))
    work.remarks.append("a number added to degrees is in degrees")
    return Amount(a.number, angle.unit), Amount(b.number, angle.unit)


def _add_temperatures(work: Work, a: Amount, b: Amount, minus: bool) -> Amount:
    arithmetic = work.arithmetic
    if minus:
        change = arithmetic.add(a, arithmetic.negate(arithmetic.convert(b, a.unit)))
        return replace(change, unit=replace(a.unit, is_difference=True))
    if a.unit != b.unit:
        raise Ambiguous(f"two temperatures do not add. For a rise, write {describe(b)} difference")
    work.remarks.append("the second temperature is taken as a rise")
    return arithmetic.add(a, b)


def multiply(work: Work, one: Operand, other: Operand, *, divide: bool = False) -> Amount:
    # Times a plain number, an amount may still turn out to be in another meaning of its unit.
    a, b = (x if isinstance(x, Amount) else work.amount(x) for x in (one, other))
    if not (b.unit and not b.is_percentage) or not (divide or (a.unit and not a.is_percentage)):
        return _scale(work, a, b, divide)
    a, b = _decided(work, a, b)
    for clock, partner in (a, b), (b, a):
        if is_bare_clock(clock) and partner.unit.kind == "length":
            raise Ambiguous("the time could count hours or minutes. Write it as 25:30 min or 1:30 hours")
    for price, period in ((a, b.unit), (b, a.unit)) if not divide else ():
        check_hours(work, price, period)
    if a.is_percentage and divide:
        return work.arithmetic.divide(a, b)
    result = work.arithmetic.divide(a, b) if divide else work.arithmetic.multiply(a, b)
    if a.unit and len(result.unit.terms) < len(a.unit.terms) + len(b.unit.terms):
        shared = {term.unit.name for term in a.unit.terms} & {term.unit.name for term in b.unit.terms}
        work.note_units(*(Unit(tuple(t for t in x.unit.terms if t.unit.name not in shared)) for x in (a, b)))
    return _sensible(work, result)


def _decided(work: Work, a: Amount, b: Amount) -> tuple[Amount, Amount]:
    a, b = work.amount(a), work.amount(b)
    for one, other in (a, b), (b, a):
        shared = {root for root, _ in one.unit.dimension} & {root for root, _ in other.unit.dimension}
        if one.unit.kind == "length" and shared:
            check_reading(one.unit, other.unit)
    return a, b


def _scale(work: Work, a: Amount, b: Amount, divide: bool) -> Amount:
    """One of the two is a plain number or a percentage."""
    arithmetic = work.arithmetic
    if not divide and b.unit and not b.is_percentage:
        a, b = b, a
    factor = work.number(b)
    if divide:
        factor = work.reals.divide(ONE, factor)
    # Not degrees times pi: that is a conversion by hand, which sin() would then do a second time.
    is_by_hand = a.unit.name() == "degrees" and not isinstance(factor, Fraction)
    is_number = a.is_percentage and divide == b.is_percentage
    if is_by_hand or is_number or isinstance(a, Growth):
        a = Amount(work.number(a), is_rough=a.is_rough)
    return arithmetic.scale(a, factor, b.is_rough)


def _sensible(work: Work, amount: Amount) -> Amount:
    """Things that are counted, and percentages, drop out beside another unit: 3 nights times £112."""
    above = amount.unit.above.terms
    if len(above) > 1 and amount.unit.has("proportion"):
        kept = tuple(term for term in amount.unit.terms if term.unit.kind != "proportion" or term.power < 0)
        amount = work.arithmetic.rescale(amount, Unit(kept))
    if len(amount.unit.above.terms) > 1 and amount.unit.has("thing"):
        kept = tuple(term for term in amount.unit.terms if term.unit.kind != "thing" or term.power < 0)
        amount = replace(amount, unit=Unit(kept)) if Unit(kept).above else amount
    if any(term.unit.kind == "money" and term.power > 1 for term in amount.unit.terms):
        raise Mismatch("money times money means nothing. Leave the currency off one of them")
    return amount


def check_price(amount: Amount) -> None:
    """A product may pass through money times hours, as in $5 * 3 h / 2 h, but must not end there."""
    above = amount.unit.above
    if amount.unit.priced_by.has("time") and ("second", -2) in amount.unit.dimension:
        raise Ambiguous("this is per time twice. To change a price's period, write it like: to per month")
    if above.has("money") and len(above.terms) > 1 and not amount.unit.below:
        other = Unit(tuple(term for term in above.terms if term.unit.kind != "money")).name(plural=False)
        raise Ambiguous(f"say what the price is for, as in 'per {other}'")


def at(work: Work, one: Operand, other: Operand) -> Operand:
    """350 g at €24 per kg, and 147 GB at 80 Mbps: times or divided by, whichever cancels a unit."""
    if not (isinstance(one, Amount) and isinstance(other, Amount)):
        return timekeeping.on(work, one, other)
    a, b = _decided(work, one, other)
    if (not a.unit or a.unit.kind == "thing") and b.unit.lone:
        return multiply(work, a, b)
    if b.unit.kind == "money" and a.unit.name(plural=False) in _PRICED_BY:
        work.remarks.append(f"the price is taken as per {a.unit.name(plural=False)}")
        return multiply(work, a, replace(b, unit=b.unit.times(a.unit.inverse)))
    if _shares(a.unit.above, b.unit.below) or _shares(a.unit.below, b.unit.above):
        return multiply(work, a, b)
    if a.unit.below.kind == "thing" and b.unit.kind == "time":
        raise ToolError(f"give the number of {a.unit.below.name()} instead")
    if b.unit.below and _shares(a.unit.above, b.unit.above):
        return multiply(work, a, b, divide=True)
    kinds = {a.unit.kind, b.unit.kind}
    if kinds in ({"charge", "voltage"}, {"current", "voltage"}, {"time", "power"}, {"time", "speed"}):
        return multiply(work, a, b)
    if (a.unit.kind, b.unit.kind) in (
        *(("length", "speed"), ("energy", "power"), ("charge", "current")),
        *(("power", "voltage"), ("energy", "voltage")),
    ):
        return multiply(work, a, b, divide=True)
    raise Mismatch(f"{describe(b)} is no rate for {describe(a)}. Give one like $3 per kg, or use * or /")


def _shares(one: Unit, other: Unit) -> bool:
    return bool(one and one.dimension == other.dimension)


def share(work: Work, part: Operand, whole: Operand, *, off: bool = False) -> Amount:
    a, b = work.amount(part), whole if isinstance(whole, Amount) else work.amount(whole)
    if off and a.unit.kind == "money":
        return work.amount(add(work, b, a, minus=True))
    if off and not a.is_percentage and (a.unit or a.figure >= 1):
        raise Mismatch("a percentage belongs before this, as in 20% off 50")
    factor = work.reals.subtract(ONE, work.number(a)) if off else work.number(a)
    return work.arithmetic.scale(Amount(b.number) if isinstance(b, Growth) else b, factor, a.is_rough)


def divide_whole(work: Work, one: Operand, other: Operand, *, remainder: bool = False) -> Amount:
    reals, a, b = work.reals, work.amount(one), work.amount(other)
    if a.is_percentage and not b.is_percentage:
        raise ToolError("a percentage has no remainder or whole quotient. Write it as a decimal")
    if a.unit.dimension and not b.unit:
        unit, x, y = a.unit, a.number, b.number
    elif a.unit.dimension or b.unit.dimension:
        a, b = work.alike([a, b])
        unit, x, y = a.unit if remainder else PLAIN, a.number, b.number
    else:
        unit, x, y = PLAIN, work.number(a), work.number(b)
    quotient = reals.quotient(x, y)
    if quotient < 0:
        work.remarks.append("the remainder has the divisor's sign" if remainder else "// rounds down")
    number = reals.subtract(x, reals.multiply(y, quotient)) if remainder else quotient
    return Amount(number, unit, a.is_rough or b.is_rough)


def power(work: Work, base: Operand, exponent: Operand) -> Amount:
    reals, a, times = work.reals, work.amount(base), work.number(exponent)
    is_rough = a.is_rough or work.amount(exponent).is_rough
    if reals.sign(a.number) < 0 and reals.whole(times) is None:
        work.remarks.append("this is the real root of the negative number")
    if not a.unit.dimension or a.unit.kind == "angle":
        return Amount(reals.power(work.number(a), times), is_rough=is_rough)
    if not isinstance(times, Fraction) or a.unit.has("money"):
        raise ToolError(f"{a.unit.name()} have no such root or power")
    if a.unit.kind in ("area", "volume") and times.denominator > 1:
        a = work.arithmetic.rescale(a, named("metre").raised(2 if a.unit.kind == "area" else 3))
    return work.arithmetic.power(a, times)


def negate(work: Work, value: Operand) -> Amount:
    amount = value if isinstance(value, Undecided) else work.amount(value)
    return work.arithmetic.negate(Amount(amount.number) if isinstance(amount, Growth) else amount)


def bits(work: Work, operator: str, one: Operand, other: Operand) -> Amount:
    """Negative numbers are in two's complement of unlimited width."""
    a, b = work.whole(one), work.whole(other)
    if operator in ("<<", ">>"):
        if b < 0:
            raise ToolError("a shift cannot be negative")
        if operator == "<<" and a.bit_length() + b > MAX_BITS:
            raise ToolError(TOO_LARGE)
        number = a << b if operator == "<<" else a >> min(b, MAX_BITS)
    else:
        number = {"&": a & b, "|": a | b, "xor": a ^ b}[operator]
    return Amount(Fraction(number), style=work.amount(one).style)
