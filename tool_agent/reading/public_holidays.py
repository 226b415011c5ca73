"""A region's working days and its holidays by name. The only importer of the holidays package."""

import re
import threading
import warnings
from collections import Counter
from collections.abc import Container, Iterator
from datetime import date, timedelta
from typing import Any, NamedTuple

from tool_agent.effort import check_in
from tool_agent.errors import ToolError, Unknown
from tool_agent.quantities.calendar import OUT_OF_RANGE
from tool_agent.quantities.printing import WEEKDAYS, show_date
from tool_agent.reading.countries import BY_STATE
from tool_agent.reading.places import find_places, fold

MAX_LISTED = 12
_HOW_TO_IGNORE_HOLIDAYS = "To skip weekends alone, add: ignoring holidays."

# For each everyday name: the country to look in if the user's own lacks that holiday, and the holiday's name
# in the holidays package.
KNOWN_HOLIDAYS = {
    "thanksgiving": ("US", "thanksgiving"),
    "memorial": ("US", "memorial"),
    "labor": ("US", "labor"),
    "veterans": ("US", "veterans"),
    "columbus": ("US", "columbus"),
    "groundhog": ("US", "groundhog"),
    "presidents": ("US", "washingtons birthday"),
    "juneteenth": ("US", "juneteenth national independence"),
    "mlk": ("US", "martin luther king jr"),
    "martin luther king": ("US", "martin luther king jr"),
    "bastille": ("FR", "national"),
    "canada": ("CA", "canada"),
    "australia": ("AU", "australia"),
    "anzac": ("AU", "anzac"),
    "diwali": ("IN", "diwali"),
    "holi": ("IN", "holi"),
    "chinese new year": ("CN", "chinese new year"),
    "lunar new year": ("CN", "chinese new year"),
    "eid al fitr": ("AE", "eid al fitr"),
    "eid al adha": ("AE", "eid al adha"),
    "hanukkah": ("IL", "hanukkah"),
    "passover": ("IL", "pesach"),
    "rosh hashanah": ("IL", "rosh hashanah"),
    "yom kippur": ("IL", "yom kippur"),
}
# Banks close on every day in these categories of the holidays package. They also close on its "optional" and
# "government" days whose names match the country's pattern in _ALSO_CLOSED.
_CLOSED_CATEGORIES = ("public", "bank", "de_facto")
_ALSO_CLOSED = {
    "BR": "Carnival|Corpus Christi",
    "CA": "Boxing|Civic|Heritage|Natal|Remembrance|Thanksgiving|Truth|Victoria",
    "CH": "Berchtold",
    "DK": "Eve|Constitution",
    "HK": ".",
    "IE": "Good Friday",
}
# For these countries the package lists only the areas whose holidays differ from the national ones. Each
# region named here overlaps such an area.
_LISTS_EXCEPTIONS = {"FR": ("grand est",), "FI": ("aland",), "CL": ("arica y parinacota", "nuble")}
_KIND_OF_PART = r"^(?:state|canton|principality) of | (?:region|province|state|district)$"
_HALF_DAY = r"\((?:from |afternoon)"
_warnings_lock = threading.Lock()


class Walk(NamedTuple):
    """The result of counting business days: the last day, the count, and a note on the days skipped."""

    end: date
    days: int
    note: str


class Calendar:
    """The working days of a region such as DE, GB-SCT or US-Texas.

    With an empty code, every Monday to Friday is a working day.
    """

    def __init__(self, code: str, counts: str = "Business days") -> None:
        self._counts = counts
        self._closed: dict[date, str] = {}
        self._years: set[int] = set()
        self._country, _, part = code.partition("-")
        self._warnings: list[str] = []
        self._days: Any = None
        self.name = self._country
        if not code:
            return
        import holidays

        try:
            whole = holidays.country_holidays(self._country)
        except NotImplementedError:
            return
        # The package's list for the whole UK lacks Easter Monday and the August holiday, so use England's.
        self._part = _subdivision_code(whole, part or ("ENG" if self._country == "GB" else ""))
        self.name = "-".join(filter(None, [self._country, self._part]))
        self._days = self._package_calendar(None)

    @classmethod
    def of(cls, own: str, named: str | None) -> "Calendar":
        """Return the calendar of the place that a line names, or else that of the user's own region."""
        calendar = cls(own if named is None else named)
        if named and calendar._days is None:
            raise ToolError(f"No holidays are known for {calendar.name}. {_HOW_TO_IGNORE_HOLIDAYS}")
        return calendar

    def add(self, start: date, count: int) -> Walk:
        """Move by `count` business days, not counting the start."""
        if self._days is None:
            return Walk(_add_weekdays(start, count), count, self._note([], start))
        end, left, skipped = start, abs(count), []
        for end in self._days_after(start, 1 if count > 0 else -1) if count else ():
            if self._is_working_day(end) and not (left := left - 1):
                break
            skipped += [end] if self._is_day_off(end) else []
        return Walk(end, count, self._note(skipped, end))

    def count(self, start: date, end: date) -> Walk:
        """Count the business days between two dates, including the end but not the start."""
        sign = -1 if end < start else 1
        if self._days is None:
            first, last = (day.toordinal() - (sign < 0) for day in (start, end))
            return Walk(end, _weekdays_to(last) - _weekdays_to(first), self._note([], end))
        count, skipped = 0, []
        for _, day in zip(range(abs((end - start).days)), self._days_after(start, sign), strict=False):
            count += sign * self._is_working_day(day)
            skipped += [day] if self._is_day_off(day) else []
        return Walk(end, count, self._note(skipped, end))

    def holiday(self, name: str, year: int) -> tuple[date, str] | None:
        """Return a holiday's main day in that year, and its full name.

        The main day is not its eve, a day off in its place, or the end of a holiday that began the year
        before.
        """
        if self._days is None:
            return None
        found = self._days_named(name, year)
        best = min((_rank_name(each) for day, each in found if day.year == year), default=None)
        main = {day: each for day, each in found if _rank_name(each) == best}
        first = next((day for day in main if day.year == year and day - timedelta(1) not in main), None)
        if not first:
            return None
        if _is_name_of_day_off(main[first]) and first + timedelta(1) in main:
            first = self._day_itself(name, year, main)
        return first, main[first]

    def _days_named(self, name: str, year: int) -> list[tuple[date, str]]:
        """List the days of this year and the one before that are named for a holiday, with their names."""
        self._load_year(date(year, 1, 1))
        days = self._package_calendar(self._days.supported_categories, [year - 1, year])
        return [
            (day, each)
            for day in sorted(days)
            for each in days.get_list(day)
            if holiday_key(each) == name and "observed" not in each
        ]

    def _day_itself(self, name: str, year: int, days_off: Container[date]) -> date:
        """Pick the holiday itself out of several days off, by the calendar of the country it comes from."""
        usual = KNOWN_HOLIDAYS.get(name, ("",))[0]
        kept = Calendar(usual).holiday(name, year) if usual != self._country else None
        if not kept or kept[0] not in days_off:
            raise ToolError(f"{self.name} lists several days off for that, and not which is the day itself.")
        return kept[0]

    def _package_calendar(self, categories: Any, years: list[int] | None = None, part: str = "") -> Any:
        import holidays

        options = {"subdiv": part or self._part or None, "years": years, "categories": categories}
        with _warnings_lock, warnings.catch_warnings(action="ignore"):
            return holidays.country_holidays(self._country, language="en_US", **options)

    def _bank_holidays(self, year: int, part: str = "") -> dict[date, str]:
        closed: dict[date, str] = {}
        for category in self._days.supported_categories:
            is_optional = category in ("optional", "government")
            if (
                wanted := "."
                if category in _CLOSED_CATEGORIES
                else is_optional and _ALSO_CLOSED.get(self._country)
            ):
                days = self._package_calendar((category,), [year], part)
                closed = {
                    day: name
                    for day in days
                    for name in days.get_list(day)
                    if re.search(wanted, name) and not re.search(_HALF_DAY, name)
                } | closed
        return closed

    def _days_after(self, day: date, step: int) -> Iterator[date]:
        """Yield the days after this one, or before it if `step` is -1, loading each year's holidays."""
        year = None
        while True:
            check_in()
            day += timedelta(step)
            if day.year != year:
                year = day.year
                self._load_year(day)
            yield day

    def _load_year(self, day: date) -> None:
        first, last = self._days.start_year, self._days.end_year
        if not first <= day.year <= last:
            raise ToolError(
                f"The holidays of {self.name} are known for {first} to {last}. {_HOW_TO_IGNORE_HOLIDAYS}"
            )
        if day.year in self._years:
            return
        self._years.add(day.year)
        self._closed |= self._bank_holidays(day.year)
        if self._country in BY_STATE and not self._part:
            parts = [self._bank_holidays(day.year, part) for part in self._days.subdivisions if len(part) < 4]
            kept = Counter(each for part in parts for each in part)
            self._closed |= {
                d: name for part in parts for d, name in part.items() if 2 * kept[d] > len(parts)
            }
        with _warnings_lock, warnings.catch_warnings(record=True, action="always") as caught:
            self._days.get(day)
        self._warnings += (str(warning.message) for warning in caught)

    def _is_weekend(self, day: date) -> bool:
        """Where the law gives only Sunday off, as in Hong Kong, banks do no business on Saturday either."""
        return bool(self._days.is_weekend(day) or (day.weekday() == 5 and self._days.weekend == {6}))

    def _is_working_day(self, day: date) -> bool:
        return day in self._days.weekend_workdays or not (day in self._closed or self._is_weekend(day))

    def _is_day_off(self, day: date) -> bool:
        return day in self._closed and not self._is_weekend(day)

    def _note(self, skipped: list[date], end: date) -> str:
        if self._days is None:
            unknown = f" None are known for {self.name}." if self.name else ""
            return f"{self._counts} skip Saturdays and Sundays, but not public holidays.{unknown}"
        week = (end + timedelta(days - end.weekday()) for days in range(7))
        weekend = " and ".join(f"{WEEKDAYS[day.weekday()]}s" for day in week if self._is_weekend(day))
        listed = [f"{show_date(day)} ({self._closed[day]})" for day in sorted(skipped)[:MAX_LISTED]]
        more = f"; and {len(skipped) - MAX_LISTED} more" if len(skipped) > MAX_LISTED else ""
        most = "most of " * (self._country in BY_STATE and not self._part)
        note = f"Business days skip {weekend}, and the public holidays of {most}{self.name}: "
        return " ".join([f"{note}{'; '.join(listed) or 'none here'}{more}.", *self._warnings[:1]])


def holiday_key(name: str) -> str:
    """Normalise a holiday's name, so that "Labour Day", "labor" and "Labor Day (observed)" are equal."""
    words = fold(re.sub(r"\(.*", "", name)).replace("labour", "labor")
    return re.sub(r"(?: (?:day|bank holiday|holiday))+$|^late ", "", words)


def _is_name_of_day_off(name: str) -> bool:
    """Whether the name is like "Eid al-Fitr Holiday", which may be a day off beside the holiday itself."""
    return bool(re.search(r"(?i)holiday(?: \(|$)", name))


def _rank_name(name: str) -> tuple[bool, bool]:
    """Sort a holiday's plain name before one with a note in brackets, and both before a day off for it."""
    return _is_name_of_day_off(name), "(" in name.replace("(estimated)", "")


def _subdivision_code(country: Any, part: str) -> str:
    """Return the package's code for a state, region or town, or "" if the national holidays apply there."""
    if not part:
        return ""
    names = {code: code for code in country.subdivisions} | country.subdivisions_aliases
    codes = {fold(name): str(code) for name, code in names.items()}
    wanted = [re.sub(_KIND_OF_PART, "", fold(name)) for name in part.split(", ")]
    # The region comes before the town, since the town of Washington is not in the state of that name.
    towns = [fold(code) for code in country.subdivisions if len(code) > 3 and fold(code) == wanted[0]]
    if code := next((codes[name] for name in (fold(part), *towns, *reversed(wanted)) if name in codes), ""):
        return code
    if len(part) > 3:  # A town or a region by its English name, where the package has the local one.
        for name, code in codes.items():
            places = find_places(f"{name}, {country.country}") if len(name) > 3 else []
            if places and fold(places[0].label.partition(",")[0]) in wanted:
                return code
        if not _may_have_own_holidays(country, wanted[-1]):
            return ""
    known = (
        f"Its parts are {', '.join(country.subdivisions)}." if country.subdivisions else "It has no parts."
    )
    raise Unknown(f"No holidays are known for {part[:40]} in {country.country}. {known}")


def _may_have_own_holidays(country: Any, region: str) -> bool:
    """Whether a region that the package does not list may have holidays of its own."""
    if country.country in _LISTS_EXCEPTIONS:
        return region in _LISTS_EXCEPTIONS[country.country]
    year = date.today().year
    with _warnings_lock, warnings.catch_warnings(action="ignore"):
        kept = {frozenset(type(country)(subdiv=part, years=year)) for part in (None, *country.subdivisions)}
    return len(kept) > 1


def _add_weekdays(day: date, count: int) -> date:
    if not count:
        return day
    before = _weekdays_to(day.toordinal()) - 1 if count > 0 else _weekdays_to(day.toordinal() - 1)
    weeks, weekday = divmod(before + count, 5)
    if not 0 < (ordinal := 7 * weeks + weekday + 1) <= date.max.toordinal():
        raise ToolError(OUT_OF_RANGE)
    return date.fromordinal(ordinal)


def _weekdays_to(ordinal: int) -> int:
    """Count the weekdays from day 1 of the calendar, a Monday, up to and including this day."""
    weeks, days = divmod(ordinal, 7)
    return 5 * weeks + min(days, 5)
