"""The results of `date_add` and `date_diff`."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import timedelta
from fractions import Fraction

from tool_agent.calc.sheet import answer_to, read_day
from tool_agent.calc.tree import Literal, Node, applied
from tool_agent.calc.work import Surroundings
from tool_agent.core.tool import Result, Row
from tool_agent.errors import ToolError
from tool_agent.quantities.calendar import whole_months
from tool_agent.quantities.printing import counted, show
from tool_agent.quantities.quantity import Quantity
from tool_agent.quantities.values import Amount, Day
from tool_agent.reading.dates import read_date
from tool_agent.reading.units.vocabulary import named
from tool_agent.tools.answers import result_of

STEPS = ("year", "month", "week", "day", "business day")


def add(text: str, counts: Sequence[int | None], around: Surroundings) -> Result:
    """Add to a date. `counts` has a number for each of `STEPS`.

    Years and months are added in one step, so that passing through a February loses no day.
    """
    years, months, *rest = (count or 0 for count in counts)
    steps = (
        [(years, "year"), (months, "month")] if not (years and months) else [(12 * years + months, "month")]
    )
    tree: Node = Literal(Day(read_day(text, around)), 0, text)
    for count, unit in (*steps, *zip(rest, STEPS[2:], strict=True)):
        if count:
            tree = applied("+" if count > 0 else "-", tree, Amount(Fraction(abs(count)), named(unit)))
    answer = answer_to(tree, around)
    is_bare = isinstance(tree, Literal)
    return result_of([Row(answer.reading, None if is_bare else answer.quantities[0].value)], [answer])


def difference(start: str, end: str, around: Surroundings) -> Result:
    answer = answer_to(applied("to", _open_day(start, around), _open_day(end, around)), around)
    span, work = answer.quantities[0].value, answer.work
    assert isinstance(span, Amount) and span.start
    days = int(span.figure)
    ends = span.start, span.start + timedelta(days)
    rows = [Row(f"From {answer.reading}", span, "the end comes before the start" * (days < 0))]
    parts: dict[str, int] = {}
    if abs(days) >= 7:
        months, rest = whole_months(*sorted(ends))
        in_months = {"year": months // 12, "month": months % 12, "day": rest} if months else {}
        in_weeks = dict(zip(("week", "day"), divmod(abs(days), 7), strict=True))
        rows.append(
            Row(f"That is {', or '.join(counted(**each) for each in (in_months, in_weeks) if each)}.")
        )
        parts = {
            f"{unit}s, with the {of}": n
            for of, each in (("months", in_months), ("weeks", in_weeks))
            for unit, n in each.items()
        }
    with suppress(ToolError):  # The holidays of those years may not be known, and were not asked for.
        walk = work.calendar.count(*ends) if days else None
        if walk:
            held = Amount(Fraction(abs(walk.days)), named("business day"))
            how = f"The end is counted and the start is not. {walk.note}"
            rows.append(Row(f"The span holds {show(held)}. {how}"))
            parts["business days"] = abs(walk.days)
    for label, count in parts.items():
        value = Amount(Fraction(count), named(label.partition(",")[0].removesuffix("s")))
        work.also += (
            [Quantity(label, value, {"measure": label}, answer.quantities[0].inputs)] if count else []
        )
    return result_of(rows, [answer])


def _open_day(text: str, around: Surroundings) -> Day:
    """The day. A plain date keeps its text, so that it can be read again as an earlier or later day."""
    try:
        return Day(read_date(text, around.today), text)
    except ToolError:
        return Day(read_day(text, around))
