"""A text as words, for telling whether one text gives away part of another."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate

from tool_agent.core.privacy.everyday import EVERYDAY
from tool_agent.reading.spelling import UNSPACED, unaccented

_LONGEST_NAME = 4  # words
# A date is one word, or a private calendar would make its year private too.
_MOMENT = r"\d{4}-\d\d-\d\d(?:t[\d:.+-]+)?"
_WORD = re.compile(rf"{_MOMENT}|\d+|[{UNSPACED}]|[^\W\d_{UNSPACED}]+")
_GROUPED = re.compile(r"(?<!\d)\d{1,3}(?:,\d\d)*([,.' _])\d{3}(?:\1\d{3})*(?!\d)")
_TELLING = re.compile(rf"\w{{3,}}|[{UNSPACED}]")
_ENDING = re.compile(r"(?<=[^\W\d]{3})(?:ies|es|[esy])$")


class Words:
    """A text's words, ignoring case, accents, punctuation and plurals. 48,217 gives 48, 217 and 48217."""

    def __init__(self, text: str) -> None:
        self.text, plain = text, unaccented(text)
        self.words: list[str] = _WORD.findall(plain)
        self._spellings = [*self.words, *(re.sub(r"\D", "", n[0]) for n in _GROUPED.finditer(plain))]

    @cached_property
    def stems(self) -> set[str]:
        return set(map(_stem, set(self._spellings)))

    @property
    def telling(self) -> set[str]:
        """The stems that say something about their source, unlike "the", "meeting", 12 or a date."""
        return {_stem(word) for word in self._spellings if _TELLING.fullmatch(word)} - _EVERYDAY_STEMS

    @property
    def is_distinctive(self) -> bool:
        """Whether it is too particular to turn up by chance."""
        letters = "".join(self.words)
        return len(self.telling) > 1 or (len(letters) > 3 and any(map(str.isdigit, letters)))

    def find(self, other: "Words") -> "Words | None":
        """The run of words that spells the other text, however it is spaced: 12-34-56 in "code 123456"."""
        wanted, (letters, edges) = "".join(other.words), self._run_together
        if wanted and wanted in letters:
            for edge, first in edges.items():
                if letters.startswith(wanted, edge) and edge + len(wanted) in edges:
                    return Words(" ".join(self.words[first : edges[edge + len(wanted)]]))
        return None

    def names(self) -> "Iterator[Words]":
        """The parts that might be one name, beginning with the whole."""
        yield self
        for size in range(1, _LONGEST_NAME + 1):
            for first in range(len(self.words) - size + 1):
                yield Words(" ".join(self.words[first : first + size]))

    def spelled(self, stems: set[str]) -> list[str]:
        return [word for word in self._spellings if _stem(word) in stems]

    @cached_property
    def _run_together(self) -> tuple[str, dict[int, int]]:
        """The words joined with no spaces, and a map from each word boundary to the word's index."""
        joints = accumulate(map(len, self.words), initial=0)
        return "".join(self.words), {joint: count for count, joint in enumerate(joints)}


def texts_in(value: object) -> Iterator[str]:
    """Each string and number in a JSON value."""
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from texts_in(item)
    elif value is not None and not isinstance(value, bool):
        yield str(value)


def _stem(word: str) -> str:
    return _ENDING.sub("", word)


_EVERYDAY_STEMS = set(map(_stem, EVERYDAY.split()))
