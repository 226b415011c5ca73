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

ROUGH_DIGITS = 12  # Further digits of a float are rounding noise.
BAR = " | "


def cell_text(value: object) -> str:
    """The cell on one line with no | in it, so that it cannot be mistaken for other cells or for a remark."""
    text = "NULL" if value is None else plain(value)
    text = text if isinstance(text, str) else json.dumps(text, ensure_ascii=False)
    return cell_line(text).replace("|", "¦")


def plain(value: object) -> object:
    """The value as JSON, with nothing lost: a decimal becomes a string, and a date ISO 8601."""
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
    """The result's text with thousands separators in decimals.

    An integer may be a year or id, so has none.
    """
    figures = {abs(q.value.figure) for q in result.quantities if isinstance(q.value, Amount)}

    def group(match: re.Match[str]) -> str:
        return grouped(match[0]) if Fraction(match[0]) in figures else match[0]

    return re.sub(r"(?<![\w.,])[1-9][0-9]{3,40}\.[0-9]{1,40}(?![\w.])", group, result.text)


def redrawn(text: str, width: int) -> str:
    """Align a grid for a terminal, keeping any remarks below it.

    Words are cut to fit, but figures are not.
    """
    body, gap, remarks = text.partition("\n\n")
    names, *rows = (line.split(BAR) for line in body.split("\n"))
    if not rows or any(len(row) != len(names) for row in rows):
        return text
    columns = [TextColumn(name, cells) for name, *cells in zip(names, *rows, strict=True)]
    return "\n".join(line for lines in aligned(columns, width) for line in lines) + gap + remarks
