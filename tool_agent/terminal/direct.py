"""Direct mode: a line with no command, as calls to the tools that recognise it."""

import re
from collections.abc import Iterable

from tool_agent.core.tool import Call, Tool
from tool_agent.errors import ToolError, Unknown
from tool_agent.quantities.quantity import Names
from tool_agent.reading.spelling import plain_marks, without_courtesies

MAX_CLAUSES = 8
MAX_SPLIT_CHARACTERS = 2000
NEEDS_MODEL = (
    "That question needs a model. Direct mode takes calculations, conversions, times, dates, weather "
    "and stored facts; /help lists the commands."
)

_JOINT = r"(?i)(,? and (?:also )?|[?;] (?:and )?|\. (?=what|how|convert))"


def read_request(line: str, tools: Iterable[Tool], names: Names) -> list[Call]:
    """The calls that a line wholly asks for. If any of its words are left over, ToolError says which."""
    readers = [tool.recognise for tool in tools if tool.recognise]
    is_one = "\n" in line or len(line) > MAX_SPLIT_CHARACTERS
    pieces = [line] if is_one else re.split(_JOINT, " ".join(plain_marks(line).split()))
    pieces = pieces if len(pieces) < 2 * MAX_CLAUSES else ["".join(pieces)]
    causes: list[ToolError] = []

    def read(clause: str) -> Call | None:
        for recognise in readers:
            try:
                if call := recognise(clause, names):
                    return call
            except ToolError as cause:
                causes.append(cause)
        return None

    dead_ends = {len(pieces) + 1}

    def read_from(start: int) -> list[Call]:
        # The longest clause first: "and" is also inside "Trinidad and Tobago".
        for end in range(len(pieces), start, -2):
            clause = "".join(pieces[start:end])
            is_item = start and re.fullmatch(r"[\w$£€.,%]+(?: \w+)?[?.]?", clause)  # 15% of $240 and $300
            if not is_item and (call := read(clause)):
                rest = [] if end + 1 in dead_ends else read_from(end + 1)
                if rest or end == len(pieces):
                    return [call, *rest]
        dead_ends.add(start)
        return []

    if calls := read_from(0):
        return calls
    if refusal := next((cause for cause in causes if not isinstance(cause, Unknown)), None):
        raise refusal
    # Why the language could not read it is of use only if it was meant as a sum.
    is_sum = causes and re.search(r"[\d=*/+]", line[slice(*without_courtesies(line))])
    raise Unknown(f"{NEEDS_MODEL}\n{causes[0]}" if is_sum else NEEDS_MODEL)
