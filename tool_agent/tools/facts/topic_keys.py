"""When two wordings name the same topic.

No similarity score separates a typo from a different subject (Austria, Australia), so there is none:
every word that carries meaning must be there, and in the same role.
"""

import re
from collections.abc import Iterator, Sequence

from tool_agent.reading.spelling import unaccented

Key = tuple[str, ...]

# Signs, decimal points and the symbols of C++, C# and 5% belong to their word.
_WORD = re.compile(r"""'s\b|(?:(?<!\S)[-.](?=\d))?(?:\d[.,:](?=\d)|[^\s\-_–—.,;:!?'"“”()\[\]])+""")
_LEAD_IN = re.compile(r"^(?:(?:at|in) (?=what|which))?(?:what|whats|which|who|where)(?: 's)? |^tell me ")
_HOW = re.compile(r"^how (\w+) (?:is|are|does|do) (.+?)(?: travel| go| move)?$")
_ASKED_BY = {"fast": "speed", "tall": "height", "high": "height", "heavy": "mass", "old": "age"}

_FILLERS = {"the", "is", "are", "was", "were", "does", "did"}
_OPENERS = {"a", "an", "my"}  # These are ignored only at the start of a phrase, not in "vitamin a".
_LINKS = {"of", "for"}
# Words whose two sides cannot change places.
_RELATIONS = {"in", "at", "on", "to", "from", "per", "by", "with", "without", "than", "before", "after"}
_CHANGES_OF_STATE = {"boiling", "freezing", "melting"}
# What is asked about a subject may stand on either side of it: "water density", "density water".
_PROPERTIES = {
    *("address", "age", "area", "birthday", "capital", "charge", "code", "constant", "cost", "creator"),
    *("density", "depth", "diameter", "distance", "email", "escape", "gravity", "height", "length", "mass"),
    *("name", "number", "password", "phone", "population", "price", "radius", "release", "size", "speed"),
    *("volume", "weight", "width", *_CHANGES_OF_STATE),
}
_RANKS = dict.fromkeys(_PROPERTIES, 1) | {"year": 2, "date": 2}
_FORMS = {
    "boiling": ("boil", "boils"),
    "freezing": ("freeze", "freezes"),
    "melting": ("melt", "melts"),
    "release": ("released",),
    "creator": ("created",),
    "speed": ("velocity",),
    "mount": ("mt",),
}
_USUAL_FORM = {form: usual for usual, forms in _FORMS.items() for form in forms}
_UNIT_SYMBOLS = {"celsius": "°c", "fahrenheit": "°f", "kelvin": "k", "metres": "m", "meters": "m"}
_UNIT_SYMBOLS |= {"kilometres": "km", "kilometers": "km", "kilograms": "kg"}


def words(text: str) -> list[str]:
    return [_USUAL_FORM.get(word, word) for word in _WORD.findall(unaccented(text)) if word not in _FILLERS]


def spellings(word: str) -> tuple[str, ...]:
    """Every way that a word of a key may be written in a topic."""
    return (word, *_FORMS.get(word, ()))


def key(tokens: list[str]) -> Key:
    """The same for "boiling point of water" and "water's boiling point", but not for "km in a mile" and
    "mile in a km", or "father of my wife" and "wife of my father"."""
    if not _CHANGES_OF_STATE.isdisjoint(tokens):
        tokens = [word for word in tokens if word not in ("point", "temperature")]
    result: list[str] = []
    start = 0
    for index, word in enumerate(tokens):
        if word in _RELATIONS:
            result += [*_phrase(tokens[start:index]), word]
            start = index + 1
    return (*result, *_phrase(tokens[start:]))


def readings(query: str) -> Iterator[tuple[Key, Key]]:
    """Each meaning of a query, most literal first: a topic's key, and words that the fact must contain."""
    yield key(words(query)), ()
    plain = _LEAD_IN.sub("", " ".join(_WORD.findall(unaccented(query))))
    if (how := _HOW.match(plain)) and how[1] in _ASKED_BY:
        plain = f"{_ASKED_BY[how[1]]} of {how[2]}"
    tokens = words(re.sub(r"^(?:is )?(?:the )?value of |\b(?:first|originally) (?=released)", "", plain))
    if tokens[:1] == ["when"]:
        yield from ((key(asked + tokens[1:]), ()) for asked in (["date", "of"], ["year", "of"], []))
    yield key(tokens), ()
    yield key([word[:-1] if word[-1] == "s" and word[:-1] in _PROPERTIES else word for word in tokens]), ()
    if "date" in tokens:
        yield key(["year" if word == "date" else word for word in tokens]), ()
    # "in a vacuum" narrows the question, so only a text that speaks of a vacuum answers it.
    for index, word in enumerate(tokens[:-1]):
        if word in ("in", "at"):
            yield key(tokens[:index]), tuple(_without_openers(tokens[index + 1 :]))


def singular(text: str) -> str:
    """The text with each word's final s removed, whether it is a plural or a possessive."""
    return re.sub(r"(?i)(?<=\w\w[^\Wsu])(?<!\bdoe)s\b", "", text)


def mentions(text: str, condition: Key) -> bool:
    return not condition or _with_symbols(condition) in _with_symbols(words(text))


def content_words(text: str) -> set[str]:
    return set(words(text)) - _OPENERS - _LINKS - _RELATIONS - {"'s", "what", "how"}


def _with_symbols(tokens: Sequence[str]) -> str:
    text = " ".join(_UNIT_SYMBOLS.get(word, word) for word in tokens if word != "degrees")
    return f" {text} ".replace(" per second ", "/s ")


def _phrase(tokens: list[str]) -> list[str]:
    """Owner first, so that "A of B" and "B's A" both give "B A"."""
    parts: list[list[str]] = [[]]
    for word in tokens:
        if word in _LINKS:
            parts.insert(0, [])
        elif word != "'s":
            parts[0].append(word)
    ordered = [word for part in parts for word in _without_openers(part)]
    return sorted(ordered, key=lambda word: _RANKS.get(word, 0))


def _without_openers(tokens: list[str]) -> list[str]:
    return tokens[1:] if len(tokens) > 1 and tokens[0] in _OPENERS else tokens
