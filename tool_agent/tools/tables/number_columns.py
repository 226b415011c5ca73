"""A column of numbers. The distinct shapes of its cells settle the decimal mark, the places and the unit."""

import re
from dataclasses import replace

from tool_agent.quantities.units import PLAIN, Unit
from tool_agent.reading.spelling import unaccented
from tool_agent.tools.tables.cells import (
    DIGITS,
    NEGATIVE,
    NO_CENTS,
    NumberForm,
    has_no_value,
    read_shape,
    shape_of,
)
from tool_agent.tools.tables.money import currency_split, yen_or_yuan
from tool_agent.tools.tables.saved_rows import Cells
from tool_agent.tools.tables.source import UNSAVED
from tool_agent.tools.tables.table import Caveat, FileColumn, literal

MARKS = {"point": ".", "comma": ","}
MAX_WHOLE_DIGITS = 18
MAX_PLACES = 20
MAX_DIGITS = 32  # This leaves room for a sum within DuckDB's 38 digits.
NARROW_DIGITS = 18  # A decimal with no more than these takes half the memory.
MAX_PADDED_DIGITS = 3
MAX_USUAL_SHAPES = 60

_SIDES = ({"D", "C"}, {"D", "K"}, {"S", "H"})  # Debit and credit after an amount. One alone may be a unit.


def shape_sql(cell: str) -> str:
    return f"translate({cell}, '012345678', '999999999')"


class Numbers:
    """`marks` are the decimal marks that can read every number in the column."""

    def __init__(self, cells: Cells) -> None:
        self._cells = cells
        self._numbers = {shape: number for shape in cells.shapes if (number := read_shape(shape))}
        if {n.sign for n in self._numbers.values()} in _SIDES and all(
            re.fullmatch(r"[9.,' ]+[.,]99 ?.", shape) for shape in self._numbers
        ):
            self._numbers = {
                s: n._replace(sign="", unit=PLAIN, side=n.sign) for s, n in self._numbers.items()
            }
        self._odd = cells.with_shapes(
            s for s in cells.shapes if s not in self._numbers and not has_no_value(s)
        )
        self.marks = [mark for mark in MARKS if all(mark in n.places for n in self._numbers.values())]
        # A number such as 0.125 settles it, since a count of thousands never starts with 0.
        if len(self.marks) > 1 and self._depends_on_mark:
            proven = [m for m, sign in MARKS.items() if self._has(rf"(^|[^0-9.,' ]) ?0[0-9]*[{sign}][0-9]")]
            self.marks = proven or self.marks

    @property
    def settled(self) -> str:
        """The decimal mark that this column proves, if it proves one."""
        return self.marks[0] if len(self.marks) == 1 and not self._odd else ""

    @property
    def is_money_with_points(self) -> bool:
        """Whether it has amounts such as $12.990, whose point may part thousands whatever the separator."""
        return all(n.unit.kind == "money" for n in self._numbers.values()) and self._has(r"[0-9]\.[0-9]")

    def is_identifier(self, *, is_headed_as_code: bool) -> bool:
        """Whether the cells are ids that would lose digits as numbers: 02134, +4930123456, or twenty digits.

        05 beside 10 is only a padded number, and so is 007 beside 9.
        """
        if not all(re.fullmatch(r"\+?[9 ]+", shape) for shape in self._numbers):
            return False
        sizes = [number.digits for number in self._numbers.values()]
        padded = [len(text) for text in self._cells.counts if re.match("0[0-9]", text)]
        longest = MAX_PADDED_DIGITS if min(sizes) < min(padded, default=0) else MAX_PADDED_DIGITS - 1
        has_zeros = bool(padded) and (is_headed_as_code or max(padded) > longest)
        return has_zeros or max(sizes) > MAX_WHOLE_DIGITS or self._has(r"^\+[0-9 ]{9}")

    @property
    def _depends_on_mark(self) -> bool:
        return any(len(set(number.places.values())) > 1 for number in self._numbers.values())

    def columns(self, hint: str) -> list[FileColumn]:
        """The column, and after it one for the currency if its cells have several."""
        cells, name = self._cells, self._cells.name
        if not self.marks:
            first, second = (
                self._first([s for s, n in self._numbers.items() if m not in n.places]) for m in MARKS
            )
            cause = f"{name} has two decimal marks: {second}, but {first}."
            advice = "Write them all one way, or use replace in the query."
            return [
                _as_text(self._typed_as("VARCHAR", cells.sql), Caveat(f"{cause} {advice}", "all", "replace"))
            ]
        column = self._typed(hint if hint in self.marks else self.marks[0])
        if self._odd:
            cause = f"{name} is left as text: {cells.example(self._odd)} is not a number."
            casts = all(re.fullmatch(r"[-+]?9*\.?9+([eE][-+]?9+)?", s) for s in self._numbers) and (
                "point" in self.marks and (hint != "comma" or not self._depends_on_mark)
            )
            way = "TRY_CAST" if casts else "replace to make the other cells plain numbers, and then TRY_CAST,"
            advice = f"Correct it and attach the file again, or go without it by using {way} in the query."
            is_even = bool(re.fullmatch(r"9+(\.9+)?", "|".join(self._numbers)))  # They have one plain shape.
            return [_as_text(column, Caveat(f"{cause} {advice}", "order", "replace", casts, is_even))]
        if len(self.marks) > 1 and hint not in self.marks and self._depends_on_mark:
            doubtful = self._first([shape for shape in self._numbers if re.search("9[.,]9", shape)])
            cause = f"{name} is ambiguous: {doubtful} may have thousands or decimals."
            advice = (
                "Attach the file with --decimal-mark point or --decimal-mark comma, "
                "or once the user has said which, use replace in the query."
            )
            return [_as_text(column, Caveat(f"{cause} {advice}", "all", "replace"))]
        return self._with_units(column)

    def _digit_counts(self, mark: str) -> tuple[int, int]:
        """The most digits that any cell has before the decimal mark, and after it."""
        numbers = self._numbers.values()
        places = max(number.places[mark] for number in numbers)
        whole = max(number.digits - number.places[mark] for number in numbers)
        for shape, number in self._numbers.items():
            for text in self._cells.shapes[shape] if number.has_exponent else ():
                power = int(next(re.finditer(r"\d[eE]([-+]?\d+)", text))[1])
                places = max(places, number.places[mark] - power)
                whole = max(whole, number.digits - number.places[mark] + power)
        return whole, places

    def _notes(self, mark: str, places: int, kind: str) -> list[str]:
        """How the numbers were read, where that is worth telling the user."""
        name = self._cells.name
        notes = ["a decimal comma"] * (mark == "comma" and bool(places))
        notes += [f"{name} only approximately"] * (kind == "DOUBLE")
        if len(self.marks) > 1 and (shape := next((s for s in self._numbers if re.search("9[.,]9", s)), "")):
            notes += ["commas as thousands"] * (mark == "point" and "," in shape)
            notes += ["points as thousands"] * (mark == "comma" and "." in shape)
        return notes + [f"{self._negative_side} in {name} as negative"] * bool(self._negative_side)

    def _typed(self, mark: str) -> FileColumn:
        cells, (whole, places) = self._cells, self._digit_counts(mark)
        if places > MAX_PLACES or places + whole > MAX_DIGITS:
            kind = "DOUBLE"
        elif not places and whole <= MAX_WHOLE_DIGITS:
            kind = "BIGINT"
        else:
            kind = f"DECIMAL({NARROW_DIGITS if places + whole <= NARROW_DIGITS else 38},{places})"
        notes = self._notes(mark, places, kind)
        is_plain = all(re.fullmatch(r"-?9+(\.9+)?" if mark == "point" else "-?9+", s) for s in cells.shapes)
        sql = f"TRY_CAST({cells.sql if is_plain else self._digits(mark)} AS {kind})"
        column = replace(self._typed_as(kind, sql), figures=sql, notes=tuple(notes), caveats=self._caveats())
        if not is_plain or kind == "DOUBLE":
            return column
        decimals = rf"(\.[0-9]{{1,{places}}})?" * bool(places)
        pattern = f"-?(0|[1-9][0-9]{{0,{MAX_WHOLE_DIGITS - 1}}}){decimals}"
        fits = f"{{value}} IS NOT NULL AND regexp_full_match({cells.sql}, '{pattern}')"
        return replace(column, check=f"CASE WHEN {{value}}::VARCHAR = {cells.sql} THEN true ELSE {fits} END")

    def _typed_as(self, kind: str, sql: str) -> FileColumn:
        cell = self._cells.sql
        # To match the usual shapes is much faster than to take the shape of every cell.
        usual = sorted(set(map(shape_of, self._cells.typical)))[:MAX_USUAL_SHAPES]
        escaped = (re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", shape) for shape in usual)
        pattern = "|".join(shape.replace("9", r"\d").replace(r"\d", "[1-9]", 1) for shape in escaped)
        kind_of_cell = f"{shape_sql(cell)} || regexp_matches({cell}, '^[^0-9]*0')"
        key = f"CASE WHEN NOT regexp_full_match({cell}, {literal(pattern)}) THEN {kind_of_cell} END"
        if any(number.has_exponent for number in self._numbers.values()):
            key += f", regexp_extract({cell}, '[eE].*')"
        return FileColumn(self._cells.name, kind, cell, sql, key)

    def _digits(self, mark: str) -> str:
        """The SQL that gives a cell as a plain number."""
        cell, numbers = self._cells.sql, self._numbers.values()
        if any(re.search(NO_CENTS, shape) for shape in self._numbers):
            cell = rf"regexp_replace({cell}, '{NO_CENTS}', '\100')"
        bare = rf"regexp_replace({cell}, '\pL\.', '')" if any("." in n.sign for n in numbers) else cell
        digits = f"regexp_extract({bare}, {literal(DIGITS)})"
        for sign in {"point": ",'’ ", "comma": ".'’ "}[mark]:
            if any(sign in shape for shape in self._numbers):
                digits = f"replace({digits}, {literal(sign)}, '')"
        digits = f"replace({digits}, ',', '.')" if mark == "comma" else digits
        pattern = NEGATIVE + rf"|(?i:{self._negative_side})\.?\)?$" * bool(self._negative_side)
        negative = f"regexp_matches({cell}, {literal(pattern)})"
        return f"CASE WHEN {cell} LIKE '#%' THEN NULL WHEN {negative} THEN '-' ELSE '' END || {digits}"

    @property
    def _negative_side(self) -> str:
        """Which of the marks for debit and credit is negative.

        It is debit, unless only credits are marked, as on a card statement.
        """
        sides = {number.side for number in self._numbers.values()}
        return "CR" if sides == {"CR", ""} else min(sides & {"DR", "D", "S"}, default="")

    def _caveats(self) -> tuple[Caveat, ...]:
        cells = self._cells
        if UNSAVED in cells.blanks:
            return (unsaved(cells),)
        if not cells.blanks:
            return ()
        return (
            Caveat(
                f"{cells.name} has no number for {cells.example(cells.blanks)}, "
                "so sums and averages go without."
            ),
        )

    def _with_units(self, column: FileColumn) -> list[FileColumn]:
        name = column.name
        shapes: dict[Unit | str, list[str]] = {}
        for shape, number in self._numbers.items():
            shapes.setdefault(self._unit(number) or number.sign, []).append(shape)
        units = [unit for unit in shapes if unit]
        is_money = all(isinstance(unit, str) or unit.kind == "money" for unit in units)
        if len(shapes) > 1 and not is_money:
            first, second = map(self._first, list(shapes.values())[:2])
            cause = f"{name} is left as text: it mixes units, as in {first} and {second}."
            return [_as_text(replace(column, figures=""), Caveat(cause, "order"))]
        if len(units) > 1:
            codes = {unit: unit if isinstance(unit, str) else unit.name() for unit in units}
            cases = (f"WHEN {literal(s)} THEN {literal(codes[unit])}" for unit in units for s in shapes[unit])
            sql = f"CASE {shape_sql(column.cell)} {' '.join(cases)} END"
            beside = FileColumn(f"{name}_currency", "VARCHAR", "", sql, is_currency=True)
            return [
                replace(column, splits=(currency_split(name, beside.name, list(codes.values())),)),
                beside,
            ]
        if not units or isinstance(unit := units[0], str):
            return [column]
        if unit.key == (("percent", 1, 1),):
            kind = column.type if column.type == "DOUBLE" else f"DECIMAL(38,{column.places + 2})"
            notes = (*column.notes, f"{name} as fractions (25% is 0.25)")
            sql = f"({column.sql}::{kind} * 0.01)::{kind}"
            return [replace(column, type=kind, sql=sql, notes=notes)]
        return [replace(column, unit=unit)]

    def _unit(self, number: NumberForm) -> Unit:
        if unaccented(number.sign) != "¥":
            return number.unit
        yen = (each for each in self._numbers.values() if each.sign == number.sign)
        has_cents = any(set(each.places.values()) == {2} for each in yen)
        return yen_or_yuan(self._cells.sample, has_cents=has_cents)

    def _has(self, pattern: str) -> bool:
        return any(map(re.compile(pattern).search, self._cells.counts))

    def _first(self, shapes: list[str]) -> str:
        return self._cells.at(self._cells.shapes[shapes[0]][0])


def unsaved(cells: Cells) -> Caveat:
    place = cells.example([UNSAVED]).partition(" ")[2]
    advice = "Open the workbook in a spreadsheet, save it and attach it again."
    return Caveat(f"{cells.name} has a formula with no saved value {place}. {advice}", "all")


def _as_text(column: FileColumn, caveat: Caveat) -> FileColumn:
    return FileColumn(
        column.name,
        "VARCHAR",
        column.cell,
        column.cell,
        column.key,
        figures=column.figures,
        caveats=(caveat,),
    )
