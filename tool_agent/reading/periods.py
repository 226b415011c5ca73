"""Weeks, months, quarters and years, and a day picked out of one: the second Tuesday of March."""

import re
from datetime import date, timedelta
from functools import cache

from tool_agent.errors import ToolError
from tool_agent.quantities.calendar import OUT_OF_RANGE, add_months, month_end
from tool_agent.quantities.printing import MONTHS, WEEKDAYS, show
from tool_agent.quantities.values import Period
from tool_agent.reading.numbers import ORDINALS

_AHEAD = {"next": 1, "last": -1}
_MONTHS_IN = {"month": 1, "quarter": 3, "year": 12}
_NTH = rf"(?P<nth>{'|'.join(ORDINALS)}|\d{{1,3}}(?:st|nd|rd|th)|last|final)"
_RELATIVE = r"(?:(this|next|last) )?(week|weekend|month|quarter|year)"
_YEAR = r"(?:(?: of| in)? (?P<year>\d{4}))?"


def position(word: str, names: tuple[str, ...]) -> int | None:
    """Return the index of the name that a word spells, in full or shortened to three letters or more."""
    return _spellings(names).get(word)


@cache
def _spellings(names: tuple[str, ...]) -> dict[str, int]:
    return {name[:end].lower(): at for at, name in enumerate(names) for end in range(3, len(name) + 1)}


def with_years(words: str, today: date) -> str:
    """Replace "this year", "next year" and "last year" with the year in digits."""
    if "year" not in words:
        return words
    return re.sub(r"\b(this|next|last) year\b", lambda m: str(today.year + _AHEAD.get(m[1], 0)), words)


def read_period(text: str, today: date) -> Period | None:
    """Read a period such as `next week`, `the weekend`, `March 2027`, `Q3`, `2028` or `ISO week 23 2027`."""
    words = with_years(" ".join(text.lower().replace(",", " ").split()).removeprefix("the "), today)
    words = re.sub(r"^month (?:of )?(?=[a-z]{3})", "", words)
    try:
        return _relative_period(words, today) or _calendar_period(words, today)
    except (ValueError, OverflowError):
        raise ToolError(f"There is no such period as {text!r}. {OUT_OF_RANGE}") from None


def one_period_earlier(words: str, today: date) -> date:
    """The day from which to read a period again, to find the last one. A period such as "next week" stays."""
    if not (relative := re.search(_RELATIVE + "$", words.lower())):
        return add_months(today, -12)
    if relative[1]:
        return today
    months = _MONTHS_IN.get(relative[2])
    return add_months(today, -months) if months else today - timedelta(weeks=1)


def day_in_period(words: str, today: date) -> date | None:
    """Read a day such as "last friday of march". The words must be in lower case, without "the"."""
    if not (parts := re.fullmatch(r"(.+?) (?:of|in) (.+)", words)):
        return None
    which = {"end": "last day", "start": "first day", "beginning": "first day"}.get(parts[1], parts[1])
    picked = re.fullmatch(rf"(?:{_NTH} )?(?P<name>[a-z]+)|day (?P<number>\d{{1,3}})", which)
    name = picked["name"] or "day" if picked else ""
    weekday = position(name, WEEKDAYS)
    if not picked or (weekday is None and name != "day") or not (period := read_period(parts[2], today)):
        return None
    days = _days_in(period, weekday)
    if not (nth := picked["nth"] or picked["number"]):
        return days[0] if len(days) == 1 else None
    count = len(days) if nth in ("last", "final") else ORDINALS.get(nth) or int(nth.rstrip("stndrh"))
    if not 0 < count <= len(days):
        counted = "days" if weekday is None else f"{WEEKDAYS[weekday]}s"
        raise ToolError(f"There is no such date: {show(period)} has {len(days)} {counted}.")
    return days[count - 1]


def nth_weekday(year: int, month: int, weekday: int, index: int) -> date:
    return _days_in(_months(year, month, 1), weekday)[index]


def _days_in(period: Period, weekday: int | None) -> list[date]:
    days = (period.first + timedelta(n) for n in range((period.last - period.first).days + 1))
    return [day for day in days if weekday in (None, day.weekday())]


def _relative_period(words: str, today: date) -> Period | None:
    if not (match := re.fullmatch(_RELATIVE, words)):
        return None
    ahead = _AHEAD.get(match[1], 0)
    if length := _MONTHS_IN.get(match[2]):
        first = add_months(today.replace(day=1), ahead * length - (today.month - 1) % length)
        return _months(first.year, first.month, length)
    monday = today + timedelta(days=-today.weekday(), weeks=ahead)
    return Period(monday + timedelta(5 if match[2] == "weekend" else 0), monday + timedelta(6))


def _calendar_period(words: str, today: date) -> Period | None:
    if match := re.fullmatch(r"(?:year )?(\d{4})", words):
        return _months(int(match[1]), 1, 12)
    if match := re.fullmatch(r"(\d{4})-w(\d\d)", words):
        words = f"week {match[2]} {match[1]}"
    if match := re.fullmatch(rf"(?:iso |calendar )?week (?:number )?(?P<week>\d\d?){_YEAR}", words):
        # Around New Year, the current week may be counted in the other year, and so may those next to it.
        current = today.isocalendar()
        year = int(
            match["year"] or (current.year if abs(int(match["week"]) - current.week) < 5 else today.year)
        )
        if not 0 < int(match["week"]) <= (weeks := date(year, 12, 28).isocalendar().week):
            raise ToolError(f"There is no such week: {year} has {weeks} ISO weeks.")
        monday = date.fromisocalendar(year, int(match["week"]), 1)
        return Period(monday, monday + timedelta(6))
    if match := re.fullmatch(rf"(?:(?:q|quarter )(?P<number>[1-4])|{_NTH} quarter){_YEAR}", words):
        nth = match["number"] or match["nth"]
        quarter = 4 if nth in ("last", "final") else ORDINALS.get(nth) or int(nth.rstrip("stndrh"))
        return _months(int(match["year"] or today.year), 3 * quarter - 2, 3)
    match = re.fullmatch(rf"(?P<month>[a-z]+){_YEAR}", words)
    if match and (index := position(match["month"], MONTHS)) is not None:
        return _months(int(match["year"] or today.year + (index + 1 < today.month)), index + 1, 1)
    return None


def _months(year: int, month: int, count: int) -> Period:
    return Period(date(year, month, 1), month_end(year, month + count - 1))
