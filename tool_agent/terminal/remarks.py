"""What the program says beside an answer: retries, corrections and doubts."""

import re

from tool_agent.core.events import Correcting, Notice, Retrying
from tool_agent.core.turn import Figure, SecondWorking, Turn
from tool_agent.plurals import count
from tool_agent.terminal.fitting import arguments, one_line

_MOST_NAMED = 3
_MOST_LINES = 20  # of one result or answer, in a working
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
    """The doubts about an answer, which --quiet keeps. Those that begin with ⚠ are warnings."""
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
    if second := turn.second_working:
        is_own = turn.kind == "model"  # For /verify, the workings are already in the answer.
        lines += verification(turn, second) if is_own and not second.agrees else []
        lines += [_disagreement(second)] if second.agrees is False else []
    return lines


def assurances(turn: Turn) -> list[str]:
    """What was checked, what the main figure matched, and what the working left out of the question."""
    lines = []
    checked = {figure.text for figure in turn.figures if figure.status == "checked"}
    main = next((f for f in turn.figures if f.is_main and f.status == "checked" and f.label), None)
    match = f"{_unboxed(main.text)} is {one_line(main.label, 100)}" if main else ""
    second = turn.second_working if turn.kind == "model" else None
    if checked and not turn.unverified and not (second and second.agrees is False):
        lines.append(
            f"✓ {count(len(checked), 'figure')} checked against the working{': ' * bool(main)}{match}"
        )
    elif main:
        lines.append(f"In the {'first ' * bool(second)}working, {match}")
    if turn.unused:
        lines.append(f"Not used: {_some(turn.unused, 6)}")
    return lines + (verification(turn, second) if second and second.agrees else [])


def verification(first: Turn, second: SecondWorking) -> list[str]:
    """A line saying that the second working agrees. If it does not, both workings, with neither preferred."""
    if second.turn.error:
        return [f"⚠ The second working failed, so nothing was compared: {second.turn.error}"]
    if second.agrees:
        return [f"✓ A second working also gives {one_line(second.figures[1], 60)}"]
    lines = ["First working:", *_working(first), "Second working:", *_working(second.turn)]
    return lines + ["The two answers have no result that can be compared."] * (second.agrees is None)


def _unboxed(figure: str) -> str:
    return one_line(re.sub(r"\\boxed\{(.*)\}|\*\*", r"\1", figure), 60)


def _disagreement(second: SecondWorking) -> str:
    one, other = (one_line(figure, 60) for figure in second.figures)
    return f"⚠ The two workings differ: the first gives {one}, and the second {other}. Either may be wrong."


def _working(turn: Turn) -> list[str]:
    lines = []
    for outcome in (outcome for outcome in turn.outcomes if not outcome.result.is_error):
        # A worked line repeats its own sum. Any other result needs its call beside it.
        if not any(q.inputs and "column" not in q.of for q in outcome.result.quantities):
            lines.append(f"{one_line(outcome.call.name, 128)}({one_line(arguments(outcome.call), 600)})")
        lines += _first_lines(outcome.result.text)
    return [f"  {line}" for line in (*lines, *_first_lines(f"Answer: {turn.answer.replace('**', '')}"))]


def _first_lines(text: str) -> list[str]:
    lines = [one_line(line, 300) for line in text.splitlines() if line.strip()]
    return lines[:_MOST_LINES] + ["…"] * (len(lines) > _MOST_LINES)


def _doubt(figures: list[Figure]) -> str:
    if wrong := [figure for figure in figures if figure.status == "contradicted"]:
        return _contradiction(wrong[0])
    return f"No tool backs {_some([figure.text for figure in figures])}."


def _contradiction(figure: Figure) -> str:
    source = (figure.source or "").partition(", turn")[0]
    return f"{one_line(figure.text, 60)} is contradicted by {source}: {one_line(figure.says, 200)}."


def _some(texts: list[str], most: int = _MOST_NAMED) -> str:
    distinct = [one_line(text, 60) for text in dict.fromkeys(texts)]
    return "; ".join(distinct) if len(distinct) <= most else count(len(distinct), "figure")
