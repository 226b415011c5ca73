"""Month names in other languages, for reading the dates in a file."""

from pathlib import Path

from tool_agent.once import once
from tool_agent.reading.spelling import unaccented


def months_named(word: str) -> dict[str, int]:
    """The month's number in each language that has this name: listopad is 11 in Polish, 10 in Croatian."""
    return _index().get(plain_name(word), {})


def plain_name(word: str) -> str:
    return unaccented(word).rstrip(".")


@once
def _index() -> dict[str, dict[str, int]]:
    index: dict[str, dict[str, int]] = {}
    for line in (Path(__file__).parent / "month_names.txt").read_text("utf-8").splitlines()[1:]:
        language, *months = line.split(" ")
        for number, names in enumerate(months, 1):
            for name in names.split(","):
                index.setdefault(name, {})[language] = number
    return index
