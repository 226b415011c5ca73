"""What must never change a line's value, and what a line with several readings is told."""

import random
import re
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.exact import Tools, ask
from tests.program import run
from tool_agent import ToolError
from tool_agent.calc import wordings
from tool_agent.calc.examples import examples

LINES = [example.line for example in examples() if "\n" not in example.line]
AMOUNTS = st.sampled_from(["$50", "$7.25", "$1,200", "3 * $4", "$90 / 4"])
TWO_WAYS = {
    "twice 7 minus 4": {"10", "6"},
    "6/2(1+2)": {"9", "1"},
    "1/2 / 3/4": {"0.041666666666666666667", "0.66666666666666666667"},
    "1/2 million": {"500000", "0.0000005"},
    "2^2 dozen": {"48", "16777216"},
    "sin pi/2": {"0", "1"},
    "1 & 2 | 3": {"1", "3"},
    "average of 4 and 8 times 3": {"18", "14"},
    "average of 40, 50 and 60k": {"50000", "20030"},
    "25% discount on $80 plus $5 delivery": {"65", "63.75"},
    "increase 80 by 1/4": {"100", "80.25"},
    "12 x 14 ft": {"168"},
    "1:30 to 4pm": {"2.5", "14.5"},
    "9:00 to 5:30": {"8.5", "20.5"},
    "$1000 at 0% over 10 months": {"100", "1000"},
    "10:30 to 2am": {"3.5", "15.5"},
    "mean(40, 50, 60k)": {"50000", "20030"},
    "4% increased by 50%": {"0.54", "0.06"},
    "12 V^2 / 4 ohm": {"3", "36"},
    "81 kg / 1.8 m squared": {"45", "25"},
    "81 kg / 1.8 m^2": {"45", "25"},
    "50 min / 10k": {"5", "0.005"},
    "1.26 million to 1 dp": {"1260000", "1300000"},
    "£100 less 10% + £50 less 20%": {"112", "130"},
    "6 / 1.5 × 10^3": {"4000", "0.004"},
    "3*10^8 / 5*10^6": {"60000000000000", "60"},
    "3/4 squared": {"0.1875", "0.5625"},
    "square root of 9/16": {"0.1875", "0.75"},
    "9 to the power of 3/2": {"364.5", "27"},
    "4^-1/2": {"0.125", "0.5"},
    "3m / 150k": {"20", "0.00002"},
    "2-1/2 x 4": {"10", "0"},
    "√9/16": {"0.1875", "0.75"},
    "27^2/3": {"243", "9"},
    "27^1/3": {"9", "3"},
    "£3m / 1.5m": {"2", "2000000"},
    "9 m2 / 30cm x 30cm": {"9", "100"},
    "18 m2 / 600 x 600mm": {"0.018", "50"},
    "3m x 3m / 300mm by 300mm": {"9", "100"},
    "(70 + 72)/2 kg": {"71"},
    "1/(1/4 + 1/4) ohms": {"2"},
    "200 mg / 100 mg/2 ml": {"1", "4"},
    "$80 + 15% / 4": {"83", "23"},
    "£80 less 10% divided by 4": {"78", "18"},
    "if 3 workers take 12 days, how long do 4 workers take": {"9", "16"},
    "$100 split 4 ways + $50 split 2 ways": {"50", "37.5"},
}


@pytest.fixture(autouse=True)
def noon_on_a_friday(time_machine, monkeypatch):
    monkeypatch.setenv("TZ", "UTC")
    time_machine.move_to(datetime(2027, 1, 1, 12, tzinfo=UTC), tick=False)


def outcome(*lines, tools=None):
    try:
        return (tools.ask if tools else ask)(*(f"/calc {line}" for line in lines)).text
    except ToolError as error:
        return f"refused: {error}"


def value(*lines):
    try:
        return ask(*(f"/calc {line}" for line in lines)).value
    except ToolError:
        return None


@pytest.mark.parametrize(("line", "values"), TWO_WAYS.items())
def test_each_reading_is_shown_in_a_form_that_can_be_typed(line, values):
    first, *forms = outcome(line).splitlines()
    assert "two readings" in first and len(forms) == 2
    assert {value(re.split(" [=≈] ", form.strip())[0]) for form in forms} == values


@pytest.mark.parametrize("seed", range(2))
def test_the_order_of_the_wordings_means_nothing(seed):
    lines, rows = [*LINES, *TWO_WAYS], wordings.wordings()
    before, original = [outcome(line) for line in lines], rows.copy()

    def use(order):
        rows[:] = order
        for table in wordings._index, wordings._grammar, wordings.operators:
            table.cache_clear()

    use(random.Random(seed).sample(original, len(original)))
    try:
        assert [outcome(line) for line in lines] == before
    finally:
        use(original)


@given(st.lists(AMOUNTS, min_size=1, max_size=3), st.data())
def test_a_noun_after_a_percentage_changes_nothing(amounts, data):
    nouns = {"+": ["tip", "VAT", "service charge", "fee"], "-": ["discount", "off", "fee"]}
    steps = data.draw(st.lists(st.tuples(st.sampled_from("+-"), st.integers(1, 40)), min_size=1, max_size=3))
    bare = " + ".join(amounts) + "".join(f" {sign} {n}%" for sign, n in steps)
    named = " + ".join(amounts) + "".join(
        f" {sign} {n}% {data.draw(st.sampled_from(['', *nouns[sign]]))}" for sign, n in steps
    )
    assert value(named) == value(bare) is not None


@given(
    st.sampled_from(["days", "km", "m", "h", "kg", "km/h", "s"]),
    st.integers(2, 9),
    st.integers(1, 2),
    st.data(),
)
def test_the_spaces_around_a_minus_between_amounts_change_nothing(unit, a, b, data):
    before, after = (data.draw(st.sampled_from(["", " "])) for _ in range(2))
    assert value(f"{a} {unit}{before}-{after}{b} {unit}") == value(f"{a} {unit} - {b} {unit}") is not None


@settings(max_examples=400)
@given(
    st.sampled_from(LINES),
    st.sampled_from(["zork", "a", "x", "month", "tip", "rate", "time", "day", "cost", "m"]),
)
def test_a_name_never_changes_the_value_of_a_line_that_does_not_use_it(line, name):
    with_name = outcome(f"{name} = 7", "1 yard", line)
    uses_it = re.search(rf"(?i)(?<![a-z]){name}\b", with_name)
    allowed = [value("1 yard", line), *[None] * bool(re.search(rf"(?i)(?<![a-z]){name}\b", line))]
    assert value(f"{name} = 7", "1 yard", line) in allowed or (uses_it and line.startswith(name))


@given(
    st.sampled_from([*LINES, "15 gallons in litres", "40 mpg in km/L"]),
    st.sampled_from(LINES) | st.just("£1.45/L"),
)
def test_a_later_line_never_changes_an_earlier_one(line, later):
    alone, both = outcome(f"0\n{line}"), outcome(f"0\n{line}\n{later}")
    assert both.startswith("refused") or both.splitlines()[1] == alone.splitlines()[1]


@pytest.mark.parametrize(
    "line", ["twice " * 12 + "1" + " + 1" * 12, "5% more than " * 25 + "1" + " * 2" * 25]
)
def test_a_line_with_very_many_readings_is_refused(line):
    assert "too many ways" in outcome(line)


@pytest.mark.parametrize(
    ("line", "gives"),
    [
        ("€500 + £100 in GBP at 1.17 EUR/GBP", "527.35 GBP"),
        ("€200 + $100 in USD at 1.25", "350.00 USD"),
        ("¥148000 in GBP at 190", "778.95 GBP"),
        ("£100 in JPY at 190", "19000 JPY"),
        ("$100 in NGN at 1500", "150000.00 NGN"),
        ("150000 NGN in USD at 1500", "100.00 USD"),
        ("640 USD to EUR at 1.08", "could be 1.08 EUR per USD or 1.08 USD per EUR"),
        ("€5 + £5 in USD at 1.2", "several other currencies"),
        ("$5 in EUR at 1.17 EUR/CHF", "not between the currencies"),
        ("(100 USD in EUR on 2024-01-02) - (100 USD in EUR on 2025-01-02)", "-5.62 EUR"),
        ("3 ft in cm + 2 ft in cm", "152.4 centimetres"),
        ("10^3 m in km", "1 kilometre"),
        ("12 by 14 ft", "168 square feet"),
        ("4 x 400 m in km", "1.6 kilometres"),
        ("percent change from 500 to 2k", "300%"),
        ("500 mg / 250 mg per 5 ml", "10 millilitres"),
        ("$5000 plus $1000 at 5% for 10 years", "9773.37 USD"),
        ("mortgage $1500 a month at 5% for 30 years", "refused"),
        ("two million and a half", "2500000"),
        ("(20 + 5) °C to °F", "77 °F"),
        ("10 less than half of 50", "= 15"),
        ("$1000 + 6% / 12", "= 1005.00 USD"),
        ("$1000 + 5% for 3 years", "refused"),
        ("80 increased by 25% then decreased by 25%", "= 75"),
        ("Planck constant * speed of light / 500 nm in eV", "2.4796"),
        ("npv(3% per quarter, -2000, 1100, 1200)", "199.076"),
        ("$1000 at 2% per quarter for 2 years", "1171.66 USD"),
        ("$300 a quarter in USD/year", "= 1200.00 USD per year"),
        ("$15-20 per hour * 8 hours", "a subtraction or a range"),
        ("(1/4 Ω + 1/12 Ω)^-1", "two readings"),
        ("2 H * (4 A)^2", "= 32 joules"),
        ("A$4 * 2", "= 8.00 AUD"),
        ("[if k > 2 then k else 0 for k in 1..4]", "= [0, 0, 3, 4]"),
        ("split $96 between 3 with 20% tip", "= 38.40 USD"),
        ("monthly payment on a C$400000 home loan at 5% for 25 years", "two readings"),
        ("10 °C rise in °F", "18 °F difference"),
        ("wage(h) = $20/h * h", "may be the unit or the parameter"),
        ("due(days) = today + days + 30 days", "may be the unit or the parameter"),
        ("[h * $20/h for h in [2, 3] hours]", "may be the unit or the parameter"),
    ],
)
def test_line(line, gives):
    assert gives in outcome(line)


@pytest.mark.parametrize(
    ("region", "gives"),
    [("GB", "2027-04-03"), ("US", "2027-03-04"), ("CA", "ambiguous"), ("none", "ambiguous")],
)
def test_a_region_with_one_order_settles_a_persons_date_but_not_a_models(region, gives):
    tools = Tools(region)
    text = outcome("03/04/2027 + 0 days", tools=tools)
    assert gives in text and ("was read with the" in text) == (gives != "ambiguous")
    with pytest.raises(ToolError, match="ambiguous"):
        tools.by_name["calculator"]("03/04/2027")


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ("days from 3 to 17 March 2027", "'3' was not understood"),
        ("how many Fridays in October 2027", "'Fridays' was not understood"),
        ("days from 5 June 2025 to 20 August", "could be in 2025 or in 2027"),
        ("9am 5 June to 5pm 7 June 2028", "Give the start its year"),
        ("100 W * 24 hours * 1 month", "multiplies two times"),
        ("15-20% tip on $60", "subtraction or a range"),
        ("300 miles / 5 days per week", "two readings"),
        ("£12 and £18 plus 20%", "'and' was not understood"),
    ],
)
def test_a_refusal_names_what_is_wrong_and_not_the_first_word(line, told):
    with pytest.raises(ToolError, match=told):
        ask(line)


def test_a_plain_sum_is_told_its_one_mistake():
    with pytest.raises(ToolError, match=r"^At character 1 .*'total' has no value\. [^.]*\.$"):
        ask("total + €0")


@pytest.mark.parametrize(
    ("template", "lines", "values"),
    [
        ("/calc {}^2", ["-3", "1+2", "3/4", "5 km", "4"], ["9", "9", "0.5625", "25", "16"]),
        ("/calc ${} * 2", ["1.50"], ["3"]),
        ("/convert {} °C to °F", ["-40"], ["-40"]),
        ("/convert 1 {} to m", ["km"], ["1000"]),
        ("/calc {}", ["x = 5", "2 + 2"], ["5", "4"]),
    ],
)
def test_each_puts_a_line_in_as_one_value(template, lines, values):
    assert run("--value", "--each", template, stdin="\n".join(lines)).stdout.split() == values


def test_a_bare_number_in_a_proportion_counts_the_same_things():
    assert outcome("if 5 kg cost $20, how much do 8 cost").endswith("= 32.00 USD")


@pytest.mark.parametrize("word", ["rent", "bill * 2", "total / 2", "each"])
def test_a_noun_with_no_value_does_not_stand_for_the_last_result(word):
    assert outcome("fee = $5", word).startswith("refused")


def test_what_is_given_beside_a_result_is_left_out_if_the_readings_differ_on_it():
    assert "with the tip" in outcome("20% tip on $50")
    assert "with the tip" not in outcome("20% tip on $50 plus 8% tax")


@pytest.mark.parametrize(
    ("lines", "gives"),
    [
        (["Hotel: $300", "10 km in miles", "Taxi: $40", "total"], None),
        (["Hotel: $300", "total", "total / 4", "total"], "300"),
        (["Hotel: $300", "total", "total / 4", "Taxi: $40", "taxi", "total"], "40"),
        (["Shirt: $40", "Discount: 10%", "total"], None),
        (["Shirt: $40", "Staff discount: -10%", "total"], "36"),
        (["a = 5", "b = a * 2", "a = 7", "b with a = 10"], "20"),
        (["fib(n) = if n < 2 then n else fib(n - 1) + fib(n - 2)", "fib(90)"], "2880067194370816120"),
        (["k = 1", "f(x) = x * k", "g(x) = f(x) + f(x + 1) + f(x)", "g(2) + (g(2) with k = 10)"], "77"),
        (["b = 6", "h = 4", "1/2 b h"], None),
        (["f(t) = 5 t^2 + 3 t + 1/t", "f(1)"], "9"),
    ],
)
def test_a_sheet_adds_and_changes_only_what_was_meant(lines, gives):
    assert value(*lines) == gives


def test_a_vast_number_in_a_line_with_several_readings():
    assert value("(twice 1e9000 + 0) / 1e9000") == "2"


def test_dimensions_in_another_unit_may_be_a_product_or_each_side():
    with pytest.raises(ToolError, match=r"(?s)two readings.*60\.96 centimetres.*\[15\.24, 10\.16\]"):
        ask("/calc 6 x 4 inches in cm")
