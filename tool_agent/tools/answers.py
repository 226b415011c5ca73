"""Turns the calculator's answers into a tool's result."""

from collections.abc import Sequence

from tool_agent.calc.answers import Answer
from tool_agent.calc.work import Rate
from tool_agent.core.tool import Layout, Result, Row
from tool_agent.quantities.cells import cells_of
from tool_agent.quantities.printing import equals, json_value
from tool_agent.quantities.quantity import Quantity
from tool_agent.quantities.sheet import SheetLine
from tool_agent.quantities.values import Columns, Items
from tool_agent.reading.zones import RULES


def line_of(row: Row) -> str:
    """The row as text for the model or a pipe, with plain digits."""
    line = row.words if row.value is None else f"{row.words} {equals(row.value)}"
    return f"{line} ({row.remark})" if row.remark else line


def result_of(
    rows: list[Row],
    answers: list[Answer],
    value: str | None = None,
    *,
    texts: Sequence[str] = (),
    lines: Sequence[SheetLine] = (),
) -> Result:
    """A result whose text is the rows, then each of the answers' notes once.

    `value` defaults to the last answer's. If `texts` are given, the text has them in place of the rows.
    `lines` are what the result adds to the sheet.
    """
    quantities: list[Quantity] = []
    beside: list[Quantity] = []
    notes: list[str] = []
    quotes: list[Rate] = []
    for answer in answers:
        quantities += answer.quantities
        beside += (*answer.work.also, *(new for new, _ in answer.work.revised))
        notes += answer.work.notes
        quotes += answer.work.quotes.values()
    footnote = ""
    if quotes:
        notes += (line for quote in quotes for line in quote.lines)
        beside += {q.label: q for quote in quotes for q in quote.quantities}.values()
        footnote = "\n".join(filter(None, dict.fromkeys(quote.footnote for quote in quotes)))
    notes = sorted(dict.fromkeys(filter(None, notes)), key=RULES.__eq__)
    wholes = [each.value for each in (*quantities, *beside) if isinstance(each.value, (Items, Columns))]
    is_cut = any(isinstance(each, Columns) and each.is_cut for each in wholes)
    # The table of a file that was shown only in part is not stored, so its figures cannot be left implied.
    if is_cut:
        beside += [cell for whole in quantities for cell in cells_of(whole)]
    return Result(
        "\n".join([*(texts or map(line_of, rows)), *notes]),
        json_value(answers[-1].quantities[-1].value) if value is None and answers else value,
        footnote=footnote,
        quantities=(*quantities, *beside),
        layout=Layout(tuple(rows), tuple(notes)),
        is_cut=is_cut,
        lines=tuple(lines),
        implies_cells=bool(wholes) and not is_cut,
    )
