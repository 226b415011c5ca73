"""Money over time.

A rate is for a year unless it says otherwise, and payments fall at the end of each period.
"""

from collections.abc import Callable
from decimal import Decimal, localcontext
from fractions import Fraction
from functools import partial

from tool_agent.calc import operators
from tool_agent.calc.function_row import (
    HOW_OFTEN,
    MANY,
    ONCE_A,
    ONE_OR_TWO,
    THREE_ARGUMENTS,
    UNIT_OF,
    Function,
)
from tool_agent.calc.percentages import as_percentage, share_in
from tool_agent.calc.roots import find_roots
from tool_agent.calc.tree import Operand, Several
from tool_agent.calc.work import Work
from tool_agent.errors import Mismatch, ToolError
from tool_agent.quantities.printing import show
from tool_agent.quantities.reals import ONE, TWO, ZERO, Real
from tool_agent.quantities.values import Amount
from tool_agent.reading.units.vocabulary import named

MAX_FLOWS = 600


def _yearly(work: Work, value: Operand) -> Real:
    """The nominal rate for a year."""
    rate = work.amount(value)
    if rate.unit.above.name() == "percent" and (often := ONCE_A.get(rate.unit.below.name(plural=False))):
        return work.reals.multiply(rate.number, Fraction(HOW_OFTEN[often], 100))
    return share_in(work, rate)


def _period_of(work: Work, rate: Operand, default: str) -> str:
    return ONCE_A.get(work.amount(rate).unit.below.name(plural=False), default)


def _years(work: Work, value: Operand) -> Real:
    """A year has 52 weeks or 365 days here, as lenders count."""
    term = work.amount(value)
    if term.unit.kind != "time" or work.reals.sign(term.number) <= 0:
        raise Mismatch("a length of time belongs here, such as 30 years")
    if often := ONCE_A.get(term.unit.name(plural=False)):
        work.remarks += [f"a year is taken as {HOW_OFTEN[often]} {term.unit.name()}"] * (
            HOW_OFTEN[often] > 12
        )
        return work.reals.divide(term.number, Fraction(HOW_OFTEN[often]))
    return work.arithmetic.rescale(term, named("year")).number


def _money(work: Work, value: Operand) -> Amount:
    amount = work.amount(value)
    if amount.unit and amount.unit.kind != "money":
        raise Mismatch(f"a sum of money belongs here, not {amount.unit.name()}")
    return amount


def _regular(work: Work, value: Operand, often: Operand | None) -> tuple[Amount, str]:
    """A sum that is paid again and again, and how often."""
    amount = work.amount(value)
    own = ONCE_A.get(amount.unit.below.name(plural=False))
    if not (own or often) or (own and often and own != often) or (amount.unit.below and not own):
        raise ToolError("say once how often this is paid, as in $200 per month")
    return _money(work, Amount(amount.number, amount.unit.above, amount.is_rough)), own or str(often)


def _times(often: Operand) -> Fraction:
    if not isinstance(often, str) or not HOW_OFTEN.get(often):
        raise ToolError(f"say how often: {', '.join(list(HOW_OFTEN)[:-1])}")
    return Fraction(HOW_OFTEN[often])


def _growth(work: Work, rate: Real, years: Real, compounded: Operand) -> Real:
    reals = work.reals
    if compounded == "continuously":
        return reals.exp(reals.multiply(rate, years))
    step = reals.add(ONE, reals.divide(rate, _times(compounded)))
    if reals.sign(step) <= 0:
        raise ToolError("the rate must be above -100%")
    return reals.power(step, reals.multiply(years, _times(compounded)))


def _annuity(
    work: Work, rate: Operand, term: Operand, often: Operand, compounded: Operand
) -> tuple[Real, Real]:
    """What payments of one add up to by the end, and how many there are."""
    reals, yearly, years = work.reals, _yearly(work, rate), _years(work, term)
    count = reals.multiply(years, _times(often))
    if reals.whole(count) is None:
        raise ToolError(f"that is no whole number of {often} payments")
    payments = show(Amount(count))
    work.remarks.append(f"{payments} payments, {often} at the end of each period; compounded {compounded}")
    if reals.sign(yearly) == 0:
        return count, count
    each = reals.subtract(_growth(work, yearly, 1 / _times(often), compounded), ONE)
    return reals.divide(reals.subtract(_growth(work, yearly, years, compounded), ONE), each), count


def _loan(
    wanted: str, work: Work, sum_: Operand, rate: Operand, term: Operand, often: Operand = "monthly"
) -> Amount:
    reals, scale, loan = work.reals, work.arithmetic.scale, _money(work, sum_)
    annuity, count = _annuity(work, rate, term, often, often)
    share = reals.divide(_growth(work, _yearly(work, rate), _years(work, term), often), annuity)
    paid = reals.multiply(share, count)
    figures = {"each payment": share, "total paid": paid, "total interest": reals.subtract(paid, ONE)}
    for label in figures.keys() - {wanted}:
        work.give_too(label, scale(loan, figures[label]))
    work.also.sort(key=lambda quantity: quantity.label)
    return scale(loan, figures[wanted])


def _balance(
    work: Work, sum_: Operand, rate: Operand, term: Operand, after: Operand, often: Operand = "monthly"
) -> Amount:
    reals = work.reals
    if reals.sign(reals.subtract(_years(work, after), _years(work, term))) > 0:
        raise ToolError("that is after the loan has ended")
    so_far = _annuity(work, rate, after, often, often)[0]
    work.remarks.pop()
    repaid = reals.divide(so_far, _annuity(work, rate, term, often, often)[0])
    return work.arithmetic.scale(_money(work, sum_), reals.subtract(ONE, repaid))


def _affordable(
    work: Work, payment: Operand, rate: Operand, term: Operand, often: Operand | None = None
) -> Amount:
    paid, often = _regular(work, payment, often)
    growth = _growth(work, _yearly(work, rate), _years(work, term), often)
    return work.arithmetic.scale(paid, work.reals.divide(_annuity(work, rate, term, often, often)[0], growth))


def _payoff_time(
    work: Work, sum_: Operand, rate: Operand, payment: Operand, often: Operand | None = None
) -> Amount:
    reals, (paid, often) = work.reals, _regular(work, payment, often)
    loan, paid = work.alike([_money(work, sum_), paid])
    each, count = reals.divide(_yearly(work, rate), _times(often)), reals.divide(loan.number, paid.number)
    left = reals.subtract(ONE, reals.multiply(each, count))
    if reals.sign(left) <= 0 or reals.sign(count) <= 0 or reals.sign(each) < 0:
        raise ToolError("the loan is never paid off: the payment does not cover the interest")
    if reals.sign(each):
        count = reals.divide(-reals.apply("log", left), reals.apply("log", reals.add(ONE, each)))
    work.remarks.append(f"paid and compounded {often}, at the end of each period")
    work.give_too("number of payments, the last one smaller", Amount(-reals.floor(-count)))
    unit = UNIT_OF.get(often)
    return Amount(count, named(unit)) if unit else Amount(reals.divide(count, _times(often)), named("year"))


def _compound(wanted: str, work: Work, sum_: Operand, rate: Operand, term: Operand, *how: Operand) -> Amount:
    compounded = how[0] if how else _period_of(work, rate, "annually")
    growth = _growth(work, _yearly(work, rate), _years(work, term), compounded)
    work.remarks.append(f"compounded {compounded}")
    if wanted == "present value":
        return work.arithmetic.scale(_money(work, sum_), work.reals.divide(ONE, growth))
    return _grown(work, _money(work, sum_), work.reals.subtract(growth, ONE), wanted)


def _simple(wanted: str, work: Work, sum_: Operand, rate: Operand, term: Operand) -> Amount:
    work.remarks.append("simple interest")
    return _grown(
        work, _money(work, sum_), work.reals.multiply(_yearly(work, rate), _years(work, term)), wanted
    )


def _grown(work: Work, start: Amount, gain: Real, wanted: str) -> Amount:
    figures = {"interest": gain, "total": work.reals.add(ONE, gain)}
    result = work.arithmetic.scale(start, figures.pop(wanted))
    for label, factor in figures.items():
        work.give_too(label, work.arithmetic.scale(start, factor))
    return result


def _savings(work: Work, payment: Operand, rate: Operand, term: Operand, *rest: Operand) -> Amount:
    """After the term may come a starting sum, and how often interest is added."""
    paid, often = _regular(work, payment, None)
    compounded = next((each for each in rest if isinstance(each, str)), often)
    annuity, count = _annuity(work, rate, term, often, compounded)
    total, paid_in = (work.arithmetic.scale(paid, factor) for factor in (annuity, count))
    growth = _growth(work, _yearly(work, rate), _years(work, term), compounded)
    for start in (_money(work, each) for each in rest if not isinstance(each, str)):
        total = work.amount(operators.add(work, total, work.arithmetic.scale(start, growth)))
        paid_in = work.amount(operators.add(work, paid_in, start))
    work.give_too("paid in", paid_in)
    return total


def _saving_needed(
    work: Work, goal: Operand, rate: Operand, term: Operand, often: Operand = "monthly"
) -> Amount:
    annuity = _annuity(work, rate, term, often, often)[0]
    return work.arithmetic.scale(_money(work, goal), work.reals.divide(ONE, annuity))


def _cagr(work: Work, start: Operand, end: Operand, term: Operand) -> Amount:
    reals, (a, b) = work.reals, work.alike([start, end])
    if reals.sign(a.number) <= 0 or reals.sign(b.number) <= 0:
        raise ToolError("a rate of growth needs two amounts above zero")
    work.remarks.append("a year, compounded annually")
    growth = reals.power(reals.divide(b.number, a.number), reals.divide(ONE, _years(work, term)))
    return as_percentage(work, reals.subtract(growth, ONE), a, b)


def _apy(work: Work, rate: Operand, compounded: Operand = "") -> Amount:
    compounded = compounded or _period_of(work, rate, "")
    work.remarks.append(f"a year, from a nominal rate compounded {compounded}")
    return as_percentage(work, work.reals.subtract(_growth(work, _yearly(work, rate), ONE, compounded), ONE))


def _doubling_time(work: Work, rate: Operand, compounded: Operand = "annually") -> Amount:
    reals, growth = work.reals, _growth(work, _yearly(work, rate), ONE, compounded)
    if reals.sign(reals.subtract(growth, ONE)) <= 0:
        raise ToolError("nothing doubles at that rate")
    work.remarks.append(f"compounded {compounded}")
    return Amount(reals.divide(reals.apply("log", TWO), reals.apply("log", growth)), named("year"))


def _flows(work: Work, values: tuple[Operand, ...]) -> list[Amount]:
    flows = [_money(work, flow) for flow in work.alike(values)]
    if len(flows) > MAX_FLOWS:
        raise ToolError(f"there can be at most {MAX_FLOWS} cash flows")
    work.remarks.append("the first cash flow is now, and the others are one period apart")
    return flows


def _npv(work: Work, rate: Operand, *values: Operand) -> Amount:
    reals, flows = work.reals, _flows(work, values)
    step, total = _growth(work, _yearly(work, rate), ONE, "annually"), ZERO
    for flow in reversed(flows):
        total = reals.add(reals.divide(total, step), flow.number)  # type: ignore[assignment]
    return Amount(total, flows[0].unit, any(flow.is_rough for flow in flows))


def _irr(work: Work, *values: Operand) -> Amount:
    flows = _flows(work, values)
    with localcontext(prec=80, Emax=10**7, Emin=-(10**7)):
        cash = [Decimal(flow.figure.numerator) / flow.figure.denominator for flow in flows]

        def value_at_end(rate: Fraction) -> Fraction:
            step, total = 1 + Decimal(rate.numerator) / rate.denominator, Decimal(0)
            for flow in cash:
                total = total * step + flow
            return Fraction(total)

        grid = [Fraction(n, 100) for n in (*range(-99, 100), *range(100, 1000, 25), 10**3, 10**4, 10**6)]
        rates = [as_percentage(work, root, *flows) for root in find_roots(value_at_end, grid)]
    if len(rates) != 1:
        found = f"more than one: {', '.join(map(show, rates))}" if rates else "none"
        raise ToolError(f"these cash flows have no single internal rate of return. There is {found}")
    return rates[0]


def _row(
    spellings: str, compute: Callable[..., Amount | Several], example: str, least: int, most: int
) -> Function:
    return Function(spellings, compute, example, range(least, most + 1))


FUNCTIONS = (
    _row(
        "payment, pmt", partial(_loan, "each payment"), "payment($2100, 10%, 2 years, annually) = 1210", 3, 4
    ),
    _row(
        "total_paid", partial(_loan, "total paid"), "total_paid($2100, 10%, 2 years, annually) = 2420", 3, 4
    ),
    _row(
        "total_interest",
        partial(_loan, "total interest"),
        "total_interest($2100, 10%, 2 years, annually) = 320",
        3,
        4,
    ),
    _row("balance", _balance, "balance($2100, 10%, 2 years, 1 year, annually) = 1100", 4, 5),
    _row("loan_size", _affordable, "loan_size($1210 per year, 10%, 2 years) = 2100", 3, 4),
    _row("payoff_time", _payoff_time, "payoff_time($2100, 10%, $1210 per year) = 2", 3, 4),
    _row("future_value, fv", partial(_compound, "total"), "future_value($1000, 10%, 2 years) = 1210", 3, 4),
    _row(
        "compound_interest",
        partial(_compound, "interest"),
        "compound_interest($1000, 10%, 1 year, semiannually) = 102.5",
        3,
        4,
    ),
    _row(
        "present_value, pv",
        partial(_compound, "present value"),
        "present_value($1210, 10%, 2 years) = 1000",
        3,
        4,
    ),
    Function(
        "simple_interest",
        partial(_simple, "interest"),
        "simple_interest($1000, 5%, 3 years) = 150",
        THREE_ARGUMENTS,
    ),
    Function(
        "simple_total", partial(_simple, "total"), "simple_total($1000, 5%, 3 years) = 1150", THREE_ARGUMENTS
    ),
    _row("savings", _savings, "savings($100 per year, 10%, 2 years, $1000) = 1420", 3, 5),
    _row("saving_needed", _saving_needed, "saving_needed($210, 10%, 2 years, annually) = 100", 3, 4),
    Function("cagr", _cagr, "cagr(1000, 1210, 2 years) = 0.1", THREE_ARGUMENTS),
    Function("apy, aer", _apy, "apy(10%, semiannually) = 0.1025", ONE_OR_TWO),
    _row("doubling_time", _doubling_time, "doubling_time(100%) = 1", 1, 2),
    Function("npv", _npv, "npv(10%, -1000, 550, 1210) = 500", MANY),
    Function("irr", _irr, "irr(-1000, 0, 1210) = 0.1", MANY),
)
