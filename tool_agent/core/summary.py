"""Replaces a long history with a summary. The turns themselves are kept."""

from tool_agent.core import prompts
from tool_agent.core.attachments import with_attached
from tool_agent.core.conversation import Conversation
from tool_agent.core.events import Emit, Text, Waiting
from tool_agent.core.failures import PromptTooLong
from tool_agent.core.model import Model
from tool_agent.core.turn import Turn, TurnFailed

# A last turn up to this long is added to the summary word for word, so that "now double that" still works.
VERBATIM_CHARACTERS = 2000
# If even this little is too long, halving it again will not help.
MIN_PART_CHARACTERS = 2000


async def summarise(conversation: Conversation, model: Model, emit: Emit) -> bool:
    """Summarise the turns before the newest one. False if there are none to summarise."""
    *earlier, turn = conversation.recent
    parts = [part for part in map(_transcript, earlier) if part]
    if not parts:
        return False
    emit(Waiting("Summarising the earlier turns for the model."))
    summary = await _condense("\n\n".join(parts), turn, model, emit)
    if len(parts[-1]) <= VERBATIM_CHARACTERS:
        summary += f"\n\nThe latest exchange:\n{parts[-1]}"
    turn.summary = summary
    conversation.drop_thinking()
    return True


def _transcript(turn: Turn) -> str:
    """A turn as plain text.

    Unlike messages, text can be cut anywhere without parting a call from its result.
    """
    lines = [f"Summary of earlier turns: {turn.summary}"] if turn.summary else []
    if turn.messages or (turn.attachments and turn.kind != "model"):
        lines.append(f"User: {with_attached(turn.question, turn.attachments)}")
        lines += (f"Tool {o.call.name} {o.call.input}: {o.result.text}" for o in turn.outcomes)
        if turn.kind == "model":
            lines.append(f"Assistant: {turn.error or turn.answer}")
    return "\n".join(lines)


async def _condense(text: str, turn: Turn, model: Model, emit: Emit) -> str:
    content = f"<conversation>\n{text}\n</conversation>\n\n{prompts.SUMMARISE}"
    try:
        body = {"messages": [{"role": "user", "content": [{"type": "text", "text": content}]}]}
        reply = await model.request(
            "summary", body, turn, lambda event: None if isinstance(event, Text) else emit(event)
        )
    except PromptTooLong:
        if len(text) < MIN_PART_CHARACTERS:
            raise
        middle = text.rfind("\n", len(text) // 4, len(text) // 2) + 1 or len(text) // 2
        return "\n\n".join(
            [await _condense(part, turn, model, emit) for part in (text[:middle], text[middle:])]
        )
    if reply.stop_reason != "end_turn" or not reply.text:
        raise TurnFailed("The model did not finish the summary, so the history is unchanged.")
    return reply.text
