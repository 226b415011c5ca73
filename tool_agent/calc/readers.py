"""The readers of closed slots. Each gives all that may stand at a place, with its end.

A reader gives None for a word that only has to be there.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction

from tool_agent.calc import naming
from tool_agent.calc.function_row import HOW_OFTEN, MANY, ONCE_A, ONE_ARGUMENT, UNIT_OF
from tool_agent.calc.functions import scan_function
from tool_agent.calc.operands import MODULE, candidate, constant_at, zone_at
from tool_agent.calc.source import WORD, Source
from tool_agent.calc.tokens import BRACKETS, SUPERSCRIPTS
from tool_agent.calc.tree import FUNCTION, Literal, Node, Operand, Refused, Target, apply
from tool_agent.errors import ToolError, Unknown
from tool_agent.quantities.printing import ROMAN, WEEKDAYS, equals
from tool_agent.quantities.units import Unit
from tool_agent.quantities.values import Amount, Day
from tool_agent.reading.amounts import undecided
from tool_agent.reading.dates import read_date, scan_date
from tool_agent.reading.numbers import scan_fraction, scan_scale
from tool_agent.reading.periods import position, read_period
from tool_agent.reading.regions import Region
from tool_agent.reading.spelling import Found
from tool_agent.reading.times import scan_time
from tool_agent.reading.units.compounds import MAX_LENGTH as MAX_UNIT_LENGTH
from tool_agent.reading.units.compounds import read_unit
from tool_agent.reading.units.currencies import as_units
from tool_agent.reading.units.extent import scan_unit
from tool_agent.reading.units.ladders import mixed_target
from tool_agent.reading.units.measures import at_home
from tool_agent.reading.units.vocabulary import named

Reader = Callable[[Source, int], Iterable[tuple[Node | None, int]]]
_Finder = Callable[[Source, int], Iterable[tuple[Node, int]]]

MAX_TARGETS = 12
SEVERAL = "…"  # The name of a node whose operands each fill a place in a meaning.

_NOTATIONS = {
    spelling: notation
    for notation, spellings in {
        "hex": "hex, hexadecimal, base 16, base16, base-16",
        "binary": "bin, binary, base 2, base2, base-2",
        "octal": "oct, octal, base 8, base8, base-8",
        "decimal": "dec, decimal, base 10, base10, base-10, number, plain number, arabic, arabic numerals",
        "roman": "roman, roman numeral, roman numerals",
        "fraction": "fraction",
        "clock": "h:mm, hh:mm, h:mm:ss, hh:mm:ss",
        "percent": "percentage, percent, %",
    }.items()
    for spelling in spellings.split(", ")
}
_NOTATION_WORDS = {re.split("[ :-]", spelling)[0] for spelling in _NOTATIONS} | {"a", "an"}
_UNIX = r"(?i)(?:an? )?(?:(?:unix|epoch|posix)(?: ?time(?: ?stamp)?| seconds)?|timestamp)\b"
_HOW_OFTEN = {
    **{often: often for often in HOW_OFTEN},
    **{f"{each} {unit}": often for unit, often in ONCE_A.items() for each in ("a", "per", "each", "every")},
    **dict.fromkeys(("annual", "yearly", "once a year"), "annually"),
    **dict.fromkeys(("semiannual", "semi-annual", "semi-annually", "semi annually"), "semiannually"),
    **dict.fromkeys(("half-yearly", "half yearly", "twice a year"), "semiannually"),
    **dict.fromkeys(("a quarter", "per quarter", "each quarter", "every quarter"), "quarterly"),
    **dict.fromkeys(("biweekly", "bi-weekly"), "fortnightly"),
    "continuous": "continuously",
}
# After a rate of interest, "pa" would not say how often it is paid, so these are only for a sum of money.
_PER_PERIOD = _HOW_OFTEN | {"pa": "annually", "pcm": "monthly", "pw": "weekly"}
NO_INDEX = "write item(LIST, N) for an item of a list, or * to multiply"
_BEFORE_MINUS = {"times", "by", "of", "to", "from", "and", "is", "plus", "minus", "than", "in", "over", "at"}
_BEFORE_MINUS |= {"if", "then", "else", "step"}
_MORTGAGES = ("mortgage", "home loan", "house loan")
_NOT_ALONE = ("turn", "point", "hand", "chain", "cycle", "all", "try", "a", "us", "in")
_DIGITS = str.maketrans("⁻⁺" + SUPERSCRIPTS, "-+0123456789")


def may_start(kind: str, word: str) -> bool:
    """A quick test of whether a closed slot may start with this token."""
    return not word[0].isdecimal() or kind in _OF_DIGITS or kind not in READERS


def read_target(text: str, home: Region) -> Target:
    """Reads a text that is only a unit, or steps such as "ft and in"."""
    meanings = None if len(text) > MAX_UNIT_LENGTH else _in_steps(text, home)
    return meanings or Target(at_home(read_unit(text), home))


def _in_steps(text: str, home: Region) -> Target | None:
    units = at_home([Unit.of(step) for step in mixed_target(text)], home)
    return Target(units[:1], tuple(each.terms[0].unit for each in units)) if units else None


def _phrases(read: Callable[[Source, str], Operand | None], most: int, *, longest: bool = False) -> _Finder:
    """Makes a reader that tries the next few tokens as a phrase, the longest phrase first."""

    def reader(source: Source, place: int) -> Iterator[tuple[Node, int]]:
        for end in reversed(source.tokens.ends(place, most)):
            try:
                value: Operand | ToolError | None = read(source, source.text[place:end])
            except Unknown:
                continue
            except ToolError as problem:
                value = problem
            if value is not None:
                yield candidate(source, place, Found(value, end))
                if longest:
                    return

    return reader


def _steps(source: Source, words: str) -> Operand | None:
    return _in_steps(words, source.home) if words[-1] not in ",+-&" and not words.endswith(" and") else None


def _unit(source: Source, place: int) -> Iterator[tuple[Node, int]]:
    text, tokens = source.text, source.tokens
    found = scan_unit(text, place, source.home, is_target=True)
    if found and tokens[place].next < len(text):
        for node, end in _phrases(_steps, 9, longest=True)(source, place):
            yield node, end
            if text[place:end].lower().partition(" ")[2] != "in":  # That may be the start of "ft in cm".
                return
    for end in tokens.ends(place, 4) if found and source.is_lenient else ():
        shorter = (
            scan_unit(text[:end], place, source.home, is_target=True) if found and end < found.end else None
        )
        if shorter and shorter.end == end and tokens[tokens.after(end)].word.isalpha():
            yield _target(source, place, shorter)
    if found:
        yield _target(source, place, found)


def _target(source: Source, place: int, found: Found[list[Unit]]) -> tuple[Node, int]:
    target = found.value if isinstance(found.value, ToolError) else Target(found.value)
    return candidate(source, place, Found(target, found.end))


def _notation(source: Source, words: str) -> Operand | None:
    notation = _NOTATIONS.get(re.sub("^an? ", "", words.lower()))
    return Target([named("percent")]) if notation == "percent" else notation and Target([], notation=notation)


def _unit_or_notation(source: Source, place: int) -> Iterable[tuple[Node, int]]:
    units = list(_unit(source, place))
    if source.tokens[place].word not in _NOTATION_WORDS:
        return units
    found = list(_phrases(_notation, 6, longest=True)(source, place))
    return [each for each in units if not found or each[1] > found[0][1]] or found


def _zone(source: Source, place: int) -> Iterator[tuple[Node, int]]:
    if unix := re.compile(_UNIX).match(source.text, place):
        yield candidate(source, place, Found(Target([], notation="unix"), unix.end()))
    elif source.command != "meaning" and (found := zone_at(source, place)):
        yield candidate(source, place, Found(Target([], zone=source.text[place : found.end]), found.end))


def _place(source: Source, place: int) -> Iterator[tuple[Node, int]]:
    if not source.name_at(place) and (found := zone_at(source, place)):
        yield candidate(source, place, found)


def _several(read: _Finder) -> Reader:
    """Makes a reader of one item, or of several with commas or "and" between them."""

    def reader(source: Source, place: int) -> Iterator[tuple[Node | None, int]]:
        tokens, before = source.tokens, list[Node]()
        while len(before) < MAX_TARGETS and (found := list(read(source, place))):
            for node, end in found:
                yield apply(SEVERAL, [*before, node], node.place) if before else node, end
            before.append(node)
            place = joint = tokens.after(end)
            while tokens[place].word in (",", "and", "&"):
                place = tokens[place].next
            if place == joint:
                return

    return reader


def _units_that(fit: Callable[[Unit], object], *, may_be_refused: bool = False) -> _Finder:
    def reader(source: Source, place: int) -> Iterator[tuple[Node, int]]:
        for node, end in _unit(source, place):
            target = node.value if isinstance(node, Literal) else None
            if isinstance(target, Target) and (units := list(filter(fit, target.meanings))):
                yield Literal(target._replace(meanings=units), place, source.text[place:end]), end
            elif may_be_refused and isinstance(node, Refused):
                yield node, end

    return reader


def _unnamed(read: Reader) -> Reader:
    """Makes a reader that passes over any spelling that is also a name."""
    return lambda source, place: [
        each for each in read(source, place) if source.text[place : each[1]].lower() not in source
    ]


def _time_unit(source: Source, place: int) -> Iterator[tuple[Node | None, int]]:
    counts_time = _units_that(lambda unit: unit.is_period or unit.kind == "working time")
    for node, end in counts_time(source, place):
        if source.text[end - 1] in "sS":
            yield node, end


def _one(source: Source, place: int) -> Iterator[tuple[Node, int]]:
    """A unit with no number, as in "km to miles"."""
    found = scan_unit(source.text, place, source.home, is_target=True)
    if not found or source.text[place : found.end].lower() in _NOT_ALONE:
        return
    if isinstance(found.value, list) and found.value[0].above:
        yield candidate(source, place, Found(undecided(Fraction(1), found.value), found.end))


def _suffix(source: Source, place: int) -> Iterator[tuple[Node, int]]:
    """The unit after a bracket or a name."""
    if (
        source.name_at(place)
        or source.tokens[place].word in ("/", "%", "(", "|")
        or scan_scale(source.text, place - 1)
    ):
        return
    if found := scan_unit(source.text, place - source.text.startswith(" ", place - 1), source.home, source):
        one = found.value if isinstance(found.value, ToolError) else undecided(Fraction(1), found.value)
        yield candidate(source, place, Found(one, found.end))


def _code(source: Source, word: str) -> Operand | None:
    return Target(list(units)) if len(word) == 3 and (units := as_units(word)) else None


def _one_of_currency(source: Source, word: str) -> Operand | None:
    return undecided(Fraction(1), code.meanings) if isinstance(code := _code(source, word), Target) else None


def _scale(source: Source, place: int) -> Iterator[tuple[Node, int]]:
    found = None if source.name_at(place) else scan_scale(source.text, place)
    if found:
        yield Literal(Amount(Fraction(found.sure())), place, str(found.value)), found.end


def _exponent(source: Source, place: int) -> Iterator[tuple[Node, int]]:
    word = source.tokens[place].word
    digits = {"squared": "2", "cubed": "3"}.get(word) or word.translate(_DIGITS)[:20]
    if digits != word and digits[-1].isdigit():
        yield Literal(Amount(Fraction(digits)), place, digits), place + len(word)


def _fraction(source: Source, place: int) -> Iterator[tuple[Node, int]]:
    found = scan_fraction(source.text, place) if source.text[place - 1] != "/" else None
    top, slash, bottom = source.text[place : found.end if found else place].partition("/")
    if found and top.isdecimal() and len(top + bottom) < 100:
        parts = [
            Literal(Amount(Fraction(int(x))), at, x)
            for x, at in ((top, place), (bottom, place + len(top + slash)))
        ]
        yield apply("/", parts, place + len(top)), found.end


def _sign(*words: str) -> Reader:
    """Makes a reader of a sign. After most words a dash is a subtraction instead, as in x - 2."""

    def reader(source: Source, place: int) -> Iterator[tuple[None, int]]:
        word, text = source.tokens[place].word, source.text
        if word in words:
            before = source.tokens.word_before(place)
            is_attached = word == "-" and text[place - 1] == " " and not text.startswith(" ", place + 1)
            if is_attached or word == "negative" or not before.isalpha() or before in _BEFORE_MINUS:
                yield from [] if word == "+" and before in ("+", "-") else [(None, place + len(word))]

    return reader


def _unwritten(source: Source, place: int) -> Iterator[tuple[Node | None, int]]:
    """A multiplication with no sign, as in 2pi, 2(3 + 4), (1 + 2)3 and b h."""
    if not _joins_factors(source, place):
        return
    text, word, before = source.text, source.tokens[place].word, source.tokens.word_before(place)
    if word == "[" and before.isalpha() and text[place - 1] != " ":
        yield Refused(NO_INDEX, place), place
    elif word.isalpha() and re.search(r"\^-?[\d.]+$", text[max(place - 30, 0) : place]):
        yield Refused("it is unclear whether this is in the exponent. Add brackets", place), place
    elif before != "%":
        yield None, place


def _joins_factors(source: Source, place: int) -> bool:
    """Whether one factor ends just before this place and another starts at it."""
    word, before = source.tokens[place].word, source.tokens.word_before(place)
    is_closed = before in BRACKETS.values()
    is_letter = len(before) < 3 and before.isalpha() and (before in source or before in ("pi", "π", "e"))
    is_touching = before.isalpha() and source.text[place - 1] != " " and word in BRACKETS
    is_number = before[-1:].isnumeric() or before in ("!", "%")
    if not (is_closed or is_number or is_letter or is_touching):
        return False
    if word[:1].isdigit() or word in BRACKETS:
        return word in BRACKETS or is_closed
    return bool(source.name_at(place) or constant_at(source, place) or _is_call(source, place))


def _is_call(source: Source, place: int) -> bool:
    is_bracketed = any(source.text.startswith("(", end) for _, end in _function(source, place))
    return is_bracketed or any(READERS["unary"](source, place))


def _function(source: Source, place: int) -> Iterator[tuple[Node, int]]:
    word = source.tokens[place].word
    if (own := source.name_at(place)) and own[0].gives == FUNCTION:
        yield own
        return
    if (
        word == "mod"
        or (word == "c" and word not in source)
        or (source.command == "meaning" and word.isidentifier())
    ):
        end = found_word.end() if (found_word := WORD.match(source.text, place)) else place
        if source.text.startswith("(", end):
            yield Literal("comb" if word == "c" else source.text[place:end].lower(), place, ""), end
        return
    module = MODULE.match(source.text, place)
    found = scan_function(source.text, module.end() if module else place)
    name = source.name_at(place)
    if not found or (name and name[1] > found[1]):
        return
    # In Python and JavaScript, log is the natural one.
    is_natural = module and found[0].name == "log"
    if found[0].example:
        yield Literal("natural log of" if is_natural else found[0].name, place, ""), found[1]


def _functions_of(*arguments: range) -> Reader:
    def reader(source: Source, place: int) -> Iterator[tuple[Node, int]]:
        found = scan_function(source.text, place)
        if found and found[0].example and found[0].name not in ("npv", "round"):
            is_hidden = arguments[0] != MANY and source.name_at(place)
            if not is_hidden and (
                found[0].arguments in arguments or (found[0].name == "log" and arguments[0] != MANY)
            ):
                yield Literal(found[0].name, place, ""), found[1]

    return reader


def _word_if(test: Callable[[Source, str], object], most: int = 1) -> Reader:
    words = _phrases(lambda source, words: "" if test(source, words.lower()) else None, most)
    return lambda source, place: [(None, end) for _, end in words(source, place)]


def _every(source: Source, words: str) -> Operand | None:
    unit = UNIT_OF.get(_PER_PERIOD.get(words.lower(), ""))
    return Amount(Fraction(1), named(unit)) if unit else None


def _per_period(source: Source, words: str) -> Operand | None:
    """Reads a word such as "monthly" or "pcm" as the unit that a rate is wanted in."""
    one = None if " " in words else _every(source, words)
    return Target([one.unit.inverse]) if isinstance(one, Amount) else None


def _ratio(source: Source, place: int) -> Iterator[tuple[Node, int]]:
    """Reads the parts of a ratio such as 2:3:4 as a list. Slashes may part percentages, as in 60/40."""
    pattern = r"\d{1,6}(?: ?([:/]) ?\d{1,6}(?: ?\1 ?\d{1,6}){0,20})(?![\d.])"
    found = re.compile(pattern).match(source.text, place)
    parts = [int(part) for part in re.findall(r"\d+", found[0])] if found else []
    if found and (found[1] == ":" or sum(parts) == 100):
        items = [Literal(Amount(Fraction(part)), place, str(part)) for part in parts]
        yield apply("[]", items, place), found.end()


def _digits(base: int) -> Reader:
    def reader(source: Source, place: int) -> Iterator[tuple[Node, int]]:
        found = re.compile(r"\w+(?: [01]{4}\b)*" if base == 2 else r"\w+").match(source.text, place)
        if found and len(found[0]) <= 1000 and set(found[0].lower()) <= set("0123456789abcdef"[:base] + " "):
            number = int(found[0].replace(" ", ""), base)
            text = format(number, {2: "#b", 8: "#o", 16: "#x"}[base])
            yield from (
                []
                if found[0].lower() in source
                else [(Literal(Amount(Fraction(number)), place, text), found.end())]
            )

    return reader


def _number_that(fit: Callable[[str], bool]) -> Reader:
    return _phrases(
        lambda _, words: Amount(Fraction(int(words))) if words.isdecimal() and fit(words) else None, 1
    )


def _roman(source: Source, words: str) -> Operand | None:
    """Reads a Roman numeral in its standard form only, so that no word passes for one by accident."""
    number, rest = 0, words.upper()
    for letters, size in ROMAN.items():
        while rest.startswith(letters):
            number, rest = number + size, rest.removeprefix(letters)
    is_proper = number and equals(Amount(Fraction(number), style="roman")).split()[1] == words.upper()
    return Amount(Fraction(number)) if is_proper else None


def _clock(*, may_have_place: bool) -> Reader:
    def reader(source: Source, place: int) -> Iterator[tuple[Node, int]]:
        found = scan_time(source.text, place, source.today, is_loose=":" in source.text[place : place + 3])
        if found and (may_have_place or isinstance(found.value, ToolError) or not any(found.value[1:])):
            yield candidate(source, place, found)

    return reader


def _date(*, past: bool) -> Reader:
    return lambda source, place: [
        candidate(source, place, found)
        for found in [scan_date(source.text, place, source.today, past=past)]
        if found
    ]


def _country(source: Source, words: str) -> Operand | None:
    from tool_agent.reading.countries import find_country

    return find_country(words) if words[0].isalpha() and words[-1] not in ",()" else None


def _weekday(source: Source, words: str) -> Operand | None:
    return None if position(words.lower(), WEEKDAYS) is None else Day(read_date(words, source.today))


_currency = _units_that(lambda unit: unit.has("money"))
_often = _phrases(lambda source, words: _HOW_OFTEN.get(words.lower()), 3)

# Only these can start with a digit.
_OF_DIGITS: dict[str, Reader] = {
    "fraction": _fraction,
    "ratio": _ratio,
    "bits": _digits(2),
    "octits": _digits(8),
    "hexits": _digits(16),
    "radix": _number_that(lambda digits: len(digits) < 4 and int(digits) not in (2, 8, 10, 16)),
    "stamp": _number_that(lambda digits: len(digits) in (9, 10, 12, 13)),
    "clock": _clock(may_have_place=False),
    **dict.fromkeys(("departure", "arrival"), _clock(may_have_place=True)),
    "day": _date(past=False),
    "past": _date(past=True),
    "period": _phrases(
        lambda source, words: read_period(words, source.today) if words[-1] != "," else None, 7
    ),
    "unwritten": _unwritten,
    "label": naming.read_label,
}
READERS: dict[str, Reader] = {
    **_OF_DIGITS,
    "minus": _sign("-", "minus", "negative"),
    "plus": _sign("+"),
    "exponent": _exponent,
    "scale": _scale,
    "suffix": _suffix,
    "function": _function,
    "unary": _functions_of(ONE_ARGUMENT, range(1, 3)),
    "statistic": _functions_of(MANY),
    "name": naming.read_name,
    "signature": naming.read_signature,
    "input": naming.read_input,
    "heading": naming.read_heading,
    "item": naming.read_item,
    "word": _word_if(lambda source, word: word.isalpha()),
    "unknown": _word_if(lambda source, words: words == source.unknown, 5),
    "unit": _unnamed(_units_that(lambda unit: unit.above, may_be_refused=True)),
    "units": _several(_unit_or_notation),
    "timeunit": _time_unit,
    "wanted": _units_that(lambda unit: not unit.above),
    "currency": _currency,
    "currencies": _several(_currency),
    "code": _phrases(_code, 1),
    "cash": _phrases(_one_of_currency, 1),
    "one": _unnamed(_one),
    "size": lambda source, place: [*_scale(source, place)] or _unnamed(_one)(source, place),
    **dict.fromkeys(("zone", "origin", "destination"), _zone),
    "zones": _several(_zone),
    "place": _place,
    "country": _phrases(_country, 5),
    "none": _phrases(lambda _, words: "" if re.fullmatch("(?i)(public |bank )?holidays", words) else None, 2),
    "weekday": _phrases(_weekday, 1),
    "numeral": _unnamed(_phrases(_roman, 1)),
    "mortgage": _phrases(lambda source, word: "" if word.lower() in _MORTGAGES else None, 2),
    **dict.fromkeys(("often", "compounded"), _often),
    "every": _phrases(_every, 3),
    "periodic": _unnamed(_phrases(_per_period, 1)),
}
