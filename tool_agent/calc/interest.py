"""A rate of interest: its period, its convention, and what a sum grows by at that rate."""

import re
from fractions import Fraction
from typing import NamedTuple

from tool_agent.calc.function_row import HOW_OFTEN, ONCE_A
from tool_agent.calc.tree import Operand
from tool_agent.calc.work import Work
from tool_agent.errors import Ambiguous, Mismatch, ToolError
from tool_agent.quantities.calendar import SECONDS_A_DAY
from tool_agent.quantities.reals import ONE, Real, Reals
from tool_agent.quantities.units import PLAIN, Unit
from tool_agent.quantities.values import Amount
from tool_agent.reading.units.vocabulary import named

APR, MORTGAGE = "APR", "mortgage"
# The UK and the EU, where the law defines an APR as an effective rate.
_EFFECTIVE_APR = "GB AT BE BG CY CZ DE DK EE ES FI FR GR HR HU IE IT LT LU LV MT NL PL PT RO SE SI SK"


class Interest(NamedTuple):
    """A nominal rate for a year, added so many `times` a year, or continuously if that is 0."""

    reals: Reals
    yearly: Real
    times: Fraction
    remark: str

    def growth(self, years: Real) -> Real:
        reals = self.reals
        if not self.times:
            return reals.exp(reals.multiply(self.yearly, years))
        step = reals.add(ONE, reals.divide(self.yearly, self.times))
        if reals.sign(step) <= 0:
            raise ToolError("the rate must be above -100%")
        return reals.power(step, reals.multiply(years, self.times))

    def gain(self, years: Real) -> Real:
        return self.reals.subtract(self.growth(years), ONE)


def interest(work: Work, value: Operand, money: Unit = PLAIN, usual: Operand = "annually") -> Interest:
    """Reads an amount as a rate of interest.

    It compounds as often as it says. Failing that, its own period decides, then its convention, and then
    `usual`.
    """
    rate, country = _rate(work, value), work.around.region.country
    period, currency = period_of(rate), money.above.name()
    own = per_year(period)
    yearly = work.reals.multiply(work.number(rate._replace(unit=rate.unit.above)), own)
    often, why = next((word for word in rate.marks if word in HOW_OFTEN), ""), ""
    if not often and own != 1:
        name = period.name(plural=False)
        return Interest(work.reals, yearly, own, f"compounded {ONCE_A.get(name) or f'every {name}'}")
    is_plain = not money or bool(re.fullmatch(r"(?i)\$|dollars?", money.terms[0].typed))
    if not often and MORTGAGE in rate.marks and (currency == "CAD" or (is_plain and country == "CA")):
        often, why = "semiannually", ", as a Canadian mortgage is"
    elif not often and APR in rate.marks and (currency == "GBP" or country in _EFFECTIVE_APR.split()):
        often, why = "annually", ", since an APR in the UK or the EU is an effective yearly rate"
    elif APR in rate.marks:
        why = ", with the APR taken as a nominal rate"
    word = often or usual
    times = Fraction(0) if word == "continuously" else times_a_year(word)
    return Interest(work.reals, yearly, times, f"compounded {word}{why}")


def rate_per_payment(work: Work, rate: Operand, money: Unit = PLAIN, often: Operand = "monthly") -> Real:
    """A loan's rate for one payment period, as a share such as 0.005. The remark says how it compounds."""
    found = interest(work, rate, money, often)
    work.remarks.append(found.remark)
    return found.gain(1 / times_a_year(often))


def with_convention(word: str, work: Work, value: Operand) -> Amount:
    rate = _rate(work, value)
    if word == APR and per_year(period_of(rate)) != 1:
        raise Mismatch("an APR is a rate for a year")
    return rate._replace(marks=tuple(sorted({*rate.marks, word})))


def compounded(work: Work, value: Operand, often: Operand = "") -> Amount:
    """Marks a rate with how often it compounds. With no frequency, the rate stays as it is."""
    rate = _rate(work, value)
    if often == "":
        return rate
    if often != "continuously":
        times_a_year(often)
    if any(word in HOW_OFTEN and word != often for word in rate.marks):
        raise ToolError("say once how often the rate is compounded")
    return with_convention(str(often), work, rate)


def period_of(rate: Amount) -> Unit:
    return rate.unit.below or named("year")


def per_year(period: Unit) -> Fraction:
    """How many of the period make a year. A year has 52 weeks or 365 days here, as lenders count."""
    if often := ONCE_A.get(period.name(plural=False)):
        return Fraction(HOW_OFTEN[often])
    year = 365 * named("day").size.factor if period.size.factor < SECONDS_A_DAY else named("year").size.factor
    return year / period.size.factor


def times_a_year(often: Operand) -> Fraction:
    if not isinstance(often, str) or not HOW_OFTEN.get(often):
        raise ToolError(f"say how often: {', '.join(list(HOW_OFTEN)[:-1])}")
    return Fraction(HOW_OFTEN[often])


def _rate(work: Work, value: Operand) -> Amount:
    rate = work.amount(value)
    if rate.unit.above.kind != "proportion" or period_of(rate).kind != "time":
        raise Mismatch("a percentage belongs here, such as 5%, or 1% per month")
    if not rate.unit.below and Fraction(1, 12) in rate.figures:
        raise Ambiguous("a rate is for a year, so it needs no / 12. Leave that out")
    return rate
