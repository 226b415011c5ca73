"""`exchange_rates` and /rates, through the real program."""

from datetime import date, timedelta
from fractions import Fraction

import pytest

from tests.fake_api import call, reply
from tests.program import Terminal, run, turns
from tests.services import Reply, rates_reply

# From a Saturday to a Friday. On the service, a pound is 0.803 / 0.75 euros on the 3rd, and so on.
MARCH = "/rates GBP EUR 1 to 14 March 2025"


def figures(result):
    return [
        (q["label"].partition(" of ")[0], round(Fraction(q["value"]), 5)) for q in result["quantities"][:5]
    ]


def test_one_request_gives_the_days_of_the_span_and_their_summary(world):
    ((result,),) = (turn["tool_calls"] for turn in turns(MARCH))
    (request,) = world.services.requests
    assert request.query == {"base": "USD", "quotes": "EUR,GBP", "from": "2025-03-01", "to": "2025-03-14"}
    days = [3, 4, 5, 6, 7, 10, 11, 12, 13, 14]  # The service also sent 28 February, which is the highest.
    assert [row["date"] for row in result["value"]] == [f"2025-03-{day:02}" for day in days]
    assert result["value"][1] == {"date": "2025-03-04", "rate": "1.072"}
    expected = {"high": "1.08533", "low": "1.07067", "mean": "1.078", "change": "0.01467"}
    assert figures(result)[:4] == [(name, Fraction(value)) for name, value in expected.items()]
    assert "change ≈ 1.3699%" in result["content"] and "(Friday 2025-03-14)" in result["content"]
    assert result["footnote"] == "" and "┤" not in run(MARCH).stdout


def test_a_span_that_ends_today(world):
    first, second = turns(
        "/rates pounds to euros last 90 days",
        '/call exchange_rates {"from_currency": "GBP", "to_currency": "EUR", "start": "89 days ago"}',
    )
    (request,) = world.services.requests  # The second came from the cache.
    assert date.fromisoformat(request.query["to"]) - date.fromisoformat(request.query["from"]) == timedelta(
        89
    )
    assert first["tool_calls"][0]["value"] == second["tool_calls"][0]["value"]
    assert len(first["tool_calls"][0]["value"]) in (64, 65) and "rows not shown" in first["answer"]


def test_a_day_needs_both_rates_and_a_gap_is_pointed_out(world):
    days = {
        "2025-03-03": {"EUR": 0.9, "GBP": 0.75},
        "2025-03-04": {"EUR": 5},
        "2025-03-14": {"EUR": 0.6, "GBP": 0.6},
    }
    world.services.routes["/v2/rates"] = [
        row for day, rates in days.items() for row in rates_reply(day, rates)
    ]
    ((result,),) = (turn["tool_calls"] for turn in turns(MARCH))
    assert [row["rate"] for row in result["value"]] == ["1.2", "1"]
    assert "no rates from 2025-03-04 to 2025-03-13" in result["footnote"]


@pytest.mark.parametrize("fault", [None, Reply("", 503), Reply('[{"date": "2025-03-03", "base": "US')])
def test_offline_or_in_an_outage_it_uses_the_bundled_history(world, fault):
    world.services.routes["/v2/rates"] = fault
    (turn,) = turns("/rates EUR USD 3 to 4 April 2025", flags=[] if fault else ["--offline"])
    assert turn["tool_calls"][0]["value"] == [
        {"date": "2025-04-03", "rate": "1.1097"},
        {"date": "2025-04-04", "rate": "1.1057"},
    ]
    assert "bundled copy" in turn["answer"] and len(world.services.requests) == bool(fault)


def test_offline_it_has_the_cache_and_pegs_and_says_what_it_lacks(world):
    run("/rates KWD USD March 2025")
    lines = ["KWD USD March 2025", "USD AED 1 to 3 March 2025", "KWD USD April 2025", "BGN USD 2025 to 2026"]
    saved, pegged, lacking, replaced = turns(*(f"/rates {words}" for words in lines), flags=["--offline"])
    assert "21 daily rates" in saved["answer"] and "mean = 3.6725 AED per USD" in pegged["answer"]
    assert "offline mode" in lacking["error"] and "none for KWD and USD" in lacking["error"]
    assert replaced["tool_calls"][0]["value"][-1]["date"] == "2025-12-31"


def test_what_cannot_be_answered_makes_no_request(world):
    causes = {
        "GBP": "Two currencies",
        "GBP XYZ": "'XYZ' is not a known currency",
        "GBP GBP": "Both currencies",
        "GBP EUR next week": "in the future",
        "GBP EUR last 100 years": "50 years",
        "GBP EUR 2025 to 2024": "before it starts",
        "GBP EUR lately": "Cannot read",
        "HRK EUR 2024": "the euro replaced it",
    }
    answers = turns(*(f"/rates {words}" for words in causes))
    assert [
        cause for cause, turn in zip(causes.values(), answers, strict=True) if cause not in turn["error"]
    ] == []
    assert not world.services.requests


@pytest.mark.parametrize(
    ("answer", "unverified"),
    [
        ("It began at 1.0707 and ended at 1.0853, up 1.37%. The average was 1.078 and the low 1.0707.", []),
        ("The high was 1.0853 on 14 March, and on 4 March it was 1.072.", []),
        ("The high was 1.0707.", ["1.0707"]),
        ("The average was 1.093.", ["1.093"]),
    ],
)
def test_a_models_figures_are_checked_against_it(world, answer, unverified):
    world.script(
        reply(
            call(
                "exchange_rates", from_currency="GBP", to_currency="EUR", start="2025-03-01", end="2025-03-14"
            )
        )
    )
    world.otherwise = reply(answer)
    assert turns("How did the pound do against the euro, 1 to 14 March 2025?")[0]["unverified"] == unverified


@pytest.mark.parametrize("columns", [60, 120])
def test_a_terminal_gets_a_table_and_a_plot(world, columns):
    with Terminal("/rates GBP EUR Q1 2025", columns=columns) as terminal:
        assert terminal.status() == 0
        rule = next(line for line in terminal.lines if "└" in line)
        assert len(rule) == columns and "2025-02" in terminal.lines[terminal.lines.index(rule) + 1]
        assert all(part in terminal.text for part in ("… 54 rows not shown", "1.10 ┤", "high", "Source:"))
