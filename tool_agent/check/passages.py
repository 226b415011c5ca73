"""Reads the facts in text that carries no quantities: a file, a note, or the reply of someone else's tool."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from tool_agent.check.facts import Fact, Origin, facts_in
from tool_agent.check.inputs import leaves
from tool_agent.check.label_words import NO_WORDS, LabelVocabulary, LabelWords
from tool_agent.core.tool import Json
from tool_agent.prose.cells import FileLayout
from tool_agent.prose.measures import Measure, measures_named
from tool_agent.prose.mentions import Mention, scan, with_parts
from tool_agent.prose.text import Prose
from tool_agent.quantities.calendar import SECONDS_AN_HOUR
from tool_agent.quantities.digits import decimal_string
from tool_agent.reading.prose_times import STAMP
from tool_agent.reading.regions import NOWHERE, Region

LONG = 30_000  # characters. A longer text is read a piece at a time, where a figure may be.
PIECES_A_FIGURE = 6
MAX_ITEMS_ADDED = 12
_PIECE = re.compile(r"[^\n]{1,400}\S{0,100}")
_DIGITS = re.compile(r"\d{1,3}(?:,\d{3})+(?![\d,])(?:\.\d+)?|\d+(?:\.\d+)?")
_PLACE_KEYS = ("city", "location", "place", "town", "timezone")
_KEY_UNIT = re.compile(
    r"(?i)[ _(](c|f|celsius|fahrenheit|km|kg|mph|kph|mm|cm|miles|usd|eur|gbp|minutes|hours)\)?$"
)


class Passages:
    def __init__(self, known: LabelVocabulary, region: Region) -> None:
        self._known, self._region = known, region
        self.numbered: set[str] = set()  # "room", if a text gave Room 312
        self._unread: dict[str, list[tuple[str, Origin]]] = defaultdict(list)
        self._records = 0

    def read(self, text: str, origin: Origin, words: LabelWords = NO_WORDS) -> Iterator[Fact]:
        if text and not text.isalpha():
            yield from self.read_prose(self.prose_of(text, origin), origin, words)

    def prose_of(self, text: str, origin: Origin) -> Prose:
        """Only the start of a long text. The rest is indexed by its digits, for `read_about`."""
        if len(text) > LONG:
            self._index(text, origin)
            text = text[: LONG // 10].rpartition(" ")[0]
        return Prose(text)

    def read_prose(
        self, prose: Prose, origin: Origin, words: LabelWords = NO_WORDS, layout: FileLayout | None = None
    ) -> Iterator[Fact]:
        for mention in with_parts(scan(prose, self._region if origin.is_user else NOWHERE)):
            before = prose.lower[max(mention.start - 60, 0) : mention.start].rpartition("\n")[2]
            context = before + prose.lower[mention.start : mention.end + 60].partition("\n")[0]
            spelling = prose.spelling(mention)
            if spelling.lower() == "one":
                continue
            if spelling.isdigit() and (name := re.search(r"([a-z]+) \Z", before)):
                self.numbered.add(name[1])
            for fact in facts_in(
                mention if origin.is_user else _as_a_tool_means_it(mention), origin, spelling
            ):
                fact.context, fact.words = context, NO_WORDS if fact.date or fact.is_aside else words
                if layout and fact.number is not None and not fact.is_aside:
                    yield from self._as_cell(fact, layout, mention, before.endswith(("| (", "| $(", "| $ (")))
                else:
                    yield fact

    def _as_cell(
        self, fact: Fact, layout: FileLayout, mention: Mention, is_bracketed: bool
    ) -> Iterator[Fact]:
        heading, keys, scale = layout.cell_at(mention.start)
        fact.words = self._known.of_names([heading], keys)
        if mention.scale == 1:
            fact.scale = scale
        if heading:
            fact.said = f"{' of '.join([heading, *keys[:1]])} = {fact.said}"
        yield fact
        if is_bracketed and fact.number:  # Accounts write a loss as (45).
            yield replace(fact, number=-fact.number)

    def read_about(self, mentions: list[Mention]) -> Iterator[Fact]:
        """The facts in those pieces of the long texts that may hold these figures."""
        for mention in with_parts(mentions) if self._unread else ():
            keys = [str(day.whole) for day in mention.dates]
            keys += (f"{clock // SECONDS_AN_HOUR:02}:{clock // 60 % 60:02}" for clock in mention.clocks)
            for size in (abs(number.value) for number in mention.numbers):
                keys += [decimal_string(size)[0], *(f"{int(size) - n}." for n in (0, 1) if size < 10**18)]
            for piece, origin in (entry for key in keys for entry in self._unread.pop(key, ())):
                yield from self.read(piece, origin)

    def _index(self, text: str, origin: Origin) -> None:
        for piece in _PIECE.findall(text):
            keys = STAMP.findall(piece)
            for digits in _DIGITS.findall(STAMP.sub(" ", piece) if keys else piece):
                whole, _, part = digits.replace(",", "").partition(".")
                keys += [f"{whole}.{part}".rstrip("0").rstrip("."), f"{whole}."] if part else [whole]
                keys += digits.split(",") if "," in digits else []
            for key in keys:
                if len(entries := self._unread[key]) < PIECES_A_FIGURE:
                    entries.append((piece, origin))

    def read_json(self, data: object, origin: Origin, place: str) -> Iterator[Fact]:
        """A key is a number's name and may give its unit, and a key beside it may give its place."""
        records: dict[int, int] = {}
        for key, value, holder in leaves(data):
            if isinstance(value, list):
                yield Fact(origin, f"{key or 'items'}: {len(value)}", Fraction(len(value)))
                yield from _totals(key, value, holder, origin)
                continue
            name = re.sub(r"_|(?<=[a-z])(?=[A-Z])", " ", key[:100])
            is_number = isinstance(value, _JsonNumber)
            for fact in self.read(str(value), origin):
                if not (fact.date or fact.is_aside):
                    fact.words = self._known.of_names(
                        [_KEY_UNIT.sub("", name)], place=place_in(holder) or place
                    )
                self._records += id(holder) not in records
                fact.record = records.setdefault(id(holder), self._records)
                fact.said, fact.context = f"{key}: {fact.said}", f"{name.lower()} {fact.context}"
                fact.measures = fact.measures or (_measures_in(name) if is_number else ())
                yield fact
            yield from self.read(key, origin)


class _JsonNumber(str):
    """A JSON number as it was spelled."""


def parsed(text: str) -> object:
    if len(text) <= 10 * LONG and text.lstrip().startswith(("{", "[")):
        with suppress(ValueError, RecursionError):
            return json.loads(text, parse_float=_JsonNumber, parse_int=_JsonNumber)
    return None


def place_in(holder: Json) -> str:
    return next((holder[key] for key in _PLACE_KEYS if isinstance(holder.get(key), str)), "")


def _totals(key: str, items: list[object], holder: Json, origin: Origin) -> Iterator[Fact]:
    """What each column of a short list adds up to, alone and for every item of a list beside it.

    So the legs of a booking back its price for one passenger, and for them all.
    """
    rows = [item for item in items if isinstance(item, dict)] if len(items) <= MAX_ITEMS_ADDED else []
    others = {name: len(x) for name, x in holder.items() if isinstance(x, list) and x is not items and x[1:]}
    for column in rows[0] if rows else ():
        cells = [row.get(column) for row in rows]
        if not all(isinstance(cell, _JsonNumber) and re.fullmatch(r"[-\d.]{1,20}", cell) for cell in cells):
            continue
        total, label = (
            sum((Fraction(str(cell)) for cell in cells), Fraction()),
            f"the sum of {column} in {key or 'the list'}",
        )
        if abs(total) >= 20:  # A small sum is too easily hit by chance.
            yield from [Fact(origin, label, total, is_step=True)] * (len(rows) > 1)
            yield from (
                Fact(origin, f"{label}, for {n} {name}", total * n, is_step=True)
                for name, n in others.items()
            )


def _measures_in(key: str) -> tuple[Measure, ...]:
    unit = _KEY_UNIT.search(key)
    return measures_named(unit[1].upper() if len(unit[1]) == 1 else unit[1])[:1] if unit else ()


def _as_a_tool_means_it(mention: Mention) -> Mention:
    """To a tool, 10:57 is in the morning, 7/12 is no date, and "15:00 -4.3°" is no subtraction."""
    if mention.clocks:
        return replace(mention, clocks=mention.clocks[:1], numbers=())
    is_ambiguous = mention.numbers[1:] or mention.parts
    return replace(mention, numbers=mention.numbers[:1], dates=()) if is_ambiguous else mention
