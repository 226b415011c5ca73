"""The one reader of spans, and the three commands that share it."""

from datetime import UTC, datetime

import pytest

from tests.exact import LANGUAGE
from tests.program import turns
from tool_agent.errors import ToolError
from tool_agent.tools.spans import read_span


@pytest.fixture
def wednesday(time_machine, monkeypatch):
    monkeypatch.setenv("TZ", "UTC")
    time_machine.move_to(datetime(2026, 6, 10, 12, tzinfo=UTC).timestamp())


def read(words, looks_back=False):
    span = read_span(words, LANGUAGE.around(), looks_back=looks_back)
    return f"{span.first} {span.last}".replace("2026-", "")


@pytest.mark.parametrize(
    ("words", "days"),
    [
        ("next 2 weeks", "06-10 06-23"),
        ("for the last 90 days", "03-13 06-10"),
        ("past fortnight", "05-28 06-10"),
        ("last six months", "2025-12-11 06-10"),
        ("last year", "2025-01-01 2025-12-31"),
        ("over the last year", "2025-06-11 06-10"),
        ("next week", "06-15 06-21"),
        ("the next week", "06-10 06-16"),
        ("since March", "03-01 06-10"),
        ("since Friday", "06-05 06-10"),
        ("last October", "2025-10-01 2025-10-31"),
        ("May", "05-01 05-31"),
        ("1-5 March 2024", "2024-03-01 2024-03-05"),
        ("20 December to 5 January 2024", "2023-12-20 2024-01-05"),
        ("from November 2023 to February", "2023-11-01 2024-02-29"),
        ("between 2020 and 2022", "2020-01-01 2022-12-31"),
        ("3 days ago until tomorrow", "06-07 06-11"),
        ("2026-01-31 for a month", "01-31 02-27"),
        ("in 2 weeks 3 days", "06-27 06-27"),
        ("today + 1 month 3 days", "07-13 07-13"),
    ],
)
def test_spans_that_mean_the_same_to_every_tool(wednesday, words, days):
    assert read(words) == read(words, looks_back=True) == days


@pytest.mark.parametrize(
    ("words", "ahead", "back"),
    [
        ("7 days", "06-10 06-16", "06-04 06-10"),
        ("monday to friday", "06-15 06-19", "06-08 06-12"),
        ("November to February", "11-01 2027-02-28", "2025-11-01 02-28"),
        ("Q4", "10-01 12-31", "2025-10-01 2025-12-31"),
        ("1 March", "2027-03-01 2027-03-01", "03-01 03-01"),
    ],
)
def test_an_open_span_lies_ahead_unless_the_tool_looks_back(wednesday, words, ahead, back):
    assert (read(words), read(words, looks_back=True)) == (ahead, back)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("last March", "March 2025 or March 2026"),
        ("tomorrow to yesterday", "before it starts"),
        ("0 days", "at least one"),
        ("last 99999999999 days", "outside the calendar"),
        ("30 to 31 February 2026", "no such date"),
        ("last few days", "Cannot read"),
        ("a " * 5000, "too long"),
    ],
)
def test_what_is_no_span_is_refused(wednesday, words, cause):
    with pytest.raises(ToolError, match=cause):
        read(words)


@pytest.mark.parametrize(("words", "days"), [("monday to friday", 5), ("next 2 weeks", 14), ("last week", 7)])
def test_the_weather_and_the_agenda_give_the_same_days(world, tmp_path, monkeypatch, words, days):
    monkeypatch.setenv("TZ", "Asia/Tokyo")
    (calendar := tmp_path / "work.ics").write_text("BEGIN:VCALENDAR\nEND:VCALENDAR\n")
    lines = [f"/weather Kyoto {words}", f"/agenda {words}", f'/call get_calendar {{"date": "{words}"}}']
    weather, agenda, called = turns(*lines, flags=["--calendar", calendar])
    forecast = weather["tool_calls"][0]["value"]["days"]
    assert agenda["tool_calls"][0]["input"] == {"date": forecast[0]["date"], "days": days}
    assert len(forecast) == days and called["answer"] == agenda["answer"]
