"""The record of one turn: what was asked, each request and call, and how it ended."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from tool_agent.core.attachments import Attachment
from tool_agent.core.providers import ANTHROPIC
from tool_agent.core.tool import Call, Json, Result, Tool


class TurnFailed(Exception):
    """Ends a turn without an answer. The message is a sentence for the user."""


class SetupFailed(TurnFailed):
    """The fault is in the key, account, server or model, so any other question would fail in the same way."""


class Setup(NamedTuple):
    """The settings that are saved with a conversation. An empty `base_url` is the provider's own."""

    model: str
    base_url: str
    system: str
    provider: str = ANTHROPIC


@dataclass(frozen=True)
class Usage:
    """Token counts. As in the API, `input_tokens` leaves out what the cache read or wrote."""

    input_tokens: int = 0
    output_tokens: int = 0
    cache_read_input_tokens: int = 0
    cache_creation_input_tokens: int = 0

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(**{name: count + vars(other)[name] for name, count in vars(self).items()})

    @property
    def prompt_tokens(self) -> int:
        return self.input_tokens + self.cache_read_input_tokens + self.cache_creation_input_tokens


NO_USAGE = Usage()


@dataclass
class Outcome:
    """A call and its result.

    `assumed` holds the numbers in its input that neither the user nor a tool gave.
    """

    call: Call
    result: Result
    seconds: float = 0.0
    assumed: list[str] = field(default_factory=list)


@dataclass
class Round:
    """One model request and the calls that it asked for, or calls made with no model.

    A `discarded` request used tokens, but broke off or was thrown away.
    """

    kind: Literal["step", "summary", "discarded", "direct"]
    model: str = ""
    stop_reason: str = ""
    text: str = ""
    seconds: float = 0.0
    usage: Usage = NO_USAGE
    outcomes: list[Outcome] = field(default_factory=list)
    is_billed: bool = True  # Anthropic bills it, so Anthropic's prices apply.
    is_prompt_cut: bool = False


Status = Literal["checked", "given", "contradicted", "assumed", "unchecked"]


@dataclass(frozen=True)
class Figure:
    """A figure at `answer[start:end]`, and what the check made of it. In old records both offsets are 0.

    `source` is what backs or contradicts it. For a contradicted figure, `says` is the source's own figure;
    for an assumed one, it lists the inputs that nothing gave. `label` names the quantity or the sum that it
    matches. `is_main` marks the one figure that answers the question.
    """

    text: str
    source: str | None
    status: Status
    start: int = 0
    end: int = 0
    says: str = ""
    label: str = ""
    is_main: bool = False

    @property
    def is_verified(self) -> bool:
        return self.status in ("checked", "given")


@dataclass
class SecondWorking:
    """The same question, put to a model that has not seen the first working.

    `agrees` is None if the two could not be compared. `figures` has the first's result and the second's.
    """

    turn: "Turn"
    agrees: bool | None = None
    figures: tuple[str, str] = ("", "")


@dataclass
class Turn:
    """A question or command and all that followed.

    `messages` is what the turn adds to the model's history. If it has a `summary`, the model sees that in
    place of all earlier turns.
    """

    question: str
    kind: Literal["model", "direct", "command"]
    answer: str = ""
    error: str | None = None
    rounds: list[Round] = field(default_factory=list)
    figures: list[Figure] = field(default_factory=list)
    # Unverified figures in the text that came with calls.
    unverified_earlier: list[str] = field(default_factory=list)
    unused: list[str] = field(default_factory=list)  # the question's figures that no call used
    messages: list[Json] = field(default_factory=list)
    summary: str = ""
    told: str = ""  # what the model was told with this turn, such as today's date
    is_retry: bool = False  # It takes the place of the last turn with the same question.
    attachments: list[Attachment] = field(default_factory=list)
    second_working: SecondWorking | None = None  # of this answer, or for /verify of the last one
    has_setup_failed: bool = False  # Any other question would get the same error. This is not saved.

    @property
    def steps(self) -> int:
        return sum(round.kind == "step" for round in self.rounds)

    @property
    def outcomes(self) -> list[Outcome]:
        return [outcome for round in self.rounds for outcome in round.outcomes]

    @property
    def requests(self) -> list[Round]:
        """Every model request of this turn, including those of its second working."""
        second = self.second_working.turn.rounds if self.second_working else []
        return [round for round in (*self.rounds, *second) if round.kind != "direct"]

    @property
    def usage(self) -> Usage:
        return sum((round.usage for round in self.requests), NO_USAGE)

    def rests_on_working(self, tools: Iterable[Tool]) -> bool:
        """Whether a call worked something out or queried a file, and did not only look something up."""
        working = {tool.name for tool in tools if tool.opens}
        done = (outcome for outcome in self.outcomes if not outcome.result.is_error)
        return any(
            o.call.name in working or any(q.inputs or q.uses for q in o.result.quantities) for o in done
        )

    @property
    def footnotes(self) -> list[str]:
        """The notes to show under a model's answer. A direct answer's own text already includes them."""
        if self.kind != "model" or not self.answer:
            return []
        lines = [line for outcome in self.outcomes for line in outcome.result.footnote.splitlines()]
        used = (outcome for outcome in self.outcomes if not outcome.result.is_error)
        if assumed := dict.fromkeys(figure for outcome in used for figure in outcome.assumed):
            lines.append(f"Assumed by the model, not given by you or a tool: {'; '.join(assumed)}")
        return list(dict.fromkeys(lines))

    @property
    def unverified(self) -> list[str]:
        return list(dict.fromkeys(figure.text for figure in self.figures if not figure.is_verified))
