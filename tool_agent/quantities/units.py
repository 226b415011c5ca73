"""The types for units.

`Named` is one unit such as the metre, and `Unit` is a product of them, such as m/s.
"""

from collections import Counter
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

Powers = frozenset[tuple[str, int]]
MAX_TERMS = 8


class Size(NamedTuple):
    """`factor` times π to the power `pi`, in root units (gram, metre, second, bit, radian, money...)."""

    factor: Fraction
    dimension: Powers
    pi: int = 0


class Named(NamedTuple):
    """A unit from the catalogue, or a currency.

    All currencies have size 1, and rates are looked up separately.
    """

    name: str
    plural: str
    kind: str
    size: Size
    note: str = ""  # The convention that a result should state.
    is_measured: bool = False  # Its size is measured, so it is not exact.
    places: int = 0  # The decimal places of a currency's minor unit.
    counts_as: str = ""  # Beside a rate, an adult counts as a person, and a night as a day.


class Term(NamedTuple):
    """A named unit to a power. `per` is the 100 in "per 100 km"."""

    unit: Named
    power: int = 1
    per: int = 1
    typed: str = ""


@dataclass(frozen=True, eq=False)
class Unit:
    """A product of named units, each to a power.

    The fields after `is_difference` record how it was written, which helps to choose among its meanings.
    """

    terms: tuple[Term, ...] = ()
    is_difference: bool = False  # A temperature difference, and not a reading on the scale.
    rank: int = 0  # Among the meanings that fit, the one with the lowest rank is chosen.
    must_stand_alone: bool = False
    has_region: bool = False  # US or UK was written, and not assumed.
    typed: str = field(default="", repr=False)

    @classmethod
    def of(cls, named: Named) -> "Unit":
        return cls((Term(named),))

    @cached_property
    def key(self) -> tuple[tuple[str, int, int], ...]:
        return tuple((term.unit.name, term.power, term.per) for term in self.terms)

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, Unit) and self.key == other.key and self.dimension == other.dimension
        )

    def __hash__(self) -> int:
        return hash(self.key)

    def __bool__(self) -> bool:
        return bool(self.terms)

    @cached_property
    def lone(self) -> Named | None:
        """The named unit, if this is a single unit to the power 1. Otherwise None."""
        return self.terms[0].unit if len(self.terms) == 1 and self.terms[0].power == 1 else None

    @cached_property
    def kind(self) -> str:
        """The kind of a lone unit, or "" for a compound."""
        return self.lone.kind if self.lone else ""

    @cached_property
    def counts_as(self) -> str:
        return self.lone.counts_as if self.lone else ""

    @cached_property
    def is_period(self) -> bool:
        """Whether it is a unit of time, or a thing that counts days, as a night does."""
        return self.kind == "time" or self.counts_as == "day"

    @cached_property
    def size(self) -> Size:
        factor, pi = Fraction(1), 0
        dimension: Counter[str] = Counter()
        for term in self.terms:
            size = term.unit.size
            factor *= size.factor**term.power * Fraction(term.per) ** (1 if term.power > 0 else -1)
            pi += size.pi * term.power
            for root, power in size.dimension:
                dimension[root] += power * term.power
        return Size(factor, frozenset(item for item in dimension.items() if item[1]), pi)

    @cached_property
    def dimension(self) -> Powers:
        return self.size.dimension

    @cached_property
    def inverse(self) -> "Unit":
        return self.raised(-1)

    @cached_property
    def above(self) -> "Unit":
        """The numerator: the km in km/h."""
        return Unit(tuple(term for term in self.terms if term.power > 0))

    @cached_property
    def below(self) -> "Unit":
        """The denominator, with positive powers: the h in km/h."""
        return Unit(tuple(term for term in self.terms if term.power < 0)).inverse

    @cached_property
    def priced_by(self) -> "Unit":
        """The unit that a price is per: the hour in £15 an hour. It is `PLAIN` for anything but a price."""
        return self.below if self.above.kind == "money" else PLAIN

    def has(self, kind: str) -> bool:
        return kind in self._kinds

    @cached_property
    def _kinds(self) -> set[str]:
        return {term.unit.kind for term in self.terms}

    def raised(self, power: int) -> "Unit":
        return replace(self, terms=tuple(term._replace(power=term.power * power) for term in self.terms))

    def times(self, other: "Unit") -> "Unit":
        return Unit(self.terms + other.terms, rank=self.rank + other.rank)

    def name(self, *, plural: bool = True) -> str:
        """Spell the unit in full words: "litres per 100 kilometres"."""
        if (lone := self.lone) and self.terms[0].per == 1:
            return lone.plural if plural else lone.name
        above = self.above.terms
        words = [_spell(term, plural and index == len(above)) for index, term in enumerate(above, 1)]
        words += [f"per {_spell(term, term.per > 1)}" for term in self.terms if term.power < 0]
        return " ".join(words)


PLAIN = Unit()


def _spell(term: Term, plural: bool) -> str:
    name = term.unit.plural if plural else term.unit.name
    power = abs(term.power)
    if term.unit.kind == "length" and power in (2, 3):
        name = f"{'square' if power == 2 else 'cubic'} {name}"
    elif power > 1:
        name += " squared" if power == 2 else f"^{power}"
    return name if term.per == 1 else f"{term.per} {name}"
