"""The shared DuckDB database. It is in memory, and can read no files except our scratch files."""

import weakref
from collections.abc import Iterator
from contextlib import contextmanager

import duckdb

from tool_agent.once import once
from tool_agent.tools.tables.scratch import folders
from tool_agent.tools.tables.table import FileTable, literal, quoted

Cursor = duckdb.DuckDBPyConnection

QUERY_MEGABYTES = 1000  # beyond what the tables take
LOADING_MEGABYTES = 8000


class Engine:
    def __init__(self) -> None:
        # One item for each load under way. Unlike a counter, a list is safe to share between threads.
        self._loading: list[None] = []
        self._unwanted: list[str] = []
        self._database = duckdb.connect(
            config={
                "temp_directory": "",
                "autoinstall_known_extensions": False,
                "autoload_known_extensions": False,
                "python_enable_replacements": False,
                "ieee_floating_point_ops": False,
            }
        )
        self._database.execute(
            f"""CREATE SCHEMA files;
            SET allowed_directories = [{", ".join(map(literal, folders()))}];
            SET allowed_configs = ['memory_limit'];
            SET enable_external_access = false;
            SET lock_configuration = true"""
        )
        keywords = "SELECT keyword_name FROM duckdb_keywords() WHERE keyword_category <> 'unreserved'"
        self._reserved = {word for (word,) in self._database.execute(keywords).fetchall()}

    def written(self, name: str) -> str:
        """A name as a query has to write it."""
        return name if name.isidentifier() and name.lower() not in self._reserved else quoted(name)

    def cursor(self) -> Cursor:
        """A new connection. The memory limit is set for loading if a file is loading, or else for a query."""
        cursor = self._database.cursor()
        while self._unwanted:
            cursor.execute(f"DROP TABLE IF EXISTS {self._unwanted.pop()}")
        held = "SELECT sum(memory_usage_bytes) FROM duckdb_memory() WHERE tag = 'IN_MEMORY_TABLE'"
        room = LOADING_MEGABYTES if self._loading else QUERY_MEGABYTES
        cursor.execute(f"SET memory_limit = '{cursor.execute(held).fetchall()[0][0] // 10**6 + room}MB'")
        return cursor

    @contextmanager
    def loading(self) -> Iterator[Cursor]:
        self._loading.append(None)
        try:
            with self.cursor() as cursor:
                yield cursor
        finally:
            self._loading.pop()

    def keep(self, table: FileTable) -> FileTable:
        """Keep the table's rows until no conversation refers to it any more."""
        weakref.finalize(table, self._unwanted.extend, [table.stored, f"{table.stored}_raw"])
        weakref.finalize(table, table.source.file.close)
        return table


@once
def engine() -> Engine:
    return Engine()


def explained(error: duckdb.Error) -> str:
    """DuckDB's own words, without its advice on settings that nobody can change."""
    if isinstance(error, duckdb.OutOfMemoryException):
        return "It needs more memory than the limit allows."
    return str(error).partition("\n\nLINE ")[0].strip()[:1000]
