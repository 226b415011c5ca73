"""A weather result's figures, each with its place, day, hour and measure."""

from collections.abc import Iterator
from datetime import date, datetime, timedelta
from fractions import Fraction
from functools import cache

from tool_agent.core.tool import Json
from tool_agent.quantities.printing import show_date
from tool_agent.quantities.quantity import Quantity
from tool_agent.quantities.units import Unit
from tool_agent.quantities.values import Amount, Moment
from tool_agent.reading.units.compounds import read_unit
from tool_agent.tools.weather.sentences import listed_days

# For each key of a row: what it measures, and which of the result's units it is in.
_MEASURES = {
    "temperature": ("temperature", "temperature"),
    "feels_like": ("feels like", "temperature"),
    "high": ("high", "temperature"),
    "low": ("low", "temperature"),
    "humidity": ("humidity", "%"),
    "rain_chance": ("chance of rain", "%"),
    "precipitation": ("precipitation", "precipitation"),
    "wind": ("wind", "wind"),
}
# Likewise for an overview, after the words for it.
_OVERVIEW = {
    "highest": ("highest temperature", "high", "temperature"),
    "lowest": ("lowest temperature", "low", "temperature"),
    "mean_high": ("mean high", "high", "temperature"),
    "mean_low": ("mean low", "low", "temperature"),
    "precipitation": ("total precipitation", "precipitation", "precipitation"),
}
_OVER_THE_HOUR = ("rain_chance", "precipitation")


def quantities_of(value: Json, *, hourly: bool) -> Iterator[Quantity]:
    """The result's figures. Hourly ones are included only if the text has them."""
    if current := value["current"]:
        yield from _row(value, current, current["time"], " now" * current["is_now"])
    yield from _overview(value) if value.get("overview") else ()
    for day in listed_days(value):
        yield from _row(value, day, day["date"])
        if day.get("sunrise") and day.get("sunset") and day["sunrise"][11:16] != day["sunset"][11:16]:
            for name in "sunrise", "sunset":
                about = {
                    "place": value["place"],
                    "day": day["date"],
                    "today": value["today"],
                    "measure": name,
                }
                yield Quantity(
                    f"{name} in {value['place']}", Moment(datetime.fromisoformat(day[name])), about
                )
    for hour in value["hours"] if hourly else ():
        yield from _row(value, hour, hour["time"], is_hourly=True)


def _row(
    value: Json, row: Json, when: str, suffix: str = "", *, is_hourly: bool = False
) -> Iterator[Quantity]:
    day, hour = when[:10], when[11:16]
    for key, (measure, unit) in _MEASURES.items():
        if row.get(key) is None:
            continue
        measure += suffix * (key == "temperature")
        about = {"place": value["place"], "day": day, "today": value["today"], "measure": measure}
        if is_hourly and key in _OVER_THE_HOUR:
            about["hour"] = f"{datetime.fromisoformat(when) - timedelta(hours=1):%H:%M} to {hour}"
        elif hour:
            about["hour"] = hour
        label = f"{measure} in {value['place']}, {show_date(date.fromisoformat(day))} {about.get('hour', '')}"
        yield Quantity(label.strip(), amount(row[key], value["units"].get(unit, unit)), about)


def _overview(value: Json) -> Iterator[Quantity]:
    overview, span = value["overview"], f"{value['days'][0]['date']} to {value['days'][-1]['date']}"
    for key, (words, measure, unit) in _OVERVIEW.items():
        about = {"place": value["place"], "measure": measure}
        about |= {"day": day, "today": value["today"]} if (day := overview.get(f"{key}_on")) else {}
        yield Quantity(
            f"{words} in {value['place']}, {span}", amount(overview[key], value["units"][unit]), about
        )


def amount(number: float, symbol: str) -> Amount:
    return Amount(Fraction(str(number)), _unit(symbol))


@cache
def _unit(symbol: str) -> Unit:
    return read_unit(symbol)[0]
