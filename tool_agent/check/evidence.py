"""Turns the user's words, their files and the tools' results into facts."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, datetime, timedelta
from fractions import Fraction
from itertools import product

from tool_agent.check.facts import USER, Fact, Facts, Origin, facts_in
from tool_agent.check.inputs import Inputs, InputSources, Sent
from tool_agent.check.label_words import (
    DAY,
    HOUR,
    NO_WORDS,
    PLACE,
    LabelVocabulary,
    LabelWords,
    day_words,
    hour_words,
    hours_of,
    phrase_of,
    place_word,
)
from tool_agent.check.passages import LONG, Passages, parsed, place_in
from tool_agent.check.question import Question
from tool_agent.core.attachments import Attachment
from tool_agent.core.tool import Json, Tool
from tool_agent.core.turn import Outcome
from tool_agent.prose.cells import NO_SCALE, FileLayout, StatedScale
from tool_agent.prose.everyday import SMALL, is_everyday
from tool_agent.prose.measures import MONEY, Measure, clock_of, measure_of, measures_of, rough
from tool_agent.prose.mentions import Mention, with_parts
from tool_agent.quantities.calendar import SECONDS_AN_HOUR
from tool_agent.quantities.printing import MONTHS
from tool_agent.quantities.quantity import LAST, Quantity
from tool_agent.quantities.values import Amount, Clock, Day, Moment, Period
from tool_agent.reading.places import find_places
from tool_agent.reading.prose_times import STAMP, Date
from tool_agent.reading.regions import Region
from tool_agent.reading.zone_names import CLOCKS

_LONE_VALUE = re.compile(
    rf"-?[0-9]++(?:\.[0-9]++)?(?:[eE][-+]?[0-9]{{1,4}})?|(?=.{{4}}-)(?:{STAMP.pattern})(?:T\S+)?"
)


class Evidence:
    """Grows through a conversation. Each text is read once."""

    def __init__(self, region: Region, tools: Iterable[Tool]) -> None:
        self.region = self._home = region
        self.facts = Facts()
        self.known = LabelVocabulary(tool.synonyms for tool in tools)
        self.passages = Passages(self.known, region)
        self.offsets: dict[str, int] = {}  # of each place's clocks, in minutes
        self.turn = 0
        self.today = date.today()
        self.question = Question("", region, self.today)
        self.results: list[Fact] = []  # this turn's
        self.final_results: list[Fact] = []  # those of its outcomes that no later sum used
        self.used: set[float] = set()  # the sizes of the numbers that this turn's calls were given
        self.asked: list[Fact] = []  # the figures of this turn's question
        self._question_text = ""
        self._inputs = Inputs(self.facts)
        self._files: dict[str, tuple[str, FileLayout]] = {}  # by name, each with the tool that queries it
        self._rounds = self._calls = 0

    def begin(self, question: str, told: str = "") -> None:
        """Start a turn. What the model was told, such as today's date, is given too."""
        self.turn += 1
        self.results, self.final_results, self.used, self.region = [], [], set(), self._home
        dates = (fact.date.whole for fact in self.add_words(told) if fact.date)
        self.today = next(filter(None, dates), self.today)
        self._read_question(question[:LONG])
        self.add_words(question[LONG:])

    def add_words(self, text: str) -> list[Fact]:
        return self._add_all(self.passages.read(text, Origin(USER, self.turn, is_user=True)))

    def add_file(self, file: Attachment) -> None:
        self._calls += 1
        origin = Origin(file.name, self.turn, is_user=True, is_data=True, call=self._calls)
        prose = self.passages.prose_of(file.text, origin)
        layout = FileLayout(prose.text, self.question.scale)
        self._files[file.name] = file.tool, layout
        self._add_all(self.passages.read_prose(prose, origin, layout=layout))

    def add_round(self, outcomes: list[Outcome], *, by_model: bool) -> None:
        """Calls of one round were written before any of their results was known."""
        found: list[Fact] = []
        names: dict[str, Fact] = {}
        self._rounds += 1
        for outcome in outcomes:
            self._follow_measures(outcome.result.all_quantities)
            sent = Sent(outcome.call.input, self.region)
            if not outcome.result.is_error:
                self.used.update(map(rough, sent.sizes))
            self.look_for(sent.mentions)
            self._calls += 1
            origin = Origin(
                f"{outcome.call.name}, turn {self.turn}", self.turn, round=self._rounds, call=self._calls
            )
            if outcome.result.quantities:
                facts, assumed = self._from_quantities(outcome, sent, origin, by_model, names)
            else:
                facts, assumed = self._from_text(outcome, sent, origin, by_model)
            outcome.assumed = list(dict.fromkeys(assumed))
            self._learn_places(outcome.call.input, facts)
            found += facts
        self._inputs.named |= names
        self.results += self._add_all(found)
        used = {each for fact in found for each in fact.inputs}
        self.used.update(abs(rough(each.number)) for each in used if each.number is not None)
        final = [fact for fact in found if fact.is_outcome and not fact.is_input and fact not in used]
        if any(not each.origin.is_user for each in used):
            self.final_results = [fact for fact in self.final_results if fact not in used]
        self.final_results += final

    def look_for(self, mentions: list[Mention]) -> None:
        """Read those pieces of the long texts that may hold these figures."""
        self._add_all(self.passages.read_about(mentions))

    def is_fresh(self, fact: Fact) -> bool:
        """Whether it is a result of this turn, or of an earlier one if this turn has none."""
        is_recent = fact.origin.turn == self.turn or not self.results
        return is_recent and not (fact.origin.is_user or fact.is_aside or fact.is_step)

    def _read_question(self, text: str) -> None:
        self._question_text = text
        self.question = Question(text, self.region, self.today, self.question.prose.is_foreign)
        self.asked = self._add_all(self.question.facts(Origin(USER, self.turn, is_user=True)))

    def _follow_measures(self, quantities: Sequence[Quantity]) -> None:
        """For the rest of the turn, read a gallon as the one that a result took it for."""
        if (region := self.region.beside(quantities, self._inputs.quantity_named)) is not self.region:
            self.region = region
            self._read_question(self._question_text)

    def _add_all(self, facts: Iterable[Fact]) -> list[Fact]:
        added = list(facts)
        for fact in added:
            self.facts.add(fact)
        return added

    def _learn_places(self, arguments: Json, facts: list[Fact]) -> None:
        """The answer may say Bangalore or NYC, as the call did, where the result has another name."""
        places = {word for fact in facts for word in fact.words.of(PLACE)}
        for text in (value for value in arguments.values() if places and isinstance(value, str)):
            alias = phrase_of(place_word(text))
            if alias not in self.known.phrases and not re.search(r"\d", alias):
                for word in places & {place_word(place.label) for place in find_places(text)[:1]}:
                    self.known.learn(alias, PLACE, word)

    def _from_quantities(
        self, outcome: Outcome, sent: Sent, origin: Origin, by_model: bool, names: dict[str, Fact]
    ) -> tuple[list[Fact], list[str]]:
        """The facts and the assumed inputs of a result. Its named lines are added to `names`."""
        facts: list[Fact] = []
        lines: dict[str, Fact] = {}
        assumed: list[str] = []
        queried = self._scale_of_files(outcome.call.name, sent)
        quantities = _with_months_named(outcome.result.all_quantities)
        text_lines = outcome.result.text.split("\n", 200)
        for quantity in quantities:
            sources = (
                self._inputs.behind(quantity, sent, lines, self.question) if by_model else InputSources()
            )
            assumed += sources.assumed
            own = _resting_on(origin, sources.assumed, sources.given)
            made = list(self._of_quantity(quantity, own))
            scale = _scale_after(quantity.inputs, sources, queried)
            # A list or a function is no figure, but passes its assumed inputs on to later lines.
            first = made[0] if made else Fact(own, quantity)
            _attach(first, sources, scale)
            if first.is_outcome:
                first.context = next((x for x in text_lines if x.startswith(f"{quantity.label} =")), "")
            lines |= dict.fromkeys(quantity.names, first)
            # The 120 that the model sent for the user's 10 years may be quoted too.
            converted = (size for size in sources.constants if size > SMALL and not is_everyday(size))
            made += (Fact(origin, f"an input of {quantity.label}", size, is_step=True) for size in converted)
            facts += [*made, *self._parts_of(quantity, own, scale._replace(is_sure=False))]
        names |= lines
        hours = {
            clock for quantity in quantities for clock in hours_of(quantity) if not clock % SECONDS_AN_HOUR
        }
        for clock in hours:  # An answer may name any hour that the result has a figure for.
            facts.append(Fact(origin, f"{clock // SECONDS_AN_HOUR:02}:00", clock=clock, words=LabelWords()))
            facts[-1].words.add(HOUR, hour_words(clock))
        return facts + self._asides(outcome.result.text, facts, sent, origin), assumed

    def _asides(self, text: str, facts: list[Fact], sent: Sent, origin: Origin) -> list[Fact]:
        """The figures in a result's text that are neither its quantities nor echoes of its input."""
        known = {_fingerprint(fact) for fact in facts} | self._echoes(sent, origin)
        sizes = sorted(abs(fact.number) for fact in facts if fact.number is not None)
        found = self.passages.read(text, _resting_on(origin, [], [fact for fact in facts if fact.is_outcome]))
        asides = [fact for fact in found if _fingerprint(fact) not in known and not _is_printed(fact, sizes)]
        for fact in asides:
            fact.is_aside = True
        return asides

    def _scale_of_files(self, tool: str, sent: Sent) -> StatedScale:
        scale = NO_SCALE
        for layout in (layout for taker, layout in self._files.values() if taker == tool):
            scale = scale.joined(layout.scale_of_query(sent.prose.text)).joined(self.question.scale)
        return scale

    def _of_quantity(self, quantity: Quantity, origin: Origin) -> Iterator[Fact]:
        value = quantity.value
        words = NO_WORDS if "direction" in quantity.of else self.known.of_quantity(quantity, self.today)
        is_outcome = LAST in quantity.names or "counts" in quantity.of
        if isinstance(value, Amount):
            yield Fact(
                origin, quantity, value.figure, measures_of(value)[:1], words=words, is_outcome=is_outcome
            )
            if (seconds := clock_of(value, quantity.inputs)) is not None:
                yield Fact(origin, quantity, clock=seconds)
        elif isinstance(value, Clock):
            yield Fact(
                origin, quantity, clock=value.since_midnight.seconds, words=words, is_outcome=is_outcome
            )
        elif isinstance(value, Moment):
            at = value.at
            if not words.of(DAY):
                words.add(DAY, day_words(at.date(), [self.today, datetime.now(at.tzinfo).date()]))
            offset = int((at.utcoffset() or at - at).total_seconds()) // 60
            for place, name in product(words.of(PLACE), _zone_names(at)):
                self.known.learn(phrase_of(name), PLACE, place)
            self.offsets |= dict.fromkeys(words.of(PLACE), offset)
            clock = at.hour * SECONDS_AN_HOUR + at.minute * 60 + at.second
            yield Fact(origin, quantity, clock=clock, words=words, is_outcome=is_outcome)
            yield Fact(origin, quantity, date=Date.of(at.date()))
            yield Fact(origin, quantity, offset=offset)
        elif isinstance(value, Day | Period):
            for day in [value.date] if isinstance(value, Day) else [value.first, value.last]:
                yield Fact(origin, quantity, date=Date.of(day), words=words, is_outcome=is_outcome)

    def _parts_of(self, quantity: Quantity, origin: Origin, scale: StatedScale) -> Iterator[Fact]:
        """The values of the parts of its sum, and the time that it started from, with its place."""
        starts = [value for value in quantity.inputs if isinstance(value, Moment) and "line" in quantity.of]
        for value in (*quantity.steps, *starts):
            of = {"place": value.place} if isinstance(value, Moment) else {}
            for fact in self._of_quantity(Quantity(f"a step of {quantity.label}", value, of), origin):
                fact.is_step, fact.scale = True, scale
                yield fact

    def _from_text(
        self, outcome: Outcome, sent: Sent, origin: Origin, by_model: bool
    ) -> tuple[list[Fact], list[str]]:
        """A result that is one number or date was worked out from its inputs. Any other was looked up."""
        result = outcome.result
        spelled = str(result.value if isinstance(result.value, str | int | float) else result.text).strip()
        is_worked_out = len(spelled) < LONG and _LONE_VALUE.fullmatch(spelled) is not None
        sources = (
            self._inputs.of_call(sent, self.question, is_worked_out=is_worked_out)
            if by_model
            else InputSources()
        )
        if not is_worked_out:
            return self._looked_up(outcome, sent, origin), sources.assumed
        origin = _resting_on(origin, sources.assumed, sources.given)
        words = self.known.of_names([], place=place_in(outcome.call.input))
        echoes = self._echoes(sent, origin)
        facts = [f for f in self.passages.read(result.text, origin, words) if _fingerprint(f) not in echoes]
        value = next(self.passages.read(spelled, origin, words), None)
        if value and (_fingerprint(value) not in echoes or (len(sent.mentions) > 1 and not sources.assumed)):
            stated = [fact for fact in facts if _is_rounding(fact, value)]
            value.measures = next((fact.measures for fact in stated if fact.measures), ())
            value.said, value.context, value.is_outcome = result.text.partition("\n")[0], "", True
            _attach(value, sources, _scale_after((), sources, NO_SCALE)._replace(is_sure=False))
            facts = [value, *(fact for fact in facts if fact not in stated)]
        return facts, sources.assumed

    def _looked_up(self, outcome: Outcome, sent: Sent, origin: Origin) -> list[Fact]:
        result, place = outcome.result, place_in(outcome.call.input)
        if data := parsed(result.text):
            found = self.passages.read_json(data, origin, place)
        else:
            found = self.passages.read(result.text, origin, self.known.of_names([], place=place))
        echoes = self._echoes(sent, origin, keeps_dates=not result.is_error, keeps_known=True)
        facts = [fact for fact in found if _fingerprint(fact) not in echoes]
        if data and not result.is_error:  # Data that was found for a day backs that day, even if it omits it.
            facts += (Fact(origin, sent.prose.spelling(m), date=m.dates[0]) for m in sent.mentions if m.dates)
        if re.search(r":\d\d\+1\b", result.text):  # A timetable marks an arrival on the next day with +1.
            days = {day for fact in facts if fact.date and (day := fact.date.whole) and day < date.max}
            facts += (Fact(origin, f"the day after {day}", date=Date.of(day + timedelta(1))) for day in days)
        return facts

    def _echoes(
        self, sent: Sent, origin: Origin, *, keeps_dates: bool = False, keeps_known: bool = False
    ) -> set[object]:
        """The figures of the input, which a result must not back by repeating them.

        A date that was given is not among them, since its echo adds the year and the weekday.
        """
        echoes = set()
        for mention in with_parts(sent.mentions):
            is_moment = bool(mention.dates or mention.clocks)
            is_given = (is_moment or keeps_known) and self._inputs.is_given(mention, self.question)
            if not (is_given or (is_moment and keeps_dates)):
                echoes |= {_fingerprint(fact) for fact in facts_in(mention, origin, "")}
        return echoes


def _zone_names(at: datetime) -> list[str]:
    """What an answer may say in place of a town: EDT or Eastern for New York."""
    names = [name for name, (_, key) in CLOCKS.items() if key == getattr(at.tzinfo, "key", "")]
    return [
        name for name in (*names, at.tzname() or "") if name[:1].isalpha() and name[:3] not in ("UTC", "GMT")
    ]


def _with_months_named(quantities: Sequence[Quantity]) -> Sequence[Quantity]:
    """In a row whose month is 10, the key becomes October, as an answer would say it."""
    cells = [q for q in quantities if re.fullmatch(r"(?i)month(?:_n\w*|\(.*)?", q.of.get("column", ""))]
    numbers = {q.of.get("row"): q.value.figure for q in cells if isinstance(q.value, Amount)}
    if not cells or len(numbers) < len(cells) or any(n not in range(1, 13) for n in numbers.values()):
        return quantities
    months = {row: MONTHS[int(number) - 1] for row, number in numbers.items()}
    return [
        q._replace(of={**q.of, "row": months[q.of["row"]]}) if q.of.get("row") in months else q
        for q in quantities
    ]


def _attach(fact: Fact, sources: InputSources, scale: StatedScale) -> None:
    fact.inputs, fact.constants = tuple(sources.given), tuple(sources.constants)
    fact.currency, fact.scale = _currency(sources.given), scale


def _scale_after(inputs: Sequence[object], sources: InputSources, queried: StatedScale) -> StatedScale:
    """A scale travels through a sum, but is no longer sure if the sum may have multiplied it out."""
    scale = queried
    for fact in sources.given:
        scale = scale.joined(fact.scale)
    if not scale.is_sure:
        return scale
    as_given = {abs(fact.number) for fact in sources.given if fact.number is not None}
    written = (abs(value.figure) for value in inputs if isinstance(value, Amount))
    return scale._replace(
        is_sure=not any(size >= 1000 and (size not in as_given or size in scale.factors) for size in written)
    )


def _resting_on(origin: Origin, assumed: list[str], inputs: list[Fact]) -> Origin:
    behind = [*assumed, *(each for fact in inputs for each in fact.origin.assumed)]
    return origin._replace(assumed=tuple(dict.fromkeys(behind))[:20]) if behind else origin


def _currency(inputs: list[Fact]) -> Measure | None:
    """The one currency among the inputs, unless one of the others could be an exchange rate."""
    moneys = {m for fact in inputs if (m := fact.measures[0] if fact.kind == MONEY else fact.currency)}
    bare = (fact.number for fact in inputs if fact.number and not (fact.currency or fact.measures))
    has_rate = any(number.denominator > 1 or number > 12 for number in bare)
    is_one = len({money.unit for money in moneys}) == 1
    return measure_of(moneys.pop().unit) if is_one and not has_rate else None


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
