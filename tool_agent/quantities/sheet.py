"""The worksheet: a conversation's lines of calculation, in order, and the names that they define."""

import zlib
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

from tool_agent.quantities.quantity import LAST, Names, Quantity

# `total` adds the items above it. An input has an =, and a subtotal only adds up other lines. An aside, such
# as a what-if, is neither. A break is a blank line or a comment, and a restart drops all that is above it.
# A refused line has no value. It is there so that a total can say what it leaves out, and is never stored.
Role = Literal["item", "subtotal", "input", "total", "aside", "break", "restart", "refused"]


class SheetLine(NamedTuple):
    """One line of the sheet. `text` is the line as it was written, or "" for another tool's result.

    If `is_revision`, it replaces the earlier line with the same `key`. If `is_kept`, it was written as part
    of a longer worksheet, so it is saved in the sheet's file even if it has no name. `parsed` is the
    calculator's own, and spares it from parsing the text again. It is not stored.
    """

    key: str
    text: str
    role: Role
    quantity: Quantity | None = None
    is_kept: bool = False
    is_revision: bool = False
    parsed: object = None

    @property
    def name(self) -> str:
        return next((name for name in self.quantity.names if name != LAST), "") if self.quantity else ""


class Sheet(dict[str, Quantity]):
    """Maps each name to its latest value, and keeps the lines in order in `lines`."""

    def __init__(self, names: Names | None = None) -> None:
        super().__init__(names or {})
        is_sheet = isinstance(names, Sheet)
        self.lines: list[SheetLine] = names.lines.copy() if isinstance(names, Sheet) else []
        self._positions: dict[str, int] = names._positions.copy() if isinstance(names, Sheet) else {}
        if names and not is_sheet:
            self.take((), [quantity._replace(names=(name,)) for name, quantity in names.items()])

    def take(
        self, lines: Sequence[SheetLine], quantities: Iterable[Quantity] = (), clears: Iterable[str] = ()
    ) -> None:
        """Add a tool result's lines. If it has none, each of its named quantities becomes a line."""
        for name in clears:
            self.pop(name, None)
        for quantity in () if lines else quantities:
            if quantity.names:
                is_item = quantity.names == (LAST,) and hasattr(quantity.value, "unit")
                self._add(
                    SheetLine(key_for(len(self.lines), ""), "", "item" if is_item else "aside", quantity)
                )
        for line in lines:
            if line.role == "restart":
                self.clear()
                self.lines, self._positions = [], {}
            elif not line.is_revision:
                self._add(line)
            elif line.key in self._positions:  # Its line may have been taken out by /retry.
                self._revise(self._positions[line.key], line)

    def _add(self, line: SheetLine) -> None:
        line = self._with_captured_names(line, len(self.lines))
        self._positions[line.key] = len(self.lines)
        self.lines.append(line)
        if line.quantity:
            self.update(dict.fromkeys(line.quantity.names, line.quantity))

    def _revise(self, position: int, line: SheetLine) -> None:
        old, line = self.lines[position], self._with_captured_names(line, position)
        self.lines[position] = line._replace(is_revision=False)
        if line.quantity and line.name and self.get(line.name) is old.quantity:
            self[line.name] = line.quantity

    def _with_captured_names(self, line: SheetLine, position: int) -> SheetLine:
        """Give a stored function the values that it uses, from the lines above.

        They are not stored with it.
        """
        if not line.quantity or getattr(line.quantity.value, "captured", ()) is not None:
            return line
        found = ((name, defining(self.lines, name, position)) for name in line.quantity.uses)
        captured = {name: q for name, at in found if at is not None and (q := self.lines[at].quantity)}
        value = replace(line.quantity.value, captured=captured)  # type: ignore[type-var]
        return line._replace(quantity=line.quantity._replace(value=value))


def key_for(position: int, text: str) -> str:
    """Make a line's key. It includes the text, because parallel tool calls start at the same position."""
    return f"{position}-{zlib.crc32(text.encode(errors='replace')):x}"


def defining(lines: Sequence[SheetLine], name: str, before: int) -> int | None:
    """The position of the last line before this one that gives the name a value."""
    return next(
        (at for at in range(before - 1, -1, -1) if (q := lines[at].quantity) and name in q.names), None
    )


def addends(lines: Sequence[SheetLine], before: int) -> list[int]:
    """The positions of the lines that a `total` at this position adds."""
    found = []
    for at in range(before - 1, -1, -1):
        if lines[at].role in ("break", "total"):
            break
        found += [at] * (lines[at].role in ("item", "subtotal"))
    return found[::-1]


def sources(lines: Sequence[SheetLine], wanted: Iterable[int]) -> dict[int, dict[str, int]]:
    """Find the positions of the wanted lines and of every line that they depend on, in order.

    Each position maps to those of the lines that it uses, by name. The lines that a total adds are listed by
    their keys.
    """
    found: dict[int, dict[str, int]] = {}
    wanted = set(wanted)
    waiting: dict[str, list[int]] = {}  # For each name, the lines below that use it.
    for at in range(max(wanted, default=-1), -1, -1):
        line = lines[at]
        for name in line.quantity.names if line.quantity else ():
            for user in waiting.pop(name, ()):
                found[user][name] = at
                wanted.add(at)
        if at in wanted:
            found[at] = {lines[each].key: each for each in addends(lines, at)} if line.role == "total" else {}
            wanted.update(found[at].values())
            for name in line.quantity.uses if line.quantity and line.role != "total" else ():
                waiting.setdefault(name, []).append(at)
            wanted.remove(at)
        if not (wanted or waiting):
            break
    return dict(reversed(found.items()))


def lasting(lines: Sequence[SheetLine]) -> list[int]:
    """Return the positions of the lines worth saving: named lines, lines of a worksheet, and breaks."""
    return [at for at, line in enumerate(lines) if line.name or line.is_kept or line.role == "break"]
