"""Direct mode: a line with no command, as calls to the tools that recognise it."""

import re
from collections.abc import Callable, Iterable
from typing import TypeVar

from tool_agent.core.tool import Call, Tool
from tool_agent.errors import ToolError, Unknown
from tool_agent.quantities.quantity import Names
from tool_agent.reading.spelling import plain_marks, without_courtesies

T = TypeVar("T")

MAX_CLAUSES = 8
MAX_SPLIT_CHARACTERS = 2000
NEEDS_MODEL = (
    "That question needs a model. Direct mode takes calculations, conversions, times, dates, weather "
    "and stored facts; /help lists the commands."
)

_OPERATOR = r"[=*/+^×÷]| - |\w\("  # A function's bracket counts too.
_CLAUSE_SEPARATOR = re.compile(r"(?i)(,? and (?:also )?|[?;] (?:and )?|\. (?=what|how|convert))")


def fits_usage(words: str, usage: str) -> bool:
    """Whether a command has words if it needs them, and none if it takes none. [WORDS] may be left out."""
    return usage.startswith("[") or bool(words) == bool(usage)


def read_safely(read: Callable[[str, Names], T], words: str, names: Names) -> T:
    """Runs a tool's reader. A fault in it fails only this line, as a fault in the tool would."""
    try:
        return read(words, names)
    except ToolError:
        raise
    except Exception as error:
        raise ToolError(f"Reading the line failed with {type(error).__name__}: {error}") from None


def read_request(line: str, tools: Iterable[Tool], names: Names) -> list[Call]:
    """The calls that together cover every word of the line. If words are left over, ToolError says which."""
    is_one = "\n" in line or len(line) > MAX_SPLIT_CHARACTERS
    pieces = [line] if is_one else _CLAUSE_SEPARATOR.split(" ".join(plain_marks(line).split()))
    clauses = _Clauses(pieces if len(pieces) < 2 * MAX_CLAUSES else ["".join(pieces)], tools, names)
    if calls := clauses.read_from(0):
        return calls
    causes = clauses.causes
    if refusal := next((cause for cause in causes if not isinstance(cause, Unknown)), None):
        raise refusal
    # The calculator's error is useful only if the line was meant as a sum.
    request = line[slice(*without_courtesies(line))]
    if not (causes and re.search(rf"\d|{_OPERATOR}", request)):
        raise Unknown(NEEDS_MODEL)
    operators, words = re.findall(_OPERATOR, request), re.findall(r"[^\W\d]{2,}", request)
    is_plainly_sum = operators and request[0] != "/" and len(words) <= 2 * len(operators) + 1
    raise causes[0] if is_plainly_sum else Unknown(f"{NEEDS_MODEL}\n{causes[0]}")


class _Clauses:
    """Splits a line into clauses that tools recognise. `causes` collects why other splits were refused.

    The pieces alternate between text and a separator such as "and", at which a clause may end.
    """

    def __init__(self, pieces: list[str], tools: Iterable[Tool], names: Names) -> None:
        self._pieces, self._names = pieces, names
        self._readers = [tool.recognise for tool in tools if tool.recognise]
        self._dead_ends: set[int] = set()
        self.causes: list[ToolError] = []

    def read_from(self, start: int) -> list[Call]:
        """The calls for the pieces from `start` on.

        Longer clauses are tried first, for "Trinidad and Tobago".
        """
        for end in range(len(self._pieces), start, -2) if start not in self._dead_ends else ():
            clause = "".join(self._pieces[start:end])
            # A bare amount is no clause. It belongs with its neighbour, as in "15% of $240 and $300" or
            # "£10 a week and £20 a month for a year". So does a word or two after the first clause.
            is_whole = not start and end == len(self._pieces)
            is_item = start and re.fullmatch(r"[\w$£€.,%]+(?: \w+)?[?.]?", clause)
            if not is_item and (call := self._read(clause)) and (is_whole or not call.is_bare):
                if end == len(self._pieces):
                    return [call]
                if rest := self.read_from(end + 1):
                    return [call, *rest]
        self._dead_ends.add(start)
        return []

    def _read(self, clause: str) -> Call | None:
        fallback = None
        for recognise in self._readers:
            try:
                if (call := read_safely(recognise, clause, self._names)) and not call.gives_way:
                    return call
                fallback = fallback or call
            except ToolError as cause:
                self.causes.append(cause)
        return fallback
