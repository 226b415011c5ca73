"""A query as DuckDB parses it: whether it may run, which tables it names, and how to change its parts."""

import copy
import json
from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal
from typing import Any

import duckdb

from tool_agent.core.tool import Json
from tool_agent.errors import ToolError
from tool_agent.tools.tables.engine import Cursor

MAX_REPEATS = 1000

_SERIES = {"range", "generate_series", "unnest"}
# These build a value whose size is an argument, and DuckDB's memory limit does not count it.
_GROWING = {"repeat", "lpad", "rpad", "list_resize", "array_resize", "bitstring", "range", "generate_series"}
# Which arguments give the size. For the other functions it is the second.
_SIZES = {"repeat": slice(-1, None), "range": slice(None), "generate_series": slice(None)}


class Statement:
    """A parsed query.

    Raises ToolError unless it is one SELECT that reads only tables, by their bare names.
    """

    def __init__(self, cursor: Cursor, sql: str) -> None:
        self.cursor = cursor
        kinds = [statement.type for statement in cursor.extract_statements(sql)]
        self.tree = self._parsed(sql)
        if kinds != [duckdb.StatementType.SELECT] or self.tree["error"]:
            raise ToolError("Only one SELECT can run, and it can only read the attached tables.")
        for node in self.of("TABLE_FUNCTION"):
            if (name := function_name(node["function"])) not in _SERIES:
                raise ToolError(f"{name} is not allowed: a query can only read the attached tables.")
        self._require_small_values()
        self.sql = sql
        self.is_sampled = any(node.get("sample") for node in walk(self.tree))
        self.is_summary = any(node["show_type"] == "SUMMARY" for node in self.of("SHOW_REF"))
        self.own_tables = {cte["key"].lower() for node in walk(self.tree) for cte in ctes(node)}
        shown = [node for node in self.of("SHOW_REF") if node["table_name"] not in ("", '"tables"')]
        self.tables = {
            ".".join(node["qualified_name"]["path"]).lower() for node in self.of("BASE_TABLE") + shown
        }

    def of(self, kind: str) -> list[Json]:
        return [node for node in walk(self.tree) if node.get("type") == kind]

    def copy(self) -> "Statement":
        other = copy.copy(self)
        other.tree = copy.deepcopy(self.tree)
        return other

    def select(self, sql: str) -> Json:
        """The tree of another query."""
        return dict(self._parsed(sql)["statements"][0]["node"])

    def replace(self, node: Json, template: str, **parts: Json) -> None:
        """Replace the node with a template, in which `this` is the old node and other names are `parts`."""
        parts["this"] = node | {"alias": ""}
        new = self.select(f"SELECT {template}")["select_list"][0]
        for gap in [each for each in walk(new) if each.get("type") == "COLUMN_REF"]:
            if part := parts.get(gap["column_names"][0]):
                gap.clear()
                gap.update(part)
        alias = node["alias"]
        node.clear()
        node.update(new, alias=alias)

    def written(self, node: Json | None = None) -> str:
        """The SQL for the query's tree as it now is, or for another `node`."""
        tree = (
            self.tree | {"statements": [self.tree["statements"][0] | {"node": node}]} if node else self.tree
        )
        return str(self.cursor.execute("SELECT json_deserialize_sql(?)", [json.dumps(tree)]).fetchall()[0][0])

    def plan(self, sql: str) -> Json | None:
        """The steps of a query with every name resolved, or None if it has a mistake."""
        [(text,)] = self.cursor.execute("SELECT json_serialize_plan(?, optimize := false)", [sql]).fetchall()
        plans: list[Json] = json.loads(text, parse_constant=float).get("plans", [])
        return plans[0] if plans else None

    def _parsed(self, sql: str) -> Any:
        return json.loads(self.cursor.execute("SELECT json_serialize_sql(?)", [sql]).fetchall()[0][0])

    def _require_small_values(self) -> None:
        streamed = {id(node["function"]) for node in self.of("TABLE_FUNCTION")}
        for node in walk(self.tree):
            if (name := function_name(node)) in _GROWING and id(node) not in streamed:
                numbers = list(map(constant, arguments(node)[_SIZES.get(name, slice(1, 2))]))
                is_nested = any(function_name(each) in _GROWING for each in walk(node["arguments"]))
                if is_nested or not all(n is not None and abs(n) <= MAX_REPEATS for n in numbers):
                    advice = f" For a long series, write FROM {name}(…)." * (name in _SERIES)
                    raise ToolError(
                        f"To limit memory, {name} takes only plain numbers up to {MAX_REPEATS}.{advice}"
                    )


def ctes(node: Json) -> list[Json]:
    """The tables that a query defines with WITH."""
    return list(node.get("cte_map", {}).get("map", ()))


def arguments(node: Json) -> list[Json]:
    return [argument["expression"] for argument in node.get("arguments") or ()]


def function_name(node: Json) -> str:
    return str(node.get("function_name", "")).lower()


def with_function(call: Json, name: str, argument: Json) -> Json:
    """Another call over the same rows: it keeps the FILTER and OVER clauses."""
    renamed = {"function_name": name, "qualified_name": {"path": [name]}, "distinct": False, "alias": ""}
    first = (call["arguments"] or [{"name": ""}])[0]
    return copy.deepcopy(call | renamed | {"arguments": [first | {"expression": argument}]})


def constant(node: Json) -> Decimal | None:
    written = node.get("literal") or {}
    with suppress(ArithmeticError):
        if (
            written.get("kind") in ("INTEGER", "NUMERIC")
            and abs((n := Decimal(written["text"])).adjusted()) < 400
        ):
            return n
    return None


def walk(tree: Any) -> Iterator[Json]:
    """Each node comes before those inside it."""
    waiting = [tree]
    while waiting:
        if isinstance(part := waiting.pop(), dict):
            yield part
            waiting += part.values()
        elif isinstance(part, list):
            waiting += part
