"""What the conversation has established, kept for quick look-up by value and by what it is a figure of."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from operator import itemgetter

from tool_agent.check.measures import PERCENT, TIME, Measure, rough
from tool_agent.check.mentions import Date, Mention, Number
from tool_agent.frozen import frozen
from tool_agent.quantities.printing import equals
from tool_agent.quantities.quantity import Quantity

USER = "your words"
MAX_SAID = 160
MAX_REPEATS = 12  # of one figure in one text
Tags = Mapping[str, frozenset[str]]
_SLACK = 1e-13  # of a float


@frozen
class Origin:
    """A question, a file or a call. `assumed` has the inputs behind its figures that nothing gave."""

    source: str
    turn: int
    is_user: bool = False
    is_data: bool = False
    assumed: tuple[str, ...] = ()


@dataclass(eq=False, slots=True)
class Fact:
    """One figure: a number, a time of day, a date or an offset.

    `tags` say what it is a figure of, by aspect. `words` stood near it. An `is_aside` figure is no result, as
    in a title or a note, and backs only a quotation. An `is_outcome` one is what a call was made to find.
    """

    origin: Origin
    said: Quantity | str
    number: Fraction | None = None
    measures: tuple[Measure, ...] = ()
    clock: int | None = None
    date: Date | None = None
    offset: int | None = None
    tags: Tags = field(default_factory=dict)
    words: str = ""
    is_aside: bool = False
    is_outcome: bool = False
    inputs: tuple["Fact", ...] = ()
    currency: Measure | None = None  # that of the money which a plain number was worked out from

    @property
    def kind(self) -> object:
        if self.number is None:
            return "clock" if self.clock is not None else "date" if self.date else "offset"
        return self.measures[0].kind if self.measures else ""

    @property
    def says(self) -> str:
        said = self.said
        if isinstance(said, str):
            return said[:MAX_SAID]
        return f"{said.label[:MAX_SAID]} {equals(said.value, readable=True)[:MAX_SAID]}"

    def fits(self, measures: tuple[Measure, ...]) -> bool:
        """A bare number may be of anything."""
        if not (measures and self.measures):
            return True
        return any(own.is_same(other) for own in self.measures for other in measures)


def facts_in(mention: Mention, origin: Origin, spelling: str) -> Iterator[Fact]:
    """A fact for each way to read it."""
    for number in mention.numbers:
        yield Fact(origin, spelling, number.value, number.measures, is_aside=mention.is_in_name)
    yield from (Fact(origin, spelling, clock=clock) for clock in mention.clocks)
    yield from (Fact(origin, spelling, date=day) for day in mention.dates)
    if mention.offset is not None:
        yield Fact(origin, spelling, offset=mention.offset)


class _Sorted:
    """Facts by size, sorted when a range is next asked for."""

    def __init__(self) -> None:
        self._entries: list[tuple[float, Fact]] = []
        self._sizes: list[float] = []
        self._facts: list[Fact] = []

    def add(self, size: float, fact: Fact) -> None:
        self._entries.append((size, fact))

    def between(self, low: float, high: float) -> list[Fact]:
        if len(self._sizes) < len(self._entries):
            self._entries.sort(key=itemgetter(0))
            self._sizes = [size for size, _ in self._entries]
            self._facts = [fact for _, fact in self._entries]
        slack = abs(low) * _SLACK
        return self._facts[bisect_left(self._sizes, low - slack) : bisect_right(self._sizes, high + slack)]


class Facts:
    def __init__(self) -> None:
        self.numbers = _Sorted()
        self._by_kind: dict[object, _Sorted] = defaultdict(_Sorted)
        self.minutes: dict[int, list[Fact]] = defaultdict(list)
        self.days: dict[tuple[int, int], list[Fact]] = defaultdict(list)  # by month and day, or either alone
        self.years: dict[int, Fact] = {}
        self.offsets: dict[int, Fact] = {}
        self.tagged: dict[object, set[Fact]] = defaultdict(set)  # by kind, and by kind, aspect and tag
        self.order: dict[Fact, int] = {}
        self._repeats: Counter[object] = Counter()

    def add(self, fact: Fact) -> None:
        self.order[fact] = len(self.order)
        if isinstance(fact.said, str) and not fact.is_outcome:
            key = fact.origin, fact.said, fact.is_aside, *fact.tags.items()
            self._repeats[key] += 1
            if self._repeats[key] > MAX_REPEATS:
                return
        if fact.number is not None:
            size = rough(fact.number)
            self.numbers.add(size, fact)
            if fact.measures and (measure := fact.measures[0]).size:
                self._by_kind[measure.kind].add(size * measure.size + measure.zero, fact)
        elif fact.clock is not None:
            for minute in {fact.clock // 60, (fact.clock + 30) // 60 % 1440}:  # cut short, or rounded
                self.minutes[minute].append(fact)
        elif day := fact.date:
            for key in {(day.month, day.day), (day.month, 0), (0, day.day)}:
                self.days[key].append(fact)
            self.years.setdefault(day.year, fact)
        elif fact.offset is not None:
            self.offsets.setdefault(fact.offset, fact)
        for aspect, tags in fact.tags.items():
            for group in fact.kind, (fact.kind, aspect), *((fact.kind, aspect, tag) for tag in tags):
                self.tagged[group].add(fact)

    def with_digits(self, number: Number, below: float = 0.5, above: float = 0.5) -> list[Fact]:
        """Those within so many of its steps, whatever their unit."""
        size, step = rough(number.value), rough(number.step)
        found = self.numbers.between(size - step * below, size + step * above)
        if not found or step > abs(size) * 1e-11:
            return found
        low, high = number.value - number.step * Fraction(below), number.value + number.step * Fraction(above)
        return [fact for fact in found if fact.number is not None and low <= fact.number <= high]

    def matching(self, number: Number, below: float = 0.5, above: float = 0.5) -> list[Fact]:
        """Those that it says: as they stand, as a percentage, or in another unit."""
        found = [fact for fact in self.with_digits(number, below, above) if fact.fits(number.measures)]
        if not number.measures or (len(found) == 1 and found[0].is_outcome and found[0].measures):
            return found
        if number.measures[0].kind == PERCENT:
            share = Number(number.value / 100, number.step / 100)
            return found + [
                f for f in self.with_digits(share, below, above) if not f.measures and _is_share(f)
            ]
        return found + self._converted(number, below, above)

    def _converted(self, number: Number, below: float, above: float) -> list[Fact]:
        """A figure of one digit is too coarse to be taken for a conversion, unless it is close."""
        size, step, found = rough(number.value), rough(number.step), []
        for measure in {m.kind: m for m in reversed(number.measures) if m.size}.values():
            if measure.kind not in self._by_kind:
                continue
            reach = (step * below, step * above)
            if not measure.zero:
                reach = (min(reach[0], abs(size) / 20), min(reach[1], abs(size) / 20))
            low, high = ((size + x) * measure.size + measure.zero for x in (-reach[0], reach[1]))
            found += [
                f
                for f in self._by_kind[measure.kind].between(low, high)
                if not f.fits(number.measures) and not _is_part(f)
            ]
        return found

    def on(self, day: Date) -> list[Fact]:
        """The calendar decides a weekday, so a wrong one is caught whoever said it first."""
        given = [(fact, fact.date) for fact in self.days.get((day.month, day.day), ()) if fact.date]
        dated = [(fact, each) for fact, each in given if each.year]
        found = [fact for fact, each in dated if day.year in (0, each.year) and _falls_on(each, day.weekday)]
        if found or ((day.year or day.weekday) and any(not fact.origin.is_user for fact, _ in dated)):
            return found
        undated = [(fact, each) for fact, each in given if not each.year]
        if not day.year:
            return [fact for fact, each in undated if day.weekday in (0, each.weekday) or self._may_fall(day)]
        is_in_sight = any(day.year + shift in self.years for shift in (-1, 0, 1))
        is_sound = _falls_on(day, day.weekday) and (
            is_in_sight or self.with_digits(Number(Fraction(day.year)))
        )
        return [fact for fact, _ in undated] if is_sound else []

    def _may_fall(self, day: Date) -> bool:
        return any(_falls_on(day._replace(year=year), day.weekday) for year in list(self.years)[:3])

    def latest(self, facts: Iterable[Fact]) -> Fact:
        """The first figure of the latest turn."""
        return max(facts, key=lambda fact: (fact.origin.turn, -self.order[fact]))


def _is_part(fact: Fact) -> bool:
    """The week of "1 week 1 day" does not make it 7 days."""
    is_beside = isinstance(fact.said, Quantity) and "measure" in fact.said.of and "day" not in fact.tags
    return fact.kind == TIME and (is_beside or fact.is_aside)


def _is_share(fact: Fact) -> bool:
    """Whether 0.125 may be said as 12.5%. A count of 1 is not 100%."""
    return fact.is_outcome or (fact.number is not None and fact.number.denominator > 1)


def _falls_on(day: Date, weekday: int) -> bool:
    return not weekday or (day.whole is not None and day.whole.isoweekday() == weekday)
