"""A real figure attached to the wrong thing. In each answer, {right|wrong} gives a pair of twins."""

import json
from datetime import date

import pytest

from tests.check.conversations import Talk, check_twins
from tests.exact import calculator, convert_time, convert_units, date_add, date_diff
from tests.tools.calendars import event, get_calendar, ics
from tool_agent import builtin_tools
from tool_agent.core.tool import Result
from tool_agent.prose.quoting import quantities_in
from tool_agent.quantities.printing import show
from tool_agent.quantities.quantity import Quantity
from tool_agent.reading.amounts import scan_amount
from tool_agent.tools.weather.quantities import quantities_of


def weather(place, degrees, *, hourly=False):
    """Thursday runs from 6 below `degrees` to 3 above, and Friday is 10 colder."""
    days = [
        {"date": day, "high": degrees + 3 - drop, "low": degrees - 6 - drop, "rain_chance": 80}
        | {"sunrise": f"{day}T06:30:00+00:00", "sunset": f"{day}T17:45:00+00:00"}
        for day, drop in (("2027-01-14", 0), ("2027-01-15", 10))
    ]
    now = {"time": "2027-01-14T10:30:00+00:00", "is_now": True, "temperature": degrees}
    hours = [
        {"time": f"2027-01-14T{n:02}:00:00+00:00", "temperature": degrees + 3 - abs(n - 15) / 2}
        for n in range(24)
    ]
    value = {
        "place": place,
        "today": "2027-01-14",
        "units": {"temperature": "°C"},
        "days": days,
        "hours": hours,
    }
    value["current"] = now | {"feels_like": degrees - 1, "humidity": 60}
    return Result("", quantities=tuple(quantities_of(value, hourly=hourly)))


def test_places_days_highs_and_lows():
    talk = Talk("Weather in Kyoto and Oslo?", tools=builtin_tools())
    talk.got(weather("Kyoto, Japan", 18)).got(weather("Oslo, Norway", 4))
    check_twins(
        talk,
        """
        Kyoto is at {18|4}°C and Oslo at {4|18}°C.
        It is {18|4}°C in Kyoto but only 4°C in Oslo.
        It is 18{°C|°F} in Kyoto.
        Kyoto ({18|4}°C) is much milder than Oslo.
        Kyoto and Oslo are at {18°C and 4°C|4°C and 18°C} respectively.
        **Kyoto**⏎- Now: {18|4}°C⏎- High 21°C, low 12°C⏎⏎**Oslo**⏎- Now: 4°C
        ### Kyoto⏎⏎Mild at 18°C, with a high of {21|7}°C.⏎⏎### Oslo⏎⏎Chilly at 4°C (feels like 3°C).
        | | Kyoto | Oslo |⏎|---|---|---|⏎| Now | 18°C | 4°C |⏎| High | {21|12}°C | 7°C |
        Kyoto today:⏎⏎| High / Low |⏎|---|⏎| {21 / 12|12 / 21}°C |
        Oslo: {4°C (39°F)|18°C (64°F)}.
        Oslo is 14 degrees {colder|warmer} than Kyoto right now.
        In Kyoto, highs of 21°C today and {11|21}°C on Friday.
        In Kyoto it is 18°C now, heading for {a high of 21|a high of 12}°C and dropping to 12°C overnight.
        Humidity in Oslo is {60|80}%, with an 80% chance of rain.
        The sun sets in Oslo at {5:45 PM|6:30 AM}.
        Oslo will range from -2°C to 7°C, Kyoto from 12°C to 21°C.
        Kyoto is the warmest at 18°C.
        """,
    )
    (figure,) = talk.figures("Today's high in Kyoto is 12°C.")
    assert (figure.source, figure.says) == (
        "tool, turn 1",
        "high in Kyoto, Japan, Thursday 2027-01-14 = 21 °C",
    )


def test_hours():
    check_twins(
        Talk("Kyoto by the hour?").got(weather("Kyoto, Japan", 18, hourly=True)),
        """
        Around {19.5|16}°C at 6 PM.
        At {3 PM|4 AM}, when it reaches 21°C.
        - 9 AM: 18°C⏎- Noon: {19.5|21}°C
        | Time | Temp |⏎|---|---|⏎| 09:00 | {18|20}°C |
        Rain is likely from 2 PM to 5 PM, with a high of 21°C.
        Sunrise is at {6:30|7:00} AM, and the high is 21°C.
        """,
    )


def test_clocks():
    check_twins(
        Talk("3pm on 9 April in London, in NYC?").run(
            convert_time, time="2027-04-09 15:00", from_timezone="London", to_timezone="NYC"
        ),
        """
        That's {10:00 AM|3:00 PM} in NYC.
        3 PM is 10 AM in New York.
        In New York, 3pm London is 10am.
        It is 10 AM on {Friday|Saturday} in New York.
        New York is 5 hours {behind|ahead of} London.
        10 AM, as London is 5 hours {ahead|behind}.
        10 AM, 5 hours {earlier|later}.
        """,
    )


def test_the_calendar(tmp_path):
    days = [("Standup", "0111T0900"), ("Review", "0111T1400"), ("Standup", "0112T0930")]
    events = (event(f"DTSTART:2027{at}00Z", "DURATION:PT20M", title=t, uid=at) for t, at in days)
    (path := tmp_path / "a.ics").write_bytes(
        ics(*events, event("DTSTART:20270113T110000Z", title="Budget 1.17"))
    )
    talk = Talk("What is on this week?").run(get_calendar(path), date="2027-01-11", days=7, timezone="UTC")
    check_twins(
        talk,
        """
        You have {four|three} meetings.
        On Monday you have {2|3} events.
        There are 4 events, with 2 standups, and 2 meetings in the morning on other weeks.
        On Tuesday it starts at {9:30|9:00}.
        Review is at {2 PM|9 AM}, and lasts 20 minutes.
        **Monday 11 January**⏎- {09:00–09:20|09:30–09:50} Standup⏎- 14:00 Review
        Wednesday has Budget 1.17 at 11:00.
        """,
    )
    assert talk.marked("The rate is 1.17.") == {"1.17": "unchecked"}


def test_rows_and_columns():
    cells = {("Food", "total"): "$312.50", ("Rent", "total"): "$950", ("Food", "mean"): "$22.32"}
    quantities = (
        Quantity(c, scan_amount(v, 0).value, {"row": r, "column": c}) for (r, c), v in cells.items()
    )
    check_twins(
        Talk("Spending?").got(Result("", quantities=tuple(quantities))),
        """
        You spent {$312.50|$950} on food, and $950 on rent.
        | | Total | Mean |⏎|---|---|---|⏎| Food | {$312.50|$22.32} | $22.32 |
        Rent was highest at $950, and the next was $312.50.
        """,
    )


@pytest.mark.parametrize(
    ("question", "tool", "arguments", "answers"),
    [
        (
            "10 km in miles?",
            convert_units,
            {"value": 10, "from_unit": "km", "to_unit": "mi"},
            "6.21 {miles|km}",
        ),
        ("£80 and 15% more?", calculator, {"expression": "£80 + 15%"}, "{£|€}92"),
        (
            "I spent 1840 this month, 2115 last month",
            calculator,
            {"expression": "2115-1840"},
            "275 {less|more} this month",
        ),
        ("From 120 to 150?", calculator, {"expression": "(150-120)/120*100"}, "It {rose|fell} by 25%."),
        (
            "Plan A is $45, plan B is $62",
            calculator,
            {"expression": "62-45"},
            "Plan B costs $17 {more|less}.",
        ),
        (
            "My budget is 500 and I spent 640",
            calculator,
            {"expression": "500-640"},
            "You are 140 {over|under} budget.",
        ),
        (
            "Since 1 January 2027?",
            date_diff,
            {"start": "2027-01-01", "end": "2027-01-14"},
            "13 days {ago|from now}",
        ),
        ("45 days after 3 March 2027?", date_add, {"date": "2027-03-03", "days": 45}, "A {Saturday|Sunday}."),
        ("122 guests, 12 to a table?", calculator, {"expression": "122/12"}, "You need {11|10} tables."),
        ("Share 24 sweets among 6", calculator, {"expression": "24/6"}, "Each gets {4|5} sweets."),
        ("10 km in 52.5 min?", calculator, {"expression": "52.5 min / 10"}, "That is 5:15 for each."),
        (
            "£50,000 at £200 a month?",
            calculator,
            {"expression": "£50000 / (£200/month)"},
            "250 months (20 years {10|8} months)",
        ),
        (
            "$320,000 at 6.25% for 30 years?",
            calculator,
            {"expression": "payment($320000, 6.25%, 30 years)"},
            "$1,970.30 a month. Total interest: {$389,306|$709,306}.",
        ),
    ],
)
def test_units_directions_and_counts(question, tool, arguments, answers):
    check_twins(Talk(question).run(tool, **arguments), answers)


def test_an_earlier_turns_figure_is_not_this_turns():
    talk = Talk("15% tip on $86?").run(calculator, expression="86*0.15")
    talk.ask("Make it 18%").run(calculator, expression="86*0.18")
    check_twins(talk, "The tip is {$15.48|$12.90}.\nIt goes from $12.90 to $15.48.")
    talk = Talk("Kyoto?").got(weather("Kyoto", 18)).ask("And in Oslo?").got(weather("Oslo", 4))
    check_twins(talk, "It's {4|18}°C there.")


def test_working_that_the_answer_shows_is_verified():
    check_twins(
        Talk("I ran 12 km. Tickets are $94 and $80, for 3 of us at 375°F."),
        """
        12 km ({7.5|8.5} miles)
        375°F ({190|160}°C)
        $94 + $80 = {$174|$184}
        ($94 + $80) × 3 = {$522|$334}
        That is $174 ($94 + $80).
        """,
    )
    assert Talk().marked("85 × 1.175 = 99.875") == {
        "85": "unchecked",
        "1.175": "unchecked",
        "99.875": "assumed",
    }


def test_own_tools_are_read_by_their_keys_and_inputs():
    talk = Talk("Paris and Rome?")
    for city, high in ("Paris", 21), ("Rome", 27):
        talk.got(json.dumps({"high_c": high, "low_c": high - 9, "cards": {"card_7447": True}}), city=city)
    check_twins(
        talk,
        "Paris has a high of {21|12}°C.\nRome gets to {27|21}°C.\n"
        "Paris: 21{°C|°F}\nUse the card ending 7447.",
    )


def test_the_figures_of_a_passage_are_quantities():
    found = quantities_in("It is 8,849 m high, and was climbed on 29 May 1953 at 11:30, with O2.", "Everest")
    assert [show(each.value) for each in found] == ["8849 metres", f"Friday {date(1953, 5, 29)}", "11:30"]
    assert found[0].label == "Everest: It is"
