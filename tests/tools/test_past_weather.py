"""Weather from the archive, through the real program."""

import pytest

from tests.fake_api import call, reply
from tests.program import Terminal, run, turns
from tests.services import Reply, archive_reply


def asked(world):
    return [request for request in world.services.requests if request.path != "/v1/search"]


def test_a_past_day_comes_from_the_archive_and_is_called_modelled(world, monkeypatch):
    monkeypatch.setenv("TOOL_AGENT_WEATHER_KEY", "hunter2")
    ((result,),) = (turn["tool_calls"] for turn in turns("/weather Kyoto 14 July 2019 in fahrenheit"))
    (request,) = asked(world)
    assert request.path == "/v1/archive" and request.query["apikey"] == "hunter2"
    assert request.query["start_date"] == request.query["end_date"] == "2019-07-14"
    assert (
        "Sunday 2019-07-14: light rain, high 57.2°F, low 39.2°F, precipitation 0.142 in" in result["content"]
    )
    assert (
        "modelled" in result["content"]
        and "modelled" in result["footnote"]
        and "chance" not in result["content"]
    )
    assert (result["value"]["current"], len(result["value"]["hours"])) == (None, 24)


def test_a_span_across_today_joins_the_archive_to_the_forecast(world):
    (turn,) = turns("/weather Kyoto yesterday to tomorrow")
    assert [request.path for request in asked(world)] == ["/v1/archive", "/v1/forecast"]
    assert [day["rain_chance"] for day in turn["tool_calls"][0]["value"]["days"]] == [None, 80, 80]
    assert "partly forecast" in turn["answer"]


def test_a_long_span_is_summed_up_and_cut_to_its_ends(world):
    month, year = turns("/weather Oslo February 2024", "/weather Oslo 2023")
    assert (
        "Over 29 days from 2024-02-01 to 2024-02-29: highest 29°C on 2024-02-29, lowest -9°C on 2024-02-01, "
        "mean high 15°C, mean low 5°C, total precipitation 104.4 mm."
    ) in month["answer"]
    assert "355 rows not shown" in year["answer"] and len(year["tool_calls"][0]["value"]["days"]) == 365
    assert not any("hourly" in request.query for request in asked(world))


def test_missing_days_are_not_zero_and_a_failure_is_named(world):
    def with_gaps(request):
        answer = archive_reply(request)
        for name in answer["daily"].keys() - {"time"}:
            answer["daily"][name][-1] = None
        return answer

    world.services.routes["/v1/archive"] = with_gaps
    some, none, early = turns(
        *(f"/weather Kyoto {when}" for when in ("1 to 4 May 2020", "5 May 2020", "1939"))
    )
    assert "only 3 of the 4 days" in some["answer"] and "2020-05-04: no daily figures" in some["answer"]
    assert "no figures for Tuesday 2020-05-05" in none["error"] and "starts on 1940-01-01" in early["error"]
    world.services.routes["/v1/archive"] = Reply({"error": True, "reason": "out of allowed range"}, 400)
    assert "out of allowed range" in run("/weather Kyoto yesterday").stderr


@pytest.mark.parametrize(
    ("answer", "unverified"),
    [
        (
            "It peaked at 29°C on 29 February. Highs averaged 15°C, and 104.4 mm of rain fell.",
            [],
        ),
        ("The high on 3 February was 4°C.", ["4°C"]),
    ],
)
def test_a_models_figures_are_checked_against_it(world, answer, unverified):
    world.script(reply(call("get_weather", location="Oslo", date="February 2024")))
    world.otherwise = reply(answer)
    (turn,) = turns("What was February 2024 like in Oslo?")
    assert turn["unverified"] == unverified


def test_a_terminal_shows_the_rain_that_fell_and_plots_a_long_span(world):
    with Terminal("--no-model", columns=60) as terminal:
        for when in ("5 May 2020", "1 to 7 May 2020", "2020"):
            terminal.ask(f"/weather Kyoto {when}")
        terminal.wait("precipitation (millimetres)")
        assert "  mm 0     0     0     0     0     3.6   0     0" in terminal.lines
        assert terminal.text.count("3.6 mm  light rain") == 7 and "?" not in terminal.text


def test_the_chat_says_once_that_values_are_modelled_and_recalls_a_long_span_by_its_ends(world):
    world.script(reply(call("get_weather", location="Oslo", date="5 May 2020")), reply("It was wet."))
    with Terminal(columns=160) as terminal:
        terminal.ask("What was Oslo like on 5 May 2020?")
        terminal.wait("GeoNames")
        assert terminal.text.count("modelled") == 1
        terminal.ask("/weather Oslo 2020")
        terminal.wait("precipitation (millimetres)")
    with Terminal("-c") as terminal:
        terminal.wait("Thu 12-31")
        assert terminal.text.count("light rain") == 10
