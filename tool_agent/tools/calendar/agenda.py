"""The events of some days, from every calendar, as text and as a value."""

from collections.abc import Sequence
from datetime import date, datetime, time, timedelta, tzinfo
from pathlib import PurePath

from tool_agent.calc.work import Surroundings
from tool_agent.core.tool import Json, Result
from tool_agent.errors import ToolError
from tool_agent.plurals import count
from tool_agent.quantities.printing import show_date
from tool_agent.reading.zones import caveats, find_zone
from tool_agent.tools.calendar.index import Event, Index
from tool_agent.tools.calendar.limits import require_short
from tool_agent.tools.calendar.quantities import quantities_of
from tool_agent.tools.calendar.sources import File, Subscription
from tool_agent.tools.spans import read_span

YEARS = range(1900, 3000)
MAX_LISTED = 100
MAX_CAUSES = 3


def agenda(
    sources: Sequence[File | Subscription], day: str, days: int, timezone: str, around: Surroundings
) -> Result:
    zone = find_zone(timezone)
    asked = read_span(day.strip() or "today", around._replace(zone=zone))
    first, days = asked.first, days if days > 1 else asked.days
    require_short(days)
    if first.year not in YEARS:
        raise ToolError(f"Send a date in the years {YEARS[0]} to {YEARS[-1]}.")
    found: list[Event] = []
    notes = caveats(zone, datetime.combine(first, time(12), zone.tz))
    calendars = [source.read() for source in sources]
    for source, calendar in zip(sources, calendars, strict=True):
        findings = calendar.value.find(first, first + timedelta(days), zone.tz)
        found += findings.events
        notes += filter(None, [_skipped(findings.skipped, PurePath(source.name).name), calendar.stale])
    # An invitation may be in several calendars, and in several versions.
    found = [event for event in found if not any(_has_revised(each.value, event) for each in calendars)]
    events = sorted(dict.fromkeys(found), key=lambda event: _order(event, zone.tz))

    span = show_date(first) + (f" to {show_date(first + timedelta(days - 1))}" if days > 1 else "")
    lines = [f"{_count(len(events))} for {span}, in {zone.label}{':' if events else '.'}"]
    lines += _listing(events[:MAX_LISTED], first, days > 1, zone.tz)
    if len(events) > MAX_LISTED:
        lines.append(f"{len(events) - MAX_LISTED} later ones are not listed. Ask for fewer days.")
    lines += [*notes, "Source: " + ", ".join(PurePath(source.name).name for source in sources)]
    value = [_value(event, zone.tz) for event in events]
    quantities = tuple(quantities_of(value, MAX_LISTED, first, span))
    return Result("\n".join(lines), value, footnote="\n".join(notes), quantities=quantities)


def _has_revised(calendar: Index, event: Event) -> bool:
    return event.revision is not None and calendar.revisions.get(event.uid, 0) > event.revision


def _order(event: Event, zone: tzinfo) -> tuple[date, float, str]:
    instant = event.start.timestamp() if isinstance(event.start, datetime) else float("-inf")
    return _day(event.start, zone), instant, event.title


def _listing(events: list[Event], first: date, with_headings: bool, zone: tzinfo) -> list[str]:
    lines = []
    heading = None
    for event in events:
        day = max(_day(event.start, zone), first)
        if with_headings and day != heading:
            lines.append(show_date(heading := day))
        line = f"  {_when(event, day, zone)}  {event.title}{' (tentative)' if event.tentative else ''}"
        lines.append(f"{line} | Location: {event.location}" if event.location else line)
    return lines


def _when(event: Event, day: date, zone: tzinfo) -> str:
    """The event's times, with a date only where that is not the day that it is listed under."""
    if isinstance(event.start, datetime) and isinstance(event.end, datetime):
        start, end = event.start.astimezone(zone), event.end.astimezone(zone)
        opening = f"{start:%H:%M}" if start.date() == day else _dated(start)
        closing = f"{end:%H:%M}" if start.date() == end.date() == day else _dated(end)
        return opening if event.start == event.end else f"{opening} to {closing}"
    last = event.end - timedelta(1)
    return "all day" if last == event.start else f"all day, {show_date(event.start)} to {show_date(last)}"


def _dated(moment: datetime) -> str:
    return f"{show_date(moment.date())} {moment:%H:%M}"


def _value(event: Event, zone: tzinfo) -> Json:
    all_day = not isinstance(event.start, datetime)
    return {
        "title": event.title,
        "start": _local(event.start, zone).isoformat(),
        "end": (event.end - timedelta(1) if all_day else _local(event.end, zone)).isoformat(),
        "all_day": all_day,
        "location": event.location or None,
        "tentative": event.tentative,
    }


def _skipped(causes: list[str], source: str) -> str:
    if not causes:
        return ""
    listed = "; ".join(causes[:MAX_CAUSES]) + ("; …" if len(causes) > MAX_CAUSES else "")
    return f"This may be incomplete: skipped {_count(len(causes))} in {source} ({listed})."


def _count(events: int) -> str:
    return count(events, "event") if events else "No events"


def _local(moment: date, zone: tzinfo) -> date:
    return moment.astimezone(zone) if isinstance(moment, datetime) else moment


def _day(moment: date, zone: tzinfo) -> date:
    return moment.astimezone(zone).date() if isinstance(moment, datetime) else moment
