"""/verify and --verify, through the real program and SDK."""

import json

import pytest

from tests.check.conversations import Talk
from tests.exact import calculator
from tests.fake_api import call, failure, reply, results
from tests.program import run
from tool_agent import Agent, tool

QUESTION = "3 nights at $62, a $15 fee and $35 for parking?"
SHORT = reply(call("calculator", expression="cost = 3 * $62 + $35")), reply("It costs $221.")
WHOLE = reply(call("calculator", expression="whole = 3 * $62 + $15 + $35")), reply("You pay $236.")


def records(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_the_line_under_an_answer_names_its_match_and_what_was_left_out(world):
    world.script(*SHORT)
    done = run(QUESTION)
    assert done.stderr.splitlines()[-2:] == [
        "✓ 1 figure checked against the working: $221 is cost",
        "Not used: $15",
    ]


def test_workings_that_differ_are_both_shown_even_when_quiet(world):
    world.script(*SHORT, *WHOLE)
    done = run("--verify", "--quiet", QUESTION)
    assert (done.returncode, done.stdout) == (0, "It costs $221.\n")
    assert done.stderr.splitlines() == [
        "First working:",
        "  cost = 3 * 62 USD + 35 USD = 221.00 USD",
        "  Answer: It costs $221.",
        "Second working:",
        "  whole = 3 * 62 USD + 15 USD + 35 USD = 236.00 USD",
        "  Answer: You pay $236.",
        "⚠ The two workings differ: the first gives $221, and the second $236. Either may be wrong.",
    ]


def test_it_sees_what_came_before_and_leaves_nothing_behind_but_its_cost(world):
    world.script(reply("Hello."), *SHORT, *WHOLE, reply("Bye."))
    done = run("--json", stdin=f"Hi\n{QUESTION}\n/verify\n/calc whole\nThanks\n/usage\n")
    _, first, verified, named, _, usage = records(done)
    assert (first["unused"], first["second_working"], first["figures"][0]["label"]) == (["$15"], None, "cost")
    second = verified["second_working"]
    assert (second["answer"], second["agrees"], second["tool_calls"][0]["value"]) == (
        "You pay $236.",
        False,
        "236",
    )
    assert "The two workings differ" in done.stderr
    asked_again, last = (json.dumps(world.requests[n]["messages"]) for n in (3, 5))
    assert "Hello." in asked_again and QUESTION in asked_again and "221" not in asked_again
    assert "221" in last and "236" not in last and named["error"]
    assert usage["answer"].startswith("6 requests: 600 tokens in")


def test_a_saved_answer_can_be_verified_and_the_result_is_saved_too(world, tmp_path):
    (file := tmp_path / "spend.csv").write_text("item,amount\nrent,950\nfood,312\n")
    query = reply(call("query_table", sql="SELECT sum(amount) AS total FROM spend"))
    world.script(query, reply("You spent 1,262."), query, reply("It is **1262**."))
    run("--attach", str(file), "The total?")
    assert run("-c", "/verify").stdout == "✓ A second working also gives 1262\n"
    assert "rent" in json.dumps(world.requests[2]["messages"])
    assert run("-c", "/usage").stdout.startswith("4 requests")


def test_only_a_calculated_answer_is_worked_again(world):
    world.script(reply("Paris."))
    assert records(run("--verify", "--json", "The capital of France?"))[0]["second_working"] is None
    assert len(world.requests) == 1


def test_a_second_working_that_fails_leaves_the_answer(world):
    world.script(*SHORT, failure(401, "authentication_error", "Bad key"))
    done = run("--verify", "--quiet", "--json", QUESTION)
    (record,) = records(done)
    assert (done.returncode, record["answer"], record["second_working"]["agrees"]) == (
        0,
        "It costs $221.",
        None,
    )
    assert "The second working failed" in done.stderr


def test_verify_needs_an_answer_and_a_model(world):
    assert "no answer to verify" in run("/verify").stderr
    done = run("--no-model", "/verify")
    assert (done.returncode, done.stderr) == (1, "Error: A second working needs a model.\n")


@pytest.mark.anyio
async def test_a_sensitive_tool_is_not_run_again(api):
    paid = []

    @tool(sensitive=True)
    def pay(amount: int) -> str:
        """Pay."""
        paid.append(amount)
        return "Paid."

    steps = [reply(call("calculator", expression="3 * 62"), call("pay", amount=186)), reply("I paid 186.")]
    api.script(*steps, *steps)
    async with Agent([calculator, pay], base_url=api.url, allow=["*"], verify=True, check=False) as agent:
        turn = await agent.ask("Pay for 3 nights at 62.")
    assert paid == [186] and turn.second_working.agrees
    assert "not run in a second working" in str(results(api.requests[-1]))


@pytest.mark.parametrize(
    ("first", "second", "agrees"),
    [
        ("$219.95 / 4 ; About $55.", "$219.95 / 4 ; $54.99", True),
        ("$27 * 1 ; $27", "$27.40 * 1 ; $27.40", False),
        ("3 * 66 min ; 3 h 18 min", "66 min * 3 ; 198 minutes", True),
        ("2 * 6 km ; 12 km", "2 * 6 miles ; 12 miles", False),
        ("2 * $6 ; $12", "2 * €6 ; €12", False),
        ("150 / 12 ; You need 13 tables.", "ceil(150 / 12) ; 13", True),
        ("120 - 150 ; It fell by 30.", "120 - 150 ; The change is -30.", True),
        ("1987-02-01 - 1 year ; 02/01/1986", "1987-01-02 - 1 year ; 01/02/1986", False),
        ("1987-02-01 - 1 year ; 02/01/1986", "1987-02-01 - 1 year ; 1 February 1986", True),
        ("120 * 2/3 ; **80**", "a = 120 * 2/3\n120 - a ; **40**, since 80 are scouts.", False),
        ("2 * $6\n3 * $7 ; **$12** and **$21**", "3 * $7\n2 * $6 ; **$21** and **$12**", True),
        ("2 * $6\n3 * $7 ; **$12** and **$21**", "2 * $6\n3 * $8 ; **$12** and **$24**", False),
        ("2 * 6 ; 12", "2 * 6 ; I cannot tell.", None),
    ],
)
def test_results_are_compared_by_value_and_unit(first, second, agrees):
    talks = [Talk("?").run(calculator, expression=each.split(" ; ")[0]) for each in (first, second)]
    for talk, each in zip(talks, (first, second), strict=True):
        talk.figures(each.split(" ; ")[1])
    one, other = (talk.audit for talk in talks)
    assert (one.compared_with(other)[0], other.compared_with(one)[0]) == (agrees, agrees)
