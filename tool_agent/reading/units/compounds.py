"""Reads a unit phrase ("sq. ft", "miles per UK gallon", "W/(m²·K)") into all its meanings."""

import re
import unicodedata
from dataclasses import replace
from functools import lru_cache

from tool_agent.effort import check_in
from tool_agent.errors import ToolError, Unknown
from tool_agent.quantities.units import MAX_TERMS, PLAIN, Unit
from tool_agent.reading.spelling import plain_marks
from tool_agent.reading.units.conventions import NO_FIXED_SIZE
from tool_agent.reading.units.currencies import ALSO_UNITS, NEEDS_OTHER_MONEY, as_units, name_key
from tool_agent.reading.units.measures import in_region, take_region
from tool_agent.reading.units.vocabulary import LISTED, vocabulary

MAX_LENGTH = 100
MAX_POWER = 6
MAX_READINGS = 32
_LONGEST_NAME = 5  # In words.

_POWER_BEFORE = {"square": 2, "sq": 2, "sqr": 2, "cubic": 3, "cu": 3}
_POWER_AFTER = {"squared": 2, "cubed": 3}
# "10 feet square" is 100 square feet, so these are powers only in a denominator: "per second square".
_POWER_BELOW = _POWER_AFTER | {"square": 2, "sq": 2, "cube": 3}
_DIVIDERS = {"/", "per", "an", "a", "every", "each"}
_DIFFERENCE = r"(?i)^(?:delta[ _]?|[Δ∆] ?)|[ _]\(?(?:difference|change|interval|delta|rise)\)?$"

_REWRITES = (
    (r"''", '"'),
    (r"\(s\)|(?<=[A-Za-z]{2})'s\b", ""),  # mile(s), kg's
    (r"(?i)\bU\.S\b\.?", "US "),
    (r"(?<![\w.])(?:[A-Za-z]\.){2,}(?:[A-Za-z]\b)?", lambda dotted: dotted[0].replace(".", "") + " "),
    (r"(?i)\b(sq|cu)(?=(?:ft|feet|foot|in|inch|yd|mi|[kcm]?m)s?\b)", r"\1 "),
    (r"\bms(?=\^?-[12]\b)", "m s"),  # ms-1 is metres per second
    (r"\bo(?=[CF]\b)|°", " degree "),
    (r"\s*(?:\*\*|\^)\s*(?:[({](-?\d+)[)}]|(-?\d+))", r"^\1\2"),
    (r"(?i)(?<=[a-z])(?<!per)(?!(?<=h)2o)(?!(?<=\bg)0)(-?\d+)", r"^\1"),  # m2 and s-1, but not H2O or g0
    (r"(?<!\^)-|_|,(?!\d)|\.(?!\d)", " "),
)
_REWRITTEN = ("sq", "cu", "oc", "of")  # The rewrites change a word of plain letters only if it starts so.


def plain_unit(text: str) -> str:
    """Replace the typographic marks in a unit with plain ones: m² becomes m^2."""
    text = re.sub("[⁻⁰¹²³⁴-⁹]+", r"^\g<0>", plain_marks(text))
    return " ".join(plain_marks(unicodedata.normalize("NFKC", text)).split())


def read_unit(phrase: str) -> tuple[Unit, ...]:
    """Return every meaning of a unit phrase, likeliest first.

    A currency may be the whole numerator or the whole denominator, as in $/kg or miles per dollar.
    """
    if not (meanings := meanings_of_phrase(phrase.strip())):
        advice = "Give a unit alone, such as km, fl oz, °F or miles per hour."
        raise Unknown(why_unknown(phrase) or f"Unknown unit {phrase!r}. {advice}")
    return meanings


@lru_cache(maxsize=4096)
def meanings_of_phrase(phrase: str) -> tuple[Unit, ...]:
    """Like `read_unit`, but there are no meanings if the phrase is no unit."""
    if len(phrase) > MAX_LENGTH:
        raise ToolError(f"A unit may be at most {MAX_LENGTH} characters long.")
    meanings = _physical_units(phrase)
    head, *rest = re.split(r"(?= ?/|(?:^| )(?i:per|an?|every|each) )", phrase, maxsplit=1)
    is_sure = meanings and meanings[0].rank == LISTED and name_key(head) not in ALSO_UNITS
    if head and not is_sure and (money := as_units(head)):
        below = _denominators(rest[0]) if rest else [PLAIN]
        meanings += [currency.times(unit) for currency in money for unit in below]
    elif rest and not meanings:  # miles per dollar, or the "per euro" after $1.08
        below = _denominators(rest[0])
        meanings = [
            above.times(unit) for above in (_physical_units(head) if head else [PLAIN]) for unit in below
        ]
    return tuple(replace(unit, typed=phrase) for unit in sorted(meanings, key=lambda unit: unit.rank))


def _denominators(words: str) -> list[Unit]:
    if measures := [unit for unit in _physical_units(words) if not unit.above]:
        return measures
    money = as_units(re.sub(r"^ ?(?:/|per )", "", words))
    return [unit.inverse for unit in money if unit.rank < NEEDS_OTHER_MONEY]


def _physical_units(phrase: str) -> list[Unit]:
    text, is_difference = re.subn(_DIFFERENCE, "", plain_unit(phrase))
    is_plain = text.isascii() and text.replace(" ", "").isalpha()
    if not is_plain or any(word.startswith(_REWRITTEN) for word in text.lower().split()):
        for pattern, replacement in _REWRITES:
            text = re.sub(pattern, replacement, text)
    region, text = take_region(text)
    try:
        readings = _read_with_brackets(phrase, text) or _UnitParser(phrase, text).whole()
    except Unknown:
        return []
    if region:
        readings = [moved for reading in readings if (moved := in_region(reading, region))]
    if is_difference:
        readings = [replace(r, is_difference=True) for r in readings if r.kind == "temperature"]
    return sorted(readings, key=lambda reading: reading.rank)


def _read_with_brackets(phrase: str, text: str) -> list[Unit]:
    """Read a unit that ends in brackets, as in "miles (mi)" or "ounces (troy)".

    The words in brackets explain the unit, and never multiply it.
    """
    match = re.fullmatch(r"([^(]*[^(*/ ])(?<!\bper) *\(([^()]+)\) *", text)
    if not match:
        return []
    unit, gloss = match.groups()
    if qualified := vocabulary().look_up(" ".join(f"{gloss} {unit}".split())):
        return qualified
    meanings = {reading.name() for reading in _UnitParser(phrase, gloss).whole()}
    agreed = [reading for reading in _UnitParser(phrase, unit).whole() if reading.name() in meanings]
    if not agreed:
        raise Unknown(phrase)
    return agreed


class _UnitParser:
    """Parses a compound unit into all its meanings.

    The grammar is quotient = product ("/" product)*, so all that follows a "/" is in the denominator, as in
    W/m K.
    """

    def __init__(self, phrase: str, text: str) -> None:
        self._phrase = phrase
        self._tokens: list[str] = re.findall(r"\^-?[0-9]+|[0-9]+|[^\W\d]\w*|\S", text)

    def whole(self) -> list[Unit]:
        readings = self._quotient()
        if self._tokens:
            raise Unknown(self._phrase)
        if any(not 0 < abs(term.power) <= MAX_POWER for reading in readings for term in reading.terms):
            raise ToolError(f"A unit's power must be from 1 to {MAX_POWER}, or the negative of that.")
        return [reading for reading in readings if reading.lone or not reading.must_stand_alone]

    def _quotient(self) -> list[Unit]:
        if self._tokens[:2] == ["1", "/"]:
            del self._tokens[0]
        starts_below = self._at_divider() and not self._name()[1] > 1
        readings = [PLAIN] if starts_below else self._product(below=False)
        while self._at_divider():
            del self._tokens[0]
            readings = self._multiply(readings, [r.inverse for r in self._product(below=True)])
        return readings

    def _product(self, *, below: bool) -> list[Unit]:
        readings = self._factor(below)
        while self._next() not in ("", ")") and not self._at_divider():
            check_in()
            is_explicit = self._next() == "*"
            if is_explicit:
                del self._tokens[0]
            factor = self._factor(below)
            # "km kilometres" says one unit twice, and is not an area.
            if not is_explicit and {r.name() for r in readings} & {r.name() for r in factor}:
                raise Unknown(self._phrase)
            readings = self._multiply(readings, factor)
        return readings

    def _factor(self, below: bool) -> list[Unit]:
        count = int(self._tokens.pop(0)) if below and re.fullmatch("[1-9][0-9]{0,6}", self._next()) else 1
        if self._next() in _POWER_BEFORE:
            power = _POWER_BEFORE[self._tokens.pop(0).lower()]
            # Nobody who says "square acres" means a length to the fourth.
            readings = [reading for reading in self._unit() if reading.kind in ("length", "time")]
        else:
            readings, power = self._unit(), self._power_after(below)
        if (power != 1 or count > 1) and any(term.per > 1 for r in readings for term in r.terms):
            raise Unknown(self._phrase)
        readings = [reading.raised(power) for reading in readings]
        counted = [r for r in readings if r.terms[0].power > 0 or count == 1]
        return [
            replace(r, terms=(r.terms[0]._replace(per=count * r.terms[0].per), *r.terms[1:])) for r in counted
        ]

    def _unit(self) -> list[Unit]:
        if self._next() == "(":
            del self._tokens[0]
            readings, length = self._quotient(), int(self._next() == ")")
        else:
            readings, length = self._name()
        if not length:
            raise Unknown(self._phrase)
        del self._tokens[:length]
        return readings

    def _name(self) -> tuple[list[Unit], int]:
        """The longest run of words that names a unit, and its length."""
        for length in range(min(_LONGEST_NAME, len(self._tokens)), 0, -1):
            readings = vocabulary().look_up(" ".join(self._tokens[:length]))
            # The power in "lb ft^2" belongs to the feet alone.
            if length > 1 and "".join(self._tokens[length : length + 1]).startswith("^"):
                readings = [reading for reading in readings if reading.lone]
            if readings:
                return _distinct(readings), length
        return [], 0

    def _power_after(self, below: bool) -> int:
        words = _POWER_BELOW if below else _POWER_AFTER
        if self._next() in words:
            return words[self._tokens.pop(0).lower()]
        return int(self._tokens.pop(0)[1:]) if re.fullmatch(r"\^-?[0-9]+", self._next()) else 1

    def _multiply(self, left: list[Unit], right: list[Unit]) -> list[Unit]:
        products = [a.times(b) for a in left for b in right if not (a.must_stand_alone or b.must_stand_alone)]
        if len(products) > MAX_READINGS or any(len(product.terms) > MAX_TERMS for product in products):
            raise ToolError(f"{self._phrase!r} has too many parts. Use fewer units, by their full names.")
        return products

    def _at_divider(self) -> bool:
        return self._next() in _DIVIDERS and self._tokens[0] != "A" and len(self._tokens) > 1

    def _next(self) -> str:
        return self._tokens[0].lower() if self._tokens else ""


def _distinct(readings: list[Unit]) -> list[Unit]:
    """Remove repeated meanings, keeping the best rank of each."""
    worst_first = sorted(readings, key=lambda reading: -reading.rank)
    return list({(reading.key, reading.dimension): reading for reading in worst_first}.values())


def why_unknown(phrase: str) -> str:
    """Explain why a measure with no fixed size cannot be converted. Return "" for any other phrase."""
    reasons = (why for pattern, why in NO_FIXED_SIZE.items() if re.fullmatch(pattern, phrase.strip().lower()))
    return next((f"Cannot convert {phrase.strip()!r}. {reason}" for reason in reasons), "")
