"""Verifies a total, a difference or a multiple that an answer gives of its own figures without the sum.

The words have to say which it is. A search of every sum would back a wrong figure by chance.
"""

import re
from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations

from tool_agent.prose.cues import Cues

MAX_TERMS = 10  # the nearest figures
_DIFFERENCE = re.compile(
    r"\b(?:differen\w+|left|remain\w+|balance|short|refund\w*|sav\w+|extra|additional|gap|change|more|less|other|rest)\b"
)
_COUNT = re.compile(r"(?<![\d.,$£€])\b(?:([2-9]|1\d)(?![\d.,:%/-])|(both|two|twice|doubles?)\b|(three)\b)")


def unstated_sum(cues: Cues, verified: list[Cues], *, is_aside: bool) -> str:
    """The sum of the answer's verified figures that gives this one, or nothing.

    A small whole number is easily hit by chance, so it is tried only as an aside to a verified result.
    """
    mention, number = cues.mention, cues.mention.numbers[0]
    like = [
        other
        for other in verified
        if other.mention.kind == mention.kind
        and (not number.measures or other.mention.numbers[0].measures[0].is_same(number.measures[0]))
    ]
    nearest = sorted(like, key=lambda other: abs(other.mention.start - mention.start))[:MAX_TERMS]
    terms = [
        (other.mention.numbers[0].value, other.prose.text[other.mention.start : other.mention.end])
        for other in sorted(nearest, key=lambda other: other.mention.start)
    ]
    start = cues.prose.lower.rfind("\n", 0, mention.start) + 1
    line = cues.prose.lower[max(start, mention.start - 100) : mention.start] + cues.after.partition("\n")[0]
    if number.step == 1 and mention.size < (10 if number.measures or is_aside else 100):
        return ""
    totals = {other.mention.numbers[0].value for other in nearest if other.is_aggregate}
    return next((said for value, said in _sums(cues, terms, totals, line) if value == number.value), "")


def _sums(
    cues: Cues, terms: list[tuple[Fraction, str]], totals: set[Fraction], line: str
) -> Iterator[tuple[Fraction, str]]:
    counts = {int(match[1] or (2 if match[2] else 3)) for match in _COUNT.finditer(line)}
    is_difference = cues.is_difference or _DIFFERENCE.search(cues.nearby)
    if cues.is_aggregate:
        runs = (terms[first:last] for first, last in combinations(range(len(terms) + 1), 2))
        for group in (*combinations(terms, 2), *(run for run in runs if run[2:])):
            yield sum((value for value, _ in group), Fraction()), " + ".join(text for _, text in group)
    for (low, less), (high, more) in combinations(sorted(terms), 2):
        if is_difference or high in totals:  # A total's other part needs no words of its own.
            yield high - low, f"{more} - {less}"
    for value, text in terms:
        if cues.is_aggregate or text.lower() in line:
            yield from ((count * value, f"{count} * {text}") for count in counts)
