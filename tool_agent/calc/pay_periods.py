"""Rules for a price or a wage by the period: moving it to another, and multiplying it by a count of them."""

from fractions import Fraction

from tool_agent.calc.by_hand import is_near
from tool_agent.calc.work import Work
from tool_agent.errors import Ambiguous
from tool_agent.quantities.units import Unit
from tool_agent.quantities.values import Amount
from tool_agent.reading.units.vocabulary import named

# An hourly price below this is taken to be a machine's, which runs all day, and not a wage.
LEAST_WAGE = 5
WORKING_HOURS_A_YEAR = 2000
_DROPPED = "the number is taken to change the period, so this is no longer per {}"
_KEPT = "this is still per {0}; for a total, write {0}s after the number"
_HOUR, _DAY = 3600, 86400
# The hours in each period: first by the calendar, and then as working hours.
_PERIODS = (
    {"hour": 1, "day": 24, "week": 168, "fortnight": 336, "month": 730.5, "year": 8766},
    {"hour": 1, "day": 7.75, "week": 38.75, "month": 168, "year": 2015},
)


def check_hours(work: Work, price: Amount, period: Unit) -> None:
    """Refuses to turn hourly pay into daily or yearly pay, or back, unless the working hours are given."""
    if not price.unit.priced_by.kind == period.kind == "time":
        return
    given = price.unit.below.size.factor
    shorter, longer = sorted((given, period.size.factor))
    if shorter < _DAY <= longer:
        paid = _HOUR if given == shorter else named("year").size.factor / WORKING_HOURS_A_YEAR
        if abs(price.figure) * paid / given >= LEAST_WAGE:
            raise Ambiguous(
                "this could count the hours worked or every hour. "
                "Multiply or divide by them first, as in 37.5 hours a week or 24 hours a day"
            )
        work.notes.append("Every hour is counted, day and night.")
    elif shorter == _DAY < longer:
        work.notes.append("Every day is counted, weekends too.")


def without_period(work: Work, rate: Amount, factor: Fraction) -> Amount:
    """Drops the period of a rate whose factor changes it, as in £325 a week times 52.

    A small factor, such as 2 or 3, leaves the period as it is.
    """
    period = rate.unit.below.name(plural=False)
    if not rate.unit.above or (period == "hour" and not rate.unit.has("money")):
        return rate
    ratios = {
        (name, size / hours[period]) for hours in _PERIODS if period in hours for name, size in hours.items()
    }
    periods = sorted(
        {name for name, ratio in ratios if not 1 / 4 < ratio < 4 and is_near(factor, ratio, 0.07)}
    )
    if not periods:
        if rate.unit.priced_by and factor.denominator == 1 and factor > 1:
            work.remarks.append(_KEPT.format(period))
        return rate
    work.remarks.append(_DROPPED.format(period))
    marks = (f"was per {period}", *(f"now per {name}" for name in periods))
    return Amount(rate.number, rate.unit.above, rate.is_rough, marks=marks)


def with_period_back(work: Work, amount: Amount, period: Unit, state: str = "was") -> Amount:
    """Gives a period to an amount that has lost its own, once the rest of the line shows which it is.

    In £30/day * 7 * 3 days it "was" per day all along, and in £325 a week * 52 in GBP per year it is "now"
    per year.
    """
    if (
        not amount.marks
        or amount.unit.below
        or f"{state} per {period.name(plural=False)}" not in amount.marks
    ):
        return amount
    work.remarks[:] = [each for each in work.remarks if each != _DROPPED.format(period.name(plural=False))]
    return Amount(amount.number, amount.unit.times(period.inverse), amount.is_rough)


def as_total(work: Work, price: Amount, other: Amount) -> Amount:
    """Drops the period of a multiplied price that is added to plain money, as in £30 a month * 24 + £99."""
    period, times = price.unit.priced_by, price.scaled_by
    if not (is_period(period) and other.unit.kind == "money" and times.denominator == 1 and times > 1):
        return price
    kept = _KEPT.format(period.name(plural=False))
    work.remarks[:] = [each for each in work.remarks if each != kept]
    work.remarks.append(f"the number is taken to count {period.name()}")
    return Amount(price.number, price.unit.above, price.is_rough)


def is_period(unit: Unit) -> bool:
    return unit.kind == "time" or unit.name() == "nights"


def nights_as_days(work: Work, amount: Amount, other: Unit) -> Amount:
    """Counts nights as days where they can then cancel, as in £120 a night * 2 weeks."""
    unit = amount.unit
    for night, period in (unit.above, other.below), (unit.below, other.above):
        is_long = period.kind == "time" and period.size.factor >= _DAY
        if is_long and night.name() == "nights":
            work.remarks.append("a night is counted for each day")
            day = named("day").terms[0].unit
            terms = (term._replace(unit=day) if term.unit == night.lone else term for term in unit.terms)
            return Amount(amount.number, Unit(tuple(terms)), amount.is_rough)
    return amount
