import json
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.exact import LANGUAGE
from tests.services import KYOTO, Reply, Server, forecast_reply, geocoder, place, standard_routes
from tool_agent.core.tool import Call
from tool_agent.errors import ToolError
from tool_agent.tools.weather import weather_tool
from tool_agent.tools.weather.request import read_request
from tool_agent.tools.web import Web

US, CANADA = ("United States", "US", "America/Chicago"), ("Canada", "CA", "America/Toronto")
ATLAS = [
    place("Paris", "Île-de-France", "France", "FR", "Europe/Paris", 48.9, 2.3, 2_100_000),
    place("Paris", "Texas", *US, 33.7, -95.6, 25_000, admin2="Lamar"),
    place("Toronto", "Ontario", *CANADA, 43.7, -79.4, 2_600_000),
    place("Toronto", "Ohio", *US, 40.5, -80.6, 5_000),
    place("Richmond", "British Columbia", *CANADA, 49.2, -123.1, 180_000),
    place("Richmond", "California", *US, 37.9, -122.3, 110_000),
    place("Portland", "Oregon", *US, 45.5, -122.7, 650_000),
    place("Portland", "Maine", *US, 43.7, -70.3, 66_000),
    place("Porto Alegre", "Rio Grande do Sul", "Brazil", "BR", "America/Sao_Paulo", -30, -51, 1_400_000),
    place("Porto", "Porto", "Portugal", "PT", "Europe/Lisbon", 41.1, -8.6, 250_000),
    place("Frankfurt", "Bavaria", "Germany", "DE", "Europe/Berlin", 49.7, 10.5),
    place("Frankfurt am Main", "Hesse", "Germany", "DE", "Europe/Berlin", 50.1, 8.7, 650_000),
    place("Greenwich", "England", "United Kingdom", "GB", "Europe/London", 51.5, 0, 30_000),
    place("Greenwich", "Connecticut", *US, 41, -73.6, 60_000),
    place("Japan", "", "Japan", "JP", "Asia/Tokyo", 35.7, 139.8, 126_000_000, feature_code="PCLI"),
    *(place("Newton", "Iowa", *US, 41 + n / 100, -93) for n in range(100)),
    place("Newton", "Auckland", "New Zealand", "NZ", "Pacific/Auckland", -36.9, 174.8),
    KYOTO,
]
FAILURES = [
    (Reply({"error": True, "reason": "Not Found"}, 404), "HTTP 404"),
    (Reply({"error": True, "reason": "Daily limit exceeded"}, 429), "limiting requests.*Daily limit"),
    (Reply("<html>", 503), "unavailable"),
    (Reply(delay=5), "did not answer in time"),
    (Reply("Unexpected error while streaming data"), "could not be read"),
    (Reply('{"latitude":nan}'), "could not be read"),
    (Reply({"utc_offset_seconds": 0, "results": [{"id": 1}]}), "could not be read"),
    (Reply({"error": True}), "could not be read"),
    (Reply([]), "could not be read"),
]


@pytest.fixture(autouse=True)
def clock(time_machine):
    """Friday 13:20 in Kyoto, two days before Europe's clocks go forward."""
    time_machine.move_to(datetime(2026, 3, 27, 4, 20, tzinfo=UTC), tick=False)
    return time_machine


@pytest.fixture
def server():
    with Server(standard_routes()) as server:
        yield server


def read_weather_request(words):
    return read_request(words, LANGUAGE.around())


def make(server, web=None, **settings):
    settings = {"key": None, "unit": "celsius", "home": None} | settings
    return weather_tool(
        web or Web(None, False), LANGUAGE, forecast_url=server.url, geocoding_url=server.url, **settings
    )


def test_now_and_the_rest_of_today_and_tomorrow(server):
    result = make(server)("kyoto")
    assert result.text.startswith(
        "Kyoto, Japan: 18°C now (times in Asia/Tokyo)\n"
        "Now (Friday 2026-03-27 13:15): 18°C, partly cloudy, feels like 17°C, humidity 60%, wind 12 km/h.\n"
        "Friday 2026-03-27 (today): light rain, high 21°C, low 12°C, chance of rain 80%, precipitation 3.6 mm"
    )
    assert "https://open-meteo.com/" in result.text and "https://open-meteo.com/" in result.footnote
    assert "Hourly" not in result.text
    assert (result.value["hours"][0]["time"], len(result.value["hours"])) == ("2026-03-27T13:00:00+09:00", 35)
    assert json.loads(json.dumps(result.value)) == result.value


def test_tomorrow_is_the_places_own(server, clock):
    clock.shift(timedelta(hours=12))  # still Friday in UTC
    text = make(server)("Kyoto", date="tomorrow").text
    assert "Sunday 2026-03-29 (tomorrow)" in text
    assert "14:00 20.2° 10%, 15:00 21° 80% 1.2 mm" in text
    assert "Now" not in text


@pytest.mark.parametrize(
    ("options", "dates"),
    [({"days": 4}, [27, 28, 29, 30]), ({"date": "this weekend"}, [28, 29]), ({"date": "Monday"}, [30])],
)
def test_the_days_asked_for(server, options, dates):
    result = make(server)("Kyoto", **options)
    assert [day["date"] for day in result.value["days"]] == [f"2026-03-{n}" for n in dates]
    assert ("Hourly (" in result.text) == (len(dates) <= 2)


def test_dates_beyond_the_forecast(server):
    for when in ("2026-04-12", "9999-12-31", "0001-01-01", "2020 to 2024"):
        with pytest.raises(ToolError, match=r"no forecast for|too far ahead|too long ago|366 days"):
            make(server)("Kyoto", date=when)
    assert "no forecast after Saturday 2026-04-11" in make(server)("Kyoto", date="10 April", days=5).text


def test_times_after_the_clocks_go_forward(server):
    text = make(server)("Oslo", date="Sunday").text
    assert "sunrise 07:30" in text
    assert "01:00 -0.5° 10%, 03:00 -1.2° 10%" in text
    assert "15:00 6.2° 10%, 16:00 7° 80%" in text


def test_the_hour_that_repeats_when_they_go_back(server, clock):
    clock.move_to(datetime(2026, 10, 23, 12, tzinfo=UTC))
    result = make(server)("Oslo", date="2026-10-25")
    assert len(result.value["hours"]) == 25
    assert "02:00 (UTC+02:00) -1.2° 10%, 02:00 (UTC+01:00) -2°" in result.text
    assert "The clocks change on Sunday 2026-10-25" in result.text


def test_a_zone_that_the_service_lacks(server):
    refusal = Reply({"error": True, "reason": "Invalid timezone"}, 400)
    server.routes["/v1/forecast"] = lambda r: (
        forecast_reply("GMT") if r.query["timezone"] == "GMT" else refusal
    )
    text = make(server)("Kyoto", date="tomorrow").text
    assert "days in GMT, not local days" in text
    assert "00:00 21° 80%" in text


def test_units_and_home(server):
    weather = make(server, unit="fahrenheit", home="Kyoto")
    assert "64.4°F, partly cloudy, feels like 62.6°F, humidity 60%, wind 7.5 mph" in weather("").text
    assert "precipitation 0.142 in" in weather("").text
    assert weather("home", unit="celsius").value["current"]["temperature"] == 18
    with pytest.raises(ToolError, match="no home is set"):
        make(server)("")


def test_the_replys_own_units_count(server):
    server.routes["/v1/forecast"] = reply = forecast_reply(temperature=50.0)
    reply["current_units"] |= {"temperature_2m": "°F", "wind_speed_10m": "m/s"}
    current = make(server)("Kyoto").value["current"]
    assert (current["temperature"], current["wind"]) == (10, 43.2)


def test_a_missing_value_is_not_zero(server):
    server.routes["/v1/forecast"] = reply = forecast_reply()
    reply["current"] |= {"temperature_2m": None, "weather_code": None}
    reply["daily"]["temperature_2m_max"][0] = None
    del reply["daily"]["precipitation_probability_max"]
    for name in ("temperature_2m", "precipitation_probability", "precipitation"):
        reply["hourly"][name][14] = None
    text = make(server)("Kyoto", days=1).text
    assert "temperature unknown, feels like" in text
    assert "high unknown, low 12°C, chance of rain unknown" in text
    assert "14:00 ?° ?% ? mm" in text


@pytest.mark.parametrize("block", ["current", "hourly", "daily"])
def test_a_missing_block_leaves_the_others(server, block):
    server.routes["/v1/forecast"] = reply = forecast_reply()
    del reply[block]
    text = make(server)("Kyoto", days=2).text
    present = {"current": "Now (", "hourly": "15:00 21°", "daily": "high 21°C"}
    assert [name for name, mark in present.items() if mark not in text] == [block]


@pytest.mark.parametrize(("sunset", "words"), [("27T00:00", "not rise"), ("28T00:00", "not set")])
def test_polar_days(server, sunset, words):
    server.routes["/v1/forecast"] = reply = forecast_reply(days=1)
    reply["daily"] |= {"sunrise": ["2026-03-27T00:00"], "sunset": [f"2026-03-{sunset}"]}
    assert f"the sun does {words}" in make(server)("Kyoto").text


@pytest.mark.parametrize(
    ("location", "country", "label", "note"),
    [
        ("Paris", "", "Paris, Île-de-France, France", ""),
        ("Paris, Texas", "", "Paris, Texas, United States", ""),
        ("paris tx", "", "Paris, Texas, United States", ""),
        ("Paris, Lamar County, TX, USA", "", "Paris, Texas, United States", ""),
        ("Paris", "us", "Paris, Texas, United States", ""),
        ("Toronto, CA", "", "Toronto, Ontario, Canada", ""),
        ("Richmond, CA", "", "Richmond, California, United States", "British Columbia"),
        ("Richmond", "CA", "Richmond, British Columbia, Canada", ""),
        ("Portland", "", "Portland, Oregon, United States", "Portland, Maine"),
        ("Portland, ME", "", "Portland, Maine, United States", ""),
        ("Porto", "", "Porto, Portugal", ""),
        ("Frankfurt", "", "Frankfurt am Main, Hesse, Germany", "best match for 'Frankfurt'"),
        ("Greenwich, UK", "", "Greenwich, England, United Kingdom", ""),
        ("Greenwich", "England", "Greenwich, England, United Kingdom", ""),
        ("Newton, New Zealand", "", "Newton, Auckland, New Zealand", ""),
        ("Kyoto, Kyoto Prefecture", "Japan", "Kyoto, Japan", ""),
        ("Japan", "", "Japan", "one point in Japan"),
    ],
)
def test_places(server, location, country, label, note):
    server.routes["/v1/search"] = geocoder(*ATLAS)
    value = make(server)(location, country, "today").value
    assert value["place"] == label
    assert [note in text for text in value["notes"]] == ([True] if note else [])
    assert server.requests[-1].query["latitude"] == str(value["latitude"])


@pytest.mark.parametrize(
    ("location", "message"),
    [
        ("Paris, Peru", "No place matches 'Paris, Peru'.*Paris, Texas"),
        ("Nowhere&count=1", "No place called"),
        (",", "No place called"),
        ("x" * 201, "at most 200"),
    ],
)
def test_no_such_place(server, location, message):
    server.routes["/v1/search"] = geocoder(*ATLAS)
    with pytest.raises(ToolError, match=message):
        make(server)(location)


@pytest.mark.parametrize("path", ["/v1/search", "/v1/forecast"])
@pytest.mark.parametrize(("reply", "cause"), FAILURES)
def test_a_failure_is_named_as_one(server, path, reply, cause):
    server.routes[path] = reply
    with pytest.raises(ToolError, match=f"^Open-Meteo.*{cause}"):
        make(server, Web(None, False, deadline=0.3 if reply.delay else 10))("Kyoto")


def test_an_old_forecast_is_labelled(server, tmp_path, clock):
    make(server, Web(tmp_path, False))("Kyoto")
    offline = make(server, Web(tmp_path, True))
    clock.shift(timedelta(hours=5))
    text = offline("Kyoto", unit="fahrenheit").text
    assert "Stale: saved 5 hours ago" in text
    assert "Last reading (Friday 2026-03-27 13:15)" in text
    clock.shift(timedelta(days=20))
    assert "This is not today's weather" in offline("Kyoto").text
    with pytest.raises(ToolError, match=r"no forecast for.*20 days ago"):
        offline("Kyoto", date="tomorrow")
    with pytest.raises(ToolError, match="offline"):
        offline("Oslo")
    assert len(server.requests) == 2


def test_the_key_is_sent_and_never_shown(server):
    server.routes["/v1/forecast"] = Reply({"error": True, "reason": "Key hunter2 is invalid"}, 400)
    with pytest.raises(ToolError, match=r"Key \[key\] is invalid"):
        make(server, key="hunter2")("Kyoto")
    assert [request.query["apikey"] for request in server.requests] == ["hunter2"] * 2


def test_two_cities_at_once(server):
    together, forecast = threading.Barrier(2, timeout=5), server.routes["/v1/forecast"]
    server.routes["/v1/forecast"] = lambda request: (together.wait(), forecast(request))[1]
    with ThreadPoolExecutor(2) as pool:
        results = list(pool.map(make(server), ["Kyoto", "Oslo"]))
    assert [result.value["current"]["temperature"] for result in results] == [18, 4]


@pytest.mark.parametrize(
    ("words", "location", "more"),
    [
        ("", "", {}),
        ("Kyoto", "Kyoto", {}),
        ("in Paris, Texas tomorrow", "Paris, Texas", {"date": "tomorrow"}),
        ("Oslo 5 days", "Oslo", {"days": 5}),
        ("Boston in fahrenheit", "Boston", {"unit": "fahrenheit"}),
        ("tomorrow", "", {"date": "tomorrow"}),
        ("tomorrow in Oslo", "Oslo", {"date": "tomorrow"}),
        ("Oslo in 3 days", "Oslo", {"date": "in 3 days"}),
        ("for the next three days in Oslo in C", "Oslo", {"days": 3, "unit": "celsius"}),
        ("Oslo this week", "Oslo", {"date": "this week"}),
        ("Oslo for a week", "Oslo", {"days": 7}),
        ("Oslo next 2 weeks", "Oslo", {"days": 14}),
        ("5 days Oslo", "Oslo", {"days": 5}),
        ("Oslo from monday to friday", "Oslo", {"date": "from monday to friday"}),
        ("tomorrow in Oslo for 3 days", "Oslo", {"date": "tomorrow for 3 days"}),
        ("last 10 days in New York", "New York", {"date": "last 10 days"}),
        ("Oslo in May", "Oslo", {"date": "in May"}),
        ("Oslo 2024", "Oslo", {"date": "2024"}),
        ("Tossa de Mar", "Tossa de Mar", {}),
        ("2000", "2000", {}),
        ("Oslo 5-day forecast", "Oslo", {"days": 5}),
        ("Oslo this weekend", "Oslo", {"date": "this weekend"}),
        ("like in Kyoto right now", "Kyoto", {"date": "now"}),
        ("Sun Valley on Friday", "Sun Valley", {"date": "Friday"}),
        ("Rising Sun", "Rising Sun", {}),
        ("Cape May", "Cape May", {}),
        ("Portland, OR", "Portland, OR", {}),
        ("Trinidad and Tobago", "Trinidad and Tobago", {}),
        ("मुंबई", "मुंबई", {}),
    ],
)
def test_words(words, location, more):
    assert read_weather_request(words) == Call("get_weather", {"location": location, **more})


@pytest.mark.parametrize(
    "words",
    [
        "is nice today",
        "Oslo and Paris",
        "Oslo in kelvin",
        "Oslo 40 days",
        "Oslo 3/4",
        "Oslo at 3pm",
        "x" * 999,
    ],
)
def test_words_left_over(words):
    with pytest.raises(ToolError):
        read_weather_request(words)


@given(
    st.sampled_from(["", "in "]),
    st.sampled_from(["Oslo", "Paris, Texas", "Rio de Janeiro"]),
    st.sampled_from([("", {}), (" 5 days", {"days": 5}), (" tomorrow", {"date": "tomorrow"})]),
    st.sampled_from([("", {}), (" in fahrenheit", {"unit": "fahrenheit"}), (" °C", {"unit": "celsius"})]),
    st.sampled_from(["", " and", " 3x", " = 2", " if it is"]),
)
def test_any_words_give_the_call_that_they_name_or_an_error(lead, place, when, unit, stray):
    words = lead + place + stray + when[0] + unit[0]
    if stray:
        with pytest.raises(ToolError):
            read_weather_request(words)
    else:
        assert read_weather_request(words).input == {"location": place, **when[1], **unit[1]}


@pytest.mark.parametrize(
    ("words", "first", "last"),
    [
        ("Kyoto next week", "2026-03-30", "2026-04-05"),
        ("Kyoto next weekend", "2026-04-04", "2026-04-05"),
        ("Kyoto tomorrow at 3pm", "2026-03-28", "2026-03-28"),
    ],
)
def test_periods_and_times_of_day(server, words, first, last):
    days = make(server)(**read_weather_request(words).input).value["days"]
    assert (days[0]["date"], days[-1]["date"]) == (first, last)


def test_a_closing_letter_is_a_unit():
    assert read_weather_request("Kyoto F").input == {"location": "Kyoto", "unit": "fahrenheit"}


def test_a_region_may_be_cut_short(server):
    server.routes["/v1/search"] = geocoder(*ATLAS)
    assert make(server)("Richmond, Calif.").value["place"] == "Richmond, California, United States"


def test_each_figure_in_the_text_is_a_quantity_of_its_place_day_and_hour(server):
    brief, hourly = make(server)("Kyoto"), make(server)("Kyoto", date="tomorrow")
    (high,) = (q for q in hourly.quantities if q.of["measure"] == "high")
    assert (high.of["place"], high.of["day"]) == (hourly.value["place"], "2026-03-28")
    assert (high.value.figure, high.value.unit.name()) == (hourly.value["days"][0]["high"], "°C")
    assert sum(q.of["measure"] == "temperature" for q in hourly.quantities) == 24
    assert {q.of["measure"] for q in brief.quantities if "hour" in q.of} == {
        "temperature now", "feels like", "humidity", "wind",
    }  # fmt: skip
