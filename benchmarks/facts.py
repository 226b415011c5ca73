"""Searching 100,000 facts. Each search starts cold, so its time includes reading the file."""

import json
import random
import string
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from tool_agent.errors import ToolError
from tool_agent.tools.facts import FactFiles

FACTS = 100_000
PROPERTIES = ["boiling point", "population", "height", "release year", "phone number"]
QUERIES = {
    "exact": "population of Springfield",
    "reworded": "what is Springfield's population?",
    "near miss": "population of Springfeld",
    "fits 20,000 topics in part": "boiling point",
    "long question": "when was the phone number of the height of the population released in a year",
}


def main() -> None:
    chance = random.Random(1)
    names = ("".join(chance.choices(string.ascii_lowercase, k=9)) for _ in range(FACTS - 1))
    texts = {f"{PROPERTIES[n % len(PROPERTIES)]} of {name}": f"Value {n}" for n, name in enumerate(names)}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "large.json")
        path.write_text(json.dumps(texts | {QUERIES["exact"]: "30,720"}), "utf-8")
        print(f"{FACTS} facts, target 1 s")
        print(f"{'search':<30}{'found':>6}{'seconds':>9}")
        for label, query in QUERIES.items():
            started, found = time.perf_counter(), "no"
            with suppress(ToolError):
                FactFiles(None, [path]).look_up(query)
                found = "yes"
            print(f"{label:<30}{found:>6}{time.perf_counter() - started:>9.3f}")


if __name__ == "__main__":
    main()
