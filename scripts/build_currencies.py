"""Lists the currencies of ISO 4217, from the iso4217 package.

Run `python -m scripts.build_currencies`. The package parses XML as it is imported, so the program reads this
list instead. A test compares the two.
"""

from pathlib import Path

from iso4217 import raw_table

TARGET = Path(__file__).parent.parent / "tool_agent" / "reading" / "units" / "currencies.tsv"
HEADING = "# Made by scripts/build_currencies.py, from ISO 4217. A code, its name and its decimal places."


def table() -> str:
    rows = (f"{code}\t{row['CcyNm']}\t{row['CcyMnrUnts']}" for code, row in raw_table.items() if code)
    return "\n".join([HEADING, *rows]) + "\n"


if __name__ == "__main__":
    TARGET.write_text(table(), "utf-8")
