"""Every real root of a polynomial, and equations that are large or hold other functions."""

from fractions import Fraction
from math import pi, sqrt

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.exact import ask
from tool_agent import ToolError
from tool_agent.calc.equations import solve
from tool_agent.calc.evaluate import evaluate
from tool_agent.calc.tree import Equation, Literal, Name, apply
from tool_agent.calc.work import Surroundings, Work
from tool_agent.quantities.reals import Reals
from tool_agent.quantities.values import Amount


def roots(*lines):
    return [quantity.value for quantity in ask(*(f"/calc {line}" for line in lines)).quantities]


@given(st.lists(st.fractions(-50, 50, max_denominator=12), min_size=1, max_size=7), st.booleans())
def test_rational_roots_are_all_found_exactly(wanted, has_complex):
    factors = [f"(x - ({root}))" for root in wanted] + ["(x^2 + 1)"] * has_complex
    assert [root.number for root in roots(f"solve {' * '.join(factors)} = 0")] == sorted(set(wanted))


@pytest.mark.parametrize(
    ("equation", "wanted"),
    [
        ("x^3 - 33x^2 + 362x - 1320 = 0", [10, 11, 12]),
        ("x^4 - 5x^2 + 6 = 0", [-sqrt(3), -sqrt(2), sqrt(2), sqrt(3)]),
        ("(x^2 - 2) * (x^2 - 2.000001) = 0", [-sqrt(2.000001), -sqrt(2), sqrt(2), sqrt(2.000001)]),
        ("x^2 - 2*sqrt(2)*x + 2 = 0", [sqrt(2)]),
        ("x * (x - pi) * (x - 3.2) = 0", [0, pi, 3.2]),
        ("500*(1+x)^8 = 900", [-1 - 1.8**0.125, 1.8**0.125 - 1]),
        ("x^3 = 8e45", [2e15]),
        ("(x^3 - x)/(x - 1) = 0", [-1, 0]),
        ("100 + 5% * x = 101", [20]),
    ],
)
def test_every_real_root(equation, wanted):
    assert [float(root.figure) for root in roots(f"solve {equation}")] == pytest.approx(wanted, rel=1e-12)


@pytest.mark.parametrize(
    ("equation", "cause"),
    [
        ("x^4 + 1 = 0", "no solution among"),
        ("x + 1/0 = 3", "division by zero"),
        ("x + 3 kg = 5 m", "different"),
    ],
)
def test_the_cause_of_having_no_root_is_named(equation, cause):
    with pytest.raises(ToolError, match=cause):
        roots(f"solve {equation}")


def test_the_unknown_takes_the_unit_that_its_name_has():
    (rate,) = roots("x = 5%", "solve payment($2100, x, 2 months) = $1210")
    assert rate.is_percentage and rate.number == 120


@pytest.mark.parametrize("step", ["()", "abs"])
def test_a_part_that_is_shared_is_worked_out_once(step):
    """Written out, the tree would have 2 to the power 60 leaves."""

    def number(value):
        return Literal(Amount(Fraction(value)), 0, "")

    tree, constant = Name("x", 0, is_own=True), number(3)
    for _ in range(60):
        tree, constant = apply(step, [apply("+", [tree, tree], 0)], 0), apply("+", [constant, constant], 0)
    work = Work(Surroundings(), Reals())
    work.evaluate, work.answer, work.finish = evaluate, None, None
    found = solve(work, Equation(tree, constant, "x"))
    assert [root.number for root in getattr(found, "values", [found])] == ([3] if step == "()" else [-3, 3])
