"""Multiplies and divides amounts: which units cancel, and which products mean nothing."""

from collections.abc import Iterable
from typing import TypeGuard

from tool_agent.calc import counts, pay_periods, timekeeping
from tool_agent.calc.by_hand import TURNING, settled, temperatures
from tool_agent.calc.tree import Operand
from tool_agent.calc.unit_meanings import with_meanings
from tool_agent.calc.work import Work, describe
from tool_agent.errors import Ambiguous, Mismatch, ToolError
from tool_agent.quantities.calendar import SECONDS_A_DAY
from tool_agent.quantities.printing import show_written
from tool_agent.quantities.reals import ONE, Real
from tool_agent.quantities.temperatures import is_relative
from tool_agent.quantities.units import PLAIN, Unit
from tool_agent.quantities.values import Amount
from tool_agent.reading.amounts import HOURS_OR_MINUTES, is_bare_clock
from tool_agent.reading.units.vocabulary import named

# In "40 litres at £1.43" the price is for one litre, and likewise for each of these units. Grams are not
# among them, since the price in "500 g at £3" may be for a kilogram.
_PRICED_BY = ("litre", "US gallon", "UK gallon", "kilowatt-hour", "hour", "day")
# Marks: on a plain number that is a multiple of a percentage, and on a product whose unit nobody chose.
SCALED, DERIVED = "scaled percentage", "derived"


def is_plain(value: Operand) -> TypeGuard[Amount]:
    """Whether it is a number with no unit or mark, so that it needs nothing but arithmetic."""
    return isinstance(value, Amount) and not (value.unit.terms or value.marks)


def multiply(work: Work, one: Operand, other: Operand, *, divide: bool = False, name: str = "") -> Amount:
    """Multiplies or divides. If one of the two is a plain number that has a name, that is `name`."""
    if is_plain(one) and is_plain(other):
        operate = work.reals.divide if divide else work.reals.multiply
        return Amount(operate(one.number, other.number), PLAIN, one.is_rough or other.is_rough)
    # Times a plain number, an amount may still turn out to be in another meaning of its unit.
    a, b = (x if isinstance(x, Amount) else work.amount(x) for x in (one, other))
    b = counts.as_divisor(b, a) if divide else b
    if not _has_measure(b) or not (divide or _has_measure(a)):
        return _scale(work, a, b, divide, name)
    a, b = with_meanings(work, a, b, divide=divide)
    if divide and b.figure == 1 and (rate := pay_periods.with_new_period(a, b.unit)) is not a:
        pay_periods.check_hours(work, rate, b.unit)
        work.note_units(rate.unit.below, b.unit)
        return work.arithmetic.rescale(rate, a.unit.times(b.unit.inverse))
    if not divide and (spent := counts.time_spent(work, a, b) or counts.time_spent(work, b, a)):
        return spent
    return _multiply_units(work, a, b, divide)


def _has_measure(amount: Amount) -> bool:
    return bool(amount.unit) and not amount.is_percentage


def _multiply_units(work: Work, a: Amount, b: Amount, divide: bool) -> Amount:
    """Multiplies or divides two amounts where the units matter."""
    for clock, partner in (a, b), (b, a):
        if is_bare_clock(clock) and partner.unit.kind == "length":
            raise Ambiguous(HOURS_OR_MINUTES)
    if divide:
        _check_price_divisor(a.unit, b.unit)
        counts.check_rate_cancels(a.unit, b.unit)
    else:
        a, b = _as_factor(work, a, b), _as_factor(work, b, a)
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
    result = _tidied(work, result)
    turning = {TURNING} & {*result.marks, *a.marks, *b.marks}
    marked = result._replace(marks=(DERIVED, *turning)) if result.unit else result
    return counts.without_counts(work, marked)


def _as_factor(work: Work, amount: Amount, other: Amount) -> Amount:
    """The amount with its period and its count put in terms of the other, which it is to multiply."""
    pay_periods.check_not_per_period(amount, other)
    amount = counts.in_terms_of(work, pay_periods.with_period_back(work, amount, other.unit), other.unit)
    return counts.for_each_day(work, amount, other.unit)


def _check_price_divisor(top: Unit, bottom: Unit) -> None:
    """Rules out the reading of "£2.35 for 400 g per kg" in which the divisor is 400 g per kg."""
    if top.kind == "money" and bottom.above.kind == bottom.below.kind in ("mass", "volume"):
        raise Mismatch(f"a price cannot be divided by {bottom.name()}")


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


def _scale(work: Work, a: Amount, b: Amount, divide: bool, name: str) -> Amount:
    """Multiplies or divides where one of the two is a plain number or a percentage."""
    if not divide and (b.unit or b.marks) and (not a.unit or (a.is_percentage and _has_measure(b))):
        a, b = b, a
    factor = work.number(b)
    if divide:
        factor = work.reals.divide(ONE, factor)
    if a.is_percentage and divide == b.is_percentage:
        a = Amount(work.number(a), is_rough=a.is_rough, marks=() if divide else (SCALED,))
    if b.marks and not a.unit:
        a = a._replace(marks=(), factors=())
    scaled = work.arithmetic.scale(a, factor, b.is_rough)
    if not a.unit:
        return settled(work, scaled) if a.marks else scaled
    return scaled if b.unit else _following_period(work, scaled, b, factor, name, divide)


def _following_period(
    work: Work, scaled: Amount, number: Amount, factor: Real, name: str, divide: bool
) -> Amount:
    """A rate, or what was one, with the period that the plain number leaves it."""
    if not (scaled.unit.below or scaled.marks):
        return scaled
    figure = Amount(factor).figure
    if name:
        return pay_periods.times_a_name(work, scaled, name, figure, divide=divide)
    return scaled if number.marks else pay_periods.times_a_number(work, scaled, figure)


def _tidied(work: Work, amount: Amount) -> Amount:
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
    if not times:
        return
    periods = {t.unit.name for unit in written for t in unit.terms if t.unit.kind in ("time", "working time")}
    spans = [term.power for term in times if term.power > 0]
    if sum(spans) > 1 and len(periods) > 1:
        raise Ambiguous("this multiplies two times. Say how often the shorter comes, as in 8 hours a day")
    if any(term.power < -1 and term.unit.size.factor >= SECONDS_A_DAY for term in times):
        raise Ambiguous("this is per time twice. Say what each number counts, as in 5 days a week")
    is_long = any(term.power > 0 and term.unit.size.factor >= 60 for term in times)
    if is_long and not result.below and any(result.has(kind) for kind in ("length", "mass", "volume")):
        raise Mismatch(
            f"nothing is measured in {result.name()}. Say how often the amount comes, such as 'a day'"
        )


def unit_price(work: Work, outlay: Operand, measure: Operand) -> Amount:
    """The value of "£600 for 4 nights", which is £150 a night."""
    return multiply(work, outlay, measure, divide=True)._replace(marks=(pay_periods.PAID_FOR,))


def at(work: Work, one: Operand, other: Operand) -> Operand:
    """Multiplies or divides by a rate, whichever cancels a unit: 350 g at €24 per kg, 147 GB at 80 Mbps."""
    if not (isinstance(one, Amount) and isinstance(other, Amount)):
        return timekeeping.on(work, one, other)
    a, b = with_meanings(work, one, other)
    a, b = counts.in_terms_of(work, a, b.unit), counts.in_terms_of(work, b, a.unit)
    if is_bare_clock(b) and not a.unit:  # It may be a pace, as in 10k at 5:30.
        raise Ambiguous(f"say what {show_written(b)} is, as in 5:30 min/km")
    if _is_count_at_price(a.unit, b.unit):
        return multiply(work, a, b)
    if b.unit.kind == "money" and _is_priced_by_one(a):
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


def _is_count_at_price(count: Unit, price: Unit) -> bool:
    """Whether the price is for each of the things counted, as in "3 at £5" and "2 rooms at £90 a night"."""
    if count.kind == "thing":
        return bool(price.lone) or price.priced_by.is_period
    return bool(price.lone and not count)


def _is_priced_by_one(amount: Amount) -> bool:
    """Whether a price after it is for one of its unit. That of "4 pints of milk" may be for the bottle."""
    name = amount.unit.name(plural=False)
    return name in _PRICED_BY or (name.endswith(" pint") and not amount.substance)


def _shares(one: Unit, other: Unit) -> bool:
    return bool(one and one.dimension == other.dimension)
