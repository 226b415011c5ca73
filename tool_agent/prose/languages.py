"""Other languages' dates, times and scales, respelled in English so that the shared readers can read them."""

import re
from collections.abc import Callable

from tool_agent.quantities.printing import MONTHS, WEEKDAYS

Rewrite = tuple[str, Callable[[re.Match[str]], str]]


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _table(names: tuple[str, ...], rows: str) -> dict[str, str]:
    return {
        word: name for name, row in zip(names, rows.strip().split("\n"), strict=True) for word in row.split()
    }


_MONTHS = _table(
    MONTHS,
    """
jänner januar janvier janv enero ene gennaio janeiro januari января январь जनवरी
februar février févr febrero febbraio fevereiro februari февраля февраль फरवरी फ़रवरी
märz mär mrz mars marzo março maart марта март मार्च
avril avr abril abr aprile апреля апрель अप्रैल
mai mayo maggio maio mei мая май मई
juni juin junio giugno junho июня июнь जून
juli juillet juil julio luglio julho июля июль जुलाई
août agosto augustus августа август अगस्त
septembre septiembre settembre setembro сентября сентябрь सितंबर सितम्बर
oktober okt octobre octubre ottobre outubro октября октябрь अक्टूबर
novembre noviembre novembro ноября ноябрь नवंबर नवम्बर
dezember dez décembre déc diciembre dic dicembre dezembro декабря декабрь दिसंबर दिसम्बर
""",
) | {name.lower(): name for name in ("April", "August", "September", "November")}
_WEEKDAYS = _table(
    WEEKDAYS,
    """
montag lundi lun lunes lunedì segunda-feira maandag понедельник सोमवार
dienstag di mardi martes martedì terça-feira dinsdag вторник मंगलवार
mittwoch mi mercredi mer miércoles mié mercoledì quarta-feira woensdag среда среду बुधवार
donnerstag do jeudi jeu jueves jue giovedì quinta-feira donderdag четверг गुरुवार
freitag vendredi ven viernes vie venerdì sexta-feira vrijdag пятница пятницу शुक्रवार
samstag sonnabend samedi sábado sáb sabato zaterdag суббота субботу शनिवार
sonntag so dimanche domingo dom domenica zondag воскресенье रविवार
""",
)
_CJK_WEEKDAYS = _table(WEEKDAYS, "一 月 월\n二 火 화\n三 水 수\n四 木 목\n五 金 금\n六 土 토\n日 天 일")
_AFTER_NUMBERS = _table(
    ("thousand", "lakh", "million", "crore", "billion", "trillion", "percent"),
    """
tausend tsd тыс тысяч тысячи тысяча हज़ार हजार
lac lacs लाख
millions millionen mio millón millones milione milioni milhão milhões miljoen mln millioner miljoner млн
cr करोड़
milliard milliards milliarde milliarden mrd miliardo miliardi bilhão bilhões miljard млрд миллиардов
tn billionen billón billones трлн
pct prozent procent процент процента процентов
""",
) | dict.fromkeys(("миллион", "миллиона", "миллионов", "milionów", "milyon", "juta", "मिलियन"), "million")
_POWERS = {"千": 3, "万": 4, "萬": 4, "만": 4, "亿": 8, "億": 8, "억": 8, "兆": 12} | {
    f"{name}illion": 15 + 3 * n for n, name in enumerate(("quadr", "quint", "sext", "sept", "oct", "non"))
}
_MINUS = "moins|menos|meno|минус"
_LETTERS = r"[^\W\d_]|[\u0900-\u0963]"

_ENGLISH = words("the is are and of to that it you about what how with for at will be")
_COMMA_WORDS = words("""
    der das ist sind und etwa ungefähr rund von ergibt beträgt entspricht entsprechen wie viel ergebnis für
    le les est sont et environ font fait soit vaut combien de en el es son unos una cuánto cuántos
    aproximadamente equivale equivalen è sono circa di é são quanto dá dão em com cerca het een zijn ongeveer
""")


def is_foreign(text: str) -> bool | None:
    """Whether it is in a language that writes a decimal comma, or None if it is too short to tell."""
    sample = text[:2000].lower()
    if re.search(r"[а-я]|(?<![\d,])\d{1,3}(?:\.\d{3})*,\d\d?(?![\d,])", sample):
        return True
    said = sample.split()
    lead = len(_COMMA_WORDS.intersection(said)) - len(_ENGLISH.intersection(said))
    lead += bool(re.search(r"[äåæøąęłčřšğış]|\d\.\d{3} €", sample))
    return lead > 0 if lead else None


def _date(match: re.Match[str]) -> str:
    month = _MONTHS.get(match[2].lower())
    return f"{match[1]} {month}" if month else match[0]


def _weekday(match: re.Match[str]) -> str:
    name = _WEEKDAYS.get(match[1].lower())
    is_name = len(match[1]) > 3 or (match[1].istitle() and match[2])  # so, do and mi are words too
    return name if name and is_name else match[0]


def _after_number(match: re.Match[str]) -> str:
    word = _AFTER_NUMBERS.get(match[1].lower())
    return f" {word}" if word else f"e{_POWERS[match[1]]}" if match[1] in _POWERS else match[0]


def _cjk_date(match: re.Match[str]) -> str:
    year, month, day, *weekdays = match.groups("")
    if not 1 <= int(month) <= 12:
        return match[0]
    parts = _CJK_WEEKDAYS.get("".join(weekdays)), day, MONTHS[int(month) - 1], year
    return f" {' '.join(filter(None, parts))} "


def _cjk_time(match: re.Match[str]) -> str:
    half = "" if not match[1] else " am" if match[1] in ("午前", "上午", "早上", "凌晨", "오전") else " pm"
    return f" {match[2]}:{match[3] or match[4] or 0:0>2}{half} "


# They are safe in any text.
ALWAYS: list[Rewrite] = [
    (rf" (?<=\d )((?:{_LETTERS}){{2,12}})", _after_number),
    (
        r"([0-9](?<!\d\d)\d?)(?:[.:](\d\d))? Uhr\b( am)?",
        lambda match: f"{match[1]}:{match[2] or '00'}{' on' * bool(match[3])}",
    ),
]
FOREIGN: list[Rewrite] = [
    (r"(?<=\d) (?:pour|por|per) (?:cent|cento|ciento)\b", lambda _: "%"),
    (r"(?<=\d) mil( millones)?\b", lambda match: " billion" if match[1] else " thousand"),
    (r"(?<=\d) (?:Grad|grados|degrés|gradi|graus)\b", lambda _: "°"),
    (r"(?<=\d) h (?=\d\d\b)", lambda _: "h"),
    (
        r"(?:(?<=dem )|(?<=am )|(?<=zum ))(\d\d?)\.(0[1-9]|1[0-2])\.(?!\d)",
        lambda match: f"{match[1]} {MONTHS[int(match[2]) - 1]}",
    ),
    (rf"\b(?:{_MINUS}) (?=\d)|(?:负|零下|マイナス|氷点下|영하 )(?=\d)", lambda _: " -"),
    (rf"\b(\d\d?)(?:\.|er|°)?(?: de)? ((?:{_LETTERS}){{3,10}})(?: de(?= \d{{4}}))?", _date),
    (
        rf"(?<!\w)((?:{_LETTERS}){{2,12}}+(?:-feira)?)(\.?(?=,? \d))?"
        r"(?:,? (?:de[nrm]|le|el|dia)(?= \d))?",
        _weekday,
    ),
    (
        r"(?:(\d{4}) ?[年년] ?)?(\d\d?) ?[月월] ?(\d\d?) ?[日号일]"
        r"(?:[ ,(是は、]{0,2}(?:(?:星期|周|週)([一二三四五六日天])"
        r"|([月火水木金土日월화수목금토일])(?:曜日?|요일|(?=\))))\)?)?",
        _cjk_date,
    ),
    (
        r"(午前|午後|上午|下午|早上|晚上|凌晨|오전|오후)? ?"
        r"(?<!\d)(\d\d?)(?:[時点시](?![間간])(?: ?(\d\d?)[分분])?|:(\d\d)(?=[^\x00-\x7f]))",
        _cjk_time,
    ),
    (r"(?<=\d) ?([千万萬만亿億억兆])", lambda match: f"e{_POWERS[match[1]]} "),
]
