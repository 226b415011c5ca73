"""Tables and plots in a result's layout."""

from datetime import UTC, date, datetime, timedelta
from fractions import Fraction
from textwrap import dedent

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.fake_api import call, reply
from tests.program import Terminal
from tool_agent.core.plots import plot_of
from tool_agent.core.tables import Column, Table
from tool_agent.errors import ToolError
from tool_agent.quantities.units import PLAIN
from tool_agent.quantities.values import Amount, Day, Moment
from tool_agent.reading.spelling import width_of
from tool_agent.reading.units.compounds import read_unit
from tool_agent.terminal.plotting import draw_plot


def amounts(heading, numbers, unit=""):
    unit = read_unit(unit)[0] if unit else PLAIN
    return Column(heading, [None if n is None else Amount(Fraction(str(n)), unit) for n in numbers])


def drawn(*columns, width=60, **options):
    return draw_plot(plot_of(columns, **options), width)


def test_a_table_says_a_unit_once_and_lines_up_its_points():
    columns = [
        amounts("year", [2026, 2027]),
        Column("note", ["a\n\x1b[2J", None]),
        amounts("far", [1234.5, 0.125], "km"),
        amounts("rise", [5, None], "%"),
    ]
    assert Table(columns).lines(60, readable=True) == [
        "year  note               far  rise",
        "                  kilometres     %",
        "────  ──────────  ──────────  ────",
        r"2026  a\n\x1b[2J   1,234.5       5",
        "2027                   0.125",
    ]
    assert "1234.5" in Table(columns).lines()[3]
    assert "far: 1,234.5 kilometres" in Table(columns).lines(20, readable=True)


def test_a_long_table_is_cut_to_its_ends_and_no_value_is_cut():
    lines = Table([amounts("n", range(1, 361))]).lines()
    assert [line.strip() for line in lines[2:]] == [
        *"12345",
        "… 350 rows not shown",
        *map(str, range(356, 361)),
    ]
    mixed = Column("far", [*amounts("", [123456.5], "km").cells, *amounts("", [2], "miles").cells])
    lines = Table([Column("what", ["long words " * 9, "b"]), mixed]).lines(40, readable=True)
    assert lines[2] == "long words long w…  123,456.5 kilometres"


def test_bars_start_at_zero_and_are_as_long_as_their_figures():
    assert drawn(
        Column("kind", ["rent", "food", "tip", "refund"]), amounts("paid", [800, 210, 0.01, -200], "GBP")
    ) == [
        "paid (GBP)",
        "rent     800.00         │" + "█" * 32,
        "food     210.00         │" + "█" * 8 + "▍",
        "tip        0.01         │▏",
        "refund  -200.00 ████████│",
        "                ┬───────┬───────┬───────┬───────┬───────┬",
        "              -200      0      200     400     600    800",
    ]


def test_a_line_meets_the_ticks_of_its_points_and_breaks_at_a_gap():
    title, *rows, rule, labels, name = drawn(
        amounts("x", [0, 10, 20, 30, 40]), amounts("y", [0, 4, None, 8, 2], "m")
    )
    assert (title, name.strip(), labels.split()) == ("y (metres)", "x", [str(n) for n in range(0, 41, 5)])
    columns = [n for n, mark in enumerate(rule) if mark == "┬"]
    by_tick = {row.split()[0]: row.ljust(60) for row in rows if "┤" in row}
    assert list(by_tick) == ["8", "6", "4", "2", "0"]
    assert all(by_tick[y][columns[x // 5]] != " " for x, y in [(0, "0"), (10, "4"), (30, "8"), (40, "2")])
    assert not "".join(row[columns[2] + 1 : columns[6]] for row in rows).strip()


@pytest.mark.parametrize(
    ("days", "labels"),
    [
        (3, ["2026-10-01", "2026-10-02", "2026-10-03"]),
        (28, ["2026-10-05", "2026-10-12", "2026-10-19", "2026-10-26"]),
        (100, ["2026-10", "2026-11", "2026-12", "2027-01"]),
        (7000, ["2030", "2035", "2040", "2045"]),
    ],
)
def test_dates_get_round_ticks(days, labels):
    along = Column("date", [Day(date(2026, 10, 1) + timedelta(n)) for n in range(days)])
    assert drawn(along, amounts("y", range(days)), width=66)[-1].split() == labels


def test_moments_get_hours():
    along = Column("at", [Moment(datetime(2027, 1, 1, hour, tzinfo=UTC)) for hour in range(13)])
    assert drawn(along, amounts("y", range(13)))[-1].split()[1::2] == ["00:00", "06:00", "12:00"]


def test_series_share_a_scale_only_if_their_units_and_sizes_allow():
    series = [amounts("a", [1, 2], "USD"), amounts("b", [3, 1], "USD"), amounts("c", [900, 1], "USD")]
    text = "\n".join(drawn(amounts("n", [1, 2]), *series, amounts("d", [1, 2], "kg")))
    titles = [panel.partition("\n")[0] for panel in text.split("\n\n")]
    assert titles == ["⠒⠒ a   ▄▄ b (USD)", "c (USD)", "d (kilograms)"]


@pytest.mark.parametrize(
    ("columns", "cause"),
    [
        ([Column("a", ["x"]), Column("b", ["y"])], "no numbers"),
        ([Column("", [])], "no numbers"),
        ([Column("", [*amounts("", [1], "km").cells, *amounts("", [900], "m").cells])], "one unit"),
        ([amounts("n", [1, 2])] * 8, "this has 7"),
    ],
)
def test_what_cannot_be_plotted_is_refused(columns, cause):
    with pytest.raises(ToolError, match=cause):
        plot_of(columns)


NUMBERS = st.builds(lambda n, power: n * Fraction(10) ** power, st.integers(-999, 999), st.integers(-4, 6))
EXTREMES = st.sampled_from([Fraction(10) ** 400, Fraction(10) ** 400 + 1, Fraction(10) ** -400])


@given(
    st.lists(st.tuples(NUMBERS | EXTREMES, NUMBERS | EXTREMES), min_size=2, max_size=50),
    st.integers(60, 130),
    st.booleans(),
)
def test_any_numbers_fit_the_width(points, width, bars):
    columns = [Column("日本", [Amount(n, is_rough=True) for n in each]) for each in zip(*points, strict=True)]
    assert max(map(width_of, drawn(*columns, width=width, bars=bars))) <= width


def test_any_tools_drawing_is_shown_for_a_direct_call_and_for_the_models(world, tmp_path):
    (path := tmp_path / "own.py").write_text(
        dedent('''
            from fractions import Fraction
            from tool_agent import Result, tool
            from tool_agent.core.plots import plot_of
            from tool_agent.core.tables import Column
            from tool_agent.core.tool import Layout, Row
            from tool_agent.quantities.values import Amount

            @tool
            def votes() -> Result:
                """Count the votes."""
                counts = [Amount(Fraction(4)), Amount(Fraction(2))]
                columns = [Column("", ["ayes", "noes"]), Column("votes", counts)]
                return Result("Counted.", layout=Layout((Row("", drawing=plot_of(columns)),)))
        ''')
    )
    world.script(reply(call("votes")), reply("The ayes have it."))
    with Terminal("--tools", path, columns=60) as terminal:
        terminal.ask("/call votes")
        terminal.ask("Who won?")
        terminal.wait("have it")
        bars = [line.count("█") for line in terminal.lines if "█" in line]
        assert bars == [48, 24, 48, 24]
