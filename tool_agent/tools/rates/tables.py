"""Tables of rates against one base: Frankfurter's replies, and the ECB history that ships in a package."""

import json
from contextlib import suppress
from datetime import date, timedelta
from decimal import Decimal
from fractions import Fraction

from tool_agent.errors import ToolError
from tool_agent.frozen import frozen
from tool_agent.once import once

# Longer than any run of ECB holidays.
ECB_GAP = timedelta(days=7)


@frozen
class Rate:
    """Units of a currency to one of the table's base. Each rate has a date of its own."""

    value: Fraction
    day: date


@frozen
class Table:
    source: str
    base: str
    rates: dict[str, Rate]


def parse_frankfurter(body: bytes) -> Table:
    """A /v2/rates reply, with the base and dates that it states. A damaged row is left out."""
    reply = json.loads(body, parse_float=Decimal, parse_int=Decimal)
    if reply == []:
        raise ToolError("Frankfurter has no rates for that day.")
    tables: dict[str, dict[str, Rate]] = {}
    for row in reply if isinstance(reply, list) else [reply]:
        with suppress(KeyError, TypeError, ValueError):
            if isinstance(row["rate"], Decimal) and 1e-15 < float(row["rate"]) < 1e15:
                quote, rate = row["quote"], Rate(Fraction(row["rate"]), date.fromisoformat(row["date"]))
                tables.setdefault(row["base"], {})[quote] = rate
    [(base, rates)] = tables.items()
    return Table("Frankfurter (a blend of central banks' rates)", base, rates)


@once
def bundled_ecb(day: date) -> Table:
    """The last reference rates on or before a day. A currency that had stopped by then is absent."""
    import csv
    import io
    import zipfile

    from currency_converter import CURRENCY_FILE

    rates: dict[str, Rate] = {}
    newest = None
    # The file runs from newest to oldest, so reading it here stops early; its own loader parses every row.
    with zipfile.ZipFile(CURRENCY_FILE) as archive, archive.open(archive.namelist()[0]) as file:
        for row in csv.DictReader(io.TextIOWrapper(file, "ascii")):
            if (published := date.fromisoformat(row.pop("Date"))) > day:
                continue
            newest = newest or published
            if newest - published > ECB_GAP:
                break
            for code, value in row.items():
                if code not in rates and value not in ("", "N/A"):
                    rates[code] = Rate(Fraction(value), published)
    return Table("European Central Bank reference rates, bundled copy", "EUR", rates)
