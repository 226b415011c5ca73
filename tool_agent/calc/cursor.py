"""A place in a line, and the line's brackets and commas."""

import re

from tool_agent.calc.tree import Refused, Unread
from tool_agent.errors import ToolError
from tool_agent.reading.numbers import read_number

MAX_DEPTH = 50
BRACKETS = {"(": ")", "[": "]", "{": "}"}
_BRACKET = re.compile(r"[][(){}]")


class Cursor:
    """`text` ends where the part being read ends. Words are parted by single spaces."""

    def __init__(self, text: str, start: int) -> None:
        self.text = text
        self.at = start
        self.refusal: Refused | None = None

    @property
    def next(self) -> int:
        """Where the next word or sign starts."""
        return self.at + self.text.startswith(" ", self.at)

    @property
    def is_spaced(self) -> bool:
        return self.text.startswith(" ", self.at)

    def peek(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        text, at = self.text, self.at
        return pattern.match(text, at + text.startswith(" ", at)) if at < len(text) else None

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if match := self.peek(pattern):
            self.at = match.end()
        return match

    def refuse(self, cause: str | ToolError, place: int) -> Refused:
        """Reading goes on, to learn whether the rest of the line is of the language too."""
        self.refusal = self.refusal or Refused(str(cause), place)
        return self.refusal


def match_brackets(text: str) -> dict[int, int]:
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


def too_deep(place: int) -> Unread:
    return Unread(f"this is nested too deeply. The limit is {MAX_DEPTH} levels", place)


def outside_brackets(
    pattern: str, text: str, start: int, end: int, closes: dict[int, int]
) -> list[re.Match[str]]:
    found, search = [], re.compile(rf"[(\[{{]|{pattern}", re.IGNORECASE).search
    while match := search(text, start, end):
        if match.start() in closes:
            start = closes[match.start()] + 1
        else:
            found.append(match)
            start = match.end()
    return found


def argument_commas(
    text: str, start: int, end: int, closes: dict[int, int], allowed: range
) -> list[int] | Refused:
    """Where the arguments part. A comma between digits does so only if nothing else fits the function."""
    found = outside_brackets(r"(?<![\w.])[\d.]+(?:,[\d.]+)+|[,;]", text, start, end, closes)
    commas = [match.start() for match in found if len(match[0]) == 1]
    runs = [match for match in found if len(match[0]) > 1]
    inner = [run.start() + comma.start() for run in runs for comma in re.finditer(",", run[0])]
    is_money = all(text[run.start() - 1] in "$£€¥₹" for run in runs)
    # Nobody writes 050 as an argument.
    if (
        is_money
        or len(commas) + len(inner) + 1 not in allowed
        or any(re.search(r",0\d", run[0]) for run in runs)
    ):
        return commas
    is_spaced = any(text.startswith(" ", comma + 1) for comma in commas)
    if is_spaced or (len(commas) + 1 in allowed and all(is_number(run[0]) for run in runs)):
        return Refused(
            "the comma could be inside a number or between two. "
            "Leave commas out of numbers, and put a space after each comma between arguments",
            runs[0].start(),
        )
    return sorted(commas + inner)


def is_number(text: str) -> bool:
    try:
        read_number(text)
    except ToolError:
        return False
    return True
