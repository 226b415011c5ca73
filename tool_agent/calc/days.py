"""Functions of days and periods: ages, week numbers, Unix time, holidays by name."""

from datetime import UTC, date, datetime, timedelta
from fractions import Fraction
from functools import partial

from tool_agent.calc import timekeeping
from tool_agent.calc.function_row import ONE_OR_TWO, TWO_ARGUMENTS, Function
from tool_agent.calc.timekeeping import day_of, latest
from tool_agent.calc.tree import DAY, EITHER, TIME, Holiday, Operand
from tool_agent.calc.work import Work
from tool_agent.errors import ToolError
from tool_agent.quantities.calendar import duration_of, whole_months
from tool_agent.quantities.printing import counted, show
from tool_agent.quantities.values import Amount, Day, Moment, Period
from tool_agent.reading.units.vocabulary import named

MILLISECONDS_FROM = 10**11  # As seconds, that would be after the year 5000.


def _present(work: Work, other: Operand) -> Day | Moment:
    return Day(work.around.today) if isinstance(other, Day) else timekeeping.now(work)


def _age(work: Work, born: Operand, on: Operand | None = None) -> Amount:
    first, last = day_of(latest(work, born)), work.around.today if on is None else day_of(on)
    if last < first:
        raise ToolError("that is before the birth")
    months, days = whole_months(first, last)
    work.notes.append(
        f"On {show(Day(last))}: {counted(year=months // 12, month=months % 12, day=days) or 'born'}."
    )
    return Amount(Fraction(months // 12), named("year"))


def _week(work: Work, value: Operand) -> Amount:
    year, week, _ = day_of(value).isocalendar()
    work.remarks.append(f"ISO week, of {year}")
    return Amount(Fraction(week))


def _length(work: Work, period: Operand) -> Amount:
    """The days in a period, with both its first and its last day counted."""
    if not isinstance(period, Period):
        raise ToolError("a month, quarter or year belongs here")
    return Amount(
        Fraction((period.last - period.first).days + 1), named("day"), start=period.first - timedelta(1)
    )


def _inclusive(work: Work, start: Operand, end: Operand) -> Amount:
    span = timekeeping.between(work, Day(day_of(start)) if isinstance(start, Moment) else start, end)
    if not span.start or span.figure < 0:
        raise ToolError("two dates in order belong here")
    return _length(work, Period(span.start, span.start + timedelta(int(span.figure))))


def _from_unix(work: Work, value: Operand) -> Moment:
    count = work.amount(Amount(work.number(value))).figure
    if abs(count) >= MILLISECONDS_FROM:
        work.remarks.append("so large a number is taken as milliseconds")
        count /= 1000
    at = datetime(1970, 1, 1, tzinfo=UTC) + duration_of(count)
    return timekeeping.in_zone(work, Moment(at), work.around.here)


def _from_now(work: Work, value: Operand) -> Operand:
    """Adds a duration to now. Whole days give a date, and anything finer gives a moment."""
    duration = value if isinstance(value, Amount) else work.amount(value)
    day = named("day").size.factor
    is_fine = any(
        part.unit.kind == "time"
        and (size := part.unit.size.factor) <= 7 * day
        and (size < day or part.figure * size % day)
        for part in duration.parts or [duration]
    )
    start = timekeeping.now(work) if is_fine else Day(work.around.today)
    work.notes.append(f"Counted from {show(start)}.")
    return timekeeping.shift(work, start, duration)


def find_holiday(work: Work, holiday: Holiday) -> Day:
    """The date of a holiday. With no year, it is the next one from today on."""
    from tool_agent.reading.public_holidays import KNOWN_HOLIDAYS, Calendar

    usual, name = KNOWN_HOLIDAYS.get(holiday.name, ("", holiday.name))
    today, home = work.around.today, work.around.region.place
    own = home if name == holiday.name or home.startswith(usual) else ""
    for calendar in map(Calendar, filter(None, [holiday.country] if holiday.country else [own, usual])):
        years = [holiday.year] if holiday.year else range(today.year - 1, today.year + 2)
        found = [
            each for y in years if (each := calendar.holiday(name, y) or calendar.holiday(holiday.name, y))
        ]
        for day, title in found:
            if holiday.year or day >= today:
                work.remarks.append(f"{title} in {calendar.name}")
                last = max((each for each, _ in found if each <= today), default=day)
                return Day(day, days_since_last=(day - last).days)
    where = f"in {holiday.country or home}" if holiday.country or home else "without a country"
    raise ToolError(f"no holiday of that name is known {where}. Write it like: Thanksgiving 2028 in Canada")


def _weekday_from(step: int, work: Work, weekday: Operand, start: Operand) -> Day:
    """The nearest day after or before the start that falls on the same weekday as the first."""
    first = day_of(start)
    return Day(first + timedelta(step * ((step * (day_of(weekday).weekday() - first.weekday())) % 7 or 7)))


def _day_of_year(day: date) -> Amount:
    return Amount(Fraction(day.timetuple().tm_yday))


FUNCTIONS = (
    Function("age", _age, "age(1995-03-14, 2031-03-13) = 35", ONE_OR_TWO),
    Function("iso_week", _week, "iso_week(2027-08-19) = 33"),
    Function("day_of_year", lambda work, day: _day_of_year(day_of(day)), "day_of_year(2028-07-18) = 200"),
    Function(
        "date_of", lambda work, day: Day(day_of(day)), "date_of(2027-07-04 15:00) = 2027-07-04", gives=DAY
    ),
    Function(
        "end_of_year",
        lambda w, day: Day(date(day_of(day).year, 12, 31)),
        "end_of_year(2028-05-01) = 2028-12-31",
        gives=DAY,
    ),
    Function("from_unix", _from_unix, "from_unix(0) in UTC = 1970-01-01T00:00:00+00:00", gives=TIME),
    Function("from_now", _from_now, "from_now(3 days) - today = 3", gives=EITHER),
    Function("until", lambda w, end: timekeeping.span(w, _present(w, end), end), "until(tomorrow) = 1"),
    Function(
        "since",
        lambda w, start: timekeeping.span(w, latest(w, start), _present(w, start)),
        "since(yesterday) = 1",
    ),
    Function("inclusive", _inclusive, "inclusive(2027-03-01, 2027-03-05) = 5", TWO_ARGUMENTS),
    # These take a period or a place, which only a phrase can give them.
    Function("weekday_after", partial(_weekday_from, 1), arguments=TWO_ARGUMENTS, gives=DAY),
    Function("weekday_before", partial(_weekday_from, -1), arguments=TWO_ARGUMENTS, gives=DAY),
    Function("days_in", _length),
    Function("first_day", lambda work, period: Day(period.first), gives=DAY),
    Function("last_day", lambda work, period: Day(period.last), gives=DAY),
    Function("hours_ahead", timekeeping.gap, arguments=range(2, 4)),
)
