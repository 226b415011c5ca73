"""Piped lines, as they arrive."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator
from io import BufferedReader
from typing import NamedTuple, TextIO

from tool_agent.core.decoding import decode_stream, is_damaged
from tool_agent.core.threads import in_thread
from tool_agent.terminal.attaching import MAX_INPUT_CHARACTERS, TOO_LONG

READ_AHEAD = 256


class PipedLine(NamedTuple):
    """A piped line. `fault` says why it cannot be answered, if it is too long or in the wrong encoding."""

    text: str
    fault: str


async def read_lines(stdin: BufferedReader) -> AsyncIterator[list[PipedLine]]:
    """Yield the lines in batches as they arrive, reading at most READ_AHEAD lines ahead."""
    text = await in_thread(lambda: decode_stream(stdin))
    loop, arrived, ready = asyncio.get_running_loop(), asyncio.Event(), deque[PipedLine]()

    def read_some() -> bool:
        for _ in range(READ_AHEAD):
            if (line := _read_line(text)) is None:
                return False
            ready.append(line)
            if len(ready) == 1:
                loop.call_soon_threadsafe(arrived.set)
        return True

    has_more = True
    while has_more:
        reading = asyncio.create_task(in_thread(read_some))
        reading.add_done_callback(lambda _: arrived.set())
        while ready or not reading.done():
            arrived.clear()
            if ready:
                yield [ready.popleft() for _ in range(len(ready))]
            else:
                await arrived.wait()
        has_more = reading.result()


def _read_line(text: TextIO) -> PipedLine | None:
    line = rest = text.readline(MAX_INPUT_CHARACTERS + 1)
    while len(rest) > MAX_INPUT_CHARACTERS and not rest.endswith("\n"):
        rest = text.readline(MAX_INPUT_CHARACTERS + 1)
    if not line:
        return None
    line = line.removesuffix("\n")
    if is_damaged(line):
        cause = f"This line is not {text.encoding.removesuffix('-sig')} text, which is how the input began."
        return PipedLine(line, f"{cause} Convert the input to UTF-8.")
    return PipedLine(line, TOO_LONG * (len(line) > MAX_INPUT_CHARACTERS))
