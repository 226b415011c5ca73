"""What a tool is, and `@tool`, which makes one from a typed function."""

import inspect
from collections.abc import Awaitable, Callable, Iterable, Mapping
from dataclasses import field
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, TypedDict, Unpack, overload

from tool_agent.core.attachments import Offer, Opened
from tool_agent.frozen import frozen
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


@frozen
class Result:
    """A tool's answer: text for the model and the person, and a JSON value for scripts.

    A `footnote` is shown under the model's answer, which may have left it out: stale data, say, or a credit.
    The chat shows each of its lines once a conversation, but for the `credit` that a licence asks for.
    `quantities` are the figures in the text, each with what it is a figure of.
    If the text `is_cut`, the value holds more than was sent, so it is not saved and is None after resuming.
    The result `clears` the names that would be out of date after it, as `ans` is after a query gives NULL.
    Its `lines` join the conversation's sheet, or revise it.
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


@frozen
class Call:
    """A request to run a tool. When consent is asked, `private_words` has those that it would send out.

    A command's reader sets `is_ready` if the tool can take the input as it stands. That spares loading the
    validator, which takes longer than most commands do. In direct mode, a call that `gives_way` is made only
    if no other tool recognises the line.
    """

    name: str
    input: Json
    id: str = ""
    private_words: tuple[str, ...] = ()
    is_ready: bool = field(default=False, compare=False, repr=False)
    gives_way: bool = field(default=False, compare=False, repr=False)


class Typing(NamedTuple):
    """What the prompt does while a command's words are typed, after its name, its `sign` or nothing at all.

    `preview` changes and requests nothing, and raises Unknown for words that it cannot read. It runs under
    `effort.only_while`.
    `complete` gives the words that begin so, each with what it is.
    """

    sign: str
    preview: Callable[[str, Names], list[Row]]
    complete: Callable[[str, Names], dict[str, str]]


class Command(NamedTuple):
    """A tool's slash command. `read` makes a call of the words after it, or raises ToolError.

    `explain` gives the lines of help about some words. `draw` lays a result out for a terminal of some width.
    `quote` is given the words before a gap and a text, and writes the text so that it stays one value there.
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
    is_public: Callable[[str], bool]  # the names that it may send out even so
    private: bool | Callable[[Result], bool]  # whether the words of its results are private
    secrets: Callable[[], Iterable[str]]  # the private texts that it holds, asked for or not
    # It changes nothing and calls `effort.check_in` as it goes, so it needs a thread only if it proves slow.
    can_be_dropped: bool
    takes_names: bool  # It is given the conversation's named results, as the parameter `names`.
    command: Command
    recognise: Callable[[str, Names], Call | None]  # the call for a line with no command, if it is its own
    works_out: Callable[[str], Result]  # a worksheet that stands alone, from a .calc file or an editor
    # For a label word of its quantities, the other words that an answer may use, parted by commas. Under ""
    # are phrases that hold such a word but label nothing. The figure check reads these.
    synonyms: Mapping[str, str]
    tells: Callable[[], str]  # what the model should know, said again whenever it changes
    # Takes up an attached file, if it is for this tool. The tool is given the files that it took, as the
    # parameter `attachments`, and is offered to a model only once there is one.
    opens: Callable[[Offer], Awaitable[Opened | None]]


class Tool:
    """A function that a model may call. Calling the tool itself calls the plain function."""

    def __init__(self, function: Callable[..., Any], **options: Unpack[ToolOptions]) -> None:
        if (
            unknown := options.keys() - ToolOptions.__optional_keys__
        ):  # A mistyped one would drop a safeguard.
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
        from tool_agent.core.signature import Signature  # pydantic waits for first use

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
