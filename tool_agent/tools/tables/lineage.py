"""Follows each value through a query's plan, back to the tables' columns.

In the plan, DuckDB has resolved every alias, position, star and subquery. So a guard sees what the query
means, however it is written. Each step gives a row of traces, one for each of its columns.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from tool_agent.core.tool import Json
from tool_agent.tools.tables.expressions import Row, Tracer, at, cast_by, pins_of, ranked_across
from tool_agent.tools.tables.table import Caveat, FileTable
from tool_agent.tools.tables.traces import Mix, Trace, of_column, one_of

_LEFT_ONLY, _RIGHT_ONLY = ("SEMI", "ANTI"), ("RIGHT_SEMI", "RIGHT_ANTI")


class Lineage:
    """What one query does with the tables' columns.

    `faults` are reasons to refuse it, and `caveats` go with its result. `pooled` has the mixed currencies or
    directions that it adds up or compares without keeping them apart. `is_listing` means that it only selects
    rows, so that one extra row would not change the others.
    """

    def __init__(self, plan: Json, tables: Sequence[FileTable]) -> None:
        self._tables = {table.stored.partition(".")[2]: table for table in tables}
        self._defined: dict[int, Row] = {}
        self._tracer = Tracer()
        self._ranked: set[Mix] = set()
        self.faults: set[str] = set()
        self.caveats: set[Caveat] = set()
        self.is_listing = True
        self.columns = self._row(plan)
        self.pooled = self._tracer.pooled
        for trace in self.columns:
            self._note(trace)

    def _row(self, step: Json) -> Row:
        kind = step["type"].removeprefix("LOGICAL_")
        if kind.endswith("_CTE"):
            return self._with(step)
        if kind == "CTE_REF":
            return self._defined.get(step["cte_index"], [Trace()])
        inputs = [self._row(child) for child in step["children"]]
        row = [trace for each in inputs for trace in each]
        expressions = step.get("expressions", [])
        match kind:
            case "GET":
                return self._scan(step, row)
            case "PROJECTION":
                return [self._tracer.trace(each, row) for each in expressions]
            case "FILTER":
                return self._filter(step, row)
            case "AGGREGATE_AND_GROUP_BY":
                return self._group(step, row)
            case "WINDOW" | "UNNEST":
                self.is_listing &= kind == "UNNEST"
                return [*row, *(self._tracer.trace(each, row) for each in expressions)]
            case "UNION" | "EXCEPT" | "INTERSECT":
                return _stacked(inputs if kind == "UNION" else inputs[:1], f"union {step['table_index']}")
            case _ if kind.endswith("JOIN"):
                return self._join(step, *inputs)
        return self._other(kind, step, row)

    def _other(self, kind: str, step: Json, row: Row) -> Row:
        if kind == "ORDER_BY":
            self._order(step, row)
        elif kind == "LIMIT" and step["children"][0]["type"] in ("LOGICAL_ORDER_BY", "LOGICAL_DISTINCT"):
            self.is_listing = False
            self.faults.update(mix.text for mix in self._ranked)
        elif kind == "EXPRESSION_GET":
            return [
                one_of([self._tracer.trace(each, row) for each in column])
                for column in zip(*step["expressions"], strict=True)
            ]
        elif kind == "PIVOT":
            groups = step["bound_pivot"]["group_count"]
            return [*row[:groups], *[one_of(row[groups:-1])] * (len(step["bound_pivot"]["types"]) - groups)]
        elif kind in ("CHUNK_GET", "DUMMY_SCAN"):
            return [Trace()] * len(step.get("chunk_types", [None]))
        return _projected(row, step.get("projections"))

    def _with(self, step: Json) -> Row:
        first, second = step["children"]
        self._defined[step["table_index"]] = defined = self._row(first)
        row = self._row(second)
        return _stacked([defined, row], "") if step["type"] == "LOGICAL_RECURSIVE_CTE" else row

    def _scan(self, step: Json, row: Row) -> Row:
        indexes = [each["index"] for each in step["column_indexes"]]
        if table := self._tables.get((step.get("function_data") or {}).get("table", "")):
            columns = {int(column.cell[1:]): column for column in table.columns}
            return [of_column(table, columns[i]) if i in columns else Trace() for i in indexes]
        return [*[one_of(row[:1])] * len(indexes), *(at(row, i) for i in step.get("projected_input", ()))]

    def _filter(self, step: Json, row: Row) -> Row:
        pins: dict[str, str] = {}
        for condition in step["expressions"]:
            pins |= pins_of(condition, row)
        row = [trace.pinned(pins) for trace in row]
        for condition in step["expressions"]:
            self._note(self._tracer.trace(condition, row))
        cast = {index for condition in step["expressions"] for index in cast_by(condition)}
        row = [trace.without_odd_cells() if index in cast else trace for index, trace in enumerate(row)]
        return _projected(row, step.get("projection_map"))

    def _group(self, step: Json, row: Row) -> Row:
        self.is_listing = False
        groups = [self._tracer.trace(each, row) for each in step.get("groups", ())]
        for group in groups:
            self._note(group.used_for("all"))
        sets = step.get("grouping_sets") or [range(len(groups))]
        apart = {
            name for i, group in enumerate(groups) if all(i in each for each in sets) for name in group.itself
        }
        totals = [self._tracer.aggregate(each, row, apart) for each in step.get("expressions", ())]
        return [*groups, *totals, *[Trace()] * len(step.get("grouping_functions", ()))]

    def _order(self, step: Json, row: Row) -> None:
        keys = [self._tracer.trace(order["expression"], row) for order in step["orders"]]
        for key in keys:
            self._note(key.used_for("order"))
        self._ranked = ranked_across(keys)

    def _join(self, step: Json, left: Row, right: Row) -> Row:
        for condition in step.get("conditions", ()):
            sides: Mapping[str, Row] = (
                {"left": left, "right": right} if condition.get("right") else {"left": [*left, *right]}
            )
            for side, row in sides.items():
                trace = self._tracer.trace(condition[side], row)
                self._note(trace if "DISTINCT" in condition.get("comparison", "") else trace.used_for("all"))
        if step.get("condition"):
            self._note(self._tracer.trace(step["condition"], [*left, *right]))
        left, right = (
            _projected(left, step.get("left_projection_map")),
            _projected(right, step.get("right_projection_map")),
        )
        if (kind := step.get("join_type")) == "MARK":
            return [*left, Trace()]
        return left if kind in _LEFT_ONLY else right if kind in _RIGHT_ONLY else left + right

    def _note(self, trace: Trace) -> None:
        """Record the faults and caveats of a value that the result depends on."""
        self.faults |= trace.faults
        self.caveats |= trace.caveats


def _projected(row: Row, indexes: Sequence[int] | None) -> Row:
    return [at(row, index) for index in indexes] if indexes else row


def _stacked(rows: list[Row], name: str) -> Row:
    """The columns of a UNION. A column of labels or of currencies tells its parts apart, and gets `name`."""
    stacked = []
    for parts in zip(*rows, strict=False):
        labels = {part.literal for part in parts} - {None}
        is_label = len(labels) == len(parts) or all(part.is_currency for part in parts)
        trace = one_of(parts, name)
        stacked.append(replace(trace, itself=trace.itself | {name}) if is_label and name else trace)
    return stacked
