"""Several days of weather taken together: their extremes, means and total, and a plot of a long span."""

from datetime import date
from fractions import Fraction

from tool_agent.core.plots import plot_of
from tool_agent.core.tables import Column
from tool_agent.core.tool import Json, Layout, Row
from tool_agent.quantities.digits import round_to_string
from tool_agent.quantities.values import Day
from tool_agent.tools.weather.limits import MAX_LISTED
from tool_agent.tools.weather.quantities import amount
from tool_agent.tools.weather.sentences import describe_overview, heading


def overview(value: Json) -> Json | None:
    """The extremes, means and total over the days with all three figures. None for a single day."""
    days = [
        day for day in value["days"] if all(day.get(n) is not None for n in ("high", "low", "precipitation"))
    ]
    if len(days) < 2:
        return None
    warmest, coldest = max(days, key=lambda day: day["high"]), min(days, key=lambda day: day["low"])

    def total(name: str) -> Fraction:
        return sum((Fraction(str(day[name])) for day in days), Fraction())

    return {
        "days": len(days),
        "highest": warmest["high"],
        "highest_on": warmest["date"],
        "lowest": coldest["low"],
        "lowest_on": coldest["date"],
        "mean_high": float(round_to_string(total("high") / len(days), 1)),
        "mean_low": float(round_to_string(total("low") / len(days), 1)),
        "precipitation": float(total("precipitation")),
    }


def long_layout(value: Json) -> Layout | None:
    """A layout with a plot, if there are more days than can be listed."""
    days = value["days"]
    if len(days) <= MAX_LISTED or not value["overview"]:
        return None
    columns = [Column("date", [Day(date.fromisoformat(day["date"])) for day in days])]
    for name, kind in ("high", "temperature"), ("low", "temperature"), ("precipitation", "precipitation"):
        figures = (day.get(name) for day in days)
        columns.append(
            Column(name, [None if n is None else amount(n, value["units"][kind]) for n in figures])
        )
    rows = [
        *map(Row, [heading(value), *value["notes"]]),
        Row(describe_overview(value), drawing=plot_of(columns)),
    ]
    return Layout((*rows, Row(value["source"])))
