"""What can fill each kind of slot in a phrase. A slot's name, less any digit, is its kind."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from fractions import Fraction
from itertools import pairwise

from tool_agent.calc import journeys
from tool_agent.calc.cursor import is_number, outside_brackets
from tool_agent.calc.function_row import MANY
from tool_agent.calc.functions import CONSTANTS, functions
from tool_agent.calc.operands import WORD, Spans
from tool_agent.calc.targets import scan_target
from tool_agent.calc.terms import MISSING, OPTIONAL, ROLES, read_terms
from tool_agent.calc.tree import (
    AMOUNT,
    DAY,
    EITHER,
    TIME,
    Equation,
    Holiday,
    Literal,
    Name,
    Node,
    Operand,
    Refused,
    Target,
    Unread,
    apply,
    walk,
    written_amount,
)
from tool_agent.calc.work import meanings_of
from tool_agent.effort import check_in
from tool_agent.errors import ToolError, Unknown
from tool_agent.once import lazy_pattern
from tool_agent.quantities.printing import ROMAN, WEEKDAYS, equals
from tool_agent.quantities.quantity import LAST
from tool_agent.quantities.units import Unit
from tool_agent.quantities.values import Amount, Day
from tool_agent.reading.amounts import Undecided, undecided
from tool_agent.reading.countries import find_country
from tool_agent.reading.dates import read_date
from tool_agent.reading.periods import position, read_period, with_years
from tool_agent.reading.public_holidays import KNOWN_HOLIDAYS, holiday_key
from tool_agent.reading.times import scan_time
from tool_agent.reading.units.currencies import as_units
from tool_agent.reading.units.extent import scan_unit
from tool_agent.reading.zones import scan_zone

__all__ = ["OPTIONAL", "SLOT_NAMES", "missing", "read_slot"]

# Slots for the terms of a loan or a saving, and the roles that each must hold.
_TERMS: dict[str, set[str]] = {
    "terms": set(),
    "terms2": set(),
    "growth": {"rate", "term"},
    "compounding": {"compounded"},
}

_OPEN = {
    "a", "b", "c", "p", "any", "when", "date", "there", "duration", "distance", "working", "food", "money",
    "list",
}  # fmt: skip
Reader = Callable[[Spans, int, int], Node | None]


def read_slot(spans: Spans, slot: str, start: int, end: int, *, is_first: bool) -> dict[str, Node] | None:
    check_in()
    if slot == "journey":
        try:
            return journeys.read_journey(spans, start, end)
        except ToolError:
            return None
    if slot in _TERMS:
        terms = read_terms(spans, start, end, is_first=is_first)
        if slot == "growth" and re.search(
            r"(?i)loan|mortgage|borrow|debt|credit|disc|due|receiv", spans.text[start:end]
        ):
            return None
        return terms if terms and terms.keys() >= _TERMS[slot] else None
    try:
        node = _READERS[slot.rstrip("23")](spans, start, end)
    except (Unknown, Unread):
        return None
    except ToolError as problem:
        node = Refused(str(problem), start)
    return None if node is None else {slot: node}


def is_open(slot: str) -> bool:
    """Whether it takes a whole expression, which may hold phrases of its own."""
    return slot.rstrip("23") in _OPEN


def missing(names: Iterable[str]) -> str:
    """What to say of the terms of a loan that a line leaves out."""
    return next((MISSING[name] for name in MISSING if name in names), "")


def _giving(*kinds: str) -> Reader:
    def read(spans: Spans, start: int, end: int) -> Node | None:
        node = spans.read(start, end)
        return node if node.gives in kinds else None

    return read


def _holding(*kinds: str) -> Reader:
    """An amount, which if it is written out has a unit of one of these kinds."""

    def read(spans: Spans, start: int, end: int) -> Node | None:
        node = spans.read(start, end)
        amounts = [amount for each in walk(node) if (amount := spans.amount_in(each))]
        units = [amount.unit for amount in amounts]
        if "time" in kinds and "length" not in kinds and len(amounts) == 1:
            node, units = _as_time(node, amounts[0])
        is_open = not amounts or any(isinstance(each, Refused) or each.gives != AMOUNT for each in walk(node))
        return (
            node
            if node.gives in (AMOUNT, EITHER) and (is_open or any(u.kind in kinds for u in units))
            else None
        )

    return read


def _as_time(node: Node, amount: Amount) -> tuple[Node, list[Unit]]:
    """Where a duration is wanted, 45m is minutes and 2w is weeks."""
    times = [unit for unit in meanings_of(amount) if unit.kind == "time"]
    if not (times and isinstance(node, Literal) and isinstance(amount, Undecided)):
        return node, [amount.unit]
    return node._replace(value=undecided(amount.figure, times)), times


def _whole(read: Callable[[Spans, str], Operand | None]) -> Reader:
    def literal(spans: Spans, start: int, end: int) -> Node | None:
        words = spans.text[start:end]
        value = read(spans, words) if len(words) <= 100 else None
        return None if value is None else Literal(value, start, words)

    return literal


def _there(spans: Spans, start: int, end: int) -> Node | None:
    """A day or time, where "9am in Paris" is Paris's 9am."""
    try:
        node = spans.plain(start, end, in_means_origin=True)
    except Unread:
        node = spans.read(start, end)
    return node if node.gives != AMOUNT else None


def _working(spans: Spans, start: int, end: int) -> Node | None:
    """Something that counts business days."""
    is_about = re.search(r"(?i)(?:business|work(?:ing)?|week|biz) ?days?", spans.text[start:end])
    return spans.read(start, end) if is_about else None


def _clock(spans: Spans, start: int, end: int) -> Node | None:
    """A time as it is written, with no place."""
    found = scan_time(spans.text[:end], start, spans.today, is_loose=":" in spans.text[start:end])
    if not found or found.end < end or found.sure().place or found.sure().date:
        return None
    return Literal(found.sure(), start, spans.text[start:end])


def _zone(spans: Spans, words: str) -> Operand | None:
    found = scan_target(words, 0, TIME, spans.home)
    return found.sure() if found and found.end == len(words) and found.sure().zone else None


def _currency(spans: Spans, words: str) -> Operand | None:
    return Target(units) if re.fullmatch("[A-Za-z]{3}", words) and (units := as_units(words)) else None


def _place(spans: Spans, words: str) -> Operand | None:
    found = None if words.lower() in spans.names else scan_zone(words, 0, is_whole=True)
    return found.sure() if found else None


def _target(*, of_time: bool) -> Reader:
    def read(spans: Spans, words: str) -> Operand | None:
        found = scan_target(words, 0, AMOUNT, spans.home)
        if not found or found.end < len(words) or not (target := found.sure()).meanings:
            return None
        is_time = target.meanings[0].kind in ("time", "working time") and words.lower().endswith("s")
        return target if is_time or not of_time else None

    return _whole(read)


def _per(spans: Spans, words: str) -> Operand | None:
    """What a price is wanted for: "per month"."""
    found = scan_target(words, 0, AMOUNT, spans.home)
    target = found.sure() if found and found.end == len(words) else None
    return target if target and target.meanings and not target.meanings[0].above else None


def _price(spans: Spans, start: int, end: int) -> Node | None:
    node = spans.plain(start, end)
    amount = spans.amount_in(node)
    return node if amount and amount.unit.priced_by else None


def _one(spans: Spans, words: str) -> Operand | None:
    """A unit with no number, as in "km to miles"."""
    found = None if words.lower() in spans.names else scan_unit(words, 0, spans.home, is_target=True)
    if not found or found.end < len(words) or not found.sure()[0].above or words.lower() in _NOT_ALONE:
        return None
    return undecided(Fraction(1), found.sure())


_NOT_ALONE = ("turn", "point", "hand", "chain", "cycle", "all", "try", "a", "us", "in")


def _money(spans: Spans, start: int, end: int) -> Node | None:
    node = _whole(_one)(spans, start, end) or spans.plain(start, end)
    amount = spans.amount_in(node)
    return node if amount and amount.unit.kind == "money" else None


def _food(spans: Spans, start: int, end: int) -> Node | None:
    node = spans.plain(start, end)
    return node if (amount := written_amount(node)) and amount.substance else None


def _list(spans: Spans, start: int, end: int) -> Node | None:
    text = spans.text
    cuts = [
        m.span()
        for m in outside_brackets(
            r",? (?:and|&|or) |[,;] |;|(?<!\d),|,(?!\d)", text, start, end, spans.closes
        )
    ]
    if not cuts:
        words = text[start:end]
        if re.search(r"(?<![\d.])\d{1,3}[ ,]\d{3}(?!\d)", words) and (" " in words or is_number(words)):
            return Refused(
                "these could be several numbers or one. Put a comma and a space between them", start
            )
        cuts = [
            m.span()
            for m in outside_brackets(
                r"(?<=[\d%]) (?=-?[\d$£€.])" if " " in words else ",", text, start, end, spans.closes
            )
        ]
    if not cuts:
        node = spans.read(start, end)
        return node if text[start] == "[" else None
    edges = [start, *(edge for cut in cuts for edge in cut), end]
    items = [spans.read(first, last) for first, last in list(pairwise(edges))[::2]]
    # In "3, 4 and 5 km", a unit after the last is for all.
    *others, last = map(written_amount, items)
    if (
        last
        and last.unit
        and all(other and not other.unit for other in others)
        and text[items[-1].place].isdigit()
    ):
        units = list(meanings_of(last))
        items[:-1] = [
            Literal(undecided(a.figure, units), item.place, "")
            for a, item in zip(others, items, strict=False)
            if a
        ]
    return apply("[]", items, start)


def _function(spans: Spans, words: str) -> Operand | None:
    name = re.sub(r"(.+) \(?(sample|population)\)?$", r"\2 \1", words.lower())
    function = functions().get(re.sub(r" (?:value|number)$", "", name))
    return function.name if function and function.arguments == MANY and function.name != "npv" else None


def _holiday(spans: Spans, words: str) -> Operand | None:
    """Such as "US Thanksgiving 2028" or "Ferragosto in Italy next year"."""
    words, years = with_years(words.lower(), spans.today), []
    if year := re.search(r"(?:,? (?:in|of|for))?,? (\d{4})\b", words):
        words, years = words[: year.start()] + words[year.end() :], [int(year[1])]
    name, _, place = words.removeprefix("the ").partition(" in ")
    if not re.fullmatch(r"[^\W\d][^\d=+*/]*", name) or years == [0]:
        return None
    key, country = holiday_key(name), find_country(place) if place else ""
    first, _, rest = name.partition(" ")
    if not country and key not in KNOWN_HOLIDAYS and _is_holiday(rest) and holiday_key(rest):
        with suppress(Unknown):
            key, country = holiday_key(rest), find_country(first)
    if key in KNOWN_HOLIDAYS or (key and _is_holiday(name)) or (country and years):
        return Holiday(key, years[0] if years else None, country)
    return None


def _is_holiday(name: str) -> bool:
    is_plain = re.search(
        r"\b(?:what|which|a|per|the|of|any|every|each|business|working|to|one|last|first|next|good|bad|nice|my)\b",
        name,
    )
    return holiday_key(name) in KNOWN_HOLIDAYS or (name.endswith((" day", " holiday")) and not is_plain)


def _digits(base: int) -> Reader:
    def read(spans: Spans, words: str) -> Operand | None:
        try:
            return Amount(Fraction(int(words.replace(" ", "") if base == 2 else words, base)))
        except ValueError:
            return None

    def prefixed(spans: Spans, start: int, end: int) -> Node | None:
        node = _whole(read)(spans, start, end)
        amount = written_amount(node) if node else None
        return (
            Literal(amount, start, format(int(amount.figure), {2: "#b", 8: "#o", 16: "#x"}[base]))
            if amount
            else None
        )

    return prefixed


def _roman(spans: Spans, words: str) -> Operand | None:
    """Only a numeral as we would write it, so that no word passes for one by accident."""
    number, rest = 0, words.upper()
    for letters, size in ROMAN.items():
        while rest.startswith(letters):
            number, rest = number + size, rest.removeprefix(letters)
    is_proper = equals(Amount(Fraction(number), style="roman")).split()[1] == words.upper()
    return Amount(Fraction(number)) if number and is_proper and words.lower() not in spans.names else None


_IN_WORDS = lazy_pattern(r"(?i)\b(what number|which number|a number)\b")


def _equation(spans: Spans, start: int, end: int) -> Node | None:
    """The unknown is the one word that has no meaning yet, or else one that the line names."""
    text = spans.text[:end]
    asked = re.compile(
        rf"(?i)(?:for )?({WORD})(?:[:,]| in| if| when| where| given)? (?=[^=]*\b\1\b|[^=]*\d\1\b|.*=.*\1)"
    ).match(text, start)
    if asked and (text.startswith("for ", start) or asked[0].strip() != asked[1]):
        start = asked.end()
    elif asked := re.compile(rf"(?i),? (?:solve )?for ({WORD})$").search(text, start):
        text = text[: asked.start()]
    if re.fullmatch(r"[\w.?]+ ?: ?[\w.?]+ ?(?:=|::) ?[\w.?]+ ?: ?[\w.?]+", text[start:]):  # A proportion.
        text = text[:start] + text[start:].replace("::", "==").replace(":", "/").replace("?", "x")
    signs = list(re.compile(r"(?i)==?| equals ").finditer(text, start))
    if not signs and (asked := _IN_WORDS.search(text, start)):
        signs = list(re.compile(r"(?i) (?:is|gives|makes) ").finditer(text, start))
    if len(signs) != 1 or spans.unknown:
        return None
    sign = signs[0]
    words = dict.fromkeys(word.lower() for word in re.findall(WORD, text[start:]))
    free = [word for word in words if word not in spans.names and word not in functions()]
    free = [word for word in free if len(word) == 1 or not scan_unit(word, 0, is_target=True)]
    free = sorted(free, key=lambda word: (word in CONSTANTS, word != "x", len(word) > 1))
    is_asked = text[:start].lower().rstrip().endswith("solve")
    for unknown in (
        [asked[1].lower()] if asked else [*free[:4], *(["x"] if is_asked and "x" in words else [])]
    ):
        line = spans.with_unknown(unknown, text + spans.text[len(text) :])
        left, right = line.attempt(start, sign.start()), line.attempt(sign.end(), len(text))
        sides = [side for side in (left, right) if side]
        names = [node for side in sides for node in walk(side) if isinstance(node, Name | Refused)]
        is_there = any(isinstance(node, Refused) or node.name == unknown for node in names)
        if (
            left
            and right
            and is_there
            and not (isinstance(right, Name) and right.name == unknown and len(unknown) > 1)
        ):
            return Literal(Equation(left, right, unknown), start, text[start:])
    return None


def _last(spans: Spans, start: int, end: int) -> Node | None:
    """A conversion with nothing before it is of the last result."""
    found = (
        scan_target(spans.text[:end], start, spans.names[LAST], spans.home) if LAST in spans.names else None
    )
    if not found or found.end < end:
        return None
    return apply("in", [Name(LAST, start, spans.names[LAST]), Literal(found.sure(), start, "")], start)


_READERS: dict[str, Reader] = {
    **dict.fromkeys(("a", "b", "c"), _giving(AMOUNT, EITHER)),
    "any": _giving(AMOUNT, EITHER, DAY, TIME),
    "p": _holding("proportion"),
    "duration": _holding("time", "working time"),
    "distance": _holding("length", "data", "volume", "mass", "money", "energy", "thing"),
    "when": _giving(DAY, TIME, EITHER),
    "date": _giving(DAY),
    "there": _there,
    "working": _working,
    "clock": _clock,
    "zone": _whole(_zone),
    "currency": _whole(_currency),
    "stamp": _whole(
        lambda spans, words: Amount(Fraction(words)) if re.fullmatch(r"\d{9,10}|\d{12,13}", words) else None
    ),
    "place": _whole(_place),
    "period": _whole(lambda spans, words: read_period(words, spans.today)),
    "country": _whole(lambda spans, words: find_country(words)),
    "none": _whole(
        lambda spans, words: "" if words.lower() in ("holidays", "public holidays", "bank holidays") else None
    ),
    "holiday": _whole(_holiday),
    "unit": _target(of_time=False),
    "timeunit": _target(of_time=True),
    "one": _whole(_one),
    "wanted": _whole(_per),
    "priced": _price,
    "money": _money,
    "food": _food,
    "weekday": _whole(
        lambda spans, words: (
            Day(read_date(words, spans.today)) if position(words.lower(), WEEKDAYS) is not None else None
        )
    ),
    "last": _last,
    "list": _list,
    "function": _whole(_function),
    "bits": _digits(2),
    "octits": _digits(8),
    "hexits": _digits(16),
    "numeral": _whole(_roman),
    "equation": _equation,
}
SLOT_NAMES = (*_READERS, *ROLES, *journeys.ROLES)
