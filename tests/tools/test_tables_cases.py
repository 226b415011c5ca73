"""Small files by kind of fault, each with a query and its right row. The cases are model-written."""

import base64
import json
import re
from decimal import Decimal, InvalidOperation
from pathlib import Path

import pytest

from tests.tools.tables import File
from tool_agent import ToolError

CASES = [
    json.loads(line) for line in (Path(__file__).parent / "table_cases.jsonl").read_text("utf-8").splitlines()
]
REGIONS = {"Europe/Prague": "CZ", "Europe/Moscow": "RU"}


def comparable(cell):
    try:
        return Decimal(str(cell))
    except InvalidOperation:
        return cell


def first_row(case):
    data = (
        base64.b64decode(case["base64"])
        if "base64" in case
        else case["text"].encode(case.get("encoding", "utf-8"))
    )
    flag, value = case.get("flags", ["--encoding", ""])
    hints = {flag[2:].replace("-", "_"): int(value) if value.isdecimal() else value}
    file = File(data, case["name"], REGIONS.get(case.get("tz"), "none"), **hints)
    return list(map(comparable, file.rows(case["sql"])[0]))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_the_right_row_or_a_refusal_that_names_the_cause(case):
    try:
        assert first_row(case) == list(map(comparable, case.get("row", ["a refusal"])))
    except ToolError as error:
        assert case.get("error") or case.get("may_refuse"), error
        assert case.get("names", "").lower() in str(error).lower()
        assert not re.search("(Binder|Catalog|Parser) Error", str(error))
