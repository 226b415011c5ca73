"""Verifies the working that a text shows: an equation, or a conversion beside its source."""

import re
from contextlib import suppress
from fractions import Fraction
from itertools import accumulate
from typing import NamedTuple

from tool_agent.errors import ToolError
from tool_agent.prose.measures import PERCENT, TEMPERATURE, TIME, Measure, converted, measures_of, rough
from tool_agent.prose.mentions import Mention, Number
from tool_agent.prose.text import Prose
from tool_agent.quantities.digits import decimal_string
from tool_agent.quantities.printing import equals
from tool_agent.quantities.values import Amount
from tool_agent.reading.regions import Region

MAX_SUMS = 100  # in one text
MAX_TERMS = 30
_ABOUT = r"(?:~ ?|≈ ?|(?:about|around|roughly|approximately|approx\.|exactly|just|or) )?"
_EQUALS = re.compile(rf"\)*(?: [a-z]+)?? ?(?:[=≈]|is|equals?|is equal to|gives|makes|comes to) ?{_ABOUT}")
_OPERATOR = re.compile(
    r"\)*(?: [a-z]{3,12}(?= [^a-z]))? ?([-+*/÷^x]|times|plus|minus|divided by|multiplied by|of) ?\(*"
)
_GOES_ON = re.compile(
    r"\)* ?(?:[-+*/÷^x] ?\(*\W?\d|[²³!]\W)| (?:remainder|r ?\d|with \d+ left|times|plus|minus)"
)
_OPEN_START = re.compile(
    r"(?:[\w)] ?[-+*/÷^√] ?|[\w√]\(|\b(?:of|root|mod|times|plus|minus|by|from|and) |√ ?|\d(?: (?!\())?)\(*\Z"
)
_BESIDE = re.compile(rf" ?(?:(?P<sure>\(|[=≈→]|is|equals)|, or|or|/|, which is|, that is|,) ?{_ABOUT}")
_CHANGE = re.compile(r"\)? (?:\w+er|above|below|diff|rise|drop|of)")


class Worked(NamedTuple):
    """What the `terms` come to. `is_right` is None if rounding or a convention may explain the gap."""

    terms: list[Mention]
    is_right: bool | None
    written: str
    value: Amount
    scale: Fraction = Fraction(1)  # It is right only if the terms are in this scale, which the result names.

    @property
    def says(self) -> str:
        return f"{self.written} {equals(self.value, readable=True)}"


def verify(prose: Prose, mentions: list[Mention], region: Region) -> dict[Mention, Worked]:
    """The figures that the text says follow from others, each with whether it does."""
    found: dict[Mention, Worked] = {}
    lower, sums = prose.lower, 0
    for index, mention in enumerate(mentions):
        last = mentions[index - 1]
        is_near = index and mention.start - last.end <= 30
        if not (is_near and mention.numbers and last.numbers) or mention.is_in_name:
            continue
        if sums < MAX_SUMS and _EQUALS.fullmatch(lower, last.end, mention.start):
            terms = _terms(lower, mentions[max(index - MAX_TERMS, 0) : index])
            if terms and not _GOES_ON.match(lower, mention.end):
                sums += 1
                if worked := _equation(prose, terms, mention, region):
                    found[mention] = worked
                continue
        if sums < MAX_SUMS and (terms := _bracketed(lower, last, mentions[index : index + MAX_TERMS])):
            sums += 1
            if (worked := _equation(prose, terms, last, region)) and worked.is_right:
                found.setdefault(last, worked)
        elif last.kind == mention.kind and (joint := _BESIDE.fullmatch(lower, last.end, mention.start)):
            _add_conversion(found, prose, last, mention, is_sure=bool(joint["sure"]))
    return found


def _add_conversion(
    found: dict[Mention, Worked], prose: Prose, first: Mention, second: Mention, *, is_sure: bool
) -> None:
    """Either of the two may be the one that a tool gave."""
    if worked := _conversion(prose, first, second, is_sure):
        found[second] = worked
    if (back := _conversion(prose, second, first, False)) and back.is_right:
        found.setdefault(first, back)


def _terms(lower: str, before: list[Mention]) -> list[Mention]:
    """The whole sum that ends with the last of these, or nothing if a part of it cannot be read."""
    terms = before[-1:]
    for term in reversed(before[:-1]):
        is_signed = lower[terms[0].start] == "-" and terms[0].start - term.end < 2
        if not term.numbers or not (is_signed or _OPERATOR.fullmatch(lower, term.end, terms[0].start)):
            break
        terms.insert(0, term)
    start = terms[0].start
    lead = lower[max(start - 16, 0) : start].rpartition("\n")[2]
    is_open = _OPEN_START.search(lead) and not lead.rstrip("(").endswith(("result of ", "value of ", "and "))
    is_sum = terms[1:] or "/" in lower[start : terms[0].end].partition(" ")[0]
    is_plain = all(not (term.is_in_name or term.clocks) for term in terms)
    return terms if is_sum and is_plain and not is_open else []


def _bracketed(lower: str, figure: Mention, after: list[Mention]) -> list[Mention]:
    """The terms in brackets after a figure, as in "$174 ($94 + $80)"."""
    if not re.fullmatch(r"(?: [a-z]+){0,2} \(", lower[figure.end : after[0].start]):
        return []
    terms = after[:1]
    for term in after[1:]:
        if not (term.numbers and _OPERATOR.fullmatch(lower, terms[-1].end, term.start)):
            break
        terms.append(term)
    is_closed = re.match(r"(?: [a-z]+){0,2}\)", lower[terms[-1].end : terms[-1].end + 30])
    return terms if terms[1:] and is_closed else []


def _equation(prose: Prose, terms: list[Mention], result: Mention, region: Region) -> Worked | None:
    """Work the sum out with its units and without them, since an answer may leave some out."""
    values = [value for bare in (False, True) if (value := _value(prose, terms, region, bare=bare))]
    if not values:
        return None
    gaps = [_gap(number, value) for value in values for number in result.numbers]
    written = _balanced(prose.text[terms[0].start : terms[-1].end])
    if min(gaps) <= 0.5:
        return Worked(terms, True, written, values[0])
    short = Number(result.numbers[0].value / result.scale, result.numbers[0].step / result.scale)
    if result.scale > 1 and min(_gap(short, value) for value in values) <= 0.5:
        return Worked(terms, True, written, values[0], result.scale)
    is_excused = _is_excused(prose, terms, result, values, min(gaps), written)
    return Worked(terms, None if is_excused else False, written, values[0])


def _is_excused(
    prose: Prose, terms: list[Mention], result: Mention, values: list[Amount], gap: float, written: str
) -> bool:
    """Whether rounded terms, a dash that is no minus, or a change of unit may explain a gap."""
    size, step = abs(rough(result.numbers[0].value)), rough(result.numbers[0].step)
    is_exact = all(term.numbers[0].step == 1 for term in terms) and values[-1].figure.denominator == 1
    is_hedged = re.search(r"[≈~]|about|around|rough|approx", prose.lower[terms[-1].end : result.start])
    is_close = gap < 1 or gap * step <= size * (0.05 if is_hedged else 0 if is_exact else 0.005)
    is_a_dash = (
        re.fullmatch(r"[^-+*/÷^]*-[^-+*/÷^]*", written)
        and "=" not in prose.lower[terms[-1].end : result.start]
    )
    has_other_units = len({term.kind for term in (*terms, result)} - {"", PERCENT}) > 1 and not any(
        m.kind == result.kind for m in measures_of(values[0])
    )
    return is_close or bool(is_a_dash) or has_other_units


def _term_text(prose: Prose, term: Mention, *, bare: bool) -> str:
    value = term.numbers[0].value
    digits, ends = decimal_string(value)
    digits = digits if ends and value >= 0 else f"({value})"
    if term.kind == PERCENT:
        return f"{digits}%"
    return digits if bare or not term.kind else prose.spelling(term)


def _value(prose: Prose, terms: list[Mention], region: Region, *, bare: bool) -> Amount | None:
    # The calculator is slow to import, and many answers have no sum.
    from tool_agent.calc.sheet import value_of
    from tool_agent.calc.work import Surroundings

    line = ""
    for term, following in zip(terms, [*terms[1:], None], strict=True):
        number = term.numbers[0]
        line += _term_text(prose, term, bare=bare)
        if following and (joint := _OPERATOR.fullmatch(prose.lower, term.end, following.start)):
            if joint[1] == "of" and term.kind != PERCENT and number.value.denominator == 1:
                return None  # 3 of 4
            line += ")" * joint[0].count(")") + f" {joint[1]} " + "(" * joint[0].count("(")
        elif following:
            line += " + "
    line = _balanced(line)
    with suppress(ToolError):
        if len(line) < 300 and not re.search(r"\^ \(*\d{4}|\^.*\^", line):
            value = value_of(line, Surroundings(region=region))
            return value if isinstance(value, Amount) else None
    return None


def _balanced(line: str) -> str:
    """A sum that was cut out of a text, with the brackets that it lost at each end."""
    depths = [0, *accumulate((char == "(") - (char == ")") for char in line)]
    return "(" * -min(depths) + line + ")" * (depths[-1] - min(depths))


def _gap(number: Number, value: Amount) -> float:
    """How far a figure is from a value, in steps of its last digit."""
    figures = [value.figure]
    own, other = measures_of(value)[:1], number.measures[:1]
    if own and other and own[0].kind == other[0].kind and own[0].size:
        figures = [converted(value.figure, own[0].unit, other[0].unit) or Fraction(0)]
    elif other and other[0].kind == PERCENT and not own:
        figures.append(value.figure * 100)
    elif value.is_percentage and not other:
        figures.append(value.figure / 100)
    return min(rough(abs(figure - number.value) / number.step) for figure in figures)


def _conversion(prose: Prose, source: Mention, result: Mention, is_sure: bool) -> Worked | None:
    """Check "12 km (7.5 miles)". Either side may be rounded, and a cook's 1 cup (250 ml) is not wrong."""
    first, second = source.numbers[0], result.numbers[0]
    pairs = [
        (a, b) for a in first.measures for b in second.measures if a.kind == b.kind and a.size and b.size
    ]
    is_restated = bool(source.parts) != bool(result.parts) or not any(a.is_same(b) for a, b in pairs)
    if not (pairs and is_restated) or source.clocks or result.clocks:
        return None
    a, b = pairs[0]
    if (value := converted(first.value, a.unit, b.unit)) is None:
        return None
    is_change = a.kind == TEMPERATURE and _CHANGE.match(prose.lower, max(source.end, result.end))
    is_right = _is_converted(first, second, rough(value), pairs[0], is_change=bool(is_change))
    written = prose.spelling(source)
    return Worked([source], is_right if is_sure else is_right or None, written, Amount(value, b.unit))


def _is_converted(
    first: Number, second: Number, value: float, units: tuple[Measure, Measure], *, is_change: bool
) -> bool | None:
    """`value` is the first in the second's unit. None if rounding or another meaning may explain the gap."""
    (a, b), given, stated = units, rough(first.value), rough(second.value)
    ratio, gap, step = a.size / b.size, abs(value - stated), rough(second.step)
    is_round = second.value % 5 == 0 and step == 1
    place = min(second.roundness, abs(stated) / 25) if is_round else 0
    gap = min(gap, abs(given * ratio - stated)) if is_change else gap
    if gap <= max(step, place, 5 * (is_round and abs(stated) > 100)) * 0.500001:
        return True
    back = rough(first.step) * ratio / 2 if abs(given) >= 10 or first.step < 1 else 0
    is_unrelated = a.kind == TIME and not 0.8 < stated / (value or 1) < 1.25  # 2 days (16 hours)
    is_near = gap <= max(back, abs(stated) * 0.07 * is_round)
    return None if is_near or is_unrelated else False
