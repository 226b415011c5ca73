"""The catalogue as an index from a spelling to everything it can mean."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

from tool_agent.errors import ToolError
from tool_agent.once import once
from tool_agent.quantities.units import Named, Size, Term, Unit
from tool_agent.reading.units.conventions import NOTES, ONE_TURN, PREFIX_NOTES

# How well a spelling fits a meaning, best first: exactly as listed, in another letter case, in a letter case
# that fits another unit better, or as a second meaning. These are values of `Unit.rank`.
LISTED, _RECASED, _BADLY_RECASED, SECOND_MEANING = range(4)

_DECIMAL_PREFIXES = {
    "f": ("femto", -15), "p": ("pico", -12), "n": ("nano", -9), "μ": ("micro", -6), "m": ("milli", -3),
    "c": ("centi", -2), "d": ("deci", -1), "da": ("deca", 1), "h": ("hecto", 2), "k": ("kilo", 3),
    "M": ("mega", 6), "G": ("giga", 9), "T": ("tera", 12), "P": ("peta", 15), "E": ("exa", 18),
    "Z": ("zetta", 21), "Y": ("yotta", 24),
}  # fmt: skip
_BINARY_PREFIXES = {
    "Ki": ("kibi", 10), "Mi": ("mebi", 20), "Gi": ("gibi", 30), "Ti": ("tebi", 40), "Pi": ("pebi", 50),
    "Ei": ("exbi", 60),
}  # fmt: skip
_PREFIXES = {symbol: (word, 10, power) for symbol, (word, power) in _DECIMAL_PREFIXES.items()} | {
    symbol: (word, 2, power) for symbol, (word, power) in _BINARY_PREFIXES.items()
}
_RESPELLINGS = {
    "metre": "meter", "litre": "liter", "gramme": "gram", "deka": "deca", "mili": "milli",
    "feet": "foot", "inches": "inch",
}  # fmt: skip
_RESPELLED = re.compile("|".join(_RESPELLINGS))


class _Entry(NamedTuple):
    """What a spelling may mean, as in the catalogue: "metre", or "mile / hour". Units are made on demand."""

    meaning: str
    rank: int = LISTED
    must_stand_alone: bool = False
    is_turning: bool = False  # Hertz read as revolutions per second, for use beside rpm.


class Vocabulary:
    def __init__(self, catalogue: str, sizes: str) -> None:
        self._sizes = {row[0]: row[1:] for row in (line.split("\t") for line in sizes.splitlines())}
        self._rows: dict[str, tuple[str, str, str]] = {}  # A name's plural, kind and size.
        # For each unit, the prefixes that it takes and whether each is rare.
        self._prefixes: dict[str, dict[str, bool]] = {}
        self._counts_as: dict[str, str] = {}
        self._built_units: dict[str, Named] = {}
        self._symbols: defaultdict[str, list[_Entry]] = defaultdict(list)
        self._any_case: defaultdict[str, list[tuple[str, _Entry]]] = defaultdict(list)
        self._names: defaultdict[str, list[_Entry]] = defaultdict(list)
        kind = ""
        for line in catalogue.splitlines():
            cells = [cell.strip() for cell in line.split("|")] + [""] * 4
            if line.startswith("["):
                kind = line.strip("[]")
            elif not line or line.startswith("#"):
                continue
            elif kind == "shorthand":
                self._add(cells[0], _items(cells[1]), _items(cells[2]))
            elif kind == "thing":
                self._add_row(kind, cells[0], "", "", cells[1], "")
                self._counts_as[cells[0].partition("/")[0]] = cells[2]
            else:
                self._add_row(kind, *cells[:5])
        self._add_data_spellings()

    def unit(self, name: str) -> Named:
        """Return the unit with this name in the catalogue. Raise KeyError if there is none."""
        if name not in self._built_units:
            self._built_units[name] = self._from_row(name) if name in self._rows else self._with_prefix(name)
        return self._built_units[name]

    def __contains__(self, name: str) -> bool:
        return name in self._rows or any(self._prefixed(name, lambda rest: [_Entry(rest)]))

    @cached_property
    def all(self) -> dict[Named, bool]:
        """Every unit, and whether it has a prefix that is seldom used with it."""
        prefixed = (
            (_PREFIXES[p][0] + name, rare)
            for name, each in self._prefixes.items()
            for p, rare in each.items()
        )
        return {
            self.unit(name): is_rare
            for name, is_rare in (dict.fromkeys(self._rows, False) | dict(prefixed)).items()
        }

    def look_up(self, spelling: str) -> list[Unit]:
        """Every meaning of one unit's spelling, which may be several words."""
        key = _name_key(spelling)
        found = [*self._names.get(key, ()), *self._prefixed(key, lambda rest: self._names.get(rest, []))]
        found += self._by_symbol(spelling)
        if len(spelling) > 2 and spelling[-1] in "sS":
            found += self._by_symbol(spelling[:-1])
        return [self._unit_for(entry, spelling) for entry in found]

    def _prefixed(self, word: str, entries: Callable[[str], list[_Entry]]) -> Iterator[_Entry]:
        for symbol, (prefix, _, _) in _PREFIXES.items():
            for entry in entries(word[len(prefix) :]) if word.startswith(prefix) else ():
                if symbol in self._prefixes.get(entry.meaning, ()):
                    yield entry._replace(meaning=prefix + entry.meaning)

    def _by_symbol(self, spelling: str) -> list[_Entry]:
        exact = self._symbols.get(spelling, [])
        one_case = spelling.islower() or spelling.isupper()
        if not one_case and any(entry.rank == LISTED for entry in exact):
            return exact  # Someone who types "Nm" or "mW" has chosen the case.
        # "US" is the country, and not microseconds.
        others = self._any_case.get(spelling.lower(), []) if spelling != "US" else []
        # Capitals are evidence ("Mwh" is nearer MWh than mWh). Small letters alone are not.
        scores = [0 if spelling.islower() else sum(map(str.__eq__, spelling, symbol)) for symbol, _ in others]
        return exact + [
            entry._replace(rank=_RECASED if score == max(scores) else _BADLY_RECASED)
            for score, (_, entry) in zip(scores, others, strict=True)
        ]

    def _unit_for(self, entry: _Entry, typed: str) -> Unit:
        terms = []
        for operator, name, power in re.findall(r"([*/]?)([^*/^]+)(?:\^(\d) ?)?", entry.meaning):
            unit = self.unit(name.strip())
            if entry.is_turning:
                turns = Size(2 * unit.size.factor, unit.size.dimension | {("radian", 1)}, 1)
                unit = unit._replace(size=turns, note=ONE_TURN)
            terms.append(Term(unit, int(power or 1) * (-1 if operator == "/" else 1), typed=typed))
        return Unit(tuple(terms), rank=entry.rank, must_stand_alone=entry.must_stand_alone)

    def _from_row(self, name: str) -> Named:
        plural, kind, size = self._rows[name]
        if size and size not in self._sizes:
            raise ToolError(f"The size of {plural} is not in sizes.tsv. Run: python -m scripts.build_sizes")
        factor, pi, roots = self._sizes[size] if size else ("1", "0", f"{name}:1")
        dimension = frozenset((root, int(power)) for root, power in re.findall(r"(\w+):(\S+)", roots))
        measure = Size(Fraction(*map(int, factor.split("/"))), dimension, int(pi))
        is_measured, counts_as = "~" in size and pi == "0", self._counts_as.get(name, "")
        return Named(name, plural, kind, measure, NOTES.get(name, ""), is_measured, counts_as=counts_as)

    def _with_prefix(self, name: str) -> Named:
        for symbol, (prefix, base, power) in _PREFIXES.items():
            if name.startswith(prefix) and symbol in self._prefixes.get(name[len(prefix) :], ()):
                unit = self.unit(name[len(prefix) :])
                size = unit.size._replace(factor=unit.size.factor * Fraction(base) ** power)
                note = PREFIX_NOTES.get((unit.name, base), NOTES.get(name, ""))
                return unit._replace(name=name, plural=prefix + unit.plural, size=size, note=note)
        raise KeyError(name)

    def _add_row(self, kind: str, title: str, size: str, symbols: str, others: str, prefixes: str) -> None:
        name, _, plural = title.partition("/")
        self._rows[name] = (plural or f"{name}s", kind, size)
        names = [name, *_items(plural), *_items(others)]
        if kind == "temperature":
            bare = [spelling.lstrip("°") for spelling in _items(symbols) + names]
            forms = ("degree {}", "deg {}", "{} degree", "{} deg", "degree degree {}")
            names += [form.format(spelling) for spelling in bare for form in forms]
        self._add(name, _items(symbols), names, can_turn=kind == "frequency")
        listed = {prefix.strip("()"): prefix.startswith("(") for prefix in prefixes.split()}
        if listed:  # Any decimal prefix can be spelled out. Only those listed have a symbol.
            self._prefixes[name] = dict.fromkeys(_DECIMAL_PREFIXES, True) | listed
        for prefix, is_rare in listed.items():
            heads = ["μ", "u"] if prefix == "μ" else [prefix]
            short = [head + symbol.lstrip("?") for head in heads for symbol in _items(symbols)]
            self._add(_PREFIXES[prefix][0] + name, short, [], rare=is_rare, can_turn=kind == "frequency")

    def _add(
        self,
        meaning: str,
        symbols: list[str],
        names: list[str],
        *,
        rare: bool = False,
        can_turn: bool = False,
    ) -> None:
        plain = _Entry(meaning)

        def entry(spelling: str) -> _Entry:
            return _Entry(meaning, SECOND_MEANING, spelling[0] == "!") if spelling[0] in "?!" else plain

        keys = {_name_key(name.lstrip("?!")): name for name in names}
        for symbol in symbols:
            self._symbols[symbol.lstrip("?!")].append(entry(symbol))
            if not rare and symbol[0] not in "?!":
                self._any_case[symbol.lower()].append((symbol, plain))
        for key, name in keys.items():
            self._names[key].append(entry(name))
        if can_turn:
            turning = _Entry(meaning, SECOND_MEANING, must_stand_alone=True, is_turning=True)
            for symbol in symbols:
                self._symbols[symbol].append(turning)
            for key in (*keys, *(symbol.lower() for symbol in symbols if not rare)):
                self._names[key].append(turning)

    def _add_data_spellings(self) -> None:
        """Add the usual spellings of data sizes and rates: "mb" is bytes, "mbps" is bits, "MBPS" is likelier
        bits.
        """
        self._symbols["kb"].clear()
        for prefix in ("", "k", "M", "G", "T", "P"):
            word = _PREFIXES[prefix][0] if prefix else ""
            big, small = prefix.upper(), prefix.lower()
            for unit, letter in (("bit", "b"), ("byte", "B")):
                capitals = f"{'?' if big and unit == 'byte' else ''}{big}BPS"
                self._add(f"{word}{unit} / second", [f"{big}{letter}ps", f"{small}{letter}ps", capitals], [])
                if prefix:
                    self._add(word + unit, [big + letter], [])
            if prefix:
                self._add(f"{word}byte", [f"{small}b"], [], rare=True)
                self._symbols[f"{small}ib"] = self._symbols[f"{big}iB"]


@once
def vocabulary() -> Vocabulary:
    folder = Path(__file__).parent
    return Vocabulary(*((folder / name).read_text("utf-8") for name in ("catalogue.txt", "sizes.tsv")))


@cache
def named(name: str) -> Unit:
    """A unit by its name in the catalogue."""
    return Unit.of(vocabulary().unit(name))


def _items(cell: str) -> list[str]:
    return cell.split(", ") if cell else []


def _name_key(name: str) -> str:
    """Normalise a name's letter case, plural, spacing and British or American spelling."""
    return "".join(map(_word_key, name.lower().replace("-", " ").split()))


@lru_cache(maxsize=2048)
def _word_key(word: str) -> str:
    word = _RESPELLED.sub(lambda match: _RESPELLINGS[match[0]], word)
    return word.removesuffix("s") if len(word) > 2 else word
