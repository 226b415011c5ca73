"""What the check found, shown in the answer itself."""

from itertools import pairwise

from tool_agent.core.events import Correcting
from tool_agent.core.turn import Figure, Turn
from tool_agent.terminal.fitting import one_line

WRONG, UNSURE = "[✗]", "[?]"
MARK_STYLES = {WRONG: "bold underline red", UNSURE: "underline yellow"}


def marked(turn: Turn) -> str:
    """The answer, with a mark after each figure that is not verified.

    A figure that is no longer at its offsets is skipped. That happens if a secret was removed on saving.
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
    # If a contradicted figure is now verified, the model had given it for the wrong thing, so it counts as
    # corrected.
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
