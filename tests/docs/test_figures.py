"""The examples in docs/figures.md, through the real tools and the check."""

import re
from pathlib import Path

import pytest

from tests.check.conversations import Talk
from tests.docs.manual import PAGES, given, quoting, rows
from tests.docs.reader import type_in
from tests.exact import calculator
from tests.fake_api import call, reply
from tests.program import turns
from tests.services import OSLO, Server, forecast_reply, standard_routes
from tool_agent import builtin_tools, tool
from tool_agent.terminal.remarks import assurances

pytestmark = pytest.mark.usefixtures("friday", "folder")

PAGE = "figures.md"
((QUESTION, WORKING, SHOWN),) = PAGES[PAGE].matches(
    r'(?s)question was "(.*?)".*?`(.*?)`:\s+```text\n(.*?)```'
)


def with_calls(talk, *lines, services=None):
    """Adds to the conversation a model's call for each line."""
    files = [f"/attach {each.name}" for turn in talk.turns for each in turn.attachments]
    for turn in type_in("--calendar work.ics", *files, *lines, services=services)[len(files) :]:
        (outcome,) = turn.outcomes
        assert not turn.error
        talk.got(outcome.result, outcome.call.name, **outcome.call.input)
    return talk


def with_file(talk, *lines):
    """Attaches a CSV file to the conversation, as /attach does."""
    Path("data.csv").write_text("\n".join(lines), "utf-8")
    talk.turns[-1].attachments += type_in("/attach data.csv")[0].attachments
    return talk


def weather_with(hours):
    """A weather service with these temperatures at these hours of every day."""
    forecast = forecast_reply(OSLO["timezone"], temperature=-10.0)
    for degrees, hour in hours:
        forecast["hourly"]["temperature_2m"][int(hour) :: 24] = [float(degrees)] * 16
    return Server(standard_routes() | {"/v1/forecast": forecast})


def conversation(working):
    """Acts out a cell: a question in quotes, calls, results and a file, with semicolons between them."""
    talk = None
    for part in working.all(r'((?:`[^`]*`|"[^"]*"|[^;])+)'):
        is_question = re.match(r' ?(then )?"', part)
        question = part.quotes[0] if is_question else ""
        talk = (
            (talk.ask(question) if is_question else talk) if talk else Talk(question, tools=builtin_tools())
        )
        if re.match("(?i) ?a file with the lines", part):
            with_file(talk, *part.spans)
        elif hours := re.findall(r"(-?\d+) °C at (\d+):00", part):
            with weather_with(hours) as services:
                with_calls(talk, *part.spans, services=services)
        elif re.match("(?i) ?call", part):
            with_calls(talk, *part.spans)
        elif re.match("(?i) ?result", part):
            for text in part.spans:
                talk.got(str(text))
        else:
            assert is_question, part
    return talk


def answers(cell):
    for answer, in_table in cell.matches(r'"([^"]+)"( in a table)?'):
        yield f"| | Change |\n|---|---|\n| Sales | {answer} |" if in_table else answer


def statuses(talk, answer):
    return {figure.status for figure in talk.figures(answer)}


def assert_backed(talk, answer):
    found = statuses(talk, answer)
    assert found and found <= {"checked", "given"} and not talk.sent_back, (answer, talk.turns[-1].figures)


@given(["working", "right", "wrong"], rows("The working", "Passes", "Is contradicted"))
def test_what_contradicts_a_figure(working, right, wrong):
    talk = conversation(working)
    assert right.quotes and wrong.quotes
    for answer in answers(right):
        assert_backed(talk, answer)
    for answer in answers(wrong):
        assert "contradicted" in statuses(talk, answer) and talk.sent_back, (answer, talk.turns[-1].figures)


@given(["working", "backed", "unbacked"], rows("The working", "Backs", "Does not back"))
def test_what_backs_a_figure(working, backed, unbacked):
    talk = conversation(working)
    assert backed.quotes and bool(unbacked.quotes) == bool(unbacked)
    for answer in answers(backed):
        assert_backed(talk, answer)
    for answer in answers(unbacked):
        assert talk.marked(answer), answer


@given(["question", "line", "assumed"], rows("Question", "Call", "Assumed"))
def test_which_inputs_are_assumed(question, line, assumed):
    talk = with_calls(Talk(question.quotes[0]), *line.spans)
    assert talk.assumed == ([] if assumed == "Nothing" else [assumed])


@given(["question", "working", "shown"], [(QUESTION, WORKING, SHOWN)])
def test_the_lines_under_an_answer(question, working, shown):
    answer, *lines = shown.splitlines()
    talk = with_calls(Talk(question, tools=[calculator]), working)
    talk.figures(answer)
    assert assurances(talk.turns[-1]) == lines


@quoting(PAGE, "or it follows from such figures | `{shown}` |")
def test_the_line_for_checked_figures(shown):
    talk = Talk("The fares?").got('{"out": 51, "back": 55}')
    talk.figures("Out is $51 and back is $55.")
    assert assurances(talk.turns[-1])[0].partition(":")[0] == shown


@quoting(PAGE, "miscopied input ({copied} for {typed})")
def test_a_miscopied_input_is_sent_back(copied, typed):
    talk = with_calls(Talk(f"{typed} times 2?"), f"{copied} * 2")
    answer = str(int(copied) * 2)
    assert talk.marked(answer) == {answer: "assumed"} and talk.sent_back == [answer]


@quoting(PAGE, "so {one} agrees with {same}, and {other} does not agree with {near}.")
def test_two_workings_are_compared_by_value_and_unit(one, same, other, near):
    def agree(*figures):
        talks = [with_calls(Talk("?"), f"{figure} * 1") for figure in figures]
        for talk, figure in zip(talks, figures, strict=True):
            talk.figures(figure)
        return talks[0].audit.compared_with(talks[1].audit)[0]

    assert (agree(one, same), agree(other, near)) == (True, False)


@quoting(PAGE, "| Agree | `{shown}` | `{agrees}` |")
def test_a_second_working_that_agrees(world, shown, agrees):
    figure = shown.split()[-1]
    world.script(
        *[reply(call("calculator", expression="3 * $62 + $15 + $35")), reply(f"It is {figure}.")] * 2
    )
    _, verified = turns(QUESTION, "/verify")
    assert (verified["answer"], str(verified["second_working"]["agrees"]).lower()) == (shown, agrees)


@quoting(PAGE, "a key such as `{measure}` or `{place}` is a label")
def test_a_key_is_a_label(measure, place):
    talk = Talk("Paris and Rome?")
    for name, degrees in ("Paris", 21), ("Rome", 27):
        talk.got(f'{{"{place}": "{name}", "{measure}": {degrees}, "low_c": {degrees - 9}}}')
    found = [statuses(talk, f"Paris has a {measure.split('_')[0]} of {n}°C.") for n in (21, 27, 12)]
    assert found == [{"checked"}, {"contradicted"}, {"contradicted"}]


@quoting("extending.md", "other words for a key, list them, as in `{decorator}`.")
def test_a_synonym_is_a_label(decorator):
    def forecast() -> str:
        """A high and a low."""

    ((key, words),) = re.findall(r'"(\w+)": "(.*?)"', decorator)
    with_synonyms = eval(decorator.removeprefix("@"), {"tool": tool})(forecast)
    for word in words.split(", "):
        talk = Talk("The weather?", tools=[with_synonyms]).got(f'{{"{key}": 21, "low": 12}}', "forecast")
        assert [statuses(talk, f"The {word} is {n}.") for n in (21, 12)] == [{"checked"}, {"contradicted"}]


@quoting(PAGE, 'A scale such as "{millions}" or "{thousands}" may stand')
def test_a_scale_travels_through_a_sum(millions, thousands):
    for scale, word in (millions, "million"), (thousands, "thousand"):
        talk = with_file(Talk("Three times that?"), f"item,sales {scale}", "Parks,234")
        with_calls(talk, "234 * 3", "234 / 2")
        assert statuses(talk, "Half is £117.") == {"contradicted"}, scale
        assert_backed(talk, f"It is £702 {word}.")
        assert statuses(talk, "It is £702.") == {"contradicted"}, scale


@quoting(PAGE, "algebra such as `{algebra}`, passing counts")
def test_algebra_is_no_figure(algebra):
    assert Talk().figures(f"The term is {algebra}.") == []


# What it cannot see. If the check learns to see one of these, take it off the page.


@quoting(PAGE, 'With lines `{one}` and `{other}`, "{words}" may be given either.')
def test_a_mix_up_with_no_shared_word_passes(one, other, words):
    talk = with_calls(
        Talk("$25 for 1,800 hours, or $4,000 for 12 months?"), f"{one} = $25 * 1800\n{other} = $4000 * 12"
    )
    for first, second in ("$45,000", "$48,000"), ("$48,000", "$45,000"):
        assert_backed(talk, f"You get {first} from {words}, and {second} from the other.")


@quoting(PAGE, '"{answer}" passes if any hour has {degrees} °C.')
def test_a_figure_with_no_label_passes(answer, degrees):
    talk = Talk("The weather?")
    for hour, temperature in ("03:00", degrees), ("15:00", 30):
        talk.got(f'{{"time": "{hour}", "temp_c": {temperature}}}')
    assert_backed(talk, answer)


@quoting(PAGE, '"{answer}" passes for a wind of {now} if the day\'s strongest is {strongest}, and')
def test_a_coincidence_passes(answer, now, strongest):
    assert Talk("The wind?").got(f"Wind: {now}").marked(answer)
    assert_backed(Talk("The wind?").got(f"Wind: {now}\nStrongest wind: {strongest}"), answer)


@quoting(PAGE, "so `{prices}` backs either price for either thing.")
def test_the_items_of_a_list_pass_in_either_order(prices):
    one, other = re.findall(r"[\d.]+", prices)
    talk = with_calls(
        Talk(f"Twice ${float(one) / 2} for tea and ${float(other) / 2} for cake?"),
        f"[{float(one) / 2}, {float(other) / 2}] USD * 2",
    )
    assert talk.turns[-1].outcomes[0].result.text.endswith(prices)
    for tea, cake in (one, other), (other, one):
        assert_backed(talk, f"The tea is ${tea}, and the cake ${cake}.")


@quoting(PAGE, 'such as the {count} of "{words}".')
def test_a_count_in_passing_is_not_seen(count, words):
    talk = with_calls(Talk("53 pupils, and a minibus takes 16. How many minibuses?"), "ceil(53 / 16)")
    assert count in words and [f.text for f in talk.figures(f"You need 4 minibuses, {words}.")] == ["4"]


@quoting(PAGE, "** {digits} passes for both {one} and {other}.")
def test_a_date_in_digits_passes_in_either_order(digits, one, other):
    for day in one, other:
        assert_backed(Talk("When?").got(f"{day} {digits[-4:]}"), digits)


@quoting(PAGE, '**Claims with no figure**, such as "{claim}".')
def test_a_claim_with_no_figure_is_not_seen(claim):
    assert Talk("Rain?").got("Chance of rain: 80%").figures(claim) == []
