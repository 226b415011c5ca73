"""What the check found, shown in the answer itself."""

from itertools import pairwise

from tool_agent.core.events import Correcting
from tool_agent.core.turn import Figure, Turn
from tool_agent.terminal.fitting import one_line

WRONG, UNSURE = "[✗]", "[?]"
MARK_STYLES = {WRONG: "bold underline red", UNSURE: "underline yellow"}


def marked(turn: Turn) -> str:
    """The answer, with a mark after each figure that is not verified.

    A saved answer may have had a secret taken out, and then its figures are no longer in their places.
    """
    answer = turn.answer
    doubted = [f for f in turn.figures if not f.is_verified and answer[f.start : f.end] == f.text]
    marks = {figure.end: WRONG if figure.status == "contradicted" else UNSURE for figure in doubted}
    cuts = [0, *sorted(marks), len(answer)]
    return "".join(answer[start:end] + marks.pop(end, "") for start, end in pairwise(cuts))


def corrected(event: Correcting, turn: Turn) -> str:
    """What came of a correction: a doubted figure is gone, is now verified, or still stands."""
    texts = {figure.text for figure in turn.figures}
    still_doubted = set(turn.unverified)
    # A contradicted figure that is now verified has been moved to the thing that it is a figure of.
    kept = {
        f.text for f in event.figures if f.text in (still_doubted if f.status == "contradicted" else texts)
    }
    if gone := [figure for figure in event.figures if figure.text not in kept]:
        return f"↻ Corrected: the first answer had {_listed(gone)}."
    if confirmed := [figure for figure in event.figures if figure.text not in still_doubted]:
        return f"↻ Confirmed when the model was asked again: {_listed(confirmed)}."
    return "↻ The model was asked for a correction, and kept its figures."


def _listed(figures: list[Figure]) -> str:
    return one_line("; ".join(dict.fromkeys(figure.text for figure in figures)), 200)
