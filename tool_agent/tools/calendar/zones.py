"""The time zones that one calendar names."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from io import StringIO

from dateutil.tz import tzical
from icalendar.timezone.windows_to_olson import WINDOWS_TO_OLSON

from tool_agent.errors import ToolError
from tool_agent.reading.zones import find_zone, load_zone
from tool_agent.tools.calendar.outline import Outline, split

# What Outlook shows in its menus, as in "(UTC+09:00) Osaka, Sapporo, Tokyo".
_DISPLAY_NAME = re.compile(r"\(?(?:UTC|GMT) ?(?:([-+])(1[0-4]|0?\d)[:.]?([0-5]\d)?)?(?:\) ?(.+)|\)?)")
_RULE_LINE = re.compile(r"(?i)(BEGIN|END|DTSTART|RRULE|RDATE|TZOFFSETFROM|TZOFFSETTO)(?:;[^:]*)?(:.*)")


class Zones:
    """Resolves zone names.

    icalendar is not used: it shares custom zones between files, and skips unknown ones.
    """

    def __init__(self, outline: Outline) -> None:
        self._definitions = {_defined_name(lines): lines for lines in outline.zones}
        self._found: dict[str, tzinfo | None] = {}
        self.home = self._find(outline.home_zone) if outline.home_zone else None

    def named(self, name: str) -> tzinfo:
        if (zone := self._find(name)) is None:
            raise ValueError(f'its time zone "{name:.80}" is unknown')
        return zone

    def _find(self, name: str) -> tzinfo | None:
        if name not in self._found:
            # IANA's EST has no summer time, but a file that defines an "EST" of its own may give it one.
            own = self._defined(name) if re.fullmatch("[A-Z]{3}", name) else None
            self._found[name] = own or _standard(name) or self._defined(name) or _guessed(name)
        return self._found[name]

    def _defined(self, name: str) -> tzinfo | None:
        if name not in self._definitions:
            return None
        begin, *rules = (m[1].upper() + m[2] for m in map(_RULE_LINE.match, self._definitions[name]) if m)
        with suppress(ValueError, TypeError, LookupError):
            # The rules run on local time, and dateutil rejects an end given in UTC.
            text = re.sub(r"(UNTIL=\d{8})T\d{6}Z", r"\1T235959", "\n".join([begin, "TZID:custom", *rules]))
            # Outlook's rules begin in 1601, and dateutil walks through every year at each look-up.
            text = text.replace("DTSTART:1601", "DTSTART:1970")
            zone: tzinfo | None = tzical(StringIO(text)).get()
            return zone
        return None


def _defined_name(lines: list[str]) -> str:
    for line in lines:
        if line.upper().startswith("TZID"):
            with suppress(ValueError):
                return split(line)[1].strip('" ')
    return ""


def _standard(name: str) -> tzinfo | None:
    """An IANA or Windows name."""
    with suppress(ToolError):
        return load_zone(WINDOWS_TO_OLSON.get(name, name))
    return None


def _guessed(name: str) -> tzinfo | None:
    """A name that the file leaves undefined: a display name, or an IANA name behind a vendor's prefix."""
    if match := _DISPLAY_NAME.fullmatch(name):
        sign, hours, minutes, places = match.groups("")
        offset = timedelta(hours=int(hours or 0), minutes=int(minutes or 0)) * (-1 if sign == "-" else 1)
        return _by_places(places, offset) if places else timezone(offset)
    parts = name.split("/")
    return next(filter(None, (_standard("/".join(parts[n:])) for n in range(1, len(parts)))), None)


def _by_places(places: str, offset: timedelta) -> tzinfo | None:
    """The zone of a named place that agrees with the offset. The offset alone would miss summer time."""
    region = re.sub(r" Time( \(US (&|and) Canada\)| \(Canada\))?$", "", places)
    if (zone := _standard(f"{region} Standard Time")) and _standard_offset(zone) == offset:
        return zone
    for place in re.split(r"\s*[,:;]\s*", places.removeprefix("Greenwich Mean Time")):
        with suppress(ToolError):
            if place and _standard_offset(zone := find_zone(place).tz) == offset:
                return zone
    return None


def _standard_offset(zone: tzinfo) -> timedelta:
    year = datetime.now(UTC).year
    return min(zone.utcoffset(datetime(year, month, 15)) or timedelta() for month in (1, 7))
