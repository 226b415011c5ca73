"""Rewrites a query where DuckDB would lose a penny or a decimal place, or refuse to add up times."""

import json

from tool_agent.core.tool import Json
from tool_agent.tools.tables.engine import Cursor
from tool_agent.tools.tables.statement import (
    Statement,
    arguments,
    constant,
    function_name,
    walk,
    with_function,
)

MAX_PLACES = 15

_ROUNDING = {"round", "round_even", "roundbankers", "floor", "ceil", "ceiling", "trunc"}
_MIDDLES = {"median": "1.0", "quantile_cont": "1.0000", "mad": "1.0000"}
_MARK = "the type of "
# 2.01 / 2 is a little under 1.005 in binary, and 1.005 again at the 15 digits that binary can hold.
_AS_DECIMAL = "printf('%.15g', this)::DECIMAL(38,18)"


def make_summaries_exact(cursor: Cursor) -> None:
    """Replace the approximate functions that SUMMARIZE calls with exact ones of the same names.

    Distinct values are counted through a list, since count(DISTINCT) would take megabytes for each column.
    """
    cursor.execute(
        """CREATE TEMP MACRO approx_count_distinct(x) AS coalesce(list_unique(list(x)), 0);
        CREATE TEMP MACRO approx_quantile(x DOUBLE, q) AS printf('%.15g', quantile_cont(x, q))::DOUBLE,
            (x, q) AS quantile_cont(x, q)"""
    )


def with_summed_times(statement: Statement) -> Statement:
    """DuckDB has no sum of intervals, so they are added up as microseconds."""
    changed = statement.copy()
    sums = [node for node in walk(changed.tree) if function_name(node) == "sum" and arguments(node)]
    types = _types(changed, [arguments(node)[0] for node in sums])
    if not (times := [node for node in sums if types.get(_key(arguments(node)[0])) == "INTERVAL"]):
        return statement
    for item in changed.tree["statements"][0]["node"].get("select_list", ()):
        if not item["alias"] and any(node in times for node in walk(item)):
            item["alias"] = changed.written(changed.select("SELECT 1") | {"select_list": [item]})[
                len("SELECT ") :
            ]
    for node in reversed(times):
        has_months = "datepart('month', this) <> 0 OR datepart('year', this) <> 0"
        refusal = "error('Months have no fixed length, so they cannot be added up. Use date_diff.')"
        changed.replace(arguments(node)[0], f"CASE WHEN {has_months} THEN {refusal} ELSE epoch_us(this) END")
        changed.replace(node, "to_microseconds(this::BIGINT)")
    changed.sql = changed.written()
    return changed


def exact_sql(statement: Statement) -> str:
    """Quotients are rounded as decimals, and medians have room for more places than their columns."""
    changed = statement.copy()
    wanted = [change for node in walk(changed.tree) for change in _changes(node)]
    types = _types(changed, [node for node, _, _ in wanted])
    needed = [(node, template) for node, kind, template in wanted if types.get(_key(node)) == kind]
    for node, template in reversed(needed):
        changed.replace(node, template)
    return sql if needed and changed.plan(sql := changed.written()) else statement.sql


def _changes(node: Json) -> list[tuple[Json, str, str]]:
    """The possible rewrites of a node: an expression, the type at which it needs one, and its template."""
    name, given = function_name(node), arguments(node)
    if name in _ROUNDING and given:
        places = [constant(each) for each in given[1:]]
        return [(given[0], "DOUBLE", _AS_DECIMAL)] * all(n is not None and n <= MAX_PLACES for n in places)
    if name in _MIDDLES:  # A percentile may have its values in an ORDER BY.
        orders = (node.get("order_bys") or {}).get("orders") if name == "quantile_cont" else None
        return [
            (each["expression"], "DECIMAL", f"this * {_MIDDLES[name]}")
            for each in (orders or node["arguments"])[:1]
        ]
    if node.get("type") == "OPERATOR_CAST" and not node["try_cast"]:
        target = json.dumps({key: part for key, part in node.items() if key != "child"}).lower()
        return [(node["child"], "DOUBLE", _AS_DECIMAL)] * ('"decimal"' in target or '"numeric"' in target)
    return []


def _types(statement: Statement, expressions: list[Json]) -> dict[str, str]:
    """The SQL type of each expression, by its key.

    Each expression is marked in a copy of the query, and the marks are then found in the copy's plan.
    """
    if not (keys := {key: number for number, key in enumerate(map(_key, expressions))}):
        return {}
    chosen, probe = set(map(id, expressions)), statement.copy()
    pairs = list(zip(walk(statement.tree), walk(probe.tree), strict=True))
    for own, copied in reversed(pairs):
        if function_name(own) == "sum" and arguments(own):  # max gives the same type, and takes intervals.
            copied.update(with_function(copied, "max", arguments(copied)[0]), alias=copied["alias"])
        if id(own) in chosen:
            never = f"'{_MARK}{keys[_key(own)]}' = random()::VARCHAR"  # A constant would be folded away.
            probe.replace(copied, f"CASE WHEN {never} THEN NULL ELSE this END")
    found: dict[str, str] = {}
    for node in walk(probe.plan(probe.written())):
        for check in node.get("case_checks", ())[:1]:
            marks = [each["value"] for each in walk(check["when_expr"]) if isinstance(each.get("value"), str)]
            found |= {
                mark: node["return_type"]["id"] for mark in marks if len(marks) == 1 and _is_mark(check)
            }
    return {key: found.get(f"{_MARK}{number}", "") for key, number in keys.items()}


def _is_mark(check: Json) -> bool:
    return not any("case_checks" in node for node in walk(check["when_expr"]))


def _key(expression: Json) -> str:
    """A key that equal expressions share, so that one in GROUP BY is marked like the one that is selected."""
    parts = (
        {k: v for k, v in node.items() if not isinstance(v, dict | list)}
        | {"names": node.get("column_names")}
        for node in walk(expression)
    )
    return str(
        [{k: v for k, v in part.items() if not k.startswith(("query_location", "alias"))} for part in parts]
    )
