"""Tells whether a cell is a number, a date or a duration.

A number is judged by its shape: its text with every digit replaced by 9, as in $9,999.99.
"""

import re
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from tool_agent.errors import ToolError
from tool_agent.quantities.units import PLAIN, Unit
from tool_agent.reading.numbers import read_number
from tool_agent.reading.spelling import plain_marks
from tool_agent.reading.units.compounds import read_unit
from tool_agent.reading.units.currencies import NEEDS_OTHER_MONEY, as_units
from tool_agent.tools.tables.days import may_be_day

MAX_FIGURE_LENGTH = 60

# These patterns serve both Python and DuckDB.
DIGITS = r"[.,]?[0-9](?:[0-9.,'’ ]*[0-9])?(?:[eE][-+]?[0-9]+)?"
NEGATIVE = r"^[^0-9]*[-−–‐‑(]|[-−–‐‑][^0-9]*$"
NO_CENTS = r"([0-9][.,])[-–—]{1,2}"  # as in 220,-
TIME = (
    r"(?i)(?:,? |T)((?:[01]?[0-9]|2[0-3]):[0-5][0-9](?::[0-5][0-9](?:\.[0-9]+)?)?) ?([ap]m)?"
    r" ?(z|utc|gmt|[-+](?:0[0-9]|1[0-4])(?::?[0-5][0-9])?)?$"
)
DURATION = r"-?[0-9]{1,6}:[0-5][0-9](?::[0-5][0-9](?:\.[0-9]{1,9})?)?"

# Currency signs and names that appear in files, but that the calculator does not need.
_LOCAL_MONEY = {
    "元": "CNY",
    "人民币": "CNY",
    "美元": "USD",
    "港币": "HKD",
    "欧元": "EUR",
    "日元": "JPY",
    "원": "KRW",
    "руб": "RUB",
    "грн": "UAH",
    "лв": "BGN",
    "Fr": "CHF",
    "Ft": "HUF",
    "TL": "TRY",
    "Rp": "IDR",
    "RM": "MYR",
}
_SHAPE = str.maketrans("012345678", "9" * 9)
_SWAPPED = str.maketrans(".,", ",.")
_PARTS = re.compile(rf"(?P<before>[^0-9]*?(?:[^\W\d]\.)?)(?P<digits>{DIGITS})(?P<after>[^0-9]*)")
_NO_VALUE = re.compile(r"(?i)n/?a|n\.a\.|nan|null|none|nil|\\N|\W{0,2}[-−–—?.]+\W{0,2}|#[a-z/9]+[!?]?")


class NumberForm(NamedTuple):
    """How a number is written.

    `places` maps each decimal mark that can read it ("point", "comma" or both) to the number of decimals.
    """

    places: dict[str, int]
    digits: int
    has_exponent: bool
    sign: str  # the unit as it is written, such as $ or kg
    unit: Unit
    side: str  # a mark such as CR or DR, if one follows it


def shape_of(cell: str) -> str:
    return cell.translate(_SHAPE)


@lru_cache(maxsize=4096)
def read_shape(shape: str) -> NumberForm | None:
    # Programs write '-5 to keep a spreadsheet from taking the cell for a formula.
    shape = re.sub("^'-", "-", shape)
    shape = re.sub(NO_CENTS, r"\g<1>99", shape)
    # Shift-JIS has the yen sign where other encodings have the backslash.
    shape = re.sub(r"^(-?)\\", r"\1¥", shape)
    if len(shape) > MAX_FIGURE_LENGTH or not (parts := _PARTS.fullmatch(shape)):
        return None
    before, after = plain_marks(parts["before"]), plain_marks(parts["after"])
    side = match[1].upper() if (match := re.search(r"(?i)\(?\b(cr|dr)\.?\)?$", after)) else ""
    after = after[: match.start()] if match else after
    marks = re.sub(r"[^-+()]", "", f"{before}|{after}")
    if marks not in ("", "-", "+", "()") or (marks == "()" and not ("(" in before and ")" in after)):
        return None
    if side and marks:
        return None
    digits, _, exponent = re.sub("['’]", " ", parts["digits"]).lower().partition("e")
    places = {}
    for mark, written in (("point", digits), ("comma", digits.translate(_SWAPPED))):
        with suppress(ToolError):
            read_number(written)
            places[mark] = len(written.partition(".")[2])
    first, last = before.strip("-+() "), after.strip("-+() ")
    sign = f"{last} {first}".strip()
    # Letters that touch a whole number make a code, such as 12B or PEN001.
    is_code = digits.isdecimal() and sign.isalpha() and sign.isascii() and " " not in before + after
    if not places or is_code or (unit := _unit(first, last)) is None:
        return None
    return NumberForm(places, digits.count("9"), bool(exponent), sign, unit, side)


def find_money(sign: str) -> Unit | None:
    """The currency for a sign, or None. A sign that several share, such as kr, gives a plain number."""
    units = [
        unit for unit in as_units(_LOCAL_MONEY.get(sign.rstrip("."), sign)) if unit.rank < NEEDS_OTHER_MONEY
    ]
    return None if not units else units[0] if len(units) == 1 else PLAIN


def find_unit(sign: str) -> Unit | None:
    if (money := find_money(sign)) is not None:
        return money
    with suppress(ToolError):
        units = read_unit(sign)
        return units[0] if len(units) == 1 or units[0].rank < units[1].rank else PLAIN
    return None


def is_number(cell: str) -> bool:
    return len(cell) <= MAX_FIGURE_LENGTH and read_shape(shape_of(cell)) is not None


@lru_cache(maxsize=4096)
def is_date(cell: str) -> bool:
    is_likely = len(cell) <= MAX_FIGURE_LENGTH and re.search(r"\d\d", cell)
    return bool(is_likely and not is_number(cell) and may_be_day(re.sub(TIME, "", cell)))


def is_duration(cell: str) -> bool:
    return ":" in cell and bool(re.fullmatch(DURATION, cell))


def is_figure(cell: str) -> bool:
    return is_number(cell) or is_duration(cell) or is_date(cell)


def has_no_value(cell: str) -> bool:
    """Whether the cell says that it has no value, as n/a, a dash or #DIV/0! do."""
    return bool(_NO_VALUE.fullmatch(shape_of(cell)))


def _unit(before: str, after: str) -> Unit | None:
    if not before:
        return find_unit(after) if after else PLAIN
    money = find_money(before)
    return find_money(after) if after and money is not None else money
