"""What the program says beside an answer: retries, corrections and doubts."""

from tool_agent.core.events import Correcting, Notice, Retrying
from tool_agent.core.turn import Figure, Turn
from tool_agent.plurals import count
from tool_agent.terminal.fitting import one_line

_MOST_NAMED = 3
_PROMPT_CUT = (
    "⚠ By its token count, the server cut the prompt to fit its window, so the model did not see all of it. "
    "Raise the window (for Ollama, start it with OLLAMA_CONTEXT_LENGTH=32768), or send less."
)


def remark(event: Retrying | Correcting | Notice) -> str:
    match event:
        case Retrying(reason, seconds):
            return f"↻ {reason}. Retrying{f' in {seconds:.1f} s' if seconds else ''}."
        case Correcting(figures):
            return f"↻ {_doubt(figures)} Asking the model for a correction."
        case Notice(text):
            return text


def caveats(turn: Turn) -> list[str]:
    """Warnings begin with ⚠. The line on figures from the model's memory is none, and is shown quietly."""
    lines = [_PROMPT_CUT] * any(round.is_prompt_cut for round in turn.rounds)
    wrong = list(dict.fromkeys(_contradiction(f) for f in turn.figures if f.status == "contradicted"))
    lines += (f"⚠ {line}" for line in wrong[:_MOST_NAMED])
    if more := wrong[_MOST_NAMED:]:
        lines.append(f"⚠ Also contradicted: {count(len(more), 'more figure')}.")
    if assumed := [figure.text for figure in turn.figures if figure.status == "assumed"]:
        lines.append(f"⚠ Not verified, as the model assumed an input: {_some(assumed)}")
    if unchecked := [figure.text for figure in turn.figures if figure.status == "unchecked"]:
        lines.append(f"Not verified, from the model alone: {_some(unchecked)}")
    if turn.unverified_earlier:
        lines.append(f"Not verified, before the calls: {_some(turn.unverified_earlier)}")
    return lines


def assurance(turn: Turn) -> str:
    """For an answer whose figures all hold, if a tool gave some of them."""
    checked = {figure.text for figure in turn.figures if figure.status == "checked"}
    return f"✓ {count(len(checked), 'figure')} checked" if checked and not turn.unverified else ""


def _doubt(figures: list[Figure]) -> str:
    if wrong := [figure for figure in figures if figure.status == "contradicted"]:
        return _contradiction(wrong[0])
    return f"No tool backs {_some([figure.text for figure in figures])}."


def _contradiction(figure: Figure) -> str:
    source = (figure.source or "").partition(", turn")[0]
    return f"{one_line(figure.text, 60)} is contradicted by {source}: {one_line(figure.says, 200)}."


def _some(texts: list[str]) -> str:
    distinct = [one_line(text, 60) for text in dict.fromkeys(texts)]
    return "; ".join(distinct) if len(distinct) <= _MOST_NAMED else count(len(distinct), "figure")
