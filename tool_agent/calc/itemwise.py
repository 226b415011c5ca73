"""Makes lists, and works on them item by item."""

import re
from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import repeat

from tool_agent.calc import logic, operators, products
from tool_agent.calc.tree import Literal, Node, Operand, walk
from tool_agent.calc.work import Work, describe
from tool_agent.errors import Mismatch, ToolError
from tool_agent.quantities.quantity import Quantity
from tool_agent.quantities.reals import ONE
from tool_agent.quantities.values import Amount, Columns, Day, Formula, Items, Value
from tool_agent.reading.units.vocabulary import named

MAX_ITEMS = 50_000
WORK_A_STEP = 2  # Of the allowance, for each operator or function that is applied to an item.


def listed(work: Work, *values: Operand) -> Items:
    for value in values:
        if isinstance(value, Items | Columns | Formula) or not isinstance(value, Value):
            raise Mismatch("a list's items must be single values, such as numbers or dates")
    return Items(values)  # type: ignore[arg-type]


def each(work: Work, operate: Callable[[list[Operand]], Operand], operands: Sequence[Operand]) -> Items:
    """The result for the first items of the lists among the operands, then for the second, and so on."""
    lengths = sorted({len(operand.values) for operand in operands if isinstance(operand, Items)})
    if lengths[1:]:
        raise ToolError(
            f"one list has {lengths[0]} items and another {lengths[-1]}. They must be equally long"
        )
    work.reals.spend(WORK_A_STEP * lengths[0])
    columns = (operand.values if isinstance(operand, Items) else repeat(operand) for operand in operands)
    with work.having(work.around.names):
        return listed(work, *(operate(list(row)) for row in zip(*columns, strict=False)))


def ranged(work: Work, first: Operand, last: Operand, step: Operand | None = None) -> Items:
    """A range, with its last value if the steps reach it. With no step it goes up or down by one."""
    if isinstance(first, Day) and isinstance(last, Day):
        return _days(work, first, last, step or Amount(ONE, named("day")))
    start, end = work.alike([work.amount(first), work.amount(last)])
    size = work.amount(step or Amount(ONE if end.figure >= start.figure else -ONE))
    stride = work.arithmetic.rescale(work.paired(start, size)[1], start.unit) if size.unit else size
    if not all(isinstance(each.number, Fraction) for each in (start, end, stride)):
        raise ToolError("the ends and the step of a range must be exact numbers")
    # A range that ends one step before its start, as 1..n does when n is 0, is empty.
    is_empty = end.figure + stride.figure == start.figure
    if not stride.figure or ((end.figure - start.figure) * stride.figure < 0 and not is_empty):
        raise ToolError(f"steps of {describe(stride)} never reach the end. Give another, as in 10..n step -1")
    count = _checked(work, (end.figure - start.figure) // stride.figure + 1)
    work.reals.spend_on(start.figure, stride.figure, weight=count)
    below = start.figure.denominator * stride.figure.denominator
    origin, by = int(start.figure * below), int(stride.figure * below)
    return Items(
        tuple(Amount(Fraction(origin + by * n, below), start.unit, start.is_rough) for n in range(count))
    )


def _days(work: Work, first: Day, last: Day, step: Operand) -> Items:
    """A range of days. Each is counted from the first, so that steps of a month keep to the 31st."""
    days: list[Operand] = [Day(first.date)]
    while True:
        notes = work.notes.copy()
        day = operators.add(work, Day(first.date), products.multiply(work, step, Amount(Fraction(len(days)))))
        if not isinstance(day, Day) or day.date <= first.date or last.date < first.date:
            raise ToolError("a range of days runs forwards, in steps of a day or more")
        if day.date > last.date:
            work.notes = notes
            return listed(work, *days)
        work.reals.spend(20)
        days.append(day)


def _checked(work: Work, count: int) -> int:
    if count > MAX_ITEMS:
        raise ToolError(f"a list can have at most {MAX_ITEMS:,} items")
    work.reals.spend(count)
    return count


def comprehension(work: Work, tree: Node, name: Node, source: Node, test: Node | None = None) -> Items:
    assert isinstance(name, Literal)
    items, names, found = _items(work.evaluate(source, work)), dict(work.around.names), []
    work.reals.spend(len(items) * WORK_A_STEP * (len(walk(tree)) + len(walk(test or name))) / 2)
    with work.having(names):
        for value in items:
            names[name.text] = Quantity(name.text, value)
            if not test or logic.holds(work.evaluate(test, work)):
                found.append(work.evaluate(tree, work))
    return listed(work, *found)


def item(work: Work, values: Operand, position: Operand) -> Operand:
    items, number = _items(values), work.whole(position)
    if not 1 <= number <= len(items):
        raise ToolError(f"there is no item {number}. Items count from 1, and this list has {len(items)}")
    return items[number - 1]


def column(work: Work, table: Operand, heading: str) -> Items:
    """A table's column as a list. Headings match by letters and digits, so sum(amount) is sum_amount."""
    if not isinstance(table, Columns):
        raise Mismatch(f"only a table has columns, and this is {describe(table)}")
    table.check_at_hand()
    names = [re.sub(r"\W+", "_", each.lower()).strip("_") for each in table.headings]
    if heading not in names:
        raise ToolError(f"the table has no column {heading!r}. It has: {', '.join(names)}")
    cells = table.cells[names.index(heading)]
    if any(cell is None or isinstance(cell, str) for cell in cells):
        raise ToolError(f"the column {heading!r} has text or empty cells. Leave those rows out of the query")
    return Items(cells)  # type: ignore[arg-type]


def plot(work: Work, values: Operand, heights: Operand | None = None) -> Operand:
    """Marks a list or table to be drawn. Of two lists, the second is drawn against the first."""
    work.is_plotted = True
    if heights is None:
        return values if isinstance(values, Columns) else Items(_items(values))
    if len(_items(values)) != len(_items(heights)):
        raise ToolError("the two lists must be equally long")
    return Columns(("x", "y"), (_items(values), _items(heights)))


def _items(value: Operand) -> tuple[Value, ...]:
    if not isinstance(value, Items):
        raise Mismatch(f"a list belongs here, such as [3, 5, 8] or 1..10, and not {describe(value)}")
    return value.values
