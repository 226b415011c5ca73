"""An exchange rate for the calculator, with the notes that say which rate it is."""

from datetime import date
from fractions import Fraction

from tool_agent.calc import work
from tool_agent.errors import ToolError
from tool_agent.plurals import count
from tool_agent.quantities.arithmetic import Exchange
from tool_agent.quantities.digits import magnitude, round_to_string
from tool_agent.quantities.printing import show_date
from tool_agent.quantities.quantity import Quantity
from tool_agent.quantities.units import Unit
from tool_agent.quantities.values import Amount, Day
from tool_agent.reading.units.currencies import REPLACED, currency
from tool_agent.reading.zones import local_today
from tool_agent.tools.rates.quotes import PEGS, Quote, find_quote
from tool_agent.tools.rates.tables import bundled_ecb
from tool_agent.tools.web import Web

RATE_DIGITS = 6
SATURDAY = 5


def quote(web: Web, host: str, source: str, target: str, day: date | None) -> work.Rate:
    pair, today = (source, target), local_today()
    day = day or today
    _check_day(pair, day, today)
    found = find_quote(web, host, pair, day, is_today=day == today)
    lines = [_show_rate(found, pair, day), _explain_day(found, day, today), *found.notes]
    footnote = "\n".join(filter(None, lines)) if any(lines[1:]) else ""
    unit = Unit.of(currency(target)).times(Unit.of(currency(source)).inverse)
    quantities = [
        Quantity(
            f"rate of {source} in {target}", Amount(found.rate, unit, bool(found.days)), {"measure": "rate"}
        )
    ]
    quantities += (
        Quantity(f"day of the {code} rate", Day(each), {"measure": "rate"})
        for code, each in found.days.items()
    )
    sources = f"Source: {', and '.join(found.sources)}."
    return work.Rate(Exchange(found.rate, not found.days), [*lines, sources], footnote, quantities)


def usual_worth(code: str) -> Fraction | None:
    """A currency's worth in dollars, by the latest bundled rates and the pegs."""
    if peg := PEGS.get(code):
        return (anchor := usual_worth(peg.anchor)) and anchor / Fraction(peg.rate)
    per_euro = {"EUR": Fraction(1)} | {each: rate.value for each, rate in bundled_ecb(date.max).rates.items()}
    return per_euro["USD"] / per_euro[code] if code in per_euro else None


def _check_day(pair: tuple[str, str], day: date, today: date) -> None:
    if day > today:
        raise ToolError(
            f"{show_date(day)} is in the future, so it has no rate. Leave the date out for today's."
        )
    for code in pair:
        if code in REPLACED and day >= REPLACED[code][0]:
            since, rate = REPLACED[code]
            raise ToolError(
                f"{code} has no rate since {show_date(since)}, when the euro replaced it at {rate} {code} "
                "to the EUR. Send EUR, or an earlier date."
            )


def _show_rate(quote: Quote, pair: tuple[str, str], day: date) -> str:
    shown = round_to_string(quote.rate, max(RATE_DIGITS - 1 - magnitude(quote.rate), 2))
    rate = f"1 {pair[0]} {'=' if Fraction(shown) == quote.rate else '≈'} {shown} {pair[1]}"
    if not quote.days:
        return f"Fixed rate, for {show_date(day)}: {rate}."
    if len(days := set(quote.days.values())) == 1:
        return f"Rate of {show_date(days.pop())}: {rate}."
    return f"Rates of {' and '.join(f'{show_date(d)} ({code})' for code, d in quote.days.items())}: {rate}."


def _explain_day(quote: Quote, day: date, today: date) -> str:
    """A note for when the rate is not that of the day asked for."""
    if not quote.days:
        return ""
    used = min(quote.days.values())
    age, is_weekend = (day - used).days, day.weekday() >= SATURDAY
    if age < 0:
        return "That is the latest rate, which its source dates a day ahead."
    if is_weekend and age <= 2:
        how = "the last earlier rate is used" if age else "the source carries the last earlier rates forward"
        return f"{show_date(day)} is on a weekend, so {how}."
    if age == 0:
        return ""
    if day == today:
        return f"This is not today's rate: the latest available is {count(age, 'day')} old."
    return f"No rate is available for {show_date(day)}, so the last earlier one is used."
