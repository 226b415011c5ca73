"""What a value in a query is made of: its unit, its columns, and the doubts that come with them."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import NamedTuple

from tool_agent.quantities.units import PLAIN, Unit
from tool_agent.tools.tables.cells import find_money
from tool_agent.tools.tables.table import Caveat, FileColumn, FileTable


class Mix(NamedTuple):
    """A value is of several currencies or directions, which the column with the identity `by` tells apart."""

    by: str
    is_currency: bool
    text: str


@dataclass(frozen=True)
class Trace:
    """What is known of a value in a query.

    `unit` is None for a constant, which takes on the unit of what it is added to.

    Columns are named by their `identity`. `origins` has every column that the value depends on, and `itself`
    those of which it is an unchanged copy. `money` is a currency's code, or the identity of the column that
    holds the code.
    """

    unit: Unit | None = PLAIN
    is_rough: bool = False
    constants: tuple[Decimal, ...] = ()
    literal: str | None = None
    itself: frozenset[str] = frozenset()
    origins: frozenset[str] = frozenset()
    is_currency: bool = False  # It is a column of currencies.
    money: str = ""
    currency_column: str = ""  # the column that `money` named, before a condition fixed its value
    mixes: frozenset[Mix] = frozenset()
    is_scaled: bool = False  # It has been multiplied or negated.
    is_pooled: bool = False  # It is a total over rows that were not kept to one currency.
    caveats: frozenset[Caveat] = frozenset()
    # The caveats that refuse or warn of some uses of the value, while it is still their column's text.
    unread: frozenset[Caveat] = frozenset()
    faults: frozenset[str] = frozenset()  # why the query must be refused, if it makes use of this value

    def pinned(self, pins: Mapping[str, str]) -> "Trace":
        """The trace in rows where each column in `pins` has one known value, as after a WHERE."""
        known = replace(self, mixes=frozenset(mix for mix in self.mixes if mix.by not in pins))
        if self.money not in pins:
            return known
        unit = None if pins[self.money] == "¥" else find_money(pins[self.money])
        return replace(
            known,
            currency_column=self.money,
            money=unit.name() if unit else pins[self.money],
            unit=unit if unit and not self.is_scaled else self.unit,
        )

    def without_odd_cells(self) -> "Trace":
        """The trace in rows where its text is known to be a number."""
        return replace(self, unread=frozenset(caveat for caveat in self.unread if not caveat.sorts_as_text))

    def used_for(self, use: str) -> "Trace":
        """`use` is "order" for sorting, comparing or casting, and "all" for anything else that reads it."""
        faults = {caveat.text for caveat in self.unread if caveat.refuses in ("all", use)}
        warnings = {caveat for caveat in self.unread if use == "order" and not caveat.refuses}
        return (
            replace(self, faults=self.faults | faults, caveats=self.caveats | warnings)
            if self.unread
            else self
        )


def identity(table: FileTable, name: str) -> str:
    return f"{table.stored}.{name}"


def of_column(table: FileTable, column: FileColumn) -> Trace:
    own = frozenset({identity(table, column.name)})
    mixes = frozenset(
        Mix(identity(table, split.by), split.is_currency, split.text) for split in column.splits
    )
    fixed = column.unit.name() if column.unit.kind == "money" else ""
    return Trace(
        column.unit,
        itself=own,
        origins=own,
        is_currency=column.is_currency,
        money=next((mix.by for mix in mixes if mix.is_currency), fixed),
        mixes=mixes,
        caveats=frozenset(column.caveats),
        unread=frozenset([*column.sorting, *(caveat for caveat in column.caveats if caveat.refuses)]),
    )


def made_from(parts: Sequence[Trace]) -> Trace:
    """A new plain value, which rests on these."""
    return Trace(
        is_rough=any(part.is_rough for part in parts),
        origins=frozenset().union(*(part.origins for part in parts)),
        caveats=frozenset().union(*(part.caveats for part in parts)),
        faults=frozenset().union(*(part.faults for part in parts)),
    )


def one_of(parts: Sequence[Trace], told_apart_by: str = "") -> Trace:
    """A value that may be any of these."""
    units = {part.unit for part in parts} - {None}
    moneys = {part.money for part in parts} - {""}
    mixes = frozenset().union(*(part.mixes for part in parts))
    if len(moneys) > 1 and not moneys <= {mix.by for mix in mixes}:
        mixes |= {Mix(told_apart_by, True, _conflict(moneys))}
    return replace(
        made_from(parts),
        unit=PLAIN if len(units) > 1 or not parts else next(iter(units), None),
        constants=tuple(dict.fromkeys(number for part in parts for number in part.constants)),
        itself=frozenset().union(*(part.itself for part in parts)),
        money=moneys.pop() if len(moneys) == 1 else "",
        mixes=mixes,
        is_scaled=any(part.is_scaled for part in parts),
        is_pooled=any(part.is_pooled for part in parts),
        unread=frozenset().union(*(part.unread for part in parts)),
    )


def added(parts: Sequence[Trace]) -> Trace:
    """The trace of values that are added or compared, which must all be in one currency."""
    total, faults = one_of(parts), set()
    if len(moneys := {part.money for part in parts} - {""}) > 1:
        faults.add(_conflict(moneys))
    elif sum(part.is_pooled for part in parts) > 1:
        faults.update(mix.text for mix in total.mixes if mix.is_currency)
    return replace(total, itself=frozenset(), faults=total.faults | faults)


def _conflict(moneys: Iterable[str]) -> str:
    named = " and in ".join(sorted(re.sub(r"^files\.\w+\.", "the currencies of ", money) for money in moneys))
    return (
        f"The query puts together amounts in {named}. Keep them apart, or multiply each by its exchange rate."
    )
