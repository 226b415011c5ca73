"""What is in doubt in a file refuses the queries that it would change, and no others."""

import re

import pytest

from tests.tools.tables import File
from tool_agent import ToolError

TRIP = (
    "day,payee,qty,amount,munt\n2026-01-05,Elm,1,12.00,EUR\n2026-01-06,Reed,2,30.00,GBP\n"
    "2026-01-07,Elm,4,8.00,EUR\n"
)
LEDGER = "day,payee,amount,way\n2026-01-05,Elm,40.00,S\n2026-01-06,Wages,900.00,H\n2026-01-09,Elm,75.25,S\n"
FEES = "month,hotel,train,nights\nMay,€120.00,£45.00,2\nJune,€80.00,£52.50,3\n"
DAYS = "d,n\n01/03/2026,5\n02/01/2026,7\n"
FILLER = "".join(f"2026-01-{n % 28 + 1:02},Shop {n},1.00\n" for n in range(3000))


@pytest.mark.parametrize(
    ("data", "sql", "cause"),
    [
        *(
            (TRIP, sql, "amount mixes currencies .* by munt")
            for sql in (
                "SELECT sum(#4) FROM t",
                "SELECT avg(x) FROM (SELECT amount AS x FROM t)",
                "WITH w(a, b, c, d) AS (FROM t) SELECT max(d) FROM w",
                "SELECT sum(COLUMNS('amo.*')) FROM t",
                "SELECT sum(amount * qty) FROM t WHERE munt IN ('EUR', 'GBP')",
                "SELECT sum(amount) FROM t WHERE munt = 'EUR' OR qty > 0",
                "SELECT sum(s) FROM (SELECT munt, sum(amount) AS s FROM t GROUP BY munt)",
                "SELECT sum(amount) FROM (SELECT amount, 'EUR' AS munt FROM t) GROUP BY munt",
                "SELECT munt, sum(amount) FROM t GROUP BY ROLLUP (munt)",
                "SELECT sum(amount) OVER (ORDER BY day) FROM t",
                "SELECT payee FROM t ORDER BY amount DESC LIMIT 1",
                "SELECT arg_max(payee, amount) FROM t",
                "SELECT payee FROM t QUALIFY row_number() OVER (ORDER BY amount DESC) = 1",
                "SELECT first(payee ORDER BY amount DESC) FROM t",
                "SELECT count(*) FROM t WHERE amount > (SELECT avg(amount) FROM t)",
                "SELECT sum(CASE WHEN munt IS NOT NULL THEN amount END) FROM t",
                "SELECT sum(amount) FILTER (payee = 'Elm') + sum(amount) FILTER (payee = 'Reed') FROM t",
                "SELECT list_sum(list(amount)) FROM t",
                "PIVOT (SELECT qty > 0 AS q, amount FROM t) ON q USING sum(amount)",
            )
        ),
        (
            TRIP,
            "SELECT sum(amount) FILTER (munt = 'EUR') + sum(amount) FILTER (munt = 'GBP') FROM t",
            "EUR and in GBP",
        ),
        (FEES, "SELECT a + b FROM (SELECT sum(#2) AS a, sum(#3) AS b FROM t)", "EUR and in GBP"),
        (FEES, "SELECT sum(hotel * nights + train) FROM t", "EUR and in GBP"),
        (
            FEES,
            "SELECT sum(x) FROM (SELECT hotel AS x FROM t UNION ALL SELECT train FROM t)",
            "EUR and in GBP",
        ),
        (FEES, "SELECT count(*) FROM t WHERE hotel > train", "EUR and in GBP"),
        (LEDGER, "SELECT sum(x) FROM (SELECT abs(#3) AS x FROM t)", r"no signs, and way \('H', 'S'\)"),
        (DAYS, "SELECT n FROM (SELECT #1 AS x, n FROM t) ORDER BY x", "--date-order"),
        (DAYS, "SELECT * FROM t WHERE d = '2026-03-01'", "--date-order"),
        (DAYS, "SELECT max(d), max(strptime('1', '%d')) FROM t", "--date-order"),
    ],
)
def test_a_guard_follows_the_meaning_of_a_query(data, sql, cause):
    with pytest.raises(ToolError, match=cause):
        File(data).query(sql)


@pytest.mark.parametrize(
    ("data", "sql", "text"),
    [
        (TRIP, "SELECT sum(qty) AS x FROM t", "x = 7"),
        (
            TRIP,
            "SELECT sum(a) AS x FROM (SELECT amount AS a, munt AS m FROM t) WHERE m = 'EUR'",
            "x = 20.00 EUR",
        ),
        (TRIP, "SELECT sum(amount) AS x FROM t WHERE payee = 'Elm'", "x = 20.00"),
        (TRIP, "SELECT sum(amount) AS x FROM t WHERE munt <> 'EUR'", "x = 30.00"),
        (TRIP, "SELECT sum(CASE WHEN munt = 'GBP' THEN amount ELSE 0 END) AS x FROM t", "x = 30.00 GBP"),
        (
            TRIP,
            "SELECT sum(CASE munt WHEN 'GBP' THEN amount * 1.2 ELSE amount END) AS x FROM t",
            "x = 56.000",
        ),
        (
            TRIP,
            "SELECT sum(amount * r) AS x FROM t JOIN (VALUES ('EUR', 1), ('GBP', 2)) v(c, r) ON c = munt",
            "x = 80.00",
        ),
        (
            TRIP,
            "SELECT count(*) AS x FROM t WHERE amount > (SELECT avg(amount) FROM t u WHERE u.munt = t.munt)",
            "x = 1",
        ),
        (
            TRIP,
            "SELECT munt, sum(amount) AS x FROM t GROUP BY ALL ORDER BY 1",
            "munt | x\nEUR | 20.00\nGBP | 30.00\n\n2 rows.",
        ),
        (
            TRIP,
            "PIVOT (SELECT munt, amount FROM t) ON munt USING sum(amount)",
            "EUR (EUR) | GBP (GBP)\n20.00 | 30.00",
        ),
        (
            TRIP,
            "SELECT count(*) AS x FROM (FROM t QUALIFY rank() OVER (PARTITION BY munt ORDER BY amount) = 1)",
            "x = 2",
        ),
        (FEES, "SELECT sum(hotel + train * 2.0) AS x FROM t", "x = 395.000"),
        (
            FEES,
            "SELECT k, sum(x) AS x FROM (SELECT 'h' AS k, hotel AS x FROM t UNION ALL SELECT 't', train "
            "FROM t) GROUP BY k ORDER BY k",
            "k | x\nh | 200.00\nt | 97.50\n\n2 rows.",
        ),
        (LEDGER, "SELECT sum(if(way = 'S', -amount, amount)) AS x FROM t", "x = 784.75"),
        (LEDGER, "SELECT sum(amount * CASE way WHEN 'S' THEN -1 ELSE 1 END) AS x FROM t", "x = 784.75"),
        (
            LEDGER,
            "SELECT sum(amount) FILTER (way = 'H') - sum(amount) FILTER (way = 'S') AS x FROM t",
            "x = 784.75",
        ),
        (LEDGER, "SELECT sum(amount) AS x FROM t WHERE payee = 'Elm'", "x = 115.25"),
        (LEDGER, "SELECT max(amount) AS x FROM t", "x = 900.00"),
        (DAYS, "SELECT sum(n) AS x FROM (SELECT * FROM t)", "x = 12"),
    ],
)
def test_a_query_that_keeps_them_apart_is_answered(data, sql, text):
    assert File(data).query(sql).text == text


def test_a_running_balance_shows_which_column_gives_the_direction():
    rows = ["Uppgift,10.00,90.00", "Tulo,50.00,140.00", "Uppgift,5.50,134.50", "Tulo,1.00,135.50"]
    file = File("pvm,laji,summa,jäljellä\n" + "".join(f"2026-01-1{n},{row}\n" for n, row in enumerate(rows)))
    with pytest.raises(ToolError, match="summa has no signs, and laji"):
        file.query("SELECT sum(summa) FROM t")


@pytest.mark.parametrize(
    "data",
    [
        "day,paid,x\n2026-01-05,Y,1.50\n2026-01-06,N,2.00\n",
        "day,kind,x\n2026-01-05,food,1.50\n2026-01-06,rent,2.00\n",
        "day,type,x,net\n2026-01-05,Debit,1.50,-90.00\n2026-01-06,Credit,2.00,70.00\n",
        "k,x,Original Amount,Original Currency\na,1.50,9.00,USD\nb,2.00,7.00,JPY\n",
        "k,x,y,z\na,1.50,9.00,USD\nb,1.00,7.00,JPY\nc,1.00,,\n",
        "k,x,own,y,other\na,1.50,SEK,9.00,USD\nb,2.00,SEK,7.00,JPY\n",
        "day,way,x\n2026-01-05,Debit card,1.50\n2026-01-06,Credit card,2.00\n",
        "k,x,y\nATM withdrawal,1.50,\nDirect debit,2.00,\nBank credit,,9.00\n",
        "day,kind,x\n2026-01-05,Point of sale,1.50\n2026-01-06,Online purchase,2.00\n",
        "country,x\nCHE,1.50\nUSA,1.00\nFRA,1.00\n",
    ],
)
def test_a_column_that_only_looks_like_directions_or_currencies_refuses_nothing(data):
    assert File(data).rows("SELECT sum(x) FROM t") == [("3.50",)]


@pytest.mark.parametrize(
    ("data", "line", "without", "within"),
    [
        ("k,x\na,1.50\nb,2.25\nKaikki,3.75\n", 4, "3.75", "7.50"),
        ("k,x\na,1.50\nb,2.25\nTotal,4.00\n", 4, "3.75", "7.75"),
        ("k,x\na,1.50\nb,2.25\n,4.00\n", 4, "3.75", "7.75"),
        ("k,x\na,1.50\nb,2.25\nOsa,3.75\nc,1.00\nd,3.00\nOsa,4.00\nKaikki,7.75\n", 4, "7.75", "23.25"),
        (
            "d,k,x\n2026-01-01,Saldo inicial,90.00\n2026-01-02,Pan,-2.00\n2026-01-03,Sal,-1.00\n",
            2,
            "-3.00",
            "87.00",
        ),
        (
            "d,k,x\n2026-01-01,Alku,90.00\n2026-01-02,a,-2.00\n2026-01-03,b,-1.00\n2026-01-31,Loppu,87.00\n",
            2,
            "-3.00",
            "174.00",
        ),
        ("k,x\na,1.3\nb,1.3\nc,1.3\nKogu,4.0\n", 5, "3.9", "7.9"),
        ("k,x\na,10.50\nb,21.50\nYhteensä,32.00\nKeskiarvo,16.00\n", 5, "32.00", "48.00"),
        ("d,k,c,w,x\n2026-01-02,Pan,EUR,y,-2.00\n2026-01-01,Anfangssaldo,EUR,y,9.00\n", 3, "-2.00", "7.00"),
        ("k,x\n,2025\na,1.50\nb,2.25\nc,9.00\n", 2, "12.75", "2037.75"),
        (f"d,k,x\n{FILLER}2026-01-01,Opening balance,5.00\n{FILLER}", 3002, "6000.00", "6005.00"),
        (
            f"d,k,x\n\n{FILLER}Total,,3000.00\n2026-01-01,Opening balance,5.00\n{FILLER}",
            3004,
            "6000.00",
            "6005.00",
        ),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_row_in_doubt_is_named_and_can_be_settled(data, line, without, within):
    file = File(data)
    with pytest.raises(ToolError, match=f"line {line} may be .* t_without_doubts .* t_with_doubts"):
        file.query("SELECT sum(x) FROM t")
    assert file.rows("SELECT sum(x) FROM t_without_doubts") == [(without,)]
    assert file.rows("SELECT sum(x) FROM t_with_doubts") == [(within,)]
    assert f"line {line}" in file.query("FROM t").footnote
    assert not file.query("SELECT sum(x) FROM t WHERE k = 'a'").footnote


def test_the_header_row_settles_years():
    data = "crop,2024\nwheat,1950\nbarley,1980\n"
    with pytest.raises(ToolError, match="--header-row 1, or 0 for none"):
        File(data).query("SELECT sum(#2) FROM t")
    assert File(data, header_row=1).rows("SELECT sum(#2) FROM t") == [(3930,)]
    assert File(data, header_row=0).rows("SELECT sum(#2) FROM t") == [(5954,)]
    with pytest.raises(ToolError, match="--header-row is 9, but"):
        File(data, header_row=9)


@pytest.mark.parametrize(
    ("last", "total", "said"),
    [
        ("2026-02-01,Shop,2.00", "3002.00", "3,001 rows"),
        ("2026-02-01,Shop,0.005", "3000.005", "3,001 rows"),
        ("2026-02-01,Shop,1e3", "4000.00", "3,001 rows"),
        ("2026-02-01, Shop ,€2", "3002.00", "3,001 rows"),
        ('2026-02-01,"Shop\nand more",2.00', "3002.00", "3,001 rows"),
        ("2026-02-01,Shop,n/a", "3000.00", "1 with no x"),
        (",,", "3000.00", "1 empty row"),
        (",,3000.00", "3000.00", "line 3002 (a total"),
        ("2026-02-01,Total,3000.00", "3000.00", "line 3002 (a total"),
        ("Yhteensä kaikki,,3000.00", "3000.00", "line 3002 (a total"),
        ("d,k,x", "3000.00", "line 3002 (the header again"),
    ],
)
def test_the_last_cell_of_a_big_file_counts_as_much_as_the_first(last, total, said):
    file = File(f"d,k,x\n{FILLER}{last}\n")
    assert file.rows("SELECT sum(x), min(d), max(k) < 'T' FROM t") == [(total, "2026-01-01", True)]
    assert said in file.opened.note and file.rows("SELECT count(*) FROM t WHERE k <> trim(k)") == [(0,)]


@pytest.mark.parametrize(
    ("last", "cause"),
    [
        ("2026-02-01,Shop,1,", "line 3002 .* has 4 cells"),
        ("2026-02-30,Shop,1.00", "'2026-02-30' in line 3002"),
        ("2026-02-01,Shop,€1\n2026-02-01,Shop,£1", "mixes currencies"),
    ],
)
def test_a_fault_far_down_a_big_file_is_found(last, cause):
    with pytest.raises(ToolError, match=cause):
        File(f"d,k,x\n{FILLER}{last}\n").query("SELECT sum(x), max(d) FROM t")


@pytest.mark.parametrize(
    ("data", "total"),
    [
        ("d,k,x\n" + "2026-01-05,Rent,500.00\n" * 3 + "2026-04-05,Rent,1500.00\n", "3000.00"),
        ("d,k,x\n2026-01-05,A,5.00\n2026-02-05,B,6.00\n2026-03-05,C,7.00\n2026-04-05,Paid,-18.00\n", "0.00"),
        ("k,x,note\nElm,1.50,cake\nTotal Wine,62.15\nReed,2.00,hire\n", "65.65"),
        ("k,x\nAnn,15\nBob,22\nCy,31\n,40\n", 108),
        ("d;k;x;y\n13/01/2026;A;12,50;\n15/01/2026;B;;9,00\n;TOTAL DES OPERATIONS;12,50;9,00\n", "12.50"),
        ("d;k;x;y\n2026-01-05;A;-2,50;7,50\n2026-01-06;B;1,00;8,50\n;;#Saldo końcowe;8,50\n", "-1.50"),
    ],
)
def test_rows_that_are_plain_are_not_doubted(data, total):
    file = File(data)
    assert file.rows("SELECT sum(x) FROM t") == [(total,)] and not file.opened.warnings


@pytest.mark.parametrize(
    "marks",
    [
        "Paid out/Paid in",
        "DB/KR",
        "Meno/Tulo",
        "Purchase/Deposit",
        "Withdrawals/Deposits",
        "-/+",
        "T/B",
        "/CR",
    ],
)
def test_directions_in_other_words(marks):
    data = "d,x,m\n2026-01-05,5.00,{}\n2026-01-06,6.00,{}\n".format(*marks.split("/"))
    with pytest.raises(ToolError, match="x has no signs, and m "):
        File(data).query("SELECT sum(x) FROM t")


@pytest.mark.parametrize(
    "cells",
    [
        ("01/15/2026 10:00 PST", "12/06/2025 11:00 PST"),
        ("05/01", "13/02"),
        ("'05/01", "'13/02"),
        ("Jan 5", "Feb 7"),
        ("9,50 sfr", "10,00 sfr"),
    ],
)
def test_figures_in_an_unknown_form_are_not_sorted_as_text(cells):
    file = File("x;n\n{};1\n{};2\n".format(*cells))
    with pytest.raises(ToolError, match=r"in line 2 cannot be read as a (date|number)"):
        file.query("SELECT n FROM t ORDER BY x")
    assert file.rows(f"SELECT n FROM t WHERE x = $${cells[1]}$$") == [(2,)]


def test_a_column_left_as_text_is_sorted_once_a_filter_has_dropped_its_odd_cells():
    file = File('year,buses\n2003,6\n"2010 , 2012",55\n2000,14\n1999,4\n2007,10\n')
    sql = "SELECT year FROM t WHERE TRY_CAST(year AS INTEGER) {} ORDER BY year"
    assert file.rows(sql.format("BETWEEN 2000 AND 2007")) == [("2000",), ("2003",), ("2007",)]
    for keeps_the_odd_cell in ("IS NULL", "> 2000 OR buses > 9", "IS DISTINCT FROM 2000"):
        with pytest.raises(ToolError, match="left as text"):
            file.rows(sql.format(keeps_the_odd_cell))
    with pytest.raises(ToolError, match="left as text"):
        File("year,buses\n999,6\nsoon,55\n2000,14\n1999,4\n2007,10\n").rows(sql.format("> 0"))


@pytest.mark.parametrize(
    ("data", "warning"),
    [
        (
            "d,k,x,b\n2026-03-01,전월이월,800,800\n2026-03-04,a,-45,755\n2026-03-15,b,300,1055\n",
            "'전월이월' in line 2 is counted, but its amount is the whole balance",
        ),
        ("d,k,x\nPending,a,1\n2026-03-14,b,2\n2026-03-15,c,4\n", "no date for 'Pending' in line 2"),
        ("d,x\n3/16/2026 as of 3/15/2026,1\n3/17/2026,2\n3/18/2026,4\n", "two dates in .* line 2"),
        ("d,x\nOctober,1\nDecember,2\n", "d is text, so it is sorted and compared by its letters"),
        ("d,x\n900 บาท,1\n1000 บาท,2\n", "d is text, so it is sorted and compared by its letters"),
        ("d,k,x\n" + "2026-03-04,ถอน,2.50\n2026-03-05,ฝาก,9.00\n" * 2, "If k .* says which way"),
        ("d,k,x\n2026-03-01,a,4\n2026-03-02,b,9\n2026-03-03,c,7\n,e,3\n", "'e' in line 5 is counted"),
        ("d,x\n17/12/2568,1\n31/01/2569,2\n", "may be of another calendar"),
        ("d,k,x\n2026-03-14,a,2\n,b,40\n,c,8\n2026-04-15,d,45\n", "d is empty in many rows"),
        ("d;Описание;x\n2026-03-14;Продукты и напитки;2\n".encode("cp1251"), "looks garbled"),
        ("d;Tytuł;x\n2026-03-14;Opłata;2\n".encode("cp1250"), "looks garbled"),
    ],
)
def test_a_lesser_doubt_is_a_warning_on_the_result(data, warning):
    assert re.search(warning, File(data).query("SELECT min(d), sum(x) FROM t").footnote)


def test_a_closing_balance_in_any_language_is_found_in_a_big_file():
    rows = "".join(f"2026-01-05,Shop {n},-1.00,{5000 - n}.00\n" for n in range(1, 3001))
    file = File(f"d,k,x,b\n{rows}2026-01-31,Lokastaða,2000.00,2000.00\n")
    with pytest.raises(ToolError, match="line 3002 may be an opening or a closing balance"):
        file.query("SELECT sum(x) FROM t")
    assert file.rows("SELECT sum(x) FROM t_without_doubts") == [("-3000.00",)]


def test_a_cast_that_would_drop_numbers_is_refused_until_they_are_plain():
    file = File('k,x\na,"1,200.00"\nb,pending\nc,45.50\n')
    with pytest.raises(ToolError, match="using replace"):
        file.query("SELECT sum(TRY_CAST(x AS DECIMAL(9,2))) FROM t")
    assert file.rows("SELECT sum(TRY_CAST(replace(x, ',', '') AS DECIMAL(9,2))) FROM t") == [("1245.50",)]


@pytest.mark.parametrize("marks", ["buy/sell", "Market buy/Limit sell", "Kauf/Verkauf", "B/S", "买入/卖出"])
def test_purchases_and_sales_are_not_added_together(marks):
    rows = "2026-01-05,{},10,4.50,1.00,46.00\n2026-01-06,{},4,5.25,1.50,19.50\n".format(*marks.split("/"))
    file = File(f"d,side,shares,price,fee,paid\n{rows}")
    for figure in ("shares", "shares * price", "paid"):
        with pytest.raises(ToolError, match="has no signs, and side "):
            file.query(f"SELECT sum({figure}) FROM t")
    assert file.rows("SELECT sum(shares) FROM t GROUP BY side ORDER BY 1") == [(4,), (10,)]


def test_the_prices_fees_and_signed_values_of_trades_are_free():
    rows = "2026-01-05,Buy,10,4.50,0.00,-46.00\n2026-01-06,Sell,4,5.25,1.50,19.50\n"
    file = File(f"d,side,shares,price,fee,paid\n{rows}")
    assert file.rows("SELECT sum(price), sum(fee), sum(paid) FROM t") == [("9.75", "1.50", "-26.50")]
    assert file.rows("SELECT sum(if(side = 'Buy', shares, -shares)) FROM t") == [(6,)]


def test_rows_at_both_ends_without_the_reference_of_a_payment_are_in_doubt():
    payments = "".join(f"2026-01-0{n},Shop {n},{n}.25,2026010{n}0042\n" for n in range(2, 6))
    closing = "2026-01-31,Käive,70.00,\n2026-01-31,Lõpp,31.00,\n"
    file = File(f"d,k,x,ref\n2026-01-01,Algus,90.00,\n{payments}{closing}")
    with pytest.raises(ToolError, match="line 2 may be a balance or a turnover"):
        file.query("SELECT sum(x) FROM t")
    assert file.rows("SELECT sum(x) FROM t_without_doubts") == [("15.00",)]
    assert File(f"d,k,x,ref\n{payments}2026-01-31,Fee,1.00,\n").rows("SELECT sum(x) FROM t") == [("16.00",)]


def test_trades_are_unsigned_even_if_other_rows_have_signs():
    others = "".join(f"2026-01-07,Charge {n},,,-{n}.10\n" for n in range(15))
    trades = "2026-01-05,Buy,10,4.50,45.00\n2026-01-06,Sell,4,5.25,21.00\n"
    with pytest.raises(ToolError, match="paid has no signs, and kind "):
        File(f"d,kind,shares,price,paid\n{trades}{others}").query("SELECT sum(paid) FROM t")
