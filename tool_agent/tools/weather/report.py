"""Gathers the days asked for, from the archive and the forecast, and makes the result."""

from collections.abc import Iterator
from datetime import UTC, date, datetime, timedelta, tzinfo

from tool_agent.calc.work import Surroundings
from tool_agent.core.tool import Json, Result
from tool_agent.errors import ToolError
from tool_agent.quantities.printing import show_date
from tool_agent.quantities.values import Zone
from tool_agent.reading.zones import load_zone
from tool_agent.tools.spans import read_span
from tool_agent.tools.weather.forecast import IMPERIAL, METRIC, Forecast, fetch_archive, fetch_forecast
from tool_agent.tools.weather.limits import FIRST_DAY, MAX_DAYS, MAX_SPAN
from tool_agent.tools.weather.overview import long_layout, overview
from tool_agent.tools.weather.places import Location, find_place
from tool_agent.tools.weather.quantities import quantities_of
from tool_agent.tools.weather.sentences import HOURLY_DAYS, describe, footnote
from tool_agent.tools.weather.service import CREDIT, OpenMeteo
from tool_agent.tools.web import Fetched

DEFAULT_DAYS = 2
WEEK = 7
# How old a reading may be and still be called "now".
RECENT = timedelta(minutes=75)
MODELLED = "Past days have modelled values for the area, not a weather station's readings."


def report(
    service: OpenMeteo,
    location: str,
    country: str,
    when: str,
    count: int | None,
    imperial: bool,
    around: Surroundings,
) -> Result:
    place, notes = find_place(service, location, country)
    units = IMPERIAL if imperial else METRIC
    ahead: Fetched[Forecast] | None = None
    try:
        zone: tzinfo = load_zone(place.timezone)
    except ToolError:  # Then only the forecast can say what day it is there.
        ahead = fetch_forecast(service, place, units)
        zone = ahead.value.zone
    now = datetime.now(UTC)
    today = now.astimezone(zone).date()
    wanted = _wanted(when, count, around._replace(zone=Zone(zone, place.label)))

    parts: list[tuple[Fetched[Forecast], list[date]]] = []
    if past := [day for day in wanted if day < today]:
        parts.append(_past(service, place, units, past))
        notes.append(MODELLED)
    current = None
    if coming := wanted[len(past) :]:
        ahead = ahead or fetch_forecast(service, place, units)
        if not when and (held := ahead.value.held) and today not in held:
            # Only an old forecast is at hand, so show its own days and say so.
            coming = [held[0] + timedelta(n) for n in range(len(coming))]
            notes.append(f"This is not today's weather: the forecast has nothing for {show_date(today)}.")
        current = ahead.value.current if coming[0] <= today else None
        parts.append((ahead, _forecast_days(ahead, coming, today, place.label)))
        notes += _cut_short(coming, parts[-1][1])
    notes += (note for fetched, days in parts for note in _clock_notes(fetched.value, days))

    value: Json = {
        "place": place.label,
        "latitude": place.latitude,
        "longitude": place.longitude,
        "timezone": str(zone),
        "today": today.isoformat(),
        "units": dict(units),
        "current": current and _plain(current) | {"is_now": abs(now - current["time"]) <= RECENT},
        **_days_and_hours(parts, now),
        "notes": list(dict.fromkeys(filter(None, [*(fetched.stale for fetched, _ in parts), *notes]))),
        "source": CREDIT,
    }
    value["overview"] = overview(value) if past else None
    # Hourly figures are most of the text, so they are left out unless days were asked for.
    wants_hours = bool(when or count)
    return Result(
        describe(value, hourly=wants_hours),
        value,
        footnote=footnote(value),
        quantities=tuple(quantities_of(value, hourly=wants_hours and len(value["days"]) <= HOURLY_DAYS)),
        credit=CREDIT,
        layout=long_layout(value),
    )


def _days_and_hours(parts: list[tuple[Fetched[Forecast], list[date]]], now: datetime) -> Json:
    return {
        "days": [_plain({"date": d, **part.value.days.get(d, {})}) for part, days in parts for d in days],
        "hours": [_plain(hour) for part, days in parts for hour in _hours(part.value, days, now)],
    }


def _wanted(when: str, count: int | None, around: Surroundings) -> list[date]:
    """One day for a date, and today and tomorrow for none. "Today" is the place's own."""
    today, span = around.today, read_span(when or f"{DEFAULT_DAYS} days", around)
    if span.form == "period" and span.days <= WEEK and span.first < today <= span.last:
        span = span._replace(first=today)  # For this week or weekend, only the days that are left are wanted.
    if span.first > today + timedelta(MAX_DAYS):
        raise ToolError(
            f"{show_date(span.first)} is too far ahead: forecasts cover {MAX_DAYS} days. "
            "Send a nearer date, or a past one with its year."
        )
    if span.first < FIRST_DAY:
        raise ToolError(f"{show_date(span.first)} is too long ago: past weather starts on {FIRST_DAY}.")
    if count and count > MAX_DAYS and span.first >= today:
        raise ToolError(f"A forecast covers 1 to {MAX_DAYS} days. Ask for fewer.")
    if (count or span.days) > MAX_SPAN:
        raise ToolError(f"The weather can be given for {MAX_SPAN} days at a time. Ask for fewer.")
    return [span.first + timedelta(n) for n in range(count or span.days)]


def _past(
    service: OpenMeteo, place: Location, units: dict[str, str], days: list[date]
) -> tuple[Fetched[Forecast], list[date]]:
    """The archive's figures for these days. A day that it lacks is still listed, with no figures."""
    fetched = fetch_archive(service, place, units, days[0], days[-1])
    rows = (fetched.value.days.get(day, {}) for day in days)
    if all(row.get(name) is None for row in rows for name in ("high", "low", "precipitation")):
        span = " to ".join(map(show_date, dict.fromkeys([days[0], days[-1]])))
        raise ToolError(f"Open-Meteo's archive has no figures for {span} in {place.label}.")
    return fetched, days


def _forecast_days(fetched: Fetched[Forecast], wanted: list[date], today: date, label: str) -> list[date]:
    """The wanted days that the forecast has. If it has none, a current reading is enough for today."""
    held = fetched.value.held
    shown = [day for day in wanted if day in held]
    if shown or (fetched.value.current and today in wanted):
        return shown
    covered = f" The forecast runs from {show_date(held[0])} to {show_date(held[-1])}." if held else ""
    cause = f"There is no forecast for {show_date(wanted[0])} in {label}, where today is {show_date(today)}."
    raise ToolError(f"{cause}{covered} {fetched.stale}".strip())


def _cut_short(wanted: list[date], shown: list[date]) -> Iterator[str]:
    if shown and wanted[0] < shown[0]:
        yield f"There is no forecast before {show_date(shown[0])}."
    if shown and wanted[-1] > shown[-1]:
        yield f"There is no forecast after {show_date(shown[-1])}."
    if not shown:
        yield "The service sent no forecast, only a current reading."


def _clock_notes(forecast: Forecast, shown: list[date]) -> Iterator[str]:
    if forecast.day_zone.lower() != str(forecast.zone).lower():
        yield f"The service gave daily figures for days in {forecast.day_zone}, not local days."
    for day in shown if forecast.hours else ():
        start, end = (datetime(day.year, day.month, day.day, hour, tzinfo=forecast.zone) for hour in (0, 23))
        if start.utcoffset() != end.replace(fold=1).utcoffset():
            yield f"The clocks change on {show_date(day)}; the times here allow for it."


def _hours(forecast: Forecast, shown: list[date], now: datetime) -> list[Json]:
    """The reply starts at midnight; today's hours that are over are left out."""
    today = now.astimezone(forecast.zone).date()
    hours = (hour for hour in forecast.hours if hour["time"].date() in shown)
    return [hour for hour in hours if hour["time"].date() != today or hour["time"] > now - timedelta(hours=1)]


def _plain(row: Json) -> Json:
    return {name: value.isoformat() if isinstance(value, date) else value for name, value in row.items()}
