"""Label words: what a quantity is a figure of, in the words that an answer might use for it."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import date
from functools import lru_cache

from tool_agent.prose.languages import words
from tool_agent.quantities.calendar import SECONDS_AN_HOUR
from tool_agent.quantities.printing import MONTHS, WEEKDAYS
from tool_agent.quantities.quantity import LAST, Quantity
from tool_agent.reading.prose_times import RELATIVE_DAYS, month_in
from tool_agent.reading.spelling import unaccented

# The aspects of a label. NAME is a line's name, a column or a measure, and ROW a row's key or an event.
PLACE, DAY, ROW, HOUR, NAME = ASPECTS = ("place", "day", "row", "hour", "name")
MAX_WORDS = 8  # of one name
TOKEN = re.compile(r"[^\W\d_]+|\d+")
SMALL_WORDS = words("""
    a an the of in on at to for from by with and or as is are was were be been it its s this that these those
    you your i my we our they their he she his her per than then will would has have had do does not no null
""")
_NUMBERED = re.compile(r"([a-z_]{2,}) (\d{1,3})((?: [a-z]+)?)")  # the key of a row in a worksheet's table
_FOR_EACH = re.compile(r"(?i)per[ _](?:person|head|guest|friend|adult)")
_DIGITS = {"one": "1", "two": "2", "three": "3", "four": "4"}


@lru_cache(8192)
def stem(word: str) -> str:
    """The same for "tax" and "taxes", and for "average" and "averaged"."""
    word = unaccented(word)
    word = re.sub(r"(?<=\w\w)ies$", "y", _DIGITS.get(word, word))
    word = re.sub(r"(?<=\w\w[^s])s$", "", word)
    return re.sub(r"(?<=\w{3})(?:ing|ed|e)$", "", word)


def phrase_of(text: str) -> str:
    return " ".join(map(stem, TOKEN.findall(text[:200])[:MAX_WORDS]))


@lru_cache(4096)
def words_of(name: str) -> frozenset[str]:
    """The words of `total_2019`, `planB` or "Office chair". Small words go, except in `plan_a` and "IT"."""
    tokens = TOKEN.findall(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name[:200]))[:MAX_WORDS]
    kept = [word for word in tokens if word.lower() not in SMALL_WORDS]
    if tokens and (tokens[-1] in "aA" or name == "IT"):
        kept.append(tokens[-1])
    return frozenset(map(stem, kept))


@lru_cache(4096)
def hour_words(*clocks: int) -> frozenset[str]:
    """A time between two hours goes with both."""
    return frozenset(
        f"{hour % 24}:00"
        for clock in clocks
        for hour in (clock // SECONDS_AN_HOUR, -(-clock // SECONDS_AN_HOUR))
    )


def date_word(month: int, day: int) -> str:
    return f"{month}-{day}"


def day_words(day: date, todays: Iterable[date]) -> frozenset[str]:
    """Today may be the user's or the place's own."""
    gaps = {(day - today).days for today in todays}
    relative = (word for word, days in RELATIVE_DAYS.items() if days in gaps)
    return frozenset((date_word(day.month, day.day), WEEKDAYS[day.weekday()].lower(), *relative))


@lru_cache(1024)
def place_word(label: str) -> str:
    """kyoto for "Kyoto, Japan", and new york for America/New_York."""
    name = re.split(r",| \(", label[:200])[0].rpartition("/")[2]
    return " ".join(TOKEN.findall(unaccented(name))[:MAX_WORDS]).removesuffix(" city")


@dataclass(slots=True)
class LabelWords:
    """One quantity's label words, by aspect and all together.

    `names` has the same words grouped by the name, key or synonym that they came from.
    """

    by_aspect: dict[str, frozenset[str]] = field(default_factory=dict)
    all: frozenset[str] = frozenset()
    names: tuple[frozenset[str], ...] = ()

    def __bool__(self) -> bool:
        return bool(self.all)

    def of(self, aspect: str) -> frozenset[str]:
        return self.by_aspect.get(aspect, frozenset())

    def add(self, aspect: str, found: frozenset[str]) -> None:
        if found:
            self.by_aspect[aspect] = self.of(aspect) | found
            self.all |= found
            self.names += (found,)


NO_WORDS = LabelWords()


class LabelVocabulary:
    """Gives quantities their label words, and remembers each so that it can be found in an answer.

    `synonyms` are the tools' own, as `@tool` takes them.
    """

    def __init__(self, synonyms: Iterable[Mapping[str, str]]) -> None:
        # The aspect and the word for each phrase. None stands for the start of a longer phrase.
        self.phrases: dict[str, tuple[str, str] | None] = {}
        self.row_headings: set[str] = set()  # "people", if a table has the row "people 3"
        self._synonyms: dict[str, list[str]] = {}
        for word, others in (pair for each in synonyms for pair in each.items()):
            self._synonyms.setdefault(phrase_of(word), []).extend(map(phrase_of, others.split(",")))
        for phrase in self._synonyms.get("", ()):
            self.learn(phrase, NAME, "")

    def learn(self, phrase: str, aspect: str, word: str) -> None:
        if phrase and not self.phrases.get(phrase):
            for space in re.finditer(" ", phrase):
                self.phrases.setdefault(phrase[: space.start()], None)
            self.phrases[phrase] = aspect, word

    def may_number_rows(self, noun: str) -> bool:
        """Whether a number beside this noun may pick out a row, as in "payment 3" or "the third month"."""
        return (word := stem(noun)) in self.row_headings or word == "month" or bool(self.phrases.get(word))

    def of_quantity(self, quantity: Quantity, today: date) -> LabelWords:
        of = quantity.of
        names = [of.get("measure", ""), of.get("column", ""), *(x for x in quantity.names if x != LAST)]
        keys = [] if re.fullmatch(r"row \d+", row := of.get("row", "")) else row.split(", ")
        if _NUMBERED.fullmatch(row) and row.startswith(f"{of.get('column')} "):
            keys = []  # The cell is the row's own number.
        found = self.of_names(names, keys, of.get("place", ""))
        if event := phrase_of(of.get("event", "")):
            self._add(found, ROW, frozenset([event]))
        if (day := month_in(of.get("day", ""))) and day.whole:
            found.add(DAY, day_words(day.whole, [today, date.fromisoformat(of.get("today", str(today)))]))
        found.add(HOUR, hour_words(*hours_of(quantity)))
        return found

    def of_names(self, names: Iterable[str], keys: Iterable[str] = (), place: str = "") -> LabelWords:
        """`keys` are those of a table's row."""
        found = LabelWords()
        for name in filter(None, names):
            self._add(found, NAME, words_of(name))
            for synonym in (each for word in words_of(name) for each in self._synonyms.get(word, ())):
                self._add(found, NAME, frozenset([synonym]))
            if _FOR_EACH.search(name):
                self._add(found, NAME, frozenset(["each"]))
        for key in keys:
            if numbered := _NUMBERED.fullmatch(key):
                self.row_headings |= words_of(f"{numbered[1]} {numbered[3]}")
                self._add(found, ROW, frozenset([numbered[2]]))
            for in_key in () if numbered else _names_in_key(key):
                self._add(found, ROW, in_key)
        if place and (word := place_word(place)):
            self.learn(phrase_of(word), PLACE, word)
            found.add(PLACE, frozenset([word]))
        return found

    def _add(self, found: LabelWords, aspect: str, name: frozenset[str]) -> None:
        for word in name:
            self.learn(word, aspect, word)
        found.add(aspect, name)


def hours_of(quantity: Quantity) -> Iterator[int]:
    """The times in its `hour`, which may be a span, in seconds since midnight."""
    for clock in quantity.of["hour"].split(" to ") if "hour" in quantity.of else ():
        hour, _, minute = clock.partition(":")
        if hour.isdecimal() and minute.isdecimal():
            yield int(hour) * SECONDS_AN_HOUR + int(minute) * 60


@lru_cache(4096)
def _names_in_key(key: str) -> tuple[frozenset[str], ...]:
    """An answer may call 2026-10 "October", "Office chair" a chair, and "Ana Ruiz" Ana."""
    if day := month_in(key):
        names = [MONTHS[day.month - 1], MONTHS[day.month - 1][:3], str(day.year)]
        return (*map(words_of, names), frozenset([date_word(day.month, day.day)] if day.day else ()))
    if not re.search(r"[^\W\d]", key):  # Of a key with no letters, only a year is likely to be named.
        return (words_of(key),) if len(key) == 4 else ()
    month = [name for name in MONTHS if name[:3] == key.title()]
    short = key.split(" ")[not key.istitle() :] if key.count(" ") == 1 else []
    return tuple(map(words_of, [key, *month, *short]))
