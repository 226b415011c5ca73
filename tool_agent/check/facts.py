"""What the conversation has established, kept for quick look-up by value and by label word."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from operator import itemgetter
from typing import NamedTuple

from tool_agent.check.label_words import DAY, NO_WORDS, LabelWords
from tool_agent.prose.cells import NO_SCALE, StatedScale
from tool_agent.prose.measures import PERCENT, TIME, Measure, rough
from tool_agent.prose.mentions import Mention, Number
from tool_agent.quantities.printing import equals
from tool_agent.quantities.quantity import Quantity
from tool_agent.reading.prose_times import Date

USER = "your words"
MAX_SAID = 160
MAX_REPEATS = 12  # of one figure in one text
MAX_INSERTED = 200  # With more new facts than this, it is quicker to sort them all.
_SLACK = 1e-13  # of a float


class Origin(NamedTuple):
    """A question, a file or a call. `assumed` has the inputs behind its figures that nothing gave.

    A file `is_user` and `is_data`. `round` and `call` count up through the whole conversation.
    """

    source: str
    turn: int
    is_user: bool = False
    is_data: bool = False
    assumed: tuple[str, ...] = ()
    round: int = 0
    call: int = 0


@dataclass(eq=False, slots=True)
class Fact:
    """One figure: a number, a time of day, a date or an offset from UTC."""

    origin: Origin
    said: Quantity | str
    number: Fraction | None = None
    measures: tuple[Measure, ...] = ()
    clock: int | None = None
    date: Date | None = None
    offset: int | None = None
    words: LabelWords = field(default_factory=lambda: NO_WORDS)
    context: str = ""  # the text around it
    scale: StatedScale = NO_SCALE
    record: int = 0  # the same for the values of one JSON object
    is_aside: bool = False  # It is in a title or a note, and backs only a quotation of that.
    is_outcome: bool = False  # It is what a call or a line was written to find.
    is_step: bool = False  # It is the value of a part of a sum.
    inputs: tuple["Fact", ...] = ()
    constants: tuple[Fraction, ...] = ()  # the numbers in its sum that are everyday, or were converted first
    currency: Measure | None = None  # that of the money which a plain number was worked out from

    @property
    def kind(self) -> object:
        if self.number is None:
            return "clock" if self.clock is not None else "date" if self.date else "offset"
        return self.measures[0].kind if self.measures else ""

    @property
    def size(self) -> object:
        """Its value, whatever its kind."""
        return self.number, self.clock, self.date, self.offset

    @property
    def label(self) -> str:
        return (self.said if isinstance(self.said, str) else self.said.label)[:MAX_SAID]

    @property
    def says(self) -> str:
        if isinstance(self.said, str):
            return self.label
        return f"{self.label} {equals(self.said.value, readable=True)[:MAX_SAID]}"

    @property
    def working(self) -> str:
        """The line that worked it out."""
        return self.context if self.is_outcome and self.context else self.label

    @property
    def is_cell(self) -> bool:
        """Whether it is in a table, of a file or of a result."""
        if isinstance(self.said, Quantity):
            return "column" in self.said.of
        return self.origin.is_data and bool(self.words)

    @property
    def is_input(self) -> bool:
        """Whether it only puts a name to a figure that was given, as `bill = $186.40` does."""
        return len(self.inputs) == 1 and not self.constants and self.inputs[0].size == self.size

    def rests_on(self, other: "Fact") -> bool:
        pending, seen = list(self.inputs), set(self.inputs)
        while pending and other not in seen:
            fresh = set(pending.pop().inputs) - seen
            seen |= fresh
            pending += fresh
        return other in seen

    def fits(self, measures: tuple[Measure, ...]) -> bool:
        """Whether it can be in one of these units. A bare number can be in any."""
        if not (measures and self.measures):
            return True
        if any(own.is_same(other) for own in self.measures for other in measures):
            return True
        # The user's 20 minutes per kg is 20 minutes too.
        own, other = self.measures[0].unit, measures[0].unit
        return self.origin.is_user and bool(own.below) != bool(other.below) and own.above == other.above


def facts_in(mention: Mention, origin: Origin, spelling: str) -> Iterator[Fact]:
    """A fact for each way to read the figure."""
    for number in mention.numbers:
        yield Fact(origin, spelling, number.value, number.measures, is_aside=mention.is_in_name)
    yield from (Fact(origin, spelling, clock=clock) for clock in mention.clocks)
    yield from (Fact(origin, spelling, date=day) for day in mention.dates)
    if mention.offset is not None:
        yield Fact(origin, spelling, offset=mention.offset)


def unstated(results: list[Fact], stated: set[Fact]) -> list[Fact]:
    """The results that an answer gives in no form. One quantity may be both a date and a time of day."""
    said = {id(fact.said) for fact in stated}
    return [fact for fact in results if id(fact.said) not in said]


class _SizeIndex:
    """Facts by size. New ones are put in order when a range is next asked for."""

    def __init__(self) -> None:
        self._new: list[tuple[float, Fact]] = []
        self._sizes: list[float] = []
        self._facts: list[Fact] = []

    def add(self, size: float, fact: Fact) -> None:
        self._new.append((size, fact))

    def _take_in_new(self) -> None:
        if len(self._new) > MAX_INSERTED:
            entries = sorted([*zip(self._sizes, self._facts, strict=True), *self._new], key=itemgetter(0))
            self._sizes, self._facts = [size for size, _ in entries], [fact for _, fact in entries]
        else:
            for size, fact in self._new:
                self._facts.insert(index := bisect_right(self._sizes, size), fact)
                self._sizes.insert(index, size)
        self._new = []

    def between(self, low: float, high: float) -> list[Fact]:
        if self._new:
            self._take_in_new()
        slack = abs(low) * _SLACK
        return self._facts[bisect_left(self._sizes, low - slack) : bisect_right(self._sizes, high + slack)]


class Facts:
    def __init__(self) -> None:
        self.numbers = _SizeIndex()
        self._by_kind: dict[object, _SizeIndex] = defaultdict(_SizeIndex)
        self.minutes: dict[int, list[Fact]] = defaultdict(list)
        self.days: dict[tuple[int, int], list[Fact]] = defaultdict(list)  # by month and day, or either alone
        self.years: dict[int, Fact] = {}
        self.offsets: dict[int, Fact] = {}
        self._labelled: dict[object, dict[str, set[Fact]]] = {}  # by kind and label word
        self.order: dict[Fact, int] = {}
        self.has_negatives = False
        self._repeats: Counter[object] = Counter()

    def add(self, fact: Fact) -> None:
        self.order[fact] = len(self.order)
        if isinstance(fact.said, str) and not fact.is_outcome:
            spelled = fact.origin, fact.said, fact.is_aside, fact.words.all
            self._repeats[spelled] += 1
            if self._repeats[spelled] > MAX_REPEATS:
                return
        if fact.number is not None:
            self.has_negatives |= fact.number.numerator < 0
            for size in rough(fact.number), *(rough(fact.number * factor) for factor in fact.scale.factors):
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
        for word in fact.words.all:
            self._labelled.setdefault(fact.kind, {}).setdefault(word, set()).add(fact)

    def has_labels(self, kind: object) -> bool:
        return kind in self._labelled

    def labelled(self, kind: object, words: Iterable[str]) -> set[Fact]:
        """The facts of a kind that have any of these label words. The set must not be changed."""
        index = self._labelled.get(kind, {})
        found = [index[word] for word in words if word in index]
        return found[0] if len(found) == 1 else set[Fact]().union(*found)

    def with_digits(self, number: Number, below: float = 0.5, above: float = 0.5) -> list[Fact]:
        """Facts at most so many steps of its last digit below or above this number, in any unit."""
        size, step = rough(number.value), rough(number.step)
        found = self.numbers.between(size - step * below, size + step * above)
        if not found or step > abs(size) * 1e-11:
            return found
        low, high = number.value - number.step * Fraction(below), number.value + number.step * Fraction(above)
        return [
            fact
            for fact in found
            if any(low <= (fact.number or 0) * x <= high for x in (Fraction(1), *fact.scale.factors))
        ]

    def matching(self, number: Number, below: float = 0.5, above: float = 0.5) -> list[Fact]:
        """Facts that match this number directly, as a percentage or after conversion."""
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
        """Facts that match in another unit. They must be within 5%, or 10% for "just under 4 months"."""
        size, step, found = rough(number.value), rough(number.step), []
        for measure in {m.kind: m for m in reversed(number.measures) if m.size}.values():
            if measure.kind not in self._by_kind:
                continue
            reach = (step * below, step * above)
            if not measure.zero:
                most = abs(size) / (10 if max(below, above) > 0.5 else 20)
                reach = (min(reach[0], most), min(reach[1], most))
            low, high = ((size + x) * measure.size + measure.zero for x in (-reach[0], reach[1]))
            found += [
                f
                for f in self._by_kind[measure.kind].between(low, high)
                if not f.fits(number.measures) and not _is_part(f)
            ]
        return found

    def on(self, day: Date) -> list[Fact]:
        """Facts with this date. A wrong weekday matches none, even if the user gave it first."""
        given = [(fact, fact.date) for fact in self.days.get((day.month, day.day), ()) if fact.date]
        dated = [(fact, each) for fact, each in given if each.year]
        found = [fact for fact, each in dated if day.year in (0, each.year) and _falls_on(each, day.weekday)]
        if found or ((day.year or day.weekday) and any(not fact.origin.is_user for fact, _ in dated)):
            return found
        return self._without_year(day, [(fact, each) for fact, each in given if not each.year])

    def _without_year(self, day: Date, undated: list[tuple[Fact, Date]]) -> list[Fact]:
        """A date that was given with no year backs one in a year that the conversation has touched."""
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
    """Whether it is one part of a length of time. The week of "1 week 1 day" must not back 7 days."""
    is_beside = isinstance(fact.said, Quantity) and "measure" in fact.said.of and not fact.words.of(DAY)
    return fact.kind == TIME and (is_beside or fact.is_aside)


def _is_share(fact: Fact) -> bool:
    """Whether 0.125 may be said as 12.5%. A count of 1 is not 100%."""
    return fact.is_outcome or (fact.number is not None and fact.number.denominator > 1)


def _falls_on(day: Date, weekday: int) -> bool:
    return not weekday or (day.whole is not None and day.whole.isoweekday() == weekday)
