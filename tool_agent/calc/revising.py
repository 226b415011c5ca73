"""Changes a line of the sheet with `set`, and works out again the lines that rest on it."""

import re

from tool_agent.calc.answers import Answer, answer_to_line
from tool_agent.calc.lines import read_line
from tool_agent.calc.what_ifs import Replay, check_unit
from tool_agent.errors import ToolError
from tool_agent.quantities.printing import as_typed, show
from tool_agent.quantities.quantity import LAST, Quantity
from tool_agent.quantities.sheet import SheetLine, addends, defining, key_for, lasting
from tool_agent.quantities.values import Formula

MAX_NAMED = 8


def set_value(answer: Answer, written: str) -> Answer:
    """Revises the sheet. `answer` has the new value, and `written` is the `set` line that gave it."""
    work, name, given = answer.work, answer.name, answer.quantities[-1]
    lines = work.around.lines
    at = defining(lines, name, len(lines))
    if at is None or name == LAST or isinstance(work.around.names[name].value, Formula):
        raise ToolError(f"set changes a line that gives a name its value, and {name!r} has none")
    # After `people = 3`, `set people to 3` would change nothing, so it is meant for the line before.
    while _has_value(lines[at], given) and (earlier := defining(lines, name, at)) is not None:
        at = earlier
    new, was = _rewritten(answer, at, written), lines[at].quantity or given
    check_unit(name, was.value, given.value)
    # The lines that a later total would add must be up to date too.
    replay = Replay(work, [at], [*lasting(lines), *addends(lines, len(lines))])
    revised = replay.run(work, {at: new})
    changes = [revised[each]._replace(is_revision=True) for each in sorted(replay.affected)]
    work.revised = [
        (after, before.value)
        for each in sorted(replay.affected - {at})
        if (after := revised[each].quantity) and (before := lines[each].quantity) and revised[each].name
    ]
    work.remarks.append(f"it was {show(was.value)}")
    result = given._replace(names=(LAST,))
    said = SheetLine(key_for(len(lines), written), "", "aside", result)
    return answer._replace(quantities=[result], lines=(*changes, said))


def _has_value(line: SheetLine, given: Quantity) -> bool:
    return line.role == "input" and bool(
        line.quantity and line.quantity.value == given.value and not line.quantity.uses
    )


def _rewritten(answer: Answer, at: int, written: str) -> SheetLine:
    """The line with its new working, and its own name, label and comment.

    If that working uses names from further down, or the name itself, it is given the value instead.
    """
    lines, given = answer.work.around.lines, answer.quantities[-1]
    old, here = lines[at], len(lines)
    is_above = all(defining(lines, name, at) == defining(lines, name, here) for name in given.uses)
    words = r"\s+".join(map(re.escape, answer.name.split()))
    working = re.sub(rf"(?i)^.*?\bset\s+{words}\s*(?:to\b|=)", "", written.partition("#")[0]).strip()
    if not is_above:
        working = as_typed(given.value) or ""
        if not working:
            raise ToolError(f"{answer.name!r} comes before the lines that this uses. Define it again instead")
    head = re.match(r"[^=:#]*(?::=|[=:])", old.text)
    comment = re.search(r"\s*#.*", written) or re.search(r"\s*#.*", old.text)
    text = f"{head[0].strip() if head else f'{answer.name} ='} {working}{comment[0] if comment else ''}"
    around = answer.work.around._replace(lines=lines[:at])
    new = answer_to_line(read_line(text, around), around, answer.work.reals)
    quantity = new.quantities[-1]._replace(value=given.value)
    return old._replace(text=text, role=new.role, quantity=quantity, parsed=None)


def check_letter_case(answer: Answer, written: str) -> None:
    """Refuses R beside r. Names ignore letter case, but in a formula those are two things."""
    lines, name = answer.work.around.lines, answer.name
    at = defining(lines, name, len(lines)) if len(name) < 3 and name in answer.work.around.names else None
    if at is not None:
        old, new = (re.search(rf"(?i)\b{re.escape(name)}\b", text) for text in (lines[at].text, written))
        if old and new and old[0] != new[0]:
            raise ToolError(f"names ignore letter case, so {new[0]} would replace {old[0]}. Use another name")


def note_on_redefining(answer: Answer, written: str) -> str:
    """A note on which lines keep a name's earlier value, when this line defines it again."""
    lines, name = answer.work.around.lines, answer.quantities[-1].names[0]
    at = defining(lines, name, len(lines)) if name in answer.work.around.names and name != LAST else None
    if at is None or answer.role == "total" or name in answer.quantities[-1].uses:
        return ""
    below = [each for each in range(at + 1, len(lines)) if lines[each].name]
    users = [lines[each].name for each in sorted(Replay(answer.work, [at], below).affected - {at})]
    if not users:
        return ""
    listed = ", ".join(users[:MAX_NAMED]) + " and others" * (len(users) > MAX_NAMED)
    advice = f"set {name} to {re.split('[=:]', written.partition('#')[0], maxsplit=1)[-1].strip()}"
    note = f"These lines still use the earlier {name}: {listed}."
    is_plain = not (answer.quantities[-1].uses or isinstance(answer.quantities[-1].value, Formula))
    return f"{note} `{advice}` would change them." if is_plain else note
