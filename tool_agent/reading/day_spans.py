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
    """A run of days that includes both its ends. `form` says how it was written."""

    first: date
    last: date
    form: Literal["day", "period", "length", "range"]

    @property
    def days(self) -> int:
        return (self.last - self.first).days + 1


@dataclass(frozen=True)
class SpanReader:
    """Reads spans of days, relative to `today`.

    `read_day` reads a single day. Its second argument says whether a day such as Friday is in the past.

    A day or month with no year is the next one, unless the last one was within `JUST_GONE` and the next is
    further off. A bare length such as "3 days" starts today. With `looks_back`, such a day or month is the
    latest one up to today, and a bare length ends today.
    """

    today: date
    read_day: Callable[[str, bool], date]
    looks_back: bool = False

    def read(self, text: str) -> Span:
        """Raise Unknown if the words are not a span, and another ToolError if the span is impossible."""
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
        """Return the year of "last March" or "next March".

        "Last March" may be the most recent March or March of last year, so it is refused when those differ.
        """
        step, year = 1 if way == "next" else -1, self.today.year
        if (month - self.today.month) * step > 0:
            readings = " or ".join(f"{MONTHS[month - 1]} {each}" for each in sorted([year, year + step]))
            raise Ambiguous(f"'{way} {MONTHS[month - 1]}' could be {readings}. Send the one you mean.")
        return year + step

    def _in_year(self, words: str, year: int) -> Span | None:
        """Read a date or period that has no year of its own as falling in the given year."""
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
                    start = replace(self, looks_back=True)._period_or_day(match[1])
                    return Span(start.first, self.today, "range")
                return self._between(match[1], match[2])
        return None

    def _period_or_day(self, words: str) -> Span:
        return self._period(words.removeprefix("the ")) or self._day(words)

    def _between(self, start: str, end: str) -> Span:
        """Read a range.

        An end with no year or week, such as 5 March or Friday, is the one nearest the other end.
        """
        last = self._period_or_day(end).last
        if re.fullmatch(r"\d\d?(?:st|nd|rd|th)?", start):  # 1 to 5 March
            return Span(read_date(f"{start} {MONTHS[last.month - 1]} {last.year}", self.today), last, "range")
        before = [span.first for span in self._in_nearby_years(start, last) if span.first <= last]
        has_year = re.search(r"\d{4}", with_years(end, self.today))
        first = max(before) if before and has_year else self._period_or_day(start).first
        if position(end.removeprefix("on "), WEEKDAYS) is not None:
            return Span(first, read_date(end, first), "range")
        after = [span.last for span in self._in_nearby_years(end, first) if span.last >= first]
        return Span(first, min(after, default=last), "range")

    def _in_nearby_years(self, words: str, day: date) -> list[Span]:
        """Read a date or period that has no year in the year of `day`, the year before and the year after."""
        return list(filter(None, (self._in_year(words, day.year + step) for step in (-1, 0, 1))))


def _count(words: str | None, *, may_be_absent: bool) -> int:
    if words in ("a", "an") or (words is None and may_be_absent):
        return 1
    number = read_number(words or "")
    if number.denominator != 1 or number < 1:
        raise ToolError("A span is a whole number of days, weeks, months or years, and at least one.")
    return int(number)
