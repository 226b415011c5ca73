"""Tables of rates against one base: Frankfurter's replies, and the ECB history that ships in a package."""

import json
from collections.abc import Collection, Iterator
from contextlib import suppress
from datetime import date, timedelta
from decimal import Decimal
from fractions import Fraction
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from tool_agent.errors import ToolError
from tool_agent.once import once

FRANKFURTER_SOURCE = "Frankfurter (a blend of central banks' rates)"
ECB_SOURCE = "European Central Bank reference rates, bundled copy"
# Longer than any run of ECB holidays.
ECB_GAP = timedelta(days=7)


class DatedRate(NamedTuple):
    """Units of a currency to one of the table's base. Each rate has a date of its own."""

    value: Fraction
    day: date


class RateTable(NamedTuple):
    source: str
    base: str
    rates: dict[str, DatedRate]


def parse_frankfurter(body: bytes) -> RateTable:
    """A /v2/rates reply for one day."""
    base, rates = _frankfurter_rates(body)
    if not rates:
        raise ToolError("Frankfurter has no rates for that day.")
    return RateTable(FRANKFURTER_SOURCE, base, dict(rates))


def parse_frankfurter_days(body: bytes) -> dict[date, RateTable]:
    """A /v2/rates reply for a range, as a table for each of its days."""
    base, rates = _frankfurter_rates(body)
    tables: dict[date, RateTable] = {}
    for code, rate in rates:
        tables.setdefault(rate.day, RateTable(FRANKFURTER_SOURCE, base, {})).rates[code] = rate
    return tables


def _frankfurter_rates(body: bytes) -> tuple[str, list[tuple[str, DatedRate]]]:
    """The base that a reply states, and each currency's rates. A damaged row is left out."""
    reply = json.loads(body, parse_float=Decimal, parse_int=Decimal)
    if reply == []:
        return "", []
    by_base: dict[str, list[tuple[str, DatedRate]]] = {}
    for row in reply if isinstance(reply, list) else [reply]:
        with suppress(KeyError, TypeError, ValueError):
            is_sound = isinstance(row["quote"], str) and isinstance(row["rate"], Decimal)
            if is_sound and 1e-15 < float(row["rate"]) < 1e15:
                rate = DatedRate(Fraction(row["rate"]), date.fromisoformat(row["date"]))
                by_base.setdefault(row["base"], []).append((row["quote"], rate))
    [(base, rates)] = by_base.items()
    return base, rates


@once
def bundled_ecb(day: date) -> RateTable:
    """The last reference rates on or before a day. A currency that had stopped by then is absent."""
    rates: dict[str, DatedRate] = {}
    newest = None
    for published, row in _ecb_rows(day):
        newest = newest or published
        if newest - published > ECB_GAP:
            break
        rates = {code: DatedRate(Fraction(value), published) for code, value in row.items()} | rates
    return RateTable(ECB_SOURCE, "EUR", rates)


def bundled_ecb_days(first: date, last: date, codes: Collection[str]) -> dict[date, RateTable]:
    """The reference rates of those currencies, as a table for each day that has them."""
    return {
        day: RateTable(
            ECB_SOURCE, "EUR", {code: DatedRate(Fraction(row[code]), day) for code in codes if code in row}
        )
        for day, row in takewhile(lambda each: each[0] >= first, _ecb_rows(last))
    }


def _ecb_rows(last: date) -> Iterator[tuple[date, dict[str, str]]]:
    """Each day's rates, from `last` backwards. The package's own loader would parse every row first."""
    import csv
    import io
    import zipfile
    from importlib.util import find_spec

    package = find_spec("currency_converter")  # Importing it would load an HTTP client.
    assert package and package.origin
    with (
        zipfile.ZipFile(Path(package.origin).with_name("eurofxref-hist.zip")) as archive,
        archive.open(archive.namelist()[0]) as file,
    ):
        for row in csv.DictReader(io.TextIOWrapper(file, "ascii")):
            if (published := date.fromisoformat(row.pop("Date"))) <= last:
                yield published, {code: value for code, value in row.items() if value not in ("", "N/A")}
