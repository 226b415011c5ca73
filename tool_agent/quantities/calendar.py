"""Arithmetic on days and moments. Months vary in length, and so do days when the clocks change."""

from datetime import UTC, date, datetime, timedelta
from fractions import Fraction

from tool_agent.errors import ToolError

SECONDS_AN_HOUR, SECONDS_A_DAY = 3600, 86400
OUT_OF_RANGE = "That falls outside the calendar, which runs from year 1 to year 9999."


def month_end(year: int, month: int) -> date:
    return date(year, 12, 31) if month == 12 else date(year, month + 1, 1) - timedelta(1)


def add_months(day: date, months: int) -> date:
    """Add calendar months. If the new month is too short for the day, return its last day."""
    year, month = divmod(12 * day.year + day.month - 1 + months, 12)
    if not date.min.year <= year <= date.max.year:
        raise ToolError(OUT_OF_RANGE)
    last = month_end(year, month + 1)
    return last.replace(day=min(day.day, last.day))


def whole_months(first: date, last: date) -> tuple[int, int]:
    """The whole months from one day to a later one, and the days left over."""
    months = 12 * (last.year - first.year) + last.month - first.month
    if add_months(first, months) > last:
        months -= 1
    return months, (last - add_months(first, months)).days


def count_of(months: int, start: date, end: date) -> Fraction:
    """Count the periods of `months` months between two days.

    An unfinished one counts by its share of days.
    """
    if end < start:
        return -count_of(months, end, start)
    whole = whole_months(start, end)[0] // months
    reached = add_months(start, whole * months)
    if reached == end:
        return Fraction(whole)
    return whole + Fraction((end - reached).days, (add_months(start, (whole + 1) * months) - reached).days)


def later(moment: datetime, by: timedelta) -> datetime:
    """Add elapsed time to a moment. Plain addition would be wrong across a change of the clocks."""
    return (moment.astimezone(UTC) + by).astimezone(moment.tzinfo)


def seconds_in(span: timedelta) -> Fraction:
    return Fraction(span // timedelta(microseconds=1), 10**6)


def duration_of(seconds: Fraction) -> timedelta:
    return timedelta(microseconds=round(seconds * 10**6))


def elapsed(start: datetime, end: datetime) -> Fraction:
    """Return the seconds that pass between two moments."""
    return seconds_in(end.astimezone(UTC) - start.astimezone(UTC))
