"""One RRULE, on wall-clock time, expanded only near the days that are asked about."""

import re
from calendar import monthrange
from collections.abc import Iterator
from datetime import datetime, time, timedelta

from dateutil.relativedelta import relativedelta
from dateutil.rrule import rrule, rrulestr

from tool_agent.tools.calendar.entries import Entry, as_datetime, parse_time
from tool_agent.tools.calendar.zones import Zones

MAX_COUNT = 100_000

_STEPS = {"HOURLY": timedelta(hours=1), "DAILY": timedelta(days=1), "WEEKLY": timedelta(weeks=1)}
_MONTHS = {"MONTHLY": 1, "YEARLY": 12}


class Rule:
    def __init__(self, line: str, entry: Entry, zones: Zones) -> None:
        text = re.sub(r"\s", "", line.partition(":")[2]).upper()  # old Exchange writes "BYDAY=MO, TU"
        parts = {name: value for name, _, value in (part.partition("=") for part in text.split(";")) if value}
        if parts.get("COUNT", "").startswith(("-", "0")):  # some writers' way to say "no limit"
            del parts["COUNT"]
        self._start = as_datetime(entry.start)
        self.until = datetime.max
        if until := parts.pop("UNTIL", ""):
            last = entry.on_clock(parse_time(until, "", zones)) if until < "9000" else datetime.max
            self.until = last if isinstance(last, datetime) else datetime.combine(last, time.max)
        try:
            self._frequency, self._interval = parts["FREQ"], int(parts.get("INTERVAL", 1))
            self._is_counted = "COUNT" in parts
            _check(parts)
            text = ";".join(f"{name}={value}" for name, value in parts.items() if name[:2] != "X-")
            rule = rrulestr(text, dtstart=self._start, cache=self._is_counted)
        except (ValueError, KeyError, TypeError):
            rule = None
        if not isinstance(rule, rrule):
            raise ValueError(f"its repeat rule is invalid or not supported ({line:.80})")
        self._rule = rule
        if self._is_counted and _is_even(parts):
            self._end_by_date(int(parts["COUNT"]), len(set(parts.get("BYDAY", "").split(","))))

    def between(self, first: datetime, last: datetime) -> Iterator[datetime]:
        last = min(last, self.until)
        if max(first, self._start) <= last:
            rule = self._rule if self._is_counted else self._rule.replace(dtstart=self._start_before(first))
            yield from rule.between(first, last, inc=True)

    def _end_by_date(self, count: int, per_period: int) -> None:
        """Turn COUNT into UNTIL.

        Counting must begin at the first instance, but a last date allows skipping.
        """
        periods, position = divmod(count - 1, per_period)
        last = self._rule[position] + _STEPS[self._frequency] * self._interval * periods
        self.until, self._is_counted = min(self.until, last), False
        self._rule = self._rule.replace(count=None, cache=False)

    def _start_before(self, moment: datetime) -> datetime:
        """A later start that gives the same instances from `moment` on, to spare counting the years between.

        It is a whole period early, since a rule's first period is cut short at its start.
        """
        start = self._start
        if self._frequency in _STEPS:
            step = _STEPS[self._frequency] * self._interval
            return start + step * max((moment - start) // step - 1, 0)
        months = _MONTHS[self._frequency] * self._interval
        elapsed = (moment.year - start.year) * 12 + moment.month - start.month
        later = (start + relativedelta(months=months * n) for n in range(elapsed // months - 1, 0, -1))
        return next((candidate for candidate in later if candidate.day == start.day), start)


def _is_even(parts: dict[str, str]) -> bool:
    """Whether every period has the same instances."""
    filters = {name for name in parts if name.startswith("BY")}
    if parts["FREQ"] == "WEEKLY" and re.fullmatch("[A-Z,]+", parts.get("BYDAY", "")):
        filters.remove("BYDAY")
    return parts["FREQ"] in _STEPS and not filters


def _check(parts: dict[str, str]) -> None:
    """Reject the rules that dateutil would spend minutes on."""
    frequency = parts["FREQ"]
    times_an_hour = (parts.get("BYMINUTE", "").count(",") + 1) * (parts.get("BYSECOND", "").count(",") + 1)
    if (
        frequency not in _STEPS | _MONTHS
        or times_an_hour > 4
        or (frequency in ("HOURLY", "DAILY") and "BYSETPOS" in parts)
        or int(parts.get("INTERVAL", 1)) < 1
        or int(parts.get("COUNT", 0)) > MAX_COUNT
    ):
        raise ValueError
    # With no such day as 30 February, the search would run on to the year 9999.
    days = [abs(int(day)) for day in parts.get("BYMONTHDAY", "1").split(",")]
    months = [int(month) for month in parts.get("BYMONTH", "1").split(",")]
    if min(days) > max(monthrange(2000, month)[1] for month in months):
        raise ValueError
