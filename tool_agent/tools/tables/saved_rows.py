"""A table's rows in DuckDB, in columns named c0, c1 and so on, and the sample used to type them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from tool_agent.tools.tables.cells import has_no_value, shape_of
from tool_agent.tools.tables.engine import Cursor
from tool_agent.tools.tables.header import FileRow
from tool_agent.tools.tables.table import excerpt, literal

SAMPLE_ROWS = 1000
MAX_CATEGORIES = 200


@dataclass
class Sample:
    """The `typical` rows decide each column's type. The `rare` ones have an example of each other kind."""

    typical: list[FileRow]
    is_whole: bool
    place: str
    rare: Sequence[FileRow] = ()

    @cached_property
    def rows(self) -> list[FileRow]:
        return sorted({row.line: row for row in (*self.typical, *self.rare)}.values())


class Cells:
    """One column of a sample. `shapes` groups its distinct cells by shape, in the order of their rows."""

    def __init__(self, sample: Sample, index: int, name: str) -> None:
        self.sample, self.name, self.sql = sample, name, f"c{index}"
        self._index = index
        self.counts = Counter(row.cells[index] for row in sample.rows)
        del self.counts[""]
        self.shapes: dict[str, list[str]] = {}
        for text in self.counts:
            self.shapes.setdefault(shape_of(text), []).append(text)
        self.blanks = self.with_shapes(filter(has_no_value, self.shapes))

    @cached_property
    def typical(self) -> Counter[str]:
        """The cells that have a value, with how often each comes."""
        found = Counter(row.cells[self._index] for row in self.sample.typical)
        blanks = {"", *self.blanks}
        usual = Counter({text: n for text, n in found.items() if text not in blanks})
        return usual or Counter(text for text in self.counts if text not in blanks)

    def with_shapes(self, shapes: Iterable[str]) -> list[str]:
        return [text for shape in shapes for text in self.shapes[shape]]

    def at(self, text: str) -> str:
        line = next(row.line for row in self.sample.rows if row.cells[self._index] == text)
        return f"{excerpt(text)} in {self.sample.place} {line}"

    def example(self, texts: Sequence[str]) -> str:
        """Where these cells are, as in "'abc' in line 4 and 2 more"."""
        if not self.sample.is_whole:
            return f"{self.at(texts[0])} (the first found)"
        more = sum(self.counts[text] for text in texts) - 1
        return self.at(texts[0]) + f" and {more:,} more" * bool(more)


class SavedRows:
    """The DuckDB table `name`. A row's number is its `rowid`, and `lines` gives its line in the file.

    If `is_text`, every cell is still text. Otherwise the cells already have their types.
    """

    def __init__(
        self, cursor: Cursor, name: str, lines: Sequence[int], width: int, place: str, *, is_text: bool
    ) -> None:
        self._cursor, self.name, self.lines, self.place = cursor, name, lines, place
        self.cells = [f"c{index}" for index in range(width)]
        self.is_text = is_text
        self.deleted: list[int] = []
        self._distinct: dict[str, list[str]] = {}

    @property
    def count(self) -> int:
        return len(self.lines) - len(self.deleted)

    def all(self, sql: str) -> list[tuple[Any, ...]]:
        return self._cursor.execute(sql).fetchall()

    def rows(self, where: str) -> dict[int, FileRow]:
        """The rows that meet an SQL condition, by their numbers."""
        found = self.all(f"SELECT rowid, COLUMNS(*)::VARCHAR FROM {self.name} WHERE {where}")
        return {n: FileRow(self.lines[n], [cell or "" for cell in cells]) for n, *cells in found}

    @cached_property
    def typical(self) -> dict[int, FileRow]:
        """All the rows of a small table, or a repeatable sample from all over a big one."""
        step = (len(self.lines) - 1) // SAMPLE_ROWS + 1
        return self.rows(f"hash(rowid) % {step} = 0" if step > 1 else "true")

    @property
    def is_small(self) -> bool:
        return len(self.lines) <= SAMPLE_ROWS

    def distinct(self, cell: str, most: int = MAX_CATEGORIES) -> list[str] | None:
        """A text column's distinct cells, or None if there are more than `most`."""
        if cell not in self._distinct:
            found = {row.cells[int(cell[1:])] for row in self.typical.values()}
            if len(found) <= MAX_CATEGORIES and not self.is_small:
                rest = self.all(f"SELECT DISTINCT {cell} FROM {self.name} LIMIT {MAX_CATEGORIES + 2}")
                found = {text for (text,) in rest}
            self._distinct[cell] = sorted(filter(None, found))
        return self._distinct[cell] if len(self._distinct[cell]) <= min(most, MAX_CATEGORIES - 1) else None

    def has(self, where: str) -> bool:
        return bool(self.all(f"SELECT 1 FROM {self.name} WHERE {where} LIMIT 1"))

    def share(self, where: str, *, among: str) -> float:
        """The share of the rows `among` that meet the condition `where`, or 0 if there are none."""
        [(share,)] = self.all(f"SELECT avg(({where})::INT) FROM {self.name} WHERE {among}")
        return float(share or 0)

    def delete(self, numbers: Iterable[int]) -> None:
        if listed := list(numbers):
            self.all(f"DELETE FROM {self.name} WHERE rowid IN (SELECT unnest({listed}))")
            self.deleted = sorted([*self.deleted, *listed])
            self._distinct.clear()
            for number in listed:
                self.typical.pop(number, None)


def read_csv(path: str, width: int, separator: str, skip: int = 0, *, null: str = "''") -> str:
    """The SQL that reads even rows as text, guessing nothing. `null` gives the cell that means NULL."""
    columns = ", ".join(f"c{index}: 'VARCHAR'" for index in range(width))
    return f"""read_csv({literal(path)}, columns = {{{columns}}}, delim = {literal(separator)}, skip = {skip},
        quote = '"', escape = '"', new_line = '\\n', nullstr = {null}, header = false, auto_detect = false,
        compression = 'none', hive_partitioning = false, max_line_size = 4000000, buffer_size = 8000000)"""
