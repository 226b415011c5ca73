"""Reads a stretch of a line whole: by the grammar, or else as a phrase whose slots are stretches too."""

import re
from collections.abc import Iterator, Mapping
from datetime import date
from functools import cache, cached_property
from typing import TYPE_CHECKING

from tool_agent.calc.cursor import match_brackets, outside_brackets
from tool_agent.calc.parser import Parser
from tool_agent.calc.targets import JOINT, conversion
from tool_agent.calc.tree import (
    AMOUNT,
    EITHER,
    TIME,
    Apply,
    Literal,
    Name,
    Node,
    Refused,
    Tangled,
    Unread,
    apply,
    fold,
    walk,
    written_amount,
)
from tool_agent.calc.work import Surroundings
from tool_agent.effort import check_in
from tool_agent.quantities.values import Amount

if TYPE_CHECKING:
    from tool_agent.calc.phrases import Phrase

MAX_PHRASE_LENGTH = 2000
MAX_TRIES = 2500  # Of a phrase or a slot, and more for a long one. A real line needs a few hundred at most.


class Spans:
    """One line. `names` says what each name gives, and `unknown` is the one to solve for."""

    def __init__(
        self,
        text: str,
        around: Surroundings,
        names: Mapping[str, str],
        *,
        unknown: str = "",
        is_template: bool = False,
        has_loose_times: bool = False,
    ) -> None:
        self.text, self.around, self.names = text, around, names
        self.home = around.region
        self.unknown, self.is_template, self.has_loose_times = unknown, is_template, has_loose_times
        self.closes = match_brackets(text)
        self.tries = [0]  # Shared with the lines that are made to read an equation.
        self._read: dict[tuple[int, int], Node | Unread] = {}

    @cached_property
    def today(self) -> date:
        return self.around.today

    def read(self, start: int, end: int) -> Node:
        start, end = start + self.text.startswith(" ", start), end - (self.text[end - 1 : end] == " ")
        if (start, end) not in self._read:
            try:
                self._read[start, end] = self.plain(start, end)
            except Unread as failure:
                self._read[start, end] = failure  # So that a phrase cannot lead back to the same stretch.
                self._read[start, end] = self._otherwise(start, end) or failure
        if isinstance(found := self._read[start, end], Unread):
            raise found
        return found

    def attempt(self, start: int, end: int) -> Node | None:
        try:
            return self.read(start, end)
        except Unread:
            return None

    def plain(self, start: int, end: int, *, in_means_origin: bool = False) -> Node:
        return Parser(self, self.text[:end], start, in_means_origin=in_means_origin).whole()

    def amount_in(self, node: Node) -> Amount | None:
        """The amount that is written there, or that a name there stands for."""
        is_known = isinstance(node, Name) and node.name in self.around.names and node.name != self.unknown
        value = (
            self.around.names[node.name].value
            if isinstance(node, Name) and is_known
            else written_amount(node)
        )
        return value if isinstance(value, Amount) else None

    def with_unknown(self, unknown: str, text: str) -> "Spans":
        other = Spans(text, self.around, {**self.names, unknown: AMOUNT}, unknown=unknown)
        other.tries = self.tries
        return other

    def _otherwise(self, start: int, end: int) -> Node | None:
        if not 0 < end - start <= MAX_PHRASE_LENGTH or self.is_template:
            return None
        self._try(10 * (end - start))
        # A unit at the end is for the whole phrase. A place at the end may be the phrase's own.
        return (
            self._converted(start, end, AMOUNT)
            or self._phrase(start, end)
            or self._converted(start, end, TIME)
        )

    def _converted(self, start: int, end: int, gives: str) -> Node | None:
        joints = outside_brackets(
            f" ?(?<![a-z])(?:{JOINT.pattern.removeprefix('(?i)')})", self.text, start, end, self.closes
        )
        for joint in joints[-2:]:
            if self._conversion(Name("", start, gives), joint.start(), end):
                inner = self.attempt(start, joint.start())
                if inner and (converted := self._conversion(inner, joint.start(), end)):
                    return converted
        return None

    def _conversion(self, node: Node, start: int, end: int) -> Node | None:
        check_in()
        parser = Parser(self, self.text[:end], start)
        try:
            converted = conversion(parser, node)
        except Unread:
            return None
        return parser.refusal or converted if converted and parser.at == end else None

    def _phrase(self, start: int, end: int) -> Node | None:
        from tool_agent.calc.phrases import candidates

        refusal = None
        for phrase in candidates(self.text[start:end].lower()):
            self._try(0)
            # Neither an equation nor a word such as "date" is part of a larger sum.
            if phrase.slots in ((), ("equation",)) and start > next(iter(self._read))[0]:
                continue
            opening = phrase.literal(0).match(self.text, start, end)
            for cuts in self._cuts(phrase, 0, opening) if opening else ():
                slots = self._fill(phrase, cuts)
                meant = None if slots is None else _meant(phrase.meaning, slots, start)
                if meant and not any(isinstance(node, Refused) for node in walk(meant)):
                    return meant
                refusal = refusal or meant
        return refusal

    def _cuts(self, phrase: "Phrase", index: int, before: re.Match[str]) -> Iterator[list[tuple[int, int]]]:
        """Each way in which the phrase's words leave a stretch for every slot from this one on."""
        if index == len(phrase.slots):
            yield []
            return
        after, end = phrase.literal(index + 1), before.endpos
        for start in phrase.ends(index, before):
            place = start
            while place < end and (words := after.search(self.text, place + 1, end)):
                place = words.start()
                self._try(0)
                if not self._is_in_brackets(start, place):
                    yield from ([(start, place), *rest] for rest in self._cuts(phrase, index + 1, words))

    def _fill(self, phrase: "Phrase", cuts: list[tuple[int, int]]) -> dict[str, Node] | None:
        """The slots that take a few set words are read first: they fail soonest."""
        from tool_agent.calc.slots import is_open, read_slot

        filled: dict[str, Node] = {}
        for slot, (start, end) in sorted(
            zip(phrase.slots, cuts, strict=True), key=lambda each: (is_open(each[0]), each[1][1] - each[1][0])
        ):
            self._try(end - start)
            is_first = not phrase.words[0] and (start, end) == cuts[0]
            read = read_slot(self, slot, start, end, is_first=is_first)
            if not read or read.keys() & filled:
                return None
            filled |= read
        return filled

    def _try(self, length: int) -> None:
        check_in()
        self.tries[0] += 1 + length // 40
        if self.tries[0] > MAX_TRIES:
            raise Tangled("these words were not understood", 0)

    def _is_in_brackets(self, start: int, place: int) -> bool:
        return any(start <= opening < place <= closing for opening, closing in self.closes.items())


@cache
def _template(meaning: str) -> Node:
    from tool_agent.calc.slots import SLOT_NAMES

    names = dict.fromkeys(re.findall(rf"\b(?:{'|'.join(SLOT_NAMES)})\d?\b(?!\()", meaning), EITHER)
    return Spans(meaning, Surroundings(), names, is_template=True).read(0, len(meaning))


def _meant(meaning: str, slots: dict[str, Node], place: int) -> Node | None:
    """The phrase's meaning with its slots filled in. None if it has no use for one of them."""
    from tool_agent.calc.slots import OPTIONAL, SLOT_NAMES, missing

    if meaning.startswith("! "):
        return Refused(meaning[2:], place, AMOUNT)
    if isinstance(function := slots.get("function"), Literal):
        meaning = meaning.replace("function(", f"{function.value}(")
    needed = set(re.findall(r"\b[a-z]+\d?\b(?!\()", meaning))
    # A loan is compounded as often as it is paid, and may say so.
    if isinstance(compounded := slots.get("compounded"), Literal) and "compounded" not in needed:
        often = slots["often"][0] if "often" in slots else "monthly" if "often" in needed else None
        if compounded.value == often or compounded.value in needed:
            slots = {name: node for name, node in slots.items() if name != "compounded"}
    if (
        "often" in slots
        and "often" not in needed
        and "compounded" in needed - slots.keys()
        and needed.isdisjoint(("regular", "principal"))
    ):
        slots = {"compounded" if name == "often" else name: node for name, node in slots.items()}
    if slots.keys() - needed - {"function"}:
        return None
    if cause := missing(needed - slots.keys()):
        return Refused(cause, place, AMOUNT)
    if any(name in SLOT_NAMES and name not in OPTIONAL for name in needed - slots.keys()):
        return None

    def fill(node: Node, operands: list[Node | None]) -> Node | None:
        if isinstance(node, Name):
            return slots[node.name] if node.name in slots or node.name not in OPTIONAL else None
        if isinstance(node, Apply):
            return apply(node.name, [operand for operand in operands if operand], place, node.gives)
        return node._replace(place=-1) if isinstance(node, Literal) else node._replace(place=place)

    return fold(_template(meaning), fill)
