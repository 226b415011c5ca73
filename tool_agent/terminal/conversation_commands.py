"""The slash commands that work on whole conversations."""

import os
import time
from collections.abc import Callable, Container
from pathlib import Path

from tool_agent.core import defaults
from tool_agent.core.agent import AgentLoop
from tool_agent.core.conversation import Conversation
from tool_agent.core.endpoint import Endpoint
from tool_agent.core.providers import CLOUDS
from tool_agent.core.turn import Setup, Turn, TurnFailed
from tool_agent.plurals import count
from tool_agent.quantities.quantity import LAST
from tool_agent.quantities.sheet import Sheet
from tool_agent.storage.export import as_json, as_markdown, write_new
from tool_agent.storage.journal import Journal
from tool_agent.storage.record import to_record
from tool_agent.storage.search import FoundLine
from tool_agent.storage.secrets import Secrets
from tool_agent.storage.store import LISTED, Listing, Saved, Store
from tool_agent.terminal.fitting import one_line, safe
from tool_agent.terminal.sheet_commands import EMPTY

TITLE_WIDTH = 38
EXCERPT_WIDTH = 76
MAX_MATCHES = 3


def clear(agent: AgentLoop, journal: Journal) -> str:
    agent.start_over()
    journal.begin()
    return "This is a new conversation."


def history(store: Store, words: str) -> str:
    found = store.search(words)
    lines = [line for listing in found for line in _listing_lines(listing)]
    if len(found) == LISTED:
        lines.append(f"These are the latest {LISTED}; add words to find older ones.")
    return "\n".join(lines) or f"No saved conversation{' has those words' if words else 's'}."


def _listing_lines(listing: Listing) -> list[str]:
    """A line for the conversation, then the lines that matched, except one that is its title."""
    title = one_line(listing.title, TITLE_WIDTH)
    when = time.strftime("%Y-%m-%d %H:%M", time.localtime(listing.saved))
    matched = dict.fromkeys(text for text in map(_excerpt, listing.matches) if text != title)
    lines = [f"  {text}" for text in matched][:MAX_MATCHES]
    return [f"{listing.id}  {when}  {count(listing.turns, 'turn'):>9}  {title}", *lines]


def _excerpt(match: FoundLine) -> str:
    """The matching line. A long one is cut so that it starts a few words before the match."""
    line, start = match
    if len(line) > EXCERPT_WIDTH and start > EXCERPT_WIDTH // 2:
        since = start - EXCERPT_WIDTH // 3
        line = "…" + line[max(line.find(" ", since, start) + 1, since) :]
    return one_line(line, EXCERPT_WIDTH)


def describe_resumed(
    conversation_id: str, saved: Saved, turns: list[Turn], setup: Setup, configured: Setup
) -> str:
    """Say what was resumed, and which model it goes on with if that may come as a surprise."""
    host = Endpoint(setup.base_url, setup.provider).host
    lines = [f"Resumed {conversation_id}, {count(len(turns), 'turn')}."]
    if saved.damaged:
        lines.append(f"Left out {count(saved.damaged, 'damaged turn')}.")
    models = [round.model for turn in turns for round in turn.rounds if round.model]
    if models and models[-1] != setup.model:
        lines.append(f"It used {models[-1]}, and goes on with {setup.model} at {host}.")
    elif setup != configured:
        lines.append(f"It keeps its own setup, with {setup.model} at {host}.")
    return " ".join(lines)


def setup_to_resume(saved: Saved, configured: Setup, flagged: Container[str], store: Store) -> Setup:
    """The saved provider, server, model and instructions, except for the settings that a flag gave."""
    kept = {}
    unchosen = Setup(defaults.MODEL, "", "")._asdict()
    provider = saved.setup.get("provider")
    is_chosen = provider in CLOUDS or any(turn.kind == "model" for turn in saved.turns)
    for name, current in store.stored_form(configured).items():
        value = saved.setup.get(name, current)
        # Where the two agree, use the configured value: the saved one has had its password removed.
        if name not in flagged and value != current and (is_chosen or value != unchosen[name]):
            kept[name] = value
    setup = configured._replace(**kept)
    if provider in (None, setup.provider):
        return setup
    # One provider's server is no use with another, and must not be sent its credentials.
    return configured._replace(system=setup.system)


def export(conversation: Conversation, secrets: Secrets, name: str) -> str:
    path = Path(os.path.expanduser(name.strip("\"'")))  # noqa: PTH111 (Path's own raises for an unknown user)
    if (kind := path.suffix.lower()) not in (".md", ".json", ".calc", ".csv", ".xlsx"):
        raise TurnFailed(
            "End the name in .md or .json for the conversation, .calc for the sheet, "
            "or .csv or .xlsx for the last table or the sheet."
        )
    if not (conversation.turns or conversation.pending):
        raise TurnFailed(
            "There is nothing to export yet; --continue or /resume takes up a saved conversation."
        )
    if kind in (".md", ".json"):
        data, what = _conversation_file(conversation.turns, secrets, kind)
    else:
        data, what = _sheet_file(conversation.names, kind)
    try:
        write_new(path, data)
    except FileExistsError:
        raise TurnFailed(f"{path} already exists; choose another name.") from None
    except (OSError, ValueError) as error:
        raise TurnFailed(f"Cannot write {path}: {getattr(error, 'strerror', error)}.") from None
    return f"Wrote {what} to {path}."


def _conversation_file(turns: list[Turn], secrets: Secrets, kind: str) -> tuple[bytes, str]:
    records = secrets.hide([to_record(turn) for turn in turns])
    text = as_json(records) if kind == ".json" else safe(as_markdown(records))
    return text.encode(), count(len(records), "turn")


def _sheet_file(names: Sheet, kind: str) -> tuple[bytes, str]:
    from tool_agent.core.tables import table_of
    from tool_agent.quantities.values import Columns, Items
    from tool_agent.storage import sheet_files

    last = names[LAST].value if LAST in names else None
    if kind != ".calc" and (
        isinstance(last, Columns) or (isinstance(last, Items) and names.keys() == {LAST})
    ):
        rows, what = sheet_files.rows_of_table(table_of(last)), "the last table"
    elif not any(line.quantity and (line.name or line.is_kept) for line in names.lines):
        raise TurnFailed(EMPTY)
    elif kind == ".calc":
        return safe(sheet_files.as_worksheet(names.lines)).encode(), "the sheet"
    else:
        rows, what = sheet_files.rows_of_sheet(names.lines), "the sheet"
    data = sheet_files.as_csv(rows) if kind == ".csv" else sheet_files.as_workbook(rows)
    return data, f"{what}, {count(len(rows) - 1, 'row')},"


def delete(agent: AgentLoop, journal: Journal, conversation_id: str, warn: Callable[[str], None]) -> str:
    found = journal.store.find(conversation_id)
    if found != conversation_id.lower():
        raise TurnFailed(f"Deleting cannot be undone, so give the whole id: /delete {found}")
    if not journal.delete(found):
        warn("Another program is reading the store, so the text stays on disk until it closes.")
    return f"Deleted {found}." + (f" {clear(agent, journal)}" if found == journal.id else "")
