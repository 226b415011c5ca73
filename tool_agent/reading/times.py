"""A time of day in its ordinary spellings, with the date and zone that may come with it."""

import re
from datetime import UTC, date, datetime, time, timedelta
from typing import NamedTuple

from tool_agent.errors import Ambiguous, ToolError, Unknown
from tool_agent.quantities.printing import show_offset, show_wall
from tool_agent.quantities.values import Zone
from tool_agent.reading.dates import may_be_date, read_date, scan_date
from tool_agent.reading.spelling import Found, tidy
from tool_agent.reading.zones import find_zone, scan_zone

_HOUR = r"(?P<hour>\d\d?)"
_SECOND = r"(?::(?P<second>\d\d)(?:\.\d+)?)?"
_AM_OR_PM = r"(?P<half>[ap]\.? ?m\b\.?|in the (?:morning|afternoon|evening)\b)"
# A marked spelling can only be a time. A bare one (7:30) may also be a duration, and a loose one (1530) may
# be a number.
_MARKED = (
    r"(?:12(?::00)? ?)?(?P<word>noon|midday|midnight)\b",
    rf"{_HOUR}(?:[:.]?(?P<minute>\d\d){_SECOND})? ?(?:o'clock )?{_AM_OR_PM}",
)
_BARE = (rf"{_HOUR}:(?P<minute>\d\d){_SECOND}(?![\d:])", rf"{_HOUR}h(?P<minute>\d\d)\b")
_LOOSE = (
    rf"{_HOUR}(?::(?P<minute>\d\d))?(?P<half>[ap])\b",
    rf"{_HOUR}:?(?P<minute>\d\d)(?<=[\d:]{{4}}) ?(?:hours|hrs|h)\b",
    rf"{_HOUR}h\b",
    rf"{_HOUR}\.(?P<minute>\d\d)(?![\w.])",
    r"(?P<hour>\d\d)(?P<minute>\d\d)(?![\w.:/-])",
)
_OFFSET = r"(?i)z\b|[-+]\d\d(?::?\d\d)?(?![\w:.])| [-+]\d\d:?\d\d(?![\w:.])| ?[-+]\d:\d\d(?![\w:.])"
_OFFSET_IN_BRACKETS = r" \((UTC[-+]\d\d:\d\d)\)"
_JOINT = r"(?i),? (?:(?:at|on) )?|(?<=\d)t(?=\d)"
_MAY_START_TIME = re.compile(r"(?i)\d|noon|mid")
_MAY_HAVE_TIME = re.compile(r"(?i)\d ?(?:[ap]\.? ?m\b|o'clock|in the)|\d[:h]\d\d|noon|mid")


class WrittenTime(NamedTuple):
    """A time of day, with its date and zone as they were written, or "" where they were not.

    `stated` is an offset or abbreviation that was given as well as a place: the EST in "3pm EST New York".
    """

    since_midnight: timedelta
    date: str = ""
    place: str = ""
    stated: str = ""

    @property
    def without_place(self) -> str:
        minutes, second = divmod(int(self.since_midnight.total_seconds()), 60)
        clock = f"{minutes // 60:02}:{minutes % 60:02}{f':{second:02}' if second else ''}"
        return " ".join(filter(None, [self.date, clock, self.stated]))


def read_time(text: str, today: date) -> WrittenTime:
    """Read a text that is known to be a time, so that 1530 and 15.30 count as times too."""
    words = re.sub(r"(?i)^(?:at|on) ", "", tidy(text))
    found = scan_time(words, 0, today, is_loose=True)
    if found is None:
        raise Unknown(
            f"Cannot find a time of day in {words!r}. Send one like 15:00, 3pm or 2027-04-09 15:00."
        )
    if found.end < len(words):
        raise Unknown(f"Cannot read {words[found.end :].strip()!r} as part of a time, a date or a zone.")
    return found.sure()


def scan_time(text: str, start: int, today: date, *, is_loose: bool = False) -> Found[WrittenTime] | None:
    """Scan a time of day, with any date before or after it and any zone after it.

    With no date or zone, 7:30 counts as a time only if `is_loose`, which says that a time is expected here.
    """
    if not (is_loose or may_hold_time(text, start)):
        return None
    if not (opening := _scan_date_and_clock(text, start, today, is_loose)):
        return None
    day, clock = opening
    written, end = WrittenTime(timedelta(), day), clock.end()
    if (offset := re.compile(_OFFSET).match(text, end)) and (is_loose or written.date):
        if not (is_loose or _is_timestamp(clock, offset)):
            cause = f"{offset[0].strip()!r} could be an offset or a sum. Write UTC before it, or + 2 hours"
            return Found(Ambiguous(cause), offset.end())
        if written.date or offset[0][0] != "-":  # 9:00-11:00 is a span
            written, end = written._replace(place=offset[0].strip()), offset.end()
    written, end = _add_date_and_zone(written, text, end, today)
    if not (is_loose or clock.re.pattern in _MARKED or written.date or written.place):
        return None
    try:
        return Found(_with_time_of_day(written, clock), end)
    except ToolError as problem:
        return Found(problem, end)


def may_hold_time(text: str, start: int) -> bool:
    return bool(_MAY_HAVE_TIME.search(text, start, start + 80))


def may_be_date_or_time(text: str, start: int) -> bool:
    return may_be_date(text, start) or bool(
        _MAY_START_TIME.match(text, start) and _MAY_HAVE_TIME.search(text, start, start + 20)
    )


def without_time(text: str) -> str:
    """Cut `tomorrow morning` down to `tomorrow`, for a tool that shows the whole day."""
    text = re.sub(r"(?i)^this (?:morning|afternoon|evening)$", "today", text)
    return re.sub(r"(?i)(?<!\blast) (?:morning|afternoon|evening|night)$", "", text)


def moments(written: WrittenTime, zone: Zone) -> list[datetime]:
    """Return the moments at which the zone's clocks show this time. There are two when the clocks go back."""
    day = read_date(written.date or "today", datetime.now(zone.tz).date())
    wall = datetime.combine(day, time()) + written.since_midnight
    found = occurrences(wall, zone)
    if not written.stated:
        return found
    stated = {moment.utcoffset() for moment in occurrences(wall, find_zone(written.stated))}
    if agreed := [moment for moment in found if moment.utcoffset() in stated]:
        return agreed
    raise Ambiguous(
        f"The time says {show_offset(stated.pop())}, but {zone.label} is on "
        f"{show_offset(found[0].utcoffset())} then. Send it with only one of the two."
    )


def occurrences(wall: datetime, zone: Zone) -> list[datetime]:
    first, second = (wall.replace(tzinfo=zone.tz, fold=fold) for fold in (0, 1))
    if first.astimezone(UTC).astimezone(zone.tz).replace(tzinfo=None) != wall:
        raise ToolError(
            f"{show_wall(wall)} does not exist in {zone.label}: the clocks go forward past it. "
            "Send a time before or after the change."
        )
    found = [first] if first.utcoffset() == second.utcoffset() else [first, second]
    return [moment for moment in found if moment.utcoffset() == zone.named_offset] or found


def _scan_date_and_clock(
    text: str, start: int, today: date, is_loose: bool
) -> tuple[str, re.Match[str]] | None:
    """Find a time of day and the date written before it. The date is "" if there is none."""
    day = scan_date(text, start, today)
    if day and (joint := re.compile(_JOINT).match(text, day.end)):
        clock = _scan_clock(text, joint.end(), is_loose or text[start : joint.end()].lower().endswith(" at "))
        return (text[start : day.end], clock) if clock else None
    clock = _scan_clock(text, start, is_loose)
    if not clock or (day and day.end >= clock.end()):  # The digits are part of a date.
        return None
    return "", clock


def _is_timestamp(clock: re.Match[str], offset: re.Match[str]) -> bool:
    """Whether a Z, a T or seconds show that the +02:00 after a time is a UTC offset and not an addition."""
    has_seconds = bool(clock.groupdict().get("second"))
    return "z" in offset[0].lower() or has_seconds or clock.string[clock.start() - 1] in "Tt"


def _scan_clock(text: str, start: int, is_loose: bool) -> re.Match[str] | None:
    if not _MAY_START_TIME.match(text, start):
        return None
    spellings = (*_MARKED, *(_LOOSE[:2] if is_loose else ()), *_BARE, *(_LOOSE[2:] if is_loose else ()))
    return next(filter(None, (re.compile(each, re.I).match(text, start) for each in spellings)), None)


def _add_date_and_zone(written: WrittenTime, text: str, end: int, today: date) -> tuple[WrittenTime, int]:
    """Read any date and zones after a time. The longer reading wins, so Sun Valley is not read as Sunday."""
    while joint := re.compile(_JOINT).match(text, end):
        if (
            gloss := re.compile(_OFFSET_IN_BRACKETS).match(text, end)
        ) and not written.stated:  # As results print it: JST (UTC+09:00).
            written, end = written._replace(place=gloss[1]), gloss.end()
            continue
        day = None if written.date else scan_date(text, joint.end(), today)
        has_room = (
            joint[0] == " "
            and not written.stated
            and (not written.place or _is_offset_or_abbreviation(written.place))
        )
        zone = scan_zone(text, joint.end()) if has_room else None
        if day and not (zone and zone.end > day.end):
            written, end = written._replace(date=text[joint.end() : day.end]), day.end
        elif zone:
            written, end = (
                written._replace(place=text[joint.end() : zone.end], stated=written.place),
                zone.end,
            )
        else:
            break
    return written, end


def _is_offset_or_abbreviation(zone: str) -> bool:
    """Whether it is an offset or an abbreviation, which a place may follow."""
    return bool(re.fullmatch(r"(?i)(?:utc|gmt)?[-+].*|z|[a-z]{1,3}t|utc", zone))


def _with_time_of_day(written: WrittenTime, clock: re.Match[str]) -> WrittenTime:
    since_midnight = _since_midnight(clock)
    if written.date.lower() == "tonight" and since_midnight < timedelta(hours=13):
        if since_midnight:
            raise ToolError(
                f"{clock[0]!r} tonight is unclear. Send an evening time with pm, or else the date."
            )
        since_midnight = timedelta(days=1)
    return written._replace(since_midnight=since_midnight)


def _since_midnight(match: re.Match[str]) -> timedelta:
    parts = match.groupdict()
    if "word" in parts:
        return timedelta(hours=0 if parts["word"].lower() == "midnight" else 12)
    hour, minute, second = (int(parts.get(name) or 0) for name in ("hour", "minute", "second"))
    half = (parts.get("half") or "").lower()
    valid_hour = 1 <= hour <= 12 if half else (hour, minute, second) <= (24, 0, 0)
    if not valid_hour or minute > 59 or second > 59:
        raise ToolError(f"There is no such time as {match[0]!r}. Send one like 15:30 or 3:30pm.")
    if half:
        hour = hour % 12 + (0 if half.startswith(("a", "in the morning")) else 12)
    return timedelta(hours=hour, minutes=minute, seconds=second)
