"""Traces the expressions in a query's plan: what each function does to a unit, a currency or a doubt."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from decimal import Decimal

from tool_agent.core.tool import Json
from tool_agent.quantities.units import PLAIN
from tool_agent.tools.tables.money import RATE_HEADING
from tool_agent.tools.tables.traces import Mix, Trace, added, made_from, one_of

Row = list[Trace]

# These aggregates neither add their values nor compare them.
PICKING = {
    "first",
    "last",
    "any_value",
    "arbitrary",
    "list",
    "array_agg",
    "string_agg",
    "group_concat",
    "listagg",
}
COUNTING = {"count", "count_star", "count_if", "countif", "approx_count_distinct"}
# These only compare their values, so it does not matter whether an amount went in or out.
COMPARING = {"min", "max", "arg_min", "arg_max", "min_by", "max_by", "argmin", "argmax"}

_KEEPING_UNIT = {
    *("sum", "min", "max", "avg", "mean", "median", "quantile_cont", "quantile_disc", "first", "last"),
    *("any_value", "abs", "round", "floor", "ceil", "lag", "lead", "first_value", "last_value"),
    *("arg_max", "arg_min", "list", "list_extract"),
}
_LISTING = PICKING - {"first", "last", "any_value", "arbitrary"}  # Their order drops no value.
_RESPELLING = {"upper", "lower", "ucase", "lcase", "trim"}
_CHOOSING = {"operator_coalesce", "list_value", "bound_unnest", "unpivot_list"}
_NUMERIC = re.compile("INT$|INTEGER|DECIMAL|DOUBLE|FLOAT")
_ESTIMATING = re.compile(
    r"/|avg|mean|approx_.*|reservoir_quantile|stddev.*|var_.*|variance|sqrt|pow(er)?|ln|exp"
)


class Tracer:
    """Traces expressions. `pooled` collects each Mix that an aggregate combines without grouping by it."""

    def __init__(self) -> None:
        self.pooled: set[Mix] = set()

    def trace(self, node: Json, row: Row) -> Trace:
        match node["expression_class"]:
            case "BOUND_REF":
                return at(row, node["index"])
            case "BOUND_CONSTANT":
                return _constant(node["value"])
            case "BOUND_CASE":
                return self._case(node, row)
            case "BOUND_WINDOW":
                keys = [self.trace(each, row).used_for("all") for each in node.get("partitions", ())]
                total = self.aggregate(node, row, {name for key in keys for name in key.itself})
                return _resting_on(total, keys)
        parts = [
            self.trace(child, row) for child in node.get("children") or filter(None, [node.get("child")])
        ]
        kind = node.get("return_type", {"id": "BOOLEAN"})["id"]  # AND and OR have no stated type.
        value = _applied(_name(node), parts, kind)
        return replace(value, is_rough=True) if _loses_places(node) else value

    def aggregate(self, node: Json, row: Row, apart: Collection[str]) -> Trace:
        """The columns `apart` have one value in each group of rows."""
        name, condition = _name(node), node.get("filter") or node.get("filter_expr")
        around = [self.trace(condition, row)] if condition else []
        row = [trace.pinned(pins_of(condition, row)) for trace in row] if condition else row
        orders = [*node.get("orders", ()), *(node.get("order_bys") or {}).get("orders", ())]
        keys = [self.trace(order["expression"], row).used_for("order") for order in orders]
        if name not in _LISTING:
            keys.append(Trace(faults=frozenset(mix.text for mix in ranked_across(keys, apart))))
        parts = [self.trace(child, row) for child in node.get("children", ())]
        if name in COUNTING:
            return replace(made_from([*parts, *around, *keys]), is_rough=name.startswith("approx"))
        is_picking = name in PICKING or node["type"] not in ("BOUND_AGGREGATE", "WINDOW_AGGREGATE")
        parts = parts if is_picking else [part.used_for("order") for part in parts]
        return _resting_on(self._combine(name, parts, apart, is_picking=is_picking), [*parts, *around, *keys])

    def _combine(self, name: str, parts: list[Trace], apart: Collection[str], *, is_picking: bool) -> Trace:
        """The value of the aggregate `name`. Any mix that it adds up or compares is noted in `pooled`."""
        mixes = {mix for part in parts for mix in part.mixes if mix.by not in apart}
        mixes = {mix for mix in mixes if mix.is_currency or name not in COMPARING}
        self.pooled |= set() if is_picking else mixes
        value = _kept(parts[0]) if name in _KEEPING_UNIT and parts else _worked_out(parts)
        is_rough = value.is_rough or bool(_ESTIMATING.fullmatch(name))
        total = replace(value, is_rough=is_rough, is_pooled=bool(mixes))
        return (
            replace(total, itself=parts[0].itself, unread=parts[0].unread) if is_picking and parts else total
        )

    def _case(self, node: Json, row: Row) -> Trace:
        checks = node["case_checks"]
        conditions = [self.trace(check["when_expr"], row) for check in checks]
        branches = [self.trace(c["then_expr"], row).pinned(pins_of(c["when_expr"], row)) for c in checks]
        branches.append(self.trace(node["else_expr"], row))
        if len(branches) > 1 and any(branch.is_scaled for branch in branches):  # It converts or signs them.
            asked = made_from(conditions).origins
            branches = [_converted(branch, asked) for branch in branches]
        return _resting_on(replace(one_of(branches), itself=frozenset()), conditions)


def at(row: Row, index: int) -> Trace:
    """The trace of a column. If the step's columns are not known, it may be any of the step's inputs."""
    return row[index] if index < len(row) else one_of(row)


def ranked_across(keys: Row, apart: Collection[str] = ()) -> set[Mix]:
    """The mixed currencies that sorting by these keys compares. The columns `apart` have one value."""
    return {
        mix
        for index, key in enumerate(keys)
        for mix in key.mixes
        if mix.is_currency and mix.by not in apart and not any(mix.by in k.itself for k in keys[:index])
    }


def pins_of(condition: Json, row: Row) -> dict[str, str]:
    """The columns that a condition keeps to one value, with that value."""
    children = condition.get("children", [])
    if condition["type"] == "CONJUNCTION_AND":
        return {name: value for child in children for name, value in pins_of(child, row).items()}
    if condition["type"] == "OPERATOR_CAST":
        return pins_of(children[0], row)
    if (
        condition["type"] in ("COMPARE_EQUAL", "COMPARE_NOT_DISTINCT_FROM", "COMPARE_IN")
        and len(children) == 2
    ):
        sides = [Tracer().trace(child, row) for child in children]
        for column, value in (sides, sides[::-1]):
            if value.literal is not None:
                return dict.fromkeys(column.itself, value.literal)
    return {}


def cast_by(condition: Json) -> set[int]:
    """The places in the row of the values that must cast to a number for a condition to hold."""
    kind, children = condition["type"], condition.get("children", [])
    if kind == "OPERATOR_CAST" and children[0]["type"] == "BOUND_REF":
        return {children[0]["index"]} if _NUMERIC.search(condition["return_type"]["id"]) else set()
    if not re.fullmatch("CONJUNCTION_AND|OPERATOR_(CAST|IS_NOT_NULL)|COMPARE_(?!.*DISTINCT).*", kind):
        return set()
    return {index for child in children[: 1 if kind == "COMPARE_IN" else None] for index in cast_by(child)}


def _applied(name: str, parts: list[Trace], kind: str) -> Trace:
    if name in _RESPELLING or (name == "__cast" and not (parts[0].unread and kind != "VARCHAR")):
        return parts[0]
    if name in _CHOOSING:
        return one_of(parts)
    if name in ("operator_is_null", "operator_is_not_null"):
        return made_from(parts)
    is_order = name in ("<", "<=", ">", ">=", "greatest", "least") or "between" in name
    parts = [
        _read_by(name, part).used_for("order" if is_order or name == "__cast" else "all") for part in parts
    ]
    if kind == "BOOLEAN":
        return made_from([added(parts)] if is_order else parts)
    return _calculated(name, parts)


def _calculated(name: str, parts: list[Trace]) -> Trace:
    """The result of an arithmetic operator or of any other function that gives a value."""
    if name in ("+", "-", "greatest", "least"):
        total = added(parts)
        return replace(total, is_scaled=total.is_scaled or (len(parts) == 1 and bool(total.mixes)))
    if name.startswith(("list_aggr", "list_reduce")) and parts[0].is_pooled:
        return replace(made_from(parts), faults=frozenset(mix.text for mix in parts[0].mixes))
    if name in ("*", "/"):
        return _product(parts, is_quotient=name == "/")
    value = _resting_on(_kept(parts[0]), parts) if name in _KEEPING_UNIT and parts else _worked_out(parts)
    return replace(value, is_rough=value.is_rough or bool(_ESTIMATING.fullmatch(name)))


def _loses_places(node: Json) -> bool:
    """DuckDB rounds a decimal to match one that has all 38 digits and fewer places."""
    if node["type"] != "OPERATOR_CAST":
        return False
    old, new = (each.get("type_info") or {} for each in (node["arguments"][0], node["return_type"]))
    return bool(new.get("width") == 38 and new.get("scale", 0) < old.get("scale", 0))


def _read_by(name: str, part: Trace) -> Trace:
    """Lift the refusals that this function is a way out of."""
    ways = {name, name.removeprefix("try_")}
    left = (c for c in part.unread if c.way_out not in ways and not (name == "__cast" and c.casts))
    return replace(part, unread=frozenset(left)) if part.unread else part


def _product(parts: list[Trace], *, is_quotient: bool) -> Trace:
    """The trace of a product or quotient. A factor that may be a rate or a sign resolves a Mix."""
    whole = one_of([replace(part, money="") for part in parts])
    product = replace(
        whole, unit=PLAIN, itself=frozenset(), is_scaled=True, is_rough=whole.is_rough or is_quotient
    )
    for amount, factor in (parts, parts[::-1]):
        if not (amount.money or amount.mixes):
            continue
        if is_quotient and amount.money and amount.money == factor.money:
            return replace(product, mixes=frozenset(mix for mix in product.mixes if not mix.is_currency))
        return _scaled(product, amount, factor)
    return product


def _scaled(product: Trace, amount: Trace, factor: Trace) -> Trace:
    """The product of money and a factor. A rate, or a value from another table, may convert the money."""
    tables = {name.split(".")[1] for name in amount.origins}
    is_looked_up = factor.literal is None and not any(name.split(".")[1] in tables for name in factor.origins)
    is_rate = any(RATE_HEADING.search(name.split(".", 2)[2]) for name in factor.origins)
    by = {mix.by for mix in amount.mixes if is_looked_up or (is_rate and mix.is_currency)} | factor.origins
    settled = _converted(amount, by)
    keeps_money = not (is_looked_up or is_rate or factor.money or (factor.constants and not amount.mixes))
    return replace(product, mixes=settled.mixes | factor.mixes, money=settled.money * keeps_money)


def _converted(value: Trace, by: Collection[str]) -> Trace:
    """The trace of a value after it is scaled in a way that depends on the columns `by`."""
    mixes = frozenset(mix for mix in value.mixes if mix.by not in by)
    is_converted = value.money in by or value.currency_column in by
    return replace(value, mixes=mixes, money="", unit=PLAIN) if is_converted else replace(value, mixes=mixes)


def _kept(part: Trace) -> Trace:
    """The same amount, or a total of such amounts."""
    is_counting = part.unit is None  # sum(CASE WHEN … THEN 1 END)
    constants = () if is_counting else part.constants
    return replace(
        part,
        unit=part.unit or PLAIN,
        constants=constants,
        literal=None,
        itself=frozenset(),
        unread=frozenset(),
    )


def _worked_out(parts: Sequence[Trace]) -> Trace:
    return replace(made_from(parts), mixes=frozenset().union(*(part.mixes for part in parts)))


def _resting_on(value: Trace, others: Sequence[Trace]) -> Trace:
    whole = made_from([value, *others])
    return replace(value, origins=whole.origins, caveats=whole.caveats, faults=whole.faults)


def _constant(written: Json) -> Trace:
    value, kind = written.get("value"), written["type"]
    if isinstance(value, dict) and "upper" in value:
        value = (value["upper"] << 64) + value["lower"]
    if not _NUMERIC.search(kind["id"]) or not isinstance(value, int | float):
        return Trace(None, literal=str(value))
    number = Decimal(str(value)).scaleb(-(kind.get("type_info") or {}).get("scale", 0))
    return Trace(None, constants=(number,) if number and number.is_finite() else (), literal=str(number))


def _name(node: Json) -> str:
    return str(((node.get("qname") or {}).get("path") or [node["type"].removeprefix("WINDOW_")])[-1]).lower()
