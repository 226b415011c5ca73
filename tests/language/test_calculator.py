import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from pathlib import Path

import pytest

from tests.exact import calculator, read
from tool_agent.core.tool import Call
from tool_agent.errors import ToolError

CASES = list(map(json.loads, (Path(__file__).parent / "cases/calculator.jsonl").read_bytes().splitlines()))


def table(text):
    """Rows of `expression -> expected`."""
    return [tuple(part.strip() for part in row.split(" -> ")) for row in text.strip().splitlines()]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["input"]["expression"])
def test_case(case):
    if case.get("error"):
        with pytest.raises(ToolError):
            calculator(**case["input"])
    else:
        assert Decimal(calculator(**case["input"]).value) == Decimal(case["value"])


@pytest.mark.parametrize(
    ("expression", "value"),
    table("""
        Math.PI * 2 -> 6.2831853071795864769
        np.log(1) + math.log(8, 2) -> 3
        5x3 -> 15
        5 x -3 -> -15
        (1+2)(3+4) -> 21
        2[3 + {4 - 1}] -> 12
        2√9 -> 6
        ８ − ２ ＊ 3 -> 2
        2⁻¹ + 3 squared -> 9.5
        square root of 16 plus 2 to the power of 3 -> 12
        10 divided by 4 -> 2.5
        |2 - 5| -> 3
        0xff + 0b11 -> 258
        = $5.50 * 3 = ? -> 16.5
        5€ + 3€ -> 8
        ₹12,34,567 + 1 lakh -> 1334567
        1 000 000 / 5k -> 200
        1 1/2 + 2½ -> 4
        1200/12/4 -> 25
        15 percent of 80 -> 12
        10% off 20% off 50 -> 36
        33 1/3% of 90 -> 30
        2/3 of 90 -> 60
        20 * 15% of 100 -> 300
        200+10%-5 -> 215
        200 + 10% + 5% -> 231
        200 + (10% + 5%) -> 230
        200 + 10% * 200 -> 220
        200 + max(10%, 5%) -> 220
        100 * (1 + 12%/12)^2 -> 102.01
        50 / 25% -> 200
        10%3 -> 1
        7 % -3 -> -2
        (2^10)%(3+4) -> 2
        mod(7, 3) + 7 div 2 -> 4
        max(1,000, 900) -> 1000
        sqrt(1,024) -> 32
        round(1,234.567, 2) -> 1234.57
        gcd(120,180) + lcm(4,6) -> 72
        sum([1,2,3]) -> 6
        median(4, 1, pi, 2, 3) + AVG(1, 2) + min(3, e, 1) -> 5.5
        comb(52, 5) + perm(5, 2) -> 2598980
        hypot(3, 4) + root(81, 4) + cbrt(-27) -> 5
        round(-2.5) -> -3
        round(1250, -2) -> 1300
        round(pi, 25) -> 3.1415926535897932384626434
        ceil(-1.5) + trunc(-1.5) + floor(-1.5) + sign(-4) -> -5
        log(8, 4) -> 1.5
        TAN(135°) + cot(45°) + sec(60°) + csc(-30°) -> 0
        sin(90° - 60) -> 0.5
        sin(pi degrees) -> 0.054803665148789530888
        degrees(atan2(-1, -1)) -> -135
        degrees(acos(-1)) -> 180
        sin(1e22) -> -0.85220084976718880177
        asinh(sinh(2)) + acosh(cosh(3)) + atanh(tanh(4)) -> 9
        phi^2 - phi + tau/pi -> 3
        (1 + 1/1e9)^1e9 -> 2.7182818270999043224
        ceil(sqrt(2)^2) -> 2
        floor(sqrt(10^200 - 1)) - 10^100 -> -1
    """),
)
def test_value(expression, value):
    assert calculator(expression).value == value


@pytest.mark.parametrize(
    ("expression", "text"),
    table("""
        15% of 240 -> 15% of 240 = 36
        math.sqrt(2) -> sqrt(2) ≈ 1.4142135623730950488
        1,250×12 -> 1250 * 12 = 15000
        2 million * 3 -> 2 million * 3 = 6000000
        1/2 ÷ 3/4 -> 1/2 / (3/4) = 2/3 ≈ 0.66666666666666666667
        -(1+1)^2 -> -((1 + 1)^2) = -4
        2**3**2 -> 2^(3^2) = 512
        2²! -> (2^2)! = 24
        max(1,250) -> max(1, 250) = 250
        10% + 5% -> 10% + 5% = 15%
        200 + 10% -> 200 + 10% = 220 (a percentage added or taken away is of the amount before it)
        -7 % 3 -> -7 mod 3 = 2 (the remainder has the divisor's sign)
        -7 // 2 -> -7 // 2 = -4 (// rounds down)
        (-8)^(1/3) -> (-8)^(1/3) = -2 (this is the real root of the negative number)
        sin 30° -> sin(30 degrees) = 0.5
        sin(30) -> sin(30) ≈ -0.98803162409286178999 (angles are in radians unless marked deg)
        30° * 3 -> 30 degrees * 3 = 90 degrees
        ln(e) - 1 -> ln(e) - 1 ≈ 0 (numbers that agree to 1200 places were taken as equal)
        exp(100) -> exp(100) ≈ 2.6881171418161354484e43
        1e-70 * 2 -> 1e-70 * 2 = 2e-70
        1.05^360 -> 1.05^360 ≈ 42476396.408680020396
        10000! -> 10000! ≈ 2.8462596809170545189e35659 (35660 digits)
    """),
)
def test_text(expression, text):
    assert calculator(expression).text == text


@pytest.mark.parametrize(
    ("expression", "character", "cause"),
    table("""
        1 + 2/0 -> 6 -> division by zero
        1/sin(pi) -> 2 -> division by zero
        2 * tan(90 deg) -> 5 -> undefined at this angle
        0^0 -> 2 -> undefined
        sqrt(-4) -> 1 -> not a real number
        asin(2) -> 1 -> from -1 to 1
        log(5, 1) -> 1 -> base
        2.5! -> 4 -> whole numbers
        comb(5, 52) -> 1 -> total first
        1 + log(100) -> 5 -> needs a base
        2 * 3,14 -> 6 -> comma
        max(1,250, 900) -> 5 -> comma
        e^2pi -> 4 -> exponent
        24 ÷ 4 of 3 -> 8 -> a fraction belongs
        3 of 4 -> 3 -> percentage
        sin(30) degrees -> 9 -> on the angle
        2x + 3 -> 2 -> 'x' has no value
        15% 240 -> 3 -> % of
        10 percent 3 -> 12 -> operator is missing
        7%-3 -> 3 -> ambiguous
        10% + 5% of 200 -> 5 -> ambiguous
        100 * (1 + 5% + 3%) -> 15 -> add or compound
        $5 * $3 -> 4 -> money times money
        5!! -> 3 -> not supported
        100 200 -> 1 -> operator is missing
        1 + 2) -> 6 -> closes nothing
        sqrt(1, 2) -> 1 -> 1 argument
        2 + 2 = 4 -> 7 -> equation
        2027-03-04 + 5 -> 12 -> a duration
        03/04/27 -> 1 -> looks like a date
        3 %% 2 -> 4 -> percentage
        9**9**9 -> 2 -> too large
        100000! -> 7 -> too large
        1e999999999 -> 1 -> too large
        0.5^1e9 -> 4 -> too close to zero
        floor(1 - exp(-9000)) -> 1 -> cannot be made certain
        (1 + exp(-9000)) - 1 -> 18 -> cannot be made certain
        cos(1e-2000) - 1 -> 14 -> cannot be made certain
    """),
)
def test_refusal_gives_the_place_and_the_cause(expression, character, cause):
    with pytest.raises(ToolError, match=f"^At character {character} .*{cause}"):
        calculator(expression)


def test_a_rate_that_is_a_long_fraction_is_shown():
    result = calculator(f"250 JPY in USD if {'1' * 30} USD = 125 JPY")
    assert result.value == "2" * 30 and f"125/{'1' * 30}" in result.text
    assert "1.7857142857142857143e-4999 JPY" in calculator("25 JPY in USD if 7e5000 USD = 125 JPY").text


@pytest.mark.parametrize(
    ("expression", "cause"),
    [
        ("", "At the end: a number is missing"),
        ("(1 + 2", "At the end: '\\)' is missing"),
        ("exp(2 km in m and miles)", "not several values"),
        ("interest on a $2100 loan at 10% for 1e9992 years, paid annually", "too"),
        ("£5 + 1/7e5000", "could be 1.4285714285714285714e-5001 itself"),
        ("1+" * 5000 + "1", "too long"),
        ("(" * 1000 + "1" + ")" * 1000, "nested too deeply"),
        ("+".join(["9999!"] * 100), "too much work"),
        pytest.param("solve x^77 + x = 3\n" * 200, "at most 40 equations", id="200 searches"),
    ],
    ids=lambda text: text[:12],
)
def test_limits(expression, cause):
    with pytest.raises(ToolError, match=cause):
        calculator(expression)


def test_long_input_and_long_results():
    assert calculator("+".join(["19.99"] * 1500)).text.endswith("… = 29985")
    assert Decimal(calculator("2^100000").value) == 2**100000
    assert len(calculator("1.05^360").value.partition(".")[2]) == 720


def test_floor_of_a_logarithm_at_every_boundary():
    assert [calculator(f"floor(ln(10^{k}) / ln(10))").value for k in range(60)] == list(map(str, range(60)))


def test_calls_side_by_side_keep_their_own_precision():
    expressions = ["sin(pi)", "ln(2)", "round(pi, 900)", "sqrt(10^120 + 1) - 10^60"] * 5
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(calculator, expressions)) == list(map(calculator, expressions))


def test_rational_results_do_not_load_mpmath():
    script = (
        "import sys; from tests.exact import calculator;"
        "calculator('sqrt(6.25) + sin(30 deg) + log10(1000) + 1/3'); sys.exit('mpmath' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True, cwd=Path(__file__).parents[2])


@pytest.mark.parametrize(
    "words",
    ["2+2", "15 percent of 80", "1/0", "$5 + €3", "5!", "2pi", "√2", "7 % 3", "mod(7, 3)"],
)
def test_a_calculation_is_recognised(words):
    assert read(words) == Call("calculator", {"expression": words})


@pytest.mark.parametrize(
    "words",
    [
        *["", "42", "-5", "1,250?", "mean times"],
        "I have 2 + 2 apples",
    ],
)
def test_other_words_are_not(words):
    with pytest.raises(ToolError):
        read(words)


@pytest.mark.parametrize(
    ("expression", "value"),
    table("""
        log(8)/log(2) -> 3
        1 - log(2^(3 + 2)) / log(2) * 2 -> -9
        floor(log(10^29)/log(10)) -> 29
        log_2(8) + log₁₀(100) + log base 2 of 16 -> 9
        52 choose 5 -> 2598960
        5C2 + C(5,2) + 5 nPr 2 -> 40
        10 + 20 as a % of 120 -> 0.25
        30 is what percent of 120 -> 0.25
    """),
)
def test_school_spellings(expression, value):
    assert calculator(expression).value == value


@pytest.mark.parametrize(
    "expression",
    ["1/log(8)/log(2)", "2^-log(8)/log(2)", "log(8)/log(2)^2", "log(8)/ln(2)", "log(8)/log(2, 4)"],
)
def test_log_needs_a_base_wherever_it_does_not_cancel(expression):
    with pytest.raises(ToolError, match=r"log needs a base|log takes"):
        calculator(expression)


def test_a_result_carries_the_parts_of_its_sum():
    (quantity,) = calculator("5 * $1.50 + 2 * (3 + 1)").quantities
    assert [(step.figure, step.unit.name()) for step in quantity.steps] == [(7.5, "USD"), (4, ""), (8, "")]
