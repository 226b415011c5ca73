"""Money in another currency, at the rates of a past day or at a rate that the line gives."""

import re
from fractions import Fraction

from tool_agent.calc.timekeeping import latest
from tool_agent.calc.tree import Literal, Node, Operand, Target
from tool_agent.calc.work import Work
from tool_agent.errors import Ambiguous, Mismatch, ToolError
from tool_agent.quantities.arithmetic import Exchange
from tool_agent.quantities.printing import show_written
from tool_agent.quantities.units import Unit
from tool_agent.quantities.values import Amount, Day
from tool_agent.reading.units.currencies import currency

MOST_DOLLARS = Fraction(7, 2)  # No currency's unit is worth more.
# A rate is turned upside down only if, as it stands, it is this many times off the usual one.
FAR_OFF = 2


def on_day(work: Work, tree: Node, when: Node) -> Operand:
    day = latest(work, work.evaluate(when, work))
    assert isinstance(day, Day)
    before, work.quotes.day = work.quotes.day, day.date
    value, work.quotes.day = work.evaluate(tree, work), before
    return value


def at_rate(work: Work, tree: Node, wanted: Node, rate: Node, per: Node | None = None) -> Operand:
    """Works out a sum with the user's own rate, for every exchange between the rate's two currencies."""
    from tool_agent.calc.conversion import convert

    target, price = work.evaluate(wanted, work), work.amount(work.evaluate(rate, work))
    assert isinstance(target, Target)
    if per:
        one = work.amount(work.evaluate(per, work))
        price = Amount(work.reals.divide(price.number, one.number), price.unit.times(one.unit.inverse))
    if any(term.unit.kind != "money" for term in price.unit.terms):
        raise Mismatch("a rate after 'at' goes with two currencies")
    if price.figure <= 0 or not price.is_exact:
        raise ToolError("a rate of exchange must be an exact number above zero")
    own = _OwnRate(work, price, target.meanings[0].above.name())
    before, work.quotes.own = work.quotes.own, own.exchange
    value, work.quotes.own = convert(work, work.evaluate(tree, work), target), before
    if not own.is_used:
        raise ToolError("that rate is not between the currencies of this sum")
    if isinstance(rate, Literal) and re.search(r"(?i)\b[a-z]{3}/[a-z]{3}$", rate.text):
        _check_direction(work, price)
    work.remarks.append(f"at {show_written(own.price)}")
    return value


def _check_direction(work: Work, rate: Amount) -> None:
    """Refuses 150 USD/JPY. That is dollars per yen as a unit, but dealers write it for yen per dollar."""
    above, below = (work.around.usual_worth(side.name()) for side in (rate.unit.above, rate.unit.below))
    if above and below and _times_off(rate.figure, below, above) < _times_off(rate.figure, above, below):
        raise _either_way([rate, Amount(rate.number, rate.unit.inverse)])


def _either_way(rates: list[Amount]) -> Ambiguous:
    return Ambiguous(f"the rate could be {' or '.join(map(show_written, rates))}. Write it as one of those")


class _OwnRate:
    """The rate that a line gives.

    If it is a bare number, it is between the wanted currency and the first other currency in the sum.
    """

    def __init__(self, work: Work, price: Amount, wanted: str) -> None:
        self._work, self.price, self._wanted = work, price, wanted
        self._is_bare, self.is_used = not price.unit.below, False

    def exchange(self, source: str, target: str) -> Exchange | None:
        if not self.price.unit.below and self._wanted in (source, target):
            self.price = self._directed(source if target == self._wanted else target)
        pair = self.price.unit.below.name(), self.price.unit.above.name()
        if {source, target} == set(pair):
            self.is_used = True
            return Exchange(self.price.figure if source == pair[0] else 1 / self.price.figure, True)
        if self._is_bare:
            raise Ambiguous(
                "the sum has several other currencies. Say what the rate is, as in: at 1.08 USD/EUR"
            )
        return None

    def _directed(self, other: str) -> Amount:
        """Decides which way up a rate is quoted, from the usual worth of the two currencies."""
        number, said = self.price.figure, self.price.unit.name()
        ways = [(self._wanted, other), (other, self._wanted)]
        rates = [Amount(number, Unit.of(currency(a)).times(Unit.of(currency(b)).inverse)) for a, b in ways]
        if said:
            fitting = [said == above for above, _ in ways]
        else:
            worths = [self._work.around.usual_worth(code) for code in ways[0]]
            as_written, turned = _times_off(number, *worths), _times_off(number, *reversed(worths))
            if all(worths):
                fitting = [as_written <= turned, as_written > max(turned, Fraction(FAR_OFF))]
            else:
                fitting = [as_written == 1, turned == 1]
        if number == 1 or fitting.count(True) == 1:
            return rates[not fitting[0]]
        raise _either_way(rates)


def _times_off(rate: Fraction, above: Fraction | None, below: Fraction | None) -> Fraction:
    """How many times too large or small a rate is, by the worth of the currencies that it joins."""
    if above and below:
        return max(ratio := rate * above / below, 1 / ratio)
    implied = rate * above if above else below / rate if below else Fraction(0)
    return max(implied / MOST_DOLLARS, Fraction(1))
