"""`query_table` and /sql: exact answers from the tables that the user attaches."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

from tool_agent.core.attachments import Attachment, Offer, Opened
from tool_agent.core.tool import Call, Command, Result, Tool, tool
from tool_agent.quantities.quantity import Names

if TYPE_CHECKING:
    from tool_agent.tools.tables.table import FileTable

NO_TABLE = "There is no table. Add a file with --attach FILE or /attach FILE."


def tables_tool() -> Tool:
    async def opens(offer: Offer) -> Opened | None:
        from tool_agent.tools.tables.files import open_tables

        return await open_tables(offer)

    command = Command("/sql", "QUERY", "Query the attached tables", _read, draw=_draw, quote=_quote)

    @tool(private=True, opens=opens, command=command)
    async def query_table(
        sql: Annotated[str, "One DuckDB SELECT. Give each result column a telling name"],
        *,
        attachments: Sequence[Attachment] = (),
    ) -> Result:
        """Query the attached tables. Take every total, count and comparison from here, never from the rows
        that you were shown. Decimals are exact; / and avg are approximate. A lone figure becomes ans.
        If a query is refused over a doubt in the file, ask the user; do not choose for them."""
        from tool_agent.tools.tables.query import run_query

        lost = "".join(f" {each.name} can no longer be read." for each in attachments if not each.opened)
        return await run_query(sql, _tables(attachments), NO_TABLE + lost)

    return query_table


def _tables(attachments: Sequence[Attachment]) -> "list[FileTable]":
    found = [each.opened.data for each in attachments if each.opened]
    return [table for tables in found if isinstance(tables, list) for table in tables]


def _read(words: str, names: Names) -> Call:
    return Call("query_table", {"sql": words}, is_ready=True)


def _draw(result: Result, width: int) -> str:
    from tool_agent.tools.tables.grid import redrawn, with_groups

    return redrawn(with_groups(result), width)


def _quote(before: str, text: str) -> str:
    """Quote a piped line for SQL: as one value, or as part of a string or quoted name that is open.

    If nothing comes before it, the line is the whole query and is not quoted.
    """
    from tool_agent.tools.tables.table import literal

    if left_open := re.search("['\"]", re.sub("'[^']*'|\"[^\"]*\"", "", before)):
        return text.replace(left_open[0], left_open[0] * 2)
    if re.fullmatch(r"-?[0-9]+(\.[0-9]+)?", text):
        return f"({text})" if text[0] == "-" else text
    return literal(text) if before else text
