"""The examples of spans, the weather, rates, the calendar and facts. Today is Friday 2027-01-01."""

import json
import re
from datetime import UTC, date, datetime

import pytest

from tests.docs.manual import blocks, given, in_prose, quoting, rows, spans
from tests.docs.reader import refusal, result, type_in
from tests.exact import LANGUAGE
from tests.services import OSLO, USD_RATES, Server, geocoder, standard_routes
from tests.tools.test_weather import ATLAS
from tool_agent import ToolError, builtin_tools
from tool_agent.settings import config_folder
from tool_agent.tools.spans import read_span

pytestmark = pytest.mark.usefixtures("friday")


@pytest.fixture
def services():
    with Server(standard_routes() | {"/v1/search": geocoder(*ATLAS, OSLO)}) as server:
        yield server


def ends(words, *, looks_back=False):
    span = read_span(words, LANGUAGE.around(), looks_back=looks_back)
    return str(span.first), str(span.last)


def forecast_days(line, services):
    days = result(line, services=services).value["days"]
    return days[0]["date"], days[-1]["date"]


def agenda_days(line):
    days = re.findall(r"\d{4}-\d\d-\d\d", result("--calendar work.ics", line).text.splitlines()[0])
    return days[0], days[-1]


@given(["wordings", "first", "last"], rows("Span", "First day", "Last day"))
def test_the_days_of_a_span(wordings, first, last):
    assert {ends(words) for words in wordings.spans} == {(first, last)}


@quoting("spans.md", "| A bare length, such as `{words}` | Starts today | Ends today |")
def test_a_bare_length(words):
    assert ends(words)[0] == ends(words, looks_back=True)[1] == str(date.today())


@quoting("spans.md", "so `{words}` starts in {year}.")
def test_a_span_with_one_year(words, year):
    assert ends(words)[0].startswith(year)


@quoting("spans.md", "From {first} to {last}, `{words}` could mean either of two years, so it is refused.")
def test_a_month_that_may_be_in_either_year(time_machine, first, last, words):
    refused = []
    for month in range(1, 13):
        time_machine.move_to(day := datetime(2027, month, 15, tzinfo=UTC))
        try:
            ends(words)
        except ToolError:
            refused.append(f"{day:%B}")
    assert (refused[0], refused[-1]) == (first, last)


@given(["line"], [line for block in blocks("text", "weather.md") for line in block.all("(.+)")])
def test_a_forecast_is_for_the_place_days_and_unit_of_its_line(services, line):
    pattern = r"/weather (?:in )?([A-Z]\w+)(?:, \w+)? ?(.*?)( in fahrenheit)?"
    town, when, fahrenheit = re.fullmatch(pattern, line).groups()
    value = result(line, services=services).value
    assert value["place"].startswith(town) and value["units"]["temperature"] == ("°F" if fahrenheit else "°C")
    assert forecast_days(line, services) == ends(when or "today to tomorrow")


@given(["place", "meant"], rows("Place", "Is taken as"))
def test_the_place_that_a_name_means(services, place, meant):
    (name,) = place.spans
    assert len([each for each in ATLAS if each["name"] == name.partition(",")[0]]) > 1, "It needs a namesake."
    assert result(f"/weather {name}", services=services).value["place"] == meant


@quoting("weather.md", '- "{week}" and "{weekend}" leave out the days that have passed.')
def test_the_days_that_have_passed_are_left_out(services, time_machine, week, weekend):
    time_machine.move_to(datetime(2027, 1, 3, 12, tzinfo=UTC))
    assert {forecast_days(f"/weather Oslo {words}", services) for words in (week, weekend)} == {
        ("2027-01-03",) * 2
    }


@quoting("CHANGELOG.md", "| For the weather, `{new}` ends on Sunday | Write `{old}` |")
def test_the_rest_of_the_week(services, new, old):
    assert [forecast_days(f"/weather Oslo {words}", services)[1] for words in (new, old)] == [
        "2027-01-03",
        "2027-01-07",
    ]


@quoting("CHANGELOG.md", "`{new}` is seven days from today | For Monday to Sunday, write `{old}` |")
def test_the_next_week(services, folder, new, old):
    for words, days in (new, ("2027-01-01", "2027-01-07")), (old, ("2027-01-04", "2027-01-10")):
        assert forecast_days(f"/weather Oslo {words}", services) == agenda_days(f"/agenda {words}") == days


@quoting("CHANGELOG.md", "| `{line}` is that one day | Write `{old}` |")
def test_days_from_a_day(folder, line, old):
    assert len(set(agenda_days(line))) == 1
    assert agenda_days(f"/agenda {old}") == ends(old) and len(set(ends(old))) == 2


@quoting("calendar.md", "`/agenda` also takes {wordings}. Any other")
def test_the_wordings_of_an_agenda(folder, wordings):
    assert [agenda_days(f"/agenda {words}") for words in wordings.spans] == list(map(ends, wordings.spans))


@quoting("rates.md", "or type `{line}`. The result gives the rate, its date and its source.")
def test_a_conversion_gives_its_rate_date_and_source(services, line):
    text = result(line, services=services).text
    assert all(part in text for part in (f"{USD_RATES['JPY']} JPY", str(date.today()), "Frankfurter"))


@given(["anchor", "pegged"], rows("Pegged to", "Currencies"))
def test_a_peg_works_offline(anchor, pegged):
    assert all("peg" in result(f"100 {code} in {anchor}").text.lower() for code in pegged.split(", "))


def write_facts(text):
    config_folder().mkdir(parents=True)
    (config_folder() / "facts.json").write_text(text)


@given(
    ["facts", "line"], [(*blocks("json", "facts.md"), *in_prose("`(/fact .*?)` then gives the stored")[0])]
)
def test_the_example_facts(facts, line):
    write_facts(facts)
    assert result(line).value == json.loads(facts)[line.removeprefix("/fact ")]


@given(["topic", "matches", "other"], rows("Topic", "Matches", "Does not match"))
def test_the_wordings_of_a_fact(topic, matches, other):
    write_facts('{"wife\'s father": "Tom"}')
    alike = [topic, *(each.partition(",")[0] for each in matches.split("; "))]
    assert len({result(f"/fact {words}").value for words in alike}) == 1 and refusal(f"/fact {other}")


@quoting("facts.md", "from another subject, such as {one} from {other}.")
def test_a_typo_is_not_corrected(one, other):
    write_facts(json.dumps({f"capital of {other}": "Somewhere"}))
    assert f"capital of {other}" in refusal(f"/fact capital of {one}")


def assert_parameters(name, parameters, monkeypatch):
    monkeypatch.setenv("TOOL_AGENT_CALENDAR", "https://calendar.example/never-fetched.ics")
    (tool,) = builtin_tools(name)
    required, _, optional = (re.findall(r"\w+", part) for part in parameters.partition("["))
    assert (list(tool.schema["properties"]), tool.schema.get("required", [])) == (
        required + optional,
        required,
    )


@given(
    ["signature"],
    [
        each
        for page in ("calendar", "facts", "rates", "tables", "weather")
        for each in spans(r"\w+_\w+\([a-z].*\)", f"{page}.md")
    ],
)
def test_the_parameters_of_a_tool(monkeypatch, signature):
    assert_parameters(*signature.split("("), monkeypatch)


@given(["name", "parameters"], rows("Tool", "Parameters"))
def test_the_parameters_of_the_languages_tools(monkeypatch, name, parameters):
    assert_parameters(*name.spans, re.split(r", which|\. ", parameters)[0], monkeypatch)


@given(["help"], [block for block in blocks("text", "usage.md") if "/help [WORD]" in block])
def test_the_examples_beside_each_command(services, folder, help):
    found = re.findall(r"(?m)^  (/\w+).*?: (.*)", help)
    lines = [
        each if each[0] == "/" else f"{name} {each}" for name, words in found for each in words.split(", ")
    ]
    turns = type_in("--calendar work.ics", *lines, services=services)
    assert len(lines) > 15 and [turn.question for turn in turns if turn.error or not turn.answer] == []
