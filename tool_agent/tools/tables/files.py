"""Opens a file in any format that holds tables, and describes it for the model and the user."""

import io
import re
import zlib
from collections.abc import Callable
from pathlib import PurePath
from typing import BinaryIO, Literal

from tool_agent.core.attachments import Offer, Opened
from tool_agent.core.decoding import decode_gradually, find_encoding, is_damaged, whole_characters
from tool_agent.core.threads import in_thread
from tool_agent.errors import ToolError
from tool_agent.tools.tables.header import HEAD_ROWS
from tool_agent.tools.tables.scratch import scratch
from tool_agent.tools.tables.source import BLOCK, MAX_BYTES, TOO_BIG, TableSource, as_text, decoded
from tool_agent.tools.tables.table import FileTable, excerpt, sql_name

Format = Literal["", "delimited", "workbook", "parquet", "json", "ofx", "qif", "camt"]

MAX_PARSED_BYTES = 2 * 10**8  # for the formats that are parsed whole, in memory

_DELIMITED = (".csv", ".tsv", ".tab", ".psv")
_WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_JSON = (".json", ".jsonl", ".ndjson")
_FORMAT_NAMES = {".parquet": "Parquet", ".ofx": "OFX", ".qfx": "OFX", ".qif": "QIF"}
_VAGUE_SUFFIXES = ("", ".txt", ".dat")
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_GZIP = b"\x1f\x8b"
_SNIFF_BYTES = 1 << 18
# What another code page gives when it is read as a Western or a Chinese one: a run of accented letters, a
# symbol or a Chinese character inside a Latin word, or a character that Unicode leaves undefined.
_GARBLED = re.compile(r"[¡-ÿ]{4}|[a-z][¹³¼¾¿±¶\u4e00-\u9fff][a-z]|[a-z]{3}³|[\ue000-\uf8ff]")
_STATEMENTS: dict[Format, str] = {
    "ofx": r"(?is)\s*(OFXHEADER|<.{0,500}?OFX\b)",
    "qif": r"(?i)\s*!(type:|account|option:)",
    "camt": r"(?s)\s*<.{0,2000}?[<:]BkToCstmr",
}


async def open_tables(offer: Offer) -> Opened | None:
    """Load the file's tables. Returns None if the file is better read as text."""
    is_packed = offer.start.startswith(_GZIP)
    name = re.sub(r"(?i)\.gz$", "", offer.name)
    try:
        if not is_packed and not await in_thread(lambda: _format(name, offer.start, offer)):
            return None
    except ToolError as error:
        raise ToolError(f"Cannot read {offer.name}: {error}") from None
    try:
        await offer.copy(file := scratch(), MAX_BYTES)
        return await in_thread(lambda: _open(name, _unpacked(file, offer) if is_packed else file, offer))
    except OSError as error:
        raise ToolError(f"Cannot load {offer.name}, for want of a scratch file: {error.strerror}.") from None


def _format(name: str, start: bytes, offer: Offer) -> Format:
    """The file's format, from its contents where they show it, and otherwise from its name."""
    suffix = PurePath(name).suffix.lower()
    if start.startswith(_WORKBOOK_SIGNATURES) and suffix in (*_WORKBOOKS, *_DELIMITED, ""):
        return "workbook"
    if start.startswith(b"PAR1\x15"):
        return "parquet"
    if suffix in _DELIMITED:
        return "delimited"
    glance = start if len(start) <= _SNIFF_BYTES else whole_characters(start[:_SNIFF_BYTES])
    text = decode_gradually(
        io.BytesIO(glance), offer.hints.encoding or find_encoding([glance], offer.region)
    ).read()
    found = [kind for kind, pattern in _STATEMENTS.items() if re.match(pattern, text)]
    if found and suffix in (*_VAGUE_SUFFIXES, *_FORMAT_NAMES, ".xml", ".053", ".camt"):
        return found[0]
    if suffix in _JSON or (suffix in _VAGUE_SUFFIXES and re.match(r'\s*(\[\s*)?\{\s*"', text)):
        return "json"
    # Banks also give the name .xls to text with tabs.
    if suffix in (*_VAGUE_SUFFIXES, *_WORKBOOKS) and (offer.hints.header_row is not None or _is_table(text)):
        return "delimited"
    if suffix in (*_WORKBOOKS, *_FORMAT_NAMES):
        wanted = _FORMAT_NAMES.get(suffix, "a workbook")
        raise ToolError(f"it is not {wanted}. Save or download it again." if start else "it is empty.")
    return ""


def _is_table(text: str) -> bool:
    from tool_agent.tools.tables.sniffing import looks_like_table

    lines = io.StringIO(text).readlines()[:HEAD_ROWS]
    return not any(map(is_damaged, lines)) and looks_like_table(lines)


def _unpacked(packed: BinaryIO, offer: Offer) -> BinaryIO:
    import gzip

    file = scratch()
    packed.seek(0)
    try:
        with packed, gzip.open(packed) as content:
            while block := content.read(BLOCK):
                if file.tell() + file.write(block) > MAX_BYTES:
                    raise ToolError(f"Cannot read {offer.name}: {TOO_BIG}")
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise ToolError(f"Cannot read {offer.name}: it is damaged or cut short. Download it again.") from None
    return file


def _open(name: str, file: BinaryIO, offer: Offer) -> Opened | None:
    import duckdb

    from tool_agent.tools.tables.engine import explained
    from tool_agent.tools.tables.overview import described

    try:
        file.seek(0)
        if not (kind := _format(name, file.read(_SNIFF_BYTES + 1), offer)):
            raise ToolError("it holds no table. Unpack it first.")
        if not (sources := _sources(kind, file, offer)) and kind == "json":
            return None
        if not (tables := _tables(PurePath(name).stem, sources, offer)):
            raise ToolError("it is empty.")
        return described(offer.name, tables)
    except ToolError as error:
        raise ToolError(f"Cannot read {offer.name}: {error}") from None
    except duckdb.Error as error:
        raise ToolError(
            f"Cannot load {offer.name}. {re.sub('/dev/fd/[0-9]+', name, explained(error))}"
        ) from None


def _sources(kind: Format, file: BinaryIO, offer: Offer) -> list[TableSource]:
    if kind == "workbook":
        from tool_agent.tools.tables.workbooks import read_sheets

        with file:
            return [_with_header_row(source, offer) for source in read_sheets(file)]
    if kind == "parquet":
        from tool_agent.tools.tables.records import read_parquet

        with file:
            return [read_parquet(file)]
    file, notes = decoded(file, offer)
    if kind == "delimited":
        from tool_agent.tools.tables.delimited import read_delimited

        sources = [read_delimited(file, offer.hints.header_row)]
    else:
        with file:
            sources = _parsed(kind, file, offer)
    for source in sources:
        source.notes[:0] = notes
        source.caveats += _garbling(source) if notes and not offer.hints.encoding else []
    return sources


def _garbling(source: TableSource) -> list[str]:
    """A caveat if the start of a text, whose encoding was only guessed, does not read as words."""
    with as_text(source.file) as text:
        word = next(filter(_GARBLED.search, re.findall(r'[^\s,;|"<>]+', text.read(BLOCK))), "")
    cause = f"{excerpt(word)} looks garbled, so the file's words may be misread."
    return [f"{cause} Attach it with --encoding and its code page, such as cp1251."] * bool(word)


def _parsed(kind: Format, file: BinaryIO, offer: Offer) -> list[TableSource]:
    from tool_agent.tools.tables import bank_formats, records

    if file.seek(0, io.SEEK_END) > MAX_PARSED_BYTES:
        raise ToolError(f"in this format, it is over the limit of {MAX_PARSED_BYTES // 10**6} MB.")
    with as_text(file) as text:
        content = text.read()
    readers: dict[Format, Callable[[str], TableSource]] = {
        "ofx": bank_formats.read_ofx,
        "qif": bank_formats.read_qif,
        "camt": bank_formats.read_camt,
    }
    if kind in readers:
        return [readers[kind](content)]
    try:
        return records.read_json(content)
    except ToolError:
        suffix = PurePath(offer.name).suffix.lower()
        if suffix in _VAGUE_SUFFIXES or (suffix == ".json" and not content.lstrip().startswith("[")):
            return []  # Attach it as text: the user may be asking what is wrong with it.
        raise


def _with_header_row(source: TableSource, offer: Offer) -> TableSource:
    source.header_row = offer.hints.header_row
    return source


def _tables(stem: str, sources: list[TableSource], offer: Offer) -> list[FileTable]:
    """Load each source as a table named after the file and its sheet.

    If only one has several columns and any figures, that one takes the file's name alone.
    """
    from tool_agent.tools.tables.loading import load

    tables: list[FileTable] = []
    if offer.hints.header_row:  # Skip the sheets that are too short to have that row.
        sources = [each for each in sources if each.measure()[0] >= (each.header_row or 0)] or sources
    for number, source in enumerate(sources, 1):
        name = sql_name(f"{stem} {source.part}", f"sheet{number}")
        name += f"_{number}" * any(name == table.name for table in tables)
        if table := load(name, source, offer.hints):
            table.aliases = [name, source.part, sql_name(source.part, name)]
            tables.append(table)
    real = [table for table in tables if table.columns[1:] and not all(c.is_text for c in table.columns)]
    if len(main := real or tables) == 1:
        main[0].name = sql_name(stem, "data")
        main[0].aliases.append(stem)
    return tables
