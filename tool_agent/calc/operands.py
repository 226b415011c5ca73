"""The operands of the grammar: amounts, dates, times, names, constants, calls and brackets."""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping
from datetime import date
from itertools import pairwise
from typing import Any, Protocol

from tool_agent.calc.cursor import BRACKETS, Cursor, argument_commas
from tool_agent.calc.function_row import HOW_OFTEN, MANY, ONE_ARGUMENT, ONE_OR_TWO, TWO_ARGUMENTS, Function
from tool_agent.calc.functions import CONSTANTS, scan_function
from tool_agent.calc.tree import Literal, Name, Node, Refused, Unread, apply, is_applied
from tool_agent.calc.work import Surroundings
from tool_agent.errors import ToolError
from tool_agent.once import lazy_pattern
from tool_agent.quantities.quantity import LAST
from tool_agent.quantities.values import Amount
from tool_agent.reading.amounts import scan_amount
from tool_agent.reading.dates import scan_date
from tool_agent.reading.numbers import scan_number
from tool_agent.reading.regions import Region
from tool_agent.reading.spelling import Found
from tool_agent.reading.times import WrittenTime, may_be_date_or_time, may_hold_time, scan_time
from tool_agent.reading.units.compounds import why_unknown
from tool_agent.reading.zones import scan_zone

MAX_NAME_WORDS = 4
WORD = r"[^\W\d⁰¹²³⁴-⁹¼-¾⅐-⅞][^\W⁰¹²³⁴-⁹]*"

NAME = rf"{WORD}(?: {WORD}){{0,{MAX_NAME_WORDS - 1}}}"
_NAME, _NAMES = lazy_pattern(WORD), lazy_pattern(NAME)
_LAST = lazy_pattern(
    r"(?i)(?:the )?(?:ans|answer|result|that|prev|previous(?: result| answer|(?! \w+ ?day))|_)(?!\w)"
)
_IT = lazy_pattern(r"(?i)(?:it|this)\b")
_BEFORE_IT = lazy_pattern(
    r"(?i)\b(?:round|double|triple|halve|divide|multiply|convert|split|increase|reduce|of) $"
)
_NOW = lazy_pattern(r"(?i)(?:right )?now\b")
_MODULE = lazy_pattern(r"(?i)(?:math|numpy|np)\.")
_LETTERS = lazy_pattern(r"[^\W\d_⁰¹²³⁴-⁹]+")
_OF = lazy_pattern(r"(?i)of\b")
_ORIGIN = lazy_pattern(r"(?i) (?:in|from) ")
_GOES_ON = lazy_pattern(r"(?i),? (?:to|in|into|is|plus|minus)\b| ?[-+→]")
_DIVISOR = lazy_pattern(r" ?[\d.(\[]|(?<= %) -[\d(]")
_STRAY = lazy_pattern(r"(?i)(?:(?:in|to|into|as) )?(\w+|\S)")
_BEFORE_TIME = lazy_pattern(r",? (?:at |on )?")
_TIME_UNIT = lazy_pattern(r"(?i)(?:hours?|hrs?|h|min\w*|sec\w*|days?|decimal)\b")
_NO_UNIT = lazy_pattern(r"(?i)c\d|n[cp]r ?\d|pi(?! rad)\b")
_SPACED_DIGITS = lazy_pattern(r"[1-9]\d*(?: [1-9]\d\d)+")
_BAR = lazy_pattern(r"\|")
_OVER_LOG = lazy_pattern(r"(?i) ?/ ?log(?=\()")
_AFTER_LOG = lazy_pattern(r" ?(?:$|[-+*/,)])")
_FOR_PHRASES = {
    "convert": "in",
    "between": "to",
    "on": "on",
    "holidays": "holidays",
    "solve": "solve",
    "at_rate": "at rate",
}


class Spans(Protocol):
    """The line that a part is being read from."""

    text: str
    around: Surroundings
    names: Mapping[str, str]  # What each gives.
    closes: dict[int, int]
    home: Region
    unknown: str  # Of an equation.
    is_template: bool
    has_loose_times: bool

    @property
    def today(self) -> date: ...

    def read(self, start: int, end: int) -> Node: ...

    def attempt(self, start: int, end: int) -> Node | None: ...

    def plain(self, start: int, end: int, *, in_means_origin: bool = False) -> Node: ...

    def amount_in(self, node: Node) -> Amount | None: ...

    def with_unknown(self, unknown: str, text: str) -> "Spans": ...


class Operands(Cursor, ABC):
    def __init__(self, spans: Spans, text: str, start: int, *, in_means_origin: bool = False) -> None:
        super().__init__(text, start)
        self.spans = spans
        self.depth = self.open_bars = 0
        self.takes_fraction = True  # Whether the next operand may, as it may not after / or ^.
        self._in_means_origin = in_means_origin

    @abstractmethod
    def sum(self) -> Node: ...

    @abstractmethod
    def signed(self) -> Node: ...

    def operand(self) -> Node:
        text, place = self.text, self.next
        takes_fraction, self.takes_fraction = self.takes_fraction, True
        if text[place : place + 1] in ("(", "[", "{", "|"):
            return self._bracketed(place)
        name, found = self.name_at(place), self._date_or_time(place)
        function = self._function_at(place)
        if function and text.startswith(("(", "["), function[1]) and not (name and name[1] > function[1]):
            return self._call(*function, place)
        if not found and not (function and function[1] > place + 3):
            found = self._amount(place, takes_fraction)
        if name and (name[0] in ("a", "an") or not (found and found.end > name[1])):
            self.at = name[1]
            return Name(name[0], place, self.spans.names[name[0]])
        if found:
            self.at = found.end
            if isinstance(found.value, ToolError):
                return self.refuse(found.value, place)
            return Literal(found.value, place, text[place : found.end])
        return self._word(place) or (self._call(*function, place) if function else self._missing(place))

    def name_at(self, place: int) -> tuple[str, int] | None:
        """The longest of the user's names that starts here, and its end."""
        found = _NAMES.match(self.text, place) if self.spans.names else None
        words = found[0] if found else ""
        while words and words.lower() not in self.spans.names:
            words = words.rpartition(" ")[0]
        return (words.lower(), place + len(words)) if words else None

    def starts_factor(self) -> bool:
        """Whether what follows could be multiplied with no sign between: 2pi, 2(3 + 4), 3x."""
        text, place = self.text, self.next
        if place >= len(text) or text[place] in "+-,)|":
            return False
        if (
            text[place] in BRACKETS
            or text[place].isdecimal()
            or self.name_at(place)
            or self._constant_at(place)
        ):
            return True
        function = self._function_at(place)
        return bool(function and (function[0].arguments == ONE_ARGUMENT or text.startswith("(", function[1])))

    def is_remainder(self, place: int) -> bool:
        """Whether the % here is that of 7 % 3 or 7 % -3, and not of a percentage."""
        text = self.text
        if not _DIVISOR.match(text, place + 1):
            return text[place - 1] == " " and bool(self.name_at(place + 2))
        if text[place - 1].isdigit() and text[place + 1] in " (":
            raise Unread("write '% of' for a percentage, or 'mod' for a remainder", place)
        return True

    def stuck(self) -> Unread:
        place = self.next
        if self.text[place] == ",":
            return Unread(
                "a comma cannot stand here. Write one calculation a line, with a point for decimals", place
            )
        if self.text[place] == "=":
            return Unread(
                "= gives a name its value, as in x = 5, or makes an equation with one unknown", place
            )
        word = _STRAY.match(self.text, place)
        shown = word[1] if word else ""
        return Unread(
            why_unknown(shown) or f"{shown[:20]!r} was not understood here", word.start(1) if word else place
        )

    def _missing(self, place: int) -> Node:
        if word := _NAME.match(self.text, place):
            raise Unread(
                f"{word[0][:30]!r} has no value. A name gets one like this: {word[0][:30]} = 5", place
            )
        raise Unread("a number is missing here", place)

    def _date_or_time(self, place: int) -> Found[Any] | None:
        text, spans = self.text, self.spans
        if not (
            may_be_date_or_time(text, place) or (spans.has_loose_times and text[place : place + 1].isdigit())
        ):
            return None if self.name_at(place) else self._place_first(place)
        time = scan_time(text, place, spans.today, is_loose=spans.has_loose_times)
        if not time and (self._in_means_origin or _ORIGIN.match(text, text.find(" ", place))):
            bare = (
                scan_time(text, place, spans.today, is_loose=True) if ":" in text[place : place + 3] else None
            )
            time = bare if bare and self._with_origin(bare).end > bare.end else None
        return self._with_origin(time) if time else scan_date(text, place, spans.today)

    def _place_first(self, place: int) -> Found[WrittenTime] | None:
        """London 3pm"""
        text = self.text
        zone = (
            scan_zone(text, place)
            if text[place : place + 1].isalpha() and may_hold_time(text, place)
            else None
        )
        joint = _BEFORE_TIME.match(text, zone.end) if zone else None
        if not zone or not joint:
            return None
        time = scan_time(text, joint.end(), self.spans.today, is_loose=":" in text[joint.end() :][:3])
        if not time or isinstance(time.value, ToolError) or time.value.place:
            return None
        return Found(time.value._replace(place=text[place : zone.end]), time.end)

    def _with_origin(self, time: Found[WrittenTime]) -> Found[WrittenTime]:
        """In "3pm in London to Tokyo", London is where it is 3pm.

        In "3pm in London" it is where to look from.
        """
        written, joint = time.value, _ORIGIN.match(self.text, time.end)
        if isinstance(written, ToolError) or written.place or not joint:
            return time
        is_unit = _TIME_UNIT.match(self.text, joint.end())
        zone = None if is_unit else scan_zone(self.text, joint.end())
        if not zone or not (
            self._in_means_origin or "from" in joint[0] or _GOES_ON.match(self.text, zone.end)
        ):
            return time
        return Found(written._replace(place=self.text[joint.end() : zone.end]), zone.end)

    def _amount(self, place: int, takes_fraction: bool) -> Found[Amount] | None:
        text, spans = self.text, self.spans
        number = scan_number(text, place)
        if number and not isinstance(number.value, ToolError):
            after = number.end + text.startswith(" ", number.end)
            name = self.name_at(after)
            is_bare = (
                (name and name[0] == spans.unknown)
                or _NO_UNIT.match(text, after)
                or (text.startswith("%", after) and self.is_remainder(after))
            )
            if is_bare:
                return Found(Amount(number.value), number.end)
            if place < 2 and not text[:place].strip() and _SPACED_DIGITS.fullmatch(text, place):
                return Found(ToolError("an operator is missing, or the digits need no spaces"), number.end)
        found = scan_amount(text, place, spans.home, spans.names, takes_fraction=takes_fraction)
        if found and number and (name := self.name_at(number.end)) and found.end == name[1]:
            cause = f"{name[0]!r} is a unit and a name. Put a space before the unit, or * before the name"
            return Found(ToolError(cause), found.end)
        return found

    def _word(self, place: int) -> Node | None:
        if constant := self._constant_at(place):
            self.at = constant[1]
            return apply(constant[0], [], place)
        if self.take(_NOW):
            return apply("now", [], place)
        if self.take(_LAST) or (_BEFORE_IT.search(self.text, max(place - 12, 0), place) and self.take(_IT)):
            if LAST not in self.spans.names:
                return self.refuse("there is no earlier result in this conversation", place)
            return Name(LAST, place, self.spans.names[LAST])
        word = _LETTERS.match(self.text, place)
        if (
            word
            and word[0].lower() in HOW_OFTEN
            and word.end() == len(self.text)
            and self.text[:place].endswith((", ", ","))
        ):
            self.at = word.end()
            return Literal(word[0].lower(), place, word[0].lower())
        return None

    def _constant_at(self, place: int) -> tuple[str, int] | None:
        module = _MODULE.match(self.text, place)
        word = _LETTERS.match(self.text, module.end() if module else place)
        return (CONSTANTS[word[0].lower()], word.end()) if word and word[0].lower() in CONSTANTS else None

    def _function_at(self, place: int) -> tuple[Function, int] | None:
        text = self.text
        if not (text[place : place + 1].isalpha() or text.startswith(("√", "∛"), place)):
            return None
        if (word := _NAME.match(text, place)) and text.startswith("(", word.end()):
            name = {"c": "comb"}.get(word[0].lower(), word[0].lower())
            if name in ("mod", "comb") or (self.spans.is_template and name in _FOR_PHRASES):
                arguments = range(1, 9) if name in _FOR_PHRASES else TWO_ARGUMENTS
                return Function(_FOR_PHRASES.get(name, name), abs, arguments=arguments), word.end()
        if word and (self.name_at(place) or word[0] in CONSTANTS) and not text.startswith("(", word.end()):
            return None
        module = _MODULE.match(text, place)
        found = scan_function(text, module.end() if module else place)
        if found and module and found[0].name == "log":  # It is natural in Python and JavaScript.
            return found[0]._replace(arguments=ONE_OR_TWO), found[1]
        return found if found and (found[0].example or self.spans.is_template) else None

    def _bracketed(self, place: int) -> Node:
        if self.text[place] == "|":
            self.at, self.open_bars = place + 1, self.open_bars + 1
            inner = self.sum()
            if not self.take(_BAR):
                raise Unread("'|' is missing", self.next)
            self.open_bars -= 1
            return apply("abs", [inner], place)
        items = self._arguments(place, range(1, MANY.stop) if self.text[place] == "[" else ONE_ARGUMENT)
        if items[1:] and self.text[place] != "[":
            raise Unread(
                "a comma cannot stand here. Write a point for decimals, and [1, 2] for a list", items[1].place
            )
        return apply("[]" if items[1:] else "()", items, place)

    def _arguments(self, opening: int, allowed: range) -> list[Node]:
        closing = self.spans.closes[opening]
        if closing >= len(self.text):
            raise Unread("a bracket is left open", opening)
        self.at = closing + 1
        is_list = self.text[opening] == "[" and allowed.start == 1
        commas = argument_commas(
            self.text, opening + 1, closing, self.spans.closes, MANY if is_list else allowed
        )
        if isinstance(commas, Refused):
            return [self.refuse(commas.cause, commas.place)] * allowed.start
        return [self.spans.read(start + 1, end) for start, end in pairwise([opening, *commas, closing])]

    def _call(self, function: Function, end: int, place: int) -> Node:
        name, allowed, self.at = function.name, function.arguments, end
        self.take(_OF)
        if self.text[self.next : self.next + 1] in ("(", "[", "{"):
            operands = self._arguments(self.next, allowed)
        elif allowed.start == 1 or name == "log":
            operands = [self._bare_argument(name)]
        else:
            raise Unread(
                f"{name} takes its numbers in brackets, as in {function.example.split(' = ')[0]}", place
            )
        if name == "log" and len(operands) == 1:
            if 1 in allowed:
                return apply("ln", operands, place)
            if not (base := self._cancelled_base(place)):
                return self.refuse("log needs a base. Write ln(x), log10(x) or log(x, base)", place)
            operands += base
        is_list = allowed == MANY and (is_applied(operands[0], "[]") or self.spans.is_template)
        if len(operands) not in allowed and not is_list:
            wanted = {ONE_ARGUMENT: "1 argument", MANY: "2 or more arguments"}.get(
                allowed, " or ".join(map(str, allowed[:3])) + " arguments"
            )
            return self.refuse(f"{name} takes {wanted}, not {len(operands)}", place)
        return apply(name, operands, place, function.gives)

    def _cancelled_base(self, place: int) -> list[Node]:
        """In log(a)/log(b), with nothing else binding to either half, the base cancels whichever is meant."""
        second = _OVER_LOG.match(self.text, self.at)
        if not second or not re.search(
            r"(?:^|[(*,]|[\d)] ?[-+]|^-) ?$", self.text[max(place - 5, 0) : place]
        ):
            return []
        if not _AFTER_LOG.match(self.text, self.spans.closes[second.end()] + 1):
            return []
        return self._arguments(second.end(), TWO_ARGUMENTS)

    def _bare_argument(self, name: str) -> Node:
        """Of `sin 30°` or `√2`. By custom `√3/2` is half the root, but `sin pi/2` could be either."""
        self.takes_fraction = False
        node = self.signed()
        if self._constant_at(self.next) or (
            self.text.startswith("/", self.next) and name not in ("sqrt", "cbrt")
        ):
            self.refuse(f"it is unclear where {name}'s argument ends. Add brackets", self.next)
        return node
