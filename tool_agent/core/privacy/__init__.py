"""Finds the private words in a model's call to a tool that sends its input off this machine.

They are worked out from the turns and the tools at each call, so nothing has to be saved for resuming.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from tool_agent.core.privacy.words import Words, texts_in
from tool_agent.core.tool import Call, Tool
from tool_agent.core.turn import Outcome, Turn


def private_words(
    call: Call, tools: Mapping[str, Tool], turns: Sequence[Turn], instructions: str
) -> list[str]:
    """The call's words that a private source gave, and that neither the user nor a service did."""
    outcomes = [outcome for turn in turns for outcome in turn.outcomes]
    private = [outcome for outcome in outcomes if _is_private(outcome, tools)]
    known = _public_stems(outcomes, tools, [instructions, *(turn.question for turn in turns)])
    guarded = _private_stems(private, turns)
    seen = [Words(o.result.value) for o in private if isinstance(o.result.value, str)]
    stored = [Words(text) for tool in tools.values() for text in tool.secrets()]

    found: list[str] = []
    for sent in map(Words, texts_in(call.input)):
        suspects = sent.telling & guarded
        for quoted in _quoted(sent, seen, stored):
            suspects |= quoted.telling or quoted.stems
        suspects -= known
        suspects -= _public_name_stems(sent, suspects, tools[call.name].is_public)
        found += sent.spelled(suspects)
    return list(dict.fromkeys(found))


def _public_stems(outcomes: list[Outcome], tools: Mapping[str, Tool], user_texts: list[str]) -> set[str]:
    """The words that the user wrote or an outside service returned, which may be sent out."""
    answered = (o for o in outcomes if o.call.name in tools and not o.result.is_error)
    return _stems([*user_texts, *(o.result.text for o in answered if tools[o.call.name].sends_out)])


def _private_stems(private: list[Outcome], turns: Sequence[Turn]) -> set[str]:
    """The words of attachments and private results, except those that a result repeats from its input."""
    stems = _stems(attachment.text for turn in turns for attachment in turn.attachments)
    for outcome in private:
        stems |= _stems([outcome.result.text]) - _stems(texts_in(outcome.call.input))
    return stems


def _is_private(outcome: Outcome, tools: Mapping[str, Tool]) -> bool:
    """Whether the result is private. An error can be too, since it may quote a cell.

    A conversation may be resumed without a tool that it used. That tool's results then count as private.
    """
    if outcome.call.name not in tools:
        return not outcome.result.is_error
    return tools[outcome.call.name].is_private(outcome.result)


def _stems(texts: Iterable[str]) -> set[str]:
    return Words("\n".join(texts)).stems


def _quoted(sent: Words, seen: list[Words], stored: list[Words]) -> Iterator[Words]:
    """The parts of what is sent that are a whole private text."""
    yield from filter(None, map(sent.find, seen))
    for part in filter(None, map(sent.find, stored)):
        # The model may never have read this one, so "blue" in "blue whale" is put down to chance.
        if part.is_distinctive or part.words == sent.words:
            yield part


def _public_name_stems(sent: Words, suspects: set[str], is_public: Callable[[str], bool]) -> set[str]:
    names = (name for name in sent.names() if name.stems & suspects and is_public(name.text))
    return {stem for name in names for stem in name.stems}
