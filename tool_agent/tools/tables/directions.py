"""Amounts with no sign, beside a column that says whether each went out or came in."""

import re
from dataclasses import replace
from decimal import Decimal
from itertools import pairwise, permutations
from typing import Any

from tool_agent.reading.spelling import unaccented
from tool_agent.tools.tables.labels import mentions_balance
from tool_agent.tools.tables.money import QUANTITY_HEADING, amounts_among
from tool_agent.tools.tables.saved_rows import SavedRows
from tool_agent.tools.tables.table import Caveat, FileColumn, Split, excerpt, literal

MAX_MARKS = 12
MAX_KINDS_OF_TRADE = 40
MAX_AMOUNTS = 8
ROWS_FOLLOWED = 200
MIN_STEPS = 3

_OUT_WORDS = """
- dr db dbit deb debit debet debito debe addebito dare af afschrijving soll belastung lastschrift out outflow
outgoing sent expense expenses spending withdrawal ausgabe ausgaben ausgang auszahlung depense depenses sortie
retrait gasto gastos egreso cargo retiro despesa saida uscita uscite spesa uitgave uitgaven uit uttag utgift
udgift ut ud meno otto kulu valjaminek islaidos debetas debets wn wydatek wypłata obciazenie vydaj vydavok
odchozi terheles kiadas cheltuiala rashod isplata borc gider keluar pengeluaran chi χρεωση εξοδα расход
списание дебет дебит разход витрати חובה مدين 支出 支 借 借方 出金 出 支払 출금 지출"""
_IN_WORDS = """
+ cr crdt cred credit kredit credito haber accredito avere bij bijschrijving haben gutschrift in inflow refund
incoming received income deposit einnahme einnahmen eingang einzahlung recette recettes revenu entree depot
ingreso ingresos abono deposito receita entrada entrata entrate inkomst inkomsten insattning inntekt indtægt
inn ind tulo pano tulu sissetulek pajamos kreditas kredits ma wpływ wpłata przychod uznanie prijem prichozi
jovairas bevetel venit prihod uplata alacak gelir masuk pemasukan thu πιστωση εσοδα приход доход поступление
пополнение зачисление кредит надходження זכות دائن 收入 收 贷 贷方 貸方 入金 入 収入 預入 입금 수입"""
_OUT, _IN = (set(unaccented(words).split()) for words in (_OUT_WORDS, _IN_WORDS))
_LONG = sorted(word for word in _OUT | _IN if len(word) > 4)  # A shorter one may also be a name or a code.
_BUY_WORDS = """
b buy bought bot purchase kauf achat compra acquisto koop aankoop köp kjøp køb osto kupno nákup vétel alış
покупка купівля 买入 買入 买 買 買付 매수"""
_SELL_WORDS = """
s sell sold sld sale verkauf vente venta venda vendita verkoop sälj salg myynti sprzedaż prodej eladás satış
продажа продаж 卖出 賣出 卖 売 売却 매도"""
_BUY, _SELL = (set(unaccented(words).split()) for words in (_BUY_WORDS, _SELL_WORDS))
_DIRECTION_HEADING = re.compile(r"(?i)deb.*[ck]red|[ck]red.*deb|\b(d.?c|c.?d|dr.?cr|cr.?dr|in.?out|sign)\b")
_INITIALS = {"cd", "dk"}  # of debit and credit, in most languages
# Pairs of letters that stand for yes and no, a sex, a size or a grade.
_OTHER_LETTERS = {"ny", "jn", "ns", "no", "ft", "fm", "mw", "hm", "mv", "ms", "lm", "ls", "ab", "lr", "xy"}


def with_directions(saved: SavedRows, columns: list[FileColumn]) -> list[FileColumn]:
    """Mark unsigned amounts that go both ways. Their values stay, but no query may add up both directions."""
    amounts = [column for column in amounts_among(columns) if column.type != "DOUBLE"][:MAX_AMOUNTS]
    if not (unsigned := [amount for amount in amounts if not saved.has(f"{amount.sql} < 0")]):
        return columns
    marks = _possible_markers(saved, columns, MAX_MARKS)
    is_ledger = any(column.has_dates for column in columns)
    two_way = _two_way_amounts(saved, amounts, unsigned, marks, is_ledger)
    changed = {amount: _with_warning(amount, marker, marks) for amount, marker in two_way.items()}
    if is_ledger and not changed and amounts == unsigned[:1] and saved.count > MIN_STEPS:
        changed = {amounts[0]: _with_unread_marks(amounts[0], marks)}
    return [changed.get(column, column) for column in columns]


def _two_way_amounts(
    saved: SavedRows,
    amounts: list[FileColumn],
    unsigned: list[FileColumn],
    marks: dict[FileColumn, list[str]],
    is_ledger: bool,
) -> dict[FileColumn, FileColumn | None]:
    """The unsigned amounts that go both ways, each with the column that tells which way, or None."""
    signed = [amount for amount in amounts if amount not in unsigned and not mentions_balance(amount.name)]
    if marker := _find_marker(saved, marks, signed, is_ledger):
        return {each: marker for each in unsigned if _goes_both_ways(saved, each, marker, marks[marker])}
    return _shown_by_balance(saved, amounts, unsigned, list(marks)) if is_ledger else {}


def with_trades(saved: SavedRows, columns: list[FileColumn]) -> list[FileColumn]:
    """Mark the unsigned quantities and values of trades that are both purchases and sales."""
    if not any(column.has_dates for column in columns):
        return columns
    amounts = amounts_among(columns)[:MAX_AMOUNTS]
    quantities = [c for c in columns if c.is_number and c not in amounts and QUANTITY_HEADING.search(c.name)]
    for marker, marks in _possible_markers(saved, columns, MAX_KINDS_OF_TRADE).items():
        # With no quantities, "Point of sale" and "Best Buy" are more likely payments than trades.
        buys, sales = _trades(marks, may_be_phrases=bool(quantities))
        if buys and sales:
            sides = [f"{marker.cell} IN ({', '.join(map(literal, side))})" for side in (buys, sales)]
            unsigned = _unsigned_on_both(saved, _traded(saved, amounts, quantities, sides), sides)
            named = {marker: [buys[0], sales[0]]}
            return [_with_warning(c, marker, named) if c in unsigned else c for c in columns]
    return columns


def _traded(
    saved: SavedRows, amounts: list[FileColumn], quantities: list[FileColumn], sides: list[str]
) -> list[FileColumn]:
    """The columns that have a trade's direction: the quantities and values, or else all the amounts.

    A value is a column near a quantity times a price. Prices and fees have no direction.
    `sides` are the conditions for a purchase and for a sale.
    """
    if not quantities:
        return amounts
    values = [
        value
        for value, price in permutations(amounts, 2)
        if any(_is_product(saved, value, price, each, " OR ".join(sides)) for each in quantities)
    ]
    return [*quantities, *values]


def _unsigned_on_both(saved: SavedRows, columns: list[FileColumn], sides: list[str]) -> list[FileColumn]:
    """The columns, other than balances, that are mostly positive for purchases and for sales alike."""
    return [
        column
        for column in columns
        if all(saved.share(f"{column.sql} > 0", among=side) > 0.5 for side in sides)
        and not mentions_balance(column.name)
    ]


def _trades(marks: list[str], *, may_be_phrases: bool) -> tuple[list[str], list[str]]:
    """The marks that say "buy", and those that say "sell". A single letter counts only among two marks."""
    words = {mark: set(re.findall(r"\w\w+", unaccented(mark))) if may_be_phrases else set() for mark in marks}
    words = {
        mark: found | {unaccented(mark)}
        for mark, found in words.items()
        if mark[1:] or not marks[2:] or not mark.isascii()
    }
    buys, sales = ({mark for mark in words if words[mark] & side} for side in (_BUY, _SELL))
    return sorted(buys - sales), sorted(sales - buys)


def _is_product(
    saved: SavedRows, value: FileColumn, price: FileColumn, quantity: FileColumn, rows: str
) -> bool:
    """Whether the value is the quantity times the price in most of these rows, give or take a fee."""
    ratio = f"abs(({quantity.sql})::DOUBLE * ({price.sql}) / nullif({value.sql}, 0))"
    return saved.share(f"{ratio} BETWEEN 0.8 AND 1.25", among=rows) > 0.5


def _with_unread_marks(amount: FileColumn, marks: dict[FileColumn, list[str]]) -> FileColumn:
    """Warn of a column of two words that are not English, since they may be directions."""
    caveats = (
        Caveat(
            f"{amount.name} has no signs. If {by.name} ({', '.join(map(excerpt, found))}) says which way "
            "each amount went, keep the two apart."
        )
        for by, found in marks.items()
        if len(found) == 2 and not "".join(found).isascii()
    )
    return replace(amount, caveats=(*amount.caveats, *caveats))


def _possible_markers(saved: SavedRows, columns: list[FileColumn], most: int) -> dict[FileColumn, list[str]]:
    """The text columns that have at most `most` distinct values, each with those values."""
    texts = (column for column in columns if column.is_text and column.cell and not column.is_currency)
    return {column: found for column in texts if (found := saved.distinct(column.cell, most))}


def _find_marker(
    saved: SavedRows, marks: dict[FileColumn, list[str]], signed: list[FileColumn], is_ledger: bool
) -> FileColumn | None:
    """The first column of directions that no signed column of amounts already follows."""
    for column, found in marks.items():
        if _are_directions(column.name, found, is_ledger) and not any(
            _follows(saved, each, column, found) for each in signed
        ):
            return column
    return None


def _with_warning(
    amount: FileColumn, by: FileColumn | None, marks: dict[FileColumn, list[str]]
) -> FileColumn:
    """Note that the amounts go both ways. `by` is the column that says which way, if there is one."""
    if not by:
        text = f"{amount.name} has no signs, but the running balance shows that money went both in and out."
        return replace(amount, caveats=(*amount.caveats, Caveat(text)))
    listed = ", ".join(map(excerpt, marks[by][:4]))
    text = (
        f"{amount.name} has no signs, and {by.name} ({listed}) says which way each amount went. "
        f"Group or filter by {by.name}, or give the amounts their signs with CASE."
    )
    return replace(amount, splits=(*amount.splits, Split(by.name, False, text)))


def _follows(saved: SavedRows, signed: FileColumn, marker: FileColumn, marks: list[str]) -> bool:
    """Whether this column's signs already follow the marker. The unsigned ones are then prices or fees."""
    return not saved.all(
        f"""SELECT 1 FROM {saved.name} WHERE {_is_marked(marker, marks)}
        GROUP BY {marker.cell} HAVING min({signed.sql}) < 0 AND max({signed.sql}) > 0"""
    )


def _goes_both_ways(saved: SavedRows, amount: FileColumn, marker: FileColumn, marks: list[str]) -> bool:
    where = f"{amount.sql} <> 0 AND {_is_marked(marker, marks)}"
    words = {
        _word(mark) for (mark,) in saved.all(f"SELECT DISTINCT {marker.cell} FROM {saved.name} WHERE {where}")
    }
    return not marks[1:] or (len(words) > 1 and not words <= _OUT and not words <= _IN)


def _is_marked(marker: FileColumn, marks: list[str]) -> str:
    """An SQL condition for the rows marked as out or in, since the column may hold other marks too."""
    known = [mark for mark in marks if _word(mark) in _OUT | _IN]
    return f"{marker.cell} IN ({', '.join(map(literal, known if known[1:] else marks))})"


def _word(mark: str) -> str:
    """The part of a mark that is a direction, in the form that is listed, or else the whole mark.

    "Paid out" gives "out". A long word may stand among others and have another ending, so "ATM withdrawals"
    gives "withdrawal". A debit card is no direction.
    """
    whole = re.sub(r"^\w+ (in|out)$", r"\1", unaccented(mark).rstrip("."))
    words = [] if whole in _OUT | _IN or re.search("[ck]ar[dt]", whole) else re.findall(r"\w+", whole)
    found = (
        known
        for word in words
        for known in _LONG
        if word.startswith(known[:-1]) and not word[len(known) + 2 :]
    )
    return next(found, whole)


def _are_directions(heading: str, marks: list[str], is_ledger: bool) -> bool:
    """Whether a column's distinct values mean "out" and "in".

    Known words always do. In a dated table, so may a known word and one other, two single letters, or two
    words that make up the heading. Debit or credit beside another word is more likely a kind of card.
    """
    words = set(map(_word, marks))
    if words & _OUT and words & _IN:
        return True
    if words in ({"cr"}, {"dr"}):  # The other direction is left blank.
        return is_ledger
    if not is_ledger or len(words) != 2:
        return False
    if any(_word(mark) in _LONG and not re.search("deb|[ck]red| ", unaccented(mark)) for mark in marks):
        return True
    initials = "".join(sorted(word[:1] for word in words))
    if _DIRECTION_HEADING.search(heading.replace("_", " ")) or (
        initials in _INITIALS and max(map(len, words)) <= 2
    ):
        return True
    if initials in _OTHER_LETTERS:
        return False
    parts = re.findall(r"[^\W\d_]+", unaccented(heading))
    is_spelled = all(any(part[:4] == word[:4] for part in parts) for word in words)
    return is_spelled or all(len(word) == 1 and word.isalpha() for word in words)


def _shown_by_balance(
    saved: SavedRows, amounts: list[FileColumn], unsigned: list[FileColumn], texts: list[FileColumn]
) -> dict[FileColumn, FileColumn | None]:
    """The unsigned amounts by which a running balance sometimes rises and sometimes falls.

    Each maps to the text column that tells which way, or to None.
    """
    if len(amounts) < 2:
        return {}
    columns = [*amounts, *texts]
    rows = saved.all(f"SELECT {', '.join(c.sql for c in columns)} FROM {saved.name} LIMIT {ROWS_FOLLOWED}")
    found: dict[FileColumn, FileColumn | None] = {}
    for amount, balance in permutations(range(len(amounts)), 2):
        for ordered in (rows, rows[::-1]) if columns[amount] in unsigned else ():
            steps = _steps(ordered, amount, balance)
            if len(steps) >= MIN_STEPS and len({rises for _, rises in steps}) == 2:
                sizes = {i: len({row[i] for row, _ in steps}) for i in range(len(amounts), len(columns))}
                telling = [i for i in sizes if len({(row[i], rises) for row, rises in steps}) == sizes[i]]
                found[columns[amount]] = columns[min(telling, key=sizes.__getitem__)] if telling else None
    return found


def _steps(rows: list[tuple[Any, ...]], amount: int, balance: int) -> list[tuple[tuple[Any, ...], bool]]:
    """Each row with whether the balance rose, if it always moves by the row's amount."""
    steps = []
    for before, row in pairwise(rows):
        if row[amount] and None not in (before[balance], row[balance]):
            change = Decimal(row[balance]) - Decimal(before[balance])
            if abs(change) != row[amount]:
                return []
            steps.append((row, change > 0))
    return steps
