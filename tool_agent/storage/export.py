"""A conversation as a file to keep or share."""

import json
import os
from collections.abc import Sequence
from pathlib import Path

from tool_agent.core.tool import Json


def private(name: str, flags: int) -> int:
    """An opener for `open` that makes a new file readable by its owner alone."""
    return os.open(name, flags, 0o600)


def write_new(path: Path, data: bytes) -> None:
    """Write a file that is not there yet, wholly or not at all."""
    file = open(path, "xb", opener=private)  # noqa: SIM115 (closing can fail too)
    try:
        with file:
            file.write(data)
    except BaseException:
        path.unlink(missing_ok=True)
        raise


def as_json(records: Sequence[Json]) -> str:
    return json.dumps({"turns": records}, indent=2) + "\n"


def as_markdown(records: Sequence[Json]) -> str:
    blocks = []
    for number, record in enumerate(records, 1):
        blocks += [f"## Turn {number}", "> " + record["question"].replace("\n", "\n> ")]
        for call in record["tool_calls"]:
            label = "error: " if call["is_error"] else ""
            lines = (
                f"{call['name']} {json.dumps(call['input'], ensure_ascii=False)}\n{label}{call['content']}"
            )
            blocks.append("    " + lines.replace("\n", "\n    "))
        if record["kind"] == "model" and record["answer"]:
            blocks.append(record["answer"])
        if record["unverified"]:
            blocks.append(f"*Not verified: {'; '.join(record['unverified'])}*")
        if record["kind"] == "model" and record["error"]:
            blocks.append(f"**Error:** {record['error']}")
    return "\n\n".join(blocks) + "\n"
