"""Inputs that nothing gave, and figures that only look as if something gave them."""

import pytest

from tests.check.conversations import Talk
from tests.exact import calculator, convert_time, convert_units, current_datetime, date_add, date_diff
from tool_agent.core.attachments import Attachment
from tool_agent.core.tool import Result


def test_an_assumed_rate_travels_through_names_and_retyped_results():
    talk = Talk("20000 yen in dollars, between four?").run(calculator, expression="sum = 20000 * 0.0064")
    assert talk.assumed == ["0.0064"]
    talk.run(calculator, expression="share = sum / 4").run(calculator, expression="128 / 8")
    figures = talk.figures("At 0.0064, 20,000 yen is $128, so $32 each, or $16.")
    assert [(f.text, f.status, f.says) for f in figures] == [
        ("0.0064", "unchecked", ""),
        ("20,000 yen", "given", ""),
        *((text, "assumed", "0.0064") for text in ("$128", "$32", "$16")),
    ]


def test_only_the_lines_that_rest_on_an_assumed_input_are_assumed():
    talk = Talk("15% of 240, and 240 in euros?").run(calculator, expression="15% of 240\n240 * 0.93")
    assert talk.marked("36, and €223.20.") == {"€223.20": "assumed"}


@pytest.mark.parametrize(
    ("question", "tool", "arguments", "answer"),
    [
        ("4827 times 36?", calculator, {"expression": "4872*36"}, "175,392"),
        ("The date in 90 days?", date_add, {"date": "2027-01-14", "years": 90}, "14 January 2117"),
        ("45 days before 3 March 2027?", date_add, {"date": "2027-03-03", "days": 45}, "17 April 2027"),
    ],
)
def test_a_miscopied_input_is_assumed_and_sent_back(question, tool, arguments, answer):
    talk = Talk(question).run(tool, **arguments)
    assert talk.marked(answer) == {answer: "assumed"} and talk.sent_back == [answer]


def test_a_bare_sum_on_dollars_gives_no_pounds():
    talk = Talk("What's $250 in pounds?").run(calculator, expression="250*4/5")
    assert talk.marked("£200") == {"£200": "assumed"} and talk.marked("$200") == {}


@pytest.mark.parametrize("expression", ["42", "42.0", "4.2e1", "42 * 1", "-(-42)", "(42)"])
def test_a_number_is_not_laundered_through_a_tool(expression):
    assert list(Talk("The answer?").run(calculator, expression=expression).marked("It is 42.")) == ["42"]
    assert list(Talk("The answer?").got(Result("42", 42), x=expression).marked("It is 42.")) == ["42"]


@pytest.mark.parametrize(
    ("question", "expression"),
    [
        ("$80 plus 15%", "80 * 1.15 + 80 * 0.15 - 80 * 0.85"),
        ("2.5 million a year, by the month", "2500000 / 12 + 2.5 / 12"),
        ("twenty-five days in minutes", "25 * 24 * 60"),
        ("Wie viel ist 1.234,5 mal drei?", "round(1234.5*3,2)"),
        ("45 less", "-45 / 100"),
        ("From 8:45 to 17:20", "(17*60+20) - (8*60+45)"),
        ("From 8:45 to 17:20", "17:20 - 8:45"),
        ("£900 a month for 25 years", "900 * 300"),
    ],
)
def test_restating_the_question_assumes_nothing(question, expression):
    assert Talk(question).run(calculator, expression=expression).assumed == []


def test_an_earlier_result_may_be_fed_back_rounded():
    assert Talk().got("3.10686").run(calculator, expression="3.11 * 5280").assumed == ["5280"]


def test_nested_inputs_are_read():
    assert Talk().got("", a=[{"b": 17.5}, "at 19"], c=True, d=None).assumed == ["17.5", "19"]


def test_a_date_or_time_from_memory_is_assumed():
    talk = Talk("How long until the launch?").run(date_diff, start="2027-01-14", end="2027-04-04")
    assert talk.marked("It is on 4 April, in 80 days.") == {"4 April": "unchecked", "80 days": "assumed"}
    assert talk.run(convert_time, time="3pm", from_timezone="UTC", to_timezone="Tokyo").assumed == ["3pm"]


@pytest.mark.parametrize(
    ("question", "meant", "other"),
    [
        ("And tomorrow?", "2027-01-15", "2027-01-16"),
        ("And on Monday?", "2027-01-18", "2027-01-19"),
        ("And Christmas?", "2027-12-25", "2024-12-25"),
        ("And Easter?", "2027-03-28", "2027-04-04"),
        ("And 3 May?", "2027-05-03", "2027-03-05"),
        ("I was born on 17 May 1988. My next birthday?", "2027-05-17", "1989-05-17"),
    ],
)
def test_only_the_date_that_the_user_pointed_at_is_given(question, meant, other):
    assert Talk(question).run(date_add, date=meant).assumed == []
    assert Talk(question).run(date_add, date=other).assumed == [other]


def test_the_users_guess_is_not_backed_by_their_asking():
    asked = "Is 19 * 27 = 520?"
    for talk in Talk(asked), Talk(asked).run(calculator, expression="19*27"):
        assert talk.marked("Yes, 520.") == {"520": "contradicted"}
        assert "513" in talk.turns[-1].figures[0].says
        assert talk.marked("No, not 520: 19 * 27 = 513.") == {}


@pytest.mark.parametrize("padding", [0, 3000])
def test_a_cell_backs_itself_but_no_total(padding):
    data = "item,cost\n" + "pen,1.10\n" * padding * 2 + "rent,950.25\nfood,312\n"
    talk = Talk("What do they come to?", attachments=[Attachment("stdin", data)])
    assert talk.marked("Rent is 950.25 and food 312.") == {}
    assert talk.marked("The total is 950.25.") == {"950.25": "unchecked"}


def test_a_note_in_a_result_backs_nothing_else():
    result = current_datetime("Tokyo")
    result = Result(f"{result.text}\nRules: tzdata 2019f", quantities=result.quantities)
    assert Talk().got(result).marked("It costs $2019, or 2019 apples.") == dict.fromkeys(
        ["$2019", "2019 apples"], "unchecked"
    )


def test_a_capitalised_word_hides_no_result():
    talk = Talk("Split 1350 three ways").run(calculator, expression="1350/3")
    assert talk.marked("That gives Alice 540.") == {"540": "contradicted"}


def test_what_the_model_was_told_and_the_region_count():
    assert Talk().marked("Today is Thursday 14 January 2027.") == {}
    assert Talk(region="DE").got("1234").marked("1.234") == {}
    for region, litres in ("GB", "1.14"), ("US", "0.95"):
        assert Talk("I have 2 pints", region=region).marked(f"That is {litres} litres.") == {}
    assert Talk("I have 2 pints", region="GB").marked("2 pints (0.95 litres)") == {
        "0.95 litres": "contradicted"
    }


@pytest.mark.parametrize(
    ("question", "answer", "is_sent_back"),
    [
        ("4817 times 36", "173,412", True),
        ("130 guests, 12 to a table. How many tables?", "You need 11.", True),
        ("Plan 2 days in Lisbon", "Take tram 28 at 9:30, and allow €15 for lunch.", False),
        ("nginx gives 413 for a 20 MB file. Fix?", "The limit is 1 MB. Raise it to 25 MB.", False),
        ("When did Rome fall?", "In 476.", False),
    ],
)
def test_an_answer_is_sent_back_only_if_a_tool_could_have_given_it(question, answer, is_sent_back):
    talk, toolless = Talk(question, tools=[calculator, convert_units]), Talk(question)
    assert talk.marked(answer) and toolless.marked(answer)
    assert (bool(talk.sent_back), toolless.sent_back) == (is_sent_back, [])


@pytest.mark.parametrize("region", ["none", "DE", "GB"])
@pytest.mark.parametrize(
    "calls", [["412 miles / 47 mpg * £1.43/L"], ["price = £1.43/L", "412 miles / 47 mpg * price"]]
)
def test_beside_a_price_in_pounds_the_check_has_the_calculator_s_gallon(region, calls):
    talk = Talk("412 miles at 47 mpg and £1.43 a litre?", region=region)
    for expression in calls:
        talk.run(calculator, expression=expression)
    assert talk.marked("412 miles / 47 mpg = 39.85 litres, which cost £56.99.") == {}
    assert talk.marked("That is £47.45.") == {"£47.45": "contradicted"}


def test_working_with_no_call_has_that_gallon_too():
    talk = Talk("412 miles at 47 mpg and £1.43 a litre?")
    assert talk.marked("412 miles / 47 mpg * £1.43/L = £56.99") == {}
    assert talk.marked("412 miles / 47 mpg * £1.43/L = £47.45") == {"£47.45": "contradicted"}
