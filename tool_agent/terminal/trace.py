"""A turn in full detail, for /trace."""

import json
from textwrap import indent

from tool_agent.core.turn import Figure, Outcome, Round, Turn
from tool_agent.terminal.fitting import duration


def trace_turn(turn: Turn, number: int) -> str:
    lines = [f"Turn {number}: {turn.question}"]
    for index, round in enumerate(turn.rounds, 1):
        lines.append(indent(trace_round(round, index), "  "))
        lines += (indent(text, "    ") for text in (round.text, *map(trace_call, round.outcomes)) if text)
    if turn.figures:
        lines.append("  Figures")
        lines += (f"    {_judged(figure)}" for figure in turn.figures)
    if turn.second_working:
        second = trace_turn(turn.second_working.turn, number).partition("\n  Round")[2]
        lines.append(indent(f"Second working\n  Round{second}" if second else "Second working", "  "))
    if turn.error and not (turn.kind != "model" and turn.outcomes):
        lines.append(f"  Error: {turn.error}")
    return "\n".join(lines)


def _judged(figure: Figure) -> str:
    verdict = f"{figure.status}: {figure.says}" if figure.says else figure.status
    verdict += f" as {figure.label}" if figure.label and figure.status == "checked" else ""
    return f"{figure.text}: {figure.source or 'no source'} ({verdict})"


def trace_round(round: Round, index: int) -> str:
    if round.kind == "direct":
        return f"Round {index}: direct, no model"
    usage = round.usage
    cached = f" ({usage.cache_read_input_tokens:,} cached)" if usage.cache_read_input_tokens else ""
    tokens = f"{usage.prompt_tokens:,} tokens in{cached}, {usage.output_tokens:,} out"
    label = f"Round {index}" if round.kind == "step" else f"Round {index} ({round.kind})"
    return f"{label}: {round.model}, {round.stop_reason or 'broken off'}, {duration(round.seconds)}, {tokens}"


def trace_call(outcome: Outcome) -> str:
    call, result = outcome.call, outcome.result
    lines = [f"{call.name} {json.dumps(call.input, ensure_ascii=False)}, {duration(outcome.seconds)}"]
    if outcome.assumed:
        lines.append(f"  assumed: {'; '.join(outcome.assumed)}")
    lines.append(indent(f"{'error' if result.is_error else 'result'}: {result.text}", "  "))
    return "\n".join(lines)
