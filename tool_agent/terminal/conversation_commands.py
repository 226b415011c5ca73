"""The slash commands that work on whole conversations."""

import os
import time
from pathlib import Path
from typing import TYPE_CHECKING

from tool_agent.core import defaults
from tool_agent.core.endpoint import Endpoint
from tool_agent.core.turn import Setup, TurnFailed
from tool_agent.plurals import count
from tool_agent.storage.export import as_json, as_markdown, write_new
from tool_agent.storage.record import to_record
from tool_agent.storage.store import LISTED, Saved
from tool_agent.terminal.fitting import one_line, safe

if TYPE_CHECKING:
    from tool_agent.terminal.session import Session


async def clear(session: "Session", words: str) -> str:
    session.agent.start_over()
    session.journal.begin()
    return "This is a new conversation."


async def history(session: "Session", words: str) -> str:
    found = session.journal.store.search(words)
    lines = [
        f"{listing.id}  {time.strftime('%Y-%m-%d %H:%M', time.localtime(listing.saved))}  "
        f"{count(listing.turns, 'turn'):>9}  {one_line(listing.title, 38)}"
        for listing in found
    ]
    if len(found) == LISTED:
        lines.append(f"These are the latest {LISTED}; add words to find older ones.")
    return "\n".join(lines) or f"No saved conversation{' has those words' if words else 's'}."


async def resume(session: "Session", prefix: str) -> str:
    saved = session.journal.resume(prefix)
    setup = _setup(session, saved)
    await session.take_up(saved.turns, setup)
    turns = session.agent.conversation.turns
    host = Endpoint(setup.base_url).host
    lines = [f"Resumed {session.journal.id}, {count(len(turns), 'turn')}."]
    if saved.damaged:
        lines.append(f"Left out {count(saved.damaged, 'damaged turn')}.")
    models = [round.model for turn in turns for round in turn.rounds if round.model]
    if models and models[-1] != setup.model:
        lines.append(f"It used {models[-1]}, and goes on with {setup.model} at {host}.")
    elif setup != session.configured:
        lines.append(f"It keeps its own setup, with {setup.model} at {host}.")
    return " ".join([*lines, f"Last asked: {one_line(turns[-1].question, 60)}"])


def _setup(session: "Session", saved: Saved) -> Setup:
    """The conversation's own server, model and instructions, but for those that a flag gave."""
    kept = {}
    has_asked = any(turn.kind == "model" for turn in saved.turns)
    unchosen = Setup(defaults.MODEL, "", "")._asdict()
    for name, configured in session.journal.store.stored_form(session.configured).items():
        value = saved.setup.get(name, configured)
        # Where the two agree, the configured one still has its password.
        if name not in session.flagged and value != configured and (has_asked or value != unchosen[name]):
            kept[name] = value
    return session.configured._replace(**kept)


async def export(session: "Session", name: str) -> str:
    if not session.agent.conversation.turns:
        raise TurnFailed(
            "There is nothing to export yet; --continue or /resume takes up a saved conversation."
        )
    path = Path(os.path.expanduser(name.strip("\"'")))  # noqa: PTH111 (Path's own raises for an unknown user)
    records = session.journal.secrets.hide([to_record(turn) for turn in session.agent.conversation.turns])
    text = as_json(records) if path.suffix.lower() == ".json" else safe(as_markdown(records))
    try:
        write_new(path, text)
    except FileExistsError:
        raise TurnFailed(f"{path} already exists; choose another name.") from None
    except (OSError, ValueError) as error:
        raise TurnFailed(f"Cannot write {path}: {getattr(error, 'strerror', error)}.") from None
    return f"Wrote {count(len(records), 'turn')} to {path}."


async def delete(session: "Session", conversation: str) -> str:
    found = session.journal.store.find(conversation)
    if found != conversation.lower():
        raise TurnFailed(f"Deleting cannot be undone, so give the whole id: /delete {found}")
    session.journal.delete(found)
    return f"Deleted {found}." + (f" {await clear(session, '')}" if found == session.journal.id else "")
