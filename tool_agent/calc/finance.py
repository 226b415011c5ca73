"""Money over time.

A rate is for a year unless it says otherwise, and payments fall at the end of each period.
"""

from collections.abc import Callable
from decimal import Decimal, localcontext
from fractions import Fraction
from functools import partial

from tool_agent.calc import operators
from tool_agent.calc.by_hand import in_ratio
from tool_agent.calc.counts import FREQUENCY
from tool_agent.calc.function_row import HOW_OFTEN, MANY, ONCE_A, UNIT_OF, Function
from tool_agent.calc.interest import (
    APR,
    MORTGAGE,
    Interest,
    compounded,
    interest,
    per_year,
    period_of,
    rate_per_payment,
    times_a_year,
    with_convention,
)
from tool_agent.calc.percentages import as_percentage
from tool_agent.calc.roots import find_roots
from tool_agent.calc.tree import Operand
from tool_agent.calc.work import Work
from tool_agent.errors import Mismatch, ToolError
from tool_agent.quantities.printing import show
from tool_agent.quantities.reals import HALF, ONE, TWO, ZERO, Real, Reals
from tool_agent.quantities.units import PLAIN, Unit
from tool_agent.quantities.values import Amount, Columns
from tool_agent.reading.units.doubts import check_reading
from tool_agent.reading.units.vocabulary import named

MAX_FLOWS = 600
MAX_MONTHS = 1200


def _years(work: Work, value: Operand) -> Real:
    term = work.amount(value)
    if term.unit.kind != "time" or work.reals.sign(term.number) <= 0:
        raise Mismatch("a length of time belongs here, such as 30 years")
    check_reading(term.unit, named("year"))
    if (times := per_year(term.unit)) > 12:
        work.remarks.append(f"a year is taken as {times} {term.unit.name()}")
    return work.reals.divide(term.number, times)


def _money(work: Work, value: Operand) -> Amount:
    amount = work.amount(value)
    if amount.unit and amount.unit.kind != "money":
        raise Mismatch(f"a sum of money belongs here, not {amount.unit.name()}")
    return amount


def _regular(work: Work, value: Operand, often: Operand | None) -> tuple[Amount, str]:
    """A sum that is paid again and again, and how often."""
    amount = work.amount(value)
    if FREQUENCY in amount.marks:
        raise Mismatch("this says how often, and is no sum of money. Write the payment like $200 per month")
    own = ONCE_A.get(amount.unit.below.name(plural=False))
    if not (own or often) or (own and often and own != often) or (amount.unit.below and not own):
        raise ToolError("say once how often this is paid, as in $200 per month")
    return _money(work, Amount(amount.number, amount.unit.above, amount.is_rough)), own or str(often)


def _annuity(work: Work, rate: Interest, term: Operand, often: Operand) -> tuple[Real, Real]:
    """What a regular payment of 1 has grown to by the end, and the number of payments."""
    reals, years = work.reals, _years(work, term)
    count = reals.multiply(years, times_a_year(often))
    if reals.whole(count) is None and not work.around.is_trial:
        raise ToolError(f"that is no whole number of {often} payments")
    work.remarks.append(f"{show(Amount(count))} payments, {often} at the end of each period; {rate.remark}")
    if reals.sign(rate.yearly) == 0:
        return count, count
    return reals.divide(rate.gain(years), rate.gain(1 / times_a_year(often))), count


def _loan(
    wanted: str, work: Work, sum_: Operand, rate: Operand, term: Operand, often: Operand = "monthly"
) -> Amount:
    reals, scale, loan = work.reals, work.arithmetic.scale, _money(work, sum_)
    found = interest(work, rate, loan.unit, often)
    annuity, count = _annuity(work, found, term, often)
    share = reals.divide(found.growth(_years(work, term)), annuity)
    paid = reals.multiply(share, count)
    figures = {"each payment": share, "total interest": reals.subtract(paid, ONE), "total paid": paid}
    result = scale(loan, figures.pop(wanted))
    if wanted == "each payment":
        work.about["paid"] = str(often)
    for label, factor in figures.items():
        work.give_too(label, scale(loan, factor))
    return result


def _balance(
    work: Work, sum_: Operand, rate: Operand, term: Operand, after: Operand, often: Operand = "monthly"
) -> Amount:
    reals, loan = work.reals, _money(work, sum_)
    if reals.sign(reals.subtract(_years(work, after), _years(work, term))) > 0:
        raise ToolError("that is after the loan has ended")
    found = interest(work, rate, loan.unit, often)
    so_far = _annuity(work, found, after, often)[0]
    work.remarks.pop()
    repaid = reals.divide(so_far, _annuity(work, found, term, often)[0])
    return work.arithmetic.scale(loan, reals.subtract(ONE, repaid))


def _affordable(
    work: Work, payment: Operand, rate: Operand, term: Operand, often: Operand | None = None
) -> Amount:
    paid, often = _regular(work, payment, often)
    found = interest(work, rate, paid.unit, often)
    annuity = _annuity(work, found, term, often)[0]
    return work.arithmetic.scale(paid, work.reals.divide(annuity, found.growth(_years(work, term))))


def _payoff_time(
    work: Work, sum_: Operand, rate: Operand, payment: Operand, often: Operand | None = None
) -> Amount:
    reals, (paid, often) = work.reals, _regular(work, payment, often)
    loan, paid = work.alike([_money(work, sum_), paid])
    work.remarks.append(f"paid {often}, at the end of each period")
    each, count = rate_per_payment(work, rate, loan.unit, often), reals.divide(loan.number, paid.number)
    left = reals.subtract(ONE, reals.multiply(each, count))
    if reals.sign(left) <= 0 or reals.sign(count) <= 0 or reals.sign(each) < 0:
        raise ToolError("the loan is never paid off: the payment does not cover the interest")
    if reals.sign(each):
        count = reals.divide(-reals.apply("log", left), reals.apply("log", reals.add(ONE, each)))
    work.give_too("number of payments, the last one smaller", Amount(-reals.floor(-count)))
    unit = UNIT_OF.get(often)
    return (
        Amount(count, named(unit))
        if unit
        else Amount(reals.divide(count, times_a_year(often)), named("year"))
    )


def _stated(work: Work, rate: Operand, how: Operand, money: Unit = PLAIN) -> Interest:
    """The interest on a single sum that is left to grow, with a remark on how it compounds."""
    found = interest(work, compounded(work, rate, how), money)
    work.remarks.append(found.remark)
    return found


def _compound(
    wanted: str, work: Work, sum_: Operand, rate: Operand, term: Operand, how: Operand = ""
) -> Amount:
    start = _money(work, sum_)
    growth = _stated(work, rate, how, start.unit).growth(_years(work, term))
    if wanted == "present value":
        return work.arithmetic.scale(start, work.reals.divide(ONE, growth))
    return _grown(work, start, work.reals.subtract(growth, ONE), wanted)


def _simple(wanted: str, work: Work, sum_: Operand, rate: Operand, term: Operand) -> Amount:
    if HOW_OFTEN.keys() & work.amount(rate).marks:
        raise Mismatch("simple interest is not compounded")
    work.remarks.append("simple interest")
    gain = work.reals.multiply(interest(work, rate).yearly, _years(work, term))
    return _grown(work, _money(work, sum_), gain, wanted)


def _grown(work: Work, start: Amount, gain: Real, wanted: str) -> Amount:
    figures = {"interest": gain, "total": work.reals.add(ONE, gain)}
    result = work.arithmetic.scale(start, figures.pop(wanted))
    for label, factor in figures.items():
        work.give_too(label, work.arithmetic.scale(start, factor))
    return result


def _savings(work: Work, payment: Operand, rate: Operand, term: Operand, *rest: Operand) -> Amount:
    """What regular savings grow to. After the term may come a starting sum, and how often it compounds."""
    paid, often = _regular(work, payment, None)
    how = next((each for each in rest if isinstance(each, str)), "")
    found = interest(work, compounded(work, rate, how), paid.unit, often)
    total, paid_in = (work.arithmetic.scale(paid, factor) for factor in _annuity(work, found, term, often))
    growth = found.growth(_years(work, term))
    for start in (_money(work, each) for each in rest if not isinstance(each, str)):
        total = work.amount(operators.add(work, total, work.arithmetic.scale(start, growth)))
        paid_in = work.amount(operators.add(work, paid_in, start))
    work.give_too("paid in", paid_in)
    return total


def _saving_needed(
    work: Work, goal: Operand, rate: Operand, term: Operand, often: Operand = "monthly"
) -> Amount:
    wanted = _money(work, goal)
    annuity = _annuity(work, interest(work, rate, wanted.unit, often), term, often)[0]
    return work.arithmetic.scale(wanted, work.reals.divide(ONE, annuity))


def _schedule(work: Work, sum_: Operand, rate: Operand, term: Operand) -> Columns:
    """A loan's payments month by month, in whole cents, as a lender draws them up."""
    loan, reals = _money(work, sum_), work.reals
    cent = Fraction(1, 10 ** (loan.unit.terms[0].unit.places if loan.unit else 2))
    months = reals.whole(reals.multiply(_years(work, term), Fraction(12)))
    if not months or months > MAX_MONTHS:
        raise ToolError(f"a schedule runs for a whole number of months, up to {MAX_MONTHS}")

    def in_cents(number: Real) -> int:
        return _nearest(reals, reals.divide(number, cent))

    payment = in_cents(_loan("each payment", work, loan, rate, term).number)
    monthly, balance = rate_per_payment(work, rate, loan.unit), in_cents(loan.number)
    work.also, work.remarks[-1] = [], "each payment and each month's interest are rounded to the cent"
    if balance <= 0:
        raise ToolError("a loan must be above zero")
    rows = []
    for number in range(1, months + 1):
        charged = _nearest(reals, reals.multiply(monthly, Fraction(balance)))
        repaid = balance if number == months else min(payment - charged, balance)
        balance -= repaid
        rows.append((number, repaid + charged, charged, repaid, balance))
        if not balance:
            break
    numbers, *sums = zip(*rows, strict=True)
    # Many cells hold the same number of cents, and each such amount is made only once.
    amounts = {x: Amount(Fraction(x, cent.denominator), loan.unit) for x in set().union(*sums)}
    columns = (
        tuple(Amount(Fraction(x)) for x in numbers),
        *(tuple(map(amounts.__getitem__, x)) for x in sums),
    )
    return Columns(("number", "payment", "interest", "principal", "balance"), columns)


def _nearest(reals: Reals, number: Real) -> int:
    """The nearest whole number. A half goes up."""
    if isinstance(number, Fraction):
        return (2 * number.numerator + number.denominator) // (2 * number.denominator)
    return int(reals.floor(reals.add(number, HALF)))


def _cagr(work: Work, start: Operand, end: Operand, term: Operand) -> Amount:
    reals, (a, b) = work.reals, in_ratio(work, work.alike([start, end]))
    if reals.sign(a.number) <= 0 or reals.sign(b.number) <= 0:
        raise ToolError("a rate of growth needs two amounts above zero")
    work.remarks.append("a year, compounded annually")
    growth = reals.power(reals.divide(b.number, a.number), reals.divide(ONE, _years(work, term)))
    return as_percentage(work, reals.subtract(growth, ONE), a, b)


def _apy(work: Work, rate: Operand, how: Operand = "") -> Amount:
    found = interest(work, compounded(work, rate, how), usual="")
    work.remarks.append(f"a year, from a rate {found.remark}")
    return as_percentage(work, found.gain(ONE))


def _doubling_time(work: Work, rate: Operand, how: Operand = "") -> Amount:
    """The time for a sum to double, counted in the rate's own period."""
    reals, found, period = work.reals, _stated(work, rate, how), period_of(work.amount(rate))
    if reals.sign(found.yearly) <= 0:
        raise ToolError("nothing doubles at that rate")
    growth = found.growth(1 / per_year(period))
    return Amount(reals.divide(reals.apply("log", TWO), reals.apply("log", growth)), period)


def _flows(work: Work, values: tuple[Operand, ...], period: str = "period") -> list[Amount]:
    flows = [_money(work, flow) for flow in work.alike(values)]
    if len(flows) > MAX_FLOWS:
        raise ToolError(f"there can be at most {MAX_FLOWS} cash flows")
    work.remarks.append(f"the first cash flow is now, and the others are one {period} apart")
    return flows


def _npv(work: Work, rate: Operand, *values: Operand) -> Amount:
    reals, given = work.reals, compounded(work, rate)
    is_dated, period = (
        given.unit.below or {APR, MORTGAGE, *HOW_OFTEN}.intersection(given.marks),
        period_of(given),
    )
    flows = _flows(work, values, period.name(plural=False) if is_dated else "period")
    found = _stated(work, rate, "", flows[0].unit) if is_dated else interest(work, rate)
    step, total = found.growth(1 / per_year(period)), ZERO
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


def _row(compute: Callable[..., Amount], example: str, least: int, most: int, other: str = "") -> Function:
    """A row of the table of functions, named after the function that its example calls."""
    spellings = ", ".join(filter(None, [example.partition("(")[0], other]))
    return Function(spellings, compute, example, range(least, most + 1))


FUNCTIONS = (
    Function("schedule", _schedule, "item(schedule($1200, 12%, 1 year).interest, 1) = 12", range(3, 4)),
    _row(partial(_loan, "each payment"), "payment($2100, 10%, 2 years, annually) = 1210", 3, 4, "pmt"),
    _row(partial(_loan, "total paid"), "total_paid($2100, 10%, 2 years, annually) = 2420", 3, 4),
    _row(partial(_loan, "total interest"), "total_interest($2100, 10%, 2 years, annually) = 320", 3, 4),
    _row(_balance, "balance($2100, 10%, 2 years, 1 year, annually) = 1100", 4, 5),
    _row(_affordable, "loan_size($1210 per year, 10%, 2 years) = 2100", 3, 4),
    _row(_payoff_time, "payoff_time($2100, 10%, $1210 per year) = 2", 3, 4),
    _row(partial(_compound, "total"), "future_value($1000, 10%, 2 years) = 1210", 3, 4, "fv"),
    _row(partial(_compound, "interest"), "compound_interest($1000, 10%, 1 year, semiannually) = 102.5", 3, 4),
    _row(partial(_compound, "present value"), "present_value($1210, 10%, 2 years) = 1000", 3, 4, "pv"),
    _row(partial(_simple, "interest"), "simple_interest($1000, 5%, 3 years) = 150", 3, 3),
    _row(partial(_simple, "total"), "simple_total($1000, 5%, 3 years) = 1150", 3, 3),
    _row(_savings, "savings($100 per year, 10%, 2 years, $1000) = 1420", 3, 5),
    _row(_saving_needed, "saving_needed($210, 10%, 2 years, annually) = 100", 3, 4),
    _row(_cagr, "cagr(1000, 1210, 2 years) = 0.1", 3, 3),
    _row(_apy, "apy(10%, semiannually) = 0.1025", 1, 2, "aer"),
    _row(_doubling_time, "doubling_time(100%) = 1", 1, 2),
    Function("npv", _npv, "npv(10%, -1000, 550, 1210) = 500", MANY),
    Function("irr", _irr, "irr(-1000, 0, 1210) = 0.1", MANY),
    Function("apr", partial(with_convention, APR), "future_value(£1000, apr(21%), 6 months) = 1100"),
    Function(
        "mortgage_rate", partial(with_convention, MORTGAGE), "fv(C$1000, mortgage_rate(10%), 1 year) = 1102.5"
    ),
    Function(
        "compounded", compounded, "fv($1000, compounded(10%, semiannually), 1 year) = 1102.5", range(2, 3)
    ),
)
