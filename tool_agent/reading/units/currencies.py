"""Currencies by code, name and sign. ISO 4217 gives the codes, official names and minor units."""

import re
from datetime import date
from fractions import Fraction
from functools import lru_cache
from pathlib import Path

from tool_agent.errors import Ambiguous, Unknown
from tool_agent.once import once
from tool_agent.quantities.units import Named, Size, Term, Unit
from tool_agent.reading.spelling import unaccented
from tool_agent.reading.units.vocabulary import LISTED, SECOND_MEANING

# Quoted by the rate sources, though not in today's ISO list.
UNLISTED = {
    "ANG": "Netherlands Antillean Guilder",
    "BGN": "Bulgarian Lev",
    "CNH": "Offshore Renminbi",
    "GGP": "Guernsey Pound",
    "HRK": "Croatian Kuna",
    "IMP": "Manx Pound",
    "JEP": "Jersey Pound",
}
# The day the euro took over, and the units to one euro.
REPLACED = {"BGN": (date(2026, 1, 1), "1.95583"), "HRK": (date(2023, 1, 1), "7.53450")}
# The decimal places shown for gold and the like, which have no minor unit.
FINE_PLACES = 6

# Everyday names, as "spellings of the noun: CODE adjectives, ...". A noun alone means all that it lists.
_NOUNS = """
dollar/buck: USD us/american/united states, CAD canadian, AUD australian/aussie, NZD new zealand/nz,
    SGD singapore/singaporean, HKD hong kong/hk, TWD taiwan/taiwanese, FJD fijian, BBD barbadian,
    NAD namibian, GYD guyanese, SRD surinamese, TTD trinidad, KYD cayman
pound: GBP british/uk/english, EGP egyptian, LBP lebanese, SYP syrian, SDG sudanese
rupee: INR indian, PKR pakistani, LKR sri lankan, NPR nepalese/nepali, MUR mauritian, SCR seychellois
peso: MXN mexican, PHP philippine/filipino, ARS argentine/argentinian, CLP chilean, COP colombian,
    DOP dominican, UYU uruguayan, CUP cuban
franc: CHF swiss, XOF west african/west african cfa, XAF central african/central african cfa, XPF cfp,
    RWF rwandan, BIF burundian, DJF djiboutian
krona/kronor/kronur/krone/kroner/crown: SEK swedish, NOK norwegian, DKK danish, ISK icelandic
dinar: KWD kuwaiti, BHD bahraini, JOD jordanian, IQD iraqi, RSD serbian, DZD algerian, TND tunisian
dirham: AED uae/emirati/dubai/united arab emirates, MAD moroccan
rial/riyal: SAR saudi/saudi arabian, QAR qatari, OMR omani, IRR iranian, YER yemeni
shilling: KES kenyan, TZS tanzanian, UGX ugandan, SOS somali
ruble/rouble: RUB russian, BYN belarusian; won: KRW korean/south korean, KPW north korean
leu/lei: RON romanian, MDL moldovan; kwacha: ZMW zambian, MWK malawian; manat: AZN azerbaijani, TMT turkmen
som/sum: KGS kyrgyz/kyrgyzstani, UZS uzbek/uzbekistani; colon/colones: CRC costa rican, SVC salvadoran
yen: JPY japanese; yuan/renminbi/rmb: CNY chinese; sterling/quid/pounds sterling: GBP british
real/reais: BRL brazilian; lira/lire: TRY turkish; rand: ZAR south african; zloty/złoty: PLN polish
koruna/koruny: CZK czech; forint: HUF hungarian; shekel/sheqel/nis: ILS israeli/new israeli/israeli new
baht: THB thai; ringgit: MYR malaysian; rupiah: IDR indonesian; dong: VND vietnamese; taka: BDT bangladeshi
naira: NGN nigerian; cedi: GHS ghanaian; birr: ETB ethiopian; hryvnia: UAH ukrainian; lari: GEL georgian
tenge: KZT kazakh/kazakhstani; sol/soles: PEN peruvian; dram: AMD armenian; kip: LAK lao/laotian
riel: KHR cambodian; kyat: MMK myanmar/burmese; tugrik: MNT mongolian; lek: ALL albanian
lev/leva: BGN bulgarian; kuna: HRK croatian; pula: BWP botswana; quetzal: GTQ guatemalan
cordoba: NIO nicaraguan; bolivar: VES venezuelan; ariary: MGA malagasy; metical: MZN mozambican
"""
SIGNS = {
    "$": "USD CAD AUD NZD SGD HKD TWD MXN ARS CLP COP", "£": "GBP EGP", "¥": "JPY CNY",
    "kr": "SEK NOK DKK ISK", "rs": "INR PKR LKR NPR", "c$": "CAD NIO",
    "€": "EUR", "₹": "INR", "₩": "KRW", "₽": "RUB", "₺": "TRY", "₪": "ILS", "₫": "VND", "₱": "PHP",
    "฿": "THB", "₴": "UAH", "₦": "NGN", "₸": "KZT", "₾": "GEL", "zł": "PLN", "kc": "CZK", "円": "JPY",
    "us$": "USD", "ca$": "CAD", "a$": "AUD", "au$": "AUD", "nz$": "NZD", "hk$": "HKD", "s$": "SGD",
    "nt$": "TWD", "mx$": "MXN", "r$": "BRL", "jp¥": "JPY", "cn¥": "CNY", "e£": "EGP",
}  # fmt: skip
# Several currencies share each of these, but by convention it means the first. The result says so.
_HAS_DEFAULT_CURRENCY = {
    "$",
    "dollar",
    "buck",
    "c$",
    "£",
    "pound",
    "¥",
    "rs",
    "rupee",
    "won",
    "ruble",
    "rouble",
}
# These are also units of measure, and that meaning is preferred.
ALSO_UNITS = {"pound", "cup", "kgs", "kip", "dram", "kc", "kr", "rs", "kyd", "mwk"}
# In lower case these count as money only beside other money, as in "100 try to rub".
_ALSO_ORDINARY_WORDS = {
    "all", "amd", "bam", "bob", "cop", "gel", "imp", "mad", "mop", "pen", "php", "rub", "sos", "top", "try",
    "colon", "cordoba", "crown", "gold", "platinum", "real", "silver", "sol", "sole", "sum",
}  # fmt: skip
NEEDS_OTHER_MONEY = 20  # The `Unit.rank` of a currency that was spelled as one of those words.
_MONEY = Size(Fraction(1), frozenset({("money", 1)}))


def find_currency(text: str) -> Named:
    """The one currency with this code, name or sign. Its note says how a shared name was read."""
    found, shown = [unit.terms[0].unit for unit in as_units(text)], repr(text.strip()[:40])
    if not found:
        raise Unknown(f"{shown} is not a known currency. Send an ISO 4217 code such as USD, EUR or INR.")
    if len(found) > 1:
        codes = [each.name for each in found]
        raise Ambiguous(f"{shown} could be {', '.join(codes[:-1])} or {codes[-1]}. Send the code.")
    return found[0]


@lru_cache(maxsize=256)
def as_units(text: str) -> tuple[Unit, ...]:
    """The currencies that the text may be taken for, ranked as meanings of a unit."""
    codes, key, note = meanings(text), name_key(text), ""
    if codes[1:] and key in _HAS_DEFAULT_CURRENCY:
        note = f"Read {text.strip()!r} as {codes[0]}; for another, such as {codes[1]}, give its code."
        codes = codes[:1]
    is_word = key in _ALSO_ORDINARY_WORDS and not text.isupper()
    rank = NEEDS_OTHER_MONEY if is_word else SECOND_MEANING if key in ALSO_UNITS else LISTED
    return tuple(Unit((Term(currency(code)._replace(note=note), typed=text),), rank=rank) for code in codes)


def currency(code: str) -> Named:
    """Make the unit for a currency code. It accepts a stored code that ISO has since withdrawn."""
    _, places = _iso_table().get(code, ("", "2"))
    return Named(code, code, "money", _MONEY, places=int(places) if places.isdigit() else FINE_PLACES)


def official_name(code: str) -> str:
    return UNLISTED.get(code) or _iso_table()[code][0]


def meanings(text: str) -> list[str]:
    """The codes that this text can mean, the likeliest first."""
    code = text.strip().upper()
    return [code] if code in _iso_table() or code in UNLISTED else _index().get(name_key(text), [])


def name_key(text: str) -> str:
    """A name without its case, accents, full stops or plural."""
    plain = " ".join(re.sub("[.']", "", unaccented(text)).split())
    return plain.removesuffix("s") if len(plain) > 3 else plain


@once
def _iso_table() -> dict[str, tuple[str, str]]:
    """The name and the decimal places for each code. The places are no number for gold and the like."""
    _, *lines = (Path(__file__).parent / "currencies.tsv").read_text("utf-8").splitlines()
    return {code: (name, places) for code, name, places in (line.split("\t") for line in lines)}


@once
def _index() -> dict[str, list[str]]:
    pairs = [(sign, code) for sign, codes in SIGNS.items() for code in codes.split()]
    for family in re.split(r"; |\n(?! )", _NOUNS.strip()):
        nouns, members = family.split(": ")
        for member in members.split(","):
            code, adjectives = member.split(maxsplit=1)
            pairs += [(f"{a} {n}", code) for a in ["", *adjectives.split("/")] for n in nouns.split("/")]
    pairs += [(name, code) for code, (name, _) in _iso_table().items()]
    pairs += [(name, code) for code, name in UNLISTED.items()]
    index: dict[str, list[str]] = {}
    for name, code in pairs:
        if code not in (codes := index.setdefault(name_key(name), [])):
            codes.append(code)
    return index
