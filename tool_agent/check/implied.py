"""What a bare result is in, going by the question and the files: its scale, its period and its unit."""

import re
from fractions import Fraction
from itertools import product
from math import prod

from tool_agent.check.facts import Fact
from tool_agent.check.label_words import NAME, stem
from tool_agent.check.question import Question
from tool_agent.prose.cells import SCALE_NAMES
from tool_agent.prose.cues import Cues
from tool_agent.prose.everyday import is_everyday
from tool_agent.prose.measures import MONEY, PERCENT, TIME, Measure
from tool_agent.quantities.quantity import Quantity
from tool_agent.quantities.values import Amount

_PERIODS = {
    "hour": "hourly",
    "day": "daily",
    "week": "weekly|pw",
    "month": "monthly|pcm",
    "quarter": "quarterly",
    "year": "yearly|annually|annual|per annum",
}
_IN_A_YEAR = {12: "month", 52: "week", 365: "day"}
_PERIOD_OF_WORD = {stem(word): period for period, each in _PERIODS.items() for word in each.split("|")}
_PERIOD_AFTER = re.compile(
    rf" (?:(?:an?|per|each|every) (?:calendar )?({'|'.join(_PERIODS)})|({'|'.join(_PERIODS.values())}))\b"
)
_PERIOD_BEFORE = re.compile(
    rf"(?:\A|\n|[-|.] |\b(?:the|your|an?) )({'|'.join(_PERIODS.values())})"
    r"(?: [a-z]+)?(?::| is| of| \|) (?:about )?\Z"
)
_PER_ITEM = re.compile(r"\b(?:per (?!year|annum|month|quarter)|price|each|eps|dividend|ratio|times|rate\b)")


def lacks_scale(cues: Cues, fact: Fact, is_main: bool) -> bool:
    """Whether a figure from a table "in millions" is given as it stands, in an answer that names no scale."""
    mention = cues.mention
    is_per_item = _PER_ITEM.search(f"{cues.opening} {cues.nearby} {fact.label.lower()}")
    if not fact.scale.is_sure or fact.number is None or cues.is_working or is_per_item:
        return False
    if fact.kind == PERCENT or cues.next_word in ("percentage", "points", "point", "pp"):
        return False
    if mention.size > 2 * abs(fact.number):  # It is written out in full.
        return False
    scaled, is_quotient = list(map(_is_scaled, fact.inputs)), "/" in fact.working
    if is_quotient and sum(scaled) > 1 and not fact.constants:  # In a ratio, the scale cancels out.
        return False
    # With no currency it could be a count or a ratio, unless it is a cell or a sum of cells.
    is_of_cells = fact.origin.is_user or fact.kind == MONEY or (set(scaled) == {True} and not is_quotient)
    return mention.kind == MONEY or (mention.kind == "" and is_main and is_of_cells)


def _is_scaled(given: Fact) -> bool:
    """A small whole number that only may have the scale is likelier a count, as the 2 of 234 / 2 is."""
    return bool(given.scale.factors) and (given.scale.is_sure or given.number not in range(11))


def with_scale(fact: Fact) -> str:
    names = (f"{name}s" for factor, name in SCALE_NAMES.items() if factor in fact.scale.factors)
    return f"{fact.says}, in {' or '.join(names)}"


def other_period(cues: Cues, fact: Fact) -> str:
    """The period that the result is for, if the figure is said to be for another."""
    measures = cues.mention.numbers[0].measures
    if not (own := _period_of(fact)):
        return ""
    per = measures[0].per.name(plural=False) if measures and measures[0].per else ""
    if not per and (after := _PERIOD_AFTER.match(cues.after)):
        per = after[1] or _PERIOD_OF_WORD[stem(after[2])]
    if not per and (before := _PERIOD_BEFORE.search(cues.before)):
        per = _PERIOD_OF_WORD[stem(before[1])]
    return own if per in _PERIODS and own != per else ""


def _period_of(fact: Fact) -> str:
    """By its unit, by what its tool says, by a last step such as "/ 12", or by its name."""
    if fact.measures and fact.measures[0].per:
        return name if (name := fact.measures[0].per.name(plural=False)) in _PERIODS else ""
    if not isinstance(quantity := fact.said, Quantity) or not fact.number:
        return ""
    if "paid" in quantity.of:
        return _PERIOD_OF_WORD.get(stem(quantity.of["paid"]), "")
    if factors := [factor for factor in _IN_A_YEAR if factor in fact.constants]:
        return _period_by_last_step(fact, quantity, factors)  # `hourly_job = $42 * 35 * 52` is for a year.
    named = {_PERIOD_OF_WORD[word] for word in fact.words.of(NAME) if word in _PERIOD_OF_WORD}
    return named.pop() if len(named) == 1 else ""


def _period_by_last_step(fact: Fact, quantity: Quantity, factors: list[int]) -> str:
    terms = {x.figure for x in (*quantity.inputs, *quantity.steps) if isinstance(x, Amount)}
    terms |= {each.number for each in fact.inputs if each.number}
    number = fact.number or Fraction(0)
    if divided := [_IN_A_YEAR[factor] for factor in factors if number * factor in terms]:
        return divided[0]
    return "year" if any(number / factor in terms for factor in factors) else ""


def other_units(cues: Cues, fact: Fact, question: Question) -> str:
    """The units of the figures behind a bare sum, if they cannot give the unit that the answer puts on it.

    14 * 11, from a question in feet, may be feet or square feet, but not square metres.
    """
    stated = [measure for measure in cues.mention.numbers[0].measures if measure.size]
    units = _units_behind(fact) if stated and not fact.measures else None
    if not units or len(units) > 3:
        return ""
    # The question may hold a rate: 10 hours at 2 hours a day is 5 days, and 4 gallons may take 4 cups.
    is_small = all(is_everyday(each.number) for each in fact.inputs if each.number)
    if (is_small or stated[0].kind == TIME) and is_in_asked_unit(cues, question):
        return ""
    ratios = [
        prod(unit.size**power for unit, power in zip(units, powers, strict=True)) / measure.size
        for powers in product(range(-1, 4), repeat=len(units))
        for measure in stated
        if _dimension(units, powers) == dict(measure.unit.dimension)
    ]
    # The margin is for a gallon or a ton that has two sizes.
    is_possible = not ratios or any(0.8 < ratio < 1.25 for ratio in ratios)
    return "" if is_possible else " and ".join(unit.unit.name() for unit in units)


def is_in_asked_unit(cues: Cues, question: Question) -> bool:
    """Whether the question names the figure's unit. A currency does not count."""
    units = [measure.unit for measure in cues.mention.numbers[0].measures if measure.size]
    return bool(units) and stem(units[0].name().rpartition(" ")[2]) in map(stem, question.words)


def _units_behind(fact: Fact, depth: int = 0) -> list[Measure] | None:
    """None if one of the numbers in the sum could be a conversion factor."""
    if fact.constants or depth > 5:
        return None
    units: list[Measure] = []
    only_adds = isinstance(fact.said, Quantity) and not re.search(r"[*/^(]", fact.working)
    for each in fact.inputs:
        if each.measures:
            units += [] if each.kind in (MONEY, PERCENT) else each.measures[:1]
        elif each.inputs and (behind := _units_behind(each, depth + 1)) is not None:
            units += behind
        elif each.inputs or not (only_adds or (each.number or 0) in range(12)):
            return None
    return list(dict.fromkeys(units)) if all(unit.size for unit in units) else None


def _dimension(units: list[Measure], powers: tuple[int, ...]) -> dict[str, int]:
    total: dict[str, int] = {}
    for unit, power in zip(units, powers, strict=True):
        for name, own in unit.unit.dimension:
            total[name] = total.get(name, 0) + own * power
    return {name: power for name, power in total.items() if power}


def lacks_exchange_rate(cues: Cues, fact: Fact) -> bool:
    """Whether a bare sum on one currency is given in another."""
    stated = cues.mention.numbers[0].measures
    is_bare = fact.currency is not None and not fact.measures and cues.mention.kind == MONEY
    return is_bare and not any(fact.currency and measure.unit == fact.currency.unit for measure in stated)
