"""How the answer to a line is laid out: its rows, tables and plots, and a quantity for each cell."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from tool_agent.calc.answers import Answer
from tool_agent.core.tool import Row
from tool_agent.effort import check_in
from tool_agent.quantities.digits import decimal_string
from tool_agent.quantities.printing import equals, script_value, show
from tool_agent.quantities.quantity import Quantity
from tool_agent.quantities.values import Amount, Columns, Formula, Items, Truth, Value
from tool_agent.tools.answers import line_of

if TYPE_CHECKING:
    from tool_agent.core.plots import Plot
    from tool_agent.core.tables import Table

MAX_FRACTION_SHOWN = 1000
MANY_DIGITS = 60
# A longer list or table gives quantities only for the first and last rows, which are all that is shown.
MAX_CELL_QUANTITIES = 2500
CELLS_AT_EACH_END = 5


def rows_of_answer(answer: Answer) -> list[Row]:
    check_in()
    last, work = answer.quantities[-1].value, answer.work
    if isinstance(last, Formula) and answer.role == "input":
        return [Row(f"{answer.name} = {answer.reading}")]
    rows = []
    for quantity in answer.quantities:
        words = " ".join([answer.reading, *_steps_to(answer, quantity.value)])
        if answer.name and answer.name != answer.reading:
            words = answer.name if is_as_written(answer) else f"{answer.name} = {words}"
        rows.append(Row(words, quantity.value))
    digits = script_value(last).lstrip("-") if isinstance(last, Amount) and last.is_exact else ""
    length = f"{len(digits)} digits" if digits.isdigit() and len(digits) > MANY_DIGITS else ""
    remark = "; ".join(dict.fromkeys(filter(None, [length, *work.remarks])))
    rows[-1] = rows[-1]._replace(remark=remark, drawing=_drawing(answer))
    rows += (Row(f"  {quantity.label}", quantity.value) for quantity in work.also)
    return rows + [Row(f"  {new.label}", new.value, f"it was {show(old)}") for new, old in work.revised]


def text_of(row: Row, answer: Answer) -> str:
    """The row as text for the model or a pipe. A value that was typed as it stands is not repeated."""
    if isinstance(row.value, Columns):
        from tool_agent.core.tables import table_of

        return "\n".join([line_of(row), *table_of(row.value).lines()])
    if row.value is not None and row.words in (answer.name, answer.reading) and is_as_written(answer):
        row = Row(f"{answer.name} = {answer.reading}".removeprefix(" = "), None, row.remark)
    return line_of(row)


def is_as_written(answer: Answer) -> bool:
    result = equals(answer.quantities[-1].value).removeprefix("= ")
    return result.replace(".00 ", " ") == answer.reading.replace(".00 ", " ")


def cells_of(whole: Quantity) -> Iterator[Quantity]:
    """A quantity for each item of a list or cell of a table. A row is labelled by its first cell."""
    match whole.value:
        case Items(values):
            for at in _quoted(len(values), 1):
                of = {**whole.of, "row": f"item {at + 1}"}
                yield from _cell(whole, f"item {at + 1} of {whole.label}", values[at], of)
        case Columns(headings, cells, is_cut):
            for at in _quoted(len(cells[0]), MAX_CELL_QUANTITIES if is_cut else len(cells)):
                key = cells[0][at]
                row = f"{headings[0]} {key if key is None or isinstance(key, str) else show(key)}"
                for heading, column in zip(headings, cells, strict=True):
                    of = {**whole.of, "row": row, "column": heading}
                    yield from _cell(whole, f"{heading} of {row}", column[at], of)


def _cell(whole: Quantity, label: str, value: Value | str | None, of: dict[str, str]) -> Iterator[Quantity]:
    if not (value is None or isinstance(value, str | Truth)):
        yield Quantity(label, value, of, whole.inputs, whole.uses)


def _quoted(rows: int, columns: int) -> list[int]:
    if rows * columns <= MAX_CELL_QUANTITIES:
        return list(range(rows))
    return sorted({*range(min(CELLS_AT_EACH_END, rows)), *range(max(rows - CELLS_AT_EACH_END, 0), rows)})


def _drawing(answer: Answer) -> "Table | Plot | None":
    value = answer.quantities[-1].value
    if not (isinstance(value, Columns) or (isinstance(value, Items) and answer.work.is_plotted)):
        return None
    from tool_agent.core.plots import plot_of
    from tool_agent.core.tables import table_of

    return plot_of(table_of(value).columns) if answer.work.is_plotted else table_of(value)


def _steps_to(answer: Answer, value: object) -> list[str]:
    """The value as a small fraction, if its decimal does not end: 1/3 + 1/4 = 7/12 ≈ 0.583."""
    if not isinstance(value, Amount) or value.unit or value.style or not value.is_exact:
        return []
    fraction = value.figure
    is_small = max(abs(fraction.numerator), fraction.denominator) <= MAX_FRACTION_SHOWN
    is_news = is_small and "." not in answer.reading and answer.reading.replace(" ", "") != str(fraction)
    return [f"= {fraction}"] if is_news and not decimal_string(fraction)[1] else []
