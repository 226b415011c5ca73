"""Results as a person reads them: the figure first, digits grouped, and a worksheet's values aligned."""

import os
import re
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, TextIO

from tool_agent.core.tool import Command, Layout, Result, Row
from tool_agent.core.turn import Turn
from tool_agent.quantities.quantity import LAST
from tool_agent.reading.spelling import width_of, without_courtesies
from tool_agent.terminal.fitting import one_line, safe, wrapped

if TYPE_CHECKING:
    from tool_agent.core.plots import Plot
    from tool_agent.core.tables import Table

MAX_PREVIEW_ROWS = 4
MAX_CELLS = 16
MIN_WORDS_WIDTH = 16
# A sign, the whole part of a number if one comes next, and the rest.
_COLUMNS = re.compile(r"(.) (-?[\d,]{1,27}(?=[. %]|$))?(.*)", re.DOTALL)


def direct_answer(
    turn: Turn, drawn: Mapping[str, Command], width: int, *, is_recalled: bool = False, echoes: bool = True
) -> tuple[list[str], list[str]]:
    """The lines of an answer that came straight from the tools, and the notes on it.

    If `echoes` is false, a single result does not repeat the line that was typed just above it.
    """
    results = [outcome.result for outcome in turn.outcomes if not outcome.result.is_error]
    command = drawn.get(turn.question.lower().partition(" ")[0])
    if command and command.draw and len(results) == 1 and not results[0].layout:
        return [command.draw(results[0], width)], []
    if not results:
        return [turn.answer], []
    layouts = [result.layout or _default_layout(result, is_recalled) for result in results]
    notes = dict.fromkeys(note for layout in layouts for note in layout.notes)
    if not (echoes or layouts[1:]):
        layouts = [layouts[0]._replace(rows=_without_echo(layouts[0].rows, turn))]
    return [line for layout in layouts for line in lay_out(layout.rows, width)], list(notes)


def _without_echo(rows: tuple[Row, ...], turn: Turn) -> tuple[Row, ...]:
    """Drop the first row's words if they only repeat the typed line.

    Words that differ are kept, since they say how the line was read. So are all the rows of a worksheet.
    """
    typed = turn.question.partition(" ")[2] if turn.kind == "command" else turn.question.removeprefix("=")
    if not rows or "\n" in turn.question or (rows[0].value is None and not rows[0].drawing):
        return rows
    asked = _comparable(typed[slice(*without_courtesies(typed))])
    is_echo = asked in (_comparable(rows[0].words), _comparable(rows[0].words + _figure(rows[0])))
    return (rows[0]._replace(words=""), *rows[1:]) if is_echo else rows


def _comparable(text: str) -> str:
    return "".join(text.split()).casefold()


def readable_answer(turn: Turn, terminal: TextIO) -> str:
    """The answer and its notes, for a command that was given as an argument."""
    lines, notes = direct_answer(turn, {}, os.get_terminal_size(terminal.fileno()).columns or 80)
    return "\n".join([*lines, *notes])


def rows_of(result: Result) -> list[Row]:
    """A result's rows that have a value or a drawing.

    A result with no layout gets rows for its table's cells, or else for its last figure.
    """
    from tool_agent.quantities.values import Amount

    rows = (
        [row for row in result.layout.rows if row.value is not None or row.drawing] if result.layout else []
    )
    if rows:
        return rows
    last = [q for q in result.quantities if LAST in q.names]
    cells = [q for q in result.all_quantities if "row" in q.of and isinstance(q.value, Amount)]
    shown = cells if len(cells) <= MAX_CELLS else []
    return [Row(q.label, q.value) for q in shown or last]


def gist(result: Result) -> str:
    """What to show of a result where there is room for little."""
    if rows := rows_of(result):
        return _figure(rows[-1]).removeprefix("= ")
    first, *others = result.text.split("\n")
    return "\n".join(
        [first, *(line for line in others if line not in result.footnote)]
    )  # The footnote is shown later.


def lay_out(rows: Sequence[Row], width: int) -> list[str]:
    """The rows as lines of text, with an empty line after each drawing that is not the last."""
    lines: list[str] = []
    start = 0
    for end, row in enumerate(rows, 1):
        if row.drawing:
            above = rows[start:end] if row.words or row.value is not None else rows[start : end - 1]
            lines += [*_rows(above, width), *_drawn(row.drawing, width), *[""] * (end < len(rows))]
            start = end
    return lines + _rows(rows[start:], width)


def _drawn(drawing: "Table | Plot", width: int) -> list[str]:
    from tool_agent.core.tables import Table
    from tool_agent.terminal.plotting import draw_plot

    return drawing.lines(width, readable=True) if isinstance(drawing, Table) else draw_plot(drawing, width)


def _rows(rows: Sequence[Row], width: int) -> list[str]:
    """The rows with their values aligned. Nothing is cut: words that do not fit go above their value."""
    rows = [row._replace(words=safe(row.words)) for row in rows]
    valued = [row for row in rows if row.value is not None]
    if len(valued) < 2:
        return [line for row in rows for line in _unaligned_row(row, width)]
    figures = dict(zip(map(id, valued), _aligned(valued), strict=True))
    fitting = [len(figure) for figure in figures.values() if len(figure) < width - MIN_WORDS_WIDTH]
    room = width - max(fitting, default=0) - 2
    column = max([cells for row in valued if (cells := width_of(row.words)) <= room], default=0)
    lines = []
    for row in rows:
        figure = figures.get(id(row), "")
        if not figure or column + 2 + len(figure) > width:
            lines += _unaligned_row(row, width)
            continue
        *above, words = wrapped(row.words, width).split("\n")
        if width_of(words) > column:
            above, words = [*above, words], ""
        lines += [*above, *_with_remark(f"{words}{' ' * (column - width_of(words))}  {figure}", row, width)]
    return lines


def preview_lines(rows: Sequence[Row], width: int) -> list[tuple[str, str]]:
    """The last few figures, each with as much of its working as fits."""
    rows = rows[-MAX_PREVIEW_ROWS:]
    figures = [one_line(_figure(row), width) for row in rows]
    column = max(map(len, figures), default=0)
    column += 3 * bool(column)
    lines = []
    for row, figure in zip(rows, figures, strict=True):
        about = f"{row.words} ({row.remark})".lstrip() if row.remark else row.words
        has_room = width - column >= MIN_WORDS_WIDTH
        lines.append((figure.ljust(column), one_line(about, width - column)) if has_room else (figure, ""))
    return lines


def _default_layout(result: Result, is_recalled: bool) -> Layout:
    """A layout for a result that has none. Layouts are not saved, so a recalled result shows its figures."""
    if is_recalled and (rows := rows_of(result)):
        return Layout(tuple(rows), tuple(result.footnote.splitlines()))
    return Layout((Row(result.text),))


def _figure(row: Row) -> str:
    from tool_agent.quantities.printing import equals

    return "" if row.value is None else safe(equals(row.value, readable=True))


def _unaligned_row(row: Row, width: int) -> list[str]:
    figure = _figure(row)
    line = row.words if figure == f"= {row.words}" else " ".join(filter(None, [row.words, figure]))
    lines = [row.words, f"  {figure}"] if len(line) > width and line not in (row.words, figure) else [line]
    *above, last = wrapped("\n".join(lines), width).split("\n")
    return [*above, *_with_remark(last, row, width)]


def _with_remark(line: str, row: Row, width: int) -> list[str]:
    if not row.remark:
        return [line]
    remark = f"({safe(row.remark)})"
    if width_of(line) + len(remark) < width:
        return [f"{line} {remark}"]
    return [line, *wrapped(f"  {remark}", width).split("\n")]


def _aligned(rows: Sequence[Row]) -> list[str]:
    """The figures, with the decimal points of their numbers under one another."""
    parts = [match.groups("") for row in rows if (match := _COLUMNS.fullmatch(_figure(row)))]
    digits = max(len(whole) for _, whole, _ in parts)
    return [f"{sign} {whole.rjust(digits * bool(whole))}{rest}" for sign, whole, rest in parts]
