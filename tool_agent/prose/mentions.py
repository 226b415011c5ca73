"""Finds where the figures of a text are, and asks the shared readers what each may mean."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache, lru_cache
from itertools import islice
from typing import NamedTuple

from tool_agent.errors import ToolError
from tool_agent.prose.measures import Measure, measure_of, measures_named, measures_of, rough
from tool_agent.prose.text import Prose
from tool_agent.quantities.values import Amount
from tool_agent.reading.amounts import scan_amount
from tool_agent.reading.numbers import (
    FRACTION_SIGNS,
    MAX_LENGTH,
    NUMBER_WORDS,
    read_number,
    scan_number,
    with_points,
)
from tool_agent.reading.prose_times import Date, clock_at, dates_at, dates_in_digits, offset_at
from tool_agent.reading.regions import Region
from tool_agent.reading.units.extent import CURRENCY_SIGNS

ONE = Fraction(1)
MAX_FIGURES = 5000  # in one text


class Number(NamedTuple):
    """`step` is one in the last place shown. `measures` are what its unit may mean, the likeliest first."""

    value: Fraction
    step: Fraction = ONE
    measures: tuple[Measure, ...] = ()

    @property
    def roundness(self) -> float:
        """The coarsest place that it could have been rounded to, in steps. It is a fifth of it at most."""
        steps = abs(rough(self.value)) / (rough(self.step) or 1)
        if not 10 <= steps < 1e15:
            return 1
        digits = str(round(steps))
        return max(min(10.0 ** (len(digits) - len(digits.rstrip("0"))), steps / 5), 1)


@dataclass(eq=False, slots=True)
class Mention:
    """A figure in a Prose, with every way to read it, the likeliest first."""

    start: int
    end: int
    numbers: tuple[Number, ...] = ()
    clocks: tuple[int, ...] = ()  # seconds since midnight
    dates: tuple[Date, ...] = ()
    offset: int | None = None  # minutes east of UTC
    parts: tuple["Mention", ...] = ()  # the same characters as several figures: 120,150 or 5 ft 11 in
    scale: Fraction = ONE  # what "million" multiplied it by
    is_in_name: bool = False  # the digits of card_7447
    is_year: bool = False  # four bare digits that could be one

    @property
    def size(self) -> float:
        return abs(rough(self.numbers[0].value))

    @property
    def kind(self) -> object:
        """Figures of one kind compete for the labels near them."""
        if self.clocks or not self.numbers:
            return "clock" if self.clocks else "date" if self.dates else "offset"
        return self.numbers[0].measures[0].kind if self.numbers[0].measures else ""


_START = re.compile(
    rf"[\d{FRACTION_SIGNS}]|\b(?=[zotfsenha])(?:(?:{'|'.join(NUMBER_WORDS)})\b"
    r"|half an? |a (?:hundred|thousand|[mb]illion|dozen))"
)
_PLAINLY_A_NUMBER = re.compile(r"\d{1,3},\d{3}(?!\d)|\d{3}(?!\d)|\d{5}")
_NUMERAL = re.compile(
    rf"(?P<share>(?:\d{{1,9}} ?)?[{FRACTION_SIGNS}]"
    rf"|(?:\d{{1,9}}[ -](?=\d/\d\d?\b))?\d{{1,9}}/\d{{1,9}}(?![\d/]|[.,]\d))"
    r"|(?:\d{1,3}(?:[ ']\d{3}(?![\d:]))+|\.?\d++)(?:[.,]\d++)*+(?:e[-+]?\d{1,4}(?!\w))?"
)
_SIGN = re.compile(
    rf"(?:(?<![A-Za-z])[A-Z]{{0,2}}[{CURRENCY_SIGNS}]|\b(?:[A-Z]{{3}}|R[sp]\.?|kr|zł)) ?(-?)\Z"
)
_MINUS = re.compile(r"(?:(?<![\w%°)])-|(?<== )- |(?<![\d%)] )\bminus |\bnegative )\Z")
_BELOW_ZERO = re.compile(r" (?:below zero|below(?=[.,;!]|\Z)|unter null|sous zéro|bajo cero)")
_TAIL = re.compile(r"(?: ?(?:(?<=/)100|(?<=per )100|(?<=m)[23]\b|[^\s\d,;:()|=+*!?—])+){0,4}")
_WORDS = re.compile(r"[^\n,.;:!?()|]+")
_NAME = re.compile(r"\w*+(?:[-.]\d++)*+")
_GLUED = re.compile(r"(?:(?<![\w°])[a-z_]{1,40}-|[a-z_])\Z")
_RUNS_ON = re.compile(r"_|[a-wyz]+\d")
_GOES_ON = re.compile(r"\.?,? ?(?:and )?\d")
_WORDS_NOT_UNITS = re.compile(
    r" (?:has|us|as|am|at|a|an|y|are|is|in|points?"
    r"|U\.S|ms?\.? [A-Z]|[A-Z][a-z]+ [A-Z])\b|st\b"
)
_RANGE = frozenset(("-", " - ", " to ", " and ", " or ", " bis ", "/", " / "))


def scan(prose: Prose, region: Region) -> list[Mention]:
    """The figures in order. Digits in names are among them, marked as such."""
    found: list[Mention] = []
    scanner, at = _Scanner(prose, region), 0
    while len(found) < MAX_FIGURES and (start := _START.search(prose.lower, at)):
        mentions = scanner.at(start.start(), at)
        found += mentions
        at = max(mentions[-1].end if mentions else 0, start.end())
    is_list = False  # as in "18.4, 22.1 and 7.8 kg"
    for first, second in zip(found[-2::-1], found[::-1], strict=False):
        joint = prose.lower[first.end : second.start] if second.start - first.end < 6 else ""
        is_list = joint in (" and ", " or ") or (is_list and joint == ", ")
        is_size = joint == " x " and not prose.is_markdown  # tiles of 30 x 60 cm
        is_year_then_price = prose.text[second.start] in CURRENCY_SIGNS and not first.kind  # in 2018 to $900
        if (is_list or is_size or joint in _RANGE) and not is_year_then_price:
            _share_unit(first, second)
    return found


def _share_unit(first: Mention, second: Mention) -> None:
    """Give the start of a range the unit and scale of its end, as in "12–21 °C" and "2 to 3 million"."""
    if first.numbers and second.numbers and not (first.clocks or second.clocks):
        number = first.numbers[0]
        measures = number.measures or second.numbers[0].measures
        scaled = Number(number.value * second.scale, number.step * second.scale, measures)
        first.numbers = (
            *([scaled] if first.scale == 1 != second.scale else []),
            *(each._replace(measures=each.measures or measures) for each in first.numbers),
        )


class _Scanner:
    def __init__(self, prose: Prose, region: Region) -> None:
        self._text, self._lower, self._region = prose.text, prose.lower, region
        self._is_answer = prose.is_markdown
        self._has_commas = prose.is_foreign or region.has_decimal_comma

    def at(self, at: int, floor: int) -> list[Mention]:
        """The figures whose digits or number words begin here. None reaches back before `floor`."""
        lower = self._lower
        if lower[at].isalpha():
            return self._in_words(at, floor)
        before = lower[max(at - 2, 0) : at]
        if ("+" in before or "-" in before) and (offset := offset_at(lower, at)):
            return [Mention(*offset[:2], offset=offset[2])]
        if at > floor and before[-1] != " " and self._ends_a_name(at, floor):
            return self._name(at)
        if _PLAINLY_A_NUMBER.match(lower, at):
            return self._amounts(at, floor)
        dates = [Mention(x.start, x.end, dates=x.readings) for x in dates_at(self._text, lower, at, floor)]
        return dates or self._clock(at) or self._amounts(at, floor)

    def _ends_a_name(self, at: int, floor: int) -> bool:
        """Whether these digits end a name, as in B12 and COVID-19, but not USD12 or 3x4."""
        if floor and at - floor == 1 and self._lower[floor] in "tx-":
            return False
        sign = _SIGN.search(self._text, max(at - 3, 0), at)
        is_money = sign and (not sign[0].isupper() or _unit_in(sign[0], "", self._region)[1])
        return not is_money and _GLUED.search(self._lower, max(at - 41, floor), at) is not None

    def _name(self, at: int) -> list[Mention]:
        name = _NAME.match(self._lower, at)
        assert name
        numbers = (Number(Fraction(int(digits))) for digits in re.findall(r"\d{1,30}", name[0][:100]))
        return [Mention(at, name.end(), tuple(numbers), is_in_name=True)]

    def _clock(self, at: int) -> list[Mention]:
        """Without am or pm, 8:15 may also be a length of time, and the 2 of "2 to 3 pm" a plain number."""
        if not (clock := clock_at(self._lower, at)):
            return []
        digits = clock.digits.replace("h", ":")
        numbers: tuple[Number, ...] = ()
        if not clock.has_half and (":" in digits or digits.isdigit()):
            numbers = _lengths_of_time(digits) if ":" in digits else (Number(Fraction(int(digits))),)
        return [Mention(at, clock.end, numbers, clock.readings)]

    def _in_words(self, at: int, floor: int) -> list[Mention]:
        words = _WORDS.match(self._text, at, at + 120)
        read = words and _spelled_out(words[0], self._region)
        if not read:
            return []
        number, end = read[0], self._trimmed(at + read[1])
        is_count = self._lower.endswith((" quarter", " quarters"), at, end)  # Two quarters may be of a year.
        return [self._signed(Mention(at, end, (number, *[Number(number.value * 4)] * is_count)), floor)]

    def _amounts(self, at: int, floor: int) -> list[Mention]:
        text = self._text
        if at > floor and text[at - 1] == "." and not text[max(at - 2, 0) : at - 1].strip(" \n(-=$*"):
            at -= 1
        numeral = _NUMERAL.match(self._lower, at)
        if not numeral:
            return []
        digits, end = numeral[0], numeral.end()
        numbers = _numbers(digits, self._has_commas) if len(digits) <= MAX_LENGTH else ()
        parts = self._pieces(numeral, is_number=bool(numbers))
        if not numbers:
            return list(parts) or [Mention(at, end, is_in_name=True)]
        scale, measures, start, length = self._unit_around(at, end, floor)
        mention = Mention(at - start, end + length, parts=parts, scale=scale)
        mention.is_year = not (start or length) and is_year(digits)
        is_glued = _RUNS_ON.match(self._lower, end, end + 12)
        if is_glued and not length:
            return self._name(at)
        mention.numbers = _in_unit(numbers, scale, measures)
        if self._lower.startswith((" percentage point", " points", " pp"), end):  # 0.105 is 10.5 points.
            mention.numbers += _in_unit(numbers, ONE, measures_named("%"))
        if not measures and re.fullmatch(r"\d+/\d+", digits):
            mention.dates = tuple(Date(0, d.month, d.day) for d in dates_in_digits(f"{digits}/2000"))
        has_more = _GOES_ON.match(text, mention.end) or " and a" in text[end : mention.end + 6]
        if length and measures and has_more:
            return self._with_more_units(mention, at, floor, bool(is_glued))
        return [self._signed(mention, floor)]

    def _with_more_units(self, mention: Mention, at: int, floor: int, is_glued: bool) -> list[Mention]:
        compound = self._compound(mention, at)
        if not compound and is_glued and self._text[mention.end].isdigit():
            return self._name(at)  # 3d4f
        return [self._signed(compound or mention, floor)]

    def _unit_around(self, at: int, end: int, floor: int) -> tuple[Fraction, tuple[Measure, ...], int, int]:
        """Its scale, its units, and how many characters they take up before and after the digits."""
        text = self._text
        follows_word = text[max(at - 2, 0) : at].islower() and text[at - 1] == " "
        sign = None if follows_word else _SIGN.search(text, max(at - 5, floor), at)
        tail = _TAIL.match(text, end, end + 60)
        assert tail
        # Neither the "in" of "1 in 50" nor a closing quote after a full stop is an inch.
        is_no_unit = (tail[0] == " in" and text.startswith(" ", tail.end())) or tail[0].startswith(".")
        return _unit_in(sign[0] if sign else "", "" if is_no_unit else tail[0], self._region)

    def _pieces(self, numeral: re.Match[str], *, is_number: bool) -> tuple[Mention, ...]:
        """The numbers that it may be read as one by one: 120,150 and 7/12 may each be two."""
        if not re.search("[ ,/]", numeral[0]) or re.search(f"[e{FRACTION_SIGNS}]", numeral[0]):
            return ()
        is_in_list = self._text[numeral.start() - 1 : numeral.start()] in ("[", "(", ",")
        if is_number and self._is_answer and "," in numeral[0] and not is_in_list:
            return ()
        pieces = islice(re.compile(r"[\d.]{1,100}").finditer(self._lower, *numeral.span()), MAX_FIGURES)
        return tuple(
            Mention(*piece.span(), numbers) for piece in pieces if (numbers := _numbers(piece[0], False))
        )

    def _compound(self, first: Mention, at: int) -> Mention | None:
        """An amount in several units: 5 ft 11 in, 2h35m, or 32 dollars and 39 cents."""
        found = scan_amount(self._text[at : at + 80].partition("\n")[0], 0, self._region)
        if not found or not isinstance(amount := found.value, Amount) or at + found.end <= first.end + 1:
            return None
        end = self._trimmed(at + found.end)
        last = re.findall(r"\d+(?:\.(\d+))?", self._text[at:end])
        step = _place(2 if amount.unit.kind == "money" else len(last[-1]) if last else 0)
        parts = tuple(Mention(at, end, (Number(p.figure, ONE, (measure_of(p.unit),)),)) for p in amount.parts)
        return Mention(first.start, end, (Number(amount.figure, step, measures_of(amount)),), parts=parts)

    def _trimmed(self, end: int) -> int:
        return end - (self._text[end - 1] == ".")

    def _signed(self, mention: Mention, floor: int) -> Mention:
        lower, start = self._lower, mention.start
        near = lower[max(start - 3, 0) : start]
        if ("-" in near or near in ("us ", "ve ")) and (
            minus := _MINUS.search(lower, max(start - 9, floor), start)
        ):
            gap = lower[floor : minus.start()] if floor and minus.start() - floor < 2 else None
            if gap == "" or (gap == " " and minus[0] == "minus "):
                return mention  # the dash of a range, or a subtraction
            kept = mention.numbers if gap == " " else ()  # "10 -3" may be a subtraction too.
            mention.start = minus.start()
        elif below := _BELOW_ZERO.match(lower, mention.end):
            mention.end, kept = below.end(), ()
        else:
            return mention
        negated = (number._replace(value=-number.value) for number in mention.numbers)
        return replace(mention, numbers=(*negated, *kept), dates=())


def _in_unit(
    numbers: tuple[Number, ...], scale: Fraction, measures: tuple[Measure, ...]
) -> tuple[Number, ...]:
    if scale is not ONE:
        return tuple(Number(x.value * scale, x.step * abs(scale), measures) for x in numbers)
    return tuple(Number(x.value, x.step, measures) for x in numbers) if measures else numbers


@cache
def _place(decimals: int) -> Fraction:
    return Fraction(10) ** -decimals


def _numbers(digits: str, has_commas: bool) -> tuple[Number, ...]:
    """1,234 is read the English way first. 3,11 and 1.234,5 can only be read the other way."""
    digits = digits.replace("'", "")
    if "/" in digits or digits[-1] in FRACTION_SIGNS:
        try:
            return (Number(read_number(digits), _place(3 if digits[-1] in "⅓⅔" else 6)),)
        except ToolError:
            return ()
    spellings = [digits.replace(" ", "")]
    if not has_commas and (number := _number(spellings[0])):
        return (number,)
    if has_commas and re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", digits):
        spellings.append(digits.translate(str.maketrans(",.", ".,")))
    numbers = tuple(filter(None, map(_number, spellings)))
    with suppress(ToolError):
        return numbers or tuple(filter(None, [_number(with_points(spellings[0]))]))
    return ()


@lru_cache(4096)
def _number(digits: str) -> Number | None:
    found = scan_number(digits, 0)
    if not found or found.end < len(digits) or not isinstance(found.value, Fraction):
        return None
    mantissa, _, exponent = digits.partition("e")
    return Number(found.value, _place(len(mantissa.partition(".")[2]) - int(exponent or 0)))


@lru_cache(1024)
def _spelled_out(words: str, region: Region) -> tuple[Number, int] | None:
    """The amount that the words begin with, and where it ends."""
    found, bare = scan_amount(words, 0, region), scan_number(words, 0)
    if not found or not isinstance(amount := found.value, Amount):
        return None
    if bare and amount.unit and _WORDS_NOT_UNITS.match(words, bare.end):
        return Number(bare.sure()), bare.end
    digits = str(int(amount.figure))
    step = _place(len(digits.rstrip("0")) - len(digits)) if amount.figure >= 10**5 else ONE
    return Number(amount.figure, step / amount.figure.denominator, measures_of(amount)), found.end


@lru_cache(4096)
def _unit_in(sign: str, tail: str, region: Region) -> tuple[Fraction, tuple[Measure, ...], int, int]:
    """The scale and unit that the words around a number give it, and how far they reach on each side.

    The number itself is left out, since the same words come again and again.
    """
    if _WORDS_NOT_UNITS.match(tail) and not re.match(
        r" (?:in\.?$|an? (?:day|week|month|year|hour|night))", tail
    ):
        tail = ""
    tail = re.split(r"(?<=\w\w\.) | and a| y\b", tail.replace("m2", "m²").replace("m3", "m³"))[0]
    for before in dict.fromkeys((sign, "")):
        found = scan_amount(f"{before}1{tail}", 0, region)
        if found and isinstance(amount := found.value, Amount) and found.end > len(before):
            read = tail[: found.end - len(before) - 1].removesuffix(".")
            if amount.substance:
                read = read.partition(" of ")[0]
            measures = measures_of(amount)
            if measures and re.search(r" an? ", read):  # 2 mm an hour is also the 2 mm of one hour.
                measures += (measure_of(amount.unit.above),)
            return ONE if amount.figure == 1 else amount.figure, measures, len(before), len(read)
    if re.match(r"M\b", tail):
        return Fraction(10**6), _unit_in(sign, "", region)[1], len(sign), 1
    return ONE, (), 0, 0


@lru_cache(4096)
def _lengths_of_time(digits: str) -> tuple[Number, ...]:
    """8:15 read as hours and minutes, and as minutes and seconds."""
    found = (scan_amount(f"{digits} {unit}", 0) for unit in ("hours", "min"))
    amounts = (each.value for each in found if each and isinstance(each.value, Amount))
    return tuple(Number(a.figure, ONE / 60 ** digits.count(":"), (measure_of(a.unit),)) for a in amounts)


def is_year(spelling: str) -> bool:
    return len(spelling) == 4 and spelling.isdecimal() and "1800" <= spelling < "2200"


def with_parts(mentions: list[Mention]) -> Iterator[Mention]:
    for mention in mentions:
        yield mention
        yield from mention.parts
