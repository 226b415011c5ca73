"""A weather result's value in words. A missing figure is called unknown or left out, never shown as 0."""

from collections import Counter
from datetime import date, datetime, timedelta
from fractions import Fraction

from tool_agent.core.tables import ends, without_middle
from tool_agent.core.tool import Json
from tool_agent.quantities.digits import decimal_string
from tool_agent.quantities.printing import show_date
from tool_agent.tools.weather.limits import MAX_LISTED

# More days of hours than this would crowd a small model's context.
HOURLY_DAYS = 2


def describe(value: Json, *, hourly: bool) -> str:
    """The text for the model, or for a person who is not shown the drawing."""
    units, detailed = value["units"], len(value["days"]) <= HOURLY_DAYS
    lines = [heading(value, _gist(value)), *value["notes"], describe_current(value), describe_overview(value)]
    rows = []
    for day in listed_days(value):
        extras = [
            _amount("wind up to ", day.get("wind"), units["wind"]),
            describe_sun(day) if detailed else "",
        ]
        rows.append(
            [f"{name_day(day, value)}: {', '.join(filter(None, [describe_day(day, value), *extras]))}."]
        )
        if detailed and hourly:
            rows[-1].append(_hourly([h for h in value["hours"] if h["time"][:10] == day["date"]], units))
    lines += without_middle(rows, len(value["days"]))
    if not (detailed and hourly):
        lines.append("For hourly figures, ask for one date.")
    return "\n".join(filter(None, [*lines, value["source"]]))


def listed_days(value: Json) -> list[Json]:
    """The days to list: all of a short span, or the first and last few of a long one."""
    return [value["days"][index] for index in ends(len(value["days"]), MAX_LISTED)]


def is_past(day: Json, value: Json) -> bool:
    """Whether the day is from the archive. A past day in an old forecast is not: it has a chance of rain."""
    return bool(day["date"] < value["today"]) and day.get("rain_chance") is None


def describe_overview(value: Json) -> str:
    if not (overview := value.get("overview")):  # A result that an earlier release saved has no such key.
        return ""
    days, degrees, depth = value["days"], value["units"]["temperature"], value["units"]["precipitation"]
    which = f"only {overview['days']} of the " * (overview["days"] < len(days)) + f"{len(days)} days"
    parts = [
        f"{_amount('highest ', overview['highest'], degrees)} on {overview['highest_on']}",
        f"{_amount('lowest ', overview['lowest'], degrees)} on {overview['lowest_on']}",
        _amount("mean high ", overview["mean_high"], degrees),
        _amount("mean low ", overview["mean_low"], degrees),
        _amount("total precipitation ", overview["precipitation"], depth),
    ]
    has_forecast = ", partly forecast" * (days[-1]["date"] >= value["today"])
    return f"Over {which} from {days[0]['date']} to {days[-1]['date']}{has_forecast}: {', '.join(parts)}."


def heading(value: Json, gist: str = "") -> str:
    return f"{value['place']}{gist and ': '}{gist} (times in {value['timezone']})"


def footnote(value: Json) -> str:
    return "\n".join([*(f"{value['place']}: {note}" for note in value["notes"]), value["source"]])


def _gist(value: Json) -> str:
    """For the first line, which is all that the chat shows of a result."""
    current = value["current"]
    if not (current and current["is_now"] and current["temperature"] is not None):
        return ""
    return f"{_amount('', current['temperature'], value['units']['temperature'])} now"


def describe_current(value: Json) -> str:
    if not (current := value["current"]):
        return ""
    units, time = value["units"], datetime.fromisoformat(current["time"])
    parts = [
        _amount("", current["temperature"], units["temperature"]) or "temperature unknown",
        current["conditions"],
        _amount("feels like ", current["feels_like"], units["temperature"]),
        _amount("humidity ", current["humidity"], "%"),
        _amount("wind ", current["wind"], units["wind"]),
    ]
    title = "Now" if current["is_now"] else "Last reading"
    return f"{title} ({show_date(time.date())} {time:%H:%M}): {', '.join(filter(None, parts))}."


def name_day(day: Json, value: Json) -> str:
    when = date.fromisoformat(day["date"])
    ahead = (when - date.fromisoformat(value["today"])).days
    return show_date(when) + {-1: " (yesterday)", 0: " (today)", 1: " (tomorrow)"}.get(ahead, "")


def describe_day(day: Json, value: Json) -> str:
    units = value["units"]
    if all(day.get(name) is None for name in ("conditions", "low", "high", "rain_chance", "precipitation")):
        return "no daily figures"
    parts = [
        day["conditions"],
        _amount("high ", day["high"], units["temperature"]) or "high unknown",
        _amount("low ", day["low"], units["temperature"]) or "low unknown",
        _amount("chance of rain ", day["rain_chance"], "%")
        or "chance of rain unknown" * (not is_past(day, value)),
        _amount("precipitation ", day["precipitation"], units["precipitation"]),
    ]
    return ", ".join(filter(None, parts))


def describe_sun(day: Json) -> str:
    if not (day.get("sunrise") and day.get("sunset")):
        return ""
    sunrise, sunset = datetime.fromisoformat(day["sunrise"]), datetime.fromisoformat(day["sunset"])
    if sunrise == sunset:
        return "the sun does not rise"
    if sunset - sunrise >= timedelta(days=1):
        return "the sun does not set"
    return f"sunrise {sunrise:%H:%M}, sunset {sunset:%H:%M}"


def _hourly(hours: list[Json], units: Json) -> str:
    if all(hour[name] is None for hour in hours for name in ("temperature", "rain_chance", "precipitation")):
        return "  No hourly figures."
    has_chances = any(hour["rain_chance"] is not None for hour in hours)
    labels = Counter(hour["time"][11:16] for hour in hours)
    entries = []
    for hour in hours:
        clock, offset = hour["time"][11:16], hour["time"][19:]
        parts = [
            clock if labels[clock] == 1 else f"{clock} (UTC{offset})",  # the hour that repeats in autumn
            _amount("", hour["temperature"], "°") or "?°",
            (_amount("", hour["rain_chance"], "%") or "?%") if has_chances else "",
            _fall(hour["precipitation"], units["precipitation"]),
        ]
        entries.append(" ".join(filter(None, parts)))
    rain = "chance of rain" if has_chances else "any precipitation"
    return f"  Hourly ({units['temperature']}, and {rain} in the hour up to then): {', '.join(entries)}"


def _fall(amount: float | None, unit: str) -> str:
    """An hour's rain. A dry hour gives "", so an hour with no figure gives "?"."""
    return "" if amount == 0 else _amount("", amount, unit) or f"? {unit}"


def _amount(title: str, number: float | None, unit: str) -> str:
    return (
        ""
        if number is None
        else f"{title}{decimal_string(Fraction(str(number)))[0]}{' ' if unit[0].isalpha() else ''}{unit}"
    )
