"""What the operators do with amounts: above all with percentages, angles and temperatures."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from datetime import timedelta
from fractions import Fraction
from typing import TypeGuard

from tool_agent.calc import counts, pay_periods, timekeeping
from tool_agent.calc.by_hand import DEGREE, TURNING, as_angle, settled, temperatures
from tool_agent.calc.tree import Operand
from tool_agent.calc.work import Work, decide, describe
from tool_agent.errors import Ambiguous, Mismatch, ToolError
from tool_agent.quantities.printing import show, show_written
from tool_agent.quantities.reals import MAX_BITS, ONE, TOO_LARGE
from tool_agent.quantities.temperatures import as_difference, is_relative
from tool_agent.quantities.units import PLAIN, Term, Unit
from tool_agent.quantities.values import Amount, Clock, meanings_of
from tool_agent.reading.amounts import is_bare_clock, may_be_time
from tool_agent.reading.units.doubts import check_reading
from tool_agent.reading.units.vocabulary import named

# A price after so many of these is for one of them. After 500 g, it may be for the kilogram.
_PRICED_BY = ("litre", "US gallon", "UK gallon", "US pint", "UK pint", "kilowatt-hour", "hour")
# Marks: on a plain number that is a multiple of a percentage, and on a product whose unit nobody chose.
SCALED, DERIVED = "scaled percentage", "derived"
MAX_COUNT = 52  # Between money and a percentage, a number up to this may count the percentages.
_SI = {
    "gram": "kilogram",
    "meter": "metre",
    "second": "second",
    "ampere": "ampere",
    "kelvin": "kelvin",
    "mole": "mole",
}


class Growth(Amount):
    """1 + 5%, which could be an amount or a factor in a formula."""


def _is_plain(value: Operand) -> TypeGuard[Amount]:
    """Whether it is a number with no unit or mark, to which none of the rules below applies."""
    return isinstance(value, Amount) and not (value.unit.terms or value.marks)


def add(work: Work, one: Operand, other: Operand, *, minus: bool = False) -> Operand:
    if not (isinstance(one, Amount) and isinstance(other, Amount)):
        return timekeeping.add(work, one, other, minus=minus)
    arithmetic = work.arithmetic
    if _is_plain(one) and _is_plain(other):
        return arithmetic.add(one, arithmetic.negate(other) if minus else other)
    if SCALED in one.marks or SCALED in other.marks:
        one, other = _with_scaled(work, one, other, minus)
    if one.is_percentage != other.is_percentage and one.unit.kind != other.unit.kind:
        return _add_percentage(work, one, arithmetic.negate(other) if minus else other)
    if one.unit.above.kind == other.unit.above.kind == "money" and (one.marks or other.marks):
        one, other = pay_periods.ready_to_add(work, one, other)
    if not one.unit.has("temperature"):
        one, other = _as_angles(work, settled(work, one), settled(work, other))
    return _add_alike(work, *work.paired(one, other), minus)


def _add_alike(work: Work, a: Amount, b: Amount, minus: bool) -> Amount:
    """Adds two amounts whose units have their final meanings."""
    arithmetic = work.arithmetic
    if may_be_time(a) and may_be_time(b) and is_bare_clock(a) != is_bare_clock(b):
        raise Ambiguous(
            "beside a time with seconds, the shorter could count hours or minutes. "
            "Write it as 25:30 min or 1:30:00"
        )
    if is_bare_clock(a) and b.unit.name() == "seconds":
        raise Ambiguous("beside seconds, the time could count hours or minutes. Write it as 4:30 min")
    if minus and may_be_time(a) and may_be_time(b):  # What lies between two times is no time of day.
        work.remarks += ["for the time from one to the other, write 'to' between them"] * (
            a.figure < b.figure
        )
        a = a._replace(unit=replace(a.unit, typed=""))
    if a.unit.kind == b.unit.kind == "temperature" or a.blend or b.blend:
        return temperatures(work).add(a, b, minus)
    total = arithmetic.add(a, arithmetic.negate(b) if minus else b)
    if may_be_time(a) and a.figure < 24 and b.style != "clock" and not 0 <= total.figure < 24:
        time = Clock(timedelta(seconds=round(total.figure * 3600)))
        work.remarks.append(f"as a time of day, that is {show(time)}")
    # Angles add up to an angle, and so do an angle and a multiple of π.
    marks = {
        x.marks
        for x in (a, b)
        if x.marks or (isinstance(x.number, Fraction) and DEGREE not in a.marks + b.marks)
    }
    return total._replace(marks=marks.pop()) if not total.unit and len(marks) == 1 else total


def _with_scaled(work: Work, a: Amount, b: Amount, minus: bool) -> tuple[Amount, Amount]:
    """Decides whether a multiple of a percentage is still a percentage when it is added.

    It is in $1000 + 5% * 3, but in 1000 + 1000 * 5% it is an amount.
    """

    def percentage(x: Amount) -> Amount:
        return work.arithmetic.rescale(x, named("percent")) if SCALED in x.marks else x

    if a.is_percentage or b.is_percentage:
        is_share = abs((b if a.is_percentage else a).figure) <= 1
        return (percentage(a), percentage(b)) if is_share or a.is_percentage else (a, b)
    if SCALED in a.marks or (a.number == 1 and not a.unit):
        return a, b
    whole, share = abs(a.figure), abs(b.figure)
    if whole in map(abs, b.figures):
        return a, b
    if work.around.is_trial and a.unit:  # The reading must not change with the value that is being tried.
        return a, percentage(b)
    times = abs(b.scaled_by)
    may_be_share = (
        share <= 1 or (share <= 3 and 10 * times <= whole) or (a.unit.kind == "money" and times <= MAX_COUNT)
    )
    if may_be_share and _may_be_amount(a, b):
        start = f"{show_written(a)} {'-' if minus else '+'}"
        raise Ambiguous(
            f"this could be {start} {show_written(percentage(b))} or {start} {show_written(b)}. "
            "Write the one you mean"
        )
    return a, percentage(b) if may_be_share else b


def _may_be_amount(whole: Amount, product: Amount) -> bool:
    """Whether a multiple of a percentage could be an amount to add, as the 50 * 8% of $50 + 50 * 8% is."""
    if not whole.unit:
        return True
    times = abs(product.scaled_by)
    may_be_price = 5 * times >= abs(whole.figure) and (times > 4 or times.denominator > 1)
    return whole.unit.kind in ("money", "thing") and (abs(product.figure) > 1 or may_be_price)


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
    if {a.unit.kind, b.unit.kind} != {"angle", ""} or (a.unit and b.unit):
        return a, b
    angle, number = (a, b) if a.unit else (b, a)
    if as_angle(number).unit:
        return as_angle(a), as_angle(b)
    if angle.unit.name() != "degrees" or not isinstance(number.number, Fraction):
        return Amount(work.number(a)), Amount(work.number(b))
    work.remarks.append("a number added to degrees is in degrees")
    return Amount(a.number, angle.unit), Amount(b.number, angle.unit)


def multiply(work: Work, one: Operand, other: Operand, *, divide: bool = False, name: str = "") -> Amount:
    """Multiplies or divides. If one of the two is a plain number that has a name, that is `name`."""
    if _is_plain(one) and _is_plain(other):
        operate = work.reals.divide if divide else work.reals.multiply
        return Amount(operate(one.number, other.number), PLAIN, one.is_rough or other.is_rough)
    # Times a plain number, an amount may still turn out to be in another meaning of its unit.
    a, b = (x if isinstance(x, Amount) else work.amount(x) for x in (one, other))
    b = counts.as_divisor(b, a) if divide else b
    if not (b.unit and not b.is_percentage) or not (divide or (a.unit and not a.is_percentage)):
        return _scale(work, a, b, divide, name)
    a, b = _decided(work, a, b)
    if divide and a.unit.kind == "money" and b.unit.above.kind == b.unit.below.kind in ("mass", "volume"):
        raise Mismatch(f"a price cannot be divided by {b.unit.name()}")
    if divide and b.figure == 1 and (rate := pay_periods.with_new_period(a, b.unit)) is not a:
        pay_periods.check_hours(work, rate, b.unit)
        work.note_units(rate.unit.below, b.unit)
        return work.arithmetic.rescale(rate, a.unit.times(b.unit.inverse))
    spent = None if divide else counts.time_spent(work, a, b) or counts.time_spent(work, b, a)
    return spent or _multiply_units(work, a, b, divide)


def _multiply_units(work: Work, a: Amount, b: Amount, divide: bool) -> Amount:
    """Multiplies or divides two amounts where the units matter."""
    for clock, partner in (a, b), (b, a):
        if is_bare_clock(clock) and partner.unit.kind == "length":
            raise Ambiguous("the time could count hours or minutes. Write it as 25:30 min or 1:30 hours")
    if divide:
        counts.check_rate_cancels(a.unit, b.unit)
    else:
        a, b = _factor(work, a, b), _factor(work, b, a)
        pay_periods.check_hours(work, a, b.unit)
        pay_periods.check_hours(work, b, a.unit)
        _check_exchange(b, a.unit, a.unit.below)
    _check_exchange(a, b.unit, b.unit.above if divide else b.unit.below)
    if a.is_percentage and divide:
        return work.arithmetic.divide(a, b)
    if a.unit.has("temperature") or b.unit.has("temperature"):
        result = temperatures(work).multiply(a, b, divide)
    else:
        result = _product(work, settled(work, a), settled(work, b), divide)
    if a.unit and len(result.unit.terms) < len(a.unit.terms) + len(b.unit.terms) and not is_relative(b):
        # Units have cancelled. Those that both sides have rest on no convention, so they need no note.
        shared = {term.unit.name for term in a.unit.terms} & {term.unit.name for term in b.unit.terms}
        work.note_units(*(Unit(tuple(t for t in x.unit.terms if t.unit.name not in shared)) for x in (a, b)))
    result = _sensible(work, result)
    turning = {TURNING} & {*result.marks, *a.marks, *b.marks}
    marked = result._replace(marks=(DERIVED, *turning)) if result.unit else result
    return counts.without_counts(work, marked)


def _factor(work: Work, amount: Amount, other: Amount) -> Amount:
    """An amount as it is meant when it is multiplied by the other."""
    pay_periods.check_not_per_period(amount, other)
    amount = counts.to_cancel(work, pay_periods.with_period_back(work, amount, other.unit), other.unit)
    return counts.for_each_day(work, amount, other.unit)


def _check_exchange(money: Amount, rate: Unit, side: Unit) -> None:
    """Refuses an exchange rate whose `side` does not cancel the currency, as in €100 * 1.17 EUR/GBP."""
    is_exchange = rate.above.kind == rate.below.kind == money.unit.above.kind == "money"
    if is_exchange and not money.unit.below.has("money") and side != money.unit.above:
        raise Ambiguous(f"the rate does not cancel {money.unit.above.name()}. Turn it over, or swap * and /")


def _product(work: Work, a: Amount, b: Amount, divide: bool) -> Amount:
    """The product or quotient. Radians drop out beside anything but a time."""
    arithmetic = work.arithmetic
    sides = [a, b] if divide else [_as_paid_days(a, b), _as_paid_days(b, a)]
    operate = arithmetic.divide if divide else arithmetic.multiply
    for index, (one, other) in enumerate(((a, b), (b, a))):
        roots, others = dict(one.unit.dimension), dict(other.unit.dimension)
        if "radian" not in roots or "radian" in others or roots.keys() - {"radian", "second"}:
            continue
        is_speed = "second" in roots
        is_power = is_speed and other.unit.dimension == named("watt" if divide else "joule").dimension
        if one.unit.size.pi and not (is_power and (index or not divide)):
            continue  # A length times revolutions may be a radius or the way round.
        if (is_speed and others.keys() != {"second"}) or (other.unit.kind == "length" and not divide):
            unit = named("second").raised(roots["second"]) if is_speed else PLAIN
            number = arithmetic.rescale(one, named("radian").raised(roots["radian"]).times(unit)).number
            sides[index] = Amount(number, unit, one.is_rough)
            if is_power:
                return _turning_power(work, operate(*sides), one, is_torque=divide and bool(other.unit.lone))
    return operate(*sides)


def _as_paid_days(days: Amount, rate: Amount) -> Amount:
    """Working days count as days when they are multiplied by a daily rate."""
    is_paid = days.unit.above.kind == "working time" and rate.unit.below == named("day")
    return days._replace(unit=named("day").times(days.unit.below.inverse)) if is_paid else days


def _turning_power(work: Work, result: Amount, speed: Amount, *, is_torque: bool) -> Amount:
    """The result of torque times a turning speed, or of power divided by one."""
    unit = named("newton").times(named("metre")) if is_torque else result.unit
    is_converted = speed.unit.size.pi or speed.unit.below != named("second")
    marks = (TURNING,) if is_converted else ()
    return work.arithmetic.rescale(result, unit)._replace(marks=marks, factors=result.factors + speed.factors)


def _decided(work: Work, a: Amount, b: Amount) -> tuple[Amount, Amount]:
    a, b = (work.amount(_as_torque(_electrical(one, other), other)) for one, other in ((a, b), (b, a)))
    for one, other in (a, b), (b, a):
        shared = {root for root, _ in one.unit.dimension} & {root for root, _ in other.unit.dimension}
        if one.unit.kind == "length" and shared:
            check_reading(one.unit, other.unit)
    return a, b


def _electrical(one: Amount, other: Amount) -> Amount:
    """Reads F as farads, C as coulombs and H as henries beside an electrical amount, and H beside hertz."""
    if (one.unit.kind != "temperature" and one.unit.typed != "H") or other.unit.has("temperature"):
        return one
    if one.unit.typed == "H" and other.unit.kind == "frequency":
        return _in_meaning(one, lambda unit: unit.kind != "time")
    return _in_meaning(one, lambda unit: "ampere" in dict(unit.dimension).keys() & dict(other.unit.dimension))


def _as_torque(one: Amount, other: Amount) -> Amount:
    """Reads the pounds of lb-ft as a force when the other amount is a turning speed."""
    if other.unit.above.kind != "angle" and other.unit.kind != "rotation speed":
        return one
    return _in_meaning(one, lambda unit: unit.dimension == named("joule").dimension)


def _in_meaning(amount: Amount, fits: Callable[[Unit], bool]) -> Amount:
    """The amount in the first meaning of its unit that fits, or as it was if none does."""
    return decide(amount, unit) if (unit := next(filter(fits, meanings_of(amount)), None)) else amount


def _scale(work: Work, a: Amount, b: Amount, divide: bool, name: str) -> Amount:
    """Multiplies or divides where one of the two is a plain number or a percentage."""
    if (
        not divide
        and (b.unit or b.marks)
        and (not a.unit or (a.is_percentage and b.unit and not b.is_percentage))
    ):
        a, b = b, a
    factor = work.number(b)
    if divide:
        factor = work.reals.divide(ONE, factor)
    if a.is_percentage and divide == b.is_percentage:
        a = Amount(work.number(a), is_rough=a.is_rough, marks=() if divide else (SCALED,))
    if b.marks and not a.unit:
        a = a._replace(marks=(), factors=())
    scaled = work.arithmetic.scale(a, factor, b.is_rough)
    if a.unit and (a.unit.below or a.marks) and not b.unit:
        if name:
            return pay_periods.times_a_name(work, scaled, name, Amount(factor).figure, divide=divide)
        if not b.marks:
            return pay_periods.times_a_number(work, scaled, Amount(factor).figure)
    return scaled if a.unit or not a.marks else settled(work, scaled)


def _sensible(work: Work, amount: Amount) -> Amount:
    """Drops a percentage from a unit that has more, and refuses money times money."""
    above = amount.unit.above.terms
    if len(above) > 1 and amount.unit.has("proportion"):
        kept = tuple(term for term in amount.unit.terms if term.unit.kind != "proportion" or term.power < 0)
        amount = work.arithmetic.rescale(amount, Unit(kept))
    if any(term.unit.kind == "money" and term.power > 1 for term in amount.unit.terms):
        raise Mismatch("money times money means nothing. Leave the currency off one of them")
    return amount


def check_price(amount: Amount) -> None:
    """Refuses a result such as money times hours. On the way, as in $5 * 3 h / 2 h, that is allowed."""
    if not amount.unit.terms[1:]:
        return
    above = amount.unit.above
    if amount.unit.priced_by.has("time") and ("second", -2) in amount.unit.dimension:
        raise Ambiguous("this is per time twice. To change a price's period, write it like: to per month")
    if above.has("working time") and amount.unit.below.kind == "time" and len(above.terms) > 1:
        raise Ambiguous("say how long a working day is, as in 8 hours a day")
    if above.has("money") and len(above.terms) > 1:
        other = Unit(tuple(term for term in above.terms if term.unit.kind != "money")).name(plural=False)
        raise Ambiguous(f"say what the price is for, as in 'per {other}'")


def check_times(result: Unit, written: Iterable[Unit]) -> None:
    """Refuses a unit that comes of leaving out how often something happens, as in 60 W * 24 hours * 30 days.

    Nobody wants hours squared, mile days or miles per day squared. Seconds are left to physics.
    """
    times = [term for term in result.terms if term.unit.kind in ("time", "working time")]
    periods = {t.unit.name for unit in written for t in unit.terms if t.unit.kind in ("time", "working time")}
    spans = [term.power for term in times if term.power > 0]
    if sum(spans) > 1 and len(periods) > 1:
        raise Ambiguous("this multiplies two times. Say how often the shorter comes, as in 8 hours a day")
    if any(term.power < -1 and term.unit.size.factor >= named("day").size.factor for term in times):
        raise Ambiguous("this is per time twice. Say what each number counts, as in 5 days a week")
    is_long = any(term.power > 0 and term.unit.size.factor >= 60 for term in times)
    if is_long and not result.below and any(result.has(kind) for kind in ("length", "mass", "volume")):
        raise Mismatch(f"nothing is measured in {result.name()}. Say how often, as in 5 km a day")


def unit_price(work: Work, outlay: Operand, measure: Operand) -> Amount:
    return multiply(work, outlay, measure, divide=True)._replace(marks=(pay_periods.PAID_FOR,))


def at(work: Work, one: Operand, other: Operand) -> Operand:
    """Multiplies or divides by a rate, whichever cancels a unit: 350 g at €24 per kg, 147 GB at 80 Mbps."""
    if not (isinstance(one, Amount) and isinstance(other, Amount)):
        return timekeeping.on(work, one, other)
    a, b = _decided(work, one, other)
    a, b = counts.to_cancel(work, a, b.unit), counts.to_cancel(work, b, a.unit)
    is_by_period = b.unit.priced_by.kind == "time" or b.unit.priced_by.name() == "nights"
    if ((not a.unit or a.unit.kind == "thing") and b.unit.lone) or (a.unit.kind == "thing" and is_by_period):
        return multiply(work, a, b)
    if b.unit.kind == "money" and a.unit.name(plural=False) in _PRICED_BY:
        work.remarks.append(f"the price is taken as per {a.unit.name(plural=False)}")
        return multiply(work, a, b._replace(unit=b.unit.times(a.unit.inverse)))
    is_worked = a.unit.kind == "working time" and b.unit.below == named("day")
    if is_worked or _shares(a.unit.above, b.unit.below) or _shares(a.unit.below, b.unit.above):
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
    if _is_plain(base) and _is_plain(exponent) and work.reals.sign(base.number) > 0:
        return Amount(
            work.reals.power(base.number, exponent.number), PLAIN, base.is_rough or exponent.is_rough
        )
    return _power_of_amount(work, base, exponent)


def _power_of_amount(work: Work, base: Operand, exponent: Operand) -> Amount:
    reals, a, times = work.reals, settled(work, work.amount(base)), work.number(exponent)
    if is_relative(a) and times != 1:
        if times not in (4, -4):  # Only the law of radiation has a fourth power.
            raise temperatures(work).doubt(a)
        a = temperatures(work).absolute(a)
    is_rough = a.is_rough or work.amount(exponent).is_rough
    if reals.sign(a.number) < 0 and reals.whole(times) is None:
        work.remarks.append("this is the real root of the negative number")
    if not a.unit.dimension or a.unit.kind == "angle":
        return Amount(reals.power(work.number(a), times), is_rough=is_rough)
    if not isinstance(times, Fraction) or a.unit.has("money"):
        raise ToolError(f"{a.unit.name()} have no such root or power")
    if any((term.power * times).denominator > 1 for term in a.unit.terms):
        roots = dict(a.unit.dimension)
        if roots.keys() <= _SI.keys() and all((n * times).denominator == 1 for n in roots.values()):
            terms = (
                Term(named(name).terms[0].unit, roots[root]) for root, name in _SI.items() if root in roots
            )
            a = work.arithmetic.rescale(a, Unit(tuple(terms)))
    result = work.arithmetic.power(a, times)
    if is_relative(result) and times != 1:
        result = as_difference(result)
    return result._replace(marks=(DERIVED,))


def negate(work: Work, value: Operand) -> Amount:
    amount = value if isinstance(value, Amount) else work.amount(value)
    return work.arithmetic.negate(Amount(amount.number) if isinstance(amount, Growth) else amount)


def bits(work: Work, operator: str, one: Operand, other: Operand) -> Amount:
    """Applies a bitwise operator. Negative numbers are in two's complement of unlimited width."""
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
