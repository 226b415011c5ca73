from datetime import UTC, date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tool_agent.calc.sheet import read_day
from tool_agent.calc.work import Surroundings
from tool_agent.errors import ToolError
from tool_agent.quantities.printing import MONTHS, show_date
from tool_agent.reading.periods import read_period


@pytest.fixture(autouse=True)
def thursday(time_machine, monkeypatch):
    monkeypatch.setenv("TZ", "UTC")
    time_machine.move_to(datetime(2026, 12, 31, 12, tzinfo=UTC), tick=False)


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("2027/4/9", "2027-04-09"),
        ("20270409", "2027-04-09"),
        ("2027-04-09T23:00:00+09:00", "2027-04-09"),
        ("the 9th of April, 2027", "2027-04-09"),
        ("Sept. 3rd", "2027-09-03"),
        ("9-Apr-2027", "2027-04-09"),
        ("Fri, 9 Apr 2027", "2027-04-09"),
        ("2027-04-09 (Friday)", "2027-04-09"),
        ("13/04/2027", "2027-04-13"),
        ("04/13/2027", "2027-04-13"),
        ("4.4.2027", "2027-04-04"),
        ("29 February", "2028-02-29"),
        ("31 December", "2026-12-31"),
        ("Friday 25 December", "2026-12-25"),
        ("4 July last year", "2025-07-04"),
        ("Christmas Eve 2030", "2030-12-24"),
        ("New Year’s Day", "2027-01-01"),
        ("the day after tomorrow", "2027-01-02"),
        ("in 3 days", "2027-01-03"),
        ("a week ago", "2026-12-24"),
        ("end of the month", "2026-12-31"),
        ("Thursday", "2026-12-31"),
        ("on Tues", "2027-01-05"),
        ("next Monday", "2027-01-04"),
        ("next Thursday", "2027-01-07"),
        ("last Friday", "2026-12-25"),
        ("Friday next week", "2027-01-08"),
    ],
)
def test_spellings(text, day):
    assert str(read_day(text, Surroundings())) == day


@pytest.mark.parametrize(
    ("text", "day"), [("4 July", "2026-07-04"), ("Friday", "2026-12-25"), ("Thursday", "2026-12-31")]
)
def test_past(text, day):
    assert str(read_day(text, Surroundings(), past=True)) == day


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("03/04/2027", "Thursday 2027-03-04 or Saturday 2027-04-03"),
        ("next Friday", "Friday 2027-01-01 or Friday 2027-01-08"),
        ("last Monday", "Monday 2026-12-21 or Monday 2026-12-28"),
        ("Friday 4 July 2027", "is a Sunday"),
        ("Friday 1 February", "is a Monday"),
        ("2027-13-01", "no such date"),
        ("30 February", "no such date"),
        ("13/13/2027", "no such date"),
        ("4 July 27", "Cannot read"),
        ("July 2027", "Cannot read"),
        ("3 days", "Cannot read"),
        ("", "Cannot read"),
        ("in 99999999999 days", "outside the calendar"),
        ("x" * 201, "too long"),
    ],
)
def test_refusals(text, cause):
    with pytest.raises(ToolError, match=cause):
        read_day(text, Surroundings())


@given(st.dates(date(1000, 1, 1)))
def test_a_written_date_reads_back(day):
    month = MONTHS[day.month - 1]
    for text in show_date(day), f"{day.day} {month} {day.year}", f"{month[:3]} {day.day}, {day.year}":
        assert read_day(text, Surroundings()) == day


@pytest.mark.parametrize(
    ("week", "today", "monday"),
    [(23, "2027-01-02", "2027-06-07"), (53, "2027-01-02", "2026-12-28"), (2, "2024-12-31", "2025-01-06")],
)
def test_a_week_with_no_year_around_new_year(week, today, monday):
    assert read_period(f"week {week}", date.fromisoformat(today)).first.isoformat() == monday
