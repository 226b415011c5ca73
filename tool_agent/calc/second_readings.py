"""Sums that are sound as arithmetic, but that people also write to mean something else."""

import re
from datetime import date, timedelta
from fractions import Fraction

from tool_agent.calc.tree import Literal, Node, is_applied, written_amount
from tool_agent.calc.work import Work
from tool_agent.errors import Ambiguous
from tool_agent.quantities.printing import WEEKDAYS, show_written
from tool_agent.quantities.units import Unit
from tool_agent.quantities.values import Amount, Day
from tool_agent.reading.amounts import may_be_time
from tool_agent.reading.dates import read_date
from tool_agent.reading.numbers import FRACTION_SIGNS
from tool_agent.reading.periods import position
from tool_agent.reading.times import WrittenTime
from tool_agent.reading.units.vocabulary import named

SPAN_OR_DIFFERENCE = "this could be a subtraction or a span. Write it from its start to its end, with 'to'"
# Less than this is the price of a machine's hour, and nobody's pay.
LEAST_WAGE = 5
WORKING_HOURS_A_YEAR = 2000
_HOUR, _DAY = 3600, 86400


def may_be_span(left: Node, right: Node, today: date) -> bool:
    """Whether the dash between the two may mean "to", as in 22:00 - 06:00 and 3 June - 10 June."""
    if not (isinstance(left, Literal) and isinstance(right, Literal)):
        return False
    first, second = left.value, right.value
    if isinstance(first, Day) and isinstance(second, Day):
        days = (first.date - second.date).days
        if not _is_open(first, today):
            return False
        is_weekday = position(first.written.lower(), WEEKDAYS) is not None
        return days < 0 or (_is_open(second, today) and (is_weekday or days > 365 / 2))
    start, end = _hours(first), _hours(second)
    return start is not None and end is not None and start <= 24 and start - end > 12


def _is_open(day: Day, today: date) -> bool:
    """Whether its words name no one day, as those with no year do not."""
    anchors = (today, today + timedelta(1)) if day.written else ()
    return any(read_date(day.written, each) != read_date(day.written, each, past=True) for each in anchors)


def _hours(value: object) -> Fraction | None:
    if isinstance(value, WrittenTime) and not (value.date or value.place):
        return Fraction(value.since_midnight // timedelta(seconds=1), _HOUR)
    return value.figure if isinstance(value, Amount) and may_be_time(value) else None


def as_added(node: Node, share: Amount, whole: Amount) -> Amount:
    """What is added to the whole or taken from it. In "£90 less a third", that is a third of the £90."""
    if share.unit or not isinstance(share.number, Fraction) or not 0 < share.number < 1:
        return share
    is_money, written = whole.unit.has("money"), node.text if isinstance(node, Literal) else ""
    in_words = bool(re.search("(?i)[a-z]{4}", written))
    in_digits = any(sign in written for sign in FRACTION_SIGNS) or (
        is_applied(node, "/") and all(map(written_amount, node.operands))
    )
    if in_words and is_money:
        return Amount(share.number * 100, named("percent"))
    if (in_digits and is_money) or (in_words and not whole.unit and whole.figure > 1):
        part = str(share.number) if share.number.denominator < 1000 else show_written(share)
        raise Ambiguous(
            f"this could be {part} itself, or that share of the amount before it. "
            f"For a share, multiply by (1 + {part}) or (1 - {part})"
        )
    return share


def check_hours(work: Work, price: Amount, period: Unit) -> None:
    """A price for one length of time is being turned into one for another. Nobody works all its hours."""
    if not price.unit.priced_by.kind == period.kind == "time":
        return
    given = price.unit.below.size.factor
    shorter, longer = sorted((given, period.size.factor))
    if shorter < _DAY <= longer:
        paid = _HOUR if given == shorter else named("year").size.factor / WORKING_HOURS_A_YEAR
        if abs(price.figure) * paid / given >= LEAST_WAGE:
            raise Ambiguous(
                "this could count the hours worked or every hour. "
                "Multiply or divide by them, as in 37.5 hours a week or 24 hours a day"
            )
        work.notes.append("Every hour is counted, day and night.")
    elif shorter == _DAY < longer:
        work.notes.append("Every day is counted, weekends too.")
