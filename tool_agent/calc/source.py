"""A line that is about to be parsed: its tokens, and the names that it can use."""

import re
from collections.abc import Iterator, Mapping
from datetime import date
from functools import cached_property

from tool_agent.calc.tokens import SUPERSCRIPTS, Tokens
from tool_agent.calc.tree import EITHER, Name, Node, kind_of, written_amount
from tool_agent.calc.work import Surroundings
from tool_agent.quantities.values import Amount

MAX_NAME_WORDS = 4
_WORD = rf"[^\W\d{SUPERSCRIPTS}¼-¾⅐-⅞][^\W{SUPERSCRIPTS}]*"
NAME = re.compile(rf"{_WORD}(?:'s)?(?: (?:{_WORD}|\d+\b)){{0,{MAX_NAME_WORDS - 1}}}|\?")
WORD = re.compile(_WORD)
_FOR_EACH = rf"(?i) for ({_WORD}) in "


class Source:
    """A line's tokens, with the assumptions under which they are being read.

    `own` has the kinds of the line's own names, which hide the conversation's names and the units. `unknown`
    is the name to solve for. If it `is_lenient`, spellings also have their less likely meanings.
    """

    def __init__(
        self,
        tokens: Tokens,
        around: Surroundings,
        *,
        command: str = "",
        own: Mapping[str, str] | None = None,
        unknown: str = "",
        is_lenient: bool = False,
    ) -> None:
        self.tokens, self.text, self.around, self.home = tokens, tokens.text, around, around.region
        self.command, self.own, self.unknown, self.is_lenient = command, own or {}, unknown, is_lenient
        self._scopes = list(_comprehensions(tokens)) if tokens.closes else []
        self._saw_value = False
        self._item_names = {name for name, _ in self._scopes}
        self._names: dict[int, tuple[Name, int] | None] = {}

    def __contains__(self, name: object) -> bool:
        return name in self.own or name in self.around.names or name in self._item_names

    @property
    def has_items(self) -> bool:
        """Whether a comprehension gives a name to each item."""
        return bool(self._scopes)

    @property
    def trees_can_be_kept(self) -> bool:
        """Whether the trees found so far would be the same on any day, and with any values for the names."""
        return not self._saw_value and "today" not in vars(self)

    @cached_property
    def today(self) -> date:
        return self.around.today

    @cached_property
    def is_formula(self) -> bool:
        """Whether it holds several names, so that a letter after a number is as likely a name as a unit."""
        return len({word for word in WORD.findall(self.text.lower()) if word in self}) > 1

    def name(self, words: str, place: int) -> Name:
        if kind := self._own_kind(words, place):
            return Name(words, place, kind, is_own=True)
        return Name(words, place, kind_of(self.around.names[words].value))

    def _own_kind(self, words: str, place: int) -> str:
        for name, places in self._scopes:
            if words == name and place in places:
                return EITHER
        return self.own.get(words, "")

    def name_at(self, place: int) -> tuple[Name, int] | None:
        """The longest name that starts here, and its end."""
        if place not in self._names:
            found = NAME.match(self.text, place)
            words = found[0] if found else ""
            has_own = self.own or self._scopes
            while words and not (
                words.lower() in self.around.names or (has_own and self._own_kind(words.lower(), place))
            ):
                words = words.rpartition(" ")[0] or words.rpartition("'")[0]
            self._names[place] = (self.name(words.lower(), place), place + len(words)) if words else None
        return self._names[place]

    def amount_in(self, node: Node) -> Amount | None:
        """The amount that is written there, or that a name there stands for."""
        if not isinstance(node, Name) or node.is_own:
            return written_amount(node)
        self._saw_value = True
        value = self.around.names[node.name].value
        return value if isinstance(value, Amount) else None


def _comprehensions(tokens: Tokens) -> Iterator[tuple[str, range]]:
    """Each comprehension's name, such as the k of "[k^2 for k in 1..9]", with the places where it applies."""
    for found in re.finditer(_FOR_EACH, tokens.text):
        if (opening := tokens.bracket_around(found.start())) >= 0:
            closing = tokens.closes[opening]
            yield found[1].lower(), range(opening, found.end())
            if (condition := tokens.text.lower().find(" if ", found.end(), closing)) > 0:
                yield found[1].lower(), range(condition, closing)
