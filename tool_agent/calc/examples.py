"""The examples of every function and phrase, for /help and for a line that was not understood."""

import re
from collections import Counter
from functools import cache
from typing import NamedTuple

from tool_agent.calc.functions import TOPICS, table_of
from tool_agent.calc.wordings import Wording, wordings
from tool_agent.reading.units.extent import scan_unit

_SMALL_WORDS = {
    "a", "an", "the", "of", "to", "in", "is", "at", "on", "for", "and", "i", "it", "if", "my",
}  # fmt: skip
_ALSO = {"Worksheets": "sheet"}  # Other words for a topic.
# The words that ask for one form of a sheet, each with the meaning of that form's row.
_SHEET_FORMS = {
    **{word: word for word in ("define", "labelled", "add up", "set", "with", "from to", "each", "column")},
    **dict.fromkeys(("what if", "what-if"), "with"),
}


class Example(NamedTuple):
    """An example from a row of wordings or functions. `words` are those that /help finds it by."""

    topic: str
    line: str
    value: str
    words: frozenset[str]

    @property
    def shown(self) -> str:
        return self.line.replace("\n", " ⏎ ")


@cache
def examples() -> list[Example]:
    rows = [
        (p.topic, p.example, f"{p.topic} {_ALSO.get(p.topic, '')} {p.meaning} {_own_words(p)}")
        for p in wordings()
        if not p.meaning.startswith("!") and not p.topic.startswith("/")
    ]
    rows += (
        (title, row.example, f"{title} function {row.spellings}")
        for name, title in TOPICS.items()
        for row in table_of(name)
    )
    found = ((topic, *example.rpartition(" = ")[::2], known) for topic, example, known in rows if example)
    return [
        Example(topic, line.replace(" ;; ", "\n"), value, frozenset(_words(f"{known} {line}")))
        for topic, line, value, known in found
    ]


def search(text: str) -> list[Example]:
    """The examples that have every word, or a word that starts with it.

    Those that show the words come first. A word of a sheet's own, such as "with", finds only that form.
    """
    if form := _SHEET_FORMS.get(text.lower()):
        rows = {wording.example for wording in wordings() if wording.meaning == form}
        return [e for e in examples() if f"{e.line} = {e.value}".replace("\n", " ;; ") in rows]
    wanted = _words(text) or {text.lower()}
    found = [e for e in examples() if all(any(word.startswith(w) for word in e.words) for w in wanted)]
    return sorted(found, key=lambda example: not all(word in example.line.lower() for word in wanted))


def nearest(line: str) -> str:
    """A sentence that offers the example with most of the line's rarer words, if there is one."""
    wanted = _words(line[:500])
    counts = Counter(word for example in examples() for word in example.words & wanted)

    def score(example: Example) -> float:
        shown = _words(example.line)
        return sum((2 if word in shown else 1) / counts[word] ** 0.5 for word in example.words & wanted)

    best = max(examples(), key=lambda example: (len(wanted & _words(example.line)), score(example)))
    shared = wanted & _words(best.line)
    # One word in common is enough only if it is a rare one, and the line is no sum.
    is_telling = len(shared) > 1 or (
        any(counts[word] <= 3 for word in shared) and not re.search("[-+*/=]", line)
    )
    has_most_of_it = len(shared) * 2 >= len(_words(best.line))
    shares_only_units = all(scan_unit(word, 0, is_target=True) for word in shared)
    is_near = (
        is_telling
        and not shares_only_units
        and has_most_of_it
        and len(best.words & wanted) * 2 >= len(wanted)
    )
    return f" The nearest form that works is: {best.shown}" if is_near else ""


def _words(text: str) -> set[str]:
    words = re.findall(r"[a-z]{2,}|%", text.lower())
    return {word.removesuffix("s") if len(word) > 3 else word for word in words if word not in _SMALL_WORDS}


def _own_words(wording: Wording) -> str:
    """A wording's own words, without its slots or the many words that may come between a loan's terms."""
    return re.sub(r"\{\w+\}|<\w+>", " ", wording.text if "..." in wording.expanded else wording.expanded)
