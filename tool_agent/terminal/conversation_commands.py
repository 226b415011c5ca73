"""The slash commands that work on whole conversations."""

import os
import time
from pathlib import Path
from typing import TYPE_CHECKING

from tool_agent.core import defaults
from tool_agent.core.endpoint import Endpoint
from tool_agent.core.providers import CLOUDS
from tool_agent.core.turn import Setup, TurnFailed
from tool_agent.plurals import count
from tool_agent.quantities.quantity import LAST
from tool_agent.storage.export import as_json, as_markdown, write_new
from tool_agent.storage.record import to_record
from tool_agent.storage.search import Match
from tool_agent.storage.store import LISTED, Listing, Saved
from tool_agent.terminal.fitting import one_line, safe
from tool_agent.terminal.sheet_commands import EMPTY

if TYPE_CHECKING:
    from tool_agent.terminal.session import Session

TITLE_WIDTH = 38
EXCERPT_WIDTH = 76
MAX_MATCHES = 3


async def clear(session: "Session", words: str) -> str:
    session.agent.start_over()
    session.journal.begin()
    return "This is a new conversation."


async def history(session: "Session", words: str) -> str:
    found = session.journal.store.search(words)
    lines = [line for listing in found for line in _listed(listing)]
    if len(found) == LISTED:
        lines.append(f"These are the latest {LISTED}; add words to find older ones.")
    return "\n".join(lines) or f"No saved conversation{' has those words' if words else 's'}."


def _listed(listing: Listing) -> list[str]:
    """The conversation, and under it the lines that matched, unless its title is one of them."""
    title = one_line(listing.title, TITLE_WIDTH)
    when = time.strftime("%Y-%m-%d %H:%M", time.localtime(listing.saved))
    matched = dict.fromkeys(text for text in map(_excerpt, listing.matches) if text != title)
    lines = [f"  {text}" for text in matched][:MAX_MATCHES]
    return [f"{listing.id}  {when}  {count(listing.turns, 'turn'):>9}  {title}", *lines]


def _excerpt(match: Match) -> str:
    """A line that is too long starts a few words before the match."""
    line, start = match
    if len(line) > EXCERPT_WIDTH and start > EXCERPT_WIDTH // 2:
        since = start - EXCERPT_WIDTH // 3
        line = "…" + line[max(line.find(" ", since, start) + 1, since) :]
    return one_line(line, EXCERPT_WIDTH)


async def resume(session: "Session", prefix: str) -> str:
    saved = session.journal.resume(prefix)
    setup = _setup(session, saved)
    await session.take_up(saved.turns, setup)
    turns = session.agent.conversation.turns
    host = Endpoint(setup.base_url, setup.provider).host
    lines = [f"Resumed {session.journal.id}, {count(len(turns), 'turn')}."]
    if saved.damaged:
        lines.append(f"Left out {count(saved.damaged, 'damaged turn')}.")
    models = [round.model for turn in turns for round in turn.rounds if round.model]
    if models and models[-1] != setup.model:
        lines.append(f"It used {models[-1]}, and goes on with {setup.model} at {host}.")
    elif setup != session.configured:
        lines.append(f"It keeps its own setup, with {setup.model} at {host}.")
    if not session.recalls_turns:  # The chat shows the last turns themselves.
        lines.append(f"Last asked: {one_line(turns[-1].question, 60)}")
    return " ".join(lines)


def _setup(session: "Session", saved: Saved) -> Setup:
    """The conversation's own provider, server, model and instructions, but for those that a flag gave."""
    kept = {}
    unchosen = Setup(defaults.MODEL, "", "")._asdict()
    provider = saved.setup.get("provider")
    is_chosen = provider in CLOUDS or any(turn.kind == "model" for turn in saved.turns)
    for name, configured in session.journal.store.stored_form(session.configured).items():
        value = saved.setup.get(name, configured)
        # Where the two agree, the configured one still has its password.
        if name not in session.flagged and value != configured and (is_chosen or value != unchosen[name]):
            kept[name] = value
    setup = session.configured._replace(**kept)
    if provider in (None, setup.provider):
        return setup
    # One provider's server is no use with another, and must not be sent its credentials.
    return session.configured._replace(system=setup.system)


async def export(session: "Session", name: str) -> str:
    conversation = session.agent.conversation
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
    data, what = _conversation_file(session, kind) if kind in (".md", ".json") else _sheet_file(session, kind)
    try:
        write_new(path, data)
    except FileExistsError:
        raise TurnFailed(f"{path} already exists; choose another name.") from None
    except (OSError, ValueError) as error:
        raise TurnFailed(f"Cannot write {path}: {getattr(error, 'strerror', error)}.") from None
    return f"Wrote {what} to {path}."


def _conversation_file(session: "Session", kind: str) -> tuple[bytes, str]:
    records = session.journal.secrets.hide([to_record(turn) for turn in session.agent.conversation.turns])
    text = as_json(records) if kind == ".json" else safe(as_markdown(records))
    return text.encode(), count(len(records), "turn")


def _sheet_file(session: "Session", kind: str) -> tuple[bytes, str]:
    from tool_agent.core.tables import table_of
    from tool_agent.quantities.values import Columns, Items
    from tool_agent.storage import sheet_files

    conversation = session.agent.conversation
    names = conversation.names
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


async def delete(session: "Session", conversation: str) -> str:
    found = session.journal.store.find(conversation)
    if found != conversation.lower():
        raise TurnFailed(f"Deleting cannot be undone, so give the whole id: /delete {found}")
    if not session.journal.delete(found):
        session.view.warn("Another program is reading the store, so the text stays on disk until it closes.")
    return f"Deleted {found}." + (f" {await clear(session, '')}" if found == session.journal.id else "")
