"""A turn as JSON. `--json`, trace files and exports use this shape, and the store a shorter form of it."""

from collections.abc import Sequence

from tool_agent.core.attachments import Attachment, Hints
from tool_agent.core.tool import Call, Json, Result
from tool_agent.core.turn import Figure, Outcome, Round, SecondWorking, Turn, Usage
from tool_agent.quantities.quantity import Quantity
from tool_agent.quantities.sheet import SheetLine, key_for

_ATTACHMENT_FIELDS = ("name", "text", "path", "digest", "tool", "note")
# These keys of a turn and of a call are not stored if they are empty. That nearly halves the size of the
# record for a turn with no model.
_OPTIONAL = {
    *("steps", "unverified", "unused", "second_working", "usage", "told", "is_retry", "attachments"),
    *("is_cut", "clears"),
}


def to_record(turn: Turn, *, to_save: bool = False) -> Json:
    """The turn as JSON, for `--json` or, with `to_save`, for storage.

    Storage leaves out any value whose text was cut, so that only what was shown is kept. It also leaves out
    the quantities for a table's cells, which can be made again from the table.
    """
    record = {
        "question": turn.question,
        "answer": turn.answer,
        "error": turn.error,
        "steps": turn.steps,
        "tool_calls": [
            _call_record(outcome, index, to_save)
            for index, round in enumerate(turn.rounds)
            for outcome in round.outcomes
        ],
        "unverified": turn.unverified,
        "unused": turn.unused,
        "second_working": _second_record(turn.second_working, to_save),
        "usage": vars(turn.usage) if turn.requests or not to_save else None,
        "kind": turn.kind,
        "figures": [vars(figure) for figure in turn.figures],
        "unverified_earlier": turn.unverified_earlier,
        "told": turn.told,
        "is_retry": turn.is_retry,
        "attachments": list(map(_attachment_record, turn.attachments)),
        "rounds": [_round_record(round, to_save) for round in turn.rounds],
    }
    return _shortened(record) if to_save else record


def _shortened(record: Json) -> Json:
    return {key: value for key, value in record.items() if value or key not in _OPTIONAL}


def from_record(record: Json) -> Turn:
    rounds = [Round(**r | {"usage": Usage(**r["usage"])}) for r in record["rounds"]]
    for c in record["tool_calls"]:
        call = Call(c["name"], c["input"], c["id"])
        quantities = _quantities(c.get("quantities", []))
        result = Result(
            *(c["content"], c["value"], c["is_error"], c["footnote"], quantities),
            lines=_lines(c["lines"], quantities) if "lines" in c else _lines_of_older_call(call, quantities),
            is_cut=bool(c.get("is_cut")),
            clears=tuple(map(str, c.get("clears", ()))),
            implies_cells=bool(c.get("implies_cells")),
        )
        rounds[c["round"]].outcomes.append(Outcome(call, result, c["seconds"], c["assumed"]))
    figures = [Figure(**{"status": "checked" if f["source"] else "unchecked"} | f) for f in record["figures"]]
    question, kind, answer, error = (record[key] for key in ("question", "kind", "answer", "error"))
    return Turn(
        question,
        kind,
        answer,
        error,
        rounds,
        figures,
        record["unverified_earlier"],
        unused=list(map(str, record.get("unused", ()))),
        second_working=_second_working(record.get("second_working")),
        told=record.get("told", ""),
        is_retry=record.get("is_retry", False),
        attachments=[_attachment(a) for a in record.get("attachments", ())],
    )


def _second_record(second: SecondWorking | None, to_save: bool) -> Json | None:
    """The second working as a turn's record. Its files are left out, since the first's record has them."""
    if not second:
        return None
    return to_record(second.turn, to_save=to_save) | {
        "attachments": [],
        "agrees": second.agrees,
        "compared": list(second.figures),
    }


def _second_working(record: Json | None) -> SecondWorking | None:
    if not record:
        return None
    first, second = map(str, record["compared"])
    return SecondWorking(from_record(record), record["agrees"], (first, second))


def _attachment(record: Json) -> Attachment:
    name, text, path, digest, tool, note = (str(record[key]) for key in _ATTACHMENT_FIELDS)
    hints, lines = Hints(**record.get("hints", {})), _lines(record.get("lines", []))
    return Attachment(name, text, path, digest, tool, note, hints, lines=lines)


def _attachment_record(attachment: Attachment) -> Json:
    record = {key: getattr(attachment, key) for key in _ATTACHMENT_FIELDS}
    return record | {"hints": attachment.hints._asdict()} | _lines_record(attachment.lines)


def _call_record(outcome: Outcome, round: int, to_save: bool) -> Json:
    call, result = outcome.call, outcome.result
    record = {
        "name": call.name,
        "input": call.input,
        "content": result.text,
        "value": None if to_save and result.is_cut else result.value,
        "is_error": result.is_error,
        "quantities": _quantity_records(result.quantities if to_save else result.all_quantities),
        "footnote": result.footnote,
        "is_cut": result.is_cut,
        "clears": list(result.clears),
        "id": call.id,
        "round": round,
        "seconds": outcome.seconds,
        "assumed": outcome.assumed,
    }
    if to_save and result.implies_cells:
        record["implies_cells"] = True
    return (_shortened(record) if to_save else record) | _lines_record(result.lines, result.quantities)


def _quantity_records(quantities: Sequence[Quantity]) -> list[Json]:
    from tool_agent.storage.quantities import all_to_json

    return all_to_json(quantities)


def _quantities(records: list[Json]) -> tuple[Quantity, ...]:
    from tool_agent.storage.quantities import from_json

    return tuple(map(from_json, records))


def _lines_record(lines: Sequence[SheetLine], beside: Sequence[Quantity] = ()) -> Json:
    if not lines:
        return {}
    from tool_agent.storage.quantities import lines_to_json

    return {"lines": lines_to_json(lines, beside)}


def _lines(records: list[Json], beside: Sequence[Quantity] = ()) -> tuple[SheetLine, ...]:
    from tool_agent.storage.quantities import lines_from_json

    return lines_from_json(records, beside)


def _lines_of_older_call(call: Call, quantities: Sequence[Quantity]) -> tuple[SheetLine, ...]:
    """A record from before sheets were kept has no lines, but the calculator's input has their text."""
    texts = str(call.input.get("expression", "")).splitlines() if call.name == "calculator" else []
    lines: list[SheetLine] = []
    for quantity in (each for each in quantities if each.names and texts):
        number = int(quantity.of.get("line", 0))
        text = (
            texts[number - 1]
            if 0 < number <= len(texts)
            else next(x for x in texts if x.partition("#")[0].strip())
        )
        key = key_for(len(lines), f"{call.id} {text} {quantity.value}")
        lines.append(SheetLine(key, text.strip(), "input" if quantity.names[1:] else "aside", quantity))
    return tuple(lines)


def _round_record(round: Round, to_save: bool) -> Json:
    if to_save and round.kind == "direct":  # No model was asked, so the other fields have their defaults.
        return {"kind": round.kind, "usage": {}}
    return {
        "kind": round.kind,
        "model": round.model,
        "stop_reason": round.stop_reason,
        "text": round.text,
        "seconds": round.seconds,
        "usage": vars(round.usage),
        "is_billed": round.is_billed,
        "is_prompt_cut": round.is_prompt_cut,
    }
