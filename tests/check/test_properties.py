import decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.check.conversations import Talk
from tool_agent.core.tool import Result

PIECES = [
    *"0123456789 ,.:/-–+^*_`%$°'\"()[]{}|\\\n½²⁻⁸٣万年月日時İe",
    *("00", "12", "31", "000", "2026", "999999", "e999999", "e-999999", " × 10^", "UTC+", "\\frac{", "```"),
    *(" May ", "Friday ", " pm", " million", "k", " ft ", " in", " hours ", "minus ", "about ", " ago", "th"),
    *("twenty", " one ", " hundred", " point ", "half a ", " and a half", " at ", " to ", "tomorrow"),
    *(" = ", " + ", " km (", " miles", "°C", " high ", " warmer than ", "\n| ", "\n- ", " ahead of "),
]
TEXTS = st.one_of(st.text(), st.lists(st.sampled_from(PIECES), max_size=14).map("".join))


def exercise(question, sent, result, answer):
    return Talk(question).got(Result(result, result), text=sent, days=1).figures(answer)


@settings(max_examples=200)
@given(TEXTS, TEXTS, TEXTS, TEXTS)
def test_any_text_is_checked(question, sent, result, answer):
    figures = exercise(question, sent, result, answer)
    assert all(figure.text and figure.text == answer[figure.start : figure.end] for figure in figures)


@given(st.decimals(-(10**12), 10**12, places=6), st.integers(0, 5), st.sampled_from(["", ","]))
def test_a_rounded_result_is_backed_and_a_changed_last_digit_is_not(value, places, grouping):
    shown = round(value, places)
    wrong = shown + decimal.Decimal(2).scaleb(-places)
    [figure] = exercise("", "", f"{value:f}", f"It is {shown:{grouping}f} km.")
    assert figure.status == "checked"
    if wrong % 10:
        assert not exercise("", "", f"{value:f}", f"It is {wrong:{grouping}f} km.")[0].is_verified


@pytest.mark.parametrize("piece", ["7", "0", "7.", ",777", "a7", " ", "*", "`", "\n", "⁸", "x"])
def test_a_very_long_run_is_checked(piece):
    """A pattern that backtracked over the run would take minutes."""
    text = "7" + piece * (40_000 // len(piece))
    right, wrong, *_ = exercise(
        text, text, f"48213.5\n{text}", f"It is 48213.5, or 90210.4.\n\nabout 1{text}"
    )
    assert (right.text, right.is_verified, wrong.text, wrong.is_verified) == (
        "48213.5",
        True,
        "90210.4",
        False,
    )


def test_every_digit_of_a_long_number_counts_whatever_the_decimal_context():
    digits = str(2**1000)
    with decimal.localcontext(prec=3):
        figures = exercise("", "", digits, f"{digits} or {2**1000 + 1}")
    assert [figure.is_verified for figure in figures] == [True, False]


def test_a_closing_quote_is_no_part_of_a_figure():
    assert [figure.text for figure in exercise("", "", "480", '"The double is 480."')] == ["480"]
