"""What the language does with days, times of day, moments and zones."""

from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta
from fractions import Fraction
from typing import TYPE_CHECKING

from tool_agent.calc.span_readings import SPAN_OR_DIFFERENCE
from tool_agent.calc.tree import Apply, Holiday, Literal, Node, Operand, walk
from tool_agent.calc.work import Work, decide, describe
from tool_agent.errors import Ambiguous, Mismatch, ToolError
from tool_agent.quantities.calendar import (
    SECONDS_A_DAY,
    SECONDS_AN_HOUR,
    add_months,
    duration_of,
    elapsed,
    later,
    seconds_in,
)
from tool_agent.quantities.printing import MONTHS, show, show_offset, show_wall, show_written
from tool_agent.quantities.units import Unit
from tool_agent.quantities.values import Amount, Clock, Day, Moment, Period, Zone, meanings_of
from tool_agent.reading.amounts import hours_long, may_be_time
from tool_agent.reading.dates import comes_yearly, has_year, may_be_last_or_next, read_date
from tool_agent.reading.times import WrittenTime, moments, occurrences
from tool_agent.reading.units.conventions import CALENDAR
from tool_agent.reading.units.vocabulary import named
from tool_agent.reading.zones import RULES, caveats, find_zone

if TYPE_CHECKING:
    from tool_agent.reading.public_holidays import Calendar

NO_DATE = "No date was given, so this is for today at the origin."


def resolve(work: Work, written: WrittenTime) -> Clock | Moment:
    if not (written.date or written.place):
        return Clock(written.since_midnight)
    zone = find_zone(written.place) if written.place else work.around.here
    work.notes += [] if written.date else [NO_DATE]
    found = moments(written, zone)
    if written.stated:
        work.notes += caveats(find_zone(written.stated), found[0])
    return replace(_only(work, found, zone), written=written.date)


def now(work: Work) -> Moment:
    zone = work.around.here
    return Moment(datetime.now(UTC).replace(microsecond=0).astimezone(zone.tz), zone.label)


def in_zone(work: Work, value: Operand, zone: Zone) -> Moment:
    """The same instant on another place's clocks."""
    return _noted(work, moment_of(work, value).at.astimezone(zone.tz), zone)


def on(work: Work, one: Operand, other: Operand) -> Moment:
    """Joins a day and a time of day, given in either order."""
    day, clock = (one, other) if isinstance(one, Day) else (other, one)
    if not isinstance(day, Day):
        raise Mismatch(f"a date belongs beside {describe(clock)}")
    zone = work.around.here
    if isinstance(clock, Moment) and NO_DATE in work.notes:
        work.notes.remove(NO_DATE)
        wall, zone = datetime.combine(day.date, clock.at.time()), _zone_of(clock)
    else:
        wall = datetime.combine(day.date, time()) + clock_of(clock).since_midnight
    moment = _only(work, occurrences(wall, zone), zone)
    work.reread(clock, moment if isinstance(clock, Moment) else clock)
    return moment


def moment_of(work: Work, value: Operand) -> Moment:
    if isinstance(value, Moment):
        return value
    if isinstance(value, Day):
        raise ToolError(f"{describe(value)} has no time of day. Give one, as in {value.date} 09:00")
    work.notes.append(NO_DATE)
    zone = work.around.here
    wall = datetime.combine(work.around.today, time()) + clock_of(value).since_midnight
    return _only(work, occurrences(wall, zone), zone)


def clock_of(value: Operand) -> Clock:
    if isinstance(value, Amount) and may_be_time(value):
        if not 0 <= value.figure <= 24:
            raise ToolError(f"there is no such time of day as {show_written(value)}")
        return Clock(hours_long(value))
    if not isinstance(value, Clock):
        raise Mismatch(f"a time of day belongs here, not {describe(value)}")
    return value


def day_of(value: Operand) -> date:
    if isinstance(value, Day | Moment):
        return value.date if isinstance(value, Day) else value.at.date()
    raise Mismatch(f"a date belongs here, not {describe(value)}")


def latest(work: Work, value: Operand) -> Operand:
    """Reads a weekday, or a date or holiday with no year, as the last such day up to today."""
    if isinstance(value, Day):
        work.reread(value, value := Day(_last_time(work, value)))
    elif isinstance(value, Moment) and value.written:
        today = work.around.today
        value = _moved(
            work, value, read_date(value.written, today, past=True) - read_date(value.written, today)
        )
    return value


def in_the_past(work: Work, tree: Node) -> Operand:
    """Works out a day or a time. If that is yet to come, each day that it names is the last such day."""
    notes, value = work.notes.copy(), work.evaluate(tree, work)
    if isinstance(value, Day | Moment) and day_of(value) > work.around.today:
        work.notes, work.is_past = notes, True
        value, work.is_past = work.evaluate(tree, work), False
    return value


def _moved(work: Work, moment: Moment, days: timedelta) -> Moment:
    """The same time on the clock, some days away. The line's echo then shows that day."""
    if not days:
        return moment
    zone = _zone_of(moment)
    work.reread(moment, moved := _only(work, occurrences(moment.at.replace(tzinfo=None) + days, zone), zone))
    return moved


def _last_time(work: Work, day: Day) -> date:
    if day.written:
        return read_date(day.written, work.around.today, past=True)
    return day.date - timedelta(day.days_since_last)


def add(work: Work, one: Operand, other: Operand, *, minus: bool) -> Operand:
    """Adds or subtracts where at least one of the two is a day, a time or a moment."""
    if isinstance(one, Amount) and not minus:
        one, other = other, one
    if isinstance(other, Amount) and isinstance(one, Day | Clock | Moment):
        if minus and isinstance(one, Clock) and may_be_time(other):
            raise Ambiguous(
                "this could take away a time of day or a duration. Add am or pm, or write 8 h 45 min"
            )
        return shift(work, one, work.arithmetic.negate(other) if minus else other)
    if not minus:
        if {type(one), type(other)} != {Day, Clock}:
            raise Mismatch(
                f"{describe(one)} and {describe(other)} do not add. Add a duration, such as 3 days"
            )
        return on(work, one, other)
    is_dated = isinstance(one, Day | Moment)
    if isinstance(other, Clock) and not is_dated and clock_of(one).since_midnight < other.since_midnight:
        raise Ambiguous(SPAN_OR_DIFFERENCE)
    return between(work, other, one)


def shift(work: Work, start: Day | Clock | Moment, duration: Amount) -> Day | Clock | Moment:
    """Moves a day or time by a duration, one part of the duration at a time.

    Months and days go by the calendar and the wall clock, and the rest by the time that passes.
    """
    unit = next((each for each in meanings_of(duration) if each.kind in ("time", "working time")), None)
    if unit is None:
        found = duration.unit.name() or "a plain number"
        raise Mismatch(f"a duration such as 3 days or 2 hours belongs here, not {found}")
    parts = list(duration.parts or [decide(duration, unit)])
    while parts:
        part = parts.pop(0)
        # A year and a month are one step, so that no day is lost to a February between.
        while parts and part.unit.terms[0].unit.note == parts[0].unit.terms[0].unit.note == CALENDAR:
            part = work.arithmetic.add(parts.pop(0), part)
        start = _shift_once(work, start, part)
    return start


def _shift_once(work: Work, start: Day | Clock | Moment, part: Amount) -> Day | Clock | Moment:
    [(unit, *_)] = part.unit.terms
    seconds = part.figure * unit.size.factor
    if isinstance(start, Clock):
        if unit.size.factor >= SECONDS_A_DAY or unit.kind != "time":
            return _shift_once(work, moment_of(work, start), part)
        return Clock(start.since_midnight + duration_of(seconds))
    day = day_of(start)
    if unit.kind == "working time":
        walk = calendar_of(work, part.unit).add(day, _whole(part.figure, unit.plural))
        landed, work.notes = walk.end, [*work.notes, walk.note]
    elif unit.note == CALENDAR:
        landed = add_months(day, _whole(seconds / named("month").size.factor, "months"))
        if landed.day != day.day:
            work.notes.append(
                f"{MONTHS[landed.month - 1]} {landed.year} has no day {day.day}, so its last was used."
            )
    elif isinstance(start, Moment) and (unit.size.factor < SECONDS_A_DAY or seconds % SECONDS_A_DAY):
        return _noted(work, later(start.at, duration_of(seconds)), _zone_of(start))
    elif seconds % SECONDS_A_DAY:
        raise ToolError(
            f"{show(start)} has no time of day, so only whole days can be added. Give it one, or use now"
        )
    else:
        landed = day + timedelta(int(seconds // SECONDS_A_DAY))
    if isinstance(start, Day):
        return Day(landed)
    zone = _zone_of(start)
    return _only(work, occurrences(datetime.combine(landed, start.at.time()), zone), zone)


def calendar_of(work: Work, unit: Unit) -> "Calendar":
    """The days that a unit counts. Weekdays are Monday to Friday, and business days depend on the place."""
    from tool_agent.reading.public_holidays import Calendar

    return Calendar("", counts="Weekdays") if unit == named("weekday") else work.calendar


def span(work: Work, start: Operand, end: Operand) -> Amount:
    """The time from one to the other. A time in a place, with no day, falls within a day of the other end."""
    if isinstance(start, Moment) and isinstance(end, Moment) and "" in (start.written, end.written):
        days = timedelta(elapsed(start.at, end.at) // SECONDS_A_DAY)
        if end.written == "":
            end = _moved(work, end, -days)
        else:
            start = _moved(work, start, days)
        work.remarks += ["the end is taken to be within a day of the start"] * bool(days)
    return between(work, start, end)


def between(work: Work, start: Operand, end: Operand) -> Amount:
    """The duration from one day or time to another. Between times of day it runs past midnight if need be."""
    if isinstance(start, Period) or isinstance(end, Period):
        raise Mismatch("a day belongs here, not a whole period")
    if isinstance(start, Day) and isinstance(end, Day):
        first, last = _in_order(work, start, end)
        return Amount(Fraction((last - first).days), named("day"), start=first)
    if isinstance(start, Moment) or isinstance(end, Moment):
        seconds = elapsed(*(moment.at for moment in _as_moments(work, start, end)))
    else:
        seconds = seconds_in(clock_of(end).since_midnight - clock_of(start).since_midnight)
        if seconds < 0:
            work.remarks.append("the end is taken to be on the next day")
            seconds %= SECONDS_A_DAY
    steps = ("day", "hour", "minute", "second")[abs(seconds) < 100 * SECONDS_AN_HOUR : 3 + bool(seconds % 60)]
    return Amount(
        seconds / SECONDS_AN_HOUR, named("hour"), steps=tuple(named(step).terms[0].unit for step in steps)
    )


def _as_moments(work: Work, start: Operand, end: Operand) -> tuple[Moment, Moment]:
    """The two ends of a span as moments.

    A day begins at midnight. A time of day at the end is the next such time in the start's zone. A start
    such as Friday 5pm is the last one, if the next would come after the end.
    """
    known = start if isinstance(start, Moment) else end
    assert isinstance(known, Moment)
    zone = _zone_of(known)

    def placed(value: Operand) -> Moment:
        if isinstance(value, Moment):
            return value
        if isinstance(value, Day):
            work.remarks.append("a date is taken to begin at midnight")
            wall = datetime.combine(value.date, time())
        else:
            wall = datetime.combine(known.at.date(), time()) + clock_of(value).since_midnight
            gap = wall - known.at.replace(tzinfo=None)
            wall += timedelta(gap < timedelta()) if value is end else -timedelta(gap > timedelta())
        return _only(work, occurrences(wall, zone), zone)

    first, last = placed(start), placed(end)
    if first.at <= last.at:
        return first, last
    if first.at.date() == last.at.date() and any(
        may_be_last_or_next(x.written or "", work.around.today) for x in (first, last)
    ):
        raise Ambiguous("the end comes before the start on the same day. Give each its date and year")
    return placed(latest(work, start)), last


def _in_order(work: Work, start: Day, end: Day) -> tuple[date, date]:
    """Moves a day that has no year, or a bare weekday, if that puts the start before the end.

    A year that is written only at the end is for the start too.
    """
    today, first, last = work.around.today, start.date, end.date
    if has_year(end.written) and comes_yearly(start.written):
        first = _in_year(start.written, last.year)
        first = first if first < last else _in_year(start.written, max(last.year - 1, 1))
    elif (
        has_year(start.written)
        and comes_yearly(end.written)
        and (nearer := read_date(end.written, first)) < last
    ):
        raise Ambiguous(f"{end.written} could be in {nearer.year} or in {last.year}. Give its year")
    if first > last and not (start.days_since_last and has_year(end.written)):
        first = _last_time(work, start)
    if first > last and end.written and read_date(end.written, today, past=True) != last:
        last = read_date(end.written, first)
    work.reread(start, Day(first))
    work.reread(end, Day(last))
    return first, last


def check_year_of_start(span: Apply, length: Amount) -> None:
    """Refuses a span whose start has no year, and was not taken to be in the year before its end.

    `_in_order` can move a date, but not a time on a date, or a holiday that depends on the place.
    """
    start, end = ([each for each in walk(side) if isinstance(each, Literal)] for side in span.operands)
    lacks_year = any(map(_lacks_year, start))
    is_within_a_year = 0 <= length.figure * length.unit.size.factor <= 366 * SECONDS_A_DAY
    if lacks_year and any(has_year(each.text) for each in end) and not is_within_a_year:
        raise Ambiguous("the end has a year and the start has none. Give the start its year too")


def _lacks_year(literal: Literal) -> bool:
    value = literal.value
    if isinstance(value, Holiday):
        return value.year is None
    return isinstance(value, WrittenTime) and comes_yearly(value.date)


def _in_year(written: str, year: int) -> date:
    return read_date(written, date(year, 1, 1))


def gap(work: Work, ahead: Operand, of: Operand, day: Operand | None = None) -> Amount:
    """How far one place's clocks are ahead of another's, now or at noon in the second."""
    assert isinstance(ahead, Zone) and isinstance(of, Zone)
    at = now(work).at if day is None else datetime.combine(day_of(day), time(12), of.tz)
    offsets = [
        _noted(work, at.astimezone(zone.tz), zone).at.utcoffset() or timedelta() for zone in (ahead, of)
    ]
    hours = Amount(seconds_in(offsets[0] - offsets[1]) / SECONDS_AN_HOUR, named("hour"))
    size = show(hours._replace(number=abs(hours.figure)))
    relation = f"{size} {'ahead of' if hours.figure > 0 else 'behind'}" if hours.figure else "level with"
    work.notes.insert(0, f"On {show(Day(at.date()))}, {ahead.label} is {relation} {of.label}.")
    return hours


def _only(work: Work, found: list[datetime], zone: Zone) -> Moment:
    if len(found) > 1:
        offsets = " or ".join(show_offset(moment.utcoffset()) for moment in found)
        raise Ambiguous(
            f"{show_wall(found[0])} comes twice in {zone.label}, as the clocks go back. Add {offsets}"
        )
    return _noted(work, found[0], zone)


def notes_on(zone: Zone, at: datetime) -> list[str]:
    is_old = at.year < 1970 and hasattr(zone.tz, "key")
    return [
        *caveats(zone, at),
        *["Zone rules before 1970 are not reliable."] * is_old,
        *[RULES] * hasattr(zone.tz, "key"),
    ]


def _noted(work: Work, at: datetime, zone: Zone) -> Moment:
    work.notes += notes_on(zone, at)
    return Moment(at, zone.label)


def _zone_of(moment: Moment) -> Zone:
    return Zone(moment.at.tzinfo or UTC, moment.place)


def _whole(count: Fraction, of: str) -> int:
    if count.denominator > 1:
        raise ToolError(f"only whole {of} can be added to a date. Give the rest in days")
    return int(count)
