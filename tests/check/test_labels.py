"""One line, cell, period, scale or unit given for another. {right|wrong} makes a pair of twins."""

import pytest

from tests.check.conversations import Talk, check_twins
from tests.exact import calculator, convert_time, date_add
from tool_agent.core.attachments import Attachment
from tool_agent.core.tool import Result
from tool_agent.quantities.quantity import Quantity
from tool_agent.reading.amounts import scan_amount

WORKSHEETS = {
    "Dinner was $186.40. Add an 18% tip and split it between 4.": (
        "bill = $186.40\ntip = 18% of bill\ntotal = bill + tip\nshare = total / 4",
        """
        **Each person pays {$54.99|$219.95}.**
        The tip is {$33.55|$219.95}, and each of you pays $54.99.
        | Tip | {$33.55|$54.99} |⏎| Total | $219.95 |⏎| Each | {$54.99|$33.55} |
        With the tip it is $219.95, or $54.99 a head.
        Your share of the total, including the tip, is $54.99.
        Each pays $54.99. The total comes to {$219.95|$186.40}.
        """,
    ),
    "I sell 340 units at $28, and each costs me $17.50. Rent is $1,200. My profit?": (
        "revenue = 340 * $28\ncosts = 340 * $17.50 + $1200\nprofit = revenue - costs",
        """
        Your profit is **{$2,370|$9,520}**.
        Revenue is {$9,520|$7,150} and costs are {$7,150|$9,520}, leaving $2,370.
        You make $2,370 profit on {$9,520|$7,150} of revenue.
        Revenue exceeds costs by $2,370.
        The stock costs $5,950, and you clear $2,370.
        """,
    ),
    "Train: £84 each for 3. Car: 410 miles at £0.19 plus £25 parking. Which?": (
        "train = £84 * 3\ncar = 410 * £0.19 + £25\nsaving = train - car",
        """
        The train costs {£252|£102.90} and the car {£102.90|£252}, so you save £149.10.
        Driving is £149.10 cheaper than the train.
        ### Train⏎- Cost: {£252|£102.90}⏎### Car⏎- Cost: {£102.90|£252}⏎⏎You save £149.10.
        It is {£252|£102.90} by train and {£102.90|£252} by car, a saving of £149.10.
        """,
    ),
    "$250,000 over 15 years at 5.6% or 30 years at 6.3%?": (
        "pay_15 = payment($250000, 5.6%, 15 years)\npay_30 = payment($250000, 6.3%, 30 years)",
        """
        - **15-year:** {$2,056.00|$1,547.43} a month⏎- **30-year:** $1,547.43 a month
        Over 15 years you pay $2,056.00 a {month|year}, and over 30 years $1,547.43.
        """,
    ),
    "Plan A is $35 a month plus $240; plan B is $48 a month. Over 24 months?": (
        "plan_a = $35 * 24 + $240\nplan_b = $48 * 24",
        """
        Plan A costs {$1,080|$1,152} and plan B {$1,152|$1,080}.
        A 24-month term comes to $1,080 on the first plan and $1,152 on the second.
        """,
    ),
    "I earn $68,000 a year. Break that down.": (
        "per_month = $68000 / 12\nper_week = $68000 / 52",
        """
        Monthly: $5,666.67⏎Weekly: {$1,307.69|$5,666.67}
        That is $5,666.67 {a month|a week}, or $1,307.69 each week.
        """,
    ),
    "I spend £4.20 on coffee 5 days a week. What does that cost me?": (
        "4.20 * 5 * 52",
        "About £1,092 {a year|a month}.\nThat comes to £1,092 {annually|weekly}.",
    ),
    "Flights are £845 each and the hotel £1,260. For 2 to 5 people?": (
        "people = 2\ncost = £845 * people + £1260\ncost with people = 2..5",
        "For 3 people it is {£3,795|£4,640}.\n| People | Cost |⏎|---|---|⏎| 3 | £3,795 |⏎| 4 | £4,640 |",
    ),
    "$320,000 at 6.25% over 30 years?": (
        "plan = schedule($320000, 6.25%, 30 years)",
        "Over 30 years, you begin with {$1,666.67|$303.63} of interest.",
    ),
    "I make $23 an hour, 38 hours a week.": ("$23/h * 38 h/week", "You make $874 {a week|a month}."),
    "A jacket is $240, with 35% off. What do I pay?": (
        "$240 * (1 - 35%)",
        "You pay **{$156|$240}**.\nAfter the 35% discount it is {$156|$240}.",
    ),
    "53 pupils, and a minibus takes 16. How many minibuses?": (
        "ceil(53 / 16)",
        "You need **{4|16} minibuses**.\nBook {4|3} minibuses for the 53 pupils.",
    ),
    "My bags weigh 18.4, 22.1 and 7.8 kg. The total?": ("18.4 + 22.1 + 7.8", "They weigh 48.3 {kg|lb}."),
    "A patio is 14 ft by 11 ft. Its area?": ("14 * 11", "It is 154 square {feet|metres}."),
    "I drove 312 km in 4 hours. My speed?": ("312 / 4", "You averaged 78 {km/h|mph}."),
    "Sales were 48,210 and then 53,975 (figures in thousands). The growth?": (
        "53975 - 48210",
        "They grew by {$5.77 million|$5,765}.\nThey grew by $5,765 {thousand|million}.",
    ),
    "Revenue is $4.2 million and costs are $3.45 million. The profit?": (
        "4.2 - 3.45",
        "The profit is {$750,000|$0.75}.\nIt is $0.75 {million|billion}.",
    ),
    "It is 15:00 in London on 10 March 2027. And in New York and Tokyo?": (
        "2027-03-10 15:00 London in New York\n2027-03-10 15:00 London in Tokyo",
        "It is {10:00 AM|3:00 PM} in New York and 00:00 in Tokyo.\n{10 AM|12 AM} Eastern, and 12 AM JST.",
    ),
}


@pytest.mark.parametrize("question", WORKSHEETS)
def test_the_lines_of_a_worksheet(question):
    expression, answers = WORKSHEETS[question]
    check_twins(Talk(question, tools=[calculator]).run(calculator, expression=expression), answers)


def table(text):
    """A query's result, with a quantity for each number. The first column has the rows' keys."""
    header, *rows = (line.split(" | ") for line in text.split("\n"))
    cells = ((row[0], name, cell) for row in rows for name, cell in zip(header[1:], row[1:], strict=True))
    return Result(
        text,
        quantities=tuple(
            Quantity(f"{name} of {key}", scan_amount(cell, 0).value, {"row": key, "column": name})
            for key, name, cell in cells
        ),
    )


SALES = "region | units | revenue | returns\nNorth | 412 | 18540 | 23\nWest | 297 | 14256 | 42"
BY_REGION = """
West had {42|23} returns on 297 units.
North sold {412|18,540} units.
Revenue in the North was {18,540|14,256}.
| Region | Units | Returns |⏎|---|---|---|⏎| North | {412|23} | 23 |
North leads with 412 units, ahead of 297 for the runner-up.
"""


def test_the_cells_of_a_query_and_of_a_file_that_the_model_was_shown():
    check_twins(Talk("Sales?").got(table(SALES)), BY_REGION)
    check_twins(Talk("Sales?", attachments=[Attachment("sales.csv", SALES)]), BY_REGION)


def test_a_label_belongs_to_the_figure_that_it_stands_with():
    talk = Talk("Which region sold more?").got(table(SALES))
    check_twins(talk, "North, with 412 units to West's {297|412}.")


def test_a_small_count_is_held_to_its_row():
    talk = Talk("How many people are in Sales?").got(table("team | headcount\nSales | 2\nSupport | 7"))
    check_twins(talk, "Sales has **{2|4} people**.")


def test_a_month_in_digits_is_named_in_words():
    talk = Talk("What did I spend in October?").got(
        table("month | total\n2026-09 | 1209.05\n2026-10 | 1177.45")
    )
    check_twins(
        talk, "You spent {1,177.45|1,209.05}.\nOctober came to {1,177.45|1,209.05}, down from 1,209.05."
    )


@pytest.mark.parametrize(
    "text",
    [
        "Accounts (USD in thousands)\nitem | 2025 | staff\nParks | 2340 | 12",
        "(In thousands) | 2025 | staff\nParks | 2340 | 12",
        "item | Funding ($000) | staff\nParks | 2340 | 12",
        "item | 2025 | staff\nNULL | USD'Thousand | NULL\nParks | 2340 | 12",
        "item | 2025 | staff\nNULL | (in thousands) | NULL\nParks | 2340 | 12",
    ],
)
def test_a_files_scale_belongs_to_its_cells_and_travels_through_a_sum(text):
    talk = Talk("What do parks get?", attachments=[Attachment("a.csv", text)])
    check_twins(talk, "Parks get {$2.34 million|$2,340}.\nParks get {$2,340,000|$2,340 million}.")
    talk.ask("And half of that?").run(calculator, expression="2340 / 2")
    check_twins(talk, "That is {$1.17 million|$1,170}.\nIn thousands of dollars, it is 1,170.")


def test_a_scale_does_not_stay_on_a_percentage_or_a_sum_that_multiplied_it_out():
    file = Attachment("a.csv", "(in millions) | 2024 | 2025\nSales | 120 | 150")
    talk = Talk("Growth?", attachments=[file]).run(calculator, expression="(150 - 120) / 120 * 100")
    assert talk.marked("Sales grew by **25%**.") == {}
    talk.ask("In dollars?").run(calculator, expression="(150 - 120) * 1000000")
    assert talk.marked("By **$30,000,000**.") == {}


def test_two_conversions_of_one_time():
    talk = Talk("20:45 in Madrid on 5 May 2027, on the US coasts?")
    for zone in "New York", "Los Angeles":
        talk.run(convert_time, time="2027-05-05 20:45", from_timezone="Madrid", to_timezone=zone)
    check_twins(talk, "It is {2:45 PM|11:45 AM} Eastern, or 11:45 AM Pacific.")


@pytest.mark.parametrize(
    ("question", "expression", "answer"),
    [
        ("5 pads at $1.50 and a $12 pen?", "5 * $1.50 + $12", "**$19.50**, of which $7.50 is for the pads."),
        ("£4,000 at £300 a month?", "£4000 / (£300/month)", "It takes 14 months."),
        ("13 cards out of 52?", "13 / 52", r"It is $\frac14$."),
        ("Solve 4x + 8 = 40", "solve 4*x + 8 = 40", "4x + 8 = 40, so 4x = 32 and x = **8**."),
        ("The sum of 4 odd numbers?", "4 * 2", r"**8**, since $2n-3,\ 2n-1,\ 2n+1,\ 2n+3$ add up to $8n$."),
        ("144 and 9?", "sqrt(144 / 9)", "$9g^2 = 144$, so $g = 4$."),
        ("5.4 kg at 20 minutes per kg?", "5.4 * 20 min", "108 minutes"),
        ("A tile of 30 x 60 cm?", "0.3 * 0.6", "0.18 m²"),
        ("We eat at 2:30 pm, after a 45 minute rest.", "14:30 - 45 min", "Take it out at 1:45 pm."),
        ("From 4.0% to 3.8%?", "3.8% - 4.0%", "It fell by 0.2 points, or 20 basis points."),
        ("$94 and $80, times 3?", "(94 + 80) * 3", "$522. Note that $94 - $80 = $14, and $14 is not much."),
    ],
)
def test_right_working_is_not_doubted(question, expression, answer):
    talk = Talk(question).run(calculator, expression=expression)
    assert (talk.marked(answer), talk.sent_back) == ({}, [])


def test_a_total_of_the_answers_own_figures_is_verified_only_where_the_words_say_so():
    talk = Talk("Fares?").got('{"out": 51, "back": 55}')
    assert talk.marked("Out is $51 and back is $55. The total is $106.") == {}
    assert talk.marked("Out is $51 and back is $55. The total is $116.") == {"$116": "unchecked"}
    assert talk.marked("Out is $51 and back is $55. A hotel is $106.") == {"$106": "unchecked"}


def test_a_price_or_a_parameter_is_no_everyday_constant():
    assert Talk("Pay for 7.5 hours?").run(calculator, expression="7.5 h * $24/h").assumed == [
        "24 USD per hour"
    ]
    assert Talk("The date in 90 days?").run(date_add, date="today", days=90, months=3).assumed == ["3 months"]
    assert Talk("The day after tomorrow?").run(date_add, date="today", days=2).assumed == []


@pytest.mark.parametrize(
    ("question", "expression", "unused"),
    [
        ("3 nights at $62, plus a $15 fee and $35 parking, in 2027?", "3 * $62 + $35", ["$15"]),
        ("15% off $80 for one coat, then 20% tax", "80 * 0.85 * 1.2", []),
        ("He lost 1/4 of 2.5 million", "2.5 / 4", []),
    ],
)
def test_the_questions_unused_figures_are_listed(question, expression, unused):
    talk = Talk(question).run(calculator, expression=expression)
    talk.figures("Done.")
    assert talk.turns[-1].unused == unused


def test_the_main_figure_has_the_label_of_its_line():
    talk = Talk("3 nights at $62, and $35 parking?")
    talk.run(calculator, expression="room = 3 * $62\ncost = room + $35")
    figures = talk.figures("The room is $186, so with $35 for parking you pay $221.")
    assert [(f.text, f.label, f.is_main) for f in figures] == [
        ("$186", "room", False),
        ("$35", "", False),
        ("$221", "cost", True),
    ]


def test_a_scale_in_a_cell_beyond_the_headings_still_counts():
    file = Attachment("a.csv", "item | sales\nNULL | NULL | (in millions)\nParks | 23", tool="query")
    talk = Talk("Sales?", attachments=[file]).got(table("item | sales\nParks | 23"), "query", sql="SELECT *")
    assert talk.marked("Parks sold $23 million.") == {}
