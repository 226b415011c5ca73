"""A reader of the manual, who types its examples into a session in this process."""

import asyncio
import io
import re
import shlex

from tool_agent import Agent
from tool_agent.core.attachments import Hints
from tool_agent.reading.regions import Region
from tool_agent.settings import data_folder, read_flags, read_settings
from tool_agent.storage.journal import Journal
from tool_agent.storage.secrets import Secrets
from tool_agent.storage.store import Store
from tool_agent.terminal.commands import all_commands
from tool_agent.terminal.plain import PlainView
from tool_agent.terminal.session import Session, is_command
from tool_agent.toolset import Toolset


def type_in(*lines, services=None):
    """The turns for some lines, with no model. A line that starts with `--` is flags for the whole session.

    A line with no command goes to the calculator. The tools are offline, unless given loopback `services`.
    """
    flags = [word for line in lines if line.startswith("--") for word in shlex.split(line)]
    addresses = [f"--{name}-url={services.url}" for name in ("weather", "geocoding", "rates") if services]
    settings = read_settings(read_flags([*flags, "--no-save", *(addresses or ["--offline"])]))
    toolset, printed = Toolset(settings, own_facts=True), io.StringIO()
    session = Session(
        Agent(toolset.tools, region=settings.region),
        Journal(Store(data_folder() / "conversations.db", Secrets([])), saves=False, trace=None),
        all_commands(toolset.known, toolset.absent),
        lambda: PlainView(printed, printed, as_json=False, quiet=True),
        no_model=True,
    )
    session.attacher.hints = Hints(*(getattr(settings, name) for name in Hints._fields))
    session.attacher.region = Region(settings.region)

    async def converse():
        typed = (line for line in lines if not line.startswith("--"))
        return [await session.handle(line if is_command(line) else f"/calc {line}") for line in typed]

    return asyncio.run(converse())


def result(*lines, **options):
    """The last line's result. Every line must work."""
    turns = type_in(*lines, **options)
    assert [turn.error for turn in turns if turn.error] == []
    return turns[-1].outcomes[-1].result


def refusal(*lines, **options):
    """The last line's error. The lines before it must work."""
    *before, last = type_in(*lines, **options)
    assert [turn.error for turn in before if turn.error] == []
    assert last.error, last.answer
    return last.error


def assert_gives(lines, shown):
    """The last line's result has these words, whole, and not merely in its echo of the line."""
    text = result(*lines).text
    echo = re.match(r".*? (?=[=≈] )", text)
    start = echo.end() if echo and " = " not in shown else 0
    assert re.search(rf"(?<![\d.-]){re.escape(shown)}(?![\d.]*\d)", text[start:]), text
