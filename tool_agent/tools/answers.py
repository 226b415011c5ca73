"""The answers of the language as a tool's result."""

from tool_agent.calc.sheet import Answer
from tool_agent.core.tool import Layout, Result, Row
from tool_agent.quantities.printing import equals, script_value
from tool_agent.reading.zones import RULES


def line_of(row: Row) -> str:
    """As the model and a pipe get it, in plain digits."""
    line = row.words if row.value is None else f"{row.words} {equals(row.value)}"
    return f"{line} ({row.remark})" if row.remark else line


def result_of(
    rows: list[Row], answers: list[Answer], value: str | None = None, lines: list[str] | None = None
) -> Result:
    """The rows, then what the answers noted, each note once.

    `value` is the last answer's unless it is given. `lines` stand for the rows in the text.
    """
    quotes = [quote for answer in answers for quote in answer.work.quotes.values()]
    notes = [
        *(note for answer in answers for note in answer.work.notes),
        *(x for q in quotes for x in q.lines),
    ]
    notes = sorted(dict.fromkeys(filter(None, notes)), key=lambda note: note == RULES)
    beside = [quantity for answer in answers for quantity in answer.work.also]
    beside += {q.label: q for quote in quotes for q in quote.quantities}.values()
    return Result(
        "\n".join([*(lines or map(line_of, rows)), *notes]),
        script_value(answers[-1].quantities[-1].value) if value is None else value,
        footnote="\n".join(dict.fromkeys(quote.footnote for quote in quotes if quote.footnote)),
        quantities=(*(quantity for answer in answers for quantity in answer.quantities), *beside),
        layout=Layout(tuple(rows), tuple(notes)),
    )
