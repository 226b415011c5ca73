"""A quantity as JSON.

`label`, `value` and `unit` are for scripts, and the other keys bring it back exactly.
"""

from collections.abc import Callable, Sequence
from datetime import date, datetime, timedelta
from decimal import Decimal
from fractions import Fraction
from operator import attrgetter
from typing import Any

from tool_agent.core.tool import Json
from tool_agent.quantities.digits import decimal_string
from tool_agent.quantities.printing import all_digits, script_value
from tool_agent.quantities.quantity import Quantity
from tool_agent.quantities.reals import PRECISIONS, Real
from tool_agent.quantities.sheet import SheetLine
from tool_agent.quantities.units import Named, Term, Unit
from tool_agent.quantities.values import (
    Amount,
    Clock,
    Columns,
    Day,
    Formula,
    Items,
    Moment,
    Period,
    Truth,
    Value,
    Zone,
)

# A line's quantity is looked for among a result's first quantities: one for each line, and this many more.
# The cells of tables come after those.
MAX_ANSWERS = 100


def to_json(quantity: Quantity) -> Json:
    return _quantity_json(quantity, list(map(_value_json, quantity.inputs)))


def all_to_json(quantities: Sequence[Quantity]) -> list[Json]:
    """The cells of a table share their inputs, which are converted only once."""
    distinct = {id(each.inputs): each.inputs for each in quantities}
    inputs = {key: list(map(_value_json, values)) for key, values in distinct.items()}
    return [_quantity_json(each, inputs[id(each.inputs)]) for each in quantities]


def _quantity_json(quantity: Quantity, inputs: list[Json]) -> Json:
    stored = {"label": quantity.label, **_value_json(quantity.value)}
    if quantity.of:
        stored["of"] = dict(quantity.of)
    if inputs:
        stored["inputs"] = inputs
    if quantity.uses:
        stored["uses"] = list(quantity.uses)
    if quantity.names:
        stored["names"] = list(quantity.names)
    if quantity.steps:
        stored["working"] = list(map(_value_json, quantity.steps))
    return stored


def from_json(stored: Json) -> Quantity:
    inputs = tuple(map(_value, stored.get("inputs", ())))
    uses, names = (tuple(map(str, stored.get(key, ()))) for key in ("uses", "names"))
    steps, of = tuple(map(_value, stored.get("working", ()))), dict(stored.get("of", {}))
    return Quantity(str(stored["label"]), _value(stored), of, inputs, uses, names, steps)


def lines_to_json(lines: Sequence[SheetLine], beside: Sequence[Quantity] = ()) -> list[Json]:
    """A quantity that is also stored in `beside` is written as its index there, and not a second time."""
    positions = {id(quantity): at for at, quantity in enumerate(beside[: len(lines) + MAX_ANSWERS])}
    return [
        {"key": line.key, "text": line.text, "role": line.role}
        | _non_empty({"is_kept": line.is_kept, "is_revision": line.is_revision})
        | (
            {"quantity": positions[id(q)] if id(q) in positions else to_json(q)}
            if (q := line.quantity)
            else {}
        )
        for line in lines
    ]


def lines_from_json(stored: list[Json], beside: Sequence[Quantity] = ()) -> tuple[SheetLine, ...]:
    def quantity(found: Json | int | None) -> Quantity | None:
        return None if found is None else beside[found] if isinstance(found, int) else from_json(found)

    return tuple(
        SheetLine(
            str(x["key"]),
            str(x["text"]),
            x["role"],
            quantity(x.get("quantity")),
            "is_kept" in x,
            "is_revision" in x,
        )
        for x in stored
    )


def _cells_json(cells: Sequence[Value | str | None]) -> Json | list[object]:
    """Cells as JSON. If all are exact amounts in one unit, only the first is written in full."""
    amounts = [x for x in cells if type(x) is Amount and x.is_exact and not (x.marks or x.parts or x.start)]
    if (
        amounts
        and len(amounts) == len(cells)
        and len({(x.unit.key, x.unit.is_difference, x.style) for x in amounts}) == 1
    ):
        return {"first": _value_json(amounts[0]), "fractions": [_fraction_text(x.figure) for x in amounts]}
    return [cell if cell is None or isinstance(cell, str) else _value_json(cell) for cell in cells]


def _cells(stored: Json | list[Any]) -> tuple[Any, ...]:
    if isinstance(stored, list):
        return tuple(_value(cell) if isinstance(cell, dict) else cell for cell in stored)
    first = _amount(stored["first"])
    return tuple(Amount(_fraction(text), first.unit, style=first.style) for text in stored["fractions"])


def _fraction_text(number: Fraction) -> str:
    """The fraction as text. A huge one goes through Decimal, since Python limits the digits of `str(int)`."""
    above, below = number.as_integer_ratio()
    return f"{above}/{below}" if (abs(above) | below) < 10**100 else f"{Decimal(above)}/{Decimal(below)}"


def _fraction(text: str) -> Fraction:
    return Fraction(*(int(Decimal(part)) for part in text.split("/")))


def _value_json(value: Value) -> Json:
    if not isinstance(value, Amount):
        written = {"value": script_value(value), "unit": "", "kind": type(value).__name__.lower()}
        if isinstance(value, Items):
            return written | {"items": _cells_json(value.values)}
        if isinstance(value, Columns):
            cells = [] if value.is_cut else list(map(_cells_json, value.cells))
            return written | {"headings": list(value.headings), "cells": cells}
        if isinstance(value, Formula):
            return written | {"name": value.name, "parameters": list(value.parameters), "body": value.body}
        if isinstance(value, Moment):
            return written | _non_empty({"zone": getattr(value.at.tzinfo, "key", ""), "place": value.place})
        return written | _non_empty(
            {"days_later": value.since_midnight.days if isinstance(value, Clock) else 0}
        )
    return _amount_json(value)


def _amount_json(amount: Amount) -> Json:
    number, unit = amount.number, amount.unit
    digits, is_all_there = (
        decimal_string(number) if isinstance(number, Fraction) else (all_digits(amount), False)
    )
    stored: Json = {"value": digits, "unit": unit.name(plural=False)}
    if not is_all_there:
        stored["exact"] = list(
            map(_fraction_text, [number] if isinstance(number, Fraction) else number.bounds)
        )
    if unit.terms and not (unit.lone and unit.terms[0].per == 1):
        stored["terms"] = list(map(list, unit.key))
    if unit.is_difference:
        stored["is_difference"] = True
    if any(details := _details_of(amount)):  # Most amounts have none.
        pairs = zip(_DETAILS.items(), details, strict=True)
        stored |= {key: convert(detail) for (key, convert), detail in pairs if detail}
    return stored


# The other fields of an amount, each with the function that turns it into JSON.
_DETAILS: dict[str, Callable[[Any], object]] = {
    "is_rough": bool,
    "style": str,
    "steps": lambda steps: [step.name for step in steps],
    "parts": lambda parts: list(map(_amount_json, parts)),
    "start": date.isoformat,
    "substance": str,
    "marks": list,
    "factors": lambda factors: [_amount_json(Amount(factor)) for factor in factors],
}
_details_of = attrgetter(*_DETAILS)


def _value(stored: Json) -> Value:
    text = stored["value"]
    match stored.get("kind"):
        case "day":
            return Day(date.fromisoformat(text))
        case "period":
            return Period(*map(date.fromisoformat, text.split("/")))
        case "clock":
            since_midnight = datetime.fromisoformat(f"0001-01-01T{text}") - datetime.min
            return Clock(since_midnight + timedelta(stored.get("days_later", 0)))
        case "moment":
            at = datetime.fromisoformat(text)
            return Moment(
                at.astimezone(_zone(stored["zone"]).tz) if "zone" in stored else at, stored.get("place", "")
            )
        case "zone":
            return _zone(text)
        case "truth":
            return Truth(text == "true")
        case "items":
            return Items(_cells(stored["items"]))
        case "columns":
            return Columns(
                tuple(stored["headings"]), tuple(map(_cells, stored["cells"])), *[not stored["cells"]] * 2
            )
        case "formula":
            return Formula(stored["name"], tuple(stored["parameters"]), stored["body"])
    return _amount(stored)


def _amount(stored: Json) -> Amount:
    terms = stored.get("terms") or ([[stored["unit"], 1, 1]] if stored["unit"] else [])
    unit = Unit(
        tuple(Term(_named(name), int(power), int(per)) for name, power, per in terms),
        "is_difference" in stored,
    )
    return Amount(
        _number(stored),
        unit,
        "is_rough" in stored,
        stored.get("style", ""),
        tuple(map(_named, stored.get("steps", ()))),
        tuple(map(_amount, stored.get("parts", ()))),
        date.fromisoformat(stored["start"]) if "start" in stored else None,
        stored.get("substance", ""),
        tuple(map(str, stored.get("marks", ()))),
        tuple(map(_number, stored.get("factors", ()))),
    )


def _number(stored: Json) -> Real:
    bounds = list(map(_fraction, stored.get("exact", ())))
    if len(bounds) < 2:
        return bounds[0] if bounds else Fraction(Decimal(stored["value"]))
    from tool_agent.quantities.intervals import Interval

    return Interval.between(bounds[0], bounds[1], PRECISIONS[0])


def _named(name: str) -> Named:
    from tool_agent.reading.units.currencies import currency
    from tool_agent.reading.units.vocabulary import vocabulary

    return (
        currency(name)
        if len(name) == 3 and name.isupper() and name not in vocabulary()
        else vocabulary().unit(name)
    )


def _zone(name: str) -> Zone:
    from tool_agent.reading.zones import find_zone

    return find_zone(name)


def _non_empty(keys: Json) -> Json:
    return {key: value for key, value in keys.items() if value}
