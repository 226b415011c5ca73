"""Sums, averages and spreads of a list, whose items may have units."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import cmp_to_key, partial, reduce

from tool_agent.calc import itemwise, logic, operators, products
from tool_agent.calc.by_hand import in_ratio, settled
from tool_agent.calc.function_row import MANY, ONE_OR_TWO, TWO_ARGUMENTS, Function
from tool_agent.calc.tree import LIST, Operand, Several, opened
from tool_agent.calc.work import Work
from tool_agent.errors import Ambiguous, Mismatch, ToolError
from tool_agent.quantities.arithmetic import is_reading
from tool_agent.quantities.reals import HALF, ONE, ZERO, Real, Reals
from tool_agent.quantities.values import Amount, Columns, Items, Truth


def _items(work: Work, *values: Operand) -> list[Amount]:
    given = [settled(work, x) if isinstance(x, Amount) else x for x in opened(values)]
    if len({x.unit.is_difference for x in given if isinstance(x, Amount)}) > 1:
        raise Mismatch("a temperature and a difference of temperature cannot be compared")
    return work.alike(given)


def _of_list(
    compute: Callable[[Reals, list[Real]], Real], *, is_spread: bool = False, is_ratio: bool = False
) -> Callable[..., Amount]:
    def apply(work: Work, *values: Operand) -> Amount:
        items = in_ratio(work, _items(work, *values)) if is_ratio else _items(work, *values)
        return _like(items, compute(work.reals, [item.number for item in items]), is_spread)

    return apply


def _total(work: Work, *values: Operand) -> Operand:
    if any(isinstance(x, Amount) and x.unit.has("temperature") for x in opened(values)):
        return reduce(partial(operators.add, work), opened(values))
    return _of_list(_sum)(work, *values) if opened(values) else Amount(ZERO)


def _count(work: Work, *values: Operand) -> Amount:
    match opened(values):
        case [Truth(), *_]:
            raise Ambiguous(
                "this could count every item or the true ones. Write it like: count(x for x in xs if x > 4)"
            )
        case [Columns() as table]:
            table.check_at_hand()
            return Amount(Fraction(len(table.cells[0])))
        case items:
            return Amount(Fraction(len(items)))


def _extreme(position: int) -> Callable[..., Amount]:
    """min or max. Beside a single value, a list may be meant as a whole or item by item."""
    of_all = _of_list(lambda reals, numbers: _sorted(reals, numbers)[position])

    def extreme(work: Work, *values: Operand) -> Amount:
        if len({isinstance(value, Items) for value in values}) > 1:
            raise Ambiguous(logic.LIST_BESIDE_VALUE)
        return of_all(work, *values)

    return extreme


def _like(items: list[Amount], number: Real, is_spread: bool = False) -> Amount:
    first = items[0]
    unit = replace(first.unit, is_difference=True) if is_spread and is_reading(first.unit) else first.unit
    style = "clock" if first.style == "clock" else ""
    return Amount(number, unit, any(item.is_rough for item in items), style, first.steps)  # type: ignore[arg-type]


def _sum(reals: Reals, numbers: list[Real]) -> Real:
    """Adds the numbers in halves, which keeps the denominators of a long series small until the end."""
    half = len(numbers) // 2
    if half < 8:
        return reduce(reals.add, numbers)
    return reals.add(_sum(reals, numbers[:half]), _sum(reals, numbers[half:]))


def _mean(reals: Reals, numbers: list[Real]) -> Real:
    return reals.divide(_sum(reals, numbers), Fraction(len(numbers)))


def _sorted(reals: Reals, numbers: list[Real]) -> list[Real]:
    if all(isinstance(number, Fraction) for number in numbers):
        reals.spend(15 * len(numbers))
        return sorted(numbers)  # type: ignore[type-var]

    def compare(a: Real, b: Real) -> int:
        return reals.sign(reals.subtract(a, b))

    return sorted(numbers, key=cmp_to_key(compare))


def _median(reals: Reals, numbers: list[Real]) -> Real:
    return _mean(reals, _sorted(reals, numbers)[(len(numbers) - 1) // 2 : len(numbers) // 2 + 1])


def _range(reals: Reals, numbers: list[Real]) -> Real:
    ordered = _sorted(reals, numbers)
    return reals.subtract(ordered[-1], ordered[0])


def _positive(reals: Reals, numbers: list[Real]) -> list[Real]:
    if any(reals.sign(number) <= 0 for number in numbers):
        raise ToolError("this mean is defined only for numbers above zero")
    return numbers


def _geometric_mean(reals: Reals, numbers: list[Real]) -> Real:
    return reals.power(reduce(reals.multiply, _positive(reals, numbers)), Fraction(1, len(numbers)))


def _harmonic_mean(reals: Reals, numbers: list[Real]) -> Real:
    return reals.divide(
        ONE, _mean(reals, [reals.divide(ONE, number) for number in _positive(reals, numbers)])
    )


def _mode(work: Work, *values: Operand) -> Operand:
    items = _items(work, *values)
    counts = Counter(item.figure for item in items)
    most = max(counts.values())
    if most == 1 and len(items) > 1:
        raise ToolError("there is no mode: no value comes more than once")
    modes = tuple(_like(items, figure) for figure in sorted(counts) if counts[figure] == most)
    work.remarks += [f"there are {len(modes)} modes"] if modes[1:] else []
    return Several(modes) if modes[1:] else modes[0]


def _spread(work: Work, *values: Operand, is_sample: bool, is_root: bool, is_assumed: bool = False) -> Amount:
    reals, items = work.reals, _items(work, *values)
    if is_sample and len(items) < 2:
        raise ToolError("a sample needs at least two values")
    mean = _mean(reals, [item.number for item in items])
    gaps = [reals.subtract(item.number, mean) for item in items]
    squares = _sum(reals, [reals.multiply(gap, gap) for gap in gaps])

    def result(count: int) -> Amount:
        variance = reals.divide(squares, Fraction(count))
        if is_root:
            return _like(items, reals.power(variance, HALF), is_spread=True)
        return Amount(variance, items[0].unit.raised(2), any(item.is_rough for item in items))

    work.remarks.append("of a sample, dividing by n - 1" if is_sample else "of a population, dividing by n")
    if is_assumed:
        work.give_too(
            f"the {'standard deviation' if is_root else 'variance'} of a whole population", result(len(items))
        )
    return result(len(items) - is_sample)


def _weighted_mean(work: Work, values: Operand, weights: Operand) -> Amount:
    reals, items, shares = work.reals, _items(work, values), [each.number for each in work.alike([weights])]
    if len(items) != len(shares):
        raise ToolError(f"there are {len(items)} values but {len(shares)} weights")
    total = _sum(
        reals, [reals.multiply(item.number, share) for item, share in zip(items, shares, strict=True)]
    )
    return _like(items, reals.divide(total, _sum(reals, shares)))


def _product(work: Work, *values: Operand) -> Operand:
    return reduce(partial(products.multiply, work), opened(values) or [Amount(ONE)])


def _sum_from(work: Work, first: Operand, last: Operand) -> Amount:
    low, high = sorted((work.whole(first), work.whole(last)))
    return Amount(work.reals.multiply(Fraction(low + high, 2), Fraction(high - low + 1)) or ZERO)


def _spreads(title: str, short: str, is_root: bool, examples: tuple[str, str]) -> list[Function]:
    spread, items = partial(_spread, is_root=is_root), "(2, 4, 4, 4, 5, 5, 7, 9)"
    sample = [f"sample {name}" for name in title.split(", ")]
    population = [f"population {name}" for name in title.split(", ")]
    return [
        Function(
            title, partial(spread, is_sample=True, is_assumed=True), f"{short}(1, 3, 5) = {examples[0]}", MANY
        ),
        Function(
            ", ".join([f"sample_{short}", *sample]),
            partial(spread, is_sample=True),
            f"sample_{short}(1, 3, 5) = {examples[0]}",
            MANY,
        ),
        Function(
            ", ".join([f"population_{short}", f"p{short}", *population]),
            partial(spread, is_sample=False),
            f"population_{short}{items} = {examples[1]}",
            MANY,
        ),
    ]


FUNCTIONS = (
    Function("item", itemwise.item, "item([4, 9, 16] km, 2) = 9", TWO_ARGUMENTS),
    Function("plot", itemwise.plot, "sum(plot([k^2 for k in 1..4])) = 30", ONE_OR_TWO, LIST),
    Function("sum, total, add up", _total, "sum(1 km, 250 m) = 1.25", MANY),
    Function("product", _product, "product(2, 3, 4) = 24", MANY),
    Function("count, len", _count, "count(4, 9, 4) = 3", MANY),
    Function("mean, average, avg, arithmetic mean", _of_list(_mean), "mean(14, 22, 9, 31) = 19", MANY),
    Function("median", _of_list(_median), "median(7, 1, 3, 4) = 3.5", MANY),
    Function("mode, most common, most frequent", _mode, "mode(4, 9, 4, 2) = 4", MANY),
    Function("range", _of_list(_range, is_spread=True), "range(3, 11, 7) = 8", MANY),
    Function(
        "min, minimum, smallest, lowest, least, shortest, smaller, cheapest",
        _extreme(0),
        "min(1 km, 1 mile) = 1",
        MANY,
    ),
    Function(
        "max, maximum, largest, highest, biggest, greatest, longest, larger, bigger",
        _extreme(-1),
        "max(3, 8, 5) = 8",
        MANY,
    ),
    Function(
        "geometric_mean, geometric mean, geometric average, geomean",
        _of_list(_geometric_mean, is_ratio=True),
        "geomean(2, 8) = 4",
        MANY,
    ),
    Function(
        "harmonic_mean, harmonic mean",
        _of_list(_harmonic_mean, is_ratio=True),
        "harmonic_mean(40, 60) = 48",
        MANY,
    ),
    Function("weighted_mean", _weighted_mean, "weighted_mean([70, 90], [1, 3]) = 85", TWO_ARGUMENTS),
    Function("sum_from", _sum_from, "sum_from(1, 100) = 5050", TWO_ARGUMENTS),
    *_spreads("variance, var", "variance", False, ("4", "4")),
    *_spreads("stdev, standard deviation, stddev, std dev, std, sd", "stdev", True, ("2", "2")),
)
