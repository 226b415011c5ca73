"""Money in another currency, at a rate that the line gives."""

from tool_agent.calc.tree import Operand, Target
from tool_agent.calc.work import Work, decide, meanings_of
from tool_agent.errors import ToolError
from tool_agent.quantities.printing import show_written
from tool_agent.quantities.values import Amount
from tool_agent.reading.units.pairing import choose_pair


def at_rate(work: Work, value: Operand, target: Operand, rate: Operand, per: Operand | None = None) -> Amount:
    """Money in another currency, at a rate that the line gives."""
    assert isinstance(target, Target)
    given = value if isinstance(value, Amount) else work.amount(value)
    pair = choose_pair(meanings_of(given), target.meanings)
    if not pair.source.kind == pair.target.kind == "money":
        raise ToolError("a rate after 'at' goes with two currencies")
    target.meanings[:] = [pair.target]
    money, price = decide(given, pair.source), work.amount(rate)
    if per is not None:
        one = work.amount(per)
        price = Amount(work.reals.divide(price.number, one.number), price.unit.times(one.unit.inverse))
    if not price.unit or price.unit == pair.target:
        price = Amount(price.number, pair.target.times(pair.source.inverse))
    work.remarks.append(f"at {show_written(price)}")
    for each in price, work.arithmetic.invert(price):
        if each.unit.above == pair.target and each.unit.below == pair.source:
            return work.arithmetic.multiply(money, each)
    raise ToolError(f"this is no rate from {pair.source.name()} to {pair.target.name()}")
