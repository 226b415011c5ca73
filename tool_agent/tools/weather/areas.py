"""The countries and regions that may follow a town's name."""

import re

from tool_agent.reading.places import find_places, fold

_POSTAL = {
    "US": """AL Alabama, AK Alaska, AZ Arizona, AR Arkansas, CA California, CO Colorado, CT Connecticut,
        DE Delaware, DC District of Columbia, DC Washington DC, FL Florida, GA Georgia, HI Hawaii, ID Idaho,
        IL Illinois, IN Indiana, IA Iowa, KS Kansas, KY Kentucky, LA Louisiana, ME Maine, MD Maryland,
        MA Massachusetts, MI Michigan, MN Minnesota, MS Mississippi, MO Missouri, MT Montana, NE Nebraska,
        NV Nevada, NH New Hampshire, NJ New Jersey, NM New Mexico, NY New York, NC North Carolina,
        ND North Dakota, OH Ohio, OK Oklahoma, OR Oregon, PA Pennsylvania, RI Rhode Island,
        SC South Carolina, SD South Dakota, TN Tennessee, TX Texas, UT Utah, VT Vermont, VA Virginia,
        WA Washington, WV West Virginia, WI Wisconsin, WY Wyoming""",
    "CA": """AB Alberta, BC British Columbia, MB Manitoba, NB New Brunswick, NL Newfoundland and Labrador,
        NS Nova Scotia, NT Northwest Territories, NU Nunavut, ON Ontario, PE Prince Edward Island,
        QC Quebec, SK Saskatchewan, YT Yukon""",
    "AU": """ACT Australian Capital Territory, NSW New South Wales, NT Northern Territory, QLD Queensland,
        SA South Australia, TAS Tasmania, VIC Victoria, WA Western Australia""",
}


def area_key(name: str) -> str:
    """A key for an area's name, which is the same for "Kyoto Prefecture" and "kyoto"."""
    kinds = "prefecture|province|state|county|region|oblast"
    return re.sub(rf"^(?:{kinds}|co) (?:of )?| (?:{kinds})$", "", fold(name))


def postal_codes(country_code: str, region: str) -> set[str]:
    """The folded abbreviation of a state or province, if it has one."""
    entries = (entry.split(maxsplit=1) for entry in _POSTAL.get(country_code, "").split(",") if entry)
    return {code.lower() for code, name in entries if fold(name) == fold(region)}


def country_code(text: str) -> str:
    """The two-letter code for a country's name, nickname or code, or "" if it is none of these."""
    for place in find_places(text):
        if "country" in place.within:
            return min(place.within, key=len).upper()
    letters = fold(text)
    return letters.upper() if re.fullmatch("[a-z]{2}", letters) else ""
