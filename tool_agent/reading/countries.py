"""Finds a country, or a state or province, from a name, an adjective or a code."""

import re

from tool_agent.errors import Ambiguous, Unknown
from tool_agent.reading.places import Place, find_places, fold
from tool_agent.reading.zones import DOMINANCE, rows_of

_ADJECTIVES = """
american US, federal US, british GB, english GB-ENG, scottish GB-SCT, welsh GB-WLS, northern irish GB-NIR,
irish IE, canadian CA, australian AU, german DE, french FR, italian IT, spanish ES, portuguese PT, dutch NL,
belgian BE, swiss CH, austrian AT, danish DK, swedish SE, norwegian NO, finnish FI, icelandic IS, polish PL,
czech CZ, slovak SK, hungarian HU, romanian RO, bulgarian BG, greek GR, croatian HR, turkish TR, russian RU,
ukrainian UA, israeli IL, saudi SA, emirati AE, egyptian EG, nigerian NG, kenyan KE, south african ZA,
indian IN, pakistani PK, chinese CN, japanese JP, korean KR, south korean KR, taiwanese TW, thai TH,
vietnamese VN, malaysian MY, singaporean SG, indonesian ID, philippine PH, filipino PH, mexican MX,
brazilian BR, argentine AR, argentinian AR, chilean CL, colombian CO, peruvian PE, england and wales GB-ENG,
bavaria DE-BY, bavarian DE-BY, bayern DE-BY, hesse DE-HE, saxony DE-SN, lower saxony DE-NI,
saxony anhalt DE-ST, thuringia DE-TH, north rhine westphalia DE-NW, rhineland palatinate DE-RP,
catalonia ES-CT, andalusia ES-AN, quebec CA-QC, uk GB, us US, usa US, nz NZ, uae AE,
basque country ES-PV, valencia ES-VC, canary islands ES-CN, balearic islands ES-IB, navarre ES-NC,
castile and leon ES-CL, castille and leon ES-CL, castille la mancha ES-CM, basel city CH-BS, lucerne CH-LU
"""
# In these countries most bank holidays are set by each state, and few are national.
BY_STATE = ("AU", "CA", "CH", "ES")
_MIN_WEIGHT = 5_000_000  # Regions and cities reach this `Place.weight`; a town such as Sunrise does not.
_CODE_BY_NAME = dict(entry.strip().rsplit(" ", 1) for entry in _ADJECTIVES.split(","))


def find_country(text: str) -> str:
    """Return a region code such as DE or GB-SCT.

    A town or state with no known code follows the country's code by name: "US-Austin, Texas".
    """
    if re.fullmatch(r"(?i)[a-z]{2}-\w{1,3}", text) or re.fullmatch(r"[A-Z]{2}", text):
        code = _CODE_BY_NAME.get(text.lower(), text.upper())
        if code[:2] not in {row[0] for row in rows_of("iso3166.tab")}:
            raise Unknown(f"No country has the code {text[:2]!r}.")
        return code
    if code := _CODE_BY_NAME.get(fold(text), ""):
        return code
    is_word = len(text) < 3
    places = [
        p for p in find_places(text) if not is_word and (p.weight >= _MIN_WEIGHT or "country" in p.within)
    ]
    if not places:
        raise Unknown(f"No country or region called {text!r} is known.")
    labels = [place.label for place in places if place.weight * DOMINANCE >= places[0].weight]
    codes = {code_of(place) for place in places if place.label in labels}
    countries = {code.partition("-")[0] for code in codes}
    if len(countries) == 1 and countries <= codes:  # A city state, such as Singapore.
        return countries.pop()
    if len(codes) > 1:
        raise Ambiguous(f"{text!r} could be {'; '.join(labels[:6])}. Give a code such as DE or US-GA.")
    return codes.pop()


def code_of(place: Place) -> str:
    """Return the region code of a place, in the form that `find_country` gives."""
    if "country" in place.within:
        return next(name for name in place.within if len(name) == 2).upper()
    *names, country = place.label.split(", ")
    known = _CODE_BY_NAME.get(fold(names[-1]), "")
    return known if known.startswith(f"{country}-") else f"{country}-{', '.join(names)}"
