"""Reads what python-calamine leaves out: hidden columns and rows, formulas, and currency formats."""

import re
import struct
from collections.abc import Iterator
from dataclasses import dataclass, field
from xml.etree import ElementTree
from xml.parsers import expat
from zipfile import ZipFile

from tool_agent.tools.tables.cells import find_money

MAX_COLUMN = 16_384

_HIDDEN = rb"""\shidden=["'](?:1|true)["']"""
_FORMULA = re.compile(
    rb"<(?:\w+:)?c\s(?P<about>[^>]*(?<!/))>\s*<(?:\w+:)?f\b[^>]*(?:/>|>(?P<formula>[^<]*)</[^>]*>)\s*"
    rb"(?:<(?:\w+:)?v>(?P<value>[^<]*))?"
)
_COLUMN_SUM = re.compile(rb"(?:SUM\(|SUBTOTAL\((?:10)?9,)\$?([A-Z]+)\$?\d+:\$?\1\$?\d+\)")
_RECORD = re.compile(rb"([\x80-\xff]?[\0-\x7f])([\x80-\xff]{0,3}[\0-\x7f])")
# The numbers of the records of an .xlsb file: BrtRowHdr, BrtColInfo and BrtBundleSh in [MS-XLSB].
_ROW, _COLUMNS, _SHEET = 0, 60, 156


@dataclass
class Markup:
    """Rows and columns count from 0."""

    hidden_columns: set[int] = field(default_factory=set)
    hidden_rows: int = 0
    unsaved: set[tuple[int, int]] = field(default_factory=set)
    summed: set[int] = field(default_factory=set)  # the rows with a formula that adds up its own column
    signs: dict[tuple[int, int], str] = field(default_factory=dict)  # the currency in each cell's format


def of_xlsx(archive: ZipFile) -> dict[str, Markup]:
    """The markup of each sheet, by the sheet's name."""
    book, parts = _read(archive, "xl/workbook.xml"), _linked(archive, "workbook.xml")
    signs = _currency_styles(_read(archive, "xl/styles.xml"))
    found = {}
    for sheet in ElementTree.fromstring(book).iterfind(".//{*}sheet"):
        link = next((link for key, link in sheet.items() if key.endswith("}id")), "")
        xml = _read(archive, parts.get(link, ""))
        markup = found[sheet.attrib["name"]] = _of_part(xml, b"fullCalcOnLoad" in book)
        for about in re.findall(rb"<(?:\w+:)?c(\s[^>]*)(?<!/)>", xml) if signs else ():
            if (style := re.search(rb"\ss=.(\d+)", about)) and (sign := signs.get(int(style[1]))):
                markup.signs[_place(about)] = sign
    return found


def _read(archive: ZipFile, path: str) -> bytes:
    return next((archive.read(name) for name in archive.namelist() if name.lower() == path), b"")


def _linked(archive: ZipFile, book: str) -> dict[str, str]:
    """The path of each of a workbook's parts, by the id of its link."""
    links = ElementTree.fromstring(_read(archive, f"xl/_rels/{book}.rels"))
    return {link.attrib["Id"]: re.sub("^/?(xl/)?", "xl/", link.attrib["Target"].lower()) for link in links}


def _currency_styles(xml: bytes) -> dict[int, str]:
    """The currency that each cell style shows. It is empty unless there are several to tell apart."""
    styles = ElementTree.fromstring(xml or b"<none/>")
    signs = {}
    for each in styles.iterfind("{*}numFmts/{*}numFmt"):
        # A sign is written as in [$€-407]0.00, 0.00 "zł" or £0.00. What follows _ or * is only padding.
        code = re.sub(r"\[\$([^]-]*)[^]]*\]|\[[^]]*\]|[_*].", r"\1", each.get("formatCode", ""))
        signs[each.get("numFmtId")] = re.sub(r'["\\]', "", code.partition(";")[0]).strip("#0?.,-+() ")
    used = (signs.get(style.get("numFmtId"), "") for style in styles.iterfind("{*}cellXfs/{*}xf"))
    found = {number: sign for number, sign in enumerate(used) if sign and find_money(sign) is not None}
    return found if len(set(found.values())) > 1 else {}


def _place(about: bytes) -> tuple[int, int]:
    """A cell's row and column, from the attributes of its tag."""
    [(letters, row)] = re.findall(rb"""\br=["']([A-Z]+)(\d+)""", about)
    column = sum((letter - ord("@")) * 26**place for place, letter in enumerate(reversed(letters)))
    return int(row) - 1, column - 1


def _of_part(xml: bytes, asks_for_recalculation: bool) -> Markup:
    """One sheet's markup. Regular expressions are many times faster here than an XML parser."""
    markup = Markup(hidden_rows=len(re.findall(rb"<(?:\w+:)?row\b[^>]*" + _HIDDEN, xml)))
    for tag in re.findall(rb"<(?:\w+:)?col\s[^>]*>", xml):
        if re.search(_HIDDEN + rb"""|\swidth=["']0(?:\.0*)?["']""", tag):
            first, last = (int(re.findall(rb"\s%b=.(\d+)" % end, tag)[0]) for end in (b"min", b"max"))
            markup.hidden_columns.update(range(first - 1, min(last, MAX_COLUMN)))
    formulas = _FORMULA.findall(xml) if re.search(rb"[<:]f[\s>/]", xml) else []
    # A program that does not calculate formulas may save 0 for every one.
    are_placeholders = asks_for_recalculation and all(value in (b"", b"0") for *_, value in formulas)
    for about, formula, value in formulas:
        is_empty_text = re.search(rb"""\bt=["'](str|inlineStr)""", about)
        if (are_placeholders or not value) and not is_empty_text:
            markup.unsaved.add(_place(about))
        if (summed := _COLUMN_SUM.fullmatch(formula)) and re.search(rb"\br=.%b\d" % summed[1], about):
            markup.summed.add(_place(about)[0])
    return markup


def of_xlsb(archive: ZipFile) -> dict[str, Markup]:
    parts, found = _linked(archive, "workbook.bin"), {}
    for sheet in (body for kind, body in _records(_read(archive, "xl/workbook.bin")) if kind == _SHEET):
        end = 12 + 2 * struct.unpack_from("<I", sheet, 8)[0]  # The link's id comes before the sheet's name.
        markup = found[sheet[end + 4 :].decode("utf-16-le")] = Markup()
        for kind, body in _records(_read(archive, parts.get(sheet[12:end].decode("utf-16-le"), ""))):
            if kind == _ROW:
                markup.hidden_rows += bool(body[11] & 0x10)
            elif kind == _COLUMNS:
                first, last, width, _, flags = struct.unpack_from("<4IH", body)
                if flags & 1 or not width:
                    markup.hidden_columns.update(range(first, min(last + 1, MAX_COLUMN)))
    return found


def _records(data: bytes) -> Iterator[tuple[int, bytes]]:
    """The records of an .xlsb part. Each begins with its kind and its size, in seven bits a byte."""
    at = 0
    while head := _RECORD.match(data, at):
        kind, size = (sum((b & 0x7F) << 7 * i for i, b in enumerate(number)) for number in head.groups())
        at = head.end() + size
        yield kind, data[head.end() : at]


def of_xls(data: bytes) -> dict[str, Markup]:
    import io

    import xlrd

    book = xlrd.open_workbook(file_contents=data, formatting_info=True, logfile=io.StringIO())
    return {
        sheet.name: Markup(
            {index for index, column in sheet.colinfo_map.items() if column.hidden or not column.width},
            sum(bool(row.hidden) for row in sheet.rowinfo_map.values()),
        )
        for sheet in book.sheets()
    }


def of_ods(archive: ZipFile) -> dict[str, Markup]:
    found: dict[str, Markup] = {}
    markup = Markup()
    columns = next_row = row = cell = 0

    def start(tag: str, about: dict[str, str]) -> None:
        nonlocal markup, columns, next_row, row, cell
        repeats = int(about.get("table:number-columns-repeated", about.get("table:number-rows-repeated", 1)))
        is_hidden = about.get("table:visibility", "visible") != "visible"
        if tag == "table:table":
            markup = found[about.get("table:name", "")] = Markup()
            columns = next_row = 0
        elif tag == "table:table-column":
            markup.hidden_columns.update(
                range(columns, min(columns + repeats, MAX_COLUMN)) if is_hidden else ()
            )
            columns += repeats
        elif tag == "table:table-row":
            row, next_row, cell = next_row, next_row + repeats, 0
            markup.hidden_rows += repeats * is_hidden
        elif tag in ("table:table-cell", "table:covered-table-cell"):
            if (
                "table:formula" in about
                and "office:value-type" not in about
                and "calcext:value-type" not in about
            ):
                markup.unsaved.add((row, cell))
            cell += repeats

    parser = expat.ParserCreate()
    parser.StartElementHandler = start
    with archive.open("content.xml") as content:
        parser.ParseFile(content)
    return found
