"""What a tool is, and `@tool`, which makes one from a typed function."""

import inspect
from collections.abc import Awaitable, Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, TypedDict, Unpack, overload

from tool_agent.core.attachments import Offer, Opened
from tool_agent.quantities.quantity import Names, Quantity
from tool_agent.quantities.sheet import SheetLine

if TYPE_CHECKING:
    from tool_agent.core.plots import Plot
    from tool_agent.core.signature import Signature
    from tool_agent.core.tables import Table
    from tool_agent.quantities.values import Value

Json = dict[str, Any]

DEFAULT_TIMEOUT = 30.0


class Row(NamedTuple):
    """A line of a result: words, the value that they come to, a remark on it, and a drawing under it."""

    words: str
    value: "Value | None" = None
    remark: str = ""
    drawing: "Table | Plot | None" = None


class Layout(NamedTuple):
    """What a result says, for a person at a terminal. A note is shown once a conversation."""

    rows: tuple[Row, ...]
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Result:
    """A tool's answer: text for the model and the person, and a JSON value for scripts.

    A `footnote`, such as the age of the data, is shown under the model's answer, which may have left it out.
    The chat shows each of its lines once a conversation, except the `credit`, which a licence requires each
    time.

    `quantities` are the figures in the text, each with what it is a figure of. `lines` join the
    conversation's sheet, or revise it. `clears` lists the names that this result makes out of date, as a
    query that gives NULL does to `ans`.

    `is_cut` means that the value holds more than the text. Such a value is not saved, and is None after
    resuming.

    If it `implies_cells`, each item of its lists and cell of its tables is a figure too, in `all_quantities`.
    """

    text: str
    value: Any = None
    is_error: bool = False
    footnote: str = ""
    quantities: tuple[Quantity, ...] = ()
    credit: str = field(default="", compare=False)
    layout: Layout | None = field(default=None, compare=False)
    is_cut: bool = False
    clears: tuple[str, ...] = ()
    lines: tuple[SheetLine, ...] = field(default=(), compare=False)
    implies_cells: bool = False

    @cached_property
    def all_quantities(self) -> tuple[Quantity, ...]:
        if not self.implies_cells:
            return self.quantities
        from tool_agent.quantities.cells import cells_of

        return (*self.quantities, *(cell for whole in self.quantities for cell in cells_of(whole)))


@dataclass(frozen=True)
class Call:
    """A request to run a tool. When consent is asked, `private_words` lists those that it would send out.

    A command sets `is_ready` if the input needs no validation. That avoids loading the validator, which takes
    longer than most commands do. In direct mode, a call that `gives_way` is made only if no other tool
    recognises the line, and one that `is_bare` only repeats an amount, so it is never one of several.
    """

    name: str
    input: Json
    id: str = ""
    private_words: tuple[str, ...] = ()
    is_ready: bool = field(default=False, compare=False, repr=False)
    gives_way: bool = field(default=False, compare=False, repr=False)
    is_bare: bool = field(default=False, compare=False, repr=False)


class Typing(NamedTuple):
    """Preview and completion for a command, while its words are being typed.

    They apply after the command's name, after its `sign`, and to a line that has neither.

    `preview` must change nothing and make no request, and raises Unknown for words that it cannot read. It
    runs under `effort.only_while`. `complete` maps each word that starts with a prefix to a short
    description.
    """

    sign: str
    preview: Callable[[str, Names], list[Row]]
    complete: Callable[[str, Names], dict[str, str]]


class Command(NamedTuple):
    """A tool's slash command. `read` turns the words after it into a call, or raises ToolError.

    `explain` gives the lines that `/help WORDS` shows. `draw` lays out a result for a terminal of a given
    width. `quote` serves `--each`: given the template before a `{}` and a piped line, it writes the line so
    that it is one value in that place.
    """

    name: str
    usage: str
    summary: str
    read: Callable[[str, Names], Call]
    explain: Callable[[str], list[str]] | None = None
    draw: Callable[[Result, int], str] | None = None
    typing: Typing | None = None
    quote: Callable[[str, str], str] | None = None


class ToolOptions(TypedDict, total=False):
    """What `@tool` takes."""

    timeout: float  # in seconds
    sensitive: bool  # It runs only with the user's consent.
    sends_out: bool  # Its input leaves this machine, so a model's call with private words needs consent.
    is_public: Callable[[str], bool]  # whether a name may go out without consent, even if it is private
    private: bool | Callable[[Result], bool]  # whether the words of its results are private
    secrets: Callable[[], Iterable[str]]  # every private text that it holds, looked up or not
    # It changes nothing and calls `effort.check_in` as it works, so it can be cancelled part way. It gets a
    # thread only if it proves slow.
    can_be_dropped: bool
    takes_names: bool  # It is given the conversation's named results, as the parameter `names`.
    command: Command
    # Turns a line with no command into a call, or gives None if the line is not for this tool.
    recognise: Callable[[str, Names], Call | None]
    works_out: Callable[[str], Result]  # works out a whole worksheet, from a .calc file or an editor
    # For a label word of its quantities, the other words that an answer may use, parted by commas. Under ""
    # are phrases that hold such a word but label nothing. The figure check reads these.
    synonyms: Mapping[str, str]
    tells: Callable[[], str]  # context for the model, which is sent again whenever it changes
    # Opens an attached file, or gives None if the file is not for this tool. The tool is given the files that
    # it opened as the parameter `attachments`, and is offered to a model only once it has one.
    opens: Callable[[Offer], Awaitable[Opened | None]]


class Tool:
    """A function that a model may call. Calling the tool itself calls the plain function."""

    def __init__(self, function: Callable[..., Any], **options: Unpack[ToolOptions]) -> None:
        if (
            unknown := options.keys() - ToolOptions.__optional_keys__
        ):  # A misspelt option could silently drop a safeguard.
            raise TypeError(f"@tool has no option named {min(unknown)}")
        self.function = function
        self.name = function.__name__
        self.description = " ".join((inspect.getdoc(function) or "").split())
        self.timeout = options.get("timeout", DEFAULT_TIMEOUT)
        self.sensitive = options.get("sensitive", False)
        self.sends_out = options.get("sends_out", False)
        self.is_public = options.get("is_public", lambda name: False)
        self.secrets = options.get("secrets", tuple)
        self.can_be_dropped = options.get("can_be_dropped", False)
        self.takes_names = options.get("takes_names", False)
        self.command = options.get("command")
        self.recognise = options.get("recognise")
        self.works_out = options.get("works_out")
        self.synonyms = options.get("synonyms", {})
        self.tells = options.get("tells")
        self.opens = options.get("opens")
        self._private = options.get("private", False)

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        return self.function(*args, **kwargs)

    def is_private(self, result: Result) -> bool:
        return self._private(result) if callable(self._private) else self._private

    @property
    def schema(self) -> Json:
        """The JSON schema of the input."""
        return self._signature.schema

    def validate(self, arguments: Json) -> Json:
        """The arguments as the function's own types, or a ToolError."""
        return self._signature.validate(arguments)

    @cached_property
    def _signature(self) -> "Signature":
        from tool_agent.core.signature import Signature  # Pydantic is slow to import.

        hidden = ["names"] * self.takes_names + ["attachments"] * bool(self.opens)
        return Signature(self.function, hidden=hidden)


@overload
def tool(function: Callable[..., Any], /) -> Tool: ...
@overload
def tool(**options: Unpack[ToolOptions]) -> Callable[[Callable[..., Any]], Tool]: ...
def tool(
    function: Callable[..., Any] | None = None, /, **options: Unpack[ToolOptions]
) -> Tool | Callable[[Callable[..., Any]], Tool]:
    """Make a tool from a typed function, sync or async.

    The docstring is its description. In `Annotated`, a string describes a parameter and a range bounds it.
    """

    def make(function: Callable[..., Any]) -> Tool:
        return Tool(function, **options)

    return make if function is None else make(function)
