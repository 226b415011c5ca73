"""What may stand at a place in a line: amounts, dates, times, holidays, names and constants."""

import re
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import cache
from typing import Any

from tool_agent.calc.functions import CONSTANTS, PHYSICAL
from tool_agent.calc.source import WORD, Source
from tool_agent.calc.tree import Holiday, Literal, Name, Node, Refused, apply, has_doubtful_power
from tool_agent.errors import ToolError, Unknown
from tool_agent.quantities.quantity import LAST
from tool_agent.quantities.values import Amount, Day
from tool_agent.reading.amounts import scan_amount
from tool_agent.reading.dates import scan_date
from tool_agent.reading.numbers import scan_added_share, scan_fraction, scan_number
from tool_agent.reading.periods import with_years
from tool_agent.reading.spelling import Found
from tool_agent.reading.times import WrittenTime, may_be_date_or_time, may_hold_time, scan_time
from tool_agent.reading.units.extent import CURRENCY_SIGNS
from tool_agent.reading.units.vocabulary import named
from tool_agent.reading.zones import scan_zone

Candidate = tuple[Node, int]

MAX_HOLIDAY_TOKENS, MAX_HOLIDAY_LENGTH = 9, 70
MODULE = re.compile(r"(?i)(?:math|numpy|np)\.")
_PLAIN_NUMBER = re.compile(r"(\d{1,30})(?:\.(\d{1,30}))?(?= ?[+*^)\]]| [-/] |\.\.|$)")
_LAST = re.compile(r"(?i)(?:ans|answer|result|that|prev|previous(?: result| answer|(?! \w+ ?day))|_)(?!\w)")
_BEFORE_IT = {"round", "double", "triple", "halve", "divide", "multiply", "convert", "split", "of"}
_AFTER_ORIGIN = {"to", "in", "into", "is", "plus", "minus", "+", "-", "->", "→"}
# A rate is never cut short before these: $1500 a month is not $1500.
_PER = {"per", "a", "an", "each", "every", "/"}
_PHYSICAL_WORDS = {name.split()[0] for name in PHYSICAL}
_RECIPROCAL = r"(?<![\d.])1 ?/ ?\(|\)(?:\^\(?-1|⁻¹)"  # Of a bracket.
_NO_UNIT = re.compile(r"(?i)[cp]\d|n[cp]r ?\d|pi(?! rad)\b")  # After a number, as in 5C2 and 2 pi.
_CUSTOMARY_PARTS = {2, 3, 4, 5, 6, 8, 10, 16, 32, 64}


def operands_at(source: Source, place: int) -> list[Candidate]:
    if (plain := _PLAIN_NUMBER.match(source.text, place)) and not source.is_lenient:
        whole, part = plain.groups("")
        return [(Literal(Amount(Fraction(int(whole + part), 10 ** len(part))), place, plain[0]), plain.end())]
    if not place and source.text[-3:].isdecimal() and re.fullmatch(r"[1-9]\d*(?: [1-9]\d\d)+", source.text):
        return [(Refused("an operator is missing, or the digits need no spaces", place), len(source.text))]
    name = source.name_at(place)
    if (
        name
        and name[0].name == source.unknown
        and source.text[:place].lower().endswith(" for ")
        and name[1] == len(source.text)
    ):
        return []  # It says what to solve for.
    if name and source.tokens[source.tokens.after(name[1])].word in ("", "+", "*", ")", "="):
        return [name]  # Nothing longer can start with it.
    written = _times(source, place) or _amounts(source, place)
    if not source.text[place : place + 1].isdigit():
        written += (*_words(source, place), *_holidays(source, place))
    if not name:
        return written
    longer = [each for each in written if each[1] > name[1]]
    return [name, *longer] if not longer or name[0].name in ("a", "an") or source.is_lenient else longer


def candidate(source: Source, place: int, found: Found[Any]) -> Candidate:
    if isinstance(found.value, ToolError):
        return Refused(str(found.value), place), found.end
    return Literal(found.value, place, source.text[place : found.end]), found.end


def constant_at(source: Source, place: int) -> Candidate | None:
    module = MODULE.match(source.text, place)
    start = module.end() if module else place
    word = source.tokens[start].word
    return (apply(CONSTANTS[word], [], place), start + len(word)) if word in CONSTANTS else None


def time_with_origin(source: Source, place: int) -> Found[WrittenTime] | None:
    """Reads "3pm in London" as 3pm by London's clocks. A date may follow."""
    text, tokens = source.text, source.tokens
    is_loose = ":" in text[place : place + 3] or (source.is_lenient and source.command == "/time")
    time = scan_time(text, place, source.today, is_loose=is_loose) if may_hold_time(text, place) else None
    if not time or isinstance(time.value, ToolError) or time.value.place:
        return None
    joint = tokens[tokens.after(time.end)]
    zone = zone_at(source, joint.next) if joint.word in ("in", "from") else None
    if not zone:
        return None
    written, following = time.value._replace(place=text[joint.next : zone.end]), tokens.after(zone.end)
    start = tokens[following].next if tokens[following].word == "on" else following
    if not written.date and (day := scan_date(text, start, source.today)):
        return Found(written._replace(date=text[start : day.end]), day.end)
    return Found(written, zone.end)


def zone_at(source: Source, place: int) -> Found[Any] | None:
    """The time zone or place that starts here. A unit of time is never taken for a town."""
    word = source.tokens[place].word
    is_unit = word in ("h", "hr", "hrs", "hour", "hours", "day", "days", "decimal") or word[:3] == "sec"
    return None if is_unit or word in ("min", "mins", "minutes") else scan_zone(source.text, place)


def _times(source: Source, place: int) -> list[Candidate]:
    text, tokens = source.text, source.tokens
    is_loose = source.is_lenient and source.command == "/time"
    if not (may_be_date_or_time(text, place) or (is_loose and text[place : place + 1].isdigit())):
        found = None if source.name_at(place) else _place_first(source, place)
        return [candidate(source, place, found)] if found else []
    # In "3pm in London to Tokyo", London is where it is 3pm. In "3pm in London" it is where to look from.
    if origin := time_with_origin(source, place):
        following = tokens[tokens.after(origin.end)]
        word = tokens[following.next].word if following.word == "," else following.word
        if word in _AFTER_ORIGIN or " from " in text[place : origin.end]:
            return [candidate(source, place, origin)]
    when = scan_time(text, place, source.today, is_loose=is_loose) or scan_date(text, place, source.today)
    return [candidate(source, place, when)] if when else []


def _place_first(source: Source, place: int) -> Found[WrittenTime] | None:
    """Reads a time whose place comes first, such as "London 3pm"."""
    text, tokens = source.text, source.tokens
    zone = (
        scan_zone(text, place) if text[place : place + 1].isalpha() and may_hold_time(text, place) else None
    )
    start = tokens.after(zone.end) if zone else place
    while zone and tokens[start].word in (",", "at", "on"):
        start = tokens[start].next
    time = scan_time(text, start, source.today, is_loose=":" in text[start : start + 3]) if zone else None
    if not (zone and time) or isinstance(time.value, ToolError) or time.value.place:
        return None
    return Found(time.value._replace(place=text[place : zone.end]), time.end)


def _amounts(source: Source, place: int) -> list[Candidate]:
    text, tokens = source.tokens.for_amounts, source.tokens
    found = scan_amount(text, place, source.home, source)
    if not found:
        return []
    if name_or_unit := _parameter_as_unit(source, place, found):
        cause = f"{name_or_unit!r} may be the unit or the parameter here. Give the parameter another name"
        return [(Refused(cause, place), found.end)]
    if (slash := _slash_before_name(source, place, found.end)) and (
        shorter := list(_up_to(source, place, slash))
    ):
        return shorter
    number = scan_number(text, place)
    fraction = scan_fraction(text, place) if "/" in text else None
    if fraction and fraction.end < found.end and source.name_at(tokens.after(fraction.end)):
        number = fraction  # As in 1/2 b h.
    if not number or isinstance(number.value, ToolError) or number.end >= found.end:
        mixed = _mixed_number(source, place, fraction) if fraction else []
        return [candidate(source, place, found), *_shorter(source, place, found), *mixed]
    return _with_or_without_unit(
        source, place, found, Found(Amount(number.value), number.end), bool(fraction)
    )


def _mixed_number(source: Source, place: int, fraction: Found[Fraction]) -> list[Candidate]:
    """Reads 2-1/2 as one number too, if the signs around it have spaces and its own has none."""
    text, end = source.text, fraction.end
    stands_apart = text[:place].endswith(" ") or text.startswith(" ", end)
    if not (stands_apart and re.fullmatch(r"\d+-\d+/(?:2|4|8|16|32)", text[place:end])):
        return []
    return [(Literal(Amount(fraction.sure()), place, text[place:end].replace("-", " ")), end)]


def _with_or_without_unit(
    source: Source, place: int, found: Found[Amount], number: Found[Amount], is_fraction: bool
) -> list[Candidate]:
    """The amount, and its bare number too if the letters after that may be something else."""
    whole, text = candidate(source, place, found), source.tokens.for_amounts
    if text[number.end : found.end] in ("k", "K") and _is_about_a_run(source, number.sure()):
        return [whole, (Literal(Amount(number.sure().number, named("kilometre")), place, ""), found.end)]
    name = source.name_at(after := source.tokens.after(number.end))
    is_no_unit = (name and name[0].is_own) or _NO_UNIT.match(text, after)
    is_name_too = name and len(name[0].name) < 3 and (source.is_formula or after == number.end)
    if is_no_unit or is_name_too or (is_fraction and _may_divide(source, place, found)):
        bare = candidate(source, place, number)
        return [bare] if is_no_unit else [whole, bare]
    return [whole, *_shorter(source, place, found), *_before_power(source, place, found)]


def _is_about_a_run(source: Source, thousands: Amount) -> bool:
    """Whether the k of 10k may be kilometres, because the line also has a distance or a time in minutes."""
    context = r"(?i)\d:\d\d|\d{3} ?m\b|(?:km|mile|mins?|minutes)\b"  # A small number of m may be millions.
    has_price = re.search(rf"[{CURRENCY_SIGNS}]|\dp\b", source.text)  # As in 20k * 45p a mile.
    return thousands.figure <= 100 and not has_price and bool(re.search(context, source.text))


def _parameter_as_unit(source: Source, place: int, found: Found[Amount]) -> str:
    """A parameter that is used elsewhere, and is here written as a unit is: in $20/h or in 30 days."""
    for word in WORD.finditer(source.text, place + 1, found.end) if source.own or source.has_items else ():
        name, before = source.name_at(word.start()), source.text[place : word.start()]
        if not (name and name[0].is_own) or name[0].name == source.unknown:
            continue
        is_rate = re.search(r"[^\d./]", before) and re.search(r"\S/$| (?:per|an?) $", before)
        is_counted = len(word[0]) > 2 and re.fullmatch(r"[\d.,]+ ", before)
        # One use gives the parameter its name, and one is this.
        if (is_rate or is_counted) and WORD.findall(source.text.lower()).count(name[0].name) > 2:
            return word[0]
    return ""


def _slash_before_name(source: Source, place: int, end: int) -> int:
    """Where an amount stops because a name follows its slash, or 0 if it does not.

    It stops in 1/k, and in $5/h if h is a parameter. For any other name, the h of $5/h is as likely hours.
    """
    for slash in re.finditer(" ?/ ?", source.text[place:end]) if "/" in source.text else ():
        name = source.name_at(place + slash.end())
        if name and (
            name[0].is_own or source.text[place : place + slash.start()].replace(".", "").isdecimal()
        ):
            return place + slash.start()
    return 0


def _shorter(source: Source, place: int, found: Found[Amount]) -> Iterator[Candidate]:
    """Shorter amounts at the same place, which stop before a word that may not belong to the unit."""
    tokens, written = source.tokens, source.text[place : found.end]
    if not (source.is_lenient or "," in written or " and " in written or " per " in written):
        return
    is_ratio = isinstance(found.value, Amount) and not found.value.unit.dimension
    # In "£3.50 / 400 g per kg", the "per kg" may be what is wanted.
    joints = (", ", " and ", *[" per "] * (is_ratio and tokens.word_before(place) in ("/", "by")))
    for cut in tokens.ends(place, 16):
        word = tokens[tokens.after(cut)].word
        is_less_likely = (word[:1].isalpha() or word in (":", "%")) and (is_ratio or word not in _PER)
        if (
            cut < found.end
            and not scan_added_share(source.text, cut)
            and (source.text.startswith(joints, cut) or (source.is_lenient and is_less_likely))
        ):
            yield from _up_to(source, place, cut)


def _before_power(source: Source, place: int, found: Found[Amount]) -> Iterator[Candidate]:
    """The amount without its power, where the power may be for the number too, as in "pi * 5 cm^2"."""
    if not isinstance(found.value, Amount) or len(found.value.unit.terms) != 1 or found.value.unit.lone:
        return
    if (has_doubtful_power(found.value) or _may_be_length(source, place, found.end, found.value)) and (
        power := re.search(r"\^|\*\*|[²³⁴]| (?i:squared|cubed)", source.text[place : found.end])
    ):
        yield from _up_to(source, place, place + power.start())


def _may_be_length(source: Source, start: int, end: int, amount: Amount) -> bool:
    """Whether an area or a volume may be a length to a power. Alone, "5 cm squared" is an area.

    It may be in any product if the power is in words. Otherwise it may be in the formulas that raise a length
    to a power: a product with pi, the root of a sum, and a weight over a person's height squared.
    """
    others = {token.word for at, token in source.tokens.at.items() if not start <= at < end}
    if source.text[:end].lower().endswith((" squared", " cubed")) and others & {"*", "/", "times", "divided"}:
        return True
    is_height = amount.unit.name() == "square metres" and 1 < amount.figure < 2.3 and "kg" in others
    text, opening = source.text, source.tokens.bracket_around(start)
    is_times_pi = re.search(r"(?i)(?:\bpi|π|3\.14\d*)(?: ?[*x]| ?\d)|[*x] ?(?:pi\b|π|3\.14)", text)
    is_under_root = opening >= 0 and source.tokens.word_before(opening) in ("sqrt", "√")
    is_in_sum = is_under_root and re.search("[-+]", text[opening : source.tokens.closes[opening]])
    return bool(is_height or is_times_pi or is_in_sum)


def _up_to(source: Source, place: int, end: int) -> Iterator[Candidate]:
    found = scan_amount(source.tokens.for_amounts[:end], place, source.home, source)
    if found and found.end == end and isinstance(found.value, Amount):
        yield candidate(source, place, found)


def _may_divide(source: Source, place: int, found: Found[Amount]) -> bool:
    """Whether a fraction's unit may belong to its denominator, as in 1/100 ohm. It does not in 3/4 cup."""
    text = source.text
    fraction = scan_fraction(text, place)
    if not fraction or isinstance(fraction.value, ToolError) or isinstance(found.value, ToolError):
        return False
    *whole, top, bottom = map(int, re.split("[-/]", text[place : fraction.end]))
    is_customary = top < bottom and bottom in _CUSTOMARY_PARTS
    is_divided = text[place - 1 : place] in ("/", "^") or re.search(_RECIPROCAL, text)
    return not whole and (source.is_lenient or bool(is_divided) or not is_customary)


def _words(source: Source, place: int) -> Iterator[Candidate]:
    text, tokens = source.text, source.tokens
    word, whole = tokens[place].word, WORD.match(text, place)
    if (constant := constant_at(source, place)) and not (whole and whole.end() > constant[1]):
        yield constant
    for name in PHYSICAL if word in _PHYSICAL_WORDS else ():
        if text.lower().startswith(name, place):
            yield apply(name, [], place), place + len(name)
    start = tokens[place].next if word == "right" else place
    if tokens[start].word == "now":
        is_date = source.command == "/date"
        yield Literal(Day(source.today), place, "today") if is_date else apply("now", [], place), start + 3
    last = _LAST.match(text, place)
    if last or (word in ("it", "this") and tokens.word_before(place) in _BEFORE_IT):
        yield last_result(source, place), last.end() if last else place + len(word)


def last_result(source: Source, place: int) -> Name | Refused:
    if LAST in source:
        return source.name(LAST, place)
    return Refused("there is no earlier result in this conversation", place)


def _holidays(source: Source, place: int) -> Iterator[Candidate]:
    """Reads a holiday, such as "US Thanksgiving 2028".

    A name that is not widely known is tried only among the less likely readings.
    """
    if not source.text[place : place + 1].isalpha() or source.own:
        return
    from tool_agent.reading.public_holidays import KNOWN_HOLIDAYS

    words = source.text[place : place + MAX_HOLIDAY_LENGTH].lower()
    if source.is_lenient or any(map(words.__contains__, _holiday_stems())):
        for end in reversed(source.tokens.ends(place, MAX_HOLIDAY_TOKENS)):
            if not source.text[end - 1].isalnum():
                continue
            with suppress(ToolError):
                holiday = _holiday(with_years(source.text[place:end].lower(), source.today))
                if source.is_lenient or holiday.name in KNOWN_HOLIDAYS:
                    yield candidate(source, place, Found(holiday, end))
                    return


@cache
def _holiday_stems() -> set[str]:
    """A line that names a well-known holiday has one of these in it."""
    from tool_agent.reading.public_holidays import KNOWN_HOLIDAYS

    return {name.partition(" ")[0][:-1] for name in KNOWN_HOLIDAYS}


def _holiday(words: str) -> Holiday:
    from tool_agent.reading.countries import find_country
    from tool_agent.reading.public_holidays import KNOWN_HOLIDAYS, holiday_key

    years = []
    if year := re.search(r"(?:,? (?:in|of|for))?,? ([1-9]\d{3})\b", words):
        words, years = words[: year.start()] + words[year.end() :], [int(year[1])]
    name, _, place = words.partition(" in ")
    if not re.fullmatch(r"[^\W\d](?:[\w' .]|(?<=\w)-(?=\w))*", name) or re.search(r"\d", words):
        raise Unknown(words)
    key, (first, _, rest) = holiday_key(name), name.partition(" ")
    is_named = key in KNOWN_HOLIDAYS or _sounds_like_holiday(name)
    may_name_country = holiday_key(rest) in KNOWN_HOLIDAYS or (is_named and " " in rest)
    if not place and key not in KNOWN_HOLIDAYS and may_name_country:
        with suppress(Unknown):
            return Holiday(holiday_key(rest), years[0] if years else None, find_country(first))
    if key and (is_named or (place and years)):
        return Holiday(key, years[0] if years else None, find_country(place) if place else "")
    raise Unknown(words)


def _sounds_like_holiday(name: str) -> bool:
    plain = "what which a per the of any every each business working to one last first next good bad nice my"
    return name.endswith((" day", " holiday")) and set(plain.split()).isdisjoint(name.split())
