"""The example of every function, phrase and named day, and the everyday lines."""

import json
import re
from contextlib import suppress
from datetime import UTC, datetime
from decimal import Decimal
from pathlib import Path

import pytest

from tests.exact import TOOLS, Tools, ask
from tool_agent import ToolError
from tool_agent.calc.examples import examples, search
from tool_agent.calc.functions import functions
from tool_agent.calc.wordings import wordings
from tool_agent.reading.named_days import NAMED_DAYS

LINES = [
    json.loads(line)
    for path in sorted((Path(__file__).parent / "cases").glob("*lines.jsonl"))
    for line in path.read_bytes().splitlines()
]


@pytest.fixture(autouse=True)
def noon_on_a_friday(time_machine, monkeypatch):
    monkeypatch.setenv("TZ", "UTC")
    time_machine.move_to(datetime(2027, 1, 1, 12, tzinfo=UTC), tick=False)


@pytest.mark.parametrize("example", examples(), ids=lambda example: example.line)
def test_example(example):
    value = ask("/calc 1 yard", f"/calc {example.line}").value
    assert (json.dumps(value) if isinstance(value, bool | list) else value) == example.value
    assert example in search(f"{example.topic} {max(example.words, key=len)}")


def test_every_row_has_an_example():
    assert all(phrase.example for phrase in wordings())
    used_by_phrases = " ".join(phrase.meaning for phrase in wordings())
    assert all(row.example or f"{row.name}(" in used_by_phrases for row in functions().values())


@pytest.mark.parametrize("phrase", [p for p in wordings() if p.meaning[:2] == "! "], ids=lambda p: p.example)
def test_a_wording_with_two_meanings_names_them(phrase):
    with pytest.raises(ToolError, match=phrase.meaning[2:30]):
        ask(*phrase.example.split(" ;; "))


def test_every_spelling_of_every_named_day():
    for spellings, _, day in NAMED_DAYS:
        assert {ask(f"{name} 2028").value for name in spellings.split(", ")} == {f"2028-{day}"}


def assert_same(case, got, wanted):
    if isinstance(wanted, list):
        assert len(got) == len(wanted)
        for pair in zip(got, wanted, strict=True):
            assert_same(case, *pair)
    elif isinstance(wanted, dict):
        for key, cell in wanted.items():
            assert_same(case, got[key], cell)
    elif isinstance(wanted, bool):
        assert got is wanted
    elif re.match(r"\d{4}-\d\d|\d\d:", wanted):
        assert got.startswith(wanted)
    else:
        unit = case.get("unit", "")
        number = Decimal(wanted) / (100 if unit == "percent" else 1)
        slack = max(abs(number) * Decimal(str(case.get("tol", 1e-9))), Decimal("0.005") * unit.isupper())
        assert abs(Decimal(got) - number) <= slack


@pytest.mark.parametrize("case", LINES, ids=lambda case: case.get("line") or case["sheet"])
def test_everyday_line(case, monkeypatch):
    monkeypatch.setenv("TZ", case.get("tz", "UTC"))
    tools, lines = Tools(region=""), [*case.get("before", []), case.get("line") or f"/calc {case['sheet']}"]
    if case.get("error"):
        with pytest.raises(ToolError):
            tools.ask(*lines)
        return
    try:
        result, unit = tools.ask(*lines), case.get("unit", "")
    except ToolError:
        assert case.get("may_refuse")
        return
    assert case.get("shows", "") in result.text.lower().replace(" ", "")
    if unit not in ("", "percent") and not (unit == "day" and re.search("business day|weekday", result.text)):
        with suppress(ToolError if case.get("may_refuse") else ()):  # A price may have lost its period.
            result = tools.ask(*lines, f"ans in {unit}")
    assert_same(case, result.value[case["at"]] if "at" in case else result.value, case["value"])


@pytest.mark.parametrize(
    ("line", "cause", "offer"),
    [
        ("monthly instalment thing on $5000 at 4%", "'thing' was not understood", "monthly payment on"),
        ("18 is roughly what percent of 72", "'is' was not understood", "18 is what percent of 72"),
    ],
)
def test_a_refusal_says_what_was_not_understood_and_offers_a_form(line, cause, offer):
    with pytest.raises(ToolError, match=f"(?s){cause}.*nearest form that works is: {offer}"):
        ask(line)


@pytest.mark.parametrize(
    ("words", "shown"),
    [("what if", "fare with people = 4"), ("sheet", "set people to 3"), ("furlong", "furlongs, of length")],
)
def test_help_finds_a_form_of_a_sheet_and_a_unit(words, shown):
    found = TOOLS.commands["/calc"].explain(words)
    assert any(shown in line for line in found) and len(found) < 15


@pytest.mark.parametrize("line", ["10 laps of it in min/mile", "1m 85 in feet"])
def test_units_in_common_do_not_make_a_form_near(line):
    with pytest.raises(ToolError) as refusal:
        ask(f"/calc {line}")
    assert "nearest form" not in str(refusal.value)
