"""One VEVENT's values. Whatever cannot be read raises ValueError with the cause."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from functools import lru_cache

from icalendar import vDuration

from tool_agent.tools.calendar.outline import Lines, bare_value, split
from tool_agent.tools.calendar.zones import Zones

MAX_TEXT = 200
UNTITLED = "(no title)"

_TIME = re.compile(r"(?i)\d{8}(T\d{6})?Z?")


@dataclass(frozen=True)
class Entry:
    """`start` and `end` are dates if it is all-day, otherwise what a clock shows in `zone`.

    With no zone the time floats: it is the same on the clock wherever the user is.
    """

    lines: Lines
    title: str
    location: str
    status: str
    start: date
    end: date
    zone: tzinfo | None

    @property
    def sequence(self) -> int:
        return read_sequence(self.lines)

    def on_clock(self, moment: date) -> date:
        """A time that refers to this entry, such as an EXDATE, in the same form as its start."""
        if not isinstance(moment, datetime):
            return moment
        return _wall(moment, self.zone) if isinstance(self.start, datetime) else _day_meant(moment)


def read_entry(lines: Lines, zones: Zones) -> Entry:
    status = bare_value(lines, "STATUS").lower().replace("canceled", "cancelled")
    # A cancelled instance need not say when it was.
    name = "RECURRENCE-ID" if status == "cancelled" and "DTSTART" not in lines else "DTSTART"
    if name not in lines:
        raise ValueError("it has no start")
    start = read_time(lines[name][0], zones)
    end = _end(start, lines, zones)
    zone = None
    if isinstance(start, datetime) and not _is_all_day(start, lines):
        zone = _zone(start, lines, zones.home)
        start = _wall(start, zone)
        end = _wall(as_datetime(end), zone)
    else:
        start = _day_meant(start)
        end = max(_day_meant(end), start + timedelta(1))
    return Entry(lines, read_text(lines, "SUMMARY"), read_text(lines, "LOCATION"), status, start, end, zone)


def read_sequence(lines: Lines) -> int:
    value = bare_value(lines, "SEQUENCE")
    return int(value[:18]) if value.isdecimal() else 0


def as_datetime(moment: date) -> datetime:
    return moment if isinstance(moment, datetime) else datetime.combine(moment, time())


def read_text(lines: Lines, name: str) -> str:
    """A property's text on one line, so that it cannot be mistaken for another event."""
    if name not in lines:
        return ""
    text = lines[name][0].partition(":")[2]
    with suppress(ValueError):
        text = split(lines[name][0])[1]
    text = " ".join(re.sub(r"\s*\n\s*", ", ", text.strip()).split())
    return text if len(text) <= MAX_TEXT else f"{text[:MAX_TEXT]}…"


def read_time(line: str, zones: Zones) -> date:
    periods = read_periods(line, zones)
    if len(periods) != 1:
        raise ValueError(f"{line:.80} is not one date or time")
    return periods[0][0]


def read_periods(line: str, zones: Zones) -> list[tuple[date, date | None]]:
    """The times on a line, each with its end if it has one."""
    head, _, values = line.rpartition(":")
    name = _zone_name(head)
    periods: list[tuple[date, date | None]] = []
    for value in filter(None, values.replace(" ", "").split(",")):
        first, _, last = value.partition("/")
        start = parse_time(first, name, zones)
        if "P" in last:
            periods.append((start, _after(start, parse_duration(last))))
        else:
            periods.append((start, parse_time(last, name, zones) if last else None))
    return periods


def parse_time(value: str, zone_name: str, zones: Zones) -> date:
    """A date is the same day everywhere, whatever zone is named beside it."""
    moment = None
    if match := _TIME.fullmatch(value):
        with suppress(ValueError):
            moment = datetime.fromisoformat(value.upper()) if match[1] else date.fromisoformat(value[:8])
    if moment is None:
        raise ValueError(f'"{value:.40}" is not a date or time')
    if isinstance(moment, datetime) and moment.tzinfo is None and zone_name:
        return moment.replace(tzinfo=zones.named(zone_name))
    return moment


def parse_duration(value: str) -> timedelta:
    length: timedelta = vDuration.from_ical(value)  # type: ignore[no-untyped-call]
    return max(length, timedelta())


@lru_cache(maxsize=256)
def _zone_name(head: str) -> str:
    name = split(f"{head}:")[0].get("TZID", "")
    # A name with unquoted commas is parsed as a list.
    return ",".join(name) if isinstance(name, list) else str(name)


def _end(start: date, lines: Lines, zones: Zones) -> date:
    if bare_value(lines, "DTEND"):
        return read_time(lines["DTEND"][0], zones)
    if duration := bare_value(lines, "DURATION"):
        return _after(start, parse_duration(duration))
    return start


def _after(start: date, length: timedelta) -> date:
    """Add a duration. Days follow the calendar and hours are elapsed time, which differ at a clock change."""
    end = start + timedelta(length.days)
    if isinstance(end, datetime) and end.tzinfo:
        end = end.astimezone(UTC)
    return end + timedelta(seconds=length.seconds)


def _is_all_day(start: datetime, lines: Lines) -> bool:
    """Outlook may write an all-day event from midnight to midnight, with a flag."""
    return start.time() == time() and bare_value(lines, "X-MICROSOFT-CDO-ALLDAYEVENT").upper() == "TRUE"


def _zone(start: datetime, lines: Lines, home: tzinfo | None) -> tzinfo | None:
    """The zone that an event repeats in. As at Google, floating and UTC times use the calendar's zone."""
    if home is None or start.tzinfo not in (None, UTC):
        return start.tzinfo
    rule = bare_value(lines, "RRULE").upper()
    if start.tzinfo and "BYDAY" in rule:
        local = ("MO", "TU", "WE", "TH", "FR", "SA", "SU")[start.astimezone(home).weekday()]
        if not re.search(f"BYDAY=[^;]*{local}", rule):  # The rule's weekdays are those of UTC.
            return UTC
    return home


def _wall(moment: datetime, zone: tzinfo | None) -> datetime:
    return (moment.astimezone(zone) if moment.tzinfo and zone else moment).replace(tzinfo=None)


def _day_meant(moment: date) -> date:
    """The day that a time stands for. A UTC time is taken as midnight somewhere from UTC-10 to UTC+13."""
    if not isinstance(moment, datetime):
        return moment
    if moment.tzinfo is not UTC:
        return moment.date()
    if moment.minute == 59 or moment.second == 59:  # the day's last moment, not its first
        moment += timedelta(minutes=1, days=-1)
    return (moment + timedelta(hours=13)).date()
