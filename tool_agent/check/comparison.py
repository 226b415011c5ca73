"""Compares the results of two workings of one question, by value and unit."""

from itertools import product

from tool_agent.check.backing import backing, opposites
from tool_agent.check.facts import Fact, Facts, Origin, facts_in
from tool_agent.check.measures import MONEY, PERCENT
from tool_agent.check.verdicts import Verdict

MAX_FIGURES = 50
_NOWHERE = Origin("", 0)


def agreement(
    first: list[Verdict], second: list[Verdict], bold: set[Verdict]
) -> tuple[bool | None, Verdict | None, Verdict | None]:
    """Whether two answers agree, or None if they cannot be compared, and the figure of each that shows it.

    Each list has an answer's figures, with the main one first.
    """
    if not (first and second):
        return None, next(iter(first), None), next(iter(second), None)
    first, second = first[:MAX_FIGURES], second[:MAX_FIGURES]
    sides = (first, second), (second, first)
    # An answer in several parts may give them in another order, or may leave one part out.
    found = [next((each for each in theirs if _agree(ours[0], each)), None) for ours, theirs in sides]
    if _is_comparable(first[0], second[0]) and not _agree(first[0], second[0]):
        # A result that the other answer has only as a step on the way is a different result.
        are_results = (
            x and (x in bold or bold.isdisjoint(theirs)) for x, (_, theirs) in zip(found, sides, strict=True)
        )
        if not all(are_results):
            return False, first[0], second[0]
    lone = [
        [v for v in ours if v in bold and not any(_agree(v, x) for x in theirs)] for ours, theirs in sides
    ]
    for one, other in product(*lone):
        if one.cues.mention.kind == other.cues.mention.kind:
            return False, one, other
    if found[0]:
        return True, first[0], found[0]
    return (True, found[1], second[0]) if found[1] else (None, first[0], second[0])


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
    says_theirs, says_ours = _says(one, theirs), _says(other, ours)
    if says_theirs == says_ours:
        return says_theirs
    return _says(one, other.facts[:1] or theirs) and _says(other, one.facts[:1] or ours)


def _as_written(verdict: Verdict) -> list[Fact]:
    facts = list(facts_in(verdict.cues.mention, _NOWHERE, verdict.cues.spelling))
    for fact in facts:
        fact.is_outcome = True
    return facts


def _says(verdict: Verdict, facts: list[Fact]) -> bool:
    known = Facts()
    for fact in facts:
        known.add(fact)
    cues = verdict.cues
    return bool(backing(known, cues) or (cues.says_less and opposites(known, cues)))
