"""Days that fall on the same date in every country that keeps them. The rest are in `public_holidays`."""

import re
from collections.abc import Callable
from datetime import date, timedelta

from tool_agent.errors import ToolError
from tool_agent.reading.periods import nth_weekday

Rule = Callable[[int], date]
EASTER_YEARS = range(1583, 4100)


def _fixed(month: int, day: int) -> Rule:
    return lambda year: date(year, month, day)


def _easter(days_after: int, *, is_orthodox: bool = False) -> Rule:
    def rule(year: int) -> date:
        from dateutil import easter

        if year not in EASTER_YEARS:
            raise ToolError(f"Easter is known for the years {EASTER_YEARS[0]} to {EASTER_YEARS[-1]}.")
        sunday = easter.easter(year, easter.EASTER_ORTHODOX if is_orthodox else easter.EASTER_WESTERN)
        return sunday + timedelta(days_after)

    return rule


def _after_thanksgiving(days: int) -> Rule:
    return lambda year: nth_weekday(year, 11, 3, 3) + timedelta(days)


# Each row has the spellings without apostrophes, the rule, and the date in 2028, which a test checks.
NAMED_DAYS: tuple[tuple[str, Rule, str], ...] = (
    ("new years day, new years, new year", _fixed(1, 1), "01-01"),
    ("valentines day, valentines, st valentines day", _fixed(2, 14), "02-14"),
    ("st patricks day, saint patricks day", _fixed(3, 17), "03-17"),
    ("april fools day, april fools", _fixed(4, 1), "04-01"),
    ("halloween", _fixed(10, 31), "10-31"),
    ("bonfire night, guy fawkes night", _fixed(11, 5), "11-05"),
    ("christmas eve, xmas eve", _fixed(12, 24), "12-24"),
    ("christmas, christmas day, xmas, xmas day", _fixed(12, 25), "12-25"),
    ("boxing day", _fixed(12, 26), "12-26"),
    ("new years eve, nye", _fixed(12, 31), "12-31"),
    ("shrove tuesday, pancake day, mardi gras", _easter(-47), "02-29"),
    ("ash wednesday", _easter(-46), "03-01"),
    ("mothering sunday", _easter(-21), "03-26"),
    ("palm sunday", _easter(-7), "04-09"),
    ("maundy thursday, holy thursday", _easter(-3), "04-13"),
    ("good friday", _easter(-2), "04-14"),
    ("holy saturday", _easter(-1), "04-15"),
    ("easter, easter sunday, easter day", _easter(0), "04-16"),
    ("easter monday", _easter(1), "04-17"),
    ("ascension day, ascension, ascension thursday", _easter(39), "05-25"),
    ("pentecost, pentecost sunday, whitsun, whit sunday", _easter(49), "06-04"),
    ("whit monday, pentecost monday", _easter(50), "06-05"),
    ("trinity sunday", _easter(56), "06-11"),
    ("corpus christi", _easter(60), "06-15"),
    ("orthodox easter, greek easter", _easter(0, is_orthodox=True), "04-16"),
    ("black friday", _after_thanksgiving(1), "11-24"),
    ("cyber monday", _after_thanksgiving(4), "11-27"),
)
_RULES = {name: rule for names, rule, _ in NAMED_DAYS for name in names.split(", ")}
FIRST_WORDS = {name.split()[0] for name in _RULES} | {"valentine"}


def named_day(words: str, today: date, past: bool) -> date | None:
    """Return the date of a day such as "easter 2028". The words must be in lower case.

    With no year, it is the first from today on; with `past`, the last up to today.
    """
    match = re.fullmatch(r"(?:(next|last) )?(.+?)(?:(?: in| of)? (\d{4}))?", words.replace("'", ""))
    if not match or not (rule := _RULES.get(match[2])) or (match[1] and match[3]) or match[3] == "0000":
        return None
    if match[3]:
        return rule(int(match[3]))
    days = [rule(year) for year in range(today.year - 1, today.year + 2)]
    if match[1] == "last" or (past and not match[1]):
        return max(day for day in days if day < today or (day == today and not match[1]))
    return min(day for day in days if day > today or (day == today and not match[1]))
