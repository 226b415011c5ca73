"""Where the inputs of a model's call came from. One that came from nowhere is assumed."""

from collections.abc import Iterator, Mapping
from fractions import Fraction

from tool_agent.check.everyday import is_everyday
from tool_agent.check.facts import Fact, Facts
from tool_agent.check.measures import PERCENT, TIME, measure_of, measures_of
from tool_agent.check.mentions import Date, Mention, Number, scan
from tool_agent.check.prose import Prose
from tool_agent.check.question import Question
from tool_agent.core.tool import Json
from tool_agent.once import lazy_pattern
from tool_agent.quantities.digits import decimal_string
from tool_agent.quantities.printing import show_written
from tool_agent.quantities.quantity import Quantity
from tool_agent.quantities.values import Amount, Day
from tool_agent.reading.regions import NOWHERE, Region
from tool_agent.reading.units.vocabulary import named

MAX_SENT = 30_000
_WAY = lazy_pattern(r"# +(?:(before|ago|earlier|prior)|after|later|from (?:now|today))\b")
_ARGUMENT_COMMA = lazy_pattern(r",(?!\d{3}(?!\d)|\d\d,\d)")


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
    """The figures in a call's input. There, 3/4 is two numbers and the work of dividing them."""

    def __init__(self, arguments: Json, region: Region) -> None:
        values = (str(value) for _, value, _ in leaves(arguments) if not isinstance(value, list))
        text = "\n".join(_ARGUMENT_COMMA.sub(", ", value) if "(" in value else value for value in values)
        self.prose = Prose(text[:MAX_SENT])
        self.mentions = [
            term
            for mention in scan(self.prose, NOWHERE if region.has_decimal_comma else region)
            if not mention.is_in_name
            for term in (mention.parts if mention.parts and "/" in self.spelling(mention) else [mention])
        ]

    def spelling(self, mention: Mention) -> str:
        return self.prose.text[mention.start : mention.end]


class Inputs:
    """Each answer is a pair: the assumed inputs as they were spelled, and the facts that gave the others."""

    def __init__(self, facts: Facts) -> None:
        self._facts = facts
        self._named: dict[str, Fact] = {}

    def name(self, facts: list[Fact]) -> None:
        for fact in facts:
            self._named |= dict.fromkeys(fact.said.names, fact) if isinstance(fact.said, Quantity) else {}

    def quantity_named(self, name: str) -> Quantity | None:
        fact = self._named.get(name)
        return fact.said if fact and isinstance(fact.said, Quantity) else None

    def behind(
        self, quantity: Quantity, sent: Sent, lines: Mapping[str, Fact], question: Question
    ) -> tuple[list[str], list[Fact]]:
        """`lines` has the earlier lines of the same worksheet."""
        assumed: list[str] = []
        given = [fact for name in quantity.uses if (fact := lines.get(name) or self._named.get(name))]
        for value in quantity.inputs:
            if not isinstance(value, Amount):
                moments = (
                    m for m in sent.mentions if (m.dates or m.clocks) and not self.is_given(m, question)
                )
                assumed += map(sent.spelling, moments)
                given += (
                    f for m in sent.mentions for day in m.dates[:1] for f in _soundest(self._facts.on(day))
                )
            elif (found := self._source(_as_number(value))) is None:
                assumed.append(show_written(value))
            else:
                given += found
        return assumed + _wrong_way(quantity, given), given

    def of_call(self, sent: Sent, question: Question) -> tuple[list[str], list[Fact]]:
        assumed = (
            sent.spelling(mention) for mention in sent.mentions if not self.is_given(mention, question)
        )
        given = [
            fact for m in sent.mentions for number in m.numbers[:1] for fact in self._source(number) or ()
        ]
        return list(dict.fromkeys(assumed)), given

    def is_given(self, mention: Mention, question: Question) -> bool:
        return (
            any(self._source(number) is not None for number in mention.numbers)
            or any(clock // 60 in self._facts.minutes or not clock for clock in mention.clocks)
            or any(self._is_meant(day, question) for day in mention.dates)
            or mention.offset is not None
            or (bool(mention.parts) and all(self.is_given(part, question) for part in mention.parts))
        )

    def _source(self, number: Number) -> list[Fact] | None:
        """The fact that gives it, no fact for a constant, or None. The sign is the model's to choose."""
        facts, size = self._facts, abs(number.value)
        signed = [number._replace(value=size), number._replace(value=-size)]
        reach = 0.5 if size.denominator > 1 or size > 100 else 0
        if found := [f for each in signed for f in facts.matching(each, reach, reach) if not f.is_aside]:
            return [] if is_everyday(size) and all(f.origin.assumed for f in found) else _soundest(found)
        if (
            number.measures
            and any(
                f.origin.is_user and f.kind == number.measures[0].kind
                for f in facts.with_digits(signed[0], 0, 0)
            )
            and size != 1
        ):
            return None  # 90 years, for the user's 90 days
        if is_everyday(size) or (size.denominator == 1 and size.numerator in facts.years):
            return []
        return _soundest(as_percentage(facts, size, as_factor=True) or self._in_times(number)) or None

    def _in_times(self, number: Number) -> list[Fact]:
        """A bare 300 for the user's 25 years, or the 17 and 20 of their 17:20."""
        if number.measures or number.value.denominator > 1:
            return []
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
        anchors = [question.today, *(f.date.whole for f in facts.years.values() if f.date and f.date.whole)]
        return whole is not None and question.points_at(whole, anchors)


def as_percentage(facts: Facts, size: Fraction, *, as_factor: bool) -> list[Fact]:
    """What gives the 15% that 0.15 is, and `as_factor` that 1.15 adds or 0.85 takes off."""
    shares = [size, *([abs(size - 1)] if as_factor and 0 < size < 2 and size != 1 else [])]
    found = (fact for share in shares for fact in facts.with_digits(Number(share * 100), 0, 0))
    return [fact for fact in found if fact.kind == PERCENT and not fact.is_aside]


def _wrong_way(quantity: Quantity, given: list[Fact]) -> list[str]:
    """A step forward from a day, where the user said "45 days before", or the reverse."""
    starts = [value.date for value in quantity.inputs if isinstance(value, Day)]
    steps = [fact for fact in given if fact.kind == TIME and fact.origin.is_user]
    way = _WAY.search(steps[0].words) if len(steps) == len(starts) == 1 else None
    if not (way and isinstance(quantity.value, Day)) or (quantity.value.date < starts[0]) == bool(way[1]):
        return []
    return [f"{steps[0].says} {'later' if way[1] else 'earlier'}"]


def _soundest(facts: list[Fact]) -> list[Fact]:
    return [max(facts, key=lambda fact: (not fact.origin.assumed, fact.origin.turn))] if facts else []


def _as_number(amount: Amount) -> Number:
    digits, ends = decimal_string(amount.figure)
    step = Fraction(1, 10 ** len(digits.partition(".")[2])) if ends else Fraction(1, 10**9)
    return Number(amount.figure, step, measures_of(amount))
