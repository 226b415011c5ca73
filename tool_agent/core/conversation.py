"""A conversation's turns and messages, always kept in a state that the API accepts."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import pairwise, takewhile

from tool_agent.core import prompts
from tool_agent.core.attachments import Attachment, latest
from tool_agent.core.events import Emit, TurnEnded, TurnStarted
from tool_agent.core.failures import Rejected
from tool_agent.core.tool import Call, Json
from tool_agent.core.turn import Outcome, Round, SetupFailed, Turn, TurnFailed
from tool_agent.quantities.sheet import Sheet, SheetLine

CHARACTERS_A_TOKEN = 3
_THINKING = ("thinking", "redacted_thinking")


class Conversation:
    """The turns so far. A turn that was retried moves to `replaced`. Messages go to the newest turn."""

    def __init__(self, turns: Iterable[Turn] = ()) -> None:
        self.turns: list[Turn] = []
        self.replaced: list[Turn] = []
        self.pending: list[Attachment] = []  # to be attached to the next turn
        self._taken_back: str | None = None
        self._is_mid_turn = False
        self._sheet = Sheet()
        self._attachments: list[Attachment] = []
        self._turns_collected = 0
        for turn in turns:
            if turn.is_retry:
                self._set_aside(turn.question)
            self.turns.append(turn)
        # Saved thinking is signed against the system prompt and tools of the time, which may have changed.
        self.drop_thinking()
        self._call_ids: set[str] = set()
        for turn in self.recent:  # Call ids may clash, since two processes can add to one saved conversation.
            for message, following in pairwise(turn.messages):
                renamed = self._make_ids_unique(message["content"])
                for block in following["content"]:
                    if block["type"] == "tool_result":
                        block["tool_use_id"] = renamed[block["tool_use_id"]]

    @property
    def all_turns(self) -> list[Turn]:
        """Every turn that was paid for, including those that a retry replaced."""
        return [*self.replaced, *self.turns]

    @property
    def recent(self) -> list[Turn]:
        """The turns that the model sees: the last one with a summary, and all after it."""
        summarised = (i for i in reversed(range(len(self.turns))) if self.turns[i].summary)
        return self.turns[next(summarised, 0) :]

    @property
    def names(self) -> Sheet:
        """The sheet: every line so far, and the value of each name. The latest line with a name wins."""
        self._collect_new_turns()
        newest = self.turns[-1] if self.turns[self._turns_collected :] else None
        may_add_lines = newest and (newest.attachments or any(round.outcomes for round in newest.rounds))
        if not (self.pending or may_add_lines):
            return self._sheet
        sheet = _with_lines_of(newest, Sheet(self._sheet)) if newest else Sheet(self._sheet)
        for attachment in latest(self.pending):
            sheet.take(attachment.lines)
        return sheet

    @property
    def attachments(self) -> list[Attachment]:
        self._collect_new_turns()
        return self._attachments

    @property
    def unsent(self) -> list[Attachment]:
        """The files attached since the model was last asked. They are sent with the newest question."""
        *earlier, newest = self.turns
        since = list(takewhile(lambda turn: turn.kind != "model", reversed(earlier)))
        return latest(attachment for turn in (*reversed(since), newest) for attachment in turn.attachments)

    def tell(self, circumstances: str) -> None:
        """Tell the model about circumstances such as today's date, unless it was last told the same."""
        told = (turn.told for turn in reversed(self.recent) if turn.told)
        if circumstances and circumstances != next(told, ""):
            self.turns[-1].told = circumstances
            self.add_words(prompts.circumstances(circumstances))

    @property
    def messages(self) -> list[Json]:
        messages = []
        for turn in self.recent:
            if turn.summary:
                messages.append(_text_message("user", f"Summary of our conversation so far:\n{turn.summary}"))
            messages += turn.messages
        return messages

    def is_due_for_summary(self, limit: int) -> bool:
        """Whether the history is over `limit` tokens, and has not just been summarised."""
        recent, tokens = self.recent, 0
        for turn in reversed(recent):
            if sizes := [round.usage for round in turn.rounds if round.kind == "step"]:
                tokens += sizes[-1].prompt_tokens + sizes[-1].output_tokens
                break
            tokens += len(str(turn.messages)) // CHARACTERS_A_TOKEN  # The API has not counted it yet.
        return tokens > limit and not (recent[0].summary and len(recent) <= 2)

    @contextmanager
    def take(self, turn: Turn, emit: Emit) -> Iterator[Turn]:
        """Run a turn. However it ends, it is recorded and the history is valid for the next request."""
        if self._is_mid_turn:
            raise RuntimeError("A conversation takes one turn at a time. Make an Agent for each.")
        turn.is_retry, self._taken_back = turn.question == self._taken_back, None
        emit(TurnStarted(turn))
        self._is_mid_turn = True
        turn.attachments, self.pending = latest(self.pending), []
        self.turns.append(turn)
        try:
            yield turn
        except TurnFailed as failure:
            turn.error, turn.has_setup_failed = str(failure), isinstance(failure, SetupFailed)
            if isinstance(failure, Rejected):
                # The model must still know what has been done, or it may do it again.
                turn.messages = (
                    [_text_message("user", prompts.withdrawn(turn.outcomes))] if turn.outcomes else []
                )
                turn.summary = turn.told = ""
        except BaseException:
            turn.error = "Interrupted."
            raise
        finally:
            self._is_mid_turn = False
            if turn.kind == "model" and turn.messages and turn.messages[-1]["role"] == "user":
                # Close the turn, or the model would answer this question along with the next one.
                note = f"[This turn ended here. {turn.error}]"
                turn.messages.append(_text_message("assistant", note))
            emit(TurnEnded(turn))

    def take_back(self) -> str:
        """Set aside the last question with its answer, and return it. The next turn must ask it again."""
        question = next((turn.question for turn in reversed(self.turns) if turn.kind != "command"), "")
        if not question:
            raise TurnFailed("There is no question to ask again.")
        held = self.attachments
        self._set_aside(question)
        self.pending[:0] = [each for each in held if each not in self.attachments]
        self._taken_back = question
        return question

    def add_words(self, text: str) -> None:
        self.turns[-1].messages.append(_text_message("user", text))

    def add_answer(self, blocks: list[Json]) -> None:
        self.turns[-1].messages.append({"role": "assistant", "content": _sendable(blocks)})

    @contextmanager
    def add_calls(self, blocks: list[Json], outcomes: list[Outcome]) -> Iterator[list[Call]]:
        """Yield a reply's calls to be run.

        However that ends, add the reply and the outcomes to the history.
        """
        self._make_ids_unique(blocks)
        try:
            yield [Call(b["name"], b["input"], b["id"]) for b in blocks if b["type"] == "tool_use"]
        finally:
            self.turns[-1].messages += [
                {"role": "assistant", "content": _sendable(blocks)},
                {"role": "user", "content": [_result_block(outcome) for outcome in outcomes]},
            ]

    @contextmanager
    def add_direct_calls(self) -> Iterator[list[Outcome]]:
        """Yield a list for the outcomes of calls that are made with no model.

        Their results become the turn's answer, and context for later questions.
        """
        turn = self.turns[-1]
        turn.rounds.append(Round("direct"))
        yield (outcomes := turn.rounds[-1].outcomes)
        self.add_words(prompts.direct_results(turn.question, outcomes))
        turn.answer = "\n".join([each.result.text for each in outcomes if not each.result.is_error])
        turn.error = "\n".join([each.result.text for each in outcomes if each.result.is_error]) or None

    def drop_thinking(self) -> None:
        for turn in self.recent:
            turn.messages = without_thinking(turn.messages)

    def _collect_new_turns(self) -> None:
        """Collect names and files from the new turns only, so that a long conversation does not slow down."""
        ended = len(self.turns) - self._is_mid_turn  # A turn in progress may still add lines.
        for index, turn in enumerate(self.turns[self._turns_collected :], self._turns_collected):
            if index < ended:
                _with_lines_of(turn, self._sheet)
            if turn.attachments:
                self._attachments = latest([*self._attachments, *turn.attachments])
        self._turns_collected = max(ended, self._turns_collected)

    def _set_aside(self, question: str) -> None:
        """Move the last turn that asked this question to `replaced`.

        It is found by its text and not its position, since a saved conversation may have lost or gained a
        turn.
        """
        for index in reversed(range(len(self.turns))):
            if self.turns[index].question == question:
                self.replaced.append(self.turns.pop(index))
                for later in self.turns[index:]:
                    later.summary = ""  # It would contain the old answer.
                self._sheet, self._attachments, self._turns_collected = Sheet(), [], 0
                return

    def _make_ids_unique(self, blocks: list[Json]) -> dict[str, str]:
        """Make the call ids unique, and return a map from old ids to new.

        Local servers reuse ids, which the API rejects.
        """
        renamed = {}
        for use in (block for block in blocks if block["type"] == "tool_use"):
            old = use["id"]
            while use["id"] in self._call_ids:
                use["id"] += f"_{len(self._call_ids)}"
            self._call_ids.add(use["id"])
            renamed[old] = use["id"]
        return renamed


def _with_lines_of(turn: Turn, sheet: Sheet) -> Sheet:
    for attachment in turn.attachments:
        sheet.take(attachment.lines)
    for outcome in turn.outcomes:
        sheet.take(outcome.result.lines, outcome.result.quantities, outcome.result.clears)
    if turn.error and turn.kind != "model":
        sheet.take([SheetLine("", turn.question, "refused")])
    return sheet


def without_thinking(messages: list[Json]) -> list[Json]:
    return [m | {"content": [b for b in m["content"] if b["type"] not in _THINKING]} for m in messages]


def _text_message(role: str, text: str) -> Json:
    return {"role": role, "content": [{"type": "text", "text": text}]}


def _sendable(blocks: list[Json]) -> list[Json]:
    """Drop the blocks that the API sends but will not take back: blank text, and thinking at the end."""
    kept = [
        b
        for b in blocks
        if b["type"] in (*_THINKING, "tool_use") or (b["type"] == "text" and b["text"].strip())
    ]
    while kept[-1]["type"] in _THINKING:
        kept.pop()
    return kept


def _result_block(outcome: Outcome) -> Json:
    block = {"type": "tool_result", "tool_use_id": outcome.call.id, "content": outcome.result.text}
    return block | {"is_error": True} if outcome.result.is_error else block
