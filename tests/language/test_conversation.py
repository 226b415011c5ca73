"""Names, the region and today's date, through the real program."""

import asyncio
from datetime import UTC, datetime

import pytest

from tests.exact import Tools
from tests.fake_api import call, reply
from tests.program import run, turns
from tool_agent import Agent, ToolError, builtin_tools

DIRECT = ["--no-model", "--offline"]


def values(records):
    return [record["tool_calls"][-1]["value"] if record["tool_calls"] else None for record in records]


def test_names_come_back_exactly_and_clear_drops_them():
    turns(
        "share = $100 / 3",
        "root = sqrt(2) m",
        "takeoff = 2027-03-13 22:00 Chicago",
        "notice = 1 month 3 days",
        "/convert 1.8 km to m",
        flags=DIRECT,
    )
    lines = ["ans / 2", "share * 3", "root^2", "takeoff + 8 h", "2027-01-31 + notice", "/clear", "share * 3"]
    records = turns(*lines, flags=[*DIRECT, "-c"])
    assert values(records[:5]) == ["900", "100", "2", "2027-03-14T07:00:00-05:00", "2027-03-03"]
    assert "'share' has no value" in records[-1]["error"]
    records[1]["tool_calls"][0]["quantities"][0].pop("factors")
    assert records[1]["tool_calls"][0]["quantities"] == [
        {
            "label": "share * 3",
            "value": "100",
            "unit": "USD",
            "inputs": [{"value": "3", "unit": ""}],
            "uses": ["share"],
            "names": ["ans"],
        }
    ]


def test_a_model_shares_the_names_and_a_round_sees_them_as_it_found_them(world):
    world.script(
        reply(call("calculator", expression="rent = 5\nrent * 2"), call("calculator", expression="rent + 1")),
        reply(call("calculator", expression="rent + 1")),
        reply("Done."),
    )
    _, asked = turns("/calc rent = 1450", "Go on")
    assert [each["value"] for each in asked["tool_calls"]] == ["10", "1451", "6"]


def test_the_region_is_the_zones_unless_it_is_given(monkeypatch):
    monkeypatch.setenv("TZ", "Europe/Berlin")
    call_line = '/call calculator {"expression": "%s"}'
    lines = [
        "12,50 + 3,20",
        "/convert 1.234,5 km to m",
        call_line % "1,500 + 1.500",
        call_line % "12,50",
        "1.500 * 2",
    ]
    records = turns(*lines, flags=DIRECT)
    assert values(records) == ["15.7", "1234500", "1501.5", None, None]
    assert "could be 1500 or 1.5" in records[-1]["error"]

    lines = ["1 pint to ml", "1 US pint to ml", "40 mpg in km/L", "2027-11-29 + 1 business day"]
    records = turns(*lines, flags=[*DIRECT, "--region", "gb-sct"])
    assert [value[:10] for value in values(records)] == [
        "568.26125",
        "473.176473",
        "14.1602475",
        "2027-12-01",
    ]
    assert "UK pints are assumed, for the region GB-SCT" in records[0]["answer"]
    assert "Tuesday 2027-11-30 (Saint Andrew's Day)" in records[-1]["answer"]
    assert values(turns("1,500 + 1", flags=[*DIRECT, "--region", "none"])) == ["1501"]


@pytest.mark.parametrize(
    ("region", "price", "litres"),
    [
        ("none", "£1", "4.54609"),
        ("none", "100p", "4.54609"),
        ("DE", "1 gbp", "4.54609"),
        ("US", "£1", "3.785411784"),
        ("none", "$1", "3.785411784"),
    ],
)
def test_beside_a_price_in_pounds_a_gallon_is_british_outside_the_us(region, price, litres):
    result = Tools(region=region).ask(f"/calc price = {price}/L\n40 miles / 40 mpg * price")
    assert result.value == litres
    assert ("as the price is in pounds" in result.text) == (litres == "4.54609")


@pytest.mark.parametrize(
    ("lines", "litres"),
    [
        (["fee = £3\n1 gallon in L"], "3.785411784"),
        (["1 gallon in L # at £3/L"], "3.785411784"),
        (["here = £1/L\nthere = $3/gallon\n1 gallon in L"], "3.785411784"),
        (["1 gallon * E£1/L"], "3.785411784"),
        (["price = £1/L", "1 gallon * price"], "4.54609"),
    ],
)
def test_only_prices_by_volume_in_pounds_make_a_gallon_british(lines, litres):
    piped = [f"/calc {line}" for line in lines]
    found = (
        turns(*piped, flags=DIRECT)[-1]["tool_calls"][0]["value"]
        if lines[1:]
        else Tools().ask(piped[0]).value
    )
    assert found == litres


def test_a_later_price_in_pounds_does_not_change_an_earlier_gallon():
    with pytest.raises(ToolError, match="'fuel' is in US measures, which were assumed"):
        Tools().ask("/calc fuel = 40 miles / 40 mpg\nfuel * £1/L")
    assert Tools().ask("/calc fuel = 40 miles / 40 US mpg\nfuel * £1/L").value == "3.785411784"


def test_a_worksheet_has_room_for_many_searches():
    assert Tools().ask("/calc " + "solve x^x = 30\n" * 7 + "solve x^x = 27").value == "3"


@pytest.mark.parametrize(("region", "cause"), [("Narnia", "not a region"), ("GB-XX", "Its parts are ENG")])
def test_a_region_that_is_none_is_refused(region, cause):
    done = run("--region", region, "/calc 1")
    assert (done.returncode, cause in done.stderr) == (2, True)


def test_the_model_is_told_the_day_once_and_again_when_it_changes(api, time_machine, monkeypatch):

    monkeypatch.setenv("TZ", "Europe/London")
    api.script(*map(reply, ["One.", "Two.", "Three."]))

    async def converse():
        async with Agent(builtin_tools(), base_url=api.url) as agent:
            for day in 1, 1, 2:
                time_machine.move_to(datetime(2027, 7, day, 12, tzinfo=UTC).timestamp())
                await agent.ask("Hello")

    asyncio.run(converse())
    second, third = (request["messages"] for request in api.requests[1:])
    told = [m["content"][0]["text"] for m in third if "Today is" in m["content"][0]["text"]]
    assert third[: len(second)] == second
    assert told == [
        f"[For context: Today is {day}. The user's time zone is Europe/London (UTC+01:00), "
        "and their region is GB.]"
        for day in ("Thursday 2027-07-01", "Friday 2027-07-02")
    ]
