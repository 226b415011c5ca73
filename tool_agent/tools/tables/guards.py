"""Refuses a query whose result depends on a doubt.

The query's plan usually shows whether it does. Where it cannot, the query is tried on the rows.
"""

from collections.abc import Callable, Sequence
from typing import Any

import duckdb

from tool_agent.errors import ToolError
from tool_agent.plurals import count
from tool_agent.tools.tables.engine import engine
from tool_agent.tools.tables.expressions import COMPARING, COUNTING, PICKING
from tool_agent.tools.tables.grid import plain
from tool_agent.tools.tables.lineage import Lineage
from tool_agent.tools.tables.statement import Statement, arguments, function_name, walk, with_function
from tool_agent.tools.tables.table import FileTable, quoted
from tool_agent.tools.tables.traces import Mix
from tool_agent.tools.tables.views import RAW, WITH_DOUBTS, WITHOUT_DOUBTS, TableView

MAX_DOUBTS_NAMED = 3

_SETTLED = {WITH_DOUBTS: "counts", WITHOUT_DOUBTS: "leaves out"}

Rows = list[tuple[Any, ...]]


def doubts_of(table: FileTable) -> str:
    """A sentence that lists the table's rows in doubt and says how to settle them."""
    reasons = list(dict(sorted(table.doubts.items())).values())
    more = len(reasons) - MAX_DOUBTS_NAMED
    listed = "; ".join(reasons[:MAX_DOUBTS_NAMED]) + f"; and {more:,} more rows are in doubt" * (more > 0)
    them = "them" if reasons[1:] else "it"
    without, within = (engine().written(table.name + ending) for ending in (WITHOUT_DOUBTS, WITH_DOUBTS))
    return f"{listed}. Query {without} to leave {them} out, or {within} to count {them}."


def check_columns(statement: Statement, lineage: Lineage, views: Sequence[TableView]) -> list[str]:
    """Refuse a query that depends on a doubt about a column. Otherwise return the result's caveats."""
    caveats = [text for view in views if view.ending != RAW for text in view.table.caveats]
    caveats += sorted(caveat.text for caveat in lineage.caveats)
    # SUMMARIZE has a row for every column, so one column in doubt must not block the rest.
    if statement.is_summary:
        return [*caveats, *sorted(mix.text for mix in lineage.pooled)]
    if lineage.faults:
        raise ToolError(" ".join(sorted(lineage.faults)))
    for mix in sorted(lineage.pooled):
        if not _is_apart_in_the_rows(statement, mix, views):
            raise ToolError(mix.text)
    shown = {name for trace in lineage.columns for name in trace.itself}
    unclear = {
        mix for trace in lineage.columns for mix in trace.mixes if mix.is_currency and mix.by not in shown
    }
    return [*caveats, *sorted(mix.text for mix in unclear - lineage.pooled)]


def check_rows(
    statement: Statement, lineage: Lineage, views: Sequence[TableView], rows: Rows, run: Callable[[], Rows]
) -> list[str]:
    """Run the query again without the rows in doubt, and refuse it if the result changes.

    A query that only lists rows gets a caveat instead.
    """
    settled = [
        f"{view.name} {_SETTLED[view.ending]} {count(len(view.table.doubts), 'row')} in doubt."
        for view in views
        if view.table.doubts and view.ending in _SETTLED
    ]
    if not (unsettled := [view for view in views if view.table.doubts and not view.ending]):
        return settled
    for view in unsettled:
        view._replace(ending=WITHOUT_DOUBTS).create(statement.cursor)
    if sorted(map(str, map(plain, rows))) == sorted(map(str, map(plain, run()))):
        return settled
    doubts = " ".join(dict.fromkeys(doubts_of(view.table) for view in unsettled))
    if lineage.is_listing or statement.is_summary:
        return [*settled, doubts]
    raise ToolError(f"The result depends on a row that may not be data: {doubts}")


def _is_apart_in_the_rows(statement: Statement, mix: Mix, views: Sequence[TableView]) -> bool:
    """Whether each group of rows happens to have one currency or direction, as one shop's payments may.

    The query is run with each aggregate changed to fail if it meets two. If an aggregate cannot see the
    column that tells them apart, the answer is False.
    """
    cursor, probe = statement.cursor, statement.copy()
    named = "SELECT DISTINCT function_name FROM duckdb_functions() WHERE function_type = 'aggregate'"
    names = {name for (name,) in cursor.execute(named).fetchall()} - PICKING - COUNTING
    names -= set() if mix.is_currency else COMPARING
    calls = [node for node in walk(probe.tree) if function_name(node) in names and arguments(node)]
    for call in reversed(calls):
        kind = dict(arguments(call)[0])
        is_counted = "TRY_CAST(this AS DOUBLE) <> 0" if len(arguments(call)) == 1 else "true"
        probe.replace(kind, f"CASE WHEN {is_counted} THEN lower(coalesce({quoted(mix.by or '?')}, '')) END")
        least, most = (with_function(call, name, kind) for name in ("min", "max"))
        probe.replace(call, "CASE WHEN a <> b THEN error('It is mixed.') ELSE this END", a=least, b=most)
    try:
        for view in views:
            view.create(cursor, also=[mix.by])
        cursor.execute(f"SELECT max(hash(COLUMNS(*))) FROM ({probe.written()})").fetchall()
    except (duckdb.BinderException, duckdb.InvalidInputException, duckdb.ParserException):
        return False
    finally:
        for view in views:
            view.create(cursor)
    return bool(calls)
