"""US, UK, metric and Australian measures. A region named anywhere in a phrase covers all of it."""

import re
from collections.abc import Sequence
from dataclasses import replace

from tool_agent.quantities.units import Term, Unit
from tool_agent.reading.regions import Region
from tool_agent.reading.units.vocabulary import vocabulary

_NEEDLESS_REGION_PENALTY = 10  # Added to a rank, this makes it worse than any spelling's.
_VARIES_BY_REGION = ("US gallon", "US quart", "US pint", "US gill", "US fluid ounce")
_REGIONS = {
    "US": r"(?:usa?|american|united states)(?: +(?:customary|liquid))?",
    "UK": r"uk|imperial|imp|british(?! +thermal)",
    "metric": r"metric(?! +(?:ton|carat|horse))",
    "Australian": r"australian|aus",
}


def take_region(text: str) -> tuple[str, str]:
    """Split a phrase into the region that it names, or "", and the rest. Only one region is removed."""
    for region, words in _REGIONS.items() if " " in text or "(" in text else ():
        if not re.search(words, text.lower()):  # This is much quicker to compile than the pattern below.
            continue
        # A word must stand beside it: "us" alone is microseconds.
        pattern = rf"(?i)\( *(?:{words}) *\)|\b(?:{words}) +(?=\w)(?!per\b)|(?<=\w)(?<!\bper) +(?:{words})\b"
        rest, found = re.subn(pattern, " ", text)
        if found:
            return region, rest
    return "", re.sub(r"(?i)\bliquid +(?=gal|quart|qt|pint|pt|cup)", "", text)


def in_region(reading: Unit, region: str) -> Unit | None:
    """Change a unit to that region's measures. Return None if the region has no such measure."""
    moved = replace(
        reading, terms=tuple(_regional_equivalent(term, region) for term in reading.terms), has_region=True
    )
    regions = regions_of(moved)
    if region in regions and (region != "UK" or "US" not in regions):
        return moved
    if region in ("US", "UK") and not regions and not reading.has("working time"):
        # Miles and pounds are the same in both countries, but "UK oz" is likelier the ounce that differs.
        return replace(reading, rank=reading.rank + _NEEDLESS_REGION_PENALTY)
    return None


def at_home(meanings: Sequence[Unit], home: Region) -> list[Unit]:
    """Use the pint, gallon and fluid ounce of the user's region, unless the words named a region."""
    return [
        _with_local_measures(unit, home) if unit.has("volume") and not unit.has_region else unit
        for unit in meanings
    ]


def _with_local_measures(unit: Unit, home: Region) -> Unit:
    if not (any(term.unit.name in _VARIES_BY_REGION for term in unit.terms) and home.is_imperial):
        return unit

    def local(term: Term) -> Term:
        twin = _regional_equivalent(term, "UK").unit
        note = f"{twin.plural} are assumed, {home.reason}; say {term.unit.name} for the other."
        return term._replace(unit=twin._replace(note=note))

    return replace(unit, terms=tuple(local(t) if t.unit.name in _VARIES_BY_REGION else t for t in unit.terms))


def regions_of(reading: Unit) -> set[str]:
    return {term.unit.name.split()[0] for term in reading.terms} & _REGIONS.keys()


def _regional_equivalent(term: Term, region: str) -> Term:
    twin = f"{region} {term.unit.name.removeprefix('US ')}"
    return term._replace(unit=vocabulary().unit(twin)) if twin in vocabulary() else term
