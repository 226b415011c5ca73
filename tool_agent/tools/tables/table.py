"""What is known of a table once it has been read."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from tool_agent.frozen import frozen
from tool_agent.quantities.units import PLAIN, Unit
from tool_agent.reading.spelling import unaccented


class Hints(NamedTuple):
    """The user's word on what a file leaves in doubt."""

    date_order: str = ""
    decimal_mark: str = ""


class Caveat(NamedTuple):
    """It goes with every result that rests on the column, or on the table if there is no `column`.

    With a `way_out`, a query that names the column is refused unless it uses that function or column too.
    """

    text: str
    column: str = ""
    way_out: str = ""


@frozen
class Column:
    """`sql` makes its values from the cells as they were saved. `notes` say how those were read.

    A text column has `figures` if most of its cells are numbers: the SQL that gives those.
    """

    name: str
    type: str
    sql: str
    unit: Unit = PLAIN
    notes: tuple[str, ...] = ()
    caveats: tuple[Caveat, ...] = ()
    figures: str = ""
    has_dates: bool = False
    blanks: int = 0


@dataclass(eq=False)
class Table:
    """`stored` is its name in the engine, which no query may use. A query may use one of its `aliases`."""

    name: str
    stored: str
    columns: list[Column]
    rows: int
    notes: list[str]
    caveats: list[Caveat]
    above: list[str]  # the lines above the header, which may say what the figures are
    aliases: list[str] = field(default_factory=list)


def sql_name(words: str, otherwise: str) -> str:
    """ "My Bank-2026" is my_bank_2026."""
    name = re.sub(r"\W+", "_", unaccented(words)).strip("_") or otherwise
    return f"t_{name}" if name[0].isdigit() else name


def quoted(name: str) -> str:
    return '"{}"'.format(name.replace('"', '""'))


def literal(text: str) -> str:
    return "'{}'".format(text.replace("'", "''"))


def excerpt(text: str) -> str:
    return repr(text if len(text) <= 40 else f"{text[:39]}…")
