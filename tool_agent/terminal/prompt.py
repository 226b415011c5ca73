"""The line editor: history, keys, the preview and the status line."""

from collections.abc import Callable
from functools import partial

from prompt_toolkit import PromptSession
from prompt_toolkit.auto_suggest import AutoSuggestFromHistory
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.filters import is_done, is_searching, to_filter
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.history import InMemoryHistory
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.layout import ConditionalContainer, Dimension, FormattedTextControl, HSplit, Window
from prompt_toolkit.styles import Style

from tool_agent.core.tool import Row
from tool_agent.terminal.commands import typed_for
from tool_agent.terminal.completion import Completions
from tool_agent.terminal.preview import Preview
from tool_agent.terminal.session import Session

PROMPT = "you> "
MENU_ROWS = 5
_STYLE = {
    "prompt": "bold ansicyan",
    "preview": "ansigreen",
    "bottom-toolbar": "noreverse dim",
    "auto-suggestion": "fg:default dim",
}


def make_prompt(earlier: list[str], session: Session) -> PromptSession[str]:
    """`earlier` holds past questions, oldest first."""
    keys = KeyBindings()

    @keys.add("escape", "enter")
    def add_line(event: KeyPressEvent) -> None:
        event.current_buffer.newline(copy_margin=False)

    prompt = PromptSession[str](
        [("class:prompt", PROMPT)],
        prompt_continuation=lambda width, line, wraps: "" if wraps else " " * width,
        history=InMemoryHistory(earlier),
        auto_suggest=AutoSuggestFromHistory(),
        completer=Completions(session),
        key_bindings=keys,
        enable_open_in_editor=True,
        enable_suspend=True,
        reserve_space_for_menu=0,
        style=Style.from_dict(_STYLE),
    )
    _add_preview(prompt, session)
    return prompt


def rows_for(line: str, session: Session) -> Callable[[], list[Row]] | None:
    """A function that works out the line's preview, or None if the line cannot have one."""
    command, words = typed_for(line, session.commands)
    if not (command and command.typing and words.strip()):
        return None
    return partial(command.typing.preview, words, session.agent.conversation.names)


def _add_preview(prompt: PromptSession[str], session: Session) -> None:
    """Add the preview's window right under the input. It also makes room for the completion menu."""
    app, preview = prompt.app, Preview(prompt.app.invalidate)

    def follow(buffer: Buffer) -> None:
        preview.expect(rows_for(buffer.text, session))
        if app.is_running:
            app.create_background_task(preview.update(app.output.get_size().columns - len(PROMPT) - 1))

    def text() -> StyleAndTextTuples:
        parts: StyleAndTextTuples = []
        for figure, about in preview.lines:
            parts += [("class:preview", " " * len(PROMPT) + figure), ("dim", f"{about}\n")]
        return parts

    prompt.default_buffer.on_text_changed += follow
    app.on_reset += lambda _: preview.expect(None)
    window = app.layout.current_window
    window.dont_extend_height = to_filter(True)
    below = Window(FormattedTextControl(text), height=Dimension(min=0, preferred=MENU_ROWS))
    for split in app.layout.walk():
        if isinstance(split, HSplit) and any(window in child.get_children() for child in split.children):
            split.children.append(ConditionalContainer(below, ~is_done & ~is_searching))
            break
