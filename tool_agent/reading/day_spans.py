"""A span of days in words: a day, `next week`, `last 90 days`, `monday to friday` or `since March`."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import Literal, NamedTuple

from tool_agent.errors import Ambiguous, ToolError, Unknown
from tool_agent.quantities.calendar import OUT_OF_RANGE, add_months
from tool_agent.quantities.printing import MONTHS, WEEKDAYS, show_date
from tool_agent.reading.dates import read_date
from tool_agent.reading.numbers import read_number
from tool_agent.reading.periods import position, read_period, with_years
from tool_agent.reading.spelling import tidy

JUST_GONE = timedelta(days=60)

# The days and the months in each unit of a length.
_UNITS = {"day": (1, 0), "week": (7, 0), "fortnight": (14, 0), "month": (0, 1), "year": (0, 12)}
_LENGTH = rf"(?:(?P<count>\w[\w,-]*?)[- ])?(?P<unit>{'|'.join(_UNITS)})(?P<plural>s)?"
_LENGTHS = (
    rf"(?:(?P<way>next|coming|last|past|previous) )?{_LENGTH}",
    rf"{_LENGTH} (?:starting|beginning) (?P<first>.+)",
    rf"(?:from |starting )?(?P<first>.+?)(?: for|,) (?:the next )?{_LENGTH}",
    # With no word between them, "in 2 weeks 3 days" must stay one day.
    rf"(?P<first>(?:(?!\b(?:{'|'.join(_UNITS)})s?\b).)+?) {_LENGTH}",
)
_RANGES = (
    r"(?:from )?(.+?) (?:to|until|till|through) (.+)",
    r"between (.+?) and (.+)",
    r"(?:from )?(\d\d?(?:st|nd|rd|th)?) ?- ?(\d\d?(?:st|nd|rd|th)? [a-z].*)",
    r"since (.+)()",
)


class Span(NamedTuple):
    """Both ends are in it. `form` says how it was written."""

    first: date
    last: date
    form: Literal["day", "period", "length", "range"]

    @property
    def days(self) -> int:
        return (self.last - self.first).days + 1


@dataclass(frozen=True)
class SpanReader:
    """`read_day` reads one day, and is told whether an open one such as Friday lies in the past.

    A day or month with no year is the next one, unless the last has just gone by, and a bare length runs on
    from today. A reader that `looks_back` takes the latest up to today, and a length that ends today.
    """

    today: date
    read_day: Callable[[str, bool], date]
    looks_back: bool = False

    def read(self, text: str) -> Span:
        """Unknown if the words are no span, and another ToolError if they are one that cannot be."""
        words = re.sub(r"(?i)^(?:for|over|during) ", "", tidy(text))
        bare = re.sub(r"^(?:in (?=the |last |past ))?(?:the )?", "", words.lower())
        # "The last year" ends today, where "last year" is the one before this.
        is_rolling = re.fullmatch(r"(?i)(?:in )?the (?:next|last) (?:week|month|year)", words)
        try:
            span = (
                (None if is_rolling else self._period(bare))
                or self._length(bare)
                or self._range(bare)
                or self._day(words)
            )
        except OverflowError:
            raise ToolError(OUT_OF_RANGE) from None
        if span.last < span.first:
            raise ToolError(
                f"{text!r} ends on {show_date(span.last)}, before it starts. A span runs forwards."
            )
        return span

    def _day(self, words: str) -> Span:
        day = self.read_day(words, True)
        if not self.looks_back:
            ahead = self.read_day(words, False)
            day = day if self._has_just_gone(day, ahead) else ahead
        return Span(day, day, "day")

    def _has_just_gone(self, behind: date, ahead: date) -> bool:
        return self.today - behind <= JUST_GONE < ahead - self.today

    def _period(self, words: str) -> Span | None:
        words = words.removeprefix("in ")
        way, _, name = words.partition(" ")
        if way in ("last", "next") and (month := position(name, MONTHS)) is not None:
            words = f"{name} {self._year_of(way, month + 1)}"
        if not (period := read_period(words, self.today)):
            return None
        span = Span(period.first, period.last, "period")
        if span.first > self.today and (earlier := self._in_year(words, span.first.year - 1)):
            return earlier if self.looks_back or self._has_just_gone(earlier.last, span.first) else span
        return span

    def _year_of(self, way: str, month: int) -> int:
        """Last March is the latest March or last year's, and is refused where those differ."""
        step, year = 1 if way == "next" else -1, self.today.year
        if (month - self.today.month) * step > 0:
            readings = " or ".join(f"{MONTHS[month - 1]} {each}" for each in sorted([year, year + step]))
            raise Ambiguous(f"'{way} {MONTHS[month - 1]}' could be {readings}. Send the one you mean.")
        return year + step

    def _in_year(self, words: str, year: int) -> Span | None:
        """A date or a period that has no year of its own, in that one."""
        with suppress(ToolError):
            if period := read_period(f"{words} {year}", self.today):
                return Span(period.first, period.last, "period")
            day = read_date(f"{words} {year}", self.today)
            return Span(day, day, "day")
        return None

    def _length(self, words: str) -> Span | None:
        for match in filter(None, (re.fullmatch(pattern, words) for pattern in _LENGTHS)):
            parts = match.groupdict()
            way, start = parts.get("way"), parts.get("first")
            with suppress(Unknown):
                times = _count(match["count"], may_be_absent=bool(way) and not match["plural"])
                days, months = (times * size for size in _UNITS[match["unit"]])
                if way in ("last", "past", "previous") or (self.looks_back and not (way or start)):
                    return Span(add_months(self.today, -months) - timedelta(days - 1), self.today, "length")
                first = self._day(start).first if start else self.today
                return Span(first, add_months(first, months) + timedelta(days - 1), "length")
        return None

    def _range(self, words: str) -> Span | None:
        for match in filter(None, (re.fullmatch(pattern, words) for pattern in _RANGES)):
            with suppress(Unknown):
                if not match[2]:
                    start = replace(self, looks_back=True)._end(match[1])
                    return Span(start.first, self.today, "range")
                return self._between(match[1], match[2])
        return None

    def _end(self, words: str) -> Span:
        return self._period(words.removeprefix("the ")) or self._day(words)

    def _between(self, start: str, end: str) -> Span:
        """An end that is open, such as Friday or 5 March, is the nearest one to the other end."""
        last = self._end(end).last
        if re.fullmatch(r"\d\d?(?:st|nd|rd|th)?", start):  # 1 to 5 March
            return Span(read_date(f"{start} {MONTHS[last.month - 1]} {last.year}", self.today), last, "range")
        before = [span.first for span in self._near(start, last) if span.first <= last]
        has_year = re.search(r"\d{4}", with_years(end, self.today))
        first = max(before) if before and has_year else self._end(start).first
        if position(end.removeprefix("on "), WEEKDAYS) is not None:
            return Span(first, read_date(end, first), "range")
        after = [span.last for span in self._near(end, first) if span.last >= first]
        return Span(first, min(after, default=last), "range")

    def _near(self, words: str, day: date) -> list[Span]:
        """A date or a period with no year, in the years around a day."""
        return list(filter(None, (self._in_year(words, day.year + step) for step in (-1, 0, 1))))


def _count(words: str | None, *, may_be_absent: bool) -> int:
    if words in ("a", "an") or (words is None and may_be_absent):
        return 1
    number = read_number(words or "")
    if number.denominator != 1 or number < 1:
        raise ToolError("A span is a whole number of days, weeks, months or years, and at least one.")
    return int(number)
