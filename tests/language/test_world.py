"""Holidays, places, and words for numbers and measures, as they are in the world."""

import pytest

from tests.exact import Tools
from tool_agent import ToolError


@pytest.fixture
def ask_from(monkeypatch):
    def ask(zone, line):
        monkeypatch.setenv("TZ", zone)
        return Tools(region="").ask(f"/calc {line}")

    return ask


@pytest.mark.parametrize(
    ("zone", "line", "value"),
    [
        ("Australia/Sydney", "2027-06-11 + 1 business day", "2027-06-15"),
        ("Australia/Perth", "2027-06-11 + 1 business day", "2027-06-14"),
        ("America/Toronto", "2027-02-12 + 1 business day", "2027-02-16"),
        ("Europe/Zurich", "2027-03-25 + 1 business day", "2027-03-30"),
        ("UTC", "2027-03-25 + 1 business day", "2027-03-26"),
        ("UTC", "2027-03-25 + 1 business day in Switzerland", "2027-03-30"),
        ("UTC", "2027-03-25 + 1 business day in Hong Kong", "2027-03-30"),
        ("UTC", "2027-12-23 + 1 business day in Sweden", "2027-12-27"),
        ("UTC", "2027-03-24 + 1 business day in Sweden", "2027-03-25"),
        ("UTC", "2025-04-16 + 1 business day in Madrid", "2025-04-21"),
        ("UTC", "2027-03-05 + 1 business day in Berlin", "2027-03-09"),
        ("UTC", "2027-07-13 + 1 business day in Paris", "2027-07-15"),
        ("UTC", "2027-12-06 + 1 business day in Milan", "2027-12-09"),
        ("Europe/London", "weekdays in December 2027", "23"),
        ("Europe/London", "2027-12-23 + 3 weekdays", "2027-12-28"),
        ("UTC", "Dussehra 2025 in India", "2025-10-02"),
        ("UTC", "Eid al-Fitr 2024 in UAE", "2024-04-10"),
        ("UTC", "Eid al-Fitr 2024 in Saudi Arabia", "2024-04-10"),
        ("UTC", "Eid al-Fitr 2027 in Turkey", "2027-03-09"),
        ("UTC", "Hanukkah 2028", "2028-12-13"),
        ("Europe/London", "2027-07-01 12:00 UTC in Essex", "2027-07-01T13:00:00+01:00"),
        ("Europe/London", "2027-07-01 12:00 UTC in Essex, Maryland", "2027-07-01T08:00:00-04:00"),
        ("Europe/London", "2027-07-01 12:00 UTC in Boston", "2027-07-01T08:00:00-04:00"),
        ("UTC", "a million and a half", "1500000"),
        ("UTC", "a dozen and a half", "18"),
        ("UTC", "two thousand and one quarter", "2250"),
        ("UTC", "1 cup of chocolate chips in grams", "168"),
    ],
)
def test_value(ask_from, zone, line, value):
    assert ask_from(zone, line).value == value


def test_a_town_is_not_taken_for_the_state_of_its_name(ask_from):
    assert "US-DC" in ask_from("UTC", "2027-03-01 + 1 business day in Washington DC").text


@pytest.mark.parametrize(
    ("zone", "line", "cause"),
    [
        ("UTC", "2027-03-01 + 1 business day in Strasbourg", "holidays are known"),
        ("UTC", "2027-07-01 12:00 UTC in WA", "other than Wa"),
        ("UTC", "2027-07-01 12:00 UTC in VIC", "other than Vic"),
        ("Europe/London", "2027-07-01 12:00 UTC in Halifax", "ambiguous"),
        ("UTC", "15:00 in US", "several time zones"),
        ("UTC", "a hundred and a half", "in digits"),
    ],
)
def test_refusal(ask_from, zone, line, cause):
    with pytest.raises(ToolError, match=cause):
        ask_from(zone, line)


def test_a_dollar_sign_is_not_converted_to_itself_where_it_may_be_the_local_dollar():
    with pytest.raises(ToolError, match="If one is CAD"):
        Tools(region="CA").ask("/calc $100 in USD")
    assert Tools(region="CA").ask("/calc 50 cents in dollars").value == "0.5"
    assert Tools(region="US").ask("/calc $100 in USD").value == "100"


def test_ct_is_euro_cents_where_the_euro_is_used():
    assert Tools(region="DE").ask("/calc 50 ct + 20 ct").text.endswith("0.70 EUR")
