"""Rules for a price or a wage by the period, when it is multiplied, added or moved to another period.

A bare number beside such a price may count periods, or may count people who each pay it. The figure is the
same either way, so the product keeps marks that say what happened, and a later step decides or refuses.
"""

from fractions import Fraction

from tool_agent.calc.by_hand import is_near
from tool_agent.calc.counts import counts_people
from tool_agent.calc.label_words import words_in
from tool_agent.calc.work import Work
from tool_agent.errors import Ambiguous, Mismatch
from tool_agent.quantities.calendar import SECONDS_A_DAY, SECONDS_AN_HOUR
from tool_agent.quantities.units import Unit
from tool_agent.quantities.values import Amount
from tool_agent.reading.units.vocabulary import named, vocabulary

# An hourly price below this is taken to be a machine's, which runs all day, and not a wage.
LEAST_WAGE = 5
WORKING_HOURS_A_YEAR = 2000
TIMES_A_NUMBER = "times a number"  # The mark on a rate that was multiplied by a bare number.
PAID_FOR = "paid for"  # The mark on the £150 a night that "£600 for 4 nights" gives.
_PERIOD_DROPPED = "the number is taken to change the period, so this is no longer per {}"
_NUMBER_COUNTS = "the number is taken to count {}"
_PERIOD_KEPT = "this is still {}; for a total, write {} after the number"
# The hours in each period: first by the calendar, and then as working hours.
_HOURS_IN = (
    {"hour": 1, "day": 24, "week": 168, "fortnight": 336, "month": 730.5, "year": 8766},
    {"hour": 1, "day": 7.75, "week": 38.75, "month": 168, "year": 2015},
)


def check_hours(work: Work, price: Amount, period: Unit) -> None:
    """Refuses to turn hourly pay into daily or yearly pay, or back, unless the working hours are given."""
    if not price.unit.priced_by.kind == period.kind == "time":
        return
    given = price.unit.below.size.factor
    shorter, longer = sorted((given, period.size.factor))
    if shorter < SECONDS_A_DAY <= longer:
        paid = SECONDS_AN_HOUR if given == shorter else named("year").size.factor / WORKING_HOURS_A_YEAR
        if abs(price.figure) * paid / given >= LEAST_WAGE:
            raise Ambiguous(
                "this could count the hours worked or every hour. "
                "Multiply or divide by them first, as in 37.5 hours a week or 24 hours a day"
            )
        work.notes.append("Every hour is counted, day and night.")
    elif shorter == SECONDS_A_DAY < longer:
        work.notes.append("Every day is counted, weekends too.")


def times_a_number(work: Work, product: Amount, factor: Fraction) -> Amount:
    """Follows the period of an amount that has just been multiplied by a bare number.

    The period is dropped if the number changes it, as in £325 a week times 52, or if it is several units
    long, as in £90 every 3 months times 4.
    """
    per = product.unit.below
    if now := _periods_now(product):  # It has lost its period already, and this may change it again.
        others = (mark for mark in product.marks if not mark.startswith("now per "))
        later = (f"now per {name}" for period in now for name in _periods_after(period, factor))
        return product._replace(marks=(*others, *later))
    is_rate = product.unit.priced_by.lone or (product.unit.above and per.kind in ("time", "thing"))
    if not is_rate or product.unit.has("proportion"):
        return product
    if per.kind == "time" and per.size.factor < SECONDS_A_DAY and not product.unit.has("money"):
        return product
    if periods := _periods_after(per.name(plural=False), factor):
        return _without_period(work, product, periods)
    if factor.denominator > 1 or factor <= 1:
        return product
    if per.terms[0].per > 1:
        return _without_period(work, product, [])
    work.remarks.append(_kept(per))
    return product._replace(marks=(*{*product.marks} - {TIMES_A_NUMBER}, TIMES_A_NUMBER))


def times_a_name(work: Work, product: Amount, name: str, factor: Fraction, *, divide: bool) -> Amount:
    """Like `times_a_number`, for a name that may say what it counts, as `months` and `users` do."""
    words, per = words_in(name), product.unit.below
    units = [unit.lone for word in words for unit in vocabulary().look_up(word) if len(word) > 1]
    if not divide and product.unit.above and per.lone and per.lone in units:
        # The price may be for several of the unit, as in £90 every 3 months.
        for_one = work.arithmetic.rescale(product, product.unit.above.times(Unit.of(per.lone).inverse))
        return _without_period(work, for_one, _periods_after(per.lone.name, factor))
    if any(map(counts_people, words[-1:])):
        # Twelve users do not turn months into years, so the factor is not kept to be taken for that.
        return product._replace(factors=()) if product.unit.priced_by else product
    return times_a_number(work, product, factor)


def with_period_back(work: Work, amount: Amount, period: Unit) -> Amount:
    """Gives £30/day * 7 its period back, if it is then multiplied by days."""
    name, per = period.name(plural=False), amount.unit.below
    if TIMES_A_NUMBER in amount.marks and per and per.dimension == period.dimension:
        _withdraw(work, _kept(per))  # The period cancels now.
    if per or f"was per {name}" not in amount.marks:
        return amount
    _withdraw(work, _PERIOD_DROPPED.format(name))
    return Amount(amount.number, amount.unit.times(period.inverse), amount.is_rough)


def with_new_period(amount: Amount, wanted: Unit) -> Amount:
    """Gives an amount the period that its factors led to, now that it is wanted per some period.

    So £325 a week * 52 becomes a price per year, which can then be converted to one per month.
    """
    periods = _periods_now(amount) if wanted.kind == "time" else []
    if not periods:
        return amount
    if wanted.name(plural=False) in periods:
        periods = [wanted.name(plural=False)]
    elif periods[1:] or periods == ["day"]:  # £15 an hour * 8 may be for a day, or for a short week.
        raise Ambiguous("it is unclear what period this amount is for. Give the numbers their units")
    return Amount(amount.number, amount.unit.times(named(periods[0]).inverse), amount.is_rough)


def check_not_per_period(amount: Amount, other: Amount) -> None:
    """Refuses £15 an hour * 40 * 52 per month, whose "per" is likelier for the result than for the 52.

    In £15 an hour * 8 * 5 per week, the number does lead to that period.
    """
    per, periods = other.unit.below, _periods_now(amount)
    if periods and per.kind == "time" and not other.unit.above:
        later = [name for now in periods for name in _periods_after(now, other.figure)]
        if later and per.name(plural=False) not in later:
            raise Ambiguous(f"if '{other.unit.name()}' is for the result, put brackets around all before it")


def ready_to_add(work: Work, a: Amount, b: Amount, *, minus: bool) -> tuple[Amount, Amount]:
    """Decides whether two sums of money are added as totals or as rates."""
    are_alike = a.unit.dimension == b.unit.dimension
    if PAID_FOR in (*a.marks, *b.marks) and not (minus and are_alike):  # A difference compares unit prices.
        raise (Ambiguous if are_alike else Mismatch)(
            "a price 'for' several could be added whole, or as the price of one. "
            "Leave out what it is for, or write / in place of 'for'"
        )
    a, b = (
        with_new_period(one, per) if per.name(plural=False) in _periods_now(one) else one
        for one, per in ((a, b.unit.below), (b, a.unit.below))
    )
    is_multiplied = [TIMES_A_NUMBER in x.marks for x in (a, b)]
    if a.unit.below == b.unit.below or not any(is_multiplied):
        return a, b
    if a.unit.dimension == b.unit.dimension:  # Not `are_alike`, since a period may have changed.
        per = (a if is_multiplied[0] else b).unit.below
        raise Ambiguous(
            f"a number here may count {per.name()}, or those who pay. "
            f"Write what it counts, as in * 6 {per.name()} or * 6 people"
        )
    if not all(TIMES_A_NUMBER in x.marks or not x.unit.below for x in (a, b)):
        return a, b
    for per in filter(None, (a.unit.below, b.unit.below)):
        _withdraw(work, _kept(per))
        work.remarks.append(_NUMBER_COUNTS.format(per.name()))
    return Amount(a.number, a.unit.above, a.is_rough), Amount(b.number, b.unit.above, b.is_rough)


def changes_period(factor: Fraction) -> bool:
    """Whether it is just the number of one period in another, as 12 and 1/52 are."""
    counts = (52 / 12, 7, 12, 26, 52, 365)
    return any(is_near(factor, count**power) for count in counts for power in (1, -1))


def _periods_after(period: str, factor: Fraction) -> list[str]:
    """The periods that are about this many times as long as the one named."""
    ratios = {
        (name, size / hours[period]) for hours in _HOURS_IN if period in hours for name, size in hours.items()
    }
    return sorted({name for name, ratio in ratios if not 1 / 4 < ratio < 4 and is_near(factor, ratio, 0.07)})


def _periods_now(amount: Amount) -> list[str]:
    marks = () if amount.unit.below else amount.marks
    return [mark.removeprefix("now per ") for mark in marks if mark.startswith("now per ")]


def _without_period(work: Work, rate: Amount, periods: list[str]) -> Amount:
    old = rate.unit.below.inverse.name().removeprefix("per ")
    _withdraw(work, _kept(rate.unit.below))
    work.remarks.append(
        _PERIOD_DROPPED.format(old)
        if rate.unit.below.kind == "time"
        else _NUMBER_COUNTS.format(rate.unit.below.name())
    )
    marks = (f"was per {old}", *(f"now per {name}" for name in periods))
    return Amount(rate.number, rate.unit.above, rate.is_rough, marks=marks)


def _kept(per: Unit) -> str:
    return _PERIOD_KEPT.format(per.inverse.name(), per.terms[0].unit.plural)


def _withdraw(work: Work, remark: str) -> None:
    work.remarks[:] = [each for each in work.remarks if each != remark]
