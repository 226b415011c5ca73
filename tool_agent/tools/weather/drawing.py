"""Draws a weather result as plain text, with a strip for temperature and one for the chance of rain."""

import textwrap
from collections.abc import Iterator
from datetime import date

from tool_agent.core.tool import Json
from tool_agent.quantities.printing import WEEKDAYS
from tool_agent.tools.weather.sentences import (
    describe_current,
    describe_day,
    describe_overview,
    describe_sun,
    heading,
    is_past,
    listed_days,
    name_day,
)

BARS = "▁▂▃▄▅▆▇█"
DRY, MISSING = "·", "?"
MARGIN = len("temp ")
WIDEST_CELL = 4
HOURLY_DAYS = 3
HEAVY_RAIN = {"mm": 8, "in": 0.3}  # in an hour, which fills a bar


def draw_forecast(value: Json, width: int) -> str:
    """The value of a `get_weather` result, in lines no wider than `width`."""
    lines = _wrap([heading(value), *value["notes"], describe_current(value), describe_overview(value)], width)
    if len(value["days"]) <= HOURLY_DAYS:
        for day in value["days"]:
            summary = ", ".join(filter(None, [describe_day(day, value), describe_sun(day)]))
            hours = [hour for hour in value["hours"] if hour["time"][:10] == day["date"]]
            lines += ["", *_wrap([f"{name_day(day, value)}: {summary}"], width)]
            fall_unit = value["units"]["precipitation"] if is_past(day, value) else ""
            lines += _strip(hours, _known(value["hours"], "temperature"), fall_unit, width)
    else:
        lines += ["", *_table(value, width)]
    return "\n".join(line.rstrip() for line in [*lines, "", *_wrap([value["source"]], width)])


def _wrap(texts: list[str], width: int) -> list[str]:
    return [line for text in texts for line in textwrap.wrap(text, max(width, 1), break_on_hyphens=False)]


def _known(rows: list[Json], *names: str) -> list[float]:
    return [row[name] for row in rows for name in names if row.get(name) is not None]


def _strip(hours: list[Json], scale: list[float], fall_unit: str, width: int) -> list[str]:
    """A column for each hour, with figures under as many columns as have room. All days share one scale.

    With a `fall_unit`, it shows the rain that fell in place of the chance of it.
    """
    cell = min(WIDEST_CELL, (width - MARGIN - 3) // 25)
    if cell < 1 or not _known(hours, "temperature", "rain_chance"):
        return []
    step = {1: 6, 2: 3, 3: 2, 4: 2}[cell]
    low, high = min(scale, default=0), max(scale, default=0)

    def bars(name: str, bottom: float, top: float) -> str:
        marks = (DRY if name != "temperature" and h[name] == 0 else _bar(h[name], bottom, top) for h in hours)
        return "".join(mark * cell for mark in marks)

    def figures(texts: Iterator[str]) -> str:
        return "".join(text.ljust(step * cell) for text in texts)

    # The figure for rain is the highest of its span, so that a wet hour cannot hide between two dry ones.
    spans = [hours[start : start + step] for start in range(0, len(hours), step)]
    if fall_unit:
        falls = [[hour["precipitation"] for hour in span] for span in spans]
        sums = (MISSING if None in fall else f"{round(sum(fall), 3):g}" for fall in falls)
        rain = [bars("precipitation", 0, HEAVY_RAIN[fall_unit]), f"{fall_unit:>4} {figures(sums)}"]
    else:
        chances = (_figure(max(_known(span, "rain_chance"), default=None), "%") for span in spans)
        rain = [bars("rain_chance", 0, 100), f" max {figures(chances)}"]
    return [
        "temp " + bars("temperature", low, high),
        "     " + figures(_figure(span[0]["temperature"], "°") for span in spans),
        "rain " + rain[0],
        rain[1],
        "time " + figures(span[0]["time"][11:16] for span in spans),
    ]


def _table(value: Json, width: int) -> Iterator[str]:
    """A row for each day, with its range of temperature on a shared scale, and its rain or chance of rain."""
    units, days = value["units"], listed_days(value)
    scale = _known(days, "low", "high")
    size = max(0, min(30, (width - 32) // (1 if width < 60 else 3)))
    yield f"{units['temperature']:<10}{'low':>4} {'':{size}} {'high':<4} rain"
    for index, day in enumerate(days):
        if index == len(days) // 2 and len(days) < len(value["days"]):
            yield "…"
        when = date.fromisoformat(day["date"])
        chance = day.get("rain_chance")
        rain = f"{DRY if chance == 0 else _bar(chance, 0, 100)} {_figure(chance, '%'):>4}"
        if is_past(day, value):
            fall = day.get("precipitation")
            rain = f"{MISSING if fall is None else format(fall, 'g')} {units['precipitation']}".rjust(8)
        row = (
            f"{WEEKDAYS[when.weekday()][:3]} {when:%m-%d} {_figure(day.get('low'), '°'):>4} "
            f"{_range(day, scale, size):{size}} {_figure(day.get('high'), '°'):<4} "
            f"{rain}"
        )
        words = day.get("conditions") or ""
        if len(row) + 2 + len(words) <= width:
            yield f"{row}  {words}"
        else:
            yield row
            yield from (f"    {line}" for line in _wrap([words], width - 4))


def _range(day: Json, scale: list[float], size: int) -> str:
    if day.get("low") is None or day.get("high") is None or not size:
        return ""
    start, end = (_position(day[name], min(scale), max(scale), size) for name in ("low", "high"))
    return " " * start + "━" * (end - start + 1)


def _bar(number: float | None, bottom: float, top: float) -> str:
    return MISSING if number is None else BARS[_position(number, bottom, top, len(BARS))]


def _position(number: float, bottom: float, top: float, steps: int) -> int:
    share = (number - bottom) / (top - bottom) if top > bottom else 0.5
    return max(0, min(steps - 1, int(share * steps)))


def _figure(number: float | None, sign: str) -> str:
    return MISSING if number is None else f"{round(number)}{sign}"
