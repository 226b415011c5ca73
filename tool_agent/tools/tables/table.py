"""What is known of a table once it has been read."""

import re
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, NamedTuple

from tool_agent.quantities.units import PLAIN, Unit
from tool_agent.reading.spelling import unaccented

if TYPE_CHECKING:
    from tool_agent.tools.tables.source import TableSource


class Caveat(NamedTuple):
    """A warning for every result that depends on its column. It may also refuse some uses of the column.

    If `refuses` is "order", sorting and comparing are refused. If it is "all", so is anything but showing and
    counting. The SQL function named in `way_out` is always allowed.

    `casts` allows a cast too, since that would misread none of the column's figures. `sorts_as_text` means
    that they are in the right order as text, so it can be sorted once a filter has dropped its other cells.
    """

    text: str
    refuses: Literal["", "order", "all"] = ""
    way_out: str = ""
    casts: bool = False
    sorts_as_text: bool = False


class Split(NamedTuple):
    """A column's amounts are of several currencies or directions, which the column `by` tells apart."""

    by: str
    is_currency: bool
    text: str


@dataclass(frozen=True)
class FileColumn:
    """A typed column. `sql` makes its values from the text column `cell`, and `notes` say how.

    `key` is SQL that groups the cells that are typed alike, so that one of each group can be sampled.

    `check` is quick SQL for loading in one pass. It is true of a `{value}` only if its cell would not change
    the column's type.

    `figures` is the SQL for its numbers. A text column has it too, if most of its cells are numbers.
    """

    name: str
    type: str
    cell: str
    sql: str
    key: str = ""
    check: str = ""
    figures: str = ""
    has_dates: bool = False
    unit: Unit = PLAIN
    notes: tuple[str, ...] = ()
    caveats: tuple[Caveat, ...] = ()
    splits: tuple[Split, ...] = ()
    sorting: tuple[Caveat, ...] = ()  # warnings only for a query that sorts or compares the column
    is_currency: bool = False
    is_empty: bool = False

    @property
    def is_text(self) -> bool:
        return not (self.figures or self.has_dates)

    @property
    def is_number(self) -> bool:
        return self.type.startswith(("BIGINT", "DECIMAL", "DOUBLE"))

    @property
    def places(self) -> int:
        return int(match[1]) if (match := re.fullmatch(r"DECIMAL\(\d+,(\d+)\)", self.type)) else 0


@dataclass(eq=False)
class FileTable:
    """A loaded table. A query uses its `name` or one of its `aliases`, but never its `stored` name.

    `doubts` has the rows that may not be data, by their number in the stored table, each with the reason.
    """

    name: str
    stored: str
    source: "TableSource"
    columns: list[FileColumn]
    rows: int
    notes: list[str]
    caveats: list[str]
    doubts: dict[int, str]
    above: list[str]  # the lines above the header, which may say what the figures are
    aliases: list[str] = field(default_factory=list)


def sql_name(words: str, otherwise: str) -> str:
    """A table's name for SQL: "My Bank-2026" becomes my_bank_2026."""
    name = re.sub(r"\W+", "_", unaccented(words)).strip("_") or otherwise
    return f"t_{name}" if name[0].isdigit() else name


def quoted(name: str) -> str:
    return '"{}"'.format(name.replace('"', '""'))


def literal(text: str) -> str:
    return "'{}'".format(text.replace("'", "''"))


def excerpt(text: str) -> str:
    return repr(text if len(text) <= 40 else f"{text[:39]}…")
