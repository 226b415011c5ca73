"""Reads what python-calamine leaves out: hidden columns and rows, and formulas with no saved value."""

import re
from dataclasses import dataclass, field
from xml.etree import ElementTree
from xml.parsers import expat
from zipfile import ZipFile

MAX_COLUMN = 16_384

_HIDDEN = rb"""\shidden=["'](?:1|true)["']"""
_FORMULA = re.compile(
    rb"<(?:\w+:)?c\s(?P<about>[^>]*(?<!/))>\s*<(?:\w+:)?f\b[^>]*(?:/>|>[^<]*</[^>]*>)\s*"
    rb"(?:<(?:\w+:)?v>(?P<value>[^<]*))?"
)


@dataclass
class Markup:
    """Rows and columns count from 0."""

    hidden_columns: set[int] = field(default_factory=set)
    hidden_rows: int = 0
    unsaved: set[tuple[int, int]] = field(default_factory=set)


def of_xlsx(archive: ZipFile) -> dict[str, Markup]:
    """The markup of each sheet, by the sheet's name."""
    paths = {name.lower(): name for name in archive.namelist()}
    book = archive.read(paths["xl/workbook.xml"])
    links = ElementTree.fromstring(archive.read(paths["xl/_rels/workbook.xml.rels"]))
    targets = {link.attrib["Id"]: link.attrib["Target"].lower().removeprefix("/") for link in links}
    found = {}
    for sheet in ElementTree.fromstring(book).iterfind(".//{*}sheet"):
        target = targets.get(next((link for key, link in sheet.items() if key.endswith("}id")), ""), "")
        if path := paths.get(target) or paths.get(f"xl/{target}"):
            found[sheet.attrib["name"]] = _of_part(archive.read(path), b"fullCalcOnLoad" in book)
    return found


def _of_part(xml: bytes, asks_for_recalculation: bool) -> Markup:
    """One sheet's markup. Regular expressions are many times faster here than an XML parser."""
    markup = Markup(hidden_rows=len(re.findall(rb"<(?:\w+:)?row\b[^>]*" + _HIDDEN, xml)))
    for tag in re.findall(rb"<(?:\w+:)?col\s[^>]*>", xml):
        if re.search(_HIDDEN + rb"""|\swidth=["']0(?:\.0*)?["']""", tag):
            first, last = (int(re.findall(rb"\s%b=.(\d+)" % end, tag)[0]) for end in (b"min", b"max"))
            markup.hidden_columns.update(range(first - 1, min(last, MAX_COLUMN)))
    formulas = _FORMULA.findall(xml) if re.search(rb"[<:]f[\s>/]", xml) else []
    # A program that does not calculate formulas may save 0 for every one.
    are_placeholders = asks_for_recalculation and all(value in (b"", b"0") for _, value in formulas)
    for about, value in formulas:
        is_empty_text = re.search(rb"""\bt=["'](str|inlineStr)""", about)
        if (are_placeholders or not value) and not is_empty_text:
            [(letters, row)] = re.findall(rb"""\br=["']([A-Z]+)(\d+)""", about)
            column = sum((letter - ord("@")) * 26**place for place, letter in enumerate(reversed(letters)))
            markup.unsaved.add((int(row) - 1, column - 1))
    return markup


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
