"""Dates and times in running text.

`dates.py` and `times.py` read a request, so they fill in a missing year and refuse a wrong weekday. A
sentence has to be taken as it stands. This finds where each date or time begins and ends, keeps note of what
it leaves out or claims, and asks those readers for the value.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from functools import cache, lru_cache
from typing import NamedTuple

from tool_agent.errors import ToolError
from tool_agent.quantities.calendar import SECONDS_A_DAY, SECONDS_AN_HOUR
from tool_agent.quantities.printing import MONTHS, WEEKDAYS
from tool_agent.reading.dates import dates_by_order, read_date
from tool_agent.reading.periods import position
from tool_agent.reading.times import read_time
from tool_agent.reading.zones import find_zone

PARTS_OF_DAY = {
    "morning": range(13),
    "afternoon": range(12, 19),
    "evening": range(16, 24),
    **dict.fromkeys(("night", "tonight", "overnight"), (*range(17, 24), *range(9))),
}
NAMED_HOURS = {"noon": 12, "midday": 12, "midnight": 0}
RELATIVE_DAYS = {"yesterday": -1, "today": 0, "tomorrow": 1}
STAMP = re.compile(r"\d{4}-\d\d-\d\d|\d\d:\d\d")  # a date or a time as programs write it
_LEAP_YEAR = date(2000, 1, 1)  # Any day of any month can be read in it.


class Date(NamedTuple):
    """A date as written. A part that the text leaves out is 0. Monday is weekday 1."""

    year: int
    month: int
    day: int
    weekday: int = 0

    @classmethod
    def of(cls, day: date) -> "Date":
        return cls(day.year, day.month, day.day, day.isoweekday())

    @property
    def whole(self) -> date | None:
        try:
            return date(self.year, self.month, self.day)
        except ValueError:
            return None


class DateInText(NamedTuple):
    """Where a date stands in a text, and each way to read it."""

    start: int
    end: int
    readings: tuple[Date, ...]


class ClockInText(NamedTuple):
    """`readings` are in seconds since midnight. Without am, pm or the like, it may be no time."""

    end: int
    digits: str
    has_half: bool
    readings: tuple[int, ...]


def _spellings(names: tuple[str, ...]) -> str:
    return "|".join(f"{name[:3]}(?:{name[3:]})?" for name in map(str.lower, names))


_MONTH = rf"(?:sept|{_spellings(MONTHS)})\b"
_WEEKDAY = rf"(?:tues|thurs?|{_spellings(WEEKDAYS)})\b"
_NTH = r"\d\d?(?:st|nd|rd|th)?"
_NO_MORE = r"(?![\w%°]|[.,:]\d| ?[ap]\.?m\b)"
_YEAR = rf"(?:\.?,?[ -](?P<year>[12]\d{{3}}){_NO_MORE})?"
_IN_DIGITS = r"\d{4}([-/.])\d\d?\1\d\d?(?!\d|\.\d)|\d\d?([-/.])\d\d?\2(?:\d{4}|(?<=/)\d\d)(?!\d|\.\d)"
_DAY_FIRST = (
    rf"(?:(?P<other>{_NTH})(?: ?- ?| to | and ))?(?P<day>{_NTH})(?: of |\. |[- ])(?P<month>{_MONTH}){_YEAR}"
)
_MONTH_FIRST = (
    rf"\b(?P<month>{_MONTH})\.? (?:(?:the )?(?P<day>{_NTH})(?:(?:-| to )(?P<other>{_NTH}))?{_NO_MORE}{_YEAR}"
    rf"|(?:of )?(?P<only>[12]\d{{3}}){_NO_MORE})"
)
_MONTH_BEFORE = rf"\b{_MONTH}\.? (?:the |of )?\Z"
_DAY_ALONE = re.compile(
    rf"(\d\d?)(st|nd|rd|th)?{_NO_MORE}(?= ?(?:[^\w\s/]|$|(?:at|is|and|to|in|with|or)\b))", re.M
)
_WEEKDAY_BEFORE = (
    rf"\b({_WEEKDAY})(?:(?<!day)\.)?(?: (?:morning|afternoon|evening|night|today)| in [a-z]+)?"
    r"(?:[ ,(|:—-]|\b(?:the|on|at [\d:]+(?: ?[ap]m)?,?) )*+\Z"
)
_WEEKDAY_AFTER = (
    r"(?P<verb>(?:\)?[,.]? (?:which|that|it|this))?\)?"
    r"(?:'s|,? (?:is going to be|is|was|will be|would be|falls"
    r"|fell|lands|will fall|ist|war|fällt|est|était|tombe|sera|es|fue|será|cae|è|é))(?: on| auf| en)?"
    r"|\n[- ]{0,2}(?:weekday|day of (?:the )?week|day)(?=:))?"
    rf"[ ,(|:—-]{{1,4}}(?:(?:a|ein|einen|un|una|um|uma) )?(?P<name>{_WEEKDAY})(?!'s)"
    rf"(?!(?: to | through | ?- ?)[a-z]{{3,6}}day|\.?,? (?:the )?"
    rf"(?:{_NTH}\.? (?:of )?{_MONTH}|{_MONTH}\.? \d|\d{{4}}-))"
)
_AT_A_TIME = re.compile(r"day at [\d:]+(?: ?[ap]m)?(?:,| on) \Z")
_STARTING_POINT = re.compile(r"\b(?:after|before|from|nach|vor|après|avant) (?:\w{1,9} |today,? \(?)?\Z")
_HALF = r" ?(?:[ap]\. ?m\.|[ap]m\b|in the (?:morning|afternoon|evening))"
_CLOCK = (
    rf"(?P<digits>\d\d?(?::\d\d(?::\d\d(?:\.\d+)?)?(?![\d]|:\d)|h\d\d\b"
    rf"|(?:\.\d\d)?(?={_HALF}| o'clock| noon| midnight)"
    rf"|(?=(?: ?- ?| to | and | or )\d\d?(?::\d\d)?{_HALF})))"
    rf"(?: o'clock)?(?P<half>{_HALF}| noon| midnight)?"
    rf"(?=(?:(?: ?- ?| to | and | or )\d\d?(?::\d\d)?(?P<later>{_HALF}))?)"
)
_OFFSET_BEFORE = re.compile(r"(?:(?:utc|gmt) ?[-+] ?|(?<=\()[-+]|(?<=:\d\d:\d\d)[-+]|(?<=\d:\d\d)\+)\Z")
_OFFSET = re.compile(r"\d\d?(?::?\d\d)?(?!\d)")
_TIME_WORD = re.compile(
    rf"\b(?=[a-z]{{3}})(?:(?P<weekday>{_WEEKDAY})|(?P<relative>{'|'.join(RELATIVE_DAYS)})|(?P<weekend>weekend)"
    rf"|(?P<part>{'|'.join(PARTS_OF_DAY)})s?|(?P<hour>{'|'.join(NAMED_HOURS)}))\b"
)
_BARE_HOUR = re.compile(r"\bat (1?\d)(?:\.([0-5]\d))?\b(?![:.,]\d| ?[%°]| ?[ap]\.?m)")


def dates_at(text: str, lower: str, at: int, floor: int) -> list[DateInText]:
    """The date that the digits at `at` belong to, or both ends of "3-5 May". None starts before `floor`."""
    found: list[DateInText] = []
    if digits := re.compile(_IN_DIGITS).match(lower, at):
        found = [DateInText(at, digits.end(), days)] if (days := dates_in_digits(digits[0])) else []
    elif match := _named_month(text, lower, at, floor):
        month, year = _number_of(match["month"], MONTHS), int(match["year"] or 0)
        if not match["day"]:
            return [DateInText(*match.span(), (Date(int(match["only"]), month, 0),))]
        groups = sorted((group for group in ("day", "other") if match[group]), key=match.start)
        found = [DateInText(*match.span(g), (Date(year, month, _day_of(match[g], month)),)) for g in groups]
        found[0] = found[0]._replace(start=match.start())
        found[-1] = found[-1]._replace(end=match.end())
    elif (day := _DAY_ALONE.match(lower, at)) and 1 <= int(day[1]) <= 31:
        before = lower[max(at - 5, 0) : at]
        follows_weekday = re.fullmatch(rf"\W?{_WEEKDAY} ", before) and text[at - 4].isupper()
        if follows_weekday or (day[2] and before.endswith("the ")):
            found = [DateInText(at, day.end(), (Date(0, 0, int(day[1])),))]
    return [_with_weekday(text, lower, found[0], floor)] if len(found) == 1 else found


def clock_at(lower: str, at: int) -> ClockInText | None:
    if not (match := re.compile(_CLOCK).match(lower, at)):
        return None
    digits, half = match["digits"], match["half"] or ""
    readings = _clocks(digits, half, match["later"] or "")
    return (
        ClockInText(match.end(), digits, bool(half), readings) if readings or half or ":" in digits else None
    )


def offset_at(lower: str, at: int) -> tuple[int, int, int] | None:
    """The start, the end and the minutes east of an offset such as UTC+9, whose digits are at `at`."""
    sign, digits = _OFFSET_BEFORE.search(lower, max(at - 6, 0), at), _OFFSET.match(lower, at)
    if not (sign and digits and (len(sign[0]) > 1 or ":" in digits[0])):
        return None
    minutes = _minutes_east(f"utc{sign[0].strip()[-1]}{digits[0]}")
    return None if minutes is None else (sign.start(), digits.end(), minutes)


def time_words(lower: str, start: int, end: int) -> Iterator[re.Match[str]]:
    """The words for a day or an hour. `lastgroup` is weekday, relative, weekend, part or hour."""
    return _TIME_WORD.finditer(lower, start, end)


def loose_times(lower: str) -> Iterator[tuple[str, int]]:
    """Times with no colon, am or pm, such as "noon" and "at 7", each with its seconds since midnight."""
    for match in time_words(lower, 0, len(lower)):
        if match["hour"]:
            yield match[0], NAMED_HOURS[match[0]] * SECONDS_AN_HOUR
    for match in _BARE_HOUR.finditer(lower):
        for hour in int(match[1]), (int(match[1]) + 12) % 24:
            yield match[0], hour * SECONDS_AN_HOUR + int(match[2] or 0) * 60


@lru_cache(4096)
def dates_in_digits(digits: str) -> tuple[Date, ...]:
    """A date such as 03/04/2027, in each order that can read it."""
    days = dict.fromkeys(dates_by_order(digits).values())
    return tuple(Date(day.year, day.month, day.day) for day in days)


@lru_cache(4096)
def month_in(cell: str) -> Date | None:
    """The date in a table's cell, where a month alone may be written as 2026-10."""
    if not re.fullmatch(r"\d{4}-\d\d(?:-\d\d)?(?:[ T][\d:]+)?", cell):
        return None
    found = dates_in_digits(f"{cell}-01"[:10])
    return found[0]._replace(day=found[0].day * (len(cell) > 7)) if found else None


def _named_month(text: str, lower: str, at: int, floor: int) -> re.Match[str] | None:
    """ "May" and "march" are months only with a capital."""
    month = re.compile(_MONTH_BEFORE).search(lower, max(at - 15, floor), at)
    match = (month and re.compile(_MONTH_FIRST).match(lower, month.start())) or re.compile(_DAY_FIRST).match(
        lower, at
    )
    is_verb = match and match["month"] in ("may", "mar", "march") and text[match.start("month")].islower()
    return None if is_verb else match


def _with_weekday(text: str, lower: str, found: DateInText, floor: int) -> DateInText:
    """The date with the weekday that the text gives it, which may be the wrong one."""

    def is_weekday(match: re.Match[str], group: int | str) -> bool:
        return match[group] not in ("sun", "sat", "mon") or text[match.start(group)].isupper()

    start, end, readings = found
    if start - floor < 5 and _AT_A_TIME.search(lower, max(start - 24, 0), start):
        floor = max(floor - 24, 0)  # Friday at 3 PM on 1 May
    if (before := re.compile(_WEEKDAY_BEFORE).search(lower, max(floor, start - 32), start)) and is_weekday(
        before, 1
    ):
        name, start = before[1], start if re.search(r"\d", before[0]) else before.start()
    elif (after := re.compile(_WEEKDAY_AFTER).match(lower, end)) and is_weekday(after, "name"):
        if after["verb"] and _STARTING_POINT.search(lower, max(start - 24, 0), start):
            return found  # "90 days after 1 May is a Friday" says nothing of 1 May.
        name, end = after["name"], after.end() + ("(" in after[0] and lower.startswith(")", after.end()))
    else:
        return found
    return DateInText(start, end, tuple(day._replace(weekday=_number_of(name, WEEKDAYS)) for day in readings))


@cache
def _number_of(word: str, names: tuple[str, ...]) -> int:
    return (position(word[:3], names) or 0) + 1


@lru_cache(4096)
def _clocks(digits: str, half: str, later: str) -> tuple[int, ...]:
    """With no am or pm, 7:57 may be either, and 07:57 may not. In "2–3 pm" the first is pm too."""
    is_open = not half and digits[0] != "0" and "h" not in digits
    clocks = []
    for suffix in (later, " am", " pm") if is_open else (half,):
        with suppress(ToolError):
            clocks.append(
                int(read_time(digits + suffix, _LEAP_YEAR).since_midnight.total_seconds()) % SECONDS_A_DAY
            )
    is_afternoon = not half and "p" in later and digits[0] < "7" and digits[:2] not in ("10", "11", "12")
    return tuple(dict.fromkeys(clocks[:1] if is_afternoon else clocks))


@lru_cache(1024)
def _day_of(day: str, month: int) -> int:
    """99, which matches no date, for a day that the month does not have."""
    try:
        return read_date(f"{day} {MONTHS[month - 1]}", _LEAP_YEAR).day
    except ToolError:
        return 99


@lru_cache(256)
def _minutes_east(name: str) -> int | None:
    try:
        offset = find_zone(name).tz.utcoffset(None)
    except ToolError:
        return None
    return None if offset is None else int(offset.total_seconds()) // 60
