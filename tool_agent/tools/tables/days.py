"""The day in a cell, in the forms that only files have: 17 déc. 2025, 2026年1月31日, Jan-26."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import date

from tool_agent.reading.dates import ORDERS, dates_by_order
from tool_agent.reading.month_names import months_named

MAX_WORDS = 4  # in a date

_ISO = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}")
_EAST_ASIAN = re.compile(r"(\d{4}) ?[年년] ?(\d\d?) ?[月월](?: ?(\d\d?) ?[日일])?")
_NAMED = re.compile(
    r"(?i)(?:(?P<first>\d\d?|\d{4})(?:er|º)?\.?[-/ ]?(?:de )?)?(?P<month>[^\W\d_]{3,12})\.?[-/ ']?(?:del? )?"
    r"(?P<last>\d\d?|\d{4})(?: ?[гр]\.?| года| r\.)?\.?"
)
# A weekday's name in any language, before or after a date.
_WEEKDAY = re.compile(
    r"^[^\W\d_]{2,12}(?:\.,?|,) (?=\d+[-/.]\d+[-/.]\d|\d\d?\.? [^\W\d_])| ?[(（][^\W\d_]{1,3}[)）]$"
)
# Two small numbers with a word between, a quarter before its year, or a month or day with no leading zero.
_IN_PARTS = r"(?<!\d)\d\d? ?[^\W\d_]+ ?\d\d?(?![\d:])|^[QTH]\d\W|^\d{4}[-/.](\d[-/.]\d|\d\d[-/.]\d\b)"
_MONTH_IN_DIGITS = re.compile(r"(\d\d?)[-/]((?:19|20)\d\d)")


def may_be_day(text: str) -> bool:
    months = months_named(word) if (word := month_word(text)) else {}
    return bool(readings(text, {word: min(months.values())} if months else {}))


def looks_like_day(text: str) -> bool:
    """Whether the text starts with a date, with or without a year, that would sort wrongly as text."""
    if re.match(r"\W?\d\d?([-/.])\d\d?\1(\d\d|\d{4})\b(?![-/.])|'?\d\d[/.]\d\d\.?$", text):
        return True
    # A day, a month in words that are not known and a year; or the year of an era, as in R8.1.31.
    if re.fullmatch(
        r"\d\d?\.? \D{2,14}(\d\d?,? )?(19|20|25)\d\d|([RH]|\w\w(?=\d+年))(\d\d?[./年月]){2}\d\d?日?", text
    ):
        return True
    # A year and a day among a few words, which name the month or stand between the numbers.
    words = re.findall(r"[^\W\d_]+", text)
    if len(words) <= MAX_WORDS and re.search(r"(?<!\d)(19|20)\d\d(?!\d)", text):
        has_day = re.search(r"(?<![\d:])\d\d?(?![\d:])", text)
        if (has_day and any(map(months_named, words))) or re.search(_IN_PARTS, text):
            return True
    named = re.match(r"(?:\d\d?\.?[-/ ]([^\W\d_]+)\.?(?:$|[-/ ]\d)|([^\W\d_]+)\.? \d\d?(?:$|,))", text)
    return bool(named and months_named(named[1] or named[2]))


def month_word(text: str) -> str:
    return match["month"] if (match := _NAMED.fullmatch(_WEEKDAY.sub("", text))) else ""


def month_numbers(words: Iterable[str]) -> list[dict[str, int]]:
    """Each way to read a column's month names in a single language. English wins if it fits them all."""
    known = {word: months for word in words if (months := months_named(word))}
    languages = set.intersection(*map(set, known.values())) if known else {"en"}
    ways = {tuple(months[each] for months in known.values()) for each in {"en"} & languages or languages}
    return [dict(zip(known, way, strict=True)) for way in sorted(ways)]


def is_month(text: str) -> bool:
    """Whether the text is a month and a year with no day. It then stands for the first of the month."""
    named, eastern = _NAMED.fullmatch(text), _EAST_ASIAN.fullmatch(text)
    return bool(
        (named and not named["first"]) or (eastern and not eastern[3]) or _MONTH_IN_DIGITS.fullmatch(text)
    )


def readings(text: str, months: Mapping[str, int]) -> dict[str, date]:
    """The date under each order (dmy, mdy, ymd) that can read the text. `months` numbers the month names."""
    if _ISO.fullmatch(text):
        return _in_any_order(*text.split("-"))
    text = _WEEKDAY.sub("", text)
    if match := _EAST_ASIAN.fullmatch(text):
        return _in_any_order(*match.groups("1"))
    if match := _MONTH_IN_DIGITS.fullmatch(text):
        return _in_any_order(match[2], match[1], "1")
    if (match := _NAMED.fullmatch(text)) and (month := months.get(match["month"])):
        day, year = match["first"] or "1", match["last"]
        day, year = (year, day) if len(day) == 4 else (day, year)
        found = dates_by_order(f"{day}/{month}/{year}")
        return dict.fromkeys(ORDERS, found["dmy"]) if "dmy" in found else {}
    if re.fullmatch(r"[0-9]{8}", text):
        found = dates_by_order(text) or dates_by_order(f"{text[:2]}/{text[2:4]}/{text[4:]}")
        if not any(1900 <= day.year < 2100 for day in found.values()):
            found = dates_by_order(f"{text[:2]}/{text[2:4]}/{text[4:]}")
        return {order: day for order, day in found.items() if 1900 <= day.year < 2100}
    return dates_by_order(re.sub(r"(?<=\d\.) (?=\d)|(?<=\d)\.$", "", text))  # 2026. 01. 31.


def _in_any_order(year: str, month: str, day: str) -> dict[str, date]:
    with suppress(ValueError):
        return dict.fromkeys(ORDERS, date(int(year), int(month), int(day)))
    return {}
