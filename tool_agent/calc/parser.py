"""Finds every tree for a line. The grammar, from the loosest binding to the tightest:

    line       = (name "=" | label ":" | name "(" names ")" "=" | "set" name "to") what_if | "total" | what_if
    what_if    = choice [("with" | "if" | "when" | ...) changes] | or "for" name "in" or ["if" or]
    changes    = name "=" range ("," name "=" range)*
    choice     = "if" or "then" what_if "else" choice | or
    or         = and ("or" and)*
    and        = not ("and" not)*
    not        = "not" not | step [("<" | "<=" | ">" | ">=" | "==" | "!=") step]
    step       = request | question | sum "=" sum | step ("in" target | "split" ... | "to 2 dp" | ...) | range
    range      = bits [".." bits ["step" bits]]
    bits       = sum (("&" | "|" | "xor" | "<<" | ">>") sum)*
    sum        = share (("+" | "-") share | "plus 20% tip" | "up 10%" | ...)*
    share      = span [("of" | "off") share]
    span       = product [("to" | "on") product]                          between days and times only
    product    = signed (("*" | "x" | "/" | "//" | "mod" | "per" | "at" | "for" | nothing) signed)*
    signed     = ("-" | "+" | function) signed | suffixed ["^" signed]
    suffixed   = atom ("²" | "!" | "%" | scale | unit | "choose" number | "." column)*
    atom       = amount | date | time | holiday | name | constant | call | "(" what_if ")" | list | phrase

Every operator and wording is a row of wordings.txt, whose precedence says which of these its slots take.
A phrase such as "twice 7" has no sure place among them, so "twice 7 minus 4" gets two trees. operands.py
says what an atom's spelling may be, and second_readings.py adds the trees that people may also mean.

A spelling with several meanings is settled by its position, then by the kinds of value around it, and then
by these preferences. The second of each is tried only if the first gives nothing that makes sense.

    a line that stands alone        a line that goes on from the last result
    any other reading               a label before a colon, or a name of several words before =
    a line with no unknown          an equation, though "half of x = 12" is an equation before it is a name
    the longest amount or unit      one that stops before its last words, as "2 sf" does in "to 2 sf"
    a unit after a number           a name there, though in a formula a letter is as likely either
    3/4 cup as a fraction           3 over 4 cups, though an unusual fraction is as likely either
    a holiday that is well known    any other words that may name one
"""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import NamedTuple

from tool_agent.calc import meanings
from tool_agent.calc import wordings as levels
from tool_agent.calc.function_row import HOW_OFTEN
from tool_agent.calc.functions import functions
from tool_agent.calc.meanings import Filled
from tool_agent.calc.operands import candidate, operands_at, time_with_origin
from tool_agent.calc.patterns import Step
from tool_agent.calc.readers import READERS, SEVERAL, may_start
from tool_agent.calc.second_readings import with_shared_ending
from tool_agent.calc.slots import OPEN, TIMES, Open
from tool_agent.calc.source import Source
from tool_agent.calc.tokens import BRACKETS, END, TIGHT_COMMA, Tokens, too_deep
from tool_agent.calc.tree import (
    COUNT,
    EITHER,
    LIST,
    NUMBER,
    Apply,
    Literal,
    Name,
    Node,
    Refused,
    Unread,
    apply,
    is_applied,
    walk,
    written_amount,
)
from tool_agent.calc.wordings import AFTER_STEP, ATOM, PRECEDENCES, STEP, Grammar, Move, Wording
from tool_agent.calc.work import Surroundings
from tool_agent.effort import check_in

MAX_STEPS = 60_000  # An everyday line takes a few hundred at most, and a sum four for each term.
MAX_NESTING = 130
FEW_WAYS = 6
TOO_MANY = "these words can be read in too many ways. Add brackets, or use several lines"

_NOTHING = Name("", 0)  # What fills a slot whose words only have to be there.
_COMMAS = (",", ";", TIGHT_COMMA)


class Part(NamedTuple):
    """A tree for some of a line's tokens.

    `end` is the place of the next token, and `then` the tightest operator that may follow. `step` is the
    meaning of the last step, such as a conversion, that the tree has been through.
    """

    node: Node
    end: int
    then: int = ATOM
    step: str = ""


_Way = tuple[Step, int, Filled, int]  # The step last taken, its end, the slots so far, and `then`.


class Parser:
    """Finds the trees of one line under one set of assumptions, which `source` holds.

    `starts` are the places where the line may begin. `steps` counts the work done, and several parsers may
    share it.
    """

    def __init__(self, source: Source, grammar: Grammar, starts: Iterable[int], steps: list[int]) -> None:
        self.source, self._grammar, self._starts, self._steps = source, grammar, set(starts), steps
        self._tokens, self._at = source.tokens, source.tokens.at
        self._parts: dict[tuple[int, int], list[Part]] = {}
        self._atoms: dict[int, list[Part]] = {}
        self._read: dict[tuple[str, int], list[Part]] = {}
        self._depth = 0
        self._before: Node | None = None
        self.reached = self.wanted = -1  # The furthest end of a sound start, and of a missing operand.
        self.followed = -1  # The furthest that any wording was followed before it stopped fitting.

    def trees(self, before: Node | None = None) -> list[Node]:
        """Every tree for the whole line.

        If the line goes on from a value, as `* 12` does, that is `before`.
        """
        parts: list[Part] = []
        self._before = before
        for start in sorted(self._starts):
            parts += self._grow([Part(before, start)], start, 0)[1:] if before else self.parts(start, 0)
        self.reached = max([self.reached, *(part.end for part in parts)])
        return [part.node for part in parts if part.end == len(self.source.text)]

    def parts(self, place: int, level: int) -> list[Part]:
        """Every tree that starts here and binds at this level or tighter."""
        found = self._parts.get((place, level))
        if found is None and (token := self._at.get(place)):
            self._depth += 1
            if self._depth > MAX_NESTING:
                raise too_deep(place)
            if (atoms := self._atoms.get(place)) is None:
                after = self._tokens.after
                atoms = self._atoms[place] = [
                    Part(node, after(end)) for node, end in operands_at(self.source, place)
                ]
                if beginnings := self._grammar.beginnings(token.word, opens_line=False):
                    atoms += self._begun(beginnings, place)
            if level <= STEP and self._opens_line(place):
                openings = self._grammar.beginnings(token.word, opens_line=True)
                # A statement, such as a definition, cannot stand inside another or inside brackets.
                atoms = atoms + self._begun([x for x in openings if x[0].precedence.within >= level], place)
            found = self._parts[place, level] = self._grow(atoms.copy(), place, level)
            self._depth -= 1
        return found or []

    def _opens_line(self, place: int) -> bool:
        return place in self._starts or self.source.text[max(place - 2, 0) : place].rstrip()[-1:] in "(=:"

    def _begun(self, beginnings: list[tuple[Wording, Step]], place: int) -> list[Part]:
        """The wordings that begin here with a word or a closed slot."""
        found: list[Part] = []
        for wording, step in beginnings:
            if step.word:
                found += self._follow(wording, step, self._at[place].next, {}, place, place)
            for part in self._fillers(wording, step, place) if step.slot else ():
                found += self._follow(wording, step, part.end, _with({}, step.slot, part.node), place, place)
        return found

    def _grow(self, parts: list[Part], start: int, level: int) -> list[Part]:
        """Adds every longer tree that has one of the parts in its first slot."""
        for part in parts:
            word = self._at.get(part.end, END).word
            for move in self._grammar.moves(part.node.gives, word, level):
                wording, precedence = move.wording, move.wording.precedence
                if part.then < move.before and not (part.then == AFTER_STEP and precedence.may_follow_step):
                    continue
                if part.node is self._before and wording.meaning == move.step.slot:
                    continue  # Words that change nothing, such as "rent", do not stand for the last result.
                if wording.is_operator or (
                    self._opens_line(start)
                    if precedence.opens_line
                    else not self._tokens.splits_fraction(start - 1)
                ):
                    for node in (
                        move.fit(self.source, part.node, start, part.end) if move.fit else (part.node,)
                    ):
                        parts += self._extended(move, part, node, start)
        return parts

    def _extended(self, move: Move, part: Part, node: Node, start: int) -> list[Part]:
        wording, step = move.wording, move.step
        place = part.end if wording.is_operator else start
        found = self._follow(wording, step, part.end, {step.slot: node}, start, place)
        if not part.step:
            return found
        # In "3 ft in cm + 2 ft in cm", the second conversion may be of the 2 ft alone.
        if part.step == wording.meaning and part.then != AFTER_STEP and is_applied(node, "+", "-", "*", "/"):
            for last in self._follow(wording, step, part.end, {step.slot: node.operands[1]}, start, place):
                found.append(last._replace(node=apply(node.name, [node.operands[0], last.node], node.place)))
        return [each if each.step else each._replace(step=part.step) for each in found]

    def _follow(
        self, wording: Wording, step: Step, end: int, filled: Filled, start: int, place: int
    ) -> list[Part]:
        """Every way to finish a wording, of which this step has been taken."""
        found: list[Part] = []
        ways: list[_Way] = [(step, end, filled, ATOM)]
        seen: set[object] = set()
        for step, end, filled, then in ways:
            if len(ways) > FEW_WAYS:  # Optional words and free order lead to the same way again.
                self._spend(1)
                if (
                    key := (step, end, frozenset(zip(filled, map(id, filled.values()), strict=True)))
                ) in seen:
                    continue
                seen.add(key)
            if step.is_last:
                found += self._finished(wording, filled, place, start, end, then)
            if step.words and (token := self._at.get(end)):
                for each in step.words.get(token.word, ()):
                    ways.append((each, token.next, filled, ATOM))
            for each in step.slots:
                if each.slot not in filled or each.slot == "travel":
                    for part in self._fillers(wording, each, end):
                        ways.append((each, part.end, _with(filled, each.slot, part.node), part.then))
        self._spend(min(len(ways), FEW_WAYS))
        if not found and ways[1:]:
            self.followed = max(self.followed, *(way[1] for way in ways))
        return found

    def _finished(
        self, wording: Wording, filled: Filled, place: int, start: int, end: int, then: int
    ) -> list[Part]:
        source, precedence = self.source, wording.precedence
        if (
            not filled
            and precedence.then != levels.LINE
            and (name := source.name_at(start))
            and self._tokens.after(name[1]) == end
        ):
            return []  # A name hides a wording of the same words, such as "time".
        meaning = wording.meaning
        if not wording.is_operator and self._tokens.splits_fraction(end):
            return []
        if meaning in filled:
            # This wording drops its opening words, as in "price for 3 kg at £2/kg". If the first is a name,
            # "price for 4" would silently lose its value, so a bare number gets no reading.
            is_bare = precedence.opens_line and filled[meaning].gives in (NUMBER, COUNT)
            nodes = [] if is_bare and source.name_at(start) else [filled[meaning]]
        elif meaning.startswith("! "):
            nodes = meanings.refused(meaning[2:], filled, place)
        elif wording.is_function:
            nodes = meanings.built(source, meaning, list(filled.values()), place)
        else:
            nodes = meanings.filled_in(
                source, *_parsed_meaning(wording), filled, place, is_whole=end == len(source.text)
            )
        step = meaning if precedence.then == AFTER_STEP else ""
        return [Part(node, end, min(precedence.then, then), step) for node in nodes]

    def _fillers(self, wording: Wording, step: Step, place: int) -> list[Part]:
        """All that can fill this step's slot at the place."""
        kind = step.kind
        if slot := OPEN.get(kind):
            return self._open_fillers(wording, step, slot, place)
        if place not in self._at or not may_start(kind, self._at[place].word):
            return []
        if (found := self._read.get((kind, place))) is None:
            self._spend(5)
            if compound := _COMPOUND.get(kind):
                found = list(compound(self, place))
            else:
                read = READERS[kind](self.source, place)
                found = [Part(node or _NOTHING, self._tokens.after(end)) for node, end in read]
            self._read[kind, place] = found
        return found

    def _open_fillers(self, wording: Wording, step: Step, slot: Open, place: int) -> list[Part]:
        precedence = wording.precedence
        level = precedence.after if step.is_last else precedence.inside
        parts = self.parts(place, PRECEDENCES[slot.binds].before if slot.binds else level)
        if (wording.is_operator and not (parts and step.is_last)) or precedence.then == levels.LINE:
            self._note(place, parts)
        if step.is_last and precedence.within == levels.LINE:  # Nothing can follow a statement.
            parts = [part for part in parts if part.end == len(self.source.text)]
        parts = [part for part in parts if part.node.gives in slot.kinds]
        if not slot.fit:
            return parts
        fitted = [(part, slot.fit(self.source, part.node, place, part.end)) for part in parts]
        return [p if node is p.node else p._replace(node=node) for p, nodes in fitted for node in nodes]

    def _note(self, place: int, parts: list[Part]) -> None:
        self.wanted = self.wanted if parts else max(self.wanted, place)
        self.reached = max([self.reached, *(part.end for part in parts)])

    def _spend(self, steps: int) -> None:
        check_in()
        self._steps[0] += steps
        if self._steps[0] > MAX_STEPS:
            raise Unread(TOO_MANY, 0)

    def _there(self, place: int) -> Iterator[Part]:
        """Reads a day or a time, where "9am in Paris" is 9am by the clocks of Paris."""
        yield from (part for part in self.parts(place, levels.SUM) if part.node.gives in TIMES)
        if found := time_with_origin(self.source, place):
            yield Part(candidate(self.source, place, found)[0], self._tokens.after(found.end))

    def _argument(self, place: int) -> Iterator[Part]:
        """Reads an argument with no brackets, as in `sin 30°`.

        By custom `√3/2` is half the root, but `sin pi/2` and `square root of 9/16` have two readings.
        """
        if self._tokens[place].word not in BRACKETS:
            tight, is_root = (
                self.parts(place, levels.SIGN),
                self._tokens.word_before(place) in "√∛ sqrt",
            )
            yield from tight
            for part in self.parts(place, levels.DIVISOR if is_root else levels.PRODUCT):
                if part not in tight and " " not in self._tokens.between(place, part.end):
                    yield part

    def _arguments(self, place: int) -> Iterator[Part]:
        for items, last in self._sequences(place, levels.WHAT_IF, _COMMAS, in_brackets=True):
            yield Part(apply(SEVERAL, items, place), last.end)

    def _items(self, place: int) -> Iterator[Part]:
        return (part for part in self._arguments(place) if part.node.operands[1:])  # type: ignore[union-attr]

    def _changes(self, place: int) -> Iterator[Part]:
        """Reads the changes of a what-if, such as "people = 4, nights = 7"."""
        tokens = self._tokens
        ways: list[tuple[list[Node], int]] = [([], place)]
        for before, start in ways:
            for name, end in READERS["input"](self.source, start):
                sign = tokens[tokens.after(end)]
                parts = self.parts(sign.next, levels.RANGE) if name and sign.word == "=" else []
                for part in parts:
                    changes = [*before, name or _NOTHING, part.node]
                    yield Part(apply(SEVERAL, changes, place), part.end)
                    if (joint := tokens[part.end]).word in (",", "and"):
                        self._spend(5)
                        ways.append((changes, joint.next))

    def _list(self, place: int) -> Iterator[Part]:
        """Reads a list, such as "3, 4 and 5 km", "72 85 91" or the name of a list."""
        text = self.source.text
        is_call = self._tokens[place].word in BRACKETS and self._tokens.word_before(place) in functions()
        if is_call and text[place - 1] != " ":
            return
        if not is_call:
            yield from (part for part in self.parts(place, levels.SUM) if part.node.gives in (LIST, EITHER))
        spaced = self._sequences(place, levels.SUM, (",", ";", "and", "or", "&"))
        tight = self._sequences(place, levels.SUM, (TIGHT_COMMA,))
        for items, last in (*spaced, *tight, *self._sequences(place, levels.SIGN, ())):
            if any(map(self._has_bare_list, items[1:])):
                continue  # "sum of 3 and 4 and product of 3 and 4" is two questions.
            if items[1:]:
                # If an earlier item is a sum, the last is surely the whole of one too.
                is_parallel = any(isinstance(item, Apply) and item.operands[1:] for item in items[:-1])
                then = min(last.then, STEP if is_parallel else ATOM)
                for each in with_shared_ending(items):
                    yield Part(apply("[]", each, place), last.end, then)
            elif self.source.is_lenient and re.fullmatch(r"\d+(?:[ ,]\d+)+ ?", text[place : last.end]):
                cause = "these could be several numbers or one. Put a comma and a space between them"
                yield Part(Refused(cause, place), last.end)

    def _has_bare_list(self, item: Node) -> bool:
        first = item.operands[0] if isinstance(item, Apply) and item.operands else item
        return (
            first is not item and is_applied(first, "[]") and self._tokens[first.place].word not in BRACKETS
        )

    def _bare_list(self, place: int) -> Iterator[Part]:
        """Reads a list that is not in brackets, since the "min" of "[25, 60] min" is a unit."""
        return iter(()) if self._tokens[place].word == "[" else self._list(place)

    def _sequences(
        self, place: int, level: int, joints: tuple[str, ...], *, in_brackets: bool = False
    ) -> Iterator[tuple[list[Node], Part]]:
        """Reads runs of items parted by the joining words, or by spaces if there are none.

        Each longest run is given with its last part.
        """
        tokens = self._tokens
        ways: list[tuple[list[Node], int]] = [([], place)]
        for before, start in ways:
            parts = self.parts(start, level)
            if in_brackets:
                word, following = tokens[start]
                is_often = before and word in HOW_OFTEN and not self.source.name_at(start)
                parts = [Part(Literal(word, start, word), following)] if is_often else parts
                self._note(start, parts)
            for part in parts:
                self._spend(1 + len(before) // 200)
                following = part.end
                while tokens[following].word in joints and (
                    following == part.end or tokens[following].word.isalpha()
                ):
                    following = tokens[following].next
                is_run_on = written_amount(part.node) and ", " in tokens.between(start, part.end)
                if is_run_on or (not joints and " " in tokens.between(start, part.end)):
                    continue
                is_parted = following > part.end if joints else self._starts_number(following)
                if is_parted and (in_brackets or self.parts(following, level)):
                    ways.append(([*before, part.node], following))
                else:
                    yield [*before, part.node], part

    def _starts_number(self, place: int) -> bool:
        text = self.source.text
        return text[place - 1] == " " and text[place : place + 2].lstrip("-$£€.")[:1].isdigit()


@cache
def _parsed_meaning(wording: Wording) -> tuple[Node, frozenset[str]]:
    """The tree of a wording's meaning, in which the slots are names, and the set of those slots."""
    slots = dict.fromkeys(re.findall(r"\{(\w+)\}", wording.expanded), EITHER) | {"as_of": EITHER}
    tokens = Tokens(wording.meaning, slots.__contains__, lambda before: range(0))
    source = Source(tokens, Surroundings(), command="meaning", own=slots)
    (tree,) = Parser(source, levels.operators(), [0], [0]).trees()
    return tree, frozenset(node.name for node in walk(tree) if isinstance(node, Name))


def _with(filled: Filled, slot: str, node: Node) -> Filled:
    """The filled slots with one more. The legs of a journey share a slot, and add up."""
    if node is _NOTHING:
        return filled
    return {**filled, slot: apply("+", [filled[slot], node], node.place) if slot in filled else node}


_COMPOUND: dict[str, Callable[[Parser, int], Iterator[Part]]] = {
    "there": Parser._there,
    "argument": Parser._argument,
    "arguments": Parser._arguments,
    "items": Parser._items,
    "changes": Parser._changes,
    "list": Parser._list,
    "listed": Parser._bare_list,
}
