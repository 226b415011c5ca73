"""The bundled gazetteer of towns, regions and countries, which scripts/build_places.py makes."""

import io
import re
import zlib
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from tool_agent.once import once
from tool_agent.reading.spelling import MAX_LENGTH, unaccented

if TYPE_CHECKING:
    from zipfile import ZipFile

ARCHIVE = Path(__file__).parent / "places.zip"
NAME_PARTS = 128
ROWS_A_PART = 400

_LONGEST_NAME = 10  # words
_LONGEST_QUALIFIER = 6  # words, as in "District of Columbia United States"
_SHORT_FORMS = {"saint": "st", "sankt": "st", "sainte": "ste", "fort": "ft", "mount": "mt", "&": "and"}
# The gazetteer has no counties, and without these their names would mean the towns called after them.
_COUNTIES = {
    "England": "Bedfordshire, Berkshire, Buckinghamshire, Cambridgeshire, Cheshire, Cornwall, Cumbria, "
    "Derbyshire, Devon, Dorset, Essex, Gloucestershire, Hampshire, Herefordshire, Hertfordshire, Kent, "
    "Lancashire, Leicestershire, Lincolnshire, Merseyside, Middlesex, Norfolk, Northamptonshire, "
    "Northumberland, Nottinghamshire, Oxfordshire, Rutland, Shropshire, Somerset, Staffordshire, Suffolk, "
    "Surrey, Sussex, Warwickshire, Wiltshire, Worcestershire, Yorkshire",
    "Scotland": "Aberdeenshire, Argyll, Ayrshire, Fife, Lanarkshire, Midlothian",
    "Wales": "Anglesey, Glamorgan, Gwynedd, Pembrokeshire, Powys",
}
_COUNTY_WEIGHT = 20_000_000


class Place(NamedTuple):
    label: str
    weight: int  # Higher for a place that its name is more likely to mean.
    zones: dict[str, int]  # The number of people in each of its IANA zones.
    within: frozenset[str]  # The names and codes of its region and country, after `fold`.
    by_own_name: bool  # False if it was found by a foreign, former or informal name.


def is_known_place(text: str) -> bool:
    return bool(find_places(text))


def find_places(text: str) -> list[Place]:
    """Find the places that a name may mean, likeliest first. A region and a country may follow the name."""
    if len(text) > MAX_LENGTH:
        return []
    words = fold(text).split()
    for cut in range(min(len(words), _LONGEST_NAME), max(0, len(words) - _LONGEST_QUALIFIER - 1), -1):
        found = [place for place in _places_named(" ".join(words[:cut])) if _lies_in(place, words[cut:])]
        if found:
            own = [place for place in found if place.by_own_name]
            return sorted(own or found, key=lambda place: -place.weight)
    return []


def fold(name: str) -> str:
    """A name without case, accents or punctuation: `St. John's` and `saint johns` fold alike."""
    letters = re.sub(r"\b(\w)\.(?=\w\b)", r"\1", re.sub("['ʻʼ`]", "", unaccented(name)))
    words = re.sub(r"[-\s.,()_]+", " ", letters).split()
    return " ".join(_SHORT_FORMS.get(word, word) for word in words if word != "the")


def _lies_in(place: Place, words: list[str]) -> bool:
    """Whether the words are nothing but names of the place's region and country."""
    return not words or any(
        " ".join(words[:cut]) in place.within and _lies_in(place, words[cut:])
        for cut in range(1, len(words) + 1)
    )


@lru_cache(maxsize=256)
def _places_named(name: str) -> list[Place]:
    places = [
        Place(
            f"{name.title()}, {nation}, GB",
            _COUNTY_WEIGHT,
            {"Europe/London": 1},
            frozenset({nation.lower(), "gb", "uk", "united kingdom"}),
            True,
        )
        for nation, counties in _COUNTIES.items()
        if name.title() in counties.split(", ")
    ]
    for entry in _read_part(part_of(name)).split(f"|{name}\t")[1:]:
        sign, (part, index) = entry[0], divmod(int(entry[1:].partition("\n")[0]), ROWS_A_PART)
        label, weight, zones, within = _read_part(f"rows{part}").split("\n")[index].split("\t")
        people = {zone: int(count) for zone, count in re.findall(r"(\S+):(\d+)", zones)}
        places.append(Place(label, int(weight), people, frozenset(within.split(",")), sign == "+"))
    return places


def part_of(name: str) -> str:
    """Return the archive member that indexes a name.

    Members are small, so a look-up unpacks only kilobytes.
    """
    return f"names{zlib.crc32(name.encode(errors='replace')) % NAME_PARTS}"


def _read_part(name: str) -> str:
    return _archive().read(name).decode()


@once
def _archive() -> "ZipFile":
    from zipfile import ZipFile

    return ZipFile(io.BytesIO(ARCHIVE.read_bytes()))
