"""A written line, and its readings from the likeliest down. parser.py lists the preferences."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cached_property, partial
from itertools import islice
from typing import NamedTuple

from tool_agent.calc.function_row import MANY, TWO_ARGUMENTS
from tool_agent.calc.functions import CONSTANTS, functions, table_of
from tool_agent.calc.meanings import after_was
from tool_agent.calc.naming import SIGNATURE
from tool_agent.calc.operands import last_result, operands_at
from tool_agent.calc.parser import TOO_MANY, Parser
from tool_agent.calc.source import NAME, WORD, Source
from tool_agent.calc.tokens import TIGHT_COMMA, Tokens, too_deep
from tool_agent.calc.tree import (
    AMOUNT,
    DAY,
    EITHER,
    FUNCTION,
    TIME,
    Apply,
    Equation,
    Literal,
    Mistake,
    Node,
    Refused,
    Unread,
    fold,
    is_applied,
    kind_of,
    walk,
    written_amount,
)
from tool_agent.calc.wordings import grammar_for, is_grammar_word
from tool_agent.calc.work import Surroundings
from tool_agent.errors import ToolError, Unknown
from tool_agent.quantities.quantity import LAST, Names
from tool_agent.quantities.sheet import addends
from tool_agent.quantities.values import Day, Formula
from tool_agent.reading.amounts import scan_amount
from tool_agent.reading.regions import Region
from tool_agent.reading.spelling import plain_marks, without_courtesies
from tool_agent.reading.units.compounds import why_unknown
from tool_agent.reading.units.extent import scan_unit

MAX_LENGTH = 10_000
MAX_READINGS = 200
MAX_UNKNOWNS = 4
WHOLE_LINE = -3  # The place of a mistake that is in no one part of a line.

_SIGNS = ("+", "*", "/", "^")
_UNKNOWN_IN_WORDS = re.compile(r"\b(?:what|which|a) number\b")


def check_length(text: str) -> None:
    if len(text) > MAX_LENGTH:
        raise ToolError(f"The expression is too long. The limit is {MAX_LENGTH} characters.")


def read_line(
    written: str, around: Surroundings, command: str = "", own: Mapping[str, str] | None = None
) -> "Line":
    """Raises Unknown if the words are not of the language. Reading makes no request.

    After the `command` /time or /date, a few more wordings apply.
    `own` has the kinds of a function's parameters.
    """
    check_length(written)
    return Line(written, around, command, own or {}).read()


class Parsed(NamedTuple):
    """A line's likeliest trees. They hold for as long as the names that it uses keep these kinds."""

    trees: list[Node]
    kinds: dict[str, str]


def read_again(written: str, around: Surroundings, parsed: object) -> "Line":
    """Reads a line of the sheet again. It is parsed only if a name that it uses has changed its kind.

    `around` must hold only the names that the line uses.
    """
    if not isinstance(parsed, Parsed) or parsed.kinds != _kinds(around.names, around.names):
        return read_line(written, around)
    line = Line(written, around, "", {})
    line.trees = parsed.trees
    return line


class Line:
    def __init__(self, written: str, around: Surroundings, command: str, own: Mapping[str, str]) -> None:
        self._own = own
        self._written, self._around, self._command = written.partition("#")[0].rstrip(), around, command
        self._whole = " ".join(self._written.split()).removeprefix("=").lstrip()
        start, end = without_courtesies(plain_marks(self._whole))
        self._text = self._whole if self._whole.endswith((":?", ": ?")) else self._whole[:end]
        self._starts = {0, start, start - len("the ") * self._whole[:start].lower().endswith("the ")}
        self.trees: list[Node] = []  # The likeliest readings.
        self._tokens: Tokens
        self._steps = [0]
        self._parsers: list[Parser] = []
        self._found: list[list[Node]] = []

    def read(self) -> "Line":
        """Finds the likeliest readings, or raises Unknown."""
        try:
            self.trees = next(self._groups(), [])
            if not self.trees:
                raise self._why_unread()
        except Unread as failure:
            raise Unknown(self.located(failure)) from None
        return self

    @cached_property
    def _rest(self) -> Iterator[list[Node]]:
        """The less likely readings. It is made on demand, as a waiting generator keeps the line in memory."""
        self._steps[0] = 0
        return islice(self._groups(), 1, None)

    def _groups(self) -> Iterator[list[Node]]:
        return filter(None, map(_in_order, self._ways_to_read()))

    def readings(self) -> Iterator[list[Node]]:
        yield self.trees
        yield from self._found
        with suppress(Unread):
            for trees in self._rest:
                self._found.append(trees)
                yield trees

    def parsed(self, uses: Iterable[str]) -> Parsed | None:
        """What to keep so that a line that uses these names need not be parsed again, if that is safe."""
        is_safe = uses and not self._found and all(each.source.trees_can_be_kept for each in self._parsers)
        return Parsed(self.trees, _kinds(self._around.names, uses)) if is_safe else None

    def in_region(self, region: Region) -> "Line":
        return Line(self._written, self._around._replace(region=region), self._command, self._own).read()

    def _why_unread(self) -> Unread:
        parser = self._parsers[0]
        tokens, text = self._tokens, self._text
        place = max(parser.reached, parser.wanted, max(self._starts))
        if early := self._total_too_early():
            return early
        if (unnamed := self._word_before_operator(max(place, parser.followed))) is not None:
            return self._has_no_value(unnamed)
        is_well_begun = place > parser.reached or tokens[place].next < parser.followed < len(text)
        if parser.followed > place and is_well_begun and is_grammar_word(tokens[place].word):
            # A known wording begins here, so the fault is where the line stopped following it.
            return self._not_understood(parser.followed)
        if place > parser.reached and tokens.word_before(place) == "x":
            place = text.lower().rindex(
                "x", 0, place
            )  # It is likelier a name than a times with nothing after it.
        if place > parser.reached or tokens[place].word == "x":
            if tokens[place].word == "solve":
                return Unread("write one equation with one unknown, as in: solve 2x + 3 = 11", place)
            if WORD.match(text, place):
                return self._has_no_value(place)
            return Unread("a number is missing here", place)
        return self._why_stuck(place)

    def _word_before_operator(self, stop: int) -> int | None:
        """The place of a word that stands where a value belongs, just before where the reading stopped.

        It is meant as a name, though it may also begin a wording, as the "share" of "share * 3" does.
        """
        tokens = self._tokens
        for place, (word, following) in tokens.at.items():
            is_operand = tokens[following].word in _SIGNS and place <= stop <= tokens[following].next
            if is_operand and word.isalpha() and tokens.word_before(place) in ("", "(", "=", *_SIGNS):
                return None if operands_at(self._parsers[0].source, place) else place
        return None

    def _has_no_value(self, place: int) -> Unread:
        word, following = self._tokens[place]
        shown = found[0][:30] if (found := WORD.match(self._text, place)) else word
        amount = None if place or len(shown) < 3 else scan_amount(self._text, following)
        if amount and amount.end == len(self._text):
            return Unread(f"{shown!r} has no value. If it is a label, put a colon after it", place)
        return Unread(f"{shown!r} has no value. A name gets one like this: {shown} = 5", place)

    def _total_too_early(self) -> Unread | None:
        total = next((at for at, token in self._tokens.at.items() if token.word == "total"), None)
        names, lines = self._around.names, self._around.lines
        if total is None or "total" in names or not addends(lines, len(lines)):
            return None
        return Unread("total has no value yet. Put it on a line of its own first", total)

    def _why_stuck(self, place: int) -> Unread:
        """Why nothing can go on from here, though all before it is sound."""
        tokens, text, parser = self._tokens, self._text, self._parsers[0]
        word, following = tokens[place]
        if word in (",", TIGHT_COMMA):
            cause = "a comma cannot stand here. Write decimals with a point (3.14), and a list like [1, 2]"
            return Unread(cause, place)
        if word == "of":
            return Unread("a percentage or a fraction belongs before this", place)
        if word == "=":
            return Unread(
                "= gives a name its value, as in x = 5, or makes an equation with one unknown", place
            )
        if word[:1].isdigit() or parser.source.name_at(place):
            is_share = tokens.word_before(place) == "%"
            cause = "write '% of' for a percentage, or 'mod' for a remainder"
            return Unread(cause if is_share else "an operator is missing before this", place - 2 * is_share)
        place = following if word in ("in", "to", "into", "as") and following < len(text) else place
        return self._not_understood(place)

    def _not_understood(self, place: int) -> Unread:
        shown = found[0] if (found := WORD.match(self._text, place)) else self._tokens[place].word
        cause = why_unknown(shown) or f"{shown[:20]!r} was not understood here"
        return Unread(cause if shown else "something is missing here", place)

    def located(self, mistake: Mistake) -> str:
        """The message for a mistake, with the character where it shows.

        That is counted from the end, because the start of the line may have been trimmed.
        """
        if mistake.place == WHOLE_LINE:
            return mistake.cause
        written = self._written
        left, place = len(self._whole[mistake.place :].replace(" ", "")), len(written)
        while left and place:
            place -= 1
            left -= not written[place].isspace()
        rest = written[place:]
        shown = rest if len(rest) <= 20 else rest[:20] + "…"
        cause = mistake.cause.removesuffix(".")
        cause = (
            cause[0].lower() + cause[1:] if re.match(r"(?:Cannot|The|There|That|Say|A|No) ", cause) else cause
        )
        return f"At character {place + 1} ({shown!r}): {cause}." if rest else f"At the end: {cause}."

    def _ways_to_read(self) -> Iterator[list[Node]]:
        self._tokens = Tokens(
            self._text, self._around.names.__contains__, partial(_arity, self._around.names)
        )
        for is_lenient in False, True:
            if own := self._parameters():
                yield [
                    tree
                    for tree in self._trees(is_lenient, own=own)
                    if is_applied(tree, "function") or isinstance(tree, Refused)
                ]
            alone = _preferred(self._trees(is_lenient))
            yield from self._before_new_name(alone, is_lenient)
            before = self._value_before(is_lenient)
            if before and self._may_go_on_or_stand_alone():
                likeliest, alone = self._signed(alone, self._trees(is_lenient, before=before))
                yield likeliest
            yield alone
            yield self._trees(is_lenient, before=before) if before else []
            for unknowns in self._unknowns():
                yield [tree for each in unknowns for tree in self._trees(is_lenient, unknown=each)]

    def _may_go_on_or_stand_alone(self) -> bool:
        first = self._tokens[0].word
        return first in ("+", "plus", "minus") or self._text.startswith("- ") or self._command == "/date"

    def _signed(self, alone: list[Node], going_on: list[Node]) -> tuple[list[Node], list[Node]]:
        """The likeliest readings of a line that starts with a sign, and those to try if they make no sense.

        It may stand `alone`, or be `going_on` from the last result.
        """
        first = self._tokens[0].word
        # A negative number alone asks nothing, so "minus 5" takes it from the last result.
        is_idle = first in ("+", "plus") or (first == "minus" and all(map(_is_negative_number, alone)))
        if going_on and first != "-":  # If "+ 5" cannot be added, it must not quietly become the result.
            alone = [tree for tree in alone if not _is_lone_number(tree)]
        likeliest = going_on if is_idle or (going_on and self._command) else [*alone, *going_on]
        return likeliest, alone

    def _before_new_name(self, trees: list[Node], is_lenient: bool) -> Iterator[list[Node]]:
        """The readings to try before a line is taken to define a name of several words.

        "fare for people = 4" is first tried as a what-if, and "half of x = 12" as an equation in x.
        """
        names = [str(tree.operands[0][0]).split() for tree in trees if is_applied(tree, "define")]
        if names and names[0][1:]:
            yield [tree for tree in trees if not is_applied(tree, "define")]
            letters = [word for word in dict.fromkeys(names[0]) if len(word) == 1]
            yield [tree for each in letters for tree in self._solved_for(each, is_lenient)]

    def _solved_for(self, letter: str, is_lenient: bool) -> list[Node]:
        """The readings as an equation in the letter. The left side must calculate, unlike "b rent = £9"."""
        trees = [tree for tree in self._trees(is_lenient, unknown=letter) if is_applied(tree, "solve")]
        return [tree for tree in trees if _left_side_operates(tree)]

    def _value_before(self, is_lenient: bool) -> Node | None:
        if self._command == "/date":
            return Literal(Day(self._around.today), 0, "today")
        is_open = LAST in self._around.names and not self._text[:1].isdigit()
        return last_result(self._parsers[0].source, 0) if is_open else None

    def _parameters(self) -> dict[str, str]:
        """The function's name and parameters with their kinds, if the line defines a function.

        It does so only if its right side uses a parameter.
        """
        found = re.match(SIGNATURE, self._tokens.text) if "=" in self._text and self._tokens.closes else None
        if not found:
            return {}
        name, parameters = found["name"].lower(), re.split(", ?", found["parameters"].lower())
        body = set(WORD.findall(self._tokens.text[found.end() :].lower()))
        is_equation = name in (row.name for row in table_of("maths")) and body.isdisjoint((name, "if"))
        if is_equation or body.isdisjoint(parameters) or len(set(parameters)) < len(parameters):
            return {}
        return {name: FUNCTION} | dict.fromkeys(parameters, EITHER)

    def _trees(
        self,
        is_lenient: bool,
        *,
        before: Node | None = None,
        unknown: str = "",
        own: Mapping[str, str] | None = None,
    ) -> list[Node]:
        tokens, own = (
            self._tokens,
            {**self._own, **(own or {}), **({unknown: self._kind_of(unknown)} if unknown else {})},
        )
        source = Source(
            tokens, self._around, command=self._command, own=own, unknown=unknown, is_lenient=is_lenient
        )
        grammar = grammar_for([token.word for token in tokens.at.values()], self._command)
        self._parsers.append(Parser(source, grammar, self._starts, self._steps))
        try:
            trees = self._parsers[-1].trees(before)
        except RecursionError:
            raise too_deep(0) from None
        if unknown:
            trees = [tree for tree in trees if isinstance(tree, Refused) or fold(tree, _solves)]
        if "was" in self._text[: max(self._starts)].lower().split():  # As in "what was the date ...".
            trees = [after_was(source, 0, tree)[0] if tree.gives in (DAY, TIME) else tree for tree in trees]
        return [tokens.refusal] if trees and tokens.refusal else trees

    def _kind_of(self, unknown: str) -> str:
        return kind_of(self._around.names[unknown].value) if unknown in self._around.names else AMOUNT

    def _unknowns(self) -> Iterator[list[str]]:
        """Candidates for the unknown: first words with no meaning yet, then those that the line asks for."""
        text, names = self._tokens.text.lower(), self._around.names
        if in_words := _UNKNOWN_IN_WORDS.search(text):
            yield [in_words[0]]
        if not re.search(r"=|::|\bequals\b", text):
            return
        asked = _names_asked_for(text, names)
        words = [word for word in dict.fromkeys(re.findall(rf"{WORD.pattern}|\?", text)) if word not in names]
        free = [word for word in words if len(word) == 1 or not _has_meaning(word)]
        if last := [name for name in asked if text.endswith(f" for {name}") and text.startswith("solve")]:
            yield last[:1]
        yield [*dict.fromkeys(asked), *[word for word in free if word not in CONSTANTS][:MAX_UNKNOWNS]]
        yield [word for word in free if word in CONSTANTS] + ["x"] * (
            "x" in names and text.startswith("solve")
        )


def _kinds(names: Names, used: Iterable[str]) -> dict[str, str]:
    return {name: kind_of(names[name].value) for name in used if name in names}


def _names_asked_for(text: str, names: Names) -> list[str]:
    """The names that follow "for" or "find"."""
    following = (NAME.match(text, word.end()) for word in re.finditer(r"\b(?:for|find) ", text))
    phrases = [found[0].split() for found in following if found]
    return [name for words in phrases for n in range(1, 5) if (name := " ".join(words[:n])) in names]


def _preferred(trees: list[Node]) -> list[Node]:
    """Narrows the readings.

    A lone `total` adds up if it can. A colon ends a label only as a last resort.
    """
    if not trees[1:]:
        return trees
    adding: list[Node] = [tree for tree in trees if is_applied(tree, "add up")]
    return adding or [tree for tree in trees if not is_applied(tree, "labelled")] or trees


def _left_side_operates(solving: Apply) -> bool:
    equation = solving.operands[0][0]
    assert isinstance(equation, Equation)
    return any(isinstance(node, Apply) and node.name != "is" for node in walk(equation.left))


def _has_meaning(word: str) -> bool:
    return word in functions() or is_grammar_word(word) or bool(scan_unit(word, 0, is_target=True))


def _solves(node: Node, operands: list[bool]) -> bool:
    return is_applied(node, "solve") or any(operands)


def _is_lone_number(tree: Node) -> bool:
    return isinstance(tree, Literal) or _is_negative_number(tree)


def _is_negative_number(tree: Node) -> bool:
    return is_applied(tree, "negate") and isinstance(tree.operands[0], Literal)


def _arity(names: Names, before: str) -> range:
    """How many items the bracket at the end of this text takes. It is empty for one that only groups."""
    name = re.search(r"(?i)([^\W\d]\w*) ?.$", before[-40:])
    word = name[1].lower() if name else ""
    if word in names and isinstance(own := names[word].value, Formula):
        return range(len(own.parameters), len(own.parameters) + 1)
    if word in ("mod", "c", "log") and before[-2] != " ":
        return TWO_ARGUMENTS
    row = functions().get(word) if word else None
    return row.arguments if row else MANY if before.endswith("[") else range(0)


def _in_order(trees: list[Node]) -> list[Node]:
    """Drops repeated trees and puts the simplest first, so that the order of the wordings means nothing."""
    if len(trees) > MAX_READINGS:
        raise Unread(TOO_MANY, 0)
    if not trees[1:]:
        return trees

    def spelled(node: Node, operands: list[str]) -> str:
        if (amount := written_amount(node)) and max(map(abs, amount.figure.as_integer_ratio())) > 10**100:
            return f"{hash(amount)} {amount.unit!r}"  # Python refuses to write out a vast number.
        return f"{node[0]}({','.join(operands)})" if isinstance(node, Apply) else f"{node[0]!r}"

    by_spelling = {fold(tree, spelled): tree for tree in sorted(trees, key=lambda tree: -tree.place)}
    return [by_spelling[key] for key in sorted(by_spelling, key=lambda key: (key.count("("), key))]
