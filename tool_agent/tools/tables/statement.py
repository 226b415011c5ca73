"""A query as DuckDB parses it: whether it may run, what it names, and what its results are made of."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from decimal import Decimal
from typing import Any, NamedTuple

import duckdb

from tool_agent.core.tool import Json
from tool_agent.errors import ToolError
from tool_agent.quantities.units import PLAIN, Unit
from tool_agent.tools.tables.engine import Cursor

MAX_CHARACTERS = 20_000
MAX_REPEATS = 1000

_SERIES = {"range", "generate_series", "unnest"}
# What these make is as big as a number says, and DuckDB's limit on memory does not see it.
_GROWING = {"repeat", "lpad", "rpad", "list_resize", "array_resize", "bitstring", "range", "generate_series"}
_SIZES = {"repeat": slice(-1, None), "range": slice(None), "generate_series": slice(None)}  # Else the second.
_KEEPING_UNIT = {
    *("sum", "min", "max", "avg", "mean", "median", "quantile_cont", "quantile_disc", "first", "last"),
    *("any_value", "abs", "round", "floor", "ceil", "lag", "lead", "first_value", "last_value"),
    *("arg_max", "arg_min"),
}
_AMONG_ALIKE = {"+", "-", "greatest", "least", "ifnull"}
_ESTIMATING = re.compile(
    r"/|avg|mean|approx_.*|reservoir_quantile|stddev.*|var_.*|variance|sqrt|pow(er)?|ln|exp"
)


class Source(NamedTuple):
    """Of a result column. `unit` is None for a constant, which takes on the unit of what it is added to."""

    unit: Unit | None = PLAIN
    is_rough: bool = False
    constants: tuple[Decimal, ...] = ()


class Statement:
    """One SELECT that can reach nothing but tables by their bare names, or a ToolError."""

    def __init__(self, cursor: Cursor, sql: str) -> None:
        if len(sql) > MAX_CHARACTERS or "\0" in sql:
            raise ToolError(f"A query may have at most {MAX_CHARACTERS:,} characters, and no NUL.")
        self._cursor, self.sql = cursor, sql
        kinds = [statement.type for statement in cursor.extract_statements(sql)]
        self._tree = self._parsed(sql)
        if kinds != [duckdb.StatementType.SELECT] or self._tree["error"]:
            raise ToolError("Only one SELECT can run, and it can only read the attached tables.")
        self._nodes = list(_walk(self._tree))
        for node in self._of("TABLE_FUNCTION"):
            if (name := _function(node["function"])) not in _SERIES:
                raise ToolError(f"{name} is not allowed: a query can only read the attached tables.")
        self._require_small_values()
        self.functions = set(map(_function, self._nodes))
        self.columns = {node["column_names"][-1].lower() for node in self._of("COLUMN_REF")}
        self.has_star = bool(self._of("STAR"))
        self.is_sampled = any(node.get("sample") for node in self._nodes)
        self.own_tables = {
            cte["key"].lower() for n in self._nodes for cte in n.get("cte_map", {}).get("map", ())
        }
        shown = [node for node in self._of("SHOW_REF") if node["table_name"] not in ("", '"tables"')]
        self.tables = {
            ".".join(node["qualified_name"]["path"]).lower() for node in self._of("BASE_TABLE") + shown
        }

    def widened(self) -> str:
        """The query with room for more places in each median, which DuckDB would cut to its column's."""
        sql = self.sql
        for node in self._nodes:
            if (name := _function(node)) in ("median", "quantile_cont", "mad"):
                for holder in _inputs(node)[:1]:
                    sql = self._with_factor(holder, "1.0" if name == "median" else "1.0000") or sql
        return sql

    def sources(self, names: list[str], units: Mapping[str, Unit]) -> list[Source]:
        """For each column of the result. `units` are those of the tables' columns."""
        aliases: dict[str, list[Json]] = {}
        for item in (item for node in self._nodes for item in node.get("select_list", ()) if item["alias"]):
            aliases.setdefault(item["alias"].lower(), []).append(item)
        root = self._tree["statements"][0]["node"]
        items = root.get("select_list", [])
        if len(items) != len(names) or any(node.get("class") == "STAR" for node in _walk(items)):
            items = [{"type": "COLUMN_REF", "column_names": [name]} for name in names]
        found = [_Tracer(units, aliases).trace(item, frozenset()) for item in items]
        # These let one name stand for other columns than its own.
        is_renamed = any(
            n.get("setop_type") or n.get("column_name_alias") or n.get("aliases") for n in self._nodes
        )
        return [source._replace(unit=PLAIN) if is_renamed else source for source in found]

    def _parsed(self, sql: str) -> Any:
        return json.loads(self._cursor.execute("SELECT json_serialize_sql(?)", [sql]).fetchall()[0][0])

    def _of(self, kind: str) -> list[Json]:
        return [node for node in self._nodes if node.get("type") == kind]

    def _require_small_values(self) -> None:
        streamed = {id(node["function"]) for node in self._of("TABLE_FUNCTION")}
        for node in self._nodes:
            if (name := _function(node)) in _GROWING and id(node) not in streamed:
                sizes = _SIZES.get(name, slice(1, 2))
                numbers = list(map(_constant, _arguments(node)[sizes]))
                is_nested = any(_function(each) in _GROWING for each in _walk(node["arguments"]))
                if is_nested or not all(n is not None and abs(n) <= MAX_REPEATS for n in numbers):
                    advice = f" For a long series, write FROM {name}(…)." * (name in _SERIES)
                    raise ToolError(
                        f"To limit memory, {name} takes only plain numbers up to {MAX_REPEATS}.{advice}"
                    )

    def _with_factor(self, holder: Json, factor: str) -> str:
        """Multiplies an expression in the tree and gives the new query, unless that is not a number."""
        product = self._parsed(f"SELECT x * {factor}")["statements"][0]["node"]["select_list"][0]
        original = product["arguments"][0]["expression"] = holder["expression"]
        holder["expression"] = product
        with suppress(duckdb.Error):
            [(sql,)] = self._cursor.execute(
                "SELECT json_deserialize_sql(?)", [json.dumps(self._tree)]
            ).fetchall()
            self._cursor.sql(sql)
            return str(sql)
        holder["expression"] = original
        return ""


class _Tracer:
    """Follows an expression back to the tables' columns. What it cannot follow is a plain number."""

    def __init__(self, units: Mapping[str, Unit], aliases: Mapping[str, list[Json]]) -> None:
        self._units, self._aliases = units, aliases
        self._steps_left = 2000  # Aliases of aliases can branch without end.

    def trace(self, node: Json, seen: frozenset[str]) -> Source:
        self._steps_left -= 1
        if self._steps_left < 0:
            return Source()
        if node["type"] == "VALUE_CONSTANT":
            return Source(None, constants=(number,) if (number := _constant(node)) else ())
        if node["type"] == "COLUMN_REF":
            name = node["column_names"][-1].lower()
            meant = [
                self.trace(each, seen | {name}) for each in self._aliases.get(name, ()) if name not in seen
            ]
            return _merged(
                [*meant, Source(self._units[name])] if name in self._units else meant or [Source()]
            )
        name, parts = _function(node), [self.trace(part, seen) for part in _parts(node)]
        if not name or name in _AMONG_ALIKE:
            return _merged(parts or [Source()])
        is_rough = bool(_ESTIMATING.fullmatch(name)) or any(part.is_rough for part in parts)
        if name in _KEEPING_UNIT and parts:
            is_counting = parts[0].unit is None  # sum(CASE WHEN … THEN 1 END)
            return Source(parts[0].unit or PLAIN, is_rough, () if is_counting else parts[0].constants)
        return Source(PLAIN, is_rough, _merged(parts).constants if name in ("*", "/") else ())


def _merged(parts: list[Source]) -> Source:
    units = {part.unit for part in parts} - {None}
    constants = tuple(dict.fromkeys(number for part in parts for number in part.constants))
    return Source(
        PLAIN if len(units) > 1 else next(iter(units), None), any(p.is_rough for p in parts), constants
    )


def _parts(node: Json) -> list[Json]:
    """The expressions that a value is made of, leaving out those that only choose among them."""
    match node["type"]:
        case "OPERATOR_CAST":
            return [node["child"]]
        case "OPERATOR_COALESCE":
            return list(node["children"])
        case "CASE_EXPR":
            return [*(check["then_expr"] for check in node["case_checks"]), node["else_expr"]]
        case "SUBQUERY" if node["subquery_type"] == "SCALAR":
            return list(node["subquery"]["node"].get("select_list", ()))
    return [holder["expression"] for holder in _inputs(node)]


def _inputs(node: Json) -> list[Json]:
    """What holds each of a function's inputs. A percentile may have its values in an ORDER BY."""
    orders = (node.get("order_bys") or {}).get("orders") if _function(node).startswith("quantile") else None
    return list(orders or node.get("arguments") or ())


def _arguments(node: Json) -> list[Json]:
    return [argument["expression"] for argument in node.get("arguments") or ()]


def _function(node: Json) -> str:
    return str(node.get("function_name", "")).lower()


def _constant(node: Json) -> Decimal | None:
    written = node.get("literal") or {}
    with suppress(ArithmeticError):
        if (
            written.get("kind") in ("INTEGER", "NUMERIC")
            and abs((n := Decimal(written["text"])).adjusted()) < 400
        ):
            return n
    return None


def _walk(tree: Any) -> Iterator[Json]:
    waiting = [tree]
    while waiting:
        if isinstance(part := waiting.pop(), dict):
            yield part
            waiting += part.values()
        elif isinstance(part, list):
            waiting += part
