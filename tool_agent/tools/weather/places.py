"""From "Paris, Texas" to one place on the map, and the rivals worth naming."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from tool_agent.errors import ToolError
from tool_agent.reading.places import fold
from tool_agent.tools.weather.areas import area_key, country_code, postal_codes
from tool_agent.tools.weather.service import OpenMeteo

MAX_LENGTH = 200
MAX_RIVALS = 3
# An exact match of the name counts as this many times the place's population.
EXACT_NAME = 20
# A namesake is a close rival unless the chosen place has more than this many times its people.
RIVAL = 20
# Places smaller than this, or of unknown size, weigh the same.
VILLAGE = 1000
# Records closer than this, in degrees, are one place: a city and its airport, say.
NEARBY = 0.2


@dataclass(frozen=True)
class Location:
    name: str
    county: str
    region: str
    country: str
    country_code: str
    latitude: float
    longitude: float
    timezone: str
    population: int
    is_area: bool

    @property
    def label(self) -> str:
        parts = [self.name, self.region, self.country or self.country_code]
        return ", ".join(dict.fromkeys(filter(None, parts)))

    def in_region(self, text: str) -> bool:
        names = {area_key(self.region), area_key(self.county), *postal_codes(self.country_code, self.region)}
        return area_key(text) in names - {""}

    def is_near(self, other: "Location") -> bool:
        return max(abs(self.latitude - other.latitude), abs(self.longitude - other.longitude)) < NEARBY


@dataclass(frozen=True)
class Query:
    """A name, and the areas that it must lie in. An area that is a country has its code beside it."""

    name: str
    areas: dict[str, str]
    country_code: str

    def admits(self, place: Location) -> bool:
        return self.country_code in ("", place.country_code) and all(
            place.in_region(area)
            or fold(area) == fold(place.country)
            # "Calif" is short for California, but India is not short for Indiana.
            or (code == place.country_code if code else _is_short_for(area, place.region))
            for area, code in self.areas.items()
        )

    def searches(self) -> Iterator[dict[str, str]]:
        """The searches to try, bare name first. The service would read "Toronto, CA" as in California."""
        yield {"name": self.name}
        # For a small place with over a hundred namesakes.
        if code := self.country_code or next(filter(None, reversed(self.areas.values())), ""):
            yield {"name": self.name, "countryCode": code}
        if self.areas:
            yield {"name": f"{self.name}, {next(iter(self.areas))}"}


def _is_short_for(area: str, region: str) -> bool:
    return len(fold(area)) >= 3 and fold(region).startswith(fold(area))


def find_place(service: OpenMeteo, location: str, country: str) -> tuple[Location, list[str]]:
    """The place meant, and notes on how it was chosen."""
    if len(location) + len(country) > MAX_LENGTH:
        raise ToolError(
            f"A place can have at most {MAX_LENGTH} characters. Send a town, such as Paris, Texas."
        )
    asked = ", ".join(filter(None, [location.strip(), country.strip()]))
    elsewhere: list[Location] = []
    stale = ""
    for query in _readings(location, country.strip()):
        for params in query.searches():
            found = service.search(params | {"count": "100", "language": "en"}, _parse)
            stale = found.stale and f"Place search: {found.stale}"
            if places := [place for place in found.value if query.admits(place)]:
                place, rivals = _choose(places, query)
                return place, list(filter(None, [*_notes(place, rivals, query), stale]))
            if not found.value and params == {"name": query.name}:
                break
            elsewhere = elsewhere or found.value
    if names := "; ".join(list(dict.fromkeys(place.label for place in elsewhere))[:5]):
        raise ToolError(
            f"No place matches {asked!r}. Send one of these, or another town: {names}. {stale}".strip()
        )
    raise ToolError(
        f"No place called {asked!r} was found. Send a town's name, spelled in English. {stale}".strip()
    )


def _readings(location: str, country: str) -> Iterator[Query]:
    """The text as written; then, if it has no comma, with its last word or two as an area ("Paris Texas")."""
    parts = [" ".join(part.split()) for part in location.split(",") if part.strip()]
    splits = [parts] if parts else []
    if len(parts) == 1:
        words = parts[0].split()
        splits += [[" ".join(words[:-n]), " ".join(words[-n:])] for n in (1, 2) if len(words) > n]
    code = country_code(country) if country else ""
    for name, *areas in splits:
        if country and not code:  # such as England
            areas.append(country)
        yield Query(name, {area: country_code(area) for area in areas}, code)


def _choose(places: list[Location], query: Query) -> tuple[Location, list[Location]]:
    """The service's first place, unless another far outweighs it."""

    def weight(place: Location) -> int:
        return max(place.population, VILLAGE) * (EXACT_NAME if fold(place.name) == fold(query.name) else 1)

    heaviest = max(map(weight, places))
    first = next(place for place in places if 2 * weight(place) >= heaviest)
    close = [first]
    for place in places:
        is_namesake = fold(place.name) in (fold(first.name), fold(query.name))
        if (
            is_namesake
            and place.population * RIVAL >= first.population
            and not any(map(place.is_near, close))
        ):
            close.append(place)
    # Between close rivals, "Richmond, CA" is in California rather than Canada.
    close.sort(key=lambda place: not any(map(place.in_region, query.areas)))
    return close[0], close[1 : 1 + MAX_RIVALS]


def _notes(place: Location, rivals: list[Location], query: Query) -> Iterator[str]:
    if fold(place.name) != fold(query.name):
        yield f"{place.name} is the best match for {query.name!r}."
    if place.is_area:
        yield f"This is for one point in {place.name}. Name a town for its own forecast."
    if rivals:
        labels = [
            rival.label.replace(", ", f", {rival.county}, ", 1)
            if rival.label == place.label and rival.county
            else rival.label
            for rival in rivals
        ]
        yield f"Other places of that name: {'; '.join(dict.fromkeys(labels))}."


def _parse(body: bytes) -> list[Location]:
    reply = json.loads(body)
    if reply.keys() <= {"generationtime_ms"}:  # how the service says that nothing matches
        return []
    records = [
        record
        for record in reply["results"]
        if "name" in record and record.keys() & {"latitude", "longitude"}
    ]
    if reply["results"] != [] and not records:
        raise ValueError("no record has a name and a position")
    return [_place(record) for record in records]


def _place(record: dict[str, Any]) -> Location:
    def text(key: str) -> str:
        return str(record.get(key) or "")

    return Location(
        name=text("name"),
        county=text("admin2"),
        region=text("admin1"),
        country=text("country"),
        country_code=text("country_code"),
        # The service leaves out a field that is zero.
        latitude=float(record.get("latitude", 0)),
        longitude=float(record.get("longitude", 0)),
        timezone=text("timezone"),
        population=int(record.get("population") or 0),
        is_area=text("feature_code").startswith(("PCL", "ADM1", "CONT")),
    )
