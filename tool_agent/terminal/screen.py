"""Events on a terminal. What is finished is printed once; only the rows at the bottom are redrawn."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TextIO

from rich.console import Console, Group, RenderableType
from rich.text import Text

from tool_agent.core import events
from tool_agent.core.tool import Call, Command
from tool_agent.core.turn import Outcome, Turn
from tool_agent.terminal.calls import call_line, call_name
from tool_agent.terminal.fitting import one_line, safe, wrapped
from tool_agent.terminal.layout import direct_answer
from tool_agent.terminal.markdown import MarkdownStream
from tool_agent.terminal.marks import corrected, marked
from tool_agent.terminal.progress import Draft, Progress
from tool_agent.terminal.remarks import assurances, caveats, remark

THE_MODEL = "Waiting for the model"
RECALLED_TURNS = 3


class Screen:
    """Uses the terminal's own colours and no backgrounds, so it reads on light and dark alike."""

    def __init__(self, out: TextIO, drawn: Mapping[str, Command], *, quiet: bool) -> None:
        self._drawn = drawn
        self._console = Console(file=out, markup=False, emoji=False, highlight=False)
        self._progress = Progress(self._console)
        self._quiet = quiet
        self._turn = Turn("", "command")
        self._correcting: events.Correcting | None = None
        self._noted: set[str] = set()  # the notes already shown in this conversation

    def show(self, event: events.Event) -> None:
        match event:
            case events.TurnStarted(turn):
                self._turn, self._correcting = turn, None
                if turn.is_retry:
                    self._say(f"↻ Asking again: {one_line(turn.question, 200)}", "dim")
                self._wait_for_model()
            case events.Text(text):
                self._progress.draft.add(text)
                self._progress.wait("The model is writing")
            case events.Replied(round) if round.stop_reason == "tool_use":
                self._print_reply(self._stop_progress())  # The user may be asked for consent next.
            case events.CallStarted(call):
                self._start(call)
            case events.CallFinished(outcome):
                self._finish(outcome)
            case events.TurnEnded(turn):
                self._end(turn, self._stop_progress())
            case _:
                self._remark(event)

    def warn(self, text: str) -> None:
        self._say(f"⚠ {text}", "yellow")

    def begin(self, turns: Sequence[Turn]) -> None:
        """Switch to a new or resumed conversation, and show its last turns again."""
        self._noted.clear()
        for turn in turns[-RECALLED_TURNS:]:
            self._print(Text(), Text.assemble(("you> ", "cyan"), (one_line(turn.question, 300), "dim")))
            self._turn, self._correcting = turn, None
            self._end(turn, Draft(self._console), is_recalled=True)

    def _remark(self, event: events.Event) -> None:
        match event:
            case events.Waiting(text):
                if not self._console.is_interactive and not self._quiet:
                    self._say(text, "dim")
                self._progress.wait(text.removesuffix("."))
            case events.Notice(text) if not self._quiet:
                self._say(text, "dim")
            case events.WaitOver():
                self._progress.stop()
            case events.Retrying(_, seconds):
                self._drop_draft()
                self._say(remark(event), "yellow")
                self._progress.wait(THE_MODEL, after=seconds)
            case events.Discarded():
                self._drop_draft()
            case events.Correcting():
                self._correcting = event
                self._drop_draft()
                self._progress.wait("Waiting for the model to correct its answer")
            case events.Replied(round) if round.kind == "summary" and self._turn.kind == "model":
                self._remark(events.Notice("The earlier turns are summarised for the model."))
                self._wait_for_model()

    def _wait_for_model(self) -> None:
        if self._turn.kind == "model":
            self._progress.wait(THE_MODEL)

    def _drop_draft(self) -> None:
        self._progress.draft = Draft(self._console, gap=self._progress.draft.gap)

    def _stop_progress(self) -> Draft:
        """Clear the bottom rows, and return the reply that was in them."""
        draft, self._progress.draft = self._progress.draft, Draft(self._console)
        stopped, self._progress.running = self._progress.running, []
        self._progress.stop()
        for call in stopped:
            self._print(
                Text.assemble(("✗ ", "bold red"), call_name(call, self._console.width - 10), " stopped")
            )
        return draft

    def _print_reply(self, draft: Draft, instead: str = "") -> None:
        stream = MarkdownStream(self._console, gap=draft.gap)
        self._print(*stream.feed(instead or "".join(draft.pieces)), *stream.finish())

    def _print(self, *parts: RenderableType) -> None:
        if parts:
            self._console.print(Group(*parts))

    def _say(self, text: str, style: str = "") -> None:
        self._console.print(Text(wrapped(safe(text), self._console.width), style), soft_wrap=True)

    def _start(self, call: Call) -> None:
        self._progress.running.append(call)
        self._progress.wait("Waiting for the tools")
        if self._turn.kind == "model" and not (self._console.is_interactive or self._quiet):
            self._print(Text.assemble("→ ", call_name(call, self._console.width - 2)))

    def _finish(self, outcome: Outcome) -> None:
        self._progress.running.remove(outcome.call)
        if self._turn.kind == "model" and (outcome.result.is_error or not self._quiet):
            self._print(call_line(outcome, self._console.width))
            self._progress.draft = Draft(self._console, gap=True)
        if not self._progress.running:
            self._wait_for_model()

    def _end(self, turn: Turn, draft: Draft, *, is_recalled: bool = False) -> None:
        is_unfinished = not turn.answer and any(map(str.strip, draft.pieces))
        if turn.kind == "model":
            self._print_reply(draft, marked(turn))
        elif turn.answer:
            width = self._console.width
            lines, notes = direct_answer(turn, self._drawn, width, is_recalled=is_recalled, echoes=False)
            self._say("\n".join(lines))
            for note in self._not_yet_shown(notes):
                self._say(note, "dim")
        if self._correcting and not turn.error:
            self._say(corrected(self._correcting, turn), "dim")
        results = [outcome.result for outcome in turn.outcomes]
        repeatable = {line for r in results for line in r.footnote.splitlines() if line != r.credit}
        for footnote in turn.footnotes:
            if footnote not in repeatable or self._not_yet_shown([footnote]):
                self._say(f"† {footnote}", "dim")
        for caveat in caveats(turn):
            self._say(caveat, "yellow" if caveat.startswith("⚠") else "dim")
        for line in () if self._quiet else assurances(turn):
            self._say(line, "dim")
        if turn.error:
            self._say(
                f"✗ Error: {turn.error}{' Disregard the unfinished reply above.' * is_unfinished}", "red"
            )

    def _not_yet_shown(self, notes: Iterable[str]) -> list[str]:
        new = [note for note in notes if note not in self._noted]
        self._noted.update(new)
        return new
