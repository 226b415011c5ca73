"""The rate between two currencies: from the service if it has one, else from what is on this machine."""

from datetime import date, timedelta
from fractions import Fraction
from typing import NamedTuple

from tool_agent.errors import ToolError
from tool_agent.quantities.printing import show_date
from tool_agent.tools.rates.tables import RateTable, bundled_ecb, parse_frankfurter
from tool_agent.tools.web import DAY, HOUR, Web, WebError

SERVICE = "Frankfurter"
# Frankfurter carries a rate forward for this long. An older rate is no longer being published.
LONGEST_GAP = timedelta(days=14)
# Below this, the source's five decimals leave three digits or fewer.
COARSE = Fraction(1, 100)


class Peg(NamedTuple):
    anchor: str
    rate: str
    since: date


PEGS = {
    "AED": Peg("USD", "3.6725", date(1997, 11, 2)),
    "BHD": Peg("USD", "0.376", date(2001, 1, 1)),
    "BMD": Peg("USD", "1", date(1972, 2, 6)),
    "JOD": Peg("USD", "0.709", date(1995, 10, 23)),
    "OMR": Peg("USD", "0.3845", date(1986, 1, 1)),
    "QAR": Peg("USD", "3.64", date(2001, 7, 9)),
    "SAR": Peg("USD", "3.75", date(1986, 6, 1)),
    "BAM": Peg("EUR", "1.95583", date(1999, 1, 1)),
    "XAF": Peg("EUR", "655.957", date(1999, 1, 1)),
    "XOF": Peg("EUR", "655.957", date(1999, 1, 1)),
    "FKP": Peg("GBP", "1", date(1966, 2, 14)),
    "SHP": Peg("GBP", "1", date(1976, 2, 2)),
    "BTN": Peg("INR", "1", date(1974, 1, 1)),
}


class Quote(NamedTuple):
    """`days` holds the date of each market rate used, by currency; it is empty when pegs alone decide."""

    rate: Fraction
    days: dict[str, date]
    sources: tuple[str, ...]
    notes: tuple[str, ...] = ()


def find_quote(web: Web, host: str, pair: tuple[str, str], day: date, *, is_today: bool) -> Quote:
    """Units of the pair's second currency to one of its first."""
    # One table against the dollar keeps the digits of small rates, keeps dollar pegs exact, and is one cache
    # entry.
    url, latest = f"{host.rstrip('/')}/v2/rates", {"base": "USD"}
    params = latest if is_today else latest | {"date": day.isoformat()}
    try:
        live = web.get(SERVICE, url, params, parse=parse_frankfurter, max_age=HOUR if is_today else DAY)
    except WebError as error:
        cause = str(error)
    else:
        if not live.stale and (quote := from_table(live.value, pair, day, is_today)):
            return quote
        cause = live.problem or f"{SERVICE} has no rate from {pair[0]} to {pair[1]} for {show_date(day)}."

    quotes = []
    for query in [latest] if is_today else [params, latest]:
        saved = web.saved(url, query, parse=parse_frankfurter)
        if saved and (quote := from_table(saved.value, pair, day, is_today)):
            quotes.append(quote._replace(notes=(*quote.notes, saved.stale)))
    if quote := from_table(bundled_ecb(day), pair, day, is_today):
        quotes.append(quote)
    if quote := from_pegs(pair, day):
        quotes.append(quote)
    if not quotes:
        raise ToolError(f"{cause} {_lack(pair, day, is_today)}")
    newest = max(quotes, key=lambda quote: min(quote.days.values(), default=date.max))
    return newest._replace(notes=(*newest.notes, cause))


def from_table(table: RateTable, pair: tuple[str, str], day: date, is_today: bool) -> Quote | None:
    rates = _usable(table, day, is_today)
    (source, per_source), (target, per_target) = legs = [
        (code, Fraction(1)) if code in rates else anchored(code, day) for code in pair
    ]
    if source not in rates or target not in rates or source == target:
        return None
    days = {code: table.rates[code].day for code, _ in legs if code != table.base}
    pegs = [_show_peg(code) for code in pair if code not in rates]
    notes = [
        f"The source gives few digits for {code}, so this is rough." for code in days if rates[code] < COARSE
    ]
    rate = rates[target] * per_target / (rates[source] * per_source)
    return Quote(rate, days, (table.source, *pegs), tuple(notes))


def _usable(table: RateTable, day: date, is_today: bool) -> dict[str, Fraction]:
    """The rates that held on a day. For today an old table will do, less any rate already stale in it."""
    # Some banks publish the next day's rate, and other time zones are a day ahead.
    last = day + timedelta(days=1) if is_today else day
    published = {code: rate for code, rate in table.rates.items() if rate.day <= last}
    newest = max((rate.day for rate in published.values()), default=day) if is_today else day
    rates = {code: rate.value for code, rate in published.items() if newest - rate.day <= LONGEST_GAP}
    return rates | {table.base: Fraction(1)}


def from_pegs(pair: tuple[str, str], day: date) -> Quote | None:
    (source, per_source), (target, per_target) = (anchored(code, day) for code in pair)
    if source != target:
        return None
    return Quote(per_target / per_source, {}, tuple(_show_peg(code) for code in pair if code != source))


def anchored(code: str, day: date) -> tuple[str, Fraction]:
    """The currency that this one was pegged to on a day, and the rate. With no peg, the currency itself."""
    peg = PEGS.get(code)
    return (peg.anchor, Fraction(peg.rate)) if peg and day >= peg.since else (code, Fraction(1))


def _show_peg(code: str) -> str:
    return f"the fixed peg of {PEGS[code].rate} {code} to the {PEGS[code].anchor}"


def _lack(pair: tuple[str, str], day: date, is_today: bool) -> str:
    rates = _usable(bundled_ecb(day), day, is_today)
    missing = " or ".join(code for code in pair if anchored(code, day)[0] not in rates)
    wanted = f"current {missing} rate" if is_today else f"{missing} rate for {show_date(day)}"
    return f"The saved and bundled rates have no {wanted}."
