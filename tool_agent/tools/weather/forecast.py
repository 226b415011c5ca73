"""Open-Meteo's forecast or archive as rows, in the place's own time and the user's units. None is a gap."""

import json
import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, timedelta, timezone, tzinfo
from functools import cache
from typing import Any

from tool_agent.core.tool import Json
from tool_agent.errors import ToolError
from tool_agent.prose.measures import Measure, measure_of
from tool_agent.reading.units.compounds import read_unit
from tool_agent.reading.zones import load_zone
from tool_agent.tools.weather.limits import MAX_DAYS, MAX_PAST_HOURLY
from tool_agent.tools.weather.places import Location
from tool_agent.tools.weather.service import OpenMeteo
from tool_agent.tools.web import Fetched, WebError

METRIC = {"temperature": "°C", "wind": "km/h", "precipitation": "mm"}
IMPERIAL = {"temperature": "°F", "wind": "mph", "precipitation": "in"}

# For each block of the reply: the service's variable, our name for it, and its kind.
_FIELDS = {
    "current": [
        ("weather_code", "conditions", "code"),
        ("temperature_2m", "temperature", "temperature"),
        ("apparent_temperature", "feels_like", "temperature"),
        ("relative_humidity_2m", "humidity", "percent"),
        ("wind_speed_10m", "wind", "wind"),
    ],
    "hourly": [
        ("weather_code", "conditions", "code"),
        ("temperature_2m", "temperature", "temperature"),
        ("precipitation_probability", "rain_chance", "percent"),
        ("precipitation", "precipitation", "precipitation"),
    ],
    "daily": [
        ("weather_code", "conditions", "code"),
        ("temperature_2m_min", "low", "temperature"),
        ("temperature_2m_max", "high", "temperature"),
        ("precipitation_probability_max", "rain_chance", "percent"),
        ("precipitation_sum", "precipitation", "precipitation"),
        ("wind_speed_10m_max", "wind", "wind"),
        ("sunrise", "sunrise", "time"),
        ("sunset", "sunset", "time"),
    ],
}
_CONDITIONS = {
    0: "clear", 1: "mostly clear", 2: "partly cloudy", 3: "overcast", 45: "fog", 48: "rime fog",
    51: "light drizzle", 53: "drizzle", 55: "dense drizzle",
    56: "light freezing drizzle", 57: "dense freezing drizzle",
    61: "light rain", 63: "rain", 65: "heavy rain", 66: "light freezing rain", 67: "heavy freezing rain",
    71: "light snow", 73: "snow", 75: "heavy snow", 77: "snow grains",
    80: "light showers", 81: "showers", 82: "heavy showers",
    85: "light snow showers", 86: "heavy snow showers",
    # The service's docs say hail, but it gives 96 for a storm with only gusts or heavy rain.
    95: "thunderstorm", 96: "strong thunderstorm", 99: "heavy thunderstorm",
}  # fmt: skip


@dataclass(frozen=True)
class Forecast:
    """Times are in `zone`. Days start at midnight in `day_zone`, which is nearly always the same."""

    zone: tzinfo
    day_zone: str
    current: Json | None
    hours: list[Json]
    days: dict[date, Json]

    @property
    def held(self) -> list[date]:
        return sorted(self.days or {hour["time"].date() for hour in self.hours})


def fetch_forecast(service: OpenMeteo, place: Location, units: dict[str, str]) -> Fetched[Forecast]:
    # The same request whatever days or units are wanted, so that one cache entry answers them all.
    params = {block: ",".join(variable for variable, _, _ in fields) for block, fields in _FIELDS.items()}
    return _fetch(service.forecast, params | {"forecast_days": str(MAX_DAYS)}, place, units)


def fetch_archive(
    service: OpenMeteo, place: Location, units: dict[str, str], first: date, last: date
) -> Fetched[Forecast]:
    """The archive has no current reading and no chance of rain. Hours are asked for only for a few days."""
    params = {
        block: ",".join(variable for variable, name, _ in _FIELDS[block] if name != "rain_chance")
        for block in (["daily", "hourly"] if (last - first).days < MAX_PAST_HOURLY else ["daily"])
    }
    return _fetch(service.archive, params | {"start_date": str(first), "end_date": str(last)}, place, units)


def _fetch(
    ask: Callable[[dict[str, str], Callable[[bytes], Forecast]], Fetched[Forecast]],
    params: dict[str, str],
    place: Location,
    units: dict[str, str],
) -> Fetched[Forecast]:
    params = params | {"latitude": str(place.latitude), "longitude": str(place.longitude)}
    params |= {"timezone": place.timezone or "auto"}

    def parse(body: bytes) -> Forecast:
        return _Reply(json.loads(body), place.timezone, units).forecast()

    try:
        return ask(params, parse)
    except WebError as error:
        if error.status != 400 or "timezone" not in str(error).lower():
            raise
    return ask(params | {"timezone": "GMT"}, parse)


class _Reply:
    """A reply, read by the units and UTC offset that it states, and not those that were asked for."""

    def __init__(self, reply: Json, place_zone: str, units: dict[str, str]) -> None:
        self._reply = reply
        self._units = units
        self._offset = timezone(timedelta(seconds=reply["utc_offset_seconds"]))
        self._day_zone = str(reply.get("timezone") or place_zone or self._offset)
        self._zone: tzinfo = self._offset
        for key in (self._day_zone, place_zone):
            with suppress(ToolError):
                self._zone = load_zone(key)

    def forecast(self) -> Forecast:
        now = self._reply.get("current") or {}
        current = {"time": self._time(now["time"]), **self._row("current", now)} if "time" in now else None
        hours = self._series("hourly", self._time)
        days = dict(self._series("daily", date.fromisoformat))
        if not (current or hours or days):
            raise ValueError("no weather in the reply")
        return Forecast(self._zone, self._day_zone, current, [{"time": t, **row} for t, row in hours], days)

    def _series(self, block: str, read_time: Callable[[str], Any]) -> list[tuple[Any, Json]]:
        columns = {name: column for name, column in (self._reply.get(block) or {}).items() if column}
        # Columns of unequal length cannot be matched to their times.
        rows = [dict(zip(columns, values, strict=True)) for values in zip(*columns.values(), strict=True)]
        return [(read_time(row["time"]), self._row(block, row)) for row in rows]

    def _row(self, block: str, values: Json) -> Json:
        units = self._reply.get(f"{block}_units") or {}
        return {
            name: self._value(values.get(variable), kind, units.get(variable))
            for variable, name, kind in _FIELDS[block]
        }

    def _value(self, value: Any, kind: str, unit: str | None) -> Any:
        if kind == "time":
            return self._time(value) if value else None
        if type(value) not in (int, float) or not math.isfinite(value):
            return None
        if kind == "code":
            return _CONDITIONS.get(value, f"weather code {value}")
        if kind == "percent":
            return round(value)
        given, wanted = _measure(unit or METRIC[kind]), _measure(self._units[kind])
        if given.kind != wanted.kind:
            raise ValueError(f"{unit} is no unit of {kind}")
        if not given.is_same(wanted):
            value = (value * given.size + given.zero - wanted.zero) / wanted.size
        # A tenth of a millimetre must not become no rain at all.
        places = 3 if self._units[kind] == "in" else 1
        return round(value, places) + 0.0

    def _time(self, label: str) -> datetime:
        """Every label carries the offset in force when the reply was made, even after a clock change."""
        return datetime.fromisoformat(label).replace(tzinfo=self._offset).astimezone(self._zone)


@cache
def _measure(symbol: str) -> Measure:
    return measure_of(read_unit("mph" if symbol == "mp/h" else symbol)[0])  # as the service spells it
