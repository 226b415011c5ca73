"""What must hold of any line, and agreement with pint, numpy-financial and the standard library."""

import json
import math
import statistics
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from fractions import Fraction

import holidays
import numpy_financial as npf
import pytest
from dateutil.relativedelta import relativedelta
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from scripts import build_currencies, build_decimal_commas, build_sizes
from tests.exact import LANGUAGE, Tools, ask
from tests.tools.calendars import read_agenda_request
from tool_agent import ToolError
from tool_agent.calc.examples import examples
from tool_agent.calc.sheet import read_day
from tool_agent.quantities.printing import show
from tool_agent.quantities.values import Clock
from tool_agent.reading.zones import load_zone
from tool_agent.storage.quantities import from_json, to_json
from tool_agent.tools.weather.request import read_request

# Our spelling, and pint's.
KINDS = [
    {"m": "meter", "km": "kilometer", "ft": "foot", "miles": "mile", "inches": "inch"},
    {"kg": "kilogram", "lb": "pound", "grams": "gram", "tonnes": "metric_ton"},
    {"s": "second", "min": "minute", "hours": "hour", "days": "day"},
    {"L": "liter", "ml": "milliliter", "US gal": "gallon", "UK pints": "imperial_pint", "m^3": "meter**3"},
    {"kWh": "kilowatt_hour", "J": "joule", "kcal": "kilocalorie"},
    {"W": "watt", "kW": "kilowatt", "hp": "horsepower"},
    {"km/h": "kilometer/hour", "mph": "mile/hour", "knots": "knot"},
    {"MB": "megabyte", "GiB": "gibibyte", "kbit": "kilobit"},
    {"acres": "43560*foot**2", "m²": "meter**2", "ha": "hectare"},
]
PINT = {ours: theirs for kind in KINDS for ours, theirs in kind.items()}
numbers = st.decimals("0.01", "99999", places=2)
units = st.sampled_from(sorted(PINT))
alike = st.sampled_from(KINDS).flatmap(lambda kind: st.tuples(*[st.sampled_from(sorted(kind))] * 2))
days = st.dates(date(1971, 1, 1), date(2090, 1, 1))
zones = st.sampled_from(["Europe/London", "America/New_York", "Australia/Lord_Howe", "Asia/Kathmandu", "UTC"])
lists = st.lists(st.decimals(1, 999, places=2), min_size=2, max_size=8)
rates, years, sums = st.decimals("0.1", "25", places=2), st.integers(1, 40), st.integers(100, 10**6)


@pytest.fixture(autouse=True)
def noon_on_a_friday(time_machine, monkeypatch):
    monkeypatch.setenv("TZ", "UTC")
    time_machine.move_to(datetime(2027, 1, 1, 12, tzinfo=UTC), tick=False)


def value(*lines):
    named = (q for q in ask(*(f"/calc {line}" for line in lines)).quantities if "ans" in q.names)
    return list(named)[-1].value


def near(line, expected):
    return float(ask(f"/calc {line}").value) == pytest.approx(float(expected), rel=1e-8, abs=1e-6)


def test_the_generated_tables_are_up_to_date():
    assert (build_sizes.FOLDER / "sizes.tsv").read_text("utf-8") == build_sizes.table()
    assert build_currencies.TARGET.read_text("utf-8") == build_currencies.table()
    assert {"DE", "FR", "BR"} <= set(build_decimal_commas.TARGET.read_text().split()) - {"GB", "US", "IN"}


@given(
    st.lists(st.tuples(st.sampled_from("*/"), numbers, units), min_size=1, max_size=3),
    numbers,
    alike,
    numbers,
)
def test_unit_expressions_agree_with_pint(steps, first, pair, second):
    pint = build_sizes.registry()
    line = f"({first} {pair[0]} + {second} {pair[1]})"
    expected = Fraction(first) * pint(PINT[pair[0]]) + Fraction(second) * pint(PINT[pair[1]])
    for sign, number, unit in steps:
        line += f" {sign} {number} {unit}"
        expected *= (Fraction(number) * pint(PINT[unit])) ** (1 if sign == "*" else -1)
    ours, theirs = value(line), expected.to_root_units()
    assert ours.number * ours.unit.size.factor == theirs.magnitude
    assert ours.unit.dimension == set(theirs.unit_items())


@given(numbers, numbers, alike | st.sampled_from([("USD", "USD"), ("AED", "USD"), ("°C", "°C difference")]))
def test_adding_and_taking_away_changes_nothing(a, b, pair):
    assert value(f"{a} {pair[0]} + {b} {pair[1]} - {b} {pair[1]}") == value(f"{a} {pair[0]}")


@given(days, st.times(), zones, st.integers(0, 10**6), st.integers(-999, 999))
def test_times_agree_with_the_standard_library(day, clock, zone, minutes, count):
    start = datetime.combine(day, clock.replace(microsecond=0), UTC)
    line = f"{start.isoformat()} in {zone}"
    assert value(line, f"ans + {minutes} min").at == start + timedelta(minutes=minutes)
    assert (
        value(line, f"ans + {minutes} min - {minutes} min").at.isoformat()
        == start.astimezone(load_zone(zone)).isoformat()
    )
    assert value(f"{day} + {count} months + {count} days").date == day + relativedelta(
        months=count, days=count
    )
    assert value(f"({day} + {count} weeks) - {day}").number == 7 * count
    assert value(f"iso_week({day})").number == day.isocalendar().week


@given(
    st.dates(date(2000, 1, 1), date(2060, 1, 1)),
    st.integers(-60, 60).filter(bool),
    st.sampled_from(["US", "DE", "SA", "JP"]),
)
@settings(max_examples=30)
def test_business_days_agree_with_the_holidays_package(day, count, country):
    end = holidays.country_holidays(country).get_nth_working_day(day, count)
    assert Tools(country).ask(f"{day} + {count} business days").value == str(end)
    assert Tools(country).ask(f"business days from {day} to {end}").value == str(count)


printed = st.one_of(
    st.builds(
        "{} {}".format, numbers, units | st.sampled_from(["USD", "JPY/kg", "%", "°F", "L/100km", "nights"])
    ),
    st.builds("{} {} / 8 {}".format, numbers, units, units),
    st.builds("{} + {} days".format, days, st.integers(0, 99)),
    st.builds(
        "{} 12:34 UTC in {}".format, days, zones | st.sampled_from(["Tokyo", "Portland, Maine", "UTC+5:30"])
    ),
    st.builds("-{} * 10^{}".format, numbers, st.integers(-90, 90)),
    st.builds("{}:15pm + 5 min".format, st.integers(1, 11)),
)


@given(printed)
@settings(max_examples=300)
def test_what_is_printed_or_stored_reads_back(line):
    quantity = ask(f"/calc {line}").quantities[0]
    assert from_json(json.loads(json.dumps(to_json(quantity)))).value == quantity.value
    text = show(quantity.value)
    if isinstance(quantity.value, Clock):  # 13:20 is a time of day once it meets a date.
        assert value(f"{text} on 2027-05-05") == value(line, "ans on 2027-05-05")
        return
    again = value(text.removeprefix("≈ "))
    if text.startswith("≈"):
        assert again.unit == quantity.value.unit
        assert float(again.number) == pytest.approx(
            float(quantity.value.number), rel=1e-9, abs=0.5 * again.unit.has("money")
        )
    else:
        assert again == quantity.value


@pytest.mark.parametrize(
    ("amount", "number"),
    [
        ("two", 2),
        ("1_000", 1000),
        ("1,250.5", 1250.5),
        ("48 000", 48000),
        ("1 1/2", 1.5),
        ("2½", 2.5),
        ("3 lakh", 3e5),
    ],
)
def test_an_amount_means_the_same_in_every_command(amount, number):
    assert float(ask(f"/calc {amount} * 1").value) == number
    assert float(ask(f"/convert {amount} km to km").value) == number
    assert float(ask(f"/convert {amount} USD to USD").value) == number
    assert float(ask(f"/date (today + 2 * {amount} days) - today").value) == 2 * number


@pytest.mark.parametrize(
    ("words", "day"),
    [
        ("2 days from now", "2027-01-03"),
        ("in two days", "2027-01-03"),
        ("3 days after Monday", "2027-01-07"),
        ("tomorrow + 1 week", "2027-01-09"),
        ("second Tuesday of January", "2027-01-12"),
        ("the day after tomorrow", "2027-01-03"),
    ],
)
def test_a_day_means_the_same_in_every_command(words, day):
    around = LANGUAGE.around()
    assert ask(f"/calc {words}").value == ask(f"/date {words}").value == day
    assert read_agenda_request(words).input == {"date": day, "days": 1}
    asked = read_request(f"Oslo {words}", around).input
    assert (asked["location"], "days" in asked, str(read_day(asked["date"], around))) == ("Oslo", False, day)


def answer_or_none(line):
    try:
        return ask("/calc 1 yard", f"/calc {line}").value
    except ToolError:
        return None


@given(st.sampled_from(examples()), st.data())
@settings(max_examples=400)
def test_a_stray_word_or_space_never_changes_an_answer(example, data):
    words = example.line.split(" ")
    place = data.draw(st.integers(0, len(words)))
    stray = data.draw(st.sampled_from(["", "zork", "Reading", "sunrise", "not", "banana", "or", "so"]))
    line = " ".join([*words[:place], stray, *words[place:]])
    value = {"true": True, "false": False}.get(example.value, example.value)
    assume(not (isinstance(value, bool) and stray == "not") and "\n" not in line)
    assert answer_or_none(line) in ([value, None] if stray else [value])


@given(
    st.lists(
        st.tuples(st.sampled_from("+-*/"), st.sampled_from(["3", "40", "2.5", "7 km", "$6", "15%", "1:30"])),
        min_size=2,
        max_size=4,
    ),
    st.data(),
)
@settings(max_examples=300)
def test_spaces_around_operators_never_change_an_answer(steps, data):
    def spaced(gap):
        return steps[0][1] + "".join(f"{gap()}{sign}{gap()}{operand}" for sign, operand in steps[1:])

    answers = {
        answer_or_none(spaced(gap)) for gap in (lambda: " ", lambda: data.draw(st.sampled_from(["", " "])))
    }
    assert len(answers - {None}) <= 1


@given(lists)
@settings(max_examples=30)
def test_statistics_agree_with_the_standard_library(items):
    listed = ", ".join(map(str, items))
    for ours, theirs in {
        "mean": statistics.mean,
        "median": statistics.median,
        "geometric mean": statistics.geometric_mean,
        "harmonic mean": statistics.harmonic_mean,
        "sample variance": statistics.variance,
        "population variance": statistics.pvariance,
        "standard deviation": statistics.stdev,
        "population standard deviation": statistics.pstdev,
    }.items():
        assert near(f"{ours} of {listed}", theirs(list(map(Fraction, items)))), ours


@given(sums, rates, years, st.integers(1, 40))
@settings(max_examples=40)
def test_finance_agrees_with_numpy_financial(amount, rate, term, so_far):
    monthly, count, so_far = float(rate) / 1200, 12 * term, min(so_far, term)
    payment = -npf.pmt(monthly, count, amount)
    assert near(f"monthly payment on ${amount} at {rate}% for {term} years", payment)
    assert near(f"total interest on ${amount} at {rate}% for {term} years", payment * count - amount)
    left = npf.fv(monthly, 12 * so_far, payment, -amount)
    assert float(
        ask(f"balance after {so_far} years on ${amount} at {rate}% for {term} years").value
    ) == pytest.approx(left, abs=0.01)
    assert near(
        f"${amount} at {rate}% for {term} years compounded monthly", npf.fv(monthly, count, 0, -amount)
    )
    assert near(
        f"save $150 a month at {rate}% for {term} years starting with ${amount}",
        npf.fv(monthly, count, -150, -amount),
    )
    assert near(
        f"present value of ${amount} in {term} years at {rate}%", -npf.pv(float(rate) / 100, term, 0, amount)
    )
    paid = math.ceil(payment) + 1
    assert near(
        f"how long to pay off ${amount} at {rate}% paying ${paid} a month", npf.nper(monthly, -paid, amount)
    )


@given(sums, st.lists(st.integers(1, 10**6), min_size=1, max_size=8), rates)
@settings(max_examples=30)
def test_cash_flows_agree_with_numpy_financial(outlay, returns, rate):
    flows = [-outlay, *returns]
    assume(-0.98 < npf.irr(flows) < 9000)
    listed = ", ".join(map(str, flows))
    assert near(f"npv({rate}%, {listed})", npf.npv(float(rate) / 100, flows))
    assert near(f"IRR of {listed}", npf.irr(flows))


@given(st.integers(-30, 30), st.integers(-30, 30), st.integers(1, 9))
def test_a_quadratic_gives_the_roots_that_it_was_made_from(a, b, scale):
    found = ask(f"solve {scale}x^2 - ({scale * (a + b)})x + ({scale * a * b}) = 0").quantities
    assert [quantity.value.number for quantity in found] == sorted({a, b})


@given(st.integers(1, 3999))
def test_numerals_read_back(number):
    for notation in "roman", "hex", "binary", "octal":
        numeral = ask(f"{number} in {notation}").text.split(" = ")[1]
        assert Decimal(ask(f"{numeral} to decimal").value) == number
