"""The one way to print a value. `=` is written only before a figure that is exact as it stands."""

from datetime import date, datetime, time, timedelta, timezone
from decimal import Decimal
from fractions import Fraction

from tool_agent.plurals import count
from tool_agent.quantities.calendar import SECONDS_AN_HOUR
from tool_agent.quantities.digits import (
    SIGNIFICANT_DIGITS,
    decimal_string,
    round_to_string,
    significant,
    to_places,
)
from tool_agent.quantities.units import Named
from tool_agent.quantities.values import (
    Amount,
    Clock,
    Columns,
    Day,
    Formula,
    Items,
    Moment,
    Period,
    Truth,
    Value,
    Zone,
)

# Spelled out because the names from `calendar` and `strftime` follow the locale.
WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)
ROMAN = {
    "M": 1000, "CM": 900, "D": 500, "CD": 400, "C": 100, "XC": 90, "L": 50, "XL": 40, "X": 10, "IX": 9,
    "V": 5, "IV": 4, "I": 1,
}  # fmt: skip

MEASURE_DIGITS = 10
READABLE_DIGITS = 7
MAX_DECIMAL_SHOWN = 60
MAX_READABLE_DECIMAL = 13
MAX_WHOLE_SHOWN = 10_000
MAX_GROUPED = 60
MAX_ITEMS_SHOWN, ITEMS_AT_EACH_END = 24, 5
_LONGEST_FRACTION = 10**100


def equals(value: Value, *, readable: bool = False) -> str:
    """Format the result of a line: "= 36", or "≈ 5.905511811 feet (≈ 5 feet 10.87 inches)".

    `readable` is for a person at a screen: digits are grouped, and fewer are given.
    """
    if not isinstance(value, Amount):
        text = show(value, readable=readable)
        return text if text.startswith("≈ ") else f"= {text}"
    digits, is_exact = _digits(value, readable)
    text = f"{'=' if is_exact else '≈'} {_with_unit(digits, value)}"
    if value.style in ("hex", "binary", "octal", "roman"):
        return f"= {_in_notation(value)} {text}"
    if value.style == "fraction" and value.is_exact and value.figure.denominator > 1:
        return f"= {_with_unit(str(value.figure), value)} {text}"
    return f"{text} ({spoken})" if (spoken := _everyday_form(value)) else text


def show(value: Value, *, readable: bool = False) -> str:
    """Format a value with no "=" in front: "36", "≈ 3.106855961 miles", "Friday 2027-01-01"."""
    match value:
        case Amount():
            digits, is_exact = _digits(value, readable)
            return f"{'' if is_exact else '≈ '}{_with_unit(digits, value)}"
        case Day(day):
            return show_date(day)
        case Clock(since_midnight):
            days = since_midnight.days
            other_day = {0: "", 1: " the next day", -1: " the day before"}.get(
                days, f" {abs(days)} days {'later' if days > 0 else 'earlier'}"
            )
            return show_time(_time_of(value)) + other_day
        case Moment(at, place):
            return _show_moment(at, place)
        case Period(first, last):
            return f"{show_date(first)} to {show_date(last)}"
        case Truth(holds):
            return "true" if holds else "false"
        case Items(values):
            return _show_items(values, readable)
        case Columns(_, cells, _, is_lost):
            return "a table" if is_lost else f"a table of {count(len(cells[0]), 'row')}"
        case Formula(_, parameters, body):
            return f"{body}, for any {' and '.join(parameters)}"
        case _:
            return value.label


def show_written(amount: Amount) -> str:
    """Format an amount as written, unrounded unless it is vast: "1 1/3 US cups", "5 feet 11 inches"."""
    if amount.parts:
        return " ".join(map(show_written, amount.parts))
    if amount.style == "clock" and amount.unit.lone:
        return _as_clock_digits(amount.figure * 60) + " min" * (amount.unit.lone.name == "minute")
    digits, ends = decimal_string(amount.figure)
    if ends or max(map(abs, amount.figure.as_integer_ratio())) > _LONGEST_FRACTION:
        digits = _shortened(digits)
    else:
        whole, part = divmod(abs(amount.figure), 1)
        digits = f"{'-' if amount.figure < 0 else ''}{f'{whole} ' if whole else ''}{part}"
    text = _with_unit(digits, amount, is_singular=not ends and abs(amount.figure) < 1)
    return f"{text} of {amount.substance}" if amount.substance else text


def script_value(value: Value) -> str:
    """Format a value for scripts: a number has every digit, 25% is 0.25, and dates and times are ISO 8601."""
    match value:
        case Amount():
            return all_digits(value, value.figure / 100 if value.is_percentage else None)
        case Day(day):
            return day.isoformat()
        case Clock():
            return _time_of(value).isoformat()
        case Moment(at):
            return at.isoformat()
        case Period(first, last):
            return f"{first.isoformat()}/{last.isoformat()}"
        case Zone(tz):
            return str(tz)
        case _:
            return show(value)


def json_value(value: Value | str | None) -> object:
    """Like `script_value`, but with JSON's own booleans and lists. A table is a list of rows."""
    match value:
        case Amount():  # The usual case comes first, for the sake of large tables.
            return script_value(value)
        case Truth(holds):
            return holds
        case Items(values):
            return list(map(json_value, values))
        case Columns(headings, cells):
            return [
                dict(zip(headings, map(json_value, row), strict=True)) for row in zip(*cells, strict=True)
            ]
    return value if value is None or isinstance(value, str) else script_value(value)


def as_typed(value: Value) -> str | None:
    """Format a value, with every digit, so that it can be typed again.

    Return None if it cannot, as for a table.
    """
    match value:
        case Amount():
            is_short = max(map(abs, value.figure.as_integer_ratio())) < _LONGEST_FRACTION
            if value.is_exact and is_short and not decimal_string(value.figure)[1]:
                return _with_unit(f"({value.figure})", value)
            return (
                show_written(value)
                if value.parts or value.style == "clock"
                else _with_unit(all_digits(value), value)
            )
        case Moment(at):
            return f"{at:%Y-%m-%d %H:%M:%S} {getattr(at.tzinfo, 'key', '') or show_offset(at.utcoffset())}"
        case Day():
            return script_value(value)
        case Clock():
            return _clock_as_typed(value)
        case Truth(holds):
            return "1 == 1" if holds else "1 != 1"
        case Items(values) if values[1:]:
            return f"[{', '.join(str(as_typed(each)) for each in values)}]"
    return None


def all_digits(amount: Amount, figure: Fraction | None = None) -> str:
    """Every digit of a decimal that ends, and otherwise 20 significant ones or more."""
    if isinstance(amount.number, Fraction):
        return decimal_string(amount.number if figure is None else figure)[0]
    return significant(amount.figure if figure is None else figure, SIGNIFICANT_DIGITS)


def show_date(day: date) -> str:
    return f"{WEEKDAYS[day.weekday()]} {day.isoformat()}"


def show_time(clock: time) -> str:
    return clock.isoformat("auto" if clock.second or clock.microsecond else "minutes")


def show_wall(moment: datetime) -> str:
    return f"{show_date(moment.date())} {show_time(moment.time())}"


def show_offset(offset: timedelta | None) -> str:
    return "UTC" + datetime.min.replace(tzinfo=timezone(offset or timedelta())).isoformat()[19:]


def counted(**counts: int) -> str:
    """`counted(week=2, business_day=1, day=0)` is "2 weeks 1 business day"."""
    parts = (count(number, unit.replace("_", " ")) for unit, number in counts.items() if number)
    return " ".join(parts).replace(",", "")  # A result's text has plain digits.


def _show_items(values: tuple[Value, ...], readable: bool) -> str:
    """Format a list. A long one shows only its ends, and a unit that all the items share is written once."""
    is_cut = len(values) > MAX_ITEMS_SHOWN
    shown = (*values[:ITEMS_AT_EACH_END], *values[-ITEMS_AT_EACH_END:]) if is_cut else values
    units = {each.unit if isinstance(each, Amount) else None for each in values}
    amounts = [each for each in shown if isinstance(each, Amount)]
    if len(units) == 1 and amounts and not amounts[0].is_percentage:
        digits = [_digits(each, readable) for each in amounts]
        texts, sign = [text for text, _ in digits], "" if all(is_exact for _, is_exact in digits) else "≈ "
        unit = _with_unit("", amounts[0])
    else:
        texts, sign, unit = [show(each, readable=readable) for each in shown], "", ""
    if is_cut:
        texts.insert(ITEMS_AT_EACH_END, "…")
    joint = "; " if any("," in text for text in texts) else ", "
    return f"{sign}[{joint.join(texts)}]{unit}" + f" ({count(len(values), 'item')})" * is_cut


def _show_moment(at: datetime, place: str) -> str:
    offset, name = show_offset(at.utcoffset()), at.tzname() or ""
    if place in ("", offset, "UTC"):
        return f"{show_wall(at)} {place or offset}"
    clock = f"{name} ({offset})" if name.isalpha() and name != "UTC" else f"({offset})"
    return f"{show_wall(at)} {clock} in {place}"


def _time_of(clock: Clock) -> time:
    return (datetime.min + clock.since_midnight % timedelta(1)).time()


def _clock_as_typed(clock: Clock) -> str:
    """Format a time of day with am or pm, because a bare 17:00:00 would be read back as 17 hours."""
    at, days = _time_of(clock), clock.since_midnight.days
    text = f"{at.hour % 12 or 12}:{at:%M:%S} {'am' if at.hour < 12 else 'pm'}"
    if at.microsecond:
        text += f" + 0.{at.microsecond:06} seconds"
    if days:  # Adding a day would give the time a date, so the days are written as hours.
        text += f" {'+' if days > 0 else '-'} {24 * abs(days)} hours"
    return text


def _digits(amount: Amount, readable: bool) -> tuple[str, bool]:
    """The digits to show, and whether they are exact."""
    figure = amount.figure
    in_full, ends = decimal_string(figure) if isinstance(amount.number, Fraction) else ("", False)
    first = amount.unit.terms[0] if amount.unit.terms else None
    is_money = first and first.unit.kind == "money" and first.power == 1
    if first and is_money and _rounds_to_minor_unit(amount, first.unit.places):
        digits = to_places(figure, first.unit.places)
    elif ends and not amount.is_rough and _fits_in_full(in_full, readable):
        digits = in_full
    else:
        digits = _rounded_digits(amount, readable)
    is_exact = amount.is_exact and ends and (digits == in_full or Decimal(digits) == Decimal(in_full))
    return grouped(digits) if readable else digits, is_exact


def _fits_in_full(digits: str, readable: bool) -> bool:
    longest_decimal = MAX_READABLE_DECIMAL if readable else MAX_DECIMAL_SHOWN
    return len(digits) <= (longest_decimal if "." in digits else MAX_WHOLE_SHOWN)


def _rounded_digits(amount: Amount, readable: bool) -> str:
    """Round an amount to the number of significant digits that suits its kind."""
    is_measure = amount.unit and not amount.is_percentage
    kept = READABLE_DIGITS if readable else MEASURE_DIGITS if is_measure else SIGNIFICANT_DIGITS
    digits = significant(amount.figure, 4 if amount.is_rough and amount.substance else kept)
    # A very large or very small number would need padding zeros that are false, or too many to count.
    return _scientific(digits) if abs(Decimal(digits).adjusted()) >= SIGNIFICANT_DIGITS else digits


def _rounds_to_minor_unit(money: Amount, places: int) -> bool:
    """Whether to round money to its minor unit, such as the cent.

    A tiny sum or a small price per unit is not rounded that way if it would lose digits.
    """
    above, below = money.figure.as_integer_ratio()
    if abs(above) >= below * 10**SIGNIFICANT_DIGITS:
        return False
    is_fine = abs(above) * 10**places < below if money.unit.lone else abs(above) < 10 * below
    return not is_fine or 10**places % below == 0


def _scientific(digits: str) -> str:
    sign, figures, _ = Decimal(digits).as_tuple()
    kept = "".join(map(str, figures)).rstrip("0")
    return f"{'-' * sign}{kept[0]}{'.' if kept[1:] else ''}{kept[1:]}e{Decimal(digits).adjusted()}"


def _shortened(digits: str) -> str:
    return min(digits, _scientific(digits), key=len) if len(digits) > SIGNIFICANT_DIGITS + 2 else digits


def grouped(digits: str) -> str:
    return digits if "e" in digits or len(digits) > MAX_GROUPED else f"{Decimal(digits):,f}"


def _with_unit(digits: str, amount: Amount, *, is_singular: bool = False) -> str:
    if not amount.unit.terms:
        return digits
    name = amount.unit.name(plural=not is_singular and digits.removeprefix("-") != "1")
    if amount.unit.key[0] == ("percent", 1, 1):
        return f"{digits}%{name.removeprefix('percent')}"
    return f"{digits} {name}{' difference' if amount.unit.is_difference else ''}"


def _in_notation(amount: Amount) -> str:
    number = int(amount.figure)
    if amount.style != "roman":
        return format(number, {"hex": "#X", "binary": "#b", "octal": "#o"}[amount.style]).replace("X", "x")
    numeral = ""
    for letters, size in ROMAN.items():
        times, number = divmod(number, size)
        numeral += letters * times
    return numeral


def _everyday_form(amount: Amount) -> str:
    """Format an amount as people say it: 5 feet 11 inches, 8:15 h:min or 5:30 min:sec.

    Return "" if they don't.
    """
    first = amount.unit.terms[0].unit if amount.unit.terms else None
    has_everyday_form = first and (first.name == "minute" or amount.style == "clock" or amount.steps)
    if not (first and has_everyday_form) or abs(figure := amount.figure) > 10**SIGNIFICANT_DIGITS:
        return ""
    is_pace = amount.unit.key[0] == ("minute", 1, 1) and amount.unit.below.kind == "length"
    if is_pace or (amount.style == "clock" and amount.unit.lone):
        sixtieths = figure * 60 if first.name == "minute" else figure * SECONDS_AN_HOUR
        rounded = Fraction(round_to_string(sixtieths, 0))
        sign = "" if rounded == sixtieths and amount.is_exact else "≈ "
        if first.name == "minute":
            return f"{sign}{_as_clock_digits(rounded)} min:sec"
        return f"{sign}{_as_clock_digits(rounded / 60)} h:min{':sec' if rounded % 60 else ''}"
    return _in_mixed_units(amount, first) if amount.steps and amount.unit.lone else ""


def _as_clock_digits(number: Fraction) -> str:
    """Format a count of minutes as 8:15, or as 8:15:30 if it has seconds.

    Seconds give min:sec in the same way.
    """
    whole, rest = divmod(abs(number), 60)
    seconds = f":{int(rest % 1 * 60):02}" if rest % 1 else ""
    return f"{'-' if number < 0 else ''}{whole}:{int(rest):02}{seconds}"


def _in_mixed_units(amount: Amount, unit: Named) -> str:
    """Format an amount in its `steps`, such as feet and inches.

    The smallest unit is rounded to two places, unless it is a whole number of 64ths, as inches often are.
    """
    smallest = amount.steps[-1].size.factor
    exact = abs(amount.figure) * unit.size.factor / smallest
    rest = rounded = exact if 64 % exact.denominator == 0 else Fraction(round_to_string(exact, 2))
    words = []
    for step in amount.steps:
        part, rest = (rest, rest) if step is amount.steps[-1] else divmod(rest, step.size.factor / smallest)
        if part:
            words.append(f"{decimal_string(Fraction(part))[0]} {step.name if part == 1 else step.plural}")
    is_exact = rounded == exact and amount.is_exact
    if not words or (len(words) == 1 and words[0].endswith((unit.name, unit.plural))):
        return ""
    return f"{'' if is_exact else '≈ '}{'minus ' if amount.figure < 0 else ''}{' '.join(words)}"
