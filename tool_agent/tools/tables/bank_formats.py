"""Statements in OFX, QIF and CAMT, as records of text with a date, a payee and a signed amount."""

import html
import re
from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal, InvalidOperation
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from tool_agent.errors import ToolError
from tool_agent.tools.tables.source import TableSource, from_records, with_certain_point

Record = dict[str, str]

_REQUIRED_COLUMNS = ("date", "payee", "amount")
_OFX_TAG = re.compile(r"<(/?)([\w.]+)\s*/?>\s*(?:<!\[CDATA\[(.*?)\]\]>|([^<]*))", re.DOTALL)
_OFX_FIELDS = {"MEMO": "memo", "TRNTYPE": "type", "CHECKNUM": "cheque_no", "FITID": "id"}
_QIF_FIELDS = {"D": "date", "P": "payee", "T": "amount", "M": "memo", "L": "category", "N": "ref"}
_QIF_ACCOUNTS = ("bank", "cash", "ccard", "oth a", "oth l")


def read_ofx(text: str) -> TableSource:
    """Read OFX as a flat run of tags and values, since version 1 does not close its tags."""
    records: list[Record] = []
    around: Record = {}
    entry: Record | None = None
    is_original = False
    for closes, tag, raw, escaped in _OFX_TAG.findall(text):
        tag, value = tag.upper(), (raw or html.unescape(escaped)).strip()
        if tag in ("STMTTRN", "BANKTRANLIST"):
            records += [_ofx_record(entry, around)] if entry is not None else []
            entry = {} if tag == "STMTTRN" and not closes else None
        elif tag in ("CURRENCY", "ORIGCURRENCY"):  # The amount has been converted from an original currency.
            is_original = tag == "ORIGCURRENCY"
        elif value and not closes and not (tag == "CURSYM" and is_original):
            (around if entry is None else entry)[tag] = value
    if entry is not None or not re.search(r"(?i)</OFX>", text):
        raise ToolError("it stops before the end of the statement. Download it again.")
    source = _source(records)
    if re.search(r"(?i)<INVTRAN>", text):
        source.caveats.append("Trades and investment income are not read; these are only its cash movements.")
    return source


def _ofx_record(entry: Record, around: Record) -> Record:
    return {
        "date": re.sub(r"^(\d{4})(\d\d)(\d\d).*", r"\1-\2-\3", entry.get("DTPOSTED", "")),
        "payee": entry.get("NAME") or entry.get("MEMO", ""),
        "amount": with_certain_point(re.sub(r"^([-+]?\d*),(\d+)$", r"\1.\2", entry.get("TRNAMT", ""))),
        "currency": entry.get("CURSYM") or around.get("CURDEF", ""),
        **{name: entry.get(tag, "") for tag, name in _OFX_FIELDS.items()},
        "account": around.get("ACCTID", ""),
    }


def read_qif(text: str) -> TableSource:
    """An entry that is split among categories is one row, with its whole amount."""
    records: list[Record] = []
    fields: Record = {}
    section = account = ""
    has_trades = False
    for line in (*filter(None, map(str.strip, text.split("\n"))), "^"):
        if line[0] == "!" and not re.match(r"(?i)!(option|clear)", line):
            section = line[1:].lower().removeprefix("type:").strip()
            has_trades |= section == "invst"
        elif line[0] == "^":
            if section == "account":
                account = fields.get("N", "")
            elif section in _QIF_ACCOUNTS and fields:
                records.append(_qif_record(fields) | {"account": account})
            fields = {}
        elif line[0] in "DT" and line[0] in fields and section in _QIF_ACCOUNTS:
            raise ToolError(f"entry {len(records) + 1} has no ^ at its end, and runs into the next.")
        elif line[0] != "!":
            fields.setdefault(line[0], line[1:].strip())
    if has_trades and not records:
        raise ToolError("it holds an investment account, which is not read from QIF. Export it as CSV.")
    # Quicken writes an opening balance as a transfer from the account to itself.
    payments = [record for record in records if record["category"] != f"[{record['account']}]"]
    source = _source(payments)
    openings = (record["amount"] for record in records if record["category"] == f"[{record['account']}]")
    source.notes += [f"left out an opening balance of {amount}" for amount in openings]
    source.decimal_mark, source.may_have_totals = "", True  # Its first entry may be the opening balance.
    source.caveats += ["Its investment accounts are not read."] * has_trades
    return source


def _qif_record(fields: Record) -> Record:
    record = {name: fields.get(letter, "") for letter, name in _QIF_FIELDS.items()}
    # Quicken writes 5 January 2026 as 1/ 5'26.
    day = re.sub(r"' ?(\d\d?)$", lambda year: f"/{2000 + int(year[1])}", record["date"]).replace("'", "/")
    return record | {
        "date": re.sub(r"(?<=[/.-]) ", "", day),
        "amount": fields.get("T") or fields.get("U", ""),
    }


def read_camt(text: str) -> TableSource:
    """A batch of payments is one row, as it is on the account."""
    if "<!DOCTYPE" in text:
        raise ToolError("it has a DOCTYPE, which a CAMT statement does not.")
    try:
        document = ElementTree.fromstring(text.lstrip())
    except ElementTree.ParseError as error:
        raise ToolError(f"it is not valid XML ({error}).") from None
    for element in document.iter():
        element.tag = element.tag.rpartition("}")[2]
    records: list[Record] = []
    caveats: list[str] = []
    unbooked = 0
    for statement in document.iterfind(".//Acct/.."):
        account = _find(statement, "Acct/Id/IBAN", "Acct/Id/Othr/Id")
        entries = statement.findall("Ntry")
        booked = [entry for entry in entries if _find(entry, "Sts/Cd", "Sts") not in ("PDNG", "INFO", "FUTR")]
        records += [_camt_record(entry) | {"account": account} for entry in booked]
        caveats += _balance_caveats(statement, booked)
        unbooked += len(entries) - len(booked)
    source = _source(records)
    source.caveats += caveats[:1] + [f"Entries that are not booked yet are left out: {unbooked}."] * bool(
        unbooked
    )
    return source


def _camt_record(entry: Element) -> Record:
    amount = _signed(entry)
    is_reversal = _find(entry, "RvslInd") in ("true", "1")
    party = "Cdtr" if amount.startswith("-") != is_reversal else "Dbtr"
    paths = (f".//RltdPties/{party}/Nm", f".//RltdPties/{party}/Pty/Nm")
    names = (name.text or "" for path in paths for name in entry.iterfind(path))
    return {
        "date": _find(entry, "BookgDt/Dt", "BookgDt/DtTm", "ValDt/Dt", "ValDt/DtTm")[:10],
        "payee": "; ".join(dict.fromkeys(names)),
        "amount": with_certain_point(amount),
        "currency": next((each.get("Ccy", "") for each in entry.iterfind("Amt")), ""),
        "memo": " ".join(each.text or "" for each in entry.iterfind(".//Ustrd"))
        or _find(entry, "AddtlNtryInf"),
        "value_date": _find(entry, "ValDt/Dt", "ValDt/DtTm")[:10],
        "ref": _find(entry, "AcctSvcrRef", "NtryRef"),
    }


def _balance_caveats(statement: Element, entries: list[Element]) -> Iterator[str]:
    balances = {_find(each, "Tp/CdOrPrtry/Cd"): _signed(each) for each in statement.iterfind("Bal")}
    opening, closing = balances.get("OPBD") or balances.get("PRCD"), balances.get("CLBD")
    with suppress(InvalidOperation):
        if (
            opening
            and closing
            and sum(map(Decimal, map(_signed, entries)), Decimal(opening)) != Decimal(closing)
        ):
            yield f"The entries do not lead from the opening balance of {opening} to the closing {closing}."


def _signed(element: Element) -> str:
    if (direction := _find(element, "CdtDbtInd")) not in ("CRDT", "DBIT"):
        raise ToolError("it has an amount that is marked neither CRDT nor DBIT.")
    return "-" * (direction == "DBIT") + _find(element, "Amt")


def _find(element: Element, *paths: str) -> str:
    return next(filter(None, (element.findtext(path, "").strip() for path in paths)), "")


def _source(records: list[Record]) -> TableSource:
    source = from_records(
        [{name: text for name, text in each.items() if text} for each in records], _REQUIRED_COLUMNS
    )
    source.may_have_totals = False
    return source
