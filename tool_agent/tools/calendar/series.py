"""A repeating event with its deleted, added and changed instances.

recurring-ical-events puts these together. It is given wall-clock times alone: with zones it takes an
instance's UTC time for another's local time, and it is several times slower.
"""

from collections.abc import Generator, Iterator, Sequence
from dataclasses import replace
from datetime import date, datetime
from typing import cast

import recurring_ical_events
from icalendar import Event, vDDDLists, vDDDTypes

from tool_agent.tools.calendar.entries import Entry, as_datetime, read_periods, read_time
from tool_agent.tools.calendar.rules import Rule
from tool_agent.tools.calendar.zones import Zones


class Series:
    """A `master` event and its changed instances. With no master, the user was invited only to those."""

    def __init__(self, master: Entry | None, changes: Sequence[Entry], zones: Zones) -> None:
        self._entries = [_inherit(change, master) for change in changes]
        adapters = [_changed(n, change, master or change, zones) for n, change in enumerate(changes)]
        if master:
            adapters.append(_repeating(len(changes), master, zones))
            self._entries.append(master)
        self._series = _Series(adapters)

    def between(self, first: datetime, last: datetime) -> Iterator[tuple[Entry, date, date]]:
        for occurrence in self._series.between(first, last):
            yield self._entries[int(occurrence.uid)], occurrence.start, cast(date, occurrence.end)


class _Adapter(recurring_ical_events.EventAdapter):
    """Its UID is the entry's position, which leads from an occurrence back to the entry."""

    def __init__(self, position: int, entry: Entry, more: dict[str, object], rules: Sequence[Rule]) -> None:
        span = {"DTSTART": vDDDTypes(entry.start), "DTEND": vDDDTypes(max(entry.start, entry.end))}
        super().__init__(Event({"UID": str(position), "SEQUENCE": entry.sequence} | span | more))
        self.rules = rules


class _Series(recurring_ical_events.Series):
    class RecurrenceRules(recurring_ical_events.Series.RecurrenceRules):
        core: _Adapter

        def rrule_between(self, span_start: date, span_stop: date) -> Generator[date]:
            yield from super().rrule_between(span_start, span_stop)  # the start and the RDATEs
            for rule in self.core.rules:
                yield from rule.between(as_datetime(span_start), as_datetime(span_stop))


def _repeating(position: int, master: Entry, zones: Zones) -> _Adapter:
    lines = master.lines
    if "EXRULE" in lines:
        raise ValueError("it uses EXRULE, which is not supported")
    rules = [Rule(line, master, zones) for line in lines.get("RRULE", ()) if not line.endswith(":")]
    deleted = [master.on_clock(t) for line in lines.get("EXDATE", ()) for t, _ in read_periods(line, zones)]
    added: list[date | tuple[date, date]] = []
    for line in lines.get("RDATE", ()):
        for start, end in read_periods(line, zones):
            added.append((master.on_clock(start), master.on_clock(end)) if end else _instance(start, master))
    if rules and all(rule.until < as_datetime(master.start) for rule in rules):
        deleted.append(master.start)  # what is left of a series that was cut at its first instance
    dates = {"EXDATE": deleted, "RDATE": added}
    return _Adapter(position, master, {name: vDDDLists(each) for name, each in dates.items() if each}, rules)


def _changed(position: int, change: Entry, master: Entry, zones: Zones) -> _Adapter:
    line = change.lines["RECURRENCE-ID"][0]
    original = vDDDTypes(_instance(read_time(line, zones), master))
    if "THISANDFUTURE" in line.upper():
        original.params["RANGE"] = "THISANDFUTURE"
    return _Adapter(position, change, {"RECURRENCE-ID": original}, ())


def _instance(moment: date, master: Entry) -> date:
    """The start of the instance that a time, or a bare date, refers to."""
    moment = master.on_clock(moment)
    if isinstance(master.start, datetime) and not isinstance(moment, datetime):
        return datetime.combine(moment, master.start.time())
    return moment


def _inherit(change: Entry, master: Entry | None) -> Entry:
    """Outlook leaves the title, location and attendees out of an instance that only moved."""
    if master is None or "SUMMARY" in change.lines:
        return change
    lines = {"ATTENDEE": master.lines.get("ATTENDEE", [])} | change.lines
    return replace(change, lines=lines, title=master.title, location=change.location or master.location)
