"""Fills in the list of values for a PIVOT that has none, which DuckDB would run as several statements."""

import re

import duckdb

from tool_agent.core.tool import Json
from tool_agent.errors import ToolError
from tool_agent.tools.tables.statement import Statement, ctes, walk
from tool_agent.tools.tables.table import literal

MAX_VALUES = 1000

_TO_BE_FOUND = "every value, to be found"
_ENDINGS = {"using", "group", "order", "limit", "offset", "union", "except", "intersect", ")", ";", ""}


def with_placeholders(sql: str) -> str:
    """The SQL with a placeholder list after each ON column that has none, so that it parses as one SELECT."""
    if "pivot" not in sql.lower():
        return sql
    data = sql.encode()  # DuckDB gives each token's offset in bytes.
    starts = [start for start, kind in duckdb.tokenize(sql) if kind.name != "comment"]
    states, places = [""], []  # for each depth of brackets, how far into a PIVOT it is
    for start in (*starts, len(data)):
        word = next(re.finditer(rb"\w+|.|$", data[start : start + 20]))[0].decode(errors="replace").lower()
        if states[-1] in ("on", "listed") and word in (*_ENDINGS, ","):
            places += [start] * (states[-1] == "on")
            states[-1] = "on" if word == "," else ""
        steps = {("", "pivot"): "pivot", ("pivot", "on"): "on", ("on", "in"): "listed", ("pivot", "join"): ""}
        states[-1] = steps.get((states[-1], word), states[-1])
        if word in ("(", "["):
            states.append("")
        elif word in (")", "]") and states[1:]:
            states.pop()
    for place in reversed(places):
        data = data[:place] + f"\n IN ('{_TO_BE_FOUND}') ".encode() + data[place:]
    return data.decode()


def fill_in(statement: Statement) -> None:
    defined = [cte for node in walk(statement.tree) for cte in ctes(node)]
    for pivot in reversed(statement.of("PIVOT")):  # One that is inside another comes first.
        for column in pivot["pivots"]:
            if _TO_BE_FOUND in str(column["entries"]):
                values = _values(statement, pivot["source"], column["pivot_expressions"][0], defined)
                listed = statement.select(f"PIVOT t ON c IN ({', '.join(map(literal, values))})")
                column["entries"] = listed["from_table"]["pivots"][0]["entries"]
                statement.sql = statement.written()


def _values(statement: Statement, source: Json, expression: Json, defined: list[Json]) -> list[str]:
    query = statement.select(
        f"SELECT v::VARCHAR FROM (SELECT DISTINCT 1 AS v FROM t) "
        f"WHERE v IS NOT NULL ORDER BY v LIMIT {MAX_VALUES + 1}"
    )
    inner = query["from_table"]["subquery"]["node"]
    inner.update(select_list=[expression | {"alias": "v"}], from_table=source)
    query["cte_map"] = {"map": [cte for cte in defined if _TO_BE_FOUND not in str(cte)]}
    values = [value for (value,) in statement.cursor.execute(statement.written(query)).fetchall()]
    if not 0 < len(values) <= MAX_VALUES:
        raise ToolError(f"PIVOT needs a column with 1 to {MAX_VALUES:,} different values.")
    return values
