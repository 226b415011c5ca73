"""Where the inputs of a model's call came from. One that came from nowhere is assumed."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from itertools import takewhile

from tool_agent.check.facts import Fact, Facts
from tool_agent.check.question import Question
from tool_agent.core.tool import Json
from tool_agent.prose.everyday import SMALL, is_everyday
from tool_agent.prose.measures import MONEY, PERCENT, TEMPERATURE, TIME, clock_of, measure_of, measures_of
from tool_agent.prose.mentions import Mention, Number, scan, with_parts
from tool_agent.prose.text import Prose
from tool_agent.quantities.digits import decimal_string
from tool_agent.quantities.printing import show_written
from tool_agent.quantities.quantity import Quantity
from tool_agent.quantities.values import Amount, Clock, Day, Moment, Period
from tool_agent.reading.prose_times import Date
from tool_agent.reading.regions import NOWHERE, Region
from tool_agent.reading.units.vocabulary import named

MAX_SENT = 30_000
_BEFORE_OR_AFTER = re.compile(r"# +(?:(before|ago|earlier|prior)|after|later|from (?:now|today))\b")
_ARGUMENT_COMMA = re.compile(r",(?!\d{3}(?!\d)|\d\d,\d)")


def leaves(data: object) -> Iterator[tuple[str, object, Json]]:
    """Each key with its value and the object that holds it. A list comes whole, then item by item."""
    pending: list[tuple[str, object, Json]] = [("", data, {})]
    while pending:
        key, item, holder = entry = pending.pop()
        if isinstance(item, dict):
            pending += ((str(name), value, item) for name, value in reversed(item.items()))
            yield key, "", holder
        else:
            pending += ((key, each, holder) for each in reversed(item)) if isinstance(item, list) else ()
            yield entry


class Sent:
    """The figures in a call's input, where 3/4 is two numbers.

    `parameters` has the sizes of those that are a whole parameter, such as the 3 of `months: 3`.
    """

    def __init__(self, arguments: Json, region: Region) -> None:
        values = [str(value) for _, value, _ in leaves(arguments) if not isinstance(value, list)]
        numbers = (value for value in arguments.values() if type(value) in (int, float) and abs(value) < 1e6)
        self.parameters = {abs(Fraction(str(number))) for number in numbers}
        text = "\n".join(_ARGUMENT_COMMA.sub(", ", value) if "(" in value else value for value in values)
        self.prose = Prose(text[:MAX_SENT])
        self.mentions: list[Mention] = []
        for mention in scan(self.prose, NOWHERE if region.has_decimal_comma else region):
            if not mention.is_in_name:
                is_fraction = mention.parts and "/" in self.prose.spelling(mention)
                self.mentions += mention.parts if is_fraction else [mention]

    @cached_property
    def sizes(self) -> set[Fraction]:
        return {abs(number.value) for mention in with_parts(self.mentions) for number in mention.numbers}


@dataclass
class InputSources:
    """A result's inputs: those that nothing gave, as they were spelled, and what gave the others."""

    assumed: list[str] = field(default_factory=list)
    given: list[Fact] = field(default_factory=list)
    constants: list[Fraction] = field(default_factory=list)


class Inputs:
    """Traces inputs to the facts so far, and to the results that have names."""

    def __init__(self, facts: Facts) -> None:
        self._facts = facts
        self.named: dict[str, Fact] = {}

    def quantity_named(self, name: str) -> Quantity | None:
        fact = self.named.get(name)
        return fact.said if fact and isinstance(fact.said, Quantity) else None

    def behind(
        self, quantity: Quantity, sent: Sent, lines: Mapping[str, Fact], question: Question
    ) -> InputSources:
        """`lines` has the earlier lines of the same worksheet."""
        sources = InputSources()
        sources.given += (fact for name in quantity.uses if (fact := lines.get(name) or self.named.get(name)))
        for value in quantity.inputs:
            clock = clock_of(value) if isinstance(value, Amount) else None
            if clock and clock // 60 in self._facts.minutes:
                sources.given += _soundest(self._facts.minutes[clock // 60])
            elif isinstance(value, Amount):
                self._trace(_as_number(value), sent, question, sources, value)
            elif isinstance(value, Clock | Day | Moment | Period):
                times = [mention for mention in sent.mentions if mention.dates or mention.clocks]
                sources.assumed += (sent.prose.spelling(m) for m in times if not self.is_given(m, question))
                sources.given += (
                    f for m in times for day in m.dates[:1] for f in _soundest(self._facts.on(day))
                )
        sources.assumed += _wrong_way(quantity, sources.given)
        return sources

    def of_call(self, sent: Sent, question: Question, *, is_worked_out: bool) -> InputSources:
        """For a tool that does not say which of its inputs a result rests on.

        A small parameter of a look-up, such as `limit: 5`, is a setting and assumes nothing.
        """
        sources = InputSources()
        for mention in sent.mentions:
            is_number = mention.numbers and not (mention.clocks or mention.parts)
            if is_number and is_worked_out:
                self._trace(mention.numbers[0], sent, question, sources, sent.prose.spelling(mention))
            elif not self.is_given(mention, question):
                sources.assumed.append(sent.prose.spelling(mention))
        return sources

    def _trace(
        self, number: Number, sent: Sent, question: Question, sources: InputSources, written: Amount | str
    ) -> None:
        """A price or a whole parameter is a claim about the question, however everyday its number is."""
        size = abs(number.value)
        is_money = bool(number.measures) and number.measures[0].kind == MONEY
        is_parameter = size in sent.parameters and (bool(number.measures) or size < 12)
        is_parameter &= question.is_readable
        found = self._source(number, may_be_constant=size in (0, 1) or not (is_money or is_parameter))
        if found is None and not number.measures and self._counts_down(size, sent):
            found = []
        if found is None:
            sources.assumed.append(written if isinstance(written, str) else show_written(written))
        else:
            sources.given += found
            is_as_given = found and (
                number.measures
                or any(abs(f.number or 0) == size or f.kind in ("", MONEY, PERCENT) for f in found)
            )
            sources.constants += [] if is_as_given else [size]

    def _counts_down(self, size: Fraction, sent: Sent) -> bool:
        """Whether it is like the 18 or 17 of 19 * 18 * 17, where the 19 is not assumed."""
        above = takewhile(sent.sizes.__contains__, (size + step for step in range(1, SMALL)))
        return size in range(100) and any(self._source(Number(each)) is not None for each in above)

    def is_given(self, mention: Mention, question: Question) -> bool:
        return (
            any(self._source(number) is not None for number in mention.numbers)
            or any(clock // 60 in self._facts.minutes or not clock for clock in mention.clocks)
            or any(self._is_meant(day, question) for day in mention.dates)
            or mention.offset is not None
            or (bool(mention.parts) and all(self.is_given(part, question) for part in mention.parts))
        )

    def _source(self, number: Number, *, may_be_constant: bool = True) -> list[Fact] | None:
        """The fact that gives it, no fact for a constant, or None. The sign is the model's to choose."""
        facts, size = self._facts, abs(number.value)
        is_constant = may_be_constant and is_everyday(size)
        if found := self._with_either_sign(number):
            exact = [fact for fact in found if abs(fact.number or 0) == size and not fact.origin.assumed]
            return [] if is_constant and not exact else _soundest(exact or found)
        if size != 1 and self._is_in_another_unit(number._replace(value=size)):
            return None
        if is_constant or (size.denominator == 1 and size.numerator in facts.years):
            return []
        return _soundest(as_percentage(facts, size, as_factor=True) or self._in_other_units(number)) or None

    def _with_either_sign(self, number: Number) -> list[Fact]:
        size = abs(number.value)
        reach = 0.5 if size.denominator > 1 or size > 100 else 0  # A result may be fed back rounded.
        signed = (number._replace(value=value) for value in (size, -size))
        return [f for each in signed for f in self._facts.matching(each, reach, reach) if not f.is_aside]

    def _is_in_another_unit(self, number: Number) -> bool:
        """Whether it is the user's figure with the wrong unit: 90 years for 90 days."""
        same_digits = self._facts.with_digits(number, 0, 0) if number.measures else []
        return any(fact.origin.is_user and fact.kind == number.measures[0].kind for fact in same_digits)

    def _in_other_units(self, number: Number) -> list[Fact]:
        """The user's figures that give this bare number: 30 cm for 0.3, 25 years for 300, or 17:20 for 17."""
        if number.measures:
            return []
        shifted = (Number(number.value * Fraction(10) ** power) for power in (-3, -2, 2, 3))
        found = (f for each in shifted for f in self._facts.with_digits(each, 0, 0) if f.origin.is_user)
        metric = [f for f in found if f.measures and f.measures[0].size and f.kind not in (TIME, TEMPERATURE)]
        return metric or (self._in_times(number) if number.value.denominator == 1 else [])

    def _in_times(self, number: Number) -> list[Fact]:
        whole, facts = number.value.numerator, self._facts
        units = (measure_of(named(unit)) for unit in ("month", "day", "hour", "minute", "second"))
        found = [fact for unit in units for fact in facts.matching(number._replace(measures=(unit,)), 0, 0)]
        if 0 <= whole < 60:
            minutes = [*range(whole, 1440, 60), *range(whole * 60, whole * 60 + 60)]
            found += (fact for minute in minutes for fact in facts.minutes.get(minute, ()))
        return [fact for fact in found if fact.origin.is_user]

    def _is_meant(self, day: Date, question: Question) -> bool:
        """Whether it was given, or is the user's "3 May", birthday or "Friday" with the rest filled in."""
        facts, whole = self._facts, day.whole
        if facts.on(day) or whole == question.today:
            return True
        years = {fact.date.year for fact in facts.days.get((day.month, day.day), ()) if fact.date}
        # A year next to the one given is more likely a slip than an anniversary.
        if years and abs(day.year - question.today.year) <= 1 and not years & {day.year - 1, day.year + 1}:
            return True
        if (day.month, day.day) in ((1, 1), (12, 31)) and facts.with_digits(Number(Fraction(day.year))):
            return True  # a year's start or end
        anchors = [question.today, *(f.date.whole for f in facts.years.values() if f.date and f.date.whole)]
        return whole is not None and question.points_at(whole, anchors)


def as_percentage(facts: Facts, size: Fraction, *, as_factor: bool) -> list[Fact]:
    """The percentages that this number stands for: 15% for 0.15, and `as_factor` for 1.15 or 0.85 too."""
    shares = [size, *([abs(size - 1)] if as_factor and 0 < size < 2 and size != 1 else [])]
    found = (fact for share in shares for fact in facts.with_digits(Number(share * 100), 0, 0))
    return [fact for fact in found if fact.kind == PERCENT and not fact.is_aside]


def _wrong_way(quantity: Quantity, given: list[Fact]) -> list[str]:
    """Flag a date that was moved forward where the user said "45 days before", or the reverse."""
    starts = [value.date for value in quantity.inputs if isinstance(value, Day)]
    steps = [fact for fact in given if fact.kind == TIME and fact.origin.is_user]
    way = _BEFORE_OR_AFTER.search(steps[0].context) if len(steps) == len(starts) == 1 else None
    if not (way and isinstance(quantity.value, Day)) or (quantity.value.date < starts[0]) == bool(way[1]):
        return []
    return [f"{steps[0].says} {'later' if way[1] else 'earlier'}"]


def _soundest(facts: list[Fact]) -> list[Fact]:
    """The one that an input most likely came from, in a list that is empty if there is none."""
    if not facts:
        return []
    # A cell comes before a note that quotes it, since the cell knows its row and its scale.
    return [max(facts, key=lambda f: (not f.origin.assumed, f.origin.turn, not f.is_step, f.is_cell))]


def _as_number(amount: Amount) -> Number:
    digits, ends = decimal_string(amount.figure)
    step = Fraction(1, 10 ** len(digits.partition(".")[2])) if ends else Fraction(1, 10**9)
    return Number(amount.figure, step, measures_of(amount))
