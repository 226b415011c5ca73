"""The rate between two currencies on each day of a span: from the service, or else from this machine."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, timedelta

from tool_agent.errors import ToolError
from tool_agent.quantities.printing import show_date
from tool_agent.reading.units.currencies import REPLACED
from tool_agent.tools.rates.quotes import SERVICE, Quote, anchored, from_pegs, from_table
from tool_agent.tools.rates.tables import RateTable, bundled_ecb_days, parse_frankfurter_days
from tool_agent.tools.web import DAY, HOUR, Web, WebError

MAX_BYTES = 10_000_000


@dataclass(frozen=True)
class History:
    """`quotes` is in the order of its days. `notes` says why they are not fresh from the service, if so."""

    quotes: dict[date, Quote]
    notes: list[str]


def find_history(web: Web, host: str, pair: tuple[str, str], first: date, last: date, today: date) -> History:
    """The rate on each day on which both currencies have one. One request serves the whole span."""
    for code in pair:
        if code in REPLACED and first >= REPLACED[code][0]:
            raise ToolError(
                f"{code} has no rate since {show_date(REPLACED[code][0])}, when the euro replaced it."
            )
    last = min([last, *(REPLACED[code][0] - timedelta(1) for code in pair if code in REPLACED)])

    def quotes_in(tables: Mapping[date, RateTable]) -> dict[date, Quote]:
        # If the first day has no rate, the service leads with one from before it.
        days = sorted(day for day in tables if first <= day <= last)
        return {day: quote for day in days if (quote := from_table(tables[day], pair, day, False))}

    # Rates against the dollar keep the digits that the service would round off a small rate.
    wanted = ",".join(sorted(set(pair) - {"USD"}))
    params = {"base": "USD", "quotes": wanted, "from": first.isoformat(), "to": last.isoformat()}
    url, max_age = f"{host.rstrip('/')}/v2/rates", HOUR if last == today else DAY
    found = []
    try:
        live = web.get(
            SERVICE, url, params, parse=parse_frankfurter_days, max_age=max_age, max_bytes=MAX_BYTES
        )
    except WebError as error:
        cause = str(error)
    else:
        found.append(History(quotes_in(live.value), [live.stale]))
        if found[0].quotes and not live.stale:
            return found[0]
        cause = live.problem or f"{SERVICE} has no rates from {pair[0]} to {pair[1]} for those days."

    days = (first + timedelta(n) for n in range((last - first).days + 1))
    found.append(History({day: quote for day in days if (quote := from_pegs(pair, day))}, [cause]))
    codes = {*pair, *(anchored(code, last)[0] for code in pair)}
    found.append(History(quotes_in(bundled_ecb_days(first, last, codes)), [cause]))
    fullest = max(found, key=lambda history: len(history.quotes))
    if not fullest.quotes:
        span = f"from {show_date(first)} to {show_date(last)}"
        raise ToolError(f"{cause} The saved and bundled rates have none for {' and '.join(pair)} {span}.")
    return fullest
