"""Numbers as people write them: -1,250.5, 12,34,567, 48 000, 6.02e23, 1 1/2, 2½, 0xff, twenty-five."""

import re
import unicodedata
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache

from tool_agent.errors import Ambiguous, ToolError, Unknown
from tool_agent.reading.spelling import Found, plain_marks

MAX_LENGTH = 10_000
MAX_EXPONENT = 10_000
FRACTION_SIGNS = "¼½¾⅐⅑⅒⅓⅔⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞"

SCALES = {
    "dozen": 12, "hundred": 100, "thousand": 10**3, "k": 10**3, "grand": 10**3, "lakh": 10**5,
    "million": 10**6, "mn": 10**6, "crore": 10**7, "billion": 10**9, "bn": 10**9, "trillion": 10**12,
}  # fmt: skip
_COUNTING = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
NUMBER_WORDS = {word: n for n, word in enumerate(_COUNTING.split())} | {
    word: 10 * n for n, word in enumerate(_TENS.split(), 2)
}
ORDINALS = {
    word: n
    for n, word in enumerate(
        ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"], 1
    )
}
_DENOMINATORS = {"half": 2, "halve": 2, "quarter": 4} | {word: n for word, n in ORDINALS.items() if n > 2}
_FIRST_WORDS = {*NUMBER_WORDS, "a", "an", "half", "quarter", "quarters"}

_BASED_OR_MIXED = re.compile(
    r"(?P<based>0(?:x[0-9a-f]+|b[01]+|o[0-7]+))(?![\w.])"
    rf"|(?:(?P<beside>\d+) ?)?(?P<sign>[{FRACTION_SIGNS}])"
    r"|(?P<whole>\d+) (?P<top>[1-9]\d*)/(?P<bottom>\d+)(?!\.?\d)",
    re.IGNORECASE,
)
# This matches commas in any position, so that 3,14 is refused and not read as 3.
_DECIMAL = re.compile(
    r"(?P<digits>(?:[1-9]\d{0,2}(?:[ \xa0\u2009\u202f]\d{3})+(?![\d:,])|\d+(?:_\d+)*)"
    r"(?:[.,]\d+)*(?:\.(?![\w.]))?|\.\d+)(?:e(?P<exponent>[-+]?\d+))?",
    re.IGNORECASE,
)
_GROUPED = re.compile(r"(?:[^,.]*|[1-9]\d{0,2}(?:,\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.\d*)?")
_FRACTION = re.compile(r"(?:(\d+)-)?(\d+)/(\d+)(?![\d/]|\.\d)")
_SCALE = re.compile(rf"(?i) ?({'|'.join(SCALES)})(?:(?<=lakh)s|(?<=crore)s)?(?![^\W\d]|°)")
_WORD = re.compile(r"(?i)[ -]?([a-z]+)")
_AND_A_SHARE = re.compile(r"(?i) and (?:an?|one) (half|quarter|third)\b")


def read_number(text: str) -> Fraction:
    """Read a text that is one number, with its sign and any scale word such as million."""
    if len(text) > MAX_LENGTH:
        raise ToolError(f"A number can have at most {MAX_LENGTH} characters.")
    words = " ".join(plain_marks(text).split())
    body = re.sub("^[-+] ?", "", words)
    for found in filter(None, (scan_fraction(body, 0), scan_number(body, 0))):
        scale = scan_scale(body, found.end)
        if (scale or found).end == len(body):
            return (-1 if words[0] == "-" else 1) * found.sure() * (scale.sure() if scale else 1)
    raise Unknown(f"{text.strip()[:40]!r} is not a number. Write one like 1250.5, 3e8 or 1 1/2.")


@lru_cache(maxsize=16)  # Several readers scan the same position in a line.
def scan_number(text: str, start: int) -> Found[Fraction] | None:
    """Scan a number in digits or words, without its sign or scale.

    A slash is part of the number only in a mixed number such as 1 1/2.
    """
    if text[start : start + 1].isalpha():
        return _scan_number_words(text, start)
    match = _BASED_OR_MIXED.match(text, start)
    if match and match["based"] and match["based"].isascii():
        return Found(Fraction(int(match["based"], 0)), match.end())
    if match and match["sign"]:
        part = Fraction(unicodedata.normalize("NFKC", match["sign"]).replace("⁄", "/"))
        return Found(_parse_digits(match["beside"] or "0") + part, match.end())
    if (
        match
        and match["whole"]
        and (top := _parse_digits(match["top"])) < (bottom := _parse_digits(match["bottom"]))
    ):
        if len(match["top"]) == 3 and len(match["whole"]) <= 3:
            cause = f"{match[0]!r} could be a mixed number or a division. Leave out the space, or add a +"
            return Found(Ambiguous(cause), match.end())
        return Found(_parse_digits(match["whole"]) + top / bottom, match.end())
    match = _DECIMAL.match(text, start)
    return Found(_parse_decimal(match), match.end()) if match else None


def scan_fraction(text: str, start: int) -> Found[Fraction] | None:
    """Scan 3/4 or 1-1/2 as one number. Use it only where the text cannot be a division or a subtraction."""
    if not (match := _FRACTION.match(text, start)):
        return None
    whole, top, bottom = map(_parse_digits, match.groups("0"))
    if not bottom:
        return Found(ToolError(f"{match[0][:40]!r} divides by zero."), match.end())
    return None if match[1] and top >= bottom else Found(whole + top / bottom, match.end())


def scan_scale(text: str, start: int) -> Found[int] | None:
    """Scan the words after a number that multiply it: k, million, hundred thousand."""
    scale, end = 1, start
    for _ in range(3):
        if not (match := _SCALE.match(text, end)) or match[0] == " K":  # 300 K is a temperature.
            break
        scale, end = scale * SCALES[match[1].lower()], match.end()
    return Found(scale, end) if end > start else None


def scan_added_share(text: str, start: int) -> Found[Fraction] | None:
    """Scan the "and a half" that ends "two and a half" or "an hour and a half"."""
    match = _AND_A_SHARE.match(text, start)
    return Found(Fraction(1, _DENOMINATORS[match[1].lower()]), match.end()) if match else None


def with_points(text: str) -> str:
    """Rewrite decimal commas as points: 12,50 becomes 12.50, and 1.234,50 becomes 1234.50."""

    def respell(match: re.Match[str]) -> str:
        digits = match[0]
        if re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", digits):
            large, small = re.sub("[.,]", "", digits), digits.replace(",", ".").rstrip("0").rstrip(".")
            small += "0" * (len(small) == len(digits))
            raise Ambiguous(f"{digits!r} could be {large} or {small}. Write it as one of those.")
        if re.fullmatch(r"\d+,\d+|[1-9]\d{0,2}(?:\.\d{3})+(?:,\d+)?", digits):
            return digits.replace(".", "").replace(",", ".")
        return digits

    return re.sub(r"(?<![\d.,])\d+(?:[.,]\d+)+", respell, text)


def _parse_decimal(match: re.Match[str]) -> Fraction | ToolError:
    if match[0].replace(".", "", 1).isdecimal():
        return _parse_digits(match[0])
    shown, exponent = repr(match[0][:40]), int(_parse_digits(match["exponent"])) if match["exponent"] else 0
    if not _GROUPED.fullmatch(match["digits"]):
        if "," not in match["digits"]:
            return ToolError(f"{shown} is not a number: it has more than one point.")
        return Ambiguous(
            f"The comma in {shown} is ambiguous. Write decimals with a point (3.14), "
            "and use commas only to group thousands (1,250)."
        )
    if abs(exponent) > MAX_EXPONENT:
        return ToolError(f"The exponent in {shown} is too large: the limit is {MAX_EXPONENT} either way.")
    number = _parse_digits(match["digits"])
    return number * Fraction(10) ** exponent if exponent else number


def _scan_number_words(text: str, start: int) -> Found[Fraction] | None:
    """Scan words such as twenty-five, two hundred and ten, three quarters, two and a half or a dozen."""
    if not (first := _WORD.match(text, start)) or first[1].lower() not in _FIRST_WORDS:
        return None
    words: list[tuple[str, int]] = []
    end = start
    while len(words) < 24 and (match := _WORD.match(text, end)) and not _AND_A_SHARE.match(text, end):
        words.append((match[1].lower(), end := match.end()))
    count, taken = _whole_number_from_words([word for word, _ in words])
    after = words[taken][0].removesuffix("s") if taken < len(words) else ""
    if after in _DENOMINATORS and (taken or after in ("half", "quarter")):
        return Found(Fraction(count if taken else 1, _DENOMINATORS[after]), words[taken][1])
    if not taken or (taken == 1 and words[0][0] in ("a", "an")):
        return None
    last, end = words[taken - 1]
    if not (share := scan_added_share(text, end)):
        return Found(Fraction(count), end)
    if last == "hundred":
        cause = f"{text[start : share.end]!r} could add a share of one or of a hundred. Write it in digits."
        return Found(Ambiguous(cause), share.end)
    return Found(count + share.sure() * SCALES.get(last, 1), share.end)  # A million and a half.


def _whole_number_from_words(words: list[str]) -> tuple[int, int]:
    """Return the whole number that the words begin with, and how many of the words it uses."""
    total = group = taken = 0
    room, largest = 100, float("inf")  # The next counting word, and the next scale, must be under these.
    for index, word in enumerate(words):
        number = 1 if index == 0 and word in ("a", "an") else NUMBER_WORDS.get(word)
        scale = SCALES.get(word, 0) if len(word) > 2 else 0
        if number is not None and number < room:
            group, room = group + number, 10 if number >= 20 else 0
        elif 0 < scale <= 100 and 0 < group < 100:
            group, room = group * scale, 100 if scale == 100 else 0
        elif 100 < scale < largest and group:
            total, group, room, largest = total + group * scale, 0, 100, scale
        elif word == "and" and index and room == 100:
            continue
        else:
            break
        taken = index + 1
    return total + group, taken


def _parse_digits(digits: str) -> Fraction:
    whole, _, part = digits.partition(".")
    if len(digits) < 100 and (whole + part).isdecimal():
        return Fraction(int(whole + part), 10 ** len(part))
    return Fraction(Decimal(re.sub(r"[,_\s]", "", digits)))
