"""Dates in their ordinary spellings."""

import re
from contextlib import suppress
from datetime import date, timedelta

from tool_agent.errors import Ambiguous, ToolError, Unknown
from tool_agent.quantities.calendar import OUT_OF_RANGE
from tool_agent.quantities.printing import MONTHS, WEEKDAYS, show_date
from tool_agent.quantities.values import Day
from tool_agent.reading.named_days import FIRST_WORDS, named_day
from tool_agent.reading.numbers import ORDINALS
from tool_agent.reading.periods import day_in_period, one_period_earlier, position, with_years
from tool_agent.reading.spelling import Found, longest, tidy

ORDERS = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}
_MONTH_FIRST = {"US", "AS", "FM", "GU", "MH", "MP", "PR", "PW", "UM", "VI"}
# In these countries people write both orders, or put the year first.
_NO_SINGLE_ORDER = {
    "BT", "BZ", "CA", "CN", "GH", "HU", "IR", "JP", "KE", "KP", "KR", "KY", "LT", "MN", "PA", "PH", "SO",
    "TG", "TW", "ZA",
}  # fmt: skip
_DAYS_FROM_TODAY = {
    "today": 0,
    "now": 0,
    "tonight": 0,
    "tomorrow": 1,
    "yesterday": -1,
    "day after tomorrow": 2,
    "day before yesterday": -2,
}
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_MONTH = r"(?P<month>[a-z]{3,9})"
_YEAR = r"(?P<year>\d{4})"
_SPELLINGS = (
    rf"{_YEAR}([-/. ])(?P<month>\d\d?)\2(?P<day>\d\d?)",
    rf"{_YEAR}(?P<month>[01]\d)(?P<day>[0-3]\d)",
    rf"{_DAY}(?: of |\. |[-/ ]?){_MONTH}(?:[-/ ]?{_YEAR})?",
    rf"{_MONTH}[-/ ]?{_DAY}(?:[-/ ]{_YEAR})?",
    rf"{_YEAR}[-/ ]{_MONTH}[-/ ]{_DAY}",
)

_FIRST_WORDS_OF_DATES = {
    *("today", "tonight", "tomorrow", "yesterday", "day", "this", "next", "last", "coming", "the", "end"),
    *("start", "beginning", "final", *ORDINALS, *FIRST_WORDS),
}
_D, _M, _Y = r"(?:[0-2]?\d|3[01])", r"(?:0?\d|1[0-2])", r"(?:19|20|21)\d\d"
_NOTE_IN_BRACKETS = r"(?i) \([a-z]+(?: first)?\)"
_THREE_PARTS = re.compile(r"\d{1,4}[-/.]\d\d?[-/.]")
# Digits that count as a date even in the middle of arithmetic. 1200/12/4 is a division.
_NUMERIC_DATE = (
    rf"(?:\d{{4}}-(?:(?=\d\d-\d\d){_M}-{_D}|(?=0\d|\d\d-0)\d\d-\d\d)|{_Y}-{_M}-{_D}|{_Y}\.{_M}\.{_D}"
    rf"|{_Y}/(?=\d\d/\d\d|\d+/\d+ ?(?:[-+] ?\d+ ?[a-z]|to\b)){_M}/{_D}|{_D}(?P<mark>[-/]){_D}(?P=mark){_Y}"
    rf"|{_D}\.{_D}\.\d{{4}}|(?P<short>(?:(?=0\d|\d\d?/0\d)\d\d?/\d\d?|{_D}/{_M}|{_M}/{_D})/\d\d"
    rf"|(?=\d\d-\d\d-)(?:{_D}-{_M}|{_M}-{_D})-\d\d))(?!\.?\d)"
)
_OPENING = re.compile(r"(?i)\d{1,3}(?:st|nd|rd|th)\b|(?P<day>\d{1,4}(?: of |\. |[-/ ])?)?(?P<word>[a-z]+)")
_PIECE = r"(?i)(?:\.?,? |[-/.'])?(?:[a-z]+|\d+(?!\d|:\d|\.\d\d(?!\.)| ?[ap]\.?m\b)|\([a-z]+\))"
_MAX_PIECES = 14  # pieces


def scan_date(text: str, start: int, today: date, *, past: bool = False) -> Found[Day] | None:
    if digits := _match_numeric_date(text, start):
        if digits["short"]:
            cause = (
                f"{digits[0]!r} looks like a date. Give its year in full, or put spaces around the operators."
            )
            return Found(Ambiguous(cause), digits.end())
        gloss = re.compile(_NOTE_IN_BRACKETS).match(text, digits.end())
        ends = [digits.end(), *([gloss.end()] if gloss else [])]
    elif may_be_date(text, start):
        ends, end = [], start
        while len(ends) < _MAX_PIECES and (piece := re.compile(_PIECE).match(text, end)):
            end = piece.end()
            ends += [] if piece[0].lower().strip(" ,") == "the" else [end]
    else:
        return None
    return longest(text, start, ends, lambda words: Day(read_date(words, today, past=past), words))


def may_be_date(text: str, start: int) -> bool:
    """Check cheaply whether a date could start here, without needing today's date."""
    if _match_numeric_date(text, start):
        return True
    if not (opening := _OPENING.match(text, start)):
        return False
    word = (opening["word"] or "").lower()
    if opening["day"]:
        return position(word, MONTHS) is not None
    return not word or word in _FIRST_WORDS_OF_DATES or position(word, (*MONTHS, *WEEKDAYS)) is not None


def _match_numeric_date(text: str, start: int) -> re.Match[str] | None:
    # The cheap pattern goes first, to rule out most text.
    return _THREE_PARTS.match(text, start) and re.compile(_NUMERIC_DATE).match(text, start)


def read_date(text: str, today: date, *, past: bool = False) -> date:
    """The day that a text names.

    A bare weekday, or a date with no year, is the first from today on; with `past`, the last up to today.
    """
    text = tidy(text)
    words = re.sub(r"^on |\bthe |,|(?<=[a-z])\.", " ", text.lower())
    words = " ".join(words.split())
    try:
        if words in _DAYS_FROM_TODAY:
            return today + timedelta(_DAYS_FROM_TODAY[words])
        day = (
            _by_weekday(words, today, past)
            or _in_period(words, today, past)
            or _date_with_weekday(words, today, past)
        )
    except OverflowError:
        raise ToolError(OUT_OF_RANGE) from None
    if day is None:
        raise Unknown(f"Cannot read {text!r} as a date. Send one like 2027-04-09, 9 April 2027 or tomorrow.")
    return day


def has_year(written: str) -> bool:
    return bool(re.search(r"(?i)\d{4}|(?:this|next|last) year", written))


def may_be_last_or_next(written: str, today: date) -> bool:
    """Whether a date's words could name the last such day or the next, as "Friday" and "5 June" could."""
    anchors = (today, today + timedelta(1)) if written else ()
    return any(read_date(written, each) != read_date(written, each, past=True) for each in anchors)


def comes_yearly(written: str) -> bool:
    """Whether the words name one day of every year, as "5 June" and "Easter" do and "Friday" does not."""
    if not written or has_year(written) or re.fullmatch(r"(?i)(?:this|next|last) \w+", written):
        return False
    try:
        # Seen from two days that are weeks apart, such a day is the same one, unless it falls between them.
        seen = [read_date(written, date(2024, month, 3)) for month in (1, 3, 7, 9)]
    except ToolError:
        return False
    return seen[0] == seen[1] or seen[2] == seen[3]


def with_date_order(text: str, country: str) -> str:
    """Add "(day first)" or "(month first)" after each date such as 03/04/2027.

    The text is unchanged if the user's country has no single usual order.
    """
    if not country or country in _NO_SINGLE_ORDER or not _THREE_PARTS.search(text):
        return text
    order = ORDERS["mdy" if country in _MONTH_FIRST else "dmy"]
    either = (
        r"(?<![\w./-])(0?[1-9]|1[0-2])([-/.])(0?[1-9]|1[0-2])\2(?:19|20|21)\d\d(?!\w|[./-]\d| \(\w+ first)"
    )
    return re.sub(either, lambda day: day[0] if int(day[1]) == int(day[3]) else f"{day[0]} ({order})", text)


def notes_on_order(text: str) -> list[str]:
    """Return a note for each date that is marked "(day first)" or "(month first)", saying how it was read."""
    found = re.findall(r"(\S+) \((day|month) first\)", text) if "first)" in text else []
    return [f"{digits} was read with the {first} first." for digits, first in found]


def dates_by_order(text: str) -> dict[str, date]:
    """Read a date that has a year in each order that fits it: dmy, mdy or ymd.

    This is for a table's column, where other cells may settle the order. The result is empty if the text is
    not such a date. A two-digit year falls in 1969 to 2068.
    """
    words = tidy(text).lower()
    parts = re.fullmatch(r"(\d\d?)([-/. ]) ?(\d\d?|[a-z]{3,9})\2 ?(\d\d?|\d{4})", words)
    if not parts:
        with suppress(ToolError):
            if re.search(r"\d{4}", words) and (words[:4].isdecimal() or may_be_date(words, 0)):
                # If the result changes with today's date, the text has no year of its own.
                early, late = (read_date(words, date(year, 6, 1)) for year in (1900, 2100))
                return dict.fromkeys(ORDERS, early) if early == late else {}
        return {}
    found = {}
    for order in ORDERS:
        day, month, year = (parts.group(1, 3, 4)[order.index(letter)] for letter in "dmy")
        if len(year) == 2 and year.isdecimal():
            year = f"{'19' if year >= '69' else '20'}{year}"
        with suppress(ToolError):
            if len(year) == 4 and day.isdecimal():
                found[order] = read_date(f"{year}-{month}-{day}", date(2000, 1, 1))
    if parts[3].isalpha() and "dmy" in found:  # 15-Jan-24 is never 2015.
        return dict.fromkeys(ORDERS, found["dmy"])
    return found


def _by_weekday(words: str, today: date, past: bool) -> date | None:
    """Read `Friday`, `next Friday` or `Friday next week`. Weeks start on Monday."""
    words = re.sub(r"^(\w+) (?:of )?(this|next|last) week$", r"\2 week \1", words)
    which, _, name = words.rpartition(" ")
    weekday = position(name, WEEKDAYS)
    if weekday is None:
        return None
    gap = weekday - today.weekday()
    ahead, behind = gap % 7, -(-gap % 7)
    readings = {
        "": {behind if past else ahead},
        "this": {behind if past else ahead},
        "coming": {ahead or 7},
        "this coming": {ahead or 7},
        "this past": {behind or -7},
        "next": {ahead or 7, gap + 7},
        "last": {behind or -7, gap - 7},
        "this week": {gap},
        "next week": {gap + 7},
        "last week": {gap - 7},
    }
    return _single_date(words, {today + timedelta(days) for days in readings.get(which, ())})


def _in_period(words: str, today: date, past: bool) -> date | None:
    day = day_in_period(words, today)
    if past and day and day > today:
        with suppress(ToolError):  # That period may have no such day, as with a fifth Monday.
            return day_in_period(words, one_period_earlier(words, today))
    return day


def _date_with_weekday(words: str, today: date, past: bool) -> date | None:
    """Read a calendar date. Any weekday before or after it must match, and can settle a missing year."""
    if day := named_day(with_years(words, today), today, past):  # Its name may hold a weekday: Good Friday.
        return day
    parts = words.split(" ")
    for name, rest in (parts[0], parts[1:]), (parts[-1].strip("()"), parts[:-1]):
        weekday = position(name, WEEKDAYS)
        if weekday is not None:
            day = _calendar_date(" ".join(rest), today, past)
            if day is None or day.weekday() == weekday:
                return day
            other = _calendar_date(" ".join(rest), today, not past)
            if other and other.weekday() == weekday and abs(other - today) < abs(day - today):
                return other
            raise ToolError(
                f"{day} is a {WEEKDAYS[day.weekday()]}, not a {WEEKDAYS[weekday]}. "
                "Send the date with its year and no weekday."
            )
    return _calendar_date(words, today, past)


def _calendar_date(words: str, today: date, past: bool) -> date | None:
    words = with_years(words, today)
    if day := named_day(words, today, past):
        return day
    if match := re.fullmatch(r"(\d\d?)([-/.])(\d\d?)\2(\d{4})(?: \((day|month) first\))?", words):
        first, second, year = map(int, match.group(1, 3, 4))
        orders = {"day": (year, second, first), "month": (year, first, second)}
        return _single_date(
            words, _valid_dates(words, [orders[match[5]]] if match[5] else list(orders.values()))
        )
    for spelling in _SPELLINGS:
        if match := re.fullmatch(spelling, words):
            return _from_parts(match, today, past)
    return None


def _from_parts(match: re.Match[str], today: date, past: bool) -> date | None:
    if match["month"].isdecimal():
        month = int(match["month"])
    elif (index := position(match["month"], MONTHS)) is not None:
        month = index + 1
    else:
        return None
    # 29 February can be eight years away.
    years = [int(match["year"])] if match["year"] else range(today.year - 8, today.year + 9)
    days = _valid_dates(match[0], [(year, month, int(match["day"])) for year in years])
    if match["year"]:
        return days.pop()
    days = {day for day in days if (day <= today if past else day >= today)}
    return min(days, key=lambda day: abs(day - today), default=None)


def _valid_dates(words: str, readings: list[tuple[int, int, int]]) -> set[date]:
    days = set()
    for reading in readings:
        with suppress(ValueError):
            days.add(date(*reading))
    if not days:
        raise ToolError(f"There is no such date as {words!r}. Check the day and month; send YYYY-MM-DD.")
    return days


def _single_date(words: str, days: set[date]) -> date | None:
    """Return the only date, or None if there is none. Raise Ambiguous if there are several."""
    if len(days) > 1:
        readings = " or ".join(map(show_date, sorted(days)))
        raise Ambiguous(f"{words!r} is ambiguous: it could be {readings}. Send the one you mean.")
    return next(iter(days), None)
