"""Reads "in Paris, Texas tomorrow" or "Oslo 5 days in fahrenheit" as a call."""

import re
from collections.abc import Iterator
from contextlib import suppress

from tool_agent.calc.work import Surroundings
from tool_agent.core.tool import Call, Json
from tool_agent.errors import ToolError, Unknown
from tool_agent.quantities.printing import MONTHS
from tool_agent.reading.dates import may_be_date
from tool_agent.reading.day_spans import Span
from tool_agent.reading.periods import position
from tool_agent.reading.places import is_known_place
from tool_agent.reading.spelling import tidy, without_courtesies
from tool_agent.reading.times import without_time
from tool_agent.tools.spans import read_span
from tool_agent.tools.weather.limits import MAX_DAYS

EXAMPLE = "Write it like: Kyoto, or Paris, Texas tomorrow, or Oslo 5 days in fahrenheit."

_QUESTION = (
    r"(?i)(?:current )?(?:weather|(?:weather )?forecast)(?: like)?"
    r"( (?:in|for|at) .+| to(?:day|morrow)| yesterday)?"
)
_UNIT = (
    r"(?:in )?(?:degrees )?(?:(?:°|(?<=in )|(?<=degrees )|(?<= )(?=[cf]$))([cf])"
    r"|(?=([cf]))(?:celsius|centigrade|fahrenheit))"
)
# Words that belong to a sentence or a request, and hardly ever to a town's name.
_NOT_A_PLACE = (
    r"i|my|we|you|it|is|are|was|be|will|should|does|what|why|how|if|like|to|for|at|and|or|vs|versus|in|"
    r"this|next|last|today|tomorrow|yesterday|morning|afternoon|evening|night|noon|days?|weeks?|weekend|"
    r"month|year|hourly|kelvin|celsius|fahrenheit|please|\d*\s?[ap]m"
)


def read_request(words: str, around: Surroundings) -> Call:
    """The call for the words after /weather. With no words, it is for the user's home."""
    text, options = _take_unit(tidy(words))
    text = re.sub(r"(?i)^(?:(?:forecast|like)(?: |$))?(?:(?:in|for|at) (?!\d|an? ))?", "", text)
    place, when, span = _take_span(re.sub(r"(?i) forecast\b", "", text), around._replace(names={}))
    _check_place(place)
    if span and span.form == "length" and span.first == around.today:
        if span.days > MAX_DAYS:
            raise ToolError(f"A forecast covers 1 to {MAX_DAYS} days. {EXAMPLE}")
        return Call("get_weather", {"location": place, "days": span.days, **options})
    return Call("get_weather", {"location": place, **({"date": when} if when else {}), **options})


def recognise(line: str, around: Surroundings) -> Call | None:
    if not (asked := re.fullmatch(_QUESTION, line[slice(*without_courtesies(line))])):
        return None
    try:
        call = read_request((asked[1] or "").strip(), around)
    except ToolError:
        return None
    # The geocoder accepts any text, so only the list of known places can tell a place from leftover words.
    place = call.input["location"]
    return call if not place or place.isalpha() or is_known_place(place) else None


def _take_unit(text: str) -> tuple[str, Json]:
    if not (unit := re.search(rf"(?i)(?<!\S)(?<!\bin ){_UNIT}(?![^\s,])", text)):
        return text, {}
    rest = f"{text[: unit.start()].strip(' ,')} {text[unit.end() :].strip(' ,')}".strip()
    return rest, {"unit": "celsius" if (unit[1] or unit[2]).lower() == "c" else "fahrenheit"}


def _take_span(text: str, around: Surroundings) -> tuple[str, str, Span | None]:
    """The place, and the words for its days. A date that is ambiguous or does not exist raises its error."""
    for place, words in _splits(text):
        when = without_time(
            re.sub(r"(?i)^(?:for|on|at|right|(?:from|starting)(?!.* (?:to|until) )) ", "", words)
        )
        with suppress(Unknown):
            if not _may_be_of_place(place, words):
                return place, when, read_span(when, around)
    return text.strip(" ,"), "", None


def _splits(text: str) -> Iterator[tuple[str, str]]:
    """Each way to take a run of the words as the place, and the rest as the days. Known places come first."""
    words = text.split()
    opens_with_place = bool(words) and not may_be_date(text, 0) and words[0].lower() not in ("in", "on", "a")
    first = int(opens_with_place and is_known_place(words[0]))
    joints = [n for n in range(1, len(words)) if words[n].lower() in ("in", "for")]
    trailing = [(words[:n], words[n:]) for n in range(first, len(words))]
    leading = [(words[n + 1 :], words[:n]) for n in joints]
    # These are taken only with a known place: "tomorrow in Oslo for 3 days", and "5 days Oslo".
    loose = [(words[n + 1 : m], words[:n] + words[m:]) for n in joints for m in range(n + 2, len(words))]
    loose += [(words[n:], words[:n]) for n in range(1, len(words)) if text[0].isdigit()]
    usual, loosely = (
        [(" ".join(place).strip(" ,"), " ".join(rest).strip(" ,")) for place, rest in splits]
        for splits in (leading + trailing, loose)
    )
    yield from (split for split in usual if is_known_place(split[0]) or split == ("", text))
    yield from (split for split in loosely if is_known_place(split[0]))
    yield from sorted(usual, key=lambda split: not text.startswith(split[0]))  # Days that come last go first.


def _may_be_of_place(place: str, word: str) -> bool:
    """Whether a lone word for a time may end a name, as in Rising Sun and Cape May, or be a postcode."""
    if word.isdecimal():
        return not place
    if position(word.lower(), MONTHS) is None:
        return word == "Sun"
    return len(word) <= len("May") or not is_known_place(place) or is_known_place(f"{place} {word}")


def _check_place(place: str) -> None:
    # After a comma, IN and OR are states. A number alone is a postcode.
    name = re.sub(r",? [A-Z]{2}$|, \w\w$", "", place)
    stray = re.search(rf"(?i)(?<!\S)(?:{_NOT_A_PLACE})(?![^\s,])|\S*[?!=+*%$@#:;]\S*", name)
    stray = stray or (None if re.fullmatch(r"\d{4,6}", name) else re.search(r"\S*\d\S*", name))
    if stray and not is_known_place(place):
        raise ToolError(f"Cannot read {stray[0]!r} as part of a place, a date or a unit. {EXAMPLE}")
