"""The other meanings of a span of days or times: am or pm, which midnight, and a dash for "to"."""

import re
from datetime import date, timedelta

from tool_agent.calc.source import Source
from tool_agent.calc.tree import TIME, Apply, Literal, Node, apply, written_amount
from tool_agent.quantities.printing import WEEKDAYS
from tool_agent.quantities.values import Day
from tool_agent.reading.amounts import hours_long, may_be_time
from tool_agent.reading.dates import may_be_last_or_next, read_date
from tool_agent.reading.periods import position
from tool_agent.reading.times import WrittenTime

SPAN_OR_DIFFERENCE = "this could be a subtraction or a span. Write it from its start to its end, with 'to'"
_DAY = timedelta(days=1)


def readings_of_span(source: Source, node: Apply, start: Node, end: Node) -> list[Node]:
    """Adds the reading in which a time with no am or pm is 12 hours off, if that makes the span shorter.

    So "1:30 to 4pm" and "9:00 to 5:30" have two readings, and "9:00 to 5pm" has one.
    """
    pairs = _with_either_half_of_day(start, end)
    spans: list[Node] = [
        apply("to", [Literal(x, node.place, "") for x in pair], node.place) for pair in pairs
    ]
    return spans or with_either_midnight(source, node, start, end)


def _with_either_half_of_day(start: Node, end: Node) -> list[tuple[WrittenTime, WrittenTime]]:
    one, other = _time_of_day(start), _time_of_day(end)
    if not (one and other) or _differ(one.date, other.date) or _differ(one.place, other.place):
        return []
    if (other.since_midnight - one.since_midnight) % _DAY <= _DAY / 2:
        return []
    says = [each.gives == TIME and not _lacks_am_or_pm(each) for each in (start, end)]
    if _lacks_am_or_pm(start) and says[1]:
        return [(one, other), (_half_a_day_off(one), other)]
    may_be_daytime = says[0] or one.since_midnight < timedelta(hours=13)
    return [(one, other), (one, _half_a_day_off(other))] if _lacks_am_or_pm(end) and may_be_daytime else []


def _differ(one: str, other: str) -> bool:
    return bool(one and other) and one.lower() != other.lower()


def _half_a_day_off(time: WrittenTime) -> WrittenTime:
    return time._replace(since_midnight=(time.since_midnight + _DAY / 2) % _DAY)


def _time_of_day(node: Node) -> WrittenTime | None:
    if (amount := written_amount(node)) and may_be_time(amount):
        return WrittenTime(hours_long(amount))
    return node.value if isinstance(node, Literal) and isinstance(node.value, WrittenTime) else None


def _lacks_am_or_pm(time: Node) -> bool:
    pattern = r"(?i)(?<![\d:+-])(?:[1-9]|1[012]):[\d:]+(?![\d:]| ?[ap]\.?m?\b| in the)"
    return isinstance(time, Literal) and bool(re.search(pattern, time.text))


def with_either_midnight(source: Source, node: Apply, *ends: Node) -> list[Node]:
    """Adds the reading of a span in which "midnight on Friday" is the end of Friday, and not its start."""

    def at_its_end(end: Node) -> Node:
        time = _time_of_day(end)
        if time and time.date and isinstance(end, Literal) and "midnight" in end.text.lower():
            return end._replace(value=time._replace(since_midnight=_DAY))
        return end

    rival = node._replace(operands=tuple(map(at_its_end, ends)))
    return [node] if rival == node else [node, rival]


def may_be_span(left: Node, right: Node, today: date) -> bool:
    """Whether the dash between the two may mean "to", as in 22:00 - 06:00 and 3 June - 10 June."""
    if not (isinstance(left, Literal) and isinstance(right, Literal)):
        return False
    first, second = left.value, right.value
    if (
        isinstance(first, WrittenTime)
        and isinstance(second, WrittenTime)
        and second.date
        and first.date not in ("", second.date)
    ):
        first, second = (Day(read_date(x.date, today), x.date) for x in (first, second))
    if isinstance(first, Day) and isinstance(second, Day):
        return _may_be_span_of_days(first, second, today)
    start, end = _time_of_day(left), _time_of_day(right)
    if not (start and end) or start.date or start.place or end.date or end.place:
        return False
    return start.since_midnight <= _DAY and start.since_midnight - end.since_midnight > _DAY / 2


def _may_be_span_of_days(first: Day, second: Day, today: date) -> bool:
    if not may_be_last_or_next(first.written, today):
        return False
    days, is_weekday = (first.date - second.date).days, position(first.written.lower(), WEEKDAYS) is not None
    return days < 0 or (may_be_last_or_next(second.written, today) and (is_weekday or days > 365 / 2))
