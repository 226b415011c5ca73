"""Finds subtotals, balances and turnovers by their figures alone, so in any language."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

from tool_agent.tools.tables.sums import are_beyond_chance

MIN_ROWS = 3  # Fewer whole numbers than this often add up to another by chance.
LAST_ROWS = 4


class LedgerRow(NamedTuple):
    """A row, with its number in the table. An empty cell's figure is 0."""

    number: int
    words: tuple[str, ...]
    figures: tuple[Any, ...]


def find_summaries(
    entries: Sequence[LedgerRow], *, is_whole: bool, is_dated: bool
) -> Iterator[tuple[int, str]]:
    """The rows that may not be data, each with the reason. If not `is_whole`, only the ends are judged."""
    for end, has_moved in _restated_balances(entries) if is_dated else ():
        if not has_moved:
            yield end.number, "may be an opening or a closing balance, since it only restates the balance"
    tests = (
        [
            (
                _repeated_summaries,
                "may be a subtotal or a balance, since the rows between lead to each such row",
            ),
            (_turnovers, "may be a turnover or a balance, since the payments one way add up to a last row"),
        ]
        if is_dated
        else [(_heads_of_groups, "may be a subtotal, since the rows below add up to it")]
    )
    for column in range(len(entries[0].figures)) if is_whole and entries else ():
        for test, reason in tests:
            yield from ((entry.number, reason) for entry in test(entries, column))


def first_deposits(entries: Sequence[LedgerRow]) -> list[int]:
    """The end rows that bring the balance up from nothing. An opening balance may look just the same."""
    return [end.number for end, has_moved in _restated_balances(entries) if has_moved]


def _restated_balances(entries: Sequence[LedgerRow]) -> Iterator[tuple[LedgerRow, bool]]:
    """The end rows that have a running balance, and either no amount or that balance as their amount.

    Each comes with whether its amount may have moved the balance.
    """
    seen = Counter(entry.words for entry in entries)
    for ends in (entries[:3], entries[:-4:-1]) if entries[2:] else ():
        end, second, third = (entry.figures for entry in ends)
        for at in range(len(end)) if seen[ends[0].words] == 1 else ():
            amounts, is_still = _amounts(end, at), end[at] == second[at]
            is_running = _leads_on(second, third, at) and (is_still or _leads_on(end, second, at))
            is_restated = not amounts or abs(end[at]) in amounts
            if end[at] and is_running and is_restated and abs(second[at]) not in _amounts(second, at):
                yield ends[0], bool(amounts) and not is_still


def _amounts(figures: Sequence[Any], balance: int) -> set[Any]:
    return {abs(figure) for index, figure in enumerate(figures) if figure and index != balance}


def _leads_on(one: Sequence[Any], other: Sequence[Any], balance: int) -> bool:
    return abs(one[balance] - other[balance]) in _amounts(one, balance) | _amounts(other, balance)


def _repeated_summaries(entries: Sequence[LedgerRow], column: int) -> Sequence[LedgerRow]:
    """The rows with the same words that always hold the sum of the rows between them, or differ by it."""
    figures = [entry.figures[column] for entry in entries]
    above = [0, *accumulate(figures)]
    alike = defaultdict(list)
    for place, entry in enumerate(entries):
        alike[entry.words].append(place)
    found: list[int] = []
    for places in alike.values():
        steps = [(figures[b] - figures[a], above[b] - above[a + 1]) for a, b in pairwise(places)]
        is_led = any(all(change == way * between for change, between in steps) for way in (1, -1))
        is_summed = all(figures[b] == above[b] - above[a + 1] for a, b in pairwise([-1, *places]))
        between = places[-1] - places[0] - len(steps)
        are_enough = (is_led and between >= MIN_ROWS) or (is_summed and between + places[0] > MIN_ROWS)
        found += places if are_enough and any(change for change, _ in steps) else []
    return [entries[place] for place in found]


def _heads_of_groups(entries: Sequence[LedgerRow], column: int) -> Sequence[LedgerRow]:
    """The first row of each group, if the whole table is groups whose first rows are the sums of the rest."""
    heads, left = [], 0
    sizes: list[int] = []
    for entry in entries:
        if left:
            left -= entry.figures[column]
            sizes[-1] += 1
        elif left := entry.figures[column]:
            heads.append(entry)
            sizes.append(0)
    are_enough = sum(size > 1 for size in sizes) > 1 and are_beyond_chance(e.figures[column] for e in heads)
    return heads if are_enough and not left else []


def _turnovers(entries: Sequence[LedgerRow], column: int) -> Sequence[LedgerRow]:
    """The last rows, from one that is the sum of the earlier rows with its sign, or with one of its words.

    The first row may be an opening balance, so the sum is also tried without it.
    """
    for place in range(max(len(entries) - LAST_ROWS, MIN_ROWS), len(entries)):
        own, words = entries[place].figures[column], set(entries[place].words)
        if not own or words <= {word for entry in entries[:place] for word in entry.words}:
            continue
        for start in (0, 1):
            above = [entry for entry in entries[start:place] if entry.figures[column] * own > 0]
            for group in (above, *([e for e in above if word in e.words] for word in words)):
                is_part = (1 if own % 1 else MIN_ROWS - 1) < len(group) < place - start
                if is_part and sum(entry.figures[column] for entry in group) == own:
                    return [*entries[:start], *entries[place:]]
    return ()
