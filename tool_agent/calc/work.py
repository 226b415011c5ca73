"""What one calculation has to hand, and what it notes on the way."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import date, datetime
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from tool_agent.calc.tree import Node, Operand, Several, opened
from tool_agent.errors import Ambiguous, Mismatch, ToolError
from tool_agent.quantities.arithmetic import Arithmetic, Exchange
from tool_agent.quantities.printing import show
from tool_agent.quantities.quantity import NO_NAMES, Names, Quantity
from tool_agent.quantities.reals import Real, Reals
from tool_agent.quantities.sheet import SheetLine
from tool_agent.quantities.units import PLAIN, Unit
from tool_agent.quantities.values import Amount, Formula, Value, Zone, meanings_of
from tool_agent.reading.regions import NOWHERE, Region
from tool_agent.reading.units.conventions import CALENDAR
from tool_agent.reading.units.pairing import choose_alone, choose_pair
from tool_agent.reading.zones import local_today, own_zone

if TYPE_CHECKING:
    from tool_agent.calc.lines import Line
    from tool_agent.reading.public_holidays import Calendar

SEARCHED = "Found by a search from -1e12 to 1e12, which can miss two roots that are close together."


class Rate(NamedTuple):
    """An exchange rate, the lines on where it is from, and the footnote that an answer must carry."""

    exchange: Exchange
    lines: Sequence[str] = ()
    footnote: str = ""
    quantities: Sequence[Quantity] = ()


def no_rates(source: str, target: str, day: date | None) -> Rate:
    raise ToolError(f"there is no rate from {source} to {target} here")


class Surroundings(NamedTuple):
    """All that a line depends on beyond its own words.

    `zone` stands in for the user's own. `rates` gives today's rate when it is given no day. `usual_worth`
    gives roughly what a currency is worth in dollars, if that is known with no request.
    """

    names: Names = NO_NAMES
    region: Region = NOWHERE
    rates: Callable[[str, str, date | None], Rate] = no_rates
    zone: Zone | None = None
    lines: Sequence[SheetLine] = ()  # The sheet so far.
    depth: int = 0  # Of calls to the user's functions.
    usual_worth: Callable[[str], Fraction | None] = lambda currency: None
    is_trial: bool = False  # A value is being tried in an equation, so a count need not be whole.

    @property
    def here(self) -> Zone:
        return self.zone or own_zone()

    @property
    def today(self) -> date:
        return datetime.now(self.zone.tz).date() if self.zone else local_today()


class Quotes(dict[tuple[str, str, date | None], Rate]):
    """The rates that a line has used, each asked for once.

    While a part of the line is worked out, `day` is its day of rates, and `own` gives the user's own rate.
    """

    day: date | None = None
    own: Callable[[str, str], Exchange | None] | None = None

    def __init__(self, around: Surroundings) -> None:
        self._ask = around.rates

    def exchange(self, source: str, target: str) -> Exchange:
        if self.own and (exchange := self.own(source, target)):
            return exchange
        if (key := (source, target, self.day)) not in self:
            self[key] = self._ask(*key)
        return self[key].exchange


class Work:
    """The state of one line. Remarks follow its result in brackets, and notes stand on lines of their own."""

    def __init__(self, around: Surroundings, reals: Reals, quotes: Quotes | None = None) -> None:
        self.around = around
        self.reals = reals
        self.quotes = Quotes(around) if quotes is None else quotes
        self.arithmetic = Arithmetic(reals, self.quotes.exchange)
        self.remarks: list[str] = []
        self.notes: list[str] = []
        self.also: list[Quantity] = []  # Figures that the result gives beside its own.
        self.about: dict[str, str] = {}  # What its own result is a figure of, as in a Quantity.
        self.read: dict[int, Operand] = {}  # What each literal turned out to mean, by the node's identity.
        self.steps: list[Operand] = []  # The values of the first few parts of the sum.
        self.holidays: str | None = None  # A region's code, if the line names one.
        self.is_plotted = False
        self.is_past = False  # While this is set, a day such as Friday is the last one.
        self.revised: list[tuple[Quantity, Value]] = []  # What `set` changed, with the old values.
        self.recalled: dict[tuple[object, ...], Operand] = {}  # What a recursive function has given so far.
        self.bodies: dict[tuple[Formula, tuple[str, ...]], Line] = {}  # Of the user's functions, once read.
        self.finish: Callable[[Work, Operand, Node | None], Value]  # Makes a value ready to be shown.
        self.evaluate: Callable[[Node, Work], Operand]
        self.answer: Callable[[Line, Surroundings, Work], Quantity]  # For a line that this one sets going.

    @cached_property
    def calendar(self) -> "Calendar":
        from tool_agent.reading.public_holidays import Calendar

        return Calendar.of(self.around.region.place, self.holidays)

    def for_trial(self, names: Names, reals: Reals) -> "Work":
        """A copy for trying a value in an equation, with notes and an allowance of its own."""
        trial = Work(self.around._replace(names=names, is_trial=True), reals, self.quotes)
        trial.evaluate, trial.answer, trial.finish = self.evaluate, self.answer, self.finish
        trial.bodies = self.bodies
        return trial

    @contextmanager
    def having(self, names: Names, depth: int = 0) -> Iterator[None]:
        """Works with other names for a while. Steps and side figures from that time are thrown away."""
        around, also, steps = self.around, self.also, self.steps
        self.around, self.also, self.steps = around._replace(names=names, depth=around.depth + depth), [], []
        try:
            yield
        finally:
            self.around, self.also, self.steps = around, also, steps

    def give_too(self, label: str, value: Value) -> None:
        self.also.append(Quantity(label, value, {"measure": label}))

    def reread(self, old: Operand, new: Operand) -> None:
        self.read = {key: new if value is old else value for key, value in self.read.items()}

    def amount(self, value: Operand) -> Amount:
        """The value, which must be an amount, in the one meaning that its unit has when it stands alone."""
        if not isinstance(value, Amount):
            raise Mismatch(f"a number belongs here, not {describe(value)}")
        return decide(value, choose_alone(value.meanings)) if value.meanings else value

    def number(self, value: Operand) -> Real:
        """The value as a plain number. A percentage and an angle in radians count as plain numbers."""
        amount = self.amount(value)
        if amount.unit.key == (("radian", 1, 1),):
            return amount.number
        if amount.unit.kind == "angle":
            raise ToolError(
                "degrees are mixed with another kind of number. Use radians(...) or drop the sign"
            )
        if amount.unit.dimension:
            raise Mismatch(f"a plain number belongs here, not {amount.unit.name()}")
        return self.arithmetic.rescale(amount, PLAIN).number if amount.unit else amount.number

    def whole(self, value: Operand) -> int:
        return whole(self.reals, self.number(value))

    def paired(self, one: Operand, other: Operand) -> tuple[Amount, Amount]:
        """Makes two amounts ready to add or compare.

        A plain number beside money or things takes their unit.
        """
        a, b = (x if isinstance(x, Amount) else self.amount(x) for x in (one, other))
        if not (a.unit and b.unit):
            a, b = self.amount(a), self.amount(b)
            unit = a.unit or b.unit
            if not unit or unit.kind in ("money", "thing"):
                return (a._replace(unit=unit), b._replace(unit=unit)) if unit else (a, b)
        pair = choose_pair(meanings_of(a), meanings_of(b), to_convert=False)
        self.note_units(pair.source, pair.target)
        return decide(a, pair.source), decide(b, pair.target)

    def alike(self, values: Sequence[Operand]) -> list[Amount]:
        """The amounts, all in the unit of the first that has one. Lists among them are opened."""
        flat = opened(values)
        if not flat:
            raise ToolError("the list is empty")
        if all(type(x) is Amount and x.unit is PLAIN for x in flat):
            return flat  # type: ignore[return-value]
        if any(isinstance(x, Amount) and x.is_percentage for x in flat):
            _check_percent_signs(flat)
        measured = [x for x in flat if isinstance(x, Amount) and x.unit]
        lead = measured[0] if measured else flat[0]
        if sure := next((x for x in measured if len(meanings_of(x)) == 1), None):
            lead = self.paired(lead, sure)[0]  # So the hour settles what m is in 45m, 30m and 1h.
        amounts = []
        for value in flat:
            lead, amount = self.paired(lead, value)
            amounts.append(amount if amount.unit == lead.unit else self.arithmetic.convert(amount, lead.unit))
        return amounts

    def note_units(self, *units: Unit) -> None:
        """Notes the conventions behind units that are being turned into one another."""
        if all(unit.lone and not unit.lone.note for unit in units) or (units[0] == units[-1] and units[1:]):
            return
        if any(term.unit.note for unit in units for term in unit.terms):
            self.notes += _conventions(units)
        if any(not unit.lone and unit.has("temperature") for unit in units):
            self.notes.append("A temperature inside a compound unit is a difference.")


def _check_percent_signs(values: Sequence[Operand]) -> None:
    """Refuses a number over 1 among percentages, where it would count a hundred times as much."""
    for value in values:
        if isinstance(value, Amount) and not value.unit and abs(value.figure) > 1:
            raise Ambiguous(
                f"{show(value)} stands among percentages. Give it a % sign, or write all as decimals"
            )


def _conventions(units: Sequence[Unit]) -> list[str]:
    """The units' notes, but for those that do not affect a conversion among them."""
    is_exchange = len({t.unit.name for unit in units for t in unit.terms if t.unit.kind == "money"}) > 1
    sides = [[t.unit.note for t in unit.terms if is_exchange or t.unit.kind != "money"] for unit in units]
    is_exact = all(side.count(CALENDAR) == 1 for side in sides)  # A year of any length has 12 months.
    return [note for side in sides for note in side if not (note == CALENDAR and is_exact)]


def decide(amount: Amount, unit: Unit) -> Amount:
    """Settle what an amount's unit means. The literal that it came from is echoed in that meaning."""
    if not amount.meanings:
        return amount
    amount.meanings[:] = [unit]
    return Amount(
        amount.number,
        unit,
        amount.is_rough,
        substance=amount.substance,
        marks=amount.marks,
        factors=amount.factors,
    )


def whole(reals: Reals, number: Real) -> int:
    if (found := reals.whole(number)) is None:
        raise ToolError("this is defined only for whole numbers")
    return found


def describe(value: Operand) -> str:
    if isinstance(value, Several):
        return "several values"
    return show(value) if isinstance(value, Value) else "this"
