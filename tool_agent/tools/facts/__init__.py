"""Stored facts: `{topic: text}` files that a model can look things up in and add to."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from tool_agent.core.tool import Call, Command, Result, Tool, tool
from tool_agent.effort import check_in
from tool_agent.errors import ToolError
from tool_agent.quantities.quantity import Names

if TYPE_CHECKING:
    from tool_agent.tools.facts.files import FactsFile
    from tool_agent.tools.facts.matching import StoredFact

MAX_TOPIC = 200
MAX_TEXT = 10_000
BUILT_IN = "built-in facts"


class FactFiles:
    """The built-in facts, the user's own file and any extra files. Each overrides those before it."""

    def __init__(self, own: Path | None, extra: Sequence[Path] = ()) -> None:
        self.own = own
        self._extra = tuple(extra)
        self._loaded: dict[Path, FactsFile] = {}

    def check(self) -> None:
        """Raise ToolError, naming the file and the cause, if an extra file cannot be read."""
        for path in self._extra:
            self._load(path)

    def knows(self, topic: str) -> bool:
        """Whether a lookup would succeed."""
        try:
            return _find(topic, self._files()[0]) is not None
        except ToolError:
            return False

    def own_texts(self) -> list[str]:
        """The text of every fact but the built-in ones."""
        return [text for file in self._files()[0][:-1] for text in file.texts.values()]

    def look_up(self, topic: str) -> Result:
        from tool_agent.prose.quoting import quantities_in
        from tool_agent.tools.facts.matching import nearby

        files, faults = self._files()
        check_in(sum(len(file.texts) for file in files[:-1]))
        note = "\n".join(f"{fault} Its facts were left out." for fault in faults)
        if fact := _find(topic, files):
            source = BUILT_IN if fact.path == _shipped() else fact.path.name
            text = f"{fact.topic}: {fact.text}\nSource: {source}\n{note}".strip()
            return Result(text, fact.text, footnote=note, quantities=quantities_in(fact.text, fact.topic))
        message = f'No fact is stored under "{topic.strip()}".'
        if topics := nearby(topic, files):
            message += " Nearby topics, which may mean something else: "
            message += ", ".join(f'"{name}"' for name in topics) + "."
        raise ToolError(f"{message} {note}".strip())

    def remember(self, own: Path, topic: str, text: str) -> Result:
        from tool_agent.tools.facts.files import editing
        from tool_agent.tools.facts.matching import same_topic

        topic, text = " ".join(topic.split()), text.strip()
        _check_topic(topic)
        if not 0 < len(text) <= MAX_TEXT:
            raise ToolError(f"Send a text of 1 to {MAX_TEXT} characters.")
        lines = [f"Remembered {topic}: {text}"]
        for file in map(self._load, self._extra):
            if file.path.resolve() != own.resolve() and same_topic(topic, file):
                lines.append(f"{file.path.name} has this topic too, and wins while it is in use.")
        with editing(own) as file:
            for old in same_topic(topic, file):
                if (old_text := file.texts.pop(old)) != text:
                    lines.append(f"It replaces {old}: {old_text}")
            file.texts[topic] = text
        return Result("\n".join(lines), text)

    def _files(self) -> "tuple[list[FactsFile], list[ToolError]]":
        """The files that can be read, highest priority first, and an error for each that cannot."""
        files, faults = [], []
        for path in dict.fromkeys([*reversed(self._extra), *filter(None, [self.own])]):
            try:
                files.append(self._load(path))
            except ToolError as fault:
                faults.append(fault)
        return [*files, self._load(_shipped())], faults

    def _load(self, path: Path) -> "FactsFile":
        from tool_agent.tools.facts.files import load

        optional = path == self.own and path not in self._extra
        file = load(path, optional=optional, is_ours=path == _shipped(), previous=self._loaded.get(path))
        self._loaded[path] = file
        return file


def fact_tools(facts: FactFiles) -> list[Tool]:
    """lookup_fact and, when the user has a file of their own, remember_fact."""

    def read(words: str, names: Names) -> Call:
        return Call("lookup_fact", {"topic": words}, is_ready=True)

    def recognise(line: str, names: Names) -> Call | None:
        from tool_agent.reading.spelling import without_courtesies

        topic = line[slice(*without_courtesies(line))]
        return read(topic, names) if facts.knows(topic) else None

    command = Command("/fact", "TOPIC", "A stored fact: speed of light", read)

    @tool(private=_is_own, secrets=facts.own_texts, command=command, recognise=recognise, can_be_dropped=True)
    def lookup_fact(topic: Annotated[str, "e.g. speed of light"]) -> Result:
        """Look up a stored fact: a scientific constant, or something the user saved."""
        return facts.look_up(topic)

    if (own := facts.own) is None:
        return [lookup_fact]

    @tool(sensitive=True, private=True)
    def remember_fact(topic: str, text: str) -> Result:
        """Save a fact for later conversations, when the user asks you to."""
        return facts.remember(own, topic, text)

    return [lookup_fact, remember_fact]


def _is_own(result: Result) -> bool:
    return not result.is_error and f"Source: {BUILT_IN}" not in result.text.splitlines()


def _find(topic: str, files: "list[FactsFile]") -> "StoredFact | None":
    from tool_agent.tools.facts.matching import find
    from tool_agent.tools.facts.topic_keys import singular

    _check_topic(topic)
    # Try without a final s only for a built-in topic. Among the user's own, Lucas is not Luca.
    return find(topic, files) or (find(singular(topic), files[-1:]) and find(singular(topic), files))


def _check_topic(topic: str) -> None:
    if not 0 < len(topic.strip()) <= MAX_TOPIC:
        raise ToolError(f'Send a topic of 1 to {MAX_TOPIC} characters, such as "speed of light".')


def _shipped() -> Path:
    """The wheel has the file inside the package, and a checkout has it beside the package."""
    package = Path(__file__).parents[2]
    installed = package / "facts.json"
    return installed if installed.exists() else package.parent / "facts.json"
