"""A quantity as JSON.

`label`, `value` and `unit` are for scripts, and the other keys bring it back exactly.
"""

from datetime import date, datetime, timedelta
from decimal import Decimal
from fractions import Fraction

from tool_agent.core.tool import Json
from tool_agent.quantities.digits import decimal_string
from tool_agent.quantities.printing import all_digits, script_value
from tool_agent.quantities.quantity import Quantity
from tool_agent.quantities.reals import PRECISIONS, Real
from tool_agent.quantities.units import Named, Term, Unit
from tool_agent.quantities.values import Amount, Clock, Day, Moment, Period, Value, Zone


def to_json(quantity: Quantity) -> Json:
    inputs = list(map(_value_json, quantity.inputs))
    rest = {
        "of": dict(quantity.of),
        "inputs": inputs,
        "uses": list(quantity.uses),
        "names": list(quantity.names),
        "working": list(map(_value_json, quantity.steps)),
    }
    return {"label": quantity.label, **_value_json(quantity.value), **_present(rest)}


def from_json(stored: Json) -> Quantity:
    inputs = tuple(map(_value, stored.get("inputs", ())))
    uses, names = (tuple(map(str, stored.get(key, ()))) for key in ("uses", "names"))
    steps, of = tuple(map(_value, stored.get("working", ()))), dict(stored.get("of", {}))
    return Quantity(str(stored["label"]), _value(stored), of, inputs, uses, names, steps)


def _value_json(value: Value) -> Json:
    if not isinstance(value, Amount):
        written = {"value": script_value(value), "unit": "", "kind": type(value).__name__.lower()}
        if isinstance(value, Moment):
            return written | _present({"zone": getattr(value.at.tzinfo, "key", ""), "place": value.place})
        return written | _present(
            {"days_later": value.since_midnight.days if isinstance(value, Clock) else 0}
        )
    number, unit = value.number, value.unit
    bounds = [number] if isinstance(number, Fraction) else number.bounds
    is_all_there = isinstance(number, Fraction) and decimal_string(number)[1]
    exact = [] if is_all_there else [f"{Decimal(x.numerator)}/{Decimal(x.denominator)}" for x in bounds]
    rest = {
        "exact": exact,
        "terms": [] if unit.lone and unit.terms[0].per == 1 else list(map(list, unit.key)),
        "is_difference": unit.is_difference,
        "is_rough": value.is_rough,
        "style": value.style,
        "steps": [step.name for step in value.steps],
        "parts": list(map(_value_json, value.parts)),
        "start": value.start and value.start.isoformat(),
        "substance": value.substance,
    }
    return {"value": all_digits(value), "unit": unit.name(plural=False), **_present(rest)}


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
    )


def _number(stored: Json) -> Real:
    bounds = [Fraction(*(int(Decimal(n)) for n in text.split("/"))) for text in stored.get("exact", ())]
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


def _present(keys: Json) -> Json:
    return {key: value for key, value in keys.items() if value}
