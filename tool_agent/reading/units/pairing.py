"""Chooses the meanings of two units that fit each other, or says why none do."""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from tool_agent.effort import check_in
from tool_agent.errors import Ambiguous, Mismatch, ToolError
from tool_agent.quantities.units import Powers, Unit
from tool_agent.reading.units.compounds import read_unit
from tool_agent.reading.units.currencies import NEEDS_OTHER_MONEY
from tool_agent.reading.units.doubts import check_reading, is_excluded

_COMPOUND_KINDS = {
    "area": "hectare",
    "volume": "litre",
    "speed": "knot",
    "acceleration": "m/s^2",
    "density": "g/L",
    "flow": "L/s",
    "data rate": "bit/s",
    "rotation speed": "rpm",
    "pressure": "pascal",
    "energy or torque": "joule",
    "power": "watt",
}
# Rates that people also quote upside down, by what they relate to a distance.
_PER_DISTANCE = {"fuel economy": "litre", "energy economy": "joule", "speed": "second"}
_HINTS = {
    frozenset(kinds): hint
    for *kinds, hint in (
        ("mass", "volume", "That needs the substance's density, or an ingredient, as in 2 cups of flour."),
        ("mass", "force", "For a weight under standard gravity, use kgf or lbf."),
        ("energy", "power", "Energy is power multiplied by time, as in kWh or BTU/h."),
        ("energy", "charge", "That needs the voltage: Wh = Ah × V."),
        ("apparent power", "power", "That needs the power factor."),
        ("data", "data rate", "A rate is data per time, as in MB/s."),
        ("angle", "temperature", "Say which degrees: °C or °F."),
        ("time", "working time", "Business days depend on the dates. Add them to one, or count between two."),
    )
}


class Pair(NamedTuple):
    """Two meanings that measure the same thing, one perhaps the reciprocal of the other."""

    source: Unit
    target: Unit
    ratio: Fraction


def choose_pair(sources: Sequence[Unit], targets: Sequence[Unit], *, to_convert: bool = True) -> Pair:
    """Choose a meaning from each list so that the two measure the same thing.

    Each list has its likeliest meaning first. Only a conversion may invert a rate, as from mpg to L/100km.
    """
    return _choose(tuple(sources), tuple(targets), to_convert, *map(id, sources), *map(id, targets))


@lru_cache(maxsize=1024)
def _choose(sources: Sequence[Unit], targets: Sequence[Unit], to_convert: bool, *identities: int) -> Pair:
    """`identities` is only part of the cache's key.

    Equal units may have been typed in ways that matter here.
    """
    pairs = [
        pair
        for source in sources
        for target in targets
        if (pair := pair_of(source, target))
        and (to_convert or source.dimension == target.dimension)
        and not (is_excluded(source, target) or is_excluded(target, source))
    ]
    if not pairs:
        raise _mismatch_error(sources[0], targets[0], to_convert)
    best = min(pairs, key=_rank)
    if not to_convert and best.source.has("money"):  # Cents beside euros are euro cents, and so on.
        pairs = [pair for pair in pairs if pair.source == pair.target] or pairs
        best = min(pairs, key=_rank)
    _refuse_tie(best, pairs, to_convert)
    check_reading(best.source, best.target)
    check_reading(best.target, best.source)
    return best


def _refuse_tie(best: Pair, pairs: list[Pair], to_convert: bool) -> None:
    """Raise Ambiguous if another pair is as likely as the best one and would give a different answer."""
    one, other = best.source.typed, best.target.typed
    # Nobody converts "mb" to "MB" meaning the same by both, so there the less likely meanings count too.
    only_case_differs = to_convert and one != other and one.lower() == other.lower() and best.ratio == 1
    for rival in pairs:
        differs = rival.ratio != best.ratio or (best.source.has("money") and rival[:2] != best[:2])
        if differs and (only_case_differs or _rank(rival) == _rank(best)):
            side = 0 if best.source != rival.source else 1
            alike = (pair for pair in pairs if _rank(pair) == _rank(best))
            raise _ambiguity_error([pair[side] for pair in (best, rival, *alike)])  # type: ignore[misc]


def choose_alone(meanings: Sequence[Unit]) -> Unit:
    """Choose the meaning of a unit when there is no other unit to match it with."""
    best = meanings[0]
    if best.rank >= NEEDS_OTHER_MONEY:
        raise Ambiguous(f"{best.typed!r} is no unit here. If the currency is meant, write {best.name()}.")
    if best.typed == "mil":
        raise Ambiguous("'mil' could be million, or a thousandth of an inch. Write million or thou.")
    tied = [unit for unit in meanings if unit.rank == best.rank and unit.dimension == best.dimension]
    if any(unit.size != best.size or (unit.has("money") and unit != best) for unit in tied):
        raise _ambiguity_error(tied)
    return best


def pair_of(source: Unit, target: Unit) -> Pair | None:
    check_in()
    size = source.size
    if size.dimension != target.dimension:
        size = source.inverse.size
        if size.dimension != target.dimension or not rate_of(source) == rate_of(target) != "":
            return None
    elif not _same_meaning(source, target):
        return None
    return Pair(source, target, size.factor / target.size.factor)


@lru_cache(maxsize=1024)
def rate_of(unit: Unit) -> str:
    """Return the kind of rate per distance, such as speed, that a unit or its inverse measures, or ""."""
    if unit.lone:
        return "speed" if unit.kind == "speed" else ""
    halves = set(_dimensions_above_and_below(unit))
    return next(
        (
            kind
            for kind, per in _PER_DISTANCE.items()
            if halves == {_dimension_of("metre"), _dimension_of(per)}
        ),
        "",
    )


def kind_of(unit: Unit) -> str:
    named = (kind for kind, like in _COMPOUND_KINDS.items() if _dimension_of(like) == unit.dimension)
    return unit.kind or rate_of(unit) or next(named, "")


def _dimension_of(phrase: str) -> Powers:
    return read_unit(phrase)[0].dimension


def _same_meaning(source: Unit, target: Unit) -> bool:
    """Dimensions can agree by accident: L/100km is not an area, and g/kg is not ml/L."""
    if not source.dimension and "proportion" not in (source.kind, target.kind) and source and target:
        return _dimensions_above_and_below(source) == _dimensions_above_and_below(target)
    return (rate_of(source) == "fuel economy") == (rate_of(target) == "fuel economy")


def _dimensions_above_and_below(unit: Unit) -> tuple[Powers, Powers]:
    return unit.above.dimension, unit.below.dimension


def _rank(pair: Pair) -> int:
    return pair.source.rank + pair.target.rank


def _ambiguity_error(meanings: Sequence[Unit]) -> Ambiguous:
    *names, last = dict.fromkeys(unit.name() for unit in meanings)
    subject = repr(meanings[0].typed) if meanings[0].typed else "This"
    return Ambiguous(f"{subject} could be {', '.join(names)} or {last}. Write out which.")


def _mismatch_error(source: Unit, target: Unit, to_convert: bool) -> ToolError:
    kinds = kind_of(source), kind_of(target)
    first, second = (
        f"{unit.name()} ({kind})" if kind and kind != "thing" else unit.name() or "a plain number"
        for unit, kind in zip((source, target), kinds, strict=True)
    )
    if (
        to_convert
        and source.has("mass")
        and source.times(read_unit("m/s^2")[0]).dimension == target.dimension
    ):
        kinds = "mass", "force"
    hint = _HINTS.get(frozenset(kinds), "Give two units of the same kind." if source and target else "")
    verb = f"convert {first} to {second}" if to_convert else f"add or compare {first} and {second}"
    return Mismatch(f"Cannot {verb}: they measure different things. {hint or 'Give the number its unit.'}")
