"""What the agent reports as it works. Every front end reads these and nothing else."""

from collections.abc import Callable
from dataclasses import dataclass

from tool_agent.core.tool import Call
from tool_agent.core.turn import Figure, Outcome, Round, Turn


@dataclass
class TurnStarted:
    """The first event of every turn."""

    turn: Turn


@dataclass
class Text:
    """The next piece of the reply that is streaming in."""

    text: str


@dataclass
class Retrying:
    """The request failed and will be sent again in `seconds`. The text of its reply so far is void."""

    reason: str
    seconds: float


@dataclass
class Discarded:
    """The text of the last reply is void, and the request will not be sent again."""


@dataclass
class Replied:
    """A model request is complete. Its calls, if any, come next."""

    round: Round


@dataclass
class CallStarted:
    """A call is about to run, or has been declined. A CallFinished follows in either case."""

    call: Call


@dataclass
class CallFinished:
    """A call has its result. Calls finish in any order."""

    outcome: Outcome


@dataclass
class Correcting:
    """These figures in the last reply are wrong or need a tool, so the model is asked to answer again."""

    figures: list[Figure]


@dataclass
class Notice:
    """Something else that the user should know."""

    text: str


class Waiting(Notice):
    """Says what is taking time. That lasts until a `WaitOver`, a reply or the end of the turn."""


@dataclass
class WaitOver:
    """The wait that `Waiting` announced has ended."""


@dataclass
class TurnEnded:
    """The last event of every turn, answered or not."""

    turn: Turn


Event = (
    TurnStarted
    | Text
    | Retrying
    | Discarded
    | Replied
    | CallStarted
    | CallFinished
    | Correcting
    | Notice
    | WaitOver
    | TurnEnded
)
Emit = Callable[[Event], None]


def ignore(event: Event) -> None:
    """An event listener that does nothing."""
