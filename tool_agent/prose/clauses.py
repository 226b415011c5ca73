"""The layout of a text: its lines, the headings that they stand under, and their clauses."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from tool_agent.prose.mentions import Mention

_PLAIN, _TABLE = 1, 1000  # the depths of lines
_BULLET = re.compile(r"( *)[-*+] ")
_BREAK = re.compile(
    r"(?=[.!?。|,;—: ])(?:(?P<stop>[.!?。](?: |$))|(?P<cell>\|)|[,;] |—| [-/*] |:(?= )"
    r"| (?=(?:and|but|while|whereas|with|vs|versus|compared|against|so|when|which)\b))"
)
_LIST_JOINT = re.compile(r",? (?:and|or|&) (?:in |on )?|, | ?[-/] ?| to ")


class Label(NamedTuple):
    """Words of a text that say what a figure is of. A quantity matches it by having any of its `words`.

    With no words it could mean anything, as "later" does. A vague one, such as "morning", counts only
    against a quantity that has a word of its aspect. A weak one is loosely tied to the figure, so it may
    count in the figure's favour but never against it.
    """

    start: int
    end: int
    aspect: str
    words: frozenset[str]
    is_vague: bool = False
    is_weak: bool = False


@dataclass(eq=False, slots=True)
class Clause:
    start: int
    end: int
    sentence: int
    cell: int  # its column in a table, or 0
    is_lead: bool  # It ends in a colon or a dash, near the start of its line.
    labels: list[Label] = field(default_factory=list)
    mentions: list[Mention] = field(default_factory=list)

    def of(self, aspect: str) -> list[Label]:
        return [label for label in self.labels if label.aspect == aspect]

    def has(self, kind: object) -> bool:
        return any(mention.kind == kind and not mention.is_year for mention in self.mentions)


def clauses_of(
    lower: str, start: int, end: int, mentions: list[Mention], labels: list[Label]
) -> list[Clause]:
    """The clauses of one line, each with its share of the line's figures and labels."""
    clauses = list(_split(lower, start, end, _unbreakable(lower, mentions, labels)))
    if len(clauses) == 1:
        clauses[0].labels, clauses[0].mentions = labels, mentions
        return clauses
    starts = [clause.start for clause in clauses]
    for label in labels:
        clauses[max(bisect_right(starts, label.start) - 1, 0)].labels.append(label)
    for mention in mentions:
        clauses[max(bisect_right(starts, mention.start) - 1, 0)].mentions.append(mention)
    return clauses


def _unbreakable(lower: str, mentions: list[Mention], labels: list[Label]) -> list[tuple[int, int]]:
    """A clause never ends inside a figure or a label, or inside a list such as "Kyoto and Oslo".

    In "18 °C in Kyoto and Oslo has 4 °C", Kyoto comes right after its figure and so begins no list.
    """
    spans = [*((x.start, x.end - 1) for x in labels), *((x.start, x.end - 1) for x in mentions)]
    for a, b in pairwise(labels):
        if a.aspect == b.aspect and _LIST_JOINT.fullmatch(lower, a.end, b.start):
            index = bisect_right(mentions, a.start - 1, key=lambda mention: mention.start)
            if not (index and a.start - mentions[index - 1].end <= 5 and not mentions[index - 1].dates):
                spans.append((a.start, b.end - 1))
    return sorted(spans)


def _split(lower: str, start: int, end: int, unbreakable: list[tuple[int, int]]) -> Iterator[Clause]:
    sentence = cell = reach = index = 0
    first = start
    for match in _BREAK.finditer(lower, start, end):
        while index < len(unbreakable) and unbreakable[index][0] <= match.start():
            reach, index = max(reach, unbreakable[index][1]), index + 1
        if match.start() < reach:
            continue
        if lower[start : match.start()].strip(" -*#"):
            is_lead = match[0] in (":", "—", " - ") and match.start() - first < 60
            yield Clause(start, match.start(), sentence, cell, is_lead)
        start = match.end()
        sentence += bool(match["stop"] or match["cell"])
        cell += bool(match["cell"])
    if lower[start:end].strip() or not lower[first:start].strip(" -*#|.:,;—/!?。"):
        yield Clause(start, end, sentence, cell, False)


def headings_of(text: str, lines: list[int], has_figure: Callable[[int], bool]) -> dict[int, tuple[int, ...]]:
    """The lines that each line stands under, the nearest first: a table's header, bullets, headings."""
    headings, was_blank = {}, False
    stack: list[tuple[int, int]] = []
    for line, (start, end) in enumerate(pairwise(lines)):
        if not (words := text[start:end].rstrip()):
            was_blank = True
            continue
        depth = _depth(words, partial(has_figure, line))
        if depth is None and was_blank and stack and stack[-1][1] < line - 2:
            stack.clear()
        is_row = depth == _TABLE and bool(stack) and stack[-1][0] == _TABLE and not was_blank
        while stack and not is_row and stack[-1][0] >= (_PLAIN if depth is None else depth):
            stack.pop()
        if stack:
            headings[line] = tuple(above for _, above in reversed(stack[-4:]))
        if depth is not None and not is_row:
            stack.append((depth, line))
        was_blank = False
    return headings


def _depth(line: str, has_figure: Callable[[], bool]) -> int | None:
    """How deeply a line is nested, or None if no other line can stand under it."""
    if line.lstrip().startswith("|"):
        return _TABLE
    if _BULLET.match(line) or line[0] == " ":
        return _PLAIN + len(line) - len(line.lstrip())
    if line[0] == "#":
        return len(line) - len(line.lstrip("#")) - 10
    is_title = len(line) < 80 and line[-1] not in ".!?" and not has_figure()
    return 0 if is_title or line.endswith(":") else None
