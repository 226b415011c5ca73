"""The results of `convert_units` and `convert_currency`."""

from decimal import Decimal
from fractions import Fraction
from functools import partial

from tool_agent.calc.answers import answer_to_conversion
from tool_agent.calc.readers import read_target
from tool_agent.calc.sheet import answer_to, read_day, with_certain_digits
from tool_agent.calc.tree import Target, applied
from tool_agent.core.tool import Result, Row
from tool_agent.errors import ToolError
from tool_agent.quantities.digits import to_places
from tool_agent.quantities.printing import all_digits
from tool_agent.quantities.units import Unit
from tool_agent.quantities.values import Amount, Day
from tool_agent.reading.amounts import undecided
from tool_agent.reading.units.compounds import read_unit
from tool_agent.reading.units.currencies import find_currency, official_name
from tool_agent.reading.units.measures import at_home
from tool_agent.tools.answers import result_of
from tool_agent.tools.language import Language

MAX_DIGITS = 100
MAX_EXPONENT = 100
MAX_MONEY_DIGITS = 30


def convert_measure(language: Language, value: Decimal, from_unit: str, to_unit: str) -> Result:
    if (
        not value.is_finite()
        or len(value.as_tuple().digits) > MAX_DIGITS
        or abs(value.adjusted()) > MAX_EXPONENT
    ):
        raise ToolError(
            f"The value must have at most {MAX_DIGITS} digits and an exponent within ±{MAX_EXPONENT}."
        )
    given = undecided(Fraction(*value.as_integer_ratio()), at_home(read_unit(from_unit), language.region))
    conversion = partial(answer_to_conversion, given, read_target(to_unit, language.region))
    answer = with_certain_digits(conversion, language.around())
    result = answer.quantities[-1].value
    assert isinstance(result, Amount)
    return result_of([Row(answer.reading, result)], [answer], all_digits(result))


def convert_money(
    language: Language, amount: Decimal, from_currency: str, to_currency: str, when: str
) -> Result:
    most = MAX_MONEY_DIGITS
    if not (-most <= amount.adjusted() < most and len(amount.as_tuple().digits) <= 2 * most):
        raise ToolError(f"An amount can have at most {most} digits on each side of the point.")
    source, target, around = find_currency(from_currency), find_currency(to_currency), language.around()
    tree = applied("in", Amount(Fraction(amount), Unit.of(source)), Target([Unit.of(target)]))
    if when.strip().casefold() not in ("", "latest"):
        tree = applied("rates of", tree, Day(read_day(when, around, past=True)))
    answer = answer_to(tree, around)
    money = answer.quantities[-1].value
    assert isinstance(money, Amount)
    row = Row(answer.reading, money, f"{official_name(source.name)} to {official_name(target.name)}")
    return result_of([row], [answer], to_places(money.figure, target.places))
