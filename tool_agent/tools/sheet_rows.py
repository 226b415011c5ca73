"""How the answer to a line is laid out: its rows, tables and plots."""

from typing import TYPE_CHECKING

from tool_agent.calc.answers import Answer
from tool_agent.core.tool import Row
from tool_agent.effort import check_in
from tool_agent.quantities.digits import decimal_string
from tool_agent.quantities.printing import equals, script_value, show
from tool_agent.quantities.values import Amount, Columns, Formula, Items
from tool_agent.tools.answers import line_of

if TYPE_CHECKING:
    from tool_agent.core.plots import Plot
    from tool_agent.core.tables import Table

MAX_FRACTION_SHOWN = 1000
MANY_DIGITS = 60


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
