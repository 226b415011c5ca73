"""The result of `exchange_rates`: a table of days, with its high, low, mean and change."""

from collections.abc import Iterator
from datetime import date, timedelta
from fractions import Fraction
from itertools import pairwise

from tool_agent.calc.work import Surroundings
from tool_agent.core.plots import plot_of
from tool_agent.core.tables import Column, Table, ends
from tool_agent.core.tool import Layout, Result, Row
from tool_agent.errors import ToolError
from tool_agent.plurals import count
from tool_agent.quantities.digits import significant
from tool_agent.quantities.printing import script_value, show_date
from tool_agent.quantities.quantity import LAST, Quantity
from tool_agent.quantities.units import Unit
from tool_agent.quantities.values import Amount, Columns, Day
from tool_agent.reading.units.compounds import read_unit
from tool_agent.reading.units.currencies import find_currency
from tool_agent.tools.answers import line_of
from tool_agent.tools.rates.history import find_history
from tool_agent.tools.spans import read_span
from tool_agent.tools.web import Web

MAX_YEARS = 50
# Easter closes a market for four days running. Any longer stretch with no rate is pointed out.
LONGEST_CLOSURE = 4
MAX_GAPS_NAMED = 3
PERCENT_DIGITS = 5


def report(
    web: Web, host: str, currencies: tuple[str, str], start: str, end: str, around: Surroundings
) -> Result:
    source, target = map(find_currency, currencies)
    if source.name == target.name:
        raise ToolError(f"Both currencies are {source.name}. Send two different ones.")
    first, last = _days(start.strip(), end.strip(), around)
    history = find_history(web, host, (source.name, target.name), first, last, around.today)
    unit = Unit.of(target).times(Unit.of(source).inverse)
    rates = {day: Amount(quote.rate, unit, bool(quote.days)) for day, quote in history.quotes.items()}
    days, name = list(rates), f"{source.name} in {target.name}"

    heading = f"{name}: {count(len(days), 'daily rate')}, {days[0]} to {days[-1]}"
    columns = [Column("date", list(map(Day, days))), Column("rate", list(rates.values()))]
    summary = list(_summary(rates)) if days[1:] else []
    doubts = [note for quote in history.quotes.values() for note in quote.notes]
    caveats = list(dict.fromkeys(filter(None, [*_gaps(days, first, last), *doubts, *history.notes])))
    sources = dict.fromkeys(each for quote in history.quotes.values() for each in quote.sources)
    notes = tuple(filter(None, [source.note, target.note, f"Source: {', and '.join(sources)}."]))

    table = Table(columns)
    lines = [heading, *(line_of(row) for row, _ in summary), *table.lines(), *caveats, *notes]
    rows = [Row(heading, drawing=table), *([Row("", drawing=plot_of(columns))] if summary else [])]
    quantities = [
        *(Quantity(f"{row.words} of {name}", row.value, of) for row, of in summary if row.value),
        *(
            Quantity(f"rate of {name} on {show_date(day)}", rates[day], {"measure": "rate", "day": str(day)})
            for day in map(days.__getitem__, ends(len(days)))
        ),
        Quantity(
            name, Columns(("date", "rate"), (tuple(map(Day, days)), tuple(rates.values()))), names=(LAST,)
        ),
    ]
    return Result(
        "\n".join(lines),
        [{"date": day.isoformat(), "rate": script_value(rate)} for day, rate in rates.items()],
        footnote="\n".join(caveats),
        quantities=tuple(quantities),
        layout=Layout((*rows, *(row for row, _ in summary), *map(Row, caveats)), notes),
    )


def _days(start: str, end: str, around: Surroundings) -> tuple[date, date]:
    """With no end, a start that is one day runs to today. Days that are still to come are left out."""
    span, today = read_span(f"{start} to {end}" if end else start, around, looks_back=True), around.today
    if span.first > today:
        raise ToolError(
            f"{show_date(span.first)} is in the future, so it has no rate. Send an earlier start."
        )
    last = today if span.form == "day" else min(span.last, today)
    if (last - span.first).days > MAX_YEARS * 365.25:
        raise ToolError(f"A span of rates can be {MAX_YEARS} years long at most. Send a later start.")
    return span.first, last


def _summary(rates: dict[date, Amount]) -> Iterator[tuple[Row, dict[str, str]]]:
    """Each figure's row, and what it is a figure of."""
    for word, pick in ("high", max), ("low", min):
        day = pick(rates, key=lambda day: rates[day].figure)
        ties = sum(rate == rates[day] for rate in rates.values())
        remark = f"first on {day}" if ties > 1 else show_date(day)
        yield Row(word, rates[day], remark), {"measure": word} | ({} if ties > 1 else {"day": str(day)})
    first, *_, last = rates.values()
    is_rough = any(rate.is_rough for rate in rates.values())
    # An exact sum of thousands of market rates, each a quotient, would have a vast denominator.
    total = sum(Fraction(significant(r.figure, 30)) if is_rough else r.figure for r in rates.values())
    yield Row("mean", Amount(Fraction(total, len(rates)), first.unit, is_rough)), {"measure": "mean"}
    change = Amount(last.figure - first.figure, first.unit, is_rough)
    yield Row("change", change), {"measure": "change"}
    share = Amount(
        Fraction(significant(100 * change.figure / first.figure, PERCENT_DIGITS)), read_unit("%")[0], is_rough
    )
    yield Row("change", share), {"measure": "change"}


def _gaps(days: list[date], first: date, last: date) -> list[str]:
    day = timedelta(1)
    stretches = [(one + day, other - day) for one, other in pairwise([first - day, *days, last + day])]
    gaps = [f"from {start} to {end}" for start, end in stretches if (end - start).days >= LONGEST_CLOSURE]
    named = [*gaps[:MAX_GAPS_NAMED], *["in more such gaps"] * (len(gaps) > MAX_GAPS_NAMED)]
    return [f"The figures cover only part of the span: there are no rates {', nor '.join(named)}."] * bool(
        gaps
    )
