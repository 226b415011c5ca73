"""Turns the text of a wording into the steps by which a parser follows it.

word, "("     that token, in any letter case; brackets and bars go in quotes
(a|b c)       one of the choices
[a|b c]       one of the choices, or nothing
(a|b)...      the choices again and again, in any order; no slot is filled twice
{slot}        a value of some kind, from slots.py
word(s)       the word, with or without the s
<shorthand>   a piece of wording that the table has named
"""

import re
from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from tool_agent.calc.tokens import words_of

_PIECE = re.compile(r'"[^"]+"|\{\w+\}|<\w+>|\.\.\.|[][()|]|[^][(){}|"\s]+')
_OPTIONAL = re.compile(r'(?<!")\[[^][]*\](?:\.\.\.)?')


class Step:
    """A word or a slot of a wording, with the steps that may come after it."""

    def __init__(self, word: str = "", slot: str = "") -> None:
        self.word, self.slot, self.kind = word, slot, slot.rstrip("2")
        self.is_last = False
        self.words: dict[str, list[Step]] = {}
        self.slots: list[Step] = []

    @property
    def next_steps(self) -> list["Step"]:
        return [*(step for steps in self.words.values() for step in steps), *self.slots]

    def lead_to(self, steps: list["Step"]) -> None:
        for step in steps:
            following = self.slots if step.slot else self.words.setdefault(step.word, [])
            following += [] if step in following else [step]


class _Part(NamedTuple):
    first: list[Step]
    last: list[Step]
    may_be_empty: bool


def with_plurals(wording: str) -> str:
    return re.sub(r"([a-z]+)\(s\)", r"(\1|\1s)", wording) if "(s)" in wording else wording


def compile_wording(wording: str) -> Step:
    """Compiles a wording, and returns an empty step that leads to its first steps."""
    start, whole = Step(), _choices(deque(_PIECE.findall(wording)))
    start.lead_to(whole.first)
    for step in whole.last:
        step.is_last = True
    return start


def needed_words(wording: str, needs_of: Callable[[str], list[set[str]]]) -> list[set[str]]:
    """Sets of words. A line can fit the wording only if it has a word from each set.

    Finding them is quicker than compiling the wording, and spares most lines from doing so.
    """
    count = 1
    while count:
        wording, count = _OPTIONAL.subn("", wording)
    groups: list[list[list[set[str]]]] = [[[]]]  # For each open bracket, the needs of each of its choices.
    for piece in _PIECE.findall(wording):
        if piece == "(":
            groups.append([[]])
        elif piece == "|":
            groups[-1].append([])
        elif piece == ")":
            choices = groups.pop()
            groups[-1][-1] += [set().union(*map(rarest, choices))] if all(choices) else []
        elif piece[0] in "<{":
            groups[-1][-1] += needs_of(piece)
        elif piece != "...":
            groups[-1][-1].append({piece if piece.isalpha() else words_of(piece.strip('"'))[0]})
    return groups[0][0]


def rarest(needs: list[set[str]]) -> set[str]:
    """The set whose words are likely to be rarest. Long words are taken to be rarer than short ones."""
    return max(needs, key=lambda words: min(map(len, words))) if needs[1:] else needs[0]


def _choices(pieces: deque[str]) -> _Part:
    parts = [_sequence(pieces)]
    while pieces and pieces.popleft() == "|":
        parts.append(_sequence(pieces))
    first = [step for part in parts for step in part.first]
    last = [step for part in parts for step in part.last]
    return _Part(first, last, any(part.may_be_empty for part in parts))


def _sequence(pieces: deque[str]) -> _Part:
    first: list[Step] = []
    last: list[Step] = []
    may_be_empty = True
    while pieces and pieces[0] not in (")", "]", "|"):
        for part in _parts(pieces):
            for step in last:
                step.lead_to(part.first)
            first += part.first if may_be_empty else []
            last = [*last, *part.last] if part.may_be_empty else part.last
            may_be_empty &= part.may_be_empty
    return _Part(first, last, may_be_empty)


def _parts(pieces: deque[str]) -> list[_Part]:
    """Compiles the next piece of a wording. A word such as mark-up gives a part for each of its tokens."""
    piece = pieces.popleft()
    if piece not in ("(", "["):
        steps = [Step(slot=piece[1:-1])] if piece[0] == "{" else map(Step, words_of(piece.strip('"')))
        return [_Part([step], [step], False) for step in steps]
    group = _choices(pieces)
    if pieces and pieces[0] == "...":
        pieces.popleft()
        for step in group.last:
            step.lead_to(group.first)
    return [group._replace(may_be_empty=True) if piece == "[" else group]
