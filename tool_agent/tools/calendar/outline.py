"""Splits an iCalendar file into its events' lines, leaving their values unread.

Parsing every property of a large export takes seconds, and a question needs few events and few properties.
"""

import re
from dataclasses import dataclass, field

from icalendar.parser import Contentline, Parameters

from tool_agent.core.decoding import decode

Lines = dict[str, list[str]]  # whole content lines, by property name

_WANTED = {
    *("UID", "SEQUENCE", "STATUS", "SUMMARY", "LOCATION", "ATTENDEE", "X-MICROSOFT-CDO-ALLDAYEVENT"),
    *("DTSTART", "DTEND", "DURATION", "RRULE", "RDATE", "EXRULE", "EXDATE", "RECURRENCE-ID"),
}
_NAME = re.compile(r"[A-Za-z][\w.-]*(?=[:;])")


@dataclass
class Outline:
    """One VCALENDAR."""

    events: list[Lines] = field(default_factory=list)
    zones: list[list[str]] = field(default_factory=list)  # the lines of each VTIMEZONE
    home_zone: str = ""
    name: str = ""


def outlines(content: bytes) -> list[Outline]:
    """Each calendar in a file, or ValueError with the cause."""
    reader = _Reader()
    for line in _unfolded(content):
        reader.add(line)
    if reader.open:
        raise ValueError(f"it is cut off before END:{reader.open[-1]}")
    return reader.calendars


def split(line: str) -> tuple[Parameters, str]:
    """A line's parameters and its unescaped value, or ValueError."""
    return Contentline(line).parts()[1:]  # type: ignore[no-untyped-call]


def bare_value(lines: Lines, name: str) -> str:
    """The value of a property that cannot have a colon or a space in it, or ""."""
    return lines[name][0].rpartition(":")[2].replace(" ", "") if name in lines else ""


def _unfolded(content: bytes) -> list[str]:
    if content.startswith(b"PK\3\4"):
        raise ValueError("it is a zip archive. Unpack it and name the .ics files")
    # A line may be folded in the middle of a UTF-8 character, so unfold those before decoding.
    text = decode(re.sub(rb"\r?\n[ \t](?=[\x80-\xbf])", b"", content))
    text = re.sub(r"\n+[ \t]", "", text)
    text = text.replace("\ufeff", "").strip()  # joined files have a byte-order mark each
    if not text:
        raise ValueError("it is empty")
    if text.startswith("<"):
        raise ValueError("it is a web page, perhaps a sign-in page, and not an iCalendar (.ics) file")
    if not re.match(r"(?i)BEGIN:VCALENDAR\s*(\n|$)", text):
        raise ValueError("it is not an iCalendar (.ics) file, whose first line is BEGIN:VCALENDAR")
    return [line for line in map(str.rstrip, text.split("\n")) if line]


class _Reader:
    def __init__(self) -> None:
        self.calendars: list[Outline] = []
        self.open: list[str] = []
        self._kept: list[str] | None = None  # where the last line went

    def add(self, line: str) -> None:
        match = _NAME.match(line)
        if match is None:
            # This continues the line before, but has lost its leading space. Dropping it could cut a list of
            # dates short.
            if self._kept:
                self._kept[-1] += f" {line}"
            return
        name, self._kept = match[0].upper(), None
        if name == "BEGIN":
            self._begin(line[6:].strip().upper())
        inside = self.open[-1] if self.open else ""
        if inside == "VEVENT":
            if name in _WANTED:
                self._kept = self.calendars[-1].events[-1].setdefault(name, [])
                self._kept.append(line)
        elif "VTIMEZONE" in self.open:
            self.calendars[-1].zones[-1].append(line)
        elif inside and name == "X-WR-TIMEZONE":
            self.calendars[-1].home_zone = line.partition(":")[2].strip()
        elif inside and name == "X-WR-CALNAME":
            self.calendars[-1].name = line.partition(":")[2].strip()
        if name == "END":
            self._end(line[4:].strip().upper())

    def _begin(self, component: str) -> None:
        parent = self.open[-1] if self.open else ""
        needs = {"VCALENDAR": "", "VEVENT": "VCALENDAR", "VTIMEZONE": "VCALENDAR"}.get(component, parent)
        if parent != needs:
            missing = f"END:{parent}" if parent else "BEGIN:VCALENDAR"
            raise ValueError(f"{missing} is missing before a BEGIN:{component}")
        self.open.append(component)
        if component == "VCALENDAR":
            self.calendars.append(Outline())
        elif component == "VEVENT":
            self.calendars[-1].events.append({})
        elif component == "VTIMEZONE":
            self.calendars[-1].zones.append([])

    def _end(self, component: str) -> None:
        if component not in self.open:
            raise ValueError(f"it has an END:{component:.20} with no BEGIN, so it may be cut off or damaged")
        if (last := self.open.pop()) != component:
            raise ValueError(f"END:{last:.20} is missing")
