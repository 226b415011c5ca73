"""Helpers that all the readers share: normalising typographic marks, and the result of a scan."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from typing import Generic, NamedTuple, TypeVar

from tool_agent.errors import ToolError, Unknown

T = TypeVar("T")

MAX_LENGTH = 200
UNSPACED = "\u3040-\u30ff\u3400-\u9fff"  # In Chinese and Japanese, each character counts as a word.

_MARKS = str.maketrans(
    dict.fromkeys("º˚", "°") | dict.fromkeys("′’‘", "'") | dict.fromkeys("″”“", '"')
    | dict.fromkeys("−–‐‑", "-") | dict.fromkeys("·⋅•×✕∙∗", "*") | dict.fromkeys("⁄∕", "/")
    | {chr(wide): chr(wide - 0xFEE0) for wide in range(0xFF01, 0xFF5F)}
)  # fmt: skip
_LEAD_IN = (
    r"(?i)(?:please,? )?(?:(?:can|could) you )?(?:tell me )?"
    r"(?:(?:what'?s|what (?:is|are|was)|how much (?:is|are|was)"
    r"|how's|how is|convert|calculate|compute|work out|find) )?(?:the )?"
)
_ENDING = r"(?i)(?![^, =?.])(?:,? please)?(?: ?=)?(?: ?\?|(?<![ap]\.m)\.)?$"
# Letters that Unicode does not take apart into a base and an accent.
_UNDECOMPOSED_LETTERS = str.maketrans({"æ": "ae", "œ": "oe"} | dict(zip("øłđðıħə", "olddiha", strict=True)))


class Found(NamedTuple, Generic[T]):
    """The result of a scan, and the position where it ends.

    `value` is an error if the text is the right kind of thing but is refused, as 31 February is.
    """

    value: T | ToolError
    end: int

    def sure(self) -> T:
        """Return the value, or raise it if it is an error."""
        if isinstance(self.value, ToolError):
            raise self.value.with_traceback(None)  # It may come from a cache, and have been raised before.
        return self.value


def plain_marks(text: str) -> str:
    """Replace typographic hyphens, quotes and operators with plain ones.

    Every character keeps its position.
    """
    return text if text.isascii() else text.translate(_MARKS)


def tidy(text: str) -> str:
    """Collapse spaces and replace typographic marks. Raise ToolError if the text is too long to read."""
    if len(text) > MAX_LENGTH:
        raise ToolError(f"That is too long for a date, time or place: the limit is {MAX_LENGTH} characters.")
    return " ".join(plain_marks(text).split())


def without_courtesies(text: str) -> tuple[int, int]:
    """Where the request starts and ends in "Please, what is 2 + 2?"."""
    start = re.match(_LEAD_IN, text).end() if text[:1].isalpha() else 0  # type: ignore[union-attr]
    may_end = text.rstrip("\n").lower().endswith(("?", ".", "=", "please"))  # Most lines need no search.
    ending = re.compile(_ENDING).search(text, max(start, len(text) - 20)) if may_end else None
    return start, ending.start() if ending else len(text)


def unaccented(text: str) -> str:
    """Return the text in lower case, without Latin accents or typographic variants: Łódź becomes lodz."""
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFKD", plain_marks(text)).casefold()
    return re.sub("[\u0300-\u036f]", "", letters).translate(_UNDECOMPOSED_LETTERS)


def width_of(text: str) -> int:
    """Return the text's width in terminal columns."""
    if text.isascii():
        return len(text)
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else not unicodedata.combining(c) for c in text)


def longest(text: str, start: int, ends: Iterable[int], read: Callable[[str], T]) -> Found[T] | None:
    """Read the longest text, from `start` to one of the ends, for which `read` does not raise Unknown."""
    for end in sorted(ends, reverse=True):
        try:
            return Found(read(text[start:end]), end)
        except Unknown:
            continue
        except ToolError as problem:
            return Found(problem, end)
    return None
