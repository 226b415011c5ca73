"""The figures that a question gives, written out or implied: "half", "a mile", "noon", "Christmas"."""

import re
from collections.abc import Iterator
from datetime import date, timedelta
from fractions import Fraction
from functools import cached_property
from itertools import product

from tool_agent.check.facts import Fact, Origin, facts_in
from tool_agent.check.label_words import TOKEN
from tool_agent.prose.cells import NO_SCALE, SCALE_NAMES, StatedScale, scale_in
from tool_agent.prose.cues import Cues
from tool_agent.prose.measures import TIME, measure_of, measures_of, rough
from tool_agent.prose.mentions import scan, with_parts
from tool_agent.prose.text import Prose
from tool_agent.quantities.calendar import SECONDS_A_DAY
from tool_agent.quantities.printing import WEEKDAYS
from tool_agent.quantities.values import Amount, Day
from tool_agent.reading.amounts import scan_amount
from tool_agent.reading.dates import may_be_date, scan_date
from tool_agent.reading.prose_times import RELATIVE_DAYS, Date, loose_times
from tool_agent.reading.regions import Region
from tool_agent.reading.units.vocabulary import named

MAX_ASKED = 2000  # characters in which to look for what is only implied
MAX_SHIFTED = 10  # figures
_IMPLIED = {
    "half": "1/2",
    "quarter": "1/4",
    "third": "1/3",
    "twice": "2",
    "double": "2",
    "couple": "2",
    "pair": "2",
    "triple": "3",
    "dozen": "12",
    "fortnight": "14",
    "decade": "10",
    "century": "100",
}
_IN_WORDS = re.compile(r"\D+(?:\d{4})?")  # a day such as Christmas, or Christmas 1937
_CLAUSE_END = re.compile(r"[.!?;,] |\n| (?:and|but|vs|versus|to|while) ")
_YES_OR_NO = re.compile(
    r"(?:^|[.!?] )(?:so,? )?(?:is|are|was|does|do|did|am|isn't|will|would)\b|\b(?:right|correct)\?"
)
_WANTED_IN = re.compile(r"(?:\b(?:what|how|answer|give|express|convert)\b[^.?:(]*)\bin \w+ions|in \w+s\?")
_FOR_A_SUM = re.compile(
    r"\bhow (?:much|many|long|far|old|fast)\b"
    r"|\b(?:calculate|compute|convert|work out|split|add up|total|sum|average)\b"
    r"|\bwhat(?:'s| is| are| will| would| do)\b"
    r"|\d ?(?:[*+x]|[-/] |times|plus|minus|divided)"
)


class Question:
    def __init__(self, text: str, region: Region, today: date, is_foreign: bool = False) -> None:
        self.prose = Prose(text, has_latex=True, is_foreign=is_foreign)
        self.mentions = scan(self.prose, region)
        self.today = today
        self._region = region
        self._asked = self.prose.lower[:MAX_ASKED]

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(TOKEN.findall(self._asked))

    @cached_property
    def is_yes_or_no(self) -> bool:
        return _YES_OR_NO.search(self._asked) is not None

    @cached_property
    def has_terms(self) -> bool:
        """Whether it gives figures and asks what they come to."""
        count = sum(not mention.is_in_name for mention in self.mentions)
        return count > 1 and _FOR_A_SUM.search(self._asked) is not None

    @cached_property
    def is_readable(self) -> bool:
        """False if its figures may all be in the number words of another language, as in "trois semaines"."""
        return bool(self.mentions) or not self.words.isdisjoint(("the", "what", "when", "how", "is", "of"))

    @cached_property
    def asks_when(self) -> bool:
        return re.search(r"\b(?:when|what time|which|\w+est day|what day)\b", self._asked) is not None

    @cached_property
    def scale(self) -> StatedScale:
        """The scale that it states for its figures and files. It is unsure if it may be for the answer."""
        scale = scale_in(self.prose.lower)
        return scale._replace(is_sure=False) if scale.factors and _WANTED_IN.search(self._asked) else scale

    @cached_property
    def lengths_in_days(self) -> set[int]:
        """Its lengths of time that are a whole number of days, including "a week"."""
        lengths = (m.numbers[0] for m in self.mentions[:MAX_SHIFTED] if m.kind == TIME)
        days = [rough(value) * measures[0].size / SECONDS_A_DAY for value, _, measures in lengths]
        days += [7.0] * ("week" in self.words)
        return {int(each) for each in days if 0 < each < 10_000 and each.is_integer()}

    def facts(self, origin: Origin) -> Iterator[Fact]:
        """In a fact's `context`, # stands for the figure itself."""
        lower = self.prose.lower
        for mention in with_parts(self.mentions):
            spelling = self.prose.spelling(mention)
            before = _CLAUSE_END.split(lower[max(mention.start - 60, 0) : mention.start])[-1]
            context = f"{before}# {_CLAUSE_END.split(lower[mention.end : mention.end + 60])[0]}"
            for fact in facts_in(mention, origin, spelling):
                fact.context, fact.scale = context, self.scale if mention.scale == 1 else NO_SCALE
                yield fact
            if mention.scale > 1 and mention.numbers:  # The model may work in the user's millions.
                short, _, measures = mention.numbers[0]
                scale = StatedScale(frozenset([mention.scale]), is_sure=mention.scale in SCALE_NAMES)
                yield Fact(origin, spelling, short / mention.scale, measures, context=context, scale=scale)
        yield from self._implied(origin)
        yield from self._named_days(origin)
        yield from self._shifted_days(origin)

    def points_at(self, day: date, anchors: list[date]) -> bool:
        """Whether it is the user's "tomorrow", "Friday" or "next week", counted from a date that is known."""
        is_loose = not self.words.isdisjoint((WEEKDAYS[day.weekday()].lower(), "week", "weekend"))
        gaps = {days for word, days in RELATIVE_DAYS.items() if word in self.words}
        return any((day - anchor).days in (range(-7, 14) if is_loose else gaps) for anchor in anchors)

    def _implied(self, origin: Origin) -> Iterator[Fact]:
        asked = self._asked
        yield from (Fact(origin, word, Fraction(_IMPLIED[word])) for word in self.words & _IMPLIED.keys())
        yield from (Fact(origin, words, clock=clock) for words, clock in loose_times(asked))
        for length in (m for m in self.mentions if m.kind == TIME):  # A race time of 52:30 is 52 min 30 s.
            if ":" in (spelling := self.prose.spelling(length)):
                yield from (Fact(origin, spelling, Fraction(part)) for part in re.findall(r"\d+", spelling))
        if "time and a half" in asked.replace("-", " "):
            yield Fact(origin, "time and a half", Fraction(3, 2))
        if not self.words.isdisjoint(("month", "monthly")):
            yield _in_days(origin, "a month", 30)
        for match in re.finditer(r"\ban? [a-z]{3,12}", asked):
            if (found := scan_amount(match[0], 0, self._region)) and isinstance(found.value, Amount):
                yield Fact(origin, match[0], found.value.figure, measures_of(found.value))

    def _named_days(self, origin: Origin) -> Iterator[Fact]:
        """The days that it names in words. "The day before yesterday" also gives a step of 2 days."""
        asked, reach = self._asked, 0
        for start in (match.start() for match in re.finditer(r"\b[a-z]", asked)):
            day = (
                scan_date(asked, start, self.today) if start >= reach and may_be_date(asked, start) else None
            )
            if day and isinstance(day.value, Day) and _IN_WORDS.fullmatch(words := day.value.written):
                reach, when = day.end, day.value.date
                gap = abs(when - self.today)
                has_year = gap < timedelta(15) or words[-1].isdigit()
                yield Fact(origin, words, date=Date.of(when) if has_year else Date(0, when.month, when.day))
                if gap.days == 2 and not RELATIVE_DAYS.keys().isdisjoint(words.split()):
                    yield _in_days(origin, words, 2)

    def _shifted_days(self, origin: Origin) -> Iterator[Fact]:
        """If "tomorrow is 29 July", then today is 28 July, and "10 days ago" is 11 days before that date."""
        dated = [mention for mention in self.mentions[:MAX_SHIFTED] if mention.dates]
        for word in (word for word in self.words if dated and RELATIVE_DAYS.get(word)):
            gap = RELATIVE_DAYS[word]
            for days, shift in product(self.lengths_in_days, (gap, -gap)):
                yield _in_days(origin, f"counted from {word}", days + shift)
            for cues in (Cues(self.prose, mention) for mention in dated):
                days_given = (
                    x.whole for x in cues.mention.dates if word in cues.before[-24:] + cues.after[:16]
                )
                for day in (day for day in days_given if day and date.min < day < date.max):
                    yield Fact(origin, f"{word} is {cues.written}", date=Date.of(day - timedelta(gap)))


def _in_days(origin: Origin, words: str, days: int) -> Fact:
    return Fact(origin, words, Fraction(days), (measure_of(named("day")),))
