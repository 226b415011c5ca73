"""Rows as text: tight for a model, and in aligned columns for a terminal."""

import json
import re
from collections.abc import Sequence
from datetime import date, time, timedelta
from decimal import Decimal
from fractions import Fraction

from tool_agent.core.grid import TextColumn, aligned, cell_line
from tool_agent.core.tool import Result
from tool_agent.quantities.digits import significant
from tool_agent.quantities.printing import grouped
from tool_agent.quantities.values import Amount

ROUGH_DIGITS = 12  # Beyond these, a binary fraction shows its noise.
BAR = " | "


def cell_text(value: object) -> str:
    """On one line and without the bar, so that no cell can pass for another cell or for a remark."""
    text = "NULL" if value is None else plain(value)
    text = text if isinstance(text, str) else json.dumps(text, ensure_ascii=False)
    return cell_line(text).replace("|", "¦")


def plain(value: object) -> object:
    """As JSON can hold it with nothing lost: a decimal is a string, and a date is ISO 8601."""
    match value:
        case None | bool() | str():
            return value
        case int():
            return value if abs(value) < 2**53 else str(value)
        case Decimal():
            return f"{value:f}"
        case float() if value - value == 0:
            return significant(Fraction(repr(value)), 15)
        case date() | time():
            return value.isoformat()
        case timedelta() if not value % timedelta(1):
            return f"{value.days} days"
        case list() | tuple():
            return list(map(plain, value))
        case dict():
            return {str(key): plain(item) for key, item in value.items()}
    return str(value)


def grid(names: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    return "\n".join(BAR.join(row) for row in (map(cell_text, names), *rows))


def with_groups(result: Result) -> str:
    """Its text, with commas in its decimals. A whole number may be a year or an id, and stays as it is."""
    figures = {abs(q.value.figure) for q in result.quantities if isinstance(q.value, Amount)}

    def group(match: re.Match[str]) -> str:
        return grouped(match[0]) if Fraction(match[0]) in figures else match[0]

    return re.sub(r"(?<![\w.,])[1-9][0-9]{3,40}\.[0-9]{1,40}(?![\w.])", group, result.text)


def redrawn(text: str, width: int) -> str:
    """A grid, and any remarks after an empty line, for a terminal. Words are cut to fit, but no figure."""
    body, gap, remarks = text.partition("\n\n")
    names, *rows = (line.split(BAR) for line in body.split("\n"))
    if not rows or any(len(row) != len(names) for row in rows):
        return text
    columns = [TextColumn(name, cells) for name, *cells in zip(names, *rows, strict=True)]
    return "\n".join(line for lines in aligned(columns, width) for line in lines) + gap + remarks
