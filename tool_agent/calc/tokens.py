"""A line as numbers, words and signs, and the signs whose meaning their position settles."""

import re
from collections.abc import Callable
from typing import NamedTuple

from tool_agent.calc.tree import Refused, Unread
from tool_agent.errors import ToolError
from tool_agent.reading.numbers import read_number
from tool_agent.reading.spelling import plain_marks

MAX_DEPTH = 50
BRACKETS = {"(": ")", "[": "]", "{": "}"}
TIGHT_COMMA = "\0"  # It stands for a comma that parts two numbers with no space, as in max(3,4).
SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹"

_LETTERS = rf"[^\W\d{SUPERSCRIPTS}¼-¾⅐-⅞]+"
_TOKEN = re.compile(
    rf"(\d+(?:\.\d+)?|{_LETTERS}(?:'{_LETTERS})?|[⁻⁺]?[{SUPERSCRIPTS}]+"
    r"|\*\*|//|<<|>>|[<>=!:]=|[-=]>|\.\.\.?|::|\S) ?"
)
_BRACKET = re.compile(r"[][(){}]")
_REMAINDER = r"(?<= )% (?=-?[\d.(\[]|([^\W\d]\w*))|%(?=\.?\d|\[)|(?<!\d)%(?= ?[\d(])"
_DIGITS_WITH_COMMAS = r"(?<![\w.])[\d.]+(?:,-?[\d.]+)+"


class Token(NamedTuple):
    """A token, with its `word` in small letters. `next` is the place of the token after it."""

    word: str
    next: int


END = Token("", -1)


def words_of(text: str) -> list[str]:
    return _TOKEN.findall(text.lower())


class Tokens:
    """The tokens of a line whose words are parted by single spaces, by the place where each starts.

    `for_amounts` is the text in which to look for amounts. A comma between arguments and the % of a remainder
    are blanked there. `arity` gives the counts of arguments that the function before a bracket takes.
    """

    def __init__(self, written: str, is_name: Callable[[str], bool], arity: Callable[[str], range]) -> None:
        self.text = text = plain_marks(written)
        self.at = {found.start(): Token(found[1].lower(), found.end()) for found in _TOKEN.finditer(text)}
        self.closes = _match_brackets(text)
        self.refusal: Refused | None = None
        self.for_amounts = text
        for found in re.finditer("[×✕]", written) if not written.isascii() else ():
            self.at[found.start()] = Token("×", self.after(found.end()))
        for found in re.finditer(_REMAINDER, text) if "%" in text else ():
            if not found[1] or is_name(found[1].lower()):
                self._settle([found.start()], "mod")
        if "," in text:
            self._settle(self._tight_commas(arity), TIGHT_COMMA)
            inside = [
                found.start() for found in re.finditer(", ", text) if self.bracket_around(found.start()) >= 0
            ]
            self._settle(inside, ",")

    def __getitem__(self, place: int) -> Token:
        return self.at.get(place, END)

    def after(self, end: int) -> int:
        """The place of the token that follows a stretch of the text."""
        return end + self.text.startswith(" ", end)

    def between(self, start: int, following: int) -> str:
        return self.text[start:following].rstrip()

    def word_before(self, place: int) -> str:
        for start in range(place - 1, -1, -1):
            if start in self.at:
                return self.at[start].word
        return ""

    def ends(self, start: int, most: int) -> list[int]:
        """Where each of the next tokens ends."""
        found: list[int] = []
        while len(found) < most and (token := self[start]) is not END:
            found.append(start + len(self.between(start, token.next)))
            start = token.next
        return found

    def splits_fraction(self, place: int) -> bool:
        """Whether the slash of a fraction such as 3/4 is here."""
        around = self.text[max(place - 1, 0) : place + 2]
        return around[1:2] == "/" and len(around) == 3 and around[0].isdigit() and around[2].isdigit()

    def _settle(self, places: list[int], word: str) -> None:
        characters = list(self.for_amounts) if places else []
        for place in places:
            self.at[place], characters[place] = Token(word, self.after(place + 1)), ";"
        self.for_amounts = "".join(characters) or self.for_amounts

    def bracket_around(self, place: int) -> int:
        """Where the innermost bracket around a place opens, or -1 if there is none."""
        return next((start for start, end in self.closes.items() if start < place < end), -1)

    def _tight_commas(self, arity: Callable[[str], range]) -> list[int]:
        """The places of commas between digits that part two numbers, as in max(3,4).

        A comma does so only if it cannot be grouping digits where it stands.
        """
        runs: dict[int, list[re.Match[str]]] = {}
        for run in re.finditer(_DIGITS_WITH_COMMAS, self.text):
            runs.setdefault(self.bracket_around(run.start()), []).append(run)
        parting = []
        for opening, found in runs.items():
            allowed = arity(self.text[: opening + 1]) if opening >= 0 else range(0)
            if not (allowed and self._are_arguments(opening, found, allowed)):
                found = [] if allowed else [run for run in found if not _is_number(run[0])]
            parting += [run.start() + comma.start() for run in found for comma in re.finditer(",", run[0])]
        return parting

    def _are_arguments(self, opening: int, runs: list[re.Match[str]], allowed: range) -> bool:
        text, place, commas = self.text, opening + 1, []
        inner = {run.start() + comma.start() for run in runs for comma in re.finditer(",", run[0])}
        while place < self.closes[opening]:
            commas += [place] if text[place] in ",;" and place not in inner else []
            place = self.closes.get(place, place) + 1
        is_money = all(text[run.start() - 1] in "$£€¥₹" for run in runs)
        has_zeros = any(re.search(r",0\d", run[0]) for run in runs)  # Nobody writes 050 as an argument.
        if is_money or has_zeros or len(commas) + len(inner) + 1 not in allowed:
            return False
        is_spaced = any(text.startswith(" ", comma + 1) for comma in commas)
        if is_spaced or (len(commas) + 1 in allowed and all(_is_number(run[0]) for run in runs)):
            cause = (
                "the comma could be inside a number or between two. "
                "Leave commas out of numbers, and put a space after each comma between arguments"
            )
            self.refusal = self.refusal or Refused(cause, runs[0].start())
        return True


def too_deep(place: int) -> Unread:
    return Unread(f"this is nested too deeply. The limit is {MAX_DEPTH} levels", place)


def _match_brackets(text: str) -> dict[int, int]:
    """Where each bracket closes, by where it opens."""
    closes: dict[int, int] = {}
    opened: list[int] = []
    for match in _BRACKET.finditer(text):
        if match[0] in BRACKETS:
            opened.append(match.start())
            if len(opened) > MAX_DEPTH:
                raise too_deep(match.start())
        elif not opened or BRACKETS[text[opened[-1]]] != match[0]:
            raise Unread("this closes nothing that is open", match.start())
        else:
            closes[opened.pop()] = match.start()
    if opened:
        raise Unread(f"{BRACKETS[text[opened[-1]]]!r} is missing", len(text))
    return closes


def _is_number(text: str) -> bool:
    try:
        read_number(text)
    except ToolError:
        return False
    return True
