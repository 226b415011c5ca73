"""Compares the results of two workings of one question, by value and unit."""

from dataclasses import replace
from itertools import product
from typing import NamedTuple

from tool_agent.check.backing import backing, opposites
from tool_agent.check.facts import Fact, Facts, Origin, facts_in
from tool_agent.check.verdicts import Verdict
from tool_agent.prose.measures import MONEY, PERCENT

MAX_FIGURES = 50
_NOWHERE = Origin("", 0)


class StatedFigures(NamedTuple):
    """An answer's `results`, with the main one first, and `all` of its figures."""

    results: list[Verdict]
    all: list[Verdict]

    def not_in(self, other: "StatedFigures") -> list[Verdict]:
        return [
            ours for ours in self.results if not any(_agree(ours, each) for each in other.all[:MAX_FIGURES])
        ]


def agreement(
    first: StatedFigures, second: StatedFigures
) -> tuple[bool | None, Verdict | None, Verdict | None]:
    """Whether two answers agree, or None if they cannot be compared, and the figure of each that shows it."""
    if not (first.results and second.results):
        return None, None, None
    ours, theirs = first.not_in(second), second.not_in(first)
    for one, other in product(ours, theirs):
        if _is_comparable(one, other):
            return False, one, other
    for one, other in product(first.results, second.results):
        if _agree(one, other):
            return True, one, other
    # An answer may have all of the other's several results and go a step further. But if it has the
    # other's only result as a step on the way, then the two have answered differently.
    for side, missing in (first, ours), (second, theirs):
        if side.results[1:] and not missing:
            return True, side.results[0], side.results[0]
    one, other = first.results[0], second.results[0]
    return False if _is_comparable(one, other) else None, one, other


def _is_comparable(one: Verdict, other: Verdict) -> bool:
    """A bare number compares with any amount. A sum of money and a percentage answer different parts."""
    kinds = {one.cues.mention.kind, other.cues.mention.kind}
    are_amounts = kinds.isdisjoint(("date", "clock", "offset"))
    return len(kinds) == 1 or (are_amounts and kinds != {MONEY, PERCENT})


def _agree(one: Verdict, other: Verdict) -> bool:
    """They are written alike, or each is a fair rounding of the other's exact value.

    So $55 agrees with $54.99 if both round one result, but $27 does not agree with $27.40.
    """
    ours, theirs = _as_written(one), _as_written(other)
    if len(ours) == len(theirs) == 1 and ours[0].date and theirs[0].date:
        return all(a == b or not (a and b) for a, b in zip(ours[0].date, theirs[0].date, strict=True))
    says_theirs, says_ours = _says(one, theirs), _says(other, ours)
    if says_theirs == says_ours:
        return says_theirs
    return _says(one, other.facts[:1] or theirs) and _says(other, one.facts[:1] or ours)


def _as_written(verdict: Verdict) -> list[Fact]:
    """The figure as a result, with any scale that its working has and any minus that its words carry."""
    cues, own = verdict.cues, verdict.facts[0] if verdict.facts else None
    facts = list(facts_in(cues.mention, _NOWHERE, cues.spelling))
    if own and own.number is None and len(facts) > 1:
        return [own]  # 01/02/2027 and 7:30 have two readings each, and the working says which is meant.
    for fact in facts:
        fact.is_outcome = True
        if own and cues.mention.scale == 1:
            fact.scale = own.scale
    is_less = cues.says_less or (own and (own.number or 0) < 0)
    return facts + [replace(f, number=-f.number) for f in facts if is_less and f.number and f.number > 0]


def _says(verdict: Verdict, facts: list[Fact]) -> bool:
    known = Facts()
    for fact in facts:
        known.add(fact)
    cues = verdict.cues
    return bool(backing(known, cues) or ((cues.says_less or cues.is_in_a_fall) and opposites(known, cues)))
