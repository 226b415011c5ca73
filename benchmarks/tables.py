"""A big table attached and summed, beside DuckDB's own reader; and --each with slow and quick lines."""

import random
import sys
import time
from collections.abc import Sequence
from datetime import date, timedelta
from decimal import Decimal
from pathlib import Path

from benchmarks.harness import PROGRAM, Run, run, sandbox
from tests.fake_api import reply
from tool_agent.core.tool import Json

ROWS = 1_000_000
COLUMNS = 1000
SUM = [PROGRAM, "--attach", "spend.csv", "/sql SELECT sum(amount) FROM spend"]
DUCKDB = """
import duckdb
duckdb.execute("CREATE TABLE spend AS FROM 'spend.csv'")
print(duckdb.execute("SELECT sum(amount) FROM spend").fetchall()[0][0])
"""


def write_table(rows: int, *, is_german: bool) -> Decimal:
    """Returns the total."""
    chance, total = random.Random(1), 0
    days = [f"{date(2020, 1, 1) + timedelta(n):{'%d.%m.%Y' if is_german else '%F'}}" for n in range(2000)]
    separator = ";" if is_german else ","
    with Path("spend.csv").open("w", encoding="cp1252" if is_german else "utf-8") as file:
        print("id", "date", "payee", "kind", "amount", sep=separator, file=file)
        for n in range(rows):
            total += (cents := chance.randint(-200_000, 200_000))
            amount = f"{cents / 100:_.2f} €".replace(".", ",").replace("_", ".")
            amount = amount if is_german else f"{cents / 100:.2f}"
            cells = (str(n), days[n % 2000], f"Shop {n % 9973} Ltd", f"kind {n % 12}", amount)
            file.write(separator.join(cells) + "\n")
    return Decimal(total).scaleb(-2)


def write_wide_table() -> Decimal:
    """Returns the total of its last column."""
    chance = random.Random(1)
    rows = [
        [Decimal(chance.randint(-200_000, 200_000)).scaleb(-2) for _ in range(COLUMNS)] for _ in range(100)
    ]
    header = [*(f"sensor {n}" for n in range(1, COLUMNS)), "amount"]
    lines: list[Sequence[object]] = [header, *rows]
    Path("spend.csv").write_text("".join(",".join(map(str, row)) + "\n" for row in lines))
    return sum((row[-1] for row in rows), Decimal())


def report(what: str, done: Run, wanted: str = "") -> None:
    if wanted not in done.output:
        sys.exit(f"{what}: {wanted} is not in\n{done.output[-1000:]}")
    print(f"{what:52}{done.seconds:7.2f} s{done.mebibytes:7.0f} MiB", flush=True)


def slowly(request: Json) -> object:
    time.sleep(1)
    return reply("Yes.")


def main() -> None:
    with sandbox() as api:
        for rows, is_german in ((ROWS, False), (ROWS, True), (10 * ROWS, False)):
            total = write_table(rows, is_german=is_german)
            done = run(SUM)
            report(f"{rows:,} rows{', as a German bank saves them' * is_german}", done, f"= {total}")
            if not is_german:
                report("  DuckDB's own reader", run([sys.executable, "-c", DUCKDB]))
        total = write_wide_table()
        report(f"100 rows of {COLUMNS:,} columns", run(SUM), f"= {total}")
        api.otherwise = slowly
        report("--each, 100 one-second questions", run([PROGRAM, "--each"], "Well?\n" * 100), "Yes.\n" * 99)
        for lines in (2000, 20_000):
            done = run(
                [PROGRAM, "--each", "--value", "/convert {} miles to km"], "\n".join(map(str, range(lines)))
            )
            report(f"--each, {lines:,} conversions", done, "\n1609.344\n")


if __name__ == "__main__":
    main()
