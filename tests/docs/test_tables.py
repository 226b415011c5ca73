"""The examples of files, cells and doubts in docs/tools/tables.md and the changelog."""

import json
import re
from datetime import datetime
from decimal import Decimal

import pytest

from tests.docs.conftest import FILES
from tests.docs.manual import blocks, given, in_prose, quoting, rows
from tests.docs.reader import result, type_in
from tests.tools.tables import File, workbook
from tool_agent import ToolError

pytestmark = pytest.mark.usefixtures("friday")

PAGE = "tables.md"
TYPES = {
    "A number": "DECIMAL|BIGINT|HUGEINT",
    "Money": "DECIMAL",
    "Text": "VARCHAR",
    "A date": "DATE",
    "A moment": "TIMESTAMP WITH TIME ZONE",
    "An interval": "INTERVAL",
}


def column(*cells, heading="x", **hints):
    """A file whose second column has these cells. Its tabs imply nothing about the decimal mark."""
    return File(
        f"k\t{heading}\n" + "".join(f"k{n}\t{cell}\n" for n, cell in enumerate(cells)), "t.tsv", **hints
    )


def type_of(file):
    return file.column("typeof(x)")[0]


def assert_refused(file, sql, cause=None):
    with pytest.raises(ToolError, match=cause) as error:
        file.query(sql)
    assert not re.search("(Binder|Catalog|Parser) Error", str(error.value))


def ledger(heading, *marks):
    return File(
        f"d,{heading},x\n" + "".join(f"2026-01-0{n},{mark},{n}0.25\n" for n, mark in enumerate(marks, 1))
    )


def trades(one, other):
    return File(f"d,side,shares,price,fee\n2026-01-05,{one},10,4.50,1.00\n2026-01-06,{other},4,5.25,1.50\n")


@given(["cells", "kind", "value"], rows("Cell", "Is read as", "Value"))
def test_how_a_cell_is_read(cells, kind, value):
    for cell, beside in cells.matches(r"`([^`]+)`(?: beside `([^`]+)`)?"):
        file = column(*filter(None, [cell, beside]))
        assert re.match(TYPES[kind], type_of(file)), cell
        found, (wanted,) = file.query("SELECT x FROM t LIMIT 1"), value.spans or [cell]
        if kind == "A number":
            assert Decimal(found.value[0]["x"]) == Decimal(wanted), cell
        else:
            assert wanted in (found.value[0]["x"], found.text.splitlines()[0].removeprefix("x = ")), found


@given(["note"], blocks("text", PAGE))
def test_the_note_on_a_table(folder, note):
    assert f"{type_in('/attach umsatz.csv')[0].answer}\n" == note


@quoting(
    PAGE, "named after it: `{one}` is `{first}`, `{other}` is `{second}`, and a second `{twice}` is `{third}`"
)
def test_a_table_is_named_after_its_file(folder, one, first, other, second, twice, third):
    (folder / "more").mkdir()
    paths = [one, other, twice, f"more/{twice}"]
    for path in paths:
        (folder / path).write_text(f"k,x\n{path},1\n")
    found = type_in(
        *(f"/attach {path}" for path in paths), *(f"/sql SELECT k FROM {n}" for n in (first, second, third))
    )
    assert [turn.answer for turn in found[4:]] == [f"k = {path}" for path in (one, other, paths[-1])]


@quoting(
    PAGE, "for each sheet, named `{whole}` or just `{sheet}`. If only one sheet has figures, it is `{book}`."
)
def test_a_table_is_named_after_its_sheet(whole, sheet, book):
    cells = {sheet: [["k", "x"], ["a", 1]], "other": [["k", "x"], ["a", 2]]}
    both, alone = (File(workbook(**each), f"{book}.xlsx") for each in (cells, {sheet: cells[sheet]}))
    assert [file.rows(f"SELECT x FROM {n}") for file, n in ((both, whole), (both, sheet), (alone, book))] == [
        [(1,)]
    ] * 3


@quoting(PAGE, "list of records. `{record}` has the column `{name}`")
def test_a_nested_record(record, name):
    (inner,) = json.loads(record).values()
    assert File(f"[{record}, {record}]", "t.json").column(name) == [*inner.values()] * 2


@quoting(PAGE, "a heading such as `{heading}`, … Money. `{sign}` is {code}. `{unclear}` is yen or yuan")
def test_what_makes_a_column_money(heading, sign, code, unclear):
    def total(file):
        return file.query("SELECT sum(#2) AS s FROM t").text.splitlines()[0]

    assert total(column("1.50", "2.00", heading=heading)) == f"s = 3.50 {re.search('[A-Z]{3}', heading)[0]}"
    assert total(column(f"{sign}1.50", f"{sign}2.00")) == f"s = 3.50 {code}"
    for written in unclear, "\\":
        assert total(column(f"{written}150", f"{written}200")) == "s = 350"
        assert column(f"{written}150", f"{sign}2").column("x_currency") == [unclear, code]


@quoting(PAGE, "| `{cell}`, in a file with decimal commas | A date with the day first |")
def test_dates_beside_decimal_commas(cell):
    assert File(f"d;x\n{cell};1,50\n").column("max(d)") == ["-".join(reversed(cell.split(".")))]


@quoting(PAGE, "With no header, columns are `{name}` and so on")
def test_a_file_with_no_header(name):
    assert File("2026-01-05,4.50\n2026-01-06,5.25\n").column(name) == ["2026-01-05", "2026-01-06"]


@quoting(PAGE, "| `{cell}`, in a line that quotes every cell | One cell, with its quotes |")
def test_quotes_inside_a_cell(cell):
    assert File(f'"k","x"\n"a",{cell}\n"b","Reed"\n').column("x") == [cell[1:-1], "Reed"]


@quoting(PAGE, "takes them after the name, as in `{line}`.")
def test_a_flag_after_attach(folder, line):
    _, name, _, number = line.split()
    (folder / name).write_text("a,b\n" * (int(number) - 1) + "payee,amount\nElm,5\n")
    assert result(line, f"/sql FROM {name.partition('.')[0]}").value == [{"payee": "Elm", "amount": 5}]


@quoting(PAGE, "| `{flag}`, `{second}` or `{third}` | How to read `{cell}`, if")
def test_the_flag_for_the_order_of_dates(flag, second, third, cell):
    for order in flag.split()[1], second:
        day = datetime.strptime(cell, f"%{order[0]}/%{order[1]}/%Y").date()
        assert column(cell, date_order=order).column("max(x)") == [str(day)]
    assert column("26/03/01", date_order=third).column("max(x)") == ["2026-03-01"]


@quoting(PAGE, "| `{point}` or `{comma}` | How to read `{cell}`, if")
def test_the_flag_for_the_decimal_mark(point, comma, cell):
    read = [str(column(cell, decimal_mark=mark).column("sum(x)")[0]) for mark in (point.split()[1], comma)]
    assert read == [cell, cell.replace(".", "")]


@quoting(PAGE, "The encoding, such as `{encoding}`.")
def test_the_flag_for_the_encoding(encoding):
    word = bytes(range(0xE1, 0xE6))
    assert File(b"k,x\n%b,1\n" % word, encoding=encoding).column("k") == [word.decode(encoding)]


@quoting(PAGE, "| Query `{without}` or `{including}` |")
def test_a_row_in_doubt(without, including):
    file = File("donor,town,x\nChess club,Alderby,25\nChoir,Brookend,75\nRowing club,,100\n", "spend.csv")
    assert_refused(file, "SELECT sum(x) FROM spend", "line 4")
    assert [int(file.rows(f"SELECT sum(x) FROM {name}")[0][0]) for name in (without, including)] == [100, 200]


@quoting(PAGE, "a column of their own, such as `{name}` |")
def test_several_currencies(name):
    file = column("€1.50", "£2.00", "€3.00", heading="amount")
    assert_refused(file, "SELECT sum(amount) FROM t", "currencies")
    assert file.rows(f"SELECT {name}, sum(amount) FROM t GROUP BY 1 ORDER BY 1") == [
        ("EUR", "4.50"),
        ("GBP", "2.00"),
    ]


@quoting(
    PAGE, "| Amounts with no sign, beside a column such as `{out}` and `{into}` | Adding across the two |"
)
def test_amounts_with_no_sign(out, into):
    file = ledger("way", out, into, out)
    assert_refused(file, "SELECT sum(x) FROM t", "no signs")
    assert file.column(f"sum(CASE way WHEN '{out}' THEN -x ELSE x END)") == ["-20.25"]


@quoting(
    PAGE, "beside a column such as `{buy}` and `{sell}` | Adding across the two. Prices and fees can be added"
)
def test_trades_with_no_sign(buy, sell):
    assert_refused(trades(buy, sell), "SELECT sum(shares) FROM t", "no signs")
    assert trades(buy, sell).rows("SELECT sum(price), sum(fee) FROM t") == [("9.75", "2.50")]


@quoting(PAGE, "Two kinds of purchase, such as `{one}` and `{other}`, must be grouped or signed")
def test_two_kinds_of_purchase(one, other):
    sides = f"2026-01-05,{one},10,4.50\n2026-01-06,{other},4,5.25\n2026-01-07,Sell,3,6.00\n"
    file = File(f"d,side,shares,price\n{sides}")
    assert_refused(file, "SELECT sum(shares) FROM t WHERE side <> 'Sell'", "no signs")
    assert file.rows("SELECT sum(shares) FROM t GROUP BY side ORDER BY 1") == [(3,), (4,), (10,)]


@quoting(PAGE, "| Every {kind} is like {cells} | Anything but showing and counting the column | `{flag}`")
def test_a_column_that_can_be_read_in_two_ways(kind, cells, flag):
    years = re.findall(r"may be \d\d(\d\d) or", cells)
    for cell in [*cells.spans, *(f"31/01/{year}" for year in years)]:
        file = column(cell, cell)
        assert file.column("count(x)") == [2] and len(file.column("x")) == 2
        assert_refused(
            file,
            f"SELECT {'max' if kind == 'date' else 'sum'}(x) FROM t",
            flag if cell in cells.spans else None,
        )


@given(["cell"], in_prose("(?:Cells|drop numbers) such as `([^`]+)`"))
def test_a_cast_that_would_drop_a_number(cell):
    file = column(cell, "pending")
    assert_refused(file, "SELECT sum(TRY_CAST(x AS DECIMAL(9, 2))) FROM t", "replace")
    assert file.column("sum(TRY_CAST(replace(x, ',', '') AS DECIMAL(9, 2)))") == [cell.replace(",", "")]


def warning(file, sql):
    return file.query(sql).footnote


@quoting(PAGE, "- A column with `{gap}` in it, or with both `{one}` and `{other}`.")
def test_the_warnings_of_a_gap_and_of_letter_case(gap, one, other):
    assert gap in warning(column("1.50", gap, "2.00"), "SELECT sum(x) FROM t")
    assert one in warning(column(one, other), "SELECT x, count(*) FROM t GROUP BY x")


@quoting(
    PAGE, "Dates with a word such as `{word}` among them, … such as `{cell}`, which counts as its first date."
)
def test_the_warnings_of_odd_dates(word, cell):
    first = str(datetime.strptime(cell.split()[0], "%m/%d/%Y").date())
    for odd, read in (word, None), (cell, first):
        file = column(odd, "3/14/2026", "3/15/2026")
        assert file.column("x")[0] == read and odd in warning(file, "SELECT max(x) FROM t")


@quoting(PAGE, "- Text such as {cells}, if the query sorts or compares it.")
def test_the_warning_of_text_that_is_sorted(cells):
    for cell in cells.spans:
        file = column(cell, cell.replace("9", "10").replace("October", "April"))
        assert "by its letters" in warning(file, "SELECT x FROM t ORDER BY x")
        assert not warning(file, "SELECT x FROM t")


@quoting(PAGE, "- Years of another calendar, such as {one} or {other}.")
def test_the_warning_of_another_calendar(one, other):
    for year in one, other:
        assert "another calendar" in warning(column(f"17/12/{year}", f"21/01/{year}"), "SELECT max(x) FROM t")


@quoting(PAGE, "take one `SELECT`, `PIVOT`, {statements} in [DuckDB")
def test_the_statements_that_describe_a_table(statements):
    file = File(FILES["spend.csv"], "spend.csv")
    for statement in statements.spans:
        is_whole = " " in statement
        assert ("spend" if is_whole else "amount") in file.query(statement + " spend" * (not is_whole)).text


@quoting(PAGE, "query `{raw}`. It has every line of the file as text, in the columns {names} and so on.")
def test_the_raw_table(raw, names):
    lines = [*FILES["spend.csv"].splitlines(), "Total,,975.60"]
    found = File("\n".join(lines), "spend.csv").rows(f"SELECT {', '.join(names.spans)} FROM {raw}")
    assert [(n, a, b or "") for n, a, b in found] == [
        (n, *line.split(",")[:2]) for n, line in enumerate(lines, 1)
    ]


@quoting(PAGE, "most of them are unknown, as `{one}` and `{other}` are, unless its heading says so.")
def test_unknown_currency_codes(one, other):
    assert ledger("code", one, other).column("sum(x)") == ["30.50"]
    assert_refused(ledger("currency", one, other), "SELECT sum(x) FROM t", "currenc")


@quoting("CHANGELOG.md", "`{length}` is an interval, and `{day}` is a date | For the text as it was written")
def test_the_cells_that_are_no_longer_text(length, day):
    for cell, kind in (length, "INTERVAL"), (day, "DATE"):
        file = column(cell)
        assert (type_of(file), file.rows("SELECT column2 FROM t_raw")[-1]) == (kind, (cell,))
