"""A model's call needs consent to send a service private words."""

import json

import pytest

from tests.fake_api import call, reply, results
from tests.program import Terminal, run
from tests.tools.calendars import event, ics
from tool_agent import Result, builtin_tools, tool
from tool_agent.core.attachments import Attachment
from tool_agent.core.privacy import private_words
from tool_agent.core.tool import Call
from tool_agent.core.turn import Outcome, Round, Turn
from tool_agent.settings import config_folder

FACTS = {"locker code": "4821", "sort code": "12-34-56", "colour": "blue", "doctor": "Zoë Quillfeather"}
FACTS |= {"home town": "Kyoto", "band": "The Who", "age": "12", "project": "Nightjar"}
AGENDA = (
    "1 event for Monday 2027-03-01:\n  09:00 to 10:00  Meeting about the biopsy | Location: San Sebastián"
)


@pytest.fixture
def facts():
    config_folder().mkdir(parents=True)
    (config_folder() / "facts.json").write_text(json.dumps(FACTS))


def search(query):
    return call("search_wikipedia", query=query)


def sent(world):
    """What the services were asked to search for."""
    queries = (request.query for request in world.services.requests)
    return {query[name] for query in queries for name in ("srsearch", "name") if name in query}


def test_an_own_fact_stays_here_unless_the_user_sends_it(world, facts):
    world.script(reply(call("lookup_fact", topic="locker code")))
    world.script(reply(search("locker 4821"), call("get_weather", location="4821"), search("Lockers")))
    world.script(reply("No."), reply(search("Nightjar")), reply("Yes."))
    run(stdin='Research my locker\n/call search_wikipedia {"query": "Quillfeather"}\nWhat is a nightjar?')
    assert sent(world) == {"Lockers", "Quillfeather", "Nightjar"}
    refusal = results(world.requests[2])[0]["content"]
    assert "private words (4821)" in refusal and "--allow search_wikipedia" in refusal


def test_it_holds_after_resuming_without_the_files(world, tmp_path):
    calendar, team = tmp_path / "work.ics", tmp_path / "team.json"
    calendar.write_bytes(ics(event("DTSTART:20270301T090000Z", "LOCATION:Kyoto", title="Biopsy")))
    team.write_text(json.dumps(FACTS))
    world.script(reply(call("get_calendar", date="2027-03-01"), call("lookup_fact", topic="doctor")))
    world.script(reply("Seen."))
    run("--calendar", calendar, "--facts", team, "Read this\n\nabout Turing", stdin="We will buy Zorblat.")
    searches = map(search, ["biopsy", "Quillfeather", "Zorblat", "Turing"])
    world.script(reply(*searches, call("get_weather", location="Kyoto")), reply("Done."))
    run("-c", "Go on")
    assert sent(world) == {"Turing", "Kyoto"}
    world.script(reply(search("Zorblat")), reply("Done."))
    run("-c", "--allow", "search_wikipedia", "Go on")
    assert "Zorblat" in sent(world)


def test_a_cell_that_an_error_quoted_is_private(world):
    table = "n,payee\n" + "".join(f"{n},Shop\n" for n in range(99)) + "99,Zorblat\n"
    world.script(reply(call("query_table", sql="SELECT payee::INTEGER FROM stdin WHERE n = 99")))
    world.script(reply(search("Zorblat"), search("Turing")), reply("Done."))
    run("Look", stdin=table)
    assert "Zorblat" in results(world.requests[1])[0]["content"] and "Zorblat" not in str(world.requests[0])
    assert sent(world) == {"Turing"}


def test_the_chat_asks_and_names_the_words(world, facts):
    world.script(reply(search("code 4821")), reply("Over."))
    with Terminal() as terminal:
        terminal.ask("Go")
        terminal.wait("[a]lways:")
        assert "needs your consent to send out private words (4821)" in terminal.text and not sent(world)
        terminal.child.send("y\r")
        terminal.wait("Over.")
    assert sent(world) == {"code 4821"}


@tool(private=True)
def diary() -> Result:
    """Stands for a calendar."""
    return Result(AGENDA, [])


@pytest.mark.parametrize(
    ("asked", "looked_up", "query", "words"),
    [
        ("", "", "Biopsies", ["biopsies"]),
        ("What is a biopsy?", "", "Biopsies", []),
        ("", "", "Meeting of the Waters", []),
        ("", "", "March 2027, Apollo 10", []),
        ("", "", "Festivals in San Sebastian", []),
        ("", "", "Kyoto biopsy", ["biopsy"]),
        ("", "", "Blue whale", []),
        ("", "colour", "Blue whale", ["blue"]),
        ("", "", "Apollo 12", []),
        ("", "", "nightjar", ["nightjar"]),
        ("", "", "Dr Zoe Quillfeather", ["zoe", "quillfeather"]),
        ("", "doctor", "ZOE", ["zoe"]),
        ("", "", "bank123456", ["123456"]),
        ("", "", "4 8 2 1", ["4", "8", "2", "1"]),
        ("", "", "148210", []),
        ("", "band", "The Who albums", ["the", "who"]),
        ("", "home town", "Kyoto", []),
        ("", "speed of light", "Vacuum 299,792,458", []),
        (Attachment("stdin", "The history of Zorblat"), "", "History of the Zorblat", ["zorblat"]),
        (Attachment("stdin", "Bletchley is for sale"), "", "Bletchley cipher", []),
        (Attachment("stdin", "Salary 48217.00"), "", "48,217", ["48217"]),
        (Attachment("stdin", "Salary 1.048.217"), "", "USD 1048217.5", ["1048217"]),
        (Attachment("stdin", "Salary 48217"), "", "Apollo 48, 217 BC", []),
        (Attachment("stdin", "明日は離婚の相談"), "", "離婚", ["離", "婚"]),
    ],
)
def test_which_words_are_private(facts, asked, looked_up, query, words):
    tools = {each.name: each for each in [*builtin_tools(), diary]}
    outcomes = [
        Outcome(Call("diary", {}), diary()),
        Outcome(Call("search_wikipedia", {"query": "Enigma"}), Result("A cipher, broken at Bletchley.")),
        Outcome(Call("lookup_fact", {"topic": query}), Result(f"No fact is under {query}.", is_error=True)),
    ]
    if looked_up:
        outcomes.append(Outcome(Call("lookup_fact", {"topic": looked_up}), tools["lookup_fact"](looked_up)))
    asked, attached = ("Sum up", [asked]) if isinstance(asked, Attachment) else (asked, [])
    turns = [Turn(asked, "model", rounds=[Round("step", outcomes=outcomes)], attachments=attached)]
    assert private_words(Call("search_wikipedia", {"query": query}), tools, turns, "") == words


def test_a_mistyped_option_is_no_silent_gap():
    with pytest.raises(TypeError, match="send_out"):
        tool(send_out=True)(diary.function)
