"""Finds the time zone for a place or a zone's name. The rules always come from the tzdata package."""

import os
import re
from collections import Counter
from datetime import UTC, date, datetime, timedelta, timezone
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import tzdata

from tool_agent.errors import Ambiguous, ToolError, Unknown
from tool_agent.quantities.printing import show_date, show_offset
from tool_agent.quantities.values import Zone
from tool_agent.reading.places import Place, find_places, fold
from tool_agent.reading.spelling import Found, longest, tidy
from tool_agent.reading.zone_names import ABBREVIATIONS, CLOCKS, KEPT_BY_NEIGHBOURS, SHARED, USUAL

if TYPE_CHECKING:
    from zoneinfo import ZoneInfo

# A place is chosen only if it has over this many times the weight of each namesake in another time zone.
DOMINANCE = 5
MAIN_SHARE = 0.94  # A country or region is given one zone if at least this share of its people live in it.
_HOME_ADVANTAGE = 10  # A namesake's weight is multiplied by this if it is in the user's own country.
_SMALL_TOWN_WEIGHT, _WELL_KNOWN_WEIGHT = 1_000_000, 20_000_000
# Small towns in these countries are often named after places elsewhere.
_COUNTRIES_WITH_BORROWED_NAMES = ("us", "ca", "au", "nz", "za")

_OWN_ZONE_WORDS = ("", "local", "here", "my", "mine", "me")
_UTC = ("utc", "z", "zulu", "universal", "coordinated universal")
_CONTINENTS = ("africa", "asia", "europe", "north america", "south america", "oceania")
# Ordinary words that are also the names of towns. In lower case they never mean the town.
_NOT_PLACES = {
    "date", "time", "sunrise", "sunset", "christmas", "lira", "split", "total", "break", "lunch", "mile",
    "day", "today", "tomorrow", "week", "money", "price", "sale", "tip", "tax", "best", "most", "man", "same",
    "start", "end", "and", "or", "of", "the", "a", "on", "at", "is", "as", "for", "from", "by", "plus",
    "minus", "so", "to", "in", "into", "when", "if", "until", "till", "til", "less", "with", "times", "over",
    "per", "x", "be",
}  # fmt: skip
_PIECE = (
    r"(?i)(?:utc|gmt) ?[-+] ?\d\d?(?:[:.]?\d\d|\.5)?(?![\w:.]| ?(?:h|hrs?|hours?|min\w*|days?)\b)"
    r"|[^\W\d][\w']*(?:/[^\W\d][\w-]*(?:\+\d+)?)*"
)
_BETWEEN = r"(?:\.?,? |[-.]| & )(?!(?:in|to|into|when|if|until|till)\b)"
_MAX_WORDS = 9  # words

RULES = f"Zone rules: tzdata {tzdata.IANA_VERSION}."
FOLDER = Path(tzdata.__file__).parent


def caveats(zone: Zone, moment: datetime) -> list[str]:
    """Return the notes that say how a zone's name was read.

    Raise Ambiguous if summer time leaves an abbreviation with two meanings at that moment.
    """
    local = moment.astimezone(zone.tz)
    notes = [zone.note] if zone.note else []
    if zone.named_offset is None or zone.named_offset == local.utcoffset():
        return notes
    named, kept = show_offset(zone.named_offset), show_offset(local.utcoffset())
    clash = f"means {named}, but on {show_date(local.date())} the clocks of {zone.tz} are on {kept}"
    if local.dst() and str(zone.tz) in KEPT_BY_NEIGHBOURS:
        raise Ambiguous(
            f"That abbreviation {clash}. "
            f"Send {zone.tz} for what those clocks show, or {named} for the fixed offset."
        )
    return [*notes, f"Strictly the abbreviation {clash}. Those clocks were used; send {named} if not meant."]


def scan_zone(text: str, start: int, *, is_whole: bool = False) -> Found[Zone] | None:
    ends: list[int] = []
    end = start
    while len(ends) < _MAX_WORDS and (piece := re.compile(_PIECE).match(text, end)):
        if piece[0] not in _NOT_PLACES or (piece[0] == "time" and ends):
            ends.append(piece.end())
        elif end == start and piece[0] != "the":
            return None
        if not (between := re.compile(_BETWEEN).match(text, piece.end())):
            break
        end = between.end()
    return longest(text, start, [end for end in ends if end == len(text) or not is_whole], find_zone)


def load_zone(key: str) -> "ZoneInfo":
    """Load an IANA zone, named in any letter case. `ZoneInfo(key)` would prefer the system's older rules."""
    if key.lower() not in _keys():
        raise Unknown(f"{key[:60]!r} is not an IANA time zone. Send one like Europe/London.")
    return _load(_keys()[key.lower()])


def find_zone(place: str) -> Zone:
    """The zone of an IANA name, offset, abbreviation, country, region or city. "" is the user's own."""
    place = tidy(place)
    bare = re.sub(r"(?i)(?:^| )(?:time ?zone|time)$", "", place)
    if fold(bare) in _OWN_ZONE_WORDS and (fold(bare) or not place):
        return own_zone()
    zone = _by_offset(bare) or _by_common_name(fold(bare)) or _by_place(bare) or _by_key(bare)
    if zone is None:
        raise Unknown(
            f"No place or time zone called {place!r} is known. Send a country, a town of 15000 people "
            "or more (Portland, Maine), an IANA name (Europe/London) or an offset (UTC+5:30)."
        )
    return zone


def local_today() -> date:
    """Unless TZ names a zone, the computer's own date will do, and the zone's name need not be found."""
    return datetime.now(own_zone().tz if os.environ.get("TZ") else None).date()


def own_zone() -> Zone:
    # tzlocal remembers its first answer, and passes over a TZ that holds a rule such as JST-9.
    key = os.environ.get("TZ", "").removeprefix(":")
    if not key or key.startswith("/"):
        from zoneinfo import ZoneInfoNotFoundError

        from tzlocal import get_localzone_name

        try:
            key = get_localzone_name() or ""
        except ZoneInfoNotFoundError:
            raise ToolError("This computer's time zone settings conflict. Set TZ to an IANA name.") from None
    if key.lower() in _keys():
        return Zone(load_zone(key), f"your time zone ({key})")
    from dateutil.tz import tzlocal

    return Zone(tzlocal(), "your time zone (by this computer's own rules)")


@cache
def country_of(zone: str) -> str:
    """Return the code of a zone's country, or "". An older name such as Asia/Calcutta follows its link."""
    if zone in ("UTC", "Etc/UTC"):
        return ""
    countries = {row[2]: row[0] for row in rows_of("zone.tab")}
    if zone not in countries:
        zone = next((row[1] for row in rows_of("tzdata.zi") if row[0] == "L" and row[2] == zone), "")
    return countries.get(zone, "")


def rows_of(name: str) -> list[list[str]]:
    """Read one of tzdata's tables as rows of fields."""
    lines = (FOLDER / "zoneinfo" / name).read_text("utf-8").splitlines()
    return [line.split() for line in lines if line and not line.startswith("#")]


def _by_offset(text: str) -> Zone | None:
    clock = re.sub(r"\.(?:75|45)$", ":45", re.sub(r"\.(?:50?|30)$", ":30", text))  # UTC+5.5, UTC+5.30
    match = re.fullmatch(r"(?i)(?:utc ?|gmt ?|(?!- ))([-+]) ?(\d\d?)(?::?([0-5]\d))?", clock)
    if not match:
        return None
    offset = timedelta(hours=int(match[2]), minutes=int(match[3] or 0)) * (-1 if match[1] == "-" else 1)
    if not timedelta(hours=-12) <= offset <= timedelta(hours=14):
        raise ToolError(f"No zone has the offset {text!r}. Offsets run from UTC-12:00 to UTC+14:00.")
    return Zone(timezone(offset), show_offset(offset))


def _by_common_name(name: str) -> Zone | None:
    name = re.sub(r" daylight savings?$", " daylight", name)
    if name in _UTC:
        return Zone(UTC, "UTC")
    if name in ("gmt", "greenwich mean"):
        return Zone(UTC, "GMT, which has no summer time")
    if name in SHARED:
        raise Ambiguous(f"{name.upper()} is ambiguous: it could be {SHARED[name]}. Send the one you mean.")
    if name in _CONTINENTS:
        raise Ambiguous(f"{name.title()} has several time zones. Send a country or a city.")
    if name in CLOCKS:
        title, key = CLOCKS[name]
        return Zone(load_zone(key), f"{title} ({key})")
    if name in ABBREVIATIONS:
        title, key, hours = ABBREVIATIONS[name]
        return Zone(load_zone(key), f"{key} (for {title})", timedelta(hours=hours), USUAL.get(name, ""))
    return None


def _by_key(text: str) -> Zone | None:
    """Look up an IANA name or its last part, which covers outposts too small for the gazetteer."""
    name = text.lower().replace(" ", "_")
    if name not in _keys():
        name = next((key for key in _keys() if key.endswith(f"/{name}")), "")
    if name in ("", "factory"):
        return None
    tz = load_zone(name)
    if re.match(r"etc/gmt[-+][1-9]", name):
        return Zone(tz, f"{tz.key} (such names reverse the sign)")
    return Zone(tz, tz.key)


def _by_place(text: str) -> Zone | None:
    places = [] if "/" in text and text.lower() in _keys() else find_places(text)
    if not places:
        return None
    first = places[0]
    home = _home_country() if places[1:] or first.weight < _WELL_KNOWN_WEIGHT else ""
    close = [
        p
        for p in places
        if p.weight * DOMINANCE * (_HOME_ADVANTAGE if home in p.within else 1) >= first.weight
    ]
    if fold(text) == fold(first.label.partition(",")[0]) and _may_mean_elsewhere(text, first, home):
        raise Ambiguous(f"{text!r} may mean somewhere other than {first.label}. Add the region or country.")
    if close[1:] and len({_weekly_offsets(_main_key(place)) for place in close}) > 1:
        candidates = "; ".join(f"{place.label} ({_main_key(place)})" for place in close[:6])
        raise Ambiguous(
            f"{text!r} is ambiguous: it could be {candidates}. Add the region or country, or send the zone."
        )
    (key, people), *others = _people_by_clock(first).most_common()
    if not others:
        return Zone(load_zone(key), first.label)
    rest = ", ".join(other for other, _ in others)
    if people < MAIN_SHARE * sum(first.zones.values()):
        raise Ambiguous(f"{first.label} has several time zones: {key}, {rest}. Send one of them, or a city.")
    return Zone(load_zone(key), f"most of {first.label} ({key}, not {rest})")


def _home_country() -> str:
    """Return the code of the country that the user's zone is in, in lower case."""
    return country_of(str(own_zone().tz)).lower()


def _may_mean_elsewhere(text: str, town: Place, home: str) -> bool:
    """Whether a small town's bare name is likelier a code, such as WA, or a place too small to be listed."""
    if "country" in town.within or town.weight >= _WELL_KNOWN_WEIGHT:
        return False
    is_borrowed = town.weight < _SMALL_TOWN_WEIGHT and not town.within.isdisjoint(
        _COUNTRIES_WITH_BORROWED_NAMES
    )
    return (
        len(text) < 3
        or (len(text) == 3 and text.isupper())
        or bool(is_borrowed and home and home not in town.within)
    )


def _main_key(place: Place) -> str:
    return _people_by_clock(place).most_common(1)[0][0]


def _people_by_clock(place: Place) -> Counter[str]:
    """The place's people by zone, with zones that keep the same time counted under the largest."""
    if len(place.zones) == 1:
        return Counter(place.zones)
    largest: dict[tuple[timedelta | None, ...], str] = {}
    people: Counter[str] = Counter()
    for key, count in Counter(place.zones).most_common():
        people[largest.setdefault(_weekly_offsets(key), key)] += count
    return people


def _weekly_offsets(key: str) -> tuple[timedelta | None, ...]:
    """A zone's offset in each week of the coming year."""
    tz, start = load_zone(key), datetime.now(UTC).replace(hour=12)
    return tuple((start + timedelta(weeks=week)).astimezone(tz).utcoffset() for week in range(53))


@cache
def _keys() -> dict[str, str]:
    return {key.lower(): key for key in (FOLDER / "zones").read_text("utf-8").split()}


@cache
def _load(key: str) -> "ZoneInfo":
    from zoneinfo import ZoneInfo

    with (FOLDER / "zoneinfo" / key).open("rb") as file:
        return ZoneInfo.from_file(file, key)
