"""The readers of slots that hold a name: one that is being defined or changed, a label, or a column's."""

import re
from collections.abc import Iterator

from tool_agent.calc.source import MAX_NAME_WORDS, NAME, WORD, Source
from tool_agent.calc.tree import Literal, Node, Refused
from tool_agent.quantities.quantity import LAST
from tool_agent.quantities.values import Formula
from tool_agent.reading.units.extent import CURRENCY_SIGNS
from tool_agent.reading.units.vocabulary import vocabulary

SIGNATURE = (
    rf"(?i:let )?(?P<signature>(?P<name>{WORD.pattern})"
    rf"\((?P<parameters>{WORD.pattern}(?:, ?{WORD.pattern})*)\)) ?:?=(?!=) ?"
)
LABEL = r"(?:\d+ )?[^\W\d][\w'&/-]*(?:,? (?:[\d.]+ ?%|[\w'&/@-]+)){0,5}(?: \([^()]+\))?(?= ?: |(?<!\d):)"
_LONE_EQUALS = r"(?<![<>=!])=(?!=)"
_ASKS_OR_OPERATES = {"in", "into", "as", "times", "mod", "solve", "what", "if"}
_RESERVED = {
    *_ASKS_OR_OPERATES,
    *("to", "of", "at", "on", "off", "over", "per", "and", "is", "by", "plus", "minus", "for", "let", LAST),
}


def read_name(source: Source, place: int) -> Iterator[tuple[Node, int]]:
    """A name that is being given a value."""
    found = NAME.match(source.text, place)
    words = found[0].lower().split() if found else []
    is_what_if = not {"if", "when", "where"}.isdisjoint(words[1:-1])
    are_words = all(word[0].isalpha() or word[0] == "_" for word in words)
    if found and _may_be_name(words) and are_words and not is_what_if:
        yield Literal(" ".join(words), place, found[0]), found.end()


def _may_be_name(words: list[str]) -> bool:
    return _RESERVED.isdisjoint((words[0], words[-1])) and "with" not in words and words[0] != "set"


def read_label(source: Source, place: int) -> Iterator[tuple[Node, int]]:
    """The words before a colon. A count may open them only before a price, as "3 kg: 5 kg" is a ratio."""
    found, text = re.compile(LABEL).match(source.text, place), source.text
    if not found or re.search(_LONE_EQUALS, text):
        return
    if found[0][0].isdigit() and not re.search(f"[{CURRENCY_SIGNS}]", text[found.end() :]):
        return
    if _may_be_name(words := found[0].lower().split()):
        yield Literal(" ".join(words), place, found[0]), found.end()
    elif _changes_a_name(source, words):
        yield Refused("to give a name another value, write = in place of the colon", found.end()), found.end()
    elif words[1:] and not _asks(words):
        # As a name, "per person" would change other lines that have those words, so it is per_person.
        yield Literal("_".join(words), place, found[0]), found.end()


def _changes_a_name(source: Source, words: list[str]) -> bool:
    """Whether the words before a colon are a what-if or a `set`, as in "fare with people: 4"."""
    result, _, changed = " ".join(words).partition(" with ")
    return (result in source and changed in source) or (words[0] == "set" and " ".join(words[1:]) in source)


def _asks(words: list[str]) -> bool:
    """Whether the words before a colon ask for more than a value, as "to km" and "square root of" do."""
    is_conversion = words[-2] == "to" and bool(vocabulary().look_up(words[-1]))
    return is_conversion or words[0] in _ASKS_OR_OPERATES or words[-1] in ("of", "to", "is", "by", "and")


def read_signature(source: Source, place: int) -> Iterator[tuple[Node, int]]:
    """The start of a function's definition, whose name and parameters are already the line's own."""
    found = re.match(SIGNATURE, source.text)
    if found and found.start("name") == place and (name := found["name"].lower()) in source.own:
        parameters = tuple(re.split(", ?", found["parameters"].lower()))
        yield (
            Literal(Formula(name, parameters, source.text[found.end() :]), place, name),
            found.end("signature"),
        )


def read_input(source: Source, place: int) -> Iterator[tuple[Node, int]]:
    """A name whose value is to be changed."""
    if known := source.name_at(place):
        yield known
    for end in source.tokens.ends(place, MAX_NAME_WORDS) if source.is_lenient and not known else ():
        yield (
            Refused(f"no line gives {source.text[place:end]!r} a value, so it cannot be changed", place),
            end,
        )


def read_heading(source: Source, place: int) -> Iterator[tuple[Node, int]]:
    if source.text[place - 2 : place].strip()[:-1] and (found := WORD.match(source.text, place)):
        yield Literal(found[0].lower(), place, found[0]), found.end()


def read_item(source: Source, place: int) -> Iterator[tuple[Node, int]]:
    if (name := source.name_at(place)) and name[0].is_own:
        yield Literal(name[0].name, place, name[0].name), name[1]
