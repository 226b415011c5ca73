from datetime import UTC, datetime

import pytest

from tests.exact import LANGUAGE
from tests.services import Server, forecast_reply, standard_routes
from tool_agent.tools.weather import weather_tool
from tool_agent.tools.weather.drawing import draw_forecast
from tool_agent.tools.web import Web


@pytest.fixture
def reply(time_machine):
    time_machine.move_to(datetime(2026, 3, 27, 4, 20, tzinfo=UTC), tick=False)
    return forecast_reply()


def forecast(reply, **options):
    with Server(standard_routes() | {"/v1/forecast": reply}) as server:
        hosts = {"forecast_url": server.url, "geocoding_url": server.url}
        weather = weather_tool(Web(None, False), LANGUAGE, **hosts, key=None, unit="celsius", home=None)
        return weather("Kyoto", **options).value


def test_the_strip(reply):
    assert (
        "temp ▂▂▁▁▁▂▂▃▄▅▅▆▇▇███▇▇▆▅▅▄▃\n"
        "     14°   14°   19°   19°\n"
        "rain ▁▁▁▁▁▁▁▁▁▁▁▁▁▁▁▇▇▇▁▁▁▁▁▁\n"
        " max 10%   10%   80%   10%\n"
        "time 00:00 06:00 12:00 18:00\n"
    ) in draw_forecast(forecast(reply, date="tomorrow"), 40)


def test_a_row_a_day(reply):
    reply["daily"]["temperature_2m_min"][1] = 3
    reply["daily"]["temperature_2m_max"][1] = 11
    assert (
        "Fri 03-27  12°         ━━━━━━━━ 21°  ▇  80%  light rain\n"
        "Sat 03-28   3° ━━━━━━━━         11°  ▇  80%  light rain\n"
    ) in draw_forecast(forecast(reply, days=5), 80)


@pytest.mark.parametrize("days", [1, 3, 16])
def test_it_fits_and_gives_credit(reply, days):
    value = forecast(reply, days=days, unit="fahrenheit")
    for width in range(32, 201):
        drawing = draw_forecast(value, width)
        assert max(map(len, drawing.splitlines())) <= width
        assert "https://open-meteo.com/" in drawing


def test_a_gap_and_a_dry_hour_look_different(reply):
    reply["hourly"]["precipitation_probability"][24:26] = [None, 0]
    assert "rain ?·▁" in draw_forecast(forecast(reply, date="tomorrow"), 40)
    del reply["daily"]
    assert "Fri 03-27    ?          ?    ?    ?" in draw_forecast(forecast(reply, days=5), 40)


def test_a_value_that_was_saved_before_there_were_overviews_is_drawn(reply):
    value = forecast(reply, days=5)
    assert draw_forecast({name: value[name] for name in value.keys() - {"overview"}}, 60) == draw_forecast(
        value, 60
    )
