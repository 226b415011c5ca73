"""The table of slash commands, which hands each one the parts of the session that it needs."""

import json
from collections.abc import Awaitable, Iterable, Mapping

from tool_agent.core.tool import Call, Json, Tool
from tool_agent.core.turn import TurnFailed
from tool_agent.core.well_formed import read_arguments
from tool_agent.plurals import count
from tool_agent.terminal import clipboard, conversation_commands, sheet_commands
from tool_agent.terminal.costs import total_cost, total_usage
from tool_agent.terminal.direct import read_safely
from tool_agent.terminal.remarks import verification
from tool_agent.terminal.session import Session, SlashCommand, did_you_mean, is_command
from tool_agent.terminal.trace import trace_turn

MAX_HELP_LINES = 40
WORKING, ANSWERS, CONVERSATIONS, PROGRAM = GROUPS = (
    "Work it out, with no model",
    "Answers",
    "Conversations",
    "The program",
)
TYPING = """\
Typing
  = 15% of 240         Calculate. The result shows as you type
  = rent = $1,450      Give a name; ans is the last result
  = Hotel: 3 * £90     Label a line; total adds them, set revises one
  Tab                  Complete a command, file, name, unit or function
  Alt-Enter            Add a line; Ctrl-X Ctrl-E opens $EDITOR
  Up, Ctrl-R, Right    Recall, search, or take a suggestion
  Ctrl-C, Ctrl-D       Stop a turn or clear the line; leave"""


def all_commands(tools: Iterable[Tool], absent: Mapping[str, str]) -> dict[str, SlashCommand]:
    """The tools' commands, then the built-in ones. `absent` maps each tool that is off to the reason."""
    own = (_tool_command(tool, absent.get(tool.name, "")) for tool in tools if tool.command)
    return {command.name: command for command in (*own, *_COMMANDS)}


def typed_for(line: str, commands: Mapping[str, SlashCommand]) -> tuple[SlashCommand | None, str]:
    """Split a line being typed into its command and its words.

    A line with no slash goes to the command that has a sign, as /calc has `=`.
    """
    if is_command(line):
        name, _, words = line.lstrip().partition(" ")
        return commands.get(name.lower()), words
    for command in commands.values():
        if command.typing:
            return command, line.lstrip().removeprefix(command.typing.sign).lstrip()
    return None, line


def _tool_command(tool: Tool, why_absent: str) -> SlashCommand:
    declared = tool.command
    assert declared

    def act(session: Session, words: str) -> Call:
        if why_absent:
            raise TurnFailed(why_absent)
        return read_safely(declared.read, words, session.agent.conversation.names)

    return SlashCommand(
        declared.name, declared.usage, declared.summary, WORKING, act, is_turn=True, typing=declared.typing
    )


async def _call(session: Session, words: str) -> Call:
    name, *rest = words.split(maxsplit=1)
    try:
        arguments = read_arguments(rest[0] if rest else "{}")
    except ValueError as error:
        raise TurnFailed(
            f'The input must be a JSON object, such as {{"expression": "2^10"}}: {error}.'
        ) from None
    if name not in session.agent.toolbox.tools:
        await session.settle_tools()
    return Call(name, arguments)


async def _tools(session: Session, name: str) -> str:
    await session.settle_tools()
    tools = session.agent.toolbox.tools
    if name and name not in tools:
        raise TurnFailed(
            f"There is no tool named {name}.{did_you_mean(name, list(tools))} /tools lists them."
        )
    lines = []
    for tool in [tools[name]] if name else tools.values():
        lines += [tool.name + " (sensitive)" * tool.sensitive, f"  {tool.description}"]
    if name:
        schema = tools[name].schema
        required = schema.get("required", ())
        lines += (
            _parameter(key, about, key in required) for key, about in schema.get("properties", {}).items()
        )
        lines += (f"  {key} is {json.dumps(about)}" for key, about in schema.get("$defs", {}).items())
    return "\n".join(lines) or "There are no tools."


def _parameter(name: str, schema: Json | bool, is_required: bool) -> str:
    about = dict(schema) if isinstance(schema, dict) else {}
    description = about.pop("description", "")
    traits = [str(about.pop("type", "any")), "required" if is_required else "optional"]
    traits += (
        f"{key} {json.dumps(value, ensure_ascii=False)}" for key, value in about.items() if value != ""
    )
    return f"  {name} ({', '.join(traits)}){': ' if description else ''}{description}"


def _trace(session: Session, words: str) -> str:
    word = words.lower()
    if word in ("on", "off"):
        session.is_tracing = word == "on"
        return f"The live trace is {word}."
    if word not in ("", "all"):
        raise TurnFailed("Usage: /trace [all|on|off]")
    turns = list(enumerate(session.agent.conversation.turns, 1))
    return "\n\n".join(trace_turn(turn, n) for n, turn in (turns if word else turns[-1:])) or "No turns yet."


def _model(session: Session, name: str) -> str:
    if len(name.split()) > 1:
        raise TurnFailed("Usage: /model [NAME]")
    if name:
        session.agent.model.name = name
        for problem in session.journal.write(session.agent.setup):
            session.view.warn(problem)
    model = session.agent.model
    where = f", on {model.endpoint.cloud.title}" if model.endpoint.cloud else ""
    return f"The model is {model.id}{where}." + " It is not used in direct mode." * session.is_direct


def _usage(session: Session, words: str) -> str:
    turns = session.agent.conversation.all_turns
    usage, cost = total_usage(turns), total_cost(turns)
    requests = sum(bool(round.model) for turn in turns for round in turn.requests)
    return (
        f"{count(requests, 'request')}: {usage.prompt_tokens:,} tokens in "
        f"({usage.cache_read_input_tokens:,} cached), {usage.output_tokens:,} out"
        f"{f', {cost} at list prices' if cost else ''}."
    )


async def _compact(session: Session, words: str) -> str:
    from tool_agent.core.summary import summarise

    if not await session.has_model():
        raise TurnFailed("Summarising needs a model.")
    if await summarise(session.agent.conversation, session.agent.model, session.emit):
        return "From here on the model sees a summary of the earlier turns."
    return "There is nothing to summarise."


def _help(session: Session, words: str) -> str:
    commands = list(session.commands.values())
    if words:
        wanted = words.lower().lstrip("/")
        commands = [
            c
            for c in commands
            if wanted in f"{c.name} {c.summary}".lower() or c.group.lower().startswith(wanted)
        ]
    usages = [f"{command.name} {command.usage}" for command in commands]
    width = max(map(len, usages), default=0) + 2
    rows = [usage.ljust(width) + command.summary for usage, command in zip(usages, commands, strict=True)]
    if not words:
        grouped = {group: [group] for group in GROUPS}
        for row, command in zip(rows, commands, strict=True):
            grouped[command.group].append(f"  {row}")
        return "\n\n".join([*map("\n".join, grouped.values()), TYPING])
    declared = (tool.command for tool in session.agent.toolbox.tools.values() if tool.command)
    found = [line for command in declared if command.explain for line in command.explain(words[:100])]
    more = [f"… and {len(found) - MAX_HELP_LINES} more; add a word."] if len(found) > MAX_HELP_LINES else []
    if not (rows or found):
        raise TurnFailed(f"There is no help on {words[:100]!r}. /help lists the commands.")
    return "\n".join([*rows, *found[:MAX_HELP_LINES], *more])


def _retry(session: Session, words: str) -> str:
    return session.agent.take_back()


async def _verify(session: Session, words: str) -> str:
    if not await session.has_model():
        raise TurnFailed("A second working needs a model.")
    await session.settle_tools()
    *earlier, turn = session.agent.conversation.turns
    first = next((each for each in reversed(earlier) if each.kind == "model"), None)
    if not (first and first.answer):
        raise TurnFailed("There is no answer to verify. Ask the model a question first.")
    second = await session.agent.work_again(first, turn, session.emit)
    if second.turn.error:
        raise TurnFailed(f"The second working failed: {second.turn.error}")
    return "\n".join(verification(first, second))


def _exit(session: Session, words: str) -> str:
    session.is_over = True
    return ""


def _attach(session: Session, words: str) -> Awaitable[str]:
    return session.attacher.attach(words)


def _sheet(session: Session, words: str) -> str:
    return sheet_commands.sheet(session.agent.conversation.names)


def _edit(session: Session, words: str) -> Awaitable[str]:
    return session.sheet_editor.edit()


def _plot(session: Session, words: str) -> str:
    return sheet_commands.plot(session.agent.conversation.names)


def _copy(session: Session, words: str) -> Awaitable[str]:
    return clipboard.copy(session.agent.conversation)


def _clear(session: Session, words: str) -> str:
    return conversation_commands.clear(session.agent, session.journal)


def _history(session: Session, words: str) -> str:
    return conversation_commands.history(session.journal.store, words)


def _export(session: Session, words: str) -> str:
    return conversation_commands.export(session.agent.conversation, session.journal.secrets, words)


def _delete(session: Session, words: str) -> str:
    return conversation_commands.delete(session.agent, session.journal, words, session.warn)


_COMMANDS = (
    SlashCommand(
        "/attach",
        "FILE",
        "Add a table, sheet, PDF or text",
        WORKING,
        _attach,
        is_turn=True,
        is_sensitive=True,
    ),
    SlashCommand("/sheet", "", "Every named line, with its value now", WORKING, _sheet),
    SlashCommand("/edit", "", "Open the sheet in an editor", WORKING, _edit, is_turn=True, is_sensitive=True),
    SlashCommand("/plot", "", "Draw the last table or list", WORKING, _plot),
    SlashCommand("/call", "NAME JSON", 'Any tool: date_add {"date": "today"}', WORKING, _call, is_turn=True),
    SlashCommand(
        "/retry", "", "Ask again, in place of the last answer", ANSWERS, _retry, gives_question=True
    ),
    SlashCommand("/verify", "", "Work out the last answer a second time", ANSWERS, _verify, is_turn=True),
    SlashCommand("/copy", "", "Copy the last answer", ANSWERS, _copy, is_sensitive=True),
    SlashCommand("/trace", "[all|on|off]", "The last turn in detail, all, or live", ANSWERS, _trace),
    SlashCommand("/clear", "", "Begin a new conversation", CONVERSATIONS, _clear),
    SlashCommand("/history", "[WORDS]", "List saved ones, or search: rent", CONVERSATIONS, _history),
    SlashCommand("/resume", "ID", "Take up a saved one", CONVERSATIONS, Session.resume),
    SlashCommand(
        "/export", "FILE", "Write .md, .json, .calc, .csv or .xlsx", CONVERSATIONS, _export, is_sensitive=True
    ),
    SlashCommand("/delete", "ID", "Delete a saved one", CONVERSATIONS, _delete, is_sensitive=True),
    SlashCommand(
        "/compact", "", "Summarise earlier turns for the model", CONVERSATIONS, _compact, is_turn=True
    ),
    SlashCommand("/usage", "", "Tokens and cost so far", CONVERSATIONS, _usage),
    SlashCommand("/model", "[NAME]", "Show or change the model", PROGRAM, _model),
    SlashCommand("/tools", "[NAME]", "List the tools, or one's parameters", PROGRAM, _tools),
    SlashCommand("/help", "[WORD]", "This list, or examples: /help percent", PROGRAM, _help),
    SlashCommand("/exit", "", "Leave", PROGRAM, _exit),
)
