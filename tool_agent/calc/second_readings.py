"""Sums that are sound as arithmetic, but that people also write to mean something else."""

import math
import re
from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple, TypeGuard

from tool_agent.calc.source import Source
from tool_agent.calc.span_readings import (
    SPAN_OR_DIFFERENCE,
    may_be_span,
    readings_of_span,
    with_either_midnight,
)
from tool_agent.calc.tree import (
    CLOCK,
    COUNT,
    DAY,
    MONEY,
    NUMBER,
    PERCENTAGE,
    TIME,
    Apply,
    Literal,
    Name,
    Node,
    Refused,
    Target,
    apply,
    fold,
    is_applied,
    walk,
    written_amount,
)
from tool_agent.errors import Ambiguous
from tool_agent.quantities.printing import show_written
from tool_agent.quantities.units import Unit
from tool_agent.quantities.values import Amount, meanings_of
from tool_agent.reading.amounts import undecided
from tool_agent.reading.numbers import FRACTION_SIGNS, SCALES, scan_number
from tool_agent.reading.units import currencies
from tool_agent.reading.units.compounds import read_unit
from tool_agent.reading.units.vocabulary import named

_FOR_EACH = (
    "'each' does not say how many times this counts. Put it in brackets with the price, or multiply it"
)
_BITS = ("&", "|", "xor", "<<", ">>")


class _Written(NamedTuple):
    """An amount that is written in digits, such as 3 million km, with its 3 and its million apart."""

    literal: Literal
    amount: Amount
    digits: Fraction
    scale: Fraction

    @property
    def is_number_first(self) -> bool:
        """False if a currency comes first. A range has that only before its low end, as in $3-5."""
        return self.literal.text[0].isdigit()

    def having(self, figure: Fraction, like: Amount) -> Literal:
        return Literal(undecided(figure, list(meanings_of(like))), self.literal.place, "")


def readings_of(source: Source, node: Apply) -> list[Node]:
    """The tree, with those that the same words may also mean."""
    return _RIVALS[node.name](source, node, *node.operands) if node.name in _RIVALS else [node]


def with_shared_ending(items: list[Node]) -> list[list[Node]]:
    """The readings of items whose unit or scale is said once, at the end.

    In "3, 4 and 5 km" the unit is for all. In "from 2 to 3 million" the scale may be, so there are two
    readings.
    """
    last = _written(items[-1])
    others = [each for item in items[:-1] if (each := _written(item)) and each.scale == 1] if last else []
    if not last or len(others) < len(items) - 1:
        return [items]
    has_own_unit = any(each.amount.unit for each in others)
    shares_unit = last.amount.unit and last.is_number_first and not has_own_unit
    readings = [[each.having(each.digits, last.amount) for each in others] if shares_unit else items[:-1]]
    # In "from 500 to 2k", the 500 is nearer to 2000 than it is to 2.
    if last.scale > 1 and all(each.digits**2 < last.digits * last.amount.figure for each in others):
        readings.append(
            [x.having(x.digits * last.scale, (last if shares_unit else x).amount) for x in others]
        )
    return [[*reading, last.literal] for reading in readings]


def with_shared_length(sides: Node, last: Node) -> list[Node]:
    """Gives the last side's unit to the others, as in "40 x 30 x 20 cm", if they are plain numbers."""
    length = written_amount(last)
    if not length or length.unit.kind != "length":
        return []
    if not all(is_applied(x, "*") or (isinstance(x, Literal) and x.gives == NUMBER) for x in walk(sides)):
        return []

    def measured(node: Node, operands: list[Node]) -> Node:
        if side := written_amount(node):
            return Literal(Amount(side.number, (length.parts or [length])[0].unit), node.place, "")
        return apply("*", operands, node.place)

    return [fold(sides, measured)]


def _written(node: Node) -> _Written | None:
    if not (isinstance(node, Literal) and isinstance(amount := node.value, Amount)) or amount.style:
        return None
    start = re.search(r"\.?\d", node.text)
    number = scan_number(node.text, start.start()) if start else None
    if not (number and isinstance(number.value, Fraction) and number.value):
        return None
    scale = amount.figure / number.value
    return _Written(node, amount, number.value, scale) if scale == 1 or scale in SCALES.values() else None


def _has_ending(node: Node) -> bool:
    """A quick test of whether a literal may be written with a unit or a scale."""
    return isinstance(node, Literal) and not node.text.replace(".", "").isdecimal()


def _bracketed(node: Node) -> Node:
    return apply("()", [node], node.place)


def _edge(node: Node, side: int) -> Node:
    """The first (0) or last (-1) operand of a run of operators."""
    while is_applied(node, "+", "-", "*", "/", "of", "off", "at", "tip", "tax"):
        node = node.operands[side]
    return node


def _addition(source: Source, node: Apply, left: Node, right: Node) -> list[Node]:
    """The readings of a sum or a difference.

    In "$80 + 15% / 4" the whole bill may be shared. There is no such reading for "+ 6% / 12" or "+ 6%/4",
    which is how a yearly rate is divided.
    """
    if _is_for_each(source, right) and any(is_applied(each, "*", "at") for each in walk(left)):
        return [Refused(_FOR_EACH, right.place, node.gives)]
    if item := _as_item_of_its_own(node, left, right):
        return [apply(node.name, [_bracketed(left), right], node.place), item]
    if not (is_applied(right, "/") and right.operands[0].gives == PERCENTAGE and right.place > 0):
        return [node]
    share, ways = right.operands
    count, whole = written_amount(ways), source.amount_in(left)
    is_rate = count and not count.unit and source.text.startswith("/", right.place)
    if is_rate and count and (count.figure >= 12 or source.text[right.place - 1] != " "):
        return [node]
    if ways.gives not in (NUMBER, COUNT) or left.gives == PERCENTAGE or (whole and whole.figure == 1):
        return [node]
    return [
        apply(node.name, [left, _bracketed(right)], node.place),
        apply("/", [apply(node.name, [left, share], node.place), ways], right.place),
    ]


def _is_for_each(source: Source, node: Node) -> bool:
    """Whether it is a written sum of money with "each" after it, as in "£2 each" and "£2 fee each"."""
    if not (isinstance(node, Literal) and node.gives == MONEY and node.text):
        return False
    following = source.tokens[source.tokens.after(node.place + len(node.text))]
    return following.word == "each" or (
        following.word.isalpha() and source.tokens[following.next].word == "each"
    )


def _as_item_of_its_own(node: Apply, left: Node, right: Node) -> Node | None:
    """The reading of "£100 less 10% + £50 less 20%" in which each percentage is of its own item."""
    if not (right.gives == PERCENTAGE and is_applied(left, "+") and left.operands[1].gives != PERCENTAGE):
        return None
    earlier, item = left.operands
    if not (is_applied(earlier, node.name) and earlier.operands[1].gives == PERCENTAGE):
        return None
    return apply(
        "+", [earlier, apply("()", [apply(node.name, [item, right], node.place)], item.place)], left.place
    )


def _subtraction(source: Source, node: Apply, left: Node, right: Node) -> list[Node]:
    """Refuses a dash that may mean "to", as in 22:00 - 06:00 and $2-3 million."""
    if not source.text.startswith("-", node.place):
        return _addition(source, node, left, right)
    if left.gives in (DAY, TIME, CLOCK) and may_be_span(left, right, source.today):
        return [Refused(SPAN_OR_DIFFERENCE, node.place, node.gives)]
    if any(isinstance(end, Literal) and re.fullmatch(r"0\d{3}", end.text) for end in (left, right)):
        return [
            Refused("these look like times of day. Write them like 07:30 to 19:30", node.place, node.gives)
        ]
    ends = _edge(left, -1), _edge(right, 0)
    low, high = map(_written, ends) if any(map(_has_ending, ends)) else (None, None)
    if low and high and low.digits < high.digits:
        is_tight = " " not in source.text[node.place - 1 : node.place + 2]
        if high.scale > low.scale or (
            is_tight and bool(low.amount.unit.above) != bool(high.amount.unit.above) and high.is_number_first
        ):
            cause = "this could be a subtraction or a range. Write both numbers in full, with spaces"
            return [Refused(cause, node.place, node.gives)]
    return _addition(source, node, left, right)


def _division(source: Source, node: Apply, left: Node, right: Node) -> list[Node]:
    """The readings of a division. In log(a)/log(b) the base cancels."""
    if logarithm := _as_one_logarithm(left, right):
        return [logarithm]
    if source.tokens.splits_fraction(node.place) and (
        whole := _with_whole_fraction(source, node, left, right)
    ):
        return [
            node._replace(operands=tuple(_bracketed(x) if is_applied(x, "^") else x for x in node.operands)),
            whole,
        ]
    if is_applied(left, "/") and _is_rate_after_slash(source, node, left, right):
        return _with_either_divisor(node, left, right)
    bottom = _written(right) if _has_ending(right) else None
    if bottom and bottom.amount.unit.kind == "angle" and is_applied(_edge(left, -1), "pi"):
        return [_with_ending_outside(node, left, bottom)]  # In pi/2 rad the unit is for the whole quotient.
    if whole := _with_unit_outside(source, node, left, right):
        return [node._replace(operands=(left, _bracketed(right))), whole]
    top = _written(left) if bottom else None
    return [node, *_with_other_scale(source, node, top, bottom)] if top and bottom else [node]


def _with_whole_fraction(source: Source, node: Apply, left: Node, right: Node) -> Node | None:
    """The reading in which a power does not split a fraction.

    There is one if the power is in words, as in "3/4 squared", or if the root of the whole fraction is exact,
    as in 27^2/3 and √9/16. Nobody writes the power 1 either, so 2^1/2 has one.
    """
    if is_applied(right, "^") and _is_whole(left) and _is_whole(right.operands[0]):
        fraction = node._replace(operands=(left, right.operands[0]))
        is_in_words = source.text[right.place].isalpha()
        return right._replace(operands=(fraction, right.operands[1])) if is_in_words else None
    if not (is_applied(left, "^", "sqrt", "cbrt") and _is_whole(right)):
        return None
    *base, last = left.operands
    top = last.operands[0] if is_applied(last, "negate") else last
    if not _is_whole(top):
        return None
    if base:
        is_exact = math.gcd(int(top.text), int(right.text)) == 1 and _has_exact_root(base[0], int(right.text))
        is_likely = is_exact or top.text == "1" or source.text[left.place].isalpha()
    else:
        is_likely = _has_exact_root(top, 2 if left.name == "sqrt" else 3)
    return left._replace(operands=(*base, node._replace(operands=(last, right)))) if is_likely else None


def _has_exact_root(node: Node, degree: int) -> bool:
    number = int(node.text) if _is_whole(node) else 0
    return bool(number) and 1 < degree < 10 and round(number ** (1 / degree)) ** degree == number


def _with_other_scale(source: Source, node: Apply, top: _Written, bottom: _Written) -> list[Node]:
    """In 1/2 million the scale may be for the whole fraction, and in £2bn / 67m the m may be million."""
    for index, (one, other) in enumerate(((top, bottom), (bottom, top))):
        if other.scale > 1 and re.fullmatch(r"[\d.]+m", one.literal.text):
            operands = list(node.operands)
            operands[index] = Literal(Amount(one.digits * SCALES["million"]), one.literal.place, "")
            return [node._replace(operands=tuple(operands))]
    is_small = not top.amount.unit and top.amount.figure < 10 and bottom.digits < 10
    is_scaled = bottom.scale > 1 or bottom.amount.is_percentage
    is_fraction = is_small and is_scaled and source.tokens.splits_fraction(node.place)
    return [_with_ending_outside(node, top.literal, bottom)] if is_fraction else []


def _with_unit_outside(source: Source, node: Apply, left: Node, right: Node) -> Node | None:
    """The reading of "(70 + 72)/2 kg" and "1/(1/2 + 1/3) ohms" in which the unit is for the whole quotient.

    There is none for a count or a time after a spaced slash, as in "(500 + 300) / 12 months".
    """
    bottom = _written(right) if _has_ending(right) and not isinstance(left, Literal) else None
    one = written_amount(right.operands[1]) if is_applied(right, "unit") else bottom and bottom.amount
    if not (one and one.unit.above and one.unit.dimension and node.place > 0) or one.unit.kind == "thing":
        return None
    is_spaced = source.text[node.place - 1] == " "
    if is_spaced and (one.unit.kind == "time" or isinstance(left, Name)):
        return None
    if not all(isinstance(each, Apply) or each.gives == NUMBER for each in walk(left)):
        return None
    if bottom:
        return _with_ending_outside(node, left, bottom)
    assert isinstance(right, Apply)
    return apply("unit", [node._replace(operands=(left, right.operands[0])), right.operands[1]], node.place)


def _multiplication(source: Source, node: Apply, left: Node, right: Node) -> list[Node]:
    """Adds the reading in which the product divides, as in "6 / 1.5 × 10^3" and "9 m² / 30 cm × 30 cm".

    A whole number and a * are read as a program would, unless the dividend has a power of ten too.
    """
    if not (is_applied(left, "/") and (divisor := written_amount(left.operands[1]))):
        return [node]
    if _is_length(right) and _covers_space(source, left.operands[0]):
        is_shared = source.tokens[node.place].word in ("x", "×", "by")
        sides = [
            *(with_shared_length(left.operands[1], right) * is_shared),
            *filter(_is_length, left.operands[1:]),
        ]
        if sides:
            tile = left._replace(operands=(left.operands[0], sides[0]))
            return [_with_either_divisor(node, left, right)[0], _with_either_divisor(node, tile, right)[1]]
    if not _is_power_of_ten(right):
        return [node]
    is_scientific = divisor.figure.denominator > 1 or any(map(_is_power_of_ten, walk(left)))
    if divisor.unit or not (is_scientific or source.tokens[node.place].word in ("x", "×")):
        return [node]
    return _with_either_divisor(node, left, right)


def _is_length(node: Node) -> bool:
    return bool((amount := written_amount(node)) and amount.unit.kind == "length")


def _covers_space(source: Source, node: Node) -> bool:
    """Whether it is an area or a volume, or is made of several lengths."""
    amounts = filter(None, map(source.amount_in, walk(node)))
    powers = [power if root == "meter" else 0 for x in amounts for root, power in x.unit.dimension]
    return all(powers) and sum(powers) > 1


def _with_either_divisor(node: Apply, quotient: Apply, last: Node) -> list[Node]:
    """The two readings of a / b * c or a / b / c. The divisor is b alone, or all that follows the slash."""
    dividend, divisor = quotient.operands
    rest = apply(node.name, [divisor, last], node.place)
    return [
        apply(node.name, [_bracketed(quotient), last], node.place),
        apply("/", [dividend, _bracketed(rest)], quotient.place),
    ]


def _is_whole(node: Node) -> TypeGuard[Literal]:
    return isinstance(node, Literal) and node.text.isdecimal() and len(node.text) < 15


def _is_power_of_ten(node: Node) -> bool:
    node = node.operands[0] if is_applied(node, "unit") else node
    return is_applied(node, "^") and isinstance(base := node.operands[0], Literal) and base.text == "10"


def _as_one_logarithm(left: Node, right: Node) -> Node | None:
    """log(a)/log(b) as log(a, b), with any factor or sign that stands before it."""
    outer = left if is_applied(left, "*", "negate") else None
    top = outer.operands[-1] if outer else left
    if not (is_applied(top, "log") and is_applied(right, "log")) or top.operands[1:] or right.operands[1:]:
        return None
    whole = apply("log", [*top.operands, *right.operands], top.place)
    return outer._replace(operands=(*outer.operands[:-1], whole)) if outer else whole


def _is_rate_after_slash(source: Source, node: Apply, left: Apply, right: Node) -> bool:
    """Whether the spacing of "200 mg / 100 mg/2 ml" makes its last two amounts look like one rate."""
    if min(left.place, node.place) < 1:
        return False
    is_spaced_so = source.text[left.place - 1] == " " and source.text[node.place - 1] != " "
    return is_spaced_so and all((x := written_amount(each)) and x.unit for each in (left.operands[1], right))


def _power(source: Source, node: Apply, base: Node, right: Node) -> list[Node]:
    """Adds the reading in which a unit or scale is for the whole power, as in 10^3 m and 2^2 dozen.

    It refuses ^ after a hexadecimal or binary number, where programs use it for exclusive or.
    """
    if (
        isinstance(base, Literal)
        and base.text[:2] in ("0x", "0b")
        and source.text.startswith("^", node.place)
    ):
        return [Refused("^ could be a power or an exclusive or. Write ** or xor", node.place, node.gives)]
    exponent = _written(right) if _has_ending(right) else None
    if exponent and (exponent.scale > 1 or exponent.amount.unit.dimension):
        return [node, _with_ending_outside(node, base, exponent)]
    return [node]


def _with_ending_outside(node: Apply, left: Node, right: _Written) -> Node:
    digits = Literal(Amount(right.digits), right.literal.place, "")
    ending = Literal(right.amount._replace(number=right.scale), -1, "")
    return apply(
        "unit" if right.amount.unit else "*", [node._replace(operands=(left, digits)), ending], node.place
    )


def _bits(source: Source, node: Apply, left: Node, right: Node) -> list[Node]:
    """Gives both groupings of two different bitwise operators, as languages differ on which comes first."""
    if not is_applied(left, *_BITS) or left.name == node.name:
        return [node]
    inner = apply(node.name, [left.operands[1], right], node.place)
    return [node, apply(left.name, [left.operands[0], inner], left.place)]


def _unit(source: Source, node: Apply, value: Node, unit: Node) -> list[Node]:
    one = written_amount(unit)
    if one and one.unit.kind == "angle" and is_applied(value, "sin", "cos", "tan"):
        return [Refused("put the unit on the angle, as in sin(30 deg)", node.place, node.gives)]
    return [node]


def _conversion(source: Source, node: Apply, value: Node, wanted: Node, *others: Node) -> list[Node]:
    """Reads kilograms as a weight when they are converted to or from a force. The result says so.

    In "6 x 4 inches in cm", each side may be what is converted.
    It refuses a Canadian's "$100 in USD", since the $ must be meant for their own dollar.
    """
    amount, target = written_amount(value), wanted.value if isinstance(wanted, Literal) else None
    if is_applied(value, "*") and (sides := _as_sides(source, value)):
        return [node, node._replace(operands=(apply("[]", sides, value.place), wanted, *others))]
    if not (amount and isinstance(target, Target) and target.meanings):
        return [node]
    if amount.unit == target.meanings[0] and (own := _own_currency(source, amount.unit, target.meanings[0])):
        return [
            Refused(f"both sides were read as {amount.unit.name()}. If one is {own}, write that", node.place)
        ]
    if target.meanings[0].kind == "force" and amount.unit.name() == "kilograms":
        value = Literal(Amount(amount.number, read_unit("kgf")[0]), value.place, "")
    elif amount.unit.kind == "force" and target.meanings[0].name() == "kilograms":
        wanted = Literal(Target([read_unit("kgf")[0]]), wanted.place, "kgf")
    else:
        return [node]
    return [node._replace(operands=(value, wanted, *others))]


def _as_sides(source: Source, area: Apply) -> list[Node]:
    """The two lengths of "6 x 4 inches". There are none if it could be no room or picture, as 4 x 400 m."""
    first, last = area.operands
    a, b = written_amount(first), written_amount(last)
    if not (a and b and source.tokens[area.place].word in ("x", "×") and b.unit.size.factor <= 1):
        return []
    sides = with_shared_length(first, last) if max(a.figure, b.figure) <= 5 * min(a.figure, b.figure) else []
    return [*sides, last] if sides else []


def _own_currency(source: Source, *sides: Unit) -> str:
    """The user's own currency, if a side has its sign or name but was read as another. It may be empty."""
    typed = [side.terms[0].typed for side in sides if side.kind == "money"]
    others = [code for spelling in typed for code in currencies.meanings(spelling)[1:]] if all(typed) else []
    return next((code for code in others if code[:2] == source.home.country), "")


def _rounding(source: Source, node: Apply, value: Node, *places: Node) -> list[Node]:
    """Adds the reading of "1.26 million to 1 dp" in which the millions are rounded."""
    written = _written(value) if places and _has_ending(value) else None
    if not written or written.scale == 1:
        return [node]
    digits, scale = written.having(written.digits, written.amount), Literal(Amount(written.scale), -1, "")
    return [node, apply("*", [node._replace(operands=(digits, *places)), scale], node.place)]


def _factorial(source: Source, node: Apply, value: Node) -> list[Node]:
    if source.text[node.place - 1 : node.place + 1] == "!!":
        return [Refused("!! is not supported. Write (n!)! for the factorial of a factorial", node.place)]
    return [node]


_RIVALS: dict[str, Callable[..., list[Node]]] = {
    "+": _addition,
    "-": _subtraction,
    "*": _multiplication,
    "/": _division,
    "^": _power,
    "to": readings_of_span,
    "until": with_either_midnight,
    "in": _conversion,
    "unit": _unit,
    "factorial": _factorial,
    "round": _rounding,
    **dict.fromkeys(_BITS, _bits),
}


def as_added(node: Node, share: Amount, whole: Amount) -> Amount:
    """The amount to add or take away. In "£90 less a third", it is a third of the £90."""
    number = share.number
    if share.unit.terms or not isinstance(number, Fraction) or not 0 < number.numerator < number.denominator:
        return share
    is_money, written = whole.unit.has("money"), node.text if isinstance(node, Literal) else ""
    in_words = bool(re.search("(?i)[a-z]{4}", written))
    in_digits = any(sign in written for sign in FRACTION_SIGNS) or (
        is_applied(node, "/") and all(map(written_amount, node.operands))
    )
    if in_words and is_money:
        return Amount(number * 100, named("percent"))
    if (in_digits and is_money) or (in_words and not whole.unit and whole.figure > 1):
        part = str(number) if number.denominator < 1000 else show_written(share)
        raise Ambiguous(
            f"this could be {part} itself, or that share of the amount before it. "
            f"For a share, multiply by (1 + {part}) or (1 - {part})"
        )
    return share
