"""Events as plain lines: answers on one stream, all else on the other."""

import json
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Protocol, TextIO

from tool_agent.core.events import (
    CallFinished,
    CallStarted,
    Correcting,
    Event,
    Notice,
    Replied,
    Retrying,
    TurnEnded,
    TurnStarted,
)
from tool_agent.core.turn import Outcome, Turn
from tool_agent.settings import Settings
from tool_agent.storage.record import to_record
from tool_agent.terminal.fitting import arguments, duration, one_line, safe
from tool_agent.terminal.remarks import assurances, caveats, remark

Write = Callable[[str], object]


def print_warning(text: str) -> None:
    """Print a problem for which there is no view: before one is made, or after it has ended."""
    with suppress(OSError):
        print(safe(text), file=sys.stderr, flush=True)


class View(Protocol):
    def show(self, event: Event) -> None: ...

    def warn(self, text: str) -> None:
        """Show a problem that does not fail the turn."""


class PlainView:
    """An answer is printed only when it is final, since a pipe cannot take text back."""

    def __init__(
        self,
        out: TextIO,
        err: TextIO,
        *,
        as_json: bool,
        quiet: bool,
        as_value: bool = False,
        readable: bool = False,
    ) -> None:
        self._readable = readable
        self.out, self.err = out, err
        self.as_json, self.as_value, self.quiet = as_json, as_value, quiet
        self._answer: Write = partial(print, file=out, flush=True)
        self._say: Write = partial(print, file=err, flush=True)
        self._turn = Turn("", "command")

    def redirected(self, answer: Write, say: Write) -> "PlainView":
        """A copy of this view that hands answers to `answer` and all else to `say`, without line ends."""
        view = PlainView(self.out, self.err, as_json=self.as_json, quiet=self.quiet, as_value=self.as_value)
        view._answer, view._say = answer, say
        return view

    def show(self, event: Event) -> None:
        if isinstance(event, TurnStarted):
            self._turn = event.turn
        elif isinstance(event, TurnEnded):
            self._end(event.turn)
        elif not (self.quiet and self._turn.kind == "direct"):  # A quiet direct line has no progress to show.
            self._show_progress(event)

    def _show_progress(self, event: Event) -> None:
        match event:
            case CallStarted(call) if self._turn.kind != "command" and not self.quiet:
                self.warn(f"→ {one_line(call.name, 128)}({one_line(arguments(call), 200)})")
            case CallFinished(outcome) if self._turn.kind == "model":
                self._finish(outcome)
            case Replied(round) if round.text and round.stop_reason == "tool_use":
                self._note(round.text)
            case Retrying() | Correcting() | Notice():
                self._note(remark(event))

    def warn(self, text: str) -> None:
        self._say(safe(text))

    def _note(self, text: str) -> None:
        if not self.quiet:
            self.warn(text)

    def _finish(self, outcome: Outcome) -> None:
        name, took = one_line(outcome.call.name, 128), duration(outcome.seconds)
        if outcome.result.is_error:
            self.warn(f"✗ {name} error: {one_line(outcome.result.text, 1000)} ({took})")
        else:
            self._note(f"✓ {name}: {one_line(outcome.result.text, 200)} ({took})")

    def _end(self, turn: Turn) -> None:
        if self.as_json:
            self._answer(json.dumps(to_record(turn)))
        elif self.as_value:
            self._answer(_value(turn))
            if turn.kind != "model":  # These are in the result's text, which --value leaves out.
                for footnote in (line for o in turn.outcomes for line in o.result.footnote.splitlines()):
                    self._note(f"† {footnote}")
        elif turn.answer and self._readable:
            from tool_agent.terminal.layout import readable_answer

            self._answer(safe(readable_answer(turn, self.out)))
        elif turn.answer:
            self._answer(safe(turn.answer))
        if turn.kind != "direct":  # A direct answer is the tool's own text, so there is nothing to add to it.
            self._remark_on(turn)
        if turn.error:
            self.warn(f"Error: {turn.error}")

    def _remark_on(self, turn: Turn) -> None:
        for footnote in turn.footnotes:
            self._note(f"† {footnote}")
        for caveat in caveats(turn):
            self.warn(caveat)
        for line in assurances(turn):
            self._note(line)


def plain_view(settings: Settings, out: TextIO, *, readable: bool = False) -> PlainView:
    return PlainView(
        out,
        sys.stderr,
        as_json=settings.json,
        quiet=settings.quiet,
        as_value=settings.value,
        readable=readable,
    )


def _value(turn: Turn) -> str:
    """The line for --value. It is empty if the turn failed. Several calls' values have tabs between them."""
    is_direct = turn.kind != "model" and turn.outcomes
    values = [outcome.result.value for outcome in turn.outcomes] if is_direct else [turn.answer]
    texts = (" ".join(value.split()) if isinstance(value, str) else json.dumps(value) for value in values)
    return "" if turn.error else safe("\t".join(texts))
