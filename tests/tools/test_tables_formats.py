"""Workbooks, bank statements and records, beyond the cases in table_cases.jsonl."""

import gzip
import io
import re
import struct
import zipfile

import openpyxl
import pytest
import xlwt

from tests.tools.tables import File, workbook
from tool_agent import ToolError
from tool_agent.tools.tables import workbooks

STAFF = [["name", "salary", "desk"], ["Ann", 48217, 4], ["Bob", 51903, 5]]
OFX = "OFXHEADER:100\n\n<OFX>{}</OFX>"
CAMT = "<Document><BkToCstmrStmt><Stmt><Acct/>{}</Stmt></BkToCstmrStmt></Document>"


def ofx(currency, *entries):
    listed = "".join(f"<STMTTRN><DTPOSTED>20260105{entry}</STMTTRN>" for entry in entries)
    return f"<STMTRS><CURDEF>{currency}<BANKTRANLIST>{listed}</BANKTRANLIST></STMTRS>"


def camt(tag, amount, direction, rest=""):
    return f'<{tag}><Amt Ccy="EUR">{amount}</Amt><CdtDbtInd>{direction}</CdtDbtInd>{rest}</{tag}>'


def hiding_xlsx():
    book = openpyxl.load_workbook(io.BytesIO(workbook(Staff=STAFF, Zorblat=[["k", "x"], ["Quux", 1]])))
    book["Staff"].column_dimensions["B"].hidden = True
    book["Zorblat"].sheet_state = "veryHidden"
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def hiding_xls():
    book = xlwt.Workbook()
    staff, secret = book.add_sheet("Staff"), book.add_sheet("Zorblat")
    for number, row in enumerate(STAFF):
        for column, cell in enumerate(row):
            staff.write(number, column, cell)
    secret.write(0, 0, "Quux")
    staff.col(1).hidden, secret.visibility = True, 1
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def hiding_ods():
    def rows(table):
        cell = '<table:table-cell office:value-type="string" office:string-value="{}"/>'.format
        return "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in table)

    content = f"""<office:document-content>
        <style:style style:name="off" style:family="table"><style:table-properties table:display="false"/>
        </style:style><table:table table:name="Staff"><table:table-column/>
        <table:table-column table:visibility="collapse"/>{rows(STAFF)}</table:table>
        <table:table table:name="Zorblat" table:style-name="off">{rows([["Quux"]])}</table:table>
        </office:document-content>"""
    with zipfile.ZipFile(saved := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", content)
    return saved.getvalue()


def hiding_xlsb():
    def record(kind, body=b""):
        return bytes([kind] if kind < 128 else [kind & 127 | 128, kind >> 7]) + bytes([len(body)]) + body

    def text(words):
        return struct.pack("<I", len(words)) + words.encode("utf-16-le")

    def sheet(table):
        hidden = record(390) + record(60, struct.pack("<4IH", 1, 1, 2000, 0, 1)) + record(391)
        data = record(129) + record(148, struct.pack("<4I", 0, len(table) - 1, 0, 2)) + hidden + record(145)
        for number, row in enumerate(table):
            data += record(0, struct.pack("<I13x", number))
            data += b"".join(record(6, struct.pack("<I4x", n) + text(str(c))) for n, c in enumerate(row))
        return data + record(146) + record(130)

    sheets = {"Staff": STAFF, "Zorblat": [["Quux"]]}
    listed = (record(156, struct.pack("<2I", n, n + 1) + text(name) * 2) for n, name in enumerate(sheets))
    links = "".join(f'<Relationship Id="{name}" Target="worksheets/{name}.bin"/>' for name in sheets)
    with zipfile.ZipFile(saved := io.BytesIO(), "w") as archive:
        archive.writestr("xl/workbook.bin", b"".join(listed) + record(144) + record(132))
        archive.writestr("xl/_rels/workbook.bin.rels", f"<Relationships>{links}</Relationships>")
        for name, table in sheets.items():
            archive.writestr(f"xl/worksheets/{name}.bin", sheet(table))
    return saved.getvalue()


def repacked(data, change):
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(saved := io.BytesIO(), "w", 8) as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if "sheet1" in name else old.read(name))
    return saved.getvalue()


@pytest.mark.parametrize(
    ("make", "name"),
    [(hiding_xlsx, "t.xlsx"), (hiding_xls, "t.xls"), (hiding_ods, "t.ods"), (hiding_xlsb, "t.xlsb")],
)
def test_hidden_sheets_and_columns_are_left_out(make, name):
    file = File(make(), name)
    reachable = file.opened.text + str([file.rows(sql) for sql in ("SHOW TABLES", "FROM t")])
    assert not any(word in reachable for word in ("salary", "48217", "Zorblat", "Quux"))
    assert file.rows("FROM t_raw") == [(1, "name", "desk"), (2, "Ann", "4"), (3, "Bob", "5")]
    assert "left out 1 hidden sheet; left out 1 hidden column" in file.opened.note


def test_a_formula_with_no_saved_value_refuses_its_column_alone():
    rows = [["item", "n", "cost"], ["a\nb", 2, "=B2*2"], ["c", 3, 4], ["Total", "=SUM(B2:B3)", "=SUM(C2:C3)"]]
    file = File(workbook(One=rows), "t.xlsx")
    with pytest.raises(ToolError, match="cost has a formula with no saved value in row 2"):
        file.query("SELECT sum(cost) FROM t")
    assert file.rows("SELECT count(*), sum(n) FROM t") == [(2, 5)]


def test_a_workbook_that_unpacks_past_the_limit_is_refused(monkeypatch):
    far = b'<row r="1048576"><c r="XFD1048576"><v>1</v></c></row></sheetData>'
    monkeypatch.setattr(workbooks, "MAX_MEGABYTES", 500)
    for row, cause in (b"1048576", "limit of 50,000,000 cells"), (b"3000", "limit of 500 MB"):
        end = far.replace(b"1048576", row)
        with pytest.raises(ToolError, match=cause):
            File(
                repacked(workbook(One=STAFF), lambda xml, end=end: xml.replace(b"</sheetData>", end)),
                "t.xlsx",
            )

    data = repacked(workbook(One=STAFF), lambda xml: xml + b" " * 10**6)
    size = struct.pack("<I", zipfile.ZipFile(io.BytesIO(data)).getinfo("xl/worksheets/sheet1.xml").file_size)
    for claimed, cause in (2 * 10**9, "over the limit of 1,000 MB"), (100, "damaged"):
        with pytest.raises(ToolError, match=cause):
            File(data.replace(size, struct.pack("<I", claimed)), "t.xlsx")


@pytest.mark.parametrize(
    ("name", "data", "total"),
    [
        ("t.qfx", OFX.format(ofx("EUR", "<TRNAMT>-1,50", "<TRNAMT>+5.000<NAME>Total")), "3.5000"),
        (
            "t",
            OFX.format(ofx("EUR", "<TRNAMT>1.5", "<TRNAMT>2<ORIGCURRENCY><CURSYM>USD</ORIGCURRENCY>")),
            "3.5",
        ),
        (
            "t.qif",
            "!Type:Cat\nNFood\nD1\n^\n!Type:Bank\nD1/ 5'26\nT-1.234,50\n^\nD1/25'26\nU4,00",
            "-1230.50",
        ),
        (
            "t.xml",
            CAMT.format(camt("Ntry", "3.50", "DBIT") + camt("Ntry", 9, "CRDT", "<Sts>PDNG</Sts>")),
            "-3.50",
        ),
        ("t.json", '{"data": {"rows": [{"amount": 0.30000000000000004}, {"amount": 1.234}]}}', "1.5340"),
        ("t.json", '[["k", "amount"], ["a", 1.5], ["b", 12345678901234567.25]]', "12345678901234568.75"),
        ("t.json", '[{"amount": 1.234, "fee": "0,50"}]', "1.2340"),
        (
            "t.jsonl.gz",
            gzip.compress('{"amount": 1e2}\r\n\r\n{"amount": null}'.encode("utf-16"), mtime=0),
            100,
        ),
    ],
)
def test_each_format_is_typed_by_the_same_rules(name, data, total):
    assert File(data, name).rows("SELECT sum(amount) FROM t") == [(total,)]


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("t.ofx", OFX.format(ofx("EUR", "<TRNAMT>1") + ofx("GBP", "<TRNAMT>2")), "mixes currencies"),
        ("t.ofx", OFX.format(ofx("EUR", "<TRNAMT>1"))[:-30], "stops before the end"),
        ("t.ofx", "Please log in.", "it is not OFX"),
        ("t.qif", "!Type:Bank\nD1/25/26\nT1\nD1/26/26\nT2\n^", r"entry 1 has no \^"),
        ("t.qif", "!Type:Bank\nD1/1'26\nT90\nPOpening Balance\n^\nD1/26'26\nT2\nPElm\n^", "may be a balance"),
        ("t.xml", CAMT.format("<Ntry>"), "not valid XML"),
        ("t.xml", CAMT.format(camt("Ntry", 1, "")), "neither CRDT nor DBIT"),
        ("t.json", '[{"amount": 1, "c": "usd"}, {"amount": 2, "c": "eur"}]', "mixes currencies"),
        ("t.jsonl", '{"amount": 1}\n{"amount": }\n', "line 2 is not valid JSON"),
        ("t.parquet", b"PAR1\x15 cut short", "Cannot load t.parquet"),
        ("t.csv.gz", gzip.compress(b"amount\n1\n2\n", mtime=0)[:-6], "cut short"),
    ],
)
def test_a_statement_that_cannot_be_added_up_names_the_cause(name, data, cause):
    with pytest.raises(ToolError, match=cause):
        File(data, name).query("SELECT sum(amount) FROM t")


def test_a_statement_whose_balances_do_not_fit_says_so():
    kind = "<Tp><CdOrPrtry><Cd>{}</Cd></CdOrPrtry></Tp>".format
    balances = camt("Bal", 5, "DBIT", kind("OPBD")) + camt("Bal", 7, "CRDT", kind("CLBD"))
    for amount, warnings in (12, 0), (11, 1):
        assert (
            len(File(CAMT.format(balances + camt("Ntry", amount, "CRDT")), "t.xml").opened.warnings)
            == warnings
        )


def test_a_formula_that_adds_up_its_own_column_is_a_total_even_if_it_misses_a_row():
    rows = [
        ["k", "x", "so_far"],
        ["a", 10, 10],
        ["b", 25, 35],
        ["c", 47, "=SUM(B2:B4)"],
        ["Z", "=SUM(B2:B3)"],
    ]
    saved = repacked(workbook(One=rows), lambda xml: re.sub(rb"<v ?/>|<v></v>", b"<v>35</v>", xml))
    result = File(saved, "t.xlsx").query("SELECT count(*) AS n, sum(x) AS x FROM t")
    assert result.value == [{"n": 3, "x": 82}] and "'Z' in row 5 is not the sum" in result.footnote


@pytest.mark.parametrize(
    ("one", "other", "codes"),
    [("[$€-407]#,##0.00", "[$£-809]#,##0.00", "EUR, GBP"), ('0.00\\ "zł"', '_("$"* #,##0_);(0)', "PLN, USD")],
)
def test_currencies_that_are_only_cell_formats_are_kept_apart(one, other, codes):
    book = openpyxl.load_workbook(io.BytesIO(workbook(One=[["k", "x"], ["a", 1.125], ["b", 20], ["c", 3]])))
    for cell, code in ("B2", one), ("B3", other), ("B4", one):
        book["One"][cell].number_format = code
    book.save(saved := io.BytesIO())
    file = File(saved.getvalue(), "t.xlsx")
    with pytest.raises(ToolError, match=f"x mixes currencies .{codes}"):
        file.query("SELECT sum(x) FROM t")
    assert file.rows(f"SELECT sum(x) FROM t WHERE x_currency = '{codes[:3]}'") == [("4.1250",)]
