"""Runs one query over a conversation's tables, within the limits."""

import asyncio
import threading
from functools import partial
from typing import Any

import duckdb

from tool_agent.core.threads import in_thread
from tool_agent.core.tool import Result
from tool_agent.errors import ToolError
from tool_agent.tools.tables import pivots
from tool_agent.tools.tables.engine import Cursor, engine, explained
from tool_agent.tools.tables.exactness import exact_sql, make_summaries_exact, with_summed_times
from tool_agent.tools.tables.expressions import at
from tool_agent.tools.tables.guards import check_columns, check_rows
from tool_agent.tools.tables.lineage import Lineage
from tool_agent.tools.tables.overview import outlined
from tool_agent.tools.tables.results import CARRIED, MAX_ROWS, result_of
from tool_agent.tools.tables.statement import Statement
from tool_agent.tools.tables.table import FileTable
from tool_agent.tools.tables.views import RAW, create_views

SECONDS = 20
MAX_SQL_CHARACTERS = 20_000
MAX_CHARACTERS = 2_000_000


async def run_query(sql: str, tables: list[FileTable], no_table: str) -> Result:
    """`no_table` is the error for a query that names a table when there are none."""
    cursor, is_over = engine().cursor(), threading.Event()

    def work() -> Result:
        try:
            return _answer(cursor, sql, tables, no_table)
        except duckdb.Error as error:
            raise ToolError(explained(error)) from None
        except RecursionError:
            raise ToolError("The query is nested too deeply.") from None
        finally:
            is_over.set()

    def stop() -> None:
        """An interrupt is lost if it comes between two statements, so it is repeated."""
        while not is_over.wait(0.02):
            cursor.interrupt()

    try:
        async with asyncio.timeout(SECONDS):
            return await in_thread(work)
    except TimeoutError:
        raise ToolError(f"The query was stopped at the limit of {SECONDS} s. Ask for less.") from None
    finally:
        if not is_over.is_set():
            threading.Thread(target=stop, daemon=True).start()


def _answer(cursor: Cursor, sql: str, tables: list[FileTable], no_table: str) -> Result:
    if len(sql) > MAX_SQL_CHARACTERS or "\0" in sql:
        raise ToolError(f"A query may have at most {MAX_SQL_CHARACTERS:,} characters, and no NUL.")
    statement = Statement(cursor, pivots.with_placeholders(sql))
    views = create_views(statement, tables, no_table)
    used = list(dict.fromkeys(view.table for view in views if view.ending != RAW))
    try:
        pivots.fill_in(statement)
        if statement.is_summary:
            make_summaries_exact(cursor)
        statement, names, kinds = _bound(statement)
        if not (plan := statement.plan(statement.sql)):
            raise ToolError("The query cannot be checked against the tables. Write it in a simpler way.")
        lineage = Lineage(plan, used)
        caveats = check_columns(statement, lineage, views)
        run = partial(_fetch, cursor, exact_sql(statement), kinds)
        rows, is_whole = run()
        caveats += check_rows(statement, lineage, views, rows, lambda: run()[0])
    except (duckdb.BinderException, duckdb.ConversionException) as error:
        raise ToolError(_explained(error, statement, used)) from None
    caveats += ["This comes from a sample of the rows."] * statement.is_sampled
    traces = [at(lineage.columns, index) for index in range(len(names))]
    return result_of(names, traces, rows, is_whole, list(dict.fromkeys(caveats)))


def _bound(statement: Statement) -> tuple[Statement, list[str], list[str]]:
    """The query as it can run, with the names and types of its columns."""
    try:
        relation = statement.cursor.sql(statement.sql)
    except duckdb.BinderException as error:
        if "sum(INTERVAL)" not in str(error):
            raise
        statement = with_summed_times(statement)
        relation = statement.cursor.sql(statement.sql)
    return statement, list(relation.columns), list(map(str, relation.types))


def _explained(error: duckdb.Error, statement: Statement, tables: list[FileTable]) -> str:
    """DuckDB's error, with its likely cause if the query uses a column that was left as text."""
    named = {node["column_names"][-1].lower() for node in statement.of("COLUMN_REF")}
    columns = [column for table in tables for column in table.columns]
    meant = [
        column for column in columns if column.name.lower() in named or statement.of("POSITIONAL_REFERENCE")
    ]
    causes = [caveat.text for column in meant for caveat in column.caveats]
    if isinstance(error, duckdb.ConversionException):
        return "\n".join([explained(error), *causes])
    if "VARCHAR" in (words := explained(error).partition("\n")[0]) and causes:
        return " ".join(causes)
    listed = [f"The tables are: {'; '.join(map(outlined, tables))[:3000]}."] * bool(tables)
    return "\n".join([words, *listed])


def _fetch(cursor: Cursor, sql: str, kinds: list[str]) -> tuple[list[tuple[Any, ...]], bool]:
    """The rows up to the limits, and whether that is all of them."""
    if is_carried := any(kind in CARRIED for kind in kinds):
        columns = (
            CARRIED[kind].sql.replace("#", f"#{n}") if kind in CARRIED else f"#{n}"
            for n, kind in enumerate(kinds, 1)
        )
        sql = f"SELECT {', '.join(columns)} FROM ({Statement(cursor, sql).written()})"
    cursor.execute(sql)
    rows: list[tuple[Any, ...]] = []
    size = 0
    while row := cursor.fetchone():
        size += len(str(row))
        if is_carried:
            pairs = zip(row, kinds, strict=True)
            row = tuple(
                CARRIED[kind].read(*cell) if kind in CARRIED and cell else cell for cell, kind in pairs
            )
        if len(rows) == MAX_ROWS or size > MAX_CHARACTERS:
            if not rows:
                raise ToolError(f"A row of the result is over the limit of {MAX_CHARACTERS:,} characters.")
            cursor.abort()
            return rows, False
        rows.append(row)
    return rows, True
