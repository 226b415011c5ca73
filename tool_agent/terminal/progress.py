"""The rows at the bottom of the screen that are redrawn: a reply as it streams in, and what is awaited."""

import time
from collections import deque
from collections.abc import Iterator

from rich.console import Console, ConsoleOptions, RenderableType
from rich.live import Live
from rich.segment import Segment, SegmentLines
from rich.spinner import Spinner
from rich.text import Text

from tool_agent.core.tool import Call
from tool_agent.terminal.calls import call_name
from tool_agent.terminal.fitting import one_line
from tool_agent.terminal.markdown import MarkdownStream

MAX_ROWS = 200
TIMER_WIDTH = 12


class Draft:
    """A reply that may yet be corrected or sent again, so none of it goes into the scrollback."""

    def __init__(self, console: Console, *, gap: bool = False) -> None:
        self.gap = gap
        self.pieces: list[str] = []
        self._console = console
        self._stream = MarkdownStream(console, gap=gap)
        self._unrendered: deque[RenderableType] = deque(maxlen=MAX_ROWS)
        self._rows: deque[list[Segment]] = deque(maxlen=MAX_ROWS)

    def add(self, text: str) -> None:
        self.pieces.append(text)
        self._unrendered += self._stream.feed(text)

    def last_rows(self, height: int) -> list[RenderableType]:
        while self._unrendered:
            self._rows += self._console.render_lines(self._unrendered.popleft(), pad=False) or [[]]
        tail = self._stream.tail(height)
        whole = list(self._rows)[max(len(self._rows) + len(tail) - height, 0) :]
        return [SegmentLines(whole, new_lines=True), *tail]


class Progress:
    """The live rows. They never fill the screen, since that would leave copies in the scrollback."""

    def __init__(self, console: Console) -> None:
        self.draft = Draft(console)
        self.running: list[Call] = []
        self._console = console
        self._live = Live(self, console=console, transient=True, refresh_per_second=12)
        self._spinner = Spinner("dots", style="cyan")
        self._awaited, self._since = "", 0.0

    def wait(self, awaited: str, *, after: float = 0) -> None:
        """Show what is being waited for, and restart the timer if that changed.

        `after` counts down to a retry.
        """
        if awaited != self._awaited or after:
            self._awaited, self._since = awaited, time.monotonic() + after
        if self._console.is_interactive:
            self._live.start(refresh=True)

    def stop(self) -> None:
        self._live.stop()
        self._awaited = ""

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> Iterator[RenderableType]:
        room, seconds = console.width - 2 - TIMER_WIDTH, time.monotonic() - self._since
        awaited = [call_name(call, room) for call in self.running[: max(console.height // 2, 1)]]
        yield from self.draft.last_rows(max(console.height - len(awaited) - 3, 1))
        frame = Text(str(self._spinner.render(console.get_time())), "cyan")
        timer = f"  {seconds:.0f} s" if seconds >= 1 else ""
        label = self._awaited if seconds >= 0 else f"Trying again in {-seconds // 1 + 1:.0f} s"
        for what in awaited or [Text(one_line(label, room), "dim")]:
            row = Text.assemble(frame, " ", what, (timer, "dim"))
            row.truncate(console.width, overflow="ellipsis")
            yield row
