"""The table of wordings, from wordings.txt, and how tightly each kind of wording binds."""

import re
from collections.abc import Iterable
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

from tool_agent.calc.patterns import Step, compile_wording, needed_words, rarest, with_plurals
from tool_agent.calc.readers import may_start
from tool_agent.calc.slots import OPEN, Fitting
from tool_agent.once import once

# Levels, from the loosest binding to the tightest.
(
    LINE, WHAT_IF, OR, AND, NOT, COMPARISON, STEP, AFTER_STEP, RANGE, BITS, SUM, SHARE, SPAN, PRODUCT,
    DIVISOR, FACTOR, SIGN, POWER, SUFFIX, ATOM,
) = range(20)  # fmt: skip
# No slot that touches another starts with one of these, so the wordings with such slots are not tried there.
_JOINTS = {"", *"+-*/^)]}=,", "to", "into", "of", "off", "at", "for", "with", "plus", "times", "..", "<", ">"}
OPERATORS = "Operators"  # The topic whose rows are the only ones in the meanings of the others.


class Precedence(NamedTuple):
    """How a wording binds to what stands on each side of it.

    A slot at its start takes what binds at the level `before` or tighter, and a slot at its end likewise
    `after`. The wording may itself stand in a slot of up to the level `within`, and an operator of up to the
    level `then` may follow it. Where those leave a choice, the line has a reading for each.
    """

    before: int
    within: int
    after: int
    then: int
    opens_line: bool = False  # It stands only at the start of a line, a bracket or a definition.
    may_follow_step: bool = False
    inside: int = WHAT_IF  # The level of a slot that has more of the wording after it.


def _from_the_left(level: int, after: int = 0, *, may_follow_step: bool = False) -> Precedence:
    return Precedence(level, level, after or level + 1, level, may_follow_step=may_follow_step)


PRECEDENCES = {
    "statement": Precedence(LINE, LINE, WHAT_IF, LINE, opens_line=True),
    # Like a statement, but it has a value, so it may follow a label or a name and =.
    "whole value": Precedence(WHAT_IF, WHAT_IF, WHAT_IF, LINE, opens_line=True),
    "what-if": Precedence(WHAT_IF, WHAT_IF, RANGE, STEP),
    "condition": Precedence(OR, WHAT_IF, OR, WHAT_IF),
    "comprehension": Precedence(WHAT_IF, WHAT_IF, OR, WHAT_IF),
    "or": _from_the_left(OR),
    "and": _from_the_left(AND),
    "not": Precedence(NOT, NOT, NOT, NOT),
    "comparison": Precedence(STEP, COMPARISON, STEP, NOT),
    "range": Precedence(BITS, RANGE, BITS, STEP),
    "request": Precedence(STEP, STEP, RANGE, STEP, opens_line=True),
    "equation": Precedence(BITS, STEP, BITS, STEP),
    "question": Precedence(STEP, STEP, RANGE, STEP),
    # A step works on all that comes before it. People differ on how far its last slot reaches.
    "step": Precedence(STEP, STEP, SUM, AFTER_STEP),
    "last step": Precedence(STEP, STEP, SUM, LINE),
    "bits": _from_the_left(BITS),
    # The noun of "+ 5% tip" does not close its slot as a bracket would.
    "sum": _from_the_left(SUM, may_follow_step=True)._replace(inside=SUM + 1),
    "share": Precedence(SPAN, FACTOR, SHARE, SHARE),
    "span": Precedence(PRODUCT, SPAN, PRODUCT, SHARE),
    # People differ on how far a phrase reaches, on both sides.
    "phrase": Precedence(SUM, FACTOR, SUM, FACTOR),
    "product": _from_the_left(PRODUCT, FACTOR, may_follow_step=True),
    "quotient": _from_the_left(PRODUCT, DIVISOR, may_follow_step=True),
    "rate": _from_the_left(PRODUCT, FACTOR),
    "unwritten": Precedence(PRODUCT, DIVISOR, SIGN, DIVISOR),
    "ratio": _from_the_left(FACTOR),
    "sign": Precedence(SIGN, SIGN, SIGN, SIGN),
    "power": Precedence(SUFFIX, POWER, POWER, SIGN),
    "suffix": _from_the_left(SUFFIX),
    "atom": Precedence(ATOM, ATOM, ATOM, ATOM),
}


class Wording:
    """A row of the table. A meaning that starts with ! is the reason why it is refused."""

    def __init__(self, topic: str, precedence: str, meaning: str, row: str) -> None:
        self.topic, self.precedence, self.meaning = topic, PRECEDENCES[precedence], meaning
        self.text, _, self.example = row.strip().partition("  # ")
        self.is_operator = topic == OPERATORS
        self.is_function = self.is_operator or topic in ("Worksheets", "Comparisons") or meaning.isalpha()

    @cached_property
    def expanded(self) -> str:
        text, count = self.text, 1
        while count:
            text, count = re.subn(r"<\w+>", lambda name: _table().shorthand[name[0]], text)
        return with_plurals(text)

    @cached_property
    def start(self) -> Step:
        return compile_wording(self.expanded)


class Move(NamedTuple):
    """A wording whose first slot is open, and the level of what that slot takes."""

    wording: Wording
    step: Step
    fit: Fitting | None
    before: int


class Grammar:
    """Some wordings, by how they begin."""

    def __init__(self, wordings: Iterable[Wording]) -> None:
        self._starts = [(wording, step) for wording in wordings for step in wording.start.next_steps]
        self._words = {word for _, step in self._starts for word in (step.word, *step.words)} - {""}
        self._beginnings: dict[tuple[str, bool], list[tuple[Wording, Step]]] = {}
        self._moves: dict[tuple[str, str, int], list[Move]] = {}

    def beginnings(self, word: str, *, opens_line: bool) -> list[tuple[Wording, Step]]:
        """The first steps that are this word, or a closed slot that may start with it."""
        key = (word if word in self._words else "0" if word[0].isdigit() else "?", opens_line)
        if key not in self._beginnings:
            self._beginnings[key] = [
                (wording, step)
                for wording, step in self._starts
                if wording.precedence.opens_line == opens_line
                and (
                    step.word == word or (step.slot and step.kind not in OPEN and may_start(step.kind, word))
                )
            ]
        return self._beginnings[key]

    def moves(self, kind: str, word: str, level: int) -> list[Move]:
        """The wordings that bind at the level, and may go on with this word from a value of this kind."""
        key = (kind, word if word in self._words or word in _JOINTS else "?", level)
        if key not in self._moves:
            self._moves[key] = [
                Move(wording, step, slot.fit, (PRECEDENCES.get(slot.binds) or wording.precedence).before)
                for wording, step in self._starts
                if (slot := OPEN.get(step.kind))
                and wording.precedence.within >= level
                and kind in slot.kinds
                and (word in step.words or step.is_last or (step.slots and word not in _JOINTS))
            ]
        return self._moves[key]


class _Table(NamedTuple):
    rows: list[Wording]
    shorthand: dict[str, str]


def wordings() -> list[Wording]:
    return _table().rows


def grammar_for(words: Iterable[str], command: str = "") -> Grammar:
    """The wordings whose words are among these. A topic that is named for a command is for it alone."""
    return _grammar(frozenset(_index()[1].intersection(words)), command)


def is_grammar_word(word: str) -> bool:
    return word in _index()[1]


@cache
def operators() -> Grammar:
    return Grammar(row for row in wordings() if row.is_operator)


@lru_cache(maxsize=256)
def _grammar(words: frozenset[str], command: str) -> Grammar:
    by_word = _index()[0]
    rows = {
        row: None
        for word in ("", *sorted(words))
        for row, needs in by_word.get(word, ())
        if (row.topic[0] != "/" or row.topic == command) and not any(map(words.isdisjoint, needs))
    }
    return Grammar(rows)


@cache
def _index() -> tuple[dict[str, list[tuple[Wording, list[set[str]]]]], set[str]]:
    """The rows, each filed under words that a line must have to fit it, and the set of all such words."""

    @cache
    def needs_of(name: str) -> list[set[str]]:
        return needed_words(with_plurals(_table().shorthand.get(name, "")), needs_of)

    by_word: dict[str, list[tuple[Wording, list[set[str]]]]] = {}
    vocabulary: set[str] = set()
    for row in wordings():
        needs = needed_words(with_plurals(row.text), needs_of)
        vocabulary.update(*needs)
        for word in rarest(needs) if needs else [""]:
            by_word.setdefault(word, []).append((row, needs))
    return by_word, vocabulary


@once
def _table() -> _Table:
    table, topic, heading = _Table([], {}), "", ["", "", ""]
    text = (Path(__file__).parent / "wordings.txt").read_text("utf-8")
    for line in text.replace("\n      ", "").splitlines():
        if line.startswith(("<", "{")):
            name, _, table.shorthand[name] = line.partition(" ")
        elif line.startswith("["):
            topic = line.strip("[]")
        elif line.startswith("  "):
            table.rows.append(Wording(topic, heading[0], heading[2], line))
        elif line[:1].isalpha():
            heading = list(line.partition(": "))
    return table
