"""A call's line on the screen."""

from rich.text import Text

from tool_agent.core.tool import Call
from tool_agent.core.turn import Outcome
from tool_agent.plurals import count
from tool_agent.terminal.fitting import arguments, duration, one_line
from tool_agent.terminal.layout import gist, lay_out, rows_of

# When a call and its result share a line, the input and a text result each keep at least this many columns.
MIN_INPUT_WIDTH = 20
MIN_TEXT_WIDTH = 24
MAX_ROWS = 16
MAX_FIGURE_LENGTH = 150


def call_name(call: Call, width: int) -> Text:
    name = _fit(call.name, width - 3)
    return Text.assemble((name.plain, "bold"), "(", _fit(arguments(call), max(width - len(name) - 2, 1)), ")")


def call_line(outcome: Outcome, width: int) -> Text:
    """A finished call with its result. The input is cut to make room, so only a huge figure is ever cut."""
    call, result = outcome.call, outcome.result
    mark = Text.assemble(("✗ ", "bold red") if result.is_error else ("✓ ", "green"))
    took = Text(f"  {duration(outcome.seconds)}", "dim")
    room = width - len(mark) - len(took)
    if result.is_error:
        error = Text.assemble((" error: ", "bold red"), (one_line(result.text, 1000), "red"))
        return mark + call_name(call, max(room // 2, min(room, 36))) + error + took
    rows = rows_of(result)
    if rows[1:] or any(row.drawing for row in rows):
        left_out = [f"… {count(len(rows) - MAX_ROWS, 'line')} before; /trace has all"] * (
            len(rows) > MAX_ROWS
        )
        lines = [*left_out, *lay_out([row._replace(remark="") for row in rows[-MAX_ROWS:]], width - 2)]
        name = Text(one_line(call.name, room), "bold") if result.layout else call_name(call, room)
        head = Text.assemble(mark, name, took)  # A layout's rows already say what was asked.
        return Text("\n  ").join([head, *(_cut(line, width - 2) for line in lines)])
    shown = Text(one_line(gist(result), MAX_FIGURE_LENGTH if rows else width))
    needed = shown.cell_len if rows else min(shown.cell_len, max(room // 2, MIN_TEXT_WIDTH))
    name = call_name(call, max(room - 3 - needed, min(room, len(call.name) + MIN_INPUT_WIDTH)))
    if (left := room - 3 - name.cell_len) >= needed:
        return Text.assemble(mark, name, " → ", _fit(shown.plain, left), took)
    below = shown if rows else _fit(shown.plain, width - 4)
    return Text.assemble(mark, call_name(call, room), took, "\n  → ", below)


def _fit(text: str, width: int) -> Text:
    return _cut(one_line(text, width), width)


def _cut(line: str, width: int) -> Text:
    fitted = Text(line)
    fitted.truncate(width, overflow="ellipsis")  # Wide characters take two columns.
    return fitted
