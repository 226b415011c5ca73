"""What the words around a figure say about it."""

import re

from tool_agent.prose.measures import TEMPERATURE
from tool_agent.prose.mentions import Mention
from tool_agent.prose.text import Prose
from tool_agent.reading.units.extent import CURRENCY_SIGNS

_REACH, _FAR = 48, 300  # characters
WORD = r"[^\W\d_]{1,24}+"

_SENTENCE_END = re.compile(r"[.!?] |\n")
_NEXT = re.compile(rf"([ -]?)(?:(?:more|extra|full|whole) (?=\w))?({WORD})")
_OPERATOR_BEFORE = re.compile(
    r"(?:[*/÷^]|[\d)] ?[-+x]| \+(?= )|\b(?:(?:ded|ied|de|ly) by|times|per|out of)) {0,2}[({]?\Z"
)
_OPERATOR_AFTER = re.compile(r" ?(?:[*/÷^¹²³⁴-⁹]|[-+x] {1,2}(?:[\d($£€]|[a-z]\b)|\+\d)")
_STATED = re.compile(r"(?:\b(?:is|equals|be|makes|get)|'s|[=≈]|\A) ?\Z")
_EQUATED = re.compile(
    rf"(?: {WORD}){{0,3}}? ?(?:[=≈→]|(?:is|equals|was|buys|gets|has|entspricht|sind|vaut|equivale)\b)"
)
_HEDGE = re.compile(
    r"(?:[~≈约約약]|\b(?:about|around|roughly|approx\w{0,12}\.?|some|close to|near|call it"
    r"|circa|ca\.|etwa|rund|ungefähr|environ|près|unos|unas|aprox\w{0,12}|alrededor|cerca"
    r"|round(?:ed|s)(?: to)?|ongeveer|около|примерно"
    r"|(?P<above>over|above|more than|at least|past|after|über|gut|mehr als|plus de|más de)"
    r"|(?P<below>under|below|less than|nearly|almost|shy of|before|fast|knapp|presque|casi|quase)))"
    rf" ?(?:de |[a-z]{{2,3}}\.? )?[a-z]{{0,2}}[{CURRENCY_SIGNS}]? ?\Z"
)
_HEDGE_AFTER = re.compile(r"[^\d.;\n]{0,16}?(?:or so|-?ish\b|approx|roughly|rounded|nearest|give or take)")
_ROUNDED_UP = re.compile(r"\b(?:need|requir|round(?:ed|ing|s)?(?: \w+)? up|enough|order|buy)")
_ROUNDED_DOWN = re.compile(
    r"\b(?:round(?:ed|ing|s)?(?: \w+)? down|full|whole|complete|fit|buy|afford|years old)"
)

_FEW_WORDS = r"(?: ?[^\s\d.,;:(]{1,12}){0,2}? "
_LESS_AFTER = re.compile(
    rf"{_FEW_WORDS}(?:ago|earlier|before|behind|back|past|overdue|late|less|fewer|lower|short(?:er|fall)?|cheaper"
    r"|smaller|slower|below|under|down|off|loss|drop|fall|cut|decrease|decline|reduction|deficit|discount|refund|credit"
    r"|overdrawn|overdraft|over budget|in the red|in debt|früher|weniger|zurück|hinter|moins|menos)\b"
)
# Fewer words carry a minus after degrees: "7 °C before dawn" is not -7 °C. West and south are for a position.
_FEWER_DEGREES = re.compile(r" ?(?:colder|cooler|lower|below|drop|fall|kälter|west|south|[sw])\b")
_RISE = (
    r"r[io]sen?|rises|up|increas\w{1,3}|gr[eo]wn?|growth|gain(?:ed)?|climbed|jump(?:ed)?|profit"
    r"|strengthened|appreciated"
)
_FALL = (
    r"f[ae]ll(?:s|en|ing)?|drop(?:s|ped|ping)?|decreas\w{1,3}|declin\w{1,3}|reduc\w{1,5}|shr[aui]nk|down|los[ste]s?"
    r"|weakened|depreciated|slipped|slid|dipped|eased|contracted|narrowed|cut"
)
_TREND = re.compile(rf"\b(?:(?P<up>{_RISE})|{_FALL})\b")
_LESS_BEFORE = re.compile(
    rf"\b(?:{_FALL}"
    r"|benefit|outflow|deficit|short(?:fall)?|overdrawn|owes?|debt|discount|refund\w{0,2}|credited|sav\w{1,4}|difference|gap|behind|lower|passed"
    r"|(?:it's|has) been|vor|sank|rückgang|verlust|il y a|baisse|perte|hace|caída|pérdida|há)\b"
    r"(?: from \S{1,12} to \S{1,12})?(?:(?! to | at | with | and )[^\d.,;\n]){0,32}\Z"
)


_NOT = re.compile(r"(?:\bnot|n't|\bno|rather than|instead of|\bnicht) (?:\w+ ){0,2}\Z")
_SUPPOSING = re.compile(
    r"\b(?:could|(?:you|we) should|might|try|leave|move|suggest|recommend|pick|if|usual\w*|typical\w*"
    r"|normal\w*|record|summer|winter|free|gap|about to|aim|plan)\b[^.!?\n]*\Z"
)
_ROUGHLY = "(?:about |around |roughly )?"
_LIMIT = r"(?= (?:your |the |my )?(?:budget|limit|target|goal|allowance))"
_UP = "more|higher|greater|larger|bigger|longer|taller|heavier|warmer|hotter|dearer|pricier|further|farther"
_DOWN = "less|fewer|lower|smaller|shorter|lighter|colder|cooler|cheaper|closer|nearer"
_MORE_OR_LESS = rf"(?:(?P<up>{_UP}|(?:over|above){_LIMIT})|{_DOWN}|(?:under|below){_LIMIT})\b"
_COMPARED = re.compile(rf"(?: \([^()]{{1,20}}\))?(?: [a-z]+)?? {_MORE_OR_LESS}")
_COMPARED_BY = re.compile(rf"\b{_MORE_OR_LESS}[^.,;\d]{{0,30}} by (?:about |around )?\Z")
_CHANGED = re.compile(rf"{_TREND.pattern}(?: (?:by|of|is|was))?(?: about| around| roughly)? \Z")
_CHANGE = re.compile(rf" {_TREND.pattern}")
_ON_THE_CLOCK = re.compile(r" (?:(?P<up>ahead|later)|behind|earlier)\b")
_MARGIN = re.compile(rf"\bby {_ROUGHLY}(?:\S*\d[^,;(]{{0,24}}(?: \(|, or ){_ROUGHLY})?\Z")
_SPENDING = re.compile(
    r"\b(?:spen[dt]|paid|pay|cost|expens|expenditure|outflow|outgoing|debit|withdr|purchas|bought|charge)"
)
_AGGREGATE = re.compile(r"\b(?:total\w*|sum|average|mean|(?:al)?together|in all|combined|adds? up|overall)\b")


class Cues:
    """The words on each side of one mention, in small letters."""

    __slots__ = ("after", "before", "mention", "prose", "spelling")

    def __init__(self, prose: Prose, mention: Mention) -> None:
        self.prose, self.mention = prose, mention
        self.spelling = prose.lower[mention.start : mention.end]
        self.before = prose.lower[max(mention.start - _REACH, 0) : mention.start]
        self.after = prose.lower[mention.end : mention.end + _REACH]

    @property
    def next_word(self) -> str:
        following = _NEXT.match(self.after)
        return following[2] if following else ""

    @property
    def previous_word(self) -> str:
        return self.before.removesuffix(" ").rpartition(" ")[2].rpartition("\n")[2].lstrip("(|")

    @property
    def written(self) -> str:
        """Its spelling, with its capitals."""
        return self.prose.spelling(self.mention)

    @property
    def opening(self) -> str:
        """The part of its sentence that comes before it."""
        start = self.mention.start
        return _SENTENCE_END.split(self.prose.lower[max(start - _FAR, 0) : start])[-1]

    @property
    def nearby(self) -> str:
        """Its sentence, as far as it is within reach."""
        return f"{_SENTENCE_END.split(self.before)[-1]} {_SENTENCE_END.split(self.after)[0]}"

    @property
    def is_stated(self) -> bool:
        """Whether it is given as the outcome: "is 2", "= 2"."""
        return _STATED.search(self.before[-9:]) is not None

    @property
    def is_working(self) -> bool:
        """Whether it is a term of a sum that the answer shows."""
        return bool(_OPERATOR_BEFORE.search(self.before[-16:]) or _OPERATOR_AFTER.match(self.after))

    @property
    def is_equated(self) -> bool:
        """Whether it is the left side of "1 mile is" or "3/4 ="."""
        return _EQUATED.match(self.after) is not None

    @property
    def is_in_a_sum(self) -> bool:
        """Whether it is on either side of a sum that the answer shows."""
        return self.is_working or self.is_equated or self.previous_word in ("=", "≈")

    @property
    def is_denied(self) -> bool:
        return _NOT.search(self.before[-28:]) is not None

    @property
    def is_supposed(self) -> bool:
        """Whether it is advice or a typical value, and so does not report a result."""
        return _SUPPOSING.search(self.before) is not None

    @property
    def is_aggregate(self) -> bool:
        return is_about_totals(self.nearby)

    # Each of these three matches has the group "up" if the words say more, a rise or ahead.
    @property
    def more_or_less(self) -> re.Match[str] | None:
        return (
            _COMPARED.match(self.after)
            or (" by " in self.before[-12:] and _COMPARED_BY.search(self.before))
            or None
        )

    @property
    def rise_or_fall(self) -> re.Match[str] | None:
        return _CHANGED.search(self.before[-32:]) or _CHANGE.match(self.after)

    @property
    def ahead_or_behind(self) -> re.Match[str] | None:
        return _ON_THE_CLOCK.match(self.after)

    @property
    def is_comparison(self) -> bool:
        """Whether it is a gap between two things, whose sign depends on which is named first."""
        return bool(self.more_or_less or self.ahead_or_behind)

    @property
    def is_difference(self) -> bool:
        return self.is_comparison or bool(self.rise_or_fall) or self.previous_word == "by"

    @property
    def says_less(self) -> bool:
        """Whether words such as "ago" or "a fall of", or an accountant's brackets, carry the sign."""
        if self.before.endswith(("| (", ": (", "$(", "= (")) and self.after.startswith(")"):
            return True
        if self.mention.kind == TEMPERATURE:  # "Falls by 5°" carries a sign, and "falls to 5°" does not.
            is_change = re.search(r"\b(?:by|of|down|dropped|fell|difference is) (?:about )?\Z", self.before)
            return bool(_FEWER_DEGREES.match(self.after) or (is_change and _LESS_BEFORE.search(self.before)))
        return self.before[-1:] != "+" and bool(
            _LESS_AFTER.match(self.after) or _LESS_BEFORE.search(self.before)
        )

    @property
    def is_in_a_fall(self) -> bool:
        """Whether it is the size of a fall that was named earlier, as the 6% in "It fell by $56, or 6%"."""
        is_level = self.previous_word in ("to", "at", "as", "from") or self.before.endswith("+")
        return self._trend == "down" and not is_level

    @property
    def is_margin(self) -> bool:
        """Whether it is the size of a gap, or a restatement of one: "it trails by $6 (40%)"."""
        return _MARGIN.search(self.opening) is not None and self._trend != "up"

    @property
    def _trend(self) -> str:
        """The last word for a change before it says "up" or "down". It is "" if there is none."""
        start = self.mention.start
        trends = list(_TREND.finditer(self.prose.lower, max(start - _FAR, 0), start))
        return "" if not trends else trends[-1].lastgroup or "down"

    @property
    def hedge(self) -> str:
        """How loosely it is given: "about", "above", "below" or, for not at all, ""."""
        if self.after.startswith(("…", "...")):  # cut short
            return "above"
        if match := _HEDGE.search(self.before[-28:]):
            return match.lastgroup or "about"
        return "about" if _HEDGE_AFTER.match(self.after) else ""

    @property
    def may_be_rounded_up(self) -> bool:
        """As in "you need 13 buses"."""
        return _ROUNDED_UP.search(self.before + self.spelling + self.after[:24]) is not None

    @property
    def may_be_rounded_down(self) -> bool:
        """As in "12 full boxes" and "38 years old"."""
        return _ROUNDED_DOWN.search(self.before + self.spelling + self.after[:24]) is not None


def is_about_spending(words: str) -> bool:
    return _SPENDING.search(words) is not None


def is_about_totals(words: str) -> bool:
    return _AGGREGATE.search(words) is not None
