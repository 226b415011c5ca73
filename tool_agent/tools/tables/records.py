"""Records in JSON, JSON Lines and Parquet, as rows of text."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any, BinaryIO

from tool_agent.errors import ToolError
from tool_agent.tools.tables.scratch import path_of
from tool_agent.tools.tables.source import TableSource, from_records, from_rows, with_certain_point
from tool_agent.tools.tables.table import literal, quoted

MAX_DEPTH = 20
BATCH_ROWS = 10_000

# Numbers are kept as text, with their own digits. Only floating-point noise is removed.
_DECODER = json.JSONDecoder(
    parse_int=str, parse_float=lambda text: with_certain_point(_without_noise(text)), parse_constant=str
)
_FRACTIONS = ("DECIMAL", "DOUBLE", "FLOAT")
_SPACE = re.compile(r"\s*")


def read_json(text: str) -> list[TableSource]:
    """A table for each list of records. There are none if it is mostly something else, such as settings."""
    values, place = [], 0
    try:
        while (place := next(_SPACE.finditer(text, place)).end()) < len(text):
            value, place = _DECODER.raw_decode(text, place)
            values.append(value)
        return _tables(values if values[1:] else values[0]) if values else []
    except json.JSONDecodeError as error:
        raise ToolError(f"line {error.lineno} is not valid JSON ({error.msg.lower()}).") from None
    except RecursionError:
        raise ToolError("it is nested too deeply.") from None


def read_parquet(file: BinaryIO) -> TableSource:
    from tool_agent.tools.tables.engine import engine

    with engine().loading() as cursor:
        parquet = f"read_parquet({literal(path_of(file))}, hive_partitioning = false)"
        relation = cursor.sql(f"FROM {parquet}")
        columns = list(_fields(zip(relation.columns, relation.types, strict=True)))
        texts = (
            f"printf('%.15g', {sql})" if kind == "DOUBLE" else f"{sql}::VARCHAR" for _, sql, kind in columns
        )
        cursor.execute("SELECT " + ", ".join(f"coalesce({text}, '')" for text in texts) + f" FROM {parquet}")
        rows = chain.from_iterable(iter(lambda: cursor.fetchmany(BATCH_ROWS), []))
        spellings = [with_certain_point if kind.startswith(_FRACTIONS) else str for *_, kind in columns]
        spelled = ([spell(cell) for spell, cell in zip(spellings, row, strict=True)] for row in rows)
        source = from_rows(chain([[name for name, *_ in columns]], spelled))
    source.header_row = 1
    return source


def _fields(columns: Iterable[tuple[str, Any]]) -> Iterator[tuple[str, str, str]]:
    """The name, SQL and type of each column. A struct gives a column for each of its fields."""
    for name, kind in columns:
        if kind.id == "struct":
            for inner, sql, each in _fields(kind.children):
                yield f"{name}_{inner}", f"{quoted(name)}.{sql}", each
        else:
            yield name, quoted(name), str(kind)


def _tables(document: Any) -> list[TableSource]:
    if isinstance(document, list) and document[1:] and all(isinstance(row, list) for row in document):
        return [from_rows([_text(cell) for cell in row] for row in document)]
    parts = dict(_flattened(document)) if isinstance(document, dict) else {"": document}
    lists = {name: part for name, part in parts.items() if _are_records(part)}
    rest = [f"{name}: {_text(part)}" for name, part in parts.items() if name not in lists]
    if sum(len(record) for part in lists.values() for record in part) <= len(rest):
        return []
    sources = []
    for name, part in lists.items():
        source = from_records([{key: _text(value) for key, value in _flattened(record)} for record in part])
        source.part, source.above = name, rest
        sources.append(source)
    return sources


def _are_records(part: Any) -> bool:
    return isinstance(part, list) and bool(part) and all(isinstance(each, dict) for each in part)


def _flattened(record: dict[str, Any], depth: int = 0) -> Iterator[tuple[str, Any]]:
    """Flatten nested objects: amount.value becomes amount_value, unless that name is taken."""
    for key, value in record.items():
        if isinstance(value, dict) and depth < MAX_DEPTH:
            for inner, each in _flattened(value, depth + 1):
                yield f"{key}{'.' if f'{key}_{inner}' in record else '_'}{inner}", each
        else:
            yield key, value


def _text(value: Any) -> str:
    return value if isinstance(value, str) else "" if value is None else json.dumps(value, ensure_ascii=False)


def _without_noise(number: str) -> str:
    """Remove floating-point noise, so that 0.30000000000000004 becomes 0.3."""
    is_binary = len(number) > 16 and repr(float(number)) == number
    return f"{float(number):.15g}" if is_binary and re.search(r"\.\d*(0{6}|9{6})\d{1,3}$", number) else number
