"""Turns the user's words, their files and the tools' results into facts."""

import json
import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime
from fractions import Fraction

from tool_agent.check import aspects
from tool_agent.check.facts import USER, Fact, Facts, Origin, Tags, facts_in
from tool_agent.check.inputs import Inputs, Sent, leaves
from tool_agent.check.labels import Name
from tool_agent.check.measures import MONEY, Measure, measure_of, measures_of
from tool_agent.check.mentions import Date, Mention, scan, with_parts
from tool_agent.check.prose import Prose
from tool_agent.check.question import Question
from tool_agent.core.tool import Json
from tool_agent.core.turn import Outcome
from tool_agent.once import lazy_pattern
from tool_agent.quantities.digits import decimal_string
from tool_agent.quantities.quantity import LAST, Quantity
from tool_agent.quantities.values import Amount, Clock, Day, Moment, Period
from tool_agent.reading.amounts import scan_amount
from tool_agent.reading.places import find_places
from tool_agent.reading.regions import NOWHERE, Region

LONG = 30_000  # characters. A longer text is read a piece at a time, where a figure may be.
PIECES_A_FIGURE = 6
_PIECE = lazy_pattern(r"[^\n]{1,400}\S{0,100}")
_DIGITS = lazy_pattern(r"\d{4}-\d\d-\d\d|\d\d:\d\d|\d{1,3}(?:,\d{3})+(?![\d,])(?:\.\d+)?|\d+(?:\.\d+)?")
_DECIMAL = lazy_pattern(r"-?[0-9]++(?:\.[0-9]++)?(?:[eE][-+]?[0-9]{1,4})?|\d{4}-\d\d-\d\d(?:T[-+:\d]+)?")
_PLACE_KEYS = ("city", "location", "place", "town", "timezone")
_KEY_UNIT = lazy_pattern(
    r"(?i)[ _(](c|f|celsius|fahrenheit|km|kg|mph|kph|mm|cm|miles|usd|eur|gbp|minutes|hours)\)?$"
)


class Evidence:
    """Grows through a conversation. Each text is read once."""

    def __init__(self, region: Region) -> None:
        self.region = self._home = region
        self.facts = Facts()
        self.names: dict[str, Name | None] = {}  # None for the start of a longer name
        self.numbered: set[str] = set()  # "room", if a tool gave Room 312
        self.offsets: dict[str, int] = {}  # of each place's clocks, in minutes
        self.turn = 0
        self.today = date.today()
        self.question = Question("", region, self.today)
        self.results: list[Fact] = []  # this turn's
        self._asked = ""
        self._inputs = Inputs(self.facts)
        self._unread: dict[str, list[tuple[str, Origin]]] = defaultdict(list)

    def begin(self, question: str, told: str = "") -> None:
        """Start a turn. What the model was told, such as today's date, is given too."""
        self.turn += 1
        self.results, self.region = [], self._home
        dates = (fact.date.whole for fact in self.add_words(told) if fact.date)
        self.today = next(filter(None, dates), self.today)
        self._read_question(question[:LONG])
        self.add_words(question[LONG:])

    def _read_question(self, text: str) -> None:
        self._asked = text
        self.question = Question(text, self.region, self.today, self.question.prose.is_foreign)
        self._add_all(self.question.facts(Origin(USER, self.turn, is_user=True)))

    def _follow_measures(self, quantities: Sequence[Quantity]) -> None:
        """For the rest of the turn, a gallon is the one that the calculator took it for."""
        if (region := self.region.beside(quantities, self._inputs.quantity_named)) is not self.region:
            self.region = region
            self._read_question(self._asked)

    def add_words(self, text: str, *, source: str = USER, is_data: bool = False) -> list[Fact]:
        return self._add_all(self._in_text(text, Origin(source, self.turn, is_user=True, is_data=is_data)))

    def add_round(self, outcomes: list[Outcome], *, by_model: bool) -> None:
        """Calls of one round were written before any of their results was known."""
        found: list[Fact] = []
        for outcome in outcomes:
            self._follow_measures(outcome.result.quantities)
            sent = Sent(outcome.call.input, self.region)
            self.look_for(sent.mentions)
            origin = Origin(f"{outcome.call.name}, turn {self.turn}", self.turn)
            read = self._typed if outcome.result.quantities else self._untyped
            facts, assumed = read(outcome, sent, origin, by_model)
            outcome.assumed = assumed
            self._add_aliases(outcome.call.input, facts)
            found += facts
        self._inputs.name(found)
        self.results += self._add_all(found)

    def look_for(self, mentions: list[Mention]) -> None:
        """Read those pieces of the long texts that may hold these figures."""
        for mention in with_parts(mentions) if self._unread else ():
            keys = [str(day.whole) for day in mention.dates]
            keys += (f"{clock // 3600:02}:{clock // 60 % 60:02}" for clock in mention.clocks)
            for number in mention.numbers:
                keys += (
                    decimal_string(abs(number.value))[0],
                    *(f"{int(abs(number.value)) - n}." for n in (0, 1) if abs(number.value) < 10**18),
                )
            for piece, origin in (entry for key in keys for entry in self._unread.pop(key, ())):
                self._add_all(self._in_text(piece, origin))

    def _add_all(self, facts: Iterable[Fact]) -> list[Fact]:
        added = list(facts)
        for fact in added:
            self.facts.add(fact)
            for aspect in fact.tags.keys() & {"place", "row", "event", "column"}:
                for name in fact.tags[aspect] - {""}:
                    self._add_name(name, Name(aspect, name))
        return added

    def _add_name(self, spelling: str, name: Name) -> None:
        if not self.names.get(spelling):
            for space in re.finditer(" ", spelling):
                self.names.setdefault(spelling[: space.start()], None)
            self.names[spelling] = name

    def _add_aliases(self, arguments: Json, facts: list[Fact]) -> None:
        """The answer may say Bangalore or NYC, as the call did, where the result has another name."""
        places = {tag for fact in facts for tag in fact.tags.get("place", ())}
        for words in (value for value in arguments.values() if places and isinstance(value, str)):
            if (
                (alias := aspects.place_tag(words)) not in places
                and alias not in self.names
                and not re.search(r"\d", alias)
            ):
                for tag in places & {aspects.place_tag(place.label) for place in find_places(words)[:1]}:
                    self._add_name(alias, Name("place", tag))

    def _typed(
        self, outcome: Outcome, sent: Sent, origin: Origin, by_model: bool
    ) -> tuple[list[Fact], list[str]]:
        """The quantities are the result. Other figures in its text are asides, or echoes of the input."""
        facts: list[Fact] = []
        named: dict[str, Fact] = {}
        assumed: list[str] = []
        for quantity in outcome.result.quantities:
            own, inputs = self._inputs.behind(quantity, sent, named, self.question) if by_model else ([], [])
            assumed += own
            made = list(self._of_quantity(quantity, _resting_on(origin, own, inputs)))
            for fact in made:
                fact.inputs, fact.currency = tuple(inputs), _currency(inputs)
            named |= dict.fromkeys(quantity.names, made[0]) if made else {}
            facts += made
        hours = {
            hour
            for q in outcome.result.quantities
            for hour in re.findall(r"\d\d(?=:00)", q.of.get("hour", ""))
        }
        facts += (Fact(origin, f"{hour}:00", clock=int(hour) * 3600) for hour in hours)
        known = {_fingerprint(fact) for fact in facts} | self._echoes(sent, origin)
        aside = _resting_on(origin, [], [fact for fact in facts if fact.is_outcome])
        sizes = sorted(abs(fact.number) for fact in facts if fact.number is not None)
        for fact in self._in_text(outcome.result.text, aside):
            if _fingerprint(fact) not in known and not _is_printed(fact, sizes):
                fact.is_aside = True
                facts.append(fact)
        return facts, list(dict.fromkeys(assumed))

    def _of_quantity(self, quantity: Quantity, origin: Origin) -> Iterator[Fact]:
        value, tags = quantity.value, aspects.tags_of(quantity.of, self.today)
        is_outcome = LAST in quantity.names or "counts" in quantity.of
        if isinstance(value, Amount):
            measures = measures_of(value)[:1]
            tags = {} if "direction" in quantity.of else tags
            yield Fact(origin, quantity, value.figure, measures, tags=tags, is_outcome=is_outcome)
        elif isinstance(value, Clock):
            yield Fact(origin, quantity, clock=value.since_midnight.seconds, tags=tags, is_outcome=is_outcome)
        elif isinstance(value, Moment):
            at = value.at
            tags.setdefault("day", aspects.day_tags(at.date(), [self.today, datetime.now(at.tzinfo).date()]))
            offset = int((at.utcoffset() or at - at).total_seconds()) // 60
            self.offsets |= dict.fromkeys(tags.get("place", ()), offset)
            clock = at.hour * 3600 + at.minute * 60 + at.second
            yield Fact(origin, quantity, clock=clock, tags=tags, is_outcome=is_outcome)
            yield Fact(origin, quantity, date=Date.of(at.date()))
            yield Fact(origin, quantity, offset=offset)
        elif isinstance(value, Day | Period):
            for day in [value.date] if isinstance(value, Day) else [value.first, value.last]:
                yield Fact(origin, quantity, date=Date.of(day), is_outcome=is_outcome)

    def _untyped(
        self, outcome: Outcome, sent: Sent, origin: Origin, by_model: bool
    ) -> tuple[list[Fact], list[str]]:
        """A result that is one number or date was worked out from its inputs. Any other was looked up."""
        result = outcome.result
        assumed, inputs = self._inputs.of_call(sent, self.question) if by_model else ([], [])
        spelled = str(result.value if isinstance(result.value, str | int | float) else result.text).strip()
        is_worked_out = len(spelled) < LONG and _DECIMAL.fullmatch(spelled) is not None
        origin = _resting_on(origin, assumed, inputs) if is_worked_out else origin
        data = _parsed(result.text)
        tags = _place_in(outcome.call.input)
        found = self._in_json(data, origin, tags) if data else self._in_text(result.text, origin, tags)
        echoes = self._echoes(
            sent,
            origin,
            keeps_dates=not (is_worked_out or result.is_error),
            keeps_known=bool(data) or not is_worked_out,
        )
        facts = [fact for fact in found if _fingerprint(fact) not in echoes]
        if not (is_worked_out or result.is_error):  # What was found for a day is of that day.
            facts += (
                Fact(origin, sent.spelling(m), date=m.dates[0]) for m in sent.mentions if m.dates and data
            )
        value = next(self._in_text(spelled, origin, tags), None) if is_worked_out else None
        if value and (_fingerprint(value) not in echoes or (len(sent.mentions) > 1 and not assumed)):
            stated = [fact for fact in facts if _is_rounding(fact, value)]
            value.measures = next((fact.measures for fact in stated if fact.measures), ())
            value.said, value.is_outcome = result.text.partition("\n")[0], True
            value.inputs, value.currency = tuple(inputs), _currency(inputs)
            facts = [value, *(fact for fact in facts if fact not in stated)]
        return facts, assumed

    def _echoes(
        self, sent: Sent, origin: Origin, *, keeps_dates: bool = False, keeps_known: bool = False
    ) -> set[object]:
        """What only repeats the input. The echo of a date that was given adds its year and weekday."""
        echoes = set()
        for mention in with_parts(sent.mentions):
            is_moment = bool(mention.dates or mention.clocks)
            is_given = (is_moment or keeps_known) and self._inputs.is_given(mention, self.question)
            if not (is_given or (is_moment and keeps_dates)):
                echoes |= {_fingerprint(fact) for fact in facts_in(mention, origin, "")}
        return echoes

    def _in_json(self, data: object, origin: Origin, tags: Tags) -> Iterator[Fact]:
        """A key may give its number a unit or say that it is the high, and a neighbour may give its place."""
        for key, value, holder in leaves(data):
            if isinstance(value, list):
                yield Fact(origin, f"{key or 'items'}: {len(value)}", Fraction(len(value)))
                continue
            name = re.sub(r"_|(?<=[a-z])(?=[A-Z])", " ", key[:100])
            own = {**tags, **_place_in(holder), **aspects.tags_of({"measure": name}, self.today)}
            measures = _measures_in(name) if isinstance(value, _Digits) else ()
            for fact in self._in_text(str(value), origin, own):
                fact.said, fact.words = f"{key}: {fact.said}", f"{name.lower()} {fact.words}"
                fact.measures = fact.measures or measures
                yield fact
            yield from self._in_text(key, origin)

    def _in_text(self, text: str, origin: Origin, tags: Tags | None = None) -> Iterator[Fact]:
        if len(text) > LONG:
            self._put_by(text, origin)
            text = text[: LONG // 10].rpartition(" ")[0]
        if text.isalpha() or not text:
            return
        prose = Prose(text)
        for mention in with_parts(scan(prose, self.region if origin.is_user else NOWHERE)):
            before = prose.lower[max(mention.start - 60, 0) : mention.start].rpartition("\n")[2]
            words = before + prose.lower[mention.start : mention.end + 60].partition("\n")[0]
            spelling = prose.text[mention.start : mention.end]
            if spelling.lower() == "one":
                continue
            if spelling.isdigit() and (name := re.search(r"([a-z]+) \Z", before)):
                self.numbered.add(name[1])
            for fact in facts_in(
                mention if origin.is_user else _as_a_tool_means_it(mention), origin, spelling
            ):
                fact.words, fact.tags = words, {} if fact.date or fact.is_aside else tags or {}
                yield fact

    def _put_by(self, text: str, origin: Origin) -> None:
        for piece in _PIECE.findall(text):
            for digits in _DIGITS.findall(piece):
                whole, _, part = digits.replace(",", "").partition(".")
                keys = [f"{whole}.{part}".rstrip("0").rstrip("."), f"{whole}."] if part else [whole]
                for key in keys + (digits.split(",") if "," in digits else []):
                    if len(entries := self._unread[key]) < PIECES_A_FIGURE:
                        entries.append((piece, origin))


class _Digits(str):
    """A JSON number as it was spelled."""


def _parsed(text: str) -> object:
    if len(text) <= 10 * LONG and text.lstrip().startswith(("{", "[")):
        with suppress(ValueError, RecursionError):
            return json.loads(text, parse_float=_Digits, parse_int=_Digits)
    return None


def _place_in(holder: Json) -> Tags:
    names = [holder[key] for key in _PLACE_KEYS if isinstance(holder.get(key), str)]
    return (
        {"place": frozenset([aspects.place_tag(names[0])])} if names and aspects.place_tag(names[0]) else {}
    )


def _measures_in(key: str) -> tuple[Measure, ...]:
    found = (
        scan_amount(f"1 {unit[1].upper() if len(unit[1]) == 1 else unit[1]}", 0)
        if (unit := _KEY_UNIT.search(key))
        else None
    )
    return measures_of(found.value)[:1] if found and isinstance(found.value, Amount) else ()


def _as_a_tool_means_it(mention: Mention) -> Mention:
    """To a tool, 10:57 is in the morning, 7/12 is no date, and "15:00 -4.3°" is no subtraction."""
    if mention.clocks:
        return replace(mention, clocks=mention.clocks[:1], numbers=())
    return (
        replace(mention, numbers=mention.numbers[:1], dates=())
        if mention.numbers[1:] or mention.parts
        else mention
    )


def _resting_on(origin: Origin, assumed: list[str], inputs: list[Fact]) -> Origin:
    behind = [*assumed, *(each for fact in inputs for each in fact.origin.assumed)]
    return replace(origin, assumed=tuple(dict.fromkeys(behind))[:20]) if behind else origin


def _currency(inputs: list[Fact]) -> Measure | None:
    """The one currency among the inputs, unless one of the others could be an exchange rate."""
    moneys = {m for fact in inputs if (m := fact.measures[0] if fact.kind == MONEY else fact.currency)}
    has_rate = any(
        not f.currency and not f.measures and f.number and (f.number.denominator > 1 or f.number > 12)
        for f in inputs
    )
    return (
        measure_of(moneys.pop().unit) if len({money.unit for money in moneys}) == 1 and not has_rate else None
    )


def _is_printed(fact: Fact, sizes: list[Fraction]) -> bool:
    """Whether a figure in a result's text is one of its quantities, rounded."""
    if fact.number is None or fact.number.denominator == 1:
        return False
    size = abs(fact.number)
    reach = min(size / 200, Fraction(1, 200)) + size / 10**9
    return bisect_left(sizes, size - reach) < bisect_right(sizes, size + reach)


def _is_rounding(fact: Fact, value: Fact) -> bool:
    if fact.number is None or value.number is None:
        return _fingerprint(fact) == _fingerprint(value)
    return abs(fact.number - value.number) <= abs(value.number) / 10**8


def _fingerprint(fact: Fact) -> object:
    """What stays the same when a tool repeats a figure in its own way."""
    if fact.number is not None:
        return abs(fact.number)
    return fact.date[1:3] if fact.date else (fact.kind, fact.clock, fact.offset)
