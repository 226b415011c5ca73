"""A calendar's events by date. An event is parsed the first time that a question comes near it."""

import re
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, timedelta, tzinfo
from functools import cached_property

from tool_agent.tools.calendar.entries import (
    UNTITLED,
    Entry,
    as_datetime,
    parse_duration,
    read_entry,
    read_sequence,
    read_text,
)
from tool_agent.tools.calendar.invitations import addresses, is_declined
from tool_agent.tools.calendar.outline import Lines, bare_value, outlines
from tool_agent.tools.calendar.series import Series
from tool_agent.tools.calendar.zones import Zones

_FURTHEST_ZONE = timedelta(hours=15)
_ALWAYS = (date.min.toordinal(), date.max.toordinal())
_UNREADABLE = (ValueError, OverflowError)


@dataclass(frozen=True)
class Event:
    """`start` and `end` are dates if it is all-day, otherwise times in UTC. The end is not part of it."""

    uid: str
    title: str
    location: str
    tentative: bool
    start: date
    end: date
    revision: int | None = field(compare=False)  # None for an instance whose series is not in the file


@dataclass
class FoundEvents:
    events: list[Event] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)  # each one's title and cause


class Index:
    """One file. If it is not a calendar, ValueError gives the cause. `owner` holds the user's addresses."""

    def __init__(self, content: bytes, owner: Sequence[str] = ()) -> None:
        self._lock = threading.Lock()
        self._groups: list[_Group] = []
        for outline in outlines(content):
            zones = Zones(outline)
            by_uid: dict[str, list[Lines]] = {}
            for lines in outline.events:
                uid = lines["UID"][0].partition(":")[2].strip() if "UID" in lines else ""
                by_uid.setdefault(uid or f"none {id(lines)}", []).append(lines)
            owned_by = addresses([*owner, outline.name])
            self._groups += [_Group(uid, members, zones, owned_by) for uid, members in by_uid.items()]
        revised = sorted((group.revision, group.uid) for group in self._groups if group.revision)
        self.revisions = {uid: revision for revision, uid in revised}  # the highest of each

    def find(self, first: date, stop: date, zone: tzinfo) -> FoundEvents:
        """The events of the days from `first` up to `stop`, as they run in that zone."""
        window = _Window(first, stop, zone)
        # Leave a margin, since the dates as written may be in any zone.
        low, high = first.toordinal() - 2, stop.toordinal() + 2
        findings = FoundEvents()
        with self._lock:
            for group in self._groups:
                if group.first <= high and group.last >= low:
                    group.search(window, findings)
        return findings


class _Window:
    def __init__(self, first: date, stop: date, zone: tzinfo) -> None:
        self._first, self._stop, self._zone = first, stop, zone
        self._opens, self._closes = _in_utc(first, zone), _in_utc(stop, zone)
        # The earliest and latest times that a clock in any zone shows during the window.
        self.earliest = self._opens.replace(tzinfo=None) - _FURTHEST_ZONE
        self.latest = self._closes.replace(tzinfo=None) + _FURTHEST_ZONE

    def overlap(self, start: date, end: date, zone: tzinfo | None) -> tuple[date, date] | None:
        """The start and end, with wall-clock times turned to UTC, if any of it is in the window."""
        if not isinstance(start, datetime):
            return (start, end) if start < self._stop and end > self._first else None
        start = _in_utc(start, zone or self._zone)
        if start >= self._closes:
            return None
        end = max(start, _in_utc(end, zone or self._zone))
        return (start, end) if end > self._opens or start >= self._opens else None


class _Group:
    """The entries with one UID: usually one event, or one series and its changed instances."""

    def __init__(self, uid: str, members: list[Lines], zones: Zones, owner: frozenset[str]) -> None:
        self.uid, self._members, self._zones, self._owner = uid, members, zones, owner
        self.revision = max((read_sequence(m) for m in members if "RECURRENCE-ID" not in m), default=None)
        firsts, lasts = zip(*map(_reach, members), strict=True)
        self.first, self.last = min(firsts), max(lasts)

    def search(self, window: _Window, findings: FoundEvents) -> None:
        parsed = self._parsed
        findings.skipped += parsed.skipped
        try:
            for entry, start, end in parsed.instances(window):
                span = window.overlap(start, end, entry.zone)
                if span and entry.status != "cancelled" and not is_declined(entry.lines, self._owner):
                    title, tentative = entry.title or UNTITLED, entry.status == "tentative"
                    event = Event(self.uid, title, entry.location, tentative, *span, self.revision)
                    findings.events.append(event)
        except (*_UNREADABLE, IndexError):  # dateutil finds some rules bad only as it runs them
            findings.skipped.append(_skipped(self._members[0], "its dates cannot be worked out"))

    @cached_property
    def _parsed(self) -> "_Parsed":
        return _Parsed(self._members, self._zones)


class _Parsed:
    def __init__(self, members: list[Lines], zones: Zones) -> None:
        self.skipped: list[str] = []
        self._single: list[Entry] = []
        self._series: list[Series] = []
        entries = []
        for lines in members:
            try:
                entries.append(read_entry(lines, zones))
            except _UNREADABLE as error:
                self.skipped.append(_skipped(lines, error))
        changes = [entry for entry in entries if "RECURRENCE-ID" in entry.lines]
        masters = _latest([entry for entry in entries if "RECURRENCE-ID" not in entry.lines])
        masters.sort(key=_repeats, reverse=True)
        self._add(masters[0] if masters else None, changes, zones)
        for master in masters[1:]:
            self._add(master, [], zones)

    def _add(self, master: Entry | None, changes: list[Entry], zones: Zones) -> None:
        if changes or (master and _repeats(master)):
            try:
                self._series.append(Series(master, changes, zones))
            except _UNREADABLE as error:
                self.skipped.append(_skipped((master or changes[0]).lines, error))
        elif master:
            self._single.append(master)

    def instances(self, window: _Window) -> Iterator[tuple[Entry, date, date]]:
        for entry in self._single:
            yield entry, entry.start, entry.end
        for series in self._series:
            yield from series.between(window.earliest, window.latest)


def _latest(masters: list[Entry]) -> list[Entry]:
    """The versions of an event that no higher SEQUENCE has replaced."""
    sequences = {master.sequence for master in masters}
    if len(sequences) == len({(master.sequence, master.title, master.start) for master in masters}):
        newest = max(sequences, default=0)
        return [master for master in masters if master.sequence == newest]
    # Different events have one SEQUENCE, so they share the UID. A revision must then keep its title or start.
    highest: dict[object, int] = {}
    for master in masters:
        for trait in (master.title, master.start):
            highest[trait] = max(highest.get(trait, 0), master.sequence)
    return [m for m in masters if m.sequence == max(highest[m.title], highest[m.start])]


def _repeats(entry: Entry) -> bool:
    return not entry.lines.keys().isdisjoint(("RRULE", "RDATE", "EXDATE"))


def _reach(lines: Lines) -> tuple[int, int]:
    """The first and last day that an entry may touch, by its dates as written. If in doubt, every day."""
    try:
        first = _ordinal(bare_value(lines, "DTSTART"))
        if "DTEND" in lines:
            length = max(_ordinal(bare_value(lines, "DTEND")) - first, 0)
        else:
            length = parse_duration(bare_value(lines, "DURATION") or "P0D").days + 1
        if "RDATE" in lines or "THISANDFUTURE" in lines.get("RECURRENCE-ID", [""])[0].upper():
            return _ALWAYS
        untils = [re.search(r"UNTIL=(\d{8})", rule) for rule in lines.get("RRULE", ())]
        return first, max([first, *(_ordinal(u[1]) if u else _ALWAYS[1] for u in untils)]) + length
    except ValueError:
        return _ALWAYS


def _ordinal(value: str) -> int:
    return date.fromisoformat(value[:8]).toordinal()


def _in_utc(moment: date, zone: tzinfo) -> datetime:
    return as_datetime(moment).replace(tzinfo=zone).astimezone(UTC)


def _skipped(lines: Lines, cause: object) -> str:
    return f'"{read_text(lines, "SUMMARY") or UNTITLED}": {cause}'
