"""What can fill each kind of slot in a wording. A slot's name, less any digit, is its kind.

These are the open slots, which take any part of a line that gives the right kind of value.
A closed slot has a reader of its own, in readers.py.
"""

import re
from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

from tool_agent.calc.source import Source
from tool_agent.calc.tree import (
    AMOUNT,
    CLOCK,
    COUNT,
    DAY,
    DURATION,
    EITHER,
    LIST,
    MEASURE,
    MONEY,
    NUMBER,
    PERCENTAGE,
    PRICE,
    TIME,
    TRUTH,
    Apply,
    Literal,
    Name,
    Node,
    Refused,
    Target,
    apply,
    is_applied,
    kind_of_unit,
    walk,
    written_amount,
)
from tool_agent.quantities.calendar import SECONDS_A_DAY
from tool_agent.quantities.values import Amount, meanings_of
from tool_agent.reading.amounts import undecided
from tool_agent.reading.numbers import scan_fraction
from tool_agent.reading.times import WrittenTime
from tool_agent.reading.units.vocabulary import named

# Given the line, a part of it and the places where that starts and ends, it gives what the slot makes of it.
Fitting = Callable[[Source, Node, int, int], list[Node]]

_UNSURE = (AMOUNT, EITHER, LIST)
_AMOUNTS = (NUMBER, COUNT, PERCENTAGE, MONEY, PRICE, DURATION, MEASURE, CLOCK, *_UNSURE)
_ALL = (*_AMOUNTS, DAY, TIME, TRUTH)
TIMES = (DAY, TIME, CLOCK, EITHER, LIST)


class Open(NamedTuple):
    """A slot that takes values of these kinds, and of those the ones that `fit`.

    `binds` names a precedence, if the slot takes only what binds that tightly.
    """

    kinds: tuple[str, ...]
    fit: Fitting | None = None
    binds: str = ""


def _if(test: Callable[[Node], object]) -> Fitting:
    return lambda source, node, start, end: [node] if test(node) else []


def _of_kind(*kinds: str, binds: str = "", test: Callable[[Node], object] = bool) -> Open:
    """A slot for values of these kinds.

    A value whose kind is not known yet is checked when it is worked out. A unit with several meanings takes
    those that fit, so 45m is minutes where a duration belongs.
    """

    def fit(source: Source, node: Node, start: int, end: int) -> list[Node]:
        if isinstance(node, Literal) and (amount := written_amount(node)) and amount.meanings:
            fitting = [unit for unit in amount.meanings if kind_of_unit(unit) in kinds]
            is_same = len(fitting) in (0, len(amount.meanings))
            node = node if is_same else node._replace(value=undecided(amount.figure, fitting))
        if node.gives in kinds or isinstance(node, Refused):
            return [node] if test(node) else []
        if node.gives not in _UNSURE or is_applied(node, "at", "is", "from_now") or not test(node):
            return []
        if binds and isinstance(node, Apply) and not (node.name.isidentifier() or node.name == "()"):
            return []
        return [apply("is", [node, Literal(", ".join(kinds), -1, "")], node.place, kinds[0])]

    # Pounds may be money, and m may be minutes.
    return Open((*kinds, *_UNSURE, *[MEASURE] * (MONEY in kinds or DURATION in kinds)), fit, binds)


def _is_headcount(node: Node) -> bool:
    """Whether it can be a number of people. In "4 people plus 20% tip", the tip is no part of it."""
    if _is_share(node):  # To split in half is not to divide by a half.
        return False
    return is_applied(node, "()") or all(each.gives not in (PERCENTAGE, MONEY) for each in walk(node))


def _is_share(node: Node) -> bool:
    """Whether it is a fraction in words, such as "half" or "quarters"."""
    amount = written_amount(node)
    return bool(isinstance(node, Literal) and amount and amount.figure < 1 and node.text[:1].isalpha())


def _multiplier(source: Source, node: Node, start: int, end: int) -> list[Node]:
    """Accepts what follows "times", unless that says how often, as in "3 times a day"."""
    period = written_amount(walk(node)[0]) if source.tokens[start].word in ("a", "an") else None
    is_one_period = period and period.figure == 1 and period.unit.kind == "time"
    return [] if is_one_period else [node]


def _unrounded(source: Source, node: Node, start: int, end: int) -> list[Node]:
    """Accepts what is not rounded yet, so that "round down 199 to the nearest 25" rounds once."""
    is_rounded = is_applied(node, "ceil", "floor") and source.tokens[start].word == "round"
    return [] if is_rounded else [node]


def _is_rated(node: Node) -> bool:
    """Whether it is an amount at a rate, or a list of those, such as "2 at £5, 3 at £4"."""
    while is_applied(node, "+") and is_applied(node.operands[1], "at"):
        node = node.operands[0]
    return is_applied(node, "at")


def _has_period(node: Node) -> bool:
    """Whether it is a written rate with a period, such as 3% a year."""
    return bool((rate := written_amount(node)) and rate.unit.below)


def _is_by_hour_or_night(node: Node) -> bool:
    """Whether a span can be charged at this price. By the day, it is unclear if both ends are paid for."""
    per = price.unit.below if (price := written_amount(node)) else None
    return bool(per and per.is_period and (per.kind == "thing" or per.size.factor < SECONDS_A_DAY))


def _measures(node: Node) -> bool:
    """Whether it can be a measure. In "£2.35 for 400 g per kg", "400 g per kg" cannot."""
    if node.gives == COUNT:
        return _is_headcount(node)
    amount = written_amount(node)
    return not (amount and amount.unit.below and not amount.unit.dimension)


def _not_ending_in(words: str, slot: Open) -> Open:
    """The slot, but for parts that end in one of the words."""

    def fit(source: Source, node: Node, start: int, end: int) -> list[Node]:
        if source.tokens.word_before(end) in words.split():
            return []
        return slot.fit(source, node, start, end) if slot.fit else [node]

    return slot._replace(fit=fit)


def _change(source: Source, node: Node, start: int, end: int) -> list[Node]:
    """Reads an increase or decrease. In "1/3 more than 60" the fraction may be a share of the 60."""
    fraction, amount = scan_fraction(source.text, start), written_amount(node)
    share = amount.figure if amount and not amount.unit and "." not in source.text[start:end] else None
    if fraction and source.tokens.after(fraction.end) == end and isinstance(fraction.value, Fraction):
        share = fraction.value
    if not share or share >= 1:
        return [node]
    percentage = Literal(Amount(share * 100, named("percent")), start, "")
    return [percentage] if source.text[start].isalpha() else [node, percentage]


def _share(source: Source, node: Node, start: int, end: int) -> list[Node]:
    """Reads the share before "of". A whole number is none, so "3 of 4" is not read.

    Nor is a sum: in "10 less than half of 50" the share is the half.
    """
    if is_applied(node, "+", "-") and node.gives != PERCENTAGE:
        return []
    if is_applied(node, "/", "//", "mod") and not source.tokens.splits_fraction(node.place):
        return [node] if any(each.gives == PERCENTAGE for each in walk(node)) else []
    amount = source.amount_in(node)
    is_whole = amount and not amount.unit and amount.figure.denominator == 1 and amount.figure
    return [] if is_whole else [node]


def _divisor(source: Source, node: Node, start: int, end: int) -> list[Node]:
    """Keeps a fraction whole after ÷, so that 3 ÷ 3/4 divides by three quarters."""
    fraction = scan_fraction(source.text, start)
    return [] if fraction and fraction.end > end else [node]


def _worked(source: Source, node: Node, start: int, end: int) -> list[Node]:
    """Accepts a bracket, a name or a call, which a unit may follow. A written number has its unit already."""
    return [node] if isinstance(node, Apply | Name) and start < end and node[0] != "unit" else []


def _written(source: Source, node: Node, start: int, end: int) -> list[Node]:
    """Accepts an amount that is written out after a space. The A of A$4 is no article."""
    return [node] if written_amount(node) and source.text[start - 1 : start] in " " else []


def _working(source: Source, node: Node, start: int, end: int) -> list[Node]:
    """Accepts a part that counts business days."""
    words = source.text[max(start, end - 200) : end]
    return [node] if re.search(r"(?i)(?:business|work(?:ing)?|week|biz) ?day", words) else []


def _is_unzoned(node: Node) -> bool:
    """Whether a time may be given in a zone. It may not if it has just been given in another."""
    target = node.operands[1] if is_applied(node, "in") else None
    is_zoned = isinstance(target, Literal) and isinstance(target.value, Target) and target.value.zone
    return not is_zoned


def _may_hold_money(node: Node) -> bool:
    amount = written_amount(node)
    return not amount or not amount.unit.terms or any(unit.has("money") for unit in meanings_of(amount))


def _rate(source: Source, node: Node, start: int, end: int) -> list[Node]:
    """Accepts so much for each of a measure, such as 8000 miles a year or £3.50 / 400 g."""
    if is_applied(node, "/"):
        return [node] * bool((by := written_amount(node.operands[1])) and by.unit.kind not in ("", "thing"))
    return [node] * bool((amount := source.amount_in(node)) and amount.unit.below)


def _is_undated(node: Node) -> bool:
    return isinstance(node, Literal) and isinstance(node.value, WrittenTime) and not node.value.date


def _all_but(*kinds: str) -> tuple[str, ...]:
    return tuple(kind for kind in _ALL if kind not in kinds)


OPEN: dict[str, Open] = {
    "any": Open(_ALL),
    **dict.fromkeys(("a", "b", "c", "d", "first", "last"), Open(_AMOUNTS)),
    "truth": Open((TRUTH, EITHER)),
    "table": Open(_UNSURE, binds="atom"),
    "p": _of_kind(PERCENTAGE),
    "period_rate": _of_kind(PERCENTAGE, test=_has_period),
    "plain_rate": _of_kind(PERCENTAGE, test=lambda node: not _has_period(node)),
    "number": _of_kind(NUMBER, binds="atom"),
    "count": _of_kind(NUMBER, COUNT, test=_is_headcount),
    "money": _of_kind(MONEY),
    "funds": Open(_AMOUNTS, _if(_may_hold_money)),  # Money, a price, or what may turn out to be one.
    "pace": Open((MEASURE, AMOUNT), _rate),  # Any rate by a measure, and not only a runner's.
    "outlay": _not_ending_in("each", _of_kind(MONEY)),
    "price": _of_kind(PRICE),
    "tariff": _of_kind(PRICE, test=_is_by_hour_or_night),
    "duration": _of_kind(DURATION, CLOCK),
    # A duration with no "until" in it, since "days until June from May" does not add those days to May.
    "interval": _of_kind(
        DURATION, CLOCK, test=lambda node: not any(is_applied(x, "until") for x in walk(node))
    ),
    "flow": _of_kind(MEASURE),
    # In "3 500ml bottles" the space is likelier to follow a count than to group digits.
    "pack_size": Open(
        (MEASURE,), _if(lambda x: isinstance(x, Literal) and not re.search(r"\d \d{3}", x.text))
    ),
    "measure": _of_kind(MEASURE, COUNT, MONEY, DURATION, test=_measures),
    "change": Open(_AMOUNTS, _change),
    "share": Open(_AMOUNTS, _share),
    "divisor": Open(_AMOUNTS, _divisor),
    "multiplier": Open(_AMOUNTS, _multiplier),
    "exact": _not_ending_in("rounded up down", Open(_AMOUNTS, _unrounded)),
    "worked": Open(_all_but(DAY, TIME, TRUTH, CLOCK, PERCENTAGE, PRICE), _worked),
    "unit_rate": _not_ending_in("total", Open(_all_but(PERCENTAGE))),
    # "Half a mile" is one amount.
    "halved": Open(
        _AMOUNTS, lambda line, node, start, end: [node] * (line.tokens[start].word not in ("a", "an"))
    ),
    "written": Open(_all_but(NUMBER), _written, "atom"),
    "basis": Open(
        _AMOUNTS, _if(lambda node: not (isinstance(node, Literal) and node.text.lower() == "quarter"))
    ),
    "parts": Open(
        _AMOUNTS, _if(lambda node: _is_headcount(node) if is_applied(node, "+", "-") else not _is_share(node))
    ),
    "food": Open((MEASURE,), _if(lambda node: (amount := written_amount(node)) and amount.substance), "atom"),
    "when": Open(TIMES),
    "time": Open((TIME, CLOCK, EITHER)),
    **dict.fromkeys(("date", "as_of"), Open((DAY, EITHER, LIST))),
    "unzoned": Open((TIME, CLOCK, EITHER, LIST), _if(_is_unzoned)),
    "undated": Open((TIME,), _if(_is_undated), "atom"),
    "shifted": Open(TIMES, _if(lambda node: isinstance(node, Apply) and node.name != "now")),
    "working": Open(_ALL, _working),
    "span": Open((DURATION,), _if(lambda node: is_applied(node, "to"))),
    "rated": Open((AMOUNT,), _if(lambda node: is_applied(node, "at"))),
    "purchases": Open((AMOUNT,), _if(_is_rated)),
    "equation": Open(
        _UNSURE, _if(lambda node: is_applied(node, "solve") or isinstance(node, Refused)), "question"
    ),
    "puzzle": Open(_AMOUNTS, lambda source, node, start, end: [node] * (" " in source.unknown)),
    # The terms of a loan, a saving or a journey.
    "principal": _of_kind(MONEY, NUMBER, binds="sum"),
    "regular": _of_kind(PRICE, MEASURE, binds="suffix"),
    "down": _of_kind(MONEY, PERCENTAGE, binds="atom"),
    **dict.fromkeys(("rate", "apr"), _of_kind(PERCENTAGE, binds="suffix")),
    **dict.fromkeys(("term", "elapsed", "travel"), _of_kind(DURATION, binds="suffix")),
}
