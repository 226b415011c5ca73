"""A number with its unit: 5km, $1,450 / month, 1 1/2 cups of flour, 5 ft 11 in, 5:30 min/km, half a mile."""

import re
from collections.abc import Container
from dataclasses import replace
from datetime import timedelta
from fractions import Fraction
from typing import NamedTuple

from tool_agent.errors import Ambiguous, ToolError
from tool_agent.quantities.calendar import SECONDS_AN_HOUR, duration_of
from tool_agent.quantities.units import Unit
from tool_agent.quantities.values import Amount, meanings_of
from tool_agent.reading.ingredients import GRAMS_A_CUP, scan_ingredient
from tool_agent.reading.numbers import scan_added_share, scan_fraction, scan_number, scan_scale
from tool_agent.reading.regions import NOWHERE, Region
from tool_agent.reading.spelling import Found
from tool_agent.reading.units.currencies import NEEDS_OTHER_MONEY, as_units, currency, meanings
from tool_agent.reading.units.extent import CURRENCY_SIGNS, LETTER, scan_unit
from tool_agent.reading.units.ladders import GOES_WITHOUT_SAYING, Steps, find_steps
from tool_agent.reading.units.measures import at_home
from tool_agent.reading.units.vocabulary import SECOND_MEANING, named

HOURS_OR_MINUTES = "The time could count hours or minutes. Write it as 25:30 min or 1:30 hours."

_PART_UNIT = rf" ?({LETTER}+\.?|''|['\"°])"
_COUNT_AND_SIZE = r"\d\d? \d{3}(?:g|ml|mm|mg)\b"  # 2 750ml
_K_OR_M = re.compile(r"(?:[kK]| k|M)\b")
_CURRENCY_BEFORE_NUMBER = (
    rf"((?i:[a-z]{{0,2}})[{CURRENCY_SIGNS}]|(?i:[a-z]{{3}}|rs|kr|zł)(?!{LETTER}))"
    rf"(?:(?<={LETTER})\.)? ?(-?)(?=\.?\d)"
)
_CLOCK_DIGITS = re.compile(r"(\d{1,5}):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?(?![\d:]|\.\d)")
_MONEY_SCALE = re.compile(rf"(?i)(?: ?(m)|(b))(?!{LETTER})")
_COIN = re.compile(rf"(?: ?(?i:pence|penny|pennies|cents?|paise|paisa)|p|c| ?¢| ?ct)(?!{LETTER}|\d)")
_AND_CENTS = r"(?i)(?: and)? (\d\d?) ?(?:cents?|pence|p|paise)\b"
_CURRENCIES_WITH_CENTS = ["USD", "EUR", "CAD", "AUD", "NZD", "SGD", "ZAR"]
_ARTICLE = re.compile(r"(?i)(?:an?|one) ")
_BEFORE_UNIT = re.compile(r"(?i)(?: of)? an?(?= )|-(?=[a-z]{3})")
_MAY_BE_UNIT = re.compile(
    rf" ?(?:{LETTER}|['\"%‰°℃℉∆\u3380-\u33df{CURRENCY_SIGNS}]|/ ?(?:{LETTER}|100 ?{LETTER}))"
)
# A hyphen joins only feet to inches, as in 5'-11". Anywhere else it may be a minus.
_NEXT_PART = re.compile(r"(?i)(?:,? (?:and |& )?|(?<=')-|(?<=ft)-|(?<=foot)-)?(?=[\d¼-¾⅐-⅞])")
_CONVERSION_WORD = re.compile(r"(?i) (?:to|in|into|as) ")


def undecided(number: Fraction, units: list[Unit]) -> Amount:
    """An amount whose unit may have any of these meanings, of which the first is the likeliest."""
    return Amount(number, units[0], meanings=units)


def scan_amount(
    text: str, start: int, home: Region = NOWHERE, names: Container[str] = (), *, takes_fraction: bool = True
) -> Found[Amount] | None:
    """Scan a number and any unit that goes with it. A plus or minus in front is left to the caller.

    3/4 counts as one number only before a unit, and only if `takes_fraction`. `names` are the user's
    variables, which must not be mistaken for units.
    """
    scanner = _AmountScanner(text, home, names)
    try:
        read = scanner.amount(start, takes_fraction)
    except ToolError as problem:
        return Found(problem, scanner.end)
    return Found(*read) if read else None


class _ScannedAmount(NamedTuple):
    amount: Amount
    end: int


class _AmountScanner:
    def __init__(self, text: str, home: Region, names: Container[str]) -> None:
        self._text, self._home, self._names = text, home, names
        self.end = 0  # Where the text read so far ends, which is reported with an error.

    def amount(self, start: int, takes_fraction: bool) -> _ScannedAmount | None:
        text = self._text
        if clock := _CLOCK_DIGITS.match(text, start):
            return self._clock_duration(clock)
        sign = (
            None
            if text[start : start + 1].isdecimal()
            else re.compile(_CURRENCY_BEFORE_NUMBER).match(text, start)
        )
        if sign and (money := self._money(sign)):
            return money
        fraction = scan_fraction(text, start) if takes_fraction else None
        if fraction and isinstance(fraction.value, Fraction):
            read = self._number_with_unit(fraction)
            if read.amount.unit.above and read.amount.unit.above.kind not in ("proportion", "thing"):
                return read
        if number := scan_number(text, start):
            if " " in text[start : number.end] and (pack := re.compile(_COUNT_AND_SIZE).match(text, start)):
                self.end = pack.end()
                raise Ambiguous(
                    f"{pack[0]!r} could be one amount, or a count and a size. Write x or no space."
                )
            return self._with_added_fraction(number) or self._number_with_unit(number)
        if (article := _ARTICLE.match(text, start)) and len(text[article.end() :].split(" ")[0]) > 2:
            read = self._number_with_unit(Found(Fraction(1), article.end() - 1))
            return read if read.amount.unit.above else None
        return None

    def _with_added_fraction(self, whole: Found[Fraction]) -> _ScannedAmount | None:
        """Read "2 and a half" or "5 and 3/4 inches". Without a unit, "5 and 3/4" may be a list."""
        text = self._text
        if not text.startswith(" and ", whole.end) or not isinstance(whole.value, Fraction):
            return None
        part = scan_added_share(text, whole.end) or _scan_share(text, whole.end + len(" and "))
        if (
            not (part and isinstance(part.value, Fraction))
            or not 0 < part.value < 1
            or whole.value.denominator > 1
        ):
            return None
        read = self._number_with_unit(Found(whole.value + part.value, part.end))
        return read if read.end > part.end or text[part.end - 1].isalpha() else None

    def _number_with_unit(self, found: Found[Fraction]) -> _ScannedAmount:
        """Read the scale and the unit after a number. The amount is a plain number if there is no unit."""
        text, self.end = self._text, found.end
        number, end = found.sure(), found.end
        if not _MAY_BE_UNIT.match(text, end) and not text.startswith("-", end):
            return _ScannedAmount(Amount(number), end)
        if lettered := self._letter_suffix(number, end):
            return lettered
        is_share = (text[end - 1].isalpha() or "/" in text[end - 3 : end]) and number.denominator > 1
        if (joint := _BEFORE_UNIT.match(text, end)) and (is_share or joint[0] == "-"):
            after = joint.end()
            if self._unit(after) or scan_scale(text, after):
                end = after
        if scale := scan_scale(text, end):
            number, end = number * scale.sure(), scale.end
        elif (short := _MONEY_SCALE.match(text, end)) and self._is_money_at(short.end()):  # 5m USD
            number, end = number * _money_scale(short), short.end()
        if not (unit := self._unit(end)):
            return _ScannedAmount(Amount(number), end)
        if text[end : unit.end] == "m":  # 45m may be minutes, as in 2h + 45m.
            minutes = Unit(
                (named("minute").terms[0]._replace(typed="m"),), rank=SECOND_MEANING, typed="minutes"
            )
            unit = Found([*unit.sure(), minutes], unit.end)
        return self._mixed_amount(number, end, unit) or self._single_unit_amount(number, unit)

    def _letter_suffix(self, number: Fraction, start: int) -> _ScannedAmount | None:
        """Read a k, M, p or c after a number as a scale, a coin or a unit, depending on what follows."""
        if letter := _K_OR_M.match(self._text, start):
            self.end, kind = letter.end(), self._target_kind(letter.end())
            if letter[0] != "M" and kind in ("length", "temperature"):  # A 5k run.
                return _ScannedAmount(
                    Amount(number, named("kilometre" if kind == "length" else "kelvin")), letter.end()
                )
            if letter[0] == "M" and kind != "length" and not self._is_money_at(letter.end()):
                raise Ambiguous("M could be million or metres. Write million, or a small m")
        return self._coins(number, start)

    def _coins(self, number: Fraction, start: int) -> _ScannedAmount | None:
        """Read pence, cents or paise, as in 45p a mile.

        Cents are US cents, unless other money is beside them or the user's own is the euro.
        """
        if not (coin := _COIN.match(self._text, start)):
            return None
        after = self._unit(coin.end())
        below = [unit for unit in after.sure() if not unit.above] if after else []
        if coin[0] == "c" and not (below and below[0].below.kind != "time"):  # 20c is a temperature.
            return None
        is_carats = not (below or self._home.pays_in_euros) or self._target_kind(coin.end()) == "mass"
        if coin[0].endswith("ct") and is_carats:
            return None
        codes = self._currencies_of_coin(coin[0].lower())
        moneys = [replace(Unit.of(currency(code)), rank=int(code != codes[0])) for code in codes]
        units = [money.times(below[0]) for money in moneys] if below else moneys
        return _ScannedAmount(undecided(number / 100, units), after.end if after and below else coin.end())

    def _currencies_of_coin(self, coin: str) -> list[str]:
        """The currencies that a coin may belong to, the likeliest first."""
        if "p" in coin:
            return ["INR" if "pais" in coin else "GBP"]
        text = self._text.upper()
        is_euro = "$" not in text and ("€" in text or "EUR" in text or self._home.pays_in_euros)
        return list(dict.fromkeys(("EUR", *_CURRENCIES_WITH_CENTS) if is_euro else _CURRENCIES_WITH_CENTS))

    def _single_unit_amount(self, number: Fraction, unit: Found[list[Unit]]) -> _ScannedAmount:
        """Read what may follow one unit: "and a half", "and 50 cents" or an ingredient."""
        units, end = unit.sure(), unit.end
        if share := scan_added_share(self._text, end):
            number, end = number + share.sure(), share.end
        kinds = [each.kind for each in units]
        if "money" in kinds and (cents := re.compile(_AND_CENTS).match(self._text, end)):
            number, end = number + Fraction(int(cents[1]), 100), cents.end()
            units, kinds = [each for each in units if each.kind == "money"], ["money"]
        amount = undecided(number, units)
        if not self._text.startswith(" ", end) or _CONVERSION_WORD.match(self._text, end):
            return _ScannedAmount(amount, end)  # No ingredient can follow, so none is looked for.
        kind = "area" if units[0].dimension == named("acre").dimension else units[0].kind
        # Ounces take only known ingredients, because an ounce of gold is a troy ounce.
        takes_any = kind in ("volume", "area", "length", "mass") and units[0].name() != "ounces"
        is_food = takes_any or "volume" in kinds or "mass" in kinds
        if is_food and (ingredient := scan_ingredient(self._text, end, takes_any=takes_any)):
            self.end = ingredient.end
            amount = _as_food(amount) if ingredient.sure() in GRAMS_A_CUP else amount
            return _ScannedAmount(amount._replace(substance=ingredient.sure()), ingredient.end)
        return _ScannedAmount(amount, end)

    def _unit(self, start: int) -> Found[list[Unit]] | None:
        if not _MAY_BE_UNIT.match(self._text, start):
            return None
        found = scan_unit(self._text, start, self._home, self._names)
        self.end = found.end if found else self.end
        return found

    def _is_money_at(self, start: int) -> bool:
        found = self._unit(start) if self._text.startswith(" ", start) else None
        return bool(found and found.sure()[0].above.kind == "money")

    def _target_kind(self, start: int) -> str:
        """Return the kind of unit, such as length, that a "to …" at this position converts to, or ""."""
        joint = _CONVERSION_WORD.match(self._text, start)
        found = scan_unit(self._text, joint.end(), is_target=True) if joint else None
        return found.value[0].kind if found and isinstance(found.value, list) else ""

    def _money(self, sign: re.Match[str]) -> _ScannedAmount | None:
        """Read an amount with a currency before the number, and perhaps also after it, as in $20 CAD."""
        text, units = self._text, list(as_units(sign[1]))
        found = scan_number(text, sign.end())
        if not units or not found or units[0].rank >= NEEDS_OTHER_MONEY:
            return None
        self.end = end = found.end
        number = found.sure() * (-1 if sign[2] else 1)
        if scale := scan_scale(text, end):
            number, end = number * scale.sure(), scale.end
        elif short := _MONEY_SCALE.match(text, end):
            number, end = number * _money_scale(short), short.end()
        after = self._unit(end)
        if after and (combined := self._join_currency_to_unit(sign, units, after)):
            return _ScannedAmount(undecided(number, combined), after.end)
        return _ScannedAmount(undecided(number, units), end)

    def _join_currency_to_unit(
        self, sign: re.Match[str], currencies: list[Unit], after: Found[list[Unit]]
    ) -> list[Unit]:
        """Combine the currency before a number with the unit after it, as in $20/hour or $20 CAD.

        The list is empty if that unit is not part of the amount.
        """
        if below := [unit for unit in after.sure() if not unit.above]:
            rates = [replace(money.times(unit), typed=sign[1]) for money in currencies for unit in below]
            return sorted(rates, key=lambda unit: unit.rank)
        repeated = [unit for unit in after.sure() if unit.has("money") and unit.rank < NEEDS_OTHER_MONEY]
        if not repeated:
            return []
        first, *rest = repeated[0].terms
        codes = [code for code in meanings(first.typed) if code in meanings(sign[1])]
        if not codes:
            raise Ambiguous(f"{self._text[sign.start() : after.end]!r} names two currencies.")
        agreed = [unit for unit in repeated if unit.terms[0].unit.name in codes]
        return agreed or [Unit((first._replace(unit=currency(codes[0])), *rest))]

    def _clock_duration(self, clock: re.Match[str]) -> _ScannedAmount:
        """Read a duration with colons. 7:30 and 1:23:45 are in hours; 5:30 min and 5:30/km are in minutes."""
        self.end = clock.end()
        number = int(clock[1]) + Fraction(int(clock[2]), 60) + Fraction(clock[3] or 0) / SECONDS_AN_HOUR
        found = self._unit(clock.end())
        unit, end = (found.sure()[0], found.end) if found else (named("hour"), clock.end())
        if not unit.above and unit.below.kind == "thing" and not clock[3]:
            raise Ambiguous(HOURS_OR_MINUTES)
        if not unit.above:
            unit = named("hour" if clock[3] or unit.below.kind != "length" else "minute").times(unit)
        if unit.key[0][:2] == ("minute", 1) and not clock[3]:
            return _ScannedAmount(Amount(number, unit, style="clock"), end)
        if unit.key[0][:2] != ("hour", 1):
            raise ToolError(f"Say what {clock[0]!r} counts, as in 1:30 hours or 5:30 min/km.")
        typed = "" if found else "::" if clock[3] else ":"
        return _ScannedAmount(Amount(number, replace(unit, typed=typed), style="clock"), end)

    def _first_unit_of_mixed(self, number: Fraction, start: int, end: int) -> tuple[str, int]:
        """The unit's spelling and its end. In the height 5ft2, the 2 is inches and no power."""
        spelling = self._text[start:end].strip(" .")
        is_height = spelling in ("ft2", "ft3") and number < 10 and self._target_kind(end) == "length"
        return ("ft", end - 1) if is_height else (spelling, end)

    def _mixed_amount(self, number: Fraction, start: int, first: Found[list[Unit]]) -> _ScannedAmount | None:
        """Read an amount in several units, such as 5 ft 11 in, as a total in the smallest of them."""
        text = self._text
        spelling, end = self._first_unit_of_mixed(number, start, first.end)
        numbers, spellings = [number], [spelling]
        steps: Steps = ()
        total_end = end
        while len(numbers) < 7 and (joint := _NEXT_PART.match(text, end)):
            found = scan_fraction(text, joint.end()) or scan_number(text, joint.end())
            if not found or isinstance(found.value, ToolError) or text.startswith(":", found.end):
                break
            word = re.compile(_PART_UNIT).match(text, found.end)
            if word and (more := find_steps([*spellings, word[1].rstrip(".")])):
                is_conversion = word[1] == "in" and not self._unit(found.end)
                if not is_conversion:
                    numbers, spellings = [*numbers, found.value], [*spellings, word[1].rstrip(".")]
                    steps, end = more, (total_end := word.end())
                    continue
            more = _steps_with_implied_unit(spellings, found.value)
            is_implied = joint[0] in ("", " ") and not self._unit(found.end)
            if is_implied and spellings == ["m"] and found.value < 100:
                self.end = found.end
                raise Ambiguous("This could be metres and centimetres, or minutes and seconds. Add cm or s.")
            if more and is_implied:
                numbers, steps, total_end = [*numbers, found.value], more, found.end
            break
        return _ScannedAmount(_sum_of_parts(numbers, steps, self._home), total_end) if steps else None


def _scan_share(text: str, start: int) -> Found[Fraction] | None:
    """Scan a fraction in digits or in words: 3/4 or three quarters."""
    return scan_number(text, start) if text[start : start + 1].isalpha() else scan_fraction(text, start)


def _as_food(amount: Amount) -> Amount:
    """Settles a letter that is a spoon or a cup in a recipe, and something else elsewhere, as T and c are."""
    units = meanings_of(amount)
    measures = [unit for unit in units if unit.kind == "volume"]
    if not measures or len(units[0].typed) > 1:
        return amount
    if units[0].kind == "mass":
        raise Ambiguous(
            f"{units[0].typed!r} could be {units[0].name()} or {measures[0].name()}. Write out which."
        )
    return undecided(amount.figure, [replace(unit, must_stand_alone=False, rank=0) for unit in measures])


def _money_scale(match: re.Match[str]) -> int:
    """Return a million for the m in $5m, and a billion for the b in $5b."""
    return 10**6 if match[1] else 10**9


def _steps_with_implied_unit(spellings: list[str], last_number: Fraction) -> Steps:
    """Find the units of a mixed amount whose last number has no unit: feet and inches for 5 foot 11.

    There are none if that number is a fraction of one, or is too large, as in 5 foot 13.
    """
    candidates = (find_steps([*spellings, smaller]) for smaller in GOES_WITHOUT_SAYING.values())
    steps = next((s for s in candidates if s and GOES_WITHOUT_SAYING.get(s[-2].name) == s[-1].name), ())
    if not steps or 0 < last_number < 1:
        return ()
    return steps if last_number < steps[-2].size.factor / steps[-1].size.factor else ()


def _sum_of_parts(numbers: list[Fraction], steps: Steps, home: Region) -> Amount:
    """Add up the parts of a mixed amount in its smallest unit, and keep the parts for printing."""
    units = at_home([Unit.of(step) for step in steps], home)
    parts = tuple(Amount(number, unit) for number, unit in zip(numbers, units, strict=True))
    total = sum((part.figure * part.unit.size.factor for part in parts), Fraction(0))
    steps = tuple(unit.terms[0].unit for unit in units)
    return Amount(total / steps[-1].size.factor, units[-1], steps=steps, parts=parts)


def hours_long(hours: Amount) -> timedelta:
    """An amount in hours, such as 7:30, as a duration."""
    return duration_of(hours.figure * SECONDS_AN_HOUR)


def may_be_time(amount: Amount) -> bool:
    """Whether it was written like 7:30 or 7:30:15, with no unit, and so may be a time of day."""
    return amount.style == "clock" and amount.unit.typed in (":", "::")


def is_bare_clock(amount: Amount) -> bool:
    """Whether it was written like 25:30, which beside a distance is likelier minutes than hours."""
    return amount.style == "clock" and amount.unit.typed == ":"
