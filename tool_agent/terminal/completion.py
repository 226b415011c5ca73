"""Tab completion of commands, tools, files, and the calculator's names, units and functions."""

import re
from collections.abc import Iterator

from prompt_toolkit.completion import CompleteEvent, Completer, Completion, PathCompleter
from prompt_toolkit.document import Document

from tool_agent.terminal.commands import typed_for
from tool_agent.terminal.fitting import one_line, safe
from tool_agent.terminal.session import Session

MAX_WORDS = 3  # in a name or a unit


class Completions(Completer):
    """Commands complete as they are typed. The rest wait for Tab, since their menu covers the preview."""

    def __init__(self, session: Session) -> None:
        self._session = session

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterator[Completion]:
        line = document.text_before_cursor
        match line.split(" ", 2):
            case [word] if word.startswith("/"):
                choices = {name: command.summary for name, command in self._session.commands.items()}
            case ["/call" | "/tools", word]:
                choices = dict.fromkeys(self._session.agent.toolbox.tools, "")
            case ["/trace", word]:
                choices = dict.fromkeys(("all", "on", "off"), "")
            case _:
                yield from (
                    self._on_request(line, complete_event) if complete_event.completion_requested else ()
                )
                return
        for choice, summary in choices.items():
            if choice.startswith(word):
                yield Completion(choice, -len(word), display_meta=summary)

    def _on_request(self, line: str, event: CompleteEvent) -> Iterator[Completion]:
        command, words = typed_for(line, self._session.commands)
        if command and "FILE" in command.usage and "\0" not in words:
            for path in PathCompleter(expanduser=True).get_completions(Document(words.lstrip()), event):
                if safe(path.text) == path.text:
                    yield Completion(path.text + "/" * path.display_text.endswith("/"), display=path.display)
        elif command and command.typing and (end := re.search(r"[^\W\d](?:\w| (?=[^\W\d]))*\Z", words[-80:])):
            last = end[0].split()
            for start in (" ".join(last[-count:]) for count in range(MAX_WORDS, 0, -1)):
                if found := command.typing.complete(start, self._session.agent.conversation.names):
                    yield from (
                        Completion(word, -len(start), display_meta=one_line(about, 40))
                        for word, about in found.items()
                    )
                    break
