"""Finds the rows that are not data: totals, balances, a repeated header, and notes below the table.

A row is left out only if the file proves what it is. If it may be data, it is kept and marked as in doubt.
"""

import math
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import takewhile
from statistics import median

from tool_agent.tools.tables import labels
from tool_agent.tools.tables.cells import find_unit, is_date, is_figure
from tool_agent.tools.tables.header import FileRow, HeaderLayout, is_year
from tool_agent.tools.tables.ledgers import LedgerRow, find_summaries, first_deposits
from tool_agent.tools.tables.saved_rows import SavedRows
from tool_agent.tools.tables.source import UNSAVED
from tool_agent.tools.tables.sums import SumMatch, Sums, are_beyond_chance
from tool_agent.tools.tables.table import FileColumn, excerpt, literal

LAST_ROWS = 12
END_ROWS = 3  # In a big table, this many rows at each end are judged however ordinary they look.
# Up to this many rows after the only total are more likely its tax or its mean than more data.
MAX_ROWS_BELOW_TOTAL = 3
MAX_CLOSING_ROWS = 6  # turnovers and balances below the payments
NEAR = 0.25  # A last row with no words, within this share of the sum, may be a total that is out of date.
MAX_SUSPECTS = 20_000
USUAL = 0.75  # the share of rows that must fill a column for a gap in it to stand out


@dataclass
class RowFindings:
    """The rows `left_out`, with what each is, and the `doubts`, with the reason. Keys are row numbers."""

    left_out: dict[int, tuple[FileRow, str]] = field(default_factory=dict)
    doubts: dict[int, str] = field(default_factory=dict)
    caveats: list[str] = field(default_factory=list)


class _TableShape:
    """What the ordinary rows of a table have. Each list holds the indexes of columns."""

    def __init__(self, columns: list[FileColumn], rows: list[FileRow]) -> None:
        own = {int(column.cell[1:]): column for column in columns if column.cell}
        self.texts = [index for index, column in own.items() if column.is_text]
        self.numbers = [index for index, column in own.items() if column.figures]
        self.days = [index for index, column in own.items() if column.has_dates]
        self.usual = self._usually_filled(list(own), rows)
        self.is_dated = any(index in self.usual for index in self.days)

    def lacks_texts(self, row: FileRow) -> bool:
        """Whether the row lacks several of the texts that most rows have, and at least half of them."""
        gaps = [not row.cells[index] for index in self.texts if index in self.usual]
        return sum(gaps) >= max(2, len(gaps) / 2)

    def _usually_filled(self, indexes: list[int], rows: list[FileRow]) -> list[int]:
        """The columns that most rows fill, not counting rows with a summary's label or with no number."""
        counted = [row.cells for row in rows if any(row.cells[i] for i in self.numbers) or not self.numbers]
        plain = [cells for cells in counted if not any(labels.is_summary(cells[i]) for i in self.texts[:3])]
        enough = USUAL * max(len(plain) - 1, 1)
        return [index for index in indexes if sum(bool(cells[index]) for cells in plain) >= enough]


class _Suspect:
    """A row that may not be data. It `is_bare` if it has a gap or words where most rows have a value."""

    def __init__(self, row: FileRow, shape: _TableShape, *, is_summed: bool) -> None:
        self.row, self._shape, cells = row, shape, row.cells
        self.is_summed = is_summed
        figures = (*shape.days, *shape.numbers)
        # Words where the other rows have a date or a number.
        self.strays = [c for i in figures if (c := cells[i]) and c != UNSAVED and not _has_digit(c)]
        self.strays += [c for i in shape.days if _has_digit(c := cells[i]) and labels.is_summary(c)]
        self.has_numbers = any(_has_digit(cells[i]) for i in shape.numbers)
        self.is_bare = bool(self.strays) or not all(cells[index] for index in shape.usual)
        self.words = [*self.strays, *(cells[index] for index in shape.texts if cells[index])]
        self.label = next(filter(labels.is_summary, self.words), "")

    @cached_property
    def lacks_date(self) -> bool:
        return self._shape.is_dated and not self.has_date

    @cached_property
    def has_date(self) -> bool:
        return any(is_date(cell := self.row.cells[i]) or cell.isdecimal() for i in self._shape.days)

    @cached_property
    def has_other_words(self) -> bool:
        return any(word != self.label and find_unit(word) is None for word in self.words)

    @property
    def is_named(self) -> bool:
        """Whether a whole cell says that it is a total or a balance."""
        return labels.is_total(self.label) or labels.is_balance(self.label)

    @property
    def cannot_be_data(self) -> bool:
        """Whether a summary's label stands alone, in place of the date or number that data would have.

        A formula that adds up its own column says as much as any label.
        """
        if self.is_summed or (len(self.words) == 1 and any(map(labels.mentions_balance, self.strays))):
            return True
        if not self.label or self.has_other_words:
            return False
        return self.label in self.strays or (self.is_named and (self.lacks_date or not self.has_numbers))

    def is_proved_by(self, match: SumMatch) -> bool:
        if not match or (match.rows < 2 and not (self.label and self.is_bare and not self.has_date)):
            return False
        if self.label:
            is_whole = labels.is_total(self.label)
            return is_whole or (self.is_bare and not self.has_date and not self.has_other_words)
        if self.has_date or not self.is_bare or not are_beyond_chance(match.figures):
            return False
        is_unlabelled = not self.has_other_words and not match.misses
        return is_unlabelled or bool(self.strays) or (len(match.figures) > 1 and not match.misses)

    def may_be_balance(self, *, is_at_edge: bool) -> bool:
        """In a full row like the rest, the bare word "balance" is more likely a way of paying."""
        is_sparse = self.lacks_date or sum(len(word) > 3 or not word.isascii() for word in self.words) <= 2
        if any(
            labels.is_balance(word) and (is_sparse or not labels.is_bare_balance(word)) for word in self.words
        ):
            return True
        return (
            is_at_edge
            and is_sparse
            and self._shape.is_dated
            and any(map(labels.mentions_balance, self.words))
        )

    def may_be_total(self, match: SumMatch) -> bool:
        """Two payments often add up to a third by chance, so a row like the others needs more evidence."""
        if not match or match.rows < 2 or not (self.label or are_beyond_chance(match.figures)):
            return False
        if self.has_date:
            return match.rows > 2 and (self.is_bare or bool(self.label) or not match.misses)
        return self.is_bare or bool(self.label) or len(match.figures) > match.misses


def find_non_data(
    saved: SavedRows, layout: HeaderLayout, columns: list[FileColumn], summed: Collection[int]
) -> RowFindings:
    """`summed` has the lines in which a workbook's formula adds up the cells of its own column."""
    findings, end = RowFindings(), len(saved.lines)
    rows = dict(saved.typical) if saved.is_small else saved.rows(f"rowid >= {end - LAST_ROWS}")
    if not rows:
        return findings
    findings.left_out |= _notes_below(dict(sorted(rows.items())[-LAST_ROWS:]))
    shape = _TableShape(columns, [row for n, row in saved.typical.items() if n not in findings.left_out])
    if not saved.is_small:
        last = {n: rows[n] for n in sorted(rows.keys() - findings.left_out.keys())[-END_ROWS:]}
        unusual = _unusual_rows(saved, layout, shape, last[max(last)])
        rows = last | saved.rows(f"rowid < {END_ROWS}") | unusual
    header = layout.header.cells if layout.header else []
    findings.left_out |= {n: (row, "the header again") for n, row in rows.items() if row.cells == header}
    suspects = {
        n: _Suspect(row, shape, is_summed=row.line in summed)
        for n, row in sorted(rows.items())
        if n not in findings.left_out
    }
    if suspects:
        judge = _RowJudge(saved, suspects, findings)
        if sums := Sums(saved, columns, suspects) if shape.numbers else None:
            judge.find_totals(sums)
        judge.find_others(layout, shape)
        if sums:
            judge.find_unlabelled(sums, shape)
    return findings


class _RowJudge:
    def __init__(self, saved: SavedRows, suspects: dict[int, _Suspect], findings: RowFindings) -> None:
        self._saved, self._suspects, self._found = saved, suspects, findings
        counted = [number for number, suspect in suspects.items() if suspect.has_numbers] or list(suspects)
        self._first, self._last = counted[0], counted[-1]

    def find_totals(self, sums: Sums) -> None:
        """Compare each suspect with the sum of all the rows above, and of those since the last total.

        Both sums are also kept without the rows that are likely to be totals, though not proved to be.
        """
        above = run = without_likely = since_likely = sums.zero
        whole = sums.of_all(but={n for n, suspect in self._suspects.items() if suspect.label})
        likely: dict[int, SumMatch] = {}
        for number, suspect in self._suspects.items():
            running = (above, run, without_likely, since_likely)
            above, run, without_likely, since_likely = (each.plus(sums.before(number)) for each in running)
            others = whole if suspect.label else whole.plus(sums.own[number], -1)
            is_at_top = number == self._first or suspect.is_named
            match = sums.match(number, (run, above, since_likely, without_likely, *[others] * is_at_top))
            if suspect.is_proved_by(match) or suspect.cannot_be_data:
                self._leave_out_summary(number, adds_up=bool(match) or not any(sums.own[number].totals))
                run = since_likely = sums.zero
                continue
            if number == self._last and not (match or suspect.has_date):
                is_unlabelled = suspect.is_bare and not suspect.words
                if sums.is_near(number, above, NEAR * is_unlabelled):
                    self._doubt(number, "may be a total, since the rows above nearly add up to it")
            above, run = above.plus(sums.own[number]), run.plus(sums.own[number])
            if suspect.may_be_total(match) and not self._is_regular_payment(suspect):
                likely[number] = match
                since_likely = sums.zero
            else:
                without_likely, since_likely = (
                    e.plus(sums.own[number]) for e in (without_likely, since_likely)
                )
        self._doubt_likely_totals(likely)

    def _is_regular_payment(self, suspect: _Suspect) -> bool:
        if not suspect.has_date or suspect.is_bare or suspect.label:
            return False
        inner = (other for number, other in self._suspects.items() if self._first < number < self._last)
        return any(other.words == suspect.words for other in inner if other is not suspect)

    def _doubt_likely_totals(self, likely: dict[int, SumMatch]) -> None:
        """Put the likely totals in doubt. An ordinary middle row counts only if the last is a total too."""
        ends_in_total = self._last in likely or self._last in self._found.left_out
        first, last = self._suspects[self._first], self._suspects[self._last]
        ends = {self._first, self._last}
        if ends & set(likely) and labels.is_balance(first.label) and labels.is_balance(last.label):
            self._found.left_out |= {n: (self._suspects[n].row, "a balance") for n in ends}
        for number, match in likely.items():
            suspect = self._suspects[number]
            stands_out = suspect.is_bare or bool(suspect.label)
            if number == self._last or (number == self._first and (stands_out or match.rows > 2)):
                self._doubt(number, "may be a total or a closing balance, since the other rows add up to it")
            elif not suspect.has_date and (stands_out or ends_in_total):
                self._doubt(number, "may be a subtotal, since the rows above add up to it")
        if last.has_date and not labels.is_total(last.label) and ends & set(likely):
            for number in ends:
                self._doubt(number, "may be an opening or a closing balance")

    def find_others(self, layout: HeaderLayout, shape: _TableShape) -> None:
        """Find the rows that their labels or empty cells put in doubt, whatever their figures are."""
        totals = [n for n, (_, kind) in self._found.left_out.items() if kind == "a total" and n > self._first]
        below = range(totals[0] + 1, self._last + 1) if len(totals) == 1 else range(0)
        below = below if len(below) <= MAX_ROWS_BELOW_TOTAL else range(0)
        # Below the last figure, a total's or a balance's label begins a block of summaries.
        footer = next((n for n, s in self._suspects.items() if n > self._last and s.is_named), math.inf)
        for number, suspect in self._suspects.items():
            if shape.numbers and (suspect.cannot_be_data or (number >= footer and not suspect.has_date)):
                self._found.left_out.setdefault(number, (suspect.row, "a summary"))
            elif header_reason := _header_doubt(suspect, layout):
                self._doubt(number, header_reason)
            elif shape.numbers and (reason := self._summary_doubt(number, is_below_total=number in below)):
                self._doubt(number, reason)

    def find_unlabelled(self, sums: Sums, shape: _TableShape) -> None:
        """Find the subtotals and balances whose labels are not known, by their figures or their gaps."""
        rows = {n: s for n, s in self._suspects.items() if s.has_numbers and n not in self._found.left_out}
        entries = [LedgerRow(n, tuple(each.words), sums.own[n].totals) for n, each in rows.items()]
        for number, reason in find_summaries(entries, is_whole=self._saved.is_small, is_dated=shape.is_dated):
            self._doubt(number, reason)
        for number in (
            _outside_references({n: each.row for n, each in rows.items()}) if shape.is_dated else ()
        ):
            self._doubt(number, "may be a balance or a turnover, since it lacks the payments' reference")
        for number in first_deposits(entries) if shape.is_dated else ():
            self._warn(number, "its amount is the whole balance")
        full = [n for n, each in rows.items() if each.has_date and not shape.lacks_texts(each.row)]
        if len(full) < END_ROWS or len(full) < sum(full[0] <= n <= full[-1] for n in rows):
            return
        usual = median(max(map(abs, sums.own[n].totals)) for n in full)
        for number in sorted(rows.keys() - set(full)):  # They are all at the ends of the table.
            if max(map(abs, sums.own[number].totals)) > usual:
                self._doubt(number, "may be a balance, since it lacks cells that every payment has")
            else:
                self._warn(number, "it lacks cells that every payment has")

    def _warn(self, number: int, reason: str) -> None:
        """Warn of a row that may be a balance, but is more likely a payment."""
        if number not in self._found.doubts:
            advice = "If it is a balance, filter it out."
            self._found.caveats.append(f"{self._named(number)} is counted, but {reason}. {advice}")

    def _summary_doubt(self, number: int, *, is_below_total: bool) -> str:
        """Why the row may be a balance, a summary or a stray line, or "" if it seems to be data."""
        suspect = self._suspects[number]
        row = suspect.row
        if suspect.may_be_balance(is_at_edge=number in (self._first, self._last)):
            return "may be a balance, and no payment"
        if not suspect.has_date and (any(map(labels.is_average, suspect.words)) or is_below_total):
            return "may be an average or another summary"
        if self._is_unproved_total(number):
            return "may be a total, though the rows above do not add up to it"
        if suspect.lacks_date and not suspect.has_numbers and len(row.filled) == 1 < len(row.cells) - 1:
            return "has no date and no figure, so it may belong to the row above"
        return ""

    def _is_unproved_total(self, number: int) -> bool:
        suspect = self._suspects[number]
        if not suspect.has_numbers:
            return False
        if labels.is_total(suspect.label):
            return suspect.is_bare or not suspect.has_date
        if number == self._last and not suspect.words and suspect.lacks_date:
            return True
        is_alone = len(suspect.words) == 1 and bool(suspect.strays)
        return suspect.lacks_date and (is_alone or (bool(suspect.label) and not suspect.has_other_words))

    def _leave_out_summary(self, number: int, *, adds_up: bool) -> None:
        suspect = self._suspects[number]
        is_sum = adds_up or suspect.is_summed
        is_total = labels.is_total(suspect.label) or (is_sum and not labels.is_balance(suspect.label))
        self._found.left_out[number] = (suspect.row, "a total" if is_total else "a summary")
        if is_total and not adds_up and number == self._last and number > 1:
            cause = f"{self._named(number)} is not the sum of the rows above it."
            self._found.caveats.append(f"{cause} It is left out; are some missing?")

    def _doubt(self, number: int, reason: str) -> None:
        if number not in self._found.left_out:
            self._found.doubts.setdefault(number, f"{self._named(number)} {reason}")

    def _named(self, number: int) -> str:
        suspect = self._suspects[number]
        words = suspect.label or (suspect.words or suspect.row.filled)[0]
        return f"{excerpt(words)} in {self._saved.place} {suspect.row.line}"


def _has_digit(cell: str) -> bool:
    return cell[-1:].isdigit() or any(map(str.isdigit, cell))


def _outside_references(rows: dict[int, FileRow]) -> list[int]:
    """The first row and the last few, if they alone lack a long reference that differs in every other row."""
    numbers = list(rows)
    for first, *rest in zip(*(row.cells for row in rows.values()), strict=True):
        inner = list(takewhile(bool, rest))
        below = rest[len(inner) :]
        if first or any(below) or not 0 < len(below) <= MAX_CLOSING_ROWS or len(inner) <= END_ROWS:
            continue
        if len(set(inner)) == len(inner) and all(re.fullmatch(r"\w*\d{8}\w*", cell) for cell in inner):
            return [numbers[0], *numbers[-len(below) :]]
    return []


def _unusual_rows(
    saved: SavedRows, layout: HeaderLayout, shape: _TableShape, last: FileRow
) -> dict[int, FileRow]:
    """The rows with a label or an empty cell, unless so many are alike that they must be data."""
    # A search for labels such as "Food total" is slow, and a table that has them ends with one.
    has_totals = any(map(labels.is_summary, last.cells))
    label = literal(f"{labels.SUMMARY if has_totals else labels.TOTAL}|{labels.BALANCE}")
    days = [f"c{index}" for index in shape.days if saved.is_text]
    tests = [
        " OR ".join(
            f"regexp_matches(c{index}, {label})" for index in shape.texts if _may_have_label(saved, index)
        ),
        " OR ".join(f"c{index} IS NULL" for index in shape.usual if index not in shape.numbers),
        " OR ".join(f"NOT regexp_matches({cell}, '^[0-9]|[0-9]$')" for cell in days),
    ]
    if layout.header and (saved.is_text or not (shape.numbers or shape.days)):
        pairs = zip(saved.cells, layout.header.cells, strict=True)
        tests.append(" AND ".join(f"{cell} = {literal(heading)}" for cell, heading in pairs if heading))
    found = (saved.rows(f"{test} LIMIT {MAX_SUSPECTS + 1}") for test in tests if test)
    return {n: row for rows in found if len(rows) <= MAX_SUSPECTS for n, row in rows.items()}


def _may_have_label(saved: SavedRows, index: int) -> bool:
    texts = saved.distinct(f"c{index}")
    return texts is None or any(map(labels.is_summary, texts))


def _notes_below(last: dict[int, FileRow]) -> Iterator[tuple[int, tuple[FileRow, str]]]:
    """The one-cell rows at the end that are notes: after a gap or a total, or in a column of figures."""
    numbers = sorted(last)
    notes = []
    while numbers[1:] and len(last[numbers[-1]].filled) == 1 and not is_figure(last[numbers[-1]].filled[0]):
        notes.append(numbers.pop())
    for before, number in zip([numbers[-1], *notes[::-1]] if notes else [], notes[::-1], strict=False):
        row, above = last[number], last[numbers[-1]]
        is_misplaced = is_figure(above.cells[row.cells.index(row.filled[0])])
        follows_total = any(map(labels.is_summary, last[before].filled))
        if len(above.filled) > 1 and (row.line > last[before].line + 1 or is_misplaced or follows_total):
            yield from ((n, (last[n], "a note")) for n in notes if n >= number)
            return


def _header_doubt(suspect: _Suspect, layout: HeaderLayout) -> str:
    """Why the first row of data may be part of the header, or "" if this row cannot be."""
    row = suspect.row
    if row.line != layout.start:
        return ""
    if layout.may_be_header:
        return f"may be the header (attach the file with --header-row {row.line}, or 0 for none)"
    figures = list(filter(is_figure, row.filled))
    is_row_of_years = figures and suspect.is_bare and not suspect.words and all(map(is_year, figures))
    return "may be a second row of the header" if is_row_of_years else ""
