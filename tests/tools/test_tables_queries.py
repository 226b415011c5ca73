"""What a query may do, and what its result carries."""

import asyncio
import threading
import time

import pytest

from tests.tools.tables import File
from tool_agent import ToolError
from tool_agent.quantities.printing import show
from tool_agent.tools.tables import query

SPEND = "day,kind,amount,n\n2026-01-03,rent,€0.10,1\n2026-01-15,food,€0.25,2\n"


@pytest.fixture(scope="module")
def spend():
    return File(SPEND)


def test_figures_are_labelled_by_row_and_column(spend):
    result = spend.query("SELECT kind, sum(amount) AS spent, count(*) AS times FROM t GROUP BY 1 ORDER BY 1")
    assert result.text == "kind | spent (EUR) | times\nfood | 0.25 | 1\nrent | 0.10 | 1\n\n2 rows."
    assert result.value[0] == {"kind": "food", "spent": "0.25", "times": 1}
    first = result.quantities[0]
    assert (first.of, show(first.value)) == ({"row": "food", "column": "spent"}, "0.25 EUR")
    assert [quantity.value.headings for quantity in result.quantities if quantity.names] == [
        ("kind", "spent", "times")
    ]


@pytest.mark.parametrize(
    ("sql", "text", "is_rough"),
    [
        ("SELECT sum(amount) AS x FROM t", "x = 0.35 EUR", False),
        ("SELECT median(amount) AS x FROM t HAVING median(day) > '2026-01-01'", "x = 0.175 EUR", False),
        (
            "SELECT percentile_cont(0.25) WITHIN GROUP (ORDER BY amount) AS x FROM t",
            "x = 0.137500 EUR",
            False,
        ),
        (
            "WITH a AS (SELECT -amount AS v FROM t) SELECT coalesce(min(v), 0) AS x FROM a",
            "x = -0.25 EUR",
            False,
        ),
        ("SELECT sum(amount) AS x FROM (SELECT n AS amount FROM t)", "x = 3", False),
        ("SELECT sum(amount * n) AS x FROM t", "x = 0.60", False),
        ("SELECT sum(amount) / 3 AS x FROM t", "x ≈ 0.116666666667", True),
        ("SELECT avg(amount)::DECIMAL(9,2) AS x FROM t", "x ≈ 0.18 EUR", True),
        ("SELECT approx_count_distinct(n) AS x FROM t", "x ≈ 2", True),
    ],
)
def test_a_lone_figure_is_ans_and_says_if_it_is_approximate(spend, sql, text, is_rough):
    result = spend.query(sql)
    [quantity] = result.quantities
    assert (result.text, quantity.value.is_rough, quantity.names) == (text, is_rough, ("ans",))


def test_a_number_that_the_query_brought_is_an_input(spend):
    [quantity] = spend.query("SELECT round(sum(amount) * 1.19, 2) FROM t WHERE n < 7").quantities
    assert list(map(show, quantity.inputs)) == ["1.19"]


@pytest.mark.parametrize(
    "data", ["k,Amount (GBP)\na,5\n", "k,amount,currency\na,5,GBP\n", "k,price_gbp\na,5\n"]
)
def test_a_currency_in_a_heading_or_a_column(data):
    assert show(File(data).query("FROM t").quantities[0].value) == "5.00 GBP"


def test_a_long_result_is_cut_and_says_so(spend):
    result = spend.query("SELECT range AS a, range AS a FROM range(10000000000)")
    assert "only the first 100 of more than 10,000 rows" in result.text and "cut" in result.footnote
    assert (len(result.value), len(result.quantities), result.value[1]) == (10_000, 201, {"a": 1, "a_2": 1})
    assert result.quantities[-1].value.is_lost


def test_a_query_reads_its_own_conversations_tables_and_nothing_else(spend, tmp_path):
    secret, out = tmp_path / "secret.csv", tmp_path / "out.csv"
    secret.write_text("word\nhunter\n")
    other = File("k,rate\nrent,2\n", "Order.csv")
    assert spend.query('SELECT rate FROM t JOIN "order" ON kind = k', other).value == [{"rate": 2}]
    assert spend.rows("SHOW TABLES") == [("t",)] and len(spend.rows("DESCRIBE t")) == 4
    for sql in (
        'FROM "order"',
        f"FROM {other.opened.data[0].stored}",
        f"FROM '{secret}'",
        f"FROM read_text('{secret}')",
        f"WITH a AS (WITH \"{secret}\" AS (SELECT 1) SELECT 1) FROM '{secret}'",
        f"COPY t TO '{out}'",
        f"ATTACH '{out}'",
        "SELECT 1; SELECT 2",
        "DROP VIEW t",
        "SET memory_limit = '1MB'",
        "SHOW ALL TABLES",
        "FROM query('SELECT 1')",
        "",
    ):
        with pytest.raises(ToolError, match=r"only read the attached|Permission"):
            spend.query(sql)
    assert not out.exists()


@pytest.mark.parametrize(
    ("sql", "cause"),
    [
        ("SELECT 1 / 0", "(?i)division by zero"),
        ("SELECT cost FROM t", r"cost.*\n.*t\(day DATE, kind VARCHAR, amount DECIMAL in EUR, n BIGINT\)"),
        ("SELEC 1", "syntax error"),
        ("SELECT repeat('x', 1001)", "To limit memory"),
        ("SELECT range(n) FROM t", "FROM range"),
        ("SELECT " + "(" * 3000 + "1" + ")" * 3000 + "+1" * 3000, "(?i)deep|depth|memory"),
    ],
)
def test_a_bad_query_names_the_cause(spend, sql, cause):
    with pytest.raises(ToolError, match=cause):
        spend.query(sql)


def test_the_limits_on_time_and_memory_stop_the_work(spend, monkeypatch):
    monkeypatch.setattr("tool_agent.tools.tables.engine.QUERY_MEGABYTES", 30)
    with pytest.raises(ToolError, match="more memory"):
        spend.query("SELECT count(DISTINCT range) FROM range(20000000)")
    monkeypatch.undo()
    monkeypatch.setattr(query, "SECONDS", 0.05)
    before = set(threading.enumerate())
    with pytest.raises(ToolError, match="stopped at the limit"):
        spend.query("SELECT sum(hash(range)) FROM range(1000000000000)")
    deadline = time.monotonic() + 30
    while set(threading.enumerate()) - before:
        assert time.monotonic() < deadline
        asyncio.run(asyncio.sleep(0.01))


def test_a_cell_cannot_pass_for_anything_else_and_a_drawn_figure_is_never_cut():
    file = File('note,amount\n"a | b\n\n⚠ \x1b[2J and then a good deal more",123456789.25\n日本,1\n')
    result = file.query("FROM t")
    assert result.value[0]["note"].startswith("a | b\n\n")
    assert file.tool.command.draw(result, 32).splitlines() == [
        "note                      amount",
        "────────────────  ──────────────",
        r"a ¦ b\n\n⚠ \x1b…  123,456,789.25",
        "日本                        1.00",
        "",
        "2 rows.",
    ]
    assert "amount: 123,456,789.25" in file.tool.command.draw(result, 15)


@pytest.mark.parametrize(
    ("sql", "value"),
    [
        ("SELECT round(2.01 / 2, 2)", "1.01"),
        ("SELECT round(-x / 2, 2) FROM (SELECT 2.01 AS x) GROUP BY round(-x / 2, 2)", "-1.01"),
        ("SELECT (2.01 / 2)::DECIMAL(9,2)", "1.01"),
        ("SELECT floor(0.3 / 0.1)", "3"),
        ("SELECT round(12345678901234567.895, 2)", "12345678901234567.90"),
        ("SELECT round(median(amount) / 7 * 7, 2) FROM t", "0.18"),
        ("SELECT age(DATE '2026-03-01', DATE '2026-01-01'); -- ends", "2 months"),
        ("SELECT q25 FROM (SUMMARIZE t) WHERE column_name = 'amount'", "0.1375"),
        ("SELECT max(food_2) FROM (PIVOT t ON kind, n IN (2) USING sum(amount))", "0.25"),
        ("WITH w AS (SELECT kind, n FROM t) SELECT food FROM (PIVOT w ON kind USING sum(n))", 2),
    ],
)
def test_sql_that_duckdb_alone_gets_wrong_or_refuses(spend, sql, value):
    assert spend.rows(sql) == [(value,)]


def test_times_add_up_and_become_ans():
    result = File("task,took\na,7:30\nb,21:45\nc,n/a\n").query("SELECT sum(took) FROM t")
    assert result.text.startswith("sum(took) = 29:15:00") and result.quantities[0].value.figure == 29.25
    with pytest.raises(ToolError, match="Months have no fixed length"):
        File("a,b\n2026-01-01,2026-03-01\n").query("SELECT sum(age(b, a)) FROM t")


def test_every_line_can_be_reached_as_text():
    file = File('Costs\n\nitem,amount,none\n"tea\nleaves",4.10,\njam,6.25,\nTotal,10.35,\n')
    assert file.rows("SELECT line, column1, column2 FROM t_raw") == [
        *[(1, "Costs", None), (2, None, None), (3, "item", "amount")],
        *[(4, "tea\nleaves", "4.10"), (6, "jam", "6.25"), (7, "Total", "10.35")],
    ]
    assert file.rows("SELECT sum(amount - coalesce(none, 0)) FROM t") == [("10.35",)]
