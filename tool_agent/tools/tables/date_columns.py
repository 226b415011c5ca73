"""A column of dates. All its days together settle whether the day or the month comes first."""

import re
from collections import Counter
from dataclasses import replace
from datetime import date, datetime
from itertools import pairwise

from tool_agent.reading.dates import ORDERS
from tool_agent.tools.tables.cells import MAX_FIGURE_LENGTH, TIME, has_no_value
from tool_agent.tools.tables.days import is_month, month_numbers, month_word, readings
from tool_agent.tools.tables.saved_rows import Cells
from tool_agent.tools.tables.table import Caveat, FileColumn, literal

YEARS_AHEAD = 10  # A two-digit year up to this far ahead is taken to be in this century.
FIRST_OLD_YEAR = 1969  # Two-digit years from this one to 1999 are taken to be in the last century.
MAX_YEAR_GAP = 5
_OTHER_YEARS = {*range(1380, 1480), *range(2540, 2640)}  # recent Persian, Islamic and Buddhist years
_TWO_DAYS = re.compile(r"^(\d+[-/.]\d+[-/.]\d+) \D+ \d+[-/.]\d+[-/.]\d+$")
_STRPTIME = "once the user has said which, use strptime in the query."


class Dates:
    """`orders` are those that can read every date in the column."""

    def __init__(self, cells: Cells) -> None:
        self._cells = cells
        # A word such as "Pending" says that the row has no date yet.
        self._blanks = [text for text in cells.counts if has_no_value(text) or not re.search(r"\d", text)]
        blanks = set(self._blanks)
        self._times = {text: m for text in cells.counts if ":" in text and (m := re.search(TIME, text))}
        self._example: dict[str, str] = {}  # for each day as it is written, a cell that has it
        for text in (text for text in cells.counts if text not in blanks):
            self._example.setdefault(text[: self._times[text].start()] if text in self._times else text, text)
        self._months = month_numbers(set(map(month_word, self._example)))
        months = self._months[0] if self._months else {}
        short = (day for day in self._example if len(day) <= MAX_FIGURE_LENGTH)
        found = {day: readings(_TWO_DAYS.sub(r"\1", day), months) for day in short}
        self._read = {written: days for written, days in found.items() if days}
        self.odd = [text for written, text in self._example.items() if written not in self._read]
        self.orders = self._possible_orders()

    def _possible_orders(self) -> list[str]:
        orders = [order for order in ORDERS if all(order in days for days in self._read.values())]
        # 15.01.24 could be year first, but hardly if that scatters the dates over more years.
        if "ymd" in orders[1:] and self._years("ymd") > self._years(orders[0]):
            orders.remove("ymd")
        return orders

    @property
    def settled(self) -> str:
        """The order that this column proves, if it proves one."""
        return self.orders[0] if len(self.orders) == 1 else ""

    @property
    def has_points(self) -> bool:
        """Whether every date is like 01.03.2026."""
        return all(re.fullmatch(r"\d\d?\. ?\d\d?\. ?\d{4}\.?", written) for written in self._read)

    def column(self, hint: str) -> FileColumn:
        cells, name = self._cells, self._cells.name
        if self.odd:
            cause = f"{name} is left as text: {cells.example(self.odd)} is not a date."
            advice = "Its row is counted. Correct it, or use try_strptime in the query."
            casts = all(re.fullmatch(r"\d{4}[-/]\d\d?[-/]\d\d?", written) for written in self._read)
            return self._text(Caveat(f"{cause} {advice}", "order", "strptime", casts))
        if self._months[1:]:
            cause = f"The months in {name} have names that mean different months in different languages."
            return self._doubtful(f"{cause} Replace them with numbers, or {_STRPTIME}")
        if not self.orders:
            return self._doubtful(f"{self._conflict()} Write them all one way, or {_STRPTIME}")
        orders = [hint] if hint in self.orders else self.orders
        for written, days in self._read.items():
            if len({days[order] for order in orders}) > 1:
                options = " or ".join(f"{days[order]} ({ORDERS[order]})" for order in orders)
                flags = " or ".join(f"--date-order {order}" for order in orders)
                cause = f"The dates in {name} are ambiguous: {self._at(written)} could be {options}."
                return self._doubtful(f"{cause} Attach the file with {flags}, or {_STRPTIME}")
        return self._with_years({written: days[orders[0]] for written, days in self._read.items()}, orders[0])

    def _with_years(self, days: dict[str, date], order: str) -> FileColumn:
        """The typed column, once the century of any two-digit years is settled, or else a doubtful one."""
        short = {written: day for written, day in days.items() if not re.search(r"\d{4}", written)}
        name, years = self._cells.name, {day.year for day in short.values()}
        if _may_lack_years([day for written, day in short.items() if is_month(written)]):
            cause = f"{self._at(next(iter(short)))} could be a month and a year, or a day with no year."
            return self._doubtful(f"{name} is ambiguous: {cause} Write the years in full, or {_STRPTIME}")
        far, later, earlier = _far_years(years)
        if far and later == earlier:
            written = next(written for written, day in short.items() if day.year == far[0])
            cause = f"The year of {self._at(written)} could be {far[0] - 100} or {far[0]}."
            advice = "Write the years in full, or once the user has said which, use strptime in the query"
            return self._doubtful(
                f"{name} is ambiguous. {cause} {advice} and take off 100 years where needed."
            )
        first = far[0] - 100 if far and earlier else FIRST_OLD_YEAR
        days = days | {w: day.replace(day.year - 100) for w, day in short.items() if day.year >= first + 100}
        return self._typed(days, self._notes(order, first if short else None))

    def _notes(self, order: str, first_year: int | None) -> tuple[str, ...]:
        """How the dates were read. `first_year` is the earliest that a two-digit year can mean."""
        notes = [f"dates {ORDERS[order]}"] * any(
            len(set(each.values())) > 1 or len(each) < len(ORDERS) for each in self._read.values()
        )
        if first_year is not None:
            notes.append(f"two-digit years as {first_year} to {first_year + 99}")
        notes += [f"months in {self._cells.name} as their first days"] * any(map(is_month, self._read))
        return tuple(notes)

    def _typed(self, days: dict[str, date], notes: tuple[str, ...]) -> FileColumn:
        cells, cell = self._cells, self._cells.sql
        caveats: tuple[Caveat, ...] = ()
        if self._blanks:
            caveats += (Caveat(f"{cells.name} has no date for {cells.example(self._blanks)}."),)
        if double := next(filter(_TWO_DAYS.match, days), ""):
            caveats += (Caveat(f"{cells.name} has two dates in {self._at(double)}. The first is used."),)
        if all(day.year in _OTHER_YEARS for day in days.values()):
            cause = f"The years in {cells.name}, as in {self._at(min(days))}, may be of another calendar."
            caveats += (Caveat(f"{cause} They are read as they stand, so weekdays and spans may be wrong."),)
        column = replace(
            self._text(), type="TIMESTAMP" if self._times else "DATE", notes=notes, caveats=caveats
        )
        if all(written == day.isoformat() for written, day in days.items()):
            sql = f"TRY_CAST({cell} AS {column.type})"
            if all(re.fullmatch("9999-99-99" + " 99:99:99" * bool(self._times), s) for s in cells.shapes):
                fits = f"strlen({cell}) = {len(next(iter(cells.shapes)))} AND " + (
                    f"{{value}}::VARCHAR = {cell}" if self._times else "{value} >= DATE '1000-01-01'"
                )
                key = (
                    f"CASE WHEN {fits.replace('{value}', sql)} THEN '' ELSE concat_ws('|', {column.key}) END"
                )
                return replace(column, sql=sql, check=fits, key=key)
        written = ", ".join(map(literal, days))
        position = f"enum_code(TRY_CAST({self._day} AS ENUM({written})))::INTEGER + 1"
        meant = " ".join(day.isoformat() for day in days.values())
        column = replace(column, sql=f"list_extract(string_split('{meant}', ' ')::DATE[], {position})")
        return self._with_times(column, days) if self._times else column

    def _with_times(self, column: FileColumn, days: dict[str, date]) -> FileColumn:
        clock, half, zone = (f"lower(regexp_extract({column.cell}, {literal(TIME)}, {n}))" for n in (1, 2, 3))
        time = f"coalesce(TRY_CAST({clock} AS TIME), TIME '00:00')"
        if any(match[2] for match in self._times.values()):
            hours = f"CASE {half} WHEN 'pm' THEN hour({time}) % 12 + 12 WHEN 'am' THEN hour({time}) % 12 END"
            time = f"({time} + to_hours(coalesce({hours} - hour({time}), 0)))"
        sql = f"({column.sql} + {time})"
        if not (zoned := {text: match for text, match in self._times.items() if match[3]}):
            return replace(column, sql=sql)
        sql = f"({sql}::VARCHAR || regexp_replace({zone}, '^[a-z]+$', '+00'))::TIMESTAMPTZ"
        note = f"Days and hours in {column.name} are those of your time zone, not those written in the file."
        is_foreign = any(_is_foreign(days[text[: m.start()]], m[1], m[3]) for text, m in zoned.items())
        return replace(
            column, type="TIMESTAMPTZ", sql=sql, caveats=column.caveats + (Caveat(note),) * is_foreign
        )

    @property
    def _day(self) -> str:
        cell = self._cells.sql
        return f"regexp_replace({cell}, {literal(TIME)}, '')" if self._times else cell

    def _text(self, *caveats: Caveat) -> FileColumn:
        cell = self._cells.sql
        key = self._day + f", regexp_extract({cell}, {literal(TIME)}, 3)" * bool(self._times)
        key += f", regexp_extract({cell}, {literal(TIME)}, 2)" * bool(self._times)
        return FileColumn(self._cells.name, "VARCHAR", cell, cell, key, has_dates=True, caveats=caveats)

    def _doubtful(self, text: str) -> FileColumn:
        return self._text(Caveat(text, "all", "strptime"))

    def _at(self, written: str) -> str:
        return self._cells.at(self._example[written])

    def _years(self, order: str) -> int:
        years = [days[order].year for days in self._read.values()]
        return max(years, default=0) - min(years, default=0)

    def _conflict(self) -> str:
        usual = Counter(order for days in self._read.values() for order in days).most_common(1)[0][0]
        other, days = next((written, days) for written, days in self._read.items() if usual not in days)
        one = next(written for written, found in self._read.items() if next(iter(days)) not in found)
        return f"The dates in {self._cells.name} are in two orders: {self._at(one)}, but {self._at(other)}."


def _may_lack_years(months: list[date]) -> bool:
    """Whether cells that were read as a month and a year, such as "Jan-24", may be days with no year."""
    if not months:
        return False
    years = {day.year for day in months}
    are_days = max(years) <= 2031 and len(years) > len({day.month for day in months})
    return are_days or max(years) - min(years) >= len(years) + MAX_YEAR_GAP


def _far_years(years: set[int]) -> tuple[list[int], bool, bool]:
    """The years that are far in the future, and whether they run on from this century's or the last's."""
    horizon = date.today().year + YEARS_AHEAD
    far = sorted(year for year in years if year > horizon)
    later = _is_unbroken([max((y for y in years if 2000 <= y <= horizon), default=0), *far])
    earlier = _is_unbroken([*far, 100 + min((y for y in years if y < 2000), default=9999)])
    return far, later, earlier


def _is_unbroken(years: list[int]) -> bool:
    return all(later - year <= MAX_YEAR_GAP for year, later in pairwise(years))


def _is_foreign(day: date, clock: str, zone: str) -> bool:
    """Whether this time's UTC offset differs from that of the user's own zone at that moment."""
    offset = "+00" if zone.isalpha() else zone
    moment = datetime.fromisoformat(f"{max(day, date(1971, 1, 1))}T{clock.partition(':')[0]:0>2}:00{offset}")
    return moment.year < 3000 and moment.utcoffset() != moment.astimezone().utcoffset()
