"""A rate's period and convention, held against the textbook formulas in floating point."""

from math import log

import pytest

from tests.exact import Tools
from tool_agent import ToolError


def worked(line, region="none"):
    return Tools(region).ask(f"/calc {line}")


def instalment(principal, each, count):
    return principal * each / (1 - (1 + each) ** -count)


EFFECTIVE, NOMINAL, CANADIAN = 1.12 ** (1 / 12) - 1, 0.01, 1.06 ** (1 / 6) - 1


@pytest.mark.parametrize(
    ("region", "money", "rate", "each", "remark"),
    [
        ("US", "£", "apr(12%)", EFFECTIVE, "effective"),
        ("DE", "€", "apr(12%)", EFFECTIVE, "effective"),
        ("GB-SCT", "", "apr(11%) + 1%", EFFECTIVE, "effective"),
        ("US", "$", "apr(12%)", NOMINAL, "nominal"),
        ("GB", "£", "apr(compounded(12%, monthly))", NOMINAL, "nominal"),
        ("GB", "£", "compounded(apr(12%), monthly)", NOMINAL, "nominal"),
        ("GB", "£", "12% per year", NOMINAL, "compounded monthly"),
        ("GB", "£", "1% per month", NOMINAL, "compounded monthly"),
        ("GB", "£", "0.25% per week", 1.0025 ** (52 / 12) - 1, "compounded weekly"),
        ("none", "C$", "mortgage_rate(12%)", CANADIAN, "Canadian"),
        ("CA-ON", "$", "apr(mortgage_rate(12%))", CANADIAN, "Canadian"),
        ("CA", "US$", "mortgage_rate(12%)", NOMINAL, "compounded monthly"),
        ("US", "$", "mortgage_rate(12%)", NOMINAL, "compounded monthly"),
        ("US", "$", "compounded(12%, semiannually)", CANADIAN, "compounded semiannually"),
    ],
)
def test_every_function_honours_the_rate(region, money, rate, each, remark):
    payment, grown = instalment(1000, each, 24), (1 + each) ** 24
    for line, value in {
        f"payment({money}1000, {rate}, 2 years)": payment,
        f"total_interest({money}1000, {rate}, 2 years)": 24 * payment - 1000,
        f"balance({money}1000, {rate}, 2 years, 1 year)": payment / instalment(1, each, 12),
        f"loan_size({money}50 per month, {rate}, 2 years)": 50 / instalment(1, each, 24),
        f"payoff_time({money}1000, {rate}, {money}50 per month)": -log(1 - 20 * each) / log(1 + each),
        f"savings({money}50 per month, {rate}, 2 years)": 50 * (grown - 1) / each,
        f"saving_needed({money}1000, {rate}, 2 years)": 1000 * each / (grown - 1),
    }.items():
        result = worked(line, region)
        assert float(result.value) == pytest.approx(value), line
        assert remark in result.text


@pytest.mark.parametrize(
    ("line", "value", "words"),
    [
        ("npv(1% per month, -1000, 500, 600)", -1000 + 500 / 1.01 + 600 / 1.01**2, "one month apart"),
        ("npv(compounded(12%, monthly), 0, 100)", 100 / 1.01**12, "one year apart"),
        ("doubling_time(1% per month)", log(2) / log(1.01), "months"),
        ("doubling_time(5% per hour)", log(2) / log(1.05), "hours"),
        ("future_value($100, 2% per week, 3 weeks)", 100 * 1.02**3, "compounded weekly"),
        ("future_value(£100, apr(12%), 1 year, monthly)", 100 * 1.01**12, "nominal"),
        ("simple_interest($100, 2% per month, 1 year)", 24, "simple"),
    ],
)
def test_a_rate_has_its_period(line, value, words):
    result = worked(line)
    assert float(result.value) == pytest.approx(value)
    assert words in result.text


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("apr(1% per month)", "for a year"),
        ("fv($1, compounded(5%, daily), 1 year, monthly)", "say once"),
        ("simple_interest($1, compounded(5%, daily), 1 year)", "not compounded"),
        ("fv($1, 5% per km, 1 year)", "a percentage belongs"),
    ],
)
def test_a_rate_that_contradicts_itself_is_refused(line, cause):
    with pytest.raises(ToolError, match=cause):
        worked(line)
