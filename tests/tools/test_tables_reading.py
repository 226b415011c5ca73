"""A file as people save it gives the clean file's figures, or a message that names the cause."""

import io
import zipfile
from datetime import date, datetime

import pytest

from tests.tools.tables import File, workbook
from tool_agent import ToolError

HEADER = "date,payee,amount\n"
ROWS = '2026-01-03,Rent,-1450.00\n2026-01-15,"Café, Berlin",-75.50\n2026-02-28,Salary,3234.56\n'
CLEAN = HEADER + ROWS
GERMAN = (
    "date;payee;amount\n03.01.26;Rent;-1.450,00 €\n15.01.26;Café, Berlin;-75,50 €\n"
    "28.02.26;Salary;3.234,56 €\n"
)
AMERICAN = (
    'date,payee,amount\n1/3/2026,Rent,"($1,450.00)"\n1/15/2026,"Café, Berlin",($75.50)\n'
    '2/28/2026,Salary,"$3,234.56"\n'
)
FIGURES = "SELECT count(*), sum(amount), min(date), min(payee) FROM t"
RIGHT = [(3, "1709.06", "2026-01-03", "Café, Berlin")]


@pytest.mark.parametrize(
    ("data", "said"),
    [
        (CLEAN, "3 rows, 3 columns; commas."),
        (CLEAN.encode("utf-8-sig"), "commas"),
        (CLEAN.replace("\n", "\r\n").encode("utf-16"), "UTF-16"),
        (GERMAN.encode("cp1252"), "WINDOWS-1252; semicolons; dates day first; two-digit years"),
        (GERMAN.replace(";", "\t"), "a decimal comma"),
        (AMERICAN, "dates month first; $ as USD"),
        (
            CLEAN.replace("é", "e\u0301").replace(",", ", ").replace(",  B", ", B").replace('",', '" ,'),
            "commas",
        ),
        (HEADER + ROWS.replace("\n", ",\n"), "3 columns"),
        (HEADER.replace("\n", ",\n") + ROWS, "3 columns"),
        ("sep=;\n" + GERMAN, "semicolons"),
        (HEADER + ROWS.replace("\n", "\t,\n"), "3 columns; commas"),
        ("Statement, 2026\n\n" + CLEAN, "left out line 1 (above the table: 'Statement')"),
        ("Account,1234,\nFrom,2026-01-01,\nTo,2026-02-28,\nOwner,Ann,\n,,\n" + CLEAN, "lines 1, 2, 3, 4 "),
        ("Konto:;DE12;Giro\nKontostand:;1.234,50;EUR\n" + GERMAN, "lines 1, 2 "),
        ("Account,From,To\n1234,2026-01-01,2026-02-28\n\n" + CLEAN, "lines 1, 2 "),
        (HEADER + "\n,,\n" + ROWS + "  \n", "3 empty rows"),
        (CLEAN + "Total,,1709.06\n", "line 5 (a total: 'Total')"),
        (CLEAN + "2026-02-28,Total,1709.06\n", "line 5 (a total"),
        (CLEAN.replace("2026-02", "2026-01-31,Total,-1525.50\n2026-02"), "line 4 (a total"),
        (CLEAN + ",,1709.06\n", "line 5 (a total"),
        (CLEAN + "Alles zusammen,,1709.06\n", "line 5 (a total"),
        (CLEAN + "Total,1709.06\n", "line 5 (a total"),
        (HEADER + "Total,,1709.06\n" + ROWS, "line 2 (a total"),
        (CLEAN.replace("2026-02", ",January total,-1525.50\n2026-02") + ",Grand Total,1709.06", "lines 4, 6"),
        (CLEAN + ",Closing balance,9000.00\n\nPrinted by the bank,,\n", "line 7 (a note"),
        (CLEAN.replace("2026-02", HEADER + "2026-02"), "line 4 (the header again"),
    ],
)
def test_every_way_of_saving_gives_the_clean_figures(data, said):
    file = File(data)
    assert file.rows(FIGURES) == RIGHT
    assert said in file.opened.note and not file.opened.warnings


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1 234,5", "12,25-", "−3"], ["1234.50", "-12.25", "-3.00"]),
        (["CHF 1'234.50", "CHF -2.00"], ["1234.50", "-2.00"]),
        (["Rs. 12,34,567.50", "Rs.5"], ["1234567.50", "5.00"]),
        (["\\1,200,000", "-\\45"], [1200000, -45]),
        (["1.234", "1.234.567"], [1234, 1234567]),
        (["1.234", "0.125"], ["1.234", "0.125"]),
        (["1,234", "5,5"], ["1.234", "5.500"]),
        (["1.5E+3", "2e-4", ".5"], ["1500.0000", "0.0002", "0.5000"]),
        (["12.5%", "3 %"], ["0.125", "0.030"]),
        (["1.5", "n/a", "#DIV/0!", ""], ["1.5", None, None, None]),
        (["02134", "90210"], ["02134", "90210"]),
        (["12345678901234567890123", "1"], ["12345678901234567890123", "1"]),
        (["4111111111111111111", "+4930123456"], ["4111111111111111111", "+4930123456"]),
        (["9007199254740993", "7"], ["9007199254740993", 7]),
        (["12B", "14B"], ["12B", "14B"]),
        (["1"] * 3000 + ["0.005"], ["1.000"] * 3000 + ["0.005"]),
        (["3 Jan 2026", "February 14, 2026", "15-Mar-26"], ["2026-01-03", "2026-02-14", "2026-03-15"]),
        (["01/03/2026"] * 3000 + ["13/03/2026"], ["2026-03-01"] * 3000 + ["2026-03-13"]),
        (["1/13/2026 3:05 PM", "1/2/2026"], ["2026-01-13T15:05:00", "2026-01-02T00:00:00"]),
        (["1/13/2026 12:05 am", "1/2/2026 12:30 PM"], ["2026-01-13T00:05:00", "2026-01-02T12:30:00"]),
        (["17 de diciembre de 2025", "3 ene. 2026"], ["2025-12-17", "2026-01-03"]),
        (["5 февраля 2026 г.", "17 дек. 2025"], ["2026-02-05", "2025-12-17"]),
        (["3 listopada 2026", "1 maja 2026"], ["2026-11-03", "2026-05-01"]),
        (["2026. 01. 31.", "2026년 2월 5일"], ["2026-01-31", "2026-02-05"]),
        (["03/2026", "12/2025"], ["2026-03-01", "2025-12-01"]),
        ([f"13/01/{year}" for year in (60, 64, 68, 71)], [f"19{year}-01-13" for year in (60, 64, 68, 71)]),
        (["40:15", "-0:30", "1:02:03"], ["40:15:00", "-00:30:00", "01:02:03"]),
        (["12.50 DR", "900.00 CR"], ["-12.50", "900.00"]),
        (["007", "9", "120"], [7, 9, 120]),
        (["007", "120"], ["007", "120"]),
        (['"=""1,5"""', '="2"', '\t"3"\t'], ["1.5", "2.0", "3.0"]),
    ],
)
def test_a_column_is_typed_from_all_its_cells(cells, values):
    assert File("key;x\n" + "".join(f"a;{cell}\n" for cell in cells)).column("x") == values


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        (["01/03/2026", "02/03/2026"], "'01/03/2026' in line 2 could be 2026-03-01.*--date-order dmy"),
        (["26-01-15", "26-02-03"], "'26-01-15' in line 2 could be .* 2026-01-15"),
        (["13/01/2026", "01/14/2026"], "two orders: '13/01/2026' in line 2, but '01/14/2026' in line 3"),
        (["12", "1.234"], "'1.234' in line 3.*--decimal-mark"),
        (["1,234.50", "1.234,50"], "two decimal marks"),
        (["5", "about 5"], "'about 5' in line 3 is not a number"),
        (["5 kg", "3 lb"], "mixes units"),
        (["2026-03-01 07:00", "2026-03-01 27:00"], "'2026-03-01 27:00' in line 3 is not a date"),
        (["13/01/55", "13/01/04"], "could be 1955 or 2055"),
        (["Jan-05", "Jan-06"], "or a day with no year"),
        (["3 listopad 2026", "4 listopad 2026"], "different languages"),
        (["$5.00", "€4.00"], r"mixes currencies \(EUR, USD\)"),
    ],
)
def test_a_column_in_doubt_is_refused_and_the_rest_still_works(cells, cause):
    file = File("key;x\n" + "".join(f"a;{cell}\n" for cell in cells))
    with pytest.raises(ToolError, match=cause):
        file.query("SELECT max(x) FROM t")
    assert file.rows("SELECT count(key) FROM t") == [(2,)] and file.opened.warnings


def test_the_ways_out_of_doubt():
    doubtful = "d;x\n01/03/2026;1.234\n"
    assert File(doubtful, date_order="mdy", decimal_mark="comma").rows("FROM t") == [("2026-01-03", 1234)]
    assert File("d;x;e;y\n01/03/2026;1.234;13/03/2026;5,50\n").rows("SELECT d, x FROM t") == [
        ("2026-03-01", 1234)
    ]
    assert File('x,y\n1.234,"1,234"\n').rows("FROM t") == [("1.234", 1234)]
    assert File("k;x\na;1,50\n", decimal_mark="point").column("x") == ["1.50"]
    assert "ambiguous" in File(doubtful).query("SELECT strptime(d, '%d/%m/%Y') FROM t").footnote
    mixed = File("k,x\na,$5.00\nb,€4.00\nc,$1.00\n")
    assert mixed.rows("SELECT x_currency, sum(x) FROM t GROUP BY 1 ORDER BY 1") == [
        ("EUR", "4.00"),
        ("USD", "6.00"),
    ]


@pytest.mark.parametrize(
    ("data", "sql", "caveat"),
    [
        (CLEAN + "2026-03-01,Shop,#REF!\n", "sum(amount)", "no number for '#REF!' in line 5"),
        (CLEAN + "Total,,2000.00\n", "sum(amount)", "'Total' in line 5 is not the sum"),
        (CLEAN + "2026-03-01,RENT,9.00\n", "count(payee)", "both 'RENT' and 'Rent'"),
    ],
)
def test_what_may_spoil_a_result_is_said_with_it(data, sql, caveat):
    result = File(data).query(f"SELECT {sql} FROM t")
    assert caveat in result.text and caveat in result.footnote


@pytest.mark.parametrize(
    "data",
    [
        CLEAN + "2026-03-01,Total,-60.00\n",
        CLEAN.replace("Rent", "Total") + "2026-03-01,Sum Yung Restaurant,1.00\n",
        "payee,amount\nTotal Energies,5\nA,2\nB,3\nC,10\n",
        "name,phone,age\nAnn,123,4\nBob,456,5\nCy,789,6\nDi,,\n",
        "x,y\n1,1\n2,2\n3,3\n6,6\n",
        "a,b\nAnn,red\n\nBob,blue\nCy,red\nDi,green\n",
        "region,2023,2024\nN,1,2\nS,3,4\nE,5,6\nW,7,8\n",
        ROWS + "2026-03-01,Shop,1\n",
        'k,note\n1,"a\nb"\n2,5" nail\n3,""\n4,"say ""hi"""\n',
    ],
)
def test_data_is_not_taken_for_anything_else(data):
    file = File(data)
    assert file.rows("SELECT count(*) FROM t") == [(4,)] and not file.opened.warnings


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (
            CLEAN + "2026-03-01,Shop,1,234.50\n" + ROWS,
            "line 5 .* has 4 cells, but the table has 3 columns. Put quotes",
        ),
        (HEADER + ROWS * 4000 + "2026-03-01,Shop\n", "line 12002 .* has 2 cells"),
        (CLEAN + "2026-03-01;Shop;5\n" + ROWS, "line 5 .* has 1 cell,"),
        ("k,x\na,1\nShop\nb,2\n", "line 3 .* has 1 cell,"),
        ("k,x\na,1,50\nb,2,50\n", "line 2 .* has 3 cells"),
        (CLEAN + '2026-03-01,"Shop,5\n' + ROWS, "line 5 has a quote"),
        (CLEAN + "2026-03-01,Shop\0,5\n", "line 5 has a NUL"),
        ("\n \n", "it is empty"),
        (b"PK\x03\x04 cut short", "not a workbook"),
        ("a," * 2000, "limit of 1,000 columns"),
    ],
)
def test_a_broken_file_names_the_cause(data, cause):
    with pytest.raises(ToolError, match=cause):
        File(data)


def test_totals_among_a_payee_called_total_and_among_numbers_alone():
    file = File(CLEAN.replace("Rent", "Total") + "Total,,1709.06\n")
    assert file.rows(FIGURES) == RIGHT and not file.opened.warnings
    assert File("n,x\n1,5.10\n2,6.20\n3,1.00\n,12.30\n").rows("SELECT sum(x) FROM t") == [("12.30",)]
    assert File(",x\na,1\nb,3\n").column("x") == [1, 3]


def test_an_opendocument_workbook():
    cells = ['office:value-type="string" office:string-value="x"']
    cells += (f'office:value-type="currency" office:value="{amount}"' for amount in (0.1, 0.2))
    rows = "".join(f"<table:table-row><table:table-cell {cell}/></table:table-row>" for cell in cells)
    with zipfile.ZipFile(saved := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f'<table:table table:name="One">{rows}</table:table>')
    assert File(saved.getvalue(), "t.ods").rows("SELECT sum(x) FROM t") == [("0.3",)]


def test_a_workbook():
    rows = [["Spending"], [], ["date", "payee", "amount"], [date(2026, 1, 3), "Rent", -1450.0]]
    rows += [[datetime(2026, 1, 15), "Café, Berlin", "-75.50"], [date(2026, 2, 28), "Salary", 3234.46 + 0.1]]
    file = File(workbook(Notes=[["Ask Ann."]], Data=[*rows, ["Total", None, 1709.06]]), "t.xlsx")
    assert file.rows(FIGURES) == RIGHT
    assert "row 7 (a total" in file.opened.note and "Above the rows: Spending" in file.opened.text

    first, second = [["k", "x"], ["a", 1.234], [None, 2]], [["k", "x"], ["b", 5], [None, 6]]
    file = File(workbook(["A2:A3"], Jan=first, Feb=second), "My Book.xlsx")
    assert file.rows("SELECT k, sum(x) FROM my_book_jan GROUP BY k") == [("a", "3.2340")]
    assert file.rows("SELECT sum(x) FROM Feb") == [(11,)]


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        (CLEAN, 3),
        (ROWS, 3),
        ("Report\n" + GERMAN, 3),
        ("1\n2\n3\n", 3),
        ("12,50\n3,75\n1.000,00\n", 3),
        ("name\tcity\tteam\nAnn\tOslo\tred\nBob\tRome\tblue\n", 2),
        ("Dear Ann, hello.\nWell, I am back.\nYours, Bob\n", None),
        ("We met, ate, and left\nIt was late, cold, and wet\nThen, at last, we slept\n", None),
        ('{"a": 1, "b": 2}\n{"a": 3, "b": 4}\n', 2),
        ('{"name": "app", "port": 80, "users": [{"id": 1}]}', None),
        ('{"a": 1,\n', None),
        ("int a = 1;\nint b = 2;\nreturn a;\n", None),
        ("2026-01-01 10:00:00,123 INFO up\n2026-01-01 10:00:01,456 INFO down\n", None),
        ("x = f(a,\n      1,\n      2,\n      3)\n", None),
        ("42\n", None),
    ],
)
def test_whether_piped_text_is_a_table(text, rows):
    file = File(text, "stdin")
    assert (file.opened and file.rows("SELECT count(*) FROM stdin")[0][0]) == rows


@pytest.mark.parametrize("filler", [0, 3000])
def test_quotes_that_are_not_doubled_inside_quoted_cells(filler):
    rows = '"Shop","0.00"\n' * filler + '"The "Elm" Inn","1.50"\n"Bar "Oak"","2.25"\n"A ""B"" C","9.00"\n'
    assert File(f'"k","x"\n{rows}').rows("FROM t WHERE x > 0") == [
        ('The "Elm" Inn', "1.50"),
        ('Bar "Oak"', "2.25"),
        ('A "B" C', "9.00"),
    ]


def test_headings_of_sections_are_left_out_with_a_warning():
    file = File(HEADER + "Card *1111\n" + ROWS.replace("2026-02", "2222XXXX3333\n2026-02"))
    assert file.rows(FIGURES) == RIGHT and "lines 2, 5 (a note" in file.opened.note
    assert "'Card *1111' in line 2 may head a section" in file.query(FIGURES).footnote


def test_summaries_below_the_last_figure_are_left_out():
    rows = "".join(f"day {n},Shop,Elm,x{n},{n}.{n}5\n" for n in range(1, 9))
    file = File(f"d,k,place,ref,x\n{rows}Opening balance,=,90.00,,\nIn,=,0.00,,\nOut,=,40.00,,\n")
    assert file.rows("SELECT count(*), sum(x) FROM t") == [(8, "40.00")]


def test_dates_with_points_beside_decimal_commas_are_day_first():
    data = "d;x\n01.03.2026;1,50\n"
    assert File(data).column("d") == ["2026-03-01"] and "dates day first" in File(data).opened.note
    assert File(data, date_order="mdy").column("d") == ["2026-01-03"]
    for unsettled in (data.replace(",", "."), data.replace(".", "/")):
        with pytest.raises(ToolError, match="ambiguous"):
            File(unsettled).query("SELECT min(d) FROM t")
