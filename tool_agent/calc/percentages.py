"""Changes, tips, tax, margins and mark-ups."""

from collections.abc import Callable
from fractions import Fraction

from tool_agent.calc import operators, products
from tool_agent.calc.by_hand import in_ratio
from tool_agent.calc.function_row import TWO_ARGUMENTS, Function
from tool_agent.calc.tree import Operand
from tool_agent.calc.work import Work
from tool_agent.errors import Mismatch, ToolError
from tool_agent.quantities.reals import HALF, ONE, Real
from tool_agent.quantities.values import Amount
from tool_agent.reading.units.vocabulary import named


def as_percentage(work: Work, share: Real, *rests_on: Amount) -> Amount:
    number = work.reals.multiply(share, Fraction(100))
    return Amount(number, named("percent"), any(amount.is_rough for amount in rests_on))


def share_in(work: Work, value: Operand) -> Real:
    if not work.amount(value).is_percentage:
        raise Mismatch("a percentage belongs here, such as 20%")
    return work.number(value)


def _relative(of: Callable[[Work, Real, Real], Real], remark: str, sign: int = 1) -> Callable[..., Amount]:
    """Makes a function for the second amount less the first, as a percentage of the base that `of` picks."""

    def apply(work: Work, old: Operand, new: Operand) -> Amount:
        a, b = in_ratio(work, work.alike([old, new]))
        reals, base = work.reals, of(work, a.number, b.number)
        if reals.sign(base) <= 0:
            raise ToolError("a percentage of zero or of a negative amount has no clear meaning")
        change = reals.subtract(b.number, a.number)
        work.remarks.append(remark)
        if a.is_percentage:
            work.give_too("in percentage points", Amount(change))
        return as_percentage(
            work, reals.divide(reals.multiply(change, Fraction(sign or reals.sign(change))), base), a, b
        )

    return apply


def _added(total: str) -> Callable[..., Amount]:
    def apply(work: Work, rate: Operand, amount: Operand) -> Amount:
        share_in(work, rate)
        part = operators.share(work, rate, amount)
        work.give_too(total, work.amount(operators.add(work, work.amount(amount), part)))
        return part

    return apply


def _before(work: Work, result: Operand, change: Operand) -> Amount:
    factor = work.reals.add(ONE, share_in(work, change))
    if work.reals.sign(factor) <= 0:
        raise ToolError("nothing can be worked back from a fall of 100% or more")
    return products.multiply(work, result, Amount(factor), divide=True)


def _included(work: Work, gross: Operand, rate: Operand) -> Amount:
    net = work.amount(_before(work, gross, rate))
    work.give_too("without it", net)
    return work.amount(operators.add(work, work.amount(gross), net, minus=True))


FUNCTIONS = (
    Function("change", _relative(lambda w, a, b: a, ""), "change(1200, 1380) = 0.15", TWO_ARGUMENTS),
    Function("decrease", _relative(lambda w, a, b: a, "", -1), "decrease(80, 60) = 0.25", TWO_ARGUMENTS),
    Function(
        "percent_difference",
        _relative(
            lambda w, a, b: w.reals.multiply(w.reals.add(a, b), HALF), "relative to the mean of the two", 0
        ),
        "percent_difference(90, 110) = 0.2",
        TWO_ARGUMENTS,
    ),
    Function(
        "margin",
        _relative(lambda w, a, b: b, "profit as a share of the price"),
        "margin(45, 60) = 0.25",
        TWO_ARGUMENTS,
    ),
    Function(
        "markup",
        _relative(lambda w, a, b: a, "profit as a share of the cost"),
        "markup(40, 50) = 0.25",
        TWO_ARGUMENTS,
    ),
    Function(
        "roi",
        _relative(lambda w, a, b: a, "gain over cost, for the whole time"),
        "roi($2400, $3060) = 0.275",
        TWO_ARGUMENTS,
    ),
    Function("tip", _added("with the tip"), "tip(20%, $47.50) = 9.5", TWO_ARGUMENTS),
    Function("tax", _added("with the tax"), "tax(19%, €350) = 66.5", TWO_ARGUMENTS),
    Function("before_change", _before, "before_change(£120, 20%) = 100", TWO_ARGUMENTS),
    Function("included_tax", _included, "included_tax(£120, 20%) = 20", TWO_ARGUMENTS),
)
