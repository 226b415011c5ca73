"""Answers as a capable model words them: trends, asides and numbered rows. {right|wrong} makes twins."""

from datetime import date
from fractions import Fraction

import pytest

from tests.check.conversations import Talk, check_twins
from tests.check.test_contradictions import weather
from tests.check.test_labels import table
from tests.exact import calculator, date_add
from tool_agent import builtin_tools
from tool_agent.core.attachments import Attachment
from tool_agent.core.tool import Result
from tool_agent.quantities.quantity import Quantity
from tool_agent.quantities.values import Amount, Day
from tool_agent.reading.amounts import scan_amount

ACCOUNTS = Attachment("a.csv", "(in millions) | 2025 | 2024\nBoats | 731.4 | 802.9\nSails | 96.2 | 71.5")


def worked(question, expression, *files):
    return Talk(question, tools=[calculator], attachments=files).run(calculator, expression=expression)


def test_a_fall_that_the_answer_has_named_carries_the_sign_of_later_figures():
    talk = worked("How did boats do?", "change = 731.4 - 802.9\nchange / 802.9 * 100", ACCOUNTS)
    check_twins(
        talk,
        """
        Boats {fell|rose} by $71.5 million (about 8.9%).
        Boats {slipped|grew} from $802.9 million to $731.4 million, a change of $71.5 million or 8.9%.
        The change was -8.9%.⏎⏎| Item | $m |⏎|---|---|⏎| Change | {(71.5)|+71.5} |
        """,
    )


def test_the_years_of_two_cells_say_which_way_they_went():
    check_twins(worked("And sails?", "96.2 - 71.5", ACCOUNTS), "Sails {rose|fell} by $24.7 million.")


def test_a_percent_change_may_be_given_as_a_fall():
    talk = worked("From 880 to 823.5?", "823.5 - 880\npercent change from 880 to 823.5")
    check_twins(talk, "It {fell|rose} by 56.5 (6.4%).\nSales {dropped|grew} 6.4%.")


def test_a_margin_needs_no_sign_and_may_be_in_points():
    talk = worked("Returns of 0.214 and 0.329. The gap?", "0.214 - 0.329")
    assert talk.marked("The first trailed by 11.5 percentage points.") == {}


def rate_history():
    def amount(text):
        return scan_amount(text, 0).value

    quantities = (
        Quantity("low", amount("1.1303 EUR/GBP"), {"measure": "low", "day": "2027-01-05"}),
        Quantity("mean", amount("1.1416 EUR/GBP"), {"measure": "mean"}),
        Quantity("change", amount("0.0151 EUR/GBP"), {"measure": "change"}),
        Quantity("change", amount("1.37%"), {"measure": "change"}),
    )
    return Result("low (2027-01-05)", quantities=quantities)


def test_a_tools_change_has_a_direction_for_each_currency():
    check_twins(
        Talk("How has the pound done against the euro?").got(rate_history()),
        """
        It {rose|fell} 1.37%.
        It ended 1.37% {higher|lower}.
        The pound {strengthened|weakened} by about 1.4% against the euro.
        Against the euro, the pound {gained|lost} 1.4%.
        The euro {weakened|strengthened} by about 1.4% against the pound.
        It dipped to 1.1303 on 5 January, and averaged 1.1416.
        On 5 January it hit a low of 1.1303, with a mean of 1.1416 and a rise of 1.37% over the span.
        """,
    )


def test_the_numbered_rows_of_a_schedule():
    check_twins(
        worked("What is left of $18,000 at 7% after 2 of its 4 years?", "schedule($18000, 7%, 4 years)"),
        """
        After the third payment you still owe {$17,016.20|$17,346.04}.
        After 2 payments the balance is {$17,346.04|$17,016.20}.
        In the first month, {$105.00|$326.03} of that is interest.
        In month 2, {$327.93|$329.84} goes to principal.
        You make 48 payments of $431.03.
        | # | Interest |⏎|---|---|⏎| 1 | $105.00 |⏎| 2 | {$103.10|$101.19} |
        | Year | Balance |⏎|---|---|⏎| 3 | $4,981.57 |⏎| 4 | $0.00 |
        """,
    )


def test_a_rows_own_number_is_not_held_to_a_row_that_the_question_names():
    talk = worked("$18,000 at 7% over 4 years. The first payment?", "schedule($18000, 7%, 4 years)")
    assert talk.marked("It is $431.03, and the loan runs for 48 payments.") == {}


def test_the_rows_of_a_what_if():
    talk = worked(
        "$8,000 at 6%, after 5 or 20 years?",
        "years = 1\nvalue = $8000 * 1.06^years\nvalue with years = [5, 20]",
    )
    check_twins(talk, "After 5 years you have about {$10,706|$25,657}.")


def test_each_means_a_line_that_is_per_person():
    talk = worked(
        "£845 and £1,260 between 2. Total and each?", "total = £845 + £1260\nper_person = total / 2"
    )
    check_twins(talk, "Each of you pays **{£1,052.50|£2,105}**.")


def test_a_row_is_known_by_a_first_name_or_by_initials():
    talk = Talk("Who spent most?").got(table("who | spent\nIT | 5090\nHR | 3070\nAna Ruiz | 412"))
    check_twins(talk, "IT spent the most, at {5,090|3,070}, followed by HR.\nAna spent {412|3,070}.")


def test_a_date_is_held_to_its_row():
    def hired(name, day):
        return Quantity(
            f"hired of {name}", Day(date.fromisoformat(day)), {"row": f"{name}, {day}", "column": "hired"}
        )

    rows = hired("Ben Cole", "2019-07-01"), hired("Dev Rao", "2020-11-23")
    talk = Talk("Who came first?").got(Result("", quantities=rows))
    check_twins(talk, "Ben came first, on {1 July 2019|23 November 2020}.")


def test_a_count_in_bold_needs_a_result_that_gives_it():
    rows = table("item | cost\nAds | 1275\nDesks | 3150\nFees | 1940")
    count = Quantity("rows in the result", Amount(Fraction(3)))
    talk = Talk("How many were dear?").got(Result(rows.text, quantities=(*rows.quantities, count)))
    assert (talk.marked("There were **3**."), talk.marked("There were **4**.")) == (
        {},
        {"4": "unchecked"},
    )


def test_a_measure_is_tied_to_its_figure_across_small_words():
    talk = Talk("Oslo?", tools=builtin_tools()).got(weather("Oslo, Norway", 4))
    check_twins(talk, "**Oslo:** {4|3}°C right now.\nIt is 4°C with humidity at {60|80}%.")
    check_twins(talk, "Oslo should have a high of {7|-2}°C today.")


@pytest.mark.parametrize(
    ("question", "expression", "answer"),
    [
        ("A $260 coat is 35% off.", "$260 * (1 - 35%)", "It is **$169**. With 35% off you pay 65% of it."),
        ("I save £40 a month for 15 years.", "£40 * 180", "**£7,200**, from 180 deposits."),
        ("A light costs 17p a day. And a month?", "£0.17 * 30", "**£5.10** over 30 days."),
        ("$22 an hour, at time and a half for 6 hours?", "$22 * 1.5 * 6", "**$198**"),
        ("8 km in 41:50. My pace?", "(41 min + 50 s) / 8", "About 5.2 minutes for each."),
        ("A jug takes 1 cup of oats. For 3 litres and a pair?", "cups = 3 + 2", "You need **5 cups**."),
        ("A jug takes 1 cup, or 7 spoons. For 4 jugs?", "4 * 7", "**28 spoons**, which is 4 cups."),
        ("Sides of 5, 12 and 13. The area?", "5 * 12 / 2", "**30**, as the triangle has a 90° angle."),
        ("If $k$ is 14 times $m = 6.5$, what is $k$?", "14 * 6.5", "k = 91"),
        ("Lunch is at 1 pm, after 95 min of baking.", "bake = 95 min\n13:00 - bake", "Start at 11:25 am."),
        ("84 eggs a day for 5 days?", "eggs = 84 * 5\ndozens = eggs / 12", "**420**, or 35 dozen."),
        ("Pick 3 of 19 people in order.", "19 * 18 * 17", "**5,814**"),
        ("A fee went from €15 to €9.", "9 - 15\n(9 - 15) / 15", "It was trimmed by **€6** (40%)."),
        ("The first multiple of 37 past 500?", "ceil(500 / 37) * 37", "**518** (500 + 37 = 537 is past it)."),
        ("£480 at £30 a week?", "£480 / (£30/week)", "**16 weeks**, or just under 4 months."),
        ("7 in 260, then 9 in 310?", "7 / 260\n9 / 310", "2.69% and 2.90%, up by 0.21 percentage points."),
        ("3 of 47 tickets win. My chance?", "3 / 47", "**6.4%**, or about 1 in 16."),
        ("The 3rd term is 17, and the step is 14.", "17 + 14", "**31** comes after the 3rd."),
        ("A train leaves at 9 am and takes 3 h.", "9:00 + 3 h", "It is in at **12:00**, with 2 stops."),
    ],
)
def test_right_work_is_not_doubted(question, expression, answer):
    talk = worked(question, expression)
    assert (talk.marked(answer), talk.sent_back) == ({}, [])


@pytest.mark.parametrize(
    ("question", "sent", "answer"),
    [
        ("I fly tomorrow, 9 May 2004. What was the date 20 days ago?", ("2004-05-09", -21), "18 April 2004"),
        ("Yesterday was 30 June 2011. And 14 days on?", ("2011-07-01", 14), "From 1 July, it is 15 July."),
        ("The year 1999 has just begun. And 20 days on?", ("1999-01-01", 20), "21 January 1999"),
        ("It is Boxing Day 1951. And 20 days on?", ("1951-12-26", 20), "15 January 1952"),
    ],
)
def test_a_date_that_the_question_implies_is_given(question, sent, answer):
    assert Talk(question).run(date_add, date=sent[0], days=sent[1]).marked(answer) == {}


def test_an_aside_may_be_one_step_from_verified_figures():
    talk = worked("A $83.30 jacket, plus 7% tax?", "$83.30 * 1.07")
    assert talk.marked("You pay **$89.13**, including $5.83 of tax.") == {}
    assert talk.marked("You pay **$89.13**, including $5.38 of tax.") == {"$5.38": "unchecked"}
    assert "$5.83" in talk.marked("You pay **$5.83**.")


def test_an_aside_may_be_one_step_from_the_cells_of_its_row():
    talk = worked("How did boats do?", "731.4 - 802.9", ACCOUNTS)
    assert talk.marked("Boats fell by **$71.5 million**. Sails made up $24.7 million of that.") == {}


def test_a_date_on_the_way_may_be_one_of_the_questions_lengths_from_another():
    talk = Talk("It was 3 March 2019 a week ago. And tomorrow?").run(date_add, date="2019-03-03", days=8)
    assert talk.marked("**11 March 2019**, since today is 10 March.") == {}
    assert talk.marked("**11 March 2019**, since today is 14 March.") == {"14 March": "unchecked"}


def test_a_debit_needs_no_minus_where_the_talk_is_of_spending():
    debits = Result("", quantities=(Quantity("rent", Amount(Fraction(-1100)), {"column": "total"}),))
    assert Talk("What did I spend?").got(debits).marked("Rent: 1,100") == {}
    assert Talk("What came in?").got(debits).marked("Rent: 1,100") == {"1,100": "contradicted"}


def test_a_year_is_a_label_and_competes_with_no_figure():
    file = Attachment("a.csv", "season | wins | points\n2006 | 36 | 1512\n2007 | 22 | 1296")
    check_twins(
        Talk("How many wins?", attachments=[file]),
        """
        They had {22|1,296} in 2007.
        Points peaked at 1,512 in 2006 and slumped to {1,296|1,512} in 2007.
        Points ran from 1,296 (2007) to 1,512 (2006).
        """,
    )


def test_a_files_scale_is_on_a_cell_that_a_note_quotes_but_not_on_a_figure_per_share():
    text = "See '$4,120'.\n(in thousands) | 2025\nPay | $4,120\nTax | $935\nPer share | 0.09"
    talk = worked("Pay and tax?", "4120 + 935", Attachment("a.csv", text))
    check_twins(talk, "They come to {$5.06 million|$5,055}.")
    assert talk.ask("And for each one?").marked("It was $0.09.") == {}


def test_a_result_that_is_given_twice_is_held_to_each_name():
    talk = worked("A hall for £4,200, and 80 meals at £48?", "Hall: £4200\nMeals: 80 * £48\ntotal")
    check_twins(talk, "Meals will run to {£3,840|£8,040}, and the whole day to £8,040.")


def test_a_small_aside_is_too_easily_hit_by_chance():
    talk = worked("Pens are $12, pads $17 and ink $31. The total?", "$12 + $17 + $31")
    assert talk.marked("It is **$60**. A case is $14.") == {"$14": "unchecked"}


def test_an_assumed_input_is_no_miscopy_of_a_figure_that_was_used():
    talk = worked("A wall is 12 m by 3 m. Its area without the door and window?", "12 * 3 - 21")
    assert (talk.marked("It is 15."), talk.sent_back) == ({"15": "assumed"}, [])


@pytest.mark.parametrize(
    ("question", "expression"),
    [
        ("Tomorrow is 9 May 2004. And 20 days ago?", "2004-05-09 - 21 days"),
        ("$90 a month for 5 years?", "$90 * 60"),
        (r"If $\binom{14}{6}=3003$ and $x>0$, double it.", "3003 * 2"),
    ],
)
def test_a_converted_time_and_notation_are_not_listed_as_unused(question, expression):
    talk = worked(question, expression)
    talk.figures("Done.")
    assert talk.turns[-1].unused == []


def test_the_main_figure_is_the_end_of_an_equation():
    for result in "73.5", r"\mathbf{73.5}":
        figures = worked("147 halved?", "147 / 2").figures(rf"$\frac{{147}}{{2}} = {result}$")
        assert [figure.text for figure in figures if figure.is_main] == ["73.5"]


@pytest.mark.parametrize(
    ("expression", "answer", "agrees"),
    [
        ("731.4 - 802.9", "In millions, the change is **-71.5**.", True),
        ("802.9 - 731.4", "They are down by **$71.5 million**.", True),
        ("802.9 - 96.2", "They are down by **$706.7 million**.", False),
    ],
)
def test_two_workings_may_word_a_sign_and_a_scale_differently(expression, answer, agrees):
    first, second = (worked("Boats?", each, ACCOUNTS) for each in ("731.4 - 802.9", expression))
    first.figures("Boats fell by **$71.5 million**.")
    second.figures(answer)
    assert first.audit.compared_with(second.audit)[0] is agrees
